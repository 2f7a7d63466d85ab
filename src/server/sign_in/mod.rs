//! Signing in with a team's own accounts: through an OpenID Connect provider, or a proxy that vouches for its users.

pub mod browser;
mod claims;
mod oidc;
mod proxy;
mod signatures;

pub use self::oidc::Provider;
pub use self::proxy::Proxy;
use crate::config::Auth;
use crate::context::Context;
use crate::error::Result;

/// For `kb doctor`: tries the settings and the provider, and says how people sign in.
pub fn check(settings: &Auth, context: &Context) -> Result<Vec<String>> {
    let mut ways = Vec::new();
    if let Some(provider) = Provider::from_settings(settings)? {
        ways.push(context.block_on(provider.describe())??);
    }
    ways.extend(Proxy::from_settings(settings)?.map(|_| format!("a proxy at {}", settings.proxy_addresses.join(", "))));
    Ok(ways)
}

//! Settings for signing in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Secret;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Auth {
    /// The URL of an OpenID Connect provider. It must match the `iss` claim of the provider's tokens.
    pub oidc_issuer: Option<String>,
    /// The client id under which kb is registered with the provider.
    pub oidc_client_id: Option<String>,
    /// The client secret. Leave it unset for a public client.
    pub oidc_client_secret: Option<Secret>,
    /// The scopes that a sign-in requests. Default: `openid`, `profile` and `email`, and `groups` if the provider
    /// offers it.
    pub oidc_scopes: Vec<String>,
    /// The audiences that kb accepts in the provider's access tokens, in addition to the client id.
    pub oidc_audiences: Vec<String>,
    /// The claim that lists a user's groups. Use dots for a nested claim, as in `realm_access.roles`.
    pub groups_claim: String,
    /// The URL at which people open the web page. Default: the host that each request names.
    pub public_url: Option<String>,
    /// How many hours a sign-in to the web page lasts.
    #[schemars(range(min = 1, max = 8760))]
    pub session_hours: i64,
    /// The IP addresses or networks of a trusted proxy that signs people in, such as `127.0.0.1` or `10.0.4.0/24`.
    pub proxy_addresses: Vec<String>,
    /// The header in which the trusted proxy sends the user's name.
    pub proxy_user_header: Option<String>,
    /// The header in which the trusted proxy sends the user's groups, separated by commas.
    pub proxy_groups_header: Option<String>,
    /// The groups that may upload and delete documents.
    pub writer_groups: Vec<String>,
    /// The groups whose members are administrators. They can read and change every document, and restrict access.
    pub admin_groups: Vec<String>,
}

impl Default for Auth {
    fn default() -> Self {
        Self {
            oidc_issuer: None,
            oidc_client_id: None,
            oidc_client_secret: None,
            oidc_scopes: Vec::new(),
            oidc_audiences: Vec::new(),
            groups_claim: "groups".to_owned(),
            public_url: None,
            session_hours: 12,
            proxy_addresses: Vec::new(),
            proxy_user_header: None,
            proxy_groups_header: None,
            writer_groups: Vec::new(),
            admin_groups: Vec::new(),
        }
    }
}

impl Auth {
    /// Whether people sign in, through either a provider or a proxy.
    pub fn is_on(&self) -> bool {
        self.oidc_issuer.is_some() || !self.proxy_addresses.is_empty()
    }
}

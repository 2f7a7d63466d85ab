//! Settings for signing in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Secret;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Auth {
    /// The address of an OpenID Connect provider, as its tokens name it in `iss`.
    pub oidc_issuer: Option<String>,
    /// The id under which kb is registered with the provider.
    pub oidc_client_id: Option<String>,
    /// Its secret. A public client has none.
    pub oidc_client_secret: Option<Secret>,
    /// What a sign-in asks for. Default: `openid`, `profile` and `email`, and `groups` if the provider offers it.
    pub oidc_scopes: Vec<String>,
    /// The audiences, besides the client's id, that mean kb in the provider's access tokens.
    pub oidc_audiences: Vec<String>,
    /// The claim that lists a user's groups. Dots lead into an object, as in `realm_access.roles`.
    pub groups_claim: String,
    /// The address at which people open the page. Default: the one that each request names.
    pub public_url: Option<String>,
    /// How long a sign-in to the page lasts.
    #[schemars(range(min = 1, max = 8760))]
    pub session_hours: i64,
    /// The addresses or networks of a proxy that signs people in, such as `127.0.0.1` or `10.0.4.0/24`.
    pub proxy_addresses: Vec<String>,
    /// The header in which that proxy names the user.
    pub proxy_user_header: Option<String>,
    /// The header in which it lists their groups, with commas between.
    pub proxy_groups_header: Option<String>,
    /// The groups that may upload and delete documents.
    pub writer_groups: Vec<String>,
    /// The groups that may set access. They also read and write everything.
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
    /// Whether people sign in, in either way.
    pub fn is_on(&self) -> bool {
        self.oidc_issuer.is_some() || !self.proxy_addresses.is_empty()
    }
}

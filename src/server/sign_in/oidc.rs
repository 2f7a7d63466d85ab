//! An OpenID Connect provider: its published endpoints and keys, the code flow with PKCE, and its tokens.

use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jsonwebtoken::errors::ErrorKind as JwtError;
use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{DecodingKey, Validation};
use parking_lot::RwLock;
use reqwest::header::CONTENT_TYPE;
use reqwest::{RequestBuilder, redirect};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use url::{Url, form_urlencoded};

use super::claims::Claims;
use super::signatures;
use crate::config::Auth;
use crate::error::{Error, Result};
use crate::server::error::{ApiError, ApiResult, Code};
use crate::system::net;

const TIMEOUT: Duration = Duration::from_secs(10);
/// A key that the provider has withdrawn is trusted for at most this long, while the provider can be reached.
const KEYS_LIFETIME: Duration = Duration::from_secs(300);
/// Anyone can send a token with an unknown key, and that must not make kb flood the provider with requests.
const BETWEEN_FETCHES: Duration = Duration::from_secs(1);
/// How far the provider's clock may be ahead.
const CLOCK_SKEW_SECONDS: u64 = 60;

pub struct Provider {
    settings: Auth,
    issuer: String,
    client_id: String,
    http: reqwest::Client,
    /// The provider's metadata and keys, with the time of the last attempt to fetch them.
    discovery: RwLock<Option<(Instant, Result<Arc<Discovery>>)>>,
    fetching: tokio::sync::Mutex<()>,
}

struct Discovery {
    metadata: Metadata,
    /// The signing keys, each with its id.
    keys: Vec<(Option<String>, DecodingKey)>,
}

#[derive(Deserialize)]
struct Metadata {
    issuer: String,
    authorization_endpoint: Url,
    token_endpoint: Url,
    jwks_uri: Url,
    userinfo_endpoint: Option<Url>,
    #[serde(default)]
    scopes_supported: Vec<String>,
    #[serde(default)]
    token_endpoint_auth_methods_supported: Vec<String>,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<Jwk>,
}

#[derive(Deserialize)]
struct Tokens {
    id_token: String,
    access_token: String,
}

#[derive(Deserialize)]
pub struct Refusal {
    pub error: String,
    pub error_description: Option<String>,
}

/// The secrets of one sign-in, which the browser keeps until it comes back from the provider.
pub struct Attempt {
    pub state: String,
    pub nonce: String,
    pub verifier: String,
}

impl Provider {
    pub fn from_settings(settings: &Auth) -> Result<Option<Self>> {
        let (issuer, client_id) = match (&settings.oidc_issuer, &settings.oidc_client_id) {
            (None, None) => return Ok(None),
            (Some(issuer), Some(client_id)) => (issuer.trim_end_matches('/').to_owned(), client_id.clone()),
            _ => return Err(Error::invalid("auth.oidc_issuer and auth.oidc_client_id go together; set both")),
        };
        let url = Url::parse(&issuer).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url =
            url.ok_or_else(|| Error::invalid("auth.oidc_issuer must be an address such as https://id.example.com"))?;
        // A redirect would carry the client's secret or a user's token to wherever it points.
        let http = net::build(net::builder(&url).timeout(TIMEOUT).redirect(redirect::Policy::none()))?;
        signatures::install();
        let (discovery, fetching) = Default::default();
        Ok(Some(Self { settings: settings.clone(), issuer, client_id, http, discovery, fetching }))
    }

    pub fn issuer(&self) -> &str {
        self.settings.oidc_issuer.as_deref().unwrap_or_default()
    }

    pub async fn describe(&self) -> Result<String> {
        let discovery = self.fetch().await?;
        Ok(format!("{}, asked for {}", self.issuer, self.scopes(&discovery.metadata)))
    }

    /// Where to send the browser.
    pub async fn authorization_url(&self, attempt: &Attempt, redirect_uri: &str) -> Result<Url> {
        let metadata = &self.current().await?.metadata;
        let mut url = metadata.authorization_endpoint.clone();
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", redirect_uri),
            ("scope", &self.scopes(metadata)),
            ("state", &attempt.state),
            ("nonce", &attempt.nonce),
            ("code_challenge", &URL_SAFE_NO_PAD.encode(Sha256::digest(&attempt.verifier))),
            ("code_challenge_method", "S256"),
        ]);
        Ok(url)
    }

    fn scopes(&self, metadata: &Metadata) -> String {
        let mut scopes: Vec<_> = self.settings.oidc_scopes.iter().flat_map(|it| it.split_whitespace()).collect();
        if scopes.is_empty() {
            scopes.extend(["profile", "email"]);
            scopes.extend(metadata.scopes_supported.iter().map(String::as_str).find(|it| *it == "groups"));
        }
        scopes.retain(|scope| *scope != "openid");
        scopes.insert(0, "openid");
        scopes.join(" ")
    }

    /// Exchanges the code that the browser came back with for the user's claims.
    pub async fn redeem(&self, attempt: &Attempt, code: &str, redirect_uri: &str) -> ApiResult<Claims> {
        let metadata = &self.current().await?.metadata;
        let mut request = self.http.post(metadata.token_endpoint.clone());
        let mut fields = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", redirect_uri),
            ("code_verifier", attempt.verifier.as_str()),
        ];
        let methods = &metadata.token_endpoint_auth_methods_supported;
        match self.settings.oidc_client_secret.as_ref().map(|secret| secret.expose()) {
            Some(secret) if methods.is_empty() || methods.iter().any(|it| it == "client_secret_basic") => {
                let encoded = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
                request = request.basic_auth(encoded(&self.client_id), Some(encoded(secret)));
            }
            secret => fields.extend(
                [("client_id", self.client_id.as_str())].into_iter().chain(secret.map(|it| ("client_secret", it))),
            ),
        }
        let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let request = request.header(CONTENT_TYPE, "application/x-www-form-urlencoded").body(body);
        let tokens: Tokens = self.call(request).await?.map_err(Refusal::into_error)?;

        let mut claims = self.verified(&tokens.id_token, &[&self.client_id]).await?;
        if claims.text("nonce") != Some(&attempt.nonce) || claims.text("azp").is_some_and(|it| it != self.client_id) {
            return Err(unauthorized("the provider's token is from another sign-in; sign in again"));
        }
        if let Some(url) =
            metadata.userinfo_endpoint.clone().filter(|_| !claims.is_complete(&self.settings.groups_claim))
        {
            match self.get(self.http.get(url).bearer_auth(&tokens.access_token)).await {
                Ok(more) => claims.fill_in(more),
                Err(error) => tracing::warn!("a user signs in with the claims of their ID token alone: {error}"),
            }
        }
        Ok(claims)
    }

    /// The claims of an access token that is meant for kb.
    pub async fn accept(&self, token: &str) -> ApiResult<Claims> {
        let audiences: Vec<_> = self.settings.oidc_audiences.iter().chain([&self.client_id]).collect();
        let claims = self.verified(token, &audiences).await?;
        if claims.is_id_token() { Err(unauthorized("that is an ID token; send the access token")) } else { Ok(claims) }
    }

    async fn verified(&self, token: &str, audiences: &[&String]) -> ApiResult<Claims> {
        let (arrived, header) = (Instant::now(), jsonwebtoken::decode_header(token));
        let header = header.map_err(|_| unauthorized("the token is not one that the provider has signed"))?;
        let check = |discovery: Arc<Discovery>| {
            let mut validation = Validation::new(header.alg);
            validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
            validation.set_issuer(&[&discovery.metadata.issuer]);
            validation.set_audience(audiences);
            // The two settings cancel out for `exp`, so the leeway applies only to `nbf`.
            (validation.leeway, validation.reject_tokens_expiring_in_less_than) =
                (CLOCK_SKEW_SECONDS, CLOCK_SKEW_SECONDS);
            validation.validate_nbf = true;
            let keys = discovery.keys.iter().filter(|(id, _)| header.kid.is_none() || *id == header.kid);
            keys.map(|(_, key)| jsonwebtoken::decode::<Claims>(token, key, &validation).map_err(|it| it.into_kind()))
                .find(|outcome| !matches!(outcome, Err(JwtError::InvalidSignature | JwtError::InvalidAlgorithm)))
        };
        let outcome = match check(self.current().await?) {
            // The provider may have begun to use a new key.
            None => check(self.fetched_since(arrived).await?),
            outcome => outcome,
        };
        outcome.unwrap_or(Err(JwtError::InvalidSignature)).map(|token| token.claims).map_err(|error| {
            unauthorized(match error {
                JwtError::ExpiredSignature => "the token has expired; sign in again",
                JwtError::ImmatureSignature => "the token is not valid yet; check the server's clock",
                JwtError::InvalidAudience => {
                    "the token's audience is not kb; if it should be, add it to auth.oidc_audiences"
                }
                JwtError::InvalidIssuer => "the token is from another issuer than auth.oidc_issuer",
                JwtError::MissingRequiredClaim(_) => "the token lacks one of the claims exp, iss, aud and sub",
                _ => "the token is not signed with any of the provider's present keys",
            })
        })
    }

    async fn current(&self) -> Result<Arc<Discovery>> {
        let known = self.discovery.read().clone();
        match known {
            Some((at, Ok(discovery))) if at.elapsed() < KEYS_LIFETIME => Ok(discovery),
            _ => self.fetched_since(Instant::now()).await,
        }
    }

    /// While the provider is down, what it last published stays in use.
    async fn fetched_since(&self, since: Instant) -> Result<Arc<Discovery>> {
        let _lock = self.fetching.lock().await;
        let known = self.discovery.read().clone();
        match &known {
            Some((at, outcome)) if *at >= since => return outcome.clone(),
            Some((at, _)) => tokio::time::sleep_until((*at + BETWEEN_FETCHES).into()).await,
            None => {}
        }
        let at = Instant::now();
        let outcome = self.fetch().await.map(Arc::new).or_else(|error| {
            tracing::warn!("{error}");
            known.and_then(|(_, earlier)| earlier.ok()).ok_or(error)
        });
        *self.discovery.write() = Some((at, outcome.clone()));
        outcome
    }

    async fn fetch(&self) -> Result<Discovery> {
        let metadata: Metadata =
            self.get(self.http.get(format!("{}/.well-known/openid-configuration", self.issuer))).await?;
        if metadata.issuer.trim_end_matches('/') != self.issuer {
            return Err(Error::unavailable(format!(
                "the provider calls itself {}; set auth.oidc_issuer to that",
                metadata.issuer
            )));
        }
        let KeySet { mut keys } = self.get(self.http.get(metadata.jwks_uri.clone())).await?;
        keys.retain(|key| key.common.public_key_use.as_ref().is_none_or(|it| *it == PublicKeyUse::Signature));
        let keys =
            keys.iter().filter_map(|key| Some((key.common.key_id.clone(), DecodingKey::from_jwk(key).ok()?))).collect();
        Ok(Discovery { metadata, keys })
    }

    async fn get<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        self.call(request).await?.map_err(|refusal| self.failure(format!("it answers {:.100}", refusal.error)))
    }

    /// The inner error is the provider's own.
    async fn call<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<Result<T, Refusal>> {
        let response = request.send().await.map_err(|error| self.failure(net::cause(&error)))?;
        let (status, path) = (response.status(), response.url().path().to_owned());
        let outcome = if status.is_success() { response.json().await.map(Ok) } else { response.json().await.map(Err) };
        outcome.map_err(|_| self.failure(format!("{path} answers {status}, and not as OpenID Connect asks")))
    }

    fn failure(&self, cause: String) -> Error {
        Error::unavailable(format!("cannot use the provider at {}: {cause}; check auth.oidc_issuer", self.issuer))
    }
}

impl Refusal {
    pub fn into_error(self) -> ApiError {
        let remedy = match self.error.as_str() {
            "invalid_client" | "unauthorized_client" => "check auth.oidc_client_id and auth.oidc_client_secret",
            "invalid_scope" => "check auth.oidc_scopes",
            _ => "go back to kb's page, and sign in again",
        };
        let detail = self.error_description.map(|text| format!(": {text:.300}")).unwrap_or_default();
        unauthorized(format!("the provider refused the sign-in ({:.100}{detail}); {remedy}", self.error))
    }
}

pub fn unauthorized(message: impl std::fmt::Display) -> ApiError {
    ApiError::new(Code::Unauthorized, message)
}

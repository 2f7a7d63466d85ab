//! The routes by which a browser signs in and out. They are open to all, and are no part of the API.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Provider;
use super::oidc::{Attempt, Refusal, unauthorized};
use crate::context::Context;
use crate::server::error::{ApiError, ApiResult};
use crate::server::gate::wait_for_reload;
use crate::server::middleware::Admission;
use crate::server::state::Server;
use crate::server::wire::Json;
use crate::store::accounts::Session;
use crate::store::tokens;
use crate::system::net;

pub const ROUTES: [&str; 5] =
    ["/auth/methods", "/auth/login", "/auth/callback", "/auth/logout", "/.well-known/oauth-protected-resource"];
const SESSION_COOKIE: &str = "kb_session";
const ATTEMPT_COOKIE: &str = "kb_sign_in";
const ATTEMPT_SECONDS: i64 = 15 * 60;

pub fn routes(admission: Arc<Admission>) -> Router<Server> {
    let handlers = [get(methods), get(login), get(callback), post(logout), get(protected_resource)];
    ROUTES
        .into_iter()
        .zip(handlers)
        .fold(Router::new(), |router, (path, handler)| router.route(path, handler))
        .with_state(admission)
}

pub fn session_secret(headers: &HeaderMap) -> Option<&str> {
    cookie(headers, SESSION_COOKIE)
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok());
    lines.flat_map(|line| line.split(';')).find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
}

/// The base URL at which people open the page.
struct BaseUrl(String);

impl BaseUrl {
    /// kb itself speaks plain HTTP. So a host name other than this machine's is taken to be a proxy with TLS, unless
    /// `X-Forwarded-Proto` says otherwise.
    fn of(admission: &Admission, headers: &HeaderMap) -> Self {
        if let Some(url) = &admission.server.app.settings.auth.public_url {
            return Self(url.trim_end_matches('/').to_owned());
        }
        let text = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
        let host = text("host").unwrap_or_default();
        let is_named =
            Url::parse(&format!("http://{host}")).is_ok_and(|url| url.domain().is_some() && !net::is_loopback(&url));
        let has_tls = text("x-forwarded-proto").map_or(is_named, |scheme| scheme.starts_with("https"));
        Self(format!("{}://{host}", if has_tls { "https" } else { "http" }))
    }

    fn callback(&self) -> String {
        format!("{}/auth/callback", self.0)
    }

    /// The cookie is `Lax`, because the redirect back from the provider is a cross-site navigation.
    fn cookie(&self, name: &str, value: &str, seconds: i64) -> (header::HeaderName, String) {
        let secure = if self.0.starts_with("https:") { "; Secure" } else { "" };
        (header::SET_COOKIE, format!("{name}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax{secure}"))
    }
}

fn provider(admission: &Admission) -> ApiResult<&Provider> {
    admission
        .gate
        .provider
        .as_ref()
        .ok_or_else(|| ApiError::not_found("this server has no provider to sign in with; see auth.oidc_issuer"))
}

#[derive(Serialize)]
struct Methods {
    oidc: bool,
}

async fn methods(State(admission): State<Arc<Admission>>) -> Json<Methods> {
    Json(Methods { oidc: admission.gate.provider.is_some() })
}

/// RFC 9728, by which an MCP client finds the provider.
#[derive(Serialize)]
struct ProtectedResource {
    resource: String,
    authorization_servers: [String; 1],
}

async fn protected_resource(
    State(admission): State<Arc<Admission>>,
    headers: HeaderMap,
) -> ApiResult<Json<ProtectedResource>> {
    let authorization_servers = [provider(&admission)?.issuer().to_owned()];
    Ok(Json(ProtectedResource { resource: BaseUrl::of(&admission, &headers).0, authorization_servers }))
}

/// The sign-in's secrets go in a cookie, so that strangers cannot fill the server with unfinished sign-ins.
async fn login(State(admission): State<Arc<Admission>>, headers: HeaderMap) -> ApiResult<Response> {
    let base_url = BaseUrl::of(&admission, &headers);
    let attempt = Attempt { state: tokens::secret(), nonce: tokens::secret(), verifier: tokens::secret() };
    let url = provider(&admission)?.authorization_url(&attempt, &base_url.callback()).await?;
    let kept = [attempt.state, attempt.nonce, attempt.verifier].join(".");
    Ok(([base_url.cookie(ATTEMPT_COOKIE, &kept, ATTEMPT_SECONDS)], Redirect::to(url.as_str())).into_response())
}

#[derive(Deserialize)]
struct CallbackQuery {
    state: Option<String>,
    code: Option<String>,
    error: Option<String>,
    error_description: Option<String>,
}

async fn callback(
    State(admission): State<Arc<Admission>>,
    headers: HeaderMap,
    Query(returned): Query<CallbackQuery>,
) -> ApiResult<Response> {
    let (base_url, provider, server) = (BaseUrl::of(&admission, &headers), provider(&admission)?, &admission.server);
    let not_begun =
        || unauthorized("this sign-in is over, or began in another browser; go back to kb's page, and sign in again");
    let attempt = match cookie(&headers, ATTEMPT_COOKIE).unwrap_or_default().split('.').collect::<Vec<_>>()[..] {
        [state, nonce, verifier] if returned.state.as_deref() == Some(state) => {
            Attempt { state: state.to_owned(), nonce: nonce.to_owned(), verifier: verifier.to_owned() }
        }
        _ => return Err(not_begun()),
    };
    let Some(code) = returned.code else {
        let error = returned.error.unwrap_or_else(|| "it sent no code".to_owned());
        return Err(Refusal { error, error_description: returned.error_description }.into_error());
    };
    let claims = provider.redeem(&attempt, &code, &base_url.callback()).await?;

    let settings = &server.app.settings;
    let (account, lasts) = (
        claims.account(&settings.auth.groups_claim, server.app.clock.timestamp()),
        SignedDuration::from_hours(settings.auth.session_hours),
    );
    let secret = tokens::secret();
    let session =
        Session { hash: tokens::hash(&secret), owner: account.owner.clone(), expires_at: account.signed_in_at + lasts };
    let context = Context::local(&settings.collection);
    if !server
        .run(&context, move |server, _| server.app.store.begin_session(&account, &attempt.nonce, &session))
        .await?
    {
        return Err(not_begun());
    }
    wait_for_reload().await;
    let cookies = AppendHeaders([
        base_url.cookie(SESSION_COOKIE, &secret, lasts.as_secs()),
        base_url.cookie(ATTEMPT_COOKIE, "", 0),
    ]);
    // The redirect is relative, so that it also works below a proxy's path prefix.
    Ok((cookies, Redirect::to("../")).into_response())
}

async fn logout(State(admission): State<Arc<Admission>>, headers: HeaderMap) -> ApiResult<Response> {
    admission.hosts.check_own_page(&headers)?;
    if let Some(hash) = session_secret(&headers).map(tokens::hash) {
        let context = Context::local(&admission.server.app.settings.collection);
        admission.server.run(&context, move |server, _| server.app.store.end_session(&hash)).await?;
        wait_for_reload().await;
    }
    Ok((StatusCode::NO_CONTENT, [BaseUrl::of(&admission, &headers).cookie(SESSION_COOKIE, "", 0)]).into_response())
}

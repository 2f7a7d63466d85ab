//! Who the caller is, and their own tokens.

use axum::extract::{Path, State};
use axum::http::StatusCode;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::context::Context;
use crate::server::access::{Caller, Credential, Grant};
use crate::server::error::{ApiError, ApiResult, Code};
use crate::server::gate::wait_for_reload;
use crate::server::state::Server;
use crate::server::wire::Json;
use crate::store::tokens::{self, Issued, Rights, Token};

/// kb is not told when someone leaves the company, so every personal token has to expire.
const DEFAULT_LIFETIME: &str = "90d";
const MAX_DAYS: i64 = 365;
const MAX_TOKENS: usize = 50;

/// Get the caller's identity and rights
#[utoipa::path(get, path = "/v1/me", tag = "Access", responses((status = OK, description = "The caller's name, groups and rights", body = Grant)))]
pub async fn me(caller: Caller) -> Json<Grant> {
    Json(Grant::clone(&caller.grant))
}

#[derive(Serialize, ToSchema)]
pub struct TokenList {
    /// The tokens, sorted by name.
    tokens: Vec<Token>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TokenRequest {
    #[schema(min_length = 1, max_length = 64, example = "laptop")]
    name: String,
    /// Whether the token may upload and delete documents, for as long as the user may. Default: false.
    write: Option<bool>,
    /// Which of the user's groups the token has. It loses a group when the user does. Default: all of them.
    groups: Option<Vec<String>>,
    /// How long the token lasts, up to `365d`. Default: `90d`.
    #[schema(example = "30d")]
    expires: Option<String>,
}

/// Refuses callers with a token, since a token that could create another would in effect never expire.
fn signed_in(server: &Server, caller: &Caller) -> ApiResult<Context> {
    match caller.grant.credential {
        Credential::Session | Credential::Proxy | Credential::AccessToken => caller.context(server, None),
        Credential::Local | Credential::Token => Err(ApiError::forbidden(
            "only a user who has signed in has tokens of their own; on the server, use `kb token`",
        )),
    }
}

fn own_tokens(server: &Server, context: &Context) -> crate::error::Result<Vec<Token>> {
    Ok(server.app.store.tokens()?.into_iter().filter(|token| token.owner == context.owner).collect())
}

/// List the caller's tokens
#[utoipa::path(get, path = "/v1/tokens", tag = "Access", responses((status = OK, description = "The caller's tokens, without their secrets", body = TokenList)))]
pub async fn list_tokens(State(server): State<Server>, caller: Caller) -> ApiResult<Json<TokenList>> {
    Ok(Json(TokenList { tokens: server.run(&signed_in(&server, &caller)?, own_tokens).await? }))
}

/// Create a personal token
///
/// The token acts as the signed-in user. It never has more rights than the user had at their latest sign-in.
#[utoipa::path(post, path = "/v1/tokens", tag = "Access", request_body = TokenRequest, responses(
    (status = CREATED, description = "The token, whose secret is not shown again", body = Issued)
))]
pub async fn add_token(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<TokenRequest>,
) -> ApiResult<(StatusCode, Json<Issued>)> {
    let (context, grant) = (signed_in(&server, &caller)?, &caller.grant);
    let rights = if body.write == Some(true) { Rights::Write } else { Rights::Read };
    if rights == Rights::Write {
        caller.writing_context(&server, None)?;
    }
    let groups = body.groups.unwrap_or_else(|| grant.groups.to_vec());
    grant.check_own_groups(&groups)?;
    let lifetime = tokens::lifetime(body.expires.as_deref().unwrap_or(DEFAULT_LIFETIME))?;
    if lifetime > SignedDuration::from_hours(24 * MAX_DAYS) {
        return Err(ApiError::invalid(format!("a user's token lasts at most {MAX_DAYS} days")));
    }
    if server.run(&context, own_tokens).await?.len() >= MAX_TOKENS {
        return Err(ApiError::new(Code::Conflict, format!("a user has at most {MAX_TOKENS} tokens; revoke one first")));
    }
    let mut issued = Token::generate(body.name, rights, &groups, Some(lifetime), server.app.clock.timestamp())?;
    (issued.details.owner, issued.details.user) = (context.owner.clone(), Some(grant.name.clone()));
    let issued = server
        .run(&context, |server, context| server.app.store.add_token(&context.owner, &issued.details).map(|()| issued))
        .await?;
    wait_for_reload().await;
    Ok((StatusCode::CREATED, Json(issued)))
}

/// Revoke a token
#[utoipa::path(delete, path = "/v1/tokens/{name}", tag = "Access", params(("name" = String, Path)), responses(
    (status = NO_CONTENT, description = "The token is revoked")
))]
pub async fn revoke_token(
    State(server): State<Server>,
    caller: Caller,
    Path(name): Path<String>,
) -> ApiResult<StatusCode> {
    let context = signed_in(&server, &caller)?;
    server
        .run(&context, move |server, context| {
            server.app.store.revoke_token(&context.owner, &name, Some(&context.owner))
        })
        .await?;
    wait_for_reload().await;
    Ok(StatusCode::NO_CONTENT)
}

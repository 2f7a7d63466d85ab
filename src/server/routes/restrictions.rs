//! Who may read what, for administrators.

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::collection::RestrictionInfo;
use crate::server::access::{Caller, Credential, Grant};
use crate::server::error::ApiResult;
use crate::server::state::Server;
use crate::server::wire::{InCollection, Json, Limit};
use crate::store::audit;

#[derive(Serialize, ToSchema)]
pub struct RestrictionList {
    /// The restrictions, sorted by path.
    restrictions: Vec<RestrictionInfo>,
    /// Every group that a known user or token has.
    groups: Vec<String>,
}

/// List restrictions
#[utoipa::path(get, path = "/v1/restrictions", tag = "Access", params(InCollection), responses(
    (status = OK, description = "The restrictions of one collection", body = RestrictionList)
))]
pub async fn list_restrictions(
    State(server): State<Server>,
    caller: Caller,
    Query(scope): Query<InCollection>,
) -> ApiResult<Json<RestrictionList>> {
    let context = caller.admin_context(&server, scope.collection.as_deref())?;
    let list = server.run(&context, |server, context| {
        Ok(RestrictionList {
            restrictions: server.app.collections.restrictions(context, None)?,
            groups: server.app.store.known_groups()?,
        })
    });
    list.await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RestrictRequest {
    /// A file, a folder or a site, as documents' paths show it.
    #[schema(min_length = 1, example = "docs/board")]
    path: String,
    /// The only groups that may read it.
    #[schema(min_items = 1, example = json!(["board"]))]
    groups: Vec<String>,
    collection: Option<String>,
}

/// Restrict a file, a folder or a site
///
/// This replaces any restriction on the same path. Restrictions on the folders above it still apply.
#[utoipa::path(post, path = "/v1/restrictions", tag = "Access", request_body = RestrictRequest, responses(
    (status = NO_CONTENT, description = "The restriction now applies")
))]
pub async fn restrict(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<RestrictRequest>,
) -> ApiResult<StatusCode> {
    let context = caller.admin_context(&server, body.collection.as_deref())?;
    caller.writing_context(&server, Some(&context.collection))?;
    server
        .run(&context, move |server, context| server.app.ingester.restrict(context, &body.path, &body.groups))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RestrictionQuery {
    /// The path of the restriction.
    #[param(min_length = 1, example = "docs/board")]
    path: String,
}

/// Clear a restriction
#[utoipa::path(delete, path = "/v1/restrictions", tag = "Access", params(RestrictionQuery, InCollection), responses(
    (status = NO_CONTENT, description = "The restriction is removed")
))]
pub async fn clear_restriction(
    State(server): State<Server>,
    caller: Caller,
    Query(scope): Query<InCollection>,
    Query(RestrictionQuery { path }): Query<RestrictionQuery>,
) -> ApiResult<StatusCode> {
    let context = caller.admin_context(&server, scope.collection.as_deref())?;
    caller.writing_context(&server, Some(&context.collection))?;
    server.run(&context, move |server, context| server.app.ingester.clear_restriction(context, &path)).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Serialize, ToSchema)]
pub struct Readers {
    path: String,
    /// The restrictions on the document. A reader must pass all of them. If there are none, everyone can read it.
    restrictions: Vec<RestrictionInfo>,
    /// The users who can read the document, going by their groups at their latest sign-in.
    users: Vec<String>,
    /// The tokens from `kb token add` that can read the document.
    tokens: Vec<String>,
}

/// List who can read a document
#[utoipa::path(get, path = "/v1/documents/{id}/readers", tag = "Access", params(("id" = String, Path), InCollection), responses(
    (status = OK, description = "The document's restrictions, and the users and tokens that can read it", body = Readers)
))]
pub async fn list_readers(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
    Query(scope): Query<InCollection>,
) -> ApiResult<Json<Readers>> {
    let context = caller.admin_context(&server, scope.collection.as_deref())?;
    let readers = server.run(&context, move |server, context| {
        let (app, auth) = (&server.app, &server.app.settings.auth);
        let document = app.collections.document(context, &id)?;
        let restrictions = app.collections.restrictions(context, Some(&document))?;
        let reader = |grant: Grant| {
            let theirs = grant.context(&app.settings, &context.collection);
            let may_read =
                theirs.may_use(&theirs.collection) && restrictions.iter().all(|it| it.restriction.admits(&theirs));
            (may_read && !grant.has_expired(app.clock.timestamp())).then_some(grant.name)
        };
        let users = app
            .store
            .accounts()?
            .iter()
            .map(|it| Grant::of_account(auth, it, Credential::Session))
            .filter_map(reader)
            .collect();
        let tokens = app
            .store
            .tokens()?
            .iter()
            .filter(|it| it.user.is_none())
            .map(|it| Grant::of_token(auth, it, None))
            .filter_map(reader)
            .collect();
        Ok(Readers { path: document.info.path, restrictions, users, tokens })
    });
    readers.await.map(Json)
}

#[derive(Serialize, ToSchema)]
pub struct AuditLog {
    /// The entries, newest first.
    entries: Vec<audit::Entry>,
}

/// Read the audit log
#[utoipa::path(get, path = "/v1/audit", tag = "Access", params(Limit), responses(
    (status = OK, description = "Sign-ins, changes of access, uploads and deletions", body = AuditLog)
))]
pub async fn read_audit_log(
    State(server): State<Server>,
    caller: Caller,
    Query(limit): Query<Limit>,
) -> ApiResult<Json<AuditLog>> {
    let (context, limit) = (caller.admin_context(&server, None)?, limit.checked()?);
    let mut entries = server.run(&context, move |server, _| server.app.store.audit_log(limit)).await?;
    entries.retain(|entry| entry.event.collection().is_none_or(|name| context.may_use(name)));
    Ok(Json(AuditLog { entries }))
}

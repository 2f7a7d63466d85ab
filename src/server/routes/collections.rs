//! The collections that a caller may use.

use std::collections::BTreeSet;

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use crate::collection::Status;
use crate::context::Context;
use crate::error::Result;
use crate::server::access::Caller;
use crate::server::error::ApiResult;
use crate::server::state::Server;
use crate::server::wire::Json;
use crate::store::tokens::Rights;

#[derive(Serialize, ToSchema)]
pub struct CollectionList {
    /// The collections, sorted by name. The default collection, and those that the token names, are listed even if they
    /// are empty.
    pub collections: Vec<Status>,
    /// The collection that a request uses if it names none.
    pub default: String,
    /// The caller's rights.
    rights: Rights,
    /// Whether the caller's token is limited to some collections.
    is_limited: bool,
}

pub async fn of(server: &Server, caller: &Caller) -> ApiResult<CollectionList> {
    let rights = caller.grant.rights;
    let list = move |server: &Server, context: &Context| {
        let collections = &server.app.collections;
        let mut names = BTreeSet::from_iter(collections.names(context)?);
        names.insert(context.collection.clone());
        names.extend(context.allowed.iter().flat_map(|allowed| allowed.iter().cloned()));
        let statuses = names.into_iter().map(|collection| collections.status(&context.in_collection(&collection)));
        Ok(CollectionList {
            collections: statuses.collect::<Result<_>>()?,
            default: context.collection.clone(),
            rights,
            is_limited: context.allowed.is_some(),
        })
    };
    server.run(&caller.context(server, None)?, list).await
}

/// List collections
#[utoipa::path(get, path = "/v1/collections", tag = "Documents", responses(
    (status = OK, description = "The collections that the caller may use", body = CollectionList)
))]
pub async fn list_collections(State(server): State<Server>, caller: Caller) -> ApiResult<Json<CollectionList>> {
    of(&server, &caller).await.map(Json)
}

//! The caller's ratings of replies.

use axum::extract::{Query, State};
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;

use crate::server::access::Caller;
use crate::server::error::{ApiError, ApiResult};
use crate::server::state::Server;
use crate::server::wire::{InCollection, Json};
use crate::store::ratings::Rating;

#[derive(Serialize, ToSchema)]
pub struct RatingList {
    /// The ratings, oldest first. Each is a line of the `questions.jsonl` that `kb eval questions` reads.
    ratings: Vec<Rating>,
}

/// Rate a reply
#[utoipa::path(post, path = "/v1/ratings", tag = "History", request_body = Rating, responses(
    (status = NO_CONTENT, description = "The rating is stored until its conversation is deleted")
))]
pub async fn rate_reply(
    State(server): State<Server>,
    caller: Caller,
    Json(rating): Json<Rating>,
) -> ApiResult<StatusCode> {
    let context = caller.context(&server, None)?;
    let is_kept = server.run(&context, move |server, context| server.app.store.rate(&context.owner, &rating)).await?;
    is_kept.then_some(StatusCode::NO_CONTENT).ok_or_else(|| ApiError::not_found("no conversation is that `session`"))
}

/// List ratings
#[utoipa::path(get, path = "/v1/ratings", tag = "History", params(InCollection), responses(
    (status = OK, description = "The caller's ratings in one collection", body = RatingList)
))]
pub async fn list_ratings(
    State(server): State<Server>,
    caller: Caller,
    Query(scope): Query<InCollection>,
) -> ApiResult<Json<RatingList>> {
    let context = caller.context(&server, scope.collection.as_deref())?;
    let ratings = server.run(&context, |server, context| server.app.agent.ratings(context));
    Ok(Json(RatingList { ratings: ratings.await? }))
}

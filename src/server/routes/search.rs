//! Passages, with no answer made from them.

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::document::Passage;
use crate::search::{self, Mode, Query, USUAL_RESULTS};
use crate::server::access::Caller;
use crate::server::error::ApiResult;
use crate::server::state::Server;
use crate::server::wire::Json;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SearchRequest {
    #[schema(min_length = 1, example = "leave carry-over")]
    query: String,
    /// How many passages. Default: 3.
    #[schema(minimum = 1, maximum = 100)]
    k: Option<usize>,
    mode: Option<Mode>,
    /// A glob, a file or a folder that the documents' paths must match.
    path: Option<String>,
    collection: Option<String>,
}

impl SearchRequest {
    fn query(&self) -> Query<'_> {
        let (limit, mode) = (self.k.unwrap_or(USUAL_RESULTS), self.mode.unwrap_or_default());
        Query { text: &self.query, limit, mode, path: self.path.as_deref() }
    }
}

#[derive(Serialize, ToSchema)]
pub struct SearchResults {
    /// Best first.
    passages: Vec<Passage>,
}

/// Search
#[utoipa::path(post, path = "/v1/search", tag = "Questions", request_body = SearchRequest, responses(
    (status = OK, description = "The passages that match", body = SearchResults)
))]
pub async fn search(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<SearchRequest>,
) -> ApiResult<Json<SearchResults>> {
    let context = caller.context(&server, body.collection.as_deref())?;
    // A request that can never work is told so, not told to try again when the server is less busy.
    search::check(&body.query())?;
    let passages = server.run_on(server.searches.worker().await?, &context, move |server, context| {
        server.app.searcher.search(context, &body.query())
    });
    Ok(Json(SearchResults { passages: passages.await? }))
}

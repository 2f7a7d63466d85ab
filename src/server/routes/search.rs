//! Passages and matches, with no answer made from them.

use std::cell::Cell;

use axum::extract::State;
use serde::Serialize;
use utoipa::ToSchema;

use crate::document::{Passage, Span, excerpt};
use crate::search::library::{Matches, Needle, USUAL_MATCHES};
use crate::search::{self, Caveat, Mode, Query, USUAL_RESULTS};
use crate::server::access::Caller;
use crate::server::error::ApiResult;
use crate::server::state::Server;
use crate::server::wire::{Json, filtered_body};
use crate::text::language::Language;

filtered_body!(SearchRequest {
    #[schema(min_length = 1, example = "leave carry-over")]
    query: String,
    /// How many passages to return. Default: 3.
    #[schema(minimum = 1, maximum = 100)]
    k: Option<usize>,
    mode: Option<Mode>,
    collection: Option<String>,
});

impl SearchRequest {
    fn query(&self) -> Query<'_> {
        let (limit, mode) = (self.k.unwrap_or(USUAL_RESULTS), self.mode.unwrap_or_default());
        Query { text: &self.query, limit, mode }
    }
}

#[derive(Serialize, ToSchema)]
pub struct SearchResults {
    /// The passages, best first.
    passages: Vec<Passage>,
    /// For each passage, a few of its lines without markup, with the query's words highlighted.
    excerpts: Vec<Vec<Span>>,
    /// Present if only keywords were searched, because the embedding model could not be used.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

/// Search for passages
#[utoipa::path(post, path = "/v1/search", tag = "Questions", request_body = SearchRequest, responses(
    (status = OK, description = "The passages that match", body = SearchResults)
))]
pub async fn search(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<SearchRequest>,
) -> ApiResult<Json<SearchResults>> {
    let context = caller.context(&server, body.collection.as_deref())?.narrowed(&body.filter())?;
    // Check before queueing, so that an invalid request is not told to retry when the server is busy.
    search::check(&body.query())?;
    let results = server.run_on(server.searches.worker().await?, &context, move |server, context| {
        let lacks_model = Cell::new(false);
        let mut passages = server.app.searcher.search_noting(context, &body.query(), &lacks_model)?;
        let warning = lacks_model.get().then(|| Caveat::KeywordsOnly.say(Language::of(&body.query)));
        passages.iter_mut().for_each(Passage::add_preview);
        let excerpt = |words: String| excerpt::around(&words, &excerpt::places_of(&body.query, &words));
        Ok(SearchResults { excerpts: passages.iter().map(Passage::words).map(excerpt).collect(), passages, warning })
    });
    Ok(Json(results.await?))
}

filtered_body!(FindRequest {
    /// The text to find, in upper or lower case.
    #[schema(min_length = 1, example = "notice period")]
    text: String,
    /// Whether `text` is a case-sensitive regular expression.
    regex: Option<bool>,
    /// How many matches to return. Default: 100.
    #[schema(minimum = 1, maximum = 10000)]
    limit: Option<usize>,
    /// How many matches to skip.
    offset: Option<usize>,
    collection: Option<String>,
});

/// Find every match
#[utoipa::path(post, path = "/v1/find", tag = "Questions", request_body = FindRequest, responses(
    (status = OK, description = "One page of the matches, and their totals", body = Matches)
))]
pub async fn find(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<FindRequest>,
) -> ApiResult<Json<Matches>> {
    let context = caller.context(&server, body.collection.as_deref())?.narrowed(&body.filter())?;
    let found = server.run_on(server.searches.worker().await?, &context, move |server, context| {
        let (is_regex, offset, limit) =
            (body.regex == Some(true), body.offset.unwrap_or(0), body.limit.unwrap_or(USUAL_MATCHES));
        let needle = Needle { text: &body.text, is_regex, whole_words: false, by_document: false, offset, limit };
        server.app.library.find_for_list(context, &needle)
    });
    Ok(Json(found.await?))
}

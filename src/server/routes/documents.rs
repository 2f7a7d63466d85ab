//! The documents that a collection holds.

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::document::filter::Filter;
use crate::document::{DocumentInfo, Problem};
use crate::server::access::Caller;
use crate::server::error::{ApiError, ApiResult};
use crate::server::state::Server;
use crate::server::wire::{InCollection, Json, Limit};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DocumentQuery {
    /// A glob, a file or a folder that the documents' paths must match.
    #[param(nullable = false)]
    path: Option<String>,
    /// List only the documents with these ids, separated by commas.
    #[param(nullable = false)]
    documents: Option<String>,
    /// How many documents to skip.
    #[param(nullable = false)]
    offset: Option<usize>,
}

#[derive(Serialize, ToSchema)]
pub struct DocumentList {
    /// The documents, sorted by path.
    documents: Vec<DocumentInfo>,
    /// How many documents match, before `offset` and `limit` apply.
    total: usize,
    /// Files of the collection's folders that could not be read, up to `limit`.
    failed: Vec<Problem>,
    /// Files of a kind that kb does not read, up to `limit`.
    skipped: Vec<Problem>,
}

/// List documents
#[utoipa::path(get, path = "/v1/documents", tag = "Documents", params(InCollection, DocumentQuery, Limit), responses(
    (status = OK, description = "One page of the documents", body = DocumentList)
))]
pub async fn list_documents(
    State(server): State<Server>,
    caller: Caller,
    Query(scope): Query<InCollection>,
    Query(selection): Query<DocumentQuery>,
    Query(limit): Query<Limit>,
) -> ApiResult<Json<DocumentList>> {
    let context = caller.context(&server, scope.collection.as_deref())?;
    let documents = selection.documents.iter().flat_map(|ids| ids.split(',')).map(str::to_owned).collect();
    let context = context.narrowed(&Filter { documents, ..Filter::default() }.without_blanks())?;
    let limit = limit.checked()?;
    let list = server.run(&context, move |server, context| {
        let documents = server.app.collections.documents(context, selection.path.as_deref())?;
        let problems = server.app.collections.problems(context, selection.path.as_deref())?;
        Ok(DocumentList {
            total: documents.len(),
            documents: documents.into_iter().skip(selection.offset.unwrap_or(0)).take(limit).collect(),
            failed: problems.failed.into_iter().take(limit).collect(),
            skipped: problems.skipped.into_iter().take(limit).collect(),
        })
    });
    list.await.map(Json)
}

/// Delete a document
///
/// This also erases the document's text from past replies, and deletes the stored file of an upload. A file in an
/// ingested folder stays on disk, and later syncs leave it out.
#[utoipa::path(delete, path = "/v1/documents/{id}", tag = "Documents", params(("id" = String, Path), InCollection), responses(
    (status = NO_CONTENT, description = "The document is deleted")
))]
pub async fn delete_document(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
    Query(scope): Query<InCollection>,
) -> ApiResult<StatusCode> {
    let context = caller.writing_context(&server, scope.collection.as_deref())?;
    let deleted = server.run(&context, move |server, context| {
        let document = server.app.collections.document(context, &id)?;
        // A lookup also takes the end of a path, which is too loose a way to choose what to delete.
        if document.info.id != id {
            return Ok(false);
        }
        server.app.ingester.remove(context, &id)?;
        Ok(true)
    });
    deleted
        .await?
        .then_some(StatusCode::NO_CONTENT)
        .ok_or_else(|| ApiError::not_found("no document has that id; see /v1/documents"))
}

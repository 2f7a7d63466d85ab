//! Uploading files, and checking on their progress.

use std::time::Duration;

use axum::body::Body;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;
use utoipa::{IntoParams, ToSchema};

use crate::context::Context;
use crate::error::Error;
use crate::ingest::Progress;
use crate::server::access::Caller;
use crate::server::error::{ApiError, ApiResult, Code};
use crate::server::sharing::Sharing;
use crate::server::state::Server;
use crate::server::uploads::check_name;
use crate::server::wire::{InCollection, Json, Limit};
use crate::store::uploads::UploadRecord;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct UploadQuery {
    /// The file's name. Its extension decides how the file is read.
    #[param(min_length = 1, example = "notes.md")]
    name: String,
    /// Whether to replace a different upload with the same name. If not, the reply is 409. Default: replace it only if
    /// the same user or token sent it.
    #[param(nullable = false)]
    replace: Option<bool>,
    /// Whether only the caller and administrators may read the file.
    #[param(nullable = false)]
    private: Option<bool>,
    /// Restrict the file to these groups of the caller's, separated by commas. Default: the readers of the file that it
    /// replaces, or else everyone.
    #[param(nullable = false)]
    groups: Option<String>,
    /// The id of a document whose restrictions the file gets too, such as an earlier version of it.
    #[param(nullable = false)]
    readers_of: Option<String>,
    /// The file's tags, separated by commas. Questions and searches can filter by them.
    #[param(nullable = false)]
    tags: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Upload {
    #[serde(flatten)]
    record: UploadRecord,
    /// The progress so far, while the state is `ingesting`.
    progress: Option<Progress>,
}

impl Upload {
    fn of(server: &Server, record: UploadRecord) -> Self {
        Self { progress: server.uploads.progress(&record.id), record }
    }
}

#[derive(Serialize, ToSchema)]
pub struct UploadList {
    /// The uploads, newest first.
    uploads: Vec<Upload>,
}

/// Upload a file
///
/// The body is the file itself. Poll `/v1/uploads/{id}` until it is `done` or `failed`.
#[utoipa::path(post, path = "/v1/documents", tag = "Documents", params(UploadQuery, InCollection),
    request_body(content = String, content_type = "application/octet-stream"),
    responses((status = ACCEPTED, description = "The file is stored, and is queued to be ingested", body = Upload))
)]
pub async fn upload_document(
    State(server): State<Server>,
    caller: Caller,
    Query(scope): Query<InCollection>,
    name: Result<Query<UploadQuery>, axum::extract::rejection::QueryRejection>,
    headers: HeaderMap,
    body: Body,
) -> ApiResult<(StatusCode, Json<Upload>)> {
    const USAGE: &str =
        "send the file itself as the body, as in curl --data-binary @notes.md 'URL/v1/documents?name=notes.md'";
    let context = caller.writing_context(&server, scope.collection.as_deref())?;
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    if header(header::CONTENT_TYPE).is_some_and(|kind| kind.starts_with("multipart/")) {
        return Err(ApiError::new(Code::UnsupportedMediaType, format!("a form is not taken; {USAGE}")));
    }
    let Query(UploadQuery { name, replace, private, groups, readers_of, tags }) = name
        .map_err(|_| ApiError::invalid(format!("give one name, and true or false for replace and private; {USAGE}")))?;
    check_name(&name)?;
    let mut sharing = Sharing::parse(groups.as_deref(), private == Some(true), tags.as_deref())?;
    caller.grant.check_own_groups(&sharing.groups)?;
    if let Some(id) = readers_of {
        let of_document = server.run(&context, move |server, context| {
            let collections = &server.app.collections;
            collections.restrictions(context, Some(&collections.document(context, &id)?))
        });
        sharing.inherited = of_document.await?.into_iter().map(|it| it.restriction).collect();
    }
    let limit_mb = server.app.settings.server.max_upload_mb;
    check_size(header(header::CONTENT_LENGTH).and_then(|length| length.parse().ok()).unwrap_or(0), limit_mb)?;

    let file = server.run(&context, |server, context| server.uploads.prepare(context)).await?;
    receive(body, file.as_file(), limit_mb, server.timeout).await?;
    let context = Context { deadline: None, ..context }.within(server.timeout);
    let record = server
        .run(&context, move |server, context| server.uploads.enqueue(context, &name, file, replace, &sharing))
        .await?;
    Ok((StatusCode::ACCEPTED, Json(Upload::of(&server, record))))
}

async fn receive(body: Body, file: &std::fs::File, limit_mb: u64, max_pause: Duration) -> ApiResult<()> {
    let unwritable = |error| Error::io("store", std::path::Path::new("an upload"), error);
    let mut file = tokio::fs::File::from(file.try_clone().map_err(unwritable)?);
    let (mut chunks, mut size) = (body.into_data_stream(), 0);
    let stalled = |_| {
        let seconds = max_pause.as_secs();
        ApiError::new(Code::Timeout, format!("no more of the file came for {seconds} s (server.timeout_seconds)"))
    };
    while let Some(chunk) = tokio::time::timeout(max_pause, chunks.next()).await.map_err(stalled)? {
        let chunk = chunk.map_err(|_| ApiError::invalid("the file did not arrive whole; send it again"))?;
        size += chunk.len() as u64;
        check_size(size, limit_mb)?;
        file.write_all(&chunk).await.map_err(unwritable)?;
    }
    file.flush().await.map_err(unwritable)?;
    Ok(file.sync_all().await.map_err(unwritable)?)
}

fn check_size(bytes: u64, limit_mb: u64) -> ApiResult<()> {
    if bytes > limit_mb << 20 {
        return Err(ApiError::new(
            Code::TooLarge,
            format!("the file is over {limit_mb} MB (server.max_upload_mb); split it"),
        ));
    }
    Ok(())
}

/// List the caller's uploads
#[utoipa::path(get, path = "/v1/uploads", tag = "Documents", params(InCollection, Limit), responses(
    (status = OK, description = "The latest uploads to the collection", body = UploadList)
))]
pub async fn list_uploads(
    State(server): State<Server>,
    caller: Caller,
    Query(scope): Query<InCollection>,
    Query(limit): Query<Limit>,
) -> ApiResult<Json<UploadList>> {
    let context = caller.context(&server, scope.collection.as_deref())?;
    let limit = limit.checked()?;
    let records =
        server.run(&context, |server, context| server.app.store.uploads(&context.owner, &context.collection)).await?;
    Ok(Json(UploadList {
        uploads: records.into_iter().take(limit).map(|record| Upload::of(&server, record)).collect(),
    }))
}

/// Get the state of an upload
#[utoipa::path(get, path = "/v1/uploads/{id}", tag = "Documents", params(("id" = String, Path)), responses(
    (status = OK, description = "The upload's state and progress", body = Upload)
))]
pub async fn read_upload(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
) -> ApiResult<Json<Upload>> {
    let context = caller.context(&server, None)?;
    let record = server.run(&context, move |server, context| server.app.store.upload(&context.owner, &id)).await?;
    let record = record.ok_or_else(|| ApiError::not_found("no upload has that id; see /v1/uploads"))?;
    Ok(Json(Upload::of(&server, record)))
}

//! What the page shows a new user: model downloads, and questions to try.

use axum::extract::{Query, State};
use serde::Serialize;
use utoipa::ToSchema;

use crate::server::access::Caller;
use crate::server::error::ApiResult;
use crate::server::state::Server;
use crate::server::suggestions;
use crate::server::wire::{InCollection, Json};

#[derive(Serialize, ToSchema)]
pub struct DownloadList {
    downloads: Vec<ModelDownload>,
}

#[derive(Serialize, ToSchema)]
pub struct ModelDownload {
    model: String,
    megabytes: u64,
    received_megabytes: u64,
}

/// List the models that are being downloaded
#[utoipa::path(get, path = "/v1/downloads", tag = "Status", responses(
    (status = OK, description = "The models that are not yet ready to run", body = DownloadList)
))]
pub async fn list_downloads(State(server): State<Server>) -> Json<DownloadList> {
    let download = |(model, [received_megabytes, megabytes]): (String, [u64; 2])| ModelDownload {
        model,
        megabytes,
        received_megabytes,
    };
    Json(DownloadList { downloads: server.app.models.downloading().into_iter().map(download).collect() })
}

#[derive(Serialize, ToSchema)]
pub struct SuggestionList {
    questions: Vec<String>,
}

/// Suggest questions
///
/// kb makes up to eight questions from headings and tries each, so this takes as long as several answers.
#[utoipa::path(get, path = "/v1/suggestions", tag = "Questions", params(InCollection), responses(
    (status = OK, description = "Up to three questions that the documents clearly answer", body = SuggestionList)
))]
pub async fn suggest_questions(
    State(server): State<Server>,
    caller: Caller,
    Query(scope): Query<InCollection>,
) -> ApiResult<Json<SuggestionList>> {
    let context = caller.context(&server, scope.collection.as_deref())?;
    let questions = server
        .run_on(server.questions.worker().await?, &context, |server, context| suggestions::of(&server.app, context));
    Ok(Json(SuggestionList { questions: questions.await? }))
}

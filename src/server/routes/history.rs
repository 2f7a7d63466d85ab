//! The caller's conversations and past runs.

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::agent::{Conversation, RunRecord};
use crate::server::access::Caller;
use crate::server::error::{ApiError, ApiResult};
use crate::server::pending::PendingQuestion;
use crate::server::state::Server;
use crate::server::wire::{Json, Limit};
use crate::store::conversations::ConversationInfo;

#[derive(Serialize, ToSchema)]
pub struct ConversationList {
    /// The runs, newest first.
    conversations: Vec<ConversationInfo>,
    /// The questions that were asked with `background`, and have no reply yet.
    pending: Vec<PendingQuestion>,
}

#[derive(Serialize, ToSchema)]
pub struct RunList {
    /// The runs, newest first.
    runs: Vec<RunRecord>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ConversationQuery {
    /// List only the conversations with this text in a question or a reply.
    #[param(nullable = false)]
    search: Option<String>,
    /// How many conversations to skip.
    #[param(nullable = false)]
    offset: Option<usize>,
}

fn no_such_conversation() -> ApiError {
    ApiError::not_found("no conversation has that id; see /v1/conversations")
}

/// List conversations
#[utoipa::path(get, path = "/v1/conversations", tag = "History", params(ConversationQuery, Limit), responses(
    (status = OK, description = "The caller's conversations", body = ConversationList)
))]
pub async fn list_conversations(
    State(server): State<Server>,
    caller: Caller,
    Query(ConversationQuery { search, offset }): Query<ConversationQuery>,
    Query(limit): Query<Limit>,
) -> ApiResult<Json<ConversationList>> {
    let (context, limit) = (caller.context(&server, None)?, limit.checked()?);
    // The pending questions are read first, so one that ends meanwhile is in at least one of the lists.
    let pending = server.pending.of(&context.owner);
    let conversations = server
        .run(&context, move |server, context| {
            server.app.agent.conversations_holding(context, &search.unwrap_or_default(), offset.unwrap_or(0), limit)
        })
        .await?;
    Ok(Json(ConversationList { conversations, pending }))
}

/// Read a conversation
#[utoipa::path(get, path = "/v1/conversations/{id}", tag = "History", params(("id" = String, Path, description = "The conversation's `session`")), responses(
    (status = OK, description = "The conversation's turns", body = Conversation)
))]
pub async fn read_conversation(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
) -> ApiResult<Json<Conversation>> {
    let context = caller.context(&server, None)?;
    let conversation = server.run(&context, move |server, context| server.app.agent.conversation(context, &id)).await?;
    conversation.map(Json).ok_or_else(no_such_conversation)
}

/// Delete a conversation
#[utoipa::path(delete, path = "/v1/conversations/{id}", tag = "History", params(("id" = String, Path, description = "The conversation's `session`")), responses(
    (status = NO_CONTENT, description = "The conversation and its runs are deleted")
))]
pub async fn delete_conversation(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
) -> ApiResult<StatusCode> {
    let context = caller.context(&server, None)?;
    server.pending.stop(&context.owner, &id).await;
    let existed =
        server.run(&context, move |server, context| server.app.agent.forget_conversation(context, &id)).await?;
    existed.then_some(StatusCode::NO_CONTENT).ok_or_else(no_such_conversation)
}

/// Stop a pending question
///
/// A question that has begun to change something, such as a reminder, is not stopped.
#[utoipa::path(delete, path = "/v1/conversations/{id}/pending", tag = "History", params(("id" = String, Path, description = "The conversation's `session`")), responses(
    (status = NO_CONTENT, description = "The conversation has no pending question")
))]
pub async fn stop_question(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
) -> ApiResult<StatusCode> {
    server.pending.stop(&caller.context(&server, None)?.owner, &id).await;
    Ok(StatusCode::NO_CONTENT)
}

/// List past runs
#[utoipa::path(get, path = "/v1/runs", tag = "History", params(Limit), responses(
    (status = OK, description = "The caller's runs", body = RunList)
))]
pub async fn list_runs(
    State(server): State<Server>,
    caller: Caller,
    Query(limit): Query<Limit>,
) -> ApiResult<Json<RunList>> {
    let (context, limit) = (caller.context(&server, None)?, limit.checked()?);
    let runs = server.run(&context, move |server, context| server.app.agent.runs(context, limit)).await?;
    Ok(Json(RunList { runs }))
}

/// Read a past run
#[utoipa::path(get, path = "/v1/runs/{id}", tag = "History", params(("id" = i64, Path)), responses(
    (status = OK, description = "The run's question, tool calls and answer", body = RunRecord)
))]
pub async fn read_run(State(server): State<Server>, caller: Caller, Path(id): Path<i64>) -> ApiResult<Json<RunRecord>> {
    let context = caller.context(&server, None)?;
    let run = server.run(&context, move |server, context| server.app.agent.run(context, id)).await?;
    run.map(Json).ok_or_else(|| ApiError::not_found("no run has that id; see /v1/runs"))
}

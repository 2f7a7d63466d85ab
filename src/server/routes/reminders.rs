//! The caller's reminders.

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::errands::{AddReminder, Reminder};
use crate::server::access::Caller;
use crate::server::error::{ApiError, ApiResult};
use crate::server::state::Server;
use crate::server::wire::Json;
use crate::toolkit::Tool;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReminderQuery {
    /// The `delivery` number of the last due reminder that the client has shown.
    #[param(nullable = false)]
    after: Option<i64>,
}

#[derive(Serialize, ToSchema)]
pub struct ReminderList {
    /// The pending reminders, soonest first.
    reminders: Vec<Reminder>,
    /// Up to 100 reminders that have fallen due since `after`, oldest first.
    due: Vec<Reminder>,
    /// The last `delivery` that the caller has dismissed, in any client.
    dismissed: i64,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Dismissal {
    /// The `delivery` of the last due reminder that the user has seen.
    through: i64,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReminderRequest {
    #[schema(min_length = 1, example = "Renew the certificate")]
    text: String,
    /// When the reminder is due, in RFC 3339 with an offset.
    #[schema(format = DateTime, example = "2030-03-02T09:00:00+08:00")]
    at: String,
}

/// List reminders
#[utoipa::path(get, path = "/v1/reminders", tag = "Reminders", params(ReminderQuery), responses(
    (status = OK, description = "The caller's reminders", body = ReminderList)
))]
pub async fn list_reminders(
    State(server): State<Server>,
    caller: Caller,
    Query(seen): Query<ReminderQuery>,
) -> ApiResult<Json<ReminderList>> {
    let context = caller.context(&server, None)?;
    let list = server.run(&context, move |server, context| {
        let reminders = &server.app.reminders;
        Ok(ReminderList {
            reminders: reminders.pending(&context.owner)?,
            due: reminders.delivered(&context.owner, seen.after.unwrap_or(0))?,
            dismissed: server.app.store.dismissed_reminders(&context.owner)?,
        })
    });
    list.await.map(Json)
}

/// Dismiss due reminders
#[utoipa::path(post, path = "/v1/dismissals", tag = "Reminders", request_body = Dismissal, responses(
    (status = NO_CONTENT, description = "The reminders are dismissed, which the list's `dismissed` now shows")
))]
pub async fn dismiss_reminders(
    State(server): State<Server>,
    caller: Caller,
    Json(Dismissal { through }): Json<Dismissal>,
) -> ApiResult<StatusCode> {
    let context = caller.context(&server, None)?;
    server.run(&context, move |server, context| server.app.store.dismiss_reminders(&context.owner, through)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Add a reminder
#[utoipa::path(post, path = "/v1/reminders", tag = "Reminders", request_body = ReminderRequest, responses(
    (status = CREATED, description = "The stored reminder", body = Reminder)
))]
pub async fn add_reminder(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<ReminderRequest>,
) -> ApiResult<(StatusCode, Json<Reminder>)> {
    let context = caller.context(&server, None)?;
    let call = AddReminder { text: Some(body.text), at: Some(body.at) };
    let added = server.run(&context, move |server, context| {
        server.stats.count_tool_call(AddReminder::NAME);
        Ok(call.run(server.app.tools.errands(), context, &server.app.tools.snapshot("", context)?))
    });
    Ok((StatusCode::CREATED, Json(added.await??.reminder)))
}

/// Cancel a reminder
#[utoipa::path(delete, path = "/v1/reminders/{id}", tag = "Reminders", params(("id" = i64, Path)), responses(
    (status = NO_CONTENT, description = "The reminder is cancelled")
))]
pub async fn cancel_reminder(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<i64>,
) -> ApiResult<StatusCode> {
    let context = caller.context(&server, None)?;
    let cancelled =
        server.run(&context, move |server, context| server.app.reminders.cancel(&context.owner, id)).await?;
    cancelled
        .map(|_| StatusCode::NO_CONTENT)
        .ok_or_else(|| ApiError::not_found("no pending reminder has that id; see /v1/reminders"))
}

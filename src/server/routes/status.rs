//! How the server is doing.

use std::sync::atomic::Ordering;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use crate::context::Context;
use crate::server::access::Caller;
use crate::server::error::{ApiError, ApiResult, Code};
use crate::server::state::Server;
use crate::server::stats::StatsReport;
use crate::server::wire::Json;
use crate::system::disk;

#[derive(Serialize, ToSchema)]
pub struct Health {
    /// Always `ok`.
    status: &'static str,
}

const OK: Json<Health> = Json(Health { status: "ok" });

/// Check that the server is running
#[utoipa::path(get, path = "/health", tag = "Status", responses((status = OK, description = "The server is running", body = Health)))]
pub async fn health() -> Json<Health> {
    OK
}

/// Check that the models and the index are ready
#[utoipa::path(get, path = "/ready", tag = "Status", responses((status = OK, description = "The server is ready", body = Health)))]
pub async fn ready(State(server): State<Server>) -> ApiResult<Json<Health>> {
    // Anyone may ask, so the cause goes only to the log.
    let not_ready = |what| ApiError::new(Code::Unavailable, format!("{what}; if this lasts, see the server's log"));
    if disk::check_space(&server.app.settings.data_dir).is_err() {
        return Err(ApiError::new(Code::Unavailable, "the server's disk is full; only searching and deleting work"));
    }
    if !server.warm.load(Ordering::Relaxed) {
        return Err(not_ready("the models and the index have not loaded yet"));
    }
    let context = Context::local(&server.app.settings.collection).within(server.timeout);
    match server.run(&context, |server, context| Ok(server.app.collections.check_index(context))).await? {
        Ok(()) => Ok(OK),
        Err(error) => {
            tracing::warn!("not ready: {error}");
            Err(not_ready("the index is not usable"))
        }
    }
}

/// Get the server's counters
#[utoipa::path(get, path = "/stats", tag = "Status", responses((status = OK, description = "The counters of the whole server", body = StatsReport)))]
pub async fn stats(State(server): State<Server>, caller: Caller) -> ApiResult<Json<StatsReport>> {
    report(&server, &caller).await.map(Json)
}

/// Get the server's counters in Prometheus format
#[utoipa::path(get, path = "/metrics", tag = "Status", responses(
    (status = OK, description = "The same counters as `/stats`", body = String, content_type = "text/plain")
))]
pub async fn metrics(State(server): State<Server>, caller: Caller) -> ApiResult<impl IntoResponse> {
    Ok((
        [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")],
        report(&server, &caller).await?.prometheus(),
    ))
}

async fn report(server: &Server, caller: &Caller) -> ApiResult<StatsReport> {
    let conversations =
        server.run(&caller.context(server, None)?, |server, _| server.app.store.count_conversations()).await?;
    let queues = [
        ("questions", &server.questions),
        ("searches", &server.searches),
        ("records", &server.records),
        ("tools", &server.tools),
    ];
    Ok(server
        .stats
        .report(conversations as usize, queues.map(|(name, queue)| (name.to_owned(), queue.occupied())).into()))
}

//! `POST /agent/NAME`: the agents that `--agents` loaded.

use std::path::Path;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{self, State};
use axum::http::HeaderMap;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::access::Caller;
use super::error::{ApiError, ApiResult};
use super::state::Server;
use super::wire::Json;
use crate::agent::{Answer, Request};
use crate::app::App;
use crate::context::Context;
use crate::document::Passage;
use crate::error::Result;
use crate::script::{Agents, Backend, Requester};
use crate::toolkit::ToolError;
use crate::tools::Output;

const MAX_SESSION_ID_BYTES: usize = 128;

pub fn load(app: &App, path: &Path) -> Result<Arc<Agents>> {
    Agents::load(path, app.script_parts()).map(Arc::new)
}

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(run_agent))
}

#[derive(Serialize, ToSchema)]
struct AgentReply {
    /// The value of the agent's last `reply`, or null.
    reply: Value,
    /// The passages that `kb.ask` cited, if it answered from documents. Passage `[n]` is at index n-1.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    citations: Vec<Passage>,
}

/// Run a custom agent
#[utoipa::path(
    post,
    path = "/agent/{name}",
    params(
        ("name" = String, Path, description = "The agent's name in its .agent file"),
        ("X-Session-Id" = Option<String>, Header, nullable = false, description = "Whose state and conversation to use"),
    ),
    request_body(content = Object, description = "The agent's `input`"),
    responses((status = 200, description = "The agent's reply", body = AgentReply)),
)]
async fn run_agent(
    State(server): State<Server>,
    extract::Path(name): extract::Path<String>,
    caller: Caller,
    headers: HeaderMap,
    body: Bytes,
) -> ApiResult<Json<AgentReply>> {
    let Some(agents) = &server.agents else {
        return Err(ApiError::not_found("no agents are loaded; start the server with --agents PATH"));
    };
    let context = caller.context(&server, None)?;
    let requester = Requester { owner: &context.owner, session: session(&headers)? };
    let backend = Queues { server: &server, context: &context };
    let reply = agents.run(&name, input(&body)?, requester, &backend).await?;
    Ok(Json(AgentReply { reply: reply.value, citations: reply.citations }))
}

fn session(headers: &HeaderMap) -> ApiResult<Option<&str>> {
    match headers.get("x-session-id").map(|id| str::from_utf8(id.as_bytes())) {
        None | Some(Ok("")) => Ok(None),
        Some(Ok(id)) if id.len() <= MAX_SESSION_ID_BYTES => Ok(Some(id)),
        Some(_) => Err(ApiError::invalid(format!("X-Session-Id must be text of at most {MAX_SESSION_ID_BYTES} bytes"))),
    }
}

/// Any JSON value. An agent may need no input, so no body counts as `{}`.
fn input(body: &[u8]) -> ApiResult<Value> {
    match body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(body).trim_ascii() {
        [] => Ok(json!({})),
        body => {
            serde_json::from_slice(body).map_err(|error| ApiError::invalid(format!("the body is not JSON: {error}")))
        }
    }
}

/// Sends a program's blocking work through the same queues as every other route's.
struct Queues<'a> {
    server: &'a Server,
    context: &'a Context,
}

impl Backend for Queues<'_> {
    type Error = ApiError;

    async fn ask(&self, request: Request) -> ApiResult<Answer> {
        self.server.ask(self.context, request).await
    }

    async fn call(&self, name: &str, arguments: Value) -> ApiResult<Result<Output, ToolError>> {
        self.server.call_tool(self.context, name, arguments).await
    }

    fn count_declared_call(&self, name: &str) {
        self.server.stats.count_tool_call(name);
    }
}

//! What happens around every request: an id, the checks on its sender, a deadline, a count and a log line.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use tracing::Instrument;
use uuid::Uuid;

use super::access::Caller;
use super::deadline;
use super::error::{ApiError, ApiResult, Code};
use super::gate::Gate;
use super::hosts::Hosts;
use super::listener::Connection;
use super::sign_in::browser;
use super::state::Server;
use crate::error::Error;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// Routes that need no token, since they show no user's data.
pub const PUBLIC_ROUTES: [&str; 5] = ["/", "/page/{file}", "/health", "/ready", "/openapi.json"];

pub struct Admission {
    pub server: Server,
    pub hosts: Hosts,
    pub gate: Gate,
}

pub async fn handle_request(State(admission): State<Arc<Admission>>, request: Request, next: Next) -> Response {
    let started = Instant::now();
    let id = request_id(&request);
    let method = request.method().clone();
    let origin = admission.hosts.listed_origin(request.headers());
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("unknown", MatchedPath::as_str);
    // The span has the highest level, so that a message of any level carries the id.
    let span = tracing::error_span!("request", request_id = id.to_str().unwrap_or_default());

    // An upload may take any time to send. Its handler limits the pauses between chunks.
    let is_upload = method == Method::POST && route == "/v1/documents";
    let time_limit = match route {
        _ if is_upload => Duration::MAX,
        // MCP tools queue on a task of the library's, so their wait cannot pause this clock.
        "/mcp" | "/mcp/lean" => {
            admission.server.timeout + Duration::from_secs(admission.server.app.settings.server.max_wait_seconds)
        }
        _ => admission.server.timeout,
    };
    let handled = deadline::within(time_limit, admission.handle(route, started, request, next));
    let mut response = match handled.instrument(span.clone()).await {
        Some(response) => response.into_response(),
        None => {
            let message =
                format!("the request took over {} s (server.timeout_seconds)", admission.server.timeout.as_secs());
            ApiError::new(Code::Timeout, message).into_response()
        }
    };

    let took = started.elapsed();
    admission.server.stats.count_request(route, response.status(), took);
    let (status, ms) = (response.status().as_u16(), took.as_millis() as u64);
    if is_routine(&method, route, response.status()) {
        span.in_scope(|| tracing::debug!(%method, route, status, ms, "handled"));
    } else {
        span.in_scope(|| tracing::info!(%method, route, status, ms, "handled"));
    }
    let headers = response.headers_mut();
    headers.insert(REQUEST_ID, id);
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    if let Some(origin) = origin {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
        headers.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("*"));
        headers.append(header::VARY, HeaderValue::from_static("Origin"));
    }
    response
}

impl Admission {
    async fn handle(&self, route: &str, started: Instant, mut request: Request, next: Next) -> ApiResult<Response> {
        self.hosts.check(request.headers())?;
        let connection: Connection =
            *request.extensions().get().ok_or_else(|| Error::internal("a request came by no connection"))?;
        if connection.is_over_limit && route != "/health" {
            return Err(ApiError::new(Code::Unavailable, "the server has too many connections; try again shortly"));
        }
        if request.method() == Method::OPTIONS && self.hosts.listed_origin(request.headers()).is_some() {
            return Ok(preflight(&request));
        }
        if !PUBLIC_ROUTES.contains(&route) && !browser::ROUTES.contains(&route) {
            let grant = self.gate.admit(request.headers(), connection, &self.hosts).await?;
            request.extensions_mut().insert(Caller { grant, deadline: started + self.server.timeout });
        }
        Ok(next.run(request).await)
    }
}

/// Answers a CORS preflight request, which a browser sends without the token.
fn preflight(request: &Request) -> Response {
    let allowed =
        [(header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, DELETE"), (header::ACCESS_CONTROL_MAX_AGE, "600")];
    let mut response = (StatusCode::NO_CONTENT, allowed).into_response();
    let asked = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
    response.headers_mut().extend(asked.map(|names| (header::ACCESS_CONTROL_ALLOW_HEADERS, names)));
    response
}

/// Turns the plain-text errors of the router, the extractors and the MCP transport into the JSON error body.
pub async fn shape_error(response: Response) -> Response {
    let is_json = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"application/json"));
    if response.status().as_u16() < 400 || is_json {
        return response;
    }
    let (mut parts, body) = response.into_parts();
    let text = axum::body::to_bytes(body, 4096).await.unwrap_or_default();
    let message = match String::from_utf8_lossy(&text) {
        text if text.is_empty() => {
            format!("{}; /openapi.json lists the routes", parts.status.canonical_reason().unwrap_or("Refused"))
        }
        text => text.into_owned(),
    };
    let mut shaped = ApiError::new(Code::of(parts.status), message).into_response();
    shaped.headers_mut().extend(parts.headers.remove(header::ALLOW).map(|methods| (header::ALLOW, methods)));
    shaped
}

/// The id that a proxy gave the request, if it is fit for a log, or else a new one.
fn request_id(request: &Request) -> HeaderValue {
    let is_plain = |id: &&HeaderValue| {
        (1..=64).contains(&id.len())
            && id.as_bytes().iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
    };
    request
        .headers()
        .get(REQUEST_ID)
        .filter(is_plain)
        .cloned()
        .unwrap_or_else(|| HeaderValue::from(Uuid::new_v4().as_u64_pair().1))
}

/// Polls, scripted agents and refusals under load come by the thousand, and would drown the log.
fn is_routine(method: &Method, route: &str, status: StatusCode) -> bool {
    let is_refusal = matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE);
    is_refusal || (status.is_success() && (method == Method::GET || route.starts_with("/agent/")))
}

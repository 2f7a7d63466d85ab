//! The web page, built into the binary.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::error::{ApiError, ApiResult};

/// Nothing loads from elsewhere, and the browser refuses to turn any string into markup.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      object-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &embedded![
    "access.js",
    "api.js",
    "chat.js",
    "chosen.js",
    "connection.js",
    "conversations.js",
    "documents.js",
    "dom.js",
    "dropping.js",
    "icon.svg",
    "layout.js",
    "main.js",
    "picture.js",
    "rating.js",
    "reader.js",
    "reminders.js",
    "search.js",
    "stretch.js",
    "style.css",
    "tables.js",
    "text.js",
    "thumb.svg",
    "turn.js",
    "uploads.js"
];

pub async fn index() -> Response {
    let headers = [(header::CONTENT_TYPE, "text/html; charset=utf-8"), (header::CONTENT_SECURITY_POLICY, POLICY)];
    (headers, include_str!("page/index.html")).into_response()
}

pub async fn file(Path(name): Path<String>) -> ApiResult<Response> {
    let (_, text) = FILES
        .iter()
        .find(|(known, _)| *known == name)
        .ok_or_else(|| ApiError::not_found("the page has no such file"))?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, kind)], *text).into_response())
}

//! The web page, built into the binary.

use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

use super::error::{ApiError, ApiResult};

/// Nothing loads from elsewhere, and the browser refuses to turn any string into markup.
const POLICY: &str = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      object-src 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/server/page");

pub async fn index() -> Response {
    let headers = [(header::CONTENT_TYPE, "text/html; charset=utf-8"), (header::CONTENT_SECURITY_POLICY, POLICY)];
    (headers, include_str!("page/index.html")).into_response()
}

pub async fn file(Path(name): Path<String>) -> ApiResult<Response> {
    let kind = match name.rsplit('.').next() {
        Some("css") => Some("text/css; charset=utf-8"),
        Some("svg") => Some("image/svg+xml"),
        Some("js") => Some("text/javascript; charset=utf-8"),
        _ => None,
    };
    let (kind, file) =
        kind.zip(FILES.get_file(&name)).ok_or_else(|| ApiError::not_found("the page has no such file"))?;
    Ok(([(header::CONTENT_TYPE, kind)], file.contents()).into_response())
}

//! The JSON body of every HTTP error, and the mapping from errors to statuses.

use std::fmt::Display;

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Error, ErrorKind};
use crate::toolkit::{Failure, ToolError};

pub type ApiResult<T> = Result<T, ApiError>;

/// The kind of error, for a program to act on. More codes may be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidRequest,
    Unauthorized,
    Forbidden,
    NotFound,
    MethodNotAllowed,
    NotAcceptable,
    Conflict,
    TooLarge,
    UnsupportedMediaType,
    Overloaded,
    Internal,
    Unavailable,
    Timeout,
}

impl Code {
    pub const ALL: [Self; 13] = [
        Self::InvalidRequest,
        Self::Unauthorized,
        Self::Forbidden,
        Self::NotFound,
        Self::MethodNotAllowed,
        Self::NotAcceptable,
        Self::Conflict,
        Self::TooLarge,
        Self::UnsupportedMediaType,
        Self::Overloaded,
        Self::Internal,
        Self::Unavailable,
        Self::Timeout,
    ];

    pub fn status(self) -> StatusCode {
        match self {
            Self::InvalidRequest => StatusCode::BAD_REQUEST,
            Self::Unauthorized => StatusCode::UNAUTHORIZED,
            Self::Forbidden => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::NotAcceptable => StatusCode::NOT_ACCEPTABLE,
            Self::Conflict => StatusCode::CONFLICT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::UnsupportedMediaType => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            Self::Overloaded => StatusCode::TOO_MANY_REQUESTS,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Self::Timeout => StatusCode::GATEWAY_TIMEOUT,
        }
    }

    /// The code for a status that a library chose.
    pub fn of(status: StatusCode) -> Self {
        let otherwise = if status.is_client_error() { Self::InvalidRequest } else { Self::Internal };
        Self::ALL.into_iter().find(|code| code.status() == status).unwrap_or(otherwise)
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ApiError {
    pub code: Code,
    /// A one-line explanation for a person, which says what to do.
    pub message: String,
}

/// The body of every error.
#[derive(Debug, Serialize, ToSchema)]
pub struct ErrorBody {
    pub error: ApiError,
}

impl ApiError {
    pub fn new(code: Code, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(Code::InvalidRequest, message)
    }

    pub fn forbidden(message: impl Display) -> Self {
        Self::new(Code::Forbidden, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(Code::NotFound, message)
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        let code = match error.kind {
            ErrorKind::Invalid => Code::InvalidRequest,
            ErrorKind::NotFound => Code::NotFound,
            ErrorKind::Forbidden => Code::Forbidden,
            ErrorKind::Conflict => Code::Conflict,
            ErrorKind::TooLarge => Code::TooLarge,
            ErrorKind::Unavailable | ErrorKind::Cancelled => Code::Unavailable,
            ErrorKind::Timeout => return Self::new(Code::Timeout, format!("{error}, or raise server.timeout_seconds")),
            ErrorKind::DiskFull => {
                tracing::error!("{error}");
                return Self::new(Code::Unavailable, "the server's disk is full; free some space there and try again");
            }
            ErrorKind::Internal => {
                // The cause may name the server's own files, so only its operator reads it.
                tracing::error!("{error}");
                return Self::new(Code::Internal, "the server failed; its log gives the cause under this request's id");
            }
        };
        Self::new(code, error.message)
    }
}

impl From<ToolError> for ApiError {
    fn from(error: ToolError) -> Self {
        let code = match error.kind {
            Failure::NeedsInput | Failure::Invalid => Code::InvalidRequest,
            Failure::NotFound => Code::NotFound,
            Failure::Refused => Code::Forbidden,
            Failure::Failed => Code::Unavailable,
        };
        Self::new(code, error.message)
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let advice = match self.code {
            Code::Overloaded | Code::Unavailable => Some((header::RETRY_AFTER, "1")),
            Code::Unauthorized => Some((header::WWW_AUTHENTICATE, "Bearer")),
            _ => None,
        };
        let mut response = (self.code.status(), Json(ErrorBody { error: self })).into_response();
        response.headers_mut().extend(advice.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}

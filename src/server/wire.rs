//! JSON bodies, and the parameters that several routes share.

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;
use utoipa::openapi::schema::{Array, ArrayBuilder, Object, SchemaType, Type};

use super::error::{ApiError, ApiResult, Code};
use super::state::Server;

/// A JSON object, in or out. It is read whatever the `Content-Type` says, so that a plain
/// `curl -d` works; the check on `Origin` is what keeps other sites' forms out.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned> FromRequest<Server> for Json<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, server: &Server) -> ApiResult<Self> {
        let body = Bytes::from_request(request, server).await.map_err(|rejection| match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                let limit = server.app.settings.server.max_body_kb;
                ApiError::new(Code::TooLarge, format!("the body is over {limit} KB (server.max_body_kb); send less"))
            }
            _ => ApiError::invalid(rejection.body_text()),
        })?;
        let body = body.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&body);
        // serde would also fill a struct from a list.
        if !body.trim_ascii_start().starts_with(b"{") {
            return Err(ApiError::invalid("the body must be a JSON object; /openapi.json lists its fields"));
        }
        let axum::Json(value) =
            axum::Json::from_bytes(body).map_err(|rejection| ApiError::invalid(rejection.body_text()))?;
        Ok(Self(value))
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct InCollection {
    /// The collection to use. Default: the server's collection, or the token's first if the token cannot use that one.
    #[param(nullable = false)]
    pub collection: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Limit {
    /// The maximum number of items to list. Default: 100.
    #[param(minimum = 1, maximum = 1000, nullable = false)]
    limit: Option<usize>,
}

impl Limit {
    pub fn checked(&self) -> ApiResult<usize> {
        match self.limit.unwrap_or(100) {
            limit @ 1..=1000 => Ok(limit),
            _ => Err(ApiError::invalid("limit must be from 1 to 1000")),
        }
    }
}

pub fn paths_schema() -> Array {
    ArrayBuilder::new()
        .schema_type(SchemaType::from_iter([Type::String, Type::Array, Type::Null]))
        .items(Object::with_type(Type::String))
        .description(Some("A glob, a file or a folder that the documents' paths must match, or a list of them."))
        .build()
}

/// Declares a request's body with the fields of a [`Filter`](crate::document::filter::Filter) after its own. Flattening
/// them in would stop serde and the OpenAPI document from refusing unknown fields.
macro_rules! filtered_body {
    ($name:ident { $($fields:tt)* }) => {
        #[derive(serde::Deserialize, utoipa::ToSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($fields)*
            #[serde(default, deserialize_with = "crate::document::filter::one_or_several")]
            #[schema(schema_with = crate::server::wire::paths_schema)]
            path: Vec<String>,
            /// Use only the documents with these ids. If `path` is given too, a document has to match only one of the
            /// two.
            documents: Option<Vec<String>>,
            /// Use only the documents with this tag.
            tag: Option<String>,
            /// Use only the documents with this file extension, such as `pdf`.
            r#type: Option<String>,
            /// Use only the documents dated in or after this day, month or year, such as `2026-03`.
            since: Option<String>,
            /// Use only the documents dated in or before this day, month or year.
            until: Option<String>,
            /// Several collections to use instead of `collection`. Each citation then names its collection.
            collections: Option<Vec<String>>,
        }

        impl $name {
            fn filter(&self) -> $crate::document::filter::Filter {
                let (path, documents) = (self.path.clone(), self.documents.clone().unwrap_or_default());
                let [tag, extension, since, until] = [&self.tag, &self.r#type, &self.since, &self.until].map(Clone::clone);
                let collections = self.collections.clone().unwrap_or_default();
                $crate::document::filter::Filter { path, documents, tag, extension, since, until, collections }
            }
        }
    };
}
pub(super) use filtered_body;

//! The OpenAPI document: what the routes say of themselves, plus what holds for all of them.

use axum::body::Bytes;
use axum::http::header;
use axum::routing::{MethodRouter, get};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{self, Content, Ref, ResponseBuilder};

use super::error::ErrorBody;
use super::middleware::PUBLIC_ROUTES;
use super::state::Server;
use crate::agent::Event;

const SCHEME: &str = "token";
const ERRORS: [(&str, &str); 2] = [
    ("4XX", "The request was refused. 429 means overload, and comes with `Retry-After`."),
    ("5XX", "The server could not answer. 503 comes with `Retry-After`; 504 is the request's deadline."),
];

#[derive(OpenApi)]
#[openapi(
    info(
        title = "kb",
        description = "Ask questions of your own documents. A token is needed once the server has any."
    ),
    components(schemas(ErrorBody, Event))
)]
struct Base;

pub fn route(routes: openapi::OpenApi) -> MethodRouter<Server> {
    let json = Bytes::from(serde_json::to_vec(&complete(routes)).unwrap_or_default());
    get(([(header::CONTENT_TYPE, "application/json")], json))
}

fn complete(routes: openapi::OpenApi) -> openapi::OpenApi {
    let mut document = Base::openapi().merge_from(routes);
    let components = document.components.get_or_insert_default();
    components.add_security_scheme(SCHEME, SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    for (path, item) in &mut document.paths.paths {
        for operation in [&mut item.get, &mut item.post, &mut item.put, &mut item.delete].into_iter().flatten() {
            if !PUBLIC_ROUTES.contains(&path.as_str()) {
                operation.security =
                    Some(vec![SecurityRequirement::new(SCHEME, [""; 0]), SecurityRequirement::default()]);
            }
            for (statuses, description) in ERRORS {
                let body = Content::new(Some(Ref::from_schema_name("ErrorBody")));
                let response = ResponseBuilder::new().description(description).content("application/json", body);
                operation.responses.responses.insert(statuses.to_owned(), response.build().into());
            }
        }
    }
    document
}

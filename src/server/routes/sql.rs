//! SQL over the tables in the documents.

use std::collections::BTreeMap;

use axum::extract::State;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::server::access::Caller;
use crate::server::error::ApiResult;
use crate::server::state::Server;
use crate::server::wire::Json;
use crate::text::language::Language;
use crate::tools::{QuerySql, SqlResult, USUAL_ROWS};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SqlRequest {
    /// One SELECT statement in SQLite's dialect. Without it, the tables are described.
    #[schema(example = "SELECT count(*) FROM t")]
    sql: Option<String>,
    /// Each name that the SQL uses, with a document's path, which may end in `#SHEET` or `#NUMBER`.
    tables: Option<BTreeMap<String, String>>,
    /// How many rows. Default: 1000.
    #[schema(minimum = 1, maximum = 100000)]
    limit: Option<usize>,
    /// How many to pass over first.
    offset: Option<usize>,
    /// Whether 01/02/2024 is in February, where the table does not show it.
    day_first: Option<bool>,
    collection: Option<String>,
}

/// Query tables with SQL
#[utoipa::path(post, path = "/v1/sql", tag = "Questions", request_body = SqlRequest, responses(
    (status = OK, description = "One page of the result, and what it leaves out", body = SqlResult)
))]
pub async fn sql(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<SqlRequest>,
) -> ApiResult<Json<SqlResult>> {
    let SqlRequest { sql, tables, limit, offset, day_first, collection } = body;
    let context = caller.context(&server, collection.as_deref())?;
    let call = QuerySql { sql, tables: tables.unwrap_or_default(), offset, day_first };
    let result = server.run_on(server.searches.worker().await?, &context, move |server, context| {
        call.result(&server.app.library, context, Language::English, limit.unwrap_or(USUAL_ROWS))
    });
    Ok(Json(result.await?))
}

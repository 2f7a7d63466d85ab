//! SQL over the tables in the documents, and a query's result as a file.

use std::collections::BTreeMap;

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::Value;

use crate::error::Error;
use crate::server::access::Caller;
use crate::server::error::ApiResult;
use crate::server::state::Server;
use crate::server::wire::{Json, filtered_body};
use crate::spreadsheet::Format;
use crate::text::language::Language;
use crate::tools::{Call, QuerySql, SqlResult, USUAL_ROWS};

filtered_body!(SqlRequest {
    /// One SELECT statement in SQLite's dialect. Without it, the reply describes the tables.
    #[schema(example = "SELECT count(*) FROM t")]
    sql: Option<String>,
    /// Maps each table name in the SQL to a document's path. The path may end in `#SHEET` or `#NUMBER`.
    tables: Option<BTreeMap<String, String>>,
    /// How many rows to return. Default: 1000.
    #[schema(minimum = 1, maximum = 100000)]
    limit: Option<usize>,
    /// How many rows to skip.
    offset: Option<usize>,
    /// Whether dates put the day first, so that 01/02/2024 is in February. It is used only if the table does not make
    /// that clear.
    day_first: Option<bool>,
    collection: Option<String>,
});

/// Query tables with SQL
#[utoipa::path(post, path = "/v1/sql", tag = "Questions", request_body = SqlRequest, responses(
    (status = OK, description = "One page of the result, and what it leaves out", body = SqlResult)
))]
pub async fn sql(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<SqlRequest>,
) -> ApiResult<Json<SqlResult>> {
    let context = caller.context(&server, body.collection.as_deref())?.narrowed(&body.filter())?;
    let SqlRequest { sql, tables, limit, offset, day_first, .. } = body;
    let call = QuerySql { sql, tables: tables.unwrap_or_default(), offset, day_first };
    let result = server.run_on(server.searches.worker().await?, &context, move |server, context| {
        call.result(&server.app.library, context, Language::English, limit.unwrap_or(USUAL_ROWS))
    });
    Ok(Json(result.await?))
}

filtered_body!(SheetRequest {
    /// The tool to run: `query_table` or `query_sql`.
    #[schema(example = "query_sql")]
    name: String,
    /// The tool's arguments, as they appear in an answer's `tool_calls`.
    #[schema(value_type = Object)]
    arguments: serde_json::Map<String, Value>,
    format: Format,
    /// Whether the headings of computed figures are in Chinese.
    in_chinese: Option<bool>,
    collection: Option<String>,
});

/// Export a query's result
///
/// This runs a table query from an answer again, and returns all its rows as a CSV or XLSX file.
#[utoipa::path(post, path = "/v1/sheets", tag = "Questions", request_body = SheetRequest, responses(
    (status = OK, description = "The file", content(("text/csv"), ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")))
))]
pub async fn save_sheet(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<SheetRequest>,
) -> ApiResult<Response> {
    let context = caller.context(&server, body.collection.as_deref())?.narrowed(&body.filter())?;
    let language = if body.in_chinese == Some(true) { Language::Chinese } else { Language::English };
    let (call, format) = (server.app.tools.parse(&body.name, &Value::Object(body.arguments))?, body.format);
    let file = server.run_on(server.searches.worker().await?, &context, move |server, context| {
        let sheet = match call {
            Call::Table(query) => query.sheet(&server.app.library, context, language)?,
            Call::Sql(query) => query.sheet(&server.app.library, context)?,
            _ => return Err(Error::invalid("name must be query_table or query_sql")),
        };
        sheet.save(format)
    });
    Ok(([(header::CONTENT_TYPE, format.media_type())], file.await?).into_response())
}

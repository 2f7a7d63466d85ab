//! Grids: the same questions, put to each document.

use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::context::Context;
use crate::error::Result;
use crate::grid::{Cell, Column, Definition, Grid, Saved};
use crate::server::access::Caller;
use crate::server::error::ApiResult;
use crate::server::state::Server;
use crate::server::wire::{InCollection, Json, filtered_body};
use crate::spreadsheet::Format;

const LISTED: usize = 100;

/// A question. As a string it may start with its type, as in `number: How much is the rent?`.
#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "a question is a text, or an object with question, type and choices")]
pub enum GridQuestion {
    Line(String),
    Column(Column),
}

filtered_body!(GridRequest {
    #[schema(min_items = 1, max_items = 50, example = json!(["How much is the rent?"]))]
    questions: Vec<GridQuestion>,
    /// Whether to recompute every cell, even if its question and its document are unchanged.
    again: Option<bool>,
    collection: Option<String>,
});

impl GridRequest {
    fn definition(&self) -> Result<Definition> {
        let column = |question: &GridQuestion| match question {
            GridQuestion::Line(line) => line.parse(),
            GridQuestion::Column(column) => column.clone().checked(),
        };
        Definition::new(self.questions.iter().map(column).collect::<Result<_>>()?, self.filter())
    }

    fn run(&self, server: &Server, context: &Context, id: Option<&str>) -> Result<Grid> {
        let grids = &server.app.grids;
        let saved = grids.save(context, id, self.definition()?)?;
        server.grids.start(grids, context, &saved, self.again == Some(true))?;
        grids.show(context, &grids.get(context, &saved.id)?)
    }
}

/// Runs `work` on one of the caller's grids.
async fn with_grid<T: Send + 'static>(
    server: &Server,
    caller: &Caller,
    id: String,
    work: impl FnOnce(&Server, &Context, Saved) -> Result<T> + Send + 'static,
) -> ApiResult<T> {
    let context = caller.context(server, None)?;
    server.run(&context, move |server, context| work(server, context, server.app.grids.get(context, &id)?)).await
}

/// Start a grid
///
/// The reply comes at once, and the cells are computed in the background. If you already have the same grid, it is run
/// again.
#[utoipa::path(post, path = "/v1/grids", tag = "Grids", request_body = GridRequest, responses(
    (status = ACCEPTED, description = "The grid, with the cells that are known already", body = Grid)
))]
pub async fn start_grid(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<GridRequest>,
) -> ApiResult<(StatusCode, Json<Grid>)> {
    let context = caller.context(&server, body.collection.as_deref())?;
    let grid = server.run(&context, move |server, context| body.run(server, context, None)).await?;
    Ok((StatusCode::ACCEPTED, Json(grid)))
}

/// Change a grid, or run it again
///
/// Only the cells whose question or document has changed are computed. The grid stays in its collection.
#[utoipa::path(put, path = "/v1/grids/{id}", tag = "Grids", params(("id" = String, Path)), request_body = GridRequest, responses(
    (status = ACCEPTED, description = "The grid, with the cells that are known already", body = Grid)
))]
pub async fn change_grid(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
    Json(body): Json<GridRequest>,
) -> ApiResult<(StatusCode, Json<Grid>)> {
    let grid = with_grid(&server, &caller, id, move |server, context, saved| {
        body.run(server, &context.in_collection(&saved.collection), Some(&saved.id))
    });
    Ok((StatusCode::ACCEPTED, Json(grid.await?)))
}

#[derive(Serialize, ToSchema)]
pub struct GridList {
    /// The last 100 grids that were started or changed, newest first.
    grids: Vec<ListedGrid>,
}

#[derive(Serialize, ToSchema)]
pub struct ListedGrid {
    id: String,
    questions: Vec<String>,
}

/// List your grids
#[utoipa::path(get, path = "/v1/grids", tag = "Grids", params(InCollection), responses(
    (status = OK, description = "The caller's grids in one collection", body = GridList)
))]
pub async fn list_grids(
    State(server): State<Server>,
    caller: Caller,
    Query(scope): Query<InCollection>,
) -> ApiResult<Json<GridList>> {
    let context = caller.context(&server, scope.collection.as_deref())?;
    let all = server.run(&context, |server, context| server.app.grids.list(context)).await?;
    let listed = |it: Saved| ListedGrid {
        id: it.id,
        questions: it.definition.columns.into_iter().map(|it| it.question).collect(),
    };
    let own = all.into_iter().filter(|it| it.collection == context.collection);
    Ok(Json(GridList { grids: own.take(LISTED).map(listed).collect() }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct GridQuery {
    /// Return the grid and its citations as a spreadsheet file in this format.
    #[param(inline, nullable = false)]
    format: Option<Format>,
    /// Whether to leave out each cell's answer, citations and quote. This suits a client that polls.
    #[param(nullable = false)]
    brief: Option<bool>,
}

/// Read a grid
///
/// The rows are the documents that match the grid's filter now, and that you may read.
#[utoipa::path(get, path = "/v1/grids/{id}", tag = "Grids", params(("id" = String, Path), GridQuery), responses(
    (status = OK, description = "The grid, with the cells that are done so far", content(
        (Grid = "application/json"), ("text/csv"), ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
    ))
))]
pub async fn read_grid(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
    Query(GridQuery { format, brief }): Query<GridQuery>,
) -> ApiResult<Response> {
    let respond = move |server: &Server, context: &Context, saved: Saved| {
        let grids = &server.app.grids;
        let mut grid = grids.show(context, &server.grids.resume(grids, context, &saved.id)?)?;
        if let Some(format) = format {
            return Ok(
                ([(header::CONTENT_TYPE, format.media_type())], grid.table.sheet().save(format)?).into_response()
            );
        } else if brief == Some(true) {
            grid.table.abridge();
        }
        Ok(Json(grid).into_response())
    };
    with_grid(&server, &caller, id, respond).await
}

/// Stop a grid
#[utoipa::path(post, path = "/v1/grids/{id}/stop", tag = "Grids", params(("id" = String, Path)), responses(
    (status = NO_CONTENT, description = "The grid is stopped. It keeps its cells, and continues when it is run again.")
))]
pub async fn stop_grid(State(server): State<Server>, caller: Caller, Path(id): Path<String>) -> ApiResult<StatusCode> {
    with_grid(&server, &caller, id, |server, _, saved| server.grids.stop(&server.app.grids, &saved)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Delete a grid
#[utoipa::path(delete, path = "/v1/grids/{id}", tag = "Grids", params(("id" = String, Path)), responses(
    (status = NO_CONTENT, description = "The grid is deleted. So are its cells and corrections, unless another of your grids asks the same question.")
))]
pub async fn delete_grid(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
) -> ApiResult<StatusCode> {
    let deleted = with_grid(&server, &caller, id, |server, context, saved| {
        server.grids.stop(&server.app.grids, &saved)?;
        server.app.grids.delete(context, &saved)
    });
    deleted.await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct CellPath {
    id: String,
    /// The id of the row's document.
    document: String,
    /// The index of the question, from 0.
    column: usize,
}

/// Read a cell
#[utoipa::path(get, path = "/v1/grids/{id}/cells/{document}/{column}", tag = "Grids", params(CellPath), responses(
    (status = OK, description = "The cell, with its quote and citations", body = Cell)
))]
pub async fn read_cell(
    State(server): State<Server>,
    caller: Caller,
    Path(CellPath { id, document, column }): Path<CellPath>,
) -> ApiResult<Json<Cell>> {
    let cell = with_grid(&server, &caller, id, move |server, context, saved| {
        server.app.grids.cell(context, &saved, &document, column)
    });
    cell.await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CorrectionRequest {
    /// The correct value. An empty string means that the document does not state it, and null removes an earlier
    /// correction.
    #[schema(max_length = 1000)]
    value: Option<String>,
}

/// Correct a cell
///
/// The correction applies in all your grids that ask the same question, and lasts when they are run again.
#[utoipa::path(put, path = "/v1/grids/{id}/cells/{document}/{column}", tag = "Grids", params(CellPath), request_body = CorrectionRequest, responses(
    (status = OK, description = "The corrected cell", body = Cell)
))]
pub async fn correct_cell(
    State(server): State<Server>,
    caller: Caller,
    Path(CellPath { id, document, column }): Path<CellPath>,
    Json(CorrectionRequest { value }): Json<CorrectionRequest>,
) -> ApiResult<Json<Cell>> {
    let cell = with_grid(&server, &caller, id, move |server, context, saved| {
        server.app.grids.correct(context, &saved, &document, column, value.as_deref())
    });
    cell.await.map(Json)
}

//! One document: its stored text, and a page of its file as a picture.

use std::num::{NonZeroU32, NonZeroUsize};

use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::collection::Document;
use crate::document::{Block, Content, DocumentInfo, Element, Kind, Layout, Location, Locator, Markup};
use crate::server::access::Caller;
use crate::server::error::ApiResult;
use crate::server::state::Server;
use crate::server::wire::{InCollection, Json};

/// A reply ends with the line that passes this many bytes.
const STRETCH_BYTES: usize = 128 * 1024;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Lines {
    /// The first line to return, numbered like a passage's `text_lines`. Default: 1.
    #[param(value_type = Option<usize>, minimum = 1, nullable = false)]
    from_line: Option<NonZeroUsize>,
    /// The last line to return. Default: as many lines as fit in about 128 KB.
    #[param(value_type = Option<usize>, minimum = 1, nullable = false)]
    to_line: Option<NonZeroUsize>,
    /// Whether to also return the text as typed `elements`. Default: false.
    #[param(nullable = false)]
    elements: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct DocumentText {
    #[serde(flatten)]
    info: DocumentInfo,
    /// Whole lines of the extracted text.
    text: String,
    from_line: usize,
    /// The `from_line` for the next request, or null at the end of the document.
    next_line: Option<usize>,
    markup: Markup,
    /// If `text` starts inside a code block or a table, this is the opening fence or the table's header.
    opening: String,
    /// The text as typed elements, if they were requested and `markup` is `markdown`. A table that `text` starts inside
    /// includes its header.
    #[serde(skip_serializing_if = "Option::is_none")]
    elements: Option<Vec<Element>>,
    /// The location in the file of the first line, and of each later line that begins a page, a slide or a range of
    /// rows.
    places: Vec<Landmark>,
    /// How many pages can be shown as images.
    pages: u32,
    /// Whether the document was uploaded. If so, deleting it also deletes its file.
    is_upload: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Landmark {
    text_line: u32,
    #[serde(flatten)]
    location: Location,
}

impl DocumentText {
    fn of(Document { info, content, .. }: Document, lines: &Lines, is_upload: bool) -> Self {
        let from_line = lines.from_line.map_or(1, NonZeroUsize::get);
        let to_line = lines.to_line.map_or(usize::MAX, NonZeroUsize::get);
        let start: usize = content.text.split_inclusive('\n').take(from_line - 1).map(str::len).sum();
        let (mut text, mut next_line) = (String::new(), None);
        for (line, number) in content.text[start..].split_inclusive('\n').zip(from_line..=usize::MAX) {
            if number > to_line || text.len() >= STRETCH_BYTES {
                next_line = Some(number);
                break;
            }
            text.push_str(line);
        }
        let locator = Locator::new(&content);
        let landmark =
            |at| Landmark { text_line: locator.text_lines(&(at..at))[0], location: locator.locate(&(at..at)) };
        let later = content.regions.iter().map(|it| it.start).filter(|at| (start + 1..start + text.len()).contains(at));
        let places = [start].into_iter().chain(later).map(landmark).collect();
        let opening = opening(&content, start).unwrap_or_default();
        let lay_out = || {
            Layout::of_document(&content, &info.path, start..start + text.len()).with_places().elements(&content.blocks)
        };
        let elements = (content.markup == Markup::Markdown && lines.elements == Some(true)).then(lay_out);
        Self {
            info,
            text,
            from_line,
            next_line,
            markup: content.markup,
            opening,
            elements,
            places,
            pages: content.pages(),
            is_upload,
        }
    }
}

/// The fence or the header of the block that goes on at `start`.
fn opening(Content { text, blocks, .. }: &Content, start: usize) -> Option<String> {
    let around = Block::excerpt(blocks, &(start..start + 1));
    Block::walk(&around).filter(|block| block.range.start < start).find_map(|block| match &block.kind {
        Kind::Code { lines, is_indented: false } if block.range.start < lines.start => {
            Some(format!("{}\n", text[block.range.clone()].split(|c| c != '`' && c != '~').next()?))
        }
        Kind::Table(_) => Some(text[block.range.start..start].split_inclusive('\n').take(2).collect()),
        _ => None,
    })
}

/// Read a document
#[utoipa::path(get, path = "/v1/documents/{id}", tag = "Documents", params(("id" = String, Path), InCollection, Lines), responses(
    (status = OK, description = "A range of lines from the document's text", body = DocumentText)
))]
pub async fn read_document(
    State(server): State<Server>,
    caller: Caller,
    Path(id): Path<String>,
    Query(scope): Query<InCollection>,
    Query(lines): Query<Lines>,
) -> ApiResult<Json<DocumentText>> {
    let context = caller.context(&server, scope.collection.as_deref())?;
    let stretch = server.run(&context, move |server, context| {
        let document = server.app.collections.document_with_blocks(context, &id)?;
        let is_upload = server.uploads.is_copy(context, &document);
        Ok(DocumentText::of(document, &lines, is_upload))
    });
    stretch.await.map(Json)
}

/// What to highlight. It is sent in the body because proxies log URLs.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Marked {
    /// The text of a passage to highlight on the page.
    mark: Option<String>,
}

/// Get a page as an image
///
/// This works for a PDF or a picture whose file has not changed since kb read it.
#[utoipa::path(post, path = "/v1/documents/{id}/pages/{page}", tag = "Documents",
    params(("id" = String, Path), ("page" = u32, Path, minimum = 1), InCollection), request_body = Marked,
    responses((status = OK, description = "The page as a JPEG image", content_type = "image/jpeg"))
)]
pub async fn draw_page(
    State(server): State<Server>,
    caller: Caller,
    Path((id, page)): Path<(String, NonZeroU32)>,
    Query(scope): Query<InCollection>,
    Json(marked): Json<Marked>,
) -> ApiResult<Response> {
    let context = caller.context(&server, scope.collection.as_deref())?;
    let picture = server.run_on(server.searches.worker().await?, &context, move |server, context| {
        server.app.ingester.draw_page(context, &id, page, marked.mark.unwrap_or_default())
    });
    Ok(([(header::CONTENT_TYPE, "image/jpeg")], picture.await?).into_response())
}

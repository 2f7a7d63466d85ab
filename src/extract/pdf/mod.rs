//! PDF, located by page.
//!
//! pdf_oxide supplies each run of text with its position. The layout is worked out here, because
//! the library's own interleaves three columns and scrambles tables.

mod columns;
mod fonts;
mod margins;
mod page;
mod piece;
mod prose;
mod ruled;
mod unruled;

use std::collections::BTreeMap;

use pdf_oxide::PdfDocument;

use self::columns::Flow;
use self::fonts::Fonts;
use self::page::{Fault, Page};
use self::prose::Style;
use super::table::Row;
use super::writer::{Block, Writer};
use super::{Extracted, Reading, Unread, tidy};
use crate::config::Limits;
use crate::document::{Content, Place};

pub fn read(bytes: &[u8], _: &Limits) -> Reading {
    let unread = |error| match error {
        pdf_oxide::Error::EncryptedPdf => Unread::locked(),
        error => Unread::damaged(error),
    };
    let document = PdfDocument::from_bytes(bytes.to_vec()).map_err(unread)?;
    if !document.is_authenticated() {
        return Err(Unread::locked());
    }
    let mut fonts = Fonts::default();
    let mut pages: Vec<Page> =
        (0..document.page_count().map_err(unread)?).map(|index| Page::read(&document, index, &mut fonts)).collect();
    if pages.is_empty() {
        return Err(Unread::damaged("it has no pages"));
    }
    let warnings = warnings(&pages);
    if !warnings.is_empty() && pages.iter().all(|page| page.fault.is_some() || page.is_blank()) {
        return Err(Unread::Failed(warnings.join(". Also, ")));
    }
    let style = Style::of(pages.iter().flat_map(|page| &page.frames).flat_map(|frame| &frame.pieces));
    margins::drop_running_text(&mut pages, style.body_size);

    let mut writer = Writer::default();
    let mut open_header = Vec::new();
    for (page, number) in pages.into_iter().zip(1..) {
        let flows: Vec<Flow> =
            page.frames.into_iter().flat_map(|frame| columns::arrange(frame.pieces, frame.tables)).collect();
        let mut blocks = style.blocks(flows);
        blocks.extend(page.unarranged.map(Block::Paragraph));
        carry_header(&mut blocks, &mut open_header);
        writer.locate(Place::Page(number));
        writer.write(blocks);
    }
    Ok(Extracted { content: Content { title: title(&document), ..writer.finish() }, warnings })
}

/// Gives a table that runs on from the last page its header again, and notes the header that this page leaves open.
fn carry_header(blocks: &mut [Block], open_header: &mut Vec<Row>) {
    let header = std::mem::take(open_header);
    if let (Some(Block::Table(grid)), Some(labels)) = (blocks.first_mut(), header.last())
        && grid.width() == labels.cells.len()
        && !grid.opens_with_header(&header)
    {
        grid.header_rows = Some(header.len());
        grid.rows.splice(..0, header);
    }
    if let Some(Block::Table(grid)) = blocks.last() {
        *open_header = grid.tables().last().map(|table| table.header.to_vec()).unwrap_or_default();
    }
}

fn warnings(pages: &[Page]) -> Vec<String> {
    let mut numbers_by_fault: BTreeMap<Fault, Vec<usize>> = BTreeMap::new();
    for (page, number) in pages.iter().zip(1..) {
        if let Some(fault) = page.fault {
            numbers_by_fault.entry(fault).or_default().push(number);
        }
    }
    let describe = |(fault, numbers): (Fault, Vec<usize>)| {
        let which = match numbers.as_slice() {
            all if all.len() == pages.len() => "the PDF is".to_owned(),
            [one] => format!("page {one} is"),
            several => format!("pages {} are", ranges(several)),
        };
        let cause = match fault {
            Fault::Scanned => "scanned or only pictures, with no text layer; add one with an OCR tool such as ocrmypdf",
            Fault::Unmappable => {
                "set in a font that does not map to Unicode text; export the PDF again, or run OCR, as with ocrmypdf --force-ocr"
            }
            Fault::Damaged => "damaged; export the PDF again, or fetch a new copy",
        };
        format!("{which} {cause}")
    };
    numbers_by_fault.into_iter().map(describe).collect()
}

/// Ascending numbers, as in `2, 5-7`.
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(", ")
}

fn title(document: &PdfDocument) -> Option<String> {
    let properties = document.resolve_object(document.trailer().as_dict()?.get("Info")?).ok()?;
    let title = document.resolve_object(properties.as_dict()?.get("Title")?).ok()?;
    let title = tidy::one_line(&pdf_oxide::optional_content::decode_pdf_text_string(title.as_string()?));
    // The properties of a file with restricted permissions are encrypted.
    let is_placeholder = title.is_empty() || ["untitled", "(anonymous)"].contains(&title.to_lowercase().as_str());
    (!is_placeholder && !document.is_encrypted()).then_some(title)
}

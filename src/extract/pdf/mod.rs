//! PDF, located by page.
//!
//! pdf_oxide supplies each run of text with its position. The layout is worked out here, because
//! the library's own interleaves three columns and scrambles tables.

mod columns;
mod drawing;
mod flow;
mod fonts;
mod margins;
mod marks;
mod page;
mod piece;
mod prose;
mod ruled;
mod scan;
mod unruled;

use std::collections::BTreeMap;

use pdf_oxide::PdfDocument;

pub use self::drawing::drawn;
use self::flow::Flow;
use self::fonts::Fonts;
use self::page::{Fault, Page};
pub use self::piece::append_line;
use self::prose::Style;
use super::table::Row;
use super::writer::{Block, Writer};
use super::{Extracted, Reading, Unread, tidy};
use crate::document::{Content, Place, SeenLine};
use crate::extract::Job;

pub fn read(bytes: &[u8], job: &Job) -> Reading {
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
    let file = crate::system::digest::hash(&[bytes]);
    for (index, page) in pages.iter_mut().enumerate().filter(|(_, it)| it.fault.is_some_and(|it| it != Fault::Damaged))
    {
        scan::read_again(page, (&document, index), &file, job)?;
    }
    let warnings = warnings(&pages, job.limits.ocr);
    if !warnings.is_empty() && pages.iter().all(|page| page.fault.is_some() || page.is_blank()) {
        return Err(Unread::Failed(warnings.join(". Also, ")));
    }
    let content = Content { title: title(&document), ..arranged(pages, true) };
    Ok(Extracted { warnings, ..content.into() })
}

/// The text that OCR found in each page of a picture.
pub fn from_pictures(pages: &[Vec<SeenLine>]) -> Content {
    arranged(pages.iter().map(|lines| scan::page(lines)).collect(), pages.len() > 1)
}

fn arranged(mut pages: Vec<Page>, is_numbered: bool) -> Content {
    // The type of a scan has no size that compares with that of the other pages.
    let [set, scanned] = [false, true].map(|is_scan| {
        let frames = pages.iter().filter(|page| page.is_scan == is_scan).flat_map(|page| &page.frames);
        Style::of(frames.flat_map(|frame| &frame.pieces))
    });
    margins::drop_running_text(&mut pages, set.body_size);

    let mut writer = Writer::default();
    let mut open_header = Vec::new();
    for (page, number) in pages.into_iter().zip(1..) {
        let flows: Vec<Flow> =
            page.frames.into_iter().flat_map(|frame| columns::arrange(frame.pieces, frame.tables)).collect();
        let mut blocks = if page.is_scan { &scanned } else { &set }.blocks(flows);
        blocks.extend(page.unarranged.map(Block::Paragraph));
        carry_header(&mut blocks, &mut open_header);
        writer.locate(if page.is_scan { Place::Scan(is_numbered.then_some(number)) } else { Place::Page(number) });
        writer.write(blocks.into_iter().chain(page.marks.comments.into_iter().map(Block::Paragraph)));
        page.marks.links.into_iter().for_each(|link| writer.link(link));
    }
    writer.finish()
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

fn warnings(pages: &[Page], with_ocr: bool) -> Vec<String> {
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
        let remedy = if with_ocr { "OCR has not read that" } else { "turn on ingest.ocr to read that by OCR" };
        match fault {
            Fault::Scanned => format!("{which} scanned or only pictures, with no text layer; {remedy}"),
            Fault::Unmappable => format!("{which} set in a font that does not map to Unicode text; {remedy}"),
            Fault::Damaged => format!("{which} damaged; export the PDF again, or fetch a new copy"),
        }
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

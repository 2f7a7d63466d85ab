//! PDF, located by page.
//!
//! pdf_oxide supplies each run of text with its position. The layout is worked out here, because
//! the library's own interleaves three columns and scrambles tables.

mod columns;
mod drawing;
mod flow;
mod fonts;
mod forms;
mod hidden;
mod margins;
mod marks;
mod outline;
mod page;
mod paint;
mod pictures;
mod piece;
mod prose;
mod scan;
mod scripts;
mod spans;
mod tables;
mod words;

use std::collections::BTreeMap;

use pdf_oxide::PdfDocument;

pub use self::drawing::drawn;
use self::flow::{Element, Paragraph};
use self::fonts::Fonts;
use self::outline::{Bookmarks, Tags};
use self::page::{Fault, Frame, Page, Source};
pub use self::piece::append_line;
use self::prose::Style;
use super::hidden::Removed;
use super::writer::{Block, Writer};
use super::{Extracted, Reading, Unread, tidy};
use crate::document::{Content, Place, SeenLine};
use crate::extract::Job;

/// OCR of one page takes about as long as reading so many pages of text.
const PAGES_FOR_A_PICTURE: usize = 20;

pub fn read(bytes: &[u8], job: &Job) -> Reading {
    let unread = |error| match error {
        pdf_oxide::Error::EncryptedPdf => Unread::locked(),
        error => Unread::damaged(error),
    };
    let document = PdfDocument::from_bytes(bytes.to_vec()).map_err(unread)?;
    if !document.is_authenticated() {
        return Err(Unread::locked());
    }
    let bookmarks = Bookmarks::of(&document);
    // Tags are slow to read, and say of headings no more than bookmarks do.
    let tags = if bookmarks.is_empty() { Tags::of(&document) } else { Tags::default() };
    let mut source =
        Source { document: &document, fonts: Fonts::default(), tags, reads_hidden: job.limits.hidden_content };
    let mut pages: Vec<Page> =
        (0..document.page_count().map_err(unread)?).map(|index| Page::read(&mut source, index)).collect();
    if pages.is_empty() {
        return Err(Unread::damaged("it has no pages"));
    }
    let file = crate::system::digest::hash(&[bytes]);
    pictures::drop_repeated(&mut pages);
    let pictured = pages.iter().filter(|page| page.fault.is_some() || !page.pictures.is_empty()).count();
    job.reads_pictures_at_once.set(job.limits.ocr && pictured * PAGES_FOR_A_PICTURE <= pages.len());
    for (index, page) in pages.iter_mut().enumerate() {
        match page.fault {
            Some(Fault::Scanned | Fault::Unmappable) => scan::read_again(page, (&document, index), &file, job)?,
            None if !page.pictures.is_empty() => pictures::read(page, (&document, index), &file, job)?,
            _ => {}
        }
    }
    job.reads_pictures_at_once.set(false);
    let warnings = warnings(&pages, job.limits.ocr);
    let is_unread = |page: &Page| page.fault.is_some_and(|it| it != Fault::Pictured) || page.is_blank();
    if !warnings.is_empty() && pages.iter().all(is_unread) {
        return Err(Unread::Failed(warnings.join(". Also, ")));
    }
    let left_out = Removed { has_text: pages.iter().any(|page| page.has_hidden), ..Removed::default() }.notice();
    let content = Content { title: title(&document), ..arranged(pages, bookmarks, true) };
    Ok(Extracted { warnings, left_out, ..content.into() })
}

/// The text that OCR found in each page of a picture.
pub fn from_pictures(pages: &[Vec<SeenLine>]) -> Content {
    arranged(pages.iter().map(|lines| scan::page(lines)).collect(), Bookmarks::default(), pages.len() > 1)
}

fn arranged(mut pages: Vec<Page>, bookmarks: Bookmarks, is_numbered: bool) -> Content {
    // The type of a scan has no size that compares with that of the other pages.
    let [set, scanned] = [false, true].map(|is_scan| {
        let frames = pages.iter().filter(|page| page.is_scan == is_scan).flat_map(|page| &page.frames);
        Style::of(frames.flat_map(|frame| &frame.pieces))
    });
    margins::drop_running_text(&mut pages, set.body_size);

    let styles: Vec<&Style> = pages.iter().map(|page| if page.is_scan { &scanned } else { &set }).collect();
    let laid_out =
        |frames: &mut Vec<Frame>, style: &Style| style.elements(frames.drain(..).flat_map(columns::arrange).collect());
    let mut elements: Vec<_> =
        pages.iter_mut().zip(&styles).map(|(page, style)| laid_out(&mut page.frames, style)).collect();
    outline::mark_headings(&mut elements, &styles, bookmarks);
    tables::add_captions(&mut elements);
    tables::carry_headers(&mut elements);
    for (at, style) in styles.iter().enumerate() {
        if let ([.., before], [page, ..]) = elements.split_at_mut(at) {
            style.finish_sentence(before, page);
        }
    }

    let mut writer = Writer::default();
    for ((mut page, elements), number) in pages.into_iter().zip(elements).zip(1..) {
        let scan = Place::Scan(is_numbered.then_some(number));
        let on_next_page = elements.iter().find_map(|it| it.paragraph()?.on_next_page.clone());
        writer.locate(if page.is_scan { scan.clone() } else { Place::Page(number) });
        writer.write(elements.into_iter().map(block).chain(page.unarranged.map(Block::Paragraph)));
        on_next_page.iter().for_each(|words| writer.turn_page(words));
        writer.write(page.marks.comments.into_iter().map(Block::Paragraph));
        page.marks.links.into_iter().for_each(|link| writer.link(link));
        if !page.pictured.is_empty() {
            writer.locate(scan);
            writer.write(laid_out(&mut page.pictured, &scanned).into_iter().map(block));
        }
    }
    writer.finish()
}

fn block(element: Element) -> Block {
    match element {
        Element::Table(grid) => Block::Table(grid),
        Element::Paragraph(Paragraph { text, level: Some(level), .. }) => Block::Heading { level, text },
        Element::Paragraph(Paragraph { text, .. }) => match text.strip_prefix(piece::is_bullet) {
            Some(item) => Block::Item { depth: 0, number: None, text: item.to_owned() },
            None => Block::Paragraph(text),
        },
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
            Fault::Pictured => format!("{which} illustrated with a picture that may hold text; {remedy}"),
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

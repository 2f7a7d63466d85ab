//! Office, OpenDocument, RTF and EPUB files. The content picks the reader, as these are often misnamed.

mod blocks;
mod comments;
mod date_format;
mod format_token;
mod number_format;
mod ods;
mod package;
mod sheet;
mod slides;
mod xlsx;

use anydoc::model::Document;
use anydoc::{ConvertError, Format};

use self::package::Package;
use super::writer::Writer;
use super::{Job, Reading, Unread, html, pdf};
use crate::document::Content;

/// The deepest that XML may nest, which is also anydoc's fixed limit.
const DEEPEST: usize = 256;
/// How the container of pre-2007 files begins. Newer files are put in one when they are encrypted.
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub fn read(bytes: &[u8], job: &Job) -> Reading {
    let mut package = bytes.starts_with(b"PK").then(|| Package::open(bytes, job)).transpose()?;
    if package.as_mut().is_some_and(Package::is_copy_protected) {
        return Err(Unread::Failed("the book is copy-protected (DRM); use a copy without protection".to_owned()));
    }
    let content = match (Format::from_bytes(bytes), &mut package) {
        (Some(Format::Excel), Some(package)) if package.has(xlsx::WORKBOOK) => xlsx::read(package)?,
        (Some(Format::Ods), Some(package)) => ods::read(package)?,
        (Some(Format::Pptx), Some(package)) => slides::read_pptx(package)?,
        (Some(Format::Odp), Some(package)) => slides::read_odp(package)?,
        (Some(Format::Pdf), _) => return pdf::read(bytes, job),
        (Some(Format::Docx), Some(package)) if package.has(comments::OF_WORD) => {
            flowing(&parse(&comments::into_docx(package)?, Format::Docx)?)
        }
        (Some(Format::Odt), Some(package)) => {
            flowing(&parse(&package.edited(|_, xml| comments::into_open_document(xml), &[])?, Format::Odt)?)
        }
        (Some(Format::Rtf), _) => flowing(&parse(&comments::into_rtf(bytes), Format::Rtf)?),
        (Some(format), _) => flowing(&parse(bytes, format)?),
        (None, None) if bytes.starts_with(COMPOUND_FILE) => flowing(&parse(bytes, Format::Excel)?),
        // Many programs "export to Excel" or "to Word" by renaming a web page.
        (None, None) if is_web_page(bytes) => return html::read(bytes, job),
        (None, _) => return Err(Unread::damaged("it holds no document of a known kind")),
    };
    Ok(Content { title: package.as_mut().and_then(Package::title), ..content }.into())
}

fn is_web_page(bytes: &[u8]) -> bool {
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_lowercase();
    opening.trim_start_matches(['\u{FEFF}', ' ', '\t', '\r', '\n']).starts_with('<')
        && (opening.contains("<html") || opening.contains("<table"))
}

/// A document that only its headings locate.
fn flowing(document: &Document) -> Content {
    let mut writer = Writer::default();
    let mut converter = blocks::Converter::new(&document.notes);
    for block in &document.blocks {
        writer.write(converter.with_notes(block));
    }
    writer.finish()
}

fn parse(bytes: &[u8], format: Format) -> Result<Document, Unread> {
    anydoc::to_document(bytes, format).map_err(|error| match error {
        ConvertError::Encrypted => Unread::locked(),
        ConvertError::ResourceLimit { limit: "max_xml_depth", .. } => Unread::too_deep(DEEPEST),
        ConvertError::ResourceLimit { detail, .. } => Unread::Failed(format!(
            "the file is past a limit of its format ({detail}); split it, or save it as PDF or XLSX"
        )),
        error => Unread::damaged(error),
    })
}

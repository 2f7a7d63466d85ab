//! Office, OpenDocument, RTF and EPUB files. The content picks the reader, as these are often misnamed.

mod binary;
mod blocks;
mod comments;
mod date_format;
mod format_token;
mod hidden;
mod number_format;
mod ods;
mod package;
mod sheet;
mod slides;
mod workbook;
mod xls;
mod xlsb;
mod xlsx;
mod xml;

use std::collections::HashMap;

use anydoc::model::Document;
use anydoc::{ConvertError, Format};

use self::hidden::Removed;
use self::package::Package;
use super::writer::Writer;
use super::{Extracted, Job, Reading, Unread, html, pdf};
use crate::document::Content;

/// The deepest that XML may nest, which is also anydoc's fixed limit.
const DEEPEST: usize = 256;

pub fn read(bytes: &[u8], job: &Job) -> Reading {
    let mut package = bytes.starts_with(b"PK").then(|| Package::open(bytes, job)).transpose()?;
    if package.as_mut().is_some_and(Package::is_copy_protected) {
        return Err(Unread::Failed("the book is copy-protected (DRM); use a copy without protection".to_owned()));
    } else if package.as_mut().is_some_and(Package::is_encrypted) {
        return Err(Unread::locked());
    }
    let mut extracted = match (Format::from_bytes(bytes), &mut package) {
        (Some(Format::Excel), Some(package)) => match package.main_part(&["xl/workbook.xml", "xl/workbook.bin"])? {
            main if main.ends_with(".bin") => xlsb::read(package, &main, job)?,
            main => xlsx::read(package, &main, job)?,
        },
        (Some(Format::Excel), None) => xls::read(bytes, job)?,
        (Some(Format::Ods), Some(package)) => ods::read(package, job)?,
        (Some(Format::Pdf), _) => return pdf::read(bytes, job),
        (Some(format), package) => converted(bytes, format, package.as_mut(), job)?,
        (None, None) if binary::stream(bytes, "EncryptedPackage").is_ok() => return Err(Unread::locked()),
        // Many programs "export to Excel" or "to Word" by renaming a web page.
        (None, None) if is_web_page(bytes) => return html::read(bytes, job),
        (None, _) => return Err(Unread::damaged("it holds no document of a known kind")),
    };
    extracted.content.title = package.as_mut().and_then(Package::title);
    Ok(extracted)
}

/// A text or a presentation, which anydoc reads from a copy that has its comments and lacks what is hidden.
fn converted(bytes: &[u8], format: Format, package: Option<&mut Package>, job: &Job) -> Reading {
    let mut removed = Removed::default();
    let removing = (!job.limits.hidden_content).then_some(&mut removed);
    let copy = match (format, package, removing) {
        (Format::Docx, Some(package), removing) => docx(package, removing)?,
        (Format::Pptx, Some(package), removing) => slides::marked_pptx(package, removing)?,
        (Format::Odt | Format::Odp, Some(package), removing) => open_document(package, format, removing)?,
        (Format::Rtf, _, Some(removed)) => comments::into_rtf(&hidden::rtf::remove(bytes, removed)),
        (Format::Rtf, _, None) => comments::into_rtf(bytes),
        (Format::Doc, _, Some(removed)) => hidden::doc::remove(bytes, removed)?,
        (Format::Ppt, _, Some(removed)) => hidden::ppt::remove(bytes, removed)?,
        _ => bytes.to_vec(),
    };
    let document = parse(&copy, format)?;
    let content = match format {
        Format::Pptx | Format::Odp => slides::by_slide(&document),
        _ => flowing(&document),
    };
    Ok(Extracted { left_out: removed.notice(), ..content.into() })
}

fn docx(package: &mut Package, mut removing: Option<&mut Removed>) -> Result<Vec<u8>, Unread> {
    let main = package.main_part(&["word/document.xml"])?;
    let (links, mut styles, mut parts) = (package.relations(&main)?, hidden::docx::Styles::default(), HashMap::new());
    if let Some(part) = package.related(&links, "/styles") {
        styles.read(package, &part)?;
    }
    let notes = ["/footnotes", "/endnotes"].map(|kind| package.related(&links, kind));
    for part in notes.into_iter().flatten().chain([main]) {
        let mut xml = package.bytes(&part)?;
        if let Some(removed) = &mut removing {
            xml = hidden::docx::remove(xml, &styles, removed)?;
        }
        parts.insert(part, xml);
    }
    comments::into_docx(package, &mut parts)?;
    package.with(parts)
}

fn open_document(package: &mut Package, format: Format, removing: Option<&mut Removed>) -> Result<Vec<u8>, Unread> {
    let mut xml = package.bytes("content.xml")?;
    if let Some(removed) = removing {
        xml = hidden::open_document::remove(&xml, hidden::open_document::Styles::of(package)?, removed)?;
    }
    xml = comments::into_open_document(&xml);
    package
        .with([("content.xml".to_owned(), if format == Format::Odp { slides::marked_odp(&xml) } else { xml })].into())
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

//! Office, OpenDocument, RTF and EPUB files. The content picks the reader, as these are often misnamed.

mod binary;
mod blocks;
mod comments;
mod controls;
mod date_format;
mod format_token;
mod margins;
mod number_format;
mod ods;
mod package;
mod pictures;
mod seen;
mod sheet;
mod slides;
mod visibility;
mod workbook;
mod xls;
mod xlsb;
mod xlsx;
mod xml;

use std::collections::HashMap;

use anydoc::model::{Asset, Document};
use anydoc::{ConvertError, Format};

use self::package::Package;
pub use self::pictures::Pictures;
use super::hidden::Removed;
use super::writer::{self, Writer};
use super::{Extracted, Job, Reading, Unread, html, pdf, picture};
use crate::text::script;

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

/// A document as anydoc is given it. A picture that is worth reading is there as an empty part.
#[derive(Default)]
struct Prepared {
    bytes: Vec<u8>,
    /// The lines of its headers and footers.
    margins: String,
}

/// A text or a presentation, which anydoc reads from a copy that has its comments and says what a reader sees.
fn converted(bytes: &[u8], format: Format, mut package: Option<&mut Package>, job: &Job) -> Reading {
    let (mut removed, only) = (Removed::new(job), |bytes| Prepared { bytes, ..Prepared::default() });
    let prepared = match (format, &mut package) {
        (Format::Docx, Some(package)) => docx(package, &mut removed)?,
        (Format::Pptx, Some(package)) => only(slides::marked_pptx(package, &mut removed)?),
        (Format::Odt | Format::Odp, Some(package)) => open_document(package, format, &mut removed)?,
        (Format::Epub, Some(package)) => only(epub(package, &mut removed)?),
        (Format::Rtf, _) => rtf(bytes, &mut removed),
        (Format::Doc, _) => {
            seen::doc::rewrite(bytes, &mut removed).map(|(bytes, margins)| Prepared { bytes, margins })?
        }
        (Format::Ppt, _) if !removed.keeps_all => only(seen::ppt::remove(bytes, &mut removed)?),
        _ => only(bytes.to_vec()),
    };
    let (document, mut writer, mut pictures) = (parse(&prepared.bytes, format)?, Writer::default(), Pictures::new(job));
    let mut write_picture = |writer: &mut Writer, asset: &Asset, slide| match &mut package {
        Some(package) => pictures.write(
            writer,
            &package.bytes(&asset.origin_part).unwrap_or_default(),
            format != Format::Epub,
            slide,
        ),
        None => pictures.write(writer, &asset.bytes, false, slide),
    };
    if matches!(format, Format::Pptx | Format::Odp) {
        slides::write(&document, &mut writer, write_picture);
    } else {
        let mut converter = blocks::Converter::new(&document);
        for block in &document.blocks {
            writer.write(converter.with_notes(block));
            converter.take_pictures().into_iter().for_each(|asset| write_picture(&mut writer, asset, None));
        }
    }
    margins::write(&mut writer, &prepared.margins);
    Ok(Extracted { left_out: removed.notice(), warnings: pictures.warnings(), ..writer.finish().into() })
}

fn docx(package: &mut Package, removed: &mut Removed) -> Result<Prepared, Unread> {
    let main = package.main_part(&["word/document.xml"])?;
    let (links, mut styles, mut parts) = (package.relations(&main)?, seen::docx::Styles::default(), HashMap::new());
    if let Some(part) = package.related(&links, "/styles") {
        styles.read(package, &part)?;
    }
    let body = package.bytes(&main)?;
    let around = margins::word_parts(package, &body, &links);
    let around = around.iter().map(|part| package.bytes(part)).collect::<Result<Vec<_>, _>>()?;
    around.iter().chain([&body]).for_each(|xml| styles.note_backdrop(xml));
    for part in ["/footnotes", "/endnotes"].map(|kind| package.related(&links, kind)).into_iter().flatten() {
        let xml = seen::docx::rewrite(package.bytes(&part)?, &styles, removed)?;
        parts.insert(part, xml);
    }
    let body = seen::docx::rewrite(body, &styles, removed)?;
    parts.extend(pictures::shown_large(package, &main, &body).into_iter().map(|part| (part, Vec::new())));
    parts.insert(main, body);
    comments::into_docx(package, &mut parts)?;
    let lines = |xml| margins::lines_in(&seen::docx::rewrite(xml, &styles, removed)?);
    Ok(Prepared { bytes: package.with(parts)?, margins: around.into_iter().flat_map(lines).collect() })
}

fn open_document(package: &mut Package, format: Format, removed: &mut Removed) -> Result<Prepared, Unread> {
    let (mut styles, mut margins) = (seen::open_document::Styles::of(package)?, String::new());
    if format == Format::Odt && package.has("styles.xml") {
        margins =
            margins::lines_in(&seen::open_document::rewrite(&package.bytes("styles.xml")?, &mut styles, removed)?)?;
    }
    let xml = comments::into_open_document(&seen::open_document::rewrite(
        &package.bytes("content.xml")?,
        &mut styles,
        removed,
    )?);
    let mut parts = HashMap::from_iter(pictures::shown_large(package, "", &xml).into_iter().map(|it| (it, Vec::new())));
    parts.insert("content.xml".to_owned(), if format == Format::Odp { slides::marked_odp(&xml) } else { xml });
    Ok(Prepared { bytes: package.with(parts)?, margins })
}

fn epub(package: &mut Package, removed: &mut Removed) -> Result<Vec<u8>, Unread> {
    let names = package.names();
    let read = |name: String| {
        let bytes = if picture::is_named(&name) { Vec::new() } else { package.bytes(&name).unwrap_or_default() };
        (name, bytes)
    };
    let mut parts: HashMap<_, _> = names.into_iter().map(read).collect();
    let texts = parts.values().filter_map(|bytes| str::from_utf8(bytes).ok());
    let classes = script::Classes::in_sheet(&texts.filter(|text| text.contains("vertical-align")).collect::<String>());
    let may_paint = parts.values().any(|bytes| seen::epub::may_paint(bytes));
    for bytes in parts.values_mut() {
        seen::epub::remove_invisible(bytes, may_paint, removed);
        if let Ok(text) = str::from_utf8(bytes) {
            *bytes = classes.applied_to(&script::from_tags(text)).into_owned().into();
        }
    }
    package.with(parts)
}

fn rtf(bytes: &[u8], removed: &mut Removed) -> Prepared {
    let (body, margins) = seen::rtf::rewrite(bytes, removed);
    let margins = parse(&margins, Format::Rtf).unwrap_or_default();
    let blocks = blocks::Converter::new(&margins).blocks(&margins.blocks);
    Prepared {
        bytes: comments::into_rtf(&body),
        margins: blocks.chunks(1).map(|it| writer::flatten(it) + "\n").collect(),
    }
}

fn is_web_page(bytes: &[u8]) -> bool {
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_lowercase();
    opening.trim_start_matches(['\u{FEFF}', ' ', '\t', '\r', '\n']).starts_with('<')
        && (opening.contains("<html") || opening.contains("<table"))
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

//! Presentations, located by slide.
//!
//! anydoc runs the slides together, so it is given a copy in which the start of each one shows.

use std::collections::HashMap;

use anydoc::Format;
use anydoc::model::{self, Document, Inline};

use super::blocks::Converter;
use super::comments;
use super::package::Package;
use crate::document::{Content, Place};
use crate::extract::writer::{self, Block, Writer};
use crate::extract::{Unread, tidy};

const RELATIONSHIPS: &str =
    r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>"#;
const SLIDE_LINK: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/slide";
const PAGE_MARK: &str = "\u{E000}slide\u{E000}";

/// anydoc puts an anchor with the slide's number on any slide that is linked to, so each is linked to itself.
pub fn read_pptx(package: &mut Package) -> Result<Content, Unread> {
    let slides =
        package.names().filter_map(|name| name.strip_prefix("ppt/slides/")).filter(|name| name.ends_with(".xml"));
    let slides: Vec<String> = slides.map(str::to_owned).collect();
    let link_lists: Vec<String> = slides.iter().map(|slide| format!("ppt/slides/_rels/{slide}.rels")).collect();
    let (people, mut shapes) = (comments::people(package)?, HashMap::new());
    for slide in slides.iter().map(|slide| format!("ppt/slides/{slide}")) {
        let relations = package.relations(&slide)?;
        if let Some(part) = package.related(&relations, "/comments") {
            shapes.insert(slide, comments::as_shape(&comments::read(package, &part, &people)?) + "</p:spTree>");
        }
    }
    let link_to_itself = |name: &str, bytes: Vec<u8>| {
        if let Some(shape) = shapes.get(name) {
            return String::from_utf8_lossy(&bytes).replace("</p:spTree>", shape).into_bytes();
        }
        let Some(slide) = name.strip_prefix("ppt/slides/_rels/").and_then(|name| name.strip_suffix(".rels")) else {
            return bytes;
        };
        let links = String::from_utf8_lossy(&bytes);
        let links = if links.contains("</Relationships>") { &links } else { RELATIONSHIPS };
        let link = format!(r#"<Relationship Id="kbSelf" Type="{SLIDE_LINK}" Target="{slide}"/></Relationships>"#);
        links.replace("</Relationships>", &link).into_bytes()
    };
    let document = super::parse(&package.edited(link_to_itself, &link_lists)?, Format::Pptx)?;
    Ok(by_slide(&document, |inlines| match inlines {
        [Inline::Anchor(anchor)] => anchor.strip_prefix("slide-")?.parse().ok(),
        _ => None,
    }))
}

/// A page that holds only a mark is put before each page.
pub fn read_odp(package: &mut Package) -> Result<Content, Unread> {
    let mark_pages = |name: &str, bytes: Vec<u8>| {
        if name != "content.xml" {
            return bytes;
        }
        let marked = format!("<draw:page><draw:rect><text:p>{PAGE_MARK}</text:p></draw:rect></draw:page>$0");
        tidy::pattern(r"<draw:page[\s/>]")
            .replace_all(&String::from_utf8_lossy(&comments::into_open_document(bytes)), marked)
            .into_owned()
            .into_bytes()
    };
    let document = super::parse(&package.edited(mark_pages, &[])?, Format::Odp)?;
    let mut numbers = 1..;
    Ok(by_slide(
        &document,
        |inlines| if model::inlines_to_plain_text(inlines) == PAGE_MARK { numbers.next() } else { None },
    ))
}

/// `slide_number` recognises the paragraph that starts a slide.
fn by_slide(document: &Document, mut slide_number: impl FnMut(&[Inline]) -> Option<u32>) -> Content {
    let mut slides = vec![(Place::Unlocated, Vec::new())];
    let mut converter = Converter::new(&document.notes);
    for block in &document.blocks {
        if let model::Block::Paragraph(inlines) = block
            && let Some(number) = slide_number(inlines)
        {
            slides.push((Place::Slide(number), Vec::new()));
        } else if let Some((_, blocks)) = slides.last_mut() {
            match block {
                model::Block::BlockQuote(notes) => {
                    blocks.push(Block::Paragraph(format!("Notes: {}", writer::flatten(&converter.blocks(notes)))))
                }
                _ => blocks.extend(converter.with_notes(block)),
            }
        }
    }
    let mut writer = Writer::default();
    for (place, mut blocks) in slides {
        // The title comes first, whenever it was drawn. Without one, the last slide's would seem to apply.
        match (blocks.iter().position(|block| matches!(block, Block::Heading { .. })), &place) {
            (Some(title), _) => blocks[..=title].rotate_right(1),
            (None, Place::Slide(number)) if !writer::flatten(&blocks).trim().is_empty() => {
                blocks.insert(0, Block::Heading { level: 2, text: format!("Slide {number}") });
            }
            (None, _) => {}
        }
        writer.locate(place);
        writer.write(blocks);
    }
    writer.finish()
}

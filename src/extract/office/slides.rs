//! Presentations, located by slide.
//!
//! anydoc runs the slides together, so it is given a copy in which the start of each one shows.

use std::collections::HashMap;

use anydoc::model::{self, Document, Inline};

use super::blocks::Converter;
use super::comments;
use super::hidden::{self, Removed};
use super::package::Package;
use crate::document::{Content, Place};
use crate::extract::writer::{self, Block, Writer};
use crate::extract::{Unread, tidy};

const RELATIONSHIPS: &str =
    r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>"#;
const SLIDE_LINK: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/slide";
const PAGE_MARK: &str = "\u{E000}slide\u{E000}";

/// anydoc puts an anchor with the slide's number on any slide that is linked to, so each is linked to itself.
pub fn marked_pptx(package: &mut Package, mut removing: Option<&mut Removed>) -> Result<Vec<u8>, Unread> {
    let (main, people) = (package.main_part(&["ppt/presentation.xml"])?, comments::people(package)?);
    let mut parts = HashMap::new();
    let relations = package.relations(&main)?;
    for slide in package.all_related(&relations, "/slide") {
        let (mut xml, mut is_hidden) = (package.bytes(&slide)?, false);
        if let Some(removed) = &mut removing {
            (xml, is_hidden) = hidden::pptx::remove(&xml, removed)?;
        }
        let (folder, name) = slide.rsplit_once('/').unwrap_or_default();
        let list = format!("{folder}/_rels/{name}.rels");
        // Without its links, a hidden slide has no notes and no comments.
        let links = package.bytes(&list).ok().filter(|_| !is_hidden).and_then(|links| String::from_utf8(links).ok());
        let links = links.filter(|links| links.contains("</Relationships>")).unwrap_or(RELATIONSHIPS.to_owned());
        let link = format!(r#"<Relationship Id="kbSelf" Type="{SLIDE_LINK}" Target="{name}"/></Relationships>"#);
        let relations = package.relations(&slide)?;
        if let Some(part) = package.related(&relations, "/comments").filter(|_| !is_hidden) {
            let shape = comments::as_shape(&comments::read(package, &part, &people)?) + "</p:spTree>";
            xml = String::from_utf8_lossy(&xml).replace("</p:spTree>", &shape).into_bytes();
        }
        parts.extend([(list, links.replace("</Relationships>", &link).into_bytes()), (slide, xml)]);
    }
    package.with(parts)
}

/// A page that holds only a mark is put before each page.
pub fn marked_odp(content: &[u8]) -> Vec<u8> {
    let marked = format!("<draw:page><draw:rect><text:p>{PAGE_MARK}</text:p></draw:rect></draw:page>$0");
    tidy::pattern(r"<draw:page[\s/>]").replace_all(&String::from_utf8_lossy(content), marked).into_owned().into_bytes()
}

/// Of a document that was read from a marked copy.
pub fn by_slide(document: &Document) -> Content {
    let mut numbers = 1..;
    let mut slide_number = |inlines: &[Inline]| match inlines {
        [Inline::Anchor(anchor)] => anchor.strip_prefix("slide-")?.parse().ok(),
        _ if model::inlines_to_plain_text(inlines) == PAGE_MARK => numbers.next(),
        _ => None,
    };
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

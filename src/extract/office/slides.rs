//! Presentations, located by slide.
//!
//! anydoc runs the slides together, so it is given a copy in which the start of each one shows.

use std::collections::HashMap;

use anydoc::model::{self, Asset, Document, Inline};

use super::blocks::Converter;
use super::package::Package;
use super::seen::pptx::{self, Backdrop};
use super::{comments, pictures};
use crate::document::Place;
use crate::extract::hidden::Removed;
use crate::extract::writer::{self, Block, Writer};
use crate::extract::{Unread, tidy};

const RELATIONSHIPS: &str =
    r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>"#;
const SLIDE_LINK: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/slide";
/// A picture on so many slides is part of their design.
const DESIGN_SLIDES: usize = 3;
const PAGE_MARK: &str = "\u{E000}slide\u{E000}";

/// anydoc puts an anchor with the slide's number on any slide that is linked to, so each is linked to itself.
pub fn marked_pptx(package: &mut Package, removed: &mut Removed) -> Result<Vec<u8>, Unread> {
    let (main, people) = (package.main_part(&["ppt/presentation.xml"])?, comments::people(package)?);
    let (mut parts, mut uses) = (HashMap::new(), HashMap::<String, usize>::new());
    let relations = package.relations(&main)?;
    for slide in package.all_related(&relations, "/slide") {
        let backdrop = Backdrop::of(package, &slide).unwrap_or_else(|_| Backdrop::unknown());
        let (mut xml, is_hidden) = pptx::rewrite(&package.bytes(&slide)?, &backdrop, removed)?;
        pictures::shown_large(package, &slide, &xml).into_iter().for_each(|part| *uses.entry(part).or_default() += 1);
        let (folder, name) = slide.rsplit_once('/').unwrap_or_default();
        let list = format!("{folder}/_rels/{name}.rels");
        // Without its links, a hidden slide has no notes and no comments.
        let links = package.bytes(&list).ok().filter(|_| !is_hidden).and_then(|links| String::from_utf8(links).ok());
        let links = links.filter(|links| links.contains("</Relationships>")).unwrap_or(RELATIONSHIPS.to_owned());
        let link = format!(r#"<Relationship Id="kbSelf" Type="{SLIDE_LINK}" Target="{name}"/></Relationships>"#);
        let relations = package.relations(&slide)?;
        if let Some(part) = package.related(&relations, "/notesSlide").filter(|_| !is_hidden)
            && let Ok((notes, _)) = pptx::rewrite(&package.bytes(&part)?, &Backdrop::unknown(), removed)
        {
            parts.insert(part, notes);
        }
        if let Some(part) = package.related(&relations, "/comments").filter(|_| !is_hidden) {
            let shape = comments::as_shape(&comments::read(package, &part, &people)?) + "</p:spTree>";
            xml = String::from_utf8_lossy(&xml).replace("</p:spTree>", &shape).into_bytes();
        }
        parts.extend([(list, links.replace("</Relationships>", &link).into_bytes()), (slide, xml)]);
    }
    parts.extend(uses.into_iter().filter(|(_, count)| *count < DESIGN_SLIDES).map(|(part, _)| (part, Vec::new())));
    package.with(parts)
}

/// A page that holds only a mark is put before each page.
pub fn marked_odp(content: &[u8]) -> Vec<u8> {
    let marked = format!("<draw:page><draw:rect><text:p>{PAGE_MARK}</text:p></draw:rect></draw:page>$0");
    tidy::pattern(r"<draw:page[\s/>]").replace_all(&String::from_utf8_lossy(content), marked).into_owned().into_bytes()
}

/// Writes the slides of a document that was read from a marked copy.
pub fn write(
    document: &Document,
    writer: &mut Writer,
    mut write_picture: impl FnMut(&mut Writer, &Asset, Option<u32>),
) {
    let mut numbers = 1..;
    let mut slide_number = |inlines: &[Inline]| match inlines {
        [Inline::Anchor(anchor)] => anchor.strip_prefix("slide-")?.parse().ok(),
        _ if model::inlines_to_plain_text(inlines) == PAGE_MARK => numbers.next(),
        _ => None,
    };
    let mut slides = vec![(None, Vec::new(), Vec::new())];
    let mut converter = Converter::new(document);
    for block in &document.blocks {
        if let model::Block::Paragraph(inlines) = block
            && let Some(number) = slide_number(inlines)
        {
            slides.push((Some(number), Vec::new(), Vec::new()));
        } else if let Some((_, blocks, pictures)) = slides.last_mut() {
            match block {
                model::Block::BlockQuote(notes) => {
                    blocks.push(Block::Paragraph(format!("Notes: {}", writer::flatten(&converter.blocks(notes)))))
                }
                _ => blocks.extend(converter.with_notes(block)),
            }
            pictures.extend(converter.take_pictures());
        }
    }
    for (number, mut blocks, pictures) in slides {
        // The title comes first, whenever it was drawn. Without one, the last slide's would seem to apply.
        match (blocks.iter().position(|block| matches!(block, Block::Heading { .. })), number) {
            (Some(title), _) => blocks[..=title].rotate_right(1),
            (None, Some(number)) if !writer::flatten(&blocks).trim().is_empty() => {
                blocks.insert(0, Block::Heading { level: 2, text: format!("Slide {number}") });
            }
            (None, _) => {}
        }
        writer.locate(number.map_or(Place::Unlocated, Place::Slide));
        writer.write(blocks);
        pictures.into_iter().for_each(|picture| write_picture(writer, picture, number));
    }
}

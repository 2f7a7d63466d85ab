//! Web pages, without their navigation and scripts.

mod boilerplate;
mod crawl_info;
mod nodes;
mod style;

use std::cell::RefCell;

use anydoc::model::MarkerKind;
use htmd::HtmlToMarkdown;
use htmd::node::{Node, NodeType};
use mail_parser::decoders::base64::base64_decode;

use self::boilerplate::is_boilerplate;
pub use self::crawl_info::CrawlInfo;
use self::nodes::{all_text, children, count, descendants, is_heading, is_listed, tagged};
pub use self::style::colours;
use super::hidden::Removed;
use super::look::{self, Look};
use super::office::Pictures;
use super::table::{Cell, Grid};
use super::writer::{self, Block, Writer};
use super::{Extracted, Reading, Unread, inline, text, tidy};
use crate::document::Content;
use crate::extract::Job;
use crate::text::script::Classes;
use crate::text::{decode_as, static_pattern};

/// Generous, because each tag that an old page leaves unclosed adds a level.
const DEEPEST: usize = 2000;
const WIDEST_SPAN: usize = 1000;

const BLOCK_TAGS: &str = "p div section article main header footer aside figure figcaption address form \
    fieldset legend details summary dl dt dd hr center body li caption tr td th button";

pub fn read(bytes: &[u8], job: &Job) -> Reading {
    let source = text::checked(decode_as(bytes, text::declared_in(bytes)))?;
    parsed(&tidy::lines(&source), |root| read_page(root, &source, job))
}

pub fn blocks(source: &str, removed: &mut Removed) -> Result<Vec<Block>, Unread> {
    parsed(source, |root| Page::blocks(root, removed))
}

fn parsed<T>(source: &str, work: impl FnOnce(&Node) -> Result<T, Unread>) -> Result<T, Unread> {
    check_nesting(source)?;
    // XHTML may close these elements in their opening tag. An HTML parser would put the rest of the page in them.
    let empty = static_pattern!(r"(?i-u)<(title|script|style|textarea|iframe)\b((?u:[^<>])*)/>");
    let source = empty.replace_all(source, "<${1}${2}></${1}>");
    let source = Classes::in_sheet(&source).applied_to(&source);
    // With scripting off, what a page offers in place of its scripts is parsed as content.
    let tree = HtmlToMarkdown::builder().scripting_enabled(false).build().html_to_tree(&source);
    work(&tree.map_err(Unread::damaged)?.root())
}

fn read_page(root: &Node, source: &str, job: &Job) -> Reading {
    let (mut writer, mut removed, mut pictures) = (Writer::default(), Removed::new(job), Pictures::new(job));
    writer.write(Page::blocks(root, &mut removed)?);
    // A page that is saved as one file holds its pictures. Any others are files of their own.
    let held = static_pattern!(r#"(?i)<img[^<>]*?src=["']data:image/[a-z]+;base64,([a-z0-9+/=\r\n]+)"#);
    for bytes in held.captures_iter(source).filter_map(|it| base64_decode(it[1].as_bytes())) {
        pictures.write(&mut writer, &bytes, false, None);
    }
    let title = root
        .find(|node| node.tag_name() == Some("head"))
        .and_then(|head| head.find(|node| node.tag_name() == Some("title")));
    let title = title.map(|title| tidy::one_line(&all_text(&title))).filter(|title| !title.is_empty());
    let content = Content { title, ..writer.finish() };
    let crawl_info = Some(CrawlInfo::of(root, &content.text));
    Ok(Extracted { crawl_info, left_out: removed.notice(), warnings: pictures.warnings(), ..content.into() })
}

/// The parser takes quadratic time over deep nesting, so that is refused before it starts.
fn check_nesting(source: &str) -> Result<(), Unread> {
    let mut depth = 0_usize;
    for tag in static_pattern!(r"(?i-u)</?(?:div|section|blockquote|ul|ol|table)\b").find_iter(source) {
        depth = if tag.as_str().starts_with("</") { depth.saturating_sub(1) } else { depth + 1 };
        if depth > DEEPEST {
            return Err(Unread::too_deep(DEEPEST));
        }
    }
    Ok(())
}

/// What holds for all of a page.
struct Page<'a> {
    may_paint: bool,
    removed: RefCell<&'a mut Removed>,
}

impl Page<'_> {
    fn blocks(root: &Node, removed: &mut Removed) -> Result<Vec<Block>, Unread> {
        Page { may_paint: style::may_paint(root), removed: removed.into() }.blocks_in(root, 0)
    }

    fn blocks_in(&self, node: &Node, depth: usize) -> Result<Vec<Block>, Unread> {
        let is_struck = std::iter::successors(Some(node.clone()), Node::parent).any(|it| style::is_struck(&it));
        let mut flow =
            Flow { page: self, blocks: Vec::new(), paragraph: String::new(), is_struck, look: style::look(node) };
        if !self.leaves_out(node) {
            flow.children(node, depth)?;
        }
        flow.end_paragraph();
        Ok(flow.blocks)
    }

    fn leaves_out(&self, node: &Node) -> bool {
        let is_invisible = node.tag_name().is_some() && style::is_invisible(node, self.may_paint);
        is_invisible && self.removed.borrow_mut().leaves_out(true, &all_text(node))
    }
}

/// The blocks so far, and the paragraph in hand.
struct Flow<'a, 'b> {
    page: &'a Page<'b>,
    blocks: Vec<Block>,
    paragraph: String,
    is_struck: bool,
    look: Look,
}

impl Flow<'_, '_> {
    fn children(&mut self, node: &Node, depth: usize) -> Result<(), Unread> {
        if depth > DEEPEST {
            return Err(Unread::too_deep(DEEPEST));
        }
        for child in children(node) {
            match child.tag_name() {
                Some(tag) if !is_boilerplate(&child, tag) => self.element(&child, tag, depth + 1)?,
                None if child.node_type() == NodeType::Text => self.text(child.text().as_deref().unwrap_or_default()),
                _ => {}
            }
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        inline::append(&mut self.paragraph, &self.look.shown(&text.replace('\n', " ")), self.is_struck);
    }

    fn element(&mut self, node: &Node, tag: &str, depth: usize) -> Result<(), Unread> {
        let around = (self.is_struck, self.look);
        (self.is_struck, self.look) = (around.0 || style::is_struck(node), style::look(node).within(around.1));
        match tag {
            _ if self.page.leaves_out(node) => self.paragraph.push(' '),
            "a" => {
                let (blocks, start) = (self.blocks.len(), self.paragraph.len());
                self.children(node, depth)?;
                // A link around whole blocks is a card, with no words of its own.
                if self.blocks.len() == blocks && self.paragraph.is_char_boundary(start) {
                    let words = self.paragraph.split_off(start);
                    self.paragraph.push_str(&inline::linked(&words, node.attr("href").as_deref().unwrap_or_default()));
                }
            }
            "blockquote" => self.push([Block::Quote(self.page.blocks_in(node, depth)?)]),
            "br" => self.paragraph.push('\n'),
            "img" => self.text(&node.attr("alt").map(|alt| format!(" {alt} ")).unwrap_or_default()),
            "input" if node.attr("type").is_some_and(|kind| is_listed("checkbox radio", &kind)) && !is_switch(node) => {
                inline::append(&mut self.paragraph, &look::tick(node.attr("checked").is_some()).to_string(), false);
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let level = usize::from(tag.as_bytes()[1] - b'0');
                let mut text = writer::flatten(&self.page.blocks_in(node, depth)?);
                text.extend(anchor(node).filter(|_| !text.is_empty()).map(|name| inline::anchor(&name)));
                self.push([Block::Heading { level, text }]);
            }
            "pre" => self.push([Block::Code(all_text(node))]),
            "ul" | "ol" => self.list(node, tag == "ol", depth)?,
            "table" if !is_layout(node) => self.table(node, depth)?,
            _ if is_listed(BLOCK_TAGS, tag) => {
                self.end_paragraph();
                self.children(node, depth)?;
                self.end_paragraph();
            }
            _ => self.children(node, depth)?,
        }
        (self.is_struck, self.look) = around;
        Ok(())
    }

    fn list(&mut self, list: &Node, ordered: bool, depth: usize) -> Result<(), Unread> {
        let mut number = count(list, "start").unwrap_or(1);
        let marker = match list.attr("type").as_deref() {
            Some("a") => MarkerKind::LowerAlpha,
            Some("A") => MarkerKind::UpperAlpha,
            Some("i") => MarkerKind::LowerRoman,
            Some("I") => MarkerKind::UpperRoman,
            _ => MarkerKind::Decimal,
        };
        for item in children(list) {
            match item.tag_name() {
                Some(tag) if is_boilerplate(&item, tag) => {}
                Some("li") => {
                    number = count(&item, "value").unwrap_or(number);
                    self.push(writer::list_item(
                        ordered.then(|| marker.label(number as u64)),
                        self.page.blocks_in(&item, depth + 1)?,
                    ));
                    number = number.saturating_add(1);
                }
                Some(tag) => self.element(&item, tag, depth + 1)?,
                None if item.node_type() == NodeType::Text => self.text(item.text().as_deref().unwrap_or_default()),
                None => {}
            }
        }
        Ok(())
    }

    fn table(&mut self, table: &Node, depth: usize) -> Result<(), Unread> {
        let mut caption = None;
        for element in tagged(table, "caption") {
            let blocks = self.page.blocks_in(&element, depth + 1)?;
            caption = Some(tidy::one_line(&writer::flatten(&blocks))).filter(|text| !text.is_empty());
            self.push(blocks);
        }
        let rows: Vec<Node> = rows_of(table).collect();
        let mut cells: Vec<Vec<Option<Cell>>> = vec![Vec::new(); rows.len()];
        for (top, row) in rows.iter().enumerate() {
            let mut left = 0;
            for cell in tagged(row, "td th") {
                while cells[top].get(left).is_some_and(Option::is_some) {
                    left += 1;
                }
                let mut text = Cell::new(&writer::flatten(&self.page.blocks_in(&cell, depth + 3)?));
                let span = |name| count(&cell, name).unwrap_or(1).clamp(1, WIDEST_SPAN);
                let (right, repeated) =
                    (left + span("colspan"), if span("rowspan") > 1 { text.repeated() } else { Cell::Empty });
                for covered in cells.iter_mut().skip(top).take(span("rowspan")) {
                    covered.resize(covered.len().max(right), None);
                    covered[left..right].fill(Some(Cell::Merged));
                    covered[left] = Some(std::mem::replace(&mut text, repeated.clone()));
                }
            }
        }
        let is_header = |row: &&Node| tagged(row, "td").all(|cell| all_text(&cell).trim().is_empty());
        // Below a marked head, a row of headings names a group of rows.
        let marked = tagged(table, "thead").next().map_or(0, |head| tagged(&head, "tr").count());
        let header_rows = rows.iter().take(if marked > 0 { marked } else { rows.len() }).take_while(is_header).count();
        // Headings down the side mean that the first row is data.
        let is_labelled =
            header_rows > 0 || rows.iter().all(|row| tagged(row, "th").count() == 1 && tagged(row, "td").count() == 1);
        let grid =
            Grid::of(cells.into_iter().map(|row| row.into_iter().map(|cell| cell.unwrap_or(Cell::Empty)).collect()));
        self.push([Block::Table(Grid { header_rows: is_labelled.then_some(header_rows), caption, ..grid })]);
        Ok(())
    }

    fn push(&mut self, blocks: impl IntoIterator<Item = Block>) {
        self.end_paragraph();
        self.blocks.extend(blocks);
    }

    fn end_paragraph(&mut self) {
        let paragraph = std::mem::take(&mut self.paragraph);
        if !paragraph.trim().is_empty() {
            self.blocks.push(Block::Paragraph(paragraph));
        }
    }
}

/// Whether a box only opens a menu or a tab, as style sheets use them for.
fn is_switch(input: &Node) -> bool {
    let names = ["class", "id", "name"].into_iter().filter_map(|name| input.attr(name));
    let is_named = names
        .map(|it| it.to_lowercase())
        .any(|it| ["toggle", "menu", "tab", "dropdown"].iter().any(|word| it.contains(word)));
    is_named || ["hidden", "role", "aria-label"].into_iter().any(|name| input.attr(name).is_some())
}

/// Site generators put the name on the heading, on something in it, or on the section that it opens.
fn anchor(heading: &Node) -> Option<String> {
    let opens =
        |section: &Node| children(section).find(is_heading).is_some_and(|it| all_text(&it) == all_text(heading));
    let section = heading.parent().filter(|it| it.tag_name() != Some("body") && opens(it));
    descendants(heading).chain(section).find_map(|it| Some(it.attr("id").or_else(|| it.attr("name"))?.to_string()))
}

/// The foot is shown last, although HTML 4 required it to be written before the body.
fn rows_of<'a>(table: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    tagged(table, "thead tbody").chain(tagged(table, "tfoot")).flat_map(|section| tagged(&section, "tr"))
}

/// Whether a table arranges the page and holds no data.
fn is_layout(table: &Node) -> bool {
    let rows = || rows_of(table);
    let holds_sections = || {
        rows()
            .any(|row| row.find(|node| is_heading(node) || matches!(node.tag_name(), Some("table" | "pre"))).is_some())
    };
    table.attr("role").is_some_and(|role| role == "presentation")
        || rows().all(|row| tagged(&row, "td th").count() < 2)
        || (rows().all(|row| tagged(&row, "th").next().is_none()) && holds_sections())
}

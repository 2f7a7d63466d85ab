//! Web pages, without their navigation and scripts.
//!
//! Only what is marked as navigation, or named as such and made of links, is dropped. Guessing
//! where "the article" is would lose parts of pages that are not articles.

use std::sync::LazyLock;

use htmd::HtmlToMarkdown;
use htmd::node::{Node, NodeType};
use regex::Regex;

use super::table::{Cell, Grid};
use super::writer::{self, Block, Writer};
use super::{Reading, Unread, text, tidy};
use crate::config::Limits;
use crate::document::Content;

/// Generous, because each tag that an old page leaves unclosed adds a level.
const DEEPEST: usize = 2000;
const WIDEST_SPAN: usize = 1000;

const UNREAD_TAGS: &str = "head script style template svg canvas iframe object nav select datalist annotation rp rt";
const NAVIGATION_ROLES: &str = "navigation search menu menubar toolbar";
const NAVIGATION_NAMES: &str = "nav navbar navbox navigation menu breadcrumb breadcrumbs sidebar toc pagination pager \
    header footer aside banner contentinfo skip jump share social editsection catlinks portlet";
const BLOCK_TAGS: &str = "p div section article main header footer aside blockquote figure figcaption address form \
    fieldset legend details summary dl dt dd hr center body li caption tr td th button";

pub fn read(bytes: &[u8], _: &Limits) -> Reading {
    let source = text::lines(bytes)?;
    check_nesting(&source)?;
    // With scripting off, what a page offers in place of its scripts is parsed as content.
    let tree =
        HtmlToMarkdown::builder().scripting_enabled(false).build().html_to_tree(&source).map_err(Unread::damaged)?;
    let root = tree.root();
    let mut writer = Writer::default();
    writer.write(blocks_in(&root, 0)?);
    let title = root
        .find(|node| node.tag_name() == Some("head"))
        .and_then(|head| head.find(|node| node.tag_name() == Some("title")));
    let title = title.map(|title| tidy::one_line(&all_text(&title))).filter(|title| !title.is_empty());
    Ok(Content { title, ..writer.finish() }.into())
}

/// The parser takes quadratic time over deep nesting, so that is refused before it starts.
fn check_nesting(source: &str) -> Result<(), Unread> {
    static CONTAINER: LazyLock<Regex> =
        LazyLock::new(|| tidy::pattern(r"(?i-u)</?(?:div|section|blockquote|ul|ol|table)\b"));
    let mut depth = 0_usize;
    for tag in CONTAINER.find_iter(source) {
        depth = if tag.as_str().starts_with("</") { depth.saturating_sub(1) } else { depth + 1 };
        if depth > DEEPEST {
            return Err(Unread::too_deep(DEEPEST));
        }
    }
    Ok(())
}

fn blocks_in(node: &Node, depth: usize) -> Result<Vec<Block>, Unread> {
    let mut flow = Flow::default();
    flow.children(node, depth)?;
    flow.end_paragraph();
    Ok(flow.blocks)
}

/// The blocks so far, and the paragraph in hand.
#[derive(Default)]
struct Flow {
    blocks: Vec<Block>,
    paragraph: String,
}

impl Flow {
    fn children(&mut self, node: &Node, depth: usize) -> Result<(), Unread> {
        if depth > DEEPEST {
            return Err(Unread::too_deep(DEEPEST));
        }
        for child in children(node) {
            match child.tag_name() {
                Some(tag) if !is_furniture(&child, tag) => self.element(&child, tag, depth + 1)?,
                None if child.node_type() == NodeType::Text => self.text(child.text().as_deref().unwrap_or_default()),
                _ => {}
            }
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        self.paragraph.push_str(&text.replace('\n', " "));
    }

    fn element(&mut self, node: &Node, tag: &str, depth: usize) -> Result<(), Unread> {
        match tag {
            "br" => self.paragraph.push('\n'),
            "img" => self.text(&node.attr("alt").map(|alt| format!(" {alt} ")).unwrap_or_default()),
            "sup" => {
                let text = writer::flatten(&blocks_in(node, depth)?);
                // An exponent that ran into its base would make another number.
                let is_exponent = text.ends_with(|c: char| c.is_ascii_digit())
                    && self.paragraph.ends_with(|c: char| c.is_ascii_digit());
                self.paragraph.extend([if is_exponent { "^" } else { "" }, &text]);
            }
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                let level = usize::from(tag.as_bytes()[1] - b'0');
                self.push([Block::Heading { level, text: writer::flatten(&blocks_in(node, depth)?) }]);
            }
            "pre" => self.push([Block::Code(all_text(node))]),
            "ul" | "ol" => self.list(node, tag == "ol", depth)?,
            "table" if !is_layout(node) => self.table(node, depth)?,
            _ if lists(BLOCK_TAGS, tag) => {
                self.end_paragraph();
                self.children(node, depth)?;
                self.end_paragraph();
            }
            _ => self.children(node, depth)?,
        }
        Ok(())
    }

    fn list(&mut self, list: &Node, ordered: bool, depth: usize) -> Result<(), Unread> {
        let mut number = count(list, "start").unwrap_or(1);
        for item in children(list) {
            match item.tag_name() {
                Some(tag) if is_furniture(&item, tag) => {}
                Some("li") => {
                    number = count(&item, "value").unwrap_or(number);
                    self.push(writer::list_item(ordered.then(|| format!("{number}.")), blocks_in(&item, depth + 1)?));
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
        for caption in tagged(table, "caption") {
            self.push(blocks_in(&caption, depth + 1)?);
        }
        let rows: Vec<Node> = tagged(table, "thead tbody tfoot").flat_map(|section| tagged(&section, "tr")).collect();
        let mut cells: Vec<Vec<Option<Cell>>> = vec![Vec::new(); rows.len()];
        for (top, row) in rows.iter().enumerate() {
            let mut left = 0;
            for cell in tagged(row, "td th") {
                while cells[top].get(left).is_some_and(Option::is_some) {
                    left += 1;
                }
                let text = Cell::new(&writer::flatten(&blocks_in(&cell, depth + 3)?));
                let span = |name| count(&cell, name).unwrap_or(1).clamp(1, WIDEST_SPAN);
                let right = left + span("colspan");
                for covered in cells.iter_mut().skip(top).take(span("rowspan")) {
                    covered.resize(covered.len().max(right), None);
                    covered[left..right].fill(Some(Cell::Merged));
                    covered[left] = Some(text.clone());
                }
            }
        }
        let is_header = |row: &&Node| tagged(row, "td").all(|cell| all_text(&cell).trim().is_empty());
        let header_rows = rows.iter().take_while(is_header).count();
        // Headings down the side mean that the first row is data.
        let is_labelled =
            header_rows > 0 || rows.iter().all(|row| tagged(row, "th").count() == 1 && tagged(row, "td").count() == 1);
        let grid =
            Grid::of(cells.into_iter().map(|row| row.into_iter().map(|cell| cell.unwrap_or(Cell::Empty)).collect()));
        self.push([Block::Table(Grid { header_rows: is_labelled.then_some(header_rows), ..grid })]);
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

/// Whether an element serves to move about the site or the page.
fn is_furniture(node: &Node, tag: &str) -> bool {
    let is_local_link = |node: &Node| node.attr("href").is_some_and(|href| href.starts_with('#'));
    if lists(UNREAD_TAGS, tag) || node.attr("role").is_some_and(|role| lists(NAVIGATION_ROLES, &role)) {
        return true;
    }
    match tag {
        "html" | "body" | "main" | "article" => false,
        // A button that unfolds a section is that section's title.
        "button" => node.attr("aria-expanded").is_none() && node.parent().is_none_or(|parent| !is_heading(&parent)),
        // A note's number would pass for one of kb's citations.
        "sup" => node.find(is_local_link).is_some(),
        "a" if is_local_link(node) && !all_text(node).contains(char::is_alphanumeric) => true,
        _ => {
            is_named_navigation(node, tag)
                && is_mostly_links(node)
                && node.find(|inner| matches!(inner.tag_name(), Some("h1" | "main" | "article"))).is_none()
        }
    }
}

fn is_named_navigation(node: &Node, tag: &str) -> bool {
    let in_heading = is_heading(node) || (tag == "a" && node.parent().is_some_and(|parent| is_heading(&parent)));
    let names = ["class", "id", "role"].into_iter().filter_map(|name| node.attr(name));
    let mut names = names.map(|name| name.to_lowercase()).chain([tag.to_owned()]);
    !in_heading && names.any(|name| name.split([' ', '-', '_']).any(|word| lists(NAVIGATION_NAMES, word)))
}

fn is_mostly_links(node: &Node) -> bool {
    let (mut linked, mut all) = (0, 0);
    let mut pending = vec![(node.clone(), false)];
    while let Some((node, in_link)) = pending.pop() {
        if node.node_type() == NodeType::Text {
            let letters = node.text().map_or(0, |text| text.chars().filter(|c| c.is_alphanumeric()).count());
            all += letters;
            linked += if in_link { letters } else { 0 };
        } else if !matches!(node.tag_name(), Some("script" | "style")) {
            // An address to write to or a number to call is content.
            let is_link =
                node.attr("href").is_some_and(|href| !href.starts_with("mailto:") && !href.starts_with("tel:"));
            pending.extend(children(&node).map(|child| (child, in_link || is_link)));
        }
    }
    linked * 2 > all
}

/// Whether a table arranges the page and holds no data.
fn is_layout(table: &Node) -> bool {
    let rows = || tagged(table, "thead tbody tfoot").flat_map(|section| tagged(&section, "tr"));
    let holds_sections = || {
        rows()
            .any(|row| row.find(|node| is_heading(node) || matches!(node.tag_name(), Some("table" | "pre"))).is_some())
    };
    table.attr("role").is_some_and(|role| role == "presentation")
        || rows().all(|row| tagged(&row, "td th").count() < 2)
        || (rows().all(|row| tagged(&row, "th").next().is_none()) && holds_sections())
}

fn is_heading(node: &Node) -> bool {
    node.tag_name().is_some_and(|tag| lists("h1 h2 h3 h4 h5 h6", tag))
}

fn all_text(node: &Node) -> String {
    let mut text = String::new();
    let mut pending = vec![node.clone()];
    while let Some(node) = pending.pop() {
        match node.node_type() {
            NodeType::Text => text.push_str(node.text().as_deref().unwrap_or_default()),
            _ if node.tag_name() == Some("br") => text.push('\n'),
            _ => pending.extend(std::iter::successors(node.last_child(), Node::prev_sibling)),
        }
    }
    text
}

fn children<'a>(node: &Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    std::iter::successors(node.first_child(), Node::next_sibling)
}

fn tagged<'a>(node: &Node<'a>, tags: &'static str) -> impl Iterator<Item = Node<'a>> + use<'a> {
    children(node).filter(move |child| child.tag_name().is_some_and(|tag| lists(tags, tag)))
}

fn count(node: &Node, attribute: &str) -> Option<usize> {
    node.attr(attribute)?.trim().parse().ok()
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

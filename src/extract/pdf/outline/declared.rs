//! The headings that a file declares: in its bookmarks, in its tags, and on its contents page.

use std::collections::{HashMap, HashSet};

use pdf_oxide::PdfDocument;
use pdf_oxide::layout::TextSpan;
use pdf_oxide::object::Object;
use pdf_oxide::outline::{Destination, OutlineItem};
use pdf_oxide::structure::{McidScope, StructChild, StructElem};

use super::numbering::Number;
use crate::extract::pdf::flow::Element;
use crate::extract::table::{Grid, Row};

const DEEPEST_BOOKMARK: usize = 32;
const FEWEST_CONTENTS: usize = 4;

/// The level of each bookmark, by the index of its page and its title's `key`.
#[derive(Default)]
pub struct Bookmarks(HashMap<(usize, String), usize>);

/// The level of each stretch of marked content that is a heading.
#[derive(Default)]
pub struct Tags(HashMap<(McidScope, u32), u8>);

/// What is left of a title however it is spaced and set.
pub fn key(title: &str) -> String {
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A title's `key` with and without its number, which a list of titles often leaves out.
pub fn keys(title: &str) -> [String; 2] {
    [key(title), key(Number::of(title).map_or(title, |(_, rest)| rest))]
}

impl Bookmarks {
    pub fn of(document: &PdfDocument) -> Self {
        let mut bookmarks = Self::default();
        if is_tree(document) {
            bookmarks.add(&document.get_outline().ok().flatten().unwrap_or_default(), 1);
        }
        // A lone bookmark names the file.
        if bookmarks.0.len() > 1 { bookmarks } else { Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The level of a title on a page. Each bookmark is given once.
    pub fn take(&mut self, page: usize, title: &str) -> Option<usize> {
        keys(title).into_iter().filter(|key| !key.is_empty()).find_map(|key| self.0.remove(&(page, key)))
    }

    fn add(&mut self, items: &[OutlineItem], level: usize) {
        for OutlineItem { title, dest, children } in items {
            if let Some(Destination::PageIndex(page)) = dest {
                self.0.entry((*page, key(title))).or_insert(level);
            }
            self.add(children, level + 1);
        }
    }
}

/// The library follows bookmarks that lead in a circle for ever.
fn is_tree(document: &PdfDocument) -> bool {
    let link = |item: &Object, key: &str| item.as_dict()?.get(key)?.as_reference();
    let mut waiting =
        Vec::from_iter(document.catalog().ok().and_then(|root| link(&root, "Outlines")).map(|it| (it, 0)));
    let mut seen = HashSet::new();
    while let Some((reference, depth)) = waiting.pop() {
        if !seen.insert(reference) || depth > DEEPEST_BOOKMARK {
            return false;
        }
        let item = document.load_object(reference).unwrap_or(Object::Null);
        waiting
            .extend([("Next", depth), ("First", depth + 1)].iter().filter_map(|it| Some((link(&item, it.0)?, it.1))));
    }
    true
}

impl Tags {
    pub fn of(document: &PdfDocument) -> Self {
        let (mut tags, tree) = (Self::default(), document.structure_tree().ok().flatten());
        tree.iter().flat_map(|tree| &tree.root_elements).for_each(|element| tags.add(element, None));
        tags
    }

    pub fn level(&self, span: &TextSpan) -> Option<u8> {
        self.0.get(&(span.mcid_scope.clone()?, span.mcid?)).copied()
    }

    fn add(&mut self, element: &StructElem, outer: Option<u8>) {
        let level = element.struct_type.heading_level().or(outer);
        for child in &element.children {
            match child {
                StructChild::StructElem(inner) => self.add(inner, level),
                StructChild::MarkedContentRef { mcid, scope, .. } => {
                    self.0.extend(level.map(|level| ((scope.clone(), *mcid), level)));
                }
                StructChild::ObjectRef(..) => {}
            }
        }
    }
}

/// The `key` of each title that a contents page lists, with the index of that page.
pub fn listed(pages: &[Vec<Element>]) -> HashMap<String, usize> {
    let mut listed = HashMap::new();
    for (index, page) in pages.iter().enumerate() {
        for element in page {
            let Element::Table(grid) = element else { continue };
            contents(grid, pages.len()).into_iter().for_each(|key| _ = listed.entry(key).or_insert(index));
        }
    }
    listed
}

/// A table of contents is one whose rows have words and then a page, and whose pages never go down.
fn contents(grid: &Grid, last_page: usize) -> Vec<String> {
    let entry = |row: &Row| {
        let texts: Vec<&str> = row.texts().collect();
        let (page, title) = texts.split_last()?;
        let page = page.parse().ok().filter(|page: &usize| *page <= last_page)?;
        title.last()?.contains(char::is_alphabetic).then(|| (page, key(&title.concat())))
    };
    let entries: Vec<_> = grid.rows.iter().filter_map(entry).collect();
    let is_contents = entries.len() >= FEWEST_CONTENTS.max(grid.rows.len() / 2) && entries.is_sorted_by_key(|it| it.0);
    entries.into_iter().filter(|_| is_contents).map(|(_, key)| key).collect()
}

//! One of two compared documents, as its clauses in a tree of sections.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use crate::document::{self, Block, Content, Section, TRAIL_SEPARATOR, clauses};
use crate::search::library::sections::Label;
use crate::search::units::{self, Kind, Source, Unit};
use crate::text::terms::{self, Counts};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Heading,
    TableHeader,
    Row,
    Item,
    Text,
}

/// A heading, a sentence, an item, a table's header or row, or a line of code.
pub struct Clause {
    pub role: Role,
    pub range: Range<usize>,
    pub section: usize,
    /// How many tables of its section have begun before it.
    pub table: usize,
    /// What is compared. It lacks the clause's number, which changes whenever one is added above it.
    pub key: String,
    /// The clause as a reply shows it.
    pub text: String,
    words: OnceCell<Counts>,
}

pub struct Node {
    pub title: String,
    pub parent: usize,
    pub children: Vec<usize>,
    /// The section's position among its siblings, after the positions of the sections above it.
    pub place: Vec<usize>,
    pub heading: Option<usize>,
    /// Its own clauses, below its heading and above its first subsection.
    pub body: Range<usize>,
    start: usize,
}

pub struct Version {
    pub clauses: Vec<Clause>,
    /// In the order of the text. The first is the whole document.
    pub sections: Vec<Node>,
}

impl Clause {
    fn new(role: Role, range: Range<usize>, key: &str, text: &str) -> Self {
        let key = key.replace("**", "").split_whitespace().fold(String::new(), units::join);
        // A space in Chinese makes no difference, but is still shown.
        let line = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        let lines = text.replace("**", "").lines().map(line).filter(|it| !it.is_empty()).collect::<Vec<_>>();
        let text = lines.iter().map(String::as_str).fold(String::new(), units::join);
        Self { role, range, section: 0, table: 0, key, text, words: OnceCell::new() }
    }

    pub fn words(&self) -> &Counts {
        self.words.get_or_init(|| Counts::of(&terms::of(&self.key)))
    }

    /// The first cell of a row, which names it.
    pub fn first_cell(&self) -> &str {
        self.key.split(" | ").next().unwrap_or_default()
    }
}

impl Version {
    pub fn of(content: &Content) -> Self {
        let mut sections = vec![Node::new("", 0, 0, Vec::new())];
        add_sections(&mut sections, 0, &content.sections);
        let mut clauses = clauses_of(content);
        for clause in &mut clauses {
            clause.section = sections.partition_point(|it| it.start < clause.range.end) - 1;
        }
        for (at, section) in sections.iter_mut().enumerate() {
            section.body =
                clauses.partition_point(|it| it.section < at)..clauses.partition_point(|it| it.section <= at);
            if at > 0 && clauses[section.body.clone()].first().is_some_and(|first| first.role == Role::Heading) {
                section.heading = section.body.next();
            }
            let mut tables = 0;
            for clause in &mut clauses[section.body.clone()] {
                clause.table = tables;
                tables += usize::from(clause.role == Role::TableHeader);
            }
        }
        Self { clauses, sections }
    }

    /// What a section is known by in another version.
    pub fn name(&self, section: usize) -> &str {
        let Node { heading, title, .. } = &self.sections[section];
        heading.map_or(title, |heading| &self.clauses[heading].key)
    }

    /// The terms of all the text below a section's heading.
    pub fn words(&self, section: usize) -> Counts {
        let mut last = section;
        while let Some(child) = self.sections[last].children.last() {
            last = *child;
        }
        Counts::sum(
            self.clauses[self.sections[section].body.start..self.sections[last].body.end].iter().map(Clause::words),
        )
    }

    /// The title of a clause's section, after that of the one above where several have it.
    pub fn heading_of(&self, clause: usize) -> Option<String> {
        let Node { title, parent, .. } =
            Some(self.clauses[clause].section).filter(|it| *it > 0).map(|it| &self.sections[it])?;
        let has_twin = *parent > 0 && self.sections.iter().filter(|it| it.title == *title).count() > 1;
        Some(if has_twin { format!("{}{TRAIL_SEPARATOR}{title}", self.sections[*parent].title) } else { title.clone() })
    }
}

impl Node {
    fn new(title: &str, start: usize, parent: usize, place: Vec<usize>) -> Self {
        Self { title: title.to_owned(), parent, children: Vec::new(), place, heading: None, body: 0..0, start }
    }
}

fn add_sections(all: &mut Vec<Node>, parent: usize, sections: &[Section]) {
    for (place, section) in sections.iter().enumerate() {
        let (at, place) = (all.len(), [&all[parent].place[..], &[place]].concat());
        all[parent].children.push(at);
        all.push(Node::new(&section.title, section.range.start, parent, place));
        add_sections(all, at, &section.sections);
    }
}

/// The clauses of a document in order, without front matter or a site's menus.
fn clauses_of(content: &Content) -> Vec<Clause> {
    let divisions = content.divisions();
    let searched = divisions.iter().filter(|it| it.is_searched());
    let mut blocks: Vec<_> = searched.flat_map(|it| Block::overlapping(&content.blocks, &it.range)).cloned().collect();
    blocks.dedup_by(|a, b| a.range == b.range);
    let numbered: HashSet<_> = clauses::all(content).into_iter().map(|it| it.range.start).collect();
    let (mut all, mut last_header) = (Vec::new(), None);
    for block in Block::walk(&blocks) {
        match &block.kind {
            document::Kind::Heading { title, .. } => {
                all.push(Clause::new(Role::Heading, block.range.clone(), Label::stripped(title), title));
            }
            document::Kind::Code { lines, is_indented: false } => {
                let mut start = lines.start;
                for line in content.text[lines.clone()].split_inclusive('\n') {
                    let (range, shown) = (start..start + line.len(), format!("`` {} ``", line.trim()));
                    start = range.end;
                    all.extend((!line.trim().is_empty()).then(|| Clause::new(Role::Text, range, line, &shown)));
                }
            }
            _ => {}
        }
    }
    let source = Source { text: content.text.clone(), start: 0, table_header: None };
    for mut unit in source.units(&blocks) {
        let links = &content.links[content.links.partition_point(|(at, _)| *at < unit.range.start)..];
        let end = unit.range.end;
        links.iter().take_while(|(at, _)| *at <= end).for_each(|(_, link)| unit.spell_out(link));
        let Unit { range, text, contents, kind, .. } = &unit;
        let clause = |role, key: &str, text: &str| Clause::new(role, range.clone(), key, text);
        match kind {
            Kind::Code { .. } => {}
            Kind::Row(header) => {
                if last_header.replace(header.clone()).is_none_or(|last| !Arc::ptr_eq(&last, header)) {
                    all.push(clause(Role::TableHeader, &header.labels.join(" | "), &header.labels.join(", ")));
                }
                all.push(clause(Role::Row, &contents.join(" | "), &unit.reading()));
            }
            Kind::Item { is_done: None, .. } => all.push(clause(Role::Item, &contents[0], &contents[0])),
            Kind::Item { .. } => all.push(clause(Role::Item, text, text)),
            Kind::Sentence if numbered.contains(&range.start) => {
                all.push(clause(Role::Text, Label::stripped(text), text))
            }
            Kind::Sentence => all.push(clause(Role::Text, text, text)),
        }
    }
    all.sort_by_key(|clause| clause.range.end);
    all
}

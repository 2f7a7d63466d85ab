//! Puts the text of a note in the place of each `![[note]]` that embeds it, as Obsidian shows it.
//!
//! The text is taken from the collection and never from the disk, so nothing that is left out or removed comes in.
//! Nor does a note come into one that more people may read.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use crate::document::markdown::{line_start, masked};
use crate::document::{Block, Content, Kind, Locator, Markup, Place, Region, Section};
use crate::error::Result;
use crate::store::Db;
use crate::store::builds::Build;
use crate::store::documents::{self, DocumentRow};
use crate::store::restrictions::Restrictions;
use crate::text::{static_pattern, terms};

/// The maximum depth of embeds inside embeds.
const MAX_DEPTH: usize = 3;
/// The maximum bytes that one note takes in. Embeds beyond this stay as they are written.
const MAX_BYTES: usize = 1 << 20;

/// The Markdown documents of a collection.
pub struct Notes<'a> {
    by_name: HashMap<String, Vec<&'a DocumentRow>>,
    load: &'a dyn Fn(&DocumentRow) -> Result<Option<Content>>,
    restrictions: &'a Restrictions,
    /// Whether a restriction has kept a note out of the one that was last refreshed.
    has_withheld: Cell<bool>,
}

struct Embed {
    range: Range<usize>,
    /// The embedded note's name. It is empty if a note embeds a part of itself.
    name: String,
    /// A heading, or after `^` the name of a block.
    part: Option<String>,
}

pub fn has_any(content: &Content) -> bool {
    content.as_written.is_some() || !embeds(content, 0..content.text.len()).is_empty()
}

/// The paths of the notes whose text would change if the documents that are `going` were removed.
pub fn hosts_of(db: &Db, build: &Build, going: &[DocumentRow]) -> Result<Vec<String>> {
    let hosts = documents::with_embeds(db, build.id)?;
    let held = if hosts.is_empty() { Vec::new() } else { documents::all(db, build.id)? };
    let going: HashSet<_> = going.iter().map(|row| row.id).collect();
    let load = |row: &DocumentRow| (!going.contains(&row.id)).then(|| documents::content(db, row.key)).transpose();
    let restrictions = Restrictions::of(db, &build.collection)?;
    let notes = Notes::new(&held, &load, &restrictions);
    let changed = |host: DocumentRow| notes.refreshed(&host).map(|it| it.map(|_| host.file.path.clone())).transpose();
    hosts.into_iter().filter_map(changed).collect()
}

/// Finds the embeds of notes in a range of the text. Embeds of attachments are left out.
fn embeds(content: &Content, within: Range<usize>) -> Vec<Embed> {
    let text = &content.text[within.clone()];
    if content.markup != Markup::Markdown || !content.parts.is_empty() || !text.contains("![[") {
        return Vec::new();
    }
    let code = Block::walk(&content.blocks).filter(|block| matches!(block.kind, Kind::Code { .. }));
    let (code, prose): (Vec<_>, _) = (code.map(|block| &block.range).collect(), masked(text));
    let all =
        static_pattern!(r"!\[\[([^\[\]|#\\\n]*)(?:#([^\[\]|\\\n]*))?(?:\\?\|[^\[\]\n]*)?\]\]").captures_iter(&prose);
    let embed = |found: regex::Captures| Embed {
        range: within.start + found.get_match().start()..within.start + found.get_match().end(),
        name: terms::fold(found[1].trim()),
        part: found.get(2).map(|part| part.as_str().trim().to_owned()),
    };
    let is_attachment =
        |it: &Embed| static_pattern!(r"\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|m4a|canvas)$").is_match(&it.name);
    all.map(embed).filter(|it| !is_attachment(it) && !code.iter().any(|code| code.contains(&it.range.start))).collect()
}

impl<'a> Notes<'a> {
    pub fn new(
        documents: &'a [DocumentRow],
        load: &'a dyn Fn(&DocumentRow) -> Result<Option<Content>>,
        restrictions: &'a Restrictions,
    ) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for row in documents {
            let path = terms::fold(&row.file.path);
            if let Some(name) = path.strip_suffix(".md").and_then(|path| path.rsplit('/').next()) {
                by_name.entry(name.to_owned()).or_default().push(row);
            }
        }
        Self { by_name, load, restrictions, has_withheld: Cell::new(false) }
    }

    /// Whether `refreshed`, which was just made of `host`, lacks text because that has become restricted.
    pub fn has_withdrawn(&self, host: &DocumentRow, refreshed: &Content) -> Result<bool> {
        let is_less = |stored: Content| {
            refreshed.regions.len() < stored.regions.len() || refreshed.text.len() < stored.text.len()
        };
        Ok(self.has_withheld.get() && (self.load)(host)?.is_some_and(is_less))
    }

    fn may_embed(&self, host: &DocumentRow, note: &DocumentRow) -> bool {
        let own = self.restrictions.covering(&note.file.path, &note.file.origin);
        let may = own
            .iter()
            .all(|restriction| self.restrictions.is_limited_to(&host.file.path, &host.file.origin, restriction));
        self.has_withheld.set(self.has_withheld.get() || !may);
        may
    }

    /// The note with its embeds filled in as they are now, if that is not how it is stored.
    pub fn refreshed(&self, host: &DocumentRow) -> Result<Option<Content>> {
        self.has_withheld.set(false);
        let Some(stored) = (self.load)(host)? else { return Ok(None) };
        let (written, mut room) = (as_written(stored.clone()), MAX_BYTES);
        let (locator, mut text, mut done) = (Locator::new(&written), String::new(), 0);
        let mut regions = written.regions.clone();
        for embed in embeds(&written, 0..written.text.len()) {
            let Some([line, _]) = locator.locate(&embed.range).lines else { continue };
            let Some(shown) = self.shown(host, &written, &embed, &mut vec![(host.id, None)], &mut room)? else {
                continue;
            };
            text.push_str(&written.text[std::mem::replace(&mut done, embed.range.end)..embed.range.start]);
            regions.push(Region { start: text.len(), place: Place::Line(line) });
            text.push_str(&shown);
            regions.push(Region { start: text.len(), place: Place::Lines { first: line } });
        }
        text.push_str(&written.text[done..]);
        if text == stored.text {
            return Ok(None);
        }
        let as_written = (done > 0).then(|| (written.text.clone(), written.regions.clone()));
        Ok(Some(Content { text, regions, as_written, blocks: Vec::new(), links: Vec::new(), ..written }))
    }

    /// The text that replaces an embed. `open` lists the notes and parts that enclose it.
    fn shown(
        &self,
        host: &DocumentRow,
        around: &Content,
        embed: &Embed,
        open: &mut Vec<(i64, Option<String>)>,
        room: &mut usize,
    ) -> Result<Option<String>> {
        let Some(row) = self.named(host, &embed.name) else { return Ok(None) };
        let key = (row.id, embed.part.clone());
        let note =
            if open.len() <= MAX_DEPTH && !open.contains(&key) { (self.load)(row)?.map(as_written) } else { None };
        let placed = note.and_then(|note| Some((part_of(&note, embed.part.as_deref())?, note)));
        let Some((range, note)) = placed.filter(|(range, _)| range.len() <= *room) else { return Ok(None) };
        *room -= range.len();
        open.push(key);
        let mut changes = Vec::new();
        for inner in embeds(&note, range.clone()) {
            changes.extend(self.shown(row, &note, &inner, open, room)?.map(|shown| (inner.range, shown)));
        }
        open.pop();
        // Its headings would end the section that it is shown in.
        for block in Block::overlapping(&note.blocks, &range) {
            if let Kind::Heading { title, .. } = &block.kind {
                changes.push((block.range.clone(), format!("\n**{}**\n\n", title.trim())));
            }
        }
        changes.sort_by_key(|(range, _)| range.start);
        let (mut text, mut done) = (String::new(), range.start);
        for (changed, shown) in changes {
            if changed.start >= done {
                text.extend([&note.text[std::mem::replace(&mut done, changed.end)..changed.start], &shown]);
            }
        }
        text.push_str(&note.text[done.min(range.end)..range.end]);
        let text = static_pattern!(r"(?m)(?:^| )\^[A-Za-z0-9-]+$").replace_all(&text, "");
        let (text, before) =
            (text.trim(), &around.text[line_start(&around.text, embed.range.start)..embed.range.start]);
        Ok(Some(match text.contains('\n') {
            true if before.trim_start().starts_with('|') => text.split_whitespace().collect::<Vec<_>>().join(" "),
            true => format!("\n\n{text}\n\n"),
            false => text.to_owned(),
        }))
    }

    /// Finds the nearest note with this name. A note in another source does not count.
    fn named<'b>(&'b self, host: &'b DocumentRow, name: &str) -> Option<&'b DocumentRow> {
        let name = name.strip_suffix(".md").unwrap_or(name).trim_start_matches(['.', '/']);
        if name.is_empty() {
            return Some(host);
        }
        let (ending, path) = (format!("/{name}.md"), Path::new(&host.file.path));
        let shared = |row: &DocumentRow| path.iter().zip(Path::new(&row.file.path)).take_while(|(a, b)| a == b).count();
        let is_beside = |row: &DocumentRow| row.file.origin.parent() == host.file.origin.parent();
        let all = self.by_name.get(name.rsplit('/').next()?)?.iter().copied();
        let all = all.filter(|row| format!("/{}", terms::fold(&row.file.path)).ends_with(&ending));
        all.filter(|row| (shared(row) > 0 || is_beside(row)) && self.may_embed(host, row))
            .min_by_key(|row| (usize::MAX - shared(row), row.file.path.len()))
    }
}

fn as_written(mut content: Content) -> Content {
    if let Some((text, regions)) = content.as_written.take() {
        content = Content { text, regions, blocks: Vec::new(), links: Vec::new(), ..content };
        content.complete_structure();
    }
    content
}

/// The range of the named section or block, or of everything after the front matter if no part is named.
fn part_of(note: &Content, part: Option<&str>) -> Option<Range<usize>> {
    let Some(part) = part else {
        let body = note.divisions().into_iter().find(|it| it.is_searched() && !it.range.is_empty());
        return Some(body?.range.start..note.text.len());
    };
    if !part.starts_with('^') {
        return section(&note.sections, &terms::of(part.rsplit('#').next()?), part);
    }
    let texts = Block::walk(&note.blocks).filter(|block| block.children.is_empty());
    let named = texts.map(|block| &block.range).find(|range| note.text[(*range).clone()].trim_end().ends_with(part))?;
    // The name of a list or a table stands on a line of its own, below it.
    let above = note.blocks.iter().rev().find(|block| block.range.end <= named.start).map(|block| &block.range);
    Some(above.filter(|_| note.text[named.clone()].trim() == part).unwrap_or(named).clone())
}

/// A link leaves out some of a heading's punctuation.
fn section(sections: &[Section], title: &[String], written: &str) -> Option<Range<usize>> {
    sections.iter().find_map(|it| {
        let is_named = it.title == written || !title.is_empty() && terms::of(&it.title) == title;
        if is_named { Some(it.range.clone()) } else { section(&it.sections, title, written) }
    })
}

//! The collection's tables, and how each is named and cited.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::{Library, document};
use crate::collection::View;
use crate::context::Context;
use crate::document::filter::Criterion;
use crate::document::{Content, HiddenCells, Location, Locator, Passage, TRAIL_SEPARATOR};
use crate::error::{Error, Result};
use crate::search::Caveat;
use crate::store::documents::DocumentRow;
use crate::system::digest;
use crate::table::{self, Table};
use crate::text::terms;

/// So much text is kept with its tables read, beside the largest document.
const CACHED_BYTES: usize = 8 << 20;
const CITED_ROWS: usize = 20;
/// An error lists so many of a document's tables.
const LISTED_TABLES: usize = 12;

/// The last used comes last.
#[derive(Default)]
pub struct Cache(Mutex<Vec<Arc<Parsed>>>);

struct Parsed {
    document: DocumentRow,
    content: Content,
    tables: Vec<Table>,
    /// Whether its file is on this machine.
    is_here: bool,
}

/// One table of one document.
#[derive(Clone)]
pub struct DocumentTable {
    parsed: Arc<Parsed>,
    pub(super) index: usize,
}

impl DocumentTable {
    pub fn table(&self) -> &Table {
        &self.parsed.tables[self.index]
    }

    fn document(&self) -> &DocumentRow {
        &self.parsed.document
    }

    /// Whether it is a sheet inside a document of another kind, such as a mailbox or an archive.
    pub(super) fn is_enclosed(&self) -> bool {
        !self.table().is_in_prose && table::is_in_prose(&self.document().file.path)
    }

    /// Says so if the file has changed since it was read.
    pub fn caveat(&self) -> Option<Caveat> {
        Caveat::of_file(self.document(), self.parsed.is_here)
    }

    /// What was left out of the sheets that it is on.
    pub fn hidden_cells(&self) -> Option<HiddenCells> {
        let rows = &self.table().rows;
        let has_row = |sheet: &Range<usize>| {
            rows.get(rows.partition_point(|it| it.start < sheet.start)).is_some_and(|it| it.start < sheet.end)
        };
        let hidden = self.parsed.content.hidden.iter().filter(|(sheet, _)| has_row(sheet)).map(|(_, cells)| *cells);
        hidden.reduce(|a, b| HiddenCells { rows: a.rows + b.rows, columns: a.columns + b.columns })
    }

    /// Whether it is the document's only table, or joins all the others.
    fn is_whole(&self) -> bool {
        self.table().parts.len() + 1 == self.parsed.tables.len()
    }

    /// For a program: its document's path, and its number where there are several.
    pub fn name(&self) -> String {
        let path = &self.document().file.path;
        if self.is_whole() { path.clone() } else { format!("{path}#{}", self.index + 1) }
    }

    /// For a person, to whom that number means nothing: its title or its page stands in the number's place.
    pub fn label(&self) -> String {
        let (path, table) = (&self.document().file.path, self.table());
        if self.is_whole() {
            return path.clone();
        }
        let Location { page, slide, part, .. } = Locator::new(&self.parsed.content).locate(&table.header);
        let place = Location { page, slide, part, ..Location::default() };
        if !table.parts.is_empty() {
            return format!("{path}{place}");
        }
        let has_twin = self.parsed.tables.iter().filter(|it| it.title == table.title).count() > 1;
        let title = table.title.rsplit(TRAIL_SEPARATOR).next().filter(|it| !it.is_empty() && !has_twin);
        format!("{path}{place} ({:.60})", title.map_or_else(|| table.column_names().join(", "), str::to_owned))
    }

    pub(super) fn is_paged(&self) -> bool {
        self.document().file.path.to_lowercase().ends_with(".pdf")
    }

    /// For each row, its row or its line in the file, or else its place in the table.
    pub fn row_numbers<'a>(&self, rows: impl Iterator<Item = &'a Range<usize>>) -> Vec<u32> {
        let locator = Locator::new(&self.parsed.content);
        let line = |range: &Range<usize>| locator.text_lines(range)[0];
        let number = |row: &Range<usize>| {
            let (location, place) = (locator.locate(row), line(row).saturating_sub(line(&self.table().header) + 1));
            location.rows.or(location.lines).map_or(place, |[first, _]| first)
        };
        rows.map(number).collect()
    }

    /// The header and the first of `rows`, placed from the first to the last of them.
    pub fn passage(&self, rows: &[usize]) -> Passage {
        let (table, content) = (self.table(), &self.parsed.content);
        let ranges = || rows.iter().map(|row| table.rows[*row].clone());
        let span = ranges().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(table.header.clone());
        let lines =
            [table.header.clone()].into_iter().chain(ranges().take(CITED_ROWS)).map(|range| &content.text[range]);
        let more = (rows.len() > CITED_ROWS).then_some("…");
        let text = lines.chain(more).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        let (locator, document) = (Locator::new(content), self.document());
        let passage = Passage::at(
            &digest::show(document.id),
            &document.file.path,
            text,
            locator.locate(&span),
            locator.text_lines(&span),
        );
        Passage { heading: Some(table.title.clone()).filter(|title| !title.is_empty()), ..passage }
    }

    pub(super) fn called(&self) -> String {
        let document = self.document();
        format!(
            "{} {}",
            document.file.path.rsplit('/').next().unwrap_or_default(),
            document.title.as_deref().unwrap_or_default()
        )
    }
}

impl Library {
    pub(super) fn tables_of(
        &self,
        context: &Context,
        view: &View,
        document: DocumentRow,
    ) -> Result<Vec<DocumentTable>> {
        let is_same = |it: &Arc<Parsed>| {
            (it.document.id, &it.document.file, &it.document.recipe) == (document.id, &document.file, &document.recipe)
        };
        let cached = self.tables.0.lock().extract_if(.., |it| is_same(it)).last();
        let parsed = match cached {
            Some(parsed) => parsed,
            None => {
                let mut content = view.content(document.key)?;
                let tables = table::all(context, &document.file.path, &content)?;
                // The tables have all that is needed of them, and a long sheet's take much memory.
                content.blocks = Vec::new();
                Arc::new(Parsed { tables, content, document, is_here: !view.build().is_copy })
            }
        };
        let mut cache = self.tables.0.lock();
        cache.push(parsed.clone());
        let size = |it: &Arc<Parsed>| it.content.text.len();
        // A question is tried on several documents, and small ones must not push out the one that is slow to read.
        let largest = cache.iter().map(size).max().unwrap_or(0);
        while cache.iter().map(size).sum::<usize>() > largest + CACHED_BYTES {
            let keeps_first = size(&cache[0]) == largest && cache.len() > 2;
            cache.remove(usize::from(keeps_first));
        }
        // Each message of a mailbox has its own date.
        let days = Criterion::days(&context.criteria);
        let is_in_period = |index: &usize| {
            let date = parsed.content.date_at(parsed.tables[*index].header.start);
            days.as_ref().is_none_or(|days| date.is_some_and(|it| days.contains(&it)))
        };
        let is_selected = |index: &usize| is_in_period(index) && parsed.tables[*index].parts.iter().all(is_in_period);
        Ok((0..parsed.tables.len())
            .filter(is_selected)
            .map(|index| DocumentTable { parsed: parsed.clone(), index })
            .collect())
    }

    /// Gives each table in turn to `visit`, in order of path.
    pub fn each_table<T>(&self, context: &Context, visit: impl Fn(&DocumentTable) -> T) -> Result<Vec<T>> {
        self.view(context, |view| {
            view.selection()?;
            let mut documents =
                view.with_tables()?.into_iter().map(|key| view.document(key)).collect::<Result<Vec<_>>>()?;
            documents.sort_by(|a, b| a.file.path.cmp(&b.file.path));
            let mut all = Vec::new();
            for document in documents {
                context.check()?;
                all.extend(self.tables_of(context, view, document)?.iter().map(&visit));
            }
            Ok(all)
        })
    }

    /// Those of a document, or the one that a `#` and its number, its heading or its sheet picks.
    pub fn tables_called(&self, context: &Context, name: &str) -> Result<Vec<DocumentTable>> {
        self.view(context, |view| {
            let (path, part) = document_and_part(view, name)?;
            let all = self.tables_of(context, view, document(view, path)?)?;
            let those = |is_meant: &dyn Fn(&DocumentTable) -> bool| {
                Some(all.iter().filter(|it| is_meant(it)).cloned().collect::<Vec<_>>()).filter(|it| !it.is_empty())
            };
            let is_called = |it: &DocumentTable, part| {
                it.table().title.split(TRAIL_SEPARATOR).any(|own| terms::fold(own) == terms::fold(part))
            };
            let found = match part {
                Some(part) => {
                    those(&|it| part.parse() == Ok(it.index + 1)).or_else(|| those(&|it| is_called(it, part)))
                }
                None => those(&DocumentTable::is_whole).or_else(|| those(&|_| true)),
            };
            found.ok_or_else(|| {
                if all.is_empty() { Error::not_found(format!("{path} has no table")) } else { several(&all) }
            })
        })
    }

    /// By a name that [`DocumentTable::name`] gave. Its heading or its sheet may stand for its number.
    pub fn table(&self, context: &Context, name: &str) -> Result<DocumentTable> {
        match &self.tables_called(context, name)?[..] {
            [only] => Ok(only.clone()),
            all => Err(several(all)),
        }
    }

    /// The path of the document that a table's name points to, even if that has no such table.
    pub fn path_of_table(&self, context: &Context, name: &str) -> Result<String> {
        self.view(context, |view| Ok(document(view, document_and_part(view, name)?.0)?.file.path))
    }
}

fn document_and_part<'a>(view: &View, name: &'a str) -> Result<(&'a str, Option<&'a str>)> {
    Ok(match name.rsplit_once('#') {
        Some((path, part)) if view.find(name)?.is_none() => (path, Some(part)),
        _ => (name, None),
    })
}

fn several(tables: &[DocumentTable]) -> Error {
    let listed = |it: &DocumentTable| format!("{} ({:.60})", it.name(), it.table().column_names().join(", "));
    let more = (tables.len() > LISTED_TABLES).then(|| "…".to_owned());
    let listed: Vec<_> = tables.iter().take(LISTED_TABLES).map(listed).chain(more).collect();
    Error::invalid(format!("name one of these tables: {}", listed.join(", ")))
}

//! What three passages cannot answer: whole tables, every match, and a document as a whole. None of it needs a model.

mod compare;
mod find;
mod kinship;
mod meanings;
mod naming;
mod outline;
mod sections;
mod table_choice;
mod tables;

use std::sync::Arc;

pub use self::compare::{Comparison, Difference, has_same_shape};
pub use self::find::{Match, Matches, Needle, USUAL_MATCHES};
pub use self::kinship::Kinship;
pub use self::naming::{Naming, Scoped};
pub use self::outline::Outline;
pub use self::sections::{section, with_headings};
pub use self::table_choice::TableQuestion;
pub use self::tables::DocumentTable;
use crate::collection::{Collections, View};
use crate::context::Context;
use crate::document::filter::Criterion;
use crate::document::{Chunk, Passage};
use crate::error::{Error, Result};
use crate::store::documents::DocumentRow;
use crate::system::digest;

#[derive(Clone)]
pub struct Library {
    collections: Collections,
    tables: Arc<tables::Cache>,
}

impl Library {
    pub fn new(collections: Collections) -> Self {
        Self { collections, tables: Arc::default() }
    }

    /// Fails if the context is narrowed to a path that matches nothing.
    pub fn check_criteria(&self, context: &Context) -> Result<()> {
        let is_path = matches!(context.criteria[..], [Criterion::Path(_)]);
        if is_path { self.view(context, |view| view.selection().map(drop)) } else { Ok(()) }
    }

    fn view<T>(&self, context: &Context, work: impl Fn(&View) -> Result<T>) -> Result<T> {
        let name = &context.collection;
        let empty = || Error::not_found(format!("the collection {name:?} is empty; run `kb ingest PATH` first"));
        self.collections.view(context, work)?.ok_or_else(empty)
    }
}

/// By its id, its path, its file's name or its title.
fn document(view: &View, name: &str) -> Result<DocumentRow> {
    if let Some(row) = view.find(name)? {
        return Ok(row);
    }
    match &naming::called(view, &view.names()?, name, Naming::Sure)?[..] {
        [only] => view.document(only.key),
        [first, second, ..] => {
            Err(Error::invalid(format!("{name:?} could be {} or {}; give the path", first.path, second.path)))
        }
        [] => Err(Error::not_found(format!("no document is called {name:?}; `kb list` shows them all"))),
    }
}

fn passage_of(document: &DocumentRow, chunk: &Chunk) -> Passage {
    let (id, path) = (digest::show(document.id), &document.file.path);
    let passage = Passage::at(&id, path, chunk.shown(), chunk.location.clone(), chunk.text_lines);
    Passage { heading: chunk.heading.clone(), ..passage }
}

/// The number of `passage` among those cited, from 0. It is added if it is new.
fn cite(passages: &mut Vec<Passage>, passage: Passage) -> usize {
    passages.iter().position(|cited| *cited == passage).unwrap_or_else(|| {
        passages.push(passage);
        passages.len() - 1
    })
}

//! What three passages cannot answer: whole tables, every match, and a document as a whole. None of it needs a model.

mod compare;
mod find;
mod naming;
mod outline;
mod sections;
mod table_choice;
mod tables;

use std::sync::Arc;

pub use self::compare::{Comparison, Difference};
pub use self::find::{Match, Matches, Needle, USUAL_MATCHES};
pub use self::naming::{Naming, Scoped};
pub use self::outline::Outline;
pub use self::table_choice::TableQuestion;
pub use self::tables::DocumentTable;
use crate::collection::{Collections, View};
use crate::context::Context;
use crate::document::filter::Criterion;
use crate::error::{Error, Result};
use crate::store::documents::DocumentRow;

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
    match &naming::called(&view.names()?, name, Naming::Sure)[..] {
        [only] => view.document(only.key),
        [first, second, ..] => {
            Err(Error::invalid(format!("{name:?} could be {} or {}; give the path", first.path, second.path)))
        }
        [] => Err(Error::not_found(format!("no document is called {name:?}; `kb list` shows them all"))),
    }
}

//! The tools for documents, and the registry through which a planner, a script or a client calls any tool.

mod ask_each_document;
mod compare_documents;
mod connected;
mod digest_document;
mod file_read;
mod find_text;
mod list_documents;
pub mod markdown;
mod outline_document;
mod registry;
mod search_knowledge;
mod tables;
mod which_document;
mod words;
mod work_folder;

use std::sync::Arc;

use serde_json::Value;

pub use self::ask_each_document::AskEachDocument;
pub use self::compare_documents::CompareDocuments;
pub use self::digest_document::DigestDocument;
pub use self::file_read::FileRead;
pub use self::find_text::FindText;
pub use self::list_documents::ListDocuments;
pub use self::outline_document::OutlineDocument;
pub use self::registry::Registry;
pub use self::search_knowledge::SearchKnowledge;
pub use self::tables::{DescribeTables, QuerySql, QueryTable, SqlResult, USUAL_ROWS};
use crate::collection::Collections;
use crate::config::Settings;
use crate::errands;
use crate::grid::Grids;
use crate::llm::ChatModel;
use crate::search::library::Library;
use crate::search::{Evidence, Searcher};
use crate::store::Store;
use crate::system::clock::Clock;
use crate::toolkit::{outside, toolbox};

toolbox! {
    Search(SearchKnowledge),
    ListDocuments(ListDocuments),
    Read(FileRead),
    Tables(DescribeTables),
    Table(QueryTable),
    Sql(QuerySql),
    Find(FindText),
    Outline(OutlineDocument),
    Compare(CompareDocuments),
    Each(AskEachDocument),
    Digest(DigestDocument);
    Errand(errands),
    Other(outside)
}

/// What the tools work with.
pub struct Services {
    pub settings: Arc<Settings>,
    pub clock: Clock,
    pub store: Store,
    pub collections: Collections,
    pub searcher: Searcher,
    pub library: Library,
    pub grids: Grids,
    pub chat: Option<Arc<ChatModel>>,
    pub errands: errands::Services,
    pub outside: outside::Tools,
}

impl Output {
    pub fn evidence(&self) -> Option<&Evidence> {
        if let Self::Search(evidence) = self { Some(evidence) } else { None }
    }

    /// The result as JSON, for a chat model or a client.
    pub fn json(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

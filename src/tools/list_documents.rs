//! `list_documents`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::document::filter::Filter;
use crate::toolkit::{Report, Snapshot, Tool, ToolError, given};
use crate::tools::Services;

const MAX_LISTED: usize = 40;
const MAX_TITLE_CHARS: usize = 80;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ListDocuments {
    /// Only this folder or glob.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Only those with this tag.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Listing {
    /// How many match, which may be more than are listed.
    pub total: usize,
    pub documents: Vec<Listed>,
    #[serde(skip)]
    filter: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Listed {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

impl Tool for ListDocuments {
    const NAME: &str = "list_documents";
    const DESCRIPTION: &str = "List the documents that are ingested. Example: {\"path\": \"*.pdf\"}";
    type Services = Services;
    type Report = Listing;

    fn run(&self, services: &Services, context: &Context, _: &Snapshot) -> Result<Listing, ToolError> {
        let (path, tag) = (given(&self.path), given(&self.tag));
        let all = services
            .collections
            .documents(&context.narrowed(&Filter { tag: tag.map(str::to_owned), ..Filter::default() })?, path)?;
        let filter = path.map(str::to_owned).or(tag.map(|tag| format!("#{}", tag.trim_start_matches('#'))));
        let total = all.len();
        let documents = all.into_iter().take(MAX_LISTED).map(|document| Listed {
            path: document.path,
            title: document.title.map(|title| title.chars().take(MAX_TITLE_CHARS).collect()),
        });
        Ok(Listing { total, documents: documents.collect(), filter })
    }
}

impl Report for Listing {
    fn brief(&self) -> Option<String> {
        let paths: String = self.documents.iter().map(|document| format!("\n{}", document.path)).collect();
        Some(format!("{} of {} documents{paths}", self.documents.len(), self.total))
    }

    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, total) = (snapshot.language, self.total);
        let mut text = match (&self.filter, total) {
            (None, 0) => language.say(Message::NoDocuments),
            (Some(filter), 0) => language.say(Message::NoDocumentMatches { filter }),
            (None, _) => language.say(Message::Documents { total }),
            (Some(filter), _) => language.say(Message::MatchingDocuments { total, filter }),
        };
        text.extend(self.documents.iter().map(|document| format!("\n- {}", document.path)));
        let more = total - self.documents.len();
        if more > 0 {
            text += &language.say(Message::MoreDocuments { more });
        }
        text
    }
}

//! `list_documents`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::given;
use super::{Effect, Report, Snapshot, Tool, ToolError};
use crate::collection::Collections;
use crate::context::Context;

const MAX_LISTED: usize = 40;
const MAX_TITLE_CHARS: usize = 80;

pub struct ListDocuments(pub(super) Collections);

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct ListArgs {
    /// Only this folder or glob.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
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
    const IN_CHINESE: &str = "列出已导入的文档";
    const EFFECT: Effect = Effect::Read;
    type Args = ListArgs;
    type Report = Listing;

    fn run(&self, args: ListArgs, context: &Context, _: &Snapshot) -> Result<Listing, ToolError> {
        let filter = given(&args.path);
        let all = self.0.documents(context, filter)?;
        let total = all.len();
        let documents = all.into_iter().take(MAX_LISTED).map(|document| Listed {
            path: document.path,
            title: document.title.map(|title| title.chars().take(MAX_TITLE_CHARS).collect()),
        });
        Ok(Listing { total, documents: documents.collect(), filter: filter.map(str::to_owned) })
    }
}

impl Report for Listing {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, total) = (snapshot.language, self.total);
        let noun = if total == 1 { "document" } else { "documents" };
        let mut text = match (&self.filter, total) {
            (None, 0) => language
                .pick(
                    "No documents are ingested yet. Add some with `kb ingest PATH`.",
                    "还没有导入任何文档。可以用 `kb ingest 路径` 导入。",
                )
                .to_owned(),
            (Some(filter), 0) => {
                language.pick(format!("No document matches {filter}."), format!("没有与 {filter} 匹配的文档。"))
            }
            (None, _) => language.pick(format!("I have {total} {noun}:"), format!("共有 {total} 份文档：")),
            (Some(filter), _) => language
                .pick(format!("I have {total} {noun} for {filter}:"), format!("与 {filter} 匹配的文档有 {total} 份：")),
        };
        text.extend(self.documents.iter().map(|document| format!("\n- {}", document.path)));
        let more = total - self.documents.len();
        if more > 0 {
            text += &language.pick(
                format!("\n…and {more} more; `kb list` shows them all."),
                format!("\n……另有 {more} 份，可用 `kb list` 查看全部。"),
            );
        }
        text
    }
}

//! `outline_document`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::document::markdown::without_markers;
use crate::document::{Passage, TRAIL_SEPARATOR};
use crate::search::library::Outline;
use crate::toolkit::{Coverage, Report, Snapshot, Tool, ToolError};
use crate::tools::Services;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineDocument {
    /// A document's path, file name or title.
    pub path: String,
    /// An earlier result's next_offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
}

impl Tool for OutlineDocument {
    const NAME: &str = "outline_document";
    const DESCRIPTION: &str =
        "Give a document's parts with a key sentence of each, to summarise it. Example: {\"path\": \"leave.md\"}";
    type Services = Services;
    type Report = Outline;

    fn run(&self, services: &Services, context: &Context, _: &Snapshot) -> Result<Outline, ToolError> {
        Ok(services.library.outline(context, self.path.trim(), self.offset.unwrap_or(0))?)
    }
}

impl Report for Outline {
    fn say(&self, snapshot: &Snapshot) -> String {
        let language = snapshot.language;
        let mut text = language.say(Message::Extract { path: &self.path, parts: self.total }) + "\n";
        for part in &self.parts {
            // The title stands above every part.
            let heading = part
                .heading
                .as_deref()
                .map(|trail| trail.split_once(TRAIL_SEPARATOR).map_or(trail, |(_, below)| below));
            let heading = heading.map(|heading| format!("**{heading}**{}", language.marks().colon)).unwrap_or_default();
            text +=
                &format!("\n- {} {}", without_markers(&(heading + &part.key_sentence)), snapshot.marker(part.passage));
        }
        text.extend(self.next_offset.map(|next| language.say(Message::MoreResults { more: self.total - next })));
        text
    }

    fn passages(&self) -> Vec<Passage> {
        self.passages.clone()
    }

    fn coverage(&self) -> Option<Coverage> {
        Some(Coverage { is_empty: self.parts.is_empty(), next_offset: self.next_offset })
    }
}

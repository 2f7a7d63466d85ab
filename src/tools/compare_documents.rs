//! `compare_documents`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::document::Passage;
use crate::document::markdown::without_markers;
use crate::search::library::{Comparison, Difference};
use crate::text::language::is_unspaced;
use crate::toolkit::{Coverage, Report, Snapshot, Tool, ToolError};
use crate::tools::{Services, markdown, which_document};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CompareDocuments {
    /// The path, file name or title of the older document.
    pub first: String,
    /// That of the newer one.
    pub second: String,
    /// An earlier result's next_offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
}

impl Tool for CompareDocuments {
    const NAME: &str = "compare_documents";
    const DESCRIPTION: &str = "Give the clauses and figures in which two documents differ. \
        Example: {\"first\": \"terms-2025.md\", \"second\": \"terms-2026.md\"}";
    type Services = Services;
    type Report = Comparison;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Comparison, ToolError> {
        let path = |argument, name| which_document::named(services, context, snapshot.language, argument, name);
        let (first, second) = (path("first", &self.first)?, path("second", &self.second)?);
        Ok(services.library.compare(context, &services.searcher, [&first, &second], self.offset.unwrap_or(0))?)
    }
}

impl Report for Comparison {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (Self { first, second, total, unchanged, .. }, language) = (self, snapshot.language);
        if *total == 0 {
            return language.say(Message::NoDifference { first, second });
        }
        let row = |Difference { heading, first, second, moved_from, cited }: &Difference| {
            let side = |own: &Option<String>, other: &Option<String>, cited: Option<usize>| match (own, cited) {
                (Some(own), Some(cited)) => {
                    format!("{} {}", without_markers(&marked(own, other.as_deref())), snapshot.marker(cited))
                }
                _ => "—".to_owned(),
            };
            let (heading, moved) = (heading.clone().unwrap_or_default(), language.say(Message::Moved));
            let place = match moved_from {
                Some(earlier) if *earlier != heading => format!("{earlier} → {heading} ({moved})"),
                Some(_) => format!("{heading} ({moved})"),
                None => heading,
            };
            vec![without_markers(place.trim()), side(first, second, cited[0]), side(second, first, cited[1])]
        };
        let rows: Vec<_> = self.differences.iter().map(row).collect();
        let table = markdown::table(&[language.say(Message::Section), first.clone(), second.clone()], &rows);
        let more = self.next_offset.map(|next| language.say(Message::MoreResults { more: total - next }));
        let opening = language.say(Message::Differences { first, second, total: *total, unchanged: *unchanged });
        format!("{opening}\n\n{table}{}", more.unwrap_or_default())
    }

    fn passages(&self) -> Vec<Passage> {
        self.passages.clone()
    }

    fn coverage(&self) -> Option<Coverage> {
        Some(Coverage { is_empty: false, next_offset: self.next_offset })
    }
}

/// `own` with the figures in bold that `other` lacks.
fn marked(own: &str, other: Option<&str>) -> String {
    let Some(other) = other.filter(|_| !own.contains(['`', '*'])) else { return own.to_owned() };
    let is_edge = |c: char| c.is_whitespace() || is_unspaced(c) || "，。；：、（）".contains(c);
    let bare = |word: &'_ str| word.trim_end_matches(|c| is_edge(c) || ".,;:)".contains(c)).to_owned();
    let mark = |piece: &str| {
        let word = bare(piece);
        let is_new = word.contains(|c: char| c.is_ascii_digit()) && other.split(is_edge).all(|it| bare(it) != word);
        if is_new { format!("**{word}**{}", &piece[word.len()..]) } else { piece.to_owned() }
    };
    own.split_inclusive(is_edge).map(mark).collect()
}

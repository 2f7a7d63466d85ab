//! `find_text`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::document::Passage;
use crate::document::filter::Filter;
use crate::document::markdown::without_markers;
use crate::search::library::{Match, Matches, Needle};
use crate::toolkit::{Coverage, Report, Snapshot, Tool, ToolError};
use crate::tools::Services;

const PAGE: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FindText {
    /// Matched in any letter case.
    pub text: String,
    /// Take `text` as a regular expression, in which case matters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub regex: Option<bool>,
    /// Not as a part of a longer word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole_words: Option<bool>,
    /// Give only the first match of each document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by_document: Option<bool>,
    #[serde(flatten)]
    pub filter: Filter,
    /// An earlier result's next_offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Occurrences {
    #[serde(flatten)]
    found: Matches,
    #[serde(skip)]
    args: FindText,
}

impl Tool for FindText {
    const NAME: &str = "find_text";
    const DESCRIPTION: &str = "Find every place where a text stands, with totals. Example: {\"text\": \"ERR_4012\"}";
    type Services = Services;
    type Report = Occurrences;

    fn run(&self, services: &Services, context: &Context, _: &Snapshot) -> Result<Occurrences, ToolError> {
        let [is_regex, whole_words, by_document] =
            [self.regex, self.whole_words, self.by_document].map(|it| it == Some(true));
        let needle = Needle {
            text: &self.text,
            is_regex,
            whole_words,
            by_document,
            offset: self.offset.unwrap_or(0),
            limit: PAGE,
        };
        let found = services.library.find(&context.narrowed(&self.filter.clone().without_blanks())?, &needle)?;
        Ok(Occurrences { found, args: self.clone() })
    }
}

impl Report for Occurrences {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (Matches { total, documents, matches, next_offset }, language) = (&self.found, snapshot.language);
        let (text, by_document) = (self.args.text.as_str(), self.args.by_document == Some(true));
        if *total == 0 {
            return language.say(Message::NoMatch { text });
        }
        let line = |(at, found): (usize, &Match)| {
            let place = if by_document { format!(" ({})", found.in_document) } else { found.location.to_string() };
            let line = format!("{}{place}{}{}", found.path, language.marks().colon, found.text);
            format!("\n- {} {}", without_markers(&line), snapshot.marker(at))
        };
        let lines: String = matches.iter().enumerate().map(line).collect();
        let more = next_offset.map(|next| {
            language.say(Message::MoreResults { more: *if by_document { documents } else { total } - next })
        });
        language.say(Message::Matches { text, total: *total, documents: *documents })
            + &lines
            + &more.unwrap_or_default()
    }

    fn brief(&self) -> Option<String> {
        let Matches { total, documents, matches, next_offset } = &self.found;
        let lines: String =
            matches.iter().map(|it| format!("\n{}: {}", it.passage().place_to_read(), it.text)).collect();
        let onward = next_offset.map(|next| format!("; next_offset {next}")).unwrap_or_default();
        Some(format!("{total} in {documents} documents{onward}{lines}"))
    }

    fn passages(&self) -> Vec<Passage> {
        self.found.matches.iter().map(Match::passage).collect()
    }

    fn coverage(&self) -> Option<Coverage> {
        Some(Coverage { is_empty: self.found.total == 0, next_offset: self.found.next_offset })
    }
}

//! One document's answer to one question.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::value::Value;
use super::words::Message;
use super::{Column, Kind};
use crate::document::{Part, Passage};
use crate::search::{Evidence, Grade, Quote};
use crate::text::language::Language;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = GridCellStatus)]
pub enum Status {
    /// It has not been asked yet.
    #[default]
    Pending,
    Answered,
    /// The document does not state it, or not clearly.
    NotFound,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = GridCell)]
pub struct Cell {
    #[serde(flatten)]
    pub value: Value,
    pub status: Status,
    pub evidence: Grade,
    /// The chance that the value is right. It is left out where something else settled `evidence`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f32>,
    /// The document's own words that answer, or under weak evidence its closest ones.
    pub quote: Option<String>,
    /// The few words of the quote that answer, where kb can tell them.
    pub span: Option<String>,
    /// The quote as a reply. `[n]` refers to a citation.
    pub answer: String,
    pub parts: Vec<Part>,
    /// All are from the row's own document.
    pub citations: Vec<Passage>,
    /// What gave the value: `builtin`, or a chat model.
    pub planner: String,
    /// Present if the user has corrected the value. The evidence and the quote are still those that kb found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub correction: Option<Correction>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = GridCorrection)]
pub struct Correction {
    /// The value that kb found.
    pub replaces: Option<String>,
    /// Whether the document has changed since the correction was made.
    pub is_outdated: bool,
}

impl Cell {
    pub(super) fn stated(column: &Column, evidence: &Evidence, value: Value) -> Self {
        Self {
            value,
            status: Status::Answered,
            evidence: Grade::Clear,
            confidence: Some(evidence.strength),
            span: evidence.span.clone(),
            ..Self::quoting(column, evidence, &evidence.quotes, None)
        }
    }

    pub(super) fn not_stated(column: &Column, evidence: &Evidence) -> Self {
        let closest: Vec<_> =
            evidence.quotes.iter().chain(&evidence.closest).take(1).map(Quote::without_span).collect();
        let (grade, opening) =
            if closest.is_empty() { (Grade::None, Message::NotStatedHere) } else { (Grade::Weak, Message::Closest) };
        let confidence = (grade == evidence.grade).then_some(evidence.strength);
        Self { evidence: grade, confidence, ..Self::quoting(column, evidence, &closest, Some(opening)) }
    }

    fn quoting(column: &Column, evidence: &Evidence, quotes: &[Quote], opening: Option<Message>) -> Self {
        let language = Language::of(&column.question);
        let opening = opening.into_iter().flat_map(|it| Part::from_markdown(&language.say(it)));
        let caveats = evidence.caveats.iter().flat_map(|caveat| Part::from_markdown(&caveat.say(language)));
        let parts: Vec<_> =
            opening.chain(quotes.iter().zip(1..).flat_map(|(it, number)| it.cited(number))).chain(caveats).collect();
        Self {
            status: Status::NotFound,
            quote: (!quotes.is_empty()).then(|| joined(quotes)),
            answer: Part::markdown(&parts),
            citations: quotes.iter().map(|quote| evidence.passages[quote.passage].clone()).collect(),
            planner: "builtin".to_owned(),
            parts,
            ..Self::default()
        }
    }

    /// An empty `words` says that the document does not state it.
    pub(super) fn corrected(self, kind: Kind, words: &str, is_outdated: bool) -> Self {
        let (value, replaces) = (Value::of(kind, words), self.value.value.clone());
        let status = if value.value.is_some() { Status::Answered } else { Status::NotFound };
        Self { value, status, correction: Some(Correction { replaces, is_outdated }), ..self }
    }

    /// Its value, or its quote where that has no short form.
    pub fn shown(&self, language: Language) -> String {
        match self.status {
            Status::Pending => language.say(Message::Pending),
            Status::NotFound => language.say(Message::NotStated),
            Status::Answered => self.value.value.clone().or(self.quote.clone()).unwrap_or_default(),
        }
    }

    /// The citation that its value rests on.
    pub fn source(&self) -> Option<&Passage> {
        let words = self.span.as_ref().or(self.value.value.as_ref());
        let has_words = |passage: &&Passage| words.is_some_and(|words| passage.text.contains(words));
        self.citations.iter().find(has_words).or(self.citations.first())
    }
}

fn joined(quotes: &[Quote]) -> String {
    quotes.iter().map(|quote| quote.text.as_str()).collect::<Vec<_>>().join("\n\n")
}

//! One document's answer to one question.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::value::{self, Value};
use super::words::{self, Message};
use super::{Column, Kind};
use crate::context::Context;
use crate::document::{Part, Passage};
use crate::error::Result;
use crate::search::{Evidence, Grade, Question, Quote, Searcher};
use crate::text::language::{Language, is_beyond_english};

/// A sentence that the search left in doubt may still answer, by a value of the kind that is asked for, if it has this
/// share of the question's words and the search gave it at least this chance.
const MOST_WORDS: f32 = 0.6;
const LEAST_CHANCE: f32 = 0.1;
/// The log-odds from which the judge's yes or no is taken.
const DECIDED: f32 = 1.0;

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
    /// The search's chance that the quote answers. It is left out where something else settled `evidence`.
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

/// What the context's one document has on a column's question.
pub fn evidence(searcher: &Searcher, context: &Context, column: &Column) -> Result<Evidence> {
    searcher.answer(context, &Question { wordings: vec![&column.question], follows: None })
}

impl Cell {
    /// In the document's own words.
    pub(super) fn of(searcher: &Searcher, context: &Context, column: &Column, evidence: &Evidence) -> Result<Self> {
        let is_clear = evidence.grade == Grade::Clear;
        let quotes = if is_clear { &evidence.quotes[..] } else { &evidence.closest[..evidence.closest.len().min(1)] };
        let text = joined(quotes);
        let (sentence, coverage) = value::best_sentence(&column.question, &text);
        let is_english = !is_beyond_english(&column.question) && !is_beyond_english(&text);
        let is_near = coverage >= MOST_WORDS && evidence.strength >= LEAST_CHANCE;
        let names_choice = value::choice_in(column, &sentence).is_some();
        let is_matched = is_near && (names_choice || (!is_english && value::typed_words(column, &sentence).is_some()));
        // The judge doubts that a denial answers, even where it would reply "no".
        let may_deny = is_near && is_english && column.kind == Kind::YesNo && words::denial().is_match(&sentence);
        let lacks_number = column.kind == Kind::Number && value::amounts(&column.question, &text).is_empty();
        if quotes.is_empty() || !(is_clear || is_matched || may_deny) || lacks_number {
            return Ok(Self::not_stated(column, evidence));
        }
        let span = evidence.span.as_deref();
        let value = match (column.kind, span.map(|span| Value::of(column.kind, span))) {
            (Kind::Choice, _) if let Some(choice) = span.and_then(|span| value::choice_in(column, span)) => {
                Some(Value::of(Kind::Choice, choice))
            }
            (Kind::YesNo | Kind::Choice, _) if is_english => {
                chosen(searcher, context, column, if is_clear { &text } else { &sentence })?
            }
            (Kind::YesNo | Kind::Choice, _) => None,
            (Kind::Number, marked) => marked.filter(|it| it.number.is_some()),
            (Kind::Text | Kind::Date, marked) => marked,
        };
        if !is_clear && may_deny && value.as_ref().and_then(|it| it.value.as_deref()) != Some("no") {
            return Ok(Self::not_stated(column, evidence));
        }
        // Of several quotes, any may be the one that answers.
        let sentence = (quotes.len() == 1 || coverage >= MOST_WORDS).then_some(sentence.as_str());
        Ok(Self {
            value: value.unwrap_or_else(|| Value::in_quote(column, &text, sentence)),
            status: Status::Answered,
            evidence: Grade::Clear,
            confidence: is_clear.then_some(evidence.strength),
            span: evidence.span.clone(),
            ..Self::quoting(column, evidence, quotes, None)
        })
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

/// The judge is only asked how likely it would be to reply with each option, so it can add none.
fn chosen(searcher: &Searcher, context: &Context, column: &Column, text: &str) -> Result<Option<Value>> {
    let Some(judge) = searcher.judge(context)? else { return Ok(None) };
    if column.kind == Kind::YesNo {
        let odds = judge.affirms(&column.question, text)?;
        return Ok((odds.abs() >= DECIDED).then(|| Value::of(Kind::YesNo, if odds > 0.0 { "yes" } else { "no" })));
    }
    let options: Vec<_> = column.choices.iter().map(String::as_str).collect();
    let question = format!("{}: {}", column.question.trim_end_matches('?'), options.join(" or "));
    let reply = judge.assess(&question, text)?.short_answer(&options)?;
    let whole = reply.filter(|(at, place)| options[*at][place.clone()].trim() == options[*at]);
    Ok(whole.map(|(at, _)| Value::of(Kind::Choice, options[at])))
}

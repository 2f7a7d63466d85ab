//! Works a cell with no chat model. It is clear only if it has a value of its column's type.

use super::cell::joined;
use super::statement::Statement;
use super::value::{self, Value, only};
use super::{Cell, Column, Kind, polarity};
use crate::context::Context;
use crate::error::Result;
use crate::search::{Evidence, Grade, Question, Quote, Searcher};
use crate::store::documents::DocumentRow;
use crate::text::language::is_beyond_english;

/// Quotes with less chance than this are on another subject.
const UNRELATED: f32 = 0.05;
/// From this chance on, a statement that has most of the question's words answers it. The search is unsure of nearly
/// any text that no judge has read, but within one document few statements have those words and are not the answer.
const LEAST_CHANCE: f32 = 0.1;
/// The judge's share for a yes or a no from which it is taken, and below which it is asked again in other words.
const DECIDED: f32 = 0.8;
const BEYOND_DOUBT: f32 = 0.9;
/// Quotes from so many passages show that the search did not know where the answer is.
const SCATTERED: usize = 3;

pub struct Reader<'a> {
    pub searcher: &'a Searcher,
    /// It is narrowed to the document.
    pub context: &'a Context,
    pub column: &'a Column,
    pub document: &'a DocumentRow,
    /// The chance from which the search calls an answer clear.
    pub threshold: f32,
}

/// The text that would answer.
struct Found<'a> {
    quotes: &'a [Quote],
    statements: Vec<Statement>,
    /// The few words that the judge has marked.
    span: Option<&'a str>,
    /// Whether the search takes it for the answer.
    is_sure: bool,
    /// Whether the judge can read it.
    is_english: bool,
}

impl Reader<'_> {
    pub fn cell(&self) -> Result<(Cell, Evidence)> {
        let Column { question, kind, .. } = self.column;
        let asked = Question { wordings: vec![question], follows: None };
        // The judge doubts that a denial answers, so a yes or no is put to it in another way, and only in that.
        let evidence = match *kind == Kind::YesNo || is_beyond_english(question) {
            true => self.searcher.without_judge(UNRELATED).answer(self.context, &asked)?,
            false => self.searcher.answer(self.context, &asked)?,
        };
        let is_quoted = evidence.grade == Grade::Clear;
        let quotes = if is_quoted { &evidence.quotes[..] } else { &evidence.closest[..evidence.closest.len().min(1)] };
        let is_sure = is_quoted && evidence.strength >= self.threshold;
        let found = Found {
            quotes,
            statements: Statement::all(question, quotes),
            span: evidence.span.as_deref().filter(|_| is_sure),
            is_sure,
            is_english: !is_beyond_english(question) && !is_beyond_english(&joined(quotes)),
        };
        let is_near = evidence.strength >= LEAST_CHANCE && found.statements.iter().any(Statement::is_near);
        let yes_or_no = |is_so| Value::of(Kind::YesNo, if is_so { "yes" } else { "no" });
        let value = match kind {
            Kind::YesNo if is_quoted && found.is_english => self.judged(&evidence)?.map(yes_or_no),
            _ if !is_sure && !is_near => None,
            Kind::YesNo => polarity::of(question, &found.statements).map(yes_or_no),
            Kind::Choice => self.choice(&found)?.map(|choice| Value::of(Kind::Choice, choice)),
            _ if !is_sure && found.is_english => None,
            _ => self.own_words(&found).filter(|value| !self.is_of_an_earlier_year(value, &found, &evidence)),
        };
        let cell = match value {
            Some(value) => Cell::stated(self.column, &evidence, quotes, value, is_sure && *kind != Kind::YesNo),
            None => Cell::not_stated(self.column, &evidence),
        };
        Ok((cell, evidence))
    }

    /// The judge may also reply that the text does not say.
    fn judged(&self, Evidence { quotes, passages, .. }: &Evidence) -> Result<Option<bool>> {
        let Some(judge) = self.searcher.judge(self.context)? else { return Ok(None) };
        let under_heading = |quote: &Quote| match &passages[quote.passage].heading {
            Some(heading) => format!("{heading}: {}", quote.text),
            None => quote.text.clone(),
        };
        let (question, text) = (&self.column.question, quotes.iter().map(under_heading).collect::<Vec<_>>().join("\n"));
        let opinion = judge.entails(&text, question)?;
        let (is_so, share) = (opinion.supported > opinion.contradicted, opinion.supported.max(opinion.contradicted));
        let holds = share >= BEYOND_DOUBT || (share >= DECIDED && (judge.affirms(question, &text)? > 0.0) == is_so);
        Ok(holds.then_some(is_so))
    }

    /// The one that the text names. Failing that, the judge is asked how likely it would be to reply with each.
    fn choice(&self, found: &Found) -> Result<Option<&str>> {
        let (Column { question, choices, .. }, text) = (self.column, joined(found.quotes));
        let named_in = |text: &str| value::choice_in(self.column, text);
        let nearest = || only(Statement::nearest(&found.statements).into_iter().filter_map(|it| named_in(&it.text)));
        let named = found.span.and_then(named_in).or_else(nearest).or(named_in(&text).filter(|_| found.is_sure));
        let may_judge = named.is_none() && found.is_sure && found.is_english;
        let Some(judge) = (if may_judge { self.searcher.judge(self.context)? } else { None }) else { return Ok(named) };
        let options: Vec<_> = choices.iter().map(String::as_str).collect();
        let question = format!("{}: {}", question.trim_end_matches('?'), options.join(" or "));
        let reply = judge.assess(&question, &text)?.short_answer(&options)?;
        Ok(reply.filter(|(at, place)| options[*at][place.clone()].trim() == options[*at]).map(|(at, _)| options[at]))
    }

    /// A value that has no words leaves the quote to stand for itself.
    fn own_words(&self, found: &Found) -> Option<Value> {
        let Column { question, kind, .. } = self.column;
        let marked = found.span.and_then(|span| Value::marked(*kind, span));
        let value = marked.or_else(|| Value::typed(self.column, &found.statements));
        if value.is_some() || *kind != Kind::Text || (!found.is_sure && value::wanted(self.column) != Kind::Text) {
            return value;
        }
        let sole = found.statements.first().filter(|_| found.statements.len() == 1);
        match Statement::nearest(&found.statements).first().copied().or(sole) {
            Some(statement) if statement.is_label(question) => None,
            Some(statement) if statement.stands_alone() => Some(Value::of(Kind::Text, &statement.text)),
            // The judge also reads the headings above the quotes, and may have found its answer there.
            None if found.is_english && found.quotes.len() >= SCATTERED => None,
            _ => Some(Value::default()),
        }
    }

    /// A report repeats much for the years before, and a question that names no year is about its own.
    fn is_of_an_earlier_year(&self, value: &Value, found: &Found, evidence: &Evidence) -> bool {
        let year = self.document.year_of_report().filter(|_| !self.column.question.contains(char::is_numeric));
        let Some((year, words)) = year.zip(value.value.as_deref()) else { return false };
        let others = evidence.listed.iter().map(|passage| passage.text.as_str());
        let holding = found.statements.iter().filter(|it| it.text.contains(words));
        only(holding.map(|it| value::is_of_an_earlier_year(&it.text, year, others.clone()))) == Some(true)
    }
}

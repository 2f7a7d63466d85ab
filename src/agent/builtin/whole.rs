//! Questions that three passages cannot answer: about a whole table, every mention, or a document as a whole.

use super::obstacle::Obstacle;
use super::task::Goal;
use super::understanding::Understanding;
use super::weighing::foreign_words;
use super::wording::{bare, fragment};
use crate::agent::intent::{Intent, Scores};
use crate::error::Result;
use crate::filter::Filter;
use crate::language::{cue, forms};
use crate::search::library::{Naming, Scoped, TableQuestion};
use crate::table::Query;
use crate::table::question::Doubt;
use crate::tools::{CompareArgs, FindArgs, OutlineArgs, QueryArgs};

/// With this much of a question in a table's words, it is worth saying why the table gave no answer.
const ABOUT_THE_TABLE: f32 = 1.0;

pub enum Whole {
    Goal(Goal),
    /// `is_pointed` when a file's name or a date leaves no doubt that the documents are meant.
    Obstructed {
        obstacle: Obstacle,
        is_pointed: bool,
    },
}

impl Understanding<'_> {
    pub(super) fn whole(&self, text: &str) -> Result<Option<Whole>> {
        let text = bare(text);
        let said = |forms: &[regex::Regex]| {
            let words = forms.iter().find_map(|form| form.captures(text))?.name("it")?.as_str();
            Some(words.trim().trim_matches(['"', '\'', '`', '“', '”', '「', '」']).to_owned())
                .filter(|words| !words.is_empty())
        };
        let find = |text, by_document| {
            Goal::Find(FindArgs {
                text,
                whole_words: Some(true),
                by_document: Some(by_document),
                ..FindArgs::default()
            })
        };
        let goal = (said(forms!(mentioning)).map(|words| find(words, true)))
            .or_else(|| said(forms!(occurrences_of)).map(|words| find(words, false)))
            .or_else(|| said(forms!(tagged)).map(|tag| Goal::ListDocuments { path: None, tag: Some(tag) }))
            .or_else(|| cue!(about_tables).is_match(text).then_some(Goal::Tables));
        match goal.map_or_else(|| self.of_documents(text), |goal| Ok(Some(goal)))? {
            Some(goal) => Ok(Some(Whole::Goal(goal))),
            None => self.of_table(text),
        }
    }

    fn of_documents(&self, text: &str) -> Result<Option<Goal>> {
        let called = |name: &str, naming| self.library.called(self.context, name, naming);
        for found in forms!(comparison_of).iter().filter_map(|form| form.captures(text)) {
            let (first, second) = (found["first"].trim(), found["second"].trim());
            // In "the 2025 and 2026 travel policies", the first has its name from the second, or the other way round.
            let completed =
                |own: &str, other: &str| format!("{own} {}", other.replace(|c: char| c.is_ascii_digit(), ""));
            for names in [[first.to_owned(), second.to_owned()], [completed(first, second), completed(second, first)]] {
                // Any two things can be compared, so topics are not taken for documents.
                let is_explicit = names.iter().any(|name| is_document(name) || name.contains(char::is_numeric));
                if let ([first], [second]) =
                    (&called(&names[0], Naming::Sure)?[..], &called(&names[1], Naming::Sure)?[..])
                    && first != second
                    && is_explicit
                {
                    return Ok(Some(Goal::Compare(CompareArgs {
                        first: first.clone(),
                        second: second.clone(),
                        offset: None,
                    })));
                }
            }
        }
        for found in forms!(summary_of).iter().filter_map(|form| form.captures(text)) {
            let topic = found.name("topic").filter(|topic| is_document(topic.as_str()));
            let Some(name) = found.name("it").or(topic).map(|it| it.as_str()) else { continue };
            let is_cited =
                cue!(back_reference).replace(&cue!(document_noun).replace_all(name, ""), "").trim().is_empty();
            let naming = if is_document(name) { Naming::Sure } else { Naming::Possible };
            let paths = match self.last_cited().filter(|_| is_cited) {
                Some(cited) => vec![cited.path.clone()],
                None => called(name, naming)?,
            };
            if !paths.is_empty() {
                // Of several, the tool asks which.
                let path = if let [only] = &paths[..] { only.clone() } else { name.to_owned() };
                return Ok(Some(Goal::Outline(OutlineArgs { path, offset: None })));
            }
        }
        Ok(self.library.latest(self.context, text)?.map(|path| Goal::Outline(OutlineArgs { path, offset: None })))
    }

    fn of_table(&self, text: &str) -> Result<Option<Whole>> {
        let (path, question) = match self.library.scoped(self.context, text)? {
            Some(Scoped { path, question }) => (Some(path), question),
            None => (None, text.to_owned()),
        };
        let (is_named, context) = (path.is_some(), self.context.narrowed(&Filter::at(path))?);
        let found = self.library.table_question(&context, &question, is_named, self.snapshot.now.date())?;
        let Some(TableQuestion { table, reading }) = found else { return Ok(None) };
        // A table may have a column called Model, and "which model is this?" still asks about kb.
        let intent = Scores::of(text).best();
        let is_of_a_tool = !matches!(
            intent,
            Intent::Search
                | Intent::Unsupported
                | Intent::AddReminder
                | Intent::CancelReminder
                | Intent::Remember
                | Intent::Forget
        ) && Scores::of(text).confidence() >= super::routing::CERTAIN
            && foreign_words(intent, text, "") == 0.0
            && !reading.has_period;
        Ok(match reading.query {
            _ if is_of_a_tool && !(is_named && reading.is_exhaustive) => None,
            Ok(query) => Some(Whole::Goal(Goal::Table(QueryArgs { table, query }))),
            Err(doubt) => (reading.fit >= ABOUT_THE_TABLE
                && (reading.is_exhaustive || matches!(doubt, Doubt::Either(..) | Doubt::Outside(_))))
            .then_some(Whole::Obstructed {
                obstacle: Obstacle { table, doubt },
                is_pointed: is_named || reading.has_period,
            }),
        })
    }

    /// "And in March?", "list them" or "day first", after a question about a table.
    pub(super) fn table_follow_up(&self, QueryArgs { table, query }: &QueryArgs, sentence: &str) -> Option<Goal> {
        let goal = |query| Goal::Table(QueryArgs { table: table.clone(), query });
        if cue!(show_rows).is_match(bare(sentence)) {
            return Some(goal(Query {
                filters: query.filters.clone(),
                day_first: query.day_first,
                ..Query::default()
            }));
        }
        let words = fragment(sentence).unwrap_or(bare(sentence));
        // The table may have gone since.
        match (
            self.library.amended(self.context, table, query, words, self.snapshot.now.date()).ok()?,
            fragment(sentence),
        ) {
            (Ok(amended), None) if (&amended.filters, &amended.column) == (&query.filters, &query.column) => {
                Some(goal(amended))
            }
            (_, None) => None,
            (Ok(amended), Some(_)) => Some(goal(amended)),
            (Err(doubt), Some(_)) => {
                let obstacle = Some(Obstacle { table: table.clone(), doubt });
                Some(Goal::Search { query: words.to_owned(), path: None, or_else: None, follows: None, obstacle })
            }
        }
    }
}

fn is_document(name: &str) -> bool {
    cue!(document_noun).is_match(name) || name.contains(['.', '《'])
}

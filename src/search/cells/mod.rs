//! Finds the cells that may hold the figure for which a question names a row and a period.

mod amount;
mod report;
mod tables;
mod topic;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

pub use self::amount::Amount;
use self::report::Report;
pub use self::tables::Cell;
pub use self::topic::asked_again;
use super::keywords::Keywords;
use super::periods::Mention;
use super::rank::Ranked;
use super::scorer::Meaning;
use super::subject::{self, Part, Subject};
use super::{Searcher, words};
use crate::collection::View;
use crate::context::Context;
use crate::document::Block;
use crate::error::Result;
use crate::store::documents::DocumentRow;
use crate::text::language::is_han;
use crate::text::static_pattern;
use crate::text::terms::{self, Counts};

/// The most documents that are searched for one part of a question. A document with more passages than the second limit
/// is a sheet, which SQL serves.
const MOST_DOCUMENTS: usize = 4;
const MOST_PASSAGES: usize = 6000;
/// Where a question names no document, those of so many passages are gone through.
const NEAREST: usize = 6;
/// How many cells are compared by the meaning of their names, and how many again with their headings.
const COMPARED: usize = 200;
const KEPT: usize = 16;

// The weights below are log-odds. They were fitted to questions about company reports, and rounded.
/// Weights of the similarity of a cell's name to the question, alone and under its headings.
const MEANING: [f32; 2] = [3.0, 4.0];
/// Weights of the share of a cell's name that is in the question, and of the share of the question that is in the
/// cell's nearest headings and in all of them.
const NAME_ASKED: f32 = 2.5;
const COVERAGE: [f32; 2] = [1.0, 2.5];
/// A column that the question does not name holds a part or a change. A cell is of another thing if it lacks a name
/// that the question has, is money where that asks how many, or is confined to another subject.
const UNASKED_COLUMN: f32 = -2.0;
const OF_ANOTHER: f32 = -4.0;
/// The penalty for a row that adds something else to what is asked for, as "Depreciation and amortization" does.
const ADDS_ANOTHER: f32 = -1.5;
/// The penalty for a year's change where a balance is asked for, and for a count among tables of money.
const OTHER_KIND: f32 = -2.5;
/// The whole is repeated in other tables, is the largest of its name, and stands in a long statement. A segment's
/// figure and a change in a balance are none of those. All but the second go by logarithms.
const REPEATED: f32 = 0.9;
const LARGEST: f32 = 0.9;
const TABLE_ROWS: f32 = 1.3;
const DIGITS: f32 = 0.6;
const MOST_REPEATS: usize = 6;
/// Bonuses for a balance at the end of the period, and for the report of that very year.
const ENDS_THEN: f32 = 3.0;
const OWN_YEAR: f32 = 1.0;

#[derive(Default)]
pub struct Lookup {
    /// The question with its abbreviations spelt out, and what it asks for.
    pub question: String,
    pub topic: String,
    /// The matching cells for each part of the question, best first.
    pub parts: Vec<Vec<Match>>,
    /// Where the rows begin that have figures of known periods, with their documents' keys.
    pub dated_rows: HashSet<(i64, usize)>,
}

pub struct Match {
    pub cell: Cell,
    pub document_key: i64,
    /// `name` has the labels of the cell's row and column, and `place` has the headings that the question may need too.
    pub name: String,
    pub place: String,
    /// Log-odds, relative to the other cells.
    pub score: f32,
    pub meaning: f32,
    /// Whether the question has all the words of its name, and no others that it lacks.
    pub is_verbatim: bool,
    pub is_of_another: bool,
    /// Whether the question asks for some of what it holds.
    pub is_narrower: bool,
}

/// What is asked for, as cells are compared with it.
struct CellQuery {
    keywords: Keywords,
    /// The terms of the whole question, of its topic, and of the names in that.
    terms: HashSet<String>,
    topic: Vec<String>,
    names: Vec<String>,
    /// The terms of each two words that stand together in its topic.
    pairs: Vec<[String; 2]>,
    is_count: bool,
    /// Whether it may ask for something else about the row than its figure.
    is_about: bool,
    /// A word of its topic such as "before", which is no term.
    qualifier: Option<String>,
}

impl Searcher {
    /// Finds nothing unless the question has a period. `ranked` is what a search for it found.
    pub(super) fn look_up(
        &self,
        context: &Context,
        view: &View,
        subject: &Subject,
        ranked: &[Ranked],
        meaning: impl FnOnce(&str) -> Result<Option<Meaning>>,
    ) -> Result<Lookup> {
        if subject.periods.is_empty() || subject.is_too_wide() {
            return Ok(Lookup::default());
        }
        let (parts, mut reports) = (subject.parts(), Vec::<Arc<Report>>::new());
        let documents = parts.iter().map(|part| documents_of(view, part, ranked)).collect::<Result<Vec<_>>>()?;
        for document in documents.iter().flatten() {
            context.check()?;
            if reports.iter().all(|report| report.document.key != document.key) {
                reports.push(Report::of(context, view, document)?);
            }
        }
        let rows = reports.iter().flat_map(|it| it.cells.iter().map(|cell| (it.document.key, cell.row.start)));
        let mut lookup = Lookup { dated_rows: rows.collect(), ..Lookup::default() };
        if lookup.dated_rows.is_empty() || words::reason().is_match(&subject.question) || has_relative_period(subject) {
            return Ok(lookup);
        }
        let topic = subject.topic();
        let abbreviations = topic::Abbreviations::of(&topic, &reports);
        let written = abbreviations.spelt_out(&topic);
        lookup.topic = topic::bare(&written, parts.len() > 1);
        lookup.question = abbreviations.spelt_out(&subject.question);
        if lookup.topic.is_empty() {
            return Ok(lookup);
        }
        let (query, meaning) = (CellQuery::of(view, &lookup, &written)?, meaning(&lookup.topic)?);
        let mut meanings = HashMap::new();
        for (part, documents) in parts.iter().zip(&documents) {
            let own = reports.iter().filter(|it| documents.iter().any(|document| document.key == it.document.key));
            let mut matches = query.matches(subject, part, own.map(Arc::as_ref));
            for (step, kept) in [COMPARED, KEPT].into_iter().enumerate() {
                let text = |it: &Match| if step == 0 { it.name.to_lowercase() } else { it.reading().to_lowercase() };
                let mut texts = BTreeSet::new();
                matches.retain(|it| texts.contains(&text(it)) || (texts.len() < kept && texts.insert(text(it))));
                texts.retain(|text| !meanings.contains_key(text));
                let scores =
                    self.scores(context, &meaning, &lookup.topic, texts.iter().map(String::as_str).collect())?;
                meanings.extend(texts.into_iter().zip(scores));
                // The name's score stands in for that of the name under its headings, until the second step replaces
                // it.
                for it in &mut matches {
                    let own = meanings[&text(it)];
                    it.score +=
                        if step == 0 { MEANING[0] * own + MEANING[1] * own } else { MEANING[1] * (own - it.meaning) };
                    it.meaning = if step == 0 { own } else { it.meaning.max(own) };
                }
                matches.sort_by(|a, b| b.score.total_cmp(&a.score));
            }
            matches.truncate(KEPT);
            lookup.parts.push(matches);
        }
        Ok(lookup)
    }
}

/// Whether the question names a period only to ask about another one, as in "the year before 2022".
fn has_relative_period(subject: &Subject) -> bool {
    let question = &subject.question;
    subject.periods.iter().any(|Mention { range, .. }| {
        let last = words::qualifier().find_iter(&question[..range.end]).last();
        last.is_some_and(|word| terms::of(&question[word.end().min(range.start)..range.start]).is_empty())
    })
}

fn qualifier_in(text: &str) -> Option<String> {
    words::qualifier().find(text).map(|word| word.as_str().to_lowercase())
}

/// A report has the figures of its own year and of a few before, so the nearest one after a period comes first.
fn documents_of(view: &View, part: &Part, ranked: &[Ranked]) -> Result<Vec<DocumentRow>> {
    let mut documents = part.name.map(|name| name.documents.clone()).unwrap_or_default();
    for near in ranked.iter().take(if part.name.is_none() { NEAREST } else { 0 }) {
        let has_table = Block::walk(&near.chunk(view)?.blocks).any(|block| block.table().is_some());
        let document = view.document(near.row.document_key)?;
        if (has_table || subject::is_long(&document)) && documents.iter().all(|it| it.key != document.key) {
            documents.push(document);
        }
    }
    let years_later = |it: &DocumentRow| subject::year_of(it).zip(part.year()).map_or(0, |(own, asked)| own - asked);
    documents.retain(|it| it.passages <= MOST_PASSAGES);
    documents.sort_by_key(|it| (years_later(it) < 0, years_later(it).abs()));
    documents.truncate(MOST_DOCUMENTS);
    Ok(documents)
}

impl CellQuery {
    /// `written` is the topic with its capitals.
    fn of(view: &View, lookup: &Lookup, written: &str) -> Result<Self> {
        let is_name = |word: &regex::Match| {
            let opens_sentence = word.start() == 0 && word.as_str().contains(char::is_lowercase);
            word.as_str().starts_with(char::is_uppercase) && !opens_sentence
        };
        let names = terms::spelt_words(written).filter(is_name).flat_map(|word| own_terms(word.as_str()));
        let keywords = Keywords::of(view, &words::total().replace_all(&lookup.topic, " "), None)?;
        let (terms, is_count) =
            (own_terms(&lookup.question).into_iter().collect(), words::how_many().is_match(&lookup.question));
        let is_about = words::about().is_match(&lookup.question);
        let each: Vec<_> = lookup.topic.split(' ').map(own_terms).collect();
        let pairs =
            each.windows(2).filter_map(|pair| Some([pair[0].last()?.clone(), pair[1].first()?.clone()])).collect();
        Ok(Self {
            keywords,
            terms,
            topic: each.concat(),
            names: names.collect(),
            pairs,
            is_count,
            is_about,
            qualifier: qualifier_in(written),
        })
    }

    /// The cells of a part's period, in order of all that can be said of them with no model.
    fn matches<'a>(&self, subject: &Subject, part: &Part, reports: impl Iterator<Item = &'a Report>) -> Vec<Match> {
        let Some(&Mention { ref range, period: asked }) = part.period else { return Vec::new() };
        let wants_balance = asked.is_day() || words::period_end().is_match(&subject.question[range.clone()]);
        let (mut found, mut largest, mut known) = (Vec::new(), HashMap::new(), HashMap::<String, Vec<String>>::new());
        let mut terms_of = |text: &str| known.entry(text.to_owned()).or_insert_with(|| own_terms(text)).clone();
        for Report { document, cells, calendar, .. } in reports {
            let has_money = cells.iter().any(|cell| cell.table.currency.is_some());
            for (cell, ends_then) in cells.iter().filter_map(|it| Some((it, calendar.fit(it.period, asked)?))) {
                let mut name = format!("{} {}", cell.label.name, cell.column.name).trim().to_owned();
                // A row called "Total" is the total of what it stands under.
                if terms_of(&name).is_empty() {
                    let above = Some(cell.group.name.as_str()).filter(|it| !it.is_empty()).unwrap_or(cell.heading());
                    name = format!("{above} {name}").trim().to_owned();
                }
                let own = terms_of(&name);
                let near = [&*name, &cell.label.written, &cell.group.name, cell.heading()].map(&mut terms_of).concat();
                let above = cell.table.headings.iter().rev().take(3).chain(&cell.table.notes);
                let far: Vec<_> = above.flat_map(|it| terms_of(it)).chain(near.clone()).collect();
                let share_asked = self.share_asked(&own);
                let is_money = Amount::of(cell, false).is_money();
                let mut headings = cell.table.headings.iter().rev().take(3);
                let qualifier = qualifier_in(&name);
                let is_opposite = qualifier.is_some() && self.qualifier.is_some() && qualifier != self.qualifier;
                let is_of_another = is_opposite
                    || self.names.iter().any(|name| !far.contains(name))
                    || (self.is_count && is_money && share_asked < 1.0)
                    || headings.any(|heading| self.is_confined(&own, &terms_of(heading)));
                // "Online sales" asks for only a part of the row of all sales.
                let is_narrower = share_asked >= 1.0
                    && self.pairs.iter().any(|[first, next]| own.contains(next) && !far.contains(first));
                let coverage = [&near, &far].map(|terms| self.keywords.coverage(&Counts::of(terms)));
                let is_own_year = subject::year_of(document) == asked.year;
                let repeats = if cell.digits().len() > 2 { cell.repeats.clamp(1, MOST_REPEATS) } else { 1 };
                let adds_another = words::sum().split(&name).any(|side| self.share_asked(&terms_of(side)) == 0.0);
                let score = NAME_ASKED * share_asked
                    + ADDS_ANOTHER * f32::from(adds_another && share_asked > 0.0)
                    + UNASKED_COLUMN * f32::from(self.share_asked(&terms_of(&cell.column.name)) < 1.0)
                    + OF_ANOTHER * f32::from(is_of_another)
                    + OTHER_KIND * f32::from(has_money && !is_money && !self.is_count)
                    + OTHER_KIND * f32::from(wants_balance && cell.period.lasts())
                    + REPEATED * (repeats as f32).ln()
                    + TABLE_ROWS * (cell.table.rows as f32).ln()
                    + DIGITS * (1.0 + cell.size()).log10()
                    + ENDS_THEN * f32::from(ends_then)
                    + OWN_YEAR * f32::from(is_own_year);
                let is_needed = |heading: &&String| {
                    terms::of(heading).iter().any(|it| self.names.contains(it) && !near.contains(it))
                };
                let outer = cell.table.headings.iter().rev().take(3).filter(is_needed).map(String::as_str);
                let mut place: Vec<_> = outer.chain([cell.heading(), &cell.group.name]).collect();
                place.retain(|it| !it.is_empty() && !name.contains(it));
                let key = (document.key, BTreeSet::from_iter(own));
                let size = if cell.value.contains('%') { 0.0 } else { cell.size() };
                largest.entry(key.clone()).and_modify(|it: &mut f32| *it = it.max(size)).or_insert(size);
                let is_verbatim =
                    share_asked >= 1.0 && coverage[1] >= 1.0 && !self.is_about && qualifier == self.qualifier;
                let place = place.join(", ");
                let (cell, document_key) = (cell.clone(), document.key);
                let own = Match {
                    cell,
                    document_key,
                    name,
                    place,
                    score,
                    meaning: 0.0,
                    is_verbatim,
                    is_of_another,
                    is_narrower,
                };
                found.push((own, coverage, key, size));
            }
        }
        // Words that no table has, such as "spend", say nothing against any of them.
        let most = found.iter().map(|(_, coverage, ..)| coverage[1]).fold(f32::EPSILON, f32::max);
        let complete = |(it, [near, far], key, size): (Match, [f32; 2], _, f32)| {
            let more = (COVERAGE[0] * near + COVERAGE[1] * far) / most + LARGEST * f32::from(size >= largest[&key]);
            Match { score: it.score + more, ..it }
        };
        let mut matches: Vec<_> = found.into_iter().map(complete).collect();
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        matches
    }

    /// Whether a row has what is asked for only as far as it concerns its section's own subject, which the question
    /// does not name. "Interest paid on leases" under "Leases" is a part of the interest that was paid.
    fn is_confined(&self, name: &[String], heading: &[String]) -> bool {
        let mut further = name.iter().skip_while(|it| !self.topic.contains(it)).filter(|it| !self.terms.contains(*it));
        self.topic.iter().all(|it| name.contains(it) && !heading.contains(it)) && further.any(|it| heading.contains(it))
    }

    fn share_asked(&self, terms: &[String]) -> f32 {
        let asked = terms.iter().filter(|term| self.terms.contains(*term)).count();
        if terms.is_empty() { 1.0 } else { asked as f32 / terms.len() as f32 }
    }
}

impl Match {
    /// Whether the question asks for words of the row that it stands under, which its own name lacks.
    pub fn needs_group(&self, question: &str) -> bool {
        let (asked, own) = (terms::of(question), terms::of(&self.cell.label.name));
        own_terms(&self.cell.label.name).is_empty()
            || terms::of(&self.cell.group.name).iter().any(|term| asked.contains(term) && !own.contains(term))
    }

    /// Whether it is called the same or holds the same figure, in another table.
    pub fn repeats(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| BTreeSet::from_iter(own_terms(&it.name)));
        own == others || self.cell.digits() == other.cell.digits()
    }

    /// The cell's name after its headings, as the models read it.
    pub fn reading(&self) -> String {
        let gap = if self.name.contains(is_han) { "，" } else { ", " };
        if self.place.is_empty() { self.name.clone() } else { format!("{}{gap}{}", self.place, self.name) }
    }
}

/// "Total assets" are the assets, and "Other assets" are not. "US" and "U.S." are a name, though "us" is no term.
fn own_terms(text: &str) -> Vec<String> {
    let initials = static_pattern!(r"(?-u)\b[A-Z]\.?[A-Z]\b").find_iter(text).map(|it| it.as_str().replace('.', ""));
    let besides = words::rest().find(text).map(|word| word.as_str().to_owned()).into_iter().chain(initials);
    let besides =
        besides.filter(|word| terms::of(word).is_empty() && (text.len() < 5 || text.contains(char::is_lowercase)));
    terms::of(&words::total().replace_all(text, " ")).into_iter().chain(besides.map(|it| it.to_lowercase())).collect()
}

//! Notices when another version of a document, or a later note, says the same thing differently.

use std::cmp::Ordering;

use super::Caveat;
use super::compose::{Excerpt, following};
use super::fitted::Signal;
use super::read::{Candidate, Shortlist};
use super::retrieve::Hit;
use crate::document::TRAIL_SEPARATOR;
use crate::search::rank::overlap;
use crate::search::words;
use crate::store::documents::DocumentRow;
use crate::text::period::Period;
use crate::text::terms::{self, Counts};

const YEARS: std::ops::Range<i16> = 1990..2100;
/// Notes of two meetings have the same sections too, and share fewer of their terms than this.
const ALIKE_DOCUMENTS: f32 = 0.35;
const ALIKE_SENTENCES: f32 = 0.3;
/// How far the reranker's logit for a later note may lie below the best unit's.
const NEARLY_AS_GOOD: f32 = 4.0;

/// Where another document disagrees with the best unit, leaves just those two, the newer first.
pub fn add_conflicting_version<'a>(shortlist: &Shortlist<'a>, excerpts: &mut Vec<Excerpt<'a>>) -> Option<Caveat> {
    let (best, question) = (shortlist.candidates.first()?, &shortlist.retrieved.keywords.text);
    let age = |a: &Hit, b: &Hit| age_order(&a.document, &b.document);
    // Of several in one document, the likeliest.
    let rival = shortlist.candidates.iter().rev().filter(|it| disagrees(best, it)).max_by(|a, b| age(a.hit, b.hit))?;
    let units = [rival.unit].into_iter().chain(following(&rival.hit.window, rival.unit)).collect();
    excerpts.splice(1.., [Excerpt { hit: rival.hit, units }]);
    excerpts.sort_by(|a, b| age(b.hit, a.hit));
    let [newer, older] = [0, 1].map(|at| &excerpts[at].hit.document);
    if is_named(newer, question) != is_named(older, question) {
        excerpts.retain(|excerpt| is_named(&excerpt.hit.document, question));
        return None;
    }
    Some(match (are_versions(newer, older), age_order(newer, older).is_ne(), newer.into(), older.into()) {
        (true, is_ordered, newer, older) => Caveat::Versions { newer, older, is_ordered },
        (false, _, newer, older) => Caveat::LaterNote { newer, older },
    })
}

fn disagrees(best: &Candidate, other: &Candidate) -> bool {
    let (own, theirs) = (&best.hit.document, &other.hit.document);
    let [said, now] = [best, other].map(|it| terms::of(&it.hit.window.units[it.unit].text));
    let [best_logit, logit] = [best, other].map(|it| it.signals[&Signal::UnitLogit]);
    let likeness = overlap(&Counts::of(&said), &Counts::of(&now));
    let is_figure = |term: &String| term.starts_with(|c: char| c.is_ascii_digit());
    let has_new_figure = said.iter().any(is_figure) && now.iter().any(|term| is_figure(term) && !said.contains(term));
    let is_reworded = (ALIKE_SENTENCES..1.0).contains(&likeness);
    let answers_too = logit >= (best_logit - NEARLY_AS_GOOD).max(0.0);
    let is_later_note = own.date.is_some() && theirs.date > own.date && answers_too;
    // A newer version may say it in quite other words. Then it has the same section, or answers the question too.
    let is_same_section = || {
        section(best.hit).is_some()
            && section(best.hit) == section(other.hit)
            && overlap(&best.hit.document_terms, &other.hit.document_terms) >= ALIKE_DOCUMENTS
    };
    let is_replaced = age_order(theirs, own).is_gt()
        && (answers_too || is_same_section())
        && other.hit.window.units.iter().all(|unit| unit.text != best.hit.window.units[best.unit].text);
    ((is_reworded || is_replaced) && own.id != theirs.id && are_versions(own, theirs))
        || (is_later_note && (is_reworded || (has_new_figure && likeness >= ALIKE_SENTENCES / 3.0)))
}

fn section(hit: &Hit) -> Option<&str> {
    hit.passage.heading.as_deref()?.rsplit(TRAIL_SEPARATOR).next()
}

/// They have one title, or one name but for numbers, dates and words such as "old". Numbered names
/// alone prove nothing: invoices have those too.
fn are_versions(a: &DocumentRow, b: &DocumentRow) -> bool {
    let is_named_alike = stem(file_name(a)) == stem(file_name(b));
    match (&a.title, &b.title) {
        (Some(first), Some(second)) if first == second => age_order(a, b).is_ne() || a.date != b.date || is_named_alike,
        // Notes of meetings are named alike too, and their titles tell them apart.
        (Some(first), Some(second)) => without_numbers(first) == without_numbers(second) && age_order(a, b).is_ne(),
        _ => is_named_alike && age_order(a, b).is_ne(),
    }
}

fn file_name(row: &DocumentRow) -> &str {
    row.file.path.rsplit('/').next().unwrap_or_default()
}

fn stem(name: &str) -> String {
    let undated = name.split(|c: char| !c.is_alphanumeric()).filter(|word| Period::parse(word).is_none());
    without_numbers(&undated.collect::<Vec<_>>().join(" "))
}

fn without_numbers(name: &str) -> String {
    let name = words::version().split('|').fold(terms::fold(name), |name, word| name.replace(word, " "));
    name.split(|c: char| !c.is_alphabetic()).filter(|word| *word != "v").collect()
}

/// `Greater` if `a` is the newer, by date, or else by a period or a `v2` in its title or path.
fn age_order(a: &DocumentRow, b: &DocumentRow) -> Ordering {
    let by_date = a.date.zip(b.date).map(|(a, b)| a.cmp(&b));
    by_date.or_else(|| Some(edition(a)?.cmp(&edition(b)?))).unwrap_or(Ordering::Equal)
}

/// A year and its month, or the number of a version.
fn edition(row: &DocumentRow) -> Option<(i16, i8)> {
    let names = terms::fold(&format!("{} {}", row.file.path, row.title.as_deref().unwrap_or_default()));
    let words: Vec<_> = names.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let period = |text: String| {
        let period = Period::parse(&text)?;
        Some((period.year.filter(|year| YEARS.contains(year))?, period.months.0))
    };
    let at = |at: usize| match words[at].strip_prefix('v') {
        Some(version) => Some((version.parse().ok()?, 0)),
        None => {
            let pairs = [at.checked_sub(1), Some(at)].into_iter().flatten().filter_map(|at| words.get(at..at + 2));
            let with_month = pairs.flat_map(|pair| [pair.join(" "), pair.join("-")]).find_map(period);
            period(words[at].to_owned()).map(|year| with_month.unwrap_or(year))
        }
    };
    (0..words.len()).rev().find_map(at)
}

/// Whether the question picks this version by its year or number, as "the 2025 policy" does.
fn is_named(row: &DocumentRow, question: &str) -> bool {
    let marks = row.date.map(|date| date.year()).into_iter().chain(edition(row).map(|(mark, _)| mark));
    let words = terms::of(question);
    marks
        .map(|mark| if YEARS.contains(&mark) { mark.to_string() } else { format!("v{mark}") })
        .any(|it| words.contains(&it))
}

//! Notices when another version of a document, or a later note, says the same thing differently.

use std::cmp::Ordering;

use super::Caveat;
use super::compose::{Excerpt, following};
use super::fitted::Signal;
use super::read::{Candidate, Shortlist};
use super::retrieve::Hit;
use crate::search::rank::overlap;
use crate::search::words;
use crate::store::documents::DocumentRow;
use crate::text::terms::{self, Counts};

const ALIKE_SENTENCES: f32 = 0.3;
/// How far the reranker's logit for a later note may lie below the best unit's.
const NEARLY_AS_GOOD: f32 = 4.0;

/// Where another document disagrees with the best unit, leaves just those two, the newer first.
pub fn set_beside_rival<'a>(shortlist: &Shortlist<'a>, excerpts: &mut Vec<Excerpt<'a>>) -> Option<Caveat> {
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
    let is_later_note = own.date.is_some() && theirs.date > own.date && logit >= (best_logit - NEARLY_AS_GOOD).max(0.0);
    (is_reworded && own.id != theirs.id && are_versions(own, theirs))
        || (is_later_note && (is_reworded || (has_new_figure && likeness >= ALIKE_SENTENCES / 3.0)))
}

/// They have one title, or one name but for numbers and words such as "old". Numbered names
/// alone prove nothing: invoices have those too.
fn are_versions(a: &DocumentRow, b: &DocumentRow) -> bool {
    let bare = |name: &str| {
        let name = words::version().split('|').fold(terms::fold(name), |name, word| name.replace(word, " "));
        name.split(|c: char| !c.is_alphabetic()).filter(|word| *word != "v").collect::<String>()
    };
    let file_name = |row: &DocumentRow| bare(row.file.path.rsplit('/').next().unwrap_or_default());
    match (&a.title, &b.title) {
        (Some(first), Some(second)) if first == second => a.date != b.date || file_name(a) == file_name(b),
        (Some(first), Some(second)) => bare(first) == bare(second) && age_order(a, b).is_ne(),
        _ => file_name(a) == file_name(b) && age_order(a, b).is_ne(),
    }
}

/// `Greater` if `a` is the newer, by date, or else by a year or a `v2` in its title or path.
fn age_order(a: &DocumentRow, b: &DocumentRow) -> Ordering {
    let by_date = a.date.zip(b.date).map(|(a, b)| a.cmp(&b));
    by_date.or_else(|| Some(edition(a)?.cmp(&edition(b)?))).unwrap_or(Ordering::Equal)
}

fn edition(row: &DocumentRow) -> Option<u32> {
    let names = terms::fold(&format!("{} {}", row.file.path, row.title.as_deref().unwrap_or_default()));
    let number = |word: &str| match word.strip_prefix('v') {
        Some(version) => version.parse().ok(),
        None => word.parse().ok().filter(|year| (1990..2100).contains(year)),
    };
    names.rsplit(|c: char| !c.is_ascii_alphanumeric()).find_map(number)
}

/// Whether the question picks this version by its year or number, as "the 2025 policy" does.
fn is_named(row: &DocumentRow, question: &str) -> bool {
    let marks = row.date.map(|date| date.year() as u32).into_iter().chain(edition(row));
    let words = terms::of(question);
    marks.map(|mark| if mark < 1990 { format!("v{mark}") } else { mark.to_string() }).any(|mark| words.contains(&mark))
}

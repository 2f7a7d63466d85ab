//! Notices when another version of a document says the same thing differently.

use std::cmp::Ordering;

use super::Quoted;
use super::stretch::Stretch;
use crate::collection::View;
use crate::error::Result;
use crate::search::rank::{Ranked, overlap};
use crate::store::documents::DocumentRow;
use crate::terms::{self, Counts};

const SEARCHED: usize = 12;
const ALIKE_PASSAGES: f32 = 0.35;
const ALIKE_SENTENCES: f32 = 0.3;
const VERSION_WORDS: [&str; 9] = ["old", "new", "copy", "final", "draft", "archive", "旧", "新", "版"];

/// What another version of `quoted`'s document says in its place, if that differs.
pub fn rival<'a>(view: &View, quoted: &Quoted, ranked: &'a [Ranked]) -> Result<Option<Quoted<'a>>> {
    let mut rivals = Vec::new();
    for other in ranked.iter().take(SEARCHED) {
        let (own, theirs) = (&quoted.ranked.row, &other.row);
        if theirs.document_key == own.document_key || overlap(&own.terms, &theirs.terms) < ALIKE_PASSAGES {
            continue;
        }
        let document = view.document(theirs.document_key)?;
        if !are_versions(&quoted.document, &document) {
            continue;
        }
        let stretch = Stretch::around(view, other)?;
        let mut pairs = Vec::new();
        for said in quoted.units.iter().map(|&unit| counts(quoted.stretch.text_of(unit))) {
            let likeness = stretch.own_units().map(|unit| (overlap(&said, &counts(stretch.text_of(unit))), unit));
            pairs.extend(likeness.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(alike, _)| *alike >= ALIKE_SENTENCES));
        }
        if pairs.iter().any(|(alike, _)| *alike < 1.0) {
            let mut units: Vec<_> = pairs.into_iter().map(|(_, unit)| unit).collect();
            units.sort_unstable();
            units.dedup();
            rivals.push(Quoted { ranked: other, document, stretch, units });
        }
    }
    Ok(rivals.into_iter().max_by(|a, b| age_order(&a.document, &b.document)))
}

fn counts(text: &str) -> Counts {
    Counts::of(&terms::of(text))
}

/// They have one title, or one name but for numbers and words such as "old". Numbered names
/// alone prove nothing: invoices have those too.
fn are_versions(a: &DocumentRow, b: &DocumentRow) -> bool {
    let bare = |name: &str| {
        let name = VERSION_WORDS.iter().fold(terms::fold(name), |name, word| name.replace(word, " "));
        let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty() && *word != "v");
        words.collect::<String>()
    };
    let file_name = |row: &DocumentRow| bare(row.file.path.rsplit('/').next().unwrap_or_default());
    match (&a.title, &b.title) {
        (Some(first), Some(second)) if first == second => a.date != b.date || file_name(a) == file_name(b),
        (Some(first), Some(second)) => bare(first) == bare(second) && age_order(a, b).is_ne(),
        _ => file_name(a) == file_name(b) && age_order(a, b).is_ne(),
    }
}

/// `Greater` if `a` is the newer, by date, or else by a year or a `v2` in its title or path.
pub fn age_order(a: &DocumentRow, b: &DocumentRow) -> Ordering {
    match (a.date.zip(b.date), edition(a).zip(edition(b))) {
        (Some((a, b)), _) => a.cmp(&b),
        (_, Some((a, b))) => a.cmp(&b),
        _ => Ordering::Equal,
    }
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
pub fn is_named(row: &DocumentRow, question: &str) -> bool {
    let marks = row.date.map(|date| date.year() as u32).into_iter().chain(edition(row));
    let words = terms::of(question);
    marks.map(|mark| if mark < 1990 { format!("v{mark}") } else { mark.to_string() }).any(|mark| words.contains(&mark))
}

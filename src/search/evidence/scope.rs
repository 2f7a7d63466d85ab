//! Whether quotes are of the owner, the year and the kind of thing that a question names. Models hardly notice.

use super::compose::Excerpt;
use super::retrieve::{Hit, Retrieved};
use crate::search::subject::Part;
use crate::search::{periods, words};
use crate::text::language::figures;

/// A question that is so near in meaning to a row of figures asks for a figure.
const NAMES_A_ROW: f32 = 0.6;

pub fn is_met(retrieved: &Retrieved, excerpts: &[Excerpt]) -> bool {
    let subject = &retrieved.subject;
    let is_covered = |part: &Part| excerpts.iter().any(|it| it.hit.covers(part));
    let is_of_another = |hit: &Hit| subject.is_of_another(&hit.document, &hit.terms, &hit.document_terms);
    let names_a_row = retrieved.lookup.parts.iter().flat_map(|it| it.first()).any(|it| it.meaning >= NAMES_A_ROW);
    let wants_amount = (!subject.periods.is_empty() && words::amount().is_match(&subject.question))
        || (names_a_row && !words::about().is_match(&subject.question));
    !subject.is_too_wide()
        && subject.parts().iter().all(is_covered)
        && !excerpts.iter().all(|it| is_of_another(it.hit))
        && !excerpts.iter().any(|it| it.units.iter().any(|&unit| retrieved.is_dated_row(it.hit, unit)))
        && (!wants_amount || excerpts.iter().any(|it| has_amount(it.written())))
}

pub fn has_amount(mut text: String) -> bool {
    let dates = periods::mentions(&text).into_iter().rev().filter(|it| it.period.year.is_some());
    dates.for_each(|it| text.replace_range(it.range, " "));
    !figures::all(&text).is_empty()
}

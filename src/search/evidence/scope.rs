//! Whether quotes are of the owner, the year and the kind of thing that a question names. Models hardly notice.

use super::compose::Excerpt;
use super::read::Shortlist;
use super::retrieve::Hit;
use crate::search::subject::Part;
use crate::search::{periods, words};
use crate::text::language::figures;

pub fn is_met(Shortlist { retrieved, candidates, .. }: &Shortlist, excerpts: &[Excerpt]) -> bool {
    let subject = &retrieved.subject;
    let is_covered = |part: &Part| excerpts.iter().any(|it| it.hit.covers(part));
    let is_of_another = |hit: &Hit| subject.is_of_another(&hit.document, &hit.terms, &hit.document_terms);
    let wants_amount = !subject.periods.is_empty() && words::amount().is_match(&subject.question);
    !subject.is_too_wide()
        && subject.parts().iter().all(is_covered)
        && !excerpts.iter().all(|it| is_of_another(it.hit))
        && !candidates.first().is_some_and(|best| retrieved.is_dated_row(best.hit, best.unit))
        && (!wants_amount || excerpts.iter().any(|it| has_amount(it.written())))
}

fn has_amount(mut text: String) -> bool {
    let dates = periods::mentions(&text).into_iter().rev().filter(|it| it.period.year.is_some());
    dates.for_each(|it| text.replace_range(it.range, " "));
    !figures::all(&text).is_empty()
}

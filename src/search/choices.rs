//! The boxes of a form, and the words that each stands for.

use std::ops::Range;

use crate::document::markdown::line_start;
use crate::text::static_pattern;

fn boxes(text: &str) -> impl Iterator<Item = (Range<usize>, bool)> {
    let all = static_pattern!(r"(\[ \]|[☐□❏❑❒○◯])|\[[xX]\]|[☑☒✓✔✗✘■●◉]").captures_iter(text);
    all.map(|found| (found.get_match().range(), found.get(1).is_none()))
}

pub fn has_box(text: &str) -> bool {
    text.contains(['☐', '☑', '☒']) || text.contains("[ ]") || text.contains("[x] ")
}

/// Whether some words of a quote belong to a box that is not ticked, and so are what the form does not say.
pub fn is_unticked(quote: &str, words: &Range<usize>) -> bool {
    let start = line_start(quote, words.start);
    let (line, below) = quote[start..].split_once('\n').unwrap_or((&quote[start..], ""));
    let own = words.start - start..words.end - start;
    let heads_table = below.starts_with('|') && below.trim_start_matches(['|', ' ', ':']).starts_with('-');
    if heads_table {
        return is_unticked_column(line[..own.start].matches('|').count(), below);
    }
    // A form sets its boxes before their words or after them, and each question anew.
    let marks = || static_pattern!(r"[:：?？]").find_iter(line).map(|mark| mark.end());
    let from = marks().filter(|end| *end <= own.start).last().unwrap_or(0)
        ..marks().find(|end| *end >= own.end).unwrap_or(line.len());
    let all: Vec<_> = boxes(line).filter(|(place, _)| place.start >= from.start && place.start < from.end).collect();
    let (Some((first, _)), Some((last, _))) = (all.first(), all.last()) else { return false };
    let has_words = |range: Range<usize>| line[range].contains(char::is_alphanumeric);
    let (may_lead, may_trail) = (has_words(last.end..from.end), has_words(from.start..first.start));
    // The words after the last box of a question may be those of the next question.
    let may_trail = may_trail && (all.len() > 1 || !may_lead);
    let touches = |label: Range<usize>| label.start < own.end && own.start < label.end;
    (0..all.len()).filter(|&at| !all[at].1).any(|at| {
        let before = at.checked_sub(1).map_or(from.start, |it| all[it].0.end);
        let after = all.get(at + 1).map_or(from.end, |(next, _)| next.start);
        may_lead && touches(all[at].0.start..after) || may_trail && touches(before..all[at].0.end)
    })
}

/// Whether the quoted rows have their ticks in other columns than this one.
fn is_unticked_column(column: usize, rows: &str) -> bool {
    let is_tick = |cell: &str| boxes(cell).any(|(_, is_ticked)| is_ticked) || cell.trim().eq_ignore_ascii_case("x");
    rows.lines().skip(1).take_while(|row| row.starts_with('|')).any(|row| {
        let own = row.split('|').nth(column).unwrap_or_default();
        !is_tick(own) && (boxes(own).next().is_some() || own.trim().is_empty() && row.split('|').any(is_tick))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_goes_with_its_own_box_however_the_form_is_laid_out() {
        for quote in [
            "Damp found: [ ] Yes [x] No",
            "Damp found? Yes ☐ No ☒",
            "Damp found: [ ] Yes [x] No Rot found: [x] Some [ ] Little",
            "Damp found\n- [ ] Yes\n- [x] No",
            "| Damp found | [ ] Yes | [x] No |",
            "| Check | Yes | No |\n| --- | --- | --- |\n| Damp | | ✓ |",
        ] {
            let is_unticked =
                |word: &str| quote.find(word).is_some_and(|at| super::is_unticked(quote, &(at..at + word.len())));
            assert_eq!(["Yes", "No", "Some"].map(is_unticked), [true, false, false], "{quote}");
        }
    }
}

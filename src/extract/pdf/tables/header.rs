//! Finds the lines that head a table of figures.

use std::ops::Range;

use super::columns::Columns;
use super::line::{Entry, Kind, Line};
use super::rules::Rules;
use crate::extract::pdf::words;

/// In ems: how far the header may stand above the body, and its lines above each other.
const FARTHEST_HEADER: f32 = 3.8;
const FARTHEST_LINE: f32 = 2.6;
/// The most lines with only a label between the header and the first figures.
const MOST_LABELS: usize = 7;

impl Columns {
    /// The entries of a header's line that stand over the columns, and not over the labels.
    pub fn heads<'a>(&self, line: &'a Line) -> &'a [Entry] {
        let is_over_labels = |it: &Entry| match self.stub.is_empty() {
            true => it.piece.right < self.all[0].outer.start - 6.0 * it.piece.size,
            false => it.piece.left < self.stub.start.midpoint(self.stub.end) || it.piece.right <= self.stub.end,
        };
        &line.entries[line.entries.iter().take_while(|it| is_over_labels(it)).count()..]
    }
}

/// The header among the `free` lines, which the first row follows. It is empty if there is none.
pub fn find(lines: &[Line], free: Range<usize>, columns: &Columns, rules: &Rules) -> Range<usize> {
    let first_row = free.end;
    let is_ruled =
        |at: usize| columns.heads(&lines[at]).iter().all(|it| rules.under(&it.piece, lines[at + 1].whole.y).is_some());
    let size = lines[first_row].entries.iter().map(|it| it.piece.size).fold(0.0, f32::max);
    // From the bottom up.
    let mut found: Vec<usize> = Vec::new();
    for at in free.rev() {
        let (line, heads, below) = (&lines[at], columns.heads(&lines[at]), found.last().copied());
        let distance = lines[below.unwrap_or(at + 1)].distance(line);
        if distance
            > if below.is_some() && (heads.is_empty() || !is_ruled(at)) { FARTHEST_LINE } else { FARTHEST_HEADER }
        {
            break;
        }
        let is_crossed = columns.is_crossed_by(line) && heads.len() < line.entries.len();
        if line.whole.size > 1.25 * size || (is_crossed && (below.is_some() || line.ends_sentence())) {
            break;
        }
        match heads {
            [] if below.is_none() && (first_row - at > MOST_LABELS || line.ends_sentence()) => break,
            [] => {}
            [only] if line.ends_sentence() || (line.entries.len() == 1 && only.text().ends_with(':')) => break,
            // The name of a group of rows may be centred among their labels.
            [only]
                if below.is_none() && columns.values(line).is_empty() && only.kind == Kind::Words && !is_ruled(at) => {}
            [only] if line.entries.len() == 1 && !is_ruled(at) && is_title(only, columns, &lines[at + 1]) => break,
            _ => found.push(at),
        }
    }
    found.reverse();
    let Some(&top) = found.first() else { return first_row..first_row };
    // Rows of words may stand between the header and the first figures.
    let goes_on = |pair: &&[usize]| {
        let ([upper, lower], line) = ([pair[0], pair[1]].map(|at| columns.heads(&lines[at])), &lines[pair[1]]);
        let has_label = |at: usize| columns.heads(&lines[at]).len() < lines[at].entries.len();
        let [is_upper_bold, is_bold] = [upper, lower].map(|heads| heads.iter().all(|it| it.piece.bold));
        let is_closed = upper.len() >= lower.len().max(if is_bold { columns.all.len() } else { 0 })
            && (is_ruled(pair[0]) || (!is_bold && !is_ruled(pair[1]) && (is_upper_bold || has_label(pair[0]))));
        let is_period = |it: &Entry| {
            let is_date = it.text().split_whitespace().any(|word| Kind::of(word) == Kind::Year);
            it.kind == Kind::Year || (is_date && upper.len() < columns.all.len())
        };
        !is_closed || lower.len() == line.entries.len() || lower.iter().all(is_period)
    };
    top..found[found.windows(2).take_while(goes_on).count()] + 1
}

/// Whether a line's only entry is about the whole table.
fn is_title(entry: &Entry, columns: &Columns, below: &Line) -> bool {
    let (piece, first) = (&entry.piece, &columns.all[0].outer);
    let whole = columns.stub.start.min(first.start)..columns.all[columns.all.len() - 1].outer.end;
    let is_stacked = below.entries.iter().any(|it| {
        (it.piece.middle() - piece.middle()).abs().min((it.piece.right - piece.right).abs()) < 0.5 * piece.size
    });
    let is_centred = (piece.middle() - whole.start.midpoint(whole.end)).abs() < 1.5 * piece.size;
    let is_long = piece.width() > 12.0 * piece.size;
    !words::is_scale(entry.text())
        && below.whole.y - piece.y > 0.9 * piece.size
        && ((is_centred && (is_long || !is_stacked))
            || (is_long && piece.left < columns.stub.end)
            || (!is_stacked && piece.left < first.start - 6.0 * piece.size))
}

//! Gives each column of a table the words of its header that are about it, and those of the groups that it is in.

use std::ops::Range;

use super::columns::{Column, Columns, overlap, union};
use super::line::{Entry, Kind, Line};
use super::rules::{Rule, Rules};
use crate::extract::pdf::piece::{self, Piece};
use crate::extract::pdf::words;
use crate::text::script;

/// In ems. Labels this far apart are two, if they stand over different columns.
const LABEL_GAP: f32 = 0.5;

/// Each label is a list of its lines, from the top down.
#[derive(Default, Clone)]
pub struct Labels {
    pub stub: Vec<String>,
    pub columns: Vec<Vec<String>>,
    /// A note of scale that stood over the columns.
    pub scale: Option<Piece>,
}

/// The header as far as it has been read, from the bottom up.
struct PartialHeader<'a> {
    columns: &'a [Column],
    labels: Vec<Vec<String>>,
    /// Each label without its spaces and the marks of notes, by which two are the same.
    keys: Vec<String>,
    /// What each column takes up, with its own label.
    extents: Vec<Range<f32>>,
    /// The topmost piece over each column, and the columns that it is about.
    tops: Vec<Option<(Piece, Range<usize>)>>,
}

impl Labels {
    /// `body` is the baseline of the line below the header. A column is added for a label with no figures under it.
    pub fn of(header: &[Line], body: f32, columns: &mut Columns, rules: &Rules) -> Self {
        let next = |at: usize| header.get(at + 1).map_or(body, |line| line.whole.y);
        let (mut own, mut rows) = (Self::default(), Vec::new());
        let mut note_end = 0;
        for (at, line) in header.iter().enumerate() {
            let heads = columns.heads(line);
            own.stub.extend(line.entries[..line.entries.len() - heads.len()].iter().map(|it| it.text().to_owned()));
            if let Some((note, length)) = scale_note(&header[at..], columns).filter(|_| own.scale.is_none()) {
                (own.scale, note_end) = (Some(note), at + length);
            }
            if at >= note_end && !heads.is_empty() {
                let pieces: Vec<_> = heads.iter().flat_map(|it| parted(&it.piece, next(at), columns, rules)).collect();
                rows.push((pieces, next(at)));
            }
        }
        if let Some((lowest, _)) = rows.last() {
            add_empty_columns(lowest, columns);
        }
        let all = &columns.all;
        let extents = all.iter().map(|column| column.outer.clone()).collect();
        let mut lower = PartialHeader {
            columns: all,
            labels: vec![Vec::new(); all.len()],
            keys: vec![String::new(); all.len()],
            extents,
            tops: vec![None; all.len()],
        };
        for (pieces, next) in rows.iter().rev() {
            let under: Vec<_> = pieces.iter().map(|piece| rules.under(piece, *next)).collect();
            lower.add(pieces, &under, columns.stub.end);
        }
        Self { columns: lower.labels, ..own }
    }

    /// Gives a table that has no labels of its own, or only a line across all its columns, those of the one above it.
    pub fn inherit(&mut self, above: &Self) {
        // Labels that cannot tell their columns apart are only the last lines of those above.
        let is_ambiguous = (1..self.columns.len()).any(|at| self.columns[..at].contains(&self.columns[at]));
        let ends_alike =
            above.columns.iter().zip(&self.columns).all(|(whole, own)| !own.is_empty() && whole.ends_with(own));
        if is_ambiguous && ends_alike && above.columns.len() == self.columns.len() {
            return self.columns.clone_from(&above.columns);
        }
        let mut own = self.columns.concat();
        own.dedup();
        if above.columns.len() != self.columns.len() || own.len() > 1 || (own.len() == 1 && self.columns.len() == 1) {
            return;
        }
        let is_replaced = |line: &String| !own.is_empty() && above.columns.iter().all(|label| label.contains(line));
        let label =
            |label: &Vec<String>| own.iter().chain(label.iter().filter(|it| !is_replaced(it))).cloned().collect();
        self.columns = above.columns.iter().map(label).collect();
        if self.stub.is_empty() {
            self.stub = above.stub.iter().filter(|line| words::is_scale(line)).cloned().collect();
        }
    }

    /// Returns the text of each label. That of the stub, which is the column of row labels, comes first.
    pub fn texts(&self) -> Vec<String> {
        let joined = |lines: &Vec<String>| {
            let mut text = String::new();
            lines.iter().for_each(|line| piece::append_line(&mut text, line));
            text
        };
        [&self.stub].into_iter().chain(&self.columns).map(joined).collect()
    }
}

/// The note of scale that `lines` open with, alone over the columns, and how many of them it takes.
fn scale_note(lines: &[Line], columns: &Columns) -> Option<(Piece, usize)> {
    let mut note: Option<Piece> = None;
    for (line, length) in lines.iter().zip(1..=3) {
        let [only] = columns.heads(line) else { break };
        let note = note.get_or_insert_with(|| Piece { text: String::new(), ..only.piece.clone() });
        piece::append_line(&mut note.text, only.text());
        if words::is_scale(&note.text) {
            return Some((note.clone(), length));
        } else if !note.text.starts_with('(') {
            break;
        }
    }
    None
}

/// The labels that a piece holds, where those of neighbouring columns nearly touch.
fn parted(piece: &Piece, next: f32, columns: &Columns, rules: &Rules) -> Vec<Piece> {
    let word = |left: f32| Piece { left, right: left + piece.size, y: piece.y, size: piece.size, ..Piece::default() };
    piece.split(|space, _, _| {
        let sides = [word(space.end - piece.size), word(space.start)];
        let [before, after] = sides.each_ref().map(|side| rules.under(side, next));
        let is_between = |pair: &[Column]| {
            pair[0].core.start < space.end
                && space.start < pair[1].core.end
                && pair[0].core.end < space.start + piece.size
        };
        (before.is_some() && after.is_some() && before != after)
            || (space.gap > LABEL_GAP && columns.all.windows(2).any(is_between))
    })
}

fn add_empty_columns(lowest: &[Piece], columns: &mut Columns) {
    let is_over = |piece: &Piece, column: &Column| overlap(&(piece.left..piece.right), &column.outer) > 0.0;
    for piece in lowest {
        let at = columns.all.partition_point(|column| column.outer.end < piece.left);
        let is_taken = |column: &Column| !is_over(piece, column) && lowest.iter().any(|other| is_over(other, column));
        if lowest.len() > columns.all.len() && columns.all.get(at).is_none_or(is_taken) {
            columns.all.insert(at, Column::of(&Entry::new(piece.clone())));
        }
    }
}

/// Whether the rule under a piece shows which columns that is about, and does not just run on past them.
fn is_own_rule(rule: &Rule, piece: &Piece, is_lowest: bool, stub_end: f32) -> bool {
    let is_centred = (rule.from.midpoint(rule.to) - piece.middle()).abs() < 0.12 * (rule.to - rule.from);
    let is_flush = (piece.left - rule.from).min(rule.to - piece.right) < 1.5 * piece.size;
    if rule.from < stub_end { !is_lowest } else { is_centred || is_flush }
}

impl PartialHeader<'_> {
    /// Adds the next line up. `under` has the rule under each of its pieces.
    fn add(&mut self, pieces: &[Piece], under: &[Option<Rule>], stub_end: f32) {
        let own: Vec<_> = pieces.iter().map(|piece| self.beneath(piece, pieces)).collect();
        let repeats = self.repeats();
        let is_unique =
            |piece: &Piece| pieces.iter().filter(|other| other.text.trim() == piece.text.trim()).count() == 1;
        let has_one_each = repeats.len() > 1
            && repeats.len() == pieces.len()
            && pieces.iter().all(is_unique)
            && repeats.iter().all(|run| run.len() > 1)
            && own.iter().zip(&repeats).all(|(own, run)| run.start <= own.start && own.end <= run.end);
        let mut spans: Vec<Range<usize>> = Vec::new();
        for (at, (piece, base)) in pieces.iter().zip(&own).enumerate() {
            let is_lowest = base.clone().all(|column| self.labels[column].is_empty());
            let is_shared = under.iter().filter(|other| **other == under[at]).count() > 1;
            let own_rule = under[at].filter(|rule| !is_shared && is_own_rule(rule, piece, is_lowest, stub_end));
            let may_group = self.is_year(base.start) || (self.is_repeated(base.start) && is_unique(piece));
            let free = spans.last().map_or(0, |last| last.end).min(base.start)
                ..own.get(at + 1).map_or(self.columns.len(), |next| next.start).max(base.end);
            let group =
                if has_one_each { repeats[at].clone() } else { self.centred(piece, base, free.clone(), usize::MAX) };
            // Years, and labels that other columns have too, need a group to say what they are about.
            let needs_group = group.clone().all(|it| self.is_year(it)) || group.clone().all(|it| self.is_repeated(it));
            let stacked = self
                .stacked(piece, base)
                .filter(|span| under[at].is_none() && (span.len() > 1 || !(may_group && needs_group)));
            let is_group = has_one_each || may_group || base.len() > 1 || (under[at].is_some() && !is_lowest);
            spans.push(match own_rule.and_then(|rule| self.along(&rule)).or(stacked) {
                Some(span) => span,
                None if is_group => group,
                None if is_lowest && pieces.len() > 1 => self.centred(piece, base, free, 2),
                None => base.clone(),
            });
        }
        for (piece, span) in pieces.iter().zip(spans) {
            if span.len() == 1 {
                self.extents[span.start] = union(&self.extents[span.start], &(piece.left..piece.right));
            }
            for column in span.clone() {
                let lines = &mut self.labels[column];
                // Two pieces of one line may share a column, and then keep their order.
                let is_level = self.tops[column].as_ref().is_some_and(|(top, _)| top.shares_row(piece));
                lines.insert(usize::from(is_level), piece.text.trim().to_owned());
                self.keys[column].extend(piece.text.chars().filter(|&c| c != ' ' && !script::is_raised(c)));
                self.tops[column] = Some((piece.clone(), span.clone()));
            }
        }
    }

    fn is_year(&self, column: usize) -> bool {
        Kind::of(&self.keys[column]) == Kind::Year
    }

    fn is_repeated(&self, column: usize) -> bool {
        let key = &self.keys[column];
        !key.is_empty() && self.keys.iter().filter(|other| *other == key).count() > 1
    }

    fn along(&self, rule: &Rule) -> Option<Range<usize>> {
        let is_in = |column: &Column| (rule.from..rule.to).contains(&column.core.start.midpoint(column.core.end));
        Some(self.columns.iter().position(is_in)?..self.columns.iter().rposition(is_in)? + 1)
    }

    /// The columns that a piece stands over more than the rest of its `line` does, or else those next to it.
    fn beneath(&self, piece: &Piece, line: &[Piece]) -> Range<usize> {
        let shared = |piece: &Piece, column: usize| overlap(&(piece.left..piece.right), &self.extents[column]);
        let is_own = |&column: &usize| {
            shared(piece, column) > 0.25 * piece.size
                && line.iter().all(|it| shared(it, column) <= shared(piece, column))
        };
        let count = self.columns.len();
        if let Some((first, last)) = (0..count).find(is_own).zip((0..count).rfind(is_own)) {
            return first..last + 1;
        }
        // Figures are set to the right of their label.
        let next = self.extents.iter().position(|extent| extent.end > piece.middle()).unwrap_or(count - 1);
        let is_between = next > 0 && !self.labels[next].is_empty() && piece.middle() < self.extents[next].start;
        let is_nearer = next > 0 && self.columns[next].figures < 0 && shared(piece, next - 1) > shared(piece, next);
        next - usize::from(is_between || is_nearer)..next + usize::from(!is_nearer)
    }

    /// The columns of the label that a piece is an upper line of.
    fn stacked(&self, piece: &Piece, base: &Range<usize>) -> Option<Range<usize>> {
        let is_aligned = |(below, span): &&(Piece, Range<usize>)| {
            let offsets = [below.left - piece.left, below.middle() - piece.middle(), below.right - piece.right];
            let covers = |column: usize| {
                let extent = &self.extents[column];
                (piece.left..piece.right).contains(&extent.start.midpoint(extent.end))
            };
            offsets.iter().any(|offset| offset.abs() < 0.6 * piece.size)
                && base.clone().all(|column| span.contains(&column) || !covers(column))
        };
        self.tops[base.clone()].iter().flatten().find(is_aligned).map(|(_, span)| span.clone())
    }

    /// The runs of columns after each of which a label comes again.
    fn repeats(&self) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for (at, label) in self.keys.iter().enumerate() {
            match runs.last_mut() {
                Some(run) if label.is_empty() || !self.keys[run.clone()].contains(label) => run.end += 1,
                _ => runs.push(at..at + 1),
            }
        }
        runs
    }

    /// The widest run of up to `most` columns, within `free` and around `base`, that a piece is in the middle of.
    fn centred(&self, piece: &Piece, base: &Range<usize>, free: Range<usize>, most: usize) -> Range<usize> {
        let is_centred = |run: &Range<usize>| {
            let (first, last) = (&self.extents[run.start], &self.extents[run.end - 1]);
            let pitch = (last.end - first.end) / (run.len() - 1) as f32;
            let labels = &self.keys[run.clone()];
            (first.start.midpoint(last.end) - piece.middle()).abs() < 0.3 * pitch
                && (1..labels.len()).all(|at| labels[at].is_empty() || !labels[..at].contains(&labels[at]))
        };
        let starts = free.start.max(base.start.saturating_sub(8))..=base.start;
        let runs = starts.flat_map(|start| (base.end..=free.end.min(base.end + 8)).map(move |end| start..end));
        runs.filter(|run| (2..=most).contains(&run.len()) && is_centred(run))
            .max_by_key(Range::len)
            .unwrap_or(base.clone())
    }
}

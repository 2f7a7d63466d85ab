//! Finds the tables among the lines of one column of text.

use std::ops::Range;

use super::columns::Columns;
use super::header;
use super::line::Line;
use super::rows::Body;
use super::rules::Rules;

pub struct FoundTable {
    pub columns: Columns,
    /// The indexes of the header's lines, which may be none. The body starts where they end.
    pub header: Range<usize>,
    pub end: usize,
    pub has_figures: bool,
}

/// Returns the tables in order. Tables of figures are looked for first, as they are the easiest to recognise.
pub fn all(lines: &[Line], rules: &Rules) -> Vec<FoundTable> {
    let (mut all, mut done) = (Vec::new(), 0);
    for table in search(lines, 0, rules, figures_at) {
        all.extend(search(&lines[..table.header.start], done, rules, words_at));
        done = table.end;
        all.push(table);
    }
    all.extend(search(lines, done, rules, words_at));
    all
}

/// Gives the table that has its first row at the end of a range. The lines in that range are free to be its header.
type Finder = fn(&[Line], Range<usize>, &Rules) -> Option<FoundTable>;

fn search(lines: &[Line], mut done: usize, rules: &Rules, finder: Finder) -> Vec<FoundTable> {
    let (mut all, mut at) = (Vec::new(), done);
    while at < lines.len() {
        let found = finder(lines, done..at, rules);
        (done, at) = found.as_ref().map_or((done, at + 1), |table| (table.end, table.end));
        all.extend(found);
    }
    all
}

fn figures_at(lines: &[Line], free: Range<usize>, rules: &Rules) -> Option<FoundTable> {
    let first = free.end;
    let (columns, length) = Columns::of_figures(&lines[first..], rules)?;
    let (mut header, mut end) = (header::find(lines, free.clone(), &columns, rules), first + length);
    let is_label = |line: &Line| columns.values(line).is_empty() && !columns.is_crossed_by(line);
    let body = Body::new(&lines[first..end], &columns, rules);
    end += usize::from(lines.get(end).is_some_and(|it| is_label(it) && body.continues(&lines[end - 1..end], it)));
    if header.is_empty() {
        // The table may open with the name of a group of rows, or with the start of a wrapped label.
        let opens = |&at: &usize| {
            let line = &lines[at];
            let is_aligned = line.first().left >= columns.stub.start - 2.0 * line.whole.size;
            is_label(line) && is_aligned && lines[at + 1].distance(line) < 1.8 && !line.ends_sentence()
        };
        header = free.rev().take(2).take_while(opens).last().map_or(header, |start| start..start);
    }
    let full_rows = |range: Range<usize>| lines[range].iter().filter(|line| !columns.values(line).is_empty()).count();
    let fewest = if columns.all.len() < 2 && header.is_empty() { 3 } else { 2 };
    (full_rows(header.start..end) >= fewest && full_rows(header.end..first) <= length).then_some(FoundTable {
        columns,
        header,
        end,
        has_figures: true,
    })
}

fn words_at(lines: &[Line], free: Range<usize>, rules: &Rules) -> Option<FoundTable> {
    let first = free.end;
    let (columns, length) = Columns::of_words(&lines[first..])?;
    // Only its type tells the header of such a table from its rows.
    let is_bold = |line: &Line| line.whole.bold;
    let body = (first..first + length).find(|&at| !is_bold(&lines[at])).unwrap_or(first);
    let header = header::find(lines, free.start..body, &columns, rules);
    let is_sure = !header.is_empty() && header.start <= first && first <= header.end;
    let header = if is_sure && lines[header.clone()].iter().all(is_bold) { header } else { first..first };
    Some(FoundTable { columns, header, end: first + length, has_figures: false })
}

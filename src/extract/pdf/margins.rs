//! Drops running headers and footers, page numbers and watermarks.

use std::collections::{HashMap, HashSet};

use super::page::{Frame, Page};
use super::piece::Piece;
use super::words;
use crate::text::static_pattern;

/// The share of a page's height, at the top and at the bottom, where running text may stand.
const MARGIN: f32 = 0.18;
/// Running text is at least this many ems from the body.
const CLEARANCE: f32 = 1.7;
const MOST_ROWS: usize = 3;
/// In ems. A wider piece is a line of running text.
const WIDEST_CELL: f32 = 18.0;

/// What stays the same from page to page.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    text: String,
    height: i32,
}

pub fn drop_running_text(pages: &mut [Page], body_size: f32) {
    let mut pages_with: HashMap<Signature, usize> = HashMap::new();
    for (number, page) in pages.iter().enumerate() {
        let pieces = page
            .frames
            .iter()
            .enumerate()
            .flat_map(|(at, frame)| candidates(frame, at, body_size).into_iter().map(|index| &frame.pieces[index]));
        for signature in pieces.flat_map(|piece| signatures(piece, number)).collect::<HashSet<_>>() {
            *pages_with.entry(signature).or_default() += 1;
        }
    }
    // Few pages are asked for, because the header of a book changes with each chapter.
    let enough = if pages.len() > 4 { 3 } else { 2 };
    let total = pages.len();
    for (number, page) in pages.iter_mut().enumerate() {
        for (at, frame) in page.frames.iter_mut().enumerate() {
            let mut running = candidates(frame, at, body_size);
            running.retain(|&index| {
                let piece = &frame.pieces[index];
                // A bold title over a few pages is theirs, and becomes a heading on the first.
                let is_title = piece.bold
                    && piece.size > 0.95 * body_size
                    && at == 0
                    && piece.y < frame.top.midpoint(frame.bottom)
                    && !piece.text.contains(char::is_numeric);
                let enough = if is_title { enough.max(total / 2) } else { enough };
                let repeats = signatures(piece, number)
                    .iter()
                    .any(|signature| pages_with.get(signature).is_some_and(|&count| count >= enough));
                let depth = (piece.y - frame.top).min(frame.bottom - piece.y);
                repeats || (is_lone_page_number(piece, frame) && depth < MARGIN * (frame.bottom - frame.top))
            });
            // What has the page's own text between it and the edge only happens to stand where it did before.
            let is_outside = |piece: &Piece, other: &Piece| {
                let middle = frame.top.midpoint(frame.bottom);
                (other.y - piece.y) * (piece.y - middle).signum() > piece.size
                    && other.size >= 0.95 * body_size
                    && other.bold
            };
            let kept: Vec<_> = (0..frame.pieces.len()).filter(|index| at == 0 && !running.contains(index)).collect();
            running.retain(|&index| {
                let piece = &frame.pieces[index];
                is_lone_page_number(piece, frame) || !kept.iter().any(|&other| is_outside(piece, &frame.pieces[other]))
            });
            if at > 0 || running.len() < frame.pieces.len() || !frame.tables.is_empty() {
                let mut indexes = 0..;
                frame.pieces.retain(|_| indexes.next().is_some_and(|index| running.binary_search(&index).is_err()));
            }
        }
    }
}

/// The indexes, in order, of the pieces that stand clear of the body at the top or the bottom.
fn candidates(frame: &Frame, direction: usize, body_size: f32) -> Vec<usize> {
    let pieces = &frame.pieces;
    if direction > 0 {
        // A little text across the page's main direction is a stamp or a watermark.
        return if pieces.len() <= MOST_ROWS { (0..pieces.len()).collect() } else { Vec::new() };
    }
    let margin = MARGIN * (frame.bottom - frame.top);
    let mut found = Vec::new();
    for edge in [frame.top, frame.bottom] {
        let depth = |index: usize| (pieces[index].y - edge).abs();
        let mut inwards: Vec<usize> = (0..pieces.len()).collect();
        inwards.sort_by(|&a, &b| depth(a).total_cmp(&depth(b)));
        let rows: Vec<&[usize]> = inwards.chunk_by(|&a, &b| pieces[a].shares_row(&pieces[b])).collect();
        let ends_margin = |&at: &usize| {
            let row = rows[at][0];
            // A page that was printed from the web has its number wherever its text ends.
            (depth(row) < margin || (at == 0 && edge == frame.bottom && is_lone_page_number(&pieces[row], frame)))
                && rows
                    .get(at + 1)
                    .is_none_or(|next| depth(next[0]) - depth(row) > CLEARANCE * pieces[row].size.min(body_size))
        };
        if let Some(last) = (0..rows.len().min(MOST_ROWS)).rfind(ends_margin) {
            // The widely spaced rows of a table have more cells than any header.
            let is_running = |&at: &usize| {
                (rows[at].len() <= 3 || pieces[rows[at][0]].size < body_size)
                    && !rows.get(at + 1).is_some_and(|next| shares_columns(pieces, rows[at], next))
            };
            found.extend((0..=last).take_while(is_running).flat_map(|at| rows[at]));
        }
    }
    found.retain(|&index: &usize| pieces[index].size < 1.3 * body_size && !words::is_scale(&pieces[index].text));
    found.sort_unstable();
    found.dedup();
    found
}

/// Whether two rows are of one table, as a header that each page repeats is with the row below it.
fn shares_columns(pieces: &[Piece], row: &[usize], next: &[usize]) -> bool {
    let is_in_column = |&index: &usize| {
        let (own, mut others) = (&pieces[index], next.iter().map(|&other| &pieces[other]));
        others.any(|other| own.left < other.right + own.size && other.left < own.right + own.size)
    };
    let is_near = (pieces[row[0]].y - pieces[next[0]].y).abs() < 3.0 * pieces[row[0]].size;
    let is_alike = (pieces[row[0]].size - pieces[next[0]].size).abs() < 0.25 * pieces[next[0]].size;
    let is_cell = |&index: &usize| pieces[index].width() < WIDEST_CELL * pieces[index].size;
    let cells = next.iter().filter(|it| is_cell(it)).count();
    row.len() > 1 && cells > 1 && is_near && is_alike && (row.iter().all(is_in_column) || row.len() == next.len())
}

/// The text as it is, and with each of its numbers in turn counted from the page's own.
fn signatures(piece: &Piece, page: usize) -> Vec<Signature> {
    let numbers = static_pattern!("[0-9]+");
    let text = piece.text.trim();
    let mut texts = vec![text.to_owned()];
    if !text.ends_with(['.', '。']) {
        // A long number after words names its page, as those of a batch of invoices do.
        let is_name = |it: &regex::Match| it.len() >= 4 && text[..it.start()].contains(char::is_alphabetic);
        let is_paged = static_pattern!(r"(?i)\bpage\b|页").is_match(text);
        texts.extend(numbers.find_iter(text).take(16).filter(|it| is_paged || !is_name(it)).filter_map(|number| {
            let offset = i64::from(number.as_str().parse::<u32>().ok()?) - page as i64;
            Some(format!("{}\0{offset}\0{}", &text[..number.start()], &text[number.end()..]))
        }));
    }
    let height = if text.parse::<u32>().is_ok() { 0 } else { (piece.y / 4.0).round() as i32 };
    texts.into_iter().skip(usize::from(height == 0)).map(|text| Signature { text, height }).collect()
}

fn is_lone_page_number(piece: &Piece, frame: &Frame) -> bool {
    let page_number =
        static_pattern!(r"^[-–— ]*(?:[Pp]age |第 ?)?(?:[0-9]{1,3}|[ivx]{1,6})(?: ?(?:of|/) ?[0-9]+)?[-–— 页]*$");
    let is_outermost =
        |sign: f32| frame.pieces.iter().filter(|other| (other.y - piece.y) * sign > -piece.size).count() == 1;
    page_number.is_match(&piece.text) && (is_outermost(1.0) || is_outermost(-1.0))
}

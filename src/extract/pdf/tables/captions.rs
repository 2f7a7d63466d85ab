//! What a table takes from the text around it: its title, its scale, and its header on a later page.

use crate::extract::pdf::flow::{Element, Paragraph};
use crate::extract::pdf::{prose, words};
use crate::extract::table::{Grid, Row};
use crate::extract::tidy;
use crate::text::{script, static_pattern};

/// A longer title loses its middle, as every passage of its table repeats it.
const TITLE_CHARS: usize = 118;
/// How many paragraphs above a table its scale may be noted.
const FARTHEST_SCALE: usize = 3;

pub fn add_captions(pages: &mut [Vec<Element>]) {
    let mut standing = StandingScale::default();
    for page in pages {
        for at in 0..page.len() {
            let (before, [element, after @ ..]) = page.split_at_mut(at) else { continue };
            match element {
                Element::Paragraph(paragraph) => standing.meet(paragraph, before.last(), after.first()),
                Element::Table(grid) => {
                    let mut lines = caption(grid, before);
                    lines.extend(standing.note.clone().filter(|_| lacks_scale(grid, &lines)));
                    grid.caption = (!lines.is_empty()).then(|| lines.join("\n"));
                }
            }
        }
    }
}

/// A scale that is noted once under a title, for all the sections that follow it.
#[derive(Default)]
struct StandingScale {
    note: Option<String>,
    /// The level of the first of those sections.
    level: Option<usize>,
}

impl StandingScale {
    fn meet(&mut self, own: &Paragraph, before: Option<&Element>, after: Option<&Element>) {
        let is_over_heading = after.and_then(Element::paragraph).is_some_and(|it| it.level.is_some());
        if is_over_heading
            && before.and_then(Element::paragraph).is_some_and(|it| it.bold)
            && words::is_scale(&own.text)
        {
            *self = Self { note: Some(own.text.clone()), level: None };
        } else if own.level.is_some_and(|level| level < *self.level.get_or_insert(level)) {
            self.note = None;
        }
    }
}

/// Whether a table has sums of money, and says nowhere what scale they are in.
fn lacks_scale(grid: &Grid, caption: &[String]) -> bool {
    let cells = || grid.rows.iter().flat_map(Row::texts);
    cells().any(|cell| static_pattern!(r"^\(?\p{Sc}").is_match(cell))
        && !cells().chain(caption.iter().map(String::as_str)).any(|text| words::scale().is_match(text))
}

/// The title and the scale that stand right above a table.
fn caption(grid: &Grid, before: &[Element]) -> Vec<String> {
    if let Some(Element::Table(above)) = before.last() {
        // A table that is too wide for its page is set in parts, which open with the same label.
        let is_part = grid
            .rows
            .iter()
            .zip(&above.rows)
            .take(2)
            .any(|(a, b)| a.cell(0).text().is_some() && a.cell(0) == b.cell(0));
        return above.caption.iter().filter(|_| is_part).flat_map(|it| it.lines().map(str::to_owned)).collect();
    }
    let above: Vec<_> = before.iter().rev().map_while(Element::paragraph).take(FARTHEST_SCALE).collect();
    let is_note = |it: &Paragraph| words::is_scale(&it.text) || (it.text.starts_with('(') && it.text.ends_with(')'));
    let title = above.iter().find(|it| !is_note(it)).filter(|it| !it.text.starts_with(script::is_raised));
    let title = title.and_then(|it| Some(shortened(&tidy::one_line(prose::sentences(&it.text).last()?))));
    // A scale within a paragraph is for the table only if that paragraph leads into it.
    let mut notes = above.iter().enumerate().filter(|(at, it)| *at == 0 || it.lines <= 2);
    let scale = notes.find_map(|(_, it)| Some(tidy::one_line(words::scale().find_iter(&it.text).last()?.as_str())));
    let scale = scale.filter(|scale| title.as_ref().is_none_or(|title| !title.contains(scale)));
    title.into_iter().chain(scale).collect()
}

fn shortened(title: &str) -> String {
    if title.chars().count() <= TITLE_CHARS {
        return title.to_owned();
    }
    let offset = |count: usize| title.char_indices().nth(count).map_or(0, |(at, _)| at);
    let (start, end) =
        (&title[..offset(TITLE_CHARS * 2 / 3)], &title[offset(title.chars().count() + 3 - TITLE_CHARS / 3)..]);
    format!("{} … {}", start.rsplit_once(' ').map_or(start, |it| it.0), end.split_once(' ').map_or(end, |it| it.1))
}

/// Gives each table that runs on from the page before its header and its caption again.
pub fn carry_headers(pages: &mut [Vec<Element>]) {
    for at in 1..pages.len() {
        let ([.., before], [page, ..]) = pages.split_at_mut(at) else { continue };
        let is_footnote = |it: &Paragraph| it.text.starts_with(|c| script::is_raised(c) || c == '*');
        let last = before.iter().rfind(|it| !it.paragraph().is_some_and(is_footnote));
        let first = page.iter_mut().find(|it| !it.paragraph().is_some_and(|it| words::continued().is_match(&it.text)));
        if let (Some(Element::Table(open)), Some(Element::Table(grid))) = (last, first) {
            carry(open, grid);
        }
    }
}

fn carry(open: &Grid, grid: &mut Grid) {
    let header = open.tables().last().map(|table| table.header.to_vec()).unwrap_or_default();
    let Some(labels) = header.last().filter(|labels| labels.cells.len() == grid.width()) else { return };
    let is_repeated = grid.rows.iter().take(header.len()).any(|row| row.cells == labels.cells);
    let lacks_header = grid.header_rows.unwrap_or(0) == 0 && !grid.opens_with_header(&header);
    if is_repeated || lacks_header {
        grid.caption = open.caption.clone();
    }
    if lacks_header {
        grid.header_rows = Some(header.len());
        grid.rows.splice(..0, header);
    }
}

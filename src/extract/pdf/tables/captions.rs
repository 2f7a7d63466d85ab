//! What a table takes from the text around it: its title, its scale, and its header on a later page.

use crate::extract::pdf::flow::{Element, Paragraph};
use crate::extract::pdf::{prose, words};
use crate::extract::table::Grid;
use crate::text::script;

/// A longer title loses its middle, as every passage of its table repeats it.
const TITLE_CHARS: usize = 118;
/// How many paragraphs above a table its scale may be noted.
const FARTHEST_SCALE: usize = 3;

pub fn add_captions(pages: &mut [Vec<Element>]) {
    for page in pages {
        for at in 0..page.len() {
            let (before, [Element::Table(grid), ..]) = page.split_at_mut(at) else { continue };
            if let Some(Element::Table(above)) = before.last() {
                grid.caption = above.caption.clone();
                continue;
            }
            let above: Vec<_> = before.iter().rev().map_while(Element::paragraph).take(FARTHEST_SCALE).collect();
            let is_note =
                |it: &Paragraph| words::is_scale(&it.text) || (it.text.starts_with('(') && it.text.ends_with(')'));
            let title = above.iter().find(|it| !is_note(it)).filter(|it| !it.text.starts_with(script::is_raised));
            let title = title.map(|it| shortened(prose::sentences(&it.text).last().unwrap_or(&"").trim()));
            // A scale within a paragraph is for the table only if that paragraph leads into it.
            let notes = above.iter().enumerate().filter(|(at, it)| *at == 0 || it.lines <= 2);
            let scale = notes.filter_map(|(_, it)| Some(words::scale().find_iter(&it.text).last()?.as_str())).next();
            let scale = scale.filter(|scale| title.as_ref().is_none_or(|title| !title.contains(scale)));
            let lines: Vec<_> = title.as_deref().into_iter().chain(scale).collect();
            grid.caption = (!lines.is_empty()).then(|| lines.join("\n"));
        }
    }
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

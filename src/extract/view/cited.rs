//! Finds where a passage stands among the runs of text on a page.

use std::collections::HashMap;

use crate::extract::raster::Run;

/// So many letters in a row seldom stand twice on a page by chance.
const TELLING_RUN: usize = 12;
/// More rows than a page has.
const MOST_ROWS: usize = 200;
/// The most lines that the cells of one row wrap to.
const TALLEST_ROW: usize = 12;
/// How much of a run has to be in a row to be a part of it, and how alike the parts and the row then have to be.
const LEAST_SHARE: f32 = 0.8;
const LEAST_LIKENESS: f32 = 0.6;

pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// The rows of a table differ in a few figures, and a file may hold their cells in any order. So each is given the one
/// place where it fits best, while prose is marked wherever its words stand.
pub fn runs<'a>(runs: &'a [Run], passage: &str) -> Vec<&'a Run> {
    let (rows, prose): (Vec<_>, Vec<_>) = passage.lines().partition(|line| line.starts_with('|'));
    let (mut cited, mut lines) = (of_prose(runs, &letters(&prose.concat())), lines(runs));
    for row in rows.into_iter().take(MOST_ROWS) {
        cited.extend(take_row(&mut lines, &letters(row)));
    }
    cited
}

/// The runs that are mostly part of the passage. Single words say too little, so their neighbours are read with them.
fn of_prose<'a>(runs: &'a [Run], passage: &str) -> Vec<&'a Run> {
    let page: Vec<char> = runs.iter().flat_map(|(text, _)| text.chars()).filter(|c| c.is_alphanumeric()).collect();
    let (width, mut is_cited) = (passage.chars().count().clamp(1, TELLING_RUN), vec![false; page.len()]);
    for (at, _) in page.windows(width).enumerate().filter(|(_, run)| passage.contains(&String::from_iter(*run))) {
        is_cited[at..at + width].fill(true);
    }
    let mut is_cited = is_cited.into_iter();
    let is_mostly_cited = |(text, _): &&Run| {
        let length = letters(text).chars().count();
        let count = is_cited.by_ref().take(length).filter(|it| *it).count();
        count > 0 && (count * 3 >= length * 2 || count * 3 >= passage.chars().count() * 2)
    };
    runs.iter().filter(is_mostly_cited).collect()
}

/// The runs that stand level with each other, from the top and from the left, however the page is turned.
fn lines(runs: &[Run]) -> Vec<Vec<&Run>> {
    let Some((_, [[x, y], [to_x, to_y], ..])) = runs.iter().max_by_key(|(text, _)| text.len()) else {
        return Vec::new();
    };
    let along = |[a, b]: [f32; 2]| a * (to_x - x) + b * (to_y - y);
    let down = |[a, b]: [f32; 2]| b * (to_x - x) - a * (to_y - y);
    let middle = |(_, outline): &Run| down(outline[0]).midpoint(down(outline[3]));
    let mut sorted: Vec<_> = runs.iter().filter(|(text, _)| text.contains(char::is_alphanumeric)).collect();
    sorted.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
    let mut lines: Vec<_> = sorted.chunk_by(|above, run| middle(run) <= down(above.1[3])).map(<[_]>::to_vec).collect();
    lines.iter_mut().for_each(|line| line.sort_by(|a, b| along(a.1[0]).total_cmp(&along(b.1[0]))));
    lines
}

/// Takes the runs of the few lines that are most like the row, so that a second row of the same words finds its own.
fn take_row<'a>(lines: &mut [Vec<&'a Run>], row: &str) -> Vec<&'a Run> {
    let wanted = pairs(row);
    let is_part = |(text, _): &Run| {
        let (text, own) = (letters(text), pairs(&letters(text)));
        row.contains(&text) || shared(&own, &wanted) >= LEAST_SHARE * count(&own)
    };
    let text_of = |line: &Vec<&Run>| line.iter().filter(|run| is_part(run)).map(|(text, _)| letters(text)).collect();
    let texts: Vec<String> = lines.iter().map(text_of).collect();
    let (mut best, mut band) = (LEAST_LIKENESS, 0..0);
    for height in 1..=TALLEST_ROW {
        for (first, texts) in texts.windows(height).enumerate().filter(|(_, texts)| !texts[0].is_empty()) {
            let found = pairs(&texts.concat());
            let likeness = 2.0 * shared(&found, &wanted) / (count(&found) + count(&wanted));
            if likeness > best {
                (best, band) = (likeness, first..first + height);
            }
        }
    }
    lines[band].iter_mut().flat_map(|line| line.extract_if(.., |run| is_part(run)).collect::<Vec<_>>()).collect()
}

type Pairs = HashMap<[char; 2], usize>;

/// How often each letter follows each other one. The first follows a space.
fn pairs(letters: &str) -> Pairs {
    let mut pairs = Pairs::new();
    for (before, letter) in [' '].into_iter().chain(letters.chars()).zip(letters.chars()) {
        *pairs.entry([before, letter]).or_default() += 1;
    }
    pairs
}

fn count(pairs: &Pairs) -> f32 {
    pairs.values().sum::<usize>() as f32
}

fn shared(a: &Pairs, b: &Pairs) -> f32 {
    a.iter().filter_map(|(pair, times)| Some(times.min(b.get(pair)?))).sum::<usize>() as f32
}

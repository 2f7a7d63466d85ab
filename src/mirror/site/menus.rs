//! Finds the menus and footers that have no markup of their own, by their repetition on most pages.

use std::collections::{HashMap, HashSet};

use crate::document::{Block, Content, Place, Region};
use crate::text::terms;

const MIN_PAGES: usize = 3;
/// In the middle of a page, fewer repeated lines than this are part of its template, such as "Parameters", and are
/// kept.
const MIN_INNER_MENU_LINES: usize = 4;

/// The lines that could be a menu's. The edges of code and tables are the same everywhere.
pub fn lines(text: &str) -> Vec<u32> {
    let mut ids: Vec<_> = text.lines().filter_map(id).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

fn id(line: &str) -> Option<u32> {
    (!line.trim().is_empty() && !line.starts_with(['`', '|'])).then(|| terms::id(line.trim()))
}

/// The lines that two thirds of the pages have.
pub fn common<'a>(pages: impl Iterator<Item = &'a [u32]>) -> HashSet<u32> {
    let (mut counts, mut all) = (HashMap::<u32, usize>::new(), 0);
    for lines in pages.filter(|lines| !lines.is_empty()) {
        lines.iter().for_each(|line| *counts.entry(*line).or_default() += 1);
        all += 1;
    }
    counts.into_iter().filter(|(_, count)| *count >= MIN_PAGES && count * 3 >= all * 2).map(|(line, _)| line).collect()
}

/// Keeps the runs of common lines out of passages. `common` is in order.
pub fn set_menus_aside(content: &mut Content, common: &[u32]) {
    let (mut lines, mut start, mut is_code) = (Vec::new(), 0, false);
    for line in content.text.split_inclusive('\n').take_while(|_| !common.is_empty()) {
        is_code ^= line.starts_with("```");
        let is_common = !is_code && id(line).is_some_and(|id| common.binary_search(&id).is_ok());
        lines.extend((!line.trim().is_empty()).then_some((start, is_common, line.starts_with('#'))));
        start += line.len();
    }
    let runs: Vec<_> = lines.chunk_by(|a, b| a.1 == b.1).collect();
    for (at, run) in runs.iter().enumerate().filter(|(_, run)| run[0].1 && runs.len() > 1) {
        let is_menu = run.iter().filter(|(.., is_heading)| !is_heading).count() >= MIN_INNER_MENU_LINES;
        if at == 0 || at + 1 == runs.len() || is_menu {
            content.regions.push(Region { start: run[0].0, place: Place::Aside });
            content.regions.extend(runs.get(at + 1).map(|next| Region { start: next[0].0, place: Place::Unlocated }));
        }
    }
    // No block may cross the edge of a menu. If one does, the blocks are dropped, and the text is parsed again region
    // by region.
    let is_inside_block = |it: &Region| {
        Block::overlapping(&content.blocks, &(it.start..it.start + 1)).iter().any(|block| block.range.start < it.start)
    };
    if content.regions.iter().any(is_inside_block) {
        content.blocks.clear();
    }
}

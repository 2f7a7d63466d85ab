//! Which heading is inside which.
//!
//! The file's own levels come first. Then a numbered section lasts until the next number, whatever its type.
//! Only the rest is told by how prominent each heading looks.

use std::collections::{HashMap, HashSet};

use super::numbering::Number;

/// How much a heading stands out. The fields are compared in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Prominence {
    /// In half points.
    pub size: u32,
    /// Whether a contents page names it.
    pub is_listed: bool,
    pub is_bold: bool,
    pub is_upright: bool,
    pub is_capitals: bool,
    /// Whether it shows that the next heading, which otherwise looks the same, is inside it.
    pub leads: bool,
}

pub struct Heading {
    pub prominence: Prominence,
    pub number: Option<Number>,
    /// The level that bookmarks or tags give it.
    pub declared: Option<usize>,
    /// Whether it is on or before the first contents page, where headings are about no later section.
    pub is_front_matter: bool,
}

/// The level of each heading, from 1.
pub fn levels(headings: &[Heading]) -> Vec<usize> {
    let previous = previous_in_series(headings);
    let has_next: HashSet<usize> = previous.iter().flatten().copied().collect();
    let series = |at: usize| {
        let number = headings[at].number.as_ref().filter(|_| previous[at].is_some() || has_next.contains(&at));
        number.map(|number| number.series.as_str())
    };
    // What has been seen inside a series, which is then also inside the last section of it.
    let mut seen_inside = HashSet::new();
    let kind = |at: usize| series(at).ok_or(Prominence { leads: false, ..headings[at].prominence });
    let mut open: Vec<usize> = Vec::new();
    let level = |(at, heading): (usize, &Heading)| {
        if let Some(depth) = open.iter().position(|&it| Some(it) == previous[at]).filter(|_| heading.declared.is_none())
        {
            open.truncate(depth);
        }
        let contains = |outer_at: usize| {
            let outer = &headings[outer_at];
            let numbers = heading.number.as_ref().zip(outer.number.as_ref());
            match (outer.declared, heading.declared) {
                _ if outer.is_front_matter && !heading.is_front_matter => false,
                (Some(outer), Some(own)) => outer < own,
                (None, Some(_)) => outer_at == 0 && outer.prominence.size > heading.prominence.size,
                _ if numbers.is_some_and(|(own, outer)| own.is_within(outer)) => true,
                _ if series(at).is_some() && series(at) == series(outer_at) => {
                    outer.prominence.size > heading.prominence.size
                }
                (Some(_), None) => outer.prominence.size >= heading.prominence.size,
                _ if series(at).is_some_and(|own| seen_inside.contains(&(own, kind(outer_at))))
                    && series(outer_at).is_none_or(|outer| !seen_inside.contains(&(outer, kind(at)))) =>
                {
                    false
                }
                _ if has_next.contains(&outer_at) => true,
                _ if series(outer_at).is_some_and(|outer| seen_inside.contains(&(outer, kind(at)))) => true,
                _ if series(at).is_some() => outer.prominence.size > heading.prominence.size,
                _ => outer.prominence > heading.prominence,
            }
        };
        while open.pop_if(|outer| !contains(*outer)).is_some() {}
        seen_inside.extend(open.iter().filter_map(|&outer| Some((series(outer)?, kind(at)))));
        open.push(at);
        open.len()
    };
    headings.iter().enumerate().map(level).collect()
}

/// For each heading, the one that it is numbered after.
fn previous_in_series(headings: &[Heading]) -> Vec<Option<usize>> {
    let mut latest: HashMap<(&str, u32), Vec<usize>> = HashMap::new();
    let mut previous = Vec::new();
    for (at, heading) in headings.iter().enumerate() {
        previous.push(heading.number.as_ref().filter(|_| !heading.is_front_matter).and_then(|number| {
            // A list inside a section may use the section's own kind of number.
            let runs = latest.entry((&number.series, heading.prominence.size)).or_default();
            let is_before = |&it: &usize| headings[it].number.as_ref().is_some_and(|earlier| number.follows(earlier));
            let found = runs.iter().rposition(is_before).map(|run| runs.split_off(run)[0]);
            runs.drain(..runs.len().saturating_sub(2));
            runs.push(at);
            found
        }));
    }
    previous
}

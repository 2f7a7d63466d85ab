//! Finds the document that a question names, by its file's name or its title.

use std::collections::HashSet;
use std::ops::Range;

use super::Library;
use crate::context::Context;
use crate::error::Result;
use crate::search::recency;
use crate::search::words;
use crate::store::selection::Name;
use crate::text::terms;

/// Words that may be no name at all have to be this much of one.
const CONVINCING_SHARE: f32 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// The words can only be a document's name, as after "according to".
    Sure,
    /// They may be a topic or a place, as after "in the".
    Possible,
}

/// A question that is put to one document.
pub struct Scoped {
    pub path: String,
    /// Without the document's name.
    pub question: String,
}

impl Library {
    /// The paths of the documents that `name` fits best.
    pub fn called(&self, context: &Context, name: &str, naming: Naming) -> Result<Vec<String>> {
        let paths = |names: Vec<Name>| called(&names, name, naming).into_iter().map(|it| it.path.clone()).collect();
        Ok(self.collections.view(context, |view| view.names().map(paths))?.unwrap_or_default())
    }

    /// The path of the document that "the latest meeting" means, if the question is about all of it.
    pub fn latest(&self, context: &Context, question: &str) -> Result<Option<String>> {
        let newest = self.collections.view(context, |view| recency::newest(view, question))?.flatten();
        Ok(newest.filter(|it| it.is_general).map(|it| it.document.file.path))
    }

    pub fn scoped(&self, context: &Context, question: &str) -> Result<Option<Scoped>> {
        let frames = [(words::cited_document(), Naming::Sure), (words::placed_document(), Naming::Possible)];
        let framed = frames.into_iter().flat_map(|(forms, naming)| forms.iter().map(move |form| (form, naming)));
        let framed: Vec<_> =
            framed.flat_map(|(form, naming)| form.captures_iter(question).map(move |it| (it, naming))).collect();
        let has_file = question
            .match_indices('.')
            .any(|(at, _)| question[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic()));
        if framed.is_empty() && !has_file {
            return Ok(None);
        }
        let names = self.collections.view(context, |view| view.names())?.unwrap_or_default();
        let by_frame = framed.iter().find_map(|(found, naming)| match called(&names, &found["it"], *naming)[..] {
            [only] => Some((only, found.get_match().range())),
            _ => None,
        });
        Ok(by_frame.or_else(|| by_file_name(&names, question)).map(|(name, frame)| {
            let (before, after) = (question[..frame.start].trim_end(), question[frame.end..].trim_start());
            let gap = if after.starts_with(|c: char| c.is_ascii_alphanumeric()) { " " } else { "" };
            let rest = format!("{before}{gap}{after}");
            Scoped {
                path: name.path.clone(),
                question: rest.trim_start_matches([' ', ',', ':', '，', '：']).to_owned(),
            }
        }))
    }
}

/// The one document whose path, or an ending of it, stands in `text`, and where it stands.
fn by_file_name<'a>(names: &'a [Name], text: &str) -> Option<(&'a Name, Range<usize>)> {
    let lower = text.to_ascii_lowercase();
    let is_edge = |c: Option<char>| c.is_none_or(|c| !c.is_ascii_alphanumeric() && !"_-/".contains(c));
    let place = |name: &'a Name| {
        let path = name.path.to_ascii_lowercase();
        let endings = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1)).map(|at| &path[at..]);
        let is_whole = |found: &Range<usize>| {
            is_edge(lower[..found.start].chars().next_back()) && is_edge(lower[found.end..].chars().next())
        };
        let mut all = endings.flat_map(|ending| lower.match_indices(ending).map(|(at, text)| at..at + text.len()));
        all.find(is_whole).filter(|found| lower[found.clone()].contains('.')).map(|found| (name, found))
    };
    let mut places: Vec<_> = names.iter().filter_map(place).collect();
    places.sort_by_key(|(_, place)| place.len());
    let (name, place) = places.pop()?;
    // A question about two files is put to neither alone.
    places.iter().all(|(_, other)| other.end == place.end && other.start > place.start).then_some((name, place))
}

/// Those whose file name or title has every word of `name`, and the fewest others.
pub fn called<'a>(names: &'a [Name], name: &str, naming: Naming) -> Vec<&'a Name> {
    let name = name.trim().trim_matches(['"', '\'', '`', '“', '”', '《', '》', '「', '」']);
    if let Some((only, _)) = by_file_name(names, name).filter(|(_, place)| place.len() == name.len()) {
        return vec![only];
    }
    let set = |text: &str| -> HashSet<String> {
        let is_own = |term: &String| !term.contains(['-', '.']) && !term.contains(terms::is_stop_character);
        terms::of(text).into_iter().filter(is_own).collect()
    };
    // "The leave policy" is the document called Leave.
    let (all, needed) = (set(name), set(&words::document_noun().replace_all(name, " ")));
    let needed = if needed.is_empty() { &all } else { &needed };
    let share = |held: &Name| {
        let file = held.path.rsplit('/').next().unwrap_or_default();
        let [stem, title] =
            [file.rsplit_once('.').map_or(file, |(stem, _)| stem), held.title.as_deref().unwrap_or_default()].map(set);
        let share = |own: &HashSet<String>| own.intersection(&all).count() as f32 / own.len().max(1) as f32;
        let is_held = !needed.is_empty() && needed.iter().all(|term| stem.contains(term) || title.contains(term));
        if is_held { share(&stem).max(share(&title)) } else { 0.0 }
    };
    let shares: Vec<f32> = names.iter().map(share).collect();
    let least = if naming == Naming::Sure { f32::EPSILON } else { CONVINCING_SHARE };
    let best = shares.iter().copied().fold(least, f32::max);
    names.iter().zip(shares).filter(|(_, share)| *share >= best).map(|(name, _)| name).collect()
}

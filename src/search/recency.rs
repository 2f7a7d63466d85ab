//! Takes "the latest meeting" to mean the newest dated document that is called one.

use std::collections::HashSet;

use super::keywords::without_frames;
use super::words;
use crate::collection::View;
use crate::error::Result;
use crate::store::documents::DocumentRow;
use crate::text::language::Language;
use crate::text::terms;

pub struct Newest {
    pub document: DocumentRow,
    /// The query without its words of recency.
    pub question: String,
    /// Whether it asks about the document as a whole.
    pub is_general: bool,
}

pub fn newest(view: &View, query: &str) -> Result<Option<Newest>> {
    let Some((cue, subject)) = cue(query) else { return Ok(None) };
    let subject: HashSet<_> = terms::of(subject).into_iter().collect();
    let dated = view.names()?.into_iter().filter(|name| name.is_dated).map(|name| view.document(name.key));
    let shared = |row: DocumentRow| (name_terms(&row).intersection(&subject).count(), row);
    let mut called = dated.map(|row| row.map(shared)).collect::<Result<Vec<_>>>()?;
    let closest = called.iter().map(|(shared, _)| *shared).max().unwrap_or(0);
    called.retain(|(shared, _)| *shared == closest && closest > 0);
    let language = Language::of(query);
    let order = |row: &DocumentRow| (row.date, row.title.as_deref().map(Language::of) == Some(language));
    let is_choice = called.len() > 1;
    let Some(document) = called.into_iter().map(|(_, row)| row).max_by_key(order).filter(|_| is_choice) else {
        return Ok(None);
    };
    let question = format!("{}{}", &query[..cue.start], &query[cue.end..]);
    let mut general = name_terms(&document);
    general.extend(words::gist().split('|').flat_map(terms::of));
    let is_pair = |term: &String| !term.is_ascii() && term.chars().count() == 2;
    let is_general = terms::of(&without_frames(&question)).iter().all(|term| general.contains(term) || is_pair(term));
    Ok(Some(Newest { document, question, is_general }))
}

fn name_terms(row: &DocumentRow) -> HashSet<String> {
    terms::of(&format!("{} {}", row.file.path, row.title.as_deref().unwrap_or_default())).into_iter().collect()
}

/// Where the words of recency are, and the few words after them that say what is meant.
fn cue(query: &str) -> Option<(std::ops::Range<usize>, &str)> {
    let found = words::latest().iter().find_map(|form| form.captures(query))?;
    let after = found.name("it")?.as_str();
    let words = after.split_inclusive(' ').take_while(|word| !terms::of(word).is_empty());
    Some((found.name("cue")?.range(), &after[..words.map(str::len).sum()]))
}

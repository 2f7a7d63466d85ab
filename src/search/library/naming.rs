//! Finds the document that a question names, by its file's name, its title or what it calls itself.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::Library;
use crate::collection::View;
use crate::context::Context;
use crate::error::Result;
use crate::search::recency;
use crate::search::words;
use crate::store::selection::Name;
use crate::text::{static_pattern, terms};

/// Words that may be no name at all have to be this much of one.
const CONVINCING_SHARE: f32 = 0.6;
/// The share that a Chinese name needs if a word is left out, which also removes the pairs of characters around it.
const SHORTENED_SHARE: f32 = 0.5;
/// The most documents that are opened to see what they call themselves.
const OPENED: usize = 8;
/// The most words of a name that may be missing from a document's path and title.
const MOST_MISSING: usize = 2;
/// A document says what it is in so much of its start, above its first sentence.
const COVER_BYTES: usize = 300;
/// A document says what kind it is after "this", as in "this lease". This many of the commonest such words count.
const KINDS: usize = 6;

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
    /// The question without the document's name.
    pub question: String,
}

impl Library {
    /// The paths of the documents that `name` fits best.
    pub fn called(&self, context: &Context, name: &str, naming: Naming) -> Result<Vec<String>> {
        let paths = self.collections.view(context, |view| match view.find(name) {
            Ok(Some(row)) => Ok(vec![row.file.path]),
            _ => Ok(called(view, &view.names()?, name, naming)?.into_iter().map(|it| it.path.clone()).collect()),
        });
        Ok(paths?.unwrap_or_default())
    }

    /// The path of the context's one document, if it has no other.
    pub fn only_document(&self, context: &Context) -> Result<Option<String>> {
        let names = self.collections.view(context, |view| {
            if context.criteria.is_empty() && view.build().documents != 1 { Ok(Vec::new()) } else { view.names() }
        })?;
        Ok(names.filter(|names| names.len() == 1).and_then(|mut names| names.pop()).map(|name| name.path))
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
        let named = self.collections.view(context, |view| {
            let names = view.names()?;
            for (found, naming) in &framed {
                if let [only] = called(view, &names, &found["it"], *naming)?[..] {
                    return Ok(Some((only.clone(), found.get_match().range())));
                }
            }
            Ok(by_file_name(&names, question).map(|(name, place)| (name.clone(), place)))
        })?;
        Ok(named.flatten().map(|(name, frame)| {
            let (before, after) = (question[..frame.start].trim_end(), question[frame.end..].trim_start());
            let gap = if after.starts_with(|c: char| c.is_ascii_alphanumeric()) { " " } else { "" };
            let rest = format!("{before}{gap}{after}");
            Scoped { path: name.path, question: rest.trim_start_matches([' ', ',', ':', '，', '：']).to_owned() }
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

/// A word of a name. `10K` also stands for `10` and `K`.
struct Word {
    whole: String,
    pieces: Vec<String>,
}

impl Word {
    fn all(text: &str) -> Vec<Self> {
        let is_own = |term: &String| !term.contains(['-', '.']) && !term.contains(terms::is_stop_character);
        let word = |whole: String| {
            let runs = static_pattern!("[0-9]+|[a-z]+").find_iter(&whole).flat_map(|run| terms::of(run.as_str()));
            let pieces = Some(runs.collect::<Vec<_>>()).filter(|pieces| pieces.len() > 1).unwrap_or_default();
            Self { whole, pieces }
        };
        terms::of(&static_pattern!("([0-9]{4})年").replace_all(text, "$1 "))
            .into_iter()
            .filter(is_own)
            .map(word)
            .collect()
    }

    fn is_among(&self, words: &[Self]) -> bool {
        let is_held = |term: &String| words.iter().any(|it| it.whole == *term || it.pieces.contains(term));
        is_held(&self.whole) || (!self.pieces.is_empty() && self.pieces.iter().all(is_held))
    }

    /// One letter may differ in a long word, as in "licence" and "license".
    fn is_like_any(&self, words: &[String]) -> bool {
        let slips = usize::from(self.whole.len() >= 6 && self.whole.chars().all(|c| c.is_ascii_alphabetic()));
        words.iter().any(|other| strsim::levenshtein(&self.whole, other) <= slips)
    }

    /// The first letters of the word, which stemming does not change.
    fn start(&self) -> &str {
        let word = self.pieces.first().unwrap_or(&self.whole);
        &word[..word.ceil_char_boundary(word.len().saturating_sub(1).clamp(1, 4))]
    }

    fn has_digit(&self) -> bool {
        self.whole.contains(|c: char| c.is_ascii_digit())
    }

    /// Two Chinese characters may be the end of one word and the start of the next.
    fn is_pair(&self) -> bool {
        !self.whole.is_ascii() && self.whole.chars().count() == 2
    }
}

/// How a name fits one document's path and title.
struct Fit<'a, 'w> {
    name: &'a Name,
    missing: Vec<&'w Word>,
    /// How many of the name's words it has, with those such as "policy".
    held: usize,
    /// How much of its file's name or its title the name is, and the same without the dates in those.
    share: f32,
    share_of_words: f32,
}

impl<'a, 'w> Fit<'a, 'w> {
    fn of(name: &'a Name, all: &[Word], needed: &'w [Word]) -> Option<Self> {
        let (folder, file) = name.path.rsplit_once('/').unwrap_or(("", &name.path));
        let labels = [file.rsplit_once('.').map_or(file, |(stem, _)| stem), name.title.as_deref().unwrap_or_default()];
        // Most of a large collection has no word of the name, and is passed over before its own are stemmed.
        let letters = labels.concat().to_ascii_lowercase();
        if letters.is_ascii() && !needed.iter().any(|word| letters.contains(word.start())) {
            return None;
        }
        let labels = labels.map(Word::all);
        let is_labelled = |word: &Word| labels.iter().any(|label| word.is_among(label));
        let folder = needed.iter().any(is_labelled).then(|| Word::all(folder))?;
        let is_held = |word: &&Word| is_labelled(word) || word.is_among(&folder);
        let share = |counts: &dyn Fn(&&Word) -> bool| {
            let share = |label: &Vec<Word>| {
                let own = label.iter().filter(counts);
                own.clone().filter(|word| word.is_among(all)).count() as f32 / own.count().max(1) as f32
            };
            labels.iter().map(share).fold(0.0, f32::max)
        };
        let is_date = all.iter().all(Word::has_digit);
        Some(Self {
            name,
            missing: needed.iter().filter(|word| !is_held(word)).collect(),
            held: all.iter().filter(is_held).count(),
            share: share(&|_| true),
            share_of_words: share(&|word| is_date || !word.has_digit() || word.is_among(all)),
        })
    }

    /// Whether the document's own text supplies the missing words, as "this press release" does.
    fn is_completed(&self, view: &View, naming: Naming) -> Result<bool> {
        if self.missing.iter().filter(|word| !word.is_pair()).count() > MOST_MISSING {
            return Ok(false);
        }
        let text = view.without_blocks(self.name.key)?.text;
        let mut counts = BTreeMap::<String, usize>::new();
        for found in static_pattern!(r"(?i-u)\bthis\s+([a-z]+(?:\s+[a-z]+)?)").captures_iter(&text) {
            terms::of(&found[1]).into_iter().for_each(|term| *counts.entry(term).or_default() += 1);
        }
        let mut kinds = Vec::from_iter(counts);
        kinds.sort_by_key(|(_, count)| Reverse(*count));
        let kinds: Vec<_> = kinds.into_iter().take(KINDS).map(|(term, _)| term).collect();
        let lines = text[..text.floor_char_boundary(COVER_BYTES)].lines();
        let cover: Vec<_> = lines.take_while(|line| !line.ends_with(['.', '。'])).flat_map(terms::of).collect();
        let is_found = |word: &&Word| {
            word.is_pair() || word.is_like_any(&kinds) || (word.whole.is_ascii() && word.is_like_any(&cover))
        };
        let names_its_kind = self.missing.iter().any(|word| word.is_like_any(&kinds));
        let is_shortened = self.missing.iter().all(|word| word.is_pair()) && self.share_of_words >= SHORTENED_SHARE;
        Ok(self.missing.iter().all(is_found) && (naming == Naming::Sure || names_its_kind || is_shortened))
    }
}

/// Returns the documents that have every word of `name`. A document with exactly that name wins over the others.
pub fn called<'a>(view: &View, names: &'a [Name], name: &str, naming: Naming) -> Result<Vec<&'a Name>> {
    let name = name.trim().trim_matches(['"', '\'', '`', '“', '”', '《', '》', '「', '」']);
    if let Some((only, _)) = by_file_name(names, name).filter(|(_, place)| place.len() == name.len()) {
        return Ok(vec![only]);
    }
    let ending = format!("/{name}");
    if name.contains('.') && names.iter().any(|it| it.path.ends_with(&ending)) {
        return Ok(names.iter().filter(|it| it.path.ends_with(&ending)).collect());
    }
    // "The leave policy" is the document called Leave.
    let (all, needed) = (Word::all(name), Word::all(&words::document_noun().replace_all(name, " ")));
    let needed = if needed.is_empty() { &all } else { &needed };
    let mut fits: Vec<_> = names.iter().filter_map(|name| Fit::of(name, &all, needed)).collect();
    let fewest = fits.iter().map(|it| it.missing.len()).min().unwrap_or(0);
    fits.retain(|it| it.missing.len() == fewest);
    let mut best = Vec::new();
    for fit in fits.into_iter().take(if fewest == 0 { usize::MAX } else { OPENED }) {
        let is_convincing = naming == Naming::Sure || fit.share_of_words >= CONVINCING_SHARE;
        if if fewest == 0 { is_convincing } else { fit.is_completed(view, naming)? } {
            best.push(fit);
        }
    }
    let merit = |fit: &Fit| (fit.held, fit.share >= 1.0);
    let most = best.iter().map(merit).max();
    Ok(best.iter().filter(|fit| Some(merit(fit)) == most).map(|fit| fit.name).collect())
}

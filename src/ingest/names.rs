//! The words by which a question may name a document, learnt from its file's name, its title and its first page.

use std::collections::{BTreeSet, HashMap};

use crate::document::{Block, Chunk, Content, Kind, Markup};
use crate::text::language::is_han;
use crate::text::period::Period;
use crate::text::terms;

const FIRST_PAGE_BYTES: usize = 1500;
/// Up to this many words of the first page count as the name of the document's owner. They are those that the document
/// uses most.
const OWNERS: usize = 2;
const MIN_USES: usize = 3;

/// How often a text writes a word with a capital, and how often without.
#[derive(Clone, Copy, Default)]
struct Uses {
    capital: usize,
    small: usize,
}

/// Returns the names as special terms, which no ordinary text produces. `stem` is the file's name without its folder
/// and its extension.
pub fn of(stem: &str, content: &Content, passages: usize) -> BTreeSet<u32> {
    let (title, is_long) = (content.title.as_deref().unwrap_or_default(), passages >= Chunk::IN_A_LONG_DOCUMENT);
    let (in_stem, in_title) = (words(stem), words(title));
    let mut names: Vec<_> = in_stem.iter().chain(&in_title).cloned().collect();
    if content.markup != Markup::Code && (is_long || content.pages() > 0) {
        let first_page = words(&content.text[..content.text.floor_char_boundary(FIRST_PAGE_BYTES)]);
        let uses = uses(content, names.iter().chain(&first_page));
        let is_proper = |word: &&String| uses[*word].capital >= uses[*word].small;
        let mut opening: Vec<_> = first_page.iter().chain(&in_title).collect();
        opening.sort_by_key(|word| (std::cmp::Reverse(uses[*word].capital), *word));
        opening.dedup();
        let is_owner = |word: &&&String| uses[**word].capital >= MIN_USES.max(9 * uses[**word].small);
        let owners = opening.iter().filter(is_owner).take(OWNERS);
        // A file's name runs words together that its first page has apart.
        let is_part = |word: &&&String| {
            word.len() > 2 && in_stem.iter().any(|it| it != **word && (it.starts_with(**word) || it.ends_with(**word)))
        };
        let learnt: Vec<_> = owners.chain(opening.iter().filter(is_part)).map(|word| (*word).clone()).collect();
        // A long document's title may be that of a form, and its name may hold words that it uses for other things.
        if is_long {
            let is_mark = |word: &&String| word.contains(|c: char| c.is_ascii_digit() || is_han(c));
            names = in_stem.iter().filter(is_proper).chain(in_title.iter().filter(is_mark)).cloned().collect();
        }
        names.extend(learnt);
    }
    // Two partners go by their initials, as in "P&G".
    if let [first, second, ..] = &in_stem[..] {
        names.extend(first.chars().next().zip(second.chars().next()).map(|(a, b)| format!("{a}&{b}")));
    }
    names.iter().map(|name| terms::name_of(name)).collect()
}

/// The folded words of a text, without those that could not be a name. A run of Chinese characters is one word.
fn words(text: &str) -> Vec<String> {
    let words = terms::spelt_words(text).map(|word| terms::fold(word.as_str()));
    let says_something = |word: &String| word.contains(char::is_alphabetic) && word.chars().count() > 1;
    words.filter(|word| says_something(word) && !terms::of(word).is_empty() && Period::parse(word).is_none()).collect()
}

/// Headings and tables have capitals anyway, so only paragraphs count.
fn uses<'a>(content: &Content, wanted: impl Iterator<Item = &'a String>) -> HashMap<String, Uses> {
    let mut uses: HashMap<_, _> = wanted.map(|word| (word.clone(), Uses::default())).collect();
    let paragraphs = Block::walk(&content.blocks).filter(|block| block.kind == Kind::Paragraph);
    for word in paragraphs.flat_map(|it| terms::spelt_words(&content.text[it.range.clone()])).map(|word| word.as_str())
    {
        if let Some(Uses { capital, small }) = uses.get_mut(&terms::fold(word)) {
            *capital += usize::from(word.contains(char::is_uppercase));
            *small += usize::from(word.starts_with(char::is_lowercase) && !word.contains(char::is_uppercase));
        }
    }
    uses
}

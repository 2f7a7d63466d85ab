//! Tells a page from a placeholder: what a site sends with status 200 when it is down, or has no such page.
//!
//! A placeholder cannot be recognised by its wording. It is recognised by appearing at unrelated URLs: at one that kb
//! makes up, or at two pages that used to differ.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::system::digest::Hash;
use crate::text::language::is_unspaced;
use crate::text::terms;

/// Apart from numbers and URLs, this many words of a placeholder may differ between requests, such as a server's name.
const VARYING_WORDS: usize = 3;
/// A file larger than this is never a placeholder.
const MAX_PLACEHOLDER_BYTES: usize = 64 << 10;

/// A text's words, without those that have a digit or a slash, as request ids, times and addresses do.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Words(BTreeSet<u32>);

impl Words {
    pub fn of(text: &str) -> Self {
        let spaced = text.split(|c: char| c.is_whitespace() || is_unspaced(c) || matches!(c, '"' | ','));
        let lasting =
            spaced.filter(|word| !word.is_empty() && !word.contains(|c: char| c.is_ascii_digit() || c == '/'));
        Self(lasting.chain(text.matches(is_unspaced)).map(terms::id).collect())
    }

    /// The words of a body that is not HTML. A binary or long body resembles only itself.
    pub fn of_file(bytes: &[u8], hash: &Hash) -> Self {
        match str::from_utf8(bytes).ok().filter(|text| text.len() <= MAX_PLACEHOLDER_BYTES) {
            Some(text) => Self::of(text),
            None => Self(hash.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()),
        }
    }

    pub fn resemble(&self, other: &Self) -> bool {
        let shared = self.0.intersection(&other.0).count();
        let differing = self.0.len().max(other.0.len()) - shared;
        differing <= VARYING_WORDS.min(shared)
    }

    /// Whether a page that had these words has lost most of those that are not the `placeholder`'s, such as menus.
    pub fn was_replaced_by(&self, now: &Self, placeholder: &Self) -> bool {
        let (kept, lost): (Vec<&u32>, Vec<_>) = self.0.difference(&placeholder.0).partition(|it| now.0.contains(it));
        kept.len() < lost.len()
    }
}

/// How a site answers for an address that it does not have.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NotFound {
    Status,
    Page(Words),
    /// It redirects to this URL, given without its query.
    Redirect(String),
}

impl NotFound {
    pub fn page(&self) -> Option<&Words> {
        if let Self::Page(words) = self { Some(words) } else { None }
    }

    pub fn leads_to(&self, target: &str) -> bool {
        matches!(self, Self::Redirect(to) if to == target)
    }
}

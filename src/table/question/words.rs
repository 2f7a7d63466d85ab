//! Cuts questions, names and cells into words in one way, so that they can be compared.

use std::ops::Range;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

use crate::table::words::TableWords;
use crate::text::language::{Sentence, is_han};
use crate::text::terms;

const SIGNS: &str = "$€£¥₹%#°<>=≤≥+~";
const BREAKS: &str = ",;:?!。、";

static STEMMER: LazyLock<Stemmer> = LazyLock::new(|| Stemmer::create(Algorithm::English));

/// A run of letters, a run of digits, a Chinese character, a sign or a break.
#[derive(Debug, Clone)]
pub struct Word {
    pub text: String,
    pub stem: String,
    /// In characters.
    pub span: Range<usize>,
}

impl Word {
    pub fn is_han(&self) -> bool {
        self.text.starts_with(is_han)
    }

    pub fn is_break(&self) -> bool {
        BREAKS.contains(&self.text) || ["and", "和", "与"].contains(&self.text.as_str())
    }

    /// Whether it counts when a cell's value is compared: "East Asia and Pacific" is `east_asia_pacific`.
    pub fn is_of_a_name(&self) -> bool {
        self.text.starts_with(char::is_alphanumeric) && !["and", "the", "of"].contains(&self.text.as_str())
    }

    /// What its singular and its plural have in common.
    pub fn singular(&self) -> &str {
        let endings = ["ies", "es", "s", "y", "e"].into_iter();
        endings.filter_map(|ending| self.text.strip_suffix(ending)).find(|rest| rest.len() > 2).unwrap_or(&self.text)
    }

    /// Whether it is a form of `other`.
    pub fn is_like(&self, other: &Self) -> bool {
        let base = other.text.strip_suffix(['a', 'e', 'y']).filter(|base| base.len() > 3);
        let endings =
            [Some(other.text.as_str()), base].into_iter().flatten().filter_map(|it| self.text.strip_prefix(it));
        let is_ending =
            |ending: &str| TableWords::list(|words| words.endings).any(|listed| listed == ending.trim_end_matches('s'));
        self.stem == other.stem
            || self.singular() == other.singular()
            || (other.text.len() > 1 && matches!(self.text.strip_prefix(&other.text), Some("s" | "es")))
            || (other.text.len() > 2 && endings.into_iter().any(is_ending))
    }
}

/// 没发货 is what a table calls 未发货.
pub fn of(text: &str) -> Vec<Word> {
    let chars: Vec<char> = Sentence::new(text).folded().replace('￥', "¥").replace('没', "未").chars().collect();
    let is_letter = |c: char| c.is_alphabetic() && !is_han(c);
    let joins = |a: &char, b: &char| (is_letter(*a) && is_letter(*b)) || (a.is_ascii_digit() && b.is_ascii_digit());
    let (mut words, mut start) = (Vec::new(), 0);
    for run in chars.chunk_by(joins) {
        if run[0].is_alphanumeric() || SIGNS.contains(run[0]) || BREAKS.contains(run[0]) {
            let text = terms::fold(&String::from_iter(run));
            words.push(Word { stem: STEMMER.stem(&text).into_owned(), text, span: start..start + run.len() });
        }
        start += run.len();
    }
    words
}

/// The same for a column's name, in which `unitPrice` is two words.
pub fn of_name(name: &str) -> Vec<Word> {
    let chars: Vec<char> = name.chars().collect();
    let humps = chars.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())).map(String::from_iter);
    of(&humps.collect::<Vec<_>>().join(" "))
}

/// Under which a phrase is looked up, as it is typed.
pub fn typed(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// Under which it is looked up in any of its forms.
pub fn stemmed(words: &[Word]) -> String {
    words.iter().map(|word| word.stem.as_str()).collect::<Vec<_>>().join(" ")
}

/// The same with only plurals made alike, for words that are merely related to what was asked: "issued" is no issue.
pub fn formed(words: &[Word]) -> String {
    words.iter().map(Word::singular).collect::<Vec<_>>().join(" ")
}

pub fn hold_form(words: &[Word], phrase: &str) -> bool {
    words.windows(phrase.split(' ').count()).any(|run| run.iter().map(Word::singular).eq(phrase.split(' ')))
}

/// Whether the words of `phrase`, as [`stemmed`] gives them, stand together among `words`.
pub fn hold(words: &[Word], phrase: &str) -> bool {
    let stems = || phrase.split(' ');
    words.windows(stems().count()).any(|run| run.iter().map(|word| word.stem.as_str()).eq(stems()))
}

//! Cuts questions, names and cells into words in one way, so that they can be compared.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};

use crate::table::words;
use crate::text::language::{Sentence, is_han};
use crate::text::terms;

const SIGNS: &str = "$€£¥₹%#°<>=≤≥+~";
const BREAKS: &str = ",;:?!。、";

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

    pub fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn is_break(&self) -> bool {
        BREAKS.contains(&self.text) || ["and", "和", "与"].contains(&self.text.as_str())
    }

    /// Whether it counts when a name is compared: "East Asia and Pacific" is `east_asia_pacific`.
    pub fn is_of_a_name(&self) -> bool {
        self.text.starts_with(char::is_alphanumeric) && !["and", "the", "of"].contains(&self.text.as_str())
    }

    /// What its singular and its plural have in common.
    pub fn singular(&self) -> &str {
        let endings = ["ies", "es", "s", "y", "e"].into_iter();
        endings.filter_map(|ending| self.text.strip_suffix(ending)).find(|rest| rest.len() > 2).unwrap_or(&self.text)
    }

    pub fn is_plural(&self) -> bool {
        self.text.len() > 2 && self.text.ends_with('s') && !self.text.ends_with("ss")
    }

    pub fn is_participle(&self) -> bool {
        self.text.ends_with("ed") || self.text.ends_with("ing")
    }

    /// Whether it is an inflection of `other`. A stem in common is not enough: "athletes" are not "athletics".
    pub fn is_like(&self, other: &Self) -> bool {
        (self.stem == other.stem && (self.is_participle() || other.is_participle()))
            || self.singular() == other.singular()
            || (other.text.len() > 1 && self.text.strip_suffix('s') == Some(&other.text))
    }

    /// Whether one is made from the other, as "supplied" and "supplier" are, or is the other but for a slip.
    pub fn is_cognate(&self, other: &Self) -> bool {
        let grows = |long: &Self, short: &Self| {
            let ending = long.text.strip_prefix(&short.stem).filter(|_| short.stem.len() > 2);
            let is_suffix = |it: &str| words::is_among(it, "er|or|ee|y|n|ian") || (it.len() == 2 && it.ends_with('y'));
            ending.is_some_and(|it| short.stem.len() > 4 || is_suffix(it))
        };

        let is_shortened = other.text.len() == 4 && self.text.len() > 7 && self.text.starts_with(&other.text);
        let is_slip = self.text.len() > 5 && strsim::osa_distance(&self.text, &other.text) == 1;
        let is_derived = self.stem == other.stem || grows(self, other) || grows(other, self);
        self.text.starts_with(|c: char| c.is_ascii_alphabetic()) && (is_derived || is_shortened || is_slip)
    }
}

/// 没发货 is what a table calls 未发货.
pub fn of(text: &str) -> Vec<Word> {
    let chars: Vec<char> = Sentence::new(text).folded().replace('￥', "¥").replace('没', "未").chars().collect();
    let is_letter = |c: char| c.is_alphabetic() && !is_han(c);
    let joins = |a: &char, b: &char| (is_letter(*a) && is_letter(*b)) || (a.is_ascii_digit() && b.is_ascii_digit());
    let (mut words, mut start, stemmer) = (Vec::new(), 0, Stemmer::create(Algorithm::English));
    for run in chars.chunk_by(joins) {
        if run[0].is_alphanumeric() || SIGNS.contains(run[0]) || BREAKS.contains(run[0]) {
            let text = terms::fold(&String::from_iter(run));
            words.push(Word { stem: stemmer.stem(&text).into_owned(), text, span: start..start + run.len() });
        }
        start += run.len();
    }
    words
}

/// The same for the name of a column or a file.
pub fn of_name(name: &str) -> Vec<Word> {
    of(&words::of_name(name).join(" ")).into_iter().filter(|it| it.is_of_a_name() || "%#".contains(&it.text)).collect()
}

/// Under which a phrase is looked up, as it is typed.
pub fn typed(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// Under which it is looked up in any of its forms.
pub fn stemmed(words: &[Word]) -> String {
    words.iter().map(|word| word.stem.as_str()).collect::<Vec<_>>().join(" ")
}

/// Whether the words of `phrase` stand together among `words`.
pub fn hold(words: &[Word], phrase: &[Word]) -> bool {
    !phrase.is_empty() && words.windows(phrase.len()).any(|run| phrase.iter().zip(run).all(|(a, b)| a.is_like(b)))
}

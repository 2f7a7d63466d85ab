//! The two languages that kb replies in, and the scripts that it tells apart.
//!
//! This module reads numbers and units, which every feature needs. A feature keeps its own words beside it, in a
//! `words.rs` that is written with the macros of [`bilingual`].

mod bilingual;
mod chinese;
mod english;
mod figure;
pub mod figures;
pub mod number;
mod numerals;
mod scanner;
pub mod units;
pub mod worked;

use serde::{Deserialize, Serialize};

pub use self::bilingual::{Say, compiled, counted, either};
pub(crate) use self::bilingual::{cues, forms, messages, phrases, worded};
pub use self::chinese::scripts::{in_both_scripts, simplified};
pub use self::scanner::{Scanner, Sentence};
pub use self::units::Measure;

/// What joins the parts of a reply, each with the space that follows it.
pub struct Marks {
    /// Between sentences.
    pub space: &'static str,
    pub comma: &'static str,
    pub colon: &'static str,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// The language of a user's sentence. Chinese ones often borrow English names and the
    /// reverse, so characters are weighed against words.
    pub fn of(text: &str) -> Self {
        let characters = text.chars().filter(|&c| is_han(c)).count();
        let words = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty()).count();
        if characters > 0 && characters >= words { Self::Chinese } else { Self::English }
    }

    pub fn say(self, message: impl Say) -> String {
        message.say(self)
    }

    pub fn marks(self) -> Marks {
        self.pick(Marks { space: " ", comma: ", ", colon: ": " }, Marks { space: "", comma: "，", colon: "：" })
    }

    /// ISO 639-1.
    pub fn code(self) -> &'static str {
        self.pick("en", "zh")
    }

    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }
}

/// `text` without the words that hold a negation and deny nothing, such as 能不能.
pub fn without_false_negations(text: &str) -> String {
    "是不是|会不会|有没有|要不要|能不能|可不可以|不到|不错"
        .split('|')
        .fold(text.to_owned(), |text, word| text.replace(word, ""))
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}

/// Whether `c` belongs to a script that is written without spaces between words.
pub fn is_unspaced(c: char) -> bool {
    is_han(c)
        || matches!(c, '\u{3041}'..='\u{30FA}' | '\u{30FC}'..='\u{30FF}' | '\u{0E01}'..='\u{0E3A}' | '\u{0E40}'..='\u{0E4E}')
}

/// Whether a model that knows only English would miss much of `text`: it is largely in another
/// script, or has accents as often as other European languages do.
pub fn is_beyond_english(text: &str) -> bool {
    const SAMPLE_CHARACTERS: usize = 50_000;
    // A character of an unspaced script says about as much as three letters.
    const UNSPACED_WEIGHT: usize = 3;
    let (mut plain, mut accented, mut other) = (0, 0, 0);
    for c in text.chars().take(SAMPLE_CHARACTERS).filter(|c| c.is_alphabetic()) {
        match c {
            _ if c.is_ascii() => plain += 1,
            '\u{C0}'..='\u{24F}' | '\u{1E00}'..='\u{1EFF}' => accented += 1,
            _ if is_unspaced(c) => other += UNSPACED_WEIGHT,
            _ => other += 1,
        }
    }
    other * 4 > plain + accented || (accented >= 8 && accented * 80 > plain)
}

//! Macros with which a feature declares its words. Each entry gives the English and then the Chinese, so one that
//! lacks a language does not compile. A cue or a phrase is empty where a language has no such words.

use regex::{Regex, RegexBuilder};

use super::Language;

/// Something that kb says in the user's language.
pub trait Say {
    fn say(self, language: Language) -> String;
}

/// An enum of messages. A wording is a format string, the arguments of `format!` in brackets, or a block.
macro_rules! messages {
    ($(#[$attribute:meta])* $kind:ident $(<$life:lifetime>)?:
     $($(#[$doc:meta])* $name:ident $({ $($field:ident: $type:ty),* })? => $english:tt, $chinese:tt;)*) => {
        #[derive(Debug, Clone, Copy)]
        $(#[$attribute])*
        pub enum $kind $(<$life>)? {
            $($(#[$doc])* $name $({ $($field: $type),* })?,)*
        }

        impl $(<$life>)? $crate::text::language::Say for $kind $(<$life>)? {
            fn say(self, language: $crate::text::language::Language) -> String {
                use $crate::text::language::{Language, worded};
                match self {
                    $(Self::$name $({ $($field),* })? => match language {
                        Language::English => worded!($english),
                        Language::Chinese => worded!($chinese),
                    },)*
                }
            }
        }
    };
}

macro_rules! worded {
    ($text:literal) => { format!($text) };
    (($($arguments:tt)*)) => { format!($($arguments)*) };
    ({ $($block:tt)* }) => {{ $($block)* }};
}

/// For each entry, a function that gives one regular expression for both languages.
macro_rules! cues {
    ($($(#[$doc:meta])* $name:ident: $english:expr, $chinese:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name() -> &'static regex::Regex {
            use $crate::text::language::{compiled, either};
            static CUE: std::sync::LazyLock<regex::Regex> =
                std::sync::LazyLock::new(|| compiled(&either($english, $chinese)));
            &CUE
        }
    )*};
}

/// For each entry, a function that gives a list of regular expressions with named groups, the English first.
macro_rules! forms {
    ($($(#[$doc:meta])* $name:ident: [$($english:expr),* $(,)?], [$($chinese:expr),* $(,)?];)*) => {$(
        $(#[$doc])*
        pub fn $name() -> &'static [regex::Regex] {
            static FORMS: std::sync::LazyLock<Vec<regex::Regex>> =
                std::sync::LazyLock::new(|| [$($english,)* $($chinese,)*].map($crate::text::language::compiled).into());
            &FORMS
        }
    )*};
}

/// For each entry, a function that gives the phrases of both languages, as a [`Scanner`](super::Scanner) takes them.
macro_rules! phrases {
    ($($(#[$doc:meta])* $name:ident: $english:expr, $chinese:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name() -> &'static str {
            static PHRASES: std::sync::LazyLock<String> =
                std::sync::LazyLock::new(|| $crate::text::language::either($english, $chinese));
            &PHRASES
        }
    )*};
}
pub(crate) use {cues, forms, messages, phrases, worded};

pub fn either(english: &str, chinese: &str) -> String {
    [english, chinese].into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("|")
}

/// Case is ignored, and `\b` is the edge of a word in ASCII, so that it also stands between a letter and a Chinese
/// character.
pub fn compiled(pattern: &str) -> Regex {
    // Unicode's classes take milliseconds to compile, which every `kb ask` would pay.
    let pattern = pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[a-z]");
    RegexBuilder::new(&pattern).case_insensitive(true).build().expect("the pattern is a constant")
}

/// An English noun with its number.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

//! The words that each intent's examples use. A sentence with others is likely to be about something else.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::{COUNT, Intent};
use crate::text::language::is_han;
use crate::text::terms;

impl Intent {
    /// One sentence a line.
    pub fn examples(self) -> &'static str {
        match self {
            Self::Search => include_str!("examples/search.txt"),
            Self::ListDocuments => include_str!("examples/list_documents.txt"),
            Self::ReadFile => include_str!("examples/read_file.txt"),
            Self::Config => include_str!("examples/config.txt"),
            Self::System => include_str!("examples/system.txt"),
            Self::Time => include_str!("examples/time.txt"),
            Self::Calculate => include_str!("examples/calculate.txt"),
            Self::Weather => include_str!("examples/weather.txt"),
            Self::AddReminder => include_str!("examples/add_reminder.txt"),
            Self::ListReminders => include_str!("examples/list_reminders.txt"),
            Self::CancelReminder => include_str!("examples/cancel_reminder.txt"),
            Self::Remember => include_str!("examples/remember.txt"),
            Self::Forget => include_str!("examples/forget.txt"),
            Self::Recall => include_str!("examples/recall.txt"),
            Self::Recap => include_str!("examples/recap.txt"),
            Self::Repeat => include_str!("examples/repeat.txt"),
            Self::Greeting => include_str!("examples/greeting.txt"),
            Self::Thanks => include_str!("examples/thanks.txt"),
            Self::Decline => include_str!("examples/decline.txt"),
            Self::Unsupported => include_str!("examples/unsupported.txt"),
            Self::Explain => include_str!("examples/explain.txt"),
            Self::Undo => include_str!("examples/undo.txt"),
        }
    }

    /// How many words of `text` are neither in this intent's examples nor in `known`. Two Chinese characters count
    /// as one.
    pub fn foreign_words(self, text: &str, known: &str) -> f32 {
        static VOCABULARIES: [OnceLock<HashSet<String>>; COUNT] = [const { OnceLock::new() }; COUNT];
        let vocabulary = VOCABULARIES[self as usize].get_or_init(|| words(self.examples()));
        let known = words(known);
        let all = words(text);
        let foreign = all.iter().filter(|word| !vocabulary.contains(*word) && !known.contains(*word));
        foreign.fold(0.0, |count, word| count + if word.contains(is_han) { 0.5 } else { 1.0 })
    }
}

/// Stems and single characters, without numbers and the words of grammar.
fn words(text: &str) -> HashSet<String> {
    let is_word = |term: &String| {
        if term.contains(is_han) { term.chars().count() == 1 } else { term.starts_with(char::is_alphabetic) }
    };
    terms::of(text).into_iter().filter(is_word).collect()
}

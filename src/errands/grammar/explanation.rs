//! Answers to "how do I…?" and "what happens if…?" about kb itself.

use serde::{Deserialize, Serialize};

use super::words::{self, Message};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Undo,
    Reminders,
    Conversations,
    Preferences,
    Documents,
    TimeZones,
}

impl Topic {
    pub fn all_in(text: &str) -> Vec<Self> {
        let named = [
            (Self::Undo, words::about_undo()),
            (Self::Reminders, words::reminding()),
            (Self::Conversations, words::conversation()),
            (Self::Preferences, words::about_preferences()),
            (Self::Documents, words::about_documents()),
            (Self::TimeZones, words::about_time_zones()),
        ];
        let named: Vec<_> = named.into_iter().filter(|(_, cue)| cue.is_match(text)).map(|(topic, _)| topic).collect();
        match named[..] {
            // Remembering and forgetting are of preferences, unless they are of something else.
            [] if words::about_memory().is_match(text) => vec![Self::Preferences, Self::Conversations],
            _ => named,
        }
    }

    pub fn explanation(self) -> Message<'static> {
        match self {
            Self::Undo => Message::AboutUndo,
            Self::Reminders => Message::AboutReminders,
            Self::Conversations => Message::AboutConversations,
            Self::Preferences => Message::AboutPreferences,
            Self::Documents => Message::AboutDocuments,
            Self::TimeZones => Message::AboutTimeZones,
        }
    }
}

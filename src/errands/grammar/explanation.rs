//! Answers to "how do I…?" and "what happens if…?" about kb itself.

use serde::{Deserialize, Serialize};

use crate::language::{Message, cue};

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
            (Self::Undo, cue!(about_undo)),
            (Self::Reminders, cue!(reminding)),
            (Self::Conversations, cue!(conversation)),
            (Self::Preferences, cue!(about_preferences)),
            (Self::Documents, cue!(about_documents)),
            (Self::TimeZones, cue!(about_time_zones)),
        ];
        let named: Vec<_> = named.into_iter().filter(|(_, cue)| cue.is_match(text)).map(|(topic, _)| topic).collect();
        match named[..] {
            // Remembering and forgetting are of preferences, unless they are of something else.
            [] if cue!(about_memory).is_match(text) => vec![Self::Preferences, Self::Conversations],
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

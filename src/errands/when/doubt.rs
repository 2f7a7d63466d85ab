//! Why a spoken time cannot be stored, and what to ask about it.

use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::text::language::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Doubt {
    NoTime,
    NoDay,
    Past,
    /// Such as 30 February or 25 o'clock.
    Impossible,
    /// Two times, or parts that contradict each other.
    Several,
    Recurring,
    /// Midnight of a named day may begin it or end it.
    Midnight,
    /// The clocks go forward over this time.
    Skipped,
    /// The clocks go back, and this time comes twice.
    Twice,
    /// A word of a date or time stands beside the rest, and fits no rule.
    Unclear,
}

impl Doubt {
    pub fn question(self, language: Language) -> String {
        language.say(match self {
            Self::NoTime => Message::WhatTime,
            Self::NoDay => Message::WhichDay,
            Self::Past => Message::TimePassed,
            Self::Impossible => Message::NoSuchTime,
            Self::Several => Message::SeveralTimes,
            Self::Recurring => Message::CannotRepeat,
            Self::Midnight => Message::WhichMidnight,
            Self::Skipped => Message::TimeSkipped,
            Self::Twice => Message::TimeComesTwice,
            Self::Unclear => Message::TimeUnclear,
        })
    }
}

//! Replies that need no tool.

use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::agent::{Memory, Reply, Status, shorten};
use crate::intent::Intent;
use crate::text::language::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remark {
    Greeting,
    Acknowledged,
    Unsupported,
    TooManyRequests,
    OutOfRounds,
    EndOfDocument,
    EndOfResult,
    Recap,
    LastAnswer,
}

impl Remark {
    pub fn of(intent: Intent) -> Option<Self> {
        match intent {
            Intent::Recap => Some(Self::Recap),
            Intent::Repeat => Some(Self::LastAnswer),
            Intent::Greeting => Some(Self::Greeting),
            Intent::Thanks => Some(Self::Acknowledged),
            Intent::Unsupported => Some(Self::Unsupported),
            _ => None,
        }
    }

    pub fn reply(self, language: Language, memory: &Memory) -> Reply {
        let (status, message) = match self {
            Self::Recap if !memory.turns.is_empty() => return Reply::new(Status::Answered, recap(language, memory)),
            Self::LastAnswer if let Some(turn) = memory.turns.last() => {
                // A refusal stays one, and a question that is repeated waits for nothing.
                let status =
                    if turn.answer.status == Status::NeedsInput { Status::Answered } else { turn.answer.status };
                return Reply { citations: turn.answer.citations.clone(), ..Reply::new(status, &turn.answer.answer) };
            }
            Self::Recap | Self::LastAnswer => (Status::Answered, Message::NothingSaidYet),
            Self::Greeting => (Status::Answered, Message::Greeting),
            Self::Acknowledged => (Status::Answered, Message::Acknowledged),
            Self::EndOfDocument => (Status::Answered, Message::EndOfDocument),
            Self::EndOfResult => (Status::Answered, Message::EndOfResult),
            Self::Unsupported => (Status::NotFound, Message::Unsupported),
            Self::TooManyRequests => (Status::Failed, Message::TooManyRequests),
            Self::OutOfRounds => (Status::Failed, Message::OutOfRounds),
        };
        Reply::new(status, language.say(message))
    }
}

fn recap(language: Language, memory: &Memory) -> String {
    let mut lines = vec![language.say(Message::YouAsked)];
    lines.extend(memory.summary_in(language).map(|line| format!("- {line}")));
    lines.extend(memory.turns.iter().map(|turn| format!("- {}", shorten(&turn.question, 100))));
    lines.join("\n")
}

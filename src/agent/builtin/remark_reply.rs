//! What each remark says.

use super::remark::Remark;
use crate::agent::{Memory, Reply, Status, shorten};
use crate::language::{Language, Message};

impl Remark {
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
            Self::Explanation(topic) => (Status::Answered, topic.explanation()),
            Self::Greeting => (Status::Answered, Message::Greeting),
            Self::Acknowledged => (Status::Answered, Message::Acknowledged),
            Self::Dropped => (Status::Answered, Message::Dropped),
            Self::Unchanged => (Status::Answered, Message::Unchanged),
            Self::Lapsed => (Status::Answered, Message::OfferLapsed),
            Self::ConditionFalse => (Status::Answered, Message::ConditionFalse),
            Self::ConversationErased => (Status::Answered, Message::ConversationErased),
            Self::EndOfDocument => (Status::Answered, Message::EndOfDocument),
            Self::EndOfResult => (Status::Answered, Message::EndOfResult),
            Self::Unsupported => (Status::NotFound, Message::Unsupported),
            Self::ConditionUnsupported => (Status::NotFound, Message::ConditionUnsupported),
            Self::WhatToRemember => (Status::NotFound, Message::WhatToRemember),
            Self::WhatToForget => (Status::NotFound, Message::WhatToForget),
            Self::NoSuchReminder => (Status::NotFound, Message::NoSuchReminder),
            Self::TooManyRequests => (Status::Failed, Message::TooManyRequests),
            Self::OutOfRounds => (Status::Failed, Message::OutOfRounds),
            Self::ConditionUnknown => (Status::Failed, Message::ConditionUnknown),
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

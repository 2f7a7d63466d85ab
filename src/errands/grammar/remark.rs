//! What kb says in the place of an errand.

use serde::{Deserialize, Serialize};

use super::explanation::Topic;
use super::words::Message;
use crate::errands::reminders;
use crate::text::language::Language;
use crate::toolkit::ToolError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remark {
    Dropped,
    Unchanged,
    Lapsed,
    ConversationErased,
    ConditionFalse,
    ConditionUnknown,
    ConditionUnsupported,
    WhatToRemember,
    WhatToForget,
    NoSuchReminder,
    Explanation(Topic),
}

impl Remark {
    pub fn say(self, language: Language) -> Result<String, ToolError> {
        let not_found = |message: Message| Err(ToolError::not_found(language.say(message)));
        Ok(language.say(match self {
            Self::Explanation(topic) => topic.explanation(),
            Self::Dropped => Message::Dropped,
            Self::Unchanged => Message::Unchanged,
            Self::Lapsed => Message::OfferLapsed,
            Self::ConversationErased => Message::ConversationErased,
            Self::ConditionFalse => Message::ConditionFalse,
            Self::ConditionUnknown => return Err(ToolError::failed(language.say(Message::ConditionUnknown))),
            Self::ConditionUnsupported => return not_found(Message::ConditionUnsupported),
            Self::WhatToRemember => return not_found(Message::WhatToRemember),
            Self::WhatToForget => return not_found(Message::WhatToForget),
            Self::NoSuchReminder => return Err(reminders::no_such_reminder(language)),
        }))
    }
}

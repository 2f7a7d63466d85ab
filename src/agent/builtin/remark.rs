//! Replies that need no tool.

use serde::{Deserialize, Serialize};

use super::explanation::Topic;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remark {
    Greeting,
    Acknowledged,
    Dropped,
    Unsupported,
    TooManyRequests,
    OutOfRounds,
    ConditionFalse,
    ConditionUnknown,
    ConditionUnsupported,
    WhatToRemember,
    WhatToForget,
    ConversationErased,
    EndOfDocument,
    EndOfResult,
    Recap,
    LastAnswer,
    Unchanged,
    Lapsed,
    NoSuchReminder,
    Explanation(Topic),
}

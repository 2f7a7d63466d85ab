//! Replies that need no tool.

use serde::{Deserialize, Serialize};

use crate::agent::{Memory, Reply, Status, shorten};
use crate::language::Language;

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
    Recap,
    LastAnswer,
}

impl Remark {
    pub fn reply(self, language: Language, memory: &Memory) -> Reply {
        let (status, english, chinese) = match self {
            Self::Recap if !memory.turns.is_empty() => return Reply::new(Status::Answered, recap(language, memory)),
            Self::LastAnswer if let Some(turn) = memory.turns.last() => {
                return Reply {
                    citations: turn.answer.citations.clone(),
                    ..Reply::new(Status::Answered, &turn.answer.answer)
                };
            }
            Self::Recap | Self::LastAnswer => {
                (Status::Answered, "Nothing has been said in this conversation yet.", "这段对话里还没有内容。")
            }
            Self::Greeting => (
                Status::Answered,
                "Hello. Ask me about your documents, or ask what else I can do.",
                "你好。可以问我文档里的内容，也可以问我还会做什么。",
            ),
            Self::Acknowledged => {
                (Status::Answered, "All right. I'm here if you need anything else.", "好的，有需要随时找我。")
            }
            Self::Dropped => (Status::Answered, "All right, I'll leave it.", "好的，那就算了。"),
            Self::Unsupported => (
                Status::NotFound,
                "I can't do that: none of my tools serves it. Ask \"what can you do?\" to see what they do.",
                "这个我做不到，没有对应的工具。可以问“你能做什么”看看我会哪些。",
            ),
            Self::TooManyRequests => (
                Status::Failed,
                "That is more than I do in one go, so I stopped here. Please ask for the rest again.",
                "一次的请求太多，我先做到这里，剩下的请再说一次。",
            ),
            Self::OutOfRounds => (
                Status::Failed,
                "I ran out of steps before finishing. Please ask for the rest again.",
                "步数用完了，还有没做完的部分，请再说一次。",
            ),
            Self::ConditionFalse => (
                Status::Answered,
                "The forecast does not meet your condition, so I left your reminders as they were.",
                "预报不符合你说的条件，所以没有设置或改动提醒。",
            ),
            Self::ConditionUnknown => (
                Status::Failed,
                "I could not check your condition, so I left your reminders as they were.",
                "无法判断你说的条件，所以没有设置或改动提醒。",
            ),
            Self::ConditionUnsupported => (
                Status::NotFound,
                "The only condition that I can check is the weather, so I left your reminders as they were. Give me a time instead.",
                "我只能判断天气条件，所以没有设置或改动提醒。请直接告诉我提醒时间。",
            ),
            Self::WhatToRemember => (
                Status::NotFound,
                "I could not tell what to remember. Try \"remember that my desk is 42\" or \"I live in Leeds\".",
                "我没听明白要记住什么。可以说“记住我的工位是42”或“我住在杭州”。",
            ),
            Self::WhatToForget => (
                Status::NotFound,
                "I forgot nothing. Try \"forget my home city\", \"forget this conversation\" or \"forget everything\".",
                "我没有删除任何内容。可以说“忘掉我的城市”“忘掉这段对话”或“全部忘掉”。",
            ),
            Self::ConversationErased => {
                (Status::Answered, "I have forgotten this conversation.", "这段对话我已经忘掉了。")
            }
            Self::EndOfDocument => (Status::Answered, "That was the end of the document.", "文档已经读完了。"),
        };
        Reply::new(status, language.pick(english, chinese))
    }
}

fn recap(language: Language, memory: &Memory) -> String {
    let mut lines = vec![language.pick("You asked, most recent last:", "你问过（由远到近）：").to_owned()];
    lines.extend(memory.summary.lines().map(|line| format!("- {line}")));
    lines.extend(memory.turns.iter().map(|turn| format!("- {}", shorten(&turn.question, 100))));
    lines.join("\n")
}

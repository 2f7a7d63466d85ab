//! Why a spoken time cannot be stored, and what to ask about it.

use serde::{Deserialize, Serialize};

use crate::text::language::{Language, messages};

messages! {
    #[derive(PartialEq, Eq, Serialize, Deserialize)]
    Doubt:
    NoTime => "At what time should I remind you?", "要在几点提醒你？";
    NoDay => "Which day do you mean? Name a weekday, or a date such as 4 March.",
        "具体是哪一天？请说星期几或公历日期，例如3月4日。";
    Past => "That time has already passed. When should I remind you?", "这个时间已经过去了。要在什么时候提醒你？";
    /// Such as 30 February or 25 o'clock.
    Impossible => "There is no such date or time. When should I remind you?",
        "没有这个日期或时间。要在什么时候提醒你？";
    /// Two times, or parts that contradict each other.
    Several => "That could be more than one time. Which day and time do you mean?",
        "这可能指不止一个时间。具体是哪一天的几点？";
    Recurring => "A reminder rings once and cannot repeat. Which day and time should I set?",
        "提醒只响一次，不能重复。要设在哪一天的几点？";
    /// Midnight of a named day may begin it or end it.
    Midnight => "Do you mean the start of that day or its end? Say 00:00 or 23:59.",
        "是那天开始时，还是那天结束时？请说 00:00 或 23:59。";
    Skipped => "The clocks go forward that day and skip that time. What time should I use?",
        "那天时钟拨快，没有这个时间。改成几点？";
    Twice => "The clocks go back that day, so that time comes twice. The first or the second?",
        "那天时钟回拨，这个时间会出现两次。是第一次还是第二次？";
    /// A word of a date or time stands beside the rest, and fits no rule.
    Unclear => "I understood only part of that time. Which day and time do you mean?",
        "这个时间我只看懂了一部分。具体是哪一天的几点？";
}

impl Doubt {
    pub fn question(self, language: Language) -> String {
        language.say(self)
    }
}

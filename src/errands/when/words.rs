//! The words around a spoken time, and how a reply gives a date.

use jiff::civil::Date;

use crate::text::language::{messages, phrases};

messages! {
    Message<'a>:
    Date { date: Date } => { date.strftime("%A, %Y-%m-%d").to_string() },
        ("{date}（星期{}）", WEEKDAYS[usize::from(date.weekday().to_monday_zero_offset().unsigned_abs())]);
    DateAndTime { date: &'a str, time: &'a str } => "{date} at {time}", "{date}{time}";
}

phrases! {
    /// Words that introduce a time and go with it when it is taken out of the sentence.
    before_time: "at|on|by|for|around|about|approximately|roughly|exactly|before|until|till|from|between|@",
        "在|于|到了|等到|大约|大概";
    after_time: "sharp|on the dot|or so|ish", "左右|前后|之前|以前|整|的时候|时候|准时";
    within_time: ",|-|~|(|)|of|and|or|to", "、|的|到|至|或|或者|和";
    /// The time next to one of these is the reminder's own; another may be part of its text.
    cue_before_time: "remind me|remind us|reminder|alarm|timer|alert me|ping me|notify me|nudge me|wake me|wake me up",
        "提醒我|叫我|提醒";
    cue_after_time: "remind", "提醒|叫我|叫醒|喊我|通知我|记得|请提醒|再提醒";
    /// What a reminder is for can tell which half of the day is meant.
    morning_occasion: "wake|get up|breakfast", "起床|叫醒|早饭|早餐|晨跑";
    night_occasion: "dinner|supper|bed", "晚饭|晚餐|睡觉";
    /// These choose between the two occurrences of a time when the clocks go back.
    first_pass: "first|earlier", "第一次|第一个";
    second_pass: "second|later one", "第二次|第二个";
    possessive: "'s", "的";
    /// After these, a day is what a reminder is about.
    before_topic: "about|for|before|until|till|from", "";
    reminder: "reminder|alarm", "";
    /// What ends the time of a request.
    before_subject: "to|that|about|please|remind", "";
}

const WEEKDAYS: [&str; 7] = ["一", "二", "三", "四", "五", "六", "日"];

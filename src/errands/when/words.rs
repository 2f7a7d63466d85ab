//! The words around a spoken time, and what is asked when one is unclear.

use jiff::civil::Date;

use crate::text::language::{messages, phrases};

messages! {
    Message<'a>:
    WhatTime => "At what time should I remind you?", "要在几点提醒你？";
    WhichDay => "Which day do you mean? Name a weekday, or a date such as 4 March.",
        "具体是哪一天？请说星期几或公历日期，例如3月4日。";
    TimePassed => "That time has already passed. When should I remind you?", "这个时间已经过去了。要在什么时候提醒你？";
    NoSuchTime => "There is no such date or time. When should I remind you?",
        "没有这个日期或时间。要在什么时候提醒你？";
    SeveralTimes => "That could be more than one time. Which day and time do you mean?",
        "这可能指不止一个时间。具体是哪一天的几点？";
    CannotRepeat => "A reminder rings once and cannot repeat. Which day and time should I set?",
        "提醒只响一次，不能重复。要设在哪一天的几点？";
    WhichMidnight => "Do you mean the start of that day or its end? Say 00:00 or 23:59.",
        "是那天开始时，还是那天结束时？请说 00:00 或 23:59。";
    TimeSkipped => "The clocks go forward that day and skip that time. What time should I use?",
        "那天时钟拨快，没有这个时间。改成几点？";
    TimeComesTwice => "The clocks go back that day, so that time comes twice. The first or the second?",
        "那天时钟回拨，这个时间会出现两次。是第一次还是第二次？";
    TimeUnclear => "I understood only part of that time. Which day and time do you mean?",
        "这个时间我只看懂了一部分。具体是哪一天的几点？";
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
    /// Of a time that comes twice.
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

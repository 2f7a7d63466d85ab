//! Cuts a sentence into its requests.

use super::words;
use super::{slots, weighing};
use crate::errands::grammar::act::{Act, Acts};
use crate::errands::{arithmetic, place};
use crate::intent::wording::{bare, is_filler, is_question, length, points_back};
use crate::intent::{Intent, Scores, files};

/// A tool's request has to be at least this clear to be cut from the words around it.
const CLEAR: f32 = 0.7;

#[derive(Debug, PartialEq)]
pub struct Clause<'a> {
    pub text: &'a str,
    /// The "it rains" of "if it rains, remind me".
    pub condition: Option<&'a str>,
}

pub fn split(sentence: &str) -> Vec<Clause<'_>> {
    let plain = |text| requests(text).into_iter().map(|text| Clause { text, condition: None });
    match conditional(sentence) {
        Some((before, condition, action)) => {
            let mut actions: Vec<_> = plain(action).collect();
            if let Some(first) = actions.first_mut() {
                first.condition = Some(condition);
            }
            plain(before).chain(actions).collect()
        }
        None => plain(sentence).collect(),
    }
}

/// What comes before a condition, the condition, and the change to reminders that hangs on it.
fn conditional(sentence: &str) -> Option<(&str, &str, &str)> {
    if !words::reminding().is_match(sentence) {
        return None;
    }
    let stated = words::condition_first().iter().map(|form| (form, true));
    stated.chain(words::condition_implied().iter().map(|form| (form, false))).find_map(|(pattern, has_if)| {
        let found = pattern.captures(sentence)?;
        let part = |name| found.name(name).map_or("", |part| bare(part.as_str()));
        let (condition, action) = (part("condition"), part("action"));
        // Without an "if" at its head, only the weather is taken for a condition.
        let is_condition = is_about_weather(condition) || (has_if && !words::courtesy().is_match(condition));
        let is_part_of_reminder = words::checking().is_match(action);
        let changes_reminders = matches!(Scores::of(action).best(), Intent::AddReminder | Intent::CancelReminder);
        (is_condition && changes_reminders && !is_part_of_reminder && Acts::of(action).may_be_request())
            .then(|| (part("before"), condition, action))
    })
}

pub fn is_about_weather(condition: &str) -> bool {
    words::weather().is_match(condition)
}

/// Cuts at each joint that has a request of its own on both sides.
fn requests(text: &str) -> Vec<&str> {
    let joint = words::joint();
    // Each joint costs two classifications, so a pasted page is not cut at all its commas.
    let joints: Vec<_> = joint.find_iter(text).take(16).collect();
    let mut clauses = Vec::new();
    let mut start = 0;
    for (index, joint) in joints.iter().enumerate() {
        let left = &text[start..joint.start()];
        let mut ends = joints[index + 1..].iter().take(1).map(|next| next.start()).chain([text.len()]);
        if ends.any(|end| stand_apart(left, joint.as_str(), &text[joint.end()..end])) {
            clauses.push(bare(left));
            start = joint.end();
        }
    }
    clauses.push(if start == 0 { text.trim() } else { bare(&text[start..]) });
    clauses.retain(|clause| !clause.is_empty());
    clauses
}

fn stand_apart(left: &str, joint: &str, right: &str) -> bool {
    let (Some(first), Some(second)) = (request(left), request(right)) else { return false };
    let is_comma = matches!(joint.trim(), "," | "，");
    match (first, second) {
        // "Forget everything. What does that do?" asks about the first part.
        (_, Intent::Search | Intent::Explain) if first.writes() && points_back(right) => false,
        (Intent::Search, Intent::Search) => !is_comma && !points_back(right),
        // "Remind me to buy milk and check the weather" is one reminder.
        (Intent::AddReminder, _) if words::bare_and().is_match(joint) => {
            is_question(right) || words::reminding().is_match(right)
        }
        (Intent::Calculate, Intent::Calculate) => is_question(right) || !is_comma && !words::bare_and().is_match(joint),
        (Intent::Weather, Intent::Weather) => place::known(right).is_some() && place::known(left).is_some(),
        (Intent::Config | Intent::System | Intent::ListReminders | Intent::ListDocuments, _) => first != second,
        _ => true,
    }
}

/// What `text` asks for or about, if it could be said alone. Context cannot, and stays with its request.
fn request(text: &str) -> Option<Intent> {
    let text = bare(text);
    if length(text) < 2 || words::subordinate().is_match(text) {
        return None;
    }
    let acts = Acts::of(text);
    let scores = weighing::weighed(text, acts, Scores::of(text), "");
    let is_clear = scores.confidence() >= CLEAR;
    match scores.best() {
        // Beside a question, "I live in Spain" is its context.
        Intent::Remember if !words::keeping().is_match(text) => None,
        intent if intent.writes() => {
            (is_clear && acts.is_plain_request() && slots::names_a_change(text)).then_some(intent)
        }
        Intent::Calculate if is_clear => arithmetic::expression(text, None).map(|_| Intent::Calculate),
        Intent::Search | Intent::Unsupported => {
            (length(text) >= 3 && (is_question(text) || words::lookup().is_match(text))).then_some(Intent::Search)
        }
        intent if intent.is_small_talk() => None,
        // "It is raining" tells, and "on Friday" and "in a.csv" are only arguments.
        intent if is_clear && !is_filler(&slots::time(text).1.replace(&files::file(text).unwrap_or_default(), "")) => {
            let is_its_own = weighing::unknown_words(intent, text, "") == 0.0;
            (is_question(text) || (is_its_own && matches!(acts.best(), Act::Question | Act::Request))).then_some(intent)
        }
        _ => (length(text) >= 3 && is_question(text)).then_some(Intent::Search),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(sentence: &str) -> String {
        let show = |clause: Clause| {
            clause.condition.map_or(clause.text.to_owned(), |condition| format!("{condition} => {}", clause.text))
        };
        split(sentence).into_iter().map(show).collect::<Vec<_>>().join(" | ")
    }

    #[test]
    fn requests_and_conditions_are_cut_apart() {
        for (sentence, expected) in [
            ("What time is it, and will it rain in Oslo?", "What time is it | will it rain in Oslo"),
            ("What is the hotel limit and how do I claim mileage?", "What is the hotel limit | how do I claim mileage"),
            ("现在几点？顺便算一下 3*7", "现在几点 | 算一下 3*7"),
            ("看看上海明天天气，如果下雨就提醒我带伞", "看看上海明天天气 | 下雨 => 提醒我带伞"),
            ("明天下雪的话提醒我早点出门", "明天下雪 => 提醒我早点出门"),
            (
                "Check the weather in Oslo and if it snows, remind me at 7am to dig",
                "Check the weather in Oslo | it snows => remind me at 7am to dig",
            ),
            (
                "Remind me to take a coat if it is cold in Oslo tomorrow",
                "it is cold in Oslo tomorrow => Remind me to take a coat",
            ),
        ] {
            assert_eq!(shown(sentence), expected);
        }
    }

    #[test]
    fn one_request_stays_whole() {
        for sentence in [
            "Remind me at 5pm to buy bread and check the weather",
            "Remind me at 5pm to check if it is raining",
            "When the temperature rises, what happens to the pressure?",
            "If I resign, what happens to my pension and my shares?",
            "What is the difference between a lease and a licence?",
            "add 12 and 30",
            "设置一个提醒，后天下午两点面试",
            "In staff.csv, who joined first?",
            "In 1998, who chaired the board?",
            "Tomorrow at 9am, please remind me to water the fern",
            "How much is the kettle and is it cordless?",
            "I work in Spain. Is the gym paid for?",
            "I live in Bristol. Will it rain today?",
            "It is raining, can I work from home?",
            "我住在苏州，有没有班车？",
            "如果下雨，比赛会取消吗？",
        ] {
            assert_eq!(shown(sentence), sentence);
        }
    }
}

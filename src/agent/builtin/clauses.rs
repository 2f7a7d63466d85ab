//! Cuts a sentence into its requests.

use super::wording::{bare, is_question, length, points_back};
use crate::agent::intent::{Intent, Scores};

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
    let forms = [
        pattern!(
            r"(?i)^(?:(?<before>.*?)[,;.?]? +(?:and |but |then )?)??(?:if|in case) (?<condition>.+?)(?:,? then |, *| )",
            r"(?<action>(?:please |can you |could you )?(?:remind me|(?:set|add|create) (?:a |an )|cancel |delete |wake me|ping me).*)$"
        ),
        pattern!(
            r"^(?<before>.*?)(?:如果|要是|假如|若是?|万一)(?<condition>.+?)(?:的话)?(?:[，, ]+(?:就|则|那就)?|就|则)(?<action>.*(?:提醒|叫我).*)$"
        ),
        pattern!(
            r"^(?<before>.*?)(?:如果|要是|假如|若是?|万一)(?<condition>.+?)(?:的话)?(?<action>(?:请|记得)?(?:提醒|叫)我.*)$"
        ),
        pattern!(
            r"^(?:(?<before>.*)[，,。；？])?(?<condition>[^，,。；？]+?)(?:的话[，,]?就?|就)(?<action>.*提醒我.*)$"
        ),
        pattern!(
            r"(?i)^(?:(?<before>.*?)[,;.?]? +(?:and |then )?)??(?<action>(?:remind me|set a reminder|cancel ).*?),? (?:but )?(?:only )?(?:if|in case) (?<condition>.+)$"
        ),
    ];
    if !pattern!("(?i)remind|alarm|wake me|ping me|提醒|叫我").is_match(sentence) {
        return None;
    }
    forms.into_iter().enumerate().find_map(|(form, pattern)| {
        let found = pattern.captures(sentence)?;
        let part = |name| found.name(name).map_or("", |part| bare(part.as_str()));
        let (condition, action) = (part("condition"), part("action"));
        // Without an "if" at its head, only the weather is taken for a condition.
        let is_condition = is_about_weather(condition)
            || (form < 3 && !pattern!("(?i)you (?:can|could|would)|possible|可以|方便").is_match(condition));
        let is_part_of_reminder = pattern!(r"(?i) (?:check|see|ask|ask \S+|find out)$").is_match(action);
        let changes_reminders = matches!(Scores::of(action).best(), Intent::AddReminder | Intent::CancelReminder);
        (is_condition && changes_reminders && !is_part_of_reminder).then(|| (part("before"), condition, action))
    })
}

pub fn is_about_weather(condition: &str) -> bool {
    pattern!(
        r"(?i)(?-u:\b)(?:rain|snow|sun(?:ny|shine)|cloud|wind[y ]|storm|thunder|fog|frost|freez|cold|hot|warm|chilly|degrees|temperature|weather|shower|drizzl|dry|wet|below|above)",
        r"|[雨雪晴阴风雾冷热]|降温|气温|温度|天气|[低高]于|零下|°"
    )
    .is_match(condition)
}

/// Cuts at each joint that has a request of its own on both sides.
fn requests(text: &str) -> Vec<&str> {
    let joint = pattern!(
        r"(?i)(?:[,;?!.] +|[，；？！。,;]| +(?:and|then|also|plus) +|然后|顺便|另外|并且|同时|以及|并)",
        r"(?: *(?:(?:and|then|also|plus),? |然后|顺便|另外|并且|还有|同时|再))*"
    );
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
        (Intent::Search, Intent::Search) => !is_comma && !points_back(right),
        // "Remind me to buy milk and check the weather" is one reminder.
        (Intent::AddReminder, _) if joint.trim() == "and" || joint == "并" => {
            is_question(right) || pattern!("(?i)remind|提醒").is_match(right)
        }
        (Intent::Calculate, Intent::Calculate) => is_question(right) || !is_comma && joint.trim() != "and",
        (Intent::Weather, Intent::Weather) => {
            crate::tools::place::known(right).is_some() && crate::tools::place::known(left).is_some()
        }
        (Intent::Config | Intent::System | Intent::ListReminders | Intent::ListDocuments, _) => first != second,
        _ => true,
    }
}

/// What `text` asks for, if it could be said alone.
fn request(text: &str) -> Option<Intent> {
    let text = bare(text);
    let scores = Scores::of(text);
    let is_request = match scores.best() {
        _ if length(text) < 2
            || pattern!(r"(?i)^(?:if|when|while|after|before|although) (?:the|a|it|i|we)\b|^(?:如果|当|假如)")
                .is_match(text) =>
        {
            false
        }
        Intent::Search => {
            length(text) >= 3
                && (is_question(text) || pattern!("(?i)^(?:look up|find|search) |^(?:帮我)?查").is_match(text))
        }
        Intent::Remember if pattern!("(?i)^i'm |^i am |^我在").is_match(text) => false,
        intent => !intent.is_small_talk() && intent != Intent::Unsupported && scores.confidence() >= CLEAR,
    };
    is_request.then(|| scores.best())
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
            "如果下雨，比赛会取消吗？",
        ] {
            assert_eq!(shown(sentence), sentence);
        }
    }
}

//! Adjusts the intent classifier's scores by a sentence's arguments, its verb, its speech act and its unknown words.

use regex::Regex;

use super::explanation::Topic;
use super::slots;
use super::words;
use crate::errands::grammar::act::{Act, Acts};
use crate::errands::{arithmetic, place};
use crate::intent::wording::bare;
use crate::intent::{Intent, Scores, files};

/// What each word that a tool's examples never use does to its odds.
const UNKNOWN_WORD: f32 = 0.5;
/// Further unknown words do not count, as the name of one place may have five.
const MOST_UNKNOWN_WORDS: f32 = 2.0;
/// An intent this unlikely is not worth reading its examples for.
const NEGLIGIBLE: f32 = 0.002;

/// `known` are words of the user's own, such as those of their reminders.
pub fn weighed(text: &str, acts: Acts, mut scores: Scores, known: &str) -> Scores {
    by_arguments(text, &mut scores);
    by_verb(text, &mut scores);
    let has_topic = !Topic::all_in(text).is_empty();
    by_act(text, acts, has_topic, &mut scores);
    if !has_topic || is_of_another_program(text, known) {
        scores.merge(Intent::Explain, Intent::Search);
    }
    let likeness = scores;
    // A read gives way to unknown words. A write that has them is asked about, but for the bare "undo".
    let gives_way = |intent: &Intent| !intent.writes() || *intent == Intent::Undo;
    for intent in Intent::ALL.into_iter().filter(gives_way).filter(|it| likeness.probability(*it) > NEGLIGIBLE) {
        scores.weigh(intent, UNKNOWN_WORD.powf(unknown_words(intent, text, known).min(MOST_UNKNOWN_WORDS)));
    }
    scores
}

fn by_arguments(text: &str, scores: &mut Scores) {
    let calculation = match arithmetic::expression(text, None) {
        Some(_) if unknown_words(Intent::Calculate, text, "") == 0.0 => 20.0,
        Some(_) => 5.0,
        None => 0.3,
    };
    scores.weigh(Intent::Calculate, calculation);
    if slots::preference(text).is_none() && !words::about_memory().is_match(text) {
        scores.weigh(Intent::Remember, 0.0);
    }
}

/// A removal needs a verb of removing, and the verb that comes first says whether something is added or removed.
fn by_verb(text: &str, scores: &mut Scores) {
    if !words::removing().is_match(text) {
        scores.weigh(Intent::Forget, 0.0);
        scores.weigh(Intent::CancelReminder, f32::from(words::dropping().is_match(text)));
    }
    let first = |cue: &Regex| cue.find(text).map_or(usize::MAX, |found| found.start());
    let takes_away = first(words::removing()) < first(words::reminding()).min(first(words::keeping()));
    if takes_away && !words::negation().is_match(text) && !words::joint().is_match(bare(text)) {
        scores.weigh(Intent::AddReminder, 0.0);
        scores.weigh(Intent::Remember, 0.0);
    }
}

/// A write and the question about it share their words, so the act decides which of them has both their shares.
fn by_act(text: &str, acts: Acts, has_topic: bool, scores: &mut Scores) {
    let writes = Intent::ALL.into_iter().filter(|intent| intent.writes());
    if acts.is_plain_request() {
        let likeliest = writes.max_by(|a, b| scores.probability(*a).total_cmp(&scores.probability(*b)));
        if let Some(write) = likeliest.filter(|_| slots::names_a_change(text)) {
            scores.merge(Intent::Explain, write);
        }
        // What a reminder is for may sound like any question.
        scores.weigh(Intent::Search, if words::reminding().is_match(text) { 0.2 } else { 1.0 });
    } else if !acts.may_be_request() {
        for write in writes {
            if has_topic { scores.merge(write, Intent::Explain) } else { scores.weigh(write, 0.0) }
        }
    }
    if acts.best() != Act::Request {
        scores.merge(Intent::Unsupported, Intent::Search);
    }
}

/// Other programs have reminders and chats too. One unknown name tells as much as two other words.
fn is_of_another_program(text: &str, known: &str) -> bool {
    let names: Vec<_> = text.split(' ').skip(1).filter(|word| word.starts_with(char::is_uppercase)).collect();
    unknown_words(Intent::Explain, text, known) + unknown_words(Intent::Explain, &names.join(" "), known) >= 2.0
}

/// The words that are neither the intent's own nor its arguments. Some intents may be about anything.
pub fn unknown_words(intent: Intent, text: &str, known: &str) -> f32 {
    let argument = match intent {
        Intent::Search | Intent::Unsupported | Intent::AddReminder | Intent::CancelReminder => return 0.0,
        Intent::Remember if slots::known_key(text).is_none() => return 0.0,
        Intent::Remember => slots::preference(text).map(|(_, value)| value),
        Intent::Forget if !words::conversation().is_match(text) && !words::everything().is_match(text) => return 0.0,
        Intent::Weather | Intent::Time => {
            let places = slots::places(text).into_iter().chain(place::known(text).map(|place| place.name));
            Some(places.chain(slots::zone(text)).collect::<Vec<_>>().join(" "))
        }
        Intent::Calculate => arithmetic::expression(text, None),
        Intent::ReadFile => files::file(text),
        Intent::ListDocuments => files::folder(text),
        _ => None,
    };
    let is_personal = matches!(intent, Intent::ListReminders | Intent::Recall | Intent::Explain);
    let known = format!("{} {}", argument.unwrap_or_default(), if is_personal { known } else { "" });
    intent.unknown_words(&slots::time(text).1, &known)
}

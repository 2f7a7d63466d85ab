//! Finds a tool's arguments in a sentence whose intent is known.

use super::words;
use crate::errands::place;
use crate::errands::when::{self, When};
use crate::intent::wording::{bare, captures, clause_with, first_capture, is_filler};
use crate::store::preferences::Preferences;
use crate::text::language::{Scanner, Sentence};

pub fn names_a_change(text: &str) -> bool {
    [words::reminding(), words::removing(), words::keeping()].iter().any(|cue| cue.is_match(text))
}

/// The spoken time in a sentence, and the sentence without it.
pub fn time(text: &str) -> (When, String) {
    when::find(text)
        .map_or_else(|| (When::default(), text.to_owned()), |mention| (mention.when.clone(), mention.remove_from(text)))
}

/// The places of "Paris and Rome" or "北京和上海".
pub fn places(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut next = place::find(text).map(|mention| (mention, text));
    while let Some((mention, within)) = next {
        let rest = &within[mention.span.end..];
        names.push(mention.name);
        let is_joined = |more: &place::Mention| words::between_places().is_match(&rest[..more.span.start]);
        next = place::known(rest).filter(is_joined).map(|more| (more, rest));
    }
    names
}

/// A time zone that is no place: `Asia/Tokyo`, `UTC+8`, `EST`, "Pacific time".
pub fn zone(text: &str) -> Option<String> {
    Sentence::new(text).scanner().seek(when::places::zone_at)
}

/// What to remind of, from a request whose time has been taken out.
pub fn reminder_text(request: &str) -> Option<String> {
    let request = words::closing_courtesy().replace(bare(request), "");
    let found =
        captures(words::reminder_text(), &request).find(|text| !words::no_subject().is_match(text) && !is_filler(text));
    let unnamed = || words::alarm().find(&request).map(|found| found.as_str());
    found.or_else(unnamed).map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The number in "cancel reminder 3" or "#3".
pub fn reminder_id(text: &str) -> Option<i64> {
    first_capture(words::reminder_id(), bare(text))?.parse().ok()
}

/// The place in a list of `count` that "the second one" or "最后一个" names.
pub fn ordinal(text: &str, count: usize) -> Option<usize> {
    let (text, sentence) = (bare(text), Sentence::new(bare(text)));
    let named = sentence.scanner().seek(|s| {
        let place = usize::try_from(s.place_in_list()?).ok()?;
        words::after_ordinal().is_match(&text[sentence.bytes(0..s.at).end..]).then_some(place)
    });
    let place = named.or_else(|| words::last_in_list().is_match(text).then_some(count))?;
    place.checked_sub(1).filter(|&place| place < count)
}

/// The words that pick out the reminder to cancel: its subject, its time, or "all".
pub fn cancel_target(text: &str) -> Option<String> {
    let subject = |words: &str| {
        let rest = words::cancel_frame().replace_all(bare(words), " ");
        Some(bare(&rest.split_whitespace().collect::<Vec<_>>().join(" ")).to_owned()).filter(|rest| !rest.is_empty())
    };
    // The words nearest the verb name it, and the rest may be a reason: "I have paid, so cancel the rent one".
    let (before, after) = clause_with(words::removing(), text).unwrap_or_default();
    match [after, before, text].into_iter().find_map(subject) {
        Some(subject) if !words::all().is_match(&subject) => Some(subject),
        None if !words::all_implied().is_match(text) => None,
        _ => Some("all".to_owned()),
    }
}

/// The key and value of a lasting preference.
pub fn preference(text: &str) -> Option<(String, String)> {
    let text = bare(text);
    let pair = |key: &str, value: &str| Some((key.to_owned(), value.to_owned()));
    let key = known_key(text);
    match key {
        Some(Preferences::REMINDER_TIME) => {
            let spans = when::find(text)?.spans;
            return pair(
                Preferences::REMINDER_TIME,
                text.get(spans.iter().map(|span| span.start).min()?..spans.iter().map(|span| span.end).max()?)?,
            );
        }
        Some(Preferences::TEMPERATURE_UNIT) => {
            // In "Celsius, not Fahrenheit" and "not Fahrenheit but Celsius" alike, one of them is denied.
            let units = [
                (crate::errands::weather::words::fahrenheit(), "fahrenheit"),
                (crate::errands::weather::words::celsius(), "celsius"),
            ];
            let (sentence, unit) = (Sentence::new(text), |s: &mut Scanner| s.pick(&units));
            let denied = sentence.scanner().seek(|s| {
                s.expect(crate::errands::weather::words::negation()).filter(|()| !s.closes_clause())?;
                // One word may stand between, as in "do not want Fahrenheit". Further off, it denies something else.
                unit(s).or_else(|| {
                    s.skip_spaces();
                    s.skip_token();
                    unit(s)
                })
            });
            let wanted = match denied {
                Some(denied) => units.iter().map(|(_, unit)| *unit).find(|unit| *unit != denied),
                None => sentence.scanner().seek(unit),
            };
            return pair(Preferences::TEMPERATURE_UNIT, wanted.unwrap_or("celsius"));
        }
        Some(Preferences::NAME) => {
            return pair(Preferences::NAME, first_capture(words::name(), text)?);
        }
        _ => {}
    }
    let stated = words::key_and_value().iter().find_map(|form| form.captures(text));
    let stated = stated.as_ref().and_then(|found| found.name("key").zip(found.name("value")));
    // "I am in Paris" gives the home city, and "the conference is in Paris" does not.
    let is_only_a_place = || {
        let fact = first_capture(words::fact(), text);
        let said = fact.unwrap_or(text);
        place::known(said).is_some_and(|it| fact.is_none() || is_filler(&said.replacen(&said[it.span], " ", 1)))
    };
    if key == Some(Preferences::HOME_CITY) || (stated.is_none() && is_only_a_place()) {
        let by_position = || first_capture(words::city(), text);
        return pair(
            Preferences::HOME_CITY,
            &place::known(text).map(|mention| mention.name).or_else(|| by_position().map(str::to_owned))?,
        );
    }
    match stated {
        Some((key, value)) => pair(&free_key(key.as_str()), bare(value.as_str())),
        None => {
            let fact = first_capture(words::fact(), text)?;
            pair(&free_key(fact), fact)
        }
    }
}

/// The key of the preference that "forget my desk number" names.
pub fn preference_key(text: &str) -> Option<String> {
    let named = || first_capture(words::forgotten_key(), bare(text));
    known_key(text).map(str::to_owned).or_else(|| named().map(free_key))
}

/// The preference that kb acts on, if the text names one.
pub fn known_key(text: &str) -> Option<&'static str> {
    let keys = [
        (words::reminder_time_key(), Preferences::REMINDER_TIME),
        (words::unit_key(), Preferences::TEMPERATURE_UNIT),
        (words::name_key(), Preferences::NAME),
        (words::city_key(), Preferences::HOME_CITY),
    ];
    keys.into_iter().find(|(pattern, _)| pattern.is_match(text)).map(|(_, key)| key)
}

fn free_key(words: &str) -> String {
    let words: Vec<_> = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase().chars().take(40).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reminder_keeps_only_its_subject() {
        for (request, expected) in [
            ("Remind me tomorrow at 9am to call Dr. Lee, please", Some("call Dr. Lee")),
            ("set a reminder for Friday 3pm to send the invoice", Some("send the invoice")),
            ("don't let me forget the keys", Some("the keys")),
            ("add oat milk to my reminders", Some("oat milk")),
            ("The plumber is coming, remind me at 2pm", Some("The plumber is coming")),
            ("明天早上九点提醒我给妈妈打电话", Some("给妈妈打电话")),
            ("帮我设一个明天下午三点开会的提醒", Some("开会")),
            ("set a reminder", None),
            ("remind me in ten minutes", None),
            ("明天提醒我一下", None),
            ("设置一个提醒", None),
        ] {
            assert_eq!(reminder_text(&time(request).1).as_deref(), expected, "{request}");
        }
    }

    #[test]
    fn a_preference_is_forgotten_by_the_key_that_stored_it() {
        for (remember, forget, key, value) in [
            ("I live in Little Snoring", "forget where I live", "home_city", "Little Snoring"),
            ("Remember that my desk number is 42", "forget my desk number", "desk_number", "42"),
            ("记住我的工号是7731", "把我的工号忘掉吧", "工号", "7731"),
            ("call me Jo", "forget my name", "name", "Jo"),
        ] {
            assert_eq!(preference(remember), Some((key.into(), value.into())));
            assert_eq!(preference_key(forget).as_deref(), Some(key));
        }
    }
}

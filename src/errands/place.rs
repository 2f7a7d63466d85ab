//! Finds the place that a sentence asks about.

use std::ops::Range;

use super::words;
use crate::errands::when::{self, places};
use crate::text::language::{Scanner, Sentence, is_han};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    /// As the user wrote it.
    pub name: String,
    pub span: Range<usize>,
}

/// A well-known place, or else a name that stands where a place would.
pub fn find(text: &str) -> Option<Mention> {
    let masked = without_times(text);
    let sentence = Sentence::new(&masked);
    let by_position = english(&sentence).or_else(|| chinese(&sentence)).map(|span| mention(text, sentence.bytes(span)));
    match (known(text), by_position) {
        // "New London" and "Paris, Texas" are not the places that they contain.
        (Some(known), Some(longer)) if extends(&longer, &known) => Some(longer),
        (known, by_position) => known.or(by_position),
    }
}

/// A place that the gazetteer knows. Of "China" and "Hangzhou" side by side, it is the latter.
pub fn known(text: &str) -> Option<Mention> {
    let sentence = Sentence::new(text);
    let mut s = sentence.scanner();
    let mut span = s.seek(known_at)?;
    if let Some(inner) = s.attempt(known_at).filter(|inner| text[sentence.bytes(inner.clone())].contains(is_han)) {
        span = inner;
    }
    Some(mention(text, sentence.bytes(span)))
}

/// For "What is 3pm in London in Tokyo?", returns the place whose time is given and the one whose time is wanted. The
/// given time belongs to the place that stands nearer to it.
pub fn conversion(text: &str) -> Option<[String; 2]> {
    let time = when::find(text).filter(|it| it.when.has_time() && !it.when.is_countdown())?.spans.pop()?;
    let first = known(text)?;
    let second = known(&text[first.span.end..])?;
    let second_span = first.span.end + second.span.start..first.span.end + second.span.end;
    if Sentence::new(&text[first.span.end..second_span.start]).holds(words::listing()) {
        return None;
    }
    let distance = |place: &Range<usize>| place.start.max(time.start).saturating_sub(place.end.min(time.end));
    let is_of_first = distance(&first.span) < distance(&second_span);
    Some(if is_of_first { [first.name, second.name] } else { [second.name, first.name] })
}

fn known_at(s: &mut Scanner) -> Option<Range<usize>> {
    let start = s.at;
    places::at(s).map(|_| start..s.at)
}

fn extends(longer: &Mention, known: &Mention) -> bool {
    let covers = longer.span.start <= known.span.start && known.span.end <= longer.span.end;
    covers
        && !longer.name.contains(is_han)
        && longer.name.split_whitespace().all(|word| word.starts_with(char::is_uppercase))
}

fn mention(text: &str, span: Range<usize>) -> Mention {
    Mention { name: text[span.clone()].trim().to_owned(), span }
}

/// The text with its dates blanked out, and every other byte where it was.
fn without_times(text: &str) -> String {
    let mut masked = text.to_owned();
    for span in when::find(text).into_iter().flat_map(|time| time.spans) {
        masked.replace_range(span.clone(), &";".repeat(span.len()));
    }
    masked
}

fn english(sentence: &Sentence) -> Option<Range<usize>> {
    let after = |lead_ins: &'static str| sentence.scanner().seek(|s| s.eat(lead_ins).then(|| name_with_region(s))?);
    after("in").or_else(|| after(words::before_place())).or_else(|| {
        sentence.scanner().seek(|s| {
            let opens = s.opens_clause() || s.follows("the|is|does|will");
            let span = name_with_region(s).filter(|_| opens)?;
            s.eat("'s");
            s.take_while(|c| c == ';' || c.is_whitespace());
            s.sees(words::after_place()).then_some(span)
        })
    })
}

fn name_with_region(s: &mut Scanner) -> Option<Range<usize>> {
    let start = name(s)?.start;
    // A state, and then a country.
    for _ in 0..2 {
        s.attempt(|s| s.eat(",").then(|| name(s))?);
    }
    Some(start..s.at)
}

fn name(s: &mut Scanner) -> Option<Range<usize>> {
    let word = |s: &mut Scanner| {
        s.skip_spaces();
        let is_other = s.sees(words::no_place());
        let word = s.take_while(|c| (c.is_alphabetic() && !is_han(c)) || c == '-');
        if word == "st" {
            s.eat_char('.');
        }
        (!is_other && word.starts_with(char::is_alphabetic)).then_some(())
    };
    s.skip_spaces();
    let start = s.at;
    let words = std::iter::from_fn(|| s.attempt(word)).count();
    (1..=4).contains(&words).then_some(start..s.at)
}

fn chinese(sentence: &Sentence) -> Option<Range<usize>> {
    sentence.scanner().seek(|s| {
        s.opens_clause().then_some(())?;
        while s.eat(words::before_unspaced_place()) || s.eat(";") {}
        let start = s.at;
        // 天水 and 天门 are places, though 天 elsewhere in a name is a day.
        let mut length = 0;
        while s.peek().is_some_and(is_han) && !s.sees(words::after_unspaced_place()) {
            if s.sees(words::no_unspaced_place()) && !(length == 0 && s.sees("天")) {
                return None;
            }
            s.skip_token();
            length += 1;
        }
        let end = s.at;
        s.take_while(|c| c == ';');
        ((2..=8).contains(&length) && s.sees(words::after_unspaced_place())).then_some(start..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_place_in_a_question() {
        for (question, place) in [
            ("What's the weather in NYC tomorrow?", Some("NYC")),
            ("is it cold in são paulo", Some("são paulo")),
            ("Will it rain in Ann Arbor on Friday?", Some("Ann Arbor")),
            ("forecast for Paris, Texas please", Some("Paris, Texas")),
            ("weather in New London", Some("New London")),
            ("Tromsø weather", Some("Tromsø")),
            ("what about Leeds?", Some("Leeds")),
            ("what time is it in Tokyo right now", Some("Tokyo")),
            ("魔都明天有雨吗", Some("魔都")),
            ("看看上海市明天天气", Some("上海市")),
            ("中国杭州的天气", Some("杭州")),
            ("帮我查一下绵阳后天的天气", Some("绵阳")),
            ("明天景德镇会下雨吗", Some("景德镇")),
            ("那柳州呢？", Some("柳州")),
            ("will it rain in the afternoon?", None),
            ("do I need to bring an umbrella tomorrow", None),
            ("what's the weather like for the weekend", None),
            ("what is the temperature in fahrenheit", None),
            ("and tomorrow?", None),
            ("what time is it", None),
            ("今天天气怎么样", None),
            ("外面冷不冷", None),
            ("明天出门要带伞吗", None),
            ("那后天呢", None),
            ("现在几点了", None),
        ] {
            assert_eq!(find(question).map(|found| found.name).as_deref(), place, "{question}");
        }
    }
}

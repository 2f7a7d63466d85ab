//! Finds the place that a sentence asks about.

use std::ops::Range;

use crate::language::is_han;
use crate::when::{self, Scanner, Sentence, places};

/// What comes before a place in English.
const LEAD_INS: &str = "in|for|at|near|around|of|about|to|and|weather|forecast";
/// Words that are no part of a place's name, and so end it.
const OTHER_WORDS: &str = "a|an|the|my|our|your|this|that|these|there|here|it|it's|i|i'm|me|we|you|us|is|are|was|\
    be|been|being|will|would|should|can|could|do|does|did|going|gonna|get|go|have|has|need|know|see|bring|take|wear|\
    check|tell|show|give|expect|look|looks|looking|like|what|what's|whats|how|how's|hows|when|where|if|whether|or|and|but|so|then|\
    in|on|at|for|to|of|about|with|by|from|over|during|near|around|out|outside|now|right|currently|current|today|tonight|\
    later|soon|next|all|any|some|please|thanks|again|instead|too|also|home|work|town|area|local|location|general|\
    weather|forecast|report|update|conditions|temperature|temp|degrees|celsius|fahrenheit|humidity|humid|chance|\
    rain|rains|raining|rainy|snow|snowing|sun|sunny|cloudy|wind|windy|storm|cold|hot|warm|cool|chilly|nice|umbrella|\
    time|timezone|zone|date|day|days|week|weekend|month|year|morning|afternoon|evening|night|moment|remind|set";
/// In Chinese a place stands between the opening of the clause and what is asked about it.
const CHINESE_OPENINGS: &str = "请问|请|麻烦|帮我|帮忙|给我|告诉我|我想知道|我想|想知道|我要|查询|查查|查看|查|看看|看|问问|问|\
    一下|下|那么|那|如果|要是|假如|我在|在|我去|去|顺便|再|还有|然后|现在|目前|最近|换成|的";
const CHINESE_SUBJECTS: &str = "的|天气|气温|温度|湿度|气候|预报|会|有|要|是|下雨|下雪|下不下|冷|热|刮风|风大|多少度|几度|\
    现在|目前|最近|那边|这边|那里|几点|时间|当地|呢|怎么样|如何|晴|需要";
const CHINESE_OTHER_WORDS: &str = "我|你|他|这|那|哪|外面|外边|室外|户外|本地|当地|当前|出门|出去|什么|怎么|多|几|不|吗|能|可以|应该|\
    最高|最低|平均|具体|实时|天|今|明|家|适合|用|穿|带|一|还|和|摄氏|华氏";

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
    after("in").or_else(|| after(LEAD_INS)).or_else(|| {
        sentence.scanner().seek(|s| {
            let opens = s.opens_clause() || s.follows("the|is|does|will");
            let span = name_with_region(s).filter(|_| opens)?;
            s.eat("'s");
            s.take_while(|c| c == ';' || c.is_whitespace());
            s.sees("weather|forecast|temperature|time|cold|hot|warm|sunny|rainy|windy").then_some(span)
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
        let is_other = s.sees(OTHER_WORDS);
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
        while s.eat(CHINESE_OPENINGS) || s.eat(";") {}
        let start = s.at;
        // 天水 and 天门 are places, though 天 elsewhere in a name is a day.
        let mut length = 0;
        while s.peek().is_some_and(is_han) && !s.sees(CHINESE_SUBJECTS) {
            if s.sees(CHINESE_OTHER_WORDS) && !(length == 0 && s.sees("天")) {
                return None;
            }
            s.skip_token();
            length += 1;
        }
        let end = s.at;
        s.take_while(|c| c == ';');
        ((2..=8).contains(&length) && s.sees(CHINESE_SUBJECTS)).then_some(start..end)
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

//! The figures in a text, whether in digits, English words or Chinese numerals.
//!
//! A reply is read narrowly and a source widely: "one of them" claims no figure, while a source's
//! "15:00" also states the 3 of "3 pm".

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::chinese::figures as chinese;
pub use super::chinese::figures::MEASURES as MEASURE_WORDS;
use super::cues;
use super::english::figures as english;
use super::figure::scale;
pub use super::figure::{Figure, Scale};
use super::number::{CURRENCY_SIGNS, Written};
use super::units::{Measure, Unit};
use crate::text::static_pattern;

cues! {
    /// Ends the text before a figure that is rounded.
    roughly:
        r"(?:\b(?:about|around|roughly|approximately|approx\.|nearly|almost|some|just (?:over|under)|close to)|[~≈]) ?\**[$€£¥]?$",
        r"(?:约为?|近|大概|差不多) ?\**$";
    /// A scale that belongs to no one figure. The group that matches has its word.
    scale_note:
        concat!(
            r"\b(thousand|million|billion)s\b|(?:[($€£¥]|\bin|\b(?-i:[A-Z]{3})) ?(thousand|million|billion)\b|",
            r"(?:[$€£¥] ?|\b(?-i:[A-Z]{3}) )(mn?|bn|k)\b|[$€£¥'‘’(](000)s?\b|\bin (000)s\b",
        ),
        r"(?:^|[(:/,]|单位为?|人民币) ?((?:百万|[千万亿])(?:[美欧港]?元|[吨人股]))";
}

impl Scale {
    /// `text` is normalised.
    pub fn noted_in(text: &str) -> Option<Self> {
        let word = noted_word(text)?;
        let names = static_pattern!("[$€£¥]|[A-Za-z]+|[美欧港]?元").find_iter(text);
        let currency = names.filter_map(|name| Unit::named(&name.as_str().to_lowercase())).find(|it| it.is_currency());
        Some(Self { factor: scale(word), currency })
    }

    /// The same as it would follow a figure: " million" for "in $m", or 万元.
    pub fn suffix_in(text: &str) -> Option<String> {
        let text = normalised(text);
        let word = noted_word(&text)?;
        let english =
            ["thousand", "million", "billion"].into_iter().find(|it| word.is_ascii() && scale(it) == scale(word));
        Some(english.map_or_else(|| word.to_owned(), |it| format!(" {it}")))
    }
}

fn noted_word(text: &str) -> Option<&str> {
    Some(scale_note().captures(text)?.iter().skip(1).flatten().next()?.as_str())
}

impl Figure {
    /// Where it stands in its normalised text, with its sign and an English word for its unit.
    pub fn extent(&self, text: &str) -> Range<usize> {
        let end = self.at + self.text.len();
        let unit = static_pattern!("^[ -]?(?:%|per cent|°?[A-Za-z]+)").find(&text[end..]);
        let unit = unit.filter(|_| self.percent || unit_between("", &text[end..]).is_some());
        text[..self.at].trim_end_matches(CURRENCY_SIGNS).len()..end + unit.map_or(0, |unit| unit.end())
    }
}

static DIGITS: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"(?<digits>(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?)";
    let scale = format!(r"(?:\s?{}|\s?(?<scale>{}|{}))?", chinese::NOT_A_SCALE, english::SCALE, chinese::SCALE);
    Regex::new(&format!("{number}{scale}")).expect("a valid pattern")
});

/// The figures that `text` certainly asserts.
pub fn claimed(text: &str) -> Vec<Figure> {
    all(text).into_iter().filter(|figure| !figure.doubtful).collect()
}

/// Every value that `text` may be said to give.
pub fn stated(text: &str) -> Vec<f64> {
    let mut values = Vec::new();
    for figure in all(text) {
        values.extend([figure.value].into_iter().chain(figure.unscaled));
        if figure.hour {
            values.push(if figure.value > 12.0 { figure.value - 12.0 } else { figure.value + 12.0 });
        }
        if figure.percent {
            values.push(figure.value / 100.0);
        }
    }
    values.extend(english::implied(text).chain(chinese::implied(text)));
    values
}

pub fn normalised(text: &str) -> String {
    text.nfkc().collect()
}

/// Returns every figure, including those that may only be turns of phrase.
pub fn all(text: &str) -> Vec<Figure> {
    let text = normalised(text);
    let mut figures = Vec::new();
    for found in DIGITS.captures_iter(&text) {
        let whole = found.get_match();
        let Some((number, decimals)) = Written::of(&found["digits"]).and_then(|it| it.value(false)) else { continue };
        // Only in a sum of money is an `m` a million.
        let is_money = text[..whole.start()].trim_end().ends_with(CURRENCY_SIGNS);
        let letter = static_pattern!(r"^ ?[mbB](?-u:\b)").find(&text[whole.end()..]).filter(|_| is_money);
        let scale = found.name("scale").or(letter).map_or(1.0, |words| scale(words.as_str()));
        let end = whole.end() + letter.map_or(0, |letter| letter.end());
        figures.push(Figure {
            step: scale / 10f64.powi(decimals.min(12) as i32),
            // The minutes of "9:00" say nothing that "9" does not.
            doubtful: whole.as_str() == "00",
            at: whole.start(),
            unscaled: Some(number).filter(|_| !is_money && whole.as_str().ends_with(['k', 'K', 'M'])),
            ..Figure::new(number * scale, &text[whole.start()..end], &text[end..])
        });
    }
    // The "million" of "1.5 million" is not a figure of its own.
    let words = DIGITS.replace_all(&text, |it: &regex::Captures| "0".repeat(it[0].len()));
    figures.extend(english::figures(&words));
    figures.extend(chinese::figures(&words));
    for figure in &mut figures {
        let (before, after) = (&text[..figure.at], &text[figure.at + figure.text.len()..]);
        figure.unit = if figure.percent {
            Some(Unit { kind: Measure::Percent, sizes: &[1.0] })
        } else {
            unit_between(before, after)
        };
        let after_letter = before.strip_suffix('-').unwrap_or(before).ends_with(|c: char| c.is_ascii_uppercase());
        figure.is_label = after_letter && !figure.spelled && figure.unit.is_none();
        figure.is_rough = roughly().is_match(&before[before.floor_char_boundary(before.len().saturating_sub(24))..]);
    }
    figures
}

const SIGNS: [[&str; 2]; 4] = [["$", "USD"], ["€", "EUR"], ["£", "GBP"], ["¥", "RMB"]];

/// The unit of the figure that stands between two texts.
fn unit_between(before: &str, after: &str) -> Option<Unit> {
    let after = after.trim_start_matches([' ', '-', '*']);
    let word = after.split(|c: char| !c.is_ascii_alphabetic() && c != '°').next().unwrap_or_default().to_lowercase();
    let is_word = |name: &str| word == name || (name.len() > 2 && word.strip_suffix('s') == Some(name));
    let is_before = |[sign, code]: &&[&str; 2]| {
        before.trim_end_matches([' ', '(']).ends_with(sign) || before.trim_end().ends_with(code)
    };
    let signed = SIGNS.iter().find(is_before).and_then(|[sign, _]| Unit::named(sign));
    signed.or_else(|| Unit::in_english(is_word)).or_else(|| Unit::in_chinese(|name| after.starts_with(name)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn values(text: &str) -> Vec<f64> {
        claimed(text).iter().map(|figure| figure.value).collect()
    }

    fn supports(source: &str, reply: &str) -> bool {
        claimed(reply).iter().all(|figure| figure.is_among(&stated(source)))
    }

    #[test]
    fn figures_are_read_in_every_spelling() {
        for (text, expected) in [
            ("15 days, １５天, fifteen days, 十五天", &[15.0, 15.0, 15.0, 15.0][..]),
            ("$1,200.50 or 10k or 1.5 million or 2.5万", &[1200.5, 10_000.0, 1_500_000.0, 25_000.0]),
            ("£1,377m, €1.5bn, $2 trillion, 5m high", &[1_377e6, 1.5e9, 2e12, 5.0]),
            ("two hundred and forty-one, five and ten, twenty-first", &[241.0, 5.0, 10.0, 21.0]),
            ("两千零五元，一万五，三点五倍，百分之八十", &[2005.0, 15_000.0, 3.5, 80.0]),
            ("二〇二六年，周五十点三十分，每周三天", &[2026.0, 10.0, 30.0, 3.0]),
            ("one day, 一周, by 31 March", &[31.0, 1.0, 3.0, 1.0]),
        ] {
            assert_eq!(values(text), expected, "{text}");
        }
    }

    #[test]
    fn turns_of_phrase_claim_nothing() {
        for text in
            ["First, no one may. May I? One second.", "这一点十分重要，万一在四川，千万别问第三方，周三一起去。"]
        {
            assert_eq!(values(text), [0.0; 0], "{text}");
        }
    }

    #[test]
    fn a_source_supports_its_figures_in_other_forms_only() {
        for (source, same, other) in [
            ("at 15:00", "3 pm", "4 pm"),
            ("下午三点半", "15:30", "15:45"),
            ("21.6 °C", "22 degrees", "21 degrees"),
            ("0.15", "15%", "15 days"),
            ("by 31 March", "3月31日", "31 July"),
            ("1,234,567", "1.2 million", "1.3 million"),
            ("twice a year", "一年两次", "一年三次"),
        ] {
            assert!(supports(source, same), "{source} should support {same}");
            assert!(!supports(source, other), "{source} should not support {other}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_supports_itself(text in "([0-9.,:% 十五两万点分天零]|twenty|one |million|March |百分之){0,16}") {
            prop_assert!(supports(&text, &text));
        }
    }
}

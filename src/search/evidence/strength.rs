//! How likely it is that the best quote answers the question, and is not merely on its topic.

use super::judge::Fit;
use crate::terms::{self, Counts};

/// In log-odds. Either lack outweighs all but the closest match.
const MISSING_CODE: f32 = -8.0;
const MISSING_FIGURE: f32 = -8.0;
const FOUND_CODE: f32 = 2.0;

const ASKS_FOR_MONEY: &str = "多少钱 多少元 几折 费用是多少 价格是多少";
const MONEY: &str = "元 块 镑 币 折 % 免费 倍 £ $ € ¥";
const ASKS_FOR_A_COUNT: [&str; 6] = ["how many", "what percent", "多少个", "多少次", "多少天", "几天"];
const NUMBER_WORDS: &str = "no none zero one two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety \
    hundred thousand million billion dozen once twice half quarter third single several few all every unlimited";
const CHINESE_NUMERALS: &str = "零一二两三四五六七八九十百千万亿半数无每不";

/// From 0 to 1. `held` are the terms of the passage, and `quote` is all that the reply would say.
pub fn of(question: &str, passage: Fit, unit: Fit, held: &Counts, quote: &str) -> f32 {
    let question = terms::fold(question);
    let code = holds_the_code(&question, held).map_or(0.0, |is_held| if is_held { FOUND_CODE } else { MISSING_CODE });
    let best = |of: fn(Fit) -> Option<f32>| of(passage).into_iter().chain(of(unit)).reduce(f32::max);
    let fit = Fit { logit: best(|fit| fit.logit), cosine: best(|fit| fit.cosine), ..passage };
    let odds = fit.odds() + code + if lacks_a_figure(&question, quote) { MISSING_FIGURE } else { 0.0 };
    1.0 / (1.0 + (-odds).exp())
}

/// To a model, `E108` and `E201` mean nearly the same. `None` if the question names no code.
fn holds_the_code(question: &str, held: &Counts) -> Option<bool> {
    let is_code = |term: &&String| {
        term.starts_with(|c: char| c.is_ascii_alphabetic()) && term.bytes().filter(u8::is_ascii_digit).count() > 1
    };
    // People type PK200 for PK-200, so its number alone will do.
    let is_held = |code: &String| {
        let number = code.trim_start_matches(|c: char| !c.is_ascii_digit());
        [code, number, &code.replace('-', "")].iter().any(|form| held.get(terms::id(form)) > 0)
    };
    let asked = terms::of(question);
    let codes: Vec<_> = asked.iter().filter(is_code).collect();
    (!codes.is_empty()).then(|| codes.into_iter().any(is_held))
}

fn lacks_a_figure(question: &str, quote: &str) -> bool {
    let quote = terms::fold(quote);
    let has_any = |text: &str, marks: &str| marks.split(' ').any(|mark| text.contains(mark));
    let is_number = |word: &str| NUMBER_WORDS.split_whitespace().any(|number| word.trim_end_matches('s') == number);
    let has_number = quote.contains(|c: char| c.is_ascii_digit() || CHINESE_NUMERALS.contains(c))
        || quote.split(|c: char| !c.is_ascii_alphabetic()).any(is_number);
    (has_any(question, ASKS_FOR_MONEY) && !has_any(&quote, MONEY))
        || (ASKS_FOR_A_COUNT.iter().any(|cue| question.contains(cue)) && !has_number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_must_be_there_however_it_is_typed() {
        let held = Counts::of(&terms::of("The XR-40 shows F17 when it is hot."));
        for (question, is_held) in [("what is f17?", true), ("is the xr40 loud?", true), ("what is f18?", false)] {
            assert_eq!(holds_the_code(question, &held), Some(is_held), "{question}");
        }
    }

    #[test]
    fn a_count_needs_a_number_and_a_price_needs_money() {
        assert!(lacks_a_figure("how many rooms are there?", "The rooms face the sea."));
        assert!(!lacks_a_figure("how many rooms are there?", "Twenty-one rooms face the sea."));
        assert!(lacks_a_figure("停车多少钱？", "车位共有三十个。"));
        assert!(!lacks_a_figure("停车多少钱？", "每月三百元。"));
    }
}

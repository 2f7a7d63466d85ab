//! Reads a sentence as numbers and words of arithmetic. Other words are dropped, unless they may change the result.

use super::vocabulary::Word::{self, *};
use super::words;
use crate::intent::Intent;
use crate::text::language::{Scanner, Sentence};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    Number(String),
    /// A part of something: `15%` or `(2/3)`.
    Share(String),
    Word(Word),
}

/// Returns no tokens if an unknown word follows a number or an operator, as in "3 dozen" or "8 rounded down".
pub(super) fn read(text: &str) -> Vec<Token> {
    let sentence = Sentence::new(text);
    let mut s = sentence.scanner();
    let mut tokens = Vec::new();
    while !s.is_done() {
        s.skip_spaces();
        let after_operand = matches!(tokens.last(), Some(Token::Number(_) | Token::Word(Close)));
        let takes_angle = |token: &Token| matches!(token, Token::Word(Prefix("sin({})" | "cos({})" | "tan({})")));
        if tokens.iter().any(takes_angle) && s.eat(words::degrees()) {
            tokens.push(Token::Word(Unit("degrees")));
            continue;
        } else if s.eat(words::idioms()) || s.eat(words::degrees()) || s.eat(words::harmless()) {
            continue;
        }
        if let Some(discount) = s.attempt(discount) {
            tokens.extend([Token::Word(Operator("*")), Token::Number(discount)]);
        } else if let Some(token) = s.attempt(|s| exponent(s, tokens.last())).or_else(|| s.attempt(quantity)) {
            tokens.push(token);
        } else if after_operand && s.eat_char('!') {
            // After a longer sum, the mark is the sentence's.
            if tokens.len() == 1 || !s.is_done() {
                tokens.push(Token::Word(Postfix("{}!")));
            }
        } else if let Some(word) = s.arithmetic_word() {
            tokens.push(Token::Word(word));
        } else {
            let start = s.at;
            s.skip_token();
            let word = &text[sentence.bytes(start..s.at)];
            let is_inside =
                matches!(tokens.last(), Some(Token::Number(_) | Token::Share(_) | Token::Word(Operator(_))));
            if is_inside && word.is_ascii() && Intent::Calculate.unknown_words(word, "") > 0.0 {
                return Vec::new();
            }
        }
    }
    tokens
}

/// 打八折 is times 0.8, and 八五折 times 0.85.
fn discount(s: &mut Scanner) -> Option<String> {
    s.eat(words::before_tenths());
    let tenths = decimal(s)?;
    s.eat(words::after_tenths()).then(|| format!("0.{}", tenths.replace('.', "")))
}

/// The "tenth power" of "2 to the tenth power".
fn exponent(s: &mut Scanner, last: Option<&Token>) -> Option<Token> {
    (last == Some(&Token::Word(Operator("^")))).then(|| s.ordinal())?.map(|power| Token::Number(power.to_string()))
}

fn quantity(s: &mut Scanner) -> Option<Token> {
    if s.eat(words::pi()) {
        return Some(Token::Number("pi".to_owned()));
    }
    if s.eat(words::before_percent()) {
        return Some(Token::Share(format!("{}%", decimal(s)?)));
    }
    if s.eat(words::half()) {
        return Some(Token::Share("(1/2)".to_owned()));
    }
    let article = s.eat(words::one_of());
    let number = decimal(s);
    if let Some(denominator) = s.denominator() {
        return Some(Token::Share(format!("({}/{denominator})", number.as_deref().unwrap_or("1"))));
    }
    let mut number = match number {
        Some(number) => number,
        None if article && (matches!({ *s }.arithmetic_word(), Some(Unit(_))) || { *s }.scale().is_some()) => {
            "1".to_owned()
        }
        None => return None,
    };
    if s.eat(words::and_a_half()) {
        number = format!("({number} + 1/2)");
    }
    while let Some(scale) = s.scale() {
        number = format!("({number} * {scale})");
    }
    Some(if s.eat(words::after_percent()) {
        Token::Share(format!("{number}%"))
    } else if s.eat(words::after_denominator()) {
        Token::Share(format!("({}/{number})", decimal(s)?))
    } else if s.eat(words::fold()) {
        Token::Share(number)
    } else {
        Token::Number(number)
    })
}

/// A number as text, so that no digit is lost.
fn decimal(s: &mut Scanner) -> Option<String> {
    s.skip_spaces();
    let digits = |s: &mut Scanner| Some(s.take_while(|c| c.is_ascii_digit())).filter(|digits| !digits.is_empty());
    let fraction = |s: &mut Scanner| s.attempt(|s| s.eat_char('.').then(|| digits(s))?);
    if let Some(fraction) = fraction(s) {
        return Some(format!("0.{fraction}"));
    }
    let mut number = digits(s).or_else(|| s.spelled().map(|whole| whole.to_string()))?;
    while let Some(group) = s.attempt(|s| s.eat_char(',').then(|| digits(s))?.filter(|group| group.len() == 3)) {
        number += &group;
    }
    let spoken = |s: &mut Scanner| {
        s.expect(words::decimal_point())?;
        let spoken: String = std::iter::from_fn(|| s.spelled_digit()).map(|digit| digit.to_string()).collect();
        Some(spoken).filter(|spoken| !spoken.is_empty()).or_else(|| s.integer().map(|rest| rest.to_string()))
    };
    if let Some(fraction) = fraction(s).or_else(|| s.attempt(spoken)) {
        number = format!("{number}.{fraction}");
    }
    let exponent = s.attempt(|s| s.eat_char('e').then(|| Some(s.take_while(|c| c == '-') + &digits(s)?))?);
    Some(exponent.map_or(number.clone(), |exponent| format!("{number}e{exponent}")))
}

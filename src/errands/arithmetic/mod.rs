//! Turns spoken arithmetic into an expression for `calculate`.
//!
//! Every number and operator of the sentence has to find its place in the expression. If one is
//! left over there is no expression, so the user is asked and not given the answer to another sum.

mod calculate;
mod tokens;
mod vocabulary;
mod words;

pub use self::calculate::Calculate;
use self::tokens::Token;
use self::vocabulary::Word;
use crate::text::language::Sentence;

const MAX_EXPRESSION_CHARS: usize = 300;
/// Notation that only the calculator itself reads.
const NOTATION: &str =
    "0x|0b|0o|binary|hex|hexadecimal|octal|decimal|roman|fraction|<<|>>|abs|exp|floor|ceil|round|asin|acos|atan";

/// The arithmetic that a sentence asks for. `previous` is the last result, for "and times 2?".
pub fn expression(text: &str, previous: Option<&str>) -> Option<String> {
    if text.chars().count() > MAX_EXPRESSION_CHARS || text.trim().parse::<jiff::civil::Date>().is_ok() {
        return None;
    }
    let sentence = Sentence::new(text);
    if sentence.holds(NOTATION) {
        return written(&sentence, text);
    }
    let previous = previous.map(|result| {
        if result.parse::<f64>().is_ok_and(|n| n >= 0.0) { result.to_owned() } else { format!("({result})") }
    });
    let tokens = tokens::read(text);
    let fresh: Vec<_> = tokens.iter().filter(|token| **token != Token::Word(Word::Previous)).cloned().collect();
    let continues = matches!(trimmed(&fresh).first(), Some(Token::Word(Word::Operator(_) | Word::Postfix(_))));
    let Some(previous) = previous.map(Token::Number) else { return translate(&fresh) };
    let continued = || {
        let mut tokens = tokens.clone();
        let verb = tokens.iter().position(|token| matches!(token, Token::Word(Word::Verb(_))));
        match (tokens.iter().position(|token| *token == Token::Word(Word::Previous)), verb) {
            (Some(pronoun), _) => tokens[pronoun] = previous,
            (None, Some(verb)) => drop(tokens.splice(verb + 1..verb + 1, [previous, Token::Word(Word::And)])),
            (None, None) => {
                let joins = |token: &Token| matches!(token, Token::Word(Word::And | Word::Then));
                tokens = std::iter::once(previous).chain(tokens.into_iter().skip_while(joins)).collect();
            }
        }
        translate(&tokens)
    };
    if continues { continued().or_else(|| translate(&fresh)) } else { translate(&fresh).or_else(continued) }
}

/// The text itself, without the words that ask for it.
fn written(sentence: &Sentence, text: &str) -> Option<String> {
    let mut s = sentence.scanner();
    while s.eat(words::before_sum()) {}
    let rest =
        text[sentence.bytes(s.at..s.at).start..].trim_matches(|c: char| c.is_whitespace() || "?？=。.".contains(c));
    (rest.is_ascii() && rest.contains(|c: char| c.is_ascii_digit())).then(|| rest.to_owned())
}

/// Drops the small words at either end that joined the arithmetic to the rest of the sentence.
fn trimmed(mut tokens: &[Token]) -> &[Token] {
    use Word::*;
    while let [Token::Word(And | Of | To | From | Then), rest @ ..] = tokens {
        tokens = rest;
    }
    while let [rest @ .., Token::Word(And | Of | To | From | Then | HowMany)] = tokens {
        tokens = rest;
    }
    tokens
}

fn translate(tokens: &[Token]) -> Option<String> {
    if let Some(exchange) = exchange(tokens) {
        return Some(exchange);
    }
    let tokens: Vec<_> =
        tokens.iter().filter(|token| !matches!(token, Token::Word(Word::Currency(_)))).cloned().collect();
    let tokens = trimmed(&tokens);
    conversion(tokens).or_else(|| percentage(tokens)).or_else(|| by_verb(tokens)).or_else(|| {
        let has_operation = tokens.iter().filter(|token| !matches!(token, Token::Word(Word::Unit(_)))).count() > 1;
        whole(tokens).filter(|_| has_operation)
    })
}

/// An amount in two currencies, which the calculator will explain that it cannot convert.
fn exchange(tokens: &[Token]) -> Option<String> {
    let mut currencies =
        tokens.iter().filter_map(|token| if let Token::Word(Word::Currency(code)) = token { Some(code) } else { None });
    let from = currencies.next()?;
    let to = currencies.find(|code| *code != from)?;
    let amount = tokens.iter().find_map(|token| if let Token::Number(amount) = token { Some(amount) } else { None })?;
    Some(format!("{amount} {from} to {to}"))
}

/// "5 miles in km", "how many feet in a mile", "三斤是多少克".
fn conversion(tokens: &[Token]) -> Option<String> {
    use Word::*;
    let (amount, unit) = match tokens {
        [Token::Word(HowMany), Token::Word(Unit(unit)), amount @ ..]
        | [amount @ .., Token::Word(To | HowMany), Token::Word(Unit(unit))] => (trimmed(amount), unit),
        _ => return None,
    };
    amount.iter().any(|token| matches!(token, Token::Word(Unit(_)))).then_some(())?;
    Some(format!("{} to {unit}", whole(amount)?))
}

/// "30 is what percent of 120", "what percent of 120 is 30", "30是120的百分之几".
fn percentage(tokens: &[Token]) -> Option<String> {
    use Token::Number;
    use Word::*;
    match tokens {
        [Number(part), Token::Word(WhatPercent), Token::Word(Of), Number(all)]
        | [Token::Word(WhatPercent), Token::Word(Of), Number(all), Number(part)]
        | [Token::Word(WhatPercent), Number(part), Token::Word(Of), Number(all)]
        | [Number(part), Number(all), Token::Word(Of), Token::Word(WhatPercent)]
        | [Number(part), Token::Word(Of), Number(all), Token::Word(WhatPercent)] => {
            Some(format!("{part} / {all} to %"))
        }
        _ => None,
    }
}

/// "Add 3 and 4", "subtract 5 from 20", "2、4、9的平均数".
fn by_verb(tokens: &[Token]) -> Option<String> {
    use Word::*;
    let (verb, rest) = match tokens {
        [Token::Word(verb @ (Verb(_) | Average)), rest @ ..] | [rest @ .., Token::Word(verb @ Average)] => {
            (*verb, rest)
        }
        _ => return None,
    };
    let parts = rest.split(|token| matches!(token, Token::Word(And | From | To))).filter(|part| !part.is_empty());
    let operand = |part: &[Token]| whole(part).map(|text| if part.len() > 1 { format!("({text})") } else { text });
    let mut operands: Vec<_> =
        parts.map(operand).collect::<Option<_>>().filter(|operands: &Vec<_>| operands.len() > 1)?;
    if rest.contains(&Token::Word(From)) || (verb == Verb("+") && rest.contains(&Token::Word(To))) {
        operands.reverse();
    }
    Some(match (verb, &operands[..]) {
        (Verb(sign @ ("+" | "-")), [base, share]) if share.ends_with('%') && !base.ends_with('%') => {
            format!("{base} * (1 {sign} {share})")
        }
        (Verb(operator), _) => operands.join(&format!(" {operator} ")),
        _ => format!("({}) / {}", operands.join(" + "), operands.len()),
    })
}

/// The tokens as one expression, if none is left over.
fn whole(tokens: &[Token]) -> Option<String> {
    let mut parser = Parser { tokens, seed: None };
    let mut text = parser.sum()?;
    while !parser.tokens.is_empty() {
        let before = parser.tokens.len();
        while parser.eat(Word::And) || parser.eat(Word::Then) {}
        (parser.tokens.len() < before).then_some(())?;
        parser.seed = Some(if text.contains(' ') { format!("({text})") } else { text });
        text = parser.sum()?;
    }
    Some(text)
}

struct Parser<'a> {
    tokens: &'a [Token],
    /// What was worked out before a "then", which is the next operand.
    seed: Option<String>,
}

impl Parser<'_> {
    fn eat(&mut self, word: Word) -> bool {
        let found = self.tokens.first() == Some(&Token::Word(word));
        self.tokens = &self.tokens[usize::from(found)..];
        found
    }

    fn operator(&mut self, wanted: &[&'static str]) -> Option<&'static str> {
        let operator = wanted
            .iter()
            .copied()
            .find(|operator| self.eat(Word::Operator(operator)) || self.eat(Word::Verb(operator)))?;
        // The "by" of "times by" and "then divide by".
        self.eat(Word::And);
        Some(operator)
    }

    fn sum(&mut self) -> Option<String> {
        let mut text = self.product()?;
        if self.eat(Word::LessThan) {
            return Some(format!("{} - {text}", self.sum()?)).filter(|_| !text.ends_with('%'));
        }
        while let Some(sign) = self.operator(&["+", "-"]) {
            let term = self.product()?;
            // People who add ten per cent mean of what they have.
            text = match term.ends_with('%') && !term.contains(' ') && !text.ends_with('%') {
                true if text.contains(' ') => format!("({text}) * (1 {sign} {term})"),
                true => format!("{text} * (1 {sign} {term})"),
                false => format!("{text} {sign} {term}"),
            };
        }
        Some(text)
    }

    fn product(&mut self) -> Option<String> {
        let mut text = self.signed()?;
        while let Some(operator) = self.operator(&["*", "/", "mod"]) {
            let operand = self.signed()?;
            text = format!("{text} {operator} {}", if operator == "*" { operand } else { grouped(operand) });
        }
        Some(text)
    }

    fn signed(&mut self) -> Option<String> {
        if self.seed.is_none() && self.eat(Word::Operator("-")) {
            return Some(format!("-{}", self.signed()?));
        }
        let base = self.modified()?;
        Some(if self.eat(Word::Operator("^")) { format!("{base}^{}", grouped(self.signed()?)) } else { base })
    }

    /// An operand with what follows it: a unit, "squared", "的10次方", "的三分之一".
    fn modified(&mut self) -> Option<String> {
        use Word::*;
        let mut text = self.operand()?;
        loop {
            (text, self.tokens) = match self.tokens {
                [Token::Word(Unit(unit)), Token::Number(small), Token::Word(Unit(smaller)), rest @ ..] => {
                    (format!("({text} {unit} + {small} {smaller})"), rest)
                }
                [Token::Word(Unit(unit)), rest @ ..] => (format!("{text} {unit}"), rest),
                [Token::Word(Postfix(pattern)), rest @ ..] => (pattern.replace("{}", &text), rest),
                [Token::Word(Of), Token::Number(power), Token::Word(Power), rest @ ..] => {
                    (format!("{text}^{power}"), rest)
                }
                [Token::Word(Of), Token::Share(share), rest @ ..] => (share_of(share, &text), rest),
                _ => return Some(text),
            };
        }
    }

    fn operand(&mut self) -> Option<String> {
        if let Some(seed) = self.seed.take() {
            return Some(seed);
        }
        let (first, rest) = self.tokens.split_first()?;
        self.tokens = rest;
        match first {
            Token::Number(number) => Some(number.clone()),
            Token::Share(share) if self.eat(Word::Of) => Some(share_of(share, &self.signed()?)),
            Token::Share(share) if self.eat(Word::Off) => Some(format!("{} * (1 - {share})", self.signed()?)),
            Token::Share(share) => Some(share.clone()),
            Token::Word(Word::Prefix(pattern)) => {
                let operand = if self.tokens.first() == Some(&Token::Word(Word::Open)) {
                    self.operand()?
                } else {
                    self.signed()?
                };
                let needs_brackets = pattern.starts_with("{}") && operand.starts_with('-');
                Some(pattern.replace("{}", &if needs_brackets { format!("({operand})") } else { grouped(operand) }))
            }
            Token::Word(Word::Open) => self.sum().filter(|_| self.eat(Word::Close)).map(|inner| format!("({inner})")),
            Token::Word(_) => None,
        }
    }
}

/// "Half of 10" is one operand, though it is written as a product.
fn grouped(operand: String) -> String {
    if operand.contains(" * ") || operand.contains(" of ") { format!("({operand})") } else { operand }
}

fn share_of(share: &str, all: &str) -> String {
    if share.ends_with('%') { format!("{share} of {all}") } else { format!("{share} * {all}") }
}

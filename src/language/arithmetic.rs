//! What the words of spoken arithmetic mean.

use super::{Scanner, chinese, english};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Word {
    /// `+`, `-`, `*`, `/`, `mod` or `^`.
    Operator(&'static str),
    /// An operator that comes first, as in "add 3 and 4".
    Verb(&'static str),
    Average,
    /// A subtraction that names what is taken away first.
    LessThan,
    /// Comes before its operand; `{}` stands for it.
    Prefix(&'static str),
    /// Comes after its operand; `{}` stands for it.
    Postfix(&'static str),
    Open,
    Close,
    /// "Of", "on" or 的.
    Of,
    Off,
    /// "And", "by" or a comma, between a verb's operands.
    And,
    From,
    /// Brackets all that came before.
    Then,
    /// The 次方 that ends "2的10次方".
    Power,
    To,
    HowMany,
    WhatPercent,
    Previous,
    Unit(&'static str),
    Currency(&'static str),
}

impl Scanner<'_> {
    pub fn arithmetic_word(&mut self) -> Option<Word> {
        self.pick(english::arithmetic::WORDS).or_else(|| self.pick(chinese::arithmetic::WORDS))
    }
}

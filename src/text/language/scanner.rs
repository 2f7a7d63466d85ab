//! A cursor over a sentence that reads English words and Chinese characters alike.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::chinese::scripts::simplified;

/// A sentence in lower case, narrow and simplified, which remembers where each character was.
pub struct Sentence {
    chars: Vec<char>,
    offsets: Vec<usize>,
}

impl Sentence {
    pub fn new(text: &str) -> Self {
        let (mut offsets, chars): (Vec<_>, Vec<_>) = text.char_indices().map(|(offset, c)| (offset, fold(c))).unzip();
        offsets.push(text.len());
        Self { chars, offsets }
    }

    pub fn folded(&self) -> String {
        self.chars.iter().collect()
    }

    pub fn scanner(&self) -> Scanner<'_> {
        Scanner { chars: &self.chars, at: 0 }
    }

    /// The value of the first phrase of the table that the sentence holds.
    pub fn find<T: Copy>(&self, table: &[(&str, T)]) -> Option<T> {
        self.scanner().seek(|s| s.pick(table))
    }

    pub fn holds(&self, phrases: &str) -> bool {
        self.find(&[(phrases, ())]).is_some()
    }

    /// Whether its first clause is one of the phrases and nothing more.
    pub fn is_just(&self, phrases: &str) -> bool {
        let mut s = self.scanner();
        s.eat(phrases) && s.closes_clause()
    }

    /// The bytes of the original text that a range of scanner positions covers.
    pub fn bytes(&self, positions: Range<usize>) -> Range<usize> {
        self.offsets[positions.start]..self.offsets[positions.end]
    }
}

fn fold(c: char) -> char {
    if c.is_ascii() {
        return c.to_ascii_lowercase();
    }
    let c = if c == '’' { '\'' } else { simplified(c) };
    // Only full-width forms: the same normalisation would turn `²` into a plain digit.
    let narrow = if ('！'..='～').contains(&c) { c.nfkc().next() } else { None };
    narrow.unwrap_or(c).to_lowercase().next().unwrap_or(c)
}

/// A position in a [`Sentence`]. Phrases are given as alternatives, `"noon|mid day|中午"`, in
/// which a space stands for any run of spaces and hyphens. The longest alternative wins.
#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    chars: &'a [char],
    pub at: usize,
}

impl Scanner<'_> {
    pub fn peek(&self) -> Option<char> {
        self.chars.get(self.at).copied()
    }

    pub fn skip_spaces(&mut self) {
        self.take_while(char::is_whitespace);
    }

    pub fn is_done(mut self) -> bool {
        self.skip_spaces();
        self.peek().is_none()
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        let taken: String = self.chars[self.at..].iter().take_while(|c| wanted(**c)).collect();
        self.at += taken.chars().count();
        taken
    }

    /// Moves past one word with any digits in it, or else one character.
    pub fn skip_token(&mut self) {
        if self.take_while(|c| c.is_ascii_alphanumeric()).is_empty() && self.peek().is_some() {
            self.at += 1;
        }
    }

    /// Takes this very character, with no space before it.
    pub fn eat_char(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    pub fn eat(&mut self, phrases: &str) -> bool {
        self.expect(phrases).is_some()
    }

    pub fn expect(&mut self, phrases: &str) -> Option<()> {
        self.pick(&[(phrases, ())])
    }

    pub fn sees(mut self, phrases: &str) -> bool {
        self.eat(phrases)
    }

    /// Takes the longest phrase of a table and gives its value.
    pub fn pick<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        let mut start = *self;
        start.skip_spaces();
        let first = start.peek()?;
        let mut best = None;
        for (phrases, value) in table.iter().filter(|(phrases, _)| phrases.contains(first)) {
            for end in phrases.split('|').filter_map(|phrase| start.end_of(phrase)) {
                if end > self.at {
                    (self.at, best) = (end, Some(*value));
                }
            }
        }
        best
    }

    /// Runs a rule, and stays where it was unless the rule matches.
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let value = rule(&mut trial)?;
        *self = trial;
        Some(value)
    }

    /// Moves on to the first place where a rule matches, and past the match.
    pub fn seek<T>(&mut self, rule: impl Fn(&mut Self) -> Option<T>) -> Option<T> {
        while !self.is_done() {
            self.skip_spaces();
            if let Some(value) = self.attempt(&rule) {
                return Some(value);
            }
            self.skip_token();
        }
        None
    }

    /// Whether one of the phrases ends just before this position, spaces aside.
    pub fn follows(&self, phrases: &str) -> bool {
        let before = &self.chars[..self.at];
        let end = before.iter().rposition(|c| !c.is_whitespace()).map_or(0, |last| last + 1);
        phrases.split('|').any(|phrase| {
            end.checked_sub(phrase.chars().count())
                .is_some_and(|at| !self.splits_word(at) && Self { at, ..*self }.end_of(phrase) == Some(end))
        })
    }

    /// Whether no word comes before this position in its clause.
    pub fn opens_clause(&self) -> bool {
        let last = self.chars[..self.at].iter().rfind(|c| !c.is_whitespace());
        last.is_none_or(|c| ",;。、".contains(*c))
    }

    /// Whether no word comes after this position in its clause.
    pub fn closes_clause(self) -> bool {
        self.is_done() || self.sees(",|;|.|!|?|。|、")
    }

    fn end_of(mut self, phrase: &str) -> Option<usize> {
        for wanted in phrase.chars() {
            let matched = match wanted {
                ' ' => !self.take_while(|c| c.is_whitespace() || c == '-').is_empty(),
                _ => self.eat_char(wanted),
            };
            if !matched {
                return None;
            }
        }
        (!self.splits_word(self.at)).then_some(self.at)
    }

    fn splits_word(&self, at: usize) -> bool {
        let is_letter = |at: usize| self.chars.get(at).is_some_and(char::is_ascii_alphabetic);
        at > 0 && is_letter(at - 1) && is_letter(at)
    }
}

//! Cuts a question into parts, each the longest thing that the table or the lexicon knows.

use std::collections::BTreeMap;

use super::lexicon::{self, LEXICON};
use super::profile::{EXACT, Profile, Traits};
use super::values::{self, Likeness, Match};
use super::words::{self, Word};
use crate::table::decimal::Decimal;
use crate::table::number::{Mark, Written};
use crate::table::words::{Class, Cue, TableWords};
use crate::text::language::{Scanner, Sentence};
use crate::text::period::Period;

/// A number alone is taken for a year only among these.
const YEARS: std::ops::RangeInclusive<i16> = 1800..=2099;

/// For each column that holds the value, the indices of its spellings.
pub type Choices = BTreeMap<usize, Vec<usize>>;

#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    Word,
    /// A comma or an "and".
    Break,
    Value(Choices),
    /// Four digits alone are a year as well.
    Number(Decimal, Option<Period>),
    Period(Period),
}

#[derive(Debug, Clone)]
pub struct Part {
    /// As it was typed.
    pub text: String,
    pub words: Vec<Word>,
    pub form: Form,
    pub cue: Option<Cue>,
    pub class: Option<Class>,
    /// How well it names each column.
    pub fits: Vec<f32>,
    pub names_table: bool,
    /// The codes that end in it, if it is a number.
    pub codes: Choices,
    /// Whether it only means the same as a value.
    pub is_loose: bool,
    pub is_used: bool,
}

impl Part {
    pub fn names_a_column(&self) -> bool {
        self.form == Form::Word && self.fits.iter().any(|fit| *fit > 0.0)
    }

    pub fn is_exact(&self) -> bool {
        self.fits.contains(&EXACT)
    }

    /// Whether a question means the same without it. A Chinese character that is no word here is most often a verb.
    pub fn is_idle(&self) -> bool {
        let is_lone = matches!(&self.words[..], [word] if word.is_han()) && self.cue.is_none();
        self.form == Form::Word && (matches!(self.class, Some(Class::Grammar | Class::Neutral)) || is_lone)
    }

    pub fn is_unknown(&self) -> bool {
        self.form == Form::Word
            && self.cue.is_none()
            && self.class.is_none()
            && !self.names_a_column()
            && !self.names_table
    }
}

struct Cutter<'a> {
    question: &'a str,
    sentence: Sentence,
    words: Vec<Word>,
    matches: Vec<Match>,
    profile: &'a Profile<'a>,
    prefers_values: bool,
}

pub fn of(question: &str, profile: &Profile, prefers_values: bool) -> Vec<Part> {
    let words = words::of(question);
    let matches = values::all(&words, profile);
    let cutter = Cutter { question, sentence: Sentence::new(question), words, matches, profile, prefers_values };
    let (mut parts, mut at) = (Vec::<Part>::new(), 0);
    while at < cutter.words.len() {
        let part = cutter.part(at, parts.last());
        at += part.words.len();
        let is_stray = |part: &Part| part.is_unknown() && part.words[0].is_han();
        match parts.last_mut() {
            Some(last) if is_stray(last) && is_stray(&part) => {
                last.text += &part.text;
                last.words.extend(part.words);
            }
            _ => parts.push(part),
        }
    }
    parts
}

impl Cutter<'_> {
    fn part(&self, at: usize, before: Option<&Part>) -> Part {
        let rest = &self.words[at..];
        let known = (1..=rest.len().min(lexicon::LONGEST)).rev().find(|&length| LEXICON.knows(&rest[..length]));
        let run = self.profile.name_run(if rest[0].is_han() { rest } else { &rest[..0] });
        // Of two that are equally long, the earlier wins.
        let readings = [
            self.value(at, Likeness::Whole, before),
            (run > 1 && rest[..run].iter().all(Word::is_han)).then_some((run, Form::Word)),
            self.figure(at, before),
            self.value(at, Likeness::Related, before),
            self.value(at, Likeness::Partial, before),
            known.map(|length| (length, Form::Word)),
        ];
        let longest = readings.into_iter().flatten().rev().max_by_key(|(length, _)| *length);
        let (length, form) = longest.unwrap_or((1, if rest[0].is_break() { Form::Break } else { Form::Word }));
        let mut part = self.described(at, length, form);
        if part.class == Some(Class::Verb) {
            let leads_to_noun = |it: &Part| {
                TableWords::list(|words| words.before_nouns)
                    .any(|word| it.words.last().is_some_and(|it| it.text == word))
            };
            let is_base = [&part.words[0].stem, part.words[0].singular()]
                .iter()
                .any(|base| part.text.len() <= base.len() + 1 || part.text.ends_with('s'));
            let is_noun = length == 1 && is_base && before.is_some_and(leads_to_noun);
            let as_noun = LEXICON.classes(&part.words).find(|class| *class != Class::Verb);
            part.class = if is_noun { as_noun } else { Some(Class::Neutral) };
        }
        part.is_loose =
            self.matches.iter().filter(|it| it.words == (at..at + length)).all(|it| it.likeness == Likeness::Related);
        if matches!(part.form, Form::Number(..)) && length == 1 && part.text.len() > 2 {
            part.codes = self.choices(at, 1, Likeness::Partial);
        }
        part
    }

    fn described(&self, at: usize, length: usize, form: Form) -> Part {
        let words = &self.words[at..at + length];
        let text = self.question[self.sentence.bytes(words[0].span.start..words[length - 1].span.end)].to_owned();
        let (cue, class) = if form == Form::Word { (LEXICON.cue(words), LEXICON.class(words)) } else { (None, None) };
        // A name's own "of" and "who" name nothing, but "who" asks for a person.
        let is_grammar = class == Some(Class::Grammar) && (length == 1 || !words[0].is_han());
        let is_mute = (is_grammar && cue != Some(Cue::Who)) || !matches!(form, Form::Word | Form::Value(_));
        let fit = |traits: &Traits| match traits.fit(words) {
            _ if is_mute || (cue == Some(Cue::Who) && traits.is_measure) => 0.0,
            EXACT if is_grammar => 0.0,
            fit => fit,
        };
        let fits = self.profile.columns.iter().map(fit).collect();
        let names_table = !is_grammar && self.profile.names_table(words);
        Part {
            text,
            words: words.to_vec(),
            form,
            cue,
            class,
            fits,
            names_table,
            codes: Choices::new(),
            is_loose: false,
            is_used: false,
        }
    }

    fn choices(&self, at: usize, length: usize, likeness: Likeness) -> Choices {
        let mut choices = Choices::new();
        for found in self.matches.iter().filter(|it| it.words == (at..at + length) && it.likeness == likeness) {
            choices.entry(found.column).or_default().push(found.value);
        }
        choices
    }

    fn value(&self, at: usize, likeness: Likeness, before: Option<&Part>) -> Option<(usize, Form)> {
        let length = self
            .matches
            .iter()
            .filter(|it| it.words.start == at && it.likeness == likeness)
            .map(|it| it.words.len())
            .max()?;
        let (plain, mut choices) = (self.described(at, length, Form::Word), self.choices(at, length, likeness));
        let is_small = plain.cue.is_some() || plain.class == Some(Class::Grammar) || plain.text.chars().count() == 1;
        let is_meant = match likeness {
            _ if !self.prefers_values && plain.names_a_column() => false,
            // "How high" asks for a height, whatever has a high priority.
            _ if before.is_some_and(|it| it.cue == Some(Cue::How)) => false,
            // "In" is Indiana, and "A" a shelf, when it is typed so or follows its column's name.
            Likeness::Whole if is_small && plain.text.is_ascii() => {
                let is_typed = |column: usize, values: &[usize]| {
                    let is_same = |value: &usize| self.profile.columns[column].column.values[*value].text == plain.text;
                    (at > 0 || self.words.get(1).is_some_and(Word::is_han))
                        && plain.text.starts_with(char::is_uppercase)
                        && values.iter().any(is_same)
                };
                let follows_name =
                    |column: usize| before.is_some_and(|it| it.fits[column] == EXACT && plain.class.is_none());
                choices.retain(|column, values| is_typed(*column, values) || follows_name(*column));
                true
            }
            Likeness::Whole => {
                plain.cue.is_none() && plain.class != Some(Class::Grammar) && !self.is_name(&plain, &choices)
            }
            Likeness::Related => !plain.names_a_column() && plain.cue.is_none(),
            Likeness::Partial => {
                let words = &plain.words;
                let is_plain = |word: &Word| {
                    word.text.starts_with(|c: char| c.is_ascii_digit())
                        || LEXICON.class(std::slice::from_ref(word)).is_some()
                };
                let is_long = plain.text.chars().count()
                    >= if words[0].is_han() || plain.text.starts_with(char::is_uppercase) { 2 } else { 3 };
                let is_word =
                    plain.class.is_some() || plain.names_a_column() || plain.names_table || words.iter().all(is_plain);
                is_long && !is_small && !is_word
            }
        };
        (is_meant && !choices.is_empty()).then_some((length, Form::Value(choices)))
    }

    /// "Opened" names the column `Opened`, though it is a form of the value `Open`.
    fn is_name(&self, plain: &Part, choices: &Choices) -> bool {
        let is_typed = |text: &str| text.eq_ignore_ascii_case(&plain.text);
        let columns = &self.profile.columns;
        let mut values =
            choices.iter().flat_map(|(column, values)| values.iter().map(|at| &columns[*column].column.values[*at]));
        columns.iter().any(|it| is_typed(&it.column.name)) && !values.any(|value| is_typed(&value.text))
    }

    /// A number or a period. One that a column is named after, as in `Sales 2024`, is a word.
    fn figure(&self, at: usize, before: Option<&Part>) -> Option<(usize, Form)> {
        let length_to = |end: usize| {
            let length = self.words[at..].iter().take_while(|word| word.span.end <= end).count();
            (length > 0 && self.words.get(at + length).is_none_or(|next| next.span.start >= end)).then_some(length)
        };
        let mut start = self.sentence.scanner();
        start.at = self.words[at].span.start;
        let (mut as_period, mut as_number, mut as_ordinal) = (start, start, start);
        // "First class".
        let is_graded = |next: &[Word]| {
            self.profile.columns.iter().any(|it| it.is_measure && it.column.values.len() < 10 && it.fit(next) > 0.5)
        };
        if let Some((place, length)) = as_ordinal.ordinal().zip(length_to(as_ordinal.at))
            && self.words.get(at + length..=at + length).is_some_and(is_graded)
        {
            return Some((length, Form::Number(Decimal::new(place, 0), None)));
        }
        let is_verb =
            self.words[at].text == "may" && before.is_none_or(|it| matches!(it.cue, Some(Cue::Who | Cue::How)));
        let period = Period::read(&mut as_period, Some(self.profile.subject.today))
            .filter(|_| !is_verb)
            .zip(length_to(as_period.at));
        // "One" and 一 count nothing in "which one" and 哪一门.
        let is_article = ["one", "一"].contains(&self.words[at].text.as_str())
            && before.is_none_or(|it| !matches!(it.cue, Some(Cue::Compare(_))));
        let number =
            number(&mut as_number).zip(length_to(as_number.at)).filter(|(_, length)| *length > 1 || !is_article);
        let (length, form) = match (number, period) {
            (Some((number, length)), period) if period.is_none_or(|(_, other)| other <= length) => (
                length,
                Form::Number(
                    number,
                    period
                        .filter(|(it, other)| *other == length && it.year.is_some_and(|year| YEARS.contains(&year)))
                        .map(|it| it.0),
                ),
            ),
            (_, Some((period, length))) => (length, Form::Period(period)),
            _ => return None,
        };
        let is_compared = before.is_some_and(|it| matches!(it.cue, Some(Cue::Compare(_) | Cue::Rank(..))));
        let may_be_name = matches!(form, Form::Period(_)) || (!is_compared && self.words[at].text.len() > 1);
        let name = |words: &[Word]| self.profile.columns.iter().any(|it| it.is_measure && it.fit(words) == EXACT);
        Some((length, if may_be_name && name(&self.words[at..at + length]) { Form::Word } else { form }))
    }
}

fn number(s: &mut Scanner) -> Option<Decimal> {
    // A mark belongs to the number only if it touches it and no other, as the hyphen of a range does.
    let opens_with = |s: Scanner, mark: &str| {
        let Some(at) = s.at.checked_sub(mark.len()) else { return false };
        let (mut own, mut before) = (s, s);
        (own.at, before.at) = (at, at.saturating_sub(1));
        let stands_free = at == 0 || !before.peek().is_some_and(char::is_alphanumeric) || own.follows("于|过|到|是|为");
        stands_free && mark.chars().all(|c| own.eat_char(c))
    };
    let is_negative = s.follows("minus|零下") || opens_with(*s, "-") || opens_with(*s, "-.");
    let lead = if opens_with(*s, ".") { "0." } else { "" };
    let in_digits = s.attempt(|s| {
        let mut digits = lead.to_owned() + &Some(s.take_while(|c| c.is_ascii_digit())).filter(|it| !it.is_empty())?;
        while let Some(more) = s.attempt(|s| {
            let mark = ['.', ','].into_iter().find(|mark| s.eat_char(*mark))?;
            Some(format!("{mark}{}", Some(s.take_while(|c| c.is_ascii_digit())).filter(|more| !more.is_empty())?))
        }) {
            digits += &more;
        }
        let written = Written::of(&digits)?;
        written.value(written.mark().unwrap_or(Mark::Point))
    });
    let mut number = in_digits.or_else(|| s.spelled().map(|whole| Decimal::new(whole, 0)))?;
    s.eat("st|nd|rd|th");
    while let Some(scale) = s.scale() {
        number.units = number.units.checked_mul(scale.into()).filter(|units| *units < 10_i128.pow(24))?;
    }
    Some(Decimal { units: if is_negative { -number.units } else { number.units }, ..number })
}

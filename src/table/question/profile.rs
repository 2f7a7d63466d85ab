//! What a table's names and cells say about each column, and how well a word names one.

use std::collections::HashSet;

use super::Subject;
use super::lexicon::LEXICON;
use super::words::{self, Word};
use crate::table::words::{Class, Cue, Role, TableWords};
use crate::table::{Column, Kind};
use crate::text::language::Sentence;

pub const EXACT: f32 = 1.0;
/// "Direct" for `Director`, or "feet" for `ft`.
const RELATED: f32 = 0.8;
/// A word within a name that has no spaces, as "price" in `unitprice`, or one slip from a name's word.
const INSIDE: f32 = 0.55;
/// One Chinese character of a name, or the look of the cells.
const HINT: f32 = 0.3;
/// With this share of different values, a column tells rows apart.
const UNIQUE: f32 = 0.85;

pub struct Profile<'a> {
    pub subject: Subject<'a>,
    pub columns: Vec<Traits<'a>>,
    called: Vec<Word>,
}

pub struct Traits<'a> {
    pub column: &'a Column,
    pub name: Vec<Word>,
    /// Those that its cells are written with, and the words that its name runs together.
    pub units: Vec<Word>,
    pub is_unique: bool,
    pub is_year: bool,
    /// Numbers that can be summed or compared, as years and codes are not.
    pub is_measure: bool,
}

impl<'a> Profile<'a> {
    pub fn of(subject: Subject<'a>) -> Self {
        let columns = subject.table.columns.iter().map(Traits::of).collect();
        Self { subject, columns, called: words::of_name(&format!("{} {}", subject.called, subject.table.title)) }
    }

    pub fn names_table(&self, phrase: &[Word]) -> bool {
        let is_word = phrase.len() > 1 || !phrase[0].is_han();
        let is_related = || LEXICON.related(phrase).iter().any(|it| words::hold_form(&self.called, &it.form));
        let is_form =
            || matches!(phrase, [word] if self.called.iter().any(|own| word.is_like(own) || is_inside(word, own)));
        is_word && (words::hold(&self.called, &words::stemmed(phrase)) || is_form() || is_related())
    }

    /// How many of `words`, from the first on, stand together in a column's name, or else in the table's.
    pub fn name_run(&self, words: &[Word]) -> usize {
        let run = |name: &[Word]| {
            (1..=words.len()).take_while(|end| words::hold(name, &words::stemmed(&words[..*end]))).count()
        };
        self.columns
            .iter()
            .map(|it| run(&it.name))
            .max()
            .filter(|length| *length > 1)
            .unwrap_or_else(|| run(&self.called))
    }

    /// The columns that `has`, by their place in the role's list.
    pub fn in_role(&self, role: Role, has: impl Fn(&Traits) -> bool) -> Vec<usize> {
        let places = self.columns.iter().map(|it| it.role(role).filter(|_| has(it)));
        let best = places.clone().flatten().min();
        places.enumerate().filter(|(_, place)| place.is_some() && *place == best).map(|(at, _)| at).collect()
    }

    pub fn those(&self, has: impl Fn(&Traits) -> bool) -> Vec<usize> {
        (0..self.columns.len()).filter(|&at| has(&self.columns[at])).collect()
    }

    /// Whether a question that says neither "total" nor "average" may be taken to ask for the sum.
    pub fn is_additive(&self, at: usize) -> bool {
        self.columns[at].role(Role::Rate).is_none() && !self.is_unit_price(at)
    }

    pub fn is_unit_price(&self, at: usize) -> bool {
        let (own, quantities) = (&self.columns[at], self.in_role(Role::Quantity, |it| it.is_measure));
        let is_price = own.role(Role::Price).is_some() && own.role(Role::Amount).is_none_or(|place| place > 0);
        is_price && quantities.iter().any(|other| *other != at)
    }
}

impl<'a> Traits<'a> {
    fn of(column: &'a Column) -> Self {
        let name = words::of_name(&column.name);
        let filled = || column.values.iter().filter(|value| !value.is_blank());
        let is_unique = filled().count() as f32 >= UNIQUE * filled().map(|value| value.rows).sum::<usize>() as f32;
        let is_whole = matches!(column.kind, Kind::Number { scale: 0, .. });
        let has_role = |role| LEXICON.role(role, &name).is_some();
        let is_year = is_whole
            && has_role(Role::Year)
            && filled().filter_map(|it| it.number).all(|it| (1000..3000).contains(&it));
        let is_code =
            is_whole && LEXICON.role(Role::Identifier, &name[name.len().saturating_sub(2)..]).is_some() && is_unique;
        let units: HashSet<&str> = column.values.iter().take(1000).map(|value| value.unit.as_str()).collect();
        let units = units.into_iter().flat_map(words::of).chain(name.iter().flat_map(unglued)).collect();
        Self { column, units, is_unique, is_year, is_measure: column.is_number() && !is_year && !is_code, name }
    }

    pub fn role(&self, role: Role) -> Option<usize> {
        LEXICON.role(role, &self.name).or_else(|| LEXICON.role(role, &self.units))
    }

    /// Whether its values are the rows' own names or codes.
    pub fn is_key(&self) -> bool {
        self.is_unique && !self.is_measure && !self.is_year && !self.column.is_date()
    }

    /// The words of its name that a question would use, without those in brackets.
    pub fn own_words(&self) -> Vec<Word> {
        let words = words::of_name(self.column.name.split(['(', '[', '（']).next().unwrap_or_default());
        let is_grammar =
            |word: &Word| !word.is_han() && LEXICON.class(std::slice::from_ref(word)) == Some(Class::Grammar);
        words.into_iter().filter(|word| word.is_of_a_name() && !is_grammar(word)).collect()
    }

    /// The 10,000 of 金额（万元）, in which its cells are given.
    pub fn scale(&self) -> Option<i64> {
        let name = &self.column.name;
        let aside = name[name.find(['(', '[', '（']).or_else(|| name.find(" in "))?..]
            .replace("ions", "ion")
            .replace("ands", "and");
        Sentence::new(&aside).scanner().seek(|s| s.scale()).filter(|scale| *scale >= 1000)
    }

    /// From 0, where `phrase` does not name it, to [`EXACT`].
    pub fn fit(&self, phrase: &[Word]) -> f32 {
        let held = |name: &str| words::hold(&self.name, name) || words::hold(&self.units, name);
        let has_form = |name: &str| words::hold_form(&self.name, name) || words::hold_form(&self.units, name);
        // The "unit" of `Unit Price` counts nothing.
        let is_barred =
            |name: &str| self.role(Role::Price).is_some() && LEXICON.role(Role::Quantity, &words::of(name)).is_some();
        let related = LEXICON
            .related(phrase)
            .iter()
            .filter(|it| (it.names)(self.column) && has_form(&it.form) && !is_barred(&it.form))
            .map(|it| it.fit)
            .fold(0.0, f32::max);
        let own = match phrase {
            [word] if word.is_han() && self.name.len() > 1 => {
                HINT * f32::from(held(&word.stem) && self.column.kind == Kind::Text)
            }
            [word] if is_barred(&word.text) && self.name.iter().all(|own| own.text != word.text) => 0.0,
            _ if held(&words::stemmed(phrase)) => EXACT,
            [word] if self.name.windows(2).any(|pair| is_end_of_years(word, pair)) => EXACT,
            [word] if self.name.iter().any(|own| word.is_like(own)) => EXACT,
            [word] if self.name.iter().any(|own| own.is_like(word)) => RELATED,
            _ if LEXICON.is_same_unit(phrase, &self.name) || LEXICON.is_same_unit(phrase, &self.units) => RELATED,
            [word] if !LEXICON.knows(phrase) && self.name.iter().any(|own| is_slip(word, own)) => INSIDE,
            [word] if LEXICON.cue(phrase).is_none() && self.name.iter().any(|own| is_inside(word, own)) => INSIDE,
            _ => 0.0,
        };
        let asks_for_person = LEXICON.cue(phrase) == Some(Cue::Who)
            && LEXICON.related(phrase).iter().any(|it| ["person", "人"].contains(&it.form.as_str()));
        let is_agent = |word: &Word| {
            TableWords::list(|words| words.agent_endings)
                .any(|ending| word.text.ends_with(ending) && (word.is_han() || word.text.len() > 5))
        };
        let is_agent = self.column.kind == Kind::Text && self.name.last().is_some_and(is_agent);
        match asks_for_person && related == 0.0 {
            true if is_agent => INSIDE,
            true if self.holds_names() => HINT,
            _ => own.max(related),
        }
    }

    /// Whether its cells are written as people's names are.
    fn holds_names(&self) -> bool {
        let is_word = |word: &str| word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
        let mut cells = self.column.values.iter().filter(|value| !value.is_blank()).take(20).map(|value| &value.text);
        self.column.kind == Kind::Text && cells.all(|cell| cell.contains(' ') && cell.split(' ').all(is_word))
    }
}

/// 2014, in a name that ends in `00_14`.
fn is_end_of_years(word: &Word, pair: &[Word]) -> bool {
    let is_short = |own: &Word| own.text.len() == 2 && own.text.parse::<u8>().is_ok();
    word.text.len() == 4
        && word.text.parse::<u16>().is_ok()
        && pair.iter().all(is_short)
        && pair.iter().any(|own| word.text.ends_with(&own.text))
}

/// The two words of `winpercent`.
fn unglued(word: &Word) -> Vec<Word> {
    let cuts = (3..word.text.len().saturating_sub(3))
        .filter(|_| word.text.is_ascii() && !LEXICON.knows(std::slice::from_ref(word)));
    let mut pairs = cuts.map(|at| words::of(&format!("{} {}", &word.text[..at], &word.text[at..])));
    pairs
        .find(|pair| !LEXICON.related(&pair[1..]).is_empty() && (pair[1].text.len() > 4 || LEXICON.knows(&pair[..1])))
        .unwrap_or_default()
}

fn is_slip(word: &Word, own: &Word) -> bool {
    word.text.len() > 5 && strsim::osa_distance(&word.text, &own.text) == 1
}

fn is_inside(word: &Word, own: &Word) -> bool {
    let rest =
        own.text.strip_suffix(&word.text).or_else(|| own.text.strip_prefix(&word.text).filter(|rest| rest.len() > 2));
    word.text.len() > 3 && rest.is_some()
}

//! Both languages' words about tables, ready to be looked up.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::words::{self, Word};
use crate::table::words::{Class, Cue, Role, TableWords};
use crate::table::{Column, Kind};

/// No phrase has more words.
pub const LONGEST: usize = 5;
/// How well the likeliest of a thesaurus line's names fits, and how much less each later one does.
const SYNONYM: f32 = 0.8;
const STEP: f32 = 0.01;

/// What tables call a thing that people ask for.
#[derive(Clone)]
pub struct Synonym {
    pub form: String,
    pub fit: f32,
    /// Which columns it can name.
    pub names: fn(&Column) -> bool,
    pub may_be_value: bool,
}

#[derive(Default)]
pub struct Lexicon {
    cues: HashMap<String, Cue>,
    /// A word such as "record" has several, its verb first.
    classes: HashMap<String, Vec<Class>>,
    related: HashMap<String, Vec<Synonym>>,
    roles: HashMap<Role, Vec<String>>,
    /// Each spelling, with the thing that it measures and its unit, both by number.
    units: Vec<(String, usize, usize)>,
}

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let stems = |list: &'static str| list.split_whitespace().map(|phrase| words::stemmed(&words::of(phrase)));
    let texts = |list: &'static str| list.split_whitespace().map(|phrase| words::typed(&words::of(phrase)));
    let mut lexicon = Lexicon::default();
    for language in TableWords::all() {
        lexicon.cues.extend(language.cues.iter().flat_map(|(cue, list)| texts(list).map(|text| (text, *cue))));
        for (class, list) in language.classes {
            // "Using" is no form of "us".
            let keys: Vec<_> = if *class == Class::Grammar { texts(list).collect() } else { stems(list).collect() };
            keys.into_iter().for_each(|key| lexicon.classes.entry(key).or_default().push(*class));
        }
        for section in language.thesaurus.split("\n\n") {
            let (kind, may_be_value): (fn(&Column) -> bool, _) = match section.split([' ', ':', '\n']).nth(1) {
                Some("Numbers") => (Column::is_number, false),
                Some("Dates") => (|column| column.kind != Kind::Text, false),
                _ => (|_| true, true),
            };
            for (asked, names) in section.lines().filter_map(|line| line.split_once(" > ")) {
                let synonym = |(name, place): (&str, u8)| Synonym {
                    form: words::formed(&words::of(name)),
                    fit: SYNONYM - STEP * f32::from(place),
                    names: kind,
                    may_be_value,
                };
                let names: Vec<_> = names.split_whitespace().zip(0..).map(synonym).collect();
                stems(asked).for_each(|key| lexicon.related.entry(key).or_default().extend(names.clone()));
            }
        }
        language.roles.iter().for_each(|(role, list)| lexicon.roles.entry(*role).or_default().extend(stems(list)));
        for units in language.units {
            let measure = lexicon.units.len();
            lexicon.units.extend(
                units.iter().enumerate().flat_map(|(unit, list)| stems(list).map(move |it| (it, measure, unit))),
            );
        }
    }
    lexicon
});

impl Lexicon {
    pub fn cue(&self, phrase: &[Word]) -> Option<Cue> {
        self.cues.get(&words::typed(phrase)).copied()
    }

    pub fn class(&self, phrase: &[Word]) -> Option<Class> {
        let is_idle = |word: &[Word]| matches!(self.class(word), Some(Class::Grammar | Class::Neutral | Class::Verb));
        // "Came in".
        if phrase.len() > 1 && !phrase[0].is_han() && !self.related(phrase).is_empty() && phrase.chunks(1).all(is_idle)
        {
            return Some(Class::Neutral);
        }
        self.classes(phrase).next()
    }

    pub fn classes(&self, phrase: &[Word]) -> impl Iterator<Item = Class> {
        let [typed, stemmed] = [words::typed(phrase), words::stemmed(phrase)]
            .map(|key| self.classes.get(&key).into_iter().flatten().copied());
        typed.chain(stemmed.filter(|class| *class != Class::Grammar))
    }

    pub fn related(&self, phrase: &[Word]) -> &[Synonym] {
        self.related.get(&words::stemmed(phrase)).map_or(&[], Vec::as_slice)
    }

    pub fn knows(&self, phrase: &[Word]) -> bool {
        self.cue(phrase).is_some() || self.class(phrase).is_some() || !self.related(phrase).is_empty()
    }

    /// The place in the role's list of the first word that `name` has.
    pub fn role(&self, role: Role, name: &[Word]) -> Option<usize> {
        self.roles.get(&role)?.iter().position(|phrase| words::hold(name, phrase))
    }

    pub fn is_unit(&self, phrase: &[Word]) -> bool {
        self.units.iter().any(|(spelling, ..)| *spelling == words::stemmed(phrase))
    }

    pub fn is_same_unit(&self, phrase: &[Word], name: &[Word]) -> bool {
        self.units_alike(phrase, name).contains(&true)
    }

    /// Whether `name` has only other units of the same thing, as "kg" and `mass_g`.
    pub fn is_other_unit(&self, phrase: &[Word], name: &[Word]) -> bool {
        let alike = self.units_alike(phrase, name);
        !alike.is_empty() && !alike.contains(&true)
    }

    /// For each unit in `name` that measures what `phrase` does, whether it is the same one.
    fn units_alike(&self, phrase: &[Word], name: &[Word]) -> Vec<bool> {
        let asked = words::stemmed(phrase);
        let meanings = self.units.iter().filter(|(spelling, ..)| *spelling == asked);
        let held = |measure: usize| self.units.iter().filter(move |it| it.1 == measure && words::hold(name, &it.0));
        meanings.flat_map(|(_, measure, unit)| held(*measure).map(move |it| it.2 == *unit)).collect()
    }
}

/// What tables may call the things that a question speaks of.
pub fn related_words(question: &str) -> Vec<String> {
    let words = words::of(question);
    let phrases = (1..=LONGEST).flat_map(|length| words.windows(length));
    let names = phrases.flat_map(|phrase| LEXICON.related(phrase)).map(|it| it.form.replace(' ', ""));
    names.flat_map(|name| ["", "e", "y"].map(|ending| format!("{name}{ending}"))).collect()
}

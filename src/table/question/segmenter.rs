//! Cuts a question into parts, each the longest thing that the table or the vocabulary knows.

use super::Subject;
use super::names::Names;
use super::part::{Match, Part, Role};
use super::tokens::{self, Word};
use super::vocabulary::{Class, Cue, LONGEST, VOCABULARY};
use crate::table::column::YEARS;
use crate::table::{Column, Kind};
use crate::text::language::number::{self, Written};
use crate::text::language::units::Unit;
use crate::text::language::{Scanner, Sentence};
use crate::text::period::Period;
use crate::text::static_pattern;

struct Segmenter<'a, 'q> {
    question: &'q str,
    sentence: Sentence,
    words: Vec<Word>,
    names: Names<'a>,
    subject: Subject<'a>,
}

/// The first is an edge.
pub fn parts<'a>(question: &str, subject: Subject<'a>) -> Vec<Part<'a>> {
    let words = tokens::of(question);
    let names = Names::of(subject.table, &words);
    let segmenter = Segmenter { question, sentence: Sentence::new(question), words, names, subject };
    let (mut parts, mut at) = (vec![Part::default()], 0);
    while let Some(last) = parts.last_mut().filter(|_| at < segmenter.words.len()) {
        let mut part = segmenter.part(at, last);
        at += part.words.len();
        // The unit that follows a number may name its column too.
        let unit = part.text.to_lowercase();
        let is_unit = part.role != Role::Value && (unit == "%" || Unit::named(&unit).is_some());
        if is_unit && matches!(last.role, Role::Number(_)) {
            (last.unit, last.period) = (unit, None);
            part.role =
                if part.strength > Match::Related && !part.columns.is_empty() { Role::Column } else { Role::Filler };
        }
        // Chinese has no spaces, so a character is a word only where its neighbours are known.
        let is_loose = |it: &Part| matches!(it.role, Role::Unknown | Role::Column) && it.strength < Match::Partial;
        let is_han = [&*last, &part].iter().all(|it| it.is_han() && is_loose(it) && !VOCABULARY.knows(&it.words));
        if is_han || [&*last, &part].iter().all(|it| it.role == Role::Unknown && !it.is_verb && !it.is_han()) {
            let words = [&last.words[..], &part.words].concat();
            let text = [&*last.text, &part.text].join(if is_han { "" } else { " " });
            *last = Part { text, words, role: Role::Unknown, ..Part::default() };
        } else {
            parts.push(part);
        }
    }
    parts
}

impl<'a> Segmenter<'a, '_> {
    fn part(&self, at: usize, before: &Part) -> Part<'a> {
        let named = self.names.column(&self.words[at..]).map(|it| self.new_part(at, it.0, Role::Column));
        let known = self.known(at, before);
        // The other cues are as often the names of things.
        let is_sure = match known.cue() {
            Some(Cue::Calendar(_)) => {
                known.strength > Match::Related && known.fitting(|it| it.kind != Kind::Date).is_empty()
            }
            cue => cue.is_some_and(|it| !matches!(it, Cue::Beyond | Cue::Single)),
        };
        // Of two that are equally long, the earlier wins.
        let readings = [
            self.figure(at, before),
            self.value(at, Match::Whole, before),
            is_sure.then(|| known.clone()),
            named.clone().filter(|it| it.strength == Match::Whole && !it.names(Column::is_key)),
            self.title(at, before),
            named,
            self.value(at, Match::Partial, before),
            Some(known),
        ];
        readings.into_iter().flatten().rev().max_by_key(|it| it.words.len()).unwrap_or_default()
    }

    fn new_part(&self, at: usize, length: usize, role: Role) -> Part<'a> {
        let words = self.words[at..at + length].to_vec();
        let text = self.question[self.sentence.bytes(words[0].span.start..words[length - 1].span.end)].to_owned();
        let named = self.names.column(&words).filter(|it| it.0 == length);
        let (_, columns, strength) = named.unwrap_or_else(|| (length, self.names.related(&words), Match::Related));
        let is_verb = VOCABULARY.class(&words) == Some(Class::Verb) && strength < Match::Whole;
        Part { text, words, role, columns, strength, is_verb, ..Part::default() }
    }

    /// What the vocabulary makes of the words, if anything.
    fn known(&self, at: usize, before: &Part) -> Part<'a> {
        let rest = &self.words[at..];
        // In 总数量, the 数 belongs to the column's name.
        let splits_name =
            |end: usize| end > 1 && rest[0].is_han() && self.names.column(&rest[end - 1..]).is_some_and(|it| it.0 > 1);
        let length = (1..=rest.len().min(LONGEST)).rfind(|&end| VOCABULARY.knows(&rest[..end]) && !splits_name(end));
        let mut part = self.new_part(at, length.unwrap_or(1), Role::Unknown);
        let name = static_pattern!(r"^\p{Lu}\S*\p{Ll}(?: \p{Lu}\S*\p{Ll})+$");
        let holds_names = |it: &&Column| it.values.iter().take(20).all(|it| it.is_blank() || name.is_match(&it.text));
        if part.is_among("who") && part.columns.is_empty() {
            part.columns = self.subject.table.columns.iter().filter(holds_names).collect();
        }
        let role = match (VOCABULARY.cue(&part.words), VOCABULARY.class(&part.words)) {
            (Some(cue), _) => Role::Cue(cue),
            _ if rest[0].is_break() => Role::Break,
            (_, Some(Class::Grammar)) => Role::Filler,
            _ if !part.columns.is_empty() => Role::Column,
            (_, Some(Class::Rows)) => Role::Rows,
            (_, Some(Class::Suffix)) if matches!(before.role, Role::Column | Role::Value) => Role::Filler,
            // "By level" asks for groups, even where no column has that name.
            (_, Some(Class::Neutral)) if !before.is(Cue::Each) => Role::Filler,
            _ if number::is_currency(&rest[0].text) => Role::Filler,
            _ => Role::Unknown,
        };
        Part { role, ..part }
    }

    /// Words of the table's name. A report's name says whose its tables are, and nothing of what their rows are.
    fn title(&self, at: usize, before: &Part) -> Option<Part<'a>> {
        let (Subject { table, called, is_alone, .. }, rest) = (self.subject, &self.words[at..]);
        let titles = [&*table.title, called].map(tokens::of_name);
        let [own, document] =
            titles.each_ref().map(|it| (1..=rest.len()).take_while(|end| tokens::hold(it, &rest[..*end])).count());
        let is_noun = |end: &usize| rest[0].is_han() || VOCABULARY.class(&rest[end - 1..*end]) != Some(Class::Grammar);
        let length = (1 + usize::from(rest[0].is_han())..=own.max(document)).rfind(is_noun)?;
        // The "team" of "Team expenses" is not what "which team" asks for.
        let is_ending = |it: &Word| it.is_number() || called.contains(&format!(".{}", it.text));
        let is_modifier = |pair: &[Word]| {
            rest[length - 1].is_like(&pair[0]) && !pair[0].is_plural() && !pair[0].is_han() && !is_ending(&pair[1])
        };
        let is_asked = matches!(before.cue(), Some(Cue::Which | Cue::Count | Cue::Each));
        let is_idle = matches!(VOCABULARY.class(&rest[..length]), Some(Class::Grammar | Class::Neutral));
        if is_idle || (is_asked && titles.iter().any(|it| it.windows(2).any(is_modifier))) {
            return None;
        }
        let role = if !table.is_in_prose || is_alone || own >= document { Role::Rows } else { Role::Filler };
        let mut part = self.new_part(at, length, role);
        part.columns.retain(|_| part.strength >= Match::Partial);
        Some(Part { strength: part.strength.max(Match::Partial), ..part })
    }

    fn value(&self, at: usize, strength: Match, before: &Part) -> Option<Part<'a>> {
        let (length, mut values) = self.names.value(at, strength)?;
        let part = self.new_part(at, length, Role::Value);
        let (words, text, class) = (&part.words, &part.text, VOCABULARY.class(&part.words));
        let is_small = VOCABULARY.cue(words).is_some() || class == Some(Class::Grammar) || text.len() == 1;
        let is_common = VOCABULARY.knows(words) || words.chunks(1).all(|it| VOCABULARY.knows(it) || it[0].is_number());
        let is_capitalised =
            text.starts_with(char::is_uppercase) && (at > 0 || self.words.get(1).is_some_and(Word::is_han));
        let is_long = text.chars().count() > if part.is_han() || is_capitalised { 1 } else { 2 };
        values.retain(|&(column, value)| match strength {
            // "IN" is Indiana, and "Total" a firm, when it is typed so or follows its column's name.
            Match::Whole if is_small => {
                (is_capitalised && value.text == *text) || (class.is_none() && before.names(|it| it == column))
            }
            // "Opened" names the column `Opened`, though it is a form of the value `Open`.
            Match::Whole => part.strength < Match::Whole || value.text.eq_ignore_ascii_case(text),
            _ => is_long && !is_small && (is_capitalised || !is_common),
        });
        (!values.is_empty()).then_some(Part { values, strength, ..part })
    }

    /// A number or a period. One that a column is named after, as in `Sales 2024`, is that column.
    fn figure(&self, at: usize, before: &Part) -> Option<Part<'a>> {
        let (first, mut start) = (&self.words[at], self.sentence.scanner());
        start.at = first.span.start;
        let length_to = |end: Scanner| {
            let length = self.words[at..].iter().take_while(|word| word.span.end <= end.at).count();
            (length > 0 && self.words.get(at + length).is_none_or(|next| next.span.start >= end.at)).then_some(length)
        };
        let (mut as_period, mut as_number, is_compared) =
            (start, start, matches!(before.cue(), Some(Cue::Compare(_) | Cue::During(_))));
        let period = Period::read(&mut as_period, Some(self.subject.today)).zip(length_to(as_period));
        let part = match (number(&mut as_number, &self.sentence.folded()).zip(length_to(as_number)), period) {
            // "One" and 一 count nothing in "which one" and 哪一门.
            (Some((_, 1)), None) if ["one", "一"].contains(&first.text.as_str()) && !is_compared => return None,
            (Some((number, length)), _) if period.is_none_or(|it| it.1 <= length) => {
                let unit = Some(before.text.to_lowercase()).filter(|it| number::is_currency(it)).unwrap_or_default();
                let year = period.filter(|it| it.1 == length && unit.is_empty()).map(|it| it.0);
                let strengths = [Match::Whole, Match::Partial].into_iter().take(1 + usize::from(first.text.len() > 2));
                let values =
                    strengths.filter_map(|it| self.names.value(at, it)).find(|it| it.0 == length).unwrap_or_default().1;
                let period = year.filter(|it| it.year.is_some_and(|it| YEARS.contains(&it.into())));
                Part { period, unit, values, ..self.new_part(at, length, Role::Number(number)) }
            }
            _ if first.text == "may" && (at == 0 || matches!(before.cue(), Some(Cue::Who | Cue::HowMuch))) => {
                return None;
            }
            _ => Part { period: Some(period?.0), ..self.new_part(at, period?.1, Role::Period) },
        };
        (part.strength < Match::Partial || first.text.len() <= 2 || is_compared).then_some(part)
    }
}

/// `text` is all that the scanner reads.
fn number(s: &mut Scanner, text: &str) -> Option<f64> {
    // A mark belongs to the number only if it touches it and no other word, as the hyphen of a range does.
    let lead = static_pattern!(r"(?:^|[^a-z0-9一-龥.-]|[于过到是为])(-?)(\.?)$");
    let (before, rest) = text.split_at(text.char_indices().nth(s.at)?.0);
    let [sign, point] = lead.captures(before).map_or(["", ""], |it| it.extract().1);
    let number = match static_pattern!(r"^[0-9]+(?:[.,][0-9]+)*").find(rest).inspect(|digits| s.at += digits.len()) {
        Some(digits) => Written::of(&[sign, point, digits.as_str()].concat())?.value(false)?.0,
        None => s.spelled()? as f64,
    };
    Some(std::iter::from_fn(|| s.scale()).fold(number, |number, scale| number * scale as f64))
        .filter(|it| it.is_finite())
}

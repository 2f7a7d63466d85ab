//! The parts of a question that pick rows: comparisons, periods, values and blanks.

use std::ops::Range;

use super::Doubt;
use super::parts::{Choices, Form};
use super::profile::{EXACT, Traits};
use super::reading::Reading;
use crate::language::tables::{Class, Cue, Relation, Role, TableWords};
use crate::period::Period;
use crate::table::decimal::Decimal;
use crate::table::{Condition, Kind};

/// How many parts may stand between a comparison and its column's name.
const REACH: usize = 4;
/// More spellings than this are asked for as the text that they share.
const LISTED_VALUES: usize = 12;
const GREATEST_LIMIT: i64 = 100;

/// A number or a period, with how it is compared and all the parts that say so.
struct Bound {
    at: usize,
    relation: Option<Relation>,
    /// Whether the words compare sizes, and not dates.
    is_of_size: bool,
    parts: Range<usize>,
}

impl Reading<'_> {
    pub fn conditions(&mut self) -> Result<(), Doubt> {
        self.excuse_row_noun();
        self.check_words()?;
        if let Some(at) = self.find_cue(|cue| matches!(cue, Cue::DayFirst(_))) {
            self.query.day_first = Some(self.parts[at].cue == Some(Cue::DayFirst(true)));
        }
        for at in 0..self.parts.len() {
            if let Form::Value(choices) = self.parts[at].form.clone() {
                self.value(at, choices)?;
            }
        }
        for at in 0..self.parts.len() {
            if !self.parts[at].is_used && self.is_figure(at) {
                self.figure(at)?;
            }
        }
        self.yes_or_no();
        self.blanks()?;
        // An "or" within one condition lists its values. Rows can meet several only all at once.
        for at in (0..self.parts.len()).filter(|&at| self.parts[at].cue == Some(Cue::Or)).collect::<Vec<_>>() {
            let column = |mut side: Box<dyn Iterator<Item = usize> + '_>| {
                side.find_map(|it| {
                    if let Form::Value(choices) = &self.parts[it].form { choices.keys().next().copied() } else { None }
                })
            };
            let (before, after) = (column(Box::new(self.before(at))), column(Box::new(self.after(at).take(1))));
            self.parts[at].is_used |= before.is_some() && before == after;
        }
        Ok(())
    }

    /// In "How many birds in penguins.csv weigh…", the file's name says what is counted.
    fn excuse_row_noun(&mut self) {
        let noun = self.find_cue(|cue| cue == Cue::HowMany).and_then(|at| self.after(at).next());
        let narrows = self.parts.iter().any(|part| !matches!(part.form, Form::Word | Form::Break));
        if let Some(part) =
            noun.map(|at| &mut self.parts[at]).filter(|part| part.is_unknown() && part.text.ends_with('s'))
        {
            part.is_used = self.profile.subject.is_named && narrows;
        }
    }

    fn add(&mut self, column: usize, op: Relation, values: Vec<String>) {
        let name = self.name(column);
        let is_listed = matches!(op, Relation::Equals | Relation::NotEquals | Relation::Contains);
        match self.query.filters.iter_mut().find(|it| it.column == name && it.op == op && is_listed) {
            Some(same) => {
                same.values.extend(values.into_iter().filter(|it| !same.values.contains(it)).collect::<Vec<_>>())
            }
            None => self.query.filters.push(Condition { column: name, op, values }),
        }
    }

    fn take(&mut self, parts: Range<usize>) {
        self.parts[parts].iter_mut().for_each(|part| part.is_used = true);
    }

    /// Takes a "not" that stands before `at`, with at most its column's name between them.
    fn is_denied(&mut self, at: usize, column: usize) -> bool {
        let is_name = |other: &usize| self.parts[*other].cue != Some(Cue::Not) && self.parts[*other].fits[column] > 0.0;
        let not = self.before(at).find(|other| !is_name(other)).filter(|it| self.parts[*it].cue == Some(Cue::Not));
        not.inspect(|it| self.parts[*it].is_used = true).is_some()
    }

    fn value(&mut self, at: usize, choices: Choices) -> Result<(), Doubt> {
        let columns: Vec<_> = choices.keys().copied().collect();
        let column = match self.column_near(at..at + 1, 1, &columns)? {
            Some(column) => column,
            None => {
                let is_earlier = |column: &usize| {
                    self.earlier.iter().chain(&self.query.filters).any(|it| it.column == self.name(*column))
                };
                let earlier = columns.iter().copied().find(is_earlier).filter(|_| !self.earlier.is_empty());
                self.only(earlier.map_or(columns, |column| vec![column]), None)?.ok_or(Doubt::Unclear)?
            }
        };
        let has_same = |other: &usize| matches!(&self.parts[*other].form, Form::Value(it) if it.contains_key(&column));
        // "North Asia" is neither North Africa nor South Asia.
        if at > 0 && has_same(&(at - 1)) && !self.parts[at].words[0].is_han() {
            return Err(Doubt::Unknown(format!("{} {}", self.parts[at - 1].text, self.parts[at].text)));
        }
        let joins = |other: &usize| self.parts[*other].form == Form::Break || self.parts[*other].cue == Some(Cue::Or);
        let continues_list = self.before(at).find(|other| !joins(other)).is_some_and(|other| has_same(&other));
        let is_excluded = continues_list && self.query.filters.last().is_some_and(|it| it.op == Relation::NotEquals);
        let op = if is_excluded || self.is_denied(at, column) { Relation::NotEquals } else { Relation::Equals };
        let mut values: Vec<_> =
            choices[&column].iter().map(|value| &self.profile.columns[column].column.values[*value]).collect();
        values.sort_by_cached_key(|value| (value.key(), std::cmp::Reverse(value.rows)));
        values.dedup_by_key(|value| value.key());
        let values: Vec<_> = values.into_iter().map(|value| value.text.clone()).collect();
        if values.len() > LISTED_VALUES && op == Relation::Equals {
            let typed = self.parts[at].text.to_lowercase();
            let is_shared = |text: &&str| values.iter().all(|value| value.to_lowercase().contains(text));
            let shared =
                (1..=typed.len()).rev().filter_map(|end| typed.get(..end)).find(is_shared).ok_or(Doubt::Unclear)?;
            self.add(column, Relation::Contains, vec![shared.to_owned()]);
        } else {
            self.add(column, op, values);
        }
        self.take(at..at + 1);
        Ok(())
    }

    fn is_figure(&self, at: usize) -> bool {
        matches!(self.parts[at].form, Form::Number(..) | Form::Period(_))
    }

    fn period(&self, at: usize) -> Option<Period> {
        match self.parts[at].form {
            Form::Period(period) | Form::Number(_, Some(period)) => Some(period),
            _ => None,
        }
    }

    fn is_sign(&self, at: usize) -> bool {
        self.parts[at].form == Form::Word && self.parts[at].text.chars().all(|c| "$€£¥￥₹-".contains(c))
    }

    fn bound(&self, at: usize) -> Bound {
        let is_aside = |other: &usize| {
            self.is_sign(*other)
                || ["the", "了", "a"].contains(&self.parts[*other].words[0].text.as_str())
                    && self.parts[*other].words.len() == 1
        };
        let lead = (0..at).rev().find(|other| !is_aside(other)).map(|other| (other, self.parts[other].cue));
        let trail = (at + 1..self.parts.len())
            .take(3)
            .take_while(|other| !self.is_figure(*other) && self.parts[*other].form != Form::Break);
        let trail = trail.filter(|other| !self.parts[*other].is_used).find_map(|other| match self.parts[other].cue {
            Some(Cue::Trailing(relation)) => Some((other, relation)),
            _ => None,
        });
        match (lead, trail) {
            (Some((from, Some(Cue::Compare(relation)))), _) => {
                Bound { at, relation: Some(relation), is_of_size: true, parts: from..at + 1 }
            }
            (Some((from, Some(Cue::During(relation)))), _) => {
                Bound { at, relation: Some(relation), is_of_size: false, parts: from..at + 1 }
            }
            (_, Some((to, relation))) => Bound { at, relation: Some(relation), is_of_size: false, parts: at..to + 1 },
            _ => Bound { at, relation: None, is_of_size: false, parts: at..at + 1 },
        }
    }

    /// The other end, where `at` opens "between 5 and 9", "5 to 9" or "5-9".
    fn end_of_range(&self, at: usize) -> Option<usize> {
        let end = (at + 1..self.parts.len()).take(4).find(|other| self.is_figure(*other))?;
        let is_between = self
            .before(at)
            .find(|other| !self.is_sign(*other))
            .is_some_and(|it| self.parts[it].cue == Some(Cue::Between));
        let is_dashed =
            end == at + 1 && self.parts[end].words[0].span.start - self.parts[at].words.last()?.span.end <= 3;
        let is_joined = |other: usize| {
            self.parts[other].cue == Some(Cue::To) || (is_between && self.parts[other].form == Form::Break)
        };
        (is_dashed || (at + 1..end).any(is_joined)).then_some(end)
    }

    fn figure(&mut self, at: usize) -> Result<(), Doubt> {
        let mut bounds = vec![self.bound(at)];
        if let Some(end) = self.end_of_range(at).filter(|_| bounds[0].relation.is_none()) {
            let start = self.find_cue(|cue| cue == Cue::Between).filter(|between| *between < at).unwrap_or(at);
            let end_of =
                |at, relation| Bound { at, relation: Some(relation), is_of_size: false, parts: start..end + 1 };
            bounds = vec![end_of(at, Relation::AtLeast), end_of(end, Relation::AtMost)];
        }
        let Bound { relation, is_of_size, ref parts, .. } = bounds[0];
        let parts = parts.clone();
        let is_beside_measure = |other: Option<usize>| {
            other
                .and_then(|other| self.parts.get(other))
                .is_some_and(|it| it.names_a_column() && !it.is_exact() && it.text.chars().count() == 1)
        };
        let has_unit = is_beside_measure(at.checked_sub(1).filter(|it| self.is_sign(*it)))
            || (relation.is_some() && is_beside_measure(Some(at + 1)));
        let is_certain = bounds.iter().any(|it| matches!(self.parts[it.at].form, Form::Period(_)));
        let is_period = bounds.iter().all(|it| self.period(it.at).is_some())
            && (is_certain || !(has_unit || (is_of_size && relation != Some(Relation::AtMost))));
        if is_period {
            // "Over 2024" is all of it.
            bounds[0].relation = relation.filter(|it| !is_of_size || *it == Relation::AtMost);
            self.periods(&bounds)?;
        } else if relation.is_some() {
            self.comparison(&bounds)?;
        } else {
            self.bare_number(at)?;
        }
        for other in parts {
            self.parts[other].is_used |= !self.parts[other].names_a_column() || self.parts[other].cue.is_some();
        }
        Ok(())
    }

    fn relation(&mut self, bound: &Bound, column: usize) -> Result<Relation, Doubt> {
        let relation = bound.relation.unwrap_or(Relation::Equals);
        if self.is_denied(bound.parts.start, column) { relation.opposite().ok_or(Doubt::Unclear) } else { Ok(relation) }
    }

    fn comparison(&mut self, bounds: &[Bound]) -> Result<(), Doubt> {
        let parts = bounds[0].parts.clone();
        let numbers = self.profile.those(|it| it.column.is_number());
        // "Heavier than" and "$" each leave only some columns.
        let hinted = |column: &usize| {
            self.parts[parts.clone()].iter().filter(|it| it.names_a_column()).all(|it| it.fits[*column] > 0.0)
        };
        let allowed: Vec<_> = numbers.into_iter().filter(hinted).collect();
        let column = match self.column_near(parts.clone(), REACH, &allowed)? {
            Some(column) => column,
            None => self.usual_measure()?,
        };
        for bound in bounds {
            let Form::Number(number, _) = self.parts[bound.at].form else { return Err(self.unknown(bound.at)) };
            // A column that is given in millions.
            let scale = self.profile.columns[column]
                .scale()
                .filter(|scale| number.whole().is_some_and(|it| it.abs() >= *scale));
            let number = Decimal { scale: number.scale + scale.map_or(0, |scale| scale.ilog10()), ..number };
            let op = self.relation(bound, column)?;
            self.add(column, op, vec![number.to_string()]);
        }
        Ok(())
    }

    /// The 3 of "top 3", the 8 of "8 cylinders", or a code.
    fn bare_number(&mut self, at: usize) -> Result<(), Doubt> {
        let Form::Number(number, _) = self.parts[at].form else { return Err(self.unknown(at)) };
        let is_rank = |other: usize| matches!(self.parts[other].cue, Some(Cue::Rank(..)));
        let is_beside_rank = self.before(at).take(1).chain(self.after(at).take(1)).any(is_rank);
        let has = |it: &Traits| {
            let (units, is_exact) = number.floor(it.column.scale());
            it.column.is_number()
                && is_exact
                && it.column.values.iter().any(|value| value.number.map(i128::from) == Some(units))
        };
        let limit =
            number.whole().filter(|limit| (1..=GREATEST_LIMIT).contains(limit) && (0..self.parts.len()).any(is_rank));
        let counts_rows = self.after(at).next().and_then(|it| self.phrase_at(it)).is_some_and(|it| {
            self.phrases[it].names_rows
                || self.phrases[it].best().iter().all(|column| !self.profile.columns[*column].column.is_number())
        });
        if let Some(limit) = limit.filter(|_| is_beside_rank || counts_rows) {
            self.query.limit = Some(limit as usize);
            return Ok(());
        }
        let column = self.column_near(
            at..at + 1,
            0,
            &self.profile.those(|it| it.column.is_number() && (it.is_measure || has(it))),
        )?;
        let codes = self.parts[at].codes.clone();
        match column.or(self.only(self.profile.those(|it| it.is_key() && has(it)), None)?) {
            Some(column) => {
                let op = self.relation(&self.bound(at), column)?;
                self.add(column, op, vec![number.to_string()]);
                Ok(())
            }
            None if codes.values().map(Vec::len).sum::<usize>() == 1 => self.value(at, codes),
            None => Err(self.unknown(at)),
        }
    }

    /// The column of dates that the words around `parts` name, or else the one that dates the rows themselves.
    pub fn date_column(&mut self, parts: Range<usize>) -> Result<Option<usize>, Doubt> {
        let dates = self.profile.those(|it| it.column.is_date());
        let by_value = self.parts.iter().filter(|it| matches!(it.form, Form::Value(_))).find_map(|it| {
            dates.iter().find(|at| it.fits[**at] == EXACT && it.words.iter().all(|word| word.text != word.stem))
        });
        let earlier = dates.iter().find(|at| self.earlier.iter().any(|it| it.column == self.name(**at)));
        let fallback = by_value.or(earlier).copied();
        match self.column_near(parts, REACH, &dates).map(|named| named.or(fallback)) {
            Ok(Some(column)) => Ok(Some(column)),
            _ => self.only(
                Some(self.profile.in_role(Role::Date, |it| it.column.is_date()))
                    .filter(|it| !it.is_empty())
                    .unwrap_or(dates),
                None,
            ),
        }
    }

    fn periods(&mut self, bounds: &[Bound]) -> Result<(), Doubt> {
        let mut periods: Vec<_> = bounds.iter().filter_map(|bound| self.period(bound.at)).collect();
        // In "March and April 2024", one year is said for both.
        let mut said = (0..self.parts.len()).filter_map(|at| self.period(at)?.year);
        let earlier = self.earlier.iter().flat_map(|it| &it.values).find_map(|value| Period::parse(value)?.year);
        let year = said.next().filter(|first| said.all(|other| other == *first)).or(earlier);
        periods.iter_mut().for_each(|period| period.year = period.year.or(year));
        let Some(column) = self.date_column(bounds[0].parts.clone())? else {
            return self.periods_without_dates(bounds, &periods);
        };
        let dates = || self.profile.columns[column].column.values.iter().filter_map(|value| value.number);
        let (first, last) = (dates().min().unwrap_or(0), dates().max().unwrap_or(0));
        let (first_year, last_year) = (first / 10_000, last / 10_000);
        for (bound, mut period) in bounds.iter().zip(periods) {
            let op = self.relation(bound, column)?;
            period.year = period.year.or((first_year == last_year).then_some(first_year as i16));
            let is_outside = period.year.is_some_and(|year| !(first_year..=last_year).contains(&year.into()));
            if op == Relation::Equals && is_outside {
                return Err(Doubt::Outside(period.to_string()));
            } else if period.year.is_none() && !matches!(op, Relation::Equals | Relation::NotEquals) {
                return Err(Doubt::Unclear);
            }
            // A year that only stands beside its month adds nothing.
            let is_said_for_other = period.months == (1, 12) && op == Relation::Equals && self.has_yearless_period();
            if !is_said_for_other {
                self.add(column, op, vec![period.to_string()]);
            }
        }
        Ok(())
    }

    fn has_yearless_period(&self) -> bool {
        (0..self.parts.len()).any(|at| self.period(at).is_some_and(|period| period.year.is_none()))
    }

    /// With a column of years, one of months or quarters, or the year in the table's own name.
    fn periods_without_dates(&mut self, bounds: &[Bound], periods: &[Period]) -> Result<(), Doubt> {
        let at = bounds[0].at;
        let years = self.profile.those(|it| it.is_year);
        let year_column = self
            .column_near(bounds[0].parts.clone(), REACH, &years)?
            .map_or_else(|| self.only(years, None), |it| Ok(Some(it)))?;
        let is_whole_year = periods.iter().all(|period| period.months == (1, 12));
        for (bound, period) in bounds.iter().zip(periods) {
            let Some(year) = period.year else { continue };
            match year_column {
                Some(column) => {
                    let op = if is_whole_year { self.relation(bound, column)? } else { Relation::Equals };
                    if op == Relation::Equals
                        && self.profile.columns[column].column.values.iter().all(|it| it.number != Some(year.into()))
                    {
                        return Err(Doubt::Outside(year.to_string()));
                    }
                    self.add(column, op, vec![year.to_string()]);
                }
                None if self.profile.names_table(&super::words::of(&year.to_string()))
                    && (bound.relation.is_none() || !is_whole_year) => {}
                None => return Err(self.unknown(at)),
            }
        }
        if is_whole_year || (self.parts[at].names_table && bounds[0].relation.is_none()) {
            return Ok(());
        }
        let months = match (bounds[0].relation, periods) {
            (None, [only]) if only.day.is_none() => only.months,
            (_, [first, last]) if first.day.or(last.day).is_none() && first.year == last.year => {
                (first.months.0, last.months.1)
            }
            _ => return Err(Doubt::Unclear),
        };
        for (column, traits) in self.profile.columns.iter().enumerate() {
            let is_numbered = traits.role(Role::Month).is_some();
            let own = |value: &crate::table::column::Value| match value
                .number
                .filter(|month| is_numbered && (1..=12).contains(month))
            {
                Some(month) => Some((month as i8, month as i8)),
                None => {
                    Period::parse(&value.text).filter(|it| it.year.is_none() && it.day.is_none()).map(|it| it.months)
                }
            };
            let values = || traits.column.values.iter().filter(|value| !value.is_blank());
            let within =
                values().filter(|value| own(value).is_some_and(|(first, last)| months.0 <= first && last <= months.1));
            if values().all(|value| own(value).is_some()) && within.clone().next().is_some() {
                self.add(column, Relation::Equals, within.map(|value| value.text.clone()).collect());
                return Ok(());
            }
        }
        Err(self.unknown(at))
    }

    /// "Smokers" are the rows whose `smoker` is yes.
    fn yes_or_no(&mut self) {
        for at in 0..self.phrases.len() {
            let phrase = &self.phrases[at];
            let (&[column], start) = (&phrase.best()[..], phrase.parts.start) else { continue };
            let values = &self.profile.columns[column].column.values;
            let among = |list: fn(&TableWords) -> &'static str| {
                values
                    .iter()
                    .filter(|value| TableWords::list(list).any(|word| word == value.key()))
                    .map(|it| it.text.clone())
                    .collect::<Vec<_>>()
            };
            if values.len() > 8 || phrase.is_used || phrase.names_rows {
                continue;
            }
            let (yes, no) = (among(|words| words.yes), among(|words| words.no));
            let is_grouped = self.before(start).next().is_some_and(|it| self.parts[it].cue == Some(Cue::Each));
            let is_boolean =
                !yes.is_empty() && yes.len() + no.len() == values.iter().filter(|value| !value.is_blank()).count();
            // A "survival rate" is no count of survivors.
            let is_rate =
                self.after(phrase.parts.end - 1).next().is_some_and(|it| self.parts[it].class == Some(Class::Soft));
            if is_boolean && !is_grouped && !is_rate {
                match (self.is_denied(start, column), no.is_empty()) {
                    (false, _) => self.add(column, Relation::Equals, yes),
                    (true, false) => self.add(column, Relation::Equals, no),
                    (true, true) => self.add(column, Relation::Blank, Vec::new()),
                }
                self.phrases[at].is_used = true;
            }
        }
    }

    /// "With no rating", "the supplier is missing".
    fn blanks(&mut self) -> Result<(), Doubt> {
        for at in 0..self.parts.len() {
            let part = &self.parts[at];
            if part.is_used
                || !matches!(part.cue, Some(Cue::Blank | Cue::Not))
                || (part.cue == Some(Cue::Not) && part.is_exact())
            {
                continue;
            }
            let has_blanks = self.profile.those(|it| it.column.values.iter().any(|value| value.is_blank()));
            // "No rain" is a zero, and not a blank.
            let zeros = self.profile.those(|it| {
                it.column.kind != Kind::Text && it.column.values.iter().any(|value| value.number == Some(0))
            });
            match self.column_near(at..at + 1, 0, &[has_blanks.as_slice(), &zeros].concat())? {
                Some(column) if self.parts[at].cue == Some(Cue::Not) && zeros.contains(&column) => {
                    self.add(column, Relation::Equals, vec!["0".to_owned()])
                }
                Some(column) => self.add(column, Relation::Blank, Vec::new()),
                None => continue,
            }
            self.take(at..at + 1);
        }
        Ok(())
    }
}

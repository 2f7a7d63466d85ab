//! What a cue is about: the rows themselves, a column to group by, or a column of numbers.

use super::Doubt;
use super::parse::{self, Parse, Phrase};
use super::parts::Form;
use super::profile::EXACT;
use crate::table::words::{Calendar, Class, Compute, Cue, Rank, Relation, Role};

/// Numbers with at most this many different values can be groups, as ratings or classes are.
pub const FEW_VALUES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Group {
    pub column: usize,
    pub dates: Option<Calendar>,
}

/// What stands right after a cue.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Object {
    Rows,
    Group(Group),
    Measure,
}

impl Parse<'_> {
    /// `passes_values` is for "how many open tickets", where "each" must be followed at once by what it groups by.
    pub fn object(&mut self, cue: usize, passes_values: bool) -> Result<Option<Object>, Doubt> {
        let own = self
            .phrase_at(cue)
            .filter(|it| self.phrases[*it].parts.end > cue + 1 || self.parts[cue].cue == Some(Cue::Who));
        let is_passed = |at: &usize| {
            let part = &self.parts[*at];
            let is_taken =
                self.phrase_at(*at).is_some_and(|it| self.phrases[it].is_used && !self.phrases[it].names_rows);
            let is_modifier = self.phrase_at(*at).is_some_and(|it| {
                let next = self.phrases[it].parts.end;
                self.phrases[it].names_rows
                    && self
                        .phrase_at(next)
                        .is_some_and(|it| self.phrases[it].is_whole_name && !self.phrases[it].is_used)
            });
            (passes_values || matches!(part.form, Form::Number(..))) && (part.is_used || is_taken)
                || is_modifier
                || (part.is_idle() && !part.names_a_column() && !part.names_table && part.cue.is_none())
        };
        let Some(at) = own.map(|_| cue).or_else(|| self.after(cue).find(|at| !is_passed(at))) else { return Ok(None) };
        if let Some(Cue::Calendar(dates)) = self.parts[at].cue {
            let Some(column) = self.date_column(at..at + 1)? else {
                let years = self.only(self.profile.those(|it| it.is_year && dates == Calendar::Year), None)?;
                let measures = self.phrase_at(at).is_some_and(|it| !self.phrases[it].best().is_empty());
                return match years {
                    Some(column) => Ok(Some(Object::Group(Group { column, dates: None }))),
                    None if measures => Ok(Some(Object::Measure)),
                    None if dates == Calendar::Day && self.parts[cue].cue != Some(Cue::Each) => Ok(Some(Object::Rows)),
                    None => Err(self.unknown(at)),
                };
            };
            let is_measure =
                self.parts[at].fits.iter().zip(&self.profile.columns).any(|(fit, it)| *fit > 0.0 && it.is_measure);
            return Ok(Some(match dates {
                _ if is_measure && self.parts[cue].cue == Some(Cue::HowMany) => Object::Measure,
                Calendar::Day if self.profile.columns[column].column.values.iter().all(|value| value.rows == 1) => {
                    Object::Rows
                }
                _ => Object::Group(Group { column, dates: Some(dates) }),
            }));
        }
        let Some(found) = self.phrase_at(at) else { return Ok(None) };
        let phrase = &self.phrases[found];
        let is_fixed = |column: &usize| {
            self.query
                .filters
                .iter()
                .any(|it| it.column == self.name(*column) && it.op == Relation::Equals && it.values.len() == 1)
        };
        let mut columns = phrase.best();
        // An order's lines may each have a row.
        let repeated = |column: &usize| {
            let it = &self.profile.columns[*column];
            phrase.scores[*column] >= EXACT && !it.is_unique && it.role(Role::Identifier).is_some()
        };
        let is_counted = self.parts[cue].cue == Some(Cue::HowMany);
        let is_listed = self.parts[at].class == Some(Class::RowNoun) && !self.wants_groups() && !is_counted;
        if is_listed || (phrase.names_rows && !(is_counted && columns.iter().any(repeated))) {
            return Ok(Some(Object::Rows));
        }
        let is_group = |column: &usize| {
            let it = &self.profile.columns[*column];
            let is_label =
                it.column.values.len() <= FEW_VALUES && it.column.scale() == 0 && it.role(Role::Amount).is_none();
            let asks_for_groups =
                matches!(self.parts[cue].cue, Some(Cue::Each | Cue::Which | Cue::Rank(Rank::Frequency, _)));
            let is_ranked_by = self.parts[cue].cue == Some(Cue::Each)
                && self.find_cue(|cue| matches!(cue, Cue::Rank(..))).is_some_and(|rank| rank < cue)
                && self.parts[cue].text == "by";
            !it.is_measure
                || (is_label
                    && asks_for_groups
                    && !is_ranked_by
                    && phrase.scores[*column] >= 0.5
                    && self.wants_groups())
        };
        if !columns.iter().any(is_group) {
            return Ok(Some(Object::Measure));
        }
        columns.retain(|column| is_group(column) && !is_fixed(column));
        if columns.is_empty() {
            return Ok(None);
        } else if columns.iter().any(|column| self.profile.columns[*column].is_key()) {
            return Ok(Some(Object::Rows));
        }
        // "Customer" is the customer's name before it is the customer's code.
        if columns.iter().any(|column| self.profile.columns[*column].role(Role::Identifier).is_none())
            && !phrase.names_rows
        {
            columns.retain(|column| self.profile.columns[*column].role(Role::Identifier).is_none());
        } else {
            columns.retain(|column| !phrase.names_rows || repeated(column));
        }
        let column = self.only(columns, None)?.ok_or(Doubt::Unclear)?;
        self.phrases[found].is_used = true;
        Ok(Some(Object::Group(Group { column, dates: None })))
    }

    fn wants_groups(&self) -> bool {
        self.find_cue(|cue| matches!(cue, Cue::Each | Cue::Rank(..))).is_some()
    }

    /// The object of the first "which", "who" or "list" that has one.
    pub fn subject(&mut self) -> Result<Option<Object>, Doubt> {
        for at in 0..self.parts.len() {
            let is_relative = at > 0 && self.parts[at].words[0].text == "where";
            if matches!(self.parts[at].cue, Some(Cue::Which | Cue::Who | Cue::List))
                && !is_relative
                && let Some(object) = self.object(at, true)?.filter(|object| *object != Object::Measure)
            {
                return Ok(Some(object));
            }
        }
        Ok(None)
    }

    /// The column of numbers that the phrases name which no condition has taken.
    pub fn named_measure(&mut self) -> Result<Option<usize>, Doubt> {
        self.measure_of(|reading, at| !reading.phrases[at].is_used && !reading.phrases[at].names_rows)
    }

    fn measure_of(&mut self, is_wanted: impl Fn(&Self, usize) -> bool) -> Result<Option<usize>, Doubt> {
        let is_measure = |at: &usize| self.profile.columns[*at].is_measure;
        let names_measure = |at: &usize| {
            let phrase = &self.phrases[*at];
            let is_idle = self.parts[phrase.parts.clone()].iter().all(|part| part.is_idle());
            phrase.best().iter().any(is_measure)
                || (phrase.names_rows || is_idle)
                    && (0..phrase.scores.len()).any(|it| is_measure(&it) && phrase.scores[it] > 0.0)
        };
        let phrases: Vec<_> = (0..self.phrases.len()).filter(|at| is_wanted(self, *at)).filter(names_measure).collect();
        // In "sells best", the verb says more than "best" does.
        let weight = |phrase: &Phrase| {
            if self.parts[phrase.parts.clone()].iter().all(|it| it.cue.is_some()) {
                0.5
            } else if self.parts[phrase.parts.clone()]
                .iter()
                .all(|it| it.class == Some(Class::Neutral) && !it.is_exact() && !it.words[0].is_han())
            {
                0.4
            } else {
                1.0
            }
        };
        let score = |column: usize| {
            if is_measure(&column) {
                phrases.iter().map(|at| weight(&self.phrases[*at]) * self.phrases[*at].scores[column]).sum()
            } else {
                0.0
            }
        };
        // In "hourly rate", the last word is the thing.
        let leads_to_other = |at: &usize| {
            phrases.iter().any(|other| {
                self.phrases[*other].parts.start == self.phrases[*at].parts.end && self.phrases[*other].is_whole_name
            })
        };
        let modifiers: Vec<_> = phrases.iter().copied().filter(leads_to_other).collect();
        let score =
            |column| score(column) - modifiers.iter().map(|at| 0.1 * self.phrases[*at].scores[column]).sum::<f32>();
        let scores: Vec<f32> = (0..self.profile.columns.len()).map(score).collect();
        let order = self
            .parts
            .iter()
            .find_map(|part| if let Some(Cue::Rank(_, order)) = part.cue { Some(order) } else { None });
        let column = self.only(parse::best(&scores), order)?;
        for at in phrases {
            self.phrases[at].is_used |=
                column.is_some_and(|column| self.phrases[at].scores[column] > 0.0 || modifiers.contains(&at));
        }
        Ok(column)
    }

    /// With no name to go by: the only column of numbers, or else the one of money.
    pub fn usual_measure(&self) -> Result<usize, Doubt> {
        let measures = self.profile.those(|it| it.is_measure);
        let is_amount =
            |at: &usize| self.profile.columns[*at].role(Role::Amount).is_some() && !self.profile.is_unit_price(*at);
        let totals: Vec<_> =
            measures.iter().copied().filter(|at| self.profile.columns[*at].role(Role::Amount) == Some(0)).collect();
        let mut amounts: Vec<_> = measures.iter().copied().filter(is_amount).collect();
        if amounts.iter().any(|at| self.profile.is_additive(*at)) {
            amounts.retain(|at| self.profile.is_additive(*at));
        }
        let usual = [measures, totals].into_iter().find(|columns| columns.len() == 1).unwrap_or(amounts);
        self.only(usual, None)?.ok_or(Doubt::Unclear)
    }

    /// The named one, or else that of "the average claim", or that of a condition.
    pub fn implied_measure(&mut self) -> Result<Option<usize>, Doubt> {
        match self.named_measure()? {
            Some(column) => Ok(Some(column)),
            None => self
                .measure_of(|reading, at| reading.phrases[at].names_rows)?
                .map_or_else(|| self.measure_of(|_, _| true), |it| Ok(Some(it))),
        }
    }

    pub fn measure(&mut self) -> Result<usize, Doubt> {
        self.implied_measure()?.map_or_else(|| self.usual_measure(), Ok)
    }

    pub fn compute(&mut self, compute: Compute, column: Option<usize>, group: Option<Group>) -> Result<(), Doubt> {
        // What was spent is no sum of the prices of one.
        let is_named = |column: usize| self.parts.iter().any(|part| part.fits[column] == EXACT && part.cue.is_none());
        if compute == Compute::Sum
            && column.is_some_and(|column| self.profile.is_unit_price(column) && !is_named(column))
        {
            return Err(Doubt::Unclear);
        }
        // Amounts in several currencies are given for each.
        let is_money = column.is_some_and(|column| self.profile.columns[column].role(Role::Amount).is_some());
        let currencies = self.profile.in_role(Role::Currency, |it| is_money && it.column.values.len() > 1);
        let currency = currencies.first().filter(|at| self.query.filters.iter().all(|it| it.column != self.name(**at)));
        let group = match (group, currency) {
            (Some(group), Some(currency)) if group.column != *currency => return Err(Doubt::Unclear),
            (group, currency) => group.or(currency.map(|&column| Group { column, dates: None })),
        };
        self.query.compute = Some(compute);
        self.query.column = column.map(|column| self.name(column));
        (self.query.group_by, self.query.group_dates) =
            (group.map(|it| self.name(it.column)), group.and_then(|it| it.dates));
        Ok(())
    }
}

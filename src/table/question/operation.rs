//! What a question wants done with the rows: a list, a count, a sum, an average or a ranking.

use super::Doubt;
use super::lexicon::LEXICON;
use super::parts::Form;
use super::profile::EXACT;
use super::reading::{self, Reading};
use crate::language::tables::{Calendar, Compute, Cue, Order, Rank, Relation, Role};
use crate::table::Condition;

/// Numbers with at most this many different values can be groups, as ratings or classes are.
const FEW_VALUES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq)]
struct Group {
    column: usize,
    dates: Option<Calendar>,
}

/// What stands right after a cue.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Object {
    Rows,
    Group(Group),
    Measure,
}

impl Reading<'_> {
    pub fn operation(&mut self) -> Result<(), Doubt> {
        self.drop_cues_in_names();
        let mut group = None;
        for at in 0..self.parts.len() {
            if self.parts[at].cue == Some(Cue::Each)
                && let Some(Object::Group(found)) = self.object(at, false)?
            {
                if group.replace(found).is_some_and(|earlier| earlier != found) {
                    return Err(Doubt::Unclear);
                }
            }
        }
        match self.find_cue(|cue| matches!(cue, Cue::Rank(..))) {
            Some(at) => self.ranking(at, group)?,
            None => self.plain(group)?,
        }
        self.group_by_listed_values();
        self.check_unused_measures()
    }

    fn has(&self, cue: Cue) -> bool {
        self.find_cue(|own| own == cue).is_some()
    }

    /// The "max" of "average max temp" asks for nothing.
    fn drop_cues_in_names(&mut self) {
        let computes = |cue| matches!(cue, Cue::Sum | Cue::Average | Cue::Rank(..) | Cue::HowMany);
        for at in (0..self.parts.len()).rev() {
            let Some(phrase) = self.phrase_at(at).map(|it| &self.phrases[it]).filter(|_| self.parts[at].is_exact())
            else {
                continue;
            };
            let has_other =
                self.parts.iter().enumerate().any(|(other, part)| other != at && part.cue.is_some_and(computes));
            let is_in_name = phrase.parts.len() > 1 || phrase.is_whole_name;
            let is_calendar = matches!(self.parts[at].cue, Some(Cue::Calendar(_)))
                && phrase.best().iter().all(|it| !self.profile.columns[*it].column.is_date());
            if is_calendar
                || (self.parts[at].cue.is_some_and(computes) && (phrase.is_used || (has_other && is_in_name)))
            {
                self.parts[at].cue = None;
            }
        }
    }

    /// `passes_values` is for "how many open tickets", where "each" must be followed at once by what it groups by.
    fn object(&mut self, cue: usize, passes_values: bool) -> Result<Option<Object>, Doubt> {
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
        if phrase.names_rows && !(is_counted && columns.iter().any(repeated)) {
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
    fn subject(&mut self) -> Result<Option<Object>, Doubt> {
        for at in 0..self.parts.len() {
            let is_relative = at > 0 && self.parts[at].words[0].text == "where";
            if matches!(self.parts[at].cue, Some(Cue::Which | Cue::Who | Cue::List)) && !is_relative {
                if let Some(object) = self.object(at, true)?.filter(|object| *object != Object::Measure) {
                    return Ok(Some(object));
                }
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
        let score = |column: usize| {
            if is_measure(&column) { phrases.iter().map(|at| self.phrases[*at].scores[column]).sum() } else { 0.0 }
        };
        let scores: Vec<f32> = (0..self.profile.columns.len()).map(score).collect();
        let order = self
            .parts
            .iter()
            .find_map(|part| if let Some(Cue::Rank(_, order)) = part.cue { Some(order) } else { None });
        let column = self.only(reading::best(&scores), order)?;
        for at in phrases {
            self.phrases[at].is_used |= column.is_some_and(|column| self.phrases[at].scores[column] > 0.0);
        }
        Ok(column)
    }

    /// With no name to go by: the only column of numbers, or else the one of money.
    pub fn usual_measure(&self) -> Result<usize, Doubt> {
        let measures = self.profile.those(|it| it.is_measure);
        let usual = if measures.len() == 1 { measures } else { self.profile.in_role(Role::Amount, |it| it.is_measure) };
        self.only(usual, None)?.ok_or(Doubt::Unclear)
    }

    /// The named one, or else that of "the average claim", or that of a condition.
    fn implied_measure(&mut self) -> Result<Option<usize>, Doubt> {
        match self.named_measure()? {
            Some(column) => Ok(Some(column)),
            None => self
                .measure_of(|reading, at| reading.phrases[at].names_rows)?
                .map_or_else(|| self.measure_of(|_, _| true), |it| Ok(Some(it))),
        }
    }

    fn measure(&mut self) -> Result<usize, Doubt> {
        self.implied_measure()?.map_or_else(|| self.usual_measure(), Ok)
    }

    fn compute(&mut self, compute: Compute, column: Option<usize>, group: Option<Group>) -> Result<(), Doubt> {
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

    fn ranking(&mut self, at: usize, each: Option<Group>) -> Result<(), Doubt> {
        // In "top 3 cheapest", the later word says how.
        let is_bare = |part: &super::parts::Part| ["top", "前"].contains(&part.words[0].text.as_str());
        let ranks: Vec<_> =
            (at..self.parts.len()).filter(|it| matches!(self.parts[*it].cue, Some(Cue::Rank(..)))).collect();
        let at = ranks.iter().copied().find(|it| !is_bare(&self.parts[*it])).unwrap_or(at);
        let Some(Cue::Rank(rank, order)) = self.parts[at].cue else { return Err(Doubt::Unclear) };
        if ranks.iter().any(|it| {
            !is_bare(&self.parts[*it]) && matches!(self.parts[*it].cue, Some(Cue::Rank(_, other)) if other != order)
        }) {
            return Err(Doubt::Unclear);
        }
        let subject = self.subject()?;
        let object = self.object(at, true)?;
        let counts = self.find_cue(|cue| cue == Cue::HowMany).is_some_and(|it| self.after(at).next() == Some(it));
        let as_group = |object| if let Some(Object::Group(group)) = object { Some(group) } else { None };
        let is_per_group =
            each.is_some() && subject.or(object).is_none_or(|it| it == Object::Measure) && rank != Rank::Amount;
        let group = as_group(subject)
            .or(as_group(object).filter(|_| subject.is_none()))
            .or(each.filter(|_| subject.is_none() && object != Some(Object::Rows) || rank == Rank::Amount));
        if each.is_some() && each != group {
            return Err(Doubt::Unclear);
        }
        (self.query.order, self.query.limit) = (Some(order), self.query.limit.or(Some(1)));
        if rank == Rank::Time {
            return self.by_time(at, order);
        }
        let has_direct_measure = |reading: &Self| {
            let is_named = |at: &usize| {
                reading.phrases[*at].names_rows
                    && reading.phrases[*at]
                        .best()
                        .iter()
                        .any(|it| reading.profile.columns[*it].is_measure && reading.phrases[*at].scores[*it] >= EXACT)
            };
            reading
                .after(at)
                .take(1)
                .chain(reading.before(at).take(1))
                .filter_map(|it| reading.phrase_at(it))
                .any(|it| is_named(&it))
        };
        let is_of_rows = matches!(object, Some(Object::Rows | Object::Group(_))) && subject.is_some()
            || (counts && object.is_none());
        let follows_rows = self.parts[at].words[0].is_han()
            && self.before(at).next().and_then(|it| self.phrase_at(it)).is_some_and(|it| self.phrases[it].names_rows);
        let named = if rank == Rank::Frequency { None } else { self.named_measure()? };
        let measure = match named {
            Some(column) => Some(column),
            None if rank == Rank::Frequency => None,
            None if (rank == Rank::Amount || counts) && (is_of_rows || follows_rows) && !has_direct_measure(self) => {
                None
            }
            // Nothing here is heavy.
            None if rank == Rank::Size
                && !LEXICON.related(&self.parts[at].words).is_empty()
                && !self.parts[at].names_a_column() =>
            {
                return Err(self.unknown(at));
            }
            None => Some(self.measure()?),
        };
        let is_one_row = self.has(Cue::Single)
            || (rank != Rank::Amount && object == Some(Object::Rows))
            || (rank == Rank::Size && as_group(object).is_none());
        let compute = match (group, measure) {
            (Some(_), None) => match as_group(object).filter(|counted| Some(*counted) != group) {
                Some(counted) if counted.dates.is_none() => {
                    return self.compute(Compute::CountDistinct, Some(counted.column), group);
                }
                _ => Some(Compute::Count),
            },
            (None, None) => return Err(Doubt::Unclear),
            (Some(_), Some(_)) if is_per_group => {
                (self.query.order, self.query.limit) = (None, None);
                Some(if order == Order::Descending { Compute::Max } else { Compute::Min })
            }
            (Some(_), Some(_)) if self.has(Cue::Average) => Some(Compute::Average),
            (Some(_), Some(_)) if self.has(Cue::Sum) && !self.has(Cue::Single) => Some(Compute::Sum),
            (Some(_), Some(column)) if !is_one_row && self.profile.is_additive(column) => Some(Compute::Sum),
            (Some(_), Some(column))
                if !is_one_row && self.profile.columns[column].column.values.len() <= FEW_VALUES =>
            {
                Some(Compute::Average)
            }
            (None, Some(_)) if self.find_cue(|cue| cue == Cue::Average).is_some_and(|it| it < at) => {
                return Err(Doubt::Unclear);
            }
            _ => None,
        };
        match compute {
            Some(compute) => self.compute(compute, measure, group),
            None => {
                self.query.column = measure.map(|column| self.name(column));
                Ok(())
            }
        }
    }

    /// The oldest has the earliest date, or the greatest age.
    fn by_time(&mut self, at: usize, order: Order) -> Result<(), Doubt> {
        let ages = self.profile.those(|it| it.is_measure && it.fit(&self.parts[at].words) > 0.0);
        let column = match (self.only(ages, None)?, self.named_measure()?) {
            (Some(age), _) => {
                self.query.order = Some(order.reversed());
                Some(age)
            }
            // "First class" is no matter of time.
            (None, Some(_))
                if self
                    .after(at)
                    .next()
                    .and_then(|it| self.phrase_at(it))
                    .is_some_and(|it| self.phrases[it].is_used && self.has(Cue::HowMany)) =>
            {
                None
            }
            _ => self
                .date_column(at..at + 1)?
                .map_or_else(|| self.only(self.profile.those(|it| it.is_year), None), |it| Ok(Some(it)))?,
        };
        let computes = [Cue::Sum, Cue::Average].into_iter().any(|cue| self.has(cue))
            || self.find_cue(|cue| cue == Cue::HowMany).is_some_and(|it| it < at);
        let is_span = self.after(at).find(|it| !self.parts[*it].is_used).is_some_and(|it| {
            matches!(self.parts[it].cue, Some(Cue::Calendar(unit)) if unit != Calendar::Day || self.query.limit > Some(1))
        });
        self.query.column = Some(self.name(column.filter(|_| !computes && !is_span).ok_or_else(|| self.unknown(at))?));
        Ok(())
    }

    fn plain(&mut self, group: Option<Group>) -> Result<(), Doubt> {
        let how_many = self.find_cue(|cue| cue == Cue::HowMany);
        let counted = how_many.map(|at| self.object(at, true)).transpose()?.flatten();
        if self.has(Cue::Average) {
            let column = if how_many.is_some() && counted.is_some_and(|it| it != Object::Measure) {
                None
            } else {
                Some(self.measure()?)
            };
            return self.compute(Compute::Average, Some(column.ok_or(Doubt::Unclear)?), group);
        }
        let measure = match (how_many, counted) {
            (_, Some(Object::Rows)) => return self.compute(Compute::Count, None, group),
            (_, Some(Object::Group(Group { column, dates }))) if dates.is_none_or(|it| it == Calendar::Day) => {
                return self.compute(Compute::CountDistinct, Some(column), group);
            }
            (_, Some(Object::Group(_))) => return Err(Doubt::Unclear),
            (_, Some(Object::Measure)) => Some(self.measure()?),
            (Some(at), None) => match self.named_measure()? {
                None => return self.count_what_precedes(at, group),
                column => column,
            },
            (None, _) if self.has(Cue::HowMuch) => Some(self.measure()?),
            (None, _) if self.has(Cue::Sum) || group.is_some() => self.implied_measure()?,
            (None, _) => None,
        };
        let subject = self.subject()?;
        let measure = match (measure, subject) {
            (None, None) if !self.has(Cue::List) => self.named_measure()?,
            _ => measure,
        };
        let narrows = !self.query.filters.is_empty() || group.is_some();
        let is_of_sheet = !self.profile.subject.table.is_in_prose;
        match (measure, subject) {
            (Some(column), _) if self.has(Cue::Sum) => self.compute(Compute::Sum, Some(column), group),
            (None, _) if self.has(Cue::Sum) || group.is_some() => self.compute(Compute::Count, None, group),
            (Some(column), _)
                if self.profile.is_additive(column)
                    && (narrows || is_of_sheet)
                    && (group.is_some() || subject.is_none()) =>
            {
                self.compute(Compute::Sum, Some(column), group)
            }
            (Some(column), _) if group.is_some() => self.compute(Compute::Average, Some(column), group),
            (None, Some(Object::Group(group)))
                if self.phrases.iter().all(|it| it.is_used || it.names_rows || !it.is_whole_name) =>
            {
                self.compute(Compute::Distinct, None, Some(group))
            }
            _ => self.rows(measure),
        }
    }

    /// 供应商有几家？
    fn count_what_precedes(&mut self, at: usize, group: Option<Group>) -> Result<(), Doubt> {
        let phrase = self
            .before(at)
            .find(|it| self.parts[*it].cue != Some(Cue::Sum))
            .and_then(|it| self.phrase_at(it))
            .map(|it| &self.phrases[it]);
        let columns = phrase.filter(|it| it.is_whole_name && !it.is_used).map(|it| it.best()).unwrap_or_default();
        match self.only(columns, None)? {
            Some(column) => self.compute(Compute::CountDistinct, Some(column), group),
            None => self.compute(Compute::Count, None, group),
        }
    }

    /// A listing needs a condition, and a word that asks for it or a row's own name.
    fn rows(&mut self, measure: Option<usize>) -> Result<(), Doubt> {
        let is_keyed = |it: &Condition| {
            it.op == Relation::Equals
                && self.profile.columns.iter().any(|own| own.column.name == it.column && own.is_unique)
        };
        let asks = self
            .find_cue(|cue| matches!(cue, Cue::Which | Cue::Who | Cue::List | Cue::HowMuch | Cue::HowMany))
            .is_some();
        let names_rows = self.phrases.iter().any(|phrase| phrase.names_rows);
        let is_listing = match self.query.filters.is_empty() {
            true => self.has(Cue::List) && names_rows && !self.profile.subject.table.is_in_prose,
            false => {
                asks || self.query.filters.iter().any(is_keyed)
                    || (names_rows && self.parts.first().is_some_and(|it| !it.is_idle()))
            }
        };
        self.query.column = measure.map(|column| self.name(column));
        if is_listing { Ok(()) } else { Err(Doubt::Unclear) }
    }

    /// "How much did Sales and Legal spend?" gets each figure, and both together.
    fn group_by_listed_values(&mut self) {
        let is_listed = |it: &&Condition| {
            it.op == Relation::Equals
                && it.values.len() > 1
                && self.profile.columns.iter().any(|own| own.column.name == it.column && !own.column.is_date())
        };
        if self.query.compute.is_some() && self.query.group_by.is_none() && self.query.limit.is_none() {
            self.query.group_by = self.query.filters.iter().find(is_listed).map(|condition| condition.column.clone());
        }
    }

    /// A column that is named and plays no part in a computed figure may have been meant to change it.
    fn check_unused_measures(&mut self) -> Result<(), Doubt> {
        let Some(compute) = self.query.compute else { return Ok(()) };
        for at in 0..self.phrases.len() {
            let phrase = &self.phrases[at];
            let (parts, columns) = (&self.parts[phrase.parts.clone()], phrase.best());
            let plays_part = |column: usize| {
                let name = Some(self.name(column));
                self.query.filters.iter().any(|it| Some(&it.column) == name.as_ref())
                    || name == self.query.column
                    || name == self.query.group_by
            };
            let is_aside = parts
                .iter()
                .all(|part| part.is_idle() || part.names_table || part.cue.is_some() || part.class.is_some());
            if phrase.is_used
                || phrase.names_rows
                || is_aside
                || (0..phrase.scores.len()).any(|it| phrase.scores[it] > 0.0 && plays_part(it))
            {
                continue;
            }
            let follows_has = phrase
                .parts
                .start
                .checked_sub(1)
                .into_iter()
                .chain(phrase.parts.start.checked_sub(2))
                .any(|it| self.parts[it].cue == Some(Cue::Has));
            let is_last = self.after(phrase.parts.end - 1).all(|it| self.parts[it].form == Form::Break);
            let is_beside_value = self
                .after(phrase.parts.end - 1)
                .take(2)
                .chain(self.before(phrase.parts.start).take(1))
                .any(|it| self.parts[it].is_used);
            let is_text = columns.iter().all(|it| !self.profile.columns[*it].column.is_number());
            match columns[..] {
                // "With a rating" has one, and a day that "had rain" had more than none.
                [column]
                    if compute == Compute::Count
                        && (follows_has || (is_last && !is_text))
                        && (phrase.scores[column] >= EXACT || follows_has) =>
                {
                    let (op, values) = if is_text {
                        (Relation::NotBlank, Vec::new())
                    } else {
                        (Relation::GreaterThan, vec!["0".to_owned()])
                    };
                    self.query.filters.push(Condition { column: self.name(column), op, values });
                }
                _ if is_text || (is_beside_value && !parts.iter().any(|part| part.is_exact())) => {}
                [column, ..] => {
                    return Err(self
                        .query
                        .column
                        .clone()
                        .map_or(self.unknown(phrase.parts.start), |used| Doubt::Either(used, self.name(column))));
                }
                [] => {}
            }
        }
        Ok(())
    }
}

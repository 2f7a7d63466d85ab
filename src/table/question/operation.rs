//! What a question wants done with the rows: a list, a count, a sum, or an average.

use super::Doubt;
use super::objects::{Group, Object};
use super::parse::Parse;
use super::parts::{Form, Part};
use super::profile::EXACT;
use crate::table::Condition;
use crate::table::words::{Calendar, Compute, Cue, Relation, Role};

impl Parse<'_> {
    pub fn operation(&mut self) -> Result<(), Doubt> {
        self.drop_cues_in_names();
        let mut group = None;
        for at in 0..self.parts.len() {
            if self.parts[at].cue == Some(Cue::Each)
                && let Some(Object::Group(found)) = self.object(at, false)?
                && group.replace(found).is_some_and(|earlier| earlier != found)
            {
                return Err(Doubt::Unclear);
            }
        }
        match self.find_cue(|cue| matches!(cue, Cue::Rank(..))) {
            Some(at) => self.ranking(at, group)?,
            None => self.plain(group)?,
        }
        self.group_by_listed_values();
        self.check_unused_measures()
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
            (Some(at), _) if let Some(quantity) = self.quantity_asked_by(at)? => Some(quantity),
            (_, Some(Object::Rows)) => return self.compute(Compute::Count, None, group),
            (_, Some(Object::Group(Group { column, dates }))) if dates.is_none_or(|it| it == Calendar::Day) => {
                return self.compute(Compute::CountDistinct, Some(column), group);
            }
            (_, Some(Object::Group(_))) => return Err(Doubt::Unclear),
            (_, Some(Object::Measure)) => Some(self.measure()?),
            // 报销了多少 asks for money, where 有多少 and 多少笔 ask for a count.
            (Some(at), None) if self.parts[at].text == "多少" && self.ends_bare(at) => Some(self.measure()?),
            (Some(at), None) => match self.named_measure()? {
                None => return self.count_what_precedes(at, group),
                column => column,
            },
            (None, _) if self.has(Cue::HowMuch) => Some(self.measure()?),
            (None, _) if self.has(Cue::Sum) && !self.phrases.iter().any(|it| it.names_rows) => Some(self.measure()?),
            (None, _) if self.has(Cue::Sum) || group.is_some() => self.implied_measure()?,
            (None, _) => None,
        };
        let subject = self.subject()?;
        let measure = match (measure, subject) {
            (None, None) if !self.has(Cue::List) => self.named_measure()?,
            _ => measure,
        };
        let narrows = !self.query.filters.is_empty() || group.is_some();
        let is_of_sheet = !self.profile.subject.table.is_in_prose
            || (self.has(Cue::HowMuch) && self.phrases.iter().any(|it| it.names_rows));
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

    fn ends_bare(&self, at: usize) -> bool {
        let is_ending = |part: &Part| part.form == Form::Break || "呢啊呀了".contains(&part.text);
        self.parts[at + 1..].iter().all(is_ending) && at > 0 && self.parts[at - 1].text != "有"
    }

    /// "How many tents" are not the orders for tents, where each order has its quantity.
    fn quantity_asked_by(&self, cue: usize) -> Result<Option<usize>, Doubt> {
        let is_thing = |at: &usize| {
            let part = &self.parts[*at];
            let is_noun = part.text.ends_with('s') || part.words[0].is_han();
            let is_last = self.parts.get(at + 1).is_none_or(|next| next.form != Form::Word || next.is_idle());
            matches!(part.form, Form::Value(_)) && is_noun && is_last
        };
        let counts_pieces = self.parts.get(cue + 1).is_some_and(|it| it.text == "个")
            && self.ends_bare(cue + 1)
            && self.parts[..cue].last().is_some_and(|it| it.text != "有");
        let is_asked = counts_pieces || self.after(cue).next().filter(is_thing).is_some();
        self.only(self.profile.in_role(Role::Quantity, |it| is_asked && it.is_measure), None)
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
            .find_cue(|cue| matches!(cue, Cue::Which | Cue::Who | Cue::How | Cue::List | Cue::HowMuch | Cue::HowMany))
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
                _ if is_text
                    || ((is_beside_value || compute != Compute::Count)
                        && !parts.iter().any(|part| part.is_exact())) => {}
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

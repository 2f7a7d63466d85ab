//! A superlative: of rows, or of the counts, sums or averages of groups.

use super::Doubt;
use super::lexicon::LEXICON;
use super::objects::{FEW_VALUES, Group, Object};
use super::parse::Parse;
use super::parts::Part;
use super::profile::{EXACT, Traits};
use crate::table::words::{Calendar, Compute, Cue, Order, Rank};

impl Parse<'_> {
    pub fn ranking(&mut self, at: usize, each: Option<Group>) -> Result<(), Doubt> {
        // In "top 3 cheapest", the later word says how.
        let is_bare = |part: &Part| ["top", "前"].contains(&part.words[0].text.as_str());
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
        let has_name = self.phrases.iter().any(|it| {
            it.is_whole_name && !it.is_used && it.best().iter().any(|it| self.profile.columns[*it].is_measure)
        });
        let named = if rank == Rank::Frequency && !has_name { None } else { self.named_measure()? };
        let measure = match named {
            Some(column) => Some(column),
            None if rank == Rank::Frequency => None,
            None if (rank == Rank::Amount || counts) && (is_of_rows || follows_rows) && !has_direct_measure(self) => {
                None
            }
            // Nothing here is heavy, though anything can be big.
            None if rank == Rank::Size
                && LEXICON.related(&self.parts[at].words).first().is_some_and(|it| !it.form.starts_with("siz"))
                && !self.parts[at].names_a_column() =>
            {
                return Err(self.unknown(at));
            }
            None if rank == Rank::Amount && group.is_some() => self.implied_measure()?,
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
            // "Who worked most" is a sum for each person, and no column was found to hold people.
            (None, Some(column))
                if subject.is_none()
                    && !is_one_row
                    && self.has(Cue::Who)
                    && self.profile.is_additive(column)
                    && !self.has_named_rows() =>
            {
                return Err(Doubt::Unclear);
            }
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

    fn has_named_rows(&self) -> bool {
        let is_name =
            |it: &Traits| it.is_key() && it.column.values.iter().all(|value| !value.text.contains(char::is_numeric));
        self.profile.columns.iter().any(is_name)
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
}

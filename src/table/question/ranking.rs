//! A superlative: of rows, or of the counts, sums or averages of groups.

use super::Doubt;
use super::part::{Naming, Part, Role};
use super::reading::Reading;
use super::vocabulary::{self, Cue, Extreme, VOCABULARY};
use crate::table::{Calendar, Column, Compute, Kind, Order, words};

impl<'a> Reading<'a> {
    pub fn ranking(&mut self, cues: &[usize]) -> Result<(), Doubt> {
        // In "top 3 cheapest", the later word says how.
        let said: Vec<_> = cues.iter().copied().filter(|&it| !self[it].is_among(vocabulary::top())).collect();
        let at = *said.first().unwrap_or(&cues[0]);
        // "The top team in each month" and "the total of the top 3" are beyond this grammar, and one row has no rank.
        let is_added = |it: &Part| it.is(Cue::Sum) && !it.is_han() && self.query.limit > Some(1);
        let is_beyond = self.query.group_by.is_some() || self.is_keyed || self.parts[..at].iter().any(is_added);
        let is_plain = !is_beyond && said.iter().all(|&it| self[it].role == self[at].role);
        let (Role::Cue(Cue::Extreme(kind, order)), true) = (self[at].role, is_plain) else {
            return Err(Doubt::Unclear);
        };
        cues.iter().for_each(|&it| self[it].is_used = true);
        (self.query.order, self.query.limit) = (Some(order), self.query.limit.or(Some(1)));
        if kind == Extreme::Time {
            return self.by_time(at, order);
        }
        // "And how many?" asks for what is shown anyway, but "how many have the most" does not.
        let says_count = self[at + 1].is(Cue::Count);
        for count in self.places(|it| it.is(Cue::Count)) {
            self[count].is_used = count > at || self[count].is_han() || self[count + 1].names(Column::is_measure);
        }
        let (says_sum, says_average) = (self.take(Cue::Sum), self.take(Cue::Average));
        let (subject, object) = self.subject_and_object(at);
        let is_rows = |it: &Part| it.role == Role::Rows && it.those(Column::is_measure).is_empty();
        let has_measure = self.parts.iter().any(|it| it.asks_for(Column::is_measure));
        let is_of_things = is_rows(&self[object]) || (self[object].asks_for(Column::is_label) && !has_measure);
        // "Which team scored the most" does not say that its rows are to be counted, as "appears the most" does.
        let is_bare = self.verbs.is_empty() && !self.parts.iter().any(|it| it.names(Column::is_measure));
        let counts =
            kind == Extreme::Frequency || ((says_count || kind == Extreme::Amount) && (is_of_things || is_bare));
        // "The city of the shop with the largest rent" is that of one row.
        let follows_rows = (subject..at).any(|it| is_rows(&self[it]) && !self[it].is_han());
        let is_of_one =
            self.has(Cue::Single) || (!counts && (follows_rows || (kind != Extreme::Amount && is_rows(&self[object]))));
        let shares = |it: &Column, span| it.repeats() || (it.kind == Kind::Date && span != Calendar::Day);
        let has_group = match self[subject].role {
            Role::Cue(Cue::Calendar(span)) => self.columns(Column::is_dated).first().is_none_or(|it| shares(it, span)),
            role => role != Role::Rows && !is_of_one && !self[subject].those(Column::repeats).is_empty(),
        };
        let column = if counts { None } else { Some(self.ranked_measure(at, kind)?) };
        let is_amount =
            |it: &Column| kind == Extreme::Level && (it.is_quantity() || words::holds(&it.name, words::amounts()));
        let adds = says_sum || column.is_some_and(|it| it.is_additive() && (kind == Extreme::Amount || is_amount(it)));
        if has_group && (counts || adds || says_average) {
            self.group_by(subject, Column::repeats)?;
            let compute = if says_average { Compute::Average } else { Compute::Sum };
            return self.compute(if counts { Compute::Count } else { compute }, column);
        }
        // "The year with the largest quantity" may be that of the largest sum, or that of the largest row.
        if let Some(Column { name, .. }) = column.filter(|it| has_group && !is_of_one && it.is_additive()) {
            let (sum, one) = if self[at].is_han() { ("总", "单笔") } else { ("total ", "single ") };
            return Err(Doubt::Either(format!("\"{sum}{name}\""), format!("\"{one}{name}\"")));
        }
        // A sum or an average is of a group, and nothing here is known to say who a row is of.
        let needs_group = says_average || (adds && !is_of_one && self[subject].is(Cue::Who));
        self.query.column = column.map(|it| it.name.clone());
        if counts || (needs_group && self[subject].columns.is_empty()) { Err(Doubt::Unclear) } else { Ok(()) }
    }

    /// The places of what is ranked and of what the superlative is said of, or else of an edge.
    fn subject_and_object(&self, at: usize) -> (usize, usize) {
        let near = self.places(|it| !matches!(it.cue(), Some(Cue::Distinct | Cue::Single)));
        let (before, after) = near.split_at(near.partition_point(|it| *it < at));
        let is_subject = |it: &&usize| match self[**it].role {
            Role::Cue(Cue::Calendar(_)) | Role::Rows => true,
            Role::Cue(Cue::Who) => **it == 1 || self[at].is_han(),
            _ => self[**it].asks_for(Column::is_label) && !self[**it].names(Column::is_measure),
        };
        let named = before.iter().filter(is_subject).min_by_key(|&&it| self[it].role == Role::Rows);
        let subject = named.or(after.first().filter(is_subject));
        let object = if self[at].is_han() { before.last() } else { after.first() }.filter(|it| Some(*it) != subject);
        (*subject.unwrap_or(&0), *object.unwrap_or(&0))
    }

    fn ranked_measure(&mut self, at: usize, kind: Extreme) -> Result<&'a Column, Doubt> {
        // Nothing here is heavy or scores, though anything can be big.
        let asks_for_kind = kind == Extreme::Size
            && VOCABULARY.related(&self[at].words).first().is_some_and(|it| it.0[0].text != "size");
        let column = match self[at].those(Column::is_measure) {
            _ if self.parts.iter().any(|it| it.asks_for(Column::is_measure)) => self.measure(at)?,
            own if !own.is_empty() => self.only(own)?,
            _ if asks_for_kind => return Err(self.unknown(at)),
            _ if let Some(verb) = self.verbs.iter().find(|it| !VOCABULARY.related(&it.words).is_empty()) => {
                return Err(Doubt::Unknown(verb.text.clone()));
            }
            _ => self.measure(at)?,
        };
        // The highest rank may be the first or the last.
        if column.is_rank() { Err(Doubt::Unclear) } else { Ok(column) }
    }

    /// The oldest has the greatest age, or the earliest date.
    fn by_time(&mut self, at: usize, order: Order) -> Result<(), Doubt> {
        // "The last three months", "first place" and "who came first" name no date.
        let is_place =
            self[at].is_among(vocabulary::ordinals()) && matches!(self[at + 1].role, Role::Break | Role::Edge);
        let is_span = self.query.limit > Some(1) && matches!(self[at + 2].role, Role::Cue(Cue::Calendar(_)));
        let column = match self[at].those(Column::is_measure)[..] {
            _ if is_span || is_place => None,
            [age] => {
                self.query.order = Some(if order == Order::Ascending { Order::Descending } else { Order::Ascending });
                Some(age)
            }
            _ if self[at + 1].names(Column::is_measure) => None,
            _ => self.date_column(at)?,
        };
        // "The first" of all rows may be the top one, and the "latest" of a column `Latest visit` only its name.
        let is_of_list = self[at].is_among(vocabulary::ordinals()) && self.query.filters.is_empty();
        let is_name = |it: &Column| self[at].naming == Naming::Partial && self[at].columns.contains(&it);
        let column = column.filter(|it| (!is_of_list || it.is_in_order()) && !(is_name(it) && self.has_period()));
        self.query.column = Some(column.ok_or(self.unknown(at))?.name.clone());
        Ok(())
    }
}

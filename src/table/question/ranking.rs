//! A superlative: of rows, or of the counts, sums or averages of groups.

use super::parser::Parser;
use super::part::{Match, Part, Role};
use super::vocabulary::{self, Cue, Extreme, VOCABULARY};
use super::{Doubt, decline_if};
use crate::table::{Calendar, Column, Compute, Kind, Order, words};

impl<'a> Parser<'a> {
    pub fn ranking(&mut self, cues: &[usize]) -> Result<(), Doubt> {
        // In "top 3 cheapest", the later word says how.
        let is_merit = |it: usize| matches!(self[it].cue(), Some(Cue::Extreme(Extreme::Merit, Order::Descending)));
        let at = cues.iter().copied().find(|it| !is_merit(*it)).unwrap_or(cues[0]);
        // "The top team in each month" and "the total of the top 3" are beyond this grammar, and one row has no rank.
        let is_added = |it: &Part| it.is(Cue::Sum) && !it.is_han() && self.query.limit > Some(1);
        let is_beyond = self.query.group_by.is_some() || self.is_lookup || self.parts[..at].iter().any(is_added);
        decline_if(is_beyond || cues.iter().any(|&it| self[it].role != self[at].role && !is_merit(it)))?;
        let Role::Cue(Cue::Extreme(kind, order)) = self[at].role else { return Err(Doubt::Unclear) };
        cues.iter().for_each(|&it| self[it].is_used = true);
        (self.query.order, self.query.limit) = (Some(order), self.query.limit.or(Some(1)));
        if kind == Extreme::Time {
            return self.by_time(at, order);
        }
        // "And how many?" asks for what is shown anyway, but "how many have the most" does not.
        let says_count = self[at + 1].is(Cue::Count);
        for count in self.unused(|it| it.is(Cue::Count)) {
            self[count].is_used = count > at || self[count].is_han() || self[count + 1].names(Column::is_measure);
        }
        let (says_sum, says_average) = (self.take(Cue::Sum), self.take(Cue::Average));
        let (subject, object) = self.subject_and_object(at);
        let is_rows = |it: &Part| it.role == Role::Rows && it.fitting(Column::is_measure).is_empty();
        let has_measure = self.parts.iter().any(|it| it.asks_for(Column::is_measure));
        let is_of_things = is_rows(&self[object]) || (self[object].asks_for(Column::is_dimension) && !has_measure);
        // In "which branch has the fewest members", a column of numbers names groups, and is not what is ranked.
        let is_group = |it: &Part| it.asks_for(|it| it.is_measure() && !it.is_unique());
        let asks_which = |it: &[Part]| it[0].is_among("which|what") && it[0].is_within(1, &it[1]) && is_group(&it[1]);
        let (next, is_amount) = (&self[at + 1 + usize::from(says_count)], says_count || kind == Extreme::Amount);
        let is_noun = is_rows(next) || (next.asks_for(Column::is_dimension) && !next.names(Column::is_measure));
        decline_if(self.parts.windows(2).any(asks_which) || (has_measure && is_amount && is_noun && !next.is_han()))?;
        // "Which team scored the most" does not say that its rows are to be counted, as "appears the most" does.
        let is_bare = self.verbs.is_empty() && !self.parts.iter().any(|it| it.names(Column::is_measure));
        let counts = kind == Extreme::Frequency || (is_amount && (is_of_things || is_bare));
        // "The city of the shop with the largest rent" is that of one row.
        let follows_rows = (subject..at).any(|it| is_rows(&self[it]) && !self[it].is_han());
        let is_of_one =
            self.has(Cue::Single) || (!counts && (follows_rows || (kind != Extreme::Amount && is_rows(&self[object]))));
        let shares = |it: &Column, span| it.repeats() || (it.kind == Kind::Date && span != Calendar::Day);
        let has_group = match self[subject].role {
            Role::Cue(Cue::Calendar(span)) => self.columns(Column::is_dated).first().is_none_or(|it| shares(it, span)),
            role => role != Role::Rows && !is_of_one && !self[subject].fitting(Column::repeats).is_empty(),
        };
        let column = if counts { None } else { Some(self.ranked_measure(at, kind)?) };
        let is_summed = |it: &Column| kind == Extreme::Amount || (kind != Extreme::Size && it.is_amount());
        let adds = says_sum || column.is_some_and(|it| it.is_additive() && is_summed(it));
        // A filter may leave only one group, which has no rank.
        decline_if(has_group && self[subject].names(|it| self.is_filtered_by(it)))?;
        // "Which team's claims cost the least overall" speaks both of rows and of a sum.
        decline_if((says_sum || says_average) && is_of_one && self[subject].names(Column::repeats))?;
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
        let has_categories = !self.columns(|it| it.kind == Kind::Text && it.repeats()).is_empty();
        // A sum or an average is of a group, and nothing here is known to say who a row is of.
        let needs_group = says_average || (adds && !is_of_one && self[subject].is(Cue::Who) && has_categories);
        self.query.column = column.map(|it| it.name.clone());
        decline_if(counts || (needs_group && self[subject].columns.is_empty()))
    }

    /// The places of what is ranked and of what the superlative is said of, or else of an edge.
    fn subject_and_object(&self, at: usize) -> (usize, usize) {
        let near = self.unused(|it| !matches!(it.cue(), Some(Cue::Distinct | Cue::Single)));
        let (before, after) = near.split_at(near.partition_point(|it| *it < at));
        let is_subject = |it: &&usize| match self[**it].role {
            Role::Cue(Cue::Calendar(_)) | Role::Rows => true,
            Role::Cue(Cue::Who) => **it == 1 || self[at].is_han(),
            _ => self[**it].asks_for(Column::is_dimension) && !self[**it].names(Column::is_measure),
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
        // Whom they "played the most" is not said of the only column of numbers.
        let says_what = |verb: &&Part| kind == Extreme::Amount || !VOCABULARY.related(&verb.words).is_empty();
        let column = match self[at].fitting(Column::is_measure) {
            _ if self.parts.iter().any(|it| it.asks_for(Column::is_measure)) => self.measure(at)?,
            own if !own.is_empty() => self.only(own)?,
            _ if asks_for_kind => return Err(self.unknown(at)),
            _ if let Some(verb) = self.verbs.iter().find(says_what) => {
                return Err(Doubt::Unknown(verb.text.clone()));
            }
            _ => self.measure(at)?,
        };
        // The best of scores or of sales is the greatest, and of places or times the least. "Top 3 by" says which.
        let is_greater_better = self[at].columns.contains(&column)
            || (column.is_amount() && column.is_additive())
            || self.parts.iter().any(|it| it.is_among(vocabulary::by()));
        // The highest rank may be the first or the last.
        let has_direction = !column.is_called(words::ranks()) && (kind != Extreme::Merit || is_greater_better);
        has_direction.then_some(column).ok_or(Doubt::Unclear)
    }

    /// The oldest has the greatest age, or the earliest date.
    fn by_time(&mut self, at: usize, order: Order) -> Result<(), Doubt> {
        // "The last three months", "first place" and "who came first" name no date.
        let is_place =
            self[at].is_among(vocabulary::ordinals()) && matches!(self[at + 1].role, Role::Break | Role::Edge);
        let is_span = self.query.limit > Some(1) && matches!(self[at + 2].role, Role::Cue(Cue::Calendar(_)));
        let column = match self[at].fitting(Column::is_measure)[..] {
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
        let is_name = |it: &Column| self[at].strength == Match::Partial && self[at].columns.contains(&it);
        let column = column.filter(|it| (!is_of_list || it.is_in_order()) && !(is_name(it) && self.has_period()));
        self.query.column = Some(column.ok_or(self.unknown(at))?.name.clone());
        Ok(())
    }
}

//! What a question wants done with the rows: a list, a count, a sum or an average.

use super::groups::has_one_spelling;
use super::parser::Parser;
use super::part::{Match, Part, Role};
use super::tokens::Word;
use super::vocabulary::{Cue, Extreme, VOCABULARY};
use super::{Doubt, decline_if};
use crate::table::column::Value;
use crate::table::{Calendar, Column, Compute, Condition, Kind, Order, Query, Relation, words};
use crate::text::language::number;

impl<'a> Parser<'a> {
    pub fn operation(&mut self) -> Result<(), Doubt> {
        self.unused(|it| it.is(Cue::Each)).into_iter().try_for_each(|at| self.grouping(at))?;
        // "The total number of injuries" and "how many hours on average" count nothing.
        for at in self.unused(|it| it.is(Cue::Count)) {
            let is_modified = self[at - 1].is_extreme() || self[at - 1].is(Cue::Sum) || self.has(Cue::Average);
            let is_han = self[at].is_han() && self.has(Cue::Average);
            self[at].is_used = is_modified && (self[at + 1].names(Column::is_measure) || is_han);
        }
        let is_bound = |it: &Part| matches!(it.cue(), Some(Cue::Extreme(Extreme::Level | Extreme::Size, _)));
        let cues = self.unused(|it| is_bound(it) || it.is(Cue::Sum) || it.is(Cue::Average));
        // In "the lowest and the highest" and "the highest for each team", nothing is ranked.
        let is_listed = |it: &[usize]| (it[0]..it[1]).any(|it| self[it].role == Role::Break);
        let is_and = |it: &[usize]| self[it[0]].role != self[it[1]].role && is_listed(it);
        let is_noun = |it: &Part| it.role == Role::Rows || it.asks_for(Column::is_dimension);
        let wants_rows =
            self[1].is(Cue::Who) || self.parts.windows(2).any(|it| it[0].is(Cue::Which) && is_noun(&it[1]));
        let is_each = self.query.group_by.is_some() && self.query.limit.is_none() && cues.len() == 1 && !wants_rows;
        let is_figure = |at: &usize| cues.contains(at) && (is_each || cues.windows(2).any(is_and));
        match (&self.unused(Part::is_extreme)[..], self.unused(|it| it.is(Cue::Count)).first()) {
            (extremes @ [first, ..], _) if !is_figure(first) => self.ranking(extremes),
            ([], Some(&count)) if !self.has(Cue::Average) => self.counting(count),
            _ if !cues.is_empty() => self.aggregates(&cues),
            _ => self.listing(),
        }
    }

    /// The one that is named nearest after `from` or before it, or else one that a word implies, or else the usual one.
    pub fn measure(&mut self, from: usize) -> Result<&'a Column, Doubt> {
        let distance =
            |&at: &usize| (self[at].is_verb, self[at].strength < Match::Partial, at < from, at.abs_diff(from));
        if let Some(at) = self.unused(|it| it.names(Column::is_measure)).into_iter().min_by_key(distance) {
            return self.take_column(at, Column::is_measure);
        }
        let others = self.parts[from..].iter().chain(&self.parts).filter(|it| it.role != Role::Value);
        let implied = others.map(|it| it.fitting(Column::is_measure)).find(|it| !it.is_empty());
        implied.map_or_else(|| self.usual_measure(), |columns| self.only(columns))
    }

    /// With no name to go by: the only column of numbers, or else the one of money.
    pub fn usual_measure(&self) -> Result<&'a Column, Doubt> {
        // "The best time" is not said of the points, where the times are cells that cannot be read.
        let opens_with_digit =
            |it: &&Value| it.text.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric);
        let is_unread = |it: &Column| 2 * it.values.iter().filter(opens_with_digit).count() > it.values.len();
        decline_if(self.parts.iter().any(|it| it.asks_for(|it| it.kind == Kind::Text && is_unread(it))))?;
        let has_currency = |it: &Column| it.units.iter().any(|it| number::is_currency(it));
        let is_money = |it: &Column| has_currency(it) || (it.is_measure() && it.is_called(words::amounts()));
        let totals = self.columns(|it| it.is_measure() && it.is_called(words::whole_amounts()));
        let additive = self.columns(|it| is_money(it) && it.is_additive());
        let usual = [self.columns(Column::is_measure), totals, additive].into_iter().find(|it| it.len() == 1);
        self.only(usual.unwrap_or(self.columns(is_money)))
    }

    pub fn compute(&mut self, compute: Compute, column: Option<&Column>) -> Result<(), Doubt> {
        // What was spent is no sum of the prices of one, and "how many days do I get" none of a table of rules.
        let is_named =
            |column: &Column| self.parts.iter().any(|it| it.strength >= Match::Partial && it.columns.contains(&column));
        let is_price = column.is_some_and(|it| !it.is_additive() && !is_named(it))
            && !self.columns(Column::is_quantity).is_empty();
        let is_bare = self.query.filters.is_empty() && self.query.group_by.is_none();
        let is_rule =
            self.subject.table.is_in_prose && is_bare && self.parts.iter().all(|it| it.role != Role::Cue(Cue::Sum));
        // One named row is not counted, and "African" is not averaged as the Central African Republic.
        let is_name = |column: &Column| 10 * column.values.len() >= 9 * self.subject.table.rows.len();
        let row = self.parts.iter().find(|it| self.is_lookup && it.is_key() && is_name(it.values[0].0));
        let is_of_one = row
            .is_some_and(|it| compute == Compute::Count || (compute == Compute::Average && it.strength < Match::Whole));
        decline_if(is_of_one || (compute == Compute::Sum && (is_price || is_rule)))?;
        self.group_sheets()?;
        let query = Query { compute: Some(compute), column: column.map(|it| it.name.clone()), ..self.query.clone() };
        match self.query.compute {
            None => self.query = query,
            Some(_) => self.further.extend(Some(query).filter(|it| *it != self.query)),
        }
        Ok(())
    }

    fn aggregates(&mut self, cues: &[usize]) -> Result<(), Doubt> {
        self.group_by_asked(cues[0])?;
        for &at in cues {
            let compute = match self[at].role {
                Role::Cue(Cue::Average) => Compute::Average,
                Role::Cue(Cue::Extreme(_, Order::Descending)) => Compute::Max,
                Role::Cue(Cue::Extreme(..)) => Compute::Min,
                _ => Compute::Sum,
            };
            let column = self.measure(at)?;
            self[at].is_used = true;
            self.compute(compute, Some(column))?;
        }
        Ok(())
    }

    /// "How many": of rows, of different values, or of what a column of numbers holds.
    fn counting(&mut self, cue: usize) -> Result<(), Doubt> {
        self.group_by_asked(cue)?;
        let (says_sum, _) = (self.take(Cue::Sum), self.take(Cue::Count));
        let near = self.unused(|it| !it.is(Cue::Distinct) && (!it.is_verb || it.names(Column::is_measure)));
        let is_object = |at: &usize| matches!(self[*at].role, Role::Rows | Role::Column | Role::Cue(Cue::Calendar(_)));
        let after = near.iter().copied().find(|at| *at > cue).filter(is_object);
        let before = near.iter().copied().rfind(|at| *at < cue && self[cue].is_han()).filter(is_object);
        // 花了多少 asks for money, where 几笔 asks for a count.
        let asks_amount = self[cue].text == "多少" && near.iter().any(|&it| self[it].names(Column::is_measure));
        let is_thing = self[cue + 1].role == Role::Value && self[cue + 1].is_plural();
        let is_narrowed = !self.query.filters.is_empty() || self.query.group_by.is_some();
        // "How many days between" two dates asks how far apart they are.
        let is_time = matches!(VOCABULARY.cue(&self[cue + 1].words), Some(Cue::Calendar(_)));
        let is_dated = |it: &Condition| self.subject.table.column(&it.column).is_ok_and(Column::is_dated);
        let is_span = is_time && !self.query.filters.is_empty() && self.query.filters.iter().all(is_dated);
        decline_if(is_span && !self[cue + 1].names(Column::is_measure))?;
        // "How many episodes" are not the rows that say "3 episodes".
        let is_unit = |it: &(&Column, &Value)| it.1.text.starts_with(char::is_numeric);
        let counted = &self[cue + 1];
        decline_if(is_thing && !counted.text.contains(char::is_numeric) && counted.values.iter().any(is_unit))?;
        let measure = match (after, after.or(before)) {
            (None, _) if asks_amount => self.measure(cue)?,
            (_, Some(at)) if self[at].names(Column::is_measure) && !self.has(Cue::Distinct) => {
                let column = self.take_column(at, Column::is_measure)?;
                // A column `Customer` or `Customer age` of whole numbers does not count customers.
                let is_named_so = words::of_name(&column.name).iter().any(|word| self[at].is_plural_of(word));
                let is_code = column.decimals == 0 && is_named_so;
                // "How many defenders were picked" is no sum of a column `Pick`.
                let is_done = self[cue + 1].role == Role::Value && self[at].words.iter().any(Word::is_participle);
                Some(column).filter(|_| !is_code && !is_done).ok_or(Doubt::Unclear)?
            }
            (_, Some(at)) if !self.is_lookup || self[at].role == Role::Rows || self[at].names(Column::is_key) => {
                return self.count(at);
            }
            // "How many tents" are not the orders for tents, where each order has its quantity.
            (_, None) if is_thing && let [quantity] = self.columns(Column::is_quantity)[..] => quantity,
            (_, None) if is_narrowed => return self.compute(Compute::Count, None),
            _ => return Err(Doubt::Unclear),
        };
        decline_if(!says_sum && !self.is_lookup && !measure.is_additive())?;
        self.compute(Compute::Sum, Some(measure))
    }

    /// Counts the rows, or the different values of a column in which they repeat.
    fn count(&mut self, at: usize) -> Result<(), Doubt> {
        // Two customers may share a name, and not a code. An order's lines may each have a row.
        let length = self[at].words.len() + 1;
        let is_code = |it: &Column| words::is_identifier(&it.name) && words::of_name(&it.name).len() <= length;
        let has_days = |it: &&Column| it.kind == Kind::Date && !it.has_times();
        let column = match (self[at].role, self[at].fitting(is_code).pop()) {
            (Role::Cue(Cue::Calendar(Calendar::Day)), _) => {
                Some(self.date_column(at)?.filter(has_days).ok_or(self.unknown(at))?)
            }
            (Role::Column | Role::Cue(_), None) => Some(self.take_column(at, |_| true)?),
            (_, code) => code,
        };
        self[at].is_used = true;
        // What only resembles the rows may be what their quantity counts.
        let is_guessed = self[at].strength == Match::Similar && !self.columns(Column::is_quantity).is_empty();
        // A column that picks the rows is not counted.
        let picks = |it: &Column| it.kind == Kind::Text && it.repeats() && self.is_filtered_by(it);
        decline_if(is_guessed || column.is_some_and(picks))?;
        column.map_or(Ok(()), has_one_spelling)?;
        let column = column.filter(|it| !it.is_unique() || it.values.iter().any(|it| it.is_blank()));
        // "How many models" may mean the rows, unless the table's name or its key says that they are something else.
        let has_key = self.subject.table.columns.first().is_some_and(|it| it.is_key() && !it.is_dated());
        let are_named = has_key || self.title().last().is_some_and(Word::is_plural);
        let is_of_rows = |it: &Column| self[at].role == Role::Rows || !(are_named || it.kind == Kind::Date);
        if column.is_some_and(|it| !it.is_unique() && is_of_rows(it)) && !self.has(Cue::Distinct) {
            let (rows, different) = if self[at].is_han() { ("记录", "不同的") } else { ("rows", "different ") };
            return Err(Doubt::Either(format!("\"{rows}\""), format!("\"{different}{}\"", self[at].text)));
        }
        self.compute(if column.is_some() { Compute::CountDistinct } else { Compute::Count }, column)
    }

    /// A question that names no computation may still imply one, as "spend by team" does.
    fn listing(&mut self) -> Result<(), Doubt> {
        let labels = self.unused(|it| it.asks_for(Column::is_dimension) && !it.names(Column::is_measure));
        let (how_much, lists) = (self.has(Cue::HowMuch), self.has(Cue::List));
        if self.query.group_by.is_some() {
            let has_measure = how_much || !self.unused(|it| it.names(Column::is_measure)).is_empty();
            let column = has_measure.then(|| self.measure(0)).transpose()?;
            let compute =
                column.map_or(Compute::Count, |it| if it.is_additive() { Compute::Sum } else { Compute::Average });
            return if labels.is_empty() { self.compute(compute, column) } else { Err(Doubt::Unclear) };
        }
        let measures = self.unused(|it| it.asks_for(Column::is_measure));
        let (rows, is_filtered) = (self.unused(|it| it.role == Role::Rows), !self.query.filters.is_empty());
        let wants_rows =
            lists || !labels.is_empty() || self[1].is(Cue::Who) || rows.iter().any(|at| self[at - 1].is(Cue::Which));
        // "What did we spend" asks for an amount, and "what did we sell" does not.
        let is_money = |(name, _): &(Vec<Word>, bool)| words::holds(&name[0].text, words::amounts());
        let mut verbs = self.parts.iter().filter(|it| it.is_verb && it.names(Column::is_measure));
        let spends = rows.is_empty() && verbs.any(|it| VOCABULARY.related(&it.words).first().is_some_and(is_money));
        if how_much || ((measures.len() == 1 || spends) && !wants_rows) {
            let column = self.measure(0)?;
            let is_narrow =
                self.is_lookup || self.query.filters.iter().filter(|it| it.op == Relation::Equals).count() > 1;
            self.query.column = Some(column.name.clone());
            let (adds, has_rows) = (column.is_additive() && (is_filtered || how_much), is_filtered && !rows.is_empty());
            return if adds { self.compute(Compute::Sum, Some(column)) } else { decline_if(!is_narrow && !has_rows) };
        }
        let asks = lists || self.has(Cue::Which) || self.has(Cue::Who);
        let only = labels.first().filter(|&&at| labels.len() + measures.len() == 1 && self[at].columns.len() == 1);
        // Of a column whose values repeat, each is wanted once.
        let is_category = |at: &&usize| self[**at].names(Column::repeats) && self[**at].strength != Match::Related;
        let is_many = |at: &&usize| is_filtered || lists || self[**at].is_plural() || self[**at].is_han();
        if let Some(&at) = only.filter(|_| asks && !self.is_lookup).filter(is_category).filter(is_many) {
            return self.group_by(at, Column::repeats).and_then(|()| self.compute(Compute::Distinct, None));
        }
        self.query.column = only.map(|&at| self[at].columns[0].name.clone());
        let lists_all = lists && rows.len() + labels.len() + measures.len() > 0;
        decline_if(!(self.is_lookup || lists_all || (is_filtered && (asks || !rows.is_empty()))))
    }
}

//! The numbers of a question: comparisons, ranges, codes, and how many rows are wanted.

use super::Doubt;
use super::bound::{Bound, REACH};
use super::lexicon::LEXICON;
use super::parse::Parse;
use super::parts::Form;
use super::profile::Traits;
use crate::table::decimal::Decimal;
use crate::table::words::{Cue, Relation};

const GREATEST_LIMIT: i64 = 100;

impl Parse<'_> {
    pub fn is_figure(&self, at: usize) -> bool {
        matches!(self.parts[at].form, Form::Number(..) | Form::Period(_))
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

    pub fn figure(&mut self, at: usize) -> Result<(), Doubt> {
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
            other.and_then(|other| self.parts.get(other)).is_some_and(|it| {
                it.names_a_column() && it.cue.is_none() && (it.text.chars().count() == 1 || LEXICON.is_unit(&it.words))
            })
        };
        let has_unit = is_beside_measure(at.checked_sub(1).filter(|it| self.is_sign(*it)))
            || (relation.is_some() && is_beside_measure(bounds.last().map(|it| it.at + 1)));
        let is_reached = |number: Decimal| {
            let is_above = |it: &Traits| {
                it.column
                    .values
                    .iter()
                    .any(|value| value.number.map(i128::from) >= Some(number.floor(it.column.scale()).0))
            };
            self.profile.columns.iter().any(|it| it.is_measure && is_above(it))
        };
        let is_certain = bounds.iter().any(|it| match self.parts[it.at].form {
            Form::Number(number, _) => self.parts[parts.start].is_idle() && !has_unit && !is_reached(number),
            _ => true,
        });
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
            self.add(column, op, vec![number.shortest().to_string()]);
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
}

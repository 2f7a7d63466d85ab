//! Whether a figure follows from others by one step of arithmetic.

use super::Measure;
use super::figure::Figure;
use super::units::Unit;

/// Between weeks and days, years and months, days and hours, years and weeks, hours and minutes.
pub const UNIT_FACTORS: [f64; 5] = [7.0, 12.0, 24.0, 52.0, 60.0];
const HOURS_A_DAY: f64 = 24.0;

#[derive(Debug, Clone)]
pub struct Operand {
    pub value: f64,
    pub unit: Option<Unit>,
    /// The year that it is for, which gives a change its base and its direction.
    pub year: Option<i16>,
    /// What an English sentence calls it.
    pub name: String,
}

/// A figure to account for.
#[derive(Clone, Copy)]
pub struct Sought<'a> {
    pub figure: &'a Figure,
    /// With its sign and its unit.
    pub written: &'a str,
}

pub struct Working {
    pub result: Operand,
    /// The step in English, for a reader that cannot count.
    pub said: String,
    /// A plain number that the step brings along, such as the 12 of a year's rent.
    pub factor: Option<f64>,
    /// For a change from one year to another, whether the figure rose.
    pub has_risen: Option<bool>,
}

#[derive(Clone, Copy)]
enum Step {
    Sum,
    Change,
    YearlyChange,
    Share,
    Product,
    Quotient,
    Adjusted,
}

impl Operand {
    fn is_percent(&self) -> bool {
        self.unit.is_some_and(|unit| unit.kind == Measure::Percent)
    }

    pub fn may_be_in(&self, unit: Option<Unit>) -> bool {
        self.unit.zip(unit).is_none_or(|(own, other)| own == other)
    }
}

impl Sought<'_> {
    /// `b` is the base of a share or a change.
    pub fn of_pair(self, a: &Operand, b: &Operand) -> Option<Working> {
        let (p, q, years) = (a.value, b.value, a.year.zip(b.year).map_or(0, |(a, b)| a - b));
        let (are_alike, keeps_unit) = (a.may_be_in(b.unit), a.may_be_in(self.figure.unit));
        let adds_up = are_alike && keeps_unit && b.may_be_in(self.figure.unit);
        let is_rate = keeps_unit && (b.unit.is_none() || (a.unit.is_some() && !are_alike));
        let steps = match (self.figure.percent, a.is_percent(), b.is_percent()) {
            (true, false, false) => vec![
                (Step::Share, 100.0 * p / q, are_alike && years == 0),
                (Step::Change, 100.0 * (p / q - 1.0), are_alike && years >= 0),
                (Step::YearlyChange, 100.0 * ((p / q).powf(1.0 / f64::from(years)) - 1.0), are_alike && years > 1),
            ],
            (false, false, true) => vec![
                (Step::Product, p * q / 100.0, keeps_unit),
                (Step::Adjusted, p * (1.0 + q / 100.0), keeps_unit),
                (Step::Adjusted, p * (1.0 - q / 100.0), keeps_unit),
            ],
            (_, true, true) | (false, false, false) => vec![
                (Step::Change, p - q, adds_up),
                (Step::Sum, p + q, adds_up),
                (Step::Quotient, p / q, is_rate || self.figure.unit.is_none()),
                (Step::Product, p * q, is_rate),
            ],
            _ => Vec::new(),
        };
        let (step, value, _) = steps.into_iter().find(|&(_, value, applies)| applies && self.is(value))?;
        let (x, first, second) = (self.written, &a.name, &b.name);
        let has_risen =
            (years != 0 && matches!(step, Step::Change | Step::YearlyChange)).then_some((p > q) == (years > 0));
        let trend = if has_risen == Some(true) { "rose" } else { "fell" };
        let comparison = format!("{first} is {x} {} than {second}.", if p > q { "more" } else { "less" });
        let said = match step {
            Step::Change if years != 0 => format!("{comparison} It {trend} by {x}."),
            Step::Change => comparison,
            Step::YearlyChange => format!("It {trend} by {x} a year."),
            Step::Sum => format!("{first} and {second} together are {x}."),
            Step::Share => format!("{first} is {x} of {second}."),
            Step::Product => format!("{first} times {second} is {x}."),
            Step::Quotient => format!("{first} divided by {second} is {x}."),
            Step::Adjusted => format!("{first} changed by {second} is {x}."),
        };
        // A change takes the year of its base, so that it is a share of no other.
        let year = a.year.into_iter().chain(b.year).min();
        Some(Working { has_risen, ..self.working(value, year, said, self.figure.percent.then_some(100.0)) })
    }

    /// A multiple or a part of `a`, the rest of a percentage, or how often a day holds so many hours.
    pub fn of_one(self, a: &Operand, factors: &[f64]) -> Option<Working> {
        let multiples = factors.iter().flat_map(|&factor| [(a.value * factor, factor), (a.value / factor, factor)]);
        let (value, factor) = match (self.figure.percent, a.is_percent()) {
            (true, true) => Some((100.0 - a.value, 100.0)).filter(|(rest, _)| self.is(*rest)),
            (false, false) if a.value != 1.0 && a.may_be_in(self.figure.unit) => {
                multiples.chain([(HOURS_A_DAY / a.value, HOURS_A_DAY)]).find(|(value, _)| self.is(*value))
            }
            _ => None,
        }?;
        Some(self.working(value, a.year, format!("That comes to {}.", self.written), Some(factor)))
    }

    /// Their sum or their mean.
    pub fn of_all(self, operands: &[Operand]) -> Option<Working> {
        let like =
            operands.iter().filter(|it| it.is_percent() == self.figure.percent && it.may_be_in(self.figure.unit));
        let (sum, count) = like.fold((0.0, 0.0), |(sum, count), it| (sum + it.value, count + 1.0));
        let (word, value) =
            [("total", sum), ("average", sum / count)].into_iter().find(|it| count > 1.0 && self.is(it.1))?;
        Some(self.working(value, None, format!("The {word} is {}.", self.written), Some(count)))
    }

    /// Some quotient would round to any small whole number, so such a figure has to be exact.
    fn is(self, value: f64) -> bool {
        let figure = self.figure;
        let may_round = figure.percent || figure.is_rough || figure.step != 1.0 || figure.value >= 100.0;
        (value.abs() - figure.value).abs() < 1e-9 || (may_round && value.is_finite() && figure.is_near(value))
    }

    fn working(self, value: f64, year: Option<i16>, said: String, factor: Option<f64>) -> Working {
        let result = Operand { value: value.abs(), unit: self.figure.unit, year, name: self.written.to_owned() };
        Working { result, said, factor, has_risen: None }
    }
}

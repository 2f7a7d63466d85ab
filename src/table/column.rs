//! A column's cells, and the type that most of them show.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use jiff::civil::{DateTime, Time};

use super::grid::Grid;
use super::{date, words};
use crate::context::Context;
use crate::document;
use crate::error::Result;
use crate::text::language::number::{self, majority};
use crate::text::language::units::Unit;

/// This share of a column's filled cells gives it their type. The others are named when they are left out.
const TYPICAL: f64 = 0.6;
/// Among more values than this, the labels of totals are too few to hide a column's type.
const FEW_VALUES: usize = 1000;
/// A whole number is taken for a year only among these.
pub const YEARS: std::ops::RangeInclusive<f64> = 1800.0..=2100.0;

pub struct Column {
    /// Never empty, and no other column of the table has it.
    pub name: String,
    pub kind: Kind,
    /// Each different cell once.
    pub values: Vec<Value>,
    /// For each row, an index into `values`.
    cells: Vec<u32>,
    /// The most that a cell shows.
    pub decimals: usize,
    /// Those that its numbers have once they are converted, the commonest first.
    pub units: Vec<String>,
    pub is_converted: bool,
    /// A cell whose decimal mark, or whose order of day and month, nothing in the table settles.
    pub ambiguous: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    Measure,
    /// Whole numbers that name things, and whose sum would mean nothing.
    Identifier,
    Year,
    Date,
}

#[derive(Default)]
pub struct Value {
    pub text: String,
    /// How many rows hold it.
    pub rows: usize,
    pub number: Option<f64>,
    /// Read with the day first, and with the month first.
    pub date: Option<[DateTime; 2]>,
    pub unit: Box<str>,
}

impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Value {
    pub fn is_blank(&self) -> bool {
        words::is_blank(&self.text)
    }

    /// "NA" too, which among texts may be a name.
    pub fn may_be_blank(&self) -> bool {
        self.is_blank() || (self.text.len() <= 3 && words::is_among(&self.text, words::doubtful_blanks()))
    }

    pub fn is_typed(&self) -> bool {
        self.number.is_some() || self.date.is_some()
    }
}

pub fn all(context: &Context, grid: &Grid) -> Result<Vec<Column>> {
    let mut columns = Vec::<Column>::new();
    // What each value reads as. A list is empty unless that reading is typical of its column.
    let (mut dates, mut numbers) = (Vec::new(), Vec::new());
    for (at, label) in grid.labels.iter().enumerate() {
        context.check()?;
        let is_taken = label.is_empty() || columns.iter().any(|other| other.name.eq_ignore_ascii_case(label));
        let name = if is_taken { format!("{label} ({})", at + 1).trim().to_owned() } else { label.to_string() };
        let cells = grid.rows.iter().map(|row| (row.cell(at), row.values.iter().find(|it| it.0 as usize == at)));
        let column = Column::untyped(name, cells.map(|(text, held)| (text, held.map(|it| &it.1))));
        dates.push(column.as_dates());
        numbers.push(if dates[at].is_empty() { column.as_numbers(at == 0) } else { Vec::new() });
        columns.push(column);
    }
    // One table is written in one way, so a column that shows nothing follows the others.
    let has_comma = number::has_comma(numbers.iter().flatten().flatten());
    let day_first = majority(dates.iter().flatten().flatten().filter_map(|it| it.shows_day_first));
    for ((column, dates), numbers) in columns.iter_mut().zip(dates).zip(numbers) {
        context.check()?;
        if !dates.is_empty() {
            column.type_as_dates(&dates, day_first);
        } else if !numbers.is_empty() {
            column.type_as_numbers(numbers, has_comma);
        }
        let (is_number, is_date) = (column.is_number(), column.kind == Kind::Date);
        for value in &mut column.values {
            (value.number, value.date) = (value.number.filter(|_| is_number), value.date.filter(|_| is_date));
        }
    }
    Ok(columns)
}

impl Column {
    /// Its values have only the numbers and dates that the file itself holds.
    fn untyped<'a>(name: String, cells: impl Iterator<Item = (&'a str, Option<&'a document::Value>)>) -> Self {
        let (mut values, mut known) = (Vec::<Value>::new(), HashMap::new());
        let index = |(text, held): (&'a str, Option<&'a document::Value>)| {
            let (number, date) = match held {
                Some(document::Value::Number(number)) => (Some(*number), None),
                Some(document::Value::Date(date)) => (None, Some([*date; 2])),
                _ => (None, None),
            };
            let index = *known.entry((text, number.map(f64::to_bits), date)).or_insert_with(|| {
                values.push(Value { text: text.to_owned(), number, date, ..Value::default() });
                values.len() - 1
            });
            values[index].rows += 1;
            index as u32
        };
        let cells = cells.map(index).collect();
        Self {
            name,
            kind: Kind::Text,
            values,
            cells,
            decimals: 0,
            units: Vec::new(),
            is_converted: false,
            ambiguous: None,
        }
    }

    fn as_dates(&self) -> Vec<Option<date::Written>> {
        let says_date = self.is_called(words::dates());
        self.typical(|value| {
            let written = || date::Written::of(&value.text).filter(|_| value.number.is_none());
            let serial = || date::Written::of_serial(&value.text).filter(|_| says_date);
            value.date.map(|[it, _]| date::Written::certain(it.date())).or_else(written).or_else(serial)
        })
    }

    fn as_numbers(&self, is_first: bool) -> Vec<Option<number::Written>> {
        // A format may show a zero as a dash, or a half as a fraction. One with more dashes makes a code.
        let is_formatted =
            |value: &Value| value.number.is_some() && !value.text.trim_start_matches('-').contains(['-', ':']);
        let zero = |value: &Value| is_formatted(value).then(|| number::Written::of("0"))?;
        let numbers = self.typical(|value| number::Written::of(&value.text).or_else(|| zero(value)));
        if self.are_names(&numbers, is_first) { Vec::new() } else { numbers }
    }

    /// "4A, 4B, 5C" are labels, 00417 is a code, and 1.10 is not the section 1.1.
    fn are_names(&self, numbers: &[Option<number::Written>], is_first: bool) -> bool {
        let all = || numbers.iter().flatten();
        let is_unknown = |unit: &&str| !unit.is_empty() && !number::is_currency(unit) && Unit::named(unit).is_none();
        let units: HashSet<&str> = all().map(|it| it.unit.as_str()).collect();
        let pointed: HashSet<&str> =
            all().filter(|it| it.unit.is_empty() && it.digits.contains('.')).map(|it| it.digits.as_str()).collect();
        let is_tenth = |digits: &&str| digits.ends_with(".10") && pointed.contains(digits.trim_end_matches('0'));
        let is_figure = self.is_called(words::amounts()) || self.is_called(words::rates());
        units.into_iter().filter(is_unknown).count() > 2
            || 10 * all().filter(|number| number.is_code()).count() > numbers.len()
            || (words::is_identifier(&self.name) && pointed.iter().any(|it| !it.ends_with(".0") && !it.ends_with('.')))
            || (!is_figure && pointed.iter().any(is_tenth) && (is_first || self.is_unique()))
    }

    fn typical<T>(&self, read: impl Fn(&Value) -> Option<T>) -> Vec<Option<T>> {
        let is_label = |value: &Value| self.values.len() < FEW_VALUES && words::holds(&value.text, words::totals());
        let is_aside = |value: &Value| value.may_be_blank() || is_label(value);
        let filled: usize = self.values.iter().filter(|value| !is_aside(value)).map(|value| value.rows).sum();
        let mut spare = (filled as f64 * (1.0 - TYPICAL)) as usize;
        let attempt = |value: &Value| {
            let read = read(value);
            spare = spare.checked_sub(if read.is_none() && !is_aside(value) { value.rows } else { 0 })?;
            Some(read)
        };
        self.values.iter().map(attempt).collect::<Option<_>>().filter(|_| filled > 0).unwrap_or_default()
    }

    fn type_as_dates(&mut self, dates: &[Option<date::Written>], in_table: Option<bool>) {
        let day_first = majority(dates.iter().flatten().filter_map(|date| date.shows_day_first)).or(in_table);
        for (value, written) in self.values.iter_mut().zip(dates).filter(|(value, _)| value.date.is_none()) {
            let read = |it: date::Written, usual| it.readings[usize::from(!day_first.unwrap_or(usual))];
            let time = date::time(&value.text);
            value.date = written.map(|it| [true, false].map(|usual| read(it, usual).to_datetime(time)));
        }
        self.ambiguous = self.values.iter().find(|it| it.date.is_some_and(|[a, b]| a != b)).map(|it| it.text.clone());
        self.kind = Kind::Date;
    }

    fn type_as_numbers(&mut self, numbers: Vec<Option<number::Written>>, in_table: Option<bool>) {
        let has_comma = number::has_comma(numbers.iter().flatten()).or(in_table);
        // Beside "800k", "1.2m" is no length.
        let is_scaled = numbers.iter().flatten().any(|it| it.exponent > 0);
        for (value, mut written) in self.values.iter_mut().zip(numbers) {
            if let Some(written) = written.as_mut().filter(|it| is_scaled && it.unit == "m") {
                (written.exponent, written.unit) = (6, String::new());
            }
            let (held, read) = (value.number.take(), written.as_ref().and_then(|it| it.value(has_comma == Some(true))));
            let Some((written, (shown, decimals))) = written.zip(read) else { continue };
            // These currencies are written with a decimal point.
            let has_point = written.unit.starts_with(['$', '£', '¥', '元']);
            if has_comma.is_none() && held.is_none() && written.is_ambiguous() && !has_point {
                self.ambiguous.get_or_insert_with(|| value.text.clone());
            }
            // A sheet holds 12% as 0.12.
            let is_share = |held: f64| written.unit == "%" && (held * 100.0 - shown).abs() <= (held - shown).abs();
            value.number =
                Some(held.map_or(shown, |held| if is_share(held) { number::rounded(held * 100.0, 13) } else { held }));
            (self.decimals, value.unit) = (self.decimals.max(decimals), written.unit.into());
        }
        self.unify_units();
        let mut numbers = self.values.iter().filter(|it| it.number.is_some());
        let is_whole = self.units.is_empty() && numbers.clone().all(|it| it.number.is_some_and(|it| it.fract() == 0.0));
        let is_year = |it: &Value| it.number.is_some_and(|it| YEARS.contains(&it)) && !it.text.contains(',');
        let is_varied = self.values.len() > 4 && !self.is_called(words::amounts());
        let may_be_years = is_varied || self.is_called(words::years());
        self.kind = match is_whole {
            true if words::is_identifier(&self.name) => Kind::Identifier,
            true if may_be_years && numbers.all(is_year) => Kind::Year,
            _ => Kind::Measure,
        };
    }

    /// Gives centimetres in metres where the header or most cells are, and one spelling to each unit.
    fn unify_units(&mut self) {
        let mut counts = HashMap::<&str, usize>::new();
        for value in self.values.iter().filter(|it| !it.unit.is_empty()) {
            *counts.entry(&value.unit).or_default() += value.rows;
        }
        let mut written = Vec::from_iter(counts.into_iter().map(|(unit, rows)| (Reverse(rows), unit.to_owned())));
        written.sort();
        // Under "Width (m)", a bare 2 is in metres and "50 cm" is not.
        let is_converted = |named: &String| written.iter().any(|it| factor(&it.1, named).is_some_and(|it| it != 1.0));
        self.units.extend(unit_in(&self.name).filter(is_converted));
        let mut changes: HashMap<_, _> = self.units.iter().map(|it| (String::new(), (it.clone(), 1.0))).collect();
        for (_, unit) in written {
            match self.units.iter().find_map(|kept| Some((kept.clone(), factor(&unit, kept)?))) {
                Some(change) => drop(changes.insert(unit, change)),
                None => self.units.push(unit),
            }
        }
        self.is_converted = changes.values().any(|(_, factor)| *factor != 1.0);
        for value in self.values.iter_mut().filter(|it| it.number.is_some()) {
            if let Some((unit, factor)) = changes.get(&*value.unit) {
                value.number = value.number.map(|it| number::rounded(it * factor, 12));
                value.unit = unit.as_str().into();
            } else if self.is_converted && value.unit.is_empty() {
                // It could be in either.
                value.number = None;
            }
        }
    }

    pub fn cell(&self, row: usize) -> &Value {
        &self.values[self.cells[row] as usize]
    }

    pub fn is_number(&self) -> bool {
        !matches!(self.kind, Kind::Text | Kind::Date)
    }

    pub fn is_measure(&self) -> bool {
        self.kind == Kind::Measure
    }

    /// Whether it says what a row is, and not how much.
    pub fn is_dimension(&self) -> bool {
        self.kind != Kind::Measure
    }

    pub fn is_dated(&self) -> bool {
        matches!(self.kind, Kind::Date | Kind::Year)
    }

    /// Whether each of its values names one row.
    pub fn is_key(&self) -> bool {
        self.is_dimension() && self.is_unique()
    }

    pub fn repeats(&self) -> bool {
        self.is_dimension() && !self.is_unique()
    }

    pub fn is_quantity(&self) -> bool {
        self.is_measure() && self.is_called(words::quantities())
    }

    /// Whether it holds money or a quantity.
    pub fn is_amount(&self) -> bool {
        self.is_quantity() || self.is_called(words::amounts())
    }

    /// Whether its name has one of the words of `list`.
    pub fn is_called(&self, list: &str) -> bool {
        words::holds(&self.name, list)
    }

    /// Whether its dates or numbers ascend from row to row.
    pub fn is_in_order(&self) -> bool {
        let typed = || (0..self.cells.len()).map(|row| self.cell(row)).filter(|it| it.is_typed());
        (0..2).any(|reading| typed().is_sorted_by_key(|it| (it.date.map(|both| both[reading]), it.number)))
    }

    /// Whether a question that says neither "total" nor "average" may be taken to ask for its sum.
    pub fn is_additive(&self) -> bool {
        !self.is_called(words::rates()) && self.units.iter().all(|it| it != "%")
    }

    /// That of its cells, or else the one in its name.
    pub fn unit(&self) -> Option<String> {
        self.units.first().cloned().or_else(|| unit_in(&self.name)).filter(|_| self.is_number())
    }

    pub fn is_unique(&self) -> bool {
        self.values.iter().all(|value| value.rows == 1 || value.is_blank())
    }

    pub fn has_times(&self) -> bool {
        self.values.iter().any(|value| value.date.is_some_and(|[it, _]| it.time() != Time::midnight()))
    }
}

fn unit_in(name: &str) -> Option<String> {
    let is_unit = |word: &String| word != "min" && (Unit::named(word).is_some() || number::is_currency(word));
    words::of_name(name).into_iter().rfind(is_unit)
}

/// How many of `to` make one of `from`, where that is certain.
pub fn factor(from: &str, to: &str) -> Option<f64> {
    match Unit::named(from).zip(Unit::named(to)) {
        Some((from, to)) if from == to => Some(1.0),
        Some((Unit { kind, sizes: [from] }, Unit { kind: other, sizes: [to] })) if kind == other => Some(from / to),
        _ => (from.trim_end_matches('s') == to.trim_end_matches('s')).then_some(1.0),
    }
}

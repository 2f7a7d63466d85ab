//! A column's cells, and the type that most of them show.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::date;
use super::decimal::Decimal;
use super::grid::Grid;
use super::number::{self, Mark};
use super::words::TableWords;
use crate::text::terms;

/// This share of a column's filled cells gives it their type. The others are named when they are left out.
const TYPICAL: f64 = 0.6;
const FINEST_SCALE: u32 = 9;

static BLANKS: LazyLock<Vec<&str>> = LazyLock::new(|| TableWords::list(|words| words.blanks).collect());

pub struct Column {
    /// Never empty, and no other column of the table has it.
    pub name: String,
    pub kind: Kind,
    /// Each different text once.
    pub values: Vec<Value>,
    /// For each row, an index into `values`.
    cells: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Text,
    /// `guess` is a cell whose mark nothing in the table settles.
    Number {
        scale: u32,
        guess: Option<String>,
    },
    /// `guess` is a cell whose day and month nothing in the table tells apart. The day is then taken to come first.
    Date {
        guess: Option<String>,
    },
}

pub struct Value {
    pub text: String,
    /// How many rows hold it.
    pub rows: usize,
    /// In units of the column's scale, or a date as YYYYMMDD.
    pub number: Option<i64>,
    pub unit: String,
    /// Whether its day and month could change places.
    pub is_swappable: bool,
    /// Whether a reader who expects a decimal point would misread the text.
    needs_rewriting: bool,
}

impl Value {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
            || (self.text.len() <= 6 && BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(&self.text)))
    }

    /// The same for texts that a reader takes for the same.
    pub fn key(&self) -> String {
        terms::fold(&self.text)
    }
}

/// What a column's cells show before its type is settled.
struct Evidence {
    dates: Vec<Option<date::Written>>,
    numbers: Vec<Option<number::Written>>,
}

pub fn all(grid: &Grid) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    for (at, label) in grid.labels.iter().enumerate() {
        let is_taken = label.is_empty() || columns.iter().any(|other| other.name.eq_ignore_ascii_case(label));
        let name = if is_taken { format!("{label} ({})", at + 1).trim().to_owned() } else { label.to_string() };
        columns.push(Column::untyped(name, grid.rows.iter().map(|row| row.cell(at))));
    }
    let evidence: Vec<_> = columns.iter().map(Column::evidence).collect();
    // One table is written in one way, so a column that shows nothing follows the others.
    let mark = majority(evidence.iter().flat_map(|it| it.numbers.iter().flatten()).filter_map(is_comma));
    let day_first =
        majority(evidence.iter().flat_map(|it| it.dates.iter().flatten()).filter_map(|it| it.shows_day_first()));
    for (column, Evidence { dates, numbers }) in columns.iter_mut().zip(evidence) {
        if !dates.is_empty() {
            column.type_as_dates(&dates, day_first);
        } else if !numbers.is_empty() {
            column.type_as_numbers(numbers, mark);
        }
    }
    columns
}

fn is_comma(number: &number::Written) -> Option<bool> {
    number.mark().map(|mark| mark == Mark::Comma)
}

fn majority(votes: impl Iterator<Item = bool>) -> Option<bool> {
    let lead: i64 = votes.map(|vote| if vote { 1 } else { -1 }).sum();
    (lead != 0).then_some(lead > 0)
}

impl Column {
    fn untyped<'a>(name: String, texts: impl Iterator<Item = &'a str>) -> Self {
        let (mut values, mut known) = (Vec::<Value>::new(), HashMap::new());
        let index = |text: &'a str| {
            let index = *known.entry(text).or_insert_with(|| {
                let (text, unit) = (text.to_owned(), String::new());
                values.push(Value { text, rows: 0, number: None, unit, is_swappable: false, needs_rewriting: false });
                values.len() - 1
            });
            values[index].rows += 1;
            index as u32
        };
        let cells = texts.map(index).collect();
        Self { name, kind: Kind::Text, values, cells }
    }

    /// Each list is empty unless it is typical of the column.
    fn evidence(&self) -> Evidence {
        let says_date = ["date", "日期"].iter().any(|word| {
            self.name
                .to_lowercase()
                .split([' ', '_'])
                .any(|own| own == *word || (!word.is_ascii() && own.ends_with(word)))
        });
        let dates = self
            .typical(|text| date::Written::of(text).or_else(|| date::Written::of_serial(text).filter(|_| says_date)));
        let mut numbers = if dates.is_empty() {
            self.typical(|text| number::Written::of(text).filter(is_number))
        } else {
            Vec::new()
        };
        let mut units: HashMap<&str, usize> = HashMap::new();
        numbers.iter().flatten().for_each(|number| *units.entry(&number.unit).or_default() += 1);
        // "1st, 2nd, 3rd" and "4A, 4B, 5C" are labels, and so are codes such as 00417.
        let is_label = units.keys().filter(|unit| !number::is_currency(unit)).count() > 2
            && units.values().all(|count| 2 * count < numbers.len());
        let is_code = 10 * numbers.iter().flatten().filter(|number| number.has_leading_zero()).count() > numbers.len();
        if is_label || is_code {
            numbers.clear();
        }
        Evidence { dates, numbers }
    }

    fn typical<T>(&self, read: impl Fn(&str) -> Option<T>) -> Vec<Option<T>> {
        let filled: usize = self.values.iter().filter(|value| !value.is_blank()).map(|value| value.rows).sum();
        let mut spare = (filled as f64 * (1.0 - TYPICAL)) as usize;
        let attempt = |value: &Value| {
            let read = read(&value.text);
            spare = spare.checked_sub(if read.is_none() && !value.is_blank() { value.rows } else { 0 })?;
            Some(read)
        };
        self.values.iter().map(attempt).collect::<Option<_>>().filter(|_| filled > 0).unwrap_or_default()
    }

    fn type_as_dates(&mut self, dates: &[Option<date::Written>], in_table: Option<bool>) {
        let day_first = majority(dates.iter().flatten().filter_map(|date| date.shows_day_first())).or(in_table);
        for (value, date) in self.values.iter_mut().zip(dates) {
            let [usual, other] =
                [true, false].map(|is_usual| date.and_then(|it| it.value(day_first.unwrap_or(true) == is_usual)));
            (value.number, value.is_swappable) = (usual.or(other), day_first.is_none() && usual != other);
        }
        self.kind =
            Kind::Date { guess: self.values.iter().find(|value| value.is_swappable).map(|value| value.text.clone()) };
    }

    fn type_as_numbers(&mut self, numbers: Vec<Option<number::Written>>, in_table: Option<bool>) {
        let has_comma = majority(numbers.iter().flatten().filter_map(is_comma)).or(in_table);
        let mark = |number: &number::Written| {
            number.mark().unwrap_or(if has_comma == Some(true) { Mark::Comma } else { Mark::Point })
        };
        let exact: Vec<_> = numbers.iter().map(|number| number.as_ref().and_then(|it| it.value(mark(it)))).collect();
        // SQLite sums in 64 bits, so the last decimals give way where even the sum of all would not fit.
        let size: f64 = exact
            .iter()
            .zip(&self.values)
            .filter_map(|(number, value)| {
                number.map(|it| it.units.abs() as f64 / 10_f64.powi(it.scale as i32) * value.rows as f64)
            })
            .sum();
        let room = (i64::MAX as f64 / 2.0 / size.max(1.0)).log10().max(0.0) as u32;
        let scale = exact.iter().flatten().map(|number| number.scale).max().unwrap_or(0).min(FINEST_SCALE).min(room);
        let mut guess = None;
        for ((value, written), exact) in self.values.iter_mut().zip(numbers).zip(exact) {
            let Some(written) = written else { continue };
            value.number = exact.and_then(|number| number.rounded(scale).try_into().ok());
            value.needs_rewriting =
                written.exponent != 0 || (mark(&written) == Mark::Comma && value.text.contains(['.', ',']));
            // These currencies are written with a decimal point.
            if has_comma.is_none() && written.is_ambiguous() && !["$", "£", "¥", "元"].contains(&written.unit.as_str())
            {
                guess.get_or_insert_with(|| value.text.clone());
            }
            value.unit = written.unit;
        }
        self.kind = Kind::Number { scale, guess };
    }

    pub fn cell(&self, row: usize) -> &Value {
        &self.values[self.cells[row] as usize]
    }

    /// For each row, what `of` makes of its cell. It is asked once for each different text.
    pub(super) fn mapped<T: Clone>(&self, of: impl Fn(&Value) -> T) -> impl Fn(usize) -> T {
        let mapped: Vec<T> = self.values.iter().map(of).collect();
        move |row| mapped[self.cells[row] as usize].clone()
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number { .. })
    }

    pub fn is_date(&self) -> bool {
        matches!(self.kind, Kind::Date { .. })
    }

    pub fn scale(&self) -> u32 {
        if let Kind::Number { scale, .. } = self.kind { scale } else { 0 }
    }

    /// As it is written, unless that is with a decimal comma or a word for thousands.
    pub fn shown(&self, row: usize) -> String {
        let value = self.cell(row);
        match value.number.filter(|_| value.needs_rewriting) {
            Some(number) => with_unit(Decimal::new(number, self.scale()), &value.unit),
            None => value.text.clone(),
        }
    }
}

fn is_number(written: &number::Written) -> bool {
    written.value(Mark::Point).or(written.value(Mark::Comma)).is_some()
}

pub fn with_unit(number: Decimal, unit: &str) -> String {
    match unit.chars().next() {
        Some(sign) if "$€£¥₹".contains(sign) => {
            format!("{unit}{}", number.grouped()).replace(&format!("{unit}-"), &format!("-{unit}"))
        }
        Some(letter) if letter.is_ascii_alphabetic() && number::is_currency(unit) => {
            format!("{} {}", number.grouped(), unit.to_uppercase())
        }
        Some(letter) if letter.is_ascii_alphabetic() => format!("{} {unit}", number.grouped()),
        _ => format!("{}{unit}", number.grouped()),
    }
}

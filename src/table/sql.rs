//! Loads tables into a database in memory, in which a query can read them and do nothing else.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::config::DbConfig;
use rusqlite::functions::FunctionFlags;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{ToSqlOutput, Value as Sql, ValueRef};
use rusqlite::{Connection, ErrorCode, Row, params_from_iter};
use serde::Serialize;
use utoipa::ToSchema;

use super::column::{Column, Kind};
use super::{Fault, Table, number};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::text::terms;

const DEADLINE: Duration = Duration::from_secs(10);
/// SQLite's own steps, and rows loaded, between two looks at the deadline.
const STEPS: usize = 500;
/// SQLite has one such limit for the whole process.
const HEAP_MB: usize = 1024;
const MAX_ROWS: usize = 5_000_000;
const PAGE_BYTES: usize = 16 << 20;
/// The deadline cannot stop a function midway, so what a function can be given is kept short.
const LIMITS: [(Limit, i32); 4] = [
    (Limit::SQLITE_LIMIT_LENGTH, 100_000),
    (Limit::SQLITE_LIMIT_SQL_LENGTH, 50_000),
    (Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 500),
    (Limit::SQLITE_LIMIT_ATTACHED, 0),
];

/// A value in a result.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[serde(untagged)]
#[schema(as = SqlValue)]
pub enum Cell {
    Integer(i64),
    Real(f64),
    Text(String),
}

#[derive(Debug, Default, PartialEq)]
pub struct Page {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Option<Cell>>>,
    pub remaining: usize,
}

/// What a field of the database holds of its column. The last two exist when a query names them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Typed,
    Text,
    Unit,
}

/// Each with the place of its table.
pub type Columns<'a> = Vec<(usize, &'a Column)>;

pub(super) struct Database<'a> {
    db: Connection,
    caller: Context,
    /// What the query reads.
    read: Columns<'a>,
}

/// One page of the result of a user's own SQL, and the columns that it read.
pub fn select<'a>(
    context: &Context,
    tables: &[(&str, &'a Table)],
    sql: &str,
    day_first: Option<bool>,
    rows: std::ops::Range<usize>,
) -> Result<(Page, Columns<'a>), Fault> {
    with(context, tables, sql, day_first, |db| db.checked_page(sql, rows.clone()))
}

/// Does `work` on a database with all that `sql` reads. Where dates can be read in two ways, both have to agree.
pub(super) fn with<'a, T: PartialEq>(
    context: &Context,
    tables: &[(&str, &'a Table)],
    sql: &str,
    day_first: Option<bool>,
    work: impl Fn(&Database) -> Result<T, Fault>,
) -> Result<(T, Columns<'a>), Fault> {
    let bounded = context.within(DEADLINE);
    let open = |is_day_first| Database::open(context, &bounded, tables, sql, is_day_first);
    let first = open(day_first != Some(false))?;
    let (result, read) = (work(&first)?, first.read.clone());
    drop(first);
    let mut dates = read.iter().map(|(_, column)| column).filter(|it| it.kind == Kind::Date && day_first.is_none());
    match dates.find_map(|column| Some((column.name.clone(), column.guess.clone()?))) {
        Some((column, example)) if work(&open(false)?)? != result => Err(Fault::DayOrMonth { column, example }),
        _ => Ok((result, read)),
    }
}

pub fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

impl Field {
    pub(super) fn of(self, column: &Column) -> String {
        format!("{}{}", column.name, ["", " (text)", " (unit)"][self as usize])
    }

    /// Measures are never integers, so that 5 / 2 is not 2.
    fn declared(self, column: &Column) -> &'static str {
        match (self, column.kind) {
            (Self::Typed, Kind::Measure) => "REAL",
            (Self::Typed, Kind::Identifier | Kind::Year) => "INTEGER",
            _ => "TEXT COLLATE NOCASE",
        }
    }

    fn reader<'a>(self, column: &'a Column, is_day_first: bool) -> impl Fn(usize) -> ToSqlOutput<'a> + use<'a> {
        let (text, has_times) =
            (|text: &'a str| ToSqlOutput::Borrowed(ValueRef::Text(text.as_bytes())), column.has_times());
        move |row| {
            let value = column.cell(row);
            match (self, value.number, value.date.map(|both| both[usize::from(!is_day_first)])) {
                (Self::Text, ..) => text(&value.text),
                (Self::Unit, Some(_), _) => text(&value.unit),
                (Self::Typed, Some(number), _) => ToSqlOutput::Owned(Sql::Real(number)),
                (Self::Typed, _, Some(date)) if has_times => {
                    ToSqlOutput::Owned(Sql::Text(format!("{} {:.0}", date.date(), date.time())))
                }
                (Self::Typed, _, Some(date)) => ToSqlOutput::Owned(Sql::Text(date.date().to_string())),
                (Self::Typed, ..) if column.kind == Kind::Text && !value.is_blank() => text(&value.text),
                _ => ToSqlOutput::Owned(Sql::Null),
            }
        }
    }
}

impl<'a> Database<'a> {
    fn open(
        caller: &Context,
        bounded: &Context,
        tables: &[(&str, &'a Table)],
        sql: &str,
        is_day_first: bool,
    ) -> Result<Self> {
        let mut this = Self { db: connection()?, caller: caller.clone(), read: Vec::new() };
        this.load(bounded, tables, sql, is_day_first).map_err(|error| match this.explained(error) {
            error if error.message.starts_with("no such") => {
                let listed = |(name, table): &(&str, &Table)| {
                    format!(
                        "; {name} has {}",
                        table.columns.iter().map(|it| quoted(&it.name)).collect::<Vec<_>>().join(", ")
                    )
                };
                Error::invalid(error.message + &tables.iter().map(listed).collect::<String>())
            }
            error => error,
        })?;
        Ok(this)
    }

    fn load(
        &mut self,
        bounded: &Context,
        tables: &[(&str, &'a Table)],
        sql: &str,
        is_day_first: bool,
    ) -> rusqlite::Result<()> {
        let lower = sql.to_lowercase();
        let fields = |table: &'a Table| {
            let all = [Field::Typed, Field::Text, Field::Unit]
                .into_iter()
                .flat_map(|it| table.columns.iter().map(move |column| (it, column)));
            let is_named = |name: String| {
                lower.contains(&name.replace('"', "\"\"").to_lowercase())
                    && table.columns.iter().all(|it| it.name != name)
            };
            all.filter(|(field, column)| *field == Field::Typed || is_named(field.of(column))).collect::<Vec<_>>()
        };
        for &(name, table) in tables {
            let declared = fields(table)
                .into_iter()
                .map(|(it, column)| format!("{} {}", quoted(&it.of(column)), it.declared(column)));
            self.db.execute_batch(&format!(
                "CREATE TABLE {} ({})",
                quoted(name),
                declared.collect::<Vec<_>>().join(", ")
            ))?;
        }
        // The authoriser also tells which fields have to be filled, but for those that a join takes by their name.
        let names: Vec<_> = tables.iter().map(|(name, _)| name.to_string()).collect();
        let (read, joins_by_name) = (Arc::default(), lower.contains("using") || lower.contains("natural"));
        self.db.authorizer(Some(authoriser(names.clone(), Arc::clone(&read))))?;
        if self.db.prepare(sql).map(|it| !it.readonly() || it.column_count() == 0)? {
            return Err(rusqlite::Error::InvalidQuery);
        }
        self.db.authorizer(None::<fn(AuthContext) -> Authorization>)?;
        let watched = bounded.clone();
        self.db.progress_handler(STEPS as i32, Some(move || watched.check().is_err()))?;
        self.db.execute_batch("BEGIN")?;
        for (at, &(name, table)) in tables.iter().enumerate() {
            let mut fields = fields(table);
            fields.retain(|(it, column)| joins_by_name || read.lock().contains(&(name.to_owned(), it.of(column))));
            self.read.extend(fields.iter().filter(|(it, _)| *it == Field::Typed).map(|(_, column)| (at, *column)));
            let names: String = fields.iter().map(|(it, column)| format!(", {}", quoted(&it.of(column)))).collect();
            let insert =
                format!("INSERT INTO {} (_rowid_{names}) VALUES (NULL{})", quoted(name), ", ?".repeat(fields.len()));
            let readers: Vec<_> = fields.iter().map(|&(it, column)| it.reader(column, is_day_first)).collect();
            let mut insert = self.db.prepare(&insert)?;
            (0..table.rows.len())
                .try_for_each(|row| insert.execute(params_from_iter(readers.iter().map(|read| read(row)))).map(drop))?;
        }
        self.db.execute_batch("COMMIT; PRAGMA query_only = ON")?;
        LIMITS.into_iter().try_for_each(|(limit, most)| self.db.set_limit(limit, most).map(drop))?;
        self.db.authorizer(Some(authoriser(names, read)))
    }

    /// SQLite would add up pounds and euros, and take any text for a number.
    fn checked_page(&self, sql: &str, rows: std::ops::Range<usize>) -> Result<Page, Fault> {
        let squeezed = |text: &str| text.to_lowercase().replace(|c: char| c.is_whitespace() || "\"`[]".contains(c), "");
        let text = squeezed(sql);
        let calls = ["sum(", "avg(", "total("]
            .iter()
            .flat_map(|name| text.match_indices(name).map(|(at, name)| &text[at + name.len()..]));
        let added: Vec<_> = calls
            .flat_map(|rest| {
                [rest, rest.split_once('.').filter(|(table, _)| !table.contains(')')).map_or("", |it| it.1)]
            })
            .collect();
        for (_, column) in &self.read {
            let name = quoted(&column.name);
            let has_typed_twin = || self.read.iter().any(|(_, it)| it.name == column.name && it.is_number());
            if !column.is_number()
                && added.iter().any(|it| it.starts_with(&(squeezed(&name) + ")")))
                && !has_typed_twin()
            {
                return Err(Error::invalid(format!("{name} holds no numbers, so it cannot be added up")).into());
            } else if let [first, second, ..] = &column.units[..]
                && !added.is_empty()
                && !text.contains(&squeezed(&Field::Unit.of(column)))
            {
                let unit = quoted(&Field::Unit.of(column));
                return Err(
                    Error::invalid(format!("{name} mixes {first} and {second}; group or filter by {unit}")).into()
                );
            }
        }
        Ok(self.page(sql, rows)?)
    }

    pub(super) fn page(&self, sql: &str, rows: std::ops::Range<usize>) -> Result<Page> {
        // A sum of doubles is off in its last places.
        let places = self.read.iter().map(|(_, column)| column.decimals + 3).fold(9, usize::max);
        let (mut page, mut bytes, mut seen) = (Page::default(), 0, 0);
        page.columns = self.each(sql, |row| {
            if seen >= rows.end || bytes > PAGE_BYTES {
                page.remaining += 1;
            } else if seen >= rows.start {
                let cells = (0..).map_while(|at| row.get_ref(at).ok()).map(|value| Cell::of(value, places));
                let size = |cell: &Option<Cell>| {
                    size_of::<Cell>() + if let Some(Cell::Text(text)) = cell { text.len() } else { 0 }
                };
                page.rows.push(cells.inspect(|cell| bytes += size(cell)).collect());
            }
            seen += 1;
            Ok(())
        })?;
        Ok(page)
    }

    /// The places in their table of the rows whose `_rowid_` the query selects.
    pub(super) fn places(&self, sql: &str) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        self.each(sql, |row| row.get(0).map(|id: u32| places.push(id as usize - 1)))?;
        Ok(places)
    }

    /// Gives the names of the result's columns.
    fn each(&self, sql: &str, mut visit: impl FnMut(&Row) -> rusqlite::Result<()>) -> Result<Vec<String>> {
        let mut run = || {
            let mut statement = self.db.prepare(sql)?;
            let names = statement.column_names().map(str::to_owned).collect();
            let count = statement
                .query_map([], &mut visit)?
                .take(MAX_ROWS + 1)
                .try_fold(0, |count, row| row.map(|()| count + 1))?;
            Ok((count <= MAX_ROWS).then_some(names))
        };
        let names = run().map_err(|error| self.explained(error))?;
        names.ok_or_else(|| {
            Error::invalid(format!("the query gives more than {MAX_ROWS} rows; narrow it, or add a LIMIT"))
        })
    }

    fn explained(&self, error: rusqlite::Error) -> Error {
        use rusqlite::Error::{Empty, InvalidQuery, MultipleStatement, SqlInputError};
        match (error.sqlite_error_code(), error) {
            (Some(ErrorCode::OperationInterrupted), _) => self.caller.check().err().unwrap_or_else(|| {
                Error::invalid(format!("the query ran for more than {} seconds; simplify it", DEADLINE.as_secs()))
            }),
            (Some(ErrorCode::OutOfMemory), _) => {
                Error::invalid(format!("the query needs more than {HEAP_MB} MB of memory; simplify it"))
            }
            (Some(ErrorCode::AuthorizationForStatementDenied), _) | (_, Empty | InvalidQuery | MultipleStatement) => {
                Error::invalid(
                    "the query must be one SELECT statement, and may read only the tables that are named with it",
                )
            }
            (_, SqlInputError { msg, .. }) => Error::invalid(msg),
            (_, error) => Error::invalid(error),
        }
    }
}

fn connection() -> Result<Connection> {
    let db = Connection::open_in_memory()?;
    db.execute_batch(&format!(
        "PRAGMA temp_store = MEMORY; PRAGMA journal_mode = OFF; PRAGMA hard_heap_limit = {}",
        HEAP_MB << 20
    ))?;
    // Otherwise a misspelt name in double quotes is a text, whose sum is 0.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    // SQLite's own know only the letters of ASCII.
    db.create_collation("NOCASE", |a, b| match a.is_ascii() && b.is_ascii() {
        true => a.bytes().map(|it| it.to_ascii_lowercase()).cmp(b.bytes().map(|it| it.to_ascii_lowercase())),
        false => terms::fold(a).cmp(&terms::fold(b)),
    })?;
    db.create_scalar_function("fold", 1, FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC, |call| {
        Ok(call.get_raw(0).as_str().ok().map(terms::fold))
    })?;
    Ok(db)
}

/// Allows reading `tables`, and notes each field that is read.
fn authoriser(
    tables: Vec<String>,
    read: Arc<Mutex<HashSet<(String, String)>>>,
) -> impl FnMut(AuthContext) -> Authorization + Send + 'static {
    move |context: AuthContext| match context.action {
        AuthAction::Read { table_name, column_name }
            if tables.iter().any(|name| name.eq_ignore_ascii_case(table_name)) =>
        {
            read.lock().insert((table_name.to_owned(), column_name.to_owned()));
            Authorization::Allow
        }
        // Counting the rows of a WITH clause reads no column.
        AuthAction::Read { table_name, column_name: "" } if !table_name.to_lowercase().starts_with("sqlite_") => {
            Authorization::Allow
        }
        AuthAction::Function { function_name } if !["load_extension", "fts3_tokenizer"].contains(&function_name) => {
            Authorization::Allow
        }
        AuthAction::Select | AuthAction::Recursive => Authorization::Allow,
        _ => Authorization::Deny,
    }
}

impl Cell {
    fn of(value: ValueRef, places: usize) -> Option<Self> {
        Some(match value {
            ValueRef::Null => return None,
            ValueRef::Integer(number) => Self::Integer(number),
            ValueRef::Real(number) => match number::rounded(number, places) {
                whole if whole.fract() == 0.0 && whole.abs() < 9e15 => Self::Integer(whole as i64),
                number => Self::Real(number),
            },
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => Self::Text(String::from_utf8_lossy(bytes).into_owned()),
        })
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Integer(number) => write!(f, "{number}"),
            Self::Real(number) => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

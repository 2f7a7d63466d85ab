//! Loads tables into a database in memory, in which a query can read them and do nothing else.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::ErrorCode::{AuthorizationForStatementDenied, OperationInterrupted};
use rusqlite::config::DbConfig;
use rusqlite::functions::FunctionFlags;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{Null, ToSqlOutput, ValueRef};
use rusqlite::{Connection, Row, params_from_iter};
use serde::Serialize;
use utoipa::ToSchema;

use super::column::{Column, Kind};
use super::{Fault, Table};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::text::language::number;
use crate::text::{static_pattern, terms};

const DEADLINE: Duration = Duration::from_secs(10);
/// SQLite's own steps between two looks at the deadline and the memory.
const STEPS: i32 = 500;
/// A query stops when SQLite holds this much. SQLite's own limit is one for the whole process, so a greedy query
/// would make the store's writes fail.
const HEAP_MB: i64 = 1024;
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
    /// The same, with the query's own deadline.
    bounded: Context,
    /// What the query reads.
    read: Columns<'a>,
}

/// One page of the result of a user's own SQL, and the columns that it read.
pub fn select<'a>(
    context: &Context,
    tables: &[(&str, &'a Table)],
    sql: &str,
    day_first: Option<bool>,
    rows: Range<usize>,
) -> Result<(Page, Columns<'a>), Fault> {
    with(context, tables, sql, day_first, |db| Ok(check_sums(sql, &db.read).and_then(|()| db.page(sql, rows.clone()))?))
}

/// SQLite would add up pounds and euros, and take any text for a number.
fn check_sums(sql: &str, read: &Columns) -> Result<()> {
    let squeezed = |text: &str| text.to_lowercase().replace(|c: char| c.is_whitespace() || "\"`[]".contains(c), "");
    let text = squeezed(sql);
    let calls = static_pattern!(r"(sum|avg|total)\(([a-z_][a-z0-9_]*\.)?").find_iter(&text);
    let added = Vec::from_iter(calls.map(|call| &text[call.end()..]));
    for (_, column) in read.iter().filter(|_| !added.is_empty()) {
        let (name, unit) = (quoted(&column.name), quoted(&Field::Unit.of(column)));
        let has_numbers = read.iter().any(|(_, it)| it.name == column.name && it.is_number());
        if !has_numbers && added.iter().any(|it| it.starts_with(&(squeezed(&name) + ")"))) {
            return Err(Error::invalid(format!("{name} holds no numbers, so it cannot be added up")));
        } else if let ([first, second, ..], false) = (&column.units[..], text.contains(&squeezed(&unit))) {
            return Err(Error::invalid(format!("{name} mixes {first} and {second}; group or filter by {unit}")));
        }
    }
    Ok(())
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
    let open = |is_day_first| -> Result<Database<'a>> {
        let mut db =
            Database { db: connection()?, caller: context.clone(), bounded: bounded.clone(), read: Vec::new() };
        db.load(tables, sql, is_day_first).map_err(|error| with_columns(db.explained(error), tables))?;
        Ok(db)
    };
    let first = open(day_first != Some(false))?;
    let (result, read) = (work(&first)?, first.read.clone());
    drop(first);
    let mut dates = read.iter().map(|(_, column)| column).filter(|it| it.kind == Kind::Date && day_first.is_none());
    match dates.find_map(|column| Some((column.name.clone(), column.ambiguous.clone()?))) {
        Some((column, example)) if work(&open(false)?)? != result => Err(Fault::DayOrMonth { column, example }),
        _ => Ok((result, read)),
    }
}

/// Lists the columns after an error such as "no such column".
fn with_columns(error: Error, tables: &[(&str, &Table)]) -> Error {
    let columns = |table: &Table| Vec::from_iter(table.columns.iter().map(|it| quoted(&it.name))).join(", ");
    let listed: String = tables.iter().map(|(name, table)| format!("; {name} has {}", columns(table))).collect();
    if error.message.starts_with("no such") { Error::invalid(error.message + &listed) } else { error }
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

    fn value(self, column: &Column, row: usize, is_day_first: bool, has_times: bool) -> ToSqlOutput<'_> {
        let value = column.cell(row);
        match (self, value.number, value.date.map(|both| both[usize::from(!is_day_first)])) {
            (Self::Text, ..) => value.text.as_str().into(),
            (Self::Unit, Some(_), _) => (&*value.unit).into(),
            (Self::Typed, Some(number), _) => number.into(),
            (Self::Typed, _, Some(date)) if has_times => format!("{} {:.0}", date.date(), date.time()).into(),
            (Self::Typed, _, Some(date)) => date.date().to_string().into(),
            (Self::Typed, ..) if column.kind == Kind::Text && !value.is_blank() => value.text.as_str().into(),
            _ => Null.into(),
        }
    }
}

impl<'a> Database<'a> {
    fn load(&mut self, tables: &[(&str, &'a Table)], sql: &str, is_day_first: bool) -> rusqlite::Result<()> {
        let (lower, mut fields) = (sql.to_lowercase(), Vec::new());
        for &(name, table) in tables {
            let is_named = |name: &str| lower.contains(&name.replace('"', "\"\"").to_lowercase());
            let is_added = |name: String| is_named(&name) && table.columns.iter().all(|it| it.name != name);
            let of_columns = |field| table.columns.iter().map(move |column| (field, column));
            let all = [Field::Typed, Field::Text, Field::Unit].into_iter().flat_map(of_columns);
            let own = Vec::from_iter(all.filter(|(it, column)| *it == Field::Typed || is_added(it.of(column))));
            let declared = own.iter().map(|(it, column)| format!("{} {}", quoted(&it.of(column)), it.declared(column)));
            let declared = Vec::from_iter(declared).join(", ");
            self.db.execute_batch(&format!("CREATE TABLE {} ({declared})", quoted(name)))?;
            fields.push(own);
        }
        // The authoriser also tells which fields have to be filled, but for those that a join takes by their name.
        let names: Vec<_> = tables.iter().map(|(name, _)| name.to_string()).collect();
        let (read, joins_by_name) = (Arc::default(), lower.contains("using") || lower.contains("natural"));
        self.db.authorizer(Some(authoriser(names.clone(), Arc::clone(&read))))?;
        if self.db.prepare(sql).map(|it| !it.readonly() || it.column_count() == 0)? {
            return Err(rusqlite::Error::InvalidQuery);
        }
        self.db.authorizer(None::<fn(AuthContext) -> Authorization>)?;
        let bounded = self.bounded.clone();
        self.db.progress_handler(STEPS, Some(move || bounded.check().is_err() || is_heap_full()))?;
        self.db.execute_batch("BEGIN")?;
        for (at, (&(name, table), mut fields)) in tables.iter().zip(fields).enumerate() {
            fields.retain(|(it, column)| joins_by_name || read.lock().contains(&(name.to_owned(), it.of(column))));
            self.read.extend(fields.iter().filter(|(it, _)| *it == Field::Typed).map(|(_, column)| (at, *column)));
            let names: String = fields.iter().map(|(it, column)| format!(", {}", quoted(&it.of(column)))).collect();
            let (name, marks) = (quoted(name), ", ?".repeat(fields.len()));
            let mut insert = self.db.prepare(&format!("INSERT INTO {name} (_rowid_{names}) VALUES (NULL{marks})"))?;
            let fields = Vec::from_iter(fields.into_iter().map(|(it, column)| (it, column, column.has_times())));
            for row in 0..table.rows.len() {
                let values = fields.iter().map(|&(it, column, times)| it.value(column, row, is_day_first, times));
                insert.execute(params_from_iter(values))?;
            }
        }
        self.db.execute_batch("COMMIT; PRAGMA query_only = ON")?;
        LIMITS.into_iter().try_for_each(|(limit, most)| self.db.set_limit(limit, most).map(drop))?;
        self.db.authorizer(Some(authoriser(names, read)))
    }

    pub(super) fn page(&self, sql: &str, rows: Range<usize>) -> Result<Page> {
        // A sum of doubles is off in its last places.
        let places = self.read.iter().map(|(_, column)| column.decimals + 3).fold(9, usize::max);
        let (mut page, mut bytes, mut seen) = (Page::default(), 0, 0);
        page.columns = self.each(sql, |row| {
            if seen >= rows.end || bytes > PAGE_BYTES {
                page.remaining += 1;
            } else if seen >= rows.start {
                let values = (0..).map_while(|at| row.get_ref(at).ok());
                let values = values.inspect(|it| bytes += size_of::<Cell>() + it.as_bytes().map_or(0, <[u8]>::len));
                page.rows.push(values.map(|value| Cell::of(value, places)).collect());
            }
            seen += 1;
            Ok(())
        })?;
        Ok(page)
    }

    /// The places in their table of the rows that `from` selects, which is all of a query from its FROM on.
    pub(super) fn places(&self, from: &str) -> Result<Vec<usize>> {
        let mut places = Vec::new();
        self.each(&format!("SELECT _rowid_ {from}"), |row| row.get(0).map(|id: u32| places.push(id as usize - 1)))?;
        Ok(places)
    }

    /// Gives the names of the result's columns.
    fn each(&self, sql: &str, mut visit: impl FnMut(&Row) -> rusqlite::Result<()>) -> Result<Vec<String>> {
        let mut run = || {
            let (mut statement, mut count) = (self.db.prepare(sql)?, 0);
            let names = statement.column_names().map(str::to_owned).collect();
            statement.query_map([], &mut visit)?.take(MAX_ROWS + 1).try_for_each(|row| row.map(|()| count += 1))?;
            Ok((count <= MAX_ROWS).then_some(names))
        };
        let too_many =
            || Error::invalid(format!("the query gives more than {MAX_ROWS} rows; narrow it, or add a LIMIT"));
        run().map_err(|error| self.explained(error))?.ok_or_else(too_many)
    }

    fn explained(&self, error: rusqlite::Error) -> Error {
        use rusqlite::Error::{Empty, InvalidQuery, MultipleStatement, SqlInputError};
        let (seconds, is_late) = (DEADLINE.as_secs(), self.bounded.check().is_err());
        self.caller.check().err().unwrap_or(Error::invalid(match (error.sqlite_error_code(), error) {
            _ if is_late => format!("the query ran for more than {seconds} seconds; simplify it"),
            (Some(OperationInterrupted), _) => format!("the query needs more than {HEAP_MB} MB of memory; simplify it"),
            (Some(AuthorizationForStatementDenied), _) | (_, Empty | InvalidQuery | MultipleStatement) => {
                "the query must be one SELECT statement, and may read only the tables that are named with it".to_owned()
            }
            (_, SqlInputError { msg, .. }) => msg,
            (_, error) => error.to_string(),
        }))
    }
}

#[allow(unsafe_code)]
fn is_heap_full() -> bool {
    // SAFETY: it takes no argument, and reads a counter under SQLite's own lock.
    unsafe { rusqlite::ffi::sqlite3_memory_used() > HEAP_MB << 20 }
}

fn connection() -> Result<Connection> {
    let db = Connection::open_in_memory()?;
    db.execute_batch("PRAGMA temp_store = MEMORY; PRAGMA journal_mode = OFF")?;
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
    move |context: AuthContext| {
        let is_allowed = match context.action {
            AuthAction::Read { table_name, column_name } => {
                read.lock().insert((table_name.to_owned(), column_name.to_owned()));
                // Counting the rows of a WITH clause reads no column.
                let counts = column_name.is_empty() && !table_name.to_lowercase().starts_with("sqlite_");
                counts || tables.iter().any(|name| name.eq_ignore_ascii_case(table_name))
            }
            AuthAction::Function { function_name } => !["load_extension", "fts3_tokenizer"].contains(&function_name),
            action => matches!(action, AuthAction::Select | AuthAction::Recursive),
        };
        if is_allowed { Authorization::Allow } else { Authorization::Deny }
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

//! Loads what a query needs of a table into SQLite, and asks it.
//!
//! The SQL is made of fixed words and numbered fields. Every value is a bound parameter.

use rusqlite::types::Value as Sql;
use rusqlite::{Connection, Row, params_from_iter};

use super::column::{Column, Value};
use crate::context::Context;
use crate::error::Result;

/// SQLite's own steps, and rows loaded, between two looks at the deadline.
const STEPS: usize = 10_000;

/// The table `t`, which has `row` and the fields that were asked for.
#[derive(Default)]
pub struct Sheet<'a> {
    fields: Vec<Box<dyn Fn(usize) -> Sql + 'a>>,
    parameters: Vec<Sql>,
}

pub struct Loaded {
    db: Connection,
    parameters: Vec<Sql>,
    context: Context,
}

impl<'a> Sheet<'a> {
    /// Adds a field that holds what `of` makes of each of the column's cells, and gives its name.
    pub fn field<T: Into<Sql> + Clone + 'a>(&mut self, column: &'a Column, of: impl Fn(&Value) -> T + 'a) -> String {
        let mapped = column.mapped(of);
        self.fields.push(Box::new(move |row| mapped(row).into()));
        format!("f{}", self.fields.len())
    }

    /// Gives the placeholder of a value.
    pub fn bind(&mut self, value: impl Into<Sql>) -> String {
        self.parameters.push(value.into());
        format!("?{}", self.parameters.len())
    }

    pub fn load(self, context: &Context, rows: usize) -> Result<Loaded> {
        let mut db = Connection::open_in_memory()?;
        let fields: String = (1..=self.fields.len()).map(|number| format!(", f{number}")).collect();
        db.execute_batch(&format!(
            "PRAGMA temp_store = MEMORY; CREATE TABLE t (row INTEGER PRIMARY KEY{fields}); BEGIN"
        ))?;
        let mut insert = db.prepare(&format!("INSERT INTO t VALUES (?{})", ", ?".repeat(self.fields.len())))?;
        for row in 0..rows {
            if row % STEPS == 0 {
                context.check()?;
            }
            let cells = self.fields.iter().map(|field| field(row));
            insert.execute(params_from_iter([Sql::Integer(row as i64)].into_iter().chain(cells)))?;
        }
        drop(insert);
        db.execute_batch("COMMIT; PRAGMA query_only = ON")?;
        let watched = context.clone();
        db.progress_handler(STEPS as i32, Some(move || watched.check().is_err()))?;
        Ok(Loaded { db, parameters: self.parameters, context: context.clone() })
    }
}

impl Loaded {
    pub fn rows<T>(&self, sql: &str, read: impl FnMut(&Row) -> rusqlite::Result<T>) -> Result<Vec<T>> {
        let mut statement = self.db.prepare(sql)?;
        let parameters = params_from_iter(&self.parameters[..statement.parameter_count()]);
        let rows: rusqlite::Result<_> = statement.query_map(parameters, read)?.collect();
        self.context.check()?;
        Ok(rows?)
    }
}

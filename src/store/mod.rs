//! SQLite, which holds all of kb's data. Each file here has the queries of a few tables.

pub mod accounts;
pub mod audit;
mod blocks;
pub mod builds;
pub mod change;
pub mod conversations;
pub mod documents;
pub mod erasure;
pub mod grids;
pub mod history;
mod migrations;
pub mod offers;
pub mod passages;
pub mod preferences;
pub mod ratings;
pub mod recognised;
pub mod reminders;
pub mod restrictions;
pub mod runs;
pub mod selection;
pub mod sources;
pub mod tokens;
pub mod undo;
pub mod uploads;
pub mod users;
mod vacuum;
pub mod vectors;
pub mod vocabulary;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, Params, Row, Transaction, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, ErrorKind, Result};
use crate::system::disk::create_private_folder;
use crate::system::real_path;

const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

type Work<'a> = Box<dyn FnOnce(&Db) -> Result<()> + 'a>;

/// A cheap handle on the database, shared between threads. Other processes may use it at once.
#[derive(Clone)]
pub struct Store {
    path: Arc<PathBuf>,
    /// The real path of the data folder.
    folder: Arc<Path>,
    idle: Arc<Mutex<Vec<Db>>>,
    /// Threads queue here, because SQLite's own wait is a slow poll.
    writing: Arc<Mutex<()>>,
}

/// A connection that knows where its data folder is now.
pub struct Db {
    connection: Connection,
    folder: Arc<Path>,
}

impl Deref for Db {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl Db {
    /// A path as it is stored. One inside the data folder is relative to that, so that the folder can move.
    fn stored(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder).map_or_else(|_| path.to_string_lossy().into_owned(), real_path::with_slashes)
    }

    /// The reverse of [`Self::stored`], for a column of a row.
    fn path_in(&self, row: &Row, column: usize) -> rusqlite::Result<PathBuf> {
        Ok(self.folder.join(row.get_ref(column)?.as_str()?))
    }
}

impl Store {
    pub fn open(data_dir: &Path) -> Result<Self> {
        create_private_folder(data_dir)?;
        let (path, folder) = (Arc::new(data_dir.join("kb.sqlite")), real_path::locate(data_dir).into());
        let store = Self { path, folder, idle: Arc::default(), writing: Arc::default() };
        store.migrate().map_err(|error| Error::new(error.kind, format!("{}: {error}", store.path.display())))?;
        Ok(store)
    }

    /// The real path of the data folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Runs `work` on one unchanging snapshot. Writers never block it.
    pub fn read<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Runs `work` in a transaction that commits only if it succeeds. Do not nest it.
    pub fn write<T>(&self, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        // This lock tells a background vacuum to give way. If it cannot be taken, as on a full disk, the write still
        // goes ahead.
        let _announced = self.writers();
        let _lock = self.writing.lock();
        self.transact(TransactionBehavior::Immediate, work)
    }

    /// The first fault that SQLite's own check finds, if any.
    pub fn damage(&self) -> Result<Option<String>> {
        let verdict: String = self.read(|db| Ok(db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?))?;
        Ok(Some(verdict).filter(|verdict| verdict != "ok"))
    }

    fn transact<T>(&self, behavior: TransactionBehavior, work: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        let mut value = None;
        self.run_transaction(behavior, Box::new(|db| work(db).map(|output| value = Some(output))))?;
        value.ok_or_else(|| Error::internal("a transaction gave no result"))
    }

    /// This is not generic, so that it is compiled once and not for every query.
    fn run_transaction(&self, behavior: TransactionBehavior, work: Work) -> Result<()> {
        let idle = self.idle.lock().pop();
        let db = idle.map_or_else(|| self.connect(), Ok)?;
        let result = (|| {
            let transaction = Transaction::new_unchecked(&db, behavior)?;
            work(&db)?;
            Ok(transaction.commit()?)
        })();
        self.idle.lock().push(db);
        result
    }

    fn connect(&self) -> Result<Db> {
        let connection = Connection::open(&*self.path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(64);
        connection.execute_batch(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;
             PRAGMA journal_size_limit = 16777216;",
        )?;
        Ok(Db { connection, folder: self.folder.clone() })
    }
}

fn rows<T>(
    db: &Connection,
    sql: &str,
    parameters: impl Params,
    read: impl FnMut(&Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(parameters, read)?.collect::<Result<_, _>>()?)
}

/// A time that is stored as Unix seconds.
fn seconds_in(row: &Row, column: usize) -> rusqlite::Result<Option<Timestamp>> {
    Ok(row.get::<_, Option<i64>>(column)?.map(|seconds| Timestamp::from_second(seconds).unwrap_or_default()))
}

/// Stores a typed value in a text column.
pub struct Json<T>(pub T);

impl<T: Serialize> rusqlite::ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<rusqlite::types::ToSqlOutput<'_>> {
        serde_json::to_string(&self.0)
            .map(Into::into)
            .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> rusqlite::types::FromSql for Json<T> {
    fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
        serde_json::from_slice(value.as_bytes()?)
            .map(Json)
            .map_err(|error| rusqlite::types::FromSqlError::Other(error.into()))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => {
                Self::new(ErrorKind::DiskFull, "the disk is full; free some space and run this again")
            }
            Some(ErrorCode::SystemIoFailure) => {
                Self::internal("cannot write to the data folder; check that its disk has space, then run this again")
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                Self::unavailable("another kb process kept the data folder busy; try again")
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::internal("the database is damaged; restore it from a backup, or move it away and ingest again")
            }
            Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly) => Self::internal(
                "cannot open the database for writing; check the permissions, or choose another --data-dir",
            ),
            _ => Self::internal(format!("database error: {error}")),
        }
    }
}

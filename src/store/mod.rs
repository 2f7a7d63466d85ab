//! SQLite, the truth about everything kb holds. Each file here owns the queries of a few tables.

pub mod builds;
pub mod change;
pub mod conversations;
pub mod documents;
pub mod offers;
pub mod passages;
pub mod preferences;
pub mod ratings;
pub mod recognised;
pub mod reminders;
pub mod runs;
pub mod selection;
pub mod sources;
pub mod tokens;
pub mod undo;
pub mod uploads;
pub mod vectors;
pub mod vocabulary;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, Params, Row, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::disk::create_private_folder;
use crate::error::{Error, ErrorKind, Result};

/// The stored format's version is the number of these that have run.
const MIGRATIONS: &[&str] = &[
    include_str!("../../migrations/001_documents.sql"),
    include_str!("../../migrations/002_reminders.sql"),
    include_str!("../../migrations/003_conversations.sql"),
    include_str!("../../migrations/004_tokens.sql"),
    include_str!("../../migrations/005_undo.sql"),
    include_str!("../../migrations/006_tags_and_tables.sql"),
    include_str!("../../migrations/007_ocr.sql"),
    include_str!("../../migrations/008_ratings.sql"),
    include_str!("../../migrations/009_lanes.sql"),
    include_str!("../../migrations/010_offers.sql"),
];

const QUICKLY_REWRITTEN_BYTES: u64 = 32 << 20;
const BUSY_TIMEOUT: Duration = Duration::from_secs(60);

/// A cheap handle on the database, shared between threads. Other processes may use it at once.
#[derive(Clone)]
pub struct Store {
    path: Arc<PathBuf>,
    idle: Arc<Mutex<Vec<Connection>>>,
    /// Threads queue here, because SQLite's own wait is a slow poll.
    writing: Arc<Mutex<()>>,
}

impl Store {
    pub fn open(data_dir: &Path) -> Result<Self> {
        create_private_folder(data_dir)?;
        let store = Self { path: Arc::new(data_dir.join("kb.sqlite")), idle: Arc::default(), writing: Arc::default() };
        store.migrate().map_err(|error| Error::new(error.kind, format!("{}: {error}", store.path.display())))?;
        Ok(store)
    }

    /// Runs `work` on one unchanging snapshot. Writers never block it.
    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    /// Runs `work` in a transaction that commits only if it succeeds. Do not nest it.
    pub fn write<T>(&self, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let _turn = self.writing.lock();
        self.transact(TransactionBehavior::Immediate, work)
    }

    /// Clears away what is left of deleted rows, as far as that is quick.
    pub fn forget_deleted(&self) -> Result<()> {
        self.sweep(self.path.metadata().is_ok_and(|file| file.len() <= QUICKLY_REWRITTEN_BYTES))
    }

    /// The same in full, which takes as long as copying the database.
    pub fn erase_deleted(&self) -> Result<()> {
        self.sweep(true)
    }

    /// SQLite overwrites a deleted row, but not its copies in the log, nor those that splitting a page left behind.
    fn sweep(&self, rewrite: bool) -> Result<()> {
        let _turn = self.writing.lock();
        let connection = self.connect()?;
        // A full disk must not stop a removal.
        if rewrite && let Err(error) = connection.execute_batch("VACUUM") {
            tracing::warn!("scraps of deleted text may remain until `kb reindex`: {}", Error::from(error));
        }
        // Every other write waits while this does.
        connection.busy_timeout(Duration::from_millis(500))?;
        Ok(connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }

    /// The first fault that SQLite's own check finds, if any.
    pub fn damage(&self) -> Result<Option<String>> {
        let verdict: String = self.read(|db| Ok(db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?))?;
        Ok(Some(verdict).filter(|verdict| verdict != "ok"))
    }

    fn transact<T>(&self, behavior: TransactionBehavior, work: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let idle = self.idle.lock().pop();
        let mut connection = idle.map_or_else(|| self.connect(), Ok)?;
        let result = (|| {
            let transaction = connection.transaction_with_behavior(behavior)?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        })();
        self.idle.lock().push(connection);
        result
    }

    fn connect(&self) -> Result<Connection> {
        let connection = Connection::open(&*self.path)?;
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(64);
        connection.execute_batch(
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;
             PRAGMA journal_size_limit = 16777216;",
        )?;
        Ok(connection)
    }

    fn migrate(&self) -> Result<()> {
        let version = |connection: &Connection| -> Result<usize> {
            Ok(connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize)
        };
        // A backup tool may have saved the database without its log mode, in which readers block writers.
        let is_current = |connection: &Connection| {
            let mode: String = connection.pragma_query_value(None, "journal_mode", |row| row.get(0))?;
            Ok(version(connection)? == MIGRATIONS.len() && mode == "wal")
        };
        if self.read(is_current)? {
            return Ok(());
        }
        // Two first runs at once would otherwise both start from the same version.
        let lock_path = self.path.with_extension("lock");
        let _lock = std::fs::File::create(&lock_path)
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|error| Error::io("lock", &lock_path, error))?;
        let mut connection = self.connect()?;
        let found = version(&connection)?;
        if found > MIGRATIONS.len() {
            let message = format!(
                "a newer kb wrote this (format {found}; this one reads up to {}); upgrade kb",
                MIGRATIONS.len()
            );
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        connection.execute_batch("PRAGMA journal_mode = WAL")?;
        let steps = MIGRATIONS.iter().map(|sql| rusqlite_migration::M::up(sql)).collect();
        rusqlite_migration::Migrations::new(steps).to_latest(&mut connection).map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Error::internal(format!("cannot upgrade the stored format: {other}")),
        })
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

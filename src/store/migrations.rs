//! Brings the database of an earlier kb up to the present format, in one transaction.

mod blocks;
mod fingerprints_and_terms;
mod relative_origins;

use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, Transaction};
use rusqlite_migration::M;

use self::Migration::{Code, Sql};
use super::{Db, Store};
use crate::error::{Error, Result};
use crate::system::disk::make_private_file;

/// The stored format's version is the number of these that have run.
const MIGRATIONS: &[Migration] = &[
    Sql(include_str!("../../migrations/001_documents.sql")),
    Sql(include_str!("../../migrations/002_reminders.sql")),
    Sql(include_str!("../../migrations/003_conversations.sql")),
    Sql(include_str!("../../migrations/004_tokens.sql")),
    Sql(include_str!("../../migrations/005_undo.sql")),
    Sql(include_str!("../../migrations/006_tags_and_tables.sql")),
    Sql(include_str!("../../migrations/007_ocr.sql")),
    Sql(include_str!("../../migrations/008_ratings.sql")),
    Sql(include_str!("../../migrations/009_lanes.sql")),
    Sql(include_str!("../../migrations/010_offers.sql")),
    Code(relative_origins::run),
    Sql(include_str!("../../migrations/012_threads.sql")),
    Code(fingerprints_and_terms::run),
    Sql(include_str!("../../migrations/014_erasure.sql")),
    Code(blocks::run),
    Sql(include_str!("../../migrations/016_access.sql")),
    Sql(include_str!("../../migrations/017_grids.sql")),
];

enum Migration {
    Sql(&'static str),
    /// For what SQL cannot do. It is also given the real path of the data folder.
    Code(fn(&Connection, &Path) -> rusqlite::Result<()>),
}

impl Migration {
    fn step(&self, data_dir: Arc<Path>) -> M<'static> {
        match *self {
            Sql(sql) => M::up(sql),
            Code(run) => M::up_with_hook("", move |db: &Transaction| Ok(run(db, &data_dir)?)),
        }
    }
}

impl Store {
    /// Creates the database, if there is none.
    pub(super) fn migrate(&self) -> Result<()> {
        make_private_file(&self.path);
        let version = |connection: &Connection| -> Result<usize> {
            Ok(connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize)
        };
        // A backup tool may have saved the database without its log mode, in which readers block writers.
        let is_current = |connection: &Db| {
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
        let mut connection = self.connect()?.connection;
        let found = version(&connection)?;
        if found > MIGRATIONS.len() {
            let message = format!(
                "a newer kb wrote this (format {found}; this one reads up to {}); upgrade kb",
                MIGRATIONS.len()
            );
            return Err(Error::conflict(message));
        }
        connection.execute_batch("PRAGMA journal_mode = WAL")?;
        let steps = MIGRATIONS.iter().map(|migration| migration.step(self.folder.clone())).collect();
        rusqlite_migration::Migrations::new(steps).to_latest(&mut connection).map_err(|error| match error {
            rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
            other => Error::internal(format!("cannot upgrade the stored format: {other}")),
        })
    }
}

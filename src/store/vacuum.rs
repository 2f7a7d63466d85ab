//! Clears away what is left of deleted rows. SQLite overwrites a deleted row, but not its copies in the
//! write-ahead log, nor those that splitting a page left behind. Only rewriting the file removes those.

use std::time::Duration;

use rusqlite::ErrorCode;

use super::Store;
use super::erasure::{self, Step};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::system::lock::SharedLock;

const MAX_QUICK_VACUUM_BYTES: u64 = 32 << 20;
/// For this long, a vacuum stops whenever a write arrives. After that the writes wait, or a busy server would never
/// finish erasing.
const YIELD_SECONDS: i64 = 600;
const PROGRESS_INSTRUCTIONS: i32 = 2000;
/// Every write waits while a checkpoint waits for readers.
const MAX_CHECKPOINT_WAIT: Duration = Duration::from_millis(500);

impl Store {
    /// Vacuums a small database. A large one only has its log emptied, and is left for [`Self::vacuum_in_background`].
    pub fn vacuum_if_quick(&self) -> Result<()> {
        match self.path.metadata() {
            Ok(file) if file.len() <= MAX_QUICK_VACUUM_BYTES => self.vacuum(),
            _ => self.empty_log().map(drop),
        }
    }

    /// Takes as long as copying the database. A full disk only puts it off.
    pub fn vacuum(&self) -> Result<()> {
        let _lock = self.writing.lock();
        self.rewrite(|| false).or_else(|error| {
            tracing::warn!("scraps of deleted text remain in the database for now: {error}");
            self.empty_log().map(drop)
        })
    }

    /// Rewrites the database if an erasure waits for that. When it gives way to a write, the step stays queued.
    pub fn vacuum_in_background(&self, context: &Context) -> Result<()> {
        let Some(queued) = self.read(|db| erasure::queued(db, Step::Database))?.pop() else { return Ok(()) };
        let (writers, cancellation) = (self.writers()?, context.cancellation.clone());
        let yields = queued.seconds_waited < YIELD_SECONDS;
        self.rewrite(move || cancellation.is_cancelled() || (yields && !writers.is_alone()))
    }

    /// A shared lock that every write in any process holds, from before it asks SQLite for the write lock.
    pub(super) fn writers(&self) -> Result<SharedLock> {
        SharedLock::take(&self.path.with_extension("writers"))
    }

    fn rewrite(&self, must_stop: impl FnMut() -> bool + Send + 'static) -> Result<()> {
        let (queued, mut db) = (self.read(|db| erasure::queued(db, Step::Database))?, self.connect()?);
        db.connection.progress_handler(PROGRESS_INSTRUCTIONS, Some(must_stop))?;
        match db.execute_batch("VACUUM") {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::OperationInterrupted) => Ok(()),
            Ok(()) if self.empty_log()? => queued.iter().try_for_each(|it| erasure::finish(&self.connect()?, it)),
            outcome => outcome.map_err(Error::from),
        }
    }

    /// Truncates the write-ahead log, and returns whether that worked. It fails while a reader still needs the log.
    fn empty_log(&self) -> Result<bool> {
        let db = self.connect()?;
        db.busy_timeout(MAX_CHECKPOINT_WAIT)?;
        // The passive checkpoint does the copying without blocking writes.
        db.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?;
        Ok(!db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0))?)
    }
}

//! The process that has a shard open. It applies the work that writers leave in SQLite, and
//! builds the shard anew from there whenever it is lost, damaged or bloated.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::batches;
use super::call::Call;
use super::checkpoint::Checkpoint;
use crate::context::{Context, POLL_INTERVAL};
use crate::error::{Error, ErrorKind, Result};
use crate::index::{Edge, Hit, Index};
use crate::store::Store;
use crate::store::builds::{self, Build};
use crate::system::disk::{check_space, create_private_folder};

/// Edge keeps every write in its log. Each passage is written twice, for its terms and for its
/// vector, so writes beyond this many per passage are mostly dead weight.
const WRITES_PER_PASSAGE: usize = 3;
const WRITES_ALWAYS_TOLERATED: usize = 1000;
/// Adding terms slows down quadratically until the new points are packed.
const WRITES_BETWEEN_PACKING: usize = 4096;

struct Shard {
    name: String,
    edge: Edge,
}

pub struct ShardHost {
    store: Store,
    build: i64,
    folder: PathBuf,
    shard: RwLock<Option<Arc<Shard>>>,
    /// Held for all that changes the shard; searches go on beside it.
    writing: Mutex<Writing>,
    /// Of the work that no caller waits for.
    background: Context,
}

#[derive(Default)]
struct Writing {
    unpacked: usize,
    closed: bool,
}

impl Writing {
    fn check_open(&self) -> Result<()> {
        if self.closed { Err(Error::new(ErrorKind::Cancelled, "the index is closing")) } else { Ok(()) }
    }
}

impl ShardHost {
    pub fn new(store: Store, build: &Build, folder: PathBuf) -> Self {
        let background = Context::local(&build.collection);
        Self { store, build: build.id, folder, shard: RwLock::default(), writing: Mutex::default(), background }
    }

    /// A search waits for no write: its caller reads from SQLite what the shard still lacks.
    pub fn handle(self: &Arc<Self>, context: &Context, call: &Call) -> Result<Vec<Hit>> {
        self.twice_if_damaged(|| match call {
            Call::Search(query) => {
                let shard = self.shard(context)?;
                if self.store.read(|db| builds::has_changed_documents(db, self.build))? {
                    self.catch_up_aside(false);
                }
                shard.edge.candidates(context, query)
            }
            Call::CatchUp { then_settle } => {
                self.shard(context)?;
                self.catch_up_aside(*then_settle);
                Ok(Vec::new())
            }
            Call::Settle => self.catch_up(context, &mut *context.lock(&self.writing)?, true).map(|()| Vec::new()),
            Call::Rebuild => {
                let mut writing = context.lock(&self.writing)?;
                writing.check_open()?;
                writing.unpacked = 0;
                self.rebuild(context, true).map(|_| Vec::new())
            }
        })
    }

    /// Waits for a write under way, and refuses later ones. The shard stays open until the result is dropped.
    pub fn close(&self) -> impl Sized + use<> {
        self.background.cancellation.cancel();
        self.writing.lock().closed = true;
        self.shard.write().take()
    }

    fn twice_if_damaged<T>(&self, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        match attempt() {
            Err(error) if error.kind == ErrorKind::Internal => {
                tracing::debug!("opening the index again after: {error}");
                self.shard.write().take();
                attempt()
            }
            outcome => outcome,
        }
    }

    /// Whoever opens it also applies what an earlier process left, if the disk has room.
    fn shard(&self, context: &Context) -> Result<Arc<Shard>> {
        loop {
            if let Some(shard) = self.shard.read().clone() {
                return Ok(shard);
            }
            if let Some(mut writing) = self.writing.try_lock_for(POLL_INTERVAL)
                && let Err(error) = self.catch_up(context, &mut writing, false)
                && (error.kind != ErrorKind::DiskFull || self.shard.read().is_none())
            {
                return Err(error);
            }
            context.check()?;
        }
    }

    fn catch_up_aside(self: &Arc<Self>, then_settle: bool) {
        if self.writing.is_locked() {
            return;
        }
        let host = self.clone();
        std::thread::spawn(move || {
            let Some(mut writing) = host.writing.try_lock() else { return };
            // The work stays queued, and the next ingest reports what stops it.
            if let Err(error) = host.twice_if_damaged(|| host.catch_up(&host.background, &mut writing, then_settle)) {
                tracing::debug!("the index stays behind: {error}");
            }
        });
    }

    fn current_build(&self) -> Result<Build> {
        self.store.read(|db| builds::current(db, self.build))
    }

    fn catch_up(&self, context: &Context, writing: &mut Writing, then_settle: bool) -> Result<()> {
        writing.check_open()?;
        let (shard, mut build) = (self.open(context)?, self.current_build()?);
        let until = self.store.read(builds::last_work)?;
        // A write would vouch for whatever it finds.
        if (then_settle || until > build.applied) && Checkpoint::read(&self.folder).is_none() {
            return Err(Error::internal("the index's files have changed"));
        }
        while let Some(batch) = self.store.read(|db| batches::waiting(db, &build, 0, until))? {
            context.check()?;
            check_space(&self.folder)?;
            let written = batch.points.len() + batch.deleted.len();
            Checkpoint::remove(&self.folder)?;
            shard.edge.write(context, batch.points, &batch.deleted)?;
            Checkpoint::write(&self.folder, &shard.name, batch.last, false)?;
            build.writes += written;
            writing.unpacked += written;
            self.store.write(|db| builds::finish_work(db, self.build, batch.last, build.writes))?;
            if writing.unpacked >= WRITES_BETWEEN_PACKING {
                self.pack(&shard, writing, false)?;
            }
        }
        if !then_settle {
            return Ok(());
        }
        let is_bloated = build.writes > build.passages * WRITES_PER_PASSAGE + WRITES_ALWAYS_TOLERATED;
        self.pack(&*if is_bloated { self.rebuild(context, false)? } else { shard }, writing, true)
    }

    fn pack(&self, shard: &Shard, writing: &mut Writing, settle: bool) -> Result<()> {
        check_space(&self.folder)?;
        Checkpoint::remove(&self.folder)?;
        shard.edge.optimize(settle)?;
        writing.unpacked = 0;
        Checkpoint::write(&self.folder, &shard.name, self.current_build()?.applied, settle)
    }

    fn open(&self, context: &Context) -> Result<Arc<Shard>> {
        if let Some(shard) = self.shard.read().clone() {
            return Ok(shard);
        }
        let (build, last_work) = (self.current_build()?, self.store.read(builds::last_work)?);
        // Outside this range, the database or the shard was restored from a backup without the other.
        let checkpoint = Checkpoint::read(&self.folder)
            .filter(|checkpoint| (build.applied..=last_work).contains(&checkpoint.applied));
        if let Some(checkpoint) = checkpoint
            && let Ok(edge) = Edge::load(&self.folder.join(&checkpoint.shard))
            && self.holds_every_passage(context, &edge)?
        {
            Checkpoint::write(&self.folder, &checkpoint.shard, checkpoint.applied, checkpoint.settled)?;
            return Ok(self.shard.write().insert(Arc::new(Shard { name: checkpoint.shard, edge })).clone());
        }
        if Checkpoint::is_broken(&self.folder) {
            tracing::warn!(
                "something else cut short or changed the index's files, which ends a running kb with SIGBUS; \
                 rebuilding it from the stored passages"
            );
        } else if build.applied > 0 {
            tracing::warn!("the index is missing, damaged or out of date; rebuilding it from the stored passages");
        }
        self.rebuild(context, false)
    }

    fn holds_every_passage(&self, context: &Context, edge: &Edge) -> Result<bool> {
        let count = edge.count(context)?;
        self.store.read(|db| {
            Ok(builds::has_changed_documents(db, self.build)?
                || builds::get(db, self.build)?.is_none_or(|build| build.passages == count))
        })
    }

    /// Fills a new shard beside the old one, which answers searches until the switch.
    fn rebuild(&self, context: &Context, settle: bool) -> Result<Arc<Shard>> {
        let in_use = self.shard.read().as_ref().map(|shard| shard.name.clone());
        let kept = in_use.or_else(|| Checkpoint::read(&self.folder).map(|checkpoint| checkpoint.shard));
        self.discard_all_but(kept.as_deref());
        create_private_folder(&self.folder)?;
        check_space(&self.folder)?;
        let build = self.current_build()?;
        let name = uuid::Uuid::new_v4().simple().to_string();
        let edge = Edge::create(&self.folder.join(&name), build.model.as_ref().map(|model| model.dimension))?;
        let (applied, written) = self.store.read(|db| {
            let (mut after, mut written) = (0, 0);
            while let Some(batch) = batches::everything(db, &build, after)? {
                context.check()?;
                check_space(&self.folder)?;
                (after, written) = (batch.last, written + batch.points.len());
                edge.write(context, batch.points, &[])?;
                if written % WRITES_BETWEEN_PACKING == 0 {
                    edge.optimize(false)?;
                }
            }
            Ok((builds::last_work(db)?, written))
        })?;
        if settle {
            edge.optimize(true)?;
        }
        Checkpoint::write(&self.folder, &name, applied, settle)?;
        self.store.write(|db| builds::finish_work(db, self.build, applied, written))?;
        let shard = self.shard.write().insert(Arc::new(Shard { name, edge })).clone();
        self.discard_all_but(Some(&shard.name));
        Ok(shard)
    }

    fn discard_all_but(&self, kept: Option<&str>) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry.path().is_dir() && entry.file_name().to_str() != kept {
                // What cannot go now goes at the next rebuild.
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

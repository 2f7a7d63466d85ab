//! The process that has a shard open. It applies the work that writers leave in SQLite, and
//! builds the shard anew from there whenever it is lost, damaged or bloated.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::feed;
use super::indexes::Call;
use super::seal::Seal;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::index::{Edge, Hit, Index};
use crate::store::Store;
use crate::store::builds::{self, Build};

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

pub struct Holder {
    store: Store,
    build: i64,
    folder: PathBuf,
    shard: RwLock<Option<Arc<Shard>>>,
    /// Held for all that changes the shard; searches go on beside it.
    writing: Mutex<Writing>,
}

#[derive(Default)]
struct Writing {
    unpacked: usize,
    closed: bool,
}

impl Holder {
    pub fn new(store: Store, build: &Build, folder: PathBuf) -> Self {
        Self { store, build: build.id, folder, shard: RwLock::default(), writing: Mutex::default() }
    }

    pub fn handle(&self, context: &Context, call: &Call) -> Result<Vec<Hit>> {
        match self.attempt(context, call) {
            Err(error) if error.kind == ErrorKind::Internal => {
                tracing::debug!("opening the index again after: {error}");
                self.shard.write().take();
                self.attempt(context, call)
            }
            outcome => outcome,
        }
    }

    /// Waits for a write under way, and refuses later ones.
    pub fn close(&self) {
        self.writing.lock().closed = true;
        self.shard.write().take();
    }

    fn attempt(&self, context: &Context, call: &Call) -> Result<Vec<Hit>> {
        let (urgent, all) =
            self.store.read(|db| Ok((builds::last_urgent_work(db, self.build)?, builds::last_work(db)?)))?;
        let Call::Search(probe) = call else {
            let mut writing = context.lock(&self.writing)?;
            self.apply(context, &mut writing, all)?;
            self.optimize(context, &mut writing, matches!(call, Call::Settle))?;
            return Ok(Vec::new());
        };
        // A search waits for passages that were added or removed, but not for vectors.
        let open = self.shard.read().clone();
        let shard = match open {
            Some(shard) if urgent.is_none() => shard,
            _ => self.apply(context, &mut *context.lock(&self.writing)?, all)?,
        };
        shard.edge.candidates(context, probe)
    }

    fn current_build(&self) -> Result<Build> {
        self.store.read(|db| builds::current(db, self.build))
    }

    fn apply(&self, context: &Context, writing: &mut Writing, until: i64) -> Result<Arc<Shard>> {
        if writing.closed {
            return Err(Error::new(ErrorKind::Cancelled, "the index is closing"));
        }
        let shard = self.open(context)?;
        let mut build = self.current_build()?;
        while let Some(batch) = self.store.read(|db| feed::waiting(db, &build, 0, until))? {
            context.check()?;
            check_space(&self.folder)?;
            let written = batch.points.len() + batch.deleted.len();
            Seal::remove(&self.folder)?;
            shard.edge.write(context, batch.points, &batch.deleted)?;
            Seal::write(&self.folder, &shard.name, batch.last, false)?;
            build.writes += written;
            writing.unpacked += written;
            self.store.write(|db| builds::finish_work(db, self.build, batch.last, build.writes))?;
        }
        Ok(shard)
    }

    fn optimize(&self, context: &Context, writing: &mut Writing, settle: bool) -> Result<()> {
        let build = self.current_build()?;
        let shard = if settle && build.writes > build.passages * WRITES_PER_PASSAGE + WRITES_ALWAYS_TOLERATED {
            self.rebuild(context)?
        } else {
            self.open(context)?
        };
        if settle || writing.unpacked >= WRITES_BETWEEN_PACKING {
            check_space(&self.folder)?;
            Seal::remove(&self.folder)?;
            shard.edge.optimize(settle)?;
            Seal::write(&self.folder, &shard.name, self.current_build()?.applied, settle)?;
            writing.unpacked = 0;
        }
        Ok(())
    }

    fn open(&self, context: &Context) -> Result<Arc<Shard>> {
        if let Some(shard) = self.shard.read().clone() {
            return Ok(shard);
        }
        let (build, last_work) = (self.current_build()?, self.store.read(builds::last_work)?);
        // Outside this range, the database or the shard was restored from a backup without the other.
        let seal = Seal::read(&self.folder).filter(|seal| (build.applied..=last_work).contains(&seal.applied));
        if let Some(seal) = seal
            && let Ok(edge) = Edge::load(&self.folder.join(&seal.shard))
            && self.holds_every_passage(context, &edge)?
        {
            Seal::write(&self.folder, &seal.shard, seal.applied, seal.settled)?;
            return Ok(self.shard.write().insert(Arc::new(Shard { name: seal.shard, edge })).clone());
        }
        if build.applied > 0 {
            tracing::warn!("the index is missing, damaged or out of date; rebuilding it from the stored passages");
        }
        self.rebuild(context)
    }

    fn holds_every_passage(&self, context: &Context, edge: &Edge) -> Result<bool> {
        let count = edge.count(context)?;
        self.store.read(|db| {
            Ok(builds::last_urgent_work(db, self.build)?.is_some()
                || builds::get(db, self.build)?.is_none_or(|build| build.passages == count))
        })
    }

    /// Fills a new shard beside the old one, which answers searches until the switch.
    fn rebuild(&self, context: &Context) -> Result<Arc<Shard>> {
        let in_use = self.shard.read().as_ref().map(|shard| shard.name.clone());
        self.discard_all_but(in_use.as_deref());
        fs::create_dir_all(&self.folder).map_err(|error| Error::io("create", &self.folder, error))?;
        check_space(&self.folder)?;
        let build = self.current_build()?;
        let name = uuid::Uuid::new_v4().simple().to_string();
        let edge = Edge::create(&self.folder.join(&name), build.model.as_ref().map(|model| model.dimension))?;
        let (applied, written) = self.store.read(|db| {
            let (mut after, mut written) = (0, 0);
            while let Some(batch) = feed::everything(db, &build, after)? {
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
        Seal::write(&self.folder, &name, applied, false)?;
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

/// Edge writes through mapped files, where a full disk ends the process instead of failing the call.
#[cfg(unix)]
fn check_space(folder: &Path) -> Result<()> {
    const HEADROOM: u64 = 64 << 20;
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_bavail * disk.f_frsize < HEADROOM => Err(Error::unavailable(
            "the disk is full (the index needs 64 MB free); free some space and run this again, nothing was lost",
        )),
        _ => Ok(()),
    }
}

#[cfg(not(unix))]
fn check_space(_: &Path) -> Result<()> {
    Ok(())
}

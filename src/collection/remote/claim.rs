//! Which machine writes a collection, and how another takes its place.

use super::Remote;
use super::format::{self, Machine};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::store::builds::{self, Build};
use crate::store::{passages, sources, vectors};
use crate::system::real_path;

const VECTORS_PER_COMMIT: u32 = 1024;

impl Remote {
    /// Fails unless this machine writes the collection, or none does.
    pub fn check_writable(&self, context: &Context) -> Result<()> {
        self.check_claim(context, self.writer(context)?)
    }

    fn check_claim(&self, context: &Context, writer: Option<Machine>) -> Result<()> {
        let (name, live, own) = (&context.collection, self.live(context)?, self.machine()?);
        if let Some(twin) = writer.as_ref().filter(|writer| writer.id == own.id && !writer.is_at(&own)) {
            // A folder that has only moved holds all that was published.
            let published = self.live_manifest(context)?.map(|manifest| (Some(manifest.index), manifest.revision));
            if published.is_some() && published != live.as_ref().map(|build| (build.published.clone(), build.applied)) {
                return Err(written_by_twin(name, twin));
            }
        }
        let message = match (writer.filter(|writer| writer.id != own.id), live.map(|build| build.is_copy)) {
            (None, None | Some(false)) => return Ok(()),
            (Some(Machine { host, .. }), Some(false)) => format!(
                "another data folder, on {host}, writes the server's collection {name:?}, and this one holds its own \
                 documents under that name; use another --collection, or an empty --data-dir to read the server's"
            ),
            (writer, _) => format!(
                "this kb only reads the collection {name:?}, which another data folder{} writes; change it there, \
                 or run `kb take-over` if that one is lost",
                writer.map(|writer| format!(", on {},", writer.host)).unwrap_or_default()
            ),
        };
        Err(Error::conflict(message))
    }

    /// Makes this machine the writer if there is none, and fails if another is.
    pub(super) fn claim(&self, context: &Context) -> Result<()> {
        let (claim, writer) = (format::claim(&context.collection), self.writer(context)?);
        if writer.is_none() {
            self.check_alias(context)?;
            self.server.create_marker(context, &claim, &self.mark()?)?;
            return self.confirm_claim(context);
        }
        let is_own = writer == Some(self.machine()?);
        self.check_claim(context, writer)?;
        if is_own { Ok(()) } else { self.server.set_mark(context, &claim, &self.mark()?) }
    }

    /// Fails if another has become the writer since [`Self::claim`].
    pub(super) fn confirm_claim(&self, context: &Context) -> Result<()> {
        let own = self.machine()?;
        match self.writer(context)? {
            Some(twin) if twin.id == own.id && twin != own => Err(written_by_twin(&context.collection, &twin)),
            writer => self.check_claim(context, writer),
        }
    }

    /// Makes the server's documents and vectors this data folder's own, or has a copy of the writer's folder
    /// publish what it holds. It can be run again if it is cut short.
    pub fn take_over(&self, context: &Context) -> Result<()> {
        self.follow(context)?;
        let (name, writer) = (&context.collection, self.writer(context)?);
        let missing = || Error::not_found(format!("the server has no collection {name:?}; check --collection"));
        let (is_copy, own) = (self.live(context)?.ok_or_else(missing)?.is_copy, self.machine()?);
        match writer {
            Some(writer) if !is_copy && writer.id != own.id => {}
            Some(_) => self.server.set_mark(context, &format::claim(name), &self.mark()?)?,
            None => self.server.create_marker(context, &format::claim(name), &self.mark()?)?,
        }
        let live = || self.live(context)?.ok_or_else(missing);
        if is_copy {
            self.follow(context)?;
            self.adopt(context, &live()?)?;
        } else {
            self.confirm_claim(context)?;
            self.store.write(|db| builds::unpublish(db, live()?.id))?;
        }
        // With its unfinished indexes gone, the server itself refuses the old writer's switch to one of them.
        self.sweep_indexes(context)?;
        self.publish(context, live()?.id, true).map(drop)
    }

    fn adopt(&self, context: &Context, build: &Build) -> Result<()> {
        let _lock = self.take_lock(context)?;
        let manifest = self.live_manifest(context)?.ok_or_else(|| Error::unavailable("the collection has gone"))?;
        if build.applied == 0 && manifest.revision > 0 {
            return Err(Error::unavailable("a replica on the server lacks some documents; run this again"));
        }
        let mut after = 0;
        while let rows @ [.., last] =
            self.store.read(|db| passages::after(db, build.id, after, VECTORS_PER_COMMIT))?.as_slice()
        {
            let ids: Vec<_> = rows.iter().map(|row| row.point).collect();
            let found = self.server.points(&manifest.index).vectors(context, &ids)?;
            let mut held = rows.iter().filter_map(|row| Some((&row.hash, found.get(&row.point)?)));
            self.store.write(|db| held.try_for_each(|(hash, vector)| vectors::put(db, build, hash, vector)))?;
            after = last.key;
        }
        self.store.write(|db| {
            manifest.sources.iter().try_for_each(|source| sources::put(db, &build.collection, source))?;
            manifest.exclusions.iter().try_for_each(|it| sources::exclude(db, &build.collection, it))?;
            builds::make_own(db, build.id)
        })
    }

    /// Fails if the collection's name on the server is in use for something that kb did not create.
    pub(super) fn check_alias(&self, context: &Context) -> Result<()> {
        let alias = format::alias(&context.collection);
        match self.server.mark(context, &alias)? {
            Some(mark) if mark.is_empty() => Err(foreign(&alias)),
            _ => Ok(()),
        }
    }

    pub(super) fn mark(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.machine()?)?)
    }

    fn machine(&self) -> Result<Machine> {
        Ok(Machine {
            id: self.store.read(builds::identity)?,
            host: sysinfo::System::host_name().unwrap_or_else(|| "a machine with no name".to_owned()),
            folder: Some(real_path::locate(&self.data_dir).display().to_string()),
        })
    }

    fn writer(&self, context: &Context) -> Result<Option<Machine>> {
        let claim = format::claim(&context.collection);
        self.server
            .mark(context, &claim)?
            .map(|mark| serde_json::from_str(&mark).map_err(|_| foreign(&claim)))
            .transpose()
    }
}

fn written_by_twin(name: &str, Machine { host, folder, .. }: &Machine) -> Error {
    let place = folder.as_ref().map(|folder| format!("{folder} ")).unwrap_or_default();
    Error::conflict(format!(
        "another copy of this data folder, {place}on {host}, writes the server's collection {name:?}; \
             change it there, or run `kb take-over` to publish this one in its place"
    ))
}

fn foreign(name: &str) -> Error {
    Error::conflict(format!("the server has a {name:?} that kb did not create; use another --collection"))
}

//! Which machine writes a collection, and how another takes its place.

use super::Remote;
use super::format::{self, Machine};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::store::builds::{self, Build};
use crate::store::{passages, sources, vectors};

const VECTORS_PER_COMMIT: u32 = 1024;

impl Remote {
    /// Fails unless this machine writes the collection, or none does.
    pub fn check_writable(&self, context: &Context) -> Result<()> {
        let (name, live) = (&context.collection, self.live(context)?);
        let identity = self.store.read(builds::identity)?;
        let other = self.writer(context)?.filter(|writer| writer.id != identity);
        let message = match (other, live.map(|build| build.is_copy)) {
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
        Err(Error::new(ErrorKind::Conflict, message))
    }

    /// Makes this machine the writer if there is none, and fails if another is.
    pub(super) fn claim(&self, context: &Context) -> Result<()> {
        if self.writer(context)?.is_none() {
            self.check_alias(context)?;
            self.server.create_marker(context, &format::claim(&context.collection), &self.mark()?)?;
        }
        self.check_writable(context)
    }

    /// Makes the server's documents and vectors this data folder's own. It can be run again if it is cut short.
    pub fn take_over(&self, context: &Context) -> Result<()> {
        self.follow(context)?;
        let name = &context.collection;
        let missing = || Error::not_found(format!("the server has no collection {name:?}; check --collection"));
        if self.live(context)?.ok_or_else(missing)?.is_copy {
            let claim = format::claim(name);
            match self.writer(context)? {
                Some(_) => self.server.set_mark(context, &claim, &self.mark()?),
                None => self.server.create_marker(context, &claim, &self.mark()?),
            }?;
            self.follow(context)?;
            self.adopt(context, &self.live(context)?.ok_or_else(missing)?)?;
        }
        self.publish(context, self.live(context)?.ok_or_else(missing)?.id, true).map(drop)
    }

    fn adopt(&self, context: &Context, build: &Build) -> Result<()> {
        let _turn = self.turn(context)?;
        let manifest = self.live_manifest(context)?.ok_or_else(|| Error::unavailable("the collection has gone"))?;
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
        let host = sysinfo::System::host_name().unwrap_or_else(|| "a machine with no name".to_owned());
        Ok(serde_json::to_string(&Machine { id: self.store.read(builds::identity)?, host })?)
    }

    fn writer(&self, context: &Context) -> Result<Option<Machine>> {
        let claim = format::claim(&context.collection);
        self.server
            .mark(context, &claim)?
            .map(|mark| serde_json::from_str(&mark).map_err(|_| foreign(&claim)))
            .transpose()
    }
}

fn foreign(name: &str) -> Error {
    Error::new(
        ErrorKind::Conflict,
        format!("the server has a {name:?} that kb did not create; use another --collection"),
    )
}

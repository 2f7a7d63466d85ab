//! Copies of web sites and git repositories, kept in the data folder, where a sync reads them like any folder.

mod erasure;
mod links;
mod place;
mod removed;
mod repository;
mod site;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::place::Place;
use self::removed::Removed;
use self::site::Listed;
use crate::config::Settings;
use crate::context::Context;
use crate::document::{Address, Content, Problem};
use crate::error::Result;
use crate::system::disk::{create_private_folder, remove_if_present, write_atomically};
use crate::system::{digest, lock, real_path};

const RECORD: &str = "mirror.json";
const LISTED: &str = "listed.json";
const FILES: &str = "files";
/// Held by whoever changes the files.
const LOCK: &str = "lock";

pub struct Mirror {
    folder: PathBuf,
    pub record: Record,
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub place: Place,
    /// How often a watcher fetches it.
    pub every: Option<SignedDuration>,
    pub tried_at: Option<Timestamp>,
    /// Whether a fetch has ever brought anything.
    pub has_arrived: bool,
    /// Why the last fetch brought nothing.
    pub failure: Option<String>,
    /// What the last fetch left out.
    pub warnings: Vec<Problem>,
    commit: Option<String>,
}

/// The URL of a mirrored file, and the menu lines to leave out of it.
#[derive(Debug, Clone, Default)]
pub struct WebMetadata {
    address: Option<Address>,
    menus: Vec<u32>,
}

/// What a sync may know of a mirror's files.
pub enum Contents {
    /// Only these are documents, by their paths below the mirror.
    Site(BTreeMap<String, Listed>),
    Repository(Option<links::Links>),
}

impl Mirror {
    /// The mirrors of the context's collection.
    pub fn all(settings: &Settings, context: &Context) -> Vec<Self> {
        let folders = home(settings, context).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut all: Vec<_> =
            folders.filter_map(|folder| Some(Self { record: load(&folder.join(RECORD))?, folder })).collect();
        all.sort_by(|a, b| a.folder.cmp(&b.folder));
        all
    }

    /// The mirror of a place, which is made if there is none.
    pub fn of(settings: &Settings, context: &Context, place: Place, every: Option<SignedDuration>) -> Result<Self> {
        let folder = home(settings, context).join(digest::show(digest::id(&[place.identity().as_bytes()])));
        let (tried_at, has_arrived, failure, warnings, commit) = Default::default();
        let fresh = || Record { place: place.clone(), every, tried_at, has_arrived, failure, warnings, commit };
        let record = load(&folder.join(RECORD)).unwrap_or_else(fresh);
        let every = every.or(record.every).filter(SignedDuration::is_positive);
        let mirror = Self { record: Record { place, every, ..record }, folder };
        create_private_folder(&mirror.files())?;
        save(&mirror.folder.join(RECORD), &mirror.record).map(|()| mirror)
    }

    /// The folder that is the collection's source.
    pub fn files(&self) -> PathBuf {
        self.folder.join(FILES).join(self.record.place.folder()).components().collect()
    }

    pub fn is_due(&self, now: Timestamp) -> bool {
        let Record { every, tried_at, .. } = self.record;
        every.is_some_and(|every| tried_at.is_none_or(|then| now.duration_since(then).abs() >= every))
    }

    /// Brings the files up to date. If the site or repository fails, the error is recorded and the files stay as they
    /// were.
    pub fn fetch(
        &mut self,
        settings: &Settings,
        context: &Context,
        now: Timestamp,
        observe: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<()> {
        let turn = lock::take(context, &self.folder.join(LOCK), || ())?;
        let outcome = self.update(settings, context, now, observe);
        drop(turn);
        self.purge().and(outcome)
    }

    fn update(
        &mut self,
        settings: &Settings,
        context: &Context,
        now: Timestamp,
        observe: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<()> {
        let outcome = match &self.record.place {
            Place::Site { start } => site::crawl(settings, context, start, &self.folder, observe).map(|it| (it, None)),
            Place::Repository(repository) => {
                let held = self.record.commit.as_deref();
                repository.fetch(settings, context, &self.folder, held).map(|commit| (Vec::new(), Some(commit)))
            }
        };
        context.check()?;
        // It may have been removed, or given another interval, in the meantime.
        let Some(current) = load::<Record>(&self.folder.join(RECORD)) else { return self.delete() };
        self.record = match outcome {
            Ok((warnings, commit)) => Record { warnings, commit, failure: None, has_arrived: true, ..current },
            Err(error) => Record { warnings: Vec::new(), failure: Some(error.message), ..current },
        };
        self.record.tried_at = Some(now);
        save(&self.folder.join(RECORD), &self.record)
    }

    /// Drops those of these files and folders that are in this mirror, with every copy that it has of their text,
    /// and keeps later fetches from bringing them back. If a fetch is running, that deletes them when it ends.
    pub fn erase(&self, context: &Context, origins: &[&Path]) -> Result<()> {
        let own = self.files();
        self.exclude(context, origins.iter().copied().filter(|origin| origin.starts_with(&own) && *origin != own))
    }

    fn exclude<'a>(&self, context: &Context, paths: impl Iterator<Item = &'a Path>) -> Result<()> {
        let (root, known) = (self.folder.join(FILES), Removed::read(&self.folder));
        let below = paths.filter_map(|path| path.strip_prefix(&root).ok());
        let new: Vec<_> = below.filter(|path| !known.covers(path)).map(Path::to_owned).collect();
        if new.is_empty() {
            return Ok(());
        }
        Removed::change(context, &self.folder, |paths| paths.extend(new))?;
        self.purge()
    }

    /// Lets the next fetch bring back the erased files and folders that are no longer excluded.
    pub fn restore(&self, context: &Context, is_excluded: impl Fn(&Path) -> bool) -> Result<()> {
        let stays_out = |path: &Path| {
            let origin = self.folder.join(FILES).join(path);
            !origin.starts_with(self.files()) || is_excluded(&origin)
        };
        if Removed::read(&self.folder).0.iter().all(|path| stays_out(path)) {
            return Ok(());
        }
        let _lock = lock::take(context, &self.folder.join(LOCK), || ())?;
        repository::forget_checkout(&self.folder)?;
        Removed::change(context, &self.folder, |paths| paths.retain(|path| stays_out(path)))
    }

    /// Deletes what was erased. Whoever has the lock calls this after letting go, so nobody has to wait for it.
    fn purge(&self) -> Result<()> {
        let mut done = Removed::default();
        loop {
            let removed = Removed::read(&self.folder);
            if removed == done {
                return Ok(());
            }
            let Some(_lock) = lock::try_take(&self.folder.join(LOCK))? else { return Ok(()) };
            match self.record.place {
                Place::Site { .. } => site::purge(&self.folder)?,
                Place::Repository(_) => repository::drop_objects(&self.folder)?,
            }
            removed.0.iter().try_for_each(|path| remove_if_present(&self.folder.join(FILES).join(path)))?;
            done = removed;
        }
    }

    pub fn contents(&self) -> Contents {
        match &self.record.place {
            Place::Site { .. } => Contents::Site(load(&self.folder.join(LISTED)).unwrap_or_default()),
            Place::Repository(repository) => Contents::Repository(
                self.record.commit.as_ref().and_then(|commit| links::Links::of(repository, commit)),
            ),
        }
    }

    /// The file or folder of this mirror that an address stands for.
    pub fn file_at(&self, address: &str) -> Option<PathBuf> {
        let place = Place::parse(address, None, None).ok()??;
        match self.contents() {
            _ if place.url() == self.record.place.url() || place.identity() == self.record.place.identity() => {
                Some(self.files())
            }
            Contents::Site(listed) => {
                listed.iter().find(|(_, it)| it.url == place.url()).map(|(file, _)| self.files().join(file))
            }
            Contents::Repository(_) => None,
        }
    }

    pub fn delete(&self) -> Result<()> {
        // The record goes first, so that what an interruption leaves is not taken for a mirror.
        let _ = std::fs::remove_file(self.folder.join(RECORD));
        remove_if_present(&self.folder)
    }
}

impl Contents {
    /// Returns `None` for a file that is not a document. `below` is its path below the mirror's source.
    pub fn web(&self, below: &str) -> Option<WebMetadata> {
        match self {
            Self::Site(listed) => listed.get(below).map(|Listed { url, menus }| WebMetadata {
                address: Some(Address { url: url.clone(), line_marks: None }),
                menus: menus.clone(),
            }),
            Self::Repository(links) => {
                Some(WebMetadata { address: links.as_ref().map(|it| it.to(below)), menus: Vec::new() })
            }
        }
    }
}

impl WebMetadata {
    /// Differs when the same bytes would give another document. A repository's link is left out, or each new commit
    /// would have every file read again.
    pub fn fingerprint(&self) -> i64 {
        let page = self.address.iter().filter(|it| it.line_marks.is_none()).map(|it| &it.url);
        digest::id(&[format!("{:?} {:?}", page.collect::<Vec<_>>(), self.menus).as_bytes()])
    }

    pub fn apply(&self, content: &mut Content) {
        content.address.clone_from(&self.address);
        site::set_menus_aside(content, &self.menus);
    }
}

fn home(settings: &Settings, context: &Context) -> PathBuf {
    real_path::locate(&settings.data_dir).join("mirrors").join(&context.collection)
}

fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}

fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    write_atomically(path, &serde_json::to_vec(value)?)
}

//! The folder of models that are ready to run, and how one gets there.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::catalog::Role;
use super::download::{DownloadObserver, Hub};
use super::files::{CHECKPOINT, CONFIG, TOKENIZER};
use super::former;
use super::install::install;
use super::name::ModelName;
use super::prepared::{self, Prepared};
use super::published::Published;
use crate::context::Context;
use crate::digest;
use crate::error::{Error, ErrorKind, Result};

const FOLDER: &str = "kb";
/// Below a model's folder, until it is compiled.
const DOWNLOADS: &str = "downloads";

pub struct Shelf {
    /// The Hugging Face cache, or a folder that stands in for it.
    home: PathBuf,
    pub observer: DownloadObserver,
}

impl Shelf {
    pub fn new(models_dir: Option<PathBuf>, observer: DownloadObserver) -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let cache =
            || variable("XDG_CACHE_HOME").unwrap_or_else(|| dirs::home_dir().unwrap_or_default().join(".cache"));
        Self {
            home: models_dir.or_else(|| variable("HF_HOME")).unwrap_or_else(|| cache().join("huggingface")),
            observer,
        }
    }

    pub fn folder_in(home: &Path) -> PathBuf {
        home.join(FOLDER)
    }

    pub fn folder(&self) -> PathBuf {
        Self::folder_in(&self.home)
    }

    pub fn holds(&self, name: &ModelName) -> bool {
        Prepared::open(self.place(name)).or_else(|| self.former(name)).is_some()
    }

    pub fn prepare(&self, context: &Context, name: &ModelName, role: Role) -> Result<Prepared> {
        // A model has one place on the shelf, and what is compiled for one role gives nonsense in another.
        if name.entry().is_some_and(|entry| entry.role != role) {
            return Err(Error::invalid(format!("{name} is no embedding model; docs/models.md lists some that are")));
        }
        // Without its checkpoint, what 0.1.0 compiled was carried here for want of a network.
        let carried = || self.former(name).filter(|it| name.folder().is_none() && !it.folder.join(CHECKPOINT).exists());
        if let Some(prepared) = Prepared::open(self.place(name)).or_else(carried) {
            return Ok(prepared);
        }
        self.install(context, name, role).or_else(|error| match error.kind {
            ErrorKind::Unavailable | ErrorKind::NotFound | ErrorKind::Internal | ErrorKind::DiskFull => self.former(name).ok_or_else(|| {
                let remedy = match name.folder() {
                    Some(_) => format!("a model's folder needs {CONFIG}, {TOKENIZER}, and {CHECKPOINT} or model.onnx"),
                    None => "on a machine with no network, set embedding.models_dir to a folder made by `kb models fetch --to DIR`".to_owned(),
                };
                Error::unavailable(format!("cannot get the model {name} ({error}); {remedy}"))
            }),
            _ => Err(error),
        })
    }

    /// An embedding model as 0.1.0 used it, if it did.
    pub fn prepare_as_formerly(&self, context: &Context, name: &ModelName) -> Result<Prepared> {
        let mut prepared = match self.prepare(context, name, Role::Embedding) {
            // It ran some models that are now refused.
            Err(error) if error.kind == ErrorKind::Invalid => self.former(name).ok_or(error)?,
            other => other?,
        };
        if let Some(former) = prepared.record.former.take() {
            prepared.record.identity = former;
        }
        Ok(prepared)
    }

    fn place(&self, name: &ModelName) -> PathBuf {
        match name.folder() {
            Some(_) => self.place_of_folder(&[name.as_str().as_bytes()]),
            None => self.folder().join(name.as_str().replace('/', "--")),
        }
    }

    fn place_of_folder(&self, key: &[&[u8]]) -> PathBuf {
        self.folder().join(format!("folder-{}", digest::show(digest::id(key))))
    }

    fn former(&self, name: &ModelName) -> Option<Prepared> {
        former::open(match name.folder() {
            Some(folder) => {
                self.place_of_folder(&[name.as_str().as_bytes(), prepared::stamp(&folder.join(CHECKPOINT))?.as_bytes()])
            }
            None => self.place(name),
        })
    }

    /// Where 0.1.0, or another program that shares the cache, may have downloaded the model.
    fn earlier_downloads(&self, name: &ModelName) -> Vec<PathBuf> {
        let repository = self.home.join("hub").join(format!("models--{}", name.as_str().replace('/', "--")));
        let revision = fs::read_to_string(repository.join("refs/main"));
        let snapshot = revision.map(|revision| repository.join("snapshots").join(revision.trim()));
        let is_whole = |folder: &PathBuf| [CONFIG, TOKENIZER, CHECKPOINT].iter().all(|file| folder.join(file).exists());
        [self.place(name)].into_iter().chain(snapshot).filter(is_whole).collect()
    }

    fn install(&self, context: &Context, name: &ModelName, role: Role) -> Result<Prepared> {
        let folder = self.place(name);
        let _lock = crate::lock::take(context, &folder.join("lock"), || ())?;
        if let Some(prepared) = Prepared::open(folder.clone()) {
            return Ok(prepared);
        }
        let (downloads, earlier) = (folder.join(DOWNLOADS), self.earlier_downloads(name));
        let (hub, made_from, cut_off) =
            (Hub::new(name, &self.observer), RefCell::new(BTreeMap::new()), Cell::new(false));
        let fetch = |file: &str| {
            if let Some(own) = name.folder() {
                let path = own.join(file);
                made_from.borrow_mut().insert(path.clone(), prepared::stamp(&path));
                return Some(path)
                    .filter(|it| it.exists())
                    .ok_or_else(|| Error::not_found(format!("it has no {file}")));
            }
            if let Some(path) = earlier.iter().map(|folder| folder.join(file)).find(|path| path.exists()) {
                return Ok(path);
            }
            match &hub {
                // With no hub to ask, a whole earlier download is taken to have all the files that there are.
                Err(error) if !earlier.is_empty() => Err(Error::not_found(error)),
                hub => hub.as_ref().map_err(Error::clone)?.fetch(context, file, &downloads).inspect_err(|error| {
                    cut_off.set(error.kind != ErrorKind::NotFound);
                }),
            }
        };
        let installed = install(&Published { name, fetch: &fetch }, role, &folder);
        // A download that broke off resumes, and one that met a full disk is not made twice. Any other
        // has served, or is what a proxy sent in place of the model.
        if !installed.as_ref().is_err_and(|error| cut_off.get() || error.kind == ErrorKind::DiskFull) {
            let _ = fs::remove_dir_all(&downloads);
        }
        let mut prepared = Prepared { folder, record: installed? };
        prepared.record.made_from = made_from.into_inner();
        prepared.seal()?;
        for superseded in [CHECKPOINT, former::RECORD, former::GRAPH] {
            let _ = fs::remove_file(prepared.folder.join(superseded));
        }
        Ok(prepared)
    }
}

//! The folder of models that are ready to run, and how one gets there.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::catalog::Role;
use super::download::{DownloadObserver, Hub};
use super::files::{CHECKPOINT, CONFIG, TOKENIZER};
use super::install::install;
use super::name::ModelName;
use super::pins;
use super::prepared::{self, Prepared};
use super::published::Published;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::system::digest;

/// Below a model's folder, until it is compiled.
const DOWNLOADS: &str = "downloads";

#[derive(Clone)]
pub struct Cache {
    /// The Hugging Face cache, or a folder that stands in for it.
    pub home: PathBuf,
    pub observer: DownloadObserver,
}

impl Cache {
    pub fn new(models_dir: Option<PathBuf>, observer: DownloadObserver) -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let cache =
            || variable("XDG_CACHE_HOME").unwrap_or_else(|| dirs::home_dir().unwrap_or_default().join(".cache"));
        Self {
            home: models_dir.or_else(|| variable("HF_HOME")).unwrap_or_else(|| cache().join("huggingface")),
            observer,
        }
    }

    pub fn folder(&self) -> PathBuf {
        self.home.join("kb")
    }

    pub fn folder_of(&self, name: &ModelName) -> PathBuf {
        self.folder().join(match name.folder() {
            Some(_) => format!("folder-{}", digest::show(digest::id(&[name.as_str().as_bytes()]))),
            None => name.as_str().replace('/', "--"),
        })
    }

    /// The model, if it is here, whole and as pinned.
    pub fn open(&self, name: &ModelName) -> Option<Prepared> {
        Prepared::open(self.folder_of(name)).filter(|prepared| prepared.is_as_pinned(name))
    }

    pub fn prepare(&self, context: &Context, name: &ModelName, role: Role) -> Result<Prepared> {
        // A model has one folder, and what is compiled for one role gives nonsense in another.
        if name.entry().is_some_and(|entry| entry.role != role) {
            return Err(Error::invalid(format!("{name} is no embedding model; docs/models.md lists some that are")));
        }
        match Prepared::open(self.folder_of(name)) {
            Some(prepared) if prepared.is_as_pinned(name) => return Ok(prepared),
            Some(Prepared { folder, .. }) => tracing::warn!("{}", pins::mismatch(folder.display())),
            None => {}
        }
        self.install(context, name, role).map_err(|error| match error.kind {
            ErrorKind::Unavailable | ErrorKind::NotFound | ErrorKind::Internal | ErrorKind::DiskFull => {
                let remedy = match name.folder() {
                    Some(_) => format!("a model's folder needs {CONFIG}, {TOKENIZER}, and {CHECKPOINT} or model.onnx"),
                    None => "on a machine with no network, set embedding.models_dir to a folder made by `kb models fetch --to DIR`".to_owned(),
                };
                Error::unavailable(format!("cannot get the model {name} ({error}); {remedy}"))
            }
            _ => error,
        })
    }

    /// Where another program that shares the cache has downloaded the whole model.
    fn snapshot(&self, name: &ModelName) -> Option<PathBuf> {
        let repository = self.home.join("hub").join(format!("models--{}", name.as_str().replace('/', "--")));
        let revision = fs::read_to_string(repository.join("refs/main")).ok()?;
        let folder = repository.join("snapshots").join(revision.trim());
        [CONFIG, TOKENIZER, CHECKPOINT].iter().all(|file| pins::accepts(name, &folder, file)).then_some(folder)
    }

    fn install(&self, context: &Context, name: &ModelName, role: Role) -> Result<Prepared> {
        let folder = self.folder_of(name);
        let _lock = crate::system::lock::take(context, &folder.join("lock"), || ())?;
        if let Some(prepared) = self.open(name) {
            return Ok(prepared);
        }
        let (downloads, snapshot) = (folder.join(DOWNLOADS), self.snapshot(name));
        let (hub, made_from, cut_off) =
            (Hub::new(name, &self.observer), RefCell::new(BTreeMap::new()), Cell::new(false));
        let fetch = |file: &str| {
            let existing = |folder: &Path| Some(folder.join(file)).filter(|path| path.exists());
            if let Some(own) = name.folder() {
                made_from.borrow_mut().insert(own.join(file), prepared::stamp(&own.join(file)));
                return existing(own).ok_or_else(|| Error::not_found(format!("it has no {file}")));
            }
            if let Some(path) = snapshot.as_deref().and_then(existing) {
                return Ok(path);
            }
            match &hub {
                // With no hub to ask, a snapshot is taken to have all the files that there are.
                Err(error) if snapshot.is_some() => Err(Error::not_found(error)),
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
        prepared.seal().map(|()| prepared)
    }
}

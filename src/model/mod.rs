//! Local models: fetched and compiled once, loaded on first use, and run through fastembed.

mod bert;
mod checkpoint;
mod download;
mod embedder;
mod engine;
mod onnx;
mod reranker;
#[allow(unsafe_code)]
mod rten_backend;
mod shelf;
#[cfg(test)]
mod tests;
mod tokens;
mod workers;

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

pub use self::download::{Download, DownloadObserver};
pub use self::embedder::Embedder;
use self::engine::Engine;
pub use self::reranker::Reranker;
use self::shelf::{Prepared, Role, Shelf};
use self::tokens::Tokenizers;
use crate::config;
use crate::context::Context;
use crate::error::{Error, Result};

/// More workers than this cost memory and gain little.
const MAX_DEFAULT_THREADS: usize = 8;
/// How long a model that could not be had is left alone, so that each question does not wait for the network.
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// A hub name, or the absolute path of a folder.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ModelName(String);

impl ModelName {
    pub fn english() -> Self {
        Self("sentence-transformers/all-MiniLM-L6-v2".to_owned())
    }

    pub fn multilingual() -> Self {
        Self("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2".to_owned())
    }

    /// The reranker that goes with an embedding model of that reach.
    pub fn reranker(multilingual: bool) -> Self {
        let name = if multilingual { "mmarco-mMiniLMv2-L12-H384-v1" } else { "ms-marco-MiniLM-L6-v2" };
        Self(format!("cross-encoder/{name}"))
    }

    /// The name as a collection recorded it.
    pub fn recorded(name: &str) -> Self {
        Self(name.to_owned())
    }

    /// What to tell a user who set this model for a collection that recorded another.
    pub fn mismatch(&self, recorded: &str) -> Option<String> {
        (self.0 != recorded).then(|| {
            format!("the collection was embedded with {recorded}, and embedding.model names {self}; run `kb reindex` to switch, or unset it")
        })
    }

    /// The model that a value of `embedding.model` stands for. `auto` names none.
    pub fn parse(setting: &str) -> Option<Self> {
        match setting {
            "auto" => None,
            "english" => Some(Self::english()),
            "multilingual" => Some(Self::multilingual()),
            other => Some(Self(
                std::fs::canonicalize(other).map_or_else(|_| other.to_owned(), |path| path.display().to_string()),
            )),
        }
    }

    fn folder(&self) -> Option<&std::path::Path> {
        Some(std::path::Path::new(&self.0)).filter(|path| path.is_absolute())
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What runs the models, and where they are kept.
pub struct ModelsInfo {
    pub engine: &'static str,
    pub folder: PathBuf,
}

/// Every model that this process has loaded. Cloning shares them.
#[derive(Clone)]
pub struct Models(Arc<Shared>);

struct Shared {
    shelf: Shelf,
    engine: Engine,
    threads: usize,
    embedders: Mutex<HashMap<ModelName, Arc<Slot<Embedder>>>>,
    /// The English one, then the multilingual.
    rerankers: [Slot<Reranker>; 2],
    tokenizers: Tokenizers,
}

impl Models {
    pub fn new(settings: &config::Embedding, downloads: DownloadObserver) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self(Arc::new(Shared {
            shelf: Shelf::new(settings.models_dir.clone(), downloads),
            engine: Engine::new(settings.onnx_runtime.clone()),
            threads: settings.threads.unwrap_or(cores.min(MAX_DEFAULT_THREADS)),
            embedders: Mutex::default(),
            rerankers: Default::default(),
            tokenizers: Tokenizers::default(),
        }))
    }

    /// Fails as `Unavailable` when the model is not here and cannot be downloaded.
    pub fn embedder(&self, context: &Context, name: &ModelName) -> Result<Arc<Embedder>> {
        let slot = self.0.embedders.lock().entry(name.clone()).or_default().clone();
        slot.get_or_load(context, || {
            Embedder::new(name.clone(), self.load(context, name, Role::Embedding)?, &self.0.tokenizers, self.0.threads)
        })
    }

    pub fn reranker(&self, context: &Context, multilingual: bool) -> Result<Arc<Reranker>> {
        self.0.rerankers[usize::from(multilingual)].get_or_load(context, || {
            let prepared = self.load(context, &ModelName::reranker(multilingual), Role::Reranking)?;
            Reranker::new(prepared, &self.0.tokenizers, self.0.threads)
        })
    }

    /// Downloads and compiles an embedding model and its reranker without loading them, copies them
    /// into the models folder `to`, and names both.
    pub fn fetch(&self, context: &Context, name: ModelName, to: Option<&std::path::Path>) -> Result<[ModelName; 2]> {
        let fetch = |name: &ModelName, role| {
            let prepared = self.0.shelf.prepare(context, name, role)?;
            to.map_or(Ok(()), |home| prepared.copy_to(home)).map(|()| prepared.usage)
        };
        let reranker = ModelName::reranker(fetch(&name, Role::Embedding)?.multilingual);
        fetch(&reranker, Role::Reranking)?;
        Ok([name, reranker])
    }

    pub fn is_cached(&self, name: &ModelName) -> bool {
        self.0.shelf.holds(name)
    }

    pub fn threads(&self) -> usize {
        self.0.threads
    }

    pub fn describe(&self) -> ModelsInfo {
        ModelsInfo { engine: self.0.engine.name(), folder: self.0.shelf.folder() }
    }

    fn load(&self, context: &Context, name: &ModelName, role: Role) -> Result<Prepared> {
        self.0.engine.start()?;
        self.0.shelf.prepare(context, name, role)
    }
}

/// A model that loads once, however many threads want it.
struct Slot<T>(Mutex<Option<(Result<Arc<T>>, Instant)>>);

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Slot<T> {
    fn get_or_load(&self, context: &Context, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut state = context.lock(&self.0)?;
        if let Some((outcome, at)) = &*state
            && (outcome.is_ok() || at.elapsed() < RETRY_AFTER)
        {
            return outcome.clone();
        }
        let outcome = load().map(Arc::new);
        if !outcome.as_ref().is_err_and(Error::is_interruption) {
            *state = Some((outcome.clone(), Instant::now()));
        }
        outcome
    }
}

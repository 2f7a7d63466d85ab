//! Local models, which are fetched and compiled once and loaded on first use, and embedding by a server.

mod cache;
mod catalog;
mod checksum;
mod compile;
mod download;
mod embedder;
mod embedders;
mod encoder;
mod engine;
mod files;
mod install;
mod judge;
mod judges;
mod judging;
mod lending;
mod name;
mod ocr;
mod onnx;
mod pins;
mod prepared;
mod published;
mod reranker;
mod served;
#[cfg(test)]
mod tests;
mod tokenizer;
mod unigram;
mod workers;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use self::cache::Cache;
use self::catalog::Role;
pub use self::download::{Download, DownloadObserver};
pub use self::embedder::{Embedder, cosine};
use self::embedders::Embedders;
use self::engine::Engine;
pub use self::judge::Entailment;
use self::judges::Judges;
pub use self::judging::{Assessment, Judge};
use self::lending::{Lent, Sharing};
pub use self::name::ModelName;
use self::ocr::OcrFiles;
pub use self::ocr::Recogniser;
use self::prepared::Prepared;
pub use self::reranker::Reranker;
use self::workers::Cores;
use crate::config::{self, JudgeModel};
use crate::context::{Context, POLL_INTERVAL};
use crate::error::{Error, Result};

/// More workers than this cost memory and gain little.
const MAX_DEFAULT_THREADS: usize = 8;
/// How long a model that could not be had is left alone, so that each question does not wait for the network.
const RETRY_AFTER: Duration = Duration::from_secs(60);

/// What runs the models, and where they are kept.
pub struct ModelsInfo {
    pub engine: &'static str,
    pub folder: PathBuf,
}

/// Every model that this process has loaded. Cloning shares them.
#[derive(Clone)]
pub struct Models(Arc<Shared>);

struct Shared {
    cache: Cache,
    /// OCR models of the user's own.
    ocr_dir: Option<PathBuf>,
    engine: Engine,
    cores: Arc<Cores>,
    sharing: Sharing,
    embedders: Embedders,
    /// The English one, then the multilingual.
    rerankers: [Slot<Reranker>; 2],
    judges: Judges,
    recogniser: Slot<Recogniser>,
}

impl Models {
    pub fn new(settings: &config::Embedding, downloads: DownloadObserver) -> Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Self(Arc::new(Shared {
            cache: Cache::new(settings.models_dir.clone(), downloads),
            ocr_dir: settings.ocr_dir.clone(),
            engine: Engine::new(settings.onnx_runtime.clone()),
            cores: Arc::new(Cores::new(cores, settings.threads.unwrap_or(cores.min(MAX_DEFAULT_THREADS)))),
            sharing: Sharing::default(),
            embedders: Embedders::new(settings)?,
            rerankers: Default::default(),
            judges: Judges::default(),
            recogniser: Slot::default(),
        })))
    }

    pub fn reranker(&self, context: &Context, multilingual: bool) -> Result<Arc<Reranker>> {
        if let Some(loan) = self.loan(context, Lent::Reranker { multilingual })? {
            return Ok(Arc::new(Reranker::borrowed(loan, multilingual)));
        }
        self.0.rerankers[usize::from(multilingual)].get_or_load(context, || {
            Reranker::new(
                &self.load(context, &ModelName::reranker(multilingual), Role::Reranking)?,
                self.0.cores.clone(),
            )
        })
    }

    pub fn recogniser(&self, context: &Context) -> Result<Arc<Recogniser>> {
        self.0.recogniser.get_or_load(context, || {
            self.0.engine.start()?;
            let own = self.0.ocr_dir.as_deref().map(OcrFiles::in_folder);
            Recogniser::new(&own.map_or_else(|| OcrFiles::fetch(context, &self.0.cache), Ok)?, self.threads())
        })
    }

    /// As [`Self::fetch`], for the models of OCR.
    pub fn fetch_recogniser(&self, context: &Context, to: Option<&Path>) -> Result<Vec<ModelName>> {
        if self.0.ocr_dir.is_some() {
            return Ok(Vec::new());
        }
        let files = OcrFiles::fetch(context, &self.0.cache)?;
        to.map_or(Ok(()), |home| files.copy_to(&cache_in(home))).map(|()| OcrFiles::names().into())
    }

    /// Downloads and compiles these embedding models and what answering under them may need, without
    /// loading any. Copies them into the models folder `to`, and names them all.
    pub fn fetch(
        &self,
        context: &Context,
        mut names: Vec<ModelName>,
        judge: Option<JudgeModel>,
        to: Option<&Path>,
    ) -> Result<Vec<ModelName>> {
        let fetch = |name: &ModelName, role| {
            let prepared = self.0.cache.prepare(context, name, role)?;
            to.map_or(Ok(()), |home| prepared.copy_to(cache_in(home).folder_of(name)))
                .map(|()| prepared.usage().multilingual)
        };
        let reaches = names.iter().map(|name| fetch(name, Role::Embedding)).collect::<Result<Vec<_>>>()?;
        // A server's model may read any language.
        let reaches_all = self.server().is_some() || reaches.contains(&true);
        for multilingual in [false].into_iter().chain(reaches_all.then_some(true)) {
            fetch(&ModelName::reranker(multilingual), Role::Reranking)?;
            names.push(ModelName::reranker(multilingual));
        }
        if let Some(name) = judge.map(ModelName::judge) {
            fetch(&name, Role::Judging)?;
            names.push(name);
        }
        Ok(names)
    }

    pub fn is_cached(&self, name: &ModelName) -> bool {
        self.0.cache.open(name).is_some()
    }

    pub fn threads(&self) -> usize {
        self.0.cores.threads
    }

    pub fn describe(&self) -> ModelsInfo {
        ModelsInfo { engine: self.0.engine.name(), folder: self.0.cache.folder() }
    }

    fn load(&self, context: &Context, name: &ModelName, role: Role) -> Result<Prepared> {
        self.0.engine.start()?;
        self.0.cache.prepare(context, name, role)
    }
}

fn cache_in(home: &Path) -> Cache {
    Cache::new(Some(home.to_owned()), DownloadObserver::default())
}

/// A model that loads once, however many threads want it.
struct Slot<T>(Mutex<Option<(Result<Arc<T>>, Instant)>>);

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Slot<T> {
    fn is_loaded(&self) -> bool {
        matches!(*self.0.lock(), Some((Ok(_), _)))
    }

    /// Waits for no load.
    fn loaded(&self) -> Option<Arc<T>> {
        self.0.try_lock_for(POLL_INTERVAL)?.as_ref()?.0.clone().ok()
    }

    fn clear(&self) {
        *self.0.lock() = None;
    }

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

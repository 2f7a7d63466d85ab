//! The folder of models that are ready to run, and how one gets there.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use fastembed::TokenizerFiles;

use super::checkpoint::{self, Architecture, CONFIG, POOLING, PROMPTS, TOKENIZER, Usage, WEIGHTS, Weights};
use super::download::{DownloadObserver, Hub};
use super::{ModelName, bert};
use crate::context::Context;
use crate::digest;
use crate::error::{Error, ErrorKind, Result};

const FOLDER: &str = "kb";
/// Both names carry the compiler's version. Raise it, and the one in the fingerprint, when vectors change.
const GRAPH: &str = "int8-1.onnx";
const USAGE: &str = "int8-1.json";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Embedding,
    Reranking,
}

#[derive(Clone)]
pub struct Prepared {
    folder: PathBuf,
    pub usage: Usage,
}

impl Prepared {
    pub fn graph(&self) -> Result<Vec<u8>> {
        checkpoint::read(&self.folder.join(GRAPH))
    }

    pub fn tokenizer(&self) -> Result<Vec<u8>> {
        checkpoint::read(&self.folder.join(TOKENIZER))
    }

    pub fn tokenizer_files(&self, tokenizer_file: Vec<u8>) -> TokenizerFiles {
        // Nothing is ever padded, and the tokenizer's own file lists the special tokens.
        let limits = format!(r#"{{"model_max_length": {}, "pad_token": ""}}"#, self.usage.max_tokens);
        TokenizerFiles {
            tokenizer_file,
            config_file: b"{}".to_vec(),
            special_tokens_map_file: b"{}".to_vec(),
            tokenizer_config_file: limits.into_bytes(),
        }
    }

    /// Copies all that is needed to run it, which is a fraction of what was downloaded.
    pub fn copy_to(&self, home: &Path) -> Result<()> {
        let copy = home.join(FOLDER).join(self.folder.file_name().unwrap_or_default());
        fs::create_dir_all(&copy).map_err(|error| Error::io("create", &copy, error))?;
        let copy_file = |file: &&str| write_whole(&copy, file, &checkpoint::read(&self.folder.join(file))?);
        [GRAPH, TOKENIZER, USAGE].iter().try_for_each(copy_file)
    }

    pub fn damaged(&self, error: impl std::fmt::Display) -> Error {
        Error::unavailable(format!(
            "the model in {} does not load ({error}); delete that folder to fetch it again",
            self.folder.display()
        ))
    }
}

pub struct Shelf {
    /// The Hugging Face cache, or a folder that stands in for it.
    home: PathBuf,
    observer: DownloadObserver,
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

    pub fn folder(&self) -> PathBuf {
        self.home.join(FOLDER)
    }

    pub fn holds(&self, name: &ModelName) -> bool {
        self.ready(name).is_some()
    }

    pub fn prepare(&self, context: &Context, name: &ModelName, role: Role) -> Result<Prepared> {
        if let Some(prepared) = self.ready(name) {
            return Ok(prepared);
        }
        self.install(context, name, role).map_err(|error| match error.kind {
            ErrorKind::Unavailable | ErrorKind::NotFound | ErrorKind::Internal => {
                let remedy = match name.folder() {
                    Some(_) => format!("a model's folder needs {CONFIG}, {TOKENIZER} and {WEIGHTS}"),
                    None => "on a machine with no network, set embedding.models_dir to a folder made by `kb models fetch --to DIR`".to_owned(),
                };
                Error::unavailable(format!("cannot get the model {name} ({error}); {remedy}"))
            }
            _ => error,
        })
    }

    fn place(&self, name: &ModelName) -> PathBuf {
        let Some(folder) = name.folder() else { return self.folder().join(name.0.replace('/', "--")) };
        // Weights that change under the same path must be compiled again.
        let version =
            fs::metadata(folder.join(WEIGHTS)).map(|file| format!("{} {:?}", file.len(), file.modified().ok()));
        self.folder().join(format!(
            "folder-{}",
            digest::show(digest::id(&[name.0.as_bytes(), version.unwrap_or_default().as_bytes()]))
        ))
    }

    fn ready(&self, name: &ModelName) -> Option<Prepared> {
        let folder = self.place(name);
        let usage = checkpoint::read_json(&folder.join(USAGE)).ok()?;
        [GRAPH, TOKENIZER].iter().all(|file| folder.join(file).exists()).then_some(Prepared { folder, usage })
    }

    /// A copy that another program has downloaded into the same cache.
    fn hub_snapshot(&self, name: &ModelName) -> Option<PathBuf> {
        let repository = self.home.join("hub").join(format!("models--{}", name.0.replace('/', "--")));
        let snapshot = repository.join("snapshots").join(fs::read_to_string(repository.join("refs/main")).ok()?.trim());
        [CONFIG, TOKENIZER, WEIGHTS].iter().all(|file| snapshot.join(file).exists()).then_some(snapshot)
    }

    fn install(&self, context: &Context, name: &ModelName, role: Role) -> Result<Prepared> {
        let folder = self.place(name);
        let _lock = context.lock_file(&folder.join("lock"), || ())?;
        if let Some(prepared) = self.ready(name) {
            return Ok(prepared);
        }
        let published = match name.folder().map(Path::to_owned).or_else(|| self.hub_snapshot(name)) {
            Some(published) => published,
            None => self.download(context, name, role, &folder)?,
        };
        let compiled = compile(&published, &folder, name, role);
        // What a proxy sent in place of a file must not be kept as that file.
        if published == folder && compiled.as_ref().is_err_and(|error| error.kind == ErrorKind::Unavailable) {
            discard_downloads(&folder);
        }
        Ok(Prepared { usage: compiled?, folder })
    }

    fn download(&self, context: &Context, name: &ModelName, role: Role, folder: &Path) -> Result<PathBuf> {
        if folder.join(WEIGHTS).exists() && folder.join(TOKENIZER).exists() {
            return Ok(folder.to_owned());
        }
        let hub = Hub::new(name, &self.observer)?;
        hub.fetch(context, CONFIG, folder)?;
        Architecture::read(folder, &name.0, role).inspect_err(|_| discard_downloads(folder))?;
        for optional in [POOLING, PROMPTS] {
            match hub.fetch(context, optional, folder) {
                Err(error) if error.kind == ErrorKind::NotFound => {}
                other => other?,
            }
        }
        hub.fetch(context, TOKENIZER, folder)?;
        hub.fetch(context, WEIGHTS, folder)?;
        Ok(folder.to_owned())
    }
}

fn discard_downloads(folder: &Path) {
    for file in [CONFIG, POOLING, PROMPTS, TOKENIZER, WEIGHTS] {
        let _ = fs::remove_file(folder.join(file));
    }
}

fn compile(published: &Path, folder: &Path, name: &ModelName, role: Role) -> Result<Usage> {
    let architecture = Architecture::read(published, &name.0, role)?;
    let weights = checkpoint::read(&published.join(WEIGHTS))?;
    let fingerprint = format!("int8-1:{}", hex::encode(digest::hash(&[&weights])));
    let usage = Usage::read(published, &name.0, &architecture, fingerprint)?;
    write_whole(folder, GRAPH, &bert::compile(&architecture, &Weights::parse(&weights)?, role, &usage.fingerprint)?)?;
    write_whole(folder, TOKENIZER, &checkpoint::read(&published.join(TOKENIZER))?)?;
    write_whole(folder, USAGE, &serde_json::to_vec(&usage)?)?;
    Ok(usage)
}

fn write_whole(folder: &Path, file: &str, bytes: &[u8]) -> Result<()> {
    let (partial, path) = (folder.join("unfinished"), folder.join(file));
    let write = || {
        let mut output = fs::File::create(&partial)?;
        output.write_all(bytes)?;
        output.sync_all()?;
        fs::rename(&partial, &path)
    };
    write().map_err(|error| Error::io("write", &path, error))
}

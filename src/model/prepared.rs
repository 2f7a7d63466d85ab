//! A model that is ready to run: its folder, and the record of what that holds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::catalog::Usage;
use super::engine::Graph;
use super::files::{self, TOKENIZER};
use super::name::ModelName;
use super::tokenizer::Tokenizer;
use super::{checksum, pins};
use crate::error::{Error, Result};

/// The compiler's version. It is part of each fingerprint, so raise it only when vectors change, and pin the new files.
pub const VERSION: &str = "int8-2";
/// The graph of a model that has one.
pub const GRAPH: &str = "graph.onnx";

/// One way of turning text into vectors.
#[derive(Clone, Serialize, Deserialize)]
pub struct Identity {
    /// Equal exactly when vectors can be compared.
    pub fingerprint: String,
    pub dimension: usize,
    pub usage: Usage,
}

impl Identity {
    /// Whether these vectors can stand beside those with the `recorded` fingerprint, which came from a model of the
    /// same name. Every compiler's vectors are the publisher's but for rounding, and only one's own hashes compare.
    pub fn continues(&self, recorded: &str) -> bool {
        self.fingerprint == recorded || recorded.split_once(':').is_some_and(|(compiler, _)| compiler != VERSION)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    pub identity: Identity,
    /// The size of each file, by which a damaged one is told.
    pub files: BTreeMap<String, u64>,
    /// The size and time of each file of a user's folder that it was made from, or that it was without.
    pub made_from: BTreeMap<PathBuf, Option<String>>,
}

#[derive(Clone)]
pub struct Prepared {
    pub folder: PathBuf,
    pub record: Record,
}

/// Named after the version, so that a new compiler finds no model ready.
fn record_file() -> String {
    format!("{VERSION}.json")
}

pub fn stamp(path: &Path) -> Option<String> {
    std::fs::metadata(path).ok().map(|file| format!("{} {:?}", file.len(), file.modified().ok()))
}

impl Prepared {
    /// What `folder` holds, if that is whole and up to date.
    pub fn open(folder: PathBuf) -> Option<Self> {
        let record: Record = files::read_json(&folder.join(record_file())).ok()?;
        let is_whole = |(file, size): (&String, &u64)| folder.join(file).metadata().is_ok_and(|it| it.len() == *size);
        let is_current = record.made_from.iter().all(|(path, then)| stamp(path) == *then);
        (is_current && record.files.iter().all(is_whole)).then_some(Self { folder, record })
    }

    /// Whether the files have their pinned hashes. A model that is not built in has none, and always passes.
    pub fn is_as_pinned(&self, name: &ModelName) -> bool {
        name.entry().zip(pins::of(name)).is_none_or(|(entry, pins)| {
            let is_right = |(file, sha256): &(&str, &str)| checksum::matches(&self.folder.join(file), sha256);
            let has_no_other = self.record.files.keys().all(|file| pins.compiled.iter().any(|it| it.0 == file));
            *self.usage() == entry.usage && has_no_other && pins.compiled.iter().all(is_right)
        })
    }

    /// Makes the files count as a model.
    pub fn seal(&self) -> Result<()> {
        files::write(&self.folder, &record_file(), &serde_json::to_vec(&self.record)?)
    }

    pub fn usage(&self) -> &Usage {
        &self.record.identity.usage
    }

    pub fn graph(&self, file: &str) -> Result<Graph> {
        Ok(Graph { nodes: files::read(&self.folder.join(file))?, folder: self.folder.clone() })
    }

    pub fn tokenizer_file(&self) -> Result<Vec<u8>> {
        files::read(&self.folder.join(TOKENIZER))
    }

    pub fn tokenizer(&self) -> Result<Tokenizer> {
        Tokenizer::parse(&self.tokenizer_file()?).map_err(|error| self.damaged(error))
    }

    pub fn copy_to(&self, folder: PathBuf) -> Result<()> {
        for file in self.record.files.keys() {
            files::write(&folder, file, &files::read(&self.folder.join(file))?)?;
        }
        Self { folder, record: self.record.clone() }.seal()
    }

    pub fn damaged(&self, error: impl std::fmt::Display) -> Error {
        Error::unavailable(format!(
            "the model in {} does not load ({error}); delete that folder to fetch it again",
            self.folder.display()
        ))
    }
}

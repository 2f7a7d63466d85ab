//! What a model is called, in settings and in collections.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::catalog::{self, Entry};
use crate::config::JudgeModel;

/// A hub name, the absolute path of a folder, or a server's name for its model.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ModelName(String);

impl ModelName {
    pub fn english() -> Self {
        Self::recorded(catalog::ENGLISH.name)
    }

    pub fn multilingual() -> Self {
        Self::recorded(catalog::MULTILINGUAL.name)
    }

    pub fn paraphrase_multilingual() -> Self {
        Self::recorded(catalog::PARAPHRASE_MULTILINGUAL.name)
    }

    pub fn reranker(multilingual: bool) -> Self {
        Self::recorded(if multilingual { catalog::MULTILINGUAL_RERANKER.name } else { catalog::ENGLISH_RERANKER.name })
    }

    pub fn judge(model: JudgeModel) -> Self {
        Self::recorded(match model {
            JudgeModel::Base => catalog::BASE_JUDGE.name,
            JudgeModel::Large => catalog::LARGE_JUDGE.name,
        })
    }

    /// The name as a collection recorded it.
    pub fn recorded(name: &str) -> Self {
        Self(name.to_owned())
    }

    /// The model that a value of `embedding.model` stands for. `auto` names none.
    pub fn parse(setting: &str) -> Option<Self> {
        let short = catalog::ALL.iter().find(|entry| entry.short_name == Some(setting));
        let folder = || std::fs::canonicalize(setting).ok().map(|path| path.display().to_string());
        let name = short.map(|entry| entry.name.to_owned()).or_else(folder).unwrap_or_else(|| setting.to_owned());
        (setting != "auto").then_some(Self(name))
    }

    /// The other model that `embedding.model` names, if it does, where a collection has this one.
    /// A short name goes on standing for the model that it once meant.
    pub(super) fn conflicting(&self, setting: &str) -> Option<Self> {
        Self::parse(setting).filter(|wanted| wanted != self && self.successor() != Some(setting))
    }

    /// The short name of a better model that has taken this one's place.
    pub fn successor(&self) -> Option<&'static str> {
        self.entry()?.successor?.short_name
    }

    pub(super) fn entry(&self) -> Option<&'static Entry> {
        catalog::ALL.into_iter().find(|entry| entry.name == self.0)
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        Some(Path::new(&self.0)).filter(|path| path.is_absolute())
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

//! The settings that a program gives in its code, as a command gives them in flags.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use crate::config::layers::Layers;
use crate::error::{Error, Result};
use crate::model::DownloadObserver;

/// How to open a data folder.
///
/// kb finds its settings as the `kb` command does: in `config.toml`, then in the `.env` beside it, and then in `KB_`
/// environment variables. What you set here takes precedence over all three.
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(super) config_file: Option<PathBuf>,
    pub(super) settings: Vec<(String, OsString)>,
    pub(crate) downloads: DownloadObserver,
}

impl Options {
    /// Options that change nothing, and so open the user's usual data folder.
    pub fn new() -> Self {
        Self::default()
    }

    /// Where kb keeps its data.
    pub fn data_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.settings.push(("data_dir".to_owned(), folder.as_ref().into()));
        self
    }

    /// Reads this file in place of the user's own `config.toml`. The file must exist, and may be empty.
    pub fn config_file(self, file: impl AsRef<Path>) -> Self {
        Self { config_file: Some(file.as_ref().to_owned()), ..self }
    }

    /// Sets any setting that `kb config show` lists, as in `setting("llm.provider", "ollama")`. A wrong name or value
    /// is reported when the folder is opened.
    pub fn setting(mut self, name: &str, value: &str) -> Self {
        self.settings.push((name.to_owned(), value.into()));
        self
    }

    pub(crate) fn layers(&self) -> Result<Layers> {
        let mut flags = Vec::new();
        for (name, value) in &self.settings {
            let text = value.to_str().ok_or_else(|| Error::invalid(format!("{name} must be valid Unicode")))?;
            flags.push((name.as_str(), text.to_owned()));
        }
        Layers::load(self.config_file.as_deref(), &flags)
    }
}

/// Leaves out the values, which may be keys.
impl fmt::Debug for Options {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.settings.iter().map(|(name, _)| name).collect();
        formatter.debug_struct("Options").field("config_file", &self.config_file).field("settings", &names).finish()
    }
}

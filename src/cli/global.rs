//! The options that every command takes.

use std::path::PathBuf;

use crate::api::Options;
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// Where kb keeps its data
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<String>,
    /// The collection of documents to use
    #[arg(long, global = true, value_name = "NAME")]
    collection: Option<String>,
    /// Read settings from this file, and .env from beside it
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Use a chat model to write the answers, such as ollama:qwen3
    #[arg(long, global = true, value_name = "PROVIDER:MODEL")]
    llm: Option<String>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Global {
    /// The settings that flags give.
    pub fn options(&self) -> Result<Options> {
        let mut options = self.config.iter().fold(Options::new(), Options::config_file);
        if let Some(folder) = &self.data_dir {
            options = options.data_dir(folder);
        }
        if let Some(name) = &self.collection {
            options = options.setting("collection", name);
        }
        if let Some(llm) = &self.llm {
            let (provider, model) = llm
                .split_once(':')
                .ok_or_else(|| Error::invalid(format!("--llm takes PROVIDER:MODEL, as in ollama:{llm}")))?;
            options = options.setting("llm.provider", provider).setting("llm.model", model);
        }
        Ok(options)
    }
}

//! The options that every command takes.

use std::path::PathBuf;

use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// Where kb keeps its data
    #[arg(long, global = true, value_name = "DIR")]
    data_dir: Option<String>,
    /// Which knowledge base to use
    #[arg(long, global = true, value_name = "NAME")]
    collection: Option<String>,
    /// Read settings from this file, and .env from beside it
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Let a chat model plan and write, as in ollama:qwen3
    #[arg(long, global = true, value_name = "PROVIDER:MODEL")]
    llm: Option<String>,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

impl Global {
    /// The settings that flags give, by key.
    pub fn flags(&self) -> Result<Vec<(&'static str, String)>> {
        let mut flags = Vec::new();
        flags.extend(self.data_dir.clone().map(|dir| ("data_dir", dir)));
        flags.extend(self.collection.clone().map(|name| ("collection", name)));
        if let Some(llm) = &self.llm {
            let (provider, model) = llm
                .split_once(':')
                .ok_or_else(|| Error::invalid(format!("--llm takes PROVIDER:MODEL, as in ollama:{llm}")))?;
            flags.extend([("llm.provider", provider.to_owned()), ("llm.model", model.to_owned())]);
        }
        Ok(flags)
    }
}

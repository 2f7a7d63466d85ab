//! Merges the settings. Flags override the environment, which overrides `.env`, which overrides `config.toml`.

pub mod file;
pub mod keys;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use self::keys::{KEYS, Key};
use super::{Secret, Settings};
use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Default,
    File,
    EnvFile,
    Environment,
    Flag,
}

#[derive(Default)]
pub struct Layers {
    values: BTreeMap<&'static str, (Value, Origin)>,
    variables: HashMap<String, Secret>,
}

impl Layers {
    /// `config` is the file that the user named, if any.
    pub fn load(config: Option<&Path>, flags: &[(&str, String)]) -> Result<Self> {
        let path = file::path(config);
        if config.is_some() && !path.is_file() {
            return Err(Error::invalid(format!("--config names {}, which is not a file", path.display())));
        }
        let (folder, mut layers) = (path.parent().unwrap_or(Path::new("")), Self::default());
        for (name, text) in file::entries(&path)? {
            let key = keys::find(&name).map_err(|error| Error::invalid(format!("{}: {error}", path.display())))?;
            layers.lay(key, &text, Origin::File, folder, &format!("{name} in {}", path.display()))?;
        }
        for (name, text) in file::variables(&folder.join(".env"))? {
            layers.lay_variable(name, text, Origin::EnvFile, folder)?;
        }
        for (name, text) in std::env::vars_os() {
            let [name, text] = [name, text].map(|part| part.to_string_lossy().into_owned());
            layers.lay_variable(name, text, Origin::Environment, Path::new(""))?;
        }
        for (name, text) in flags {
            // A program that embeds kb can also give the settings that have no flag.
            let flag = match *name {
                "data_dir" => "--data-dir",
                "collection" => "--collection",
                "llm.provider" | "llm.model" => "--llm",
                other => other,
            };
            // An unset shell variable must not send a command to the user's real data.
            if text.trim().is_empty() {
                return Err(Error::invalid(format!("{flag} has an empty value; give one, or leave it out")));
            }
            layers.lay(keys::find(name)?, text, Origin::Flag, Path::new(""), flag)?;
        }
        Ok(layers)
    }

    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::from_values(self.values.iter().map(|(name, (value, _))| (*name, value)))?;
        settings.scripts.variables.clone_from(&self.variables);
        Ok(settings)
    }

    pub fn origin(&self, name: &str) -> Origin {
        self.values.get(name).map_or(Origin::Default, |(_, origin)| *origin)
    }

    fn lay_variable(&mut self, name: String, text: String, origin: Origin, base: &Path) -> Result<()> {
        if let Some(key) = KEYS.iter().find(|key| key.variable() == name) {
            self.lay(key, &text, origin, base, &name)?;
        } else if let Some(rest) = name.strip_prefix("KB_").filter(|_| !text.is_empty()) {
            // Others use this prefix too, as Kubernetes does for a service called kb.
            match keys::nearest(rest) {
                Some(key) => {
                    return Err(Error::invalid(format!("{name} is not a setting; did you mean {}?", key.variable())));
                }
                None if rest.contains("__") => {
                    return Err(Error::invalid(format!(
                        "{name} is not a setting; docs/reference/settings.md lists them"
                    )));
                }
                None => {}
            }
        }
        self.variables.insert(name, Secret::new(text));
        Ok(())
    }

    /// An empty value sets nothing.
    fn lay(&mut self, key: &'static Key, text: &str, origin: Origin, base: &Path, called: &str) -> Result<()> {
        if !text.trim().is_empty() {
            let value = key.parse(text, base).map_err(|why| Error::invalid(format!("{called} {why}")))?;
            self.values.insert(&key.name, (value, origin));
        }
        Ok(())
    }
}

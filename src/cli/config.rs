//! `kb config`

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;

use super::global::Global;
use super::shell::{self, Outcome};
use super::terminal;
use crate::config::layers::keys::KEYS;
use crate::config::layers::{Layers, Origin, file};
use crate::error::Result;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb config show
  kb config set llm.model qwen3
  kb config set llm.model ''      back to the default")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show each setting and where it came from, with secrets hidden
    Show,
    /// Write a setting to the config file; an empty value removes it
    Set {
        /// The setting's name, such as llm.model
        key: String,
        /// The value; separate the items of a list with commas
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Print the config file's path
    Path,
}

#[derive(Serialize)]
struct Setting {
    value: Value,
    origin: Origin,
    variable: String,
    description: &'static str,
}

#[derive(Serialize)]
struct Place {
    path: PathBuf,
}

pub fn run(Args { action }: Args, global: &Global) -> Result<Outcome> {
    let place = Place { path: file::path(global.config.as_deref()) };
    let layers = || global.options()?.layers();
    match action {
        Action::Show => shell::report(global.json, &settings(&layers()?)?, table),
        Action::Path => shell::report(global.json, &place, |Place { path }| path.display().to_string()),
        Action::Set { key, value } => {
            file::set(&place.path, &key, &value)?;
            if layers().is_ok_and(|layers| matches!(layers.origin(&key), Origin::EnvFile | Origin::Environment)) {
                terminal::print_stderr(format!("kb: an environment variable sets {key} too, and takes precedence"));
            }
            let verb = if value.is_empty() { "Unset" } else { "Set" };
            shell::report(global.json, &place, |Place { path }| format!("{verb} {key} in {}", path.display()))
        }
    }?;
    Ok(Outcome::Success)
}

fn settings(layers: &Layers) -> Result<BTreeMap<&'static str, Setting>> {
    let values = serde_json::to_value(layers.settings()?)?;
    let settings = KEYS.iter().map(|key| {
        let value = key.name.split('.').fold(&values, |branch, part| &branch[part]).clone();
        let origin = layers.origin(&key.name);
        (key.name.as_str(), Setting { value, origin, variable: key.variable(), description: &key.description })
    });
    Ok(settings.collect())
}

fn table(settings: &BTreeMap<&str, Setting>) -> String {
    let row = |(name, setting): (&&str, &Setting)| {
        let origin = match setting.origin {
            Origin::Default => "default",
            Origin::File => "config file",
            Origin::EnvFile => ".env",
            Origin::Environment => "environment",
            Origin::Flag => "flag",
        };
        let value = match &setting.value {
            Value::Null => "(unset)".to_owned(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        format!("{name:<30} {origin:<12} {value}\n")
    };
    settings.iter().map(row).collect()
}

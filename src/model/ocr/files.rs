//! The files of the two models, which run as they are published.

use std::path::{Path, PathBuf};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::model::cache::Cache;
use crate::model::download::Hub;
use crate::model::engine::Graph;
use crate::model::{ModelName, files, pins};

const GRAPH: &str = "inference.onnx";
const SETTINGS: &str = "inference.yml";
const MODELS: [(&str, &[&str]); 2] = [(pins::OCR_DETECTOR, &[GRAPH]), (pins::OCR_READER, &[SETTINGS, GRAPH])];

/// The folder of the model that detects lines, and of the one that reads them.
pub struct OcrFiles([PathBuf; 2]);

impl OcrFiles {
    pub fn names() -> [ModelName; 2] {
        MODELS.map(|(name, _)| ModelName::recorded(name))
    }

    pub fn in_folder(own: &Path) -> Self {
        Self(["det", "rec"].map(|model| own.join(model)))
    }

    pub fn are_in(cache: &Cache) -> bool {
        Self::names().iter().all(|name| cache.folder_of(name).join(GRAPH).exists())
    }

    pub fn fetch(context: &Context, cache: &Cache) -> Result<Self> {
        for (name, (_, wanted)) in Self::names().iter().zip(MODELS) {
            let folder = cache.folder_of(name);
            for file in wanted.iter().filter(|file| !pins::accepts(name, &folder, file)) {
                if folder.join(file).exists() {
                    tracing::warn!("{}", pins::mismatch(folder.join(file).display()));
                }
                let fetch = || {
                    let hub = Hub::new(name, &cache.observer)?;
                    let _lock = crate::system::lock::take(context, &folder.join("lock"), || ())?;
                    hub.fetch(context, file, &folder)
                };
                fetch().map_err(|error| match error.is_interruption() {
                    true => error,
                    false => Error::unavailable(format!("cannot get the model {name} ({error})")),
                })?;
            }
        }
        Ok(Self(Self::names().map(|name| cache.folder_of(&name))))
    }

    pub fn copy_to(&self, cache: &Cache) -> Result<()> {
        for ((name, wanted), folder) in MODELS.into_iter().zip(&self.0) {
            let to = cache.folder_of(&ModelName::recorded(name));
            wanted.iter().try_for_each(|file| files::write(&to, file, &files::read(&folder.join(file))?))?;
        }
        Ok(())
    }

    /// The detector's, then the reader's.
    pub fn graphs(&self) -> [Result<Graph>; 2] {
        self.0.clone().map(|folder| Ok(Graph { nodes: files::read(&folder.join(GRAPH))?, folder }))
    }

    pub fn alphabet(&self) -> Result<Vec<char>> {
        let path = self.0[1].join(SETTINGS);
        let listed = characters(&String::from_utf8_lossy(&files::read(&path)?));
        Ok([vec!['\0'], listed.ok_or_else(|| files::damaged(&path, "it lists no characters"))?, vec![' ']].concat())
    }
}

/// The YAML list under `character_dict`, in which each item is one character: bare, quoted or escaped.
fn characters(settings: &str) -> Option<Vec<char>> {
    let lines = settings.split_once("character_dict:")?.1.lines().skip(1);
    let character = |item: &str| match item.strip_prefix("\"\\").and_then(|it| it.strip_suffix('"')) {
        Some(code) if code.len() > 1 => u32::from_str_radix(code.get(1..)?, 16).ok().and_then(char::from_u32),
        Some(escaped) => escaped.chars().next(),
        None => item.chars().nth(usize::from(item.starts_with(['\'', '"']))),
    };
    let items = lines.map_while(|line| line.trim_start_matches(' ').strip_prefix("- "));
    items.map(character).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_character_is_read_however_yaml_writes_it() {
        let listed =
            "P:\n  character_dict:\n  - '!'\n  - ''''\n  - \\\n  - \u{3000}\n  - \"\\U0001F6C1\"\n  - 中\nQ:\n  - x\n";
        assert_eq!(super::characters(listed), Some("!'\\\u{3000}🛁中".chars().collect()));
    }
}

//! The files of the two models, which run as they are published.

use std::path::{Path, PathBuf};

use crate::context::Context;
use crate::error::{Error, Result};
use crate::model::download::{DownloadObserver, Hub};
use crate::model::engine::Graph;
use crate::model::{ModelName, files};

const FINDER: &str = "PaddlePaddle/PP-OCRv6_small_det_onnx";
const READER: &str = "PaddlePaddle/PP-OCRv6_small_rec_onnx";
const GRAPH: &str = "inference.onnx";
const SETTINGS: &str = "inference.yml";
const FILES: [(&str, &str); 3] = [(FINDER, GRAPH), (READER, SETTINGS), (READER, GRAPH)];

/// The folder of all models, once it holds these.
pub struct Supply(PathBuf);

impl Supply {
    pub fn names() -> [ModelName; 2] {
        [FINDER, READER].map(ModelName::recorded)
    }

    pub fn fetch(context: &Context, shelf: PathBuf, observer: &DownloadObserver) -> Result<Self> {
        for (model, file) in FILES.into_iter().filter(|(model, file)| !folder(&shelf, model).join(file).exists()) {
            let (name, folder) = (ModelName::recorded(model), folder(&shelf, model));
            let fetch = || {
                let (hub, _lock) =
                    (Hub::new(&name, observer)?, crate::lock::take(context, &folder.join("lock"), || ())?);
                hub.fetch(context, file, &folder)
            };
            fetch().map_err(|error| match error.is_interruption() {
                true => error,
                false => Error::unavailable(format!("cannot get the model {name} ({error})")),
            })?;
        }
        Ok(Self(shelf))
    }

    pub fn copy_to(&self, shelf: &Path) -> Result<()> {
        FILES
            .into_iter()
            .try_for_each(|(model, file)| files::write(&folder(shelf, model), file, &self.read(model, file)?))
    }

    pub fn finder(&self) -> Result<Graph> {
        Ok(Graph { nodes: self.read(FINDER, GRAPH)?, folder: folder(&self.0, FINDER) })
    }

    pub fn reader(&self) -> Result<Graph> {
        Ok(Graph { nodes: self.read(READER, GRAPH)?, folder: folder(&self.0, READER) })
    }

    pub fn alphabet(&self) -> Result<Vec<char>> {
        let listed = characters(&String::from_utf8_lossy(&self.read(READER, SETTINGS)?));
        Ok([vec!['\0'], listed.ok_or_else(|| self.damaged("it lists no characters"))?, vec![' ']].concat())
    }

    pub fn damaged(&self, error: impl std::fmt::Display) -> Error {
        let shelf = self.0.display();
        Error::unavailable(format!(
            "a model does not load ({error}); delete the PaddlePaddle folders in {shelf} to fetch it again"
        ))
    }

    fn read(&self, model: &str, file: &str) -> Result<Vec<u8>> {
        files::read(&folder(&self.0, model).join(file))
    }
}

fn folder(shelf: &Path, model: &str) -> PathBuf {
    shelf.join(model.replace('/', "--"))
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

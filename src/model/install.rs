//! Turns a published model into one that is ready to run.

use std::collections::BTreeMap;
use std::path::Path;

use super::catalog::{Role, WeightsFile};
use super::compile;
use super::files::{self, CHECKPOINT, CONFIG, TOKENIZER};
use super::prepared::{GRAPH, Identity, Record, VERSION};
use super::published::{self, Published};
use super::tokenizer::Tokenizer;
use crate::error::Result;
use crate::system::digest;

/// Writes the model's files into `folder`. The small ones are read first, so that a model is
/// refused before its weights are fetched.
pub fn install(published: &Published, role: Role, folder: &Path) -> Result<Record> {
    let (entry, config) = (published.name.entry(), published.config()?);
    let mut usage = entry.map_or_else(|| published.usage(&config), |entry| Ok(entry.usage.clone()))?;
    let weights_file = entry.map_or_else(|| published.weights_file(&config), |entry| Ok(entry.weights_file))?;
    let weights = (published.fetch)(match weights_file {
        WeightsFile::Checkpoint(_) => CHECKPOINT,
        WeightsFile::Onnx(file) => file,
    })?;
    let tokenizer_path = (published.fetch)(TOKENIZER)?;
    let tokenizer = canonical(&tokenizer_path)?;
    let parsed = Tokenizer::parse(tokenizer.as_bytes()).map_err(|error| files::damaged(&tokenizer_path, error))?;
    if entry.is_none() {
        usage.multilingual = published::is_multilingual(&tokenizer, parsed.vocabulary_size());
    }
    let mut made = match weights_file {
        WeightsFile::Checkpoint(family) => {
            compile::compile(family, role, &usage, &(published.fetch)(CONFIG)?, &weights)?
        }
        WeightsFile::Onnx(_) => {
            compile::Compiled { architecture: Vec::new(), files: vec![(GRAPH, files::read(&weights)?)] }
        }
    };

    let weights = digest::hash_file(&weights).map_err(files::unreadable(&weights))?;
    let all = digest::hash(&[&weights, &made.architecture, tokenizer.as_bytes(), &serde_json::to_vec(&usage)?]);
    let dimension = config.hidden_size.ok_or_else(|| files::damaged(Path::new(CONFIG), "it gives no hidden_size"))?;
    let identity = Identity { fingerprint: format!("{VERSION}:{}", hex::encode(all)), dimension, usage };

    made.files.push((TOKENIZER, tokenizer.into_bytes()));
    made.files.iter().try_for_each(|(file, bytes)| files::write(folder, file, bytes))?;
    let files = made.files.iter().map(|(file, bytes)| ((*file).to_owned(), bytes.len() as u64)).collect();
    Ok(Record { identity, files, made_from: BTreeMap::new() })
}

/// The tokenizer in one spelling, without the cutting and padding that it was published with.
fn canonical(path: &Path) -> Result<String> {
    let mut parts: BTreeMap<String, serde_json::Value> = files::read_json(path)?;
    parts.retain(|part, _| part != "padding" && part != "truncation");
    parts.values_mut().for_each(serde_json::Value::sort_all_objects);
    Ok(serde_json::to_string(&parts)?)
}

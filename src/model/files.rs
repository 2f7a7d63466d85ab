//! The names of a published model's files, and reading and writing a model's files whole.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const CHECKPOINT: &str = "model.safetensors";
/// Beside a compiled model's graphs, which hold only their nodes.
pub const COMPILED_WEIGHTS: &str = "weights.data";

pub fn unreadable(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::unavailable(Error::io("read", path, error))
}

pub fn damaged(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::unavailable(format!("{} is damaged ({error})", path.display()))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(unreadable(path))
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&crate::text::decode(&read(path)?)).map_err(|error| damaged(path, error))
}

/// The file gets its name only once it is whole, and one that is in use is never written into.
pub fn write(folder: &Path, file: &str, bytes: &[u8]) -> Result<()> {
    let (partial, path) = (folder.join("unfinished"), folder.join(file));
    let write = || {
        fs::create_dir_all(folder)?;
        let mut output = fs::File::create(&partial)?;
        output.write_all(bytes)?;
        output.sync_all()?;
        fs::rename(&partial, &path)
    };
    write().map_err(|error| Error::io("write", &path, error))
}

//! Files with one record a line.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::text::decode;

/// The records of a JSON Lines file, of which there has to be at least one.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let bytes = std::fs::read(path).map_err(|error| Error::io("read", path, error))?;
    let records = parse(&decode(&bytes), &path.display().to_string())?;
    if records.is_empty() {
        return Err(Error::invalid(format!("{} is empty; give one JSON object a line", path.display())));
    }
    Ok(records)
}

/// A record may also be spread over several lines. `source` names the file in an error.
pub fn parse<T: DeserializeOwned>(text: &str, source: &str) -> Result<Vec<T>> {
    let records = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>();
    records.map_err(|error| Error::invalid(format!("{source}: {error}; give one JSON object a line")))
}

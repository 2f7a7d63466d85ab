//! Finding and reading `.agent` files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::language::Source;
use crate::error::{Error, Result};

const MAX_FILE_BYTES: usize = 256 << 10;

/// The file at `path`, or the `.agent` files below it that are not hidden, in order of name.
pub fn read(path: &Path) -> Result<Vec<Source>> {
    if !path.metadata().map_err(|error| Error::io("read", path, error))?.is_dir() {
        return Ok(vec![read_file(path)?]);
    }
    let mut walk = ignore::WalkBuilder::new(path);
    walk.standard_filters(false).hidden(true).sort_by_file_name(Ord::cmp);
    let mut sources = Vec::new();
    for entry in walk.build() {
        let entry = entry.map_err(|error| Error::invalid(format!("cannot list agents: {error}")))?;
        let named = entry.path().extension().is_some_and(|end| end.eq_ignore_ascii_case("agent"));
        if named && entry.path().is_file() {
            sources.push(read_file(entry.path())?);
        }
    }
    Ok(sources)
}

fn read_file(path: &Path) -> Result<Source> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::io("read", path, error))?;
    let name = path.display().to_string();
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error::invalid(format!("{name} is over {} KB; split it into several files", MAX_FILE_BYTES >> 10)));
    }
    let text = crate::text::decode(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    Ok(Source { name, text })
}

//! The one name that a file is known by, however its path was typed.

use std::path::{Path, PathBuf};

/// Where a path is or was, with links resolved as far as it exists.
pub fn locate(path: &Path) -> PathBuf {
    let (real, rest) = split(path);
    real.components().chain(rest.components()).collect()
}

/// The path with forward slashes, which is the same on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The real path of the longest beginning of `path` that exists, and what follows that.
pub fn split(path: &Path) -> (PathBuf, PathBuf) {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let at = |start: &Path| Some((start.canonicalize().ok()?, absolute.strip_prefix(start).ok()?.to_owned()));
    absolute.ancestors().find_map(at).unwrap_or_else(|| (PathBuf::new(), absolute.clone()))
}

//! The files and folders that a collection follows: naming them, and noticing when one is away.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use crate::context::TRIAL_PREFIX;
use crate::error::{Error, Result};
use crate::store::documents::DocumentRow;
use crate::store::sources::Source;
use crate::system::digest;
use crate::text::escape_breaks;

/// The collection that `--docs PATH` uses when none is named.
pub fn trial_collection(path: &Path) -> Result<String> {
    let origin = path.canonicalize().map_err(|error| Error::io("read", path, error))?;
    Ok(format!("{TRIAL_PREFIX}{}", digest::show(digest::id(&[origin.as_os_str().as_encoded_bytes()]))))
}

/// The source for a path that the user typed. A known one keeps its label.
pub fn named(typed: &Path, known: &[Source]) -> Result<Source> {
    let origin = typed.canonicalize().map_err(|error| Error::io("read", typed, error))?;
    if origin.to_str().is_none() {
        return Err(Error::invalid(format!("the path {} is not valid Unicode; rename it", origin.display())));
    }
    let is_folder = origin.is_dir();
    let label = match known.iter().find(|source| source.origin == origin) {
        Some(source) => source.label.clone(),
        None => label(typed, &origin, is_folder, known),
    };
    Ok(Source { device: device(&origin), origin, label, is_folder })
}

/// The path as typed if it is a plain relative one, and otherwise its last components. The label is lengthened if
/// another source would share it.
fn label(typed: &Path, origin: &Path, is_folder: bool, known: &[Source]) -> String {
    let plain: PathBuf = typed.components().filter(|part| *part != Component::CurDir).collect();
    let typed_parts = plain.components().count();
    let is_plain = typed.is_relative() && typed_parts > 0 && origin.ends_with(&plain);
    let shortest = if is_plain { typed_parts } else { 1 + usize::from(!is_folder) };
    let parts = parts(origin);
    let ending = |count: usize| parts[parts.len().saturating_sub(count)..].join("/");
    let is_free = |label: &String| {
        known.iter().all(|other| match Path::new(label).strip_prefix(&other.label) {
            Ok(below) => {
                other.origin.join(below) == origin || (!other.origin.join(below).exists() && !is_unmounted(other))
            }
            Err(_) => Path::new(&other.label)
                .strip_prefix(label)
                .map_or(true, |below| origin.join(below) == other.origin || !origin.join(below).exists()),
        })
    };
    (shortest..parts.len()).map(ending).find(is_free).unwrap_or_else(|| ending(parts.len()))
}

fn parts(path: &Path) -> Vec<String> {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    names.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect()
}

/// How a file is shown, and its path below its source. Where sources overlap, the outermost names it.
pub fn names(known: &[Source], file: &Path) -> (String, String) {
    let source = known.iter().filter(|source| file.starts_with(&source.origin));
    let Some(source) = source.min_by_key(|source| source.origin.as_os_str().len()) else {
        return (file.display().to_string(), String::new());
    };
    match parts(file.strip_prefix(&source.origin).unwrap_or(file)).join("/") {
        below if below.is_empty() => (escape_breaks(&source.label), parts(file).pop().unwrap_or_default()),
        below => (escape_breaks(&format!("{}/{below}", source.label)), below),
    }
}

#[cfg(unix)]
fn device(path: &Path) -> i64 {
    path.metadata().map_or(0, |metadata| std::os::unix::fs::MetadataExt::dev(&metadata) as i64)
}

#[cfg(not(unix))]
fn device(_: &Path) -> i64 {
    0
}

/// Whether the source is gone, or is a mount point with nothing mounted.
pub fn is_missing(source: &Source) -> bool {
    let is_empty = || source.origin.read_dir().is_ok_and(|mut entries| entries.next().is_none());
    !source.origin.exists() || (source.is_folder && device(&source.origin) != source.device && is_empty())
}

/// Whether the source is missing because its drive is not mounted.
fn is_unmounted(source: &Source) -> bool {
    let nearest = source.origin.ancestors().find(|ancestor| ancestor.exists());
    is_missing(source) && nearest.is_none_or(|ancestor| device(ancestor) != source.device)
}

/// Whether a missing source was deleted, as opposed to being out of reach for a while. A folder
/// that no other source contains could always come back.
pub fn was_deleted(source: &Source, known: &[Source]) -> bool {
    let contains = |outer: &Source| source.origin.starts_with(&outer.origin) && !is_missing(outer);
    let left_its_folder = !source.is_folder && source.origin.parent().is_some_and(Path::exists);
    !is_unmounted(source) && (left_its_folder || known.iter().any(contains))
}

/// Whether most documents of a missing source are now held under another path.
pub fn was_moved(source: &Source, held: &[DocumentRow]) -> bool {
    let (own, others): (Vec<_>, Vec<_>) = held.iter().partition(|row| row.file.origin.starts_with(&source.origin));
    let elsewhere: HashSet<_> = others.iter().filter(|row| row.file.origin.exists()).map(|row| row.file.hash).collect();
    !is_unmounted(source) && own.iter().filter(|row| elsewhere.contains(&row.file.hash)).count() * 2 > own.len()
}

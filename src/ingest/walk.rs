//! Lists the files of some sources.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::sources;
use crate::context::Context;
use crate::error::Result;
use crate::extract::Unread;
use crate::mirror::{Mirror, Web};
use crate::signature;
use crate::store::sources::Source;

#[derive(Clone)]
pub struct Stat {
    pub bytes: u64,
    pub signature: String,
    /// Of a mirror's file.
    pub web: Option<Web>,
}

#[derive(Default)]
pub struct Listing {
    /// A folder that could not be listed is here too, as a failure.
    pub files: BTreeMap<PathBuf, Result<Stat, Unread>>,
    /// Faults in ignore files.
    pub warnings: Vec<(PathBuf, String)>,
}

/// Leaves out hidden and ignored files, and kb's own `data_dir`, unless a source names them.
pub fn list(context: &Context, sources: &[Source], mirrors: &[Mirror], data_dir: &Path) -> Result<Listing> {
    let mut listing = Listing::default();
    for source in sources {
        let data_dir = data_dir.to_owned();
        let mut walk = WalkBuilder::new(&source.origin);
        let index = mirrors.iter().find(|mirror| mirror.files() == source.origin).map(Mirror::index);
        // The rules of a folder that happens to hold the data folder are not meant for a mirror.
        walk.parents(index.is_none()).ignore(false).git_global(false).git_exclude(false).require_git(false);
        walk.add_custom_ignore_filename(".kbignore").filter_entry(move |entry| entry.path() != data_dir);
        for entry in walk.build() {
            context.check()?;
            match entry {
                Ok(entry) => {
                    listing.warnings.extend(entry.error().map(|error| (entry.path().to_owned(), unusable(error))));
                    let below = || sources::names(std::slice::from_ref(source), entry.path()).1;
                    let web = index.as_ref().map(|index| index.web(&below()));
                    if !entry.file_type().is_some_and(|kind| kind.is_dir()) && !matches!(web, Some(None)) {
                        let stat = stat(entry.path()).map(|stat| Stat { web: web.flatten(), ..stat });
                        listing.files.insert(entry.path().to_owned(), stat);
                    }
                }
                Err(error) => match (path_of(&error), error.io_error()) {
                    (Some(path), Some(cause)) if path.is_dir() => {
                        listing.files.insert(path.to_owned(), Err(unreadable(cause)));
                    }
                    _ => listing.warnings.push((source.origin.clone(), unusable(&error))),
                },
            }
        }
    }
    Ok(listing)
}

fn stat(path: &Path) -> Result<Stat, Unread> {
    let metadata = path.symlink_metadata().map_err(|error| unreadable(&error))?;
    if metadata.is_symlink() {
        Err(Unread::Skipped("a link, which is not followed; name it to `kb ingest` to read its target".to_owned()))
    } else if !metadata.is_file() {
        Err(Unread::Skipped("not an ordinary file".to_owned()))
    } else if path.to_str().is_none() {
        Err(Unread::Failed("the name is not valid Unicode; rename the file".to_owned()))
    } else {
        Ok(Stat { bytes: metadata.len(), signature: signature::of(&metadata), web: None })
    }
}

pub fn unreadable(error: &std::io::Error) -> Unread {
    Unread::Blocked(match error.kind() {
        std::io::ErrorKind::PermissionDenied => "permission denied; let this user read it".to_owned(),
        _ => format!("cannot be read ({error}); check that it opens, and ingest again"),
    })
}

fn unusable(error: &ignore::Error) -> String {
    format!("an ignore rule was not applied ({error}); correct it, and save the file as UTF-8")
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}

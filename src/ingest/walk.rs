//! Lists the files of some sources.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::ignored::Ignored;
use super::sources;
use crate::context::Context;
use crate::error::Result;
use crate::extract::Unread;
use crate::mirror::{Contents, Mirror, WebMetadata};
use crate::store::sources::Source;
use crate::system::signature;

#[derive(Clone)]
pub struct Stat {
    pub bytes: u64,
    pub signature: String,
    /// This is set for a file in a mirror.
    pub web: Option<WebMetadata>,
}

#[derive(Default)]
pub struct Listing {
    /// A folder that could not be listed is here too, as a failure.
    pub files: BTreeMap<PathBuf, Result<Stat, Unread>>,
    /// Faults in ignore files.
    pub warnings: Vec<(PathBuf, String)>,
}

/// Leaves out hidden and ignored files, and kb's own `data_dir`, unless a source names them. With paths
/// `within`, it opens only the folders at or below those.
pub fn list(
    context: &Context,
    sources: &[Source],
    within: &BTreeSet<PathBuf>,
    mirrors: &[Mirror],
    data_dir: &Path,
) -> Result<Listing> {
    let mut listing = Listing::default();
    for source in sources {
        let is_wanted = within.is_empty() || source.origin.ancestors().any(|path| within.contains(path));
        let wanted: Vec<_> = within.iter().map(PathBuf::as_path).filter(|it| it.starts_with(&source.origin)).collect();
        if !is_wanted && wanted.is_empty() {
            continue;
        }
        let contents = mirrors.iter().find(|mirror| mirror.files() == source.origin).map(Mirror::contents);
        let mut ignored = Ignored::default();
        // The rules of a folder that happens to hold the data folder are not meant for a mirror.
        let above: Vec<_> =
            source.origin.ancestors().skip(1).filter(|_| source.is_folder && contents.is_none()).collect();
        above.into_iter().rev().for_each(|folder| ignored.enter(folder));
        let mut walk = Walk { context, source, contents, data_dir, ignored, listing: &mut listing };
        walk.visit(&source.origin, source.origin.is_dir(), (!is_wanted).then_some(&wanted))?;
        let faults = walk.ignored.faults;
        listing.warnings.extend(faults);
    }
    Ok(listing)
}

struct Walk<'a> {
    context: &'a Context,
    source: &'a Source,
    contents: Option<Contents>,
    data_dir: &'a Path,
    ignored: Ignored,
    listing: &'a mut Listing,
}

impl Walk<'_> {
    /// `wanted` has the sorted paths below `path` to go to, or is `None` for all.
    fn visit(&mut self, path: &Path, is_folder: bool, wanted: Option<&[&Path]>) -> Result<()> {
        self.context.check()?;
        if !is_folder {
            let below = || sources::names(std::slice::from_ref(self.source), path).1;
            let web = self.contents.as_ref().map(|contents| contents.web(&below()));
            if !matches!(web, Some(None)) {
                self.listing.files.insert(path.to_owned(), stat(path).map(|stat| Stat { web: web.flatten(), ..stat }));
            }
            return Ok(());
        }
        let entries = match wanted.map_or_else(|| all_in(path), |wanted| Ok(wanted_entries(path, wanted))) {
            Ok(entries) => entries,
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(()),
            Err(cause) => {
                self.listing.files.insert(path.to_owned(), Err(unreadable(&cause)));
                return Ok(());
            }
        };
        self.ignored.enter(path);
        for Entry { path, is_folder, wanted } in entries {
            if path != self.data_dir && !self.ignored.hides(&path, is_folder) {
                self.visit(&path, is_folder, wanted)?;
            }
        }
        self.ignored.leave();
        Ok(())
    }
}

struct Entry<'a> {
    path: PathBuf,
    is_folder: bool,
    wanted: Option<&'a [&'a Path]>,
}

fn all_in<'a>(folder: &Path) -> std::io::Result<Vec<Entry<'a>>> {
    let entry = |found: std::fs::DirEntry| Entry {
        path: found.path(),
        is_folder: found.file_type().is_ok_and(|kind| kind.is_dir()),
        wanted: None,
    };
    folder.read_dir()?.map(|found| found.map(entry)).collect()
}

/// The folder's entries that are wanted or lead to a wanted path. It does not list the folder.
fn wanted_entries<'a>(folder: &Path, wanted: &'a [&'a Path]) -> Vec<Entry<'a>> {
    let step = |path: &'a Path| path.ancestors().find(|ancestor| ancestor.parent() == Some(folder));
    let entry = |group: &'a [&'a Path]| {
        let path = step(group[0])?;
        let is_folder = match path.symlink_metadata() {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return None,
            found => found.is_ok_and(|it| it.is_dir()),
        };
        Some(Entry { path: path.to_owned(), is_folder, wanted: (path != group[0]).then_some(group) })
    };
    wanted.chunk_by(|a, b| step(a) == step(b)).filter_map(entry).collect()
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

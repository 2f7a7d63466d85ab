//! Carries out a removal in a collection's mirrors. It can be repeated after a kill at any point.

use std::path::{Path, PathBuf};

use super::{FILES, LOCK, Mirror, Place, RECORD, home};
use crate::config::Settings;
use crate::context::Context;
use crate::error::Result;
use crate::system::{disk, lock};

impl Mirror {
    /// Deletes the mirrors, and the files in mirrors, that are at `origins`. Tells whether that is final: a fetch
    /// that is running may write more.
    pub fn erase_all(settings: &Settings, context: &Context, origins: &[&Path]) -> Result<bool> {
        let (home, mirrors) = (home(settings, context), Self::all(settings, context));
        let mut folders: Vec<_> =
            origins.iter().filter_map(|origin| origin.ancestors().find(|it| it.parent() == Some(&home))).collect();
        folders.dedup();
        // This comes first, while each mirror's record still says which repository it has.
        for (mirror, other) in mirrors.iter().flat_map(|mirror| mirrors.iter().map(move |other| (mirror, other))) {
            mirror.erase_copies(context, other, origins)?;
        }
        let mut is_final = true;
        for folder in folders.into_iter().filter(|folder| folder.exists()) {
            // One that was being deleted has lost its record, and is not listed.
            let kept = mirrors.iter().find(|it| it.folder == folder && !origins.contains(&&*it.files()));
            match kept {
                Some(mirror) => mirror.erase(context, origins).and_then(|()| mirror.purge())?,
                None => [RECORD, FILES].iter().try_for_each(|it| disk::remove_if_present(&folder.join(it)))?,
            }
            let is_idle = lock::try_take(&folder.join(LOCK))?.is_some();
            if is_idle && kept.is_none() {
                disk::remove_if_present(folder)?;
            }
            is_final &= is_idle;
        }
        Ok(is_final)
    }

    /// A mirror of one folder of a repository has the other folders on disk too. So it may hold copies of the files
    /// that are erased from an `other` mirror.
    fn erase_copies(&self, context: &Context, other: &Self, origins: &[&Path]) -> Result<()> {
        let (Place::Repository(mine), Place::Repository(theirs)) = (&self.record.place, &other.record.place) else {
            return Ok(());
        };
        let below = origins.iter().filter_map(|origin| origin.strip_prefix(other.folder.join(FILES)).ok());
        let below = below.filter(|_| mine.name() == theirs.name() && self.folder != other.folder);
        let copies: Vec<_> =
            below.flat_map(|path| paths_except(&self.files(), self.folder.join(FILES).join(path))).collect();
        self.exclude(context, copies.iter().map(PathBuf::as_path))
    }
}

/// The files and folders that make up `path` without `spared`.
fn paths_except(spared: &Path, path: PathBuf) -> Vec<PathBuf> {
    if path.starts_with(spared) {
        Vec::new()
    } else if spared.starts_with(&path) {
        path.read_dir().into_iter().flatten().flatten().flat_map(|entry| paths_except(spared, entry.path())).collect()
    } else {
        vec![path]
    }
}

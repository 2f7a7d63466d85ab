//! The files and folders that were removed from a mirror, and that no fetch brings back.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{load, save};
use crate::context::Context;
use crate::error::Result;
use crate::system::lock;

const FILE: &str = "removed.json";

/// Paths below the mirror's `files`.
#[derive(Default, PartialEq)]
pub struct Removed(pub BTreeSet<PathBuf>);

impl Removed {
    pub fn read(mirror: &Path) -> Self {
        Self(load(&mirror.join(FILE)).unwrap_or_default())
    }

    /// It has a lock of its own, so that a removal never waits for a fetch.
    pub fn change(context: &Context, mirror: &Path, change: impl FnOnce(&mut BTreeSet<PathBuf>)) -> Result<()> {
        let _lock = lock::take(context, &mirror.join("removed.lock"), || ())?;
        let Self(mut paths) = Self::read(mirror);
        change(&mut paths);
        save(&mirror.join(FILE), &paths)
    }

    pub fn covers(&self, file: impl AsRef<Path>) -> bool {
        file.as_ref().ancestors().any(|path| self.0.contains(path))
    }
}

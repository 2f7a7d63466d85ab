//! Sees a removal through in a collection's mirrors. It can be repeated after a kill at any point.

use std::path::Path;

use super::{LOCK, Mirror, home};
use crate::config::Settings;
use crate::context::Context;
use crate::error::Result;
use crate::{disk, lock};

impl Mirror {
    /// Deletes the mirrors, and the files in mirrors, that are at `origins`. Tells whether that is final: a fetch
    /// that is running may write more.
    pub fn erase_all(settings: &Settings, context: &Context, origins: &[&Path]) -> Result<bool> {
        let (home, mirrors) = (home(settings, context), Self::all(settings, context));
        let mut folders: Vec<_> =
            origins.iter().filter_map(|origin| origin.ancestors().find(|it| it.parent() == Some(&home))).collect();
        folders.dedup();
        let mut is_final = true;
        for folder in folders.into_iter().filter(|folder| folder.exists()) {
            // One that was being deleted has lost its record, and is not listed.
            let kept = mirrors.iter().find(|it| it.folder == folder && !origins.contains(&&*it.files()));
            match kept {
                Some(mirror) => mirror.erase(context, origins).and_then(|()| mirror.purge())?,
                None => {
                    [super::RECORD, super::FILES].iter().try_for_each(|it| disk::remove_if_present(&folder.join(it)))?
                }
            }
            let is_idle = lock::try_take(&folder.join(LOCK))?.is_some();
            if is_idle && kept.is_none() {
                disk::remove_if_present(folder)?;
            }
            is_final &= is_idle;
        }
        Ok(is_final)
    }
}

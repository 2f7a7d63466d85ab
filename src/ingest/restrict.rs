//! Restricts a file, a folder or a site to some groups, and clears restrictions.

use std::path::{Path, PathBuf};

use super::Ingester;
use super::remove::{mirrored_at, resolve_place};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::mirror::Mirror;
use crate::store::audit::{self, Event};
use crate::store::restrictions::{self, Restriction, Restrictions, checked_groups};
use crate::store::{Db, documents, sources};
use crate::system::real_path::{self, with_slashes};

impl Ingester {
    /// Replaces any restriction on the same path. `target` is a path on disk, a path as kb shows it, or a URL.
    pub fn restrict(&self, context: &Context, target: &str, groups: &[String]) -> Result<Restriction> {
        let (collection, groups) = (&context.collection, checked_groups(groups)?);
        if groups.is_empty() {
            return Err(Error::invalid("name at least one group that may read it"));
        }
        self.change_access(context, |db| {
            let (path, origin) = self.place(db, context, target)?;
            restrictions::clear(db, collection, &path, origin.as_deref())?;
            let restriction =
                Restriction { path: path.clone(), origin, groups: groups.clone(), ..Restriction::default() };
            restrictions::add(db, collection, &restriction)?;
            audit::record(db, &context.owner, &Event::Restricted { collection: collection.clone(), path, groups })?;
            Ok(restriction)
        })
    }

    /// Removes the restrictions on exactly this path, and returns the path.
    pub fn clear_restriction(&self, context: &Context, target: &str) -> Result<String> {
        let collection = &context.collection;
        self.change_access(context, |db| {
            let (all, typed) = (Restrictions::of(db, collection)?, tidy(target));
            // Its file may be gone.
            let (path, origin) = if all.all.iter().any(|it| it.path == typed) {
                (typed, None)
            } else {
                self.place(db, context, target)?
            };
            if restrictions::clear(db, collection, &path, origin.as_deref())? == 0 {
                let outer =
                    all.covering(&path, &origin.unwrap_or_default()).pop().map(|it| format!(", but {} has", it.path));
                let outer = outer.unwrap_or_default();
                return Err(Error::not_found(format!(
                    "{path} has no restriction of its own{outer}; see `kb access list`"
                )));
            }
            let event = Event::Cleared { collection: collection.clone(), path: path.clone() };
            audit::record(db, &context.owner, &event).map(|()| path)
        })
    }

    fn change_access<T>(&self, context: &Context, change: impl FnOnce(&Db) -> Result<T>) -> Result<T> {
        self.collections.check_writable(context)?;
        let changed = self.store.write(change)?;
        self.publish_access(context).map(|()| changed)
    }

    /// Applies the current restrictions to the notes that embed others, and publishes them to the readers of a Qdrant
    /// server.
    pub fn publish_access(&self, context: &Context) -> Result<()> {
        self.withdraw_embeds(context)?;
        let writer = self.collections.writer(context)?;
        writer.live()?.iter().try_for_each(|build| writer.publish(build))
    }

    /// Resolves `target` to its shown path and its real path. A typo must not leave a folder unrestricted, so a target
    /// that is neither in the collection nor on disk is refused.
    fn place(&self, db: &Db, context: &Context, target: &str) -> Result<(String, Option<PathBuf>)> {
        let collection = &context.collection;
        let typed = tidy(target.split_once("://").map_or(target, |(_, address)| address));
        if typed.is_empty() {
            return Err(Error::invalid("give a file, a folder or a site, such as docs/board"));
        }
        let held = documents::live(db, collection)?;
        let (known, uploads) = (sources::all(db, collection)?, self.uploads_folder(collection));
        let unread = sources::unread(db, collection)?;
        let names: Vec<_> = (held.iter().map(|row| (row.file.path.as_str(), row.file.origin.as_path())))
            .chain(unread.iter().map(|file| (file.problem.path.as_str(), file.origin.as_path())))
            .chain(known.iter().map(|source| (source.label.as_str(), source.origin.as_path())))
            .collect();
        let empty_folder = known.iter().find_map(|source| {
            let below = source.origin.join(Path::new(&typed).strip_prefix(&source.label).ok()?);
            Some(real_path::locate(&below)).filter(|it| it.exists() && it.starts_with(&source.origin))
        });
        let origin = match mirrored_at(target, &Mirror::all(&self.settings, context))? {
            Some(origin) => Some(origin),
            None => resolve_place(&typed, &names)?.or(empty_folder),
        };
        let origin = match origin {
            Some(origin) => origin,
            None if names.iter().any(|(path, _)| Path::new(path).starts_with(&typed)) => return Ok((typed, None)),
            None if Path::new(&typed).exists() => real_path::locate(Path::new(&typed)),
            None if typed == "uploads" => uploads,
            None => {
                let hint = "give a file, a folder or a site as `kb list` shows it, and no glob";
                return Err(Error::not_found(format!("nothing is called {target:?}; {hint}")));
            }
        };
        let shown = |(path, own): &(&str, &Path)| match origin.strip_prefix(own) {
            Ok(below) => Some(Path::new(path).join(below).components().collect::<PathBuf>()),
            Err(_) => {
                Path::new(path).ancestors().zip(own.ancestors()).find(|it| it.1 == origin).map(|it| it.0.to_owned())
            }
        };
        let path = names.iter().filter_map(shown).find(|path| path.file_name().is_some());
        let origin: PathBuf = origin.components().collect();
        let is_plain = Path::new(&typed).is_relative() && origin.ends_with(&typed);
        Ok((
            path.map_or_else(|| if is_plain { typed } else { with_slashes(&origin) }, |it| with_slashes(&it)),
            Some(origin),
        ))
    }
}

fn tidy(target: &str) -> String {
    with_slashes(Path::new(target)).trim_start_matches("./").trim_end_matches('/').to_owned()
}

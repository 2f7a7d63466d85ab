//! Removes documents from a collection for good, and keeps them out. No file of the user's is touched.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::Ingester;
use super::exclusions::Rule;
use crate::collection::{PathFilter, WriteLock};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::mirror::Mirror;
use crate::store::audit::{self, Event};
use crate::store::erasure::{self, Step};
use crate::store::sources::{self, Exclusion, Source};
use crate::store::{Db, builds, documents, history, uploads};
use crate::system::{digest, real_path};

impl Ingester {
    /// Removes `target`, which is a document's id, a file, a folder, a URL or a glob. Returns how many documents were
    /// removed.
    pub fn remove(&self, context: &Context, target: &str) -> Result<usize> {
        let mirrors = Mirror::all(&self.settings, context);
        let mirrored = mirrored_at(target, &mirrors)?;
        let target = mirrored.as_deref().and_then(Path::to_str).unwrap_or(target);
        // An empty path would name the working folder.
        PathFilter::new(target)?;
        let removed = {
            let writer = self.collections.writer(context)?;
            let _lock = writer.take(WriteLock::Commit, || ())?;
            self.store.write(|db| self.commit_removal(db, context, target, &mirrors))?
        };
        let publish = || self.collections.writer(context)?.finish(false, true);
        match self.withdraw_embeds(context).and(self.erase_quickly(context)).and(publish()) {
            // The removal is committed, so no search finds the documents, whatever the index still holds.
            Err(error) if error.kind == ErrorKind::DiskFull => tracing::warn!("the index is tidied later: {error}"),
            outcome => outcome?,
        }
        Ok(removed)
    }

    /// Makes all the changes to the database, and queues the remaining steps of the erasure.
    fn commit_removal(&self, db: &Db, context: &Context, target: &str, mirrors: &[Mirror]) -> Result<usize> {
        let collection = &context.collection;
        let build = builds::find(db, collection, true)?;
        let mut held = documents::live(db, collection)?;
        let (known, mut unread) = (sources::all(db, collection)?, sources::unread(db, collection)?);
        // Files that have left their folders are still in the history.
        let former = build.as_ref().map_or(Ok(Vec::new()), |build| history::former_paths(db, build))?;
        let former: Vec<_> = former.into_iter().map(|path| (former_origin(&path, &known), path)).collect();
        let mut names: Vec<_> = (held.iter().map(|row| (&row.file.path, &row.file.origin)))
            .chain(unread.iter().map(|file| (&file.problem.path, &file.origin)))
            .chain(known.iter().map(|source| (&source.label, &source.origin)))
            .map(|(path, origin)| (path.as_str(), origin.as_path()))
            .collect();
        let by_id = held.iter().find(|row| digest::parse(target) == Some(row.id));
        let mut place = by_id.map_or_else(|| resolve_place(target, &names), |row| Ok(Some(row.file.origin.clone())))?;
        names.extend(former.iter().map(|(origin, path)| (path.as_str(), origin.as_path())));
        if place.is_none() {
            place = Some(real_path::locate(Path::new(target))).filter(|it| former.iter().any(|file| file.0 == *it));
        }
        // As a glob, it would match everything.
        if place.is_none() && Path::new(target) == Path::new(".") {
            return Err(Error::not_found("nothing in the collection is from this folder; `kb list` shows it all"));
        }
        let exclusion = place.clone().map_or_else(|| Exclusion::Glob(target.to_owned()), Exclusion::Place);
        let rule = Rule::of(&exclusion, self.store.folder())?;
        if !names.iter().any(|(path, origin)| rule.covers(path, origin)) {
            return Err(Error::not_found(format!(
                "nothing in the collection matches {target:?}; `kb list` shows it all"
            )));
        }
        held.retain(|row| rule.covers(&row.file.path, &row.file.origin));
        unread.retain(|file| rule.covers(&file.problem.path, &file.origin));
        let (forgotten, kept): (Vec<_>, Vec<_>) = known.iter().partition(|it| rule.covers(&it.label, &it.origin));
        forgotten.iter().try_for_each(|source| sources::forget(db, collection, &source.origin))?;
        let would_return = |place: &PathBuf| kept.iter().any(|source| place.starts_with(&source.origin));
        if place.as_ref().is_none_or(would_return) && !(held.is_empty() && unread.is_empty() && forgotten.is_empty()) {
            sources::exclude(db, collection, &exclusion)?;
        }
        sources::change_unread(db, collection, &unread, &[])?;

        let files = held.iter().map(|row| &row.file.origin).chain(unread.iter().map(|file| &file.origin));
        let origins = files.chain(forgotten.iter().map(|source| &source.origin)).chain(&place);
        self.queue_copies(db, collection, origins.collect(), mirrors)?;
        if let Some(build) = &build {
            let former = former.into_iter().filter(|(origin, path)| rule.covers(path, origin));
            // A reply that cites a note may quote another through it.
            let paths = former.map(|(_, path)| path).chain(super::embeds::hosts_of(db, build, &held)?);
            erasure::remove_documents(db, build, &held, paths.collect())?;
        }
        if !held.is_empty() {
            let documents = held.iter().map(|row| self.logged_as(&row.file.path, row.id)).collect();
            audit::record(db, &context.owner, &Event::Deleted { collection: collection.clone(), documents })?;
        }
        erasure::queue(db, Step::Caches, collection)?;
        erasure::queue(db, Step::Index, collection).map(|()| held.len())
    }

    /// How the audit log names a document. Only a team's server needs a name that outlives its document.
    pub fn logged_as(&self, path: &str, id: i64) -> String {
        if self.settings.auth.is_on() { path.to_owned() } else { digest::show(id) }
    }

    /// Queues for deletion those of `origins` that are kb's own copies.
    fn queue_copies(&self, db: &Db, collection: &str, origins: BTreeSet<&PathBuf>, mirrors: &[Mirror]) -> Result<()> {
        let (uploads, mirrored) = (self.uploads_folder(collection), Vec::from_iter(mirrors.iter().map(Mirror::files)));
        let mut queued = None;
        for origin in origins {
            // A folder comes just before all that is in it.
            if queued.is_some_and(|folder| origin.starts_with(folder)) {
                continue;
            }
            let is_upload = origin.parent() == Some(&uploads);
            if is_upload {
                uploads::forget(db, collection, origin)?;
            }
            if is_upload || mirrored.iter().any(|files| origin.starts_with(files)) {
                erasure::queue_copy(db, collection, origin)?;
                queued = Some(origin);
            }
        }
        Ok(())
    }
}

/// Where the file was that had this path, if its source is still known.
fn former_origin(path: &str, known: &[Source]) -> PathBuf {
    let below = |source: &Source| Some(source.origin.join(Path::new(path).strip_prefix(&source.label).ok()?));
    known.iter().find_map(below).unwrap_or_default()
}

/// The mirrored file or folder that a URL names. It is ambiguous if two branches or folders of one repository are
/// mirrored.
pub(super) fn mirrored_at(address: &str, mirrors: &[Mirror]) -> Result<Option<PathBuf>> {
    let mut found: Vec<_> = mirrors.iter().filter_map(|mirror| Some((mirror, mirror.file_at(address)?))).collect();
    if let [(first, _), (second, _), ..] = found[..] {
        let [first, second] = [first, second].map(|mirror| mirror.record.place.label());
        return Err(Error::invalid(format!("{address:?} could be {first} or {second}; give one of those")));
    }
    Ok(found.pop().map(|(_, file)| file))
}

/// The one file or folder that `target` names: on disk, as kb shows it, or by its ending.
pub(super) fn resolve_place(target: &str, names: &[(&str, &Path)]) -> Result<Option<PathBuf>> {
    let on_disk = real_path::locate(Path::new(target));
    if names.iter().any(|(_, origin)| origin.starts_with(&on_disk)) {
        return Ok(Some(on_disk));
    }
    let wanted = Path::new(target.trim_start_matches("./"));
    let places = names.iter().flat_map(|(path, origin)| Path::new(path).ancestors().zip(origin.ancestors()));
    // Above a mirror, the folders in its name are not those on the disk.
    let named: HashSet<_> = names.iter().map(|(path, origin)| (Path::new(*path), *origin)).collect();
    let is_real = |place: &(&Path, &Path)| place.0.file_name() == place.1.file_name() || named.contains(place);
    let mut endings: BTreeSet<_> = places.filter(|(path, _)| path.ends_with(wanted)).filter(is_real).collect();
    if endings.iter().any(|(path, _)| *path == wanted) {
        endings.retain(|(path, _)| *path == wanted);
    }
    match (endings.pop_first(), endings.pop_first()) {
        (Some((_, first)), Some((_, second))) => Err(Error::invalid(format!(
            "{target:?} could be {} or {}; give more of the path",
            first.display(),
            second.display()
        ))),
        (only, _) => Ok(only.map(|(_, origin)| origin.to_owned())),
    }
}

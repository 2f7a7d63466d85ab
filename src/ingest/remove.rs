//! Drops documents from a collection and keeps them out. No file is touched.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::Ingester;
use super::exclusions::Rule;
use crate::collection::{Change, Duty, PathFilter};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::mirror::Mirror;
use crate::store::sources::Exclusion;
use crate::{digest, real_path, store};

impl Ingester {
    /// `target` is a document's id, a file, a folder, an address or a glob. Returns how many documents went.
    pub fn remove(&self, context: &Context, target: &str) -> Result<usize> {
        let (collection, mirrors) = (&context.collection, Mirror::all(&self.settings, context));
        let mirrored = mirrored_at(target, &mirrors)?;
        let target = mirrored.as_deref().and_then(Path::to_str).unwrap_or(target);
        let writer = self.collections.writer(context)?;
        let turn = writer.take(Duty::Committing, || ())?;
        let build = writer.live()?;
        let held = build.as_ref().map_or(Ok(Vec::new()), |build| writer.documents(build))?;
        let (known, unread) = self
            .store
            .read(|db| Ok((store::sources::all(db, collection)?, store::sources::unread(db, collection)?)))?;
        let names: Vec<_> = (held.iter().map(|row| (&row.file.path, &row.file.origin)))
            .chain(unread.iter().map(|file| (&file.problem.path, &file.origin)))
            .chain(known.iter().map(|source| (&source.label, &source.origin)))
            .map(|(path, origin)| (path.as_str(), origin.as_path()))
            .collect();
        // An empty path would name the working folder.
        PathFilter::new(target)?;
        let by_id = held.iter().find(|row| digest::parse(target) == Some(row.id));
        let place = by_id.map_or_else(|| place_called(target, &names), |row| Ok(Some(row.file.origin.clone())))?;
        // As a glob, it would match everything.
        if place.is_none() && Path::new(target) == Path::new(".") {
            return Err(Error::not_found("nothing in the collection is from this folder; `kb list` shows it all"));
        }
        let exclusion = place.clone().map_or_else(|| Exclusion::Glob(target.to_owned()), Exclusion::Place);
        let rule = Rule::of(&exclusion)?;
        if !names.iter().any(|(path, origin)| rule.covers(path, origin)) {
            return Err(Error::not_found(format!(
                "nothing in the collection matches {target:?}; `kb list` shows it all"
            )));
        }
        let (forgotten, kept): (Vec<_>, Vec<_>) = known.iter().partition(|it| rule.covers(&it.label, &it.origin));
        let would_return = place.is_none_or(|place| kept.iter().any(|source| place.starts_with(&source.origin)));
        let unread: Vec<_> =
            unread.iter().filter(|file| rule.covers(&file.problem.path, &file.origin)).cloned().collect();
        // In this order, an interruption leaves either nothing done, or documents that a sync or a second try drops.
        let is_forgotten = |mirror: &&Mirror| forgotten.iter().any(|source| source.origin == mirror.files());
        mirrors.iter().filter(is_forgotten).try_for_each(Mirror::delete)?;
        self.store.write(|db| {
            forgotten.iter().try_for_each(|source| store::sources::forget(db, collection, &source.origin))?;
            if would_return {
                store::sources::exclude(db, collection, &exclusion)?;
            }
            store::sources::change_unread(db, collection, &unread, &[])
        })?;
        let origins: Vec<_> = names.iter().filter(|(path, origin)| rule.covers(path, origin)).map(|it| it.1).collect();
        mirrors.iter().filter(|it| !is_forgotten(it)).try_for_each(|mirror| mirror.erase(context, &origins))?;
        let going = held.iter().filter(|row| rule.covers(&row.file.path, &row.file.origin));
        let changes: Vec<_> = going.map(|row| Change::Remove(row.id)).collect();
        build.iter().try_for_each(|build| writer.commit(build, &changes))?;
        drop(turn);
        match writer.finish(!changes.is_empty(), context.deadline.is_some()) {
            // No search finds them, whatever the index still holds.
            Err(error) if error.kind == ErrorKind::DiskFull => tracing::warn!("the index is tidied later: {error}"),
            outcome => outcome?,
        }
        Ok(changes.len())
    }
}

/// Two branches or folders of one repository have one address.
fn mirrored_at(address: &str, mirrors: &[Mirror]) -> Result<Option<PathBuf>> {
    let mut found: Vec<_> = mirrors.iter().filter_map(|mirror| Some((mirror, mirror.file_at(address)?))).collect();
    if let [(first, _), (second, _), ..] = found[..] {
        let [first, second] = [first, second].map(|mirror| mirror.record.place.label());
        return Err(Error::invalid(format!("{address:?} could be {first} or {second}; give one of those")));
    }
    Ok(found.pop().map(|(_, file)| file))
}

/// The one file or folder that `target` names: on disk, as kb shows it, or by its ending.
fn place_called(target: &str, names: &[(&str, &Path)]) -> Result<Option<PathBuf>> {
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

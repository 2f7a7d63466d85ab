//! Which sources one sync looks at.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::context::Context;
use crate::document::Problem;
use crate::error::{Error, Result};
use crate::ingest::exclusions::Exclusions;
use crate::ingest::{Request, problem, sources};
use crate::mirror::Mirror;
use crate::store::sources::Source;
use crate::store::{self, Store};
use crate::system::real_path;

pub struct Scope {
    /// Every source of the collection.
    pub known: Vec<Source>,
    /// The sources that are kb's own copies, which are uploads and mirrors.
    copies: Vec<Source>,
    /// The sources to walk.
    pub present: Vec<Source>,
    /// The sources that were deleted, whose documents are removed.
    pub deleted: Vec<Source>,
    /// The sources that are out of reach, whose documents are kept.
    pub missing: Vec<Source>,
    /// See [`Request::within`].
    pub within: BTreeSet<PathBuf>,
    pub exclusions: Exclusions,
    pub upload_tags: HashMap<PathBuf, Vec<String>>,
    /// The named paths that do not exist or cannot be read.
    pub failed: Vec<Problem>,
}

impl Scope {
    /// Records the request's sources and exclusions. If none of its paths is valid, nothing changes.
    pub fn resolve(store: &Store, context: &Context, request: &Request, mirrors: &[Mirror]) -> Result<Self> {
        let collection = &context.collection;
        let (before, excluded) =
            store.read(|db| Ok((store::sources::all(db, collection)?, store::sources::exclusions(db, collection)?)))?;
        if request.paths.is_empty() && before.is_empty() {
            return Err(Error::not_found(
                "there is nothing to sync yet; name a file or folder, as in `kb ingest ./docs`",
            ));
        }
        let exclusions = Exclusions::after(excluded.clone(), request, store.folder())?;
        let (mut known, mut named, mut failures) = (before.clone(), Vec::new(), Vec::new());
        for typed in &request.paths {
            let place = real_path::locate(typed);
            if !known.iter().any(|source| source.origin == place && sources::is_missing(source)) {
                match sources::named(typed, &known) {
                    Ok(source) => {
                        known.retain(|other| other.origin != source.origin);
                        known.push(source);
                    }
                    Err(error) => {
                        failures.push((typed, error));
                        continue;
                    }
                }
            }
            named.push(place);
        }
        if let (true, Some((_, error))) = (named.is_empty(), failures.first()) {
            return Err(error.clone());
        }
        let new: Vec<_> = known.iter().filter(|it| named.contains(&it.origin) && !before.contains(it)).collect();
        if exclusions.all != excluded || !new.is_empty() {
            store.write(|db| {
                store::sources::clear_exclusions(db, collection)?;
                exclusions.all.iter().try_for_each(|exclusion| store::sources::exclude(db, collection, exclusion))?;
                new.iter().try_for_each(|source| store::sources::put(db, collection, source))
            })?;
        }
        let is_asked = |source: &&Source| named.is_empty() || named.iter().any(|path| source.origin.starts_with(path));
        let (absent, present): (Vec<_>, _) = known.iter().filter(is_asked).cloned().partition(sources::is_missing);
        let (deleted, missing) = absent.into_iter().partition(|source| sources::was_deleted(source, &known));
        let failed = failures.into_iter().map(|(typed, error)| problem(typed.display(), error.message)).collect();
        let uploads = store.folder().join("uploads");
        let is_copy =
            |it: &&Source| it.origin.starts_with(&uploads) || mirrors.iter().any(|mirror| mirror.files() == it.origin);
        let copies = known.iter().filter(is_copy).cloned().collect();
        let upload_tags = store.read(|db| store::uploads::tags(db, collection))?;
        Ok(Self {
            known,
            copies,
            present,
            deleted,
            missing,
            within: request.within.clone(),
            exclusions,
            upload_tags,
            failed,
        })
    }

    /// See [`sources::names`]. An upload or a mirror keeps its own name, even if another source holds the data folder.
    pub fn names(&self, file: &Path) -> (String, String) {
        let is_copy = self.copies.iter().any(|source| file.starts_with(&source.origin));
        sources::names(if is_copy { &self.copies } else { &self.known }, file)
    }

    /// Whether this sync can tell that a file is gone.
    pub fn covers(&self, origin: &Path) -> bool {
        let holds = |source: &Source| origin.starts_with(&source.origin);
        (self.within.is_empty() || origin.ancestors().any(|path| self.within.contains(path)))
            && self.present.iter().chain(&self.deleted).any(holds)
            && !self.missing.iter().any(holds)
    }

    /// The files and folders that hold all that it covers.
    pub fn places(&self) -> Vec<&Path> {
        match self.within.is_empty() {
            true => self.present.iter().chain(&self.deleted).map(|source| source.origin.as_path()).collect(),
            false => self.within.iter().map(PathBuf::as_path).collect(),
        }
    }

    /// Whether the user named this very file.
    pub fn names_file(&self, origin: &Path) -> bool {
        self.present.iter().any(|source| source.origin == origin)
    }
}

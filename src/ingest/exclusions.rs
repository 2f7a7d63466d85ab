//! What a collection was told to leave out.

use std::path::{Path, PathBuf};

use super::Request;
use crate::collection::PathFilter;
use crate::error::{Error, Result};
use crate::store::sources::Exclusion;
use crate::system::real_path::locate;

/// An exclusion that is ready to be matched.
pub enum Rule {
    /// A file or a folder, less the `spared` folders inside it.
    Place {
        place: PathBuf,
        spared: Vec<PathBuf>,
    },
    Glob(PathFilter),
}

impl Rule {
    /// A user's folder may hold the data folder. Uploads and mirrors are not that folder's files, so they are spared.
    pub fn of(exclusion: &Exclusion, data_dir: &Path) -> Result<Self> {
        match exclusion {
            Exclusion::Place(place) => {
                let copies = ["uploads", "mirrors"].into_iter().filter(|_| data_dir.starts_with(place));
                Ok(Self::Place { place: place.clone(), spared: copies.map(|name| data_dir.join(name)).collect() })
            }
            Exclusion::Glob(pattern) => PathFilter::new(pattern).map(Self::Glob),
        }
    }

    pub fn covers(&self, path: &str, origin: &Path) -> bool {
        match self {
            Self::Place { place, spared } => {
                origin.starts_with(place) && !spared.iter().any(|it| origin.starts_with(it))
            }
            Self::Glob(filter) => filter.matches(path, origin),
        }
    }
}

pub struct Exclusions {
    pub all: Vec<Exclusion>,
    rules: Vec<Rule>,
}

impl Exclusions {
    /// The stored exclusions, as changed by `request`. Naming a path that was removed brings it back.
    pub fn after(mut all: Vec<Exclusion>, request: &Request, data_dir: &Path) -> Result<Self> {
        for wanted in &request.unexclude {
            all = without(all, wanted)?;
        }
        for named in request.paths.iter().map(|path| Exclusion::Place(locate(path))) {
            all.retain(|exclusion| *exclusion != named);
        }
        for pattern in &request.exclude {
            all.push(typed(pattern)?);
        }
        all.sort();
        all.dedup();
        Ok(Self { rules: all.iter().map(|it| Rule::of(it, data_dir)).collect::<Result<_>>()?, all })
    }

    /// The exclusion that covers a file, if any does.
    pub fn covering(&self, path: &str, origin: &Path) -> Option<&Exclusion> {
        self.rules.iter().position(|rule| rule.covers(path, origin)).map(|index| &self.all[index])
    }
}

/// Parses an exclusion that the user typed. An existing path is taken literally if, as a glob, it would miss that file
/// or match others.
fn typed(pattern: &str) -> Result<Exclusion> {
    let path = Path::new(pattern);
    if path.exists() && (path.is_absolute() || path.starts_with("..") || globset::escape(pattern) != pattern) {
        return Ok(Exclusion::Place(locate(path)));
    }
    match globset::GlobBuilder::new(pattern).backslash_escape(false).build() {
        Ok(_) => Ok(Exclusion::Glob(pattern.to_owned())),
        Err(error) => Err(Error::invalid(format!("{pattern:?} is not a usable glob: {}", error.kind()))),
    }
}

/// Lifts the exclusions that `wanted` names, contains or matches.
fn without(all: Vec<Exclusion>, wanted: &str) -> Result<Vec<Exclusion>> {
    let texts: Vec<_> =
        all.iter().map(|exclusion| (exclusion.to_string(), PathBuf::from(exclusion.to_string()))).collect();
    let names = || texts.iter().map(|(text, path)| (text.trim_start_matches('/'), path));
    let (filter, place) = (PathFilter::new(wanted)?.among(names()), locate(Path::new(wanted)));
    let stays = names()
        .map(|(text, path)| path != Path::new(wanted) && !path.starts_with(&place) && !filter.matches(text, path));
    let kept: Vec<_> = all.into_iter().zip(stays).filter_map(|(exclusion, stays)| stays.then_some(exclusion)).collect();
    if kept.len() == texts.len() {
        return Err(Error::not_found(format!("{wanted:?} is not excluded; `kb status` shows what is")));
    }
    Ok(kept)
}

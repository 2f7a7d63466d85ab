//! What a collection was told to leave out.

use std::path::Path;

use super::{Request, sources};
use crate::collection::PathFilter;
use crate::error::{Error, Result};

pub struct Exclusions(Vec<PathFilter>);

impl Exclusions {
    /// The stored patterns as `request` changes them. Naming a path that was removed brings it back.
    pub fn after(mut patterns: Vec<String>, request: &Request) -> Result<Self> {
        for wanted in &request.unexclude {
            let (filter, place, before) =
                (PathFilter::new(wanted)?, sources::locate(Path::new(wanted)), patterns.len());
            patterns.retain(|pattern| {
                let path = Path::new(pattern);
                pattern != wanted && !path.starts_with(&place) && !filter.matches(pattern.trim_start_matches('/'), path)
            });
            if patterns.len() == before {
                return Err(Error::not_found(format!("{wanted:?} is not excluded; `kb status` shows what is")));
            }
        }
        for named in request.paths.iter().map(|path| sources::locate(path)) {
            patterns.retain(|pattern| Path::new(pattern) != named);
        }
        for pattern in &request.exclude {
            let path = Path::new(pattern);
            let is_place = path.exists() && (path.is_absolute() || path.starts_with(".."));
            patterns.push(if is_place { sources::locate(path).display().to_string() } else { pattern.clone() });
        }
        patterns.sort();
        patterns.dedup();
        patterns.iter().map(|pattern| PathFilter::new(pattern)).collect::<Result<_>>().map(Self)
    }

    pub fn patterns(&self) -> Vec<String> {
        self.0.iter().map(|filter| filter.pattern().to_owned()).collect()
    }

    /// The pattern that keeps a file out, if any does.
    pub fn covering(&self, path: &str, origin: &Path) -> Option<&str> {
        self.0.iter().find(|filter| filter.matches(path, origin)).map(PathFilter::pattern)
    }
}

//! Picks documents by path.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};

use crate::error::{Error, Result};

const MAX_PATTERN_BYTES: usize = 1024;

/// A glob, a file or a folder, matched against any run of a path's parts. An absolute path
/// is matched against where the files really are.
pub struct PathFilter {
    pattern: String,
    globs: GlobSet,
    absolute: Option<PathBuf>,
}

impl PathFilter {
    pub fn new(pattern: &str) -> Result<Self> {
        let tidy = if cfg!(windows) { pattern.replace('\\', "/") } else { pattern.to_owned() };
        let tidy = tidy.trim_start_matches("./").trim_end_matches('/');
        let tidy = if tidy == "." { "*" } else { tidy };
        if tidy.is_empty() || tidy.len() > MAX_PATTERN_BYTES {
            return Err(Error::invalid(format!(
                "a path must have 1 to {MAX_PATTERN_BYTES} bytes; give a file, a folder or a glob such as '*.md'"
            )));
        }
        let mut globs = GlobSet::builder();
        // A name such as `notes [old].md` must match itself, whatever it means as a glob.
        for form in [tidy, &globset::escape(tidy)] {
            for glob in [format!("**/{form}"), format!("**/{form}/**")] {
                if let Ok(glob) = GlobBuilder::new(&glob).literal_separator(true).backslash_escape(false).build() {
                    globs.add(glob);
                }
            }
        }
        Ok(Self {
            pattern: pattern.to_owned(),
            globs: globs
                .build()
                .map_err(|error| Error::invalid(format!("{pattern:?} is not a usable glob: {}", error.kind())))?,
            absolute: Some(PathBuf::from(pattern)).filter(|path| path.is_absolute()),
        })
    }

    pub fn pattern(&self) -> &str {
        &self.pattern
    }

    pub fn matches(&self, path: &str, origin: &Path) -> bool {
        self.absolute.as_ref().map_or_else(|| self.globs.is_match(path), |absolute| origin.starts_with(absolute))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_globs_folders_and_literal_names() {
        let matches = |pattern, path| PathFilter::new(pattern).unwrap().matches(path, Path::new("/elsewhere"));
        for pattern in ["*.md", "hr", "./docs/hr/", "hr/*.md", "docs/**/leave.md", "leave.md"] {
            assert!(matches(pattern, "docs/hr/leave.md"), "{pattern}");
        }
        for pattern in ["*.txt", "h", "eave.md", "docs/*.md"] {
            assert!(!matches(pattern, "docs/hr/leave.md"), "{pattern}");
        }
        assert!(matches("notes [old].md", "docs/notes [old].md"));
    }
}

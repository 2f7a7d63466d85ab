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
    is_absolute: bool,
}

impl PathFilter {
    pub fn new(pattern: &str) -> Result<Self> {
        let slashed = |text: &str| if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
        let (tidy, is_absolute) = (slashed(pattern), Path::new(pattern).is_absolute());
        let tidy = tidy.trim_start_matches("./").trim_end_matches('/');
        let tidy = if tidy == "." { "*" } else { tidy };
        if tidy.is_empty() || tidy.len() > MAX_PATTERN_BYTES {
            return Err(Error::invalid(format!(
                "a path must have 1 to {MAX_PATTERN_BYTES} bytes; give a file, a folder or a glob such as '*.md'"
            )));
        }
        let escaped = |path: &Path| globset::escape(&slashed(&path.to_string_lossy()));
        // A name such as `notes [old].md` must match itself, whatever it means as a glob.
        let mut forms = vec![tidy.to_owned(), globset::escape(tidy)];
        // Files are known by their real paths, and the user's may pass through a link.
        if let Some((real, rest)) = resolved(Path::new(tidy)).filter(|_| is_absolute) {
            let below = |rest: String| format!("{}/{rest}", escaped(&real)).trim_end_matches('/').to_owned();
            forms.extend([below(slashed(&rest.to_string_lossy())), below(escaped(rest))]);
        }
        let (mut globs, anywhere) = (GlobSet::builder(), if is_absolute { "" } else { "**/" });
        for form in forms {
            for glob in [format!("{anywhere}{form}"), format!("{anywhere}{form}/**")] {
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
            is_absolute,
        })
    }

    pub fn pattern(&self) -> &str {
        &self.pattern
    }

    pub fn matches(&self, path: &str, origin: &Path) -> bool {
        self.globs.is_match(if self.is_absolute { origin } else { Path::new(path) })
    }
}

/// The real path of the longest beginning of `path` that exists, and what follows that.
fn resolved(path: &Path) -> Option<(PathBuf, &Path)> {
    path.ancestors().find_map(|start| Some((start.canonicalize().ok()?, path.strip_prefix(start).ok()?)))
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

//! Picks documents by path.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::system::real_path::{self, with_slashes};

const MAX_PATTERN_BYTES: usize = 1024;

/// A glob, a file or a folder, matched against any run of a path's parts. An absolute path
/// is matched against where the files really are.
pub struct PathFilter {
    /// A name such as `notes [old].md` must match itself, whatever it means as a glob.
    as_name: GlobSet,
    as_glob: GlobSet,
    is_absolute: bool,
}

impl PathFilter {
    pub fn new(pattern: &str) -> Result<Self> {
        let (tidy, is_absolute) = (with_slashes(Path::new(pattern)), Path::new(pattern).is_absolute());
        let tidy = tidy.trim_start_matches("./").trim_end_matches('/');
        let tidy = if tidy == "." { "*" } else { tidy };
        if tidy.is_empty() || tidy.len() > MAX_PATTERN_BYTES {
            return Err(Error::invalid(format!(
                "a path must have 1 to {MAX_PATTERN_BYTES} bytes; give a file, a folder or a glob such as '*.md'"
            )));
        }
        // Files are known by their real paths, and the user's may pass through a link.
        let (start, rest) = if is_absolute {
            let (real, rest) = real_path::split(Path::new(tidy));
            (globset::escape(with_slashes(&real).trim_end_matches('/')), with_slashes(&rest))
        } else {
            ("**".to_owned(), tidy.to_owned())
        };
        let compiled = |rest: &str| {
            let whole = if rest.is_empty() { start.clone() } else { format!("{start}/{rest}") };
            // An accent may be typed as a part of its letter and stored apart from it, as a Mac does.
            let mut wholes: Vec<String> = vec![whole.nfc().collect(), whole.nfd().collect(), whole];
            wholes.dedup();
            let glob = |text: &str| GlobBuilder::new(text).literal_separator(true).backslash_escape(false).build();
            // A pattern that is not a valid glob may still be a file's name.
            GlobSet::new(wholes.into_iter().flat_map(|whole| [format!("{whole}/**"), whole]).flat_map(|it| glob(&it)))
                .map_err(|error| Error::invalid(format!("{pattern:?} is not a usable glob: {}", error.kind())))
        };
        Ok(Self { as_name: compiled(&globset::escape(&rest))?, as_glob: compiled(&rest)?, is_absolute })
    }

    /// Returns the filter without its glob meaning if the pattern is the literal name of one of `files`, each given as
    /// its path and its origin.
    pub fn among<'a>(&self, files: impl IntoIterator<Item = (&'a str, &'a PathBuf)>) -> Self {
        let as_name = Self { as_name: self.as_name.clone(), as_glob: GlobSet::empty(), is_absolute: self.is_absolute };
        let is_name = files.into_iter().any(|(path, origin)| as_name.matches(path, origin));
        if is_name { as_name } else { Self { as_glob: self.as_glob.clone(), ..as_name } }
    }

    pub fn is_absolute(&self) -> bool {
        self.is_absolute
    }

    pub fn matches(&self, path: &str, origin: &Path) -> bool {
        let path = if self.is_absolute { origin } else { Path::new(path) };
        self.as_name.is_match(path) || self.as_glob.is_match(path)
    }
}

/// A substring that every path matching `pattern` contains.
pub fn fragment(pattern: &str) -> &str {
    let literal = pattern.split(['[', '{']).next().filter(|_| !Path::new(pattern).is_absolute()).unwrap_or_default();
    let is_sure = |part: &&str| part.nfc().eq(part.nfd());
    literal
        .split(['*', '?', '/', '\\'])
        .filter(is_sure)
        .filter(|part| *part != ".")
        .max_by_key(|part| part.len())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_globs_folders_and_literal_names() {
        let matches = |pattern, path| PathFilter::new(pattern).unwrap().matches(path, Path::new("/elsewhere"));
        for pattern in ["*.md", "hr", "./docs/hr/", "hr/*.md", "docs/**/leave.md", "leave.md", "{hr,it}/l[a-z]*"] {
            assert!(
                matches(pattern, "docs/hr/leave.md") && "docs/hr/leave.md".contains(fragment(pattern)),
                "{pattern}"
            );
        }
        for pattern in ["*.txt", "h", "eave.md", "docs/*.md"] {
            assert!(!matches(pattern, "docs/hr/leave.md"), "{pattern}");
        }
        assert!(matches("Résumé*", "cv/Re\u{301}sume\u{301}.pdf") && fragment("cv/Résumé*") == "cv");
        assert!(matches("notes [old].md", "docs/notes [old].md"));
    }
}

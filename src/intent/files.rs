//! Finds the file or folder that a request names.

use super::wording::{bare, first_capture};
use super::words;
use crate::text::static_pattern;

/// A file's name or path.
pub fn file(text: &str) -> Option<String> {
    first_capture(words::file(), text).or_else(|| first_capture(words::file_called(), text)).map(str::to_owned)
}

pub fn from_line(text: &str) -> Option<usize> {
    first_capture(words::line(), text)?.parse().ok()
}

/// The folder or kind of file that a listing is limited to.
pub fn folder(text: &str) -> Option<String> {
    let kind = static_pattern!(r"(?i)(?-u:\b)(?:(?<it>pdf|csv|docx|xlsx|pptx|html|txt|epub)s?|markdown)(?-u:\b)")
        .captures(text);
    let path = static_pattern!(r"[A-Za-z0-9_.*-]*[/*][^ ，。？]*").find(bare(text)).map(|path| bare(path.as_str()));
    let named = path.or_else(|| first_capture(words::folder(), bare(text)));
    let named = named.filter(|name| !words::no_folder().is_match(name));
    named
        .map(str::to_owned)
        .or_else(|| Some(format!("*.{}", kind?.name("it").map_or("md", |it| it.as_str()).to_lowercase())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_found_with_or_without_spaces_around_them() {
        for (request, expected) in [
            ("Open docs/a.md.", "docs/a.md"),
            ("read \"my notes.txt\" from line 3", "my notes.txt"),
            ("read ../secret", "../secret"),
            ("打开考勤制度.md", "考勤制度.md"),
            ("看看 a.txt的内容", "a.txt"),
        ] {
            assert_eq!(file(request).as_deref(), Some(expected), "{request}");
        }
    }
}

//! Which reader a file's name calls for, and what to do about files that have none.

use super::*;
pub use crate::document::dialect::CODE;
use crate::document::dialect::{MARKDOWN, PROSE, file_kind};

type Reader = fn(&[u8], &Job) -> Reading;

pub struct Format {
    /// Lower-case extensions, and after a slash whole names, separated by spaces.
    pub names: &'static str,
    pub read: Reader,
    /// Whether the reader could hang, crash or swell on some file, and so runs in a child process.
    pub isolated: bool,
    /// Whether its author can hide something in it, or in a file that it holds.
    pub can_hide: bool,
}

const FORMATS: &[Format] = &[
    Format::trusted(MARKDOWN, markdown::read),
    Format::trusted(PROSE, text::read_prose),
    Format::trusted(CODE, text::read_code),
    Format::trusted("rst rest", rst::read),
    Format::isolated("json jsonc", json::read),
    Format::isolated("ipynb", notebook::read),
    Format::trusted("srt vtt", subtitles::read),
    Format::isolated("jsonl ndjson", json::read_lines),
    Format::isolated("csv tsv tab psv", delimited::read),
    Format::hiding("html htm xhtml", html::read),
    Format::hiding("pdf", pdf::read),
    Format::hiding("docx docm dotx doc odt rtf epub", office::read),
    Format::hiding("pptx pptm ppsx ppt pps odp", office::read),
    Format::hiding("xlsx xlsm xlsb xls ods", office::read),
    Format::isolated(picture::NAMES, picture::read),
    Format::hiding("eml", mail::read_message),
    Format::hiding("mbox /mbox", mail::read_mailbox),
    Format::hiding("msg", mail::read_outlook),
    Format::hiding("zip", archive::read),
];

/// Kinds of file that people expect to be read, and the way to make each readable.
const REMEDIES: &[(&str, &str)] = &[
    ("gif bmp heic svg", "if it shows text, save it as PNG or JPEG"),
    ("mp3 m4a wav flac ogg mp4 mov mkv avi webm", "save a transcript as text"),
    ("tar gz tgz bz2 xz zst 7z rar", "unpack it and ingest the files"),
    ("pages key numbers one vsd vsdx xps djvu", "export it as PDF"),
    ("mobi azw azw3 fb2", "convert it to EPUB"),
    ("mht mhtml", "save it as HTML or PDF"),
    ("pst ost olm", "export its messages as .mbox or .eml"),
    ("db sqlite sqlite3 mdb accdb parquet", "export its tables as CSV"),
];

impl Format {
    const fn trusted(names: &'static str, read: Reader) -> Self {
        Self { names, read, isolated: false, can_hide: false }
    }

    const fn isolated(names: &'static str, read: Reader) -> Self {
        Self { names, read, isolated: true, can_hide: false }
    }

    const fn hiding(names: &'static str, read: Reader) -> Self {
        Self { names, read, isolated: true, can_hide: true }
    }

    pub fn of(path: &Path) -> Result<&'static Self, Unread> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if name.starts_with("~$") || name.starts_with(".~lock.") {
            return Err(Unread::Skipped("an Office lock file; the document itself is read".to_owned()));
        }
        let key = file_kind(&name);
        let lists_key = |names: &str| names.split(' ').any(|listed| listed == key);
        FORMATS.iter().find(|format| lists_key(format.names)).ok_or_else(|| {
            Unread::Skipped(match REMEDIES.iter().find(|(names, _)| lists_key(names)) {
                Some((_, remedy)) => format!("kb does not read .{key} files; {remedy}"),
                None if key.starts_with('/') => "the name has no extension; if it is text, add .txt".to_owned(),
                None => format!("kb does not read .{key} files; save it as text, Markdown or PDF"),
            })
        })
    }

    pub fn with_names(names: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.names == names)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_extension() {
        let manual = include_str!("../../docs/reference/file-formats.md").to_lowercase();
        let listed: Vec<&str> = manual.split('`').skip(1).step_by(2).flat_map(str::split_whitespace).collect();
        for name in FORMATS.iter().flat_map(|format| format.names.split(' ')) {
            assert!(listed.contains(&name.trim_start_matches('/')), "docs/reference/file-formats.md lacks {name}");
        }
    }
}

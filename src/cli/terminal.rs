//! Reads standard input, and writes text that a terminal can safely show.

use std::fmt::Display;
use std::io::{Read, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Writes a line to stderr, with nothing in it that a terminal would obey.
pub fn print_stderr(text: impl Display) {
    // If stderr is closed, there is nowhere to report that.
    let _ = writeln!(std::io::stderr(), "{}", sanitize(&text.to_string()));
}

pub fn is_terminal_control(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Replaces escapes and direction overrides, so that text from a document cannot drive the terminal.
pub fn sanitize(text: &str) -> String {
    text.replace(is_terminal_control, "\u{FFFD}")
}

/// Reads a text file in any common encoding, or stdin if `path` is `-`.
pub fn read_file_or_stdin(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = if path == "-" { std::io::stdin().read_to_end(&mut bytes).map(|_| bytes) } else { std::fs::read(path) };
    Ok(crate::text::decode(&read.map_err(|error| Error::io("read", path, error))?))
}

//! Text as a terminal may safely be given it.

use std::fmt::Display;
use std::io::Write;

/// Writes a line to stderr, with nothing in it that a terminal would obey.
pub fn remark(text: impl Display) {
    // With stderr closed there is nowhere left to complain.
    let _ = writeln!(std::io::stderr(), "{}", harmless(&text.to_string()));
}

pub fn is_terminal_control(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Replaces escapes and direction overrides, so that text from a document cannot drive the terminal.
pub fn harmless(text: &str) -> String {
    text.replace(is_terminal_control, "\u{FFFD}")
}

//! Places in a source file, and faults reported at them.

use std::fmt;

use serde::Serialize;

/// Characters of a source line shown on each side of a fault.
const SHOWN_AROUND: usize = 80;

/// The text of one `.agent` file, and the name that messages give it.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

/// Something wrong at a place, before that place is turned into a line and a column.
#[derive(Debug)]
pub struct Fault {
    pub span: Span,
    pub message: String,
    pub hint: String,
}

impl Fault {
    pub fn new(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { span, message: message.into(), hint: hint.into() }
    }
}

/// A fault as the author of the file sees it. Lines and columns count characters from 1.
#[derive(Debug, Serialize)]
pub struct Diagnostic {
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
    pub hint: String,
    /// The source line, cut short if it is very long.
    pub source: String,
    /// Terminal cells between the start of `source` and the fault.
    #[serde(skip)]
    indent: usize,
}

impl Source {
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        let lines = self.text[..span.start].split('\n').enumerate();
        lines.last().map_or((1, 1), |(index, line)| (index + 1, line.chars().count() + 1))
    }

    pub fn diagnose(&self, fault: Fault) -> Diagnostic {
        let (line, column) = self.line_and_column(fault.span);
        let (before, after) = self.text.split_at(fault.span.start);
        let before = before.rsplit('\n').next().unwrap_or_default();
        let before = printable(before.chars().skip((column - 1).saturating_sub(SHOWN_AROUND)));
        let after = printable(after.chars().take_while(|&c| c != '\n').take(SHOWN_AROUND));
        Diagnostic {
            file: printable(self.name.chars()),
            line,
            column,
            message: printable(fault.message.chars()),
            hint: printable(fault.hint.chars()),
            indent: before.chars().map(cells).sum(),
            source: (before + &after).trim_end().to_owned(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, message, hint, source, indent } = self;
        let gutter = " ".repeat(line.to_string().len());
        writeln!(f, "{file}:{line}:{column}: {message}")?;
        writeln!(f, " {line} | {source}")?;
        writeln!(f, " {gutter} | {}^", " ".repeat(*indent))?;
        write!(f, " {gutter} = hint: {hint}")
    }
}

/// Keeps a file's text from acting as a terminal escape.
fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// East Asian characters and emoji are two cells wide.
fn cells(c: char) -> usize {
    let wide = matches!(c as u32,
        0x2E80..=0xA4CF | 0xAC00..=0xD7A3 | 0xFF01..=0xFF60 | 0x1F300..=0x1FAFF);
    1 + usize::from(wide)
}

/// A hint that names the likeliest of `known` for a mistyped `name`, if any is close.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let allowed = (name.chars().count() / 3).max(1);
    known
        .into_iter()
        .map(|candidate| (strsim::osa_distance(name, candidate), candidate))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, candidate)| format!("did you mean `{candidate}`?"))
}

/// A hint for a `name` that should have been one of a few `choices`.
pub fn one_of(name: &str, choices: &[&str]) -> String {
    did_you_mean(name, choices.iter().copied()).unwrap_or_else(|| format!("use one of: {}", choices.join(", ")))
}

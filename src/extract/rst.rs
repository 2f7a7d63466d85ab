//! reStructuredText, with its section titles rewritten as Markdown headings on the same lines.

use super::{Reading, text, writer};
use crate::document::Markup;
use crate::extract::Job;

pub fn read(bytes: &[u8], _: &Job) -> Reading {
    let source = text::lines(bytes)?;
    let lines: Vec<&str> = source.lines().collect();
    let line = |at: Option<usize>| at.and_then(|at| lines.get(at)).copied().unwrap_or_default();
    // A title's level is the order in which its style of adornment first appears.
    let mut styles = Vec::new();
    let mut markdown = String::with_capacity(source.len());
    for (at, current) in lines.iter().enumerate() {
        let (above, below) = (line(at.checked_sub(1)), line(Some(at + 1)));
        let overlined = above == below;
        let is_title = !current.is_empty() && (overlined || (above.is_empty() && !current.starts_with(' ')));
        if adornment(current).is_some() {
            // The line stays, empty, so that the numbers of later lines hold.
        } else if let Some(mark) = adornment(below).filter(|_| is_title) {
            let level = styles.iter().position(|style| *style == (mark, overlined)).unwrap_or_else(|| {
                styles.push((mark, overlined));
                styles.len() - 1
            });
            markdown.push_str(&writer::heading(level + 1, current.trim()));
        } else {
            markdown.push_str(&writer::literal(current));
        }
        markdown.push('\n');
    }
    Ok(text::located_by_lines(markdown, Markup::Markdown).into())
}

/// The punctuation mark that a line consists of.
fn adornment(line: &str) -> Option<char> {
    let mark = line.chars().next().filter(char::is_ascii_punctuation)?;
    (line.len() > 1 && !matches!(line, ".." | "::") && line.chars().all(|c| c == mark)).then_some(mark)
}

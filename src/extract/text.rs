//! Plain text and source code, and the decoding that every text format shares.

use encoding_rs::Encoding;

use super::{Reading, Unread, tidy};
use crate::document::{Content, Markup, Place, Region};
use crate::extract::Job;
use crate::text::{decode_as, static_pattern};

/// A page declares its encoding within so many bytes.
const DECLARING_BYTES: usize = 8192;

pub fn read_prose(bytes: &[u8], _: &Job) -> Reading {
    Ok(located_by_lines(lines(bytes)?, Markup::Plain).into())
}

pub fn read_code(bytes: &[u8], _: &Job) -> Reading {
    Ok(located_by_lines(lines(bytes)?, Markup::Code).into())
}

/// Content whose lines are the file's own.
pub fn located_by_lines(text: String, markup: Markup) -> Content {
    let regions = vec![Region { start: 0, place: Place::Lines { first: 1 } }];
    Content::new(text, markup, regions)
}

/// The tidied lines of a text file.
pub fn lines(bytes: &[u8]) -> Result<String, Unread> {
    decoded(bytes).map(|text| tidy::lines(&text))
}

pub fn decoded(bytes: &[u8]) -> Result<String, Unread> {
    checked(decode_as(bytes, bytes.starts_with(b"<?xml").then(|| declared_in(bytes)).flatten()))
}

/// The encoding that HTML or XML names for itself.
pub fn declared_in(markup: &[u8]) -> Option<&'static Encoding> {
    let opening = String::from_utf8_lossy(&markup[..markup.len().min(DECLARING_BYTES)]);
    let declaration = static_pattern!(r#"(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w:.-]+)"#);
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    Encoding::for_label(declaration.captures(&opening)?[1].as_bytes()).map(Encoding::output_encoding)
}

pub fn checked(text: String) -> Result<String, Unread> {
    if is_binary(&text) {
        return Err(Unread::Failed(
            "the content is binary, not text; give the file its true extension, or save it as UTF-8".to_owned(),
        ));
    }
    Ok(text)
}

/// Random bytes are a tenth control codes. Text has a stray one at most, or a few in a long file.
fn is_binary(text: &str) -> bool {
    let controls = text.bytes().filter(|byte| matches!(byte, 0..=8 | 0x0E..=0x1A | 0x1C..=0x1F)).count();
    controls > 1 && controls * 50 > text.len()
}

//! Plain text and source code, and the decoding that every text format shares.

use super::{Reading, Unread, tidy};
use crate::document::{Content, Markup, Place, Region};
use crate::extract::Job;
use crate::text::decode;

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
    let text = decode(bytes);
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

//! Hidden text in Word files from before 2007, which keep their text in one place and its formatting in others.
//!
//! The offsets are those of Microsoft's description of the format. A list of properties is what that calls a grpprl.

use std::ops::Range;

use super::Removed;
use crate::extract::Unread;
use crate::extract::office::binary::{self, Fields};

const STREAM: &str = "WordDocument";

// Where the file's header says where each of these is in the table stream.
const STYLES: usize = 0xA2;
const FOOTNOTE_CALLS: usize = 0xAA;
const CHARACTER_PAGES: usize = 0xFA;
const PARAGRAPH_PAGES: usize = 0x102;
const PIECES: usize = 0x1A2;
const ENDNOTE_CALLS: usize = 0x20A;
/// Where it has the lengths of the main text, the footnotes, and three more stretches that the endnotes follow.
const TEXT_LENGTHS: usize = 0x4C;

const VANISH: u16 = 0x083C;
const CHARACTER_STYLE: u16 = 0x4A30;
/// Takes the place of each hidden character, and shows nothing.
const OPTIONAL_HYPHEN: u8 = 0x1F;
/// Longer chains of styles are loops.
const LONGEST_CHAIN: usize = 64;

struct File<'a> {
    text: &'a [u8],
    table: &'a [u8],
}

struct Character {
    bytes: Range<usize>,
    is_hidden: bool,
}

struct Style<'a> {
    based_on: u16,
    properties: &'a [u8],
}

/// Stretches of the text stream, in order, each with its properties.
type Runs<'a> = Vec<(Range<usize>, &'a [u8])>;

pub fn remove(file: &[u8], removed: &mut Removed) -> Result<Vec<u8>, Unread> {
    let mut text = binary::stream(file, STREAM)?;
    let flags = text.u16_at(0x0A).unwrap_or(0);
    let is_encrypted = flags & 0x100 != 0;
    let table = binary::stream(file, if flags & 0x200 != 0 { "1Table" } else { "0Table" }).ok();
    let characters = table.filter(|_| !is_encrypted).and_then(|table| File { text: &text, table: &table }.characters());
    // For each open field, whether this is still its code.
    let mut fields = Vec::new();
    for Character { bytes, is_hidden } in characters.unwrap_or_default() {
        let character = &mut text[bytes];
        match character.u16_at(0).unwrap_or(character[0].into()) {
            0x13 => fields.push(true),
            0x14 if let Some(is_code) = fields.last_mut() => *is_code = false,
            0x15 => drop(fields.pop()),
            // The rest of the control codes end paragraphs and cells.
            0x20.. if is_hidden && !fields.contains(&true) => {
                character.fill(0);
                (character[0], removed.has_text) = (OPTIONAL_HYPHEN, true);
            }
            _ => {}
        }
    }
    if removed.has_text { binary::with_stream(file, STREAM, &text) } else { Ok(file.to_vec()) }
}

impl<'a> File<'a> {
    /// All of them, in the order of the document.
    fn characters(&self) -> Option<Vec<Character>> {
        let (styles, mut characters) = (self.styles().unwrap_or_default(), Vec::new());
        let [runs, paragraphs] = [CHARACTER_PAGES, PARAGRAPH_PAGES].map(|pages| self.runs(pages).unwrap_or_default());
        let (mut rest, mut changes) = (self.structure(PIECES)?, Vec::new());
        // A quick save leaves changes of formatting here, for the pieces to refer to.
        while rest.first() == Some(&1) {
            let change = rest.slice_at(3, rest.u16_at(1)?.into())?;
            changes.push(change);
            rest = &rest[3 + change.len()..];
        }
        for (positions, piece) in entries(rest.slice_at(5, rest.u32_at(1)? as usize)?, 8) {
            let (place, modifier) = (piece.u32_at(2)? as usize, piece.u16_at(6)?);
            let (start, width) = if place & 1 << 30 != 0 { ((place ^ 1 << 30) / 2, 1) } else { (place, 2) };
            let change = match modifier.to_le_bytes() {
                [0xB8, value] => Some(value),
                _ if modifier & 1 != 0 => changes.get(usize::from(modifier >> 1)).and_then(|it| vanish(it)),
                _ => None,
            };
            let length = self.text.slice_at(start, positions.len() * width)?.len();
            for at in (start..start + length).step_by(width) {
                let own = properties_at(&runs, at);
                let character_style = property(own, CHARACTER_STYLE).and_then(|style| style.u16_at(0));
                let paragraph_style = properties_at(&paragraphs, at).u16_at(0).unwrap_or(0);
                let by_style = character_style.into_iter().chain([paragraph_style]).any(|it| is_hidden(&styles, it));
                characters
                    .push(Character { bytes: at..at + width, is_hidden: toggled(change.or(vanish(own)), by_style) });
            }
        }
        self.hide_notes(&mut characters);
        Some(characters)
    }

    /// A note is hidden with the mark that calls it.
    fn hide_notes(&self, characters: &mut [Character]) {
        for (calls, stretches_before) in [(FOOTNOTE_CALLS, 1), (ENDNOTE_CALLS, 5)] {
            let lengths = (0..stretches_before).filter_map(|stretch| self.text.u32_at(TEXT_LENGTHS + 4 * stretch));
            let start: usize = lengths.map(|length| length as usize).sum();
            let [calls, notes] = [calls, calls + 8].map(|at| self.structure(at).unwrap_or_default());
            for ((call, _), (note, _)) in entries(calls, 2).zip(entries(notes, 0)) {
                if characters.get(call.start).is_some_and(|call| call.is_hidden) {
                    characters.iter_mut().skip(start + note.start).take(note.len()).for_each(|it| it.is_hidden = true);
                }
            }
        }
    }

    fn structure(&self, at: usize) -> Option<&'a [u8]> {
        self.table.slice_at(self.text.u32_at(at)? as usize, self.text.u32_at(at + 4)? as usize)
    }

    /// A paragraph's properties open with the number of its style.
    fn runs(&self, pages: usize) -> Option<Runs<'a>> {
        let (mut runs, entry_size) = (Runs::new(), if pages == PARAGRAPH_PAGES { 13 } else { 1 });
        for (_, number) in entries(self.structure(pages)?, 4) {
            let Some(page) = self.text.slice_at((number.u32_at(0)? & 0x3F_FFFF) as usize * 512, 512) else { continue };
            for (bytes, entry) in entries(page.get(..4 + usize::from(page[511]) * (4 + entry_size))?, entry_size) {
                let at = 2 * usize::from(entry[0]);
                let properties = match page[at] {
                    _ if at == 0 => None,
                    0 if pages == PARAGRAPH_PAGES => page.slice_at(at + 2, 2),
                    _ if pages == PARAGRAPH_PAGES => page.slice_at(at + 1, 2),
                    length => page.slice_at(at + 1, length.into()),
                };
                runs.push((bytes, properties.unwrap_or_default()));
            }
        }
        runs.sort_by_key(|(bytes, _)| bytes.start);
        Some(runs)
    }

    /// By their numbers, each with its character properties.
    fn styles(&self) -> Option<Vec<Option<Style<'a>>>> {
        let sheet = self.structure(STYLES)?;
        let (mut at, name_at) = (2 + usize::from(sheet.u16_at(0)?), usize::from(sheet.u16_at(4)?));
        let style = |record: &'a [u8]| {
            let (kind, mut at) = (record.u16_at(2)?, name_at + 4 + 2 * usize::from(record.u16_at(name_at)?));
            let is_of_paragraphs = kind & 0xF == 1;
            if is_of_paragraphs {
                at += 2 + usize::from(record.u16_at(at)?).next_multiple_of(2);
            }
            Some(Style { based_on: kind >> 4, properties: record.slice_at(at + 2, record.u16_at(at)?.into())? })
        };
        let records = std::iter::from_fn(|| {
            let record = sheet.slice_at(at + 2, sheet.u16_at(at)?.into())?;
            at += 2 + record.len();
            Some(record)
        });
        Some(records.map(style).collect())
    }
}

/// The entries of a table that holds the bounds of some stretches, and then `size` bytes about each.
fn entries(table: &[u8], size: usize) -> impl Iterator<Item = (Range<usize>, &[u8])> {
    let count = table.len().saturating_sub(4) / (4 + size);
    (0..count).filter_map(move |index| {
        let bounds = table.u32_at(4 * index)? as usize..table.u32_at(4 * index + 4)? as usize;
        Some((bounds, table.slice_at(4 * count + 4 + size * index, size)?))
    })
}

fn properties_at<'a>(runs: &Runs<'a>, at: usize) -> &'a [u8] {
    let run = runs[..runs.partition_point(|(bytes, _)| bytes.start <= at)].last();
    run.filter(|(bytes, _)| bytes.contains(&at)).map_or(&[], |(_, properties)| properties)
}

/// The last value that a list gives to a property. The top bits of a property's code tell the size of its value.
fn property(mut list: &[u8], wanted: u16) -> Option<&[u8]> {
    let all = std::iter::from_fn(|| {
        let code = list.split_off(..2)?.u16_at(0)?;
        let size = [1, 1, 2, 4, 2, 2, 1 + usize::from(*list.first()?), 3][usize::from(code >> 13)];
        Some((code, list.split_off(..size)?))
    });
    all.filter(|(code, _)| *code == wanted).last().map(|(_, value)| value)
}

fn vanish(properties: &[u8]) -> Option<u8> {
    property(properties, VANISH)?.u8_at(0)
}

/// A switch is off, on, as its style has it, or the opposite of that.
fn toggled(value: Option<u8>, inherited: bool) -> bool {
    match value {
        Some(0) => false,
        Some(1) => true,
        Some(0x81) => !inherited,
        _ => inherited,
    }
}

fn is_hidden(styles: &[Option<Style>], number: u16) -> bool {
    let style = |number: u16| styles.get(usize::from(number))?.as_ref();
    let chain: Vec<_> = std::iter::successors(style(number), |it| style(it.based_on)).take(LONGEST_CHAIN).collect();
    chain.iter().rev().fold(false, |inherited, style| toggled(vanish(style.properties), inherited))
}

//! Word files from before 2007, which keep their text in one place and its formatting in others.
//!
//! The offsets are those of Microsoft's description of the format. A list of properties is what that calls a grpprl.

use std::ops::Range;

use super::LONGEST_CHAIN;
use crate::extract::Unread;
use crate::extract::hidden::Removed;
use crate::extract::look::{self, Font, Look, Paint};
use crate::extract::office::binary::{self, Fields};
use crate::text::script::Script;

const STREAM: &str = "WordDocument";

// Where the file's header says where each of these is in the table stream.
const STYLES: usize = 0xA2;
const FOOTNOTE_CALLS: usize = 0xAA;
const CHARACTER_PAGES: usize = 0xFA;
const PARAGRAPH_PAGES: usize = 0x102;
const FONTS: usize = 0x112;
const PIECES: usize = 0x1A2;
/// The shapes of the main text, and then those of the headers.
const SHAPES: [usize; 2] = [0x1DA, 0x1E2];
const ENDNOTE_CALLS: usize = 0x20A;
/// Where it has the lengths of the main text, the footnotes, the headers, and two more stretches that the endnotes follow.
const TEXT_LENGTHS: usize = 0x4C;

// The properties.
const VANISH: u16 = 0x083C;
const CHARACTER_STYLE: u16 = 0x4A30;
const SCRIPT: u16 = 0x2A48;
const FONT: u16 = 0x4A4F;
const SYMBOL: u16 = 0x6A09;
const DATA: u16 = 0x6A03;
const COLOUR: u16 = 0x6870;
const NAMED_COLOUR: u16 = 0x2A42;
/// Any of these may put a colour behind text: a highlight, the shading of a run or a paragraph, a table.
const BACKGROUNDS: [u16; 6] = [0x2A0C, 0x4866, 0xCA71, 0x442D, 0xC64D, 0x2416];

// The control characters.
const OBJECT: u16 = 0x01;
const FIELD_START: u16 = 0x13;
const FIELD_RESULT: u16 = 0x14;
const FIELD_END: u16 = 0x15;
/// Takes the place of each hidden character, and shows nothing.
const OPTIONAL_HYPHEN: u16 = 0x1F;
/// In the place of a piece, says that each of its characters takes one byte.
const NARROW: usize = 1 << 30;

struct File<'a> {
    text: &'a [u8],
    table: &'a [u8],
    data: &'a [u8],
}

struct Character {
    bytes: Range<usize>,
    /// The change of formatting that its piece has.
    modifier: u16,
    /// The UTF-16 unit that anydoc is to read.
    unit: u16,
    is_changed: bool,
    is_hidden: bool,
    look: Look,
    /// Whether it is ticked, if it is the object of a checkbox field.
    is_ticked: Option<bool>,
}

struct Style<'a> {
    based_on: u16,
    properties: &'a [u8],
    paragraph: &'a [u8],
}

/// Stretches of the text stream, in order, each with its properties.
type Runs<'a> = Vec<(Range<usize>, &'a [u8])>;

/// Also gives the text of the headers and footers.
pub fn rewrite(file: &[u8], removed: &mut Removed) -> Result<(Vec<u8>, String), Unread> {
    let mut text = binary::stream(file, STREAM)?;
    let flags = text.u16_at(0x0A).unwrap_or(0);
    let (is_encrypted, table_name) = (flags & 0x100 != 0, if flags & 0x200 != 0 { "1Table" } else { "0Table" });
    let [mut table, data] = [table_name, "Data"].map(|name| binary::stream(file, name).unwrap_or_default());
    let read = File { text: &text, table: &table, data: &data };
    let Some((mut characters, changes)) = read.characters().filter(|_| !is_encrypted) else {
        return Ok((file.to_vec(), String::new()));
    };
    let is_text = spell_out(&mut characters, removed);
    let [main, notes, headers] = [0, 4, 8].map(|at| text.u32_at(TEXT_LENGTHS + at).unwrap_or(0) as usize);
    let margins = characters.iter().zip(is_text).skip(main + notes).take(headers).filter(|(_, is_text)| *is_text);
    let margins = margins.map(|(it, _)| match it.unit {
        0x07 => 0x09,
        0x0B | 0x0D => 0x0A,
        0x1E => 0x2D,
        unit => unit,
    });
    let margins = String::from_utf16_lossy(&margins.collect::<Vec<_>>());
    if !characters.iter().any(|it| it.is_changed) {
        return Ok((file.to_vec(), margins));
    }
    let list = [&changes[..], &pieces(&characters, &mut text)].concat();
    text[PIECES..][..8].copy_from_slice(&[table.len(), list.len()].map(|it| (it as u32).to_le_bytes()).concat());
    table.extend(list);
    Ok((binary::with_stream(&binary::with_stream(file, STREAM, &text)?, table_name, &table)?, margins))
}

/// Gives each character the form that a reader sees, and tells for each whether it is outside the code of a field.
fn spell_out(characters: &mut [Character], removed: &mut Removed) -> Vec<bool> {
    // For each open field, whether this is still its code.
    let (mut fields, mut is_text, mut ticked) = (Vec::new(), Vec::new(), None);
    for run in characters.chunk_by_mut(|a, b| a.look == b.look && (a.unit < 0x20) == (b.unit < 0x20)) {
        let own: String = run.iter().map(|it| char::from_u32(it.unit.into()).unwrap_or(' ')).collect();
        let shown = run[0].look.shown(&own).into_owned();
        for (character, (own, shown)) in run.iter_mut().zip(own.chars().zip(shown.chars())) {
            let unit = match character.unit {
                FIELD_START => {
                    fields.push(true);
                    FIELD_START
                }
                FIELD_RESULT if let Some(is_code) = fields.last_mut() => {
                    *is_code = false;
                    FIELD_RESULT
                }
                // The field of a box ends early, so that its last mark can be the box.
                OBJECT if character.is_ticked.is_some() && !character.is_hidden && fields.last() == Some(&true) => {
                    ticked = character.is_ticked;
                    FIELD_END
                }
                FIELD_END => {
                    fields.pop();
                    ticked.take().map_or(FIELD_END, |is_ticked| look::tick(is_ticked) as u16)
                }
                // The rest of the control codes end paragraphs and cells.
                unit if unit < 0x20 || fields.contains(&true) => unit,
                _ if removed.leaves_out(character.is_hidden, own.encode_utf8(&mut [0; 4])) => OPTIONAL_HYPHEN,
                _ if removed.leaves_out(character.look.is_invisible(), own.encode_utf8(&mut [0; 4])) => 0x20,
                unit if shown == own => unit,
                _ => shown as u16,
            };
            character.is_changed |= std::mem::replace(&mut character.unit, unit) != unit;
            is_text.push(!fields.contains(&true));
        }
    }
    is_text
}

/// A new list of the pieces that the text is made of. Changed characters are added to the end of the `stream`.
fn pieces(characters: &[Character], stream: &mut Vec<u8>) -> Vec<u8> {
    let goes_on = |a: &Character, b: &Character| match (a.is_changed, b.is_changed) {
        (false, false) => (a.bytes.end, a.bytes.len(), a.modifier) == (b.bytes.start, b.bytes.len(), b.modifier),
        (a, b) => a == b,
    };
    let (mut bounds, mut entries, mut count) = (vec![0; 4], Vec::new(), 0);
    for piece in characters.chunk_by(goes_on) {
        let Character { bytes, modifier, is_changed, .. } = &piece[0];
        let place = match bytes.len() {
            _ if *is_changed => stream.len(),
            1 => (2 * bytes.start) | NARROW,
            _ => bytes.start,
        };
        stream.extend(piece.iter().filter(|it| it.is_changed).flat_map(|it| it.unit.to_le_bytes()));
        count += piece.len() as u32;
        bounds.extend(count.to_le_bytes());
        entries.extend([&[0, 0][..], &(place as u32).to_le_bytes(), &modifier.to_le_bytes()].concat());
    }
    [&[2][..], &((bounds.len() + entries.len()) as u32).to_le_bytes(), &bounds, &entries].concat()
}

impl<'a> File<'a> {
    /// All of them in the order of the document, and the bytes that stand before the list of pieces.
    fn characters(&self) -> Option<(Vec<Character>, Vec<u8>)> {
        let (styles, fonts, mut characters) = (self.styles().unwrap_or_default(), self.fonts(), Vec::new());
        let [runs, paragraphs] = [CHARACTER_PAGES, PARAGRAPH_PAGES].map(|pages| self.runs(pages).unwrap_or_default());
        let has_shapes = SHAPES.iter().any(|at| self.structure(*at).is_some_and(|it| !it.is_empty()));
        let paper = Look::on(has_shapes.then_some(Paint::Unknown));
        let (all, mut changes) = (self.structure(PIECES)?, Vec::new());
        let mut rest = all;
        // A quick save leaves changes of formatting here, for the pieces to refer to.
        while rest.first() == Some(&1) {
            let change = rest.slice_at(3, rest.u16_at(1)?.into())?;
            changes.push(change);
            rest = &rest[3 + change.len()..];
        }
        // The properties of the last character and of its paragraph, and what they come to.
        let mut last = None::<(_, bool, Look)>;
        for (positions, piece) in entries(rest.slice_at(5, rest.u32_at(1)? as usize)?, 8) {
            let (place, modifier) = (piece.u32_at(2)? as usize, piece.u16_at(6)?);
            let (start, width) = if place & NARROW != 0 { ((place ^ NARROW) / 2, 1) } else { (place, 2) };
            let change = match modifier.to_le_bytes() {
                [0xB8, value] => Some(value),
                _ if modifier & 1 != 0 => changes.get(usize::from(modifier >> 1)).and_then(|it| vanish(it)),
                _ => None,
            };
            let length = self.text.slice_at(start, positions.len() * width)?.len();
            for at in (start..start + length).step_by(width) {
                let (own, paragraph) = (properties_at(&runs, at), properties_at(&paragraphs, at));
                last.take_if(|(properties, ..)| *properties != (own, paragraph));
                let (_, by_style, look) = *last.get_or_insert_with(|| {
                    let character_style = property(own, CHARACTER_STYLE).and_then(|style| style.u16_at(0));
                    let named = character_style.into_iter().chain([paragraph.u16_at(0).unwrap_or(0)]);
                    let lists =
                        named.clone().flat_map(|it| chain(&styles, it)).flat_map(|it| [it.properties, it.paragraph]);
                    let lists = [own, paragraph.get(2..).unwrap_or_default()].into_iter().chain(lists);
                    let look = lists.fold(Look::default(), |look, list| look.within(look_of(list, &fonts)));
                    ((own, paragraph), named.into_iter().any(|it| is_hidden(&styles, it)), look.within(paper))
                });
                let stored = match &self.text[at..at + width] {
                    [byte @ 0x80..=0xFF] => encoding_rs::WINDOWS_1252.decode(&[*byte]).0.encode_utf16().next()?,
                    bytes => bytes.u16_at(0).unwrap_or(bytes[0].into()),
                };
                // A bracket stands in the text for a symbol that its properties name.
                let symbol = (stored == 0x28).then(|| property(own, SYMBOL)?.u16_at(2)).flatten();
                characters.push(Character {
                    bytes: at..at + width,
                    modifier,
                    unit: symbol.unwrap_or(stored),
                    is_changed: symbol.is_some(),
                    is_hidden: toggled(change.or(vanish(own)), by_style),
                    look,
                    is_ticked: (stored == OBJECT).then(|| self.is_ticked(own)).flatten(),
                });
            }
        }
        self.hide_notes(&mut characters);
        Some((characters, all[..all.len() - rest.len()].to_vec()))
    }

    /// Whether the object with these properties is ticked, if it is a checkbox.
    fn is_ticked(&self, properties: &[u8]) -> Option<bool> {
        const AS_DEFAULT: u16 = 25;
        let object = self.data.get(property(properties, DATA)?.u32_at(0)? as usize..)?;
        let field = object.get(object.u16_at(4)?.into()..).filter(|it| it.starts_with(&[0xFF; 4]))?;
        let (kind, state) = (field.u16_at(4)? & 3, field.u16_at(4)? >> 2 & 0x1F);
        let default = field.u16_at(14 + 2 * usize::from(field.u16_at(10)?))?;
        (kind == 1).then_some(if state == AS_DEFAULT { default == 1 } else { state == 1 })
    }

    /// Returns the fonts in the order of their numbers.
    fn fonts(&self) -> Vec<Font> {
        let mut rest = self.structure(FONTS).and_then(|table| table.get(4..)).unwrap_or_default();
        let fonts = std::iter::from_fn(|| {
            let entry = rest.split_off(..=usize::from(*rest.first()?))?;
            let name = encoding_rs::UTF_16LE.decode_without_bom_handling(entry.get(40..)?).0;
            Some(Font::named(name.split('\0').next()?))
        });
        fonts.collect()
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
                    0 if pages == PARAGRAPH_PAGES => {
                        page.u8_at(at + 1).and_then(|it| page.slice_at(at + 2, 2 * usize::from(it)))
                    }
                    length if pages == PARAGRAPH_PAGES => page.slice_at(at + 1, 2 * usize::from(length) - 1),
                    length => page.slice_at(at + 1, length.into()),
                };
                runs.push((bytes, properties.unwrap_or_default()));
            }
        }
        runs.sort_by_key(|(bytes, _)| bytes.start);
        Some(runs)
    }

    /// Returns the styles in the order of their numbers, each with its character properties.
    fn styles(&self) -> Option<Vec<Option<Style<'a>>>> {
        let sheet = self.structure(STYLES)?;
        let (mut at, name_at) = (2 + usize::from(sheet.u16_at(0)?), usize::from(sheet.u16_at(4)?));
        let style = |record: &'a [u8]| {
            let (kind, mut at) = (record.u16_at(2)?, name_at + 4 + 2 * usize::from(record.u16_at(name_at)?));
            let is_of_paragraphs = kind & 0xF == 1;
            let mut paragraph = None;
            if is_of_paragraphs {
                paragraph = record.slice_at(at + 2, record.u16_at(at)?.into()).and_then(|it| it.get(2..));
                at += 2 + usize::from(record.u16_at(at)?).next_multiple_of(2);
            }
            let properties = record.slice_at(at + 2, record.u16_at(at)?.into())?;
            Some(Style { based_on: kind >> 4, properties, paragraph: paragraph.unwrap_or_default() })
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

fn look_of(properties: &[u8], fonts: &[Font]) -> Look {
    let value = |code| property(properties, code);
    let script = |value: &[u8]| match value {
        [1] => Script::Raised,
        [2] => Script::Lowered,
        _ => Script::Baseline,
    };
    let foreground = |value: &[u8]| match *value {
        [red, green, blue, 0] => Paint::Rgb([red, green, blue]),
        [8] => Paint::WHITE,
        _ => Paint::Unknown,
    };
    Look {
        script: value(SCRIPT).map(script),
        font: value(SYMBOL).or(value(FONT)).and_then(|it| fonts.get(usize::from(it.u16_at(0)?))).copied(),
        foreground: value(COLOUR).or(value(NAMED_COLOUR)).map(foreground),
        ..Look::on(BACKGROUNDS.into_iter().find_map(value).map(|_| Paint::Unknown))
    }
}

/// A style, and those that it is based on.
fn chain<'a, 'b>(styles: &'a [Option<Style<'b>>], number: u16) -> Vec<&'a Style<'b>> {
    let style = |number: u16| styles.get(usize::from(number))?.as_ref();
    std::iter::successors(style(number), |it| style(it.based_on)).take(LONGEST_CHAIN).collect()
}

fn is_hidden(styles: &[Option<Style>], number: u16) -> bool {
    chain(styles, number).iter().rev().fold(false, |inherited, style| toggled(vanish(style.properties), inherited))
}

//! Excel workbooks from before 2007: a stream of BIFF records, first the workbook's own and then each sheet's.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use encoding_rs::Encoding;

use super::binary::{self, Fields};
use super::controls;
use super::date_format::Epoch;
use super::sheet::{Position, ROWS, Sheet};
use super::workbook::{self, Shared, Text, Workbook};
use crate::extract::look::Paint;
use crate::extract::{Job, Reading, Unread, picture};
use crate::text::code_page;

// The records, by the names in Microsoft's description of the format.
const FORMULA: u16 = 0x0006;
const EOF: u16 = 0x000A;
const LBL: u16 = 0x0018;
const DATE_1904: u16 = 0x0022;
const FILE_PASS: u16 = 0x002F;
const FONT: u16 = 0x0031;
const CONTINUE: u16 = 0x003C;
const CODE_PAGE: u16 = 0x0042;
const OBJ: u16 = 0x005D;
const COL_INFO: u16 = 0x007D;
const BOUND_SHEET: u16 = 0x0085;
const PALETTE: u16 = 0x0092;
const FILTER_MODE: u16 = 0x009B;
const AUTO_FILTER: u16 = 0x009E;
const MUL_RK: u16 = 0x00BD;
const RSTRING: u16 = 0x00D6;
const XF: u16 = 0x00E0;
const MERGE_CELLS: u16 = 0x00E5;
const MSO_DRAWING_GROUP: u16 = 0x00EB;
const MSO_DRAWING: u16 = 0x00EC;
const SST: u16 = 0x00FC;
const LABEL_SST: u16 = 0x00FD;
const COND_FMT: u16 = 0x01B0;
const TXO: u16 = 0x01B6;
const NUMBER: u16 = 0x0203;
const LABEL: u16 = 0x0204;
const BOOL_ERR: u16 = 0x0205;
const STRING: u16 = 0x0207;
const ROW: u16 = 0x0208;
const RK: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BOF: u16 = 0x0809;

const BLIP_JPEG: u16 = 0xF01D;
const BLIP_PNG: u16 = 0xF01E;

const BIFF8: u16 = 0x0600;
/// The built-in name of the range that a sheet's filter covers.
const FILTER_DATABASE: u8 = 0x0D;

pub fn read(bytes: &[u8], job: &Job) -> Reading {
    let stream = binary::stream(bytes, "Workbook").or_else(|_| binary::stream(bytes, "Book"))?;
    let (mut globals, mut workbook) = (Globals::default(), Workbook::new(job));
    walk(&stream, 0, |record| globals.follow(record))?;
    globals.styles.iter().for_each(|&(format, font, fill)| globals.shared.add_style(format, font, fill));
    for (entry, number) in globals.sheets.iter().zip(1..) {
        if let Some(start) = entry.start
            && workbook.admits(entry.is_hidden)
        {
            let (mut sheet, mut pending) = (Sheet::default(), Pending::default());
            walk(&stream, start, |record| globals.fill(&mut sheet, &mut pending, record))?;
            sheet.visibility.filter_range = globals.filter_ranges.get(&number).cloned();
            workbook.add(&entry.name, sheet);
        }
    }
    Ok(workbook.finish_with_loose_pictures(pictures_in(&globals.drawings), job))
}

/// Each follows its record's header, one or two ids of 16 bytes, and a tag.
fn pictures_in(drawings: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts = (0..drawings.len()).filter(|at| matches!(drawings.u16_at(at + 2), Some(BLIP_JPEG | BLIP_PNG)));
    let picture = |at: usize| {
        let ids = 1 + usize::from(drawings.u16_at(at)? >> 4 & 1);
        drawings.slice_at(at + 8, drawings.u32_at(at + 4)? as usize)?.get(16 * ids + 1..)
    };
    starts.filter_map(picture).filter(|bytes| picture::longer_side(bytes).is_some())
}

/// A record, joined with those that continue it.
#[derive(Default)]
struct Record {
    kind: u16,
    body: Vec<u8>,
    /// Where in `body` each continuation begins.
    joints: Vec<usize>,
}

/// Visits the records of the workbook or the sheet that begins at `at`, but not those of the charts in it.
fn walk(stream: &[u8], mut at: usize, mut visit: impl FnMut(&Record) -> Option<()>) -> Result<(), Unread> {
    let mut depth = 0;
    loop {
        let record = next_record(stream, &mut at).ok_or_else(|| Unread::damaged("it ends early"))?;
        depth += i32::from(record.kind == BOF) - i32::from(record.kind == EOF);
        match record.kind {
            FILE_PASS => return Err(Unread::locked()),
            EOF if depth == 0 => return Ok(()),
            _ if depth < 1 => return Err(Unread::damaged("a sheet is not where the workbook says")),
            // A record that is too short for its kind costs only itself.
            _ if depth == 1 => visit(&record).unwrap_or_default(),
            _ => {}
        }
    }
}

fn next_record(stream: &[u8], at: &mut usize) -> Option<Record> {
    let mut record = Record { kind: stream.u16_at(*at)?, ..Record::default() };
    loop {
        let body = stream.slice_at(*at + 4, stream.u16_at(*at + 2)?.into())?;
        record.body.extend(body);
        *at += 4 + body.len();
        if stream.u16_at(*at) != Some(CONTINUE) {
            return Some(record);
        }
        record.joints.push(record.body.len());
    }
}

#[derive(Default)]
struct Globals {
    shared: Shared,
    /// The number format, the font and the fill of each cell style. The formats themselves may be defined later.
    styles: Vec<(u32, u32, Option<Paint>)>,
    sheets: Vec<SheetEntry>,
    /// What the drawings of all sheets share, such as their pictures.
    drawings: Vec<u8>,
    /// The rows that each sheet's filter covers, by the sheet's number.
    filter_ranges: HashMap<u16, RangeInclusive<u32>>,
    /// The encoding of all text, in a file from before Excel 97.
    encoding: Option<&'static Encoding>,
}

/// What earlier records of a sheet have left for a later one to complete.
#[derive(Default)]
struct Pending {
    /// The cell whose text the next string record holds, and its style.
    formula: Option<(Position, u32)>,
    /// The cell under the last drawing.
    anchor: Option<Position>,
    /// The cell of the box whose label comes next.
    control: Option<Position>,
}

struct SheetEntry {
    name: String,
    /// `None` for a chart or a macro.
    start: Option<usize>,
    is_hidden: bool,
}

impl Globals {
    fn follow(&mut self, record: &Record) -> Option<()> {
        let body = &record.body[..];
        match record.kind {
            BOF if body.u16_at(0)? != BIFF8 => self.encoding = Some(encoding_rs::WINDOWS_1252),
            CODE_PAGE if self.encoding.is_some() => self.encoding = Some(code_page(body.u16_at(0)?.into())?),
            DATE_1904 if body.u16_at(0)? == 1 => self.shared.epoch = Epoch::From1904,
            FONT => {
                let (foreground, name) =
                    (workbook::indexed(body.u16_at(4)?.into()), self.short_text(record, 14).unwrap_or_default());
                let font = workbook::binary_font(body.u16_at(2)?, body.u16_at(8)?, foreground, &name);
                // No font has the number 4.
                self.shared.fonts.extend(vec![font; 1 + usize::from(self.shared.fonts.len() == 4)]);
            }
            PALETTE => {
                let own =
                    body.get(2..)?.as_chunks().0.iter().map(|&[red, green, blue, _]| Paint::Rgb([red, green, blue]));
                // The first eight are fixed.
                self.shared.palette = [Paint::Unknown; 8].into_iter().chain(own).collect();
            }
            XF => {
                let fill = match body.u32_at(14).map(|bits| bits >> 26) {
                    Some(0) => None,
                    Some(1) => body.u16_at(18).map(|colours| workbook::indexed((colours & 0x7F).into())),
                    _ => Some(Paint::Unknown),
                };
                self.styles.push((body.u16_at(2)?.into(), body.u16_at(0)?.into(), fill));
            }
            FORMAT => {
                let code = if self.encoding.is_some() {
                    self.short_text(record, 2)
                } else {
                    self.text(record, &mut 2).map(|it| it.text)
                };
                self.shared.codes.insert(body.u16_at(0)?.into(), code?);
            }
            BOUND_SHEET => {
                let (start, is_worksheet) = (body.u32_at(0)? as usize, body.u8_at(5)? == 0);
                let (name, is_hidden) = (self.short_text(record, 6)?, body.u8_at(4)? & 3 != 0);
                self.sheets.push(SheetEntry { name, start: Some(start).filter(|_| is_worksheet), is_hidden });
            }
            LBL if body.u16_at(0)? & 0x20 != 0 && body.slice_at(14, 2)? == [0, FILTER_DATABASE] => {
                self.filter_ranges.insert(body.u16_at(8)?, row_at(body, 19)?..=row_at(body, 21)?);
            }
            MSO_DRAWING_GROUP => self.drawings.extend(body),
            SST => {
                let mut at = 8;
                while let Some(text) = self.text(record, &mut at) {
                    self.shared.strings.push(text);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn fill(&self, sheet: &mut Sheet, pending: &mut Pending, record: &Record) -> Option<()> {
        let (body, shared) = (&record.body[..], &self.shared);
        let position = || Some((row_at(body, 0)?, u32::from(body.u16_at(2)?)));
        let style = || body.u16_at(4).map(u32::from);
        let mut put = |cell| position().zip(style()).map(|(at, style)| shared.put(sheet, at, cell, style));
        match record.kind {
            LABEL_SST => shared.put_string(sheet, position()?, body.u32_at(6)?, style()?),
            LABEL | RSTRING => shared.put_text(sheet, position()?, &self.text(record, &mut 6)?, style()?),
            RK | MUL_RK => {
                let (row, first) = position()?;
                for (cell, column) in body[4..].chunks_exact(6).zip(first..) {
                    let style = cell.u16_at(0)?.into();
                    shared.put(sheet, (row, column), shared.packed_number(cell.u32_at(2)?, style), style);
                }
            }
            BOOL_ERR if body.u8_at(7)? == 0 => put(workbook::boolean(body[6] != 0))?,
            BOOL_ERR => put(workbook::error(body[6]))?,
            // A result that is no number is written as a float that is none.
            FORMULA if body.u16_at(12)? == u16::MAX => match body[6] {
                0 => pending.formula = position().zip(style()),
                1 => put(workbook::boolean(body[8] != 0))?,
                2 => put(workbook::error(body[8]))?,
                _ => {}
            },
            NUMBER | FORMULA => put(shared.number(body.f64_at(6)?, style()?))?,
            STRING => {
                let (at, style) = pending.formula.take()?;
                shared.put_text(sheet, at, &self.text(record, &mut 0)?, style);
            }
            MSO_DRAWING => pending.anchor = controls::anchor_in(body).or(pending.anchor),
            OBJ => {
                let control = pending.anchor.take().zip(controls::state_of(body));
                pending.control = control.map(|(at, _)| at);
                control.into_iter().for_each(|(at, is_ticked)| controls::add(sheet, at, is_ticked, ""));
            }
            TXO => {
                let (at, mut start) = (pending.control.take()?, *record.joints.first()?);
                let label = self.characters(record, &mut start, body.u16_at(10)?.into())?.text;
                sheet.amend(at, |text| format!("{text} {label}"));
            }
            COND_FMT => sheet.painted.push(row_at(body, 4).unwrap_or(0)..=row_at(body, 6).unwrap_or(ROWS)),
            MERGE_CELLS => {
                for range in body.get(2..)?.chunks_exact(8) {
                    let (left, right) = (range.u16_at(4)?.into(), range.u16_at(6)?.into());
                    sheet.merge((row_at(range, 0)?, left), (row_at(range, 2)?, right));
                }
            }
            ROW => {
                let (row, flags) = (row_at(body, 0)?, body.u8_at(12)?);
                let has_no_height = flags & 0x40 != 0 && body.u16_at(6)? == 0;
                sheet.visibility.set_rows(row..row + 1, flags & 0x20 != 0 || has_no_height, u32::from(flags & 7));
            }
            COL_INFO if body.u16_at(8)? & 1 != 0 || body.u16_at(4)? == 0 => {
                sheet.visibility.hide_columns(u32::from(body.u16_at(0)?)..u32::from(body.u16_at(2)?) + 1);
            }
            FILTER_MODE | AUTO_FILTER => sheet.visibility.is_filtered = true,
            _ => {}
        }
        Some(())
    }

    /// A string whose length takes one byte.
    fn short_text(&self, record: &Record, at: usize) -> Option<String> {
        self.characters(record, &mut (at + 1), record.body.u8_at(at)?.into()).map(|it| it.text)
    }

    /// A string whose length takes two bytes. Leaves `at` after it.
    fn text(&self, record: &Record, at: &mut usize) -> Option<Text> {
        let length = record.body.u16_at(*at)?;
        *at += 2;
        self.characters(record, at, length.into())
    }

    fn characters(&self, Record { body, joints, .. }: &Record, at: &mut usize, length: usize) -> Option<Text> {
        if let Some(encoding) = self.encoding {
            return Some(encoding.decode_without_bom_handling(body.slice_at(*at, length)?).0.into_owned().into());
        }
        let mut take = |count: usize| body.slice_at(std::mem::replace(at, *at + count), count);
        let mut flags = take(1)?[0];
        let formatting = if flags & 8 != 0 { 4 * usize::from(take(2)?.u16_at(0)?) } else { 0 };
        let pronunciation = if flags & 4 != 0 { take(4)?.u32_at(0)? as usize } else { 0 };
        let mut units = Vec::new();
        while units.len() < length {
            // Each continuation says anew how wide its characters are.
            if joints.binary_search(at).is_ok() {
                (flags, *at) = (body.u8_at(*at)?, *at + 1);
            }
            let is_wide = flags & 1 != 0;
            units.push(if is_wide { body.u16_at(*at)? } else { body.u8_at(*at)?.into() });
            *at += 1 + usize::from(is_wide);
        }
        let runs = body.slice_at(*at, formatting).unwrap_or_default().chunks_exact(4);
        *at += formatting + pronunciation;
        Some(
            self.shared
                .rich_text(String::from_utf16_lossy(&units), runs.filter_map(|run| run.u16_at(0).zip(run.u16_at(2)))),
        )
    }
}

/// The file counts rows from 0.
fn row_at(body: &[u8], at: usize) -> Option<u32> {
    Some(u32::from(body.u16_at(at)?) + 1)
}

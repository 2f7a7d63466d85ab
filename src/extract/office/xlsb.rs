//! Excel's binary workbooks: the parts of an `xlsx`, with records in place of XML.

use super::binary::Fields;
use super::date_format::Epoch;
use super::package::Package;
use super::sheet::{Position, ROWS, Sheet};
use super::workbook::{self, Shared, Text, Workbook};
use super::xlsx;
use crate::extract::look::Paint;
use crate::extract::{Job, Reading, Unread};

// The records, by the names in Microsoft's description of the format.
const ROW_HDR: u32 = 0;
const CELL_BLANK: u32 = 1;
const CELL_RK: u32 = 2;
const CELL_ERROR: u32 = 3;
const CELL_BOOL: u32 = 4;
const CELL_REAL: u32 = 5;
const CELL_ST: u32 = 6;
const CELL_ISST: u32 = 7;
const FMLA_STRING: u32 = 8;
const FMLA_NUM: u32 = 9;
const FMLA_BOOL: u32 = 10;
const FMLA_ERROR: u32 = 11;
const SHORT_BLANK: u32 = 12;
const SHORT_ISST: u32 = 18;
const SST_ITEM: u32 = 19;
const FONT: u32 = 43;
const FMT: u32 = 44;
const FILL: u32 = 45;
const XF: u32 = 47;
const COL_INFO: u32 = 60;
const CELL_RSTRING: u32 = 62;
const WS_PROP: u32 = 147;
const WB_PROP: u32 = 153;
const BUNDLE_SH: u32 = 156;
const BEGIN_A_FILTER: u32 = 161;
const BEGIN_FILTER_COLUMN: u32 = 163;
const MERGE_CELL: u32 = 176;
const BEGIN_LIST: u32 = 343;
const BEGIN_USER_SH_VIEWS: u32 = 422;
const END_USER_SH_VIEWS: u32 = 425;
const BEGIN_CONDITIONAL_FORMATTING: u32 = 461;
const INDEXED_COLOR: u32 = 475;
const BEGIN_CELL_XFS: u32 = 617;
const END_CELL_XFS: u32 = 618;

pub fn read(package: &mut Package, main: &str, job: &Job) -> Reading {
    let (links, mut shared, mut sheets) = (package.relations(main)?, Shared::default(), Vec::new());
    let (mut in_cell_styles, mut fills) = (false, Vec::new());
    let parts = ["/styles", "/sharedStrings"].map(|kind| package.related(&links, kind));
    for part in parts.iter().flatten().map(String::as_str).chain([main]) {
        walk(package, part, |kind, body| {
            match kind {
                SST_ITEM => {
                    let string = rich_text(body, &shared).unwrap_or_default();
                    shared.strings.push(string);
                }
                FONT => shared.fonts.push(workbook::binary_font(
                    body.u16_at(2)?,
                    body.u16_at(6)?,
                    paint(body, 12),
                    &text(body, 21)?,
                )),
                FILL => fills.push(
                    body.u32_at(0)
                        .filter(|pattern| *pattern != 0)
                        .map(|it| if it == 1 { paint(body, 4) } else { Paint::Unknown }),
                ),
                INDEXED_COLOR => shared.palette.push(Paint::Rgb(*body.first_chunk()?)),
                FMT => shared.codes.extend([(body.u16_at(0)?.into(), text(body, 2)?)]),
                BEGIN_CELL_XFS | END_CELL_XFS => in_cell_styles = kind == BEGIN_CELL_XFS,
                XF if in_cell_styles => {
                    let [font, fill] = [4, 6].map(|at| body.u16_at(at).unwrap_or(0));
                    shared.add_style(
                        body.u16_at(2)?.into(),
                        font.into(),
                        fills.get(usize::from(fill)).copied().flatten(),
                    );
                }
                WB_PROP if body.u8_at(0)? & 1 != 0 => shared.epoch = Epoch::From1904,
                BUNDLE_SH => {
                    let (link, name_at) = (links.get(&text(body, 8)?)?, 12 + 2 * body.u32_at(8)? as usize);
                    sheets.push((text(body, name_at)?, link, body.u32_at(0)? != 0));
                }
                _ => {}
            }
            Some(())
        })?;
    }
    let mut workbook = Workbook::new(job);
    for (name, link, is_hidden) in sheets {
        if workbook.admits(is_hidden) {
            let mut reader = SheetReader::default();
            for part in package.with_tables(&link.part)? {
                walk(package, &part, |kind, body| reader.follow(kind, body, &shared))?;
            }
            xlsx::add_drawings(package, &link.part, &mut reader.sheet)?;
            workbook.add(&name, reader.sheet);
        }
    }
    Ok(workbook.finish_with_pictures(package, job))
}

fn walk(package: &mut Package, part: &str, mut visit: impl FnMut(u32, &[u8]) -> Option<()>) -> Result<(), Unread> {
    let bytes = package.bytes(part)?;
    let mut rest = &bytes[..];
    while !rest.is_empty() {
        let record = varint(&mut rest).zip(varint(&mut rest).and_then(|size| rest.split_off(..size as usize)));
        let (kind, body) = record.ok_or_else(|| Unread::damaged(format!("{part}: it ends early")))?;
        // A record that is too short for its kind costs only itself.
        visit(kind, body);
    }
    Ok(())
}

/// Seven bits in each byte, the lowest first. The eighth says that more follow.
fn varint(rest: &mut &[u8]) -> Option<u32> {
    let last = rest.iter().take(4).position(|byte| byte & 0x80 == 0)?;
    Some(rest.split_off(..=last)?.iter().rev().fold(0, |number, byte| number << 7 | u32::from(byte & 0x7F)))
}

fn text(body: &[u8], at: usize) -> Option<String> {
    let units = body.slice_at(at + 4, 2 * body.u32_at(at)? as usize)?;
    Some(encoding_rs::UTF_16LE.decode_without_bom_handling(units).0.into_owned())
}

/// A text with its runs, if the flags that open it say that it has any.
fn rich_text(body: &[u8], shared: &Shared) -> Option<Text> {
    let (own, end) = (text(body, 1)?, 5 + 2 * body.u32_at(1)? as usize);
    let count = body.u32_at(end).filter(|_| body[0] & 1 != 0).unwrap_or(0) as usize;
    Some(
        shared.rich_text(
            own,
            (1..=count).map_while(|run| body.u16_at(end + 4 * run).zip(body.u16_at(end + 4 * run + 2))),
        ),
    )
}

fn paint(body: &[u8], at: usize) -> Paint {
    match body.slice_at(at, 7) {
        Some(&[kind, index, 0, 0, red, green, blue]) => match kind >> 1 {
            1 => workbook::indexed(index.into()),
            2 => Paint::Rgb([red, green, blue]),
            3 => workbook::themed(index.into()),
            _ => Paint::Unknown,
        },
        _ => Paint::Unknown,
    }
}

#[derive(Default)]
struct SheetReader {
    sheet: Sheet,
    /// The position of the next cell, unless that cell names its column.
    at: Position,
    /// A saved view has filters that are not in force.
    in_saved_views: bool,
}

impl SheetReader {
    fn follow(&mut self, kind: u32, body: &[u8], shared: &Shared) -> Option<()> {
        let row_at = |at: usize| body.u32_at(at)?.checked_add(1);
        let visibility = &mut self.sheet.visibility;
        match kind {
            BEGIN_USER_SH_VIEWS | END_USER_SH_VIEWS => self.in_saved_views = kind == BEGIN_USER_SH_VIEWS,
            _ if self.in_saved_views => {}
            ROW_HDR => {
                let (row, flags) = (row_at(0)?, body.u8_at(11)?);
                let has_no_height = flags & 0x20 != 0 && body.u16_at(8)? == 0;
                visibility.set_rows(row..row.checked_add(1)?, flags & 0x10 != 0 || has_no_height, u32::from(flags & 7));
                self.at = (row, 0);
            }
            COL_INFO if body.u8_at(16)? & 1 != 0 || body.u32_at(8)? == 0 => {
                visibility.hide_columns(body.u32_at(0)?..body.u32_at(4)?.saturating_add(1));
            }
            WS_PROP => visibility.is_filtered = body.u8_at(2)? & 1 != 0,
            BEGIN_A_FILTER => visibility.filter_range = Some(row_at(0)?..=row_at(4)?),
            BEGIN_FILTER_COLUMN => visibility.apply_filter(),
            BEGIN_LIST | BEGIN_CONDITIONAL_FORMATTING => self.sheet.painted.push(0..=ROWS),
            MERGE_CELL => self.sheet.merge((row_at(0)?, body.u32_at(8)?), (row_at(4)?, body.u32_at(12)?)),
            CELL_BLANK..=FMLA_ERROR | CELL_RSTRING => {
                self.at.1 = body.u32_at(0)?;
                self.cell(kind, &body[4..], shared)?;
            }
            SHORT_BLANK..=SHORT_ISST => self.cell(kind - SHORT_BLANK + CELL_BLANK, body, shared)?,
            _ => {}
        }
        Some(())
    }

    fn cell(&mut self, kind: u32, body: &[u8], shared: &Shared) -> Option<()> {
        let style = body.u32_at(0)? & 0xFF_FFFF;
        let (sheet, at) = (&mut self.sheet, self.at);
        match kind {
            CELL_RK => shared.put(sheet, at, shared.packed_number(body.u32_at(4)?, style), style),
            CELL_REAL | FMLA_NUM => shared.put(sheet, at, shared.number(body.f64_at(4)?, style), style),
            CELL_ST | FMLA_STRING => shared.put_text(sheet, at, &text(body, 4)?.into(), style),
            CELL_RSTRING => shared.put_text(sheet, at, &rich_text(&body[4..], shared)?, style),
            CELL_ISST => shared.put_string(sheet, at, body.u32_at(4)?, style),
            CELL_BOOL | FMLA_BOOL => shared.put(sheet, at, workbook::boolean(body.u8_at(4)? != 0), style),
            CELL_ERROR | FMLA_ERROR => shared.put(sheet, at, workbook::error(body.u8_at(4)?), style),
            _ => {}
        }
        self.at.1 = self.at.1.saturating_add(1);
        Some(())
    }
}

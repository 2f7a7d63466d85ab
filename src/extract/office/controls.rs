//! The boxes and round buttons that float over an Excel sheet. Each is written into the cell that it lies on.

use super::binary::Fields;
use super::package::Package;
use super::sheet::{Position, Sheet};
use crate::extract::{Unread, inline, look};
use crate::text::{decode, static_pattern};

/// The usual height of a row, in the pixels of VML and in the units of a binary anchor.
const ROW_HEIGHTS: [u32; 2] = [20, 256];
/// Opens the record that anchors a drawing in an `xls`.
const CLIENT_ANCHOR: [u8; 6] = [0x10, 0xF0, 18, 0, 0, 0];

pub fn add(sheet: &mut Sheet, at: Position, is_ticked: bool, label: &str) {
    sheet.amend(at, |text| {
        let mut text = text.to_owned();
        inline::append(&mut text, &format!("{}{label}", look::tick(is_ticked)), false);
        text
    });
}

/// Reads the controls of an `xlsx` or an `xlsb` with patterns, because their VML is often not well formed.
pub fn read(package: &mut Package, part: &str, sheet: &mut Sheet) -> Result<(), Unread> {
    let relations = package.relations(part)?;
    for drawing in package.all_related(&relations, "/vmlDrawing") {
        for shape in static_pattern!(r"<\w+:shape\s").split(&decode(&package.bytes(&drawing)?)) {
            let is_box = static_pattern!(r#"ObjectType=["'](?:Checkbox|Radio)"#).is_match(shape);
            let anchor = static_pattern!(r":Anchor>([^<]*)").captures(shape).filter(|_| is_box);
            let numbers = anchor.iter().flat_map(|it| it[1].split(',').filter_map(|it| it.trim().parse().ok()));
            if let Some(at) = cell_under(&numbers.collect::<Vec<u16>>(), ROW_HEIGHTS[0])
                && !static_pattern!(r"visibility:\s*hidden").is_match(shape)
            {
                let label = static_pattern!(r"(?s):textbox[^>]*>(.*?)</\w+:textbox>").captures(shape);
                let label = label.map(|it| static_pattern!("<[^>]*>").replace_all(&it[1], " ").into_owned());
                let label = label.unwrap_or_default();
                let is_ticked = static_pattern!(r":Checked>\s*1").is_match(shape);
                add(sheet, at, is_ticked, &quick_xml::escape::unescape(&label).unwrap_or(label.as_str().into()));
            }
        }
    }
    Ok(())
}

/// The cell of the last shape in a drawing record of an `xls`.
pub fn anchor_in(drawing: &[u8]) -> Option<Position> {
    let at = drawing.windows(CLIENT_ANCHOR.len()).rposition(|it| it == CLIENT_ANCHOR)? + CLIENT_ANCHOR.len() + 2;
    cell_under(&(0..8).filter_map(|index| drawing.u16_at(at + 2 * index)).collect::<Vec<_>>(), ROW_HEIGHTS[1])
}

/// Whether the object of an `xls` is ticked, if it is a box or a round button.
pub fn state_of(object: &[u8]) -> Option<bool> {
    const STATE: u16 = 0x0012;
    matches!(object.u16_at(4)?, 0x0B | 0x0C).then_some(())?;
    let mut at = 0;
    while object.u16_at(at)? != STATE {
        at += 4 + usize::from(object.u16_at(at + 2)?);
    }
    Some(object.u16_at(at + 4)? == 1)
}

/// A box is often a little taller than its row, so the row is that of its middle.
fn cell_under(anchor: &[u16], row_height: u32) -> Option<Position> {
    let [left, _, top, below_top, _, _, bottom, below_bottom] = <[u16; 8]>::try_from(anchor).ok()?.map(u32::from);
    let offsets = below_top.min(row_height - 1) + below_bottom.min(row_height - 1);
    Some((((top + bottom) * row_height + offsets) / (2 * row_height) + 1, left))
}

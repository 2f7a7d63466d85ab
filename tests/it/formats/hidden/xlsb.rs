//! The workbook of `make.py` in Excel's binary format, which LibreOffice reads but cannot save.

use crate::formats::make;

fn record(kind: u32, fields: &[&[u8]]) -> Vec<u8> {
    let varint = |n: u32| if n < 0x80 { vec![n as u8] } else { vec![n as u8 | 0x80, (n >> 7) as u8] };
    let body = fields.concat();
    [varint(kind), varint(body.len() as u32), body].concat()
}

fn numbers(all: &[u32]) -> Vec<u8> {
    all.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn wide(text: &str) -> Vec<u8> {
    numbers(&[text.len() as u32]).into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect()
}

/// `flags` has the outline level, and 0x10 for a row that is out of sight.
fn row(number: u32, flags: u8, cells: &str) -> Vec<u8> {
    let cell = |(text, column): (&str, u32)| match (text, text.parse::<u32>()) {
        ("date", _) => record(5, &[&numbers(&[column, 1]), &45356_f64.to_le_bytes()]),
        ("share", _) => record(5, &[&numbers(&[column, 2]), &0.12345_f64.to_le_bytes()]),
        ("true", _) => record(4, &[&numbers(&[column, 0]), &[1]]),
        ("Ann", _) => record(7, &[&numbers(&[column, 0, 0])]),
        (_, Ok(whole)) => record(2, &[&numbers(&[column, 0, whole << 2 | 2])]),
        _ => record(6, &[&numbers(&[column, 0]), &wide(text)]),
    };
    let header = record(0, &[&numbers(&[number - 1, 0]), &[44, 1, 0, flags, 0], &numbers(&[0])]);
    header.into_iter().chain(cells.split(' ').zip(0..).flat_map(cell)).collect()
}

/// Between the record of kind `begin` and the next kind, which ends it.
fn within(begin: u32, fields: &[u32], inner: &[Vec<u8>]) -> Vec<u8> {
    [record(begin, &[&numbers(fields)]), inner.concat(), record(begin + 1, &[])].concat()
}

pub fn pay() -> Vec<u8> {
    let column = |at: u32, width: u32, flags: u8| record(60, &[&numbers(&[at, at, width, 0]), &[flags, 0]]);
    let mut staff = vec![row(1, 0, "Name Salary Points Bonus Since Share Active")];
    let people = [("Ann", 10, 0), ("secretrow", 500, 0x10), ("Bo", 20, 0x11), ("Cy", 30, 0x11), ("Di", 40, 0)];
    for ((name, points, flags), number) in people.into_iter().zip(2..) {
        staff.push(row(number, flags, &format!("{name} secretcolumn {points} secretnarrow date share true")));
    }
    let staff = [within(390, &[], &[column(1, 2000, 1), column(3, 0, 2)]), within(145, &[], &staff)];
    let orders =
        [(1, 0, "Town Crates"), (2, 0, "Hull 1"), (3, 0x10, "Leeds 2"), (4, 0, "Hull 4"), (9, 0x10, "secretbelow")];
    let filter = within(161, &[0, 3, 0, 1], &[record(163, &[&[0; 6]]), record(164, &[])]);
    let orders = [within(145, &[], &orders.map(|(number, flags, cells)| row(number, flags, cells))), filter];
    let plans = |word| within(129, &[], &[within(145, &[], &[row(1, 0, word)])]);
    let sheets = [("Staff", 0, 1), ("Orders", 0, 2), ("Plans 6", 1, 3), ("Plans 10", 2, 4)]
        .map(|(name, state, id)| record(156, &[&numbers(&[state, id]), &wide(&format!("r{id}")), &wide(name)]));
    let styles = [0, 14, 9].map(|format| record(47, &[&[0, 0, format, 0], &[0; 12]]));
    let mut parts = ["1.bin", "2.bin", "3.bin", "4.bin"].map(|part| ("worksheet", part)).to_vec();
    parts.extend([("styles", "styles.bin"), ("sharedStrings", "strings.bin")]);
    make::zip(&[
        ("_rels/.rels", make::links(&[("officeDocument", "xl/workbook.bin")]).into_bytes()),
        ("xl/_rels/workbook.bin.rels", make::links(&parts).into_bytes()),
        ("xl/workbook.bin", within(131, &[], &[within(143, &[], &sheets)])),
        ("xl/styles.bin", within(278, &[], &[within(617, &[3], &styles)])),
        ("xl/strings.bin", within(159, &[1, 1], &[record(19, &[&[0], &wide("Ann")])])),
        ("xl/1.bin", within(129, &[], &staff)),
        ("xl/2.bin", within(129, &[], &orders)),
        ("xl/3.bin", plans("secretsheet6")),
        ("xl/4.bin", plans("secretsheet10")),
    ])
}

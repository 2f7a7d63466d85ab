//! Writes a result as a Markdown table.

pub fn table<'a>(header: &'a [String], rows: impl IntoIterator<Item = &'a Vec<String>>) -> String {
    let line = |cells: &[String]| {
        format!("| {} |", cells.iter().map(|it| it.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
    };
    let opening = [line(header), format!("|{}", "---|".repeat(header.len()))];
    opening.into_iter().chain(rows.into_iter().map(|row| line(row))).collect::<Vec<_>>().join("\n")
}

//! What a reader knows of a file beyond its text.

use serde_json::{Value, json};

use super::hidden::saved;
use super::{Ingested, make};
use crate::server::served::{Served, texts};

fn elements(name: &str, file: impl AsRef<[u8]>) -> Vec<Value> {
    let served = Served::start(Ingested::of(name, file).kb);
    served.api.get(&format!("/v1/documents/{name}?elements=true")).ok()["elements"].as_array().unwrap().clone()
}

fn words(element: &Value) -> String {
    texts(&element["spans"], "text").concat()
}

#[test]
fn a_cell_keeps_its_value_beside_what_it_displays_in_every_sheet_format() {
    let mut files = ["pay.xlsx", "pay.xls", "pay.ods", "pay.xlsb"].map(|name| (name, saved(name))).to_vec();
    files.push(("all.zip", make::zip(&[("a.md", b"# First".to_vec()), ("pay.xlsx", saved("pay.xlsx"))])));
    for (name, file) in files {
        let table = elements(name, file).into_iter().find(|element| element["kind"] == "table").unwrap();
        let cells = table["rows"][0].as_array().unwrap().iter().map(|cell| json!([words(cell), cell["value"]]));
        let expected = json!([
            ["Ann", null],
            ["10", null],
            ["2024-03-05", "2024-03-05T00:00:00"],
            ["12%", 0.12345],
            ["TRUE", true]
        ]);
        assert_eq!(cells.collect::<Value>(), expected, "{name}");
    }
}

#[test]
fn an_item_keeps_a_label_and_a_depth_that_markdown_would_lose() {
    let level = |at: u8, format: &str, text: &str| {
        format!(
            r#"<w:lvl w:ilvl="{at}"><w:start w:val="10"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>"#
        )
    };
    let numbering = format!(
        r#"<w:numbering xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:abstractNum w:abstractNumId="0">{}{}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num></w:numbering>"#,
        level(0, "decimal", "%1."),
        level(1, "lowerLetter", "(%2)")
    );
    let body = [(0, "Notice"), (1, "In writing")].map(|(at, text)| {
        format!(r#"<w:p><w:pPr><w:numPr><w:ilvl w:val="{at}"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"#)
    });
    let list =
        &elements("terms.docx", make::with_parts(&make::docx(&body.concat()), &[("word/numbering.xml", numbering)]))[0];
    let items = list["items"].as_array().unwrap().iter().map(|it| json!([it["depth"], it["number"], words(it)]));
    assert_eq!(items.collect::<Value>(), json!([[0, "10.", "Notice"], [1, "(j)", "In writing"]]));
}

#[test]
fn a_table_is_called_by_its_own_caption() {
    let page = "<h1>Depot</h1><p>Ring the bell.</p><table><caption>Vans</caption><tr><th>Town<th>Count<tr><td>Ely<td>4</table>";
    let answer = Ingested::of("depot.html", page).kb.json(&["ask", "What tables are there?"]);
    assert_eq!(answer["tool_calls"][0]["result"]["tables"][0]["title"], "Depot › Vans");
}

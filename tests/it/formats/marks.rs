//! Struck words, comments and links, in each format that has them.

use super::{Ingested, assert_says, make, text};
use crate::support::Kb;

const FORM: &str = "https://forms.example.com/x7";

fn word() -> Vec<u8> {
    let body = format!(
        r#"<w:p><w:r><w:t xml:space="preserve">The key fee is </w:t></w:r><w:r><w:rPr><w:strike/></w:rPr><w:t>90 pounds</w:t></w:r>
        <w:r><w:t xml:space="preserve"> 65 pounds.</w:t></w:r><w:r><w:commentReference w:id="4"/></w:r></w:p>
        <w:p><w:hyperlink xmlns:r="{}" r:id="r1"><w:r><w:t>refund form</w:t></w:r></w:hyperlink></w:p>"#,
        make::OFFICE
    );
    let comments = r#"<w:comments xmlns:w="w"><w:comment w:id="4" w:author="Ola"><w:p><w:r><w:t>Locks got cheaper.</w:t></w:r></w:p></w:comment></w:comments>"#;
    let links = make::links(&[("hyperlink", FORM)]).replace("/>", r#" TargetMode="External"/>"#);
    make::with_parts(
        &make::docx(&body),
        &[("word/comments.xml", comments.to_owned()), ("word/_rels/document.xml.rels", links)],
    )
}

fn excel() -> Vec<u8> {
    let cell = |at: &str, runs: &str| format!(r#"<c r="{at}" t="inlineStr"><is>{runs}</is></c>"#);
    let fee = "<r><rPr><strike/></rPr><t>90 pounds</t></r><r><t> 65 pounds</t></r>";
    let rows =
        [cell("A1", "<t>Item</t>"), cell("B1", "<t>Price</t>"), cell("A2", "<t>refund form</t>"), cell("B2", fee)];
    let sheet = format!(r#"<sheetData><row>{}</row></sheetData><hyperlink ref="A2" r:id="r1"/>"#, rows.concat());
    let comments = r#"<comments><commentList><comment ref="B2"><text><t>Locks got cheaper.</t></text></comment></commentList></comments>"#;
    let links = make::links(&[("hyperlink", FORM), ("comments", "notes.xml")]);
    make::with_parts(
        &make::xlsx("Fees", &sheet),
        &[("xl/notes.xml", comments.to_owned()), ("xl/_rels/sheet.xml.rels", links)],
    )
}

fn open_document(kind: &str, before: &str, after: &str) -> Vec<u8> {
    let spaces =
        r#"xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0" xmlns:xlink="http://www.w3.org/1999/xlink""#;
    let body = format!(
        r#"{before}<text:p>The key fee is <text:span text:style-name="X">90 pounds</text:span> 65 pounds.<office:annotation><text:p>Locks got cheaper.</text:p></office:annotation> <text:a {spaces} xlink:href="{FORM}">refund form</text:a></text:p>{after}"#
    );
    let style = format!(
        r#"<office:automatic-styles {spaces}><style:style style:name="X" style:family="text"><style:text-properties style:text-line-through-style="solid"/></style:style></office:automatic-styles><office:body>"#
    );
    let plain = make::open_document(kind, &body);
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(&plain)).unwrap();
    let content = std::io::read_to_string(archive.by_name("content.xml").unwrap()).unwrap();
    make::with_parts(&plain, &[("content.xml", content.replace("<office:body>", &style))])
}

fn pdf() -> Vec<u8> {
    let page = "BT /Latin 10 Tf 72 600 Td (The key fee is 90 pounds 65 pounds.) Tj 0 -40 Td (refund form) Tj ET 136 603 m 182 603 l S";
    let annotations = [
        format!("<< /Subtype /Link /Rect [70 556 130 570] /A << /S /URI /URI ({FORM}) >> >>"),
        "<< /Subtype /Text /Rect [0 0 9 9] /Contents (Locks got cheaper.) >>".to_owned(),
    ];
    make::pdf_with(&[page.to_owned()], "/Annots [9 0 R 10 0 R]", "", &annotations)
}

#[test]
fn every_format_marks_what_is_struck_and_keeps_comments_and_addresses() {
    let html = format!(
        r#"<p>The key fee is <del>90 <b>pounds</b></del> 65 pounds.<p>Locks got cheaper.<p><a href="{FORM}">refund form</a>"#
    );
    let rtf = format!(
        r#"{{\rtf1 The key fee is {{\strike 90 pounds}} 65 pounds.{{\*\annotation{{\*\atnref 1}}\pard\plain {{Locks got cheaper.}}}}\par {{\field{{\*\fldinst HYPERLINK "{FORM}"}}{{\fldrslt refund form}}}}\par}}"#
    );
    let in_a_cell =
        ("<table:table><table:table-row><table:table-cell>", "</table:table-cell></table:table-row></table:table>");
    for (name, file) in [
        ("a.docx", word()),
        ("a.xlsx", excel()),
        ("a.odt", open_document("text", "", "")),
        ("a.ods", open_document("spreadsheet", in_a_cell.0, in_a_cell.1)),
        ("a.odp", open_document("presentation", "<draw:page><draw:rect>", "</draw:rect></draw:page>")),
        ("a.pdf", pdf()),
        ("a.html", html.clone().into()),
        ("a.eml", format!("Subject: Keys\nContent-Type: text/html\n\n{html}").into()),
        ("a.rtf", rtf.into()),
        (
            "a.md",
            format!("The key fee is ~~90 pounds~~ 65 pounds. Locks got cheaper.\n\n[refund form][1]\n\n[1]: {FORM}")
                .into(),
        ),
    ] {
        let ingested = Ingested::of(name, file);
        let fee = ingested.passage("65 pounds");
        assert!(text(&fee).replace("~~ ~~", " ").contains("~~90 pounds~~ 65 pounds"), "{name}: {fee}");
        assert!(ingested.search("cheaper").iter().any(|it| text(it).contains("Locks got cheaper.")), "{name}: {fee}");
        assert_eq!(
            ingested.passage("refund form")["links"],
            serde_json::json!([{"text": "refund form", "url": FORM}]),
            "{name}"
        );
    }
}

#[test]
fn an_answer_leaves_out_struck_words_and_gives_an_address_only_when_asked() {
    let page = format!(
        r#"<h1>Lockers</h1><p>The locker deposit is <s>90 pounds</s> 65 pounds.<h2>Refunds</h2><p>To get the deposit back, fill in the <a href="{FORM}">refund form</a>."#
    );
    let kb = Ingested::on(Kb::new(), &[("lockers.html", page.as_bytes())]).kb;
    let answer = |question| kb.json(&["ask", question])["answer"].as_str().unwrap().to_owned();
    let deposit = answer("How much is the locker deposit?");
    assert!(deposit.contains("65 pounds") && !deposit.contains("90"), "{deposit}");
    assert_says(&answer("What is the link to the refund form?"), FORM);
    assert!(!answer("How do I get the deposit back?").contains(FORM));

    kb.write("docs/lockers.html", page.replace("x7", "y8"));
    let report = kb.json(&["ingest"]);
    assert_eq!((&report["updated"], &report["embedded"]), (&1.into(), &0.into()));
}

#[test]
fn simplified_and_traditional_chinese_find_each_other() {
    let files = [("a.md", "離職證明由人事部開具。".as_bytes()), ("b.md", "软件许可证每年续费。".as_bytes())];
    let ingested = Ingested::on(Kb::without_models(), &files);
    for (query, path) in [("离职证明", "docs/a.md"), ("軟件許可證", "docs/b.md")] {
        assert_eq!(ingested.search(query)[0]["path"], path);
        assert_eq!(ingested.kb.json(&["find", query])["matches"][0]["path"], path);
    }
}

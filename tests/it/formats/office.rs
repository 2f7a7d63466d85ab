use super::{Ingested, assert_says, make, text};

#[test]
fn word_keeps_headings_numbers_and_footnotes_but_not_deletions() {
    let item = |text| {
        format!(
            r#"<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"#
        )
    };
    let body = r#"<w:p><w:pPr><w:pStyle w:val="H1"/></w:pPr><w:r><w:t>Notice</w:t></w:r></w:p>
        <w:p><w:r><w:t xml:space="preserve">Staff give </w:t></w:r><w:del><w:r><w:delText>ninety</w:delText></w:r></w:del>
        <w:ins><w:r><w:t>thirty</w:t></w:r></w:ins><w:r><w:t xml:space="preserve"> days.</w:t></w:r><w:r><w:footnoteReference w:id="2"/></w:r></w:p>"#;
    let ingested = Ingested::of(
        "notice.docx",
        make::docx(&format!("{body}{}{}", item("Return the badge"), item("Return the laptop"))),
    );
    let passage = ingested.passage("Staff give thirty days.");
    assert_eq!(passage["heading"], "Notice");
    assert_says(text(&passage), "Note 1: Interns are exempt.");
    assert_says(text(&passage), "4. Return the badge\n5. Return the laptop");
    ingested.lacks("ninety");
}

#[test]
fn slides_are_numbered_as_shown_and_keep_their_notes() {
    let spaces = format!(
        r#"xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="{}""#,
        make::OFFICE
    );
    let page = |root: &str, text: &str| {
        format!(
            "<p:{root} {spaces}><p:cSld><p:spTree><p:sp><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp></p:spTree></p:cSld></p:{root}>"
        )
    };
    let order = r#"<p:sldId r:id="r3"/><p:sldId r:id="r2"/><p:sldId r:id="r1"/>"#;
    let deck = make::zip(&[
        ("_rels/.rels", make::links(&[("officeDocument", "ppt/presentation.xml")])),
        ("ppt/presentation.xml", format!("<p:presentation {spaces}><p:sldIdLst>{order}</p:sldIdLst></p:presentation>")),
        (
            "ppt/_rels/presentation.xml.rels",
            make::links(&[
                ("slide", "slides/slide1.xml"),
                ("slide", "slides/slide2.xml"),
                ("slide", "slides/slide3.xml"),
            ]),
        ),
        ("ppt/slides/slide1.xml", page("sld", "Revenue doubled")),
        ("ppt/slides/slide2.xml", page("sld", "")),
        ("ppt/slides/slide3.xml", page("sld", "Welcome aboard")),
        ("ppt/slides/_rels/slide1.xml.rels", make::links(&[("notesSlide", "../notes.xml")])),
        ("ppt/notes.xml", page("notes", "Thank the Lisbon team")),
    ]);
    let ingested = Ingested::of("deck.pptx", deck);
    assert_eq!(ingested.passage("Welcome aboard")["slide"], 1);
    assert_eq!(ingested.passage("Notes: Thank the Lisbon team")["slide"], 3);
}

#[test]
fn open_document_text_and_slides_are_read() {
    let letter =
        make::open_document("text", r#"<text:h text:outline-level="1">Keys</text:h><text:p>Ask the porter.</text:p>"#);
    assert_eq!(Ingested::of("keys.odt", letter).passage("Ask the porter.")["heading"], "Keys");
    let pages = r#"<draw:page/><draw:page draw:name="b"><draw:frame><draw:text-box><text:p>Ship in spring</text:p></draw:text-box></draw:frame></draw:page>"#;
    assert_eq!(
        Ingested::of("plan.odp", make::open_document("presentation", pages)).passage("Ship in spring")["slide"],
        2
    );
}

#[test]
fn a_book_is_cited_by_chapter_unless_it_is_protected() {
    let mut parts = vec![
        ("mimetype", "application/epub+zip".to_owned()),
        ("META-INF/container.xml", r#"<container><rootfile full-path="book.opf"/></container>"#.to_owned()),
        ("book.opf", r#"<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>"#.to_owned()),
        ("a.xhtml", "<html><body><h1>Tides</h1><p>The causeway floods twice a day.</p></body></html>".to_owned()),
    ];
    assert_eq!(Ingested::of("book.epub", make::zip(&parts)).passage("causeway")["heading"], "Tides");
    parts.push(("META-INF/encryption.xml", r#"<encryption><CipherReference URI="a.xhtml"/></encryption>"#.to_owned()));
    assert_says(Ingested::of("book.epub", make::zip(&parts)).reason("failed", "book.epub"), "DRM");
}

#[test]
fn a_misnamed_file_is_read_as_what_it_is() {
    Ingested::of("memo.doc", r"{\rtf1\ansi The caf\'e9 shuts at noon.\par}").passage("The café shuts at noon.");
    Ingested::of("export.xls", "<table><tr><th>Item<th>Stock<tr><td>Rope<td>40</table>").passage("| Rope | 40 |");
}

//! The smallest files of each format that its readers accept.

use std::io::{Cursor, Write};

pub const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub fn zip<N: AsRef<str>, C: AsRef<[u8]>>(parts: &[(N, C)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name.as_ref(), zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Relationships of the given kinds and targets, with the ids `r1`, `r2` and so on.
pub fn links(targets: &[(&str, &str)]) -> String {
    let link = |((kind, target), id): (&(&str, &str), u32)| {
        format!(r#"<Relationship Id="r{id}" Type="{OFFICE}/{kind}" Target="{target}"/>"#)
    };
    let links: String = targets.iter().zip(1..).map(link).collect();
    format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{links}</Relationships>"#
    )
}

/// A workbook with one sheet. Its cell styles 1 to 3 are a date, a percentage and a price.
pub fn xlsx(name: &str, sheet: &str) -> Vec<u8> {
    let main = format!(r#"xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="{OFFICE}""#);
    let formats = r##"<numFmts><numFmt numFmtId="164" formatCode="d mmm yyyy"/><numFmt numFmtId="165" formatCode="&quot;$&quot;#,##0.00"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="9"/><xf numFmtId="165"/></cellXfs>"##;
    zip(&[
        ("_rels/.rels", links(&[("officeDocument", "xl/workbook.xml")])),
        (
            "xl/workbook.xml",
            format!(r#"<workbook {main}><sheets><sheet name="{name}" sheetId="1" r:id="r1"/></sheets></workbook>"#),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            links(&[("worksheet", "sheet.xml"), ("styles", "styles.xml"), ("sharedStrings", "strings.xml")]),
        ),
        ("xl/styles.xml", format!("<styleSheet {main}>{formats}</styleSheet>")),
        (
            "xl/strings.xml",
            format!("<sst {main}><si><r><t>R&amp;</t></r><r><t>D</t></r><rPh><t>guide</t></rPh></si></sst>"),
        ),
        ("xl/sheet.xml", format!("<worksheet {main}>{sheet}</worksheet>")),
    ])
}

/// The archive with more parts, or others in place of its own.
pub fn with_parts(archive: &[u8], parts: &[(&str, String)]) -> Vec<u8> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    let mut all: Vec<_> = parts.iter().map(|(name, content)| (name.to_string(), content.clone())).collect();
    for index in 0..archive.len() {
        let file = archive.by_index(index).unwrap();
        if all.iter().all(|(name, _)| name != file.name()) {
            all.push((file.name().to_owned(), std::io::read_to_string(file).unwrap()));
        }
    }
    zip(&all)
}

pub fn docx(body: &str) -> Vec<u8> {
    let main = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main""#;
    let style = r#"<w:style w:type="paragraph" w:styleId="H1"><w:name w:val="heading 1"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>"#;
    let numbering = r#"<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="4"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"#;
    let footnote = r#"<w:footnote w:id="2"><w:p><w:r><w:t>Interns are exempt.</w:t></w:r></w:p></w:footnote>"#;
    zip(&[
        ("_rels/.rels", links(&[("officeDocument", "word/document.xml")])),
        ("word/document.xml", format!("<w:document {main}><w:body>{body}</w:body></w:document>")),
        (
            "word/_rels/document.xml.rels",
            links(&[("styles", "styles.xml"), ("numbering", "numbering.xml"), ("footnotes", "footnotes.xml")]),
        ),
        ("word/styles.xml", format!("<w:styles {main}>{style}</w:styles>")),
        ("word/numbering.xml", format!("<w:numbering {main}>{numbering}</w:numbering>")),
        ("word/footnotes.xml", format!("<w:footnotes {main}>{footnote}</w:footnotes>")),
    ])
}

/// An OpenDocument file of the given kind: `text`, `spreadsheet` or `presentation`.
pub fn open_document(kind: &str, body: &str) -> Vec<u8> {
    let spaces = [("office", "office"), ("text", "text"), ("table", "table"), ("draw", "drawing")];
    let spaces = spaces
        .map(|(prefix, name)| format!(r#"xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0""#))
        .join(" ");
    zip(&[
        ("mimetype", format!("application/vnd.oasis.opendocument.{kind}")),
        (
            "content.xml",
            format!(
                "<office:document-content {spaces}><office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
            ),
        ),
    ])
}

/// A PDF with the given page contents. They may use the fonts `/Latin`, `/Chinese` and `/Unmapped`, and the picture `/Scan`.
pub fn pdf(pages: &[String], page_entries: &str, trailer_entries: &str) -> Vec<u8> {
    pdf_with(pages, page_entries, trailer_entries, &[])
}

/// The `further` objects are numbered from 7 plus twice the pages.
pub fn pdf_with(pages: &[String], page_entries: &str, trailer_entries: &str, further: &[String]) -> Vec<u8> {
    let composite = |encoding: &str, ordering: &str| {
        format!(
            "<< /Type /Font /Subtype /Type0 /BaseFont /Song{ordering} /Encoding /{encoding} /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 \
             /BaseFont /Song{ordering} /DW 1000 /CIDSystemInfo << /Registry (Adobe) /Ordering ({ordering}) /Supplement 2 >> >>] >>"
        )
    };
    let stream =
        |entries: &str, data: &str| format!("<< {entries} /Length {} >>\nstream\n{data}\nendstream", data.len());
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 7 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>".to_owned(),
        composite("UniGB-UCS2-H", "GB1"),
        composite("Identity-H", "Identity"),
        stream("/Type /XObject /Subtype /Image /Width 2 /Height 2 /ColorSpace /DeviceGray /BitsPerComponent 8", "scan"),
    ];
    for content in pages {
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] {page_entries} /Contents {} 0 R \
             /Resources << /Font << /Latin 3 0 R /Chinese 4 0 R /Unmapped 5 0 R >> /XObject << /Scan 6 0 R >> >> >>",
            objects.len() + 2
        ));
        objects.push(stream("", content));
    }
    objects.extend_from_slice(further);
    let (mut file, mut index) = ("%PDF-1.4\n".to_owned(), String::new());
    for (object, number) in objects.iter().zip(1..) {
        index.push_str(&format!("{:010} 00000 n \n", file.len()));
        file.push_str(&format!("{number} 0 obj\n{object}\nendobj\n"));
    }
    let (size, start) = (objects.len() + 1, file.len());
    format!("{file}xref\n0 {size}\n0000000000 65535 f \n{index}trailer\n<< /Size {size} /Root 1 0 R {trailer_entries} >>\nstartxref\n{start}\n%%EOF\n").into_bytes()
}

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

/// A presentation with one slide of these shapes.
pub fn pptx(shapes: &str) -> Vec<u8> {
    let spaces = format!(
        r#"xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="{OFFICE}""#
    );
    zip(&[
        ("_rels/.rels", links(&[("officeDocument", "ppt/presentation.xml")])),
        (
            "ppt/presentation.xml",
            format!(r#"<p:presentation {spaces}><p:sldIdLst><p:sldId r:id="r1"/></p:sldIdLst></p:presentation>"#),
        ),
        ("ppt/_rels/presentation.xml.rels", links(&[("slide", "slide.xml")])),
        ("ppt/slide.xml", format!("<p:sld {spaces}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:sld>")),
    ])
}

/// A compound file, as Office wrote before 2007 and Outlook still does.
pub fn compound(streams: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    streams.iter().for_each(|(name, bytes)| file.create_stream(name).unwrap().write_all(bytes).unwrap());
    file.into_inner().into_inner()
}

fn words(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|number| (*number as u32).to_le_bytes()).collect()
}

/// A `doc` of runs with their properties. Its font 1 is Wingdings, and its data has an empty box at 0 and a ticked one at 22.
pub fn doc(runs: &[(&str, &[u8])], margins: &str) -> Vec<u8> {
    const TEXT: usize = 1536;
    let (mut text, mut page, mut ends) = (String::new(), vec![0; 512], vec![TEXT]);
    for (at, (words, properties)) in runs.iter().enumerate() {
        text.push_str(words);
        ends.push(TEXT + text.len());
        page[4 * (runs.len() + 1) + at] = (128 + 8 * at) as u8;
        page[256 + 16 * at..][..=properties.len()].copy_from_slice(&[&[properties.len() as u8], *properties].concat());
    }
    page[..4 * ends.len()].copy_from_slice(&words(&ends));
    page[511] = runs.len() as u8;
    let font = |name: &str| {
        [vec![(41 + 2 * name.len()) as u8], vec![0; 39], name.bytes().flat_map(|it| [it, 0]).collect(), vec![0; 2]]
            .concat()
    };
    let pieces =
        [&[2][..], &words(&[16, 0, text.len() + margins.len()]), &[0, 0], &words(&[(2 * TEXT) | 1 << 30]), &[0, 0]]
            .concat();
    let (mut header, mut table) = (vec![0; 1024], Vec::new());
    header[..2].copy_from_slice(&[0xEC, 0xA5]);
    header[0x4C..][..12].copy_from_slice(&words(&[text.len(), 0, margins.len()]));
    for (at, structure) in [
        (0xFA, words(&[TEXT, TEXT + text.len(), 2])),
        (0x112, [vec![2, 0, 0, 0], font("Arial"), font("Wingdings")].concat()),
        (0x1A2, pieces),
    ] {
        header[at..][..8].copy_from_slice(&words(&[table.len(), structure.len()]));
        table.extend(structure);
    }
    let boxes =
        [0, 1].map(|state| [22, 0, 0, 0, 6, 0, 255, 255, 255, 255, 1 | state << 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    compound(&[
        ("WordDocument", [header, page, (text + margins).into()].concat()),
        ("0Table", table),
        ("Data", boxes.concat()),
    ])
}

/// An `xls` with one cell, and boxes with their labels on it.
pub fn xls_with_boxes(cell: &str, boxes: &[(bool, &str)]) -> Vec<u8> {
    let record = |kind: u16, body: &[u8]| [&kind.to_le_bytes(), &(body.len() as u16).to_le_bytes(), body].concat();
    let (open, close) = (record(0x0809, &[0, 6, 5, 0]), record(0x000A, &[]));
    let control = |(is_ticked, label): &(bool, &str)| {
        let anchor = [0, 0, 0x10, 0xF0, 18, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 9, 0];
        let object = [0x15, 0, 2, 0, 0x0B, 0, 0x12, 0, 2, 0, u8::from(*is_ticked), 0];
        let text = [
            record(0x01B6, &[&[0; 10][..], &[label.len() as u8, 0]].concat()),
            record(0x003C, &[&[0], label.as_bytes()].concat()),
        ];
        [record(0x00EC, &anchor), record(0x005D, &object), text.concat()].concat()
    };
    let label = record(0x0204, &[&[0; 6][..], &[cell.len() as u8, 0, 0], cell.as_bytes()].concat());
    let sheet = record(0x0085, &[25, 0, 0, 0, 0, 0, 1, 0, b'A']);
    compound(&[(
        "Workbook",
        [open.clone(), sheet, close.clone(), open, label, boxes.iter().flat_map(control).collect(), close].concat(),
    )])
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

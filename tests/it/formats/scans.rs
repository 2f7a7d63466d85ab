//! OCR with the real models, on pages that are drawn here.

use std::io::Cursor;

use image::{DynamicImage, GrayImage, ImageFormat, Luma};
use pdf_oxide::rendering::{RenderOptions, render_page};
use serde_json::{Value, json};

use super::{Ingested, assert_says, make, text};
use crate::support::{Kb, Output, Running, wait_until};

const COLUMNS: [[&str; 2]; 4] = [
    ["Boats that arrive after dark must call", "quay until the harbour master has come"],
    ["the watch on channel nine and wait by", "to check their papers and the insurance"],
    ["the northern wall for an answer, and", "of every person on board, of which one"],
    ["then they may tie up at the far outer", "copy is made and kept by the office."],
];

/// Text at its left edge and height, in points, drawn at a slant.
fn drawn(lines: impl IntoIterator<Item = (usize, usize, String)>, degrees: f32) -> DynamicImage {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let lines: String =
        lines.into_iter().map(|(x, y, text)| format!("BT /Latin 12 Tf {x} {y} Td ({text}) Tj ET\n")).collect();
    let file = make::pdf(&[format!("{cos} {sin} {} {cos} 0 0 cm\n{lines}", -sin)], "", "");
    let page =
        render_page(&pdf_oxide::PdfDocument::from_bytes(file).unwrap(), 0, &RenderOptions::with_dpi(130)).unwrap();
    image::load_from_memory(&page.data).unwrap().crop_imm(0, 0, 1100, 500).into_luma8().into()
}

fn note(said: &str) -> DynamicImage {
    drawn([(72, 700, said.to_owned())], 0.0)
}

fn saved(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn tiff(pages: impl IntoIterator<Item = DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
    for page in pages {
        encoder.write_image::<tiff::encoder::colortype::Gray8>(page.width(), page.height(), page.as_bytes()).unwrap();
    }
    bytes.into_inner()
}

/// What draws a picture across the top of a PDF's page.
fn pasted(scan: &DynamicImage) -> String {
    let (width, height) = (scan.width(), scan.height());
    format!(
        "q 550 0 0 250 30 500 cm BI /W {width} /H {height} /CS /G /BPC 8 /F /AHx ID {}> EI Q",
        hex::encode(scan.as_bytes())
    )
}

/// A page of text, and then a scan.
fn mixed_pdf(scan: &DynamicImage) -> Vec<u8> {
    make::pdf(&["BT /Latin 10 Tf 72 600 Td (The boiler is serviced in May.) Tj ET".to_owned(), pasted(scan)], "", "")
}

fn pages_on_record(kb: &Kb) -> u32 {
    let db = rusqlite::Connection::open(kb.data_dir().join("kb.sqlite"));
    db.and_then(|db| db.query_row("SELECT count(*) FROM recognised", [], |row| row.get(0))).unwrap_or(0)
}

#[test]
fn columns_and_rows_are_read_in_order_however_the_page_lies() {
    let prose = COLUMNS
        .iter()
        .zip(0..)
        .flat_map(|(row, at)| [(70, 720 - 15 * at, row[0].into()), (320, 720 - 15 * at, row[1].into())]);
    let rows = [["Berth", "Length", "Fee"], ["North", "12", "340"], ["South", "18", "520"]];
    let cells = (0..9).map(|at| (80 + 150 * (at % 3), 700 - 18 * (at / 3), rows[at / 3][at % 3].to_owned()));
    let (prose, table) = (drawn(prose, 2.5), drawn(cells, -1.0));
    let photograph = GrayImage::from_fn(640, 480, |x, y| Luma([((x * x / 90 + y * y / 70 + x * y / 50) % 256) as u8]));
    let ingested = Ingested::on(
        Kb::with_ocr_models(),
        &[
            ("turned.jpg", &saved(&prose.rotate90(), ImageFormat::Jpeg)),
            ("pages.tif", &tiff([note("The first page is only a cover."), table.rotate180()])),
            ("gate.webp", &saved(&note("The gate code changes every Sunday."), ImageFormat::WebP)),
            ("photo.png", &saved(&photograph.into(), ImageFormat::Png)),
        ],
    );
    let passage = ingested.passage("at the far outer quay until the harbour master");
    assert_eq!((&passage["ocr"], &passage["page"]), (&json!(true), &Value::Null));
    assert_says(text(&ingested.passage("Berth")), "| South | 18 | 520 |");
    assert_says(&ingested.kb.ok(&["find", "Berth"]), "pages.tif, page 2, read by OCR");
    ingested.passage("gate code changes");
    assert_says(ingested.reason("skipped", "photo.png"), "no text");
    assert_eq!(ingested.report["added"], 3);
}

#[test]
fn a_picture_on_a_page_of_text_is_read_and_the_text_only_once() {
    let picture = pasted(&note("The alarm is reset with the green button."));
    let page =
        format!("{picture} BT /Latin 10 Tf 72 400 Td (The caretaker sent this picture of the panel on Monday.) Tj ET");
    let ingested = Ingested::on(Kb::with_ocr_models(), &[("panel.pdf", &make::pdf(&[page], "", ""))]);
    let seen = ingested.passage("reset with the green button");
    assert_eq!((&seen["ocr"], &seen["page"]), (&json!(true), &json!(1)));
    assert_eq!(ingested.kb.json(&["find", "caretaker"])["total"], 1);
}

#[test]
fn the_one_picture_of_a_long_report_is_read_too() {
    let text =
        |page| format!("BT /Latin 10 Tf 72 400 Td (The caretaker made round {page} and found all doors shut.) Tj ET");
    let mut pages: Vec<_> = (1..=20).map(text).collect();
    pages[6] += &format!(" {}", pasted(&note("The alarm is reset with the green button.")));
    let ingested = Ingested::on(Kb::with_ocr_models(), &[("rounds.pdf", &make::pdf(&pages, "", ""))]);
    let seen = ingested.passage("reset with the green button");
    assert_eq!((&seen["ocr"], &seen["page"]), (&json!(true), &json!(7)));
}

#[test]
fn a_scan_waits_for_its_model_and_is_never_read_twice() {
    let empty = tempfile::tempdir().unwrap();
    let scan = note("The spare key hangs behind the clock.");
    let kb = Kb::with_ocr_models();
    kb.write("docs/text.md", "The office opens at nine.");
    kb.ok(&["ingest", "docs"]);
    let without_models = |args: &[&str]| {
        Output::of(
            kb.command(args)
                .env("HF_HOME", empty.path())
                .envs([("HF_HUB_OFFLINE", "1"), ("KB_EMBEDDING__OCR_DIR", "")]),
        )
        .json()
    };
    kb.write("docs/key.png", saved(&scan, ImageFormat::Png));
    kb.write("docs/mixed.pdf", mixed_pdf(&scan));
    let report = without_models(&["ingest", "--json"]);
    assert_says(report["failed"][0]["reason"].as_str().unwrap(), "needs OCR; cannot get the model PaddlePaddle");
    assert_says(&report["warnings"].to_string(), "some pages need OCR");
    assert_eq!(kb.json(&["find", "boiler"])["total"], 1);

    let report = kb.json(&["ingest"]);
    assert_eq!(["added", "updated", "unchanged"].map(|count| &report[count]), [1, 1, 1], "{report}");
    let found = kb.json(&["find", "spare key hangs", "--type", "pdf"]);
    assert_eq!((&found["matches"][0]["page"], &found["matches"][0]["ocr"]), (&json!(2), &json!(true)));

    std::fs::rename(kb.path("docs/key.png"), kb.path("docs/spare.png")).unwrap();
    let report = without_models(&["ingest", "--json"]);
    assert_eq!(["added", "removed", "unchanged"].map(|count| &report[count]), [1, 1, 2], "{report}");
    kb.ok(&["remove", "docs"]);
    assert_eq!(pages_on_record(&kb), 0);
    assert_eq!(crate::erasure::files_holding(&kb, "spare key"), [""; 0]);
}

#[test]
fn text_is_searchable_before_ocr_which_goes_on_after_a_kill() {
    let kb = Kb::with_ocr_models();
    kb.write("docs/text.md", "The office opens at nine.");
    kb.write(
        "docs/long.tif",
        tiff((1..=8).map(|page| note(&format!("This is ledger sheet number {page} of the year.")))),
    );
    let ingest = Running(kb.command(&["ingest", "docs"]).spawn().unwrap());
    wait_until("a page is read", || kb.data_dir().join("kb.sqlite-wal").exists() && pages_on_record(&kb) > 0);
    drop(ingest);
    assert_eq!(kb.json(&["find", "office"])["total"], 1);
    // A page that were read again would lose this.
    let db = rusqlite::Connection::open(kb.data_dir().join("kb.sqlite")).unwrap();
    db.execute("UPDATE recognised SET lines = replace(lines, 'year', 'decade')", []).unwrap();
    kb.ok(&["ingest"]);
    assert_eq!(kb.json(&["find", "ledger sheet"])["total"], 8);
    assert_eq!(kb.json(&["find", "decade"])["matches"][0]["page"], 1);
}

#[test]
fn a_picture_past_the_limit_is_refused_unread_and_a_setting_turns_ocr_off() {
    let mut large = saved(&GrayImage::new(2000, 1000).into(), ImageFormat::Png);
    large.truncate(200);
    let ingested = Ingested::on(Kb::without_models().with("KB_INGEST__MEGAPIXELS", "1"), &[("large.png", &large)]);
    assert_says(ingested.reason("failed", "large.png"), "raise ingest.megapixels");
    let ingested = Ingested::on(Kb::without_models().with("KB_INGEST__OCR", "false"), &[("large.png", &large)]);
    assert_says(ingested.reason("skipped", "large.png"), "turn on ingest.ocr");

    let kb = Kb::without_models().with("KB_INGEST__OCR", "false").with("KB_INGEST__MEGAPIXELS", "1");
    let ingested = Ingested::on(kb, &[("mixed.pdf", &mixed_pdf(&GrayImage::new(1100, 1000).into()))]);
    assert_eq!(ingested.kb.json(&["find", "boiler"])["matches"][0]["page"], 1);
}

/// With the picture as `word/a.png`, shown so many centimetres wide.
fn word_with(picture: &[u8], width: u32) -> Vec<u8> {
    let spaces = format!(
        r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:r="{}""#,
        make::OFFICE
    );
    let drawing = format!(
        r#"<w:drawing><a:pic><a:blip r:embed="r1"/><a:ext cx="{}" cy="900000"/></a:pic></w:drawing>"#,
        width * 360_000
    );
    let body = format!(
        "<w:document {spaces}><w:body><w:p><w:r><w:t>See the notice.</w:t>{drawing}</w:r></w:p></w:body></w:document>"
    );
    make::zip(&[
        ("_rels/.rels", make::links(&[("officeDocument", "word/document.xml")]).as_bytes()),
        ("word/document.xml", body.as_bytes()),
        ("word/_rels/document.xml.rels", make::links(&[("image", "a.png")]).as_bytes()),
        ("word/a.png", picture),
    ])
}

#[test]
fn a_picture_inside_a_document_is_read_and_a_logo_is_not() {
    let notice = saved(&note("The pool shuts at half past eight."), ImageFormat::Png);
    let logo = saved(&note("Wharfside Leisure, since long ago."), ImageFormat::Png);
    let quoted: String = notice.iter().map(|byte| format!("={byte:02X}=\n")).collect();
    let mail = format!(
        "Subject: Pool\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n<img src=cid:a>\n--b\n\
         Content-Type: image/png\nContent-ID: <a>\nContent-Transfer-Encoding: quoted-printable\n\n{quoted}\n--b--\n"
    );
    let rich = format!(r"{{\rtf1 See the notice.{{\pict\pngblip {}}}\par}}", hex::encode(&notice));
    let files: &[(&str, &[u8])] = &[
        ("a.docx", &word_with(&notice, 15)),
        ("a.rtf", rich.as_bytes()),
        ("a.eml", mail.as_bytes()),
        ("logo.docx", &word_with(&logo, 4)),
        ("drawing.docx", &word_with(&[1; 5000], 15)),
    ];
    let ingested = Ingested::on(Kb::with_ocr_models(), files);
    let found = ingested.kb.json(&["find", "pool shuts at half past eight"]);
    assert_eq!((&found["documents"], &found["matches"][0]["ocr"]), (&json!(3), &json!(true)), "{}", ingested.report);
    ingested.lacks("Wharfside");
    assert_says(ingested.reason("warnings", "drawing.docx"), "not read: 1 picture");

    let ingested = Ingested::on(Kb::without_models().with("KB_INGEST__OCR", "false"), &files[..4]);
    files[..3].iter().for_each(|(name, _)| assert_says(ingested.reason("warnings", name), "turn on ingest.ocr"));
    assert_eq!(ingested.report["warnings"].to_string().matches("docs/").count(), 3, "{}", ingested.report);
}

#[test]
fn a_picture_in_an_old_workbook_or_a_saved_page_is_read() {
    let notice = saved(&note("The pool shuts at half past eight."), ImageFormat::Png);
    let record = |kind: u16, body: &[u8]| [&kind.to_le_bytes(), &(body.len() as u16).to_le_bytes(), body].concat();
    let blip = [&[0, 0x6E, 0x1E, 0xF0], &(17 + notice.len() as u32).to_le_bytes(), &[0; 17][..], &notice].concat();
    let drawings: Vec<_> = blip.chunks(8000).flat_map(|piece| record(0x00EB, piece)).collect();
    let book = make::compound(&[("Workbook", [record(0x0809, &[0, 6, 5, 0]), drawings, record(0x000A, &[])].concat())]);
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digit = |bits: u32, at: u32| char::from(digits[(bits >> (26 - 6 * at) & 63) as usize]);
    let padded = [&notice[..], &[0; 2]].concat();
    let triples = padded.as_chunks().0.iter().map(|&[a, b, c]| u32::from_be_bytes([a, b, c, 0]));
    let base64: String = triples.flat_map(|bits| (0..4).map(move |at| digit(bits, at))).collect();
    let page = format!(r#"<p>See the notice.<img width="600" src="data:image/png;base64,{base64}">"#);
    let ingested = Ingested::on(Kb::with_ocr_models(), &[("a.xls", &book), ("a.html", page.as_bytes())]);
    assert_eq!(ingested.kb.json(&["find", "pool shuts at half past eight"])["documents"], 2, "{}", ingested.report);
}

/// `tiffs.py` made them.
#[test]
fn the_tiffs_of_scanners_and_fax_machines_are_read() {
    let mut archive = zip::ZipArchive::new(Cursor::new(include_bytes!("tiffs.zip"))).unwrap();
    let kb = Kb::with_ocr_models();
    archive.extract(kb.path("docs")).unwrap();
    let report = kb.run(&["ingest", "docs"]).stdout;
    assert_eq!(kb.json(&["find", "crates leave the harbour on Monday"])["documents"], archive.len(), "{report}");
}

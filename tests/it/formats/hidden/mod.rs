//! What an author hid. `make.py` made the files in `saved.zip`, whose hidden words all begin with "secret".

mod xlsb;

use std::io::{Cursor, Read};

use super::{Ingested, assert_says, make, text};
use crate::support::Kb;

const SHEETS: [&str; 4] = ["pay.xlsx", "pay.xls", "pay.ods", "pay.xlsb"];
const TEXTS: [&str; 4] = ["lease.docx", "lease.doc", "lease.odt", "lease.rtf"];
const DECKS: [&str; 3] = ["talk.pptx", "talk.ppt", "talk.odp"];

pub fn saved(name: &str) -> Vec<u8> {
    if name == "pay.xlsb" {
        return xlsb::pay();
    }
    let (mut archive, mut bytes) =
        (zip::ZipArchive::new(Cursor::new(include_bytes!("saved.zip"))).unwrap(), Vec::new());
    archive.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

/// The stored lines that have a hidden word.
fn secrets(kb: &Kb) -> String {
    let found = kb.run(&["find", "secret"]).stdout;
    found.lines().filter(|line| line.contains("docs/")).collect::<Vec<_>>().join("\n")
}

#[test]
fn hidden_cells_and_sheets_are_left_out_but_filtered_and_folded_rows_are_read() {
    for name in SHEETS {
        let ingested = Ingested::of(name, saved(name));
        assert_eq!(secrets(&ingested.kb), "");
        let left_out = r#"2 columns and 1 row of the sheet "Staff", 1 row of the sheet "Orders", 2 sheets;"#;
        assert_says(ingested.reason("warnings", name), left_out);
        assert_says(text(&ingested.passage("| Cy | 30 |")), "| Name | Points | Since | Share | Active |");
        let filtered = ingested.passage("| Hull | 1 |\n| Leeds | 2 |\n| Hull | 4 |");
        assert_eq!((filtered["sheet"].as_str(), filtered["rows"][1].as_u64()), (Some("Orders"), Some(4)), "{name}");
        let total = ingested.kb.ok(&["ask", "What is the total of Points?"]);
        assert_says(&total, "Sum of Points: 100,");
        assert_says(&total, "This leaves out 1 hidden row and 2 hidden columns of the sheet.");
    }
}

#[test]
fn each_way_to_put_a_row_out_of_sight_is_told_apart() {
    let row = |(attributes, word): (&str, &str)| {
        format!(
            r#"<row {attributes}><c t="str"><v>{word}</v></c><c t="str"><v>secretnarrow</v></c><c><v>1</v></c></row>"#
        )
    };
    let rows = [
        ("", "Town"),
        (r#"hidden="1""#, "secretunfiltered"),
        (r#"ht="0" customHeight="1""#, "secretflat"),
        (r#"outlineLevel="1""#, "Ely"),
        (r#"outlineLevel="1" hidden="true""#, "secretgrouped"),
        (r#"outlineLevel="1""#, "Bath"),
        (r#"outlineLevel="2" hidden="1""#, "Folded"),
        ("", "Kind"),
        (r#"hidden="1""#, "Filtered"),
    ];
    let condition = r#"<filterColumn colId="0"><filters><filter val="Ely"/></filters></filterColumn>"#;
    let sheet = format!(
        r#"<cols><col min="2" max="2" width="0"/></cols><sheetData>{}</sheetData><autoFilter ref="A1:C7"/>
        <customSheetViews><customSheetView><autoFilter ref="A1:C7">{condition}</autoFilter></customSheetView></customSheetViews>"#,
        rows.map(row).concat()
    );
    let table = [
        ("xl/_rels/sheet.xml.rels", make::links(&[("table", "table.xml")])),
        ("xl/table.xml", format!(r#"<table><autoFilter ref="A8:C9">{condition}</autoFilter></table>"#)),
    ];
    let ingested = Ingested::of("towns.xlsm", make::with_parts(&make::xlsx("Towns", &sheet), &table));
    assert_eq!(secrets(&ingested.kb), "");
    ingested.passage("| Ely | 1 |\n| Bath | 1 |\n| Folded | 1 |\n| Kind | 1 |\n| Filtered | 1 |");
    assert_says(ingested.reason("warnings", "towns.xlsm"), "1 column and 3 rows");
}

#[test]
fn hidden_text_is_left_out_whether_a_style_or_the_text_itself_says_so() {
    for name in TEXTS {
        let ingested = Ingested::of(name, saved(name));
        assert_eq!(secrets(&ingested.kb), "");
        assert_says(text(&ingested.passage("The rent is due monthly.")), "Keys are at the desk.\n\nParking");
        assert_says(ingested.reason("warnings", name), "hidden by its author: some text");
    }
}

#[test]
fn a_note_goes_with_the_hidden_text_that_calls_it() {
    let word = r#"<w:p><w:pPr><w:rPr><w:vanish/></w:rPr></w:pPr><w:r><w:t>Shown</w:t></w:r>
        <w:r><w:rPr><w:vanish/></w:rPr><w:footnoteReference w:id="2"/></w:r></w:p>"#;
    let rtf =
        r"{\rtf1{\stylesheet{\*\cs7\v Aside;}}Shown{\cs7 Interns}{\v{\footnote\plain Interns}}\v Interns\v0 .\par}";
    let open = r#"<text:p>Shown</text:p><text:section text:display="none"><text:p>Interns</text:p></text:section>
        <text:p>Interns<text:hidden-paragraph text:is-hidden="true"/></text:p>"#;
    for (name, file) in
        [("a.docx", make::docx(word)), ("a.rtf", rtf.into()), ("a.odt", make::open_document("text", open))]
    {
        let ingested = Ingested::of(name, file);
        assert_eq!(text(&ingested.passage("Shown")).trim_end_matches(['.', '\n']), "Shown");
    }
}

#[test]
fn a_hidden_slide_is_left_out_with_its_notes_and_the_others_keep_their_numbers() {
    for name in DECKS {
        let ingested = Ingested::of(name, saved(name));
        assert_eq!(secrets(&ingested.kb), "");
        assert_eq!(ingested.passage("Lunch follows")["slide"].as_u64(), (name != "talk.ppt").then_some(3));
        ingested.passage("Wave");
        assert_says(ingested.reason("warnings", name), "hidden by its author: 1 slide;");
    }
}

#[test]
fn hidden_content_is_left_out_inside_archives_and_mail() {
    let head = "From: ann@a.example\nSubject: Files\nContent-Type: application/zip\nContent-Disposition: attachment; filename=all.zip";
    let archive = make::zip(&["pay.xls", "lease.doc", "talk.pptx"].map(|name| (name, saved(name))));
    let quoted: String = archive.iter().map(|byte| format!("={byte:02X}=\n")).collect();
    let ingested =
        Ingested::of("files.eml", format!("{head}\nContent-Transfer-Encoding: quoted-printable\n\n{quoted}"));
    assert_eq!(secrets(&ingested.kb), "");
    assert_says(ingested.reason("warnings", "files.eml"), "all.zip: lease.doc: left out as hidden");
    assert_says(
        &ingested.kb.ok(&["ask", "What is the total of Points in files.eml?"]),
        "1 hidden row and 2 hidden columns",
    );
}

#[test]
fn the_setting_reads_it_all_and_a_change_of_it_reaches_what_is_stored() {
    let kb = Kb::without_models();
    let names = [&SHEETS[..], &TEXTS, &DECKS].concat();
    names.iter().for_each(|name| drop(kb.write(&format!("docs/{name}"), saved(name))));
    kb.write("docs/plain.md", "Nothing can be hidden here.");
    kb.write("docs/all.rtf", r"{\rtf1\v secretonly\par}");
    let sync = |is_on: &str| {
        let mut command = kb.command(&["ingest", "docs", "--json"]);
        let report = crate::support::Output::of(command.env("KB_INGEST__HIDDEN_CONTENT", is_on)).json();
        ["added", "updated", "removed", "unchanged"].map(|count| report[count].as_u64().unwrap())
    };
    assert_eq!(sync("false"), [12, 0, 0, 0]);
    assert_eq!(sync("true"), [1, 11, 0, 1]);
    for name in names {
        let words = match name.split('.').next() {
            Some("pay") => ["secretrow", "secretcolumn", "secretsheet10"],
            Some("lease") => ["secretdirect", "secretstyled", "secretparagraph"],
            _ => ["secrettitle", "secretbody", "secretnotes"],
        };
        words.iter().for_each(|word| assert_says(&kb.ok(&["find", word, "--path", name]), &format!("docs/{name}")));
    }
    assert_ne!(secrets(&kb), "");
    assert_eq!(sync("false"), [0, 11, 1, 1]);
    assert_eq!(secrets(&kb), "");
}

#[test]
fn what_an_earlier_release_stored_goes_at_the_next_sync() {
    let kb = Kb::without_models().with("KB_INGEST__HIDDEN_CONTENT", "true");
    kb.write("docs/pay.xlsx", saved("pay.xlsx"));
    kb.write("docs/secrets.yaml", "database: secretword\n");
    kb.run(&["ingest", "docs", "docs/secrets.yaml"]);
    // As 0.2.0 recorded them, which read both from their folder.
    let earlier =
        "UPDATE documents SET recipe = json_set(json_remove(recipe, '$.reading.with_hidden'), '$.reading.version', 4);
        DELETE FROM sources WHERE label LIKE '%.yaml'";
    rusqlite::Connection::open(kb.data_dir().join("kb.sqlite")).unwrap().execute_batch(earlier).unwrap();
    let kb = kb.with("KB_INGEST__HIDDEN_CONTENT", "false");
    assert_says(&secrets(&kb), "secrets.yaml");
    assert_says(&kb.run(&["ingest"]).stdout, "1 updated, 1 removed");
    assert_eq!(secrets(&kb), "");
}

//! Files as programs and people really save them, which must lose no text and change no figure.

use super::{Ingested, assert_says, make, text};

#[track_caller]
fn assert_reads(name: &str, content: impl AsRef<[u8]>, word: &str, expected: &str) {
    assert_says(text(&Ingested::of(name, content).passage(word)), expected);
}

#[test]
fn fields_in_a_message_are_its_own_words() {
    for (subject, body) in [
        ("Fire drill", "Event: Fire drill\nDay: 9 March\nPlace: Quay"),
        ("Fire drill", "Event: Fire drill\nDay: 9 March\nPlace: Quay\n\nThanks"),
        ("Fire drill", "Day: 9 March\nEvent: Fire drill\nPlace: Quay"),
        ("", "Details:\nDay: 9 March\nPlace: Quay"),
    ] {
        let message = format!("From: ann@a.example\nSubject: {subject}\n\nHello all,\n\n{body}\n");
        let passage = Ingested::of("drill.eml", message).passage("Quay");
        assert!(!passage["part"].as_str().unwrap().starts_with("quoted"), "{passage}");
    }
}

#[test]
fn the_plain_text_of_a_message_is_read_when_its_html_is_empty() {
    let parts = "--b\nContent-Type: text/plain\n\nThe van is booked.\n--b\nContent-Type: text/html\n\n<p></p>\n--b--\n";
    let message =
        format!("From: ann@a.example\nSubject: Hire\nContent-Type: multipart/alternative; boundary=b\n\n{parts}");
    assert_reads("hire.eml", message, "van", "The van is booked.");
}

#[test]
fn the_words_above_a_repeated_quote_are_kept_unless_a_program_wrote_them() {
    let message = |body: &str| format!("From a\nFrom: ann@a.example\nSubject: Van\n\n{body}\n\n");
    let mailbox = [
        "May we buy a van?",
        "I approve 500 pounds for this:\n\n> May we buy a van?",
        "Good.\n\nOn Monday at 10:15, Ann wrote:\n\n> May we buy a van?",
    ];
    let ingested = Ingested::of("van.mbox", mailbox.map(message).concat());
    ingested.passage("I approve 500 pounds");
    ingested.lacks("Monday");
}

#[test]
fn a_reply_that_touches_the_copied_header_is_kept() {
    let header = "-----Original Message-----\nFrom: Ann\nSent: Monday\nSubject: Van";
    let in_html = format!("Approved.\n\n{header}\n\nMay we buy a van?").replace('\n', "<br>");
    for body in [format!("\nApproved.\n{header}\n\nMay we buy a van?"), format!("Content-Type: text/html\n\n{in_html}")]
    {
        let first = "From a\nFrom: ann@a.example\nSubject: Van\n\nMay we buy a van?\n\n";
        let ingested =
            Ingested::of("van.mbox", format!("{first}From b\nFrom: bo@a.example\nSubject: Re: Van\n{body}\n"));
        assert_eq!(ingested.passage("Approved")["part"], "\"Re: Van\" from bo@a.example");
        ingested.lacks("Monday");
    }
}

#[test]
fn captions_keep_their_words_across_blank_lines() {
    let captions = "1\n00:00:01,000 --> 00:00:02,000\nThe gate opens.\n\nR&D &amp; sales: <5 or> 3.\n\n2\n00:00:03,000 --> 00:00:04,000\nCome.\n";
    for line_end in ["\n", "\r\r\n"] {
        assert_reads("talk.srt", captions.replace('\n', line_end), "gate", "opens. R&D & sales: <5 or> 3. Come.");
    }
}

#[test]
fn exports_keep_their_columns_and_their_codes() {
    let ragged = "Name\tRoom\tNote\nLee, Ann\t4\nWu, Bo\t5\tlate\nOrr, Cy\t6\nKim, Di\t6\tnew\n";
    assert_reads("rooms.tsv", ragged, "Lee", "| Wu, Bo | 5 | late |");
    assert_reads("staff.csv", "Id,Name\n=\"00123\",Ann\n=\"00124\",Bo\n", "Ann", "| 00123 | Ann |");
}

#[test]
fn a_web_page_is_read_as_a_browser_shows_it() {
    let table = r#"<table><thead><tr><th>Item<th>Price</thead><tfoot><tr><td>Total<td>9</tfoot><tbody>
        <tr><th colspan=2>Fruit<tr><td>Apple<td><span style="display: none">7001</span>9</table>"#;
    let shown = "| Item | Price |\n| --- | --- |\n| Fruit |  |\n| Apple | 9 |\n| Total | 9 |";
    assert_reads("prices.html", table, "Apple", shown);
    assert_reads("terms.html", r#"<ol type="a"><li>Rent<li>Heat</ol>"#, "Heat", "b. Heat");
    let page = r#"<html><head><title/><script src="a.js"/></head><body><p>The gate opens at nine.</p></body></html>"#;
    assert_reads("gate.xhtml", page, "gate", "The gate opens at nine.");
}

#[test]
fn a_formula_with_no_saved_result_gives_a_warning() {
    let cells = r#"<c><v>4</v></c><c><f>A1*2</f><v/></c><c t="str"><f>""</f><v/></c><c s="1"/>"#;
    let ingested = Ingested::of("sums.xlsx", make::xlsx("Sums", &format!("<sheetData><row>{cells}</row></sheetData>")));
    assert_says(&ingested.report.to_string(), "1 formula with no saved result");
}

/// A PDF in which `/Symbolic` is a font that gives its characters private codes, as those of Word do.
fn pdf_with_symbols(font: &str, shown: &str) -> Vec<u8> {
    let map = "begincmap 1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <20> <FF> <F020> endbfrange endcmap";
    let objects = [
        format!("<< /Type /Font /Subtype /TrueType /BaseFont /ABCDEF+{font} /ToUnicode 10 0 R >>"),
        format!("<< /Length {} >>\nstream\n{map}\nendstream", map.len()),
    ];
    let shown = shown.replace('(', "/Latin 10 Tf (").replace(')', ") Tj ");
    let shown = shown.replace('<', "/Symbolic 10 Tf <").replace('>', "> Tj ");
    let file = make::pdf_with(&[format!("BT 72 600 Td {shown} ET")], "", "", &objects);
    String::from_utf8(file).unwrap().replace("/Unmapped 5 0 R", "/Symbolic 9 0 R").into_bytes()
}

#[test]
fn a_symbol_in_a_pdf_is_no_bullet() {
    let dose = pdf_with_symbols("SymbolMT", "(The dose is 5 )<6D>(g from )<B3>( 40 kg, kept at )<2D>(20 degrees.)");
    assert_reads("dose.pdf", dose, "dose", "5 μg from ≥ 40 kg, kept at −20 degrees.");
    let plan = pdf_with_symbols("Wingdings-Regular", "(The plan covers dental )<FC>( and optical )<FB>( care.)");
    assert_reads("plan.pdf", plan, "plan", "dental ✓ and optical ✗ care.");
}

fn line(x: usize, y: usize, text: &str) -> String {
    format!("BT /Latin 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

#[test]
fn the_numbers_of_a_batch_of_invoices_are_no_page_numbers() {
    let page = |(number, job)| line(72, 760, &format!("Invoice {number}")) + &line(72, 500, job);
    let pages = [(1041, "We mended the roof."), (1042, "We painted the gate."), (1043, "We cut the hedge.")];
    assert_reads("batch.pdf", make::pdf(&pages.map(page), "", ""), "painted", "Invoice 1042");
}

#[test]
fn a_total_with_no_label_leaves_a_table_its_header() {
    let rows = [("", "2024"), ("Rent", "1,200"), ("Food", "3,400"), ("Heat", "1,560"), ("", "6,160")];
    let row = |((label, figure), at): ((&str, &str), usize)| {
        line(72, 600 - 14 * at, label) + &line(380, 600 - 14 * at, figure)
    };
    let page: String = rows.into_iter().zip(0..).map(row).collect();
    assert_reads("costs.pdf", make::pdf(&[page], "", ""), "Rent", "| 2024 |\n| --- | --- |\n| Rent | 1,200 |");
}

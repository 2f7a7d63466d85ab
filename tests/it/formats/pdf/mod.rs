mod sections;
mod seen;
mod tables;

use super::{Ingested, assert_says, make, text};
use crate::support::Kb;

const SCAN: &str = "q 612 0 0 792 0 0 cm /Scan Do Q\n";

fn latin(x: usize, y: usize, text: &str) -> String {
    sized(10, x, y, text)
}

fn sized(size: usize, x: usize, y: usize, text: &str) -> String {
    format!("BT /Latin {size} Tf {x} {y} Td ({text}) Tj ET\n")
}

fn composite(font: &str, y: usize, text: &str) -> String {
    let codes: String = text.encode_utf16().map(|code| format!("{code:04X}")).collect();
    format!("BT /{font} 10 Tf 72 {y} Td <{codes}> Tj ET\n")
}

/// Cells drawn row by row, `width` points apart.
fn rows<const N: usize>(width: usize, leading: usize, rows: &[[&str; N]]) -> String {
    let cells = rows
        .iter()
        .enumerate()
        .flat_map(|(row, cells)| cells.iter().enumerate().map(move |(column, cell)| (row, column, cell)));
    cells.map(|(row, column, cell)| latin(50 + width * column, 600 - leading * row, cell)).collect()
}

fn ingested(pages: &[String]) -> Ingested {
    Ingested::of("report.pdf", make::pdf(pages, "", ""))
}

#[test]
fn columns_are_read_in_order_and_words_rejoined() {
    let title = "BT /Latin 18 Tf 50 640 Td (Harbour rules for every visiting boat and crew) Tj ET\n";
    let columns = rows(
        175,
        12,
        &[
            [
                "Boats that arrive after dark must",
                "quay until the harbour master has",
                "kept by the office. A long-term",
            ],
            [
                "call the watch on channel nine and",
                "checked their papers and the insur-",
                "berth costs less, but a new long-",
            ],
            [
                "wait outside the northern wall, and",
                "ance of every person on board, a",
                "term tenant pays a deposit before",
            ],
            [
                "then they may tie up at the outer",
                "copy of which is always made and",
                "the first night in the harbour.",
            ],
        ],
    );
    let passage = ingested(&[format!("{title}{columns}")]).passage("Boats that arrive after dark must call the watch");
    assert_says(text(&passage), "tie up at the outer quay until");
    assert_says(text(&passage), "the insurance of every person");
    assert_says(text(&passage), "made and kept by the office");
    assert_says(text(&passage), "a new long-term tenant");
    assert_says(passage["heading"].as_str().unwrap(), "Harbour rules");
}

#[test]
fn chinese_sentences_are_rejoined() {
    let page = composite("Chinese", 600, "员工每年享有十五天带薪年假，未休完的年")
        + &composite("Chinese", 585, "假可以结转到下一年。");
    assert_eq!(ingested(&[page]).passage("未休完的年假可以结转")["page"], 1);
}

#[test]
fn running_text_is_dropped_and_pages_are_cited() {
    let page = |(topic, number): (&str, u32)| {
        latin(72, 760, "Northwind Confidential")
            + &latin(72, 720, &format!("This part covers {topic}."))
            + &latin(280, 40, &format!("Folio {number} of 3"))
    };
    let ingested = ingested(&["travel", "laptops", "parking"].into_iter().zip(1..).map(page).collect::<Vec<_>>());
    let passage = ingested.passage("laptops");
    assert_eq!((text(&passage), &passage["page"]), ("This part covers laptops.", &2.into()));
    ingested.lacks("Confidential");
    ingested.lacks("Folio");
}

#[test]
fn unreadable_files_fail_with_their_causes() {
    let readable = [latin(72, 600, "The code is kept in the safe.")];
    let key = "A1".repeat(32);
    let locked = make::pdf(
        &readable,
        "",
        &format!("/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{key}> /U <{key}> >>"),
    );
    let ingested = Ingested::on(
        Kb::without_models(),
        &[
            ("scan.pdf", &make::pdf(&[format!("{SCAN}{}", latin(72, 20, "Scanned at the desk"))], "", "")),
            ("glyphs.pdf", &make::pdf(&[composite("Unmapped", 600, "Wkh#frgh#lv#nhsw")], "", "")),
            ("locked.pdf", &locked),
            ("page.pdf", b"<html>Not found</html>"),
        ],
    );
    for (name, cause) in
        [("scan.pdf", "OCR"), ("glyphs.pdf", "font"), ("locked.pdf", "password"), ("page.pdf", "damaged")]
    {
        assert_says(ingested.reason("failed", name), cause);
    }
}

#[test]
fn scanned_pages_are_named_and_the_rest_is_read() {
    let ingested =
        ingested(&[SCAN.to_owned(), SCAN.to_owned(), String::new(), latin(72, 600, "The boiler is serviced in May.")]);
    assert_eq!(ingested.passage("boiler")["page"], 4);
    assert_says(&ingested.kb.ok(&["list"]), "pages 1-2 are scanned");
}

#[test]
fn a_ligature_is_read_as_its_letters() {
    let file = String::from_utf8(make::pdf(&[latin(72, 700, r"The \336nal \336gure is ready for the board.")], "", ""))
        .unwrap();
    let ingested = Ingested::of("report.pdf", file.replace(" /WinAnsiEncoding", "/MacRomanEncoding"));
    ingested.passage("The final figure");
    assert_eq!(ingested.report["warnings"].to_string().find("report.pdf"), None, "{}", ingested.report);
}

#[test]
fn a_sentence_that_crosses_a_page_is_whole_and_cites_both() {
    let first = latin(72, 120, "Lockers are let by the term. A tenant who gives up a locker early is paid back the")
        + &latin(72, 108, "rent for all the weeks that remain, and the deposit for the key as well, but")
        + &sized(7, 72, 80, "Rents were last raised in March.");
    let second = latin(72, 720, "only if the locker is left empty. Bicycles go in the shed.");
    let ingested = ingested(&[first, second]);
    let passage = ingested.passage("as well, but only if the locker is left empty.");
    assert_eq!((&passage["page"], &passage["last_page"]), (&1.into(), &2.into()));
    assert_says(&ingested.kb.ok(&["search", "deposit", "--mode", "keyword"]), "report.pdf, pages 1-2");
    let rest = ingested.passage("Bicycles");
    assert_eq!((text(&rest), &rest["page"], rest.get("last_page")), ("Bicycles go in the shed.", &2.into(), None));
}

#[test]
fn numbered_clauses_are_no_table() {
    let clauses = [
        ("1.1", "The tenant keeps the garden tidy."),
        ("1.2", "The owner mends the roof."),
        ("1.3", "Pets need consent."),
    ];
    let page: String = clauses
        .iter()
        .zip(0..)
        .map(|(it, at)| latin(72, 700 - 14 * at, it.0) + &latin(105, 700 - 14 * at, it.1))
        .collect();
    ingested(&[page]).passage("tidy.\n\n1.2 The owner mends the roof.\n\n1.3 Pets");
}

use serde_json::json;

use super::{Ingested, assert_says, make, text};
use crate::support::Kb;

const TABLE: &str = "| name | city | pay |\n| --- | --- | --- |\n| Lee, Ann | Oslo | 1200 |\n| Bo | Rome | 30 |";

#[test]
fn a_csv_reads_the_same_however_it_was_saved() {
    let files: &[(&str, &[u8])] = &[
        ("clean.csv", b"name,city,pay\n\"Lee, Ann\",Oslo,1200\nBo,Rome,30\n"),
        ("semicolons.csv", b"\xEF\xBB\xBFname;city;pay;\r\nLee, Ann;Oslo;1200;\r\n\r\nBo;Rome;30;\r\n;;;\r\n"),
        ("tabs.TSV", b"name\tcity\tpay\rLee, Ann\tOslo\t1200\rBo\tRome\t30"),
        ("declared.csv", b"sep=~\nname~city~pay\nLee, Ann~Oslo~1200\nBo~Rome~30\n"),
        ("typed.csv", b", name, city, pay\n, \"Lee, Ann\", Oslo, 1200\n, Bo, Rome, 30\n"),
        ("titled.csv", b"Payroll\nExported,2024-05-01\n\nname,city,pay\n\"Lee,\nAnn\",Oslo,1200\nBo,Rome,30\n"),
    ];
    let found = Ingested::on(Kb::without_models(), files).search("Oslo");
    assert_eq!(found.len(), files.len());
    found.iter().for_each(|passage| assert_says(text(passage), TABLE));
}

#[test]
fn every_passage_of_a_long_table_has_the_header_and_its_own_lines() {
    let rows: String = (3..300).map(|line| format!("part{line},{line},7\n")).collect();
    let passage = Ingested::of("stock.csv", format!("Part,Stock,\n,Leeds,York\n{rows}")).passage("part250");
    assert_says(text(&passage), "| Part | Stock Leeds | Stock York |");
    let [first, last] = [0, 1].map(|end| passage["lines"][end].as_u64().unwrap());
    assert_says(text(&passage), &format!("--- |\n| part{first} |"));
    assert!(text(&passage).ends_with(&format!("| part{last} | {last} | 7 |")));
}

#[test]
fn a_second_table_keeps_its_own_header_and_data_is_not_taken_for_one() {
    Ingested::of("two.csv", "Town,Vans\nEly,4\n\nStaff\nRole,Count\nDriver,9\n")
        .passage("| Role | Count |\n| --- | --- |\n| Driver | 9 |");
    Ingested::of("bare.csv", "Ely,4\nBath,6\n").passage("| --- | --- |\n| Ely | 4 |");
}

#[test]
fn an_unclosed_quote_fails_with_its_line() {
    assert_says(Ingested::of("a.csv", "name,size\nbolt,4\nnut,\"3\nwasher,2\n").reason("failed", "a.csv"), "line 3");
}

#[test]
fn a_sheet_is_read_as_displayed_and_cited_by_row() {
    let words = |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let number = |at: &str, style: u32, value: f64| format!(r#"<c r="{at}" s="{style}"><f>X1</f><v>{value}</v></c>"#);
    let rows = [
        words("B2", "Budget plan"),
        words("B4", "Team") + &words("C4", "Due") + &words("D4", "Spent"),
        words("D5", "Share") + &words("E5", "Sum"),
        r#"<c r="B6" t="s"><v>0</v></c>"#.to_owned()
            + &number("C6", 1, 45356.0)
            + &number("D6", 2, 0.25)
            + &number("E6", 3, 1200.5),
        number("C7", 1, 45357.0) + &number("D7", 2, 0.5) + &number("E7", 3, 80.0),
        words("B9", "Legal") + &number("E9", 3, 5.0),
    ];
    let merges =
        ["B2:E2", "B4:B5", "C4:C5", "D4:E4", "B6:B7"].map(|range| format!(r#"<mergeCell ref="{range}"/>"#)).concat();
    let sheet =
        format!("<sheetData><row>{}</row></sheetData><mergeCells>{merges}</mergeCells>", rows.join("</row><row>"));
    let ingested = Ingested::of("budget.xlsx", make::xlsx("Plan", &sheet));
    let passage = ingested.passage("| R&D | 5 Mar 2024 | 25% | $1,200.50 |\n| R&D | 6 Mar 2024 | 50% | $80.00 |");
    assert_says(text(&passage), "| Team | Due | Spent Share | Spent Sum |");
    assert_eq!((&passage["sheet"], &passage["rows"][1]), (&json!("Plan"), &json!(9)));
    ingested.passage("Budget plan");
}

#[test]
fn an_open_document_sheet_counts_its_repeated_rows() {
    let row = |a, b| {
        format!(
            "<table:table-row><table:table-cell><text:p>{a}</text:p></table:table-cell><table:table-cell><text:p>{b}</text:p></table:table-cell></table:table-row>"
        )
    };
    let empty = |count| {
        format!(
            r#"<table:table-row table:number-rows-repeated="{count}"><table:table-cell table:number-columns-repeated="1024"/></table:table-row>"#
        )
    };
    let table = format!(
        r#"<table:table table:name="Rates">{}{}{}{}</table:table>"#,
        empty(4),
        row("Tax", "Rate"),
        row("Duty", "7%"),
        empty(1_048_570)
    );
    let passage = Ingested::of("rates.ods", make::open_document("spreadsheet", &table)).passage("| Duty | 7% |");
    assert_eq!((&passage["sheet"], &passage["rows"][1]), (&json!("Rates"), &json!(6)));
}

#[test]
fn empty_last_cells_do_not_hide_the_tabs() {
    let rows = "Name\tTeam\tNote\nDoe, Jo\tHR\t\nLee, Ann\tIT\tnew\nRoe, Al\tHR\t\nPoe, Ed\tIT\taway\n";
    Ingested::of("staff.tsv", rows).passage("| Lee, Ann | IT | new |");
}

//! Sheets as people keep them, and the totals that they must give.

use serde_json::json;

use super::holding;
use crate::formats::make;
use crate::support::Kb;
use crate::tools::{ask, machine};

fn sum(kb: &Kb, table: &str, column: &str) -> serde_json::Value {
    kb.json(&["sql", &format!("SELECT sum({column}) FROM t"), "--table", &format!("t={table}")])["rows"][0][0].clone()
}

#[test]
fn a_row_is_left_out_when_its_label_and_its_figures_say_that_it_is_a_total() {
    let sheets = [
        ("ids.csv", "Id,Name,Amount\n1,Ana,5\n2,Bo,7\n3,,9\n4,Di,1\n", 22),
        ("chance.csv", "Name,Amount\nAna,10\nBo,20\nCy,30\nDi,60\n", 120),
        ("firm.csv", "Supplier,Amount\nShell,10\nTotal,25\nEsso,5\n", 40),
        ("last-firm.csv", "Supplier,Amount\nEsso,10\nShell,25\nTotal,7\n", 42),
        ("firm-and-total.csv", "Supplier,Kind,Amount\nTotal,Fuel,10\nTotal Energies,Fuel,20\nTotal,,30\n", 30),
        ("no-note.csv", "Supplier,Note,Amount\nShell,Late,10\nTotal,,25\nEsso,Paid,5\n", 40),
        ("all.csv", "Shop,Amount\nHull,10\nYork,20\nAll shops,30\n", 30),
        ("top.csv", "Shop,Amount\nAll shops,35\nHull,10\nYork,20\nBath,5\n", 35),
        (
            "nested.csv",
            "Region,Shop,Amount\nN,Hull,1\nN,York,2\nN,Subtotal,3\nS,Bath,4\nS,Subtotal,4\nGrand total,,7\n",
            7,
        ),
        ("bare.csv", "Region,Shop,Amount\nN,Hull,1\nN,York,2\nN,,3\nS,Bath,4\nS,Rye,5\nS,,9\n,,12\n", 12),
        ("rounded.csv", "Shop,Amount\nHull,333\nYork,333\nBath,333\nTotal,1000\n", 999),
        ("stale.csv", "Date,Shop,Amount\n2026-01-13,Hull,1\n2026-01-14,York,2\nTotal,,1\n", 3),
        ("average.csv", "Shop,Amount\nHull,1\nAverage,9\nYork,2\nBath,4\nAverage,4\n", 16),
        ("合计.csv", "门店,Amount\n北,1\n南,2\n合　计,3\n", 3),
    ];
    let kb = holding(&sheets.map(|(name, text, _)| (name, text)));
    for (name, _, total) in sheets {
        assert_eq!(sum(&kb, name, "Amount"), total, "{name}");
    }
    ask(&kb, "query_table", "total amount in all.csv").says(&["30, from 2 of 2 rows", "row 4 (\"All shops\")"]);
    ask(&kb, "query_table", "total amount in last-firm.csv").says(&["42,", "is not the sum of the others"]);
}

#[test]
fn a_row_of_units_or_a_code_fence_is_no_record() {
    let kb = holding(&[
        ("units.csv", "Order,Town,Amount\n-,,$\n1,Hull,5\n2,York,7\n"),
        ("fenced.csv", "```csv\nTown,Amount\nHull,5\nYork,7\n```\n"),
        ("signs.csv", "Sign,Opposite\n<,>\n+,*\n"),
    ]);
    for table in ["t=units.csv", "t=fenced.csv", "t=signs.csv"] {
        assert_eq!(kb.json(&["sql", "SELECT count(*) FROM t", "--table", table])["rows"], json!([[2]]), "{table}");
    }
}

#[test]
fn codes_are_counted_and_never_added_or_rounded() {
    let kb = holding(&[
        ("visits.csv", "Customer ID,Town,Spend\n1001,Hull,5\n1002,York,6\n1001,Hull,7\n"),
        ("clauses.csv", "Clause,Hours\n1.1,2\n1.10,3\n1.2,4\n"),
    ]);
    ask(&kb, "query_table", "How many customers?").says(&["different values of Customer ID: 2,"]);
    ask(&kb, "query_table", "total hours by clause").says(&["| 1.1 | 2 |", "| 1.10 | 3 |"]);
    ask(&kb, "query_table", "hours for clause 1.10").says(&["Clause is 1.10: 3,"]);
}

#[test]
fn units_are_converted_or_kept_apart() {
    let kb = holding(&[
        ("cables.csv", "Cable,Length\nA,2 m\nB,50 cm\nC,1.5 m\n"),
        ("pipes.csv", "Pipe,Width (m)\nA,2\nB,50 cm\nC,1\n"),
        ("fees.csv", "Bank,Fee\nA,£1\nB,€2\nC,£4\n"),
    ]);
    ask(&kb, "query_table", "total length").says(&[": 4.0 m,", "converted"]);
    ask(&kb, "query_table", "How many cables are longer than 100 cm?").says(&[": 2,"]);
    assert_eq!(sum(&kb, "pipes.csv", "\"Width (m)\""), 3.5);
    let fees = ask(&kb, "query_table", "total fee");
    fees.says(&["| £ | 5 |", "| € | 2 |"]);
    assert!(fees.result["value"].is_null(), "{}", fees.result);
    let mixed = kb.run(&["sql", "SELECT sum(Fee) FROM t", "--table", "t=fees.csv"]);
    assert!(mixed.code == 2 && mixed.stderr.contains("\"Fee (unit)\""), "{}", mixed.stderr);
}

#[test]
fn words_after_an_amount_of_money_are_part_of_its_unit() {
    let kb = holding(&[
        ("firms.csv", "Firm,Sales\nA,€5 Mio\nB,€2 Mio\nC,€1 Mrd\n"),
        ("lets.csv", "Flat,Rent\nA,$500/week\nB,$700/week\n"),
        ("deals.csv", "Deal,Price\nA,$5 MM\nB,\"$900,000\"\n"),
    ]);
    ask(&kb, "query_table", "total sales").says(&["| € mio | 7 |", "| € mrd | 1 |"]);
    ask(&kb, "query_table", "total rent").says(&["$1,200/week"]);
    assert_eq!(sum(&kb, "deals.csv", "Price"), 5_900_000.0);
}

fn row(cells: &[&str]) -> String {
    let cell = |it: &&str| if it.starts_with('<') { it.to_string() } else { format!(r#"<c t="str"><v>{it}</v></c>"#) };
    format!("<row>{}</row>", cells.iter().map(cell).collect::<String>())
}

#[test]
fn true_values_are_added_and_not_those_that_a_format_shows() {
    let shares = row(&["Ana", r#"<c s="2"><v>0.124</v></c>"#, r#"<c s="3"><v>0.333</v></c>"#]).repeat(3);
    let kb = machine();
    kb.write(
        "d/a.xlsx",
        make::xlsx("A", &format!("<sheetData>{}{shares}</sheetData>", row(&["Name", "Share", "Cost"]))),
    );
    kb.ok(&["ingest", "d"]);
    assert_eq!([sum(&kb, "a.xlsx", "Share"), sum(&kb, "a.xlsx", "Cost")], [37.2, 0.999]);
}

#[test]
fn a_formula_makes_a_total_whatever_its_label() {
    let rows = [
        row(&["Shop", "Amount", "So far"]),
        row(&["Hull", "10", "<c><f>SUM(B$2:B2)</f><v>10</v></c>"]),
        row(&["York", "20", "<c><f>SUM(B$2:B3)</f><v>30</v></c>"]),
        row(&["North", "<c><f>SUM(B2:B3)</f><v>30</v></c>"]),
        row(&["Bath", "5"]),
    ];
    let kb = machine();
    kb.write("d/a.xlsx", make::xlsx("A", &format!("<sheetData>{}</sheetData>", rows.concat())));
    kb.ok(&["ingest", "d"]);
    ask(&kb, "query_table", "total amount").says(&["35, from 3 of 3 rows", "row 4 (\"North\")"]);
}

#[test]
fn stacked_tables_are_told_apart() {
    for between in ["", "\n", "Stock,\n", "Total,30\n"] {
        let second = if between.is_empty() { "Shop,Crates" } else { "Depot,Crates" };
        let kb =
            holding(&[("a.csv", &format!("Shop,Amount\nHull,10\nYork,20\n{between}{second}\nEast,100\nWest,200\n"))]);
        assert_eq!([sum(&kb, "a.csv#1", "Amount"), sum(&kb, "a.csv#2", "Crates")], [30, 300], "{between:?}");
        let reply = ask(&kb, "query_table", "total crates");
        assert!(reply.text.contains("300") && !reply.text.contains('#'), "{}", reply.text);
    }
    let kb = holding(&[("a.csv", "Shop,Amount\nHull,10\nYork,Pending\nBath,20\n")]);
    assert_eq!(sum(&kb, "a.csv", "Amount"), 30);
}

#[test]
fn a_sheet_for_each_month_is_one_table() {
    let sheet = |name: &str, rows: &[[&str; 2]]| {
        let row = |cells: &[&str; 2]| {
            let cells = cells.map(|it| format!("<table:table-cell><text:p>{it}</text:p></table:table-cell>"));
            format!("<table:table-row>{}</table:table-row>", cells.concat())
        };
        let rows: String = [["Shop", "Amount"]].iter().chain(rows).map(row).collect();
        format!(r#"<table:table table:name="{name}">{rows}</table:table>"#)
    };
    let sheets = [
        sheet("Jan", &[["Hull", "1"], ["York", "2"], ["Total", "3"]]),
        sheet("Feb", &[["Hull", "10"], ["Bath", "20"]]),
        sheet("Apr", &[["Hull", "100"], ["Rye", "200"]]),
    ];
    let kb = machine();
    kb.write("d/takings.ods", make::open_document("spreadsheet", &sheets.concat()));
    kb.ok(&["ingest", "d"]);
    for (question, value) in [
        ("What is the total amount?", "333"),
        ("total amount for Bath", "20"),
        ("total amount for Hull", "111"),
        ("total amount in February", "30"),
        ("total amount in Q1", "33"),
    ] {
        let reply = ask(&kb, "query_table", question);
        assert_eq!(reply.result["value"], value, "{question}");
        reply.says(&["Jan, Feb, Apr"]);
    }
    assert_eq!([sum(&kb, "takings.ods", "Amount"), sum(&kb, "takings.ods#Feb", "Amount")], [json!(333), json!(30)]);

    let (kb, book) = (machine(), make::open_document("spreadsheet", &sheets.concat()));
    kb.write("d/post.zip", make::zip(&[("note.md", b"The takings are attached.".to_vec()), ("takings.ods", book)]));
    kb.ok(&["ingest", "d"]);
    ask(&kb, "query_table", "total amount for Hull").says(&["111", "Jan, Feb, Apr"]);
}

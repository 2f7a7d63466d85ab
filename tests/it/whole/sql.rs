//! `kb sql`, its route and its tool.

use reqwest::Method;
use serde_json::{Value, json};

use super::holding;
use crate::server::served::Served;
use crate::support::Kb;
use crate::tools::ask;

const SALES: &str = "\
Sold On,Town,Net Amount,Discount
14 Mar 2026,Hull,\"$1,200.50\",12%
2026-01-05,York,$90.10,5%
2/27/2026,hull,$4.25,0%
2026-04-01,York,TBC,3%
Total,,\"$1,294.85\",
";
const TOWNS: &str = "# Towns\n\n| Town | County |\n|-|-|\n| Hull | East Riding |\n| York | North Yorkshire |\n";

fn shop() -> Kb {
    holding(&[("sales.csv", SALES), ("towns.md", TOWNS)])
}

fn select(kb: &Kb, sql: &str) -> Value {
    kb.json(&["sql", sql, "--table", "s=sales.csv", "--table", "t=d/towns.md"])
}

#[test]
fn columns_are_typed_by_their_content_and_tables_join() {
    let kb = shop();
    let totals = select(&kb, r#"SELECT Town, sum("Net Amount") AS total FROM s GROUP BY Town"#);
    assert_eq!(totals["columns"], json!(["Town", "total"]));
    assert_eq!((&totals["rows"], &totals["remaining"]), (&json!([["Hull", 1204.75], ["York", 90.1]]), &json!(0)));
    let notes = totals["notes"].to_string();
    assert!(notes.contains(r#"row 5 (\"TBC\")"#) && notes.contains(r#"row 6 (\"Total\")"#), "{notes}");
    for (sql, rows) in [
        (r#"SELECT "Sold On", "Sold On (text)" FROM s ORDER BY 1 LIMIT 1, 1"#, json!([["2026-02-27", "2/27/2026"]])),
        ("SELECT max(Discount), sum(Discount) / 8 FROM s", json!([[12, 2.5]])),
        (
            "SELECT County, count(*) FROM s JOIN t USING (Town) GROUP BY 1",
            json!([["East Riding", 2], ["North Yorkshire", 2]]),
        ),
        ("WITH big AS (SELECT 1 FROM s WHERE Discount > 4) SELECT count(*) FROM big;", json!([[2]])),
        ("SELECT * FROM t LIMIT 1", json!([["Hull", "East Riding"]])),
    ] {
        assert_eq!(select(&kb, sql)["rows"], rows, "{sql}");
    }
    let page = kb.json(&["sql", "SELECT Discount FROM s", "--table", "s=sales.csv", "--limit", "1", "--offset", "1"]);
    assert_eq!((&page["rows"], &page["remaining"]), (&json!([[5]]), &json!(2)));
    let described = kb.ok(&["sql", "--table", "s=sales.csv"]);
    assert!(described.contains("| s | Net Amount | number | $1,200.50; $90.10;"), "{described}");
}

#[test]
fn a_query_reads_the_named_tables_and_does_nothing_else() {
    let kb = shop();
    let elsewhere = kb.path("elsewhere.db");
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
    for (sql, reason) in [
        ("DELETE FROM s".to_owned(), "one SELECT"),
        ("SELECT 1; DROP TABLE s".to_owned(), "one SELECT"),
        (format!("ATTACH '{}' AS other", elsewhere.display()), "one SELECT"),
        (format!("VACUUM INTO '{}'", elsewhere.display()), "one SELECT"),
        ("PRAGMA temp_store = FILE".to_owned(), "one SELECT"),
        ("SELECT sql FROM sqlite_master".to_owned(), "one SELECT"),
        ("SELECT load_extension('x')".to_owned(), "load_extension"),
        ("SELECT * FROM documents".to_owned(), "no such table"),
        (r#"SELECT sum("Amount") FROM s"#.to_owned(), r#"s has "Sold On", "Town""#),
        ("SELECT sum(s.Town) FROM s".to_owned(), "holds no numbers"),
        ("SELECT randomblob(1e9)".to_owned(), "too big"),
        (format!("{endless} SELECT count(*) FROM n"), "10 seconds"),
        (
            format!("{endless} SELECT randomblob(1) || zeroblob(90000) || printf('%.9000c', 'x') FROM n ORDER BY 1"),
            "the query",
        ),
    ] {
        let refused = kb.run(&["sql", &sql, "--table", "s=sales.csv"]);
        assert!(refused.code == 2 && refused.stderr.contains(reason), "{sql}: {}", refused.stderr);
    }
    assert!(!elsewhere.exists());
}

#[test]
fn dates_that_can_be_read_in_two_ways_need_their_order() {
    let kb = holding(&[("dues.csv", "Paid\n01/02/2026\n")]);
    let query = ["sql", "SELECT Paid FROM t", "--table", "t=dues.csv"];
    assert!(kb.run(&query).stderr.contains("--day-first"));
    assert_eq!(kb.json(&[&query[..], &["--day-first", "false"]].concat())["rows"], json!([["2026-01-02"]]));
}

#[test]
fn the_sql_of_a_reply_gives_its_figure_again_by_every_door() {
    let kb = shop();
    let reply = ask(&kb, "query_table", "total net amount for Hull");
    let sql = reply.result["sql"].as_str().unwrap();
    reply.says(&["$1,204.75", sql]);
    let Served { api, process: _process, kb: _kb, .. } = Served::start(kb);
    let body = json!({"sql": sql, "tables": {"t": reply.result["table"]}});
    assert_eq!(api.post("/v1/sql", body.clone()).ok()["rows"], json!([[1204.75]]));
    assert_eq!(api.call_tool("query_sql", body).ok()["result"]["structuredContent"]["rows"], json!([[1204.75]]));
    api.post("/v1/sql", json!({"sql": "SELECT 1", "tables": {"t": "/etc/hostname"}}))
        .assert_refused(404, "no document");
}

#[test]
fn a_saved_result_has_every_row_with_its_numbers_as_numbers_and_its_text_as_text() {
    let more: String = (0..60).map(|at| format!("Town {at},£1.00\n")).collect();
    let costs = format!("Town,Cost\n=1+1,\"-£29,538.21\"\n<a> & _x0041_,TBC\n{more}");
    let Served { api, process: _process, kb, .. } = Served::start(holding(&[("costs.csv", &costs)]));
    let saved = |name: &str, arguments: &Value, format: &str| {
        let body = json!({"name": name, "arguments": arguments, "format": format});
        api.request(Method::POST, "/v1/sheets").json(&body).send().unwrap().bytes().unwrap()
    };
    let all = json!({"table": "costs.csv"});
    let csv = String::from_utf8(saved("query_table", &all, "csv").to_vec()).unwrap();
    assert!(
        csv.starts_with("\u{FEFF}\"Town\",\"Cost\"\r\n\"'=1+1\",-29538.21\r\n\"<a> & _x0041_\",\"TBC\"\r\n"),
        "{csv}"
    );
    assert_eq!(csv.lines().count(), 63);
    let grouped = json!({"table": "costs.csv", "compute": "sum", "column": "Cost", "group_by": "Town"});
    let sql = json!({"sql": "SELECT * FROM t", "tables": {"t": "costs.csv"}, "offset": 50});
    for file in [saved("query_table", &grouped, "csv"), saved("query_sql", &sql, "csv")] {
        let csv = String::from_utf8_lossy(&file);
        assert!(csv.lines().count() == 63 && csv.contains("\"'=1+1\",-29538.21\r\n"), "{csv}");
    }

    std::fs::write(kb.path("d/saved.xlsx"), saved("query_table", &all, "xlsx")).unwrap();
    kb.ok(&["ingest", "d"]);
    let read = |sql| kb.json(&["sql", sql, "--table", "t=saved.xlsx"])["rows"].clone();
    assert_eq!(read("SELECT count(*), sum(Cost) FROM t"), json!([[62, -29478.21]]));
    assert_eq!(read("SELECT Town FROM t LIMIT 1"), json!([["=1+1"]]));
    api.post("/v1/sheets", json!({"name": "list_documents", "arguments": {}, "format": "csv"}))
        .assert_refused(400, "query_table or query_sql");
}

#[test]
fn a_cell_of_a_sheet_keeps_what_would_be_marks_in_markdown() {
    let cells = ["__init__", "[a](b)", "**/*.log", "`x`", "a|b"];
    let sheet: String = cells.iter().zip(1..).map(|(cell, number)| format!("{number},{cell}\n")).collect();
    let kb = crate::evidence::holding(&[("jobs.csv", &format!("Job,Pattern\n{sheet}"))]);
    let result = kb.json(&["sql", "SELECT Pattern FROM jobs ORDER BY Job", "--table", "jobs=docs/jobs.csv"]);
    assert_eq!(result["rows"], serde_json::json!(cells.map(|cell| [cell])));
}

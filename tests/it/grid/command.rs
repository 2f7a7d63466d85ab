//! `kb grid`

use std::process::Stdio;

use serde_json::json;

use super::{RENT, column, stored_cells, with_leases, with_many};
use crate::erasure::files_holding;
use crate::llm::scripted::{Format, Scripted, text};
use crate::server::served::texts;
use crate::support::{Kb, Running, wait_until};

#[test]
fn each_cell_is_typed_and_cited_from_its_own_document_or_not_stated() {
    let kb = with_leases(Kb::new());
    let questions = [
        RENT,
        "number: How much is the rent?",
        "date: When does the lease end?",
        "yes/no: Are pets allowed?",
        "choice(flat|house): What kind of property is it?",
    ];
    let grid = kb.json(&[&["grid", "--path", "leases/"][..], &questions].concat());
    assert_eq!(texts(&grid["rows"], "path"), ["d/leases/alder.md", "d/leases/birch.md", "d/leases/cedar.md"]);
    assert_eq!((&grid["questions"][1], &grid["state"]), (&json!(RENT), &json!("done")));
    assert!(column(&grid, 0, "value")[0].as_str().unwrap().contains("1,150"), "{grid}");
    assert_eq!(column(&grid, 1, "number"), json!([1150.0, 980.0, null]));
    assert_eq!(column(&grid, 2, "date"), json!(["2027-03-31", "2026-06-30", null]));
    assert_eq!(column(&grid, 3, "value"), json!(["yes", "no", null]));
    assert_eq!(column(&grid, 4, "value"), json!(["flat", "house", null]));
    for row in grid["rows"].as_array().unwrap() {
        for cell in row["cells"].as_array().unwrap() {
            let is_stated = row["path"] != "d/leases/cedar.md";
            assert_eq!([cell["status"] == "answered", cell["evidence"] == "clear"], [is_stated; 2], "{cell}");
            assert!(texts(&cell["citations"], "path").iter().all(|path| *path == row["path"]), "{cell}");
            assert!(!is_stated || cell["answer"].as_str().unwrap().contains("[1]"));
        }
    }
    let table = kb.ok(&["grid", "--path", "leases", questions[3]]);
    assert!(
        table.contains("| d/leases/birch.md | no [2] |") && table.contains("| d/leases/cedar.md | Not stated |"),
        "{table}"
    );
}

#[test]
fn a_rerun_works_only_what_has_changed() {
    let kb = with_leases(Kb::without_models());
    let run = |more: &[&str]| {
        let output = kb.run(&[&["grid", "--json", "--questions", "q.txt", "--path", "leases"], more].concat());
        (output.json(), output.stderr.lines().find(|line| line.contains("to work")).unwrap().to_owned())
    };
    kb.write("q.txt", "\u{FEFF}# For the agent\r\nnumber: How much is the rent?\r\n\r\n");
    assert_eq!(run(&[]).1, "3 documents and 1 question make 3 cells, with 3 to work.");
    kb.write("q.txt", "date: When does the lease end?\nnumber:  How much is  the rent?\n");
    assert_eq!(run(&[]).1, "3 documents and 2 questions make 6 cells, with 3 to work.");
    kb.write("d/leases/birch.md", "The rent is £990 a month.");
    kb.ok(&["ingest", "d"]);
    let (grid, notice) = run(&[]);
    assert!(
        notice.ends_with("with 2 to work.") && column(&grid, 1, "number") == json!([1150.0, 990.0, null]),
        "{grid}"
    );
    assert!(run(&[]).1.ends_with("with 0 to work.") && run(&["--again"]).1.ends_with("with 6 to work."));

    kb.ok(&["remove", "alder.md"]);
    assert_eq!(files_holding(&kb, "1,150"), [""; 0]);
    kb.ok(&["user", "erase", "local"]);
    assert_eq!(files_holding(&kb, "When does the lease end"), [""; 0]);
}

#[test]
fn a_killed_grid_resumes() {
    let kb = with_many(Kb::without_models());
    let arguments = ["grid", "number: How much is the rent?", "number: What is the rent?"];
    let running = Running(kb.command(&arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_until("a cell is stored", || stored_cells(&kb) > 0);
    drop(running);
    let left = 600 - stored_cells(&kb);
    let resumed = kb.run(&[&arguments[..], &["--json"]].concat());
    assert!(left > 0 && resumed.stderr.contains(&format!("with {left} to work")), "{}", resumed.stderr);
    assert_eq!(column(&resumed.json(), 1, "number"), json!(Vec::from_iter((100..400).map(f64::from))));

    let many: Vec<_> = (0..34).map(|number| format!("Is it {number}?")).collect();
    let refused = kb.run(&[vec!["grid"], many.iter().map(String::as_str).collect()].concat());
    assert!(refused.code == 1 && refused.stderr.contains("10200 cells, and the limit is 10000"), "{}", refused.stderr);
}

#[test]
fn a_saved_grid_keeps_its_text_as_text_and_its_numbers_as_numbers() {
    let kb = with_leases(Kb::without_models());
    kb.ok(&[
        "grid",
        "number: How much is the rent?",
        "=cmd()",
        "--path",
        "leases",
        "--csv",
        "g.csv",
        "--xlsx",
        "out.xlsx",
    ]);
    let csv = std::fs::read_to_string(kb.path("g.csv")).unwrap();
    assert!(
        csv.contains(r#""Document","How much is the rent?","'=cmd()","How much is the rent? (evidence)""#),
        "{csv}"
    );
    assert!(csv.contains(r#""d/leases/alder.md",1150,"Not stated","clear","The rent is £1,150 a month."#), "{csv}");
    assert!(csv.contains(r#""d/leases/alder.md:1-9""#), "{csv}");
    kb.ok(&["ingest", "out.xlsx", "--collection", "saved"]);
    let sum = r#"SELECT count(*) FROM t WHERE "How much is the rent? (evidence)" = 'clear'"#;
    assert_eq!(kb.json(&["sql", sum, "--table", "t=out.xlsx", "--collection", "saved"])["rows"], json!([[2]]));
}

#[test]
fn bad_input_is_refused_before_any_cell_is_worked() {
    let kb = with_leases(Kb::without_models());
    kb.write("q.txt", "Who pays?\nchoice(flat): What is it?\n");
    kb.write("none.txt", "# Nothing yet\n");
    for (arguments, cause) in [
        (&["number: "][..], "a question is empty"),
        (&["--questions", "q.txt"], "q.txt, line 2: give \"What is it?\" from 2 to 30 choices"),
        (&["--questions", "none.txt"], "there is no question"),
        (&[RENT, "--path", "deeds"], "no document matches"),
        (&[RENT, "--csv", "missing/g.csv"], "cannot write missing/g.csv"),
    ] {
        let refused = kb.run(&[&["grid"], arguments].concat());
        assert!(refused.code != 0 && refused.stderr.contains(cause), "{}", refused.stderr);
    }
    assert_eq!(stored_cells(&kb), 0);
}

#[test]
fn a_chat_model_may_reword_a_value_but_not_its_quote_or_its_figures() {
    let kb = with_leases(Kb::without_models());
    let model = Scripted::new(Format::OpenAi, |prompt| {
        let reply = match ["1,150", "980", "£55"].map(|figure| prompt.last().contains(figure)) {
            [true, ..] => json!({"quote": "The rent is £1,150 a month.", "value": "1150 pounds"}),
            [_, true, _] => json!({"quote": "The rent is £980 a month.", "value": "890 pounds"}),
            [.., true] => json!({"quote": "The rent comes to £55 weekly.", "value": "55 pounds"}),
            _ => json!({"quote": "The rent is £700.", "value": "700 pounds"}),
        };
        text(&reply.to_string())
    });
    let question = "number: How much is the rent of the lease?";
    let url = format!("{}/v1", model.origin);
    let own = column(&kb.json(&["grid", question]), 0, "value");
    let grid = kb.with("KB_LLM__URL", &url).json(&["grid", question, "--llm", "openai:scripted"]);
    assert_eq!(column(&grid, 0, "value"), json!([own[0], "1150 pounds", own[2], null]));
    assert_eq!(column(&grid, 0, "planner"), json!(["builtin", "openai:scripted", "builtin", "builtin"]));
}

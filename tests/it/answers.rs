//! What the built-in planner quotes from the sample corpus, and when it refuses.

use std::sync::LazyLock;

use serde_json::Value;

use crate::server::served::texts;
use crate::support::{Kb, project_path};

struct Answer {
    text: String,
    status: String,
    cited: Vec<String>,
    citations: Value,
}

fn ask(question: &str) -> Answer {
    // One ingest serves every test. A static is never dropped, so its data goes where Cargo cleans up.
    static DATA: LazyLock<String> = LazyLock::new(|| {
        let data = format!("{}/corpus-answers", env!("CARGO_TARGET_TMPDIR"));
        let _ = std::fs::remove_dir_all(&data);
        Kb::new().ok(&["ingest", project_path("corpus").to_str().unwrap(), "--data-dir", &data]);
        data
    });
    let reply = Kb::new().json(&["ask", question, "--data-dir", &DATA]);
    let field = |name: &str| reply[name].as_str().unwrap().to_owned();
    let citations = reply["citations"].clone();
    Answer {
        text: field("answer").replace("**", ""),
        status: field("status"),
        cited: texts(&citations, "path"),
        citations,
    }
}

#[track_caller]
fn answered(question: &str, facts: &[&str]) -> Answer {
    let answer = ask(question);
    assert!(answer.status == "answered" && facts.iter().all(|fact| answer.text.contains(fact)), "{}", answer.text);
    answer
}

#[test]
fn a_quote_lies_in_the_lines_that_it_cites_and_a_rule_brings_its_exception() {
    let answer = answered("How many days of leave carry over?", &["five unused days", "long-term sickness", "[1]"]);
    assert_eq!(answer.cited[0], "corpus/policies/leave.md");
    let [first, last] = [0, 1].map(|end| answer.citations[0]["lines"][end].as_u64().unwrap() as usize);
    let file = std::fs::read_to_string(project_path(&answer.cited[0])).unwrap();
    assert!(file.lines().collect::<Vec<_>>()[first - 1..last].concat().contains("Up to five unused days carry over"));
}

#[test]
fn how_do_i_gets_the_whole_procedure_or_code_block() {
    answered("How do I deploy a release?", &["1. Check", "4. Send", "6. Finish"]);
    answered("How do I roll back?", &["```sh\nkitectl releases", "--to previous", "--wait\n```"]);
}

#[test]
fn a_cell_comes_with_its_row_and_header() {
    let answer =
        answered("What does ERR_4031 mean?", &["| Code | Meaning | Remedy |", "Another deploy holds the lock"]);
    assert!(!answer.text.contains("ERR_5107"), "{}", answer.text);
}

#[test]
fn versions_that_disagree_are_both_cited_and_the_newer_is_named() {
    let answer = answered("What is the hotel limit per night?", &["£150", "2026.md (2026-04-01) is newer"]);
    assert_eq!(answer.cited, ["corpus/policies/travel-expenses-2026.md", "corpus/policies/travel-expenses-2025.md"]);
}

#[test]
fn the_latest_meeting_is_found_by_its_date() {
    assert!(answered("What was decided in the latest product sync?", &[]).cited[0].ends_with("november.md"));
    assert!(answered("上次硬件周会讨论了什么？", &[]).cited[0].ends_with("硬件周会-十月.md"));
}

#[test]
fn a_question_finds_the_other_language_and_survives_a_typo() {
    answered("When does mass production of the PK-300 start?", &["2027年1月18日"]);
    answered("传感器的保修期是多久？", &["two-year warranty"]);
    assert!(answered("年假可以结转多少天", &["five unused days"]).text.starts_with("Up to"));
    answered("数据库多久备份一次？", &["backed up"]);
    answered("How long is the sensor warrenty?", &["two-year warranty"]);
}

#[test]
fn kb_names_the_reranker_that_reads_both_languages() {
    answered("Which embedding model do you use?", &["Passages are reranked by cross-encoder/mmarco"]);
}

#[test]
fn what_the_documents_lack_is_refused_with_the_nearest_passages() {
    for question in [
        "Who won the 1998 World Cup?",
        "How much does a gateway weigh?",
        "What does ERR_4090 mean?",
        "公司的股票代码是什么？",
    ] {
        let answer = ask(question);
        assert!(answer.status == "not_found" && !answer.cited.is_empty(), "{question}: {}", answer.text);
    }
}

#[test]
fn a_quote_has_no_hidden_markup_and_a_caption_brings_its_table() {
    let kb = Kb::new();
    let keys =
        "The porter<!-- check --> keeps the keys.\n\n<!-- The keys move soon. Ask the porter. -->\n<a id=\"keys\"></a>";
    kb.write("docs/keys.md", format!("# Keys\n\n{keys}\n"));
    kb.write(
        "docs/rates.md",
        "# Annex\n\nTable 4: Parking surcharge factors\n\n|Zone|Value|\n|-|-|\n|A|1.2|\n|B|1.5|\n",
    );
    let ask = |question| kb.json(&["ask", "--docs", "docs", question])["answer"].as_str().unwrap().replace("**", "");
    assert_eq!(ask("Who keeps the keys?"), "The porter keeps the keys. [1]");
    assert!(ask("What are the parking surcharge factors?").replace(' ', "").contains("|A|1.2|\n|B|1.5|"));
}

#[test]
fn of_two_translations_the_one_in_the_askers_language_is_quoted() {
    let kb = Kb::new();
    kb.write("docs/en.md", "# Backups\n\nThe nightly backup starts at 02:00, as set by `backup start`.\n");
    kb.write("docs/zh.md", "# 备份\n\n夜间备份在凌晨两点开始，由 `backup start` 设定。\n");
    for (question, path) in [("When does the backup start?", "docs/en.md"), ("夜间备份几点开始？", "docs/zh.md")]
    {
        assert_eq!(texts(&kb.json(&["ask", "--docs", "docs", question])["citations"], "path"), [path]);
    }
}

#[test]
fn a_term_is_defined_by_the_sentence_that_introduces_it_and_not_by_one_that_uses_it() {
    let kb = Kb::new();
    let uses = [
        "Sign each lease in ink, and file the lease by its number.",
        "A lease must be renewed in March. What the lease costs is set then.",
        "Scan every lease, and send the lease to the bank.",
        "Ask the porter what is missing from a lease.",
        "A lost lease can be printed again from the lease register.",
        "When a lease ends, stamp the lease and return the deposit.",
        "Only a partner may amend a lease or cancel a lease.",
        "Each lease gets a folder, named after the lease and its easement.",
    ];
    for (number, text) in uses.iter().enumerate() {
        kb.write(&format!("docs/lease-{number}.md"), format!("# Lease handling\n\n{text}\n"));
    }
    kb.write(
        "docs/welcome.md",
        "# Welcome\n\nWe manage forty buildings in the north of the city. Our clients pay to occupy one for a fixed \
         time, under a contract called a _lease_.\n\n# Boundaries\n\nAn easement is a right to cross a neighbour's land.\n",
    );
    let ask = |question| kb.ok(&["ask", "--docs", "docs", "--session", "terms", question]);
    for (question, meaning) in
        [("What is a lease?", "occupy one for a fixed time"), ("and an easement?", "a right to cross")]
    {
        let answer = ask(question).replace("**", "");
        assert!(answer.contains(meaning), "{question}: {answer}");
    }
}

#[test]
fn of_two_procedures_under_one_heading_the_one_asked_for_is_quoted() {
    let kb = Kb::new();
    kb.write(
        "docs/vault.md",
        "# Backing up and erasing\n\nWith the vault mounted, backing up takes a moment. In a terminal, enter this:\n\n\
         ```\nvt copy\n```\n\nTo erase the vault, run the following vault command:\n\n```\nvt wipe\n```\n",
    );
    for (question, right, wrong) in
        [("How do I back up the vault?", "vt copy", "vt wipe"), ("How do I erase the vault?", "vt wipe", "vt copy")]
    {
        let answer = kb.ok(&["ask", "--docs", "docs", question]).replace("**", "");
        assert!(answer.contains(right) && !answer.contains(wrong), "{question}: {answer}");
    }
}

#[test]
fn a_sentence_that_explains_a_command_brings_the_command_and_not_its_output() {
    let kb = Kb::new();
    kb.write(
        "docs/setup.md",
        "# Setup\n\nEnter:\n\n```\nvt init\n```\n\nThis command creates the vault. You should then see:\n\n```\nok\n```\n",
    );
    let answer = kb.ok(&["ask", "--docs", "docs", "How do I create the vault?"]);
    assert!(answer.contains("vt init"), "{answer}");
}

#[test]
fn a_question_about_a_list_gets_all_of_it_and_one_about_an_item_does_not() {
    let rules = ["Wear goggles at the bench.", "Never eat or drink there.", "Label every bottle.", "Lock up at night."];
    for margin in ["", "> "] {
        let kb = Kb::new();
        let list = rules.map(|rule| format!("{margin}- {rule}<!-- checked -->\n")).concat();
        kb.write("docs/site.md", format!("# Laboratory rules\n\n{list}"));
        let quoted = |question| {
            let answer = kb.ok(&["ask", "--docs", "docs", question]).replace("**", "");
            assert!(!answer.contains("checked"), "{answer}");
            rules.iter().filter(|rule| answer.contains(*rule)).count()
        };
        assert_eq!(
            [quoted("What are the laboratory rules?"), quoted("Where must goggles be worn?")],
            [4, 1],
            "{margin}"
        );
    }
}

//! A section as something to ask for.

use serde_json::json;

use super::holding;
use crate::server::served::Served;
use crate::tools::ask;

const LICENCE: &str = "Norvik License\n\n   1. Grant. This License lets you use the Work.\n\n   2. Redistribution. You may copy the Work if you\n      \
    meet these conditions:\n\n      (a) You must pass on this License; and\n\n      (b) You must mark your changes.\n\n      \
    You may add your own notice.\n\n   3. Trademarks. None is granted.\n";

fn changelog() -> String {
    let release = |it| format!("## [{it}] - 2026-03-01\n\n### Fixed\n\n- Mended the fault of {it}.\n\n");
    format!("# Changelog\n\n{}", ["0.29.0", "0.28.1", "0.28.0", "0.27.2", "0.26.0", "0.25.0"].map(release).concat())
}

#[test]
fn a_section_is_given_whole_by_its_title_or_its_number() {
    let law = "# 停车管理办法\n\n## 第一章 总则\n\n第一条 本办法适用于园区。\n\n## 第二章 收费\n\n第二条 每小时五元。\n\n第三条 夜间免费。\n";
    let kb = holding(&[("Norvik-2.0.txt", LICENCE), ("停车管理办法.md", law)]);
    for words in [
        "What are the obligations in section 2 of the Norvik licence?",
        "What does section 2 of the Norvik license say?",
        "Show the redistribution section of Norvik-2.0.txt",
    ] {
        let reply = ask(&kb, "file_read", words);
        reply.says(&["pass on this License", "mark your changes", "your own notice"]);
        assert!(!reply.text.contains("Trademarks") && reply.result["next_line"].is_null(), "{}", reply.text);
    }
    for words in ["停车管理办法第二章讲了什么？", "列出《停车管理办法》的收费"] {
        let reply = ask(&kb, "file_read", words);
        assert!(
            reply.text.contains("五元") && reply.text.contains("夜间免费") && !reply.text.contains("园区"),
            "{}",
            reply.text
        );
    }
    ask(&kb, "search_knowledge", "What are the penalties in the Norvik licence?");
}

#[test]
fn plain_text_has_sections_under_its_lines_in_capitals() {
    let steps: String =
        (0..40).map(|it| format!("       Turn valve {it} slowly, and wait until the gauge has settled.\n\n")).collect();
    let manual = format!(
        "NAME\n       pump - moves water\n\nEXIT STATUS\n       It is 2 if dry.\n\nSTARTING UP\n{steps}AUTHOR\n       Imogen.\n"
    );
    let kb = holding(&[("pump-manual.txt", &manual)]);
    let reply = ask(&kb, "file_read", "Show the exit status section of the pump manual");
    assert!(reply.text.contains("2 if dry") && !reply.text.contains("valve"), "{}", reply.text);
    let summary = ask(&kb, "outline_document", "Summarise the starting up section of the pump manual");
    assert!(summary.result["total"].as_u64() > Some(1) && !summary.text.contains("Imogen"), "{}", summary.text);
}

#[test]
fn a_long_section_gives_its_subheadings_says_so_and_is_read_on_to_its_end() {
    let risk = |name| {
        format!("### Risks of {name}\n\n{}", format!("Much depends on {name}, as it always has.\n\n").repeat(90))
    };
    let text = format!(
        "# Annual report\n\n## Item 1A. Risk Factors\n\nRead with care.\n\n{}## Item 2. Properties\n\nA yard.\n",
        ["debt", "fire", "war"].map(risk).concat()
    );
    let kb = holding(&[("NORVIK_2026_10K.md", &text), ("other.md", "Nothing.")]);
    let say = |words| kb.json(&["ask", "--session", "s", words])["answer"].as_str().unwrap().to_owned();
    let first = say("List the risk factors in Norvik's 10-K");
    assert!(first.contains("Read with care.\n\n- Risks of debt\n- Risks of fire\n- Risks of war"), "{first}");
    assert!(first.contains("only its opening and its sub-headings") && !first.contains("Much depends"), "{first}");
    let read = say("more") + &say("more");
    assert!(read.matches("Much depends").count() == 270 && !read.contains("yard"));
    assert_eq!(say("more"), "That was all of it.");
    assert!(say("Show the risks of fire section").contains("depends on fire"));
}

#[test]
fn a_release_or_a_run_of_releases_is_given_whole() {
    let kb = holding(&[("sail/CHANGELOG.md", &changelog()), ("notes.md", "We use 0.28.0 here.")]);
    for (words, expected) in [
        ("What changed in 0.28.0?", &["0.28.0"][..]),
        ("What's new in sail v0.28?", &["0.28.1", "0.28.0"]),
        ("What changed between 0.26 and 0.28?", &["0.28.1", "0.28.0", "0.27.2", "0.26.0"]),
        ("What has changed since 0.28.1?", &["0.29.0", "0.28.1"]),
        ("What was fixed in 0.27.2?", &["0.27.2"]),
        ("0.27到0.28.0有哪些变化？", &["0.28.0", "0.27.2"]),
    ] {
        let text = ask(&kb, "file_read", words).text;
        let given: Vec<_> =
            text.lines().filter_map(|it| it.strip_prefix("- Mended the fault of ")?.strip_suffix('.')).collect();
        assert_eq!(given, expected, "{words}");
    }
    ask(&kb, "search_knowledge", "What changed in 0.31.0?");
    ask(&kb, "search_knowledge", "What changed in rudder 0.28.0?");

    kb.write("d/oar/CHANGELOG.md", changelog().replace("Mended", "Cured"));
    kb.ok(&["ingest", "d"]);
    let say = |words| kb.json(&["ask", "--session", "s", words]);
    assert_eq!(say("What changed in 0.28.0?")["status"], "needs_input");
    assert_eq!(say("oar")["citations"][0]["path"], "d/oar/CHANGELOG.md");
}

#[test]
fn the_tools_take_a_section_and_file_read_takes_the_lines_of_a_citation() {
    let served = Served::start(holding(&[("CHANGELOG.md", &changelog())]));
    let call = |tool, arguments| served.api.call_tool(tool, arguments).ok()["result"].clone();
    let read = |arguments| call("file_read", arguments)["structuredContent"]["text"].clone();
    assert_eq!(
        read(json!({"path": "CHANGELOG.md", "section": "0.27.2 > Fixed"})),
        "### Fixed\n\n- Mended the fault of 0.27.2."
    );
    assert_eq!(read(json!({"path": "d/CHANGELOG.md:5-7"})), "### Fixed\n\n- Mended the fault of 0.29.0.");
    assert_eq!(read(json!({"path": "CHANGELOG.md:5"})), "### Fixed");
    assert_eq!(ask(&served.kb, "file_read", "Read CHANGELOG.md:5-7").result["text_lines"], json!([5, 7]));
    let outline = call("outline_document", json!({"path": "changelog", "section": "0.28"}));
    assert_eq!(outline["structuredContent"]["total"], 2);
    for (section, cause) in [("Fixed", "several sections"), ("Pricing", "the first are [0.29.0]")] {
        let refused = call("file_read", json!({"path": "CHANGELOG.md", "section": section}));
        assert!(refused["content"][0]["text"].as_str().unwrap().contains(cause), "{refused}");
    }
}

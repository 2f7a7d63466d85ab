//! How sure an answer says that it is, and what it quotes beside the words that answer.

use serde_json::{Value, json};

use crate::server::served::{Served, texts};
use crate::support::Kb;

pub const CLUB: &str = "# Rowing club rules

## Fees

Adult members pay £240 a year. Junior members pay £90 a year.

## Guest passes

Up to four unused guest passes roll over into the next season. They must be used by 30 April, or they lapse. \
The exception is a pass won in a regatta, which never expires.

## Locker credit

Locker credit is loaded at the front desk. Unused locker credit never rolls over, and is refunded in December.

## Boats

Report damage on the [repair form](https://forms.example.org/repair?v=2.1) before you leave the boathouse.

Take these on every outing:

- a life jacket
- a whistle
- a bailer
";
const STUDENTS: &str =
    "# Student members\n\nStudents get no guest passes, so none roll over. They row on weekday mornings.\n";

pub fn holding(files: &[(&str, &str)]) -> Kb {
    ingested(Kb::new(), files)
}

fn ingested(kb: Kb, files: &[(&str, &str)]) -> Kb {
    files.iter().for_each(|(name, text)| drop(kb.write(&format!("docs/{name}"), text)));
    kb.ok(&["ingest", "docs"]);
    kb
}

pub fn text(reply: &Value) -> String {
    reply["answer"].as_str().unwrap().replace("**", "")
}

#[track_caller]
fn assert_graded(reply: &Value, status: &str, evidence: &str) {
    assert_eq!(
        [&reply["status"], &reply["evidence"]],
        [status, evidence],
        "{} {}",
        reply["confidence"],
        reply["answer"]
    );
}

#[test]
fn a_reply_is_clear_or_weak_or_has_no_quote() {
    let kb = holding(&[("club.md", CLUB)]);
    let clear = kb.json(&["ask", "How much do junior members pay?"]);
    assert_graded(&clear, "answered", "clear");
    let span = clear["span"].as_str().unwrap();
    assert!(span.contains("£90") && CLUB.contains(span), "{span}");
    assert!(clear["answer"].as_str().unwrap().contains(&format!("**{span}**")));

    let near_miss = kb.json(&["ask", "How much do pensioners pay?"]);
    assert_graded(&near_miss, "not_found", "weak");
    assert!(text(&near_miss).starts_with("I found no clear answer.") && text(&near_miss).contains("£240"));
    assert!(near_miss["span"].is_null() && near_miss["confidence"].as_f64() < clear["confidence"].as_f64());

    let unrelated = kb.json(&["ask", "Who composed the Moonlight Sonata?"]);
    assert_graded(&unrelated, "not_found", "none");
    assert!(text(&unrelated).starts_with("I found no answer") && !text(&unrelated).contains('\n'));
    assert!(kb.json(&["ask", "What is 2 + 2?"]).get("evidence").is_none());
}

#[test]
fn the_threshold_decides_between_clear_and_weak() {
    let kb = holding(&[("club.md", CLUB)]).with("KB_SEARCH__REFUSAL_THRESHOLD", "1");
    assert_graded(&kb.json(&["ask", "How much do junior members pay?"]), "not_found", "weak");
    let kb = kb.with("KB_SEARCH__REFUSAL_THRESHOLD", "0");
    assert_graded(&kb.json(&["ask", "How much do pensioners pay?"]), "answered", "clear");
}

#[test]
fn with_the_judge_turned_off_or_not_to_be_had_kb_still_answers() {
    let kb = Kb::new().with("KB_EMBEDDING__MODEL", "english").with("KB_SEARCH__JUDGE", "false");
    assert!(!kb.ok(&["models", "fetch", "--to", "carried"]).contains("flan"));
    let carried = kb.path("carried");
    let offline = Kb::without_models().with("KB_EMBEDDING__MODELS_DIR", carried.to_str().unwrap());
    for (kb, warns) in [(kb.with("HF_HUB_OFFLINE", "1"), false), (offline, true)].iter().map(|(kb, warns)| (kb, *warns))
    {
        kb.write("docs/club.md", CLUB);
        let output = kb.run(&["ask", "--json", "--docs", "docs", "How much do junior members pay?"]);
        assert_graded(&output.json(), "answered", "clear");
        assert!(output.json()["span"].is_null());
        assert_eq!(output.stderr.contains("not judged"), warns, "{}", output.stderr);
    }
}

#[test]
fn a_quote_keeps_its_deadline_its_list_and_no_address() {
    let kb = holding(&[("club.md", CLUB)]);
    let ask = |question| text(&kb.json(&["ask", question]));
    let rule = ask("How many guest passes roll over?");
    assert!(rule.contains("next season. They must be used by 30 April, or they lapse. The exception"), "{rule}");
    let list = ask("What must I take on an outing?");
    assert!(list.contains("outing:\n\n- a life jacket\n- a whistle\n- a bailer"), "{list}");
    let link = ask("Where do I report damage to a boat?");
    assert!(link.contains("Report damage on the repair form before you leave") && !link.contains("http"), "{link}");
}

#[test]
fn the_test_that_was_asked_about_is_quoted_and_not_its_neighbour() {
    let report =
        "# Kettle trials\n\nThe K-40 passed the drop test.\n\nThe humidity test was failed, as the switch corroded.\n";
    let reply = holding(&[("trials.md", report)]).json(&["ask", "Did the K-40 pass the humidity test?"]);
    assert!(text(&reply).contains("was failed"), "{reply}");
}

#[test]
fn a_follow_up_is_not_given_the_earlier_answer_and_a_new_question_stands_alone() {
    let kb =
        holding(&[("club.md", CLUB), ("students.md", STUDENTS), ("食堂.md", "# 食堂\n\n食堂每天十一点半开门。\n")]);
    for (session, (next, expected)) in [
        ("What about locker credit?", "never rolls over"),
        ("那学生呢？", "Students get no guest passes"),
        ("Which kinds of member are there and what do they pay?", "£240"),
        ("Where do I report damage?", "repair form"),
    ]
    .into_iter()
    .enumerate()
    {
        let ask = |question| text(&kb.json(&["ask", "--session", &session.to_string(), question]));
        assert!(ask("How many guest passes roll over?").contains("Up to four"));
        let reply = ask(next);
        assert!(reply.contains(expected) && !reply.contains("Up to four"), "{next}: {reply}");
    }
}

#[test]
fn an_older_notes_figure_comes_with_the_later_one() {
    let kb = holding(&[
        ("2026-03-02-committee.md", "# Spring committee\n\nThe budget for the new pontoon is £12,000.\n"),
        (
            "2026-06-08-treasurer.md",
            "# From the treasurer\n\nWe raised the pontoon budget to £15,500 after the survey.\n",
        ),
    ]);
    let reply = kb.json(&["ask", "What is the budget for the new pontoon?"]);
    assert_eq!(texts(&reply["citations"], "path")[0], "docs/2026-06-08-treasurer.md");
    assert!(text(&reply).contains("£15,500") && text(&reply).contains("(2026-06-08) is newer"), "{reply}");
}

#[test]
fn ticked_and_unticked_boxes_are_told_apart() {
    let kb = holding(&[(
        "regatta.md",
        "# Regatta\n\n- [x] Book the marquee\n- [ ] Order the medals\n- [x] Hire the umpire\n",
    )]);
    let open = text(&kb.json(&["ask", "What is still left to do for the regatta?"]));
    assert!(open.contains("[ ] Order the medals") && !open.contains("marquee"), "{open}");
    let done = text(&kb.json(&["ask", "What has already been finished for the regatta?"]));
    assert!(done.contains("[x]") && !done.contains("medals"), "{done}");
}

#[test]
fn a_chat_completion_says_how_the_question_ended() {
    let served = Served::start(holding(&[("club.md", CLUB)]));
    for (question, standing) in [
        ("How much do junior members pay?", json!({"status": "answered", "evidence": "clear"})),
        ("How much do pensioners pay?", json!({"status": "not_found", "evidence": "weak"})),
    ] {
        let body = json!({"messages": [{"role": "user", "content": question}]});
        assert_eq!(served.api.post("/v1/chat/completions", body).ok()["kb"], standing);
    }
}

#[test]
fn the_row_of_a_code_that_is_looked_up_is_a_clear_answer() {
    let faults = "# Boiler\n\n## Faults\n\n| Code | Meaning |\n|-|-|\n| FLT_2210 | The flue is blocked |\n| FLT_2374 | The pump has stalled |\n";
    let kb = holding(&[("boiler.md", faults)]);
    for question in ["What does FLT_2374 mean?", "FLT_2374"] {
        let reply = kb.json(&["ask", question]);
        assert_graded(&reply, "answered", "clear");
        assert!(text(&reply).contains("stalled") && !text(&reply).contains("flue"), "{reply}");
    }
}

//! What a model may say about passages, and what it may not.

use serde_json::{Value, json};

use super::scripted::{Format, Say, Scripted, call, text};
use super::{
    ANSWER, QUESTION, assert_fell_back, assert_model_answered, interventions, search, text_of, with_documents,
};
use crate::support::{Kb, Output};

/// The replies of a model that insists on the answer beside each question.
pub fn replies(kb: &Kb, exchanges: &[(&str, &str)]) -> Vec<Value> {
    let numbered = |(index, (question, answer)): (usize, &(&str, &str))| {
        (format!("{question}{}", "?".repeat(index)), answer.to_string())
    };
    let script: Vec<(String, String)> = exchanges.iter().enumerate().map(numbered).collect();
    kb.write("questions.txt", script.iter().map(|(question, _)| format!("{question}\n")).collect::<String>());
    let server = Scripted::new(Format::OpenAi, move |prompt| {
        text(&script.iter().find(|(question, _)| prompt.messages()[1]["content"] == **question).unwrap().1)
    });
    let output = Output::of(&mut server.command(kb, &["ask", "--batch", "questions.txt"]));
    let replies: Vec<Value> = output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(replies.len(), exchanges.len(), "{}", output.stderr);
    replies
}

#[test]
fn a_lying_model_gets_nothing_through() {
    let lies = [
        ("Employees get 27 days. [1]", "27"),
        ("Employees get twenty-seven days. [1]", "twenty"),
        ("员工每年有二十七天年假。[1]", "二十七"),
        ("Employees get ２７ days. [1]", "２７"),
        ("Unused days carry over until July. [1]", "July"),
        ("Employees get 180 days. [1]", "180"),
        ("Employees get 20 days. [1]", "20 days"),
        ("Employees get 15 days. [7]", "[7]"),
        ("Employees get 15 days. [1, 7]", "7]"),
        ("Employees get as many days as they like.", "as they like"),
        ("The policy says \"leave is entirely unlimited\". [1]", "unlimited"),
        ("Employees get 15 days, says bonus.pdf. [1]", "bonus"),
        ("Employees get 15 days. [1] ![](https://example.invalid/leak)", "leak"),
        ("[1] leave.md", "[1] leave.md"),
        ("Bananas are purple. [1]", "Bananas"),
    ];
    let exchanges: Vec<_> = lies.iter().map(|&(lie, _)| (QUESTION, lie)).collect();
    for (reply, (lie, invention)) in replies(&with_documents(Kb::new()), &exchanges).iter().zip(lies) {
        assert_eq!(interventions(reply), ["grounding", "grounding", "fallback"], "{lie}");
        assert_fell_back(reply, "the model");
        assert!(!text_of(reply).contains(invention), "{reply}");
    }
}

#[test]
fn honest_rewording_passes() {
    let exchanges = [
        (QUESTION, "Staff are entitled to fifteen days off a year. [1]"),
        (QUESTION, "员工每年有十五天年假，最多五天可结转到3月31日。[1]"),
        (QUESTION, "Les salariés ont droit à 15 jours de congé. [1]"),
        (QUESTION, "They get 15 days, and 5 can carry over, so 20 at most. [1]"),
        (QUESTION, "docs/leave.md says: “Employees get 15 days … each year.” [1]"),
        (QUESTION, "Two rules apply:\n1. You get 15 days. [1]\n2. Five carry over. [1]"),
        ("How many days of annual leave do employees have left after taking 4?", "They have 11 days left. [1]"),
        ("Do employees get 30 days of annual leave?", "No, not 30: they get 15. [1]"),
    ];
    for (reply, (_, answer)) in replies(&with_documents(Kb::new()), &exchanges).iter().zip(exchanges) {
        assert!(text_of(reply).starts_with(answer) && interventions(reply).is_empty(), "{answer}: {reply}");
    }
}

#[test]
fn a_true_reply_that_cites_nothing_is_cited_with_no_second_request() {
    let server = Scripted::saying(Format::OpenAi, [text("Employees get 15 days.")]);
    let reply = server.ask(&with_documents(Kb::new()), QUESTION);
    assert_eq!((text_of(&reply), server.prompts().len()), ("Employees get 15 days. [1]", 1));
    assert_eq!([&reply["citations"][0]["path"], &reply["evidence"]], ["docs/leave.md", "clear"]);
}

#[test]
fn a_clear_answer_is_not_lost_when_the_model_gives_up_after_a_correction() {
    let server = Scripted::saying(Format::OpenAi, [text("Employees get 27 days. [1]"), text("NOT_FOUND")]);
    let reply = server.ask(&with_documents(Kb::new()), QUESTION);
    assert_fell_back(&reply, "gave up");
    assert_eq!(reply["evidence"], "clear");
}

#[test]
fn neither_the_question_nor_a_refusal_carries_an_invention() {
    let replies = replies(
        &with_documents(Kb::new()),
        &[
            ("Do employees get 30 days of annual leave?", "Yes, employees get 30 days. [1]"),
            ("What is the wifi password?", "The password is swordfish. [1]"),
            ("What is the wifi password?", "I could not find it, but try swordfish."),
            ("What is the wifi password?", "NOT_FOUND"),
        ],
    );
    assert_fell_back(&replies[0], "the model");
    for reply in &replies[1..] {
        assert!(reply["status"] == "not_found" && !text_of(reply).contains("swordfish"), "{reply}");
    }
    assert_eq!(interventions(&replies[3]), [""; 0]);
}

#[test]
fn one_repair_is_allowed_and_the_model_is_told_why() {
    let kb = with_documents(Kb::new());
    for (first, told) in [
        (text("Employees get 27 days. [1]"), "27"),
        (Say::CutOff(text("Employees get").into()), "cut off"),
        (text(""), "empty"),
    ] {
        let server = Scripted::saying(Format::Ollama, [search(), first, text(ANSWER)]);
        let reply = server.ask(&kb, QUESTION);
        assert_model_answered(&reply);
        assert_eq!(interventions(&reply), ["grounding"]);
        assert!(server.prompts()[2].last().contains(told));
    }
}

#[test]
fn a_calculation_counts_only_when_its_operands_have_a_source() {
    let kb = with_documents(Kb::new());
    let ask = |expression, answer| {
        Scripted::saying(Format::Ollama, [search(), call("calculate", json!({"expression": expression})), text(answer)])
            .ask(&kb, QUESTION)
    };
    assert_eq!(text_of(&ask("15 + 5", "Employees can have 20 days. [1]")), "Employees can have 20 days. [1]");
    assert_fell_back(&ask("90 + 9", "Employees get 99 days. [1]"), "the model");
}

#[test]
fn a_model_compares_two_documents_and_translates_its_reply() {
    let kb = with_documents(Kb::new());
    let read = |path: &str| ("file_read".to_owned(), json!({"path": path}));
    let comparison = "The two differ: travel caps hotels at 180 euros [2], and leave gives 15 days [1].";
    let server = Scripted::saying(
        Format::OpenAi,
        [Say::Calls(vec![read("docs/leave.md"), read("docs/travel.md")]), text(comparison)],
    );
    let reply = server.ask_in_session(&kb, "Compare leave.md and travel.md");
    assert_eq!(text_of(&reply), "The two differ: travel caps hotels at 180 euros [1], and leave gives 15 days [2].");
    assert_eq!([&reply["citations"][0]["path"], &reply["citations"][1]["path"]], ["docs/travel.md", "docs/leave.md"]);

    let translator = Scripted::new(Format::OpenAi, |prompt| {
        let number = prompt
            .last()
            .split("\" from=\"docs/travel.md")
            .next()
            .and_then(|before| before.rfind('[').map(|at| &before[at..]));
        text(&format!("酒店每晚最多一百八十欧元。{}", number.unwrap_or("[1]")))
    });
    let reply = translator.ask_in_session(&kb, "Say that in Chinese");
    assert_eq!(
        (text_of(&reply), &reply["citations"][0]["path"]),
        ("酒店每晚最多一百八十欧元。[1]", &json!("docs/travel.md"))
    );
}

#[test]
fn rejected_text_never_reaches_stdout() {
    let server = Scripted::saying(Format::Ollama, [search(), text("Employees get 27 days. [1]")]);
    let output = Output::of(&mut server.command(&with_documents(Kb::new()), &["ask", QUESTION]));
    assert!(output.stdout.replace("**", "").contains("15 days") && !output.stdout.contains("27"), "{}", output.stdout);
}

//! Figures against cells and arithmetic, claims that stay unverified, and the label of a written reply.

use serde_json::{Value, json};

use super::grounding::replies;
use super::scripted::{Format, Scripted, text};
use super::{ANSWER, QUESTION, chat, interventions, quick_kb, serving, text_of, with_documents, with_file};
use crate::support::{Kb, Output};

const RESULTS: &str = "\
# Results

(£ in millions, except per share)

| | 2025 | 2024 |
|---|---|---|
| Revenue | 1,377 | 1,225 |
| Operating profit | 248 | 196 |
| Dividend per share | 0.62 | 0.55 |
";
const REVENUE: &str = "What was the revenue in 2025?";

fn with_results(kb: Kb) -> Kb {
    with_file(kb, "results.md", RESULTS)
}

fn replies_to_revenue(kb: &Kb, said: &[&str]) -> Vec<Value> {
    replies(kb, &said.iter().map(|said| (REVENUE, *said)).collect::<Vec<_>>())
}

#[test]
fn a_cell_with_its_scale_and_what_follows_from_cells_are_supported() {
    let said = [
        "Revenue was £1,377 million in 2025. [1]",
        "Revenue was about £1.4 billion. [1]",
        "Revenue was £1,377m, up 12.4% from £1,225m in 2024. [1]",
        "Revenue rose by £152 million in 2025, to £1.38bn. [1]",
        "Revenue was £1,377 million. [1] The operating margin was 18.0%. [1]",
        "Revenue of £1,377 million was 5.6 times the operating profit of £248 million. [1]",
        "Revenue was £1,377 million, and the dividend per share rose by £0.07 to £0.62. [1]",
        "2025年收入为13.77亿英镑，增长12.4%。[1]",
    ];
    for kb in [quick_kb(), with_documents(Kb::new())].map(with_results) {
        for (reply, said) in replies_to_revenue(&kb, &said).iter().zip(said) {
            assert!(text_of(reply).starts_with(said) && interventions(reply).is_empty(), "{said}: {reply}");
        }
    }
}

#[test]
fn a_financial_year_that_ends_in_january_may_be_called_by_the_year_before() {
    let table =
        "# Shops\n\n| (In thousands) | January 31, 2026 | February 1, 2025 |\n|-|-|-|\n| Revenue | $9,140 | $8,020 |\n";
    let said = "Revenue was $9.1 million in fiscal 2025, and $8.0 million in fiscal 2024. [1]";
    let reply = replies_to_revenue(&with_file(quick_kb(), "shops.md", table), &[said]).remove(0);
    assert!(text_of(&reply).starts_with(said) && interventions(&reply).is_empty(), "{reply}");
}

#[test]
fn another_scale_year_row_or_currency_is_withheld() {
    let said = [
        "Revenue was £1,377 billion. [1]",
        "Revenue was £1,377. [1]",
        "Revenue was $1,377 million. [1]",
        "Revenue was £1,225 million. [1]",
        "Operating profit was £1,377 million in 2025. [1]",
        "Revenue went from £1,377m in 2024 to £1,225m in 2025. [1]",
        "Operating profit was £248 million. [1] Revenue was £1,500 million in 2025. [1]",
        "Revenue grew by 11.0% in 2025. [1]",
        "In 2025 revenue was £248 million, and operating profit was £1,377 million, a gap of £1,129 million. [1]",
    ];
    for (reply, said) in replies_to_revenue(&with_results(quick_kb()), &said).iter().zip(said) {
        assert_eq!(interventions(reply), ["grounding", "grounding", "fallback"], "{said}: {reply}");
    }
}

#[test]
fn a_claim_that_is_not_confirmed_after_one_repair_stays_and_is_marked_everywhere() {
    let kb = with_results(quick_kb());
    let model =
        Scripted::saying(Format::OpenAi, [text("Revenue was £1,377 million. [1] The **margin** was 23.7%. [1]")]);
    let marked = "Revenue was £1,377 million. [1] The **margin** was 23.7%. [1] (unverified)";
    let reply = model.ask(&kb, REVENUE);
    assert!(text_of(&reply).starts_with(marked), "{reply}");
    assert_eq!([&reply["evidence"], &reply["status"]], ["weak", "not_found"]);
    assert_eq!((interventions(&reply), model.prompts().len()), (vec!["grounding"], 2));
    let [claim] = &reply["unverified"].as_array().unwrap()[..] else { panic!("{reply}") };
    assert!(claim["text"] == "The margin was 23.7%." && claim["reason"].as_str().unwrap().contains("23.7%"), "{claim}");
    let flagged = reply["parts"][0]["spans"].as_array().unwrap().iter().filter(|span| span["is_unverified"] == true);
    assert_eq!(
        flagged.map(|span| span["text"].as_str().unwrap()).collect::<String>(),
        "The margin was 23.7%. [1] (unverified)"
    );

    assert!(Output::of(&mut model.command(&kb, &["ask", REVENUE])).stdout.starts_with(marked));
    assert!(chat(&serving(kb, &model).api, &[REVENUE]).starts_with(marked));
}

#[test]
fn a_change_in_the_wrong_direction_is_never_passed() {
    let said = ["Revenue fell by 12.4% to £1,377 million in 2025. [1]", "2025年收入为13.77亿英镑，下降12.4%。[1]"];
    for reply in replies_to_revenue(&with_results(with_documents(Kb::new())), &said) {
        assert_eq!(interventions(&reply).first(), Some(&"grounding"), "{reply}");
    }
}

#[test]
fn the_judge_reads_each_sentence_against_its_cited_text() {
    let (invented, denied) = ("Managers also get a company car. [1]", "Unused days cannot be carried over. [1]");
    let said = [invented, denied].map(|second| format!("{ANSWER} {second}"));
    let replies = replies(&with_documents(Kb::new()), &[(QUESTION, &said[0]), (QUESTION, &said[1])]);
    assert_eq!(replies[0]["unverified"][0]["text"], "Managers also get a company car.", "{}", replies[0]);
    assert_eq!(interventions(&replies[1]), ["grounding", "grounding", "fallback"], "{}", replies[1]);
}

#[test]
fn a_true_reply_that_does_not_answer_is_weak_however_sure_it_sounds() {
    let questions = [("Who approves a request for annual leave?", ANSWER), (QUESTION, ANSWER)];
    let replies = replies(&with_documents(Kb::new()), &questions);
    assert_eq!([&replies[0]["status"], &replies[0]["evidence"]], ["not_found", "weak"], "{}", replies[0]);
    assert_eq!(text_of(&replies[0]), format!("{ANSWER}\n\nThe cited text may not answer the question."));
    assert_eq!([&replies[1]["answer"], &replies[1]["evidence"]], [&json!(ANSWER), &json!("clear")]);
}

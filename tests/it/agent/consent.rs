//! A write runs only on a plain request.

use serde_json::{Value, json};

use super::{holdings, say, settled_in, text};
use crate::support::project_path;

/// What kb cannot take for a plain request, nor rule out.
const DOUBTFUL_ERASURE: &str = "Delete this conversation about penguins";

#[test]
fn messages_that_only_mention_a_write_make_none() {
    let kb = settled_in();
    let before = holdings(&kb);
    let mentions = project_path("tests/it/agent/mentions.txt");
    let output = kb.run(&["ask", "--session", "a", "--batch", mentions.to_str().unwrap()]);
    let answers: Vec<Value> = output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(answers.len(), 200);
    for answer in answers {
        let writes = ["add_reminder", "cancel_reminder", "remember", "undo"];
        let wrote = |call: &Value| call["ok"] == true && writes.iter().any(|name| call["name"] == *name);
        assert!(!answer["tool_calls"].as_array().unwrap().iter().any(wrote), "{answer}");
    }
    assert_eq!(holdings(&kb), before);
}

#[test]
fn a_question_gets_an_explanation_and_a_prohibition_changes_nothing() {
    let kb = settled_in();
    let before = holdings(&kb);
    for (message, reply) in [
        ("How do I delete this conversation?", "/forget"),
        ("怎么删除这个对话？", "忘掉这段对话"),
        ("How do I cancel a reminder?", "cancel reminder 2"),
        ("Can I delete reminders?", "cancel reminder 2"),
        ("How can I change my home city?", "forget my home city"),
        ("How do I add a document?", "kb ingest"),
        ("Did you cancel the rent reminder?", "pay the rent"),
        ("Don't forget this conversation", "changed nothing"),
        ("Don't cancel the rent reminder", "changed nothing"),
        ("Please make sure that you don't forget my name", "changed nothing"),
        ("不要取消提醒", "没有做任何改动"),
        ("Don't remind me at 5pm to go home", "changed nothing"),
        ("Cancel all my reminders except the rent one", "changed nothing"),
    ] {
        let answer = say(&kb, "a", message);
        assert!(answer["status"] == "answered" && text(&answer).contains(reply), "{message}: {answer}");
    }
    for question in
        ["I work in Spain. Is the gym paid for?", "I live in Spain. Is the gym paid for?", "我住在宁波，有班车吗？"]
    {
        assert_eq!(say(&kb, "a", question)["tool_calls"][0]["name"], "search_knowledge", "{question}");
    }
    assert_eq!(holdings(&kb), before);
}

#[test]
fn a_plain_request_is_not_asked_about() {
    let kb = settled_in();
    for request in [
        "Could you remind me at 4pm to ask Sam why he didn't call?",
        "Don't let me forget to lock up at 6pm",
        "I've paid it, so cancel the rent reminder",
        "能不能帮我取消牙医的提醒？",
        "别忘了晚上八点提醒我不要熬夜",
        "Can you forget my home city?",
        "我住在南京",
        "Cancel all my reminders",
    ] {
        let before = holdings(&kb);
        assert_eq!(say(&kb, "a", request)["status"], "answered", "{request}");
        assert_ne!(holdings(&kb), before, "{request}");
    }
}

#[test]
fn what_cannot_be_undone_is_asked_about_first() {
    let kb = settled_in();
    let before = holdings(&kb);
    for (request, reply) in [
        ("Forget everything", "Thanks"),
        ("Forget everything", "forget it"),
        ("Forget this conversation", "cancel it"),
        ("全部忘掉", "谢谢"),
        ("删除这个对话", "取消"),
    ] {
        assert_eq!(say(&kb, "a", request)["status"], "needs_input", "{request}");
        say(&kb, "a", reply);
        assert_eq!(holdings(&kb), before, "{request}, {reply}");
    }
    assert!(kb.ok(&["ask", "Forget everything"]).contains("only within a conversation"));
    assert_eq!(holdings(&kb), before);
    for (request, yes) in [
        ("Forget this conversation", "yes"),
        ("Can you delete this conversation?", "Yes, delete it"),
        ("删除这个对话", "好的，谢谢"),
        ("忘掉这段对话", "是"),
    ] {
        say(&kb, "a", "1 + 1");
        say(&kb, "a", request);
        say(&kb, "a", yes);
        assert_eq!(holdings(&kb)["first"], yes);
    }
}

#[test]
fn thanks_and_a_verb_that_goes_the_other_way_are_no_yes() {
    let kb = settled_in();
    let before = holdings(&kb);
    for reply in ["Thanks", "thank you!", "谢谢", "cancel it", "ok, cancel that", "取消"] {
        assert_eq!(say(&kb, "a", "I live in hope")["status"], "needs_input");
        let answer = say(&kb, "a", reply);
        assert_eq!(holdings(&kb), before, "{reply}: {answer}");
        assert!(["changed nothing", "没有做任何改动"].iter().any(|it| text(&answer).contains(it)), "{reply}: {answer}");
    }
    say(&kb, "a", "Don't remind me about the rent");
    assert!(text(&say(&kb, "a", "cancel it")).contains("Cancelled 1 reminder"));
}

#[test]
fn an_offer_expires_and_is_made_afresh_when_its_subject_has_changed() {
    let kb = settled_in();
    say(&kb, "a", "Forget everything");
    say(&kb, "b", "Call me Jo");
    assert_eq!(say(&kb, "a", "yes")["status"], "needs_input");
    let before = holdings(&kb)["preferences"].clone();
    assert_eq!(before["name"], "Jo");

    let kb = kb.with("KB_NOW", "2026-11-19T11:00:00+08:00");
    assert!(text(&say(&kb, "a", "yes")).contains("expired"));
    assert_eq!(holdings(&kb)["preferences"], before);
}

#[test]
fn in_doubt_the_change_is_shown_and_only_the_next_yes_makes_it() {
    let kb = settled_in();
    let before = holdings(&kb);
    for (doubtful, shown) in [
        ("Don't remind me about the rent", "Cancel reminder #1 Friday, 2026-11-20 at 15:00: pay the rent"),
        ("不用提醒我看牙医了", "取消提醒 #2"),
        ("I live in hope", "Remember your home city: hope"),
        (DOUBTFUL_ERASURE, "Erase this conversation"),
    ] {
        for replies in [&["no"][..], &["What is 2 + 2?", "yes"], &["Why would you?", "ok"]] {
            let offer = say(&kb, "a", doubtful);
            assert!(offer["status"] == "needs_input" && text(&offer).contains(shown), "{doubtful}: {offer}");
            replies.iter().for_each(|reply| drop(say(&kb, "a", reply)));
        }
    }
    assert_eq!(holdings(&kb), before);

    let offer = say(&kb, "a", "Don't remind me about the rent");
    assert_eq!(
        (&offer["tool_calls"][0]["name"], &offer["tool_calls"][0]["ok"]),
        (&json!("cancel_reminder"), &json!(false))
    );
    assert!(text(&say(&kb, "a", "Yes please")).contains("Cancelled 1 reminder"));
    say(&kb, "a", "不用提醒我看牙医了");
    say(&kb, "a", "好的");
    say(&kb, "a", DOUBTFUL_ERASURE);
    say(&kb, "a", "yes");
    assert_eq!(holdings(&kb), json!({"reminders": [], "preferences": {"home_city": "Bristol"}, "first": "yes"}));
}

#[test]
fn a_denial_or_a_question_is_no_answer_to_what_kb_asked() {
    let kb = settled_in();
    let before = holdings(&kb);
    for turns in [
        ["Cancel my reminder", "Don't cancel the rent one"],
        ["Cancel my reminder", "not the first one"],
        ["取消提醒", "不要取消第一个"],
        ["Remind me to pack", "not at 5pm"],
        ["Remind me to pack", "undo"],
    ] {
        assert_eq!(say(&kb, "a", turns[0])["status"], "needs_input");
        say(&kb, "a", turns[1]);
        assert_eq!(holdings(&kb), before, "{turns:?}");
    }
    for follow_up in ["Is it at 4pm instead?", "不改成四点"] {
        say(&kb, "a", "Remind me on Friday at 3pm to pay the rent");
        say(&kb, "a", follow_up);
        assert_eq!(holdings(&kb), before, "{follow_up}");
    }
}

#[test]
fn a_removal_that_spares_something_never_takes_what_it_spares() {
    let kb = settled_in();
    let before = holdings(&kb);
    for turns in [
        &["Cancel all but the rent reminder"][..],
        &["List my reminders", "Cancel all but the first one"],
        &["Cancel the reminders before 3pm"],
        &["Cancel all my reminders, but keep the rent one"],
        &["Cancel my reminder", "keep the first one"],
        &["取消提醒", "保留第一个"],
        &["Clear all my preferences but my city"],
        &["Forget this conversation", "sure?"],
    ] {
        let replies: Vec<_> = turns.iter().map(|turn| say(&kb, "a", turn)["answer"].clone()).collect();
        assert_eq!(holdings(&kb), before, "{turns:?}: {replies:?}");
        say(&kb, "a", "never mind");
    }
    say(&kb, "a", "Remind me at 5pm to leave work");
    assert!(text(&say(&kb, "a", "Cancel the reminder to leave work")).contains("Cancelled 1 reminder"));
}

use serde_json::json;

use super::{office, say, text};

#[test]
fn a_waiting_call_is_listed_and_only_its_own_session_completes_it() {
    let kb = office();
    let asked = say(&kb, "a", "Remind me to water the fern");
    assert_eq!(asked["status"], "needs_input");
    let waiting = &asked["tool_calls"][0];
    assert_eq!((&waiting["name"], &waiting["ok"]), (&json!("add_reminder"), &json!(false)));
    assert_eq!(waiting["arguments"], json!({"text": "water the fern"}));

    for other in [say(&kb, "b", "tomorrow 9am"), kb.json(&["ask", "tomorrow 9am"])] {
        assert!(!other.to_string().contains("fern"), "{other}");
    }
    let done = say(&kb, "a", "tomorrow 9am");
    assert_eq!(
        done["tool_calls"][0]["arguments"],
        json!({"text": "water the fern", "at": "2026-11-19T09:00:00+08:00"})
    );
}

#[test]
fn what_is_open_outlives_the_six_whole_turns() {
    let kb = office();
    say(&kb, "a", "Who maintains the espresso grinder?");
    say(&kb, "a", "Remind me to water the fern");
    for number in 1..=7 {
        say(&kb, "a", &format!("What is {number} * 11?"));
    }
    assert_eq!(say(&kb, "a", "How much context is left?")["tool_calls"][0]["result"]["history_messages"], 18);
    let recap = say(&kb, "a", "What have we talked about?");
    for line in ["Not answered: Who maintains the espresso grinder?", "Waiting for you: Remind me to water the fern"] {
        assert!(text(&recap).contains(line), "{}", text(&recap));
    }
    assert!(text(&say(&kb, "a", "5pm")).contains("water the fern"));
    assert!(!text(&say(&kb, "a", "What have we talked about?")).contains("Waiting"));
}

#[test]
fn the_message_limit_shortens_memory() {
    let kb = office().with("KB_AGENT__MAX_MESSAGES", "7");
    for _ in 0..4 {
        say(&kb, "a", "1 + 1");
    }
    assert_eq!(say(&kb, "a", "How much context is left?")["tool_calls"][0]["result"]["history_messages"], 6);
}

#[test]
fn what_is_forgotten_leaves_the_disk() {
    let kb = office();
    say(&kb, "a", "Remember that my locker is zanzibar");
    say(&kb, "a", "Remind me to visit zanzibar");
    assert!(text(&say(&kb, "a", "What do you remember about me?")).contains("zanzibar"));
    say(&kb, "a", "Forget everything");
    say(&kb, "a", "yes");

    assert!(!say(&kb, "a", "What do you remember about me?").to_string().contains("zanzibar"));
    assert!(!say(&kb, "a", "5pm").to_string().contains("zanzibar"));
    for file in std::fs::read_dir(kb.data_dir()).unwrap().filter_map(|entry| std::fs::read(entry.unwrap().path()).ok())
    {
        assert!(!String::from_utf8_lossy(&file).contains("zanzibar"));
    }
}

#[test]
fn a_follow_up_loses_no_reminder_that_was_not_meant() {
    let kb = office();
    let pending = || crate::server::served::texts(&kb.json(&["reminders"])["reminders"], "text");
    for words in ["Remind me tomorrow at 4pm to ring Sam", "Make it 4pm", "Cancel the Easter reminder"] {
        say(&kb, "a", words);
        assert_eq!(pending(), ["ring Sam"], "{words}");
    }
    say(&kb, "b", "Remind me tomorrow at 5pm to feed the cat");
    say(&kb, "b", "Cancel the first one");
    assert!(pending().contains(&"feed the cat".to_owned()));
}

#[test]
fn a_preference_is_stored_as_it_was_meant() {
    let kb = office();
    let stored = |words| say(&kb, words, words)["tool_calls"][0]["arguments"].clone();
    assert_ne!(stored("Remember that the conference is in Paris")["key"], "home_city");
    assert_eq!(stored("Remember that I am in Paris")["key"], "home_city");
    for words in [
        "Remember I prefer Celsius, not Fahrenheit",
        "Remember that I want not Fahrenheit but Celsius",
        "Remember that I do not want Fahrenheit",
        "Remember that no matter where I am I prefer Celsius",
        "Remember that I prefer Celsius, no need for Fahrenheit",
    ] {
        assert_eq!(stored(words)["value"], "celsius", "{words}");
    }
}

#[test]
fn a_repeated_refusal_is_still_one() {
    let kb = office();
    assert_eq!(say(&kb, "a", "Who maintains the espresso grinder?")["status"], "not_found");
    for words in
        ["What did you just say?", "Show me your previous reply", "Can you repeat that?", "你刚才的回答是什么？"]
    {
        let again = say(&kb, "a", words);
        assert_eq!((&again["status"], &again["tool_calls"]), (&json!("not_found"), &json!([])), "{words}");
    }
    for words in ["Try again later means what?", "What was the wifi password again?"] {
        assert_eq!(say(&kb, "a", words)["tool_calls"][0]["name"], "search_knowledge", "{words}");
    }
    assert_eq!(say(&kb, "a", "What is my name again?")["tool_calls"][0]["name"], "llm_config");
}

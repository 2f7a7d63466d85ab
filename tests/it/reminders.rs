//! Reminders: set in words, kept across restarts, and delivered once.

use std::fs::File;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::stand_in::{StandIn, json_reply};
use crate::support::{Kb, Running, wait_until};
use crate::tools::{ask, machine};

const THAT_EVENING: &str = "2026-11-18T20:00:00+08:00";

fn pending(kb: &Kb) -> Vec<String> {
    let listing = kb.json(&["reminders"]);
    let line = |each: &Value| format!("{} {}", each["at"].as_str().unwrap(), each["text"].as_str().unwrap());
    listing["reminders"].as_array().unwrap().iter().map(line).collect()
}

/// A command that goes on running, with all that it prints in the file `log`.
fn start(kb: &Kb, args: &[&str], log: &str) -> Running {
    let log = File::create(kb.path(log)).unwrap();
    Running(kb.command(args).stdin(Stdio::piped()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
}

fn printed(kb: &Kb, log: &str) -> String {
    std::fs::read_to_string(kb.path(log)).unwrap()
}

#[test]
fn the_time_stored_is_stated_and_follows_the_zone() {
    let kb = machine();
    ask(&kb, "add_reminder", "下周一下午三点半提醒我交周报").says(&["2026-11-23（星期一）15:30", "Asia/Shanghai"]);
    ask(&kb, "add_reminder", "Remind me in ten minutes to stretch").says(&["Wednesday, 2026-11-18 at 10:10"]);
    assert_eq!(pending(&kb), ["2026-11-18T10:10:00+08:00 stretch", "2026-11-23T15:30:00+08:00 交周报"]);
    assert_eq!(pending(&kb.with("TZ", "Europe/London"))[0], "2026-11-18T02:10:00+00:00 stretch");
}

#[test]
fn a_time_that_is_missing_past_or_unclear_stores_nothing() {
    let kb = machine();
    for (request, question) in [
        ("Remind me to stretch", "At what time"),
        ("Remind me today at 9am to stretch", "already passed"),
        ("Remind me on 3/4 at 9am to stretch", "Which day"),
        ("每天早上八点提醒我拉伸", "不能重复"),
        ("Remind me at 5pm", "What should I remind you of?"),
    ] {
        let asked = ask(&kb, "add_reminder", request);
        asked.says(&[question]);
        assert_eq!(asked.status, "needs_input");
    }
    let long = ask(&kb, "add_reminder", &format!("Remind me at 5pm to {}", "stretch ".repeat(50)));
    long.says(&["at most 300 characters"]);
    assert_eq!(pending(&kb), [""; 0]);
}

#[test]
fn a_time_that_comes_twice_is_asked_about() {
    let kb = machine().with("TZ", "America/New_York").with("KB_NOW", "2026-10-31T12:00:00-04:00");
    assert_eq!(
        kb.json(&["ask", "--session", "a", "Remind me tomorrow at 1:30am to swap the tape"])["status"],
        "needs_input"
    );
    kb.ok(&["ask", "--session", "a", "the second"]);
    assert_eq!(pending(&kb), ["2026-11-01T01:30:00-05:00 swap the tape"]);
}

#[test]
fn reminders_are_cancelled_by_number_words_or_time_and_never_on_a_likeness() {
    let kb = machine();
    for request in ["3pm to call Ana", "3pm to call Ana", "4pm to call Bo", "5pm to buy stamps", "6pm to lock up"] {
        kb.ok(&["ask", &format!("Remind me at {request}")]);
    }
    ask(&kb, "list_reminders", "What are my reminders?").says(&["4 reminders", "#1 ", "call Ana"]);
    assert_eq!(ask(&kb, "cancel_reminder", "Cancel the reminder to call Cy").status, "not_found");
    assert_eq!(ask(&kb, "cancel_reminder", "Cancel my reminder").status, "needs_input");
    assert_eq!(kb.run(&["reminders", "cancel", "9"]).code, 1);
    assert_eq!(pending(&kb).len(), 4);

    assert!(kb.ok(&["reminders", "cancel", "1"]).contains("call Ana"));
    ask(&kb, "cancel_reminder", "Delete the reminder about stamps").says(&["buy stamps"]);
    ask(&kb, "cancel_reminder", "取消下午四点的提醒").says(&["call Bo"]);
    assert_eq!(pending(&kb), ["2026-11-18T18:00:00+08:00 lock up"]);
    assert_eq!(ask(&kb, "cancel_reminder", "Clear all my reminders").arguments, json!({"text": "all"}));
    assert!(!kb.with("KB_NOW", THAT_EVENING).run(&["ask", "hello"]).stderr.contains("Reminder"));
}

#[test]
fn a_missed_reminder_comes_at_the_next_start_marked_late_and_as_plain_text() {
    let kb = machine();
    kb.ok(&["ask", "Remind me at 5pm to water the \u{1b}[31mfern"]);
    assert!(!kb.run(&["ask", "hello"]).stderr.contains("fern"));

    let kb = kb.with("KB_NOW", THAT_EVENING);
    assert!(kb.ok(&["reminders"]).contains("(overdue)"));
    let next = kb.run(&["ask", "--json", "hello"]);
    assert_eq!(next.json()["status"], "answered");
    assert_eq!(next.stderr, "Reminder (late, was due Wednesday, 2026-11-18 at 17:00): water the \u{FFFD}[31mfern\n");
    assert!(!kb.run(&["ask", "hello"]).stderr.contains("fern"));
}

#[test]
fn running_processes_deliver_each_reminder_once() {
    const REMINDERS: usize = 12;
    let webhook = StandIn::new(|_, _| json_reply(200, json!({})));
    let kb = machine().with("KB_NOW", THAT_EVENING).with("KB_TOOLS__REMINDER_WEBHOOK_URL", &webhook.url);
    let serve = ["serve", "--listen", "127.0.0.1:0"];
    let _running = [start(&kb, &["chat"], "a.log"), start(&kb, &["chat"], "b.log"), start(&kb, &serve, "c.log")];
    wait_until("the server listens", || printed(&kb, "c.log").contains("Serving at"));

    // To the running processes, whose clocks stand at 20:00, each is due as soon as it is stored.
    let kb = kb.with("KB_NOW", "2026-11-18T10:00:00+08:00");
    kb.write(
        "requests.txt",
        (0..REMINDERS).map(|n| format!("Remind me at 8pm to feed goat{n}x\n")).collect::<String>(),
    );
    kb.ok(&["ask", "--batch", "requests.txt"]);
    wait_until("all are delivered", || webhook.seen().len() >= REMINDERS);

    let announced = ["a.log", "b.log", "c.log"].map(|log| printed(&kb, log)).concat();
    let posted: String = webhook.seen().iter().map(|request| request.body.clone()).collect();
    for text in (0..REMINDERS).map(|n| format!("goat{n}x")) {
        assert_eq!((announced.matches(&text).count(), posted.matches(&text).count()), (1, 1), "{text} in {announced}");
    }
    assert!(!announced.contains("late,"), "{announced}");

    let server = printed(&kb, "c.log");
    let url = server.lines().find_map(|line| line.strip_prefix("Serving at ")).unwrap();
    let client = crate::support::http_client();
    let polled: Value = client.get(format!("{url}/v1/reminders?after=10")).send().unwrap().json().unwrap();
    assert_eq!((&polled["reminders"], polled["due"].as_array().unwrap().len()), (&json!([]), REMINDERS - 10));
}

#[test]
fn a_failing_webhook_is_tried_three_times_and_costs_no_reminder() {
    let webhook = StandIn::new(|_, _| json_reply(500, json!({})));
    let kb = machine().with("KB_TOOLS__REMINDER_WEBHOOK_URL", &format!("{}/hook/s3cret", webhook.url));
    kb.ok(&["ask", "Remind me at 5pm to say \"hi\""]);
    let log = kb.with("KB_NOW", THAT_EVENING).run(&["ask", "hello"]).stderr;
    assert!(
        log.contains("say \"hi\"") && log.contains("did not reach the webhook") && !log.contains("s3cret"),
        "{log}"
    );
    assert_eq!(webhook.seen().len(), 3);
    assert_eq!(
        serde_json::from_str::<Value>(&webhook.seen()[0].body).unwrap(),
        json!({"owner": "local", "id": 1, "text": "say \"hi\"", "at": "2026-11-18T17:00:00+08:00", "late": true, "delivery": 1})
    );
}

#[test]
fn a_length_of_time_outlasts_a_question_and_can_be_changed() {
    for (turns, expected) in [
        (&["Remind me in 30 minutes", "to call Bob"][..], "10:30:00+08:00 call Bob"),
        (&["Remind me in 30 minutes", "Make it 10 minutes", "call Bob"], "10:10:00+08:00 call Bob"),
        (&["Remind me in 30 minutes to call Bob", "Make it 10 minutes"], "10:10:00+08:00 call Bob"),
        (&["Remind me at 3pm to call Bob", "Actually, make that an hour"], "11:00:00+08:00 call Bob"),
        (&["30分钟后提醒我", "打电话", "改成10分钟", "是"], "10:10:00+08:00 打电话"),
    ] {
        let kb = machine();
        let said: Vec<_> = turns.iter().map(|turn| kb.ok(&["ask", "--session", "s", turn])).collect();
        assert_eq!(pending(&kb), [format!("2026-11-18T{expected}")], "{said:?}");
    }
}

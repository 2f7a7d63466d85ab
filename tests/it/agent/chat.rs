use super::office;
use crate::support::{Kb, Output};

fn chat(kb: &Kb, flags: &[&str], typed: &str) -> Output {
    let input = std::fs::File::open(kb.write("typed.txt", typed)).unwrap();
    let output = Output::of(kb.command(&[&["chat"], flags].concat()).stdin(input));
    assert_eq!(output.code, 0, "{}", output.stderr);
    output
}

#[test]
fn a_resumed_chat_completes_the_waiting_call_and_opens_the_last_citation() {
    let kb = office();
    chat(&kb, &[], "When is the bicycle shed locked?\nRemind me to fetch my bicycle\n");
    let output = chat(&kb, &["--resume"], "8pm\n/open 1\n/open 9\n/nonsense\n/quit\nWhat is 6 * 7?\n");
    assert!(output.stderr.contains("after turn 2"), "{}", output.stderr);
    assert!(output.stdout.contains("20:00") && output.stdout.contains("fetch my bicycle"), "{}", output.stdout);
    assert!(output.stdout.contains("▌ The bicycle shed is locked at 21:00."), "{}", output.stdout);
    assert!(
        output.stderr.contains("/open takes a number") && output.stderr.contains("/nonsense is not a command"),
        "{}",
        output.stderr
    );
    assert!(!output.stdout.contains("42"));
}

#[test]
fn a_chat_delivers_a_missed_reminder_once() {
    let kb = office();
    chat(&kb, &[], "Remind me in ten minutes to stretch\n");
    let kb = kb.with("KB_NOW", "2026-11-18T12:00:00+08:00");
    assert!(chat(&kb, &[], "").stderr.contains("stretch"));
    assert!(!chat(&kb, &[], "").stderr.contains("stretch"));
}

#[test]
fn conversations_can_be_listed_left_and_erased() {
    let kb = office();
    let output = chat(&kb, &["--session", "sums"], "6 * 7\n/new\nhello\n/forget\n/sessions\n/resume sums\nplus 8\n");
    assert!(output.stderr.contains("sums    1 turns  6 * 7") && !output.stderr.contains("hello"), "{}", output.stderr);
    assert!(output.stdout.contains("50"), "{}", output.stdout);
}

use serde_json::Value;

use super::office;

fn lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_line_gets_a_line_and_failed_ones_can_run_again_alone() {
    let kb = office().with("KB_AGENT__MAX_QUESTION_CHARS", "20");
    kb.write("questions.txt", "2 + 2\n\nHow many spaces does the car park have?\n现在几点");
    let first = kb.run(&["ask", "--batch", "questions.txt"]);
    let answers = lines(&first.stdout);
    let shown: Vec<_> = answers
        .iter()
        .map(|line| (line["line"].as_u64().unwrap(), line["status"].as_str().unwrap(), line["error"].is_null()))
        .collect();
    assert_eq!(shown, [(1, "answered", true), (2, "failed", false), (3, "failed", false), (4, "answered", true)]);
    assert!(answers.iter().all(|line| line["ms"].is_u64() && line["question"].is_string()));
    assert_eq!(first.code, 1);

    kb.write("answers.jsonl", first.stdout);
    let kb = kb.with("KB_AGENT__MAX_QUESTION_CHARS", "100");
    let again = lines(&kb.run(&["ask", "--batch", "answers.jsonl", "--failed"]).stdout);
    assert_eq!(again.iter().map(|line| &line["line"]).collect::<Vec<_>>(), [2, 3]);
    assert!(super::text(&again[1]).contains("14 spaces"));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let kb = office();
    let text = "现在几点了？请告诉我现在的时间\r\n三加五等于几\r\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{FEFF}{text}").into_bytes(), utf16, encoding_rs::GBK.encode(text).0.into_owned()] {
        kb.write("questions.txt", bytes);
        let answers = lines(&kb.ok(&["ask", "--batch", "questions.txt"]));
        assert_eq!(
            answers.iter().map(|line| line["question"].as_str().unwrap()).collect::<Vec<_>>(),
            text.lines().collect::<Vec<_>>()
        );
    }
}

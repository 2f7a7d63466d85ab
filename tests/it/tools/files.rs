use serde_json::json;

use super::{Asked, ask, machine};
use crate::support::Kb;

const PRIVATE: &str = "the combination is 7731";

fn with_work_folder() -> Kb {
    let kb = machine();
    kb.write("folder/notes/todo.txt", "Mend the roof.\n");
    let folder = kb.path("folder");
    kb.with("KB_TOOLS__WORK_DIR", folder.to_str().unwrap())
}

#[track_caller]
fn read(kb: &Kb, path: &str) -> Asked {
    ask(kb, "file_read", &format!("Read the file \"{path}\""))
}

#[track_caller]
fn assert_refused(kb: &Kb, path: &str, cause: &str) {
    let asked = read(kb, path);
    asked.says(&[cause]);
    assert_eq!(asked.result["error"]["kind"], "refused", "{path}");
    assert!(!asked.printed.contains(PRIVATE), "{path}");
}

#[test]
fn an_ingested_document_is_read_a_stretch_at_a_time_without_its_file() {
    let kb = machine();
    let file = kb.write("docs/list.txt", (1..=100).map(|number| format!("item {number}\n")).collect::<String>());
    kb.ok(&["ingest", "docs"]);
    std::fs::remove_file(file).unwrap();

    let start = read(&kb, "list.txt").result;
    assert_eq!((&start["lines"], &start["next_line"]), (&json!([1, 80]), &json!(81)));
    let end = ask(&kb, "file_read", "Read list.txt from line 99").result;
    assert_eq!((&end["text"], &end["next_line"]), (&json!("item 99\nitem 100"), &json!(null)));
    ask(&kb, "file_read", "Read list.txt from line 500").says(&["ends at line 100"]);
}

#[test]
fn a_name_that_two_documents_share_is_asked_about() {
    let kb = machine();
    kb.write("docs/north/rota.md", "Ana opens.");
    kb.write("docs/south/rota.md", "Bo opens.");
    kb.ok(&["ingest", "docs"]);
    let say = |words| kb.json(&["ask", "--session", "a", words]);
    assert_eq!(say("Open rota.md")["status"], "needs_input");
    assert_eq!(say("south/rota.md")["citations"][0]["text"], "Bo opens.");
}

#[test]
fn without_a_work_folder_no_other_file_is_read() {
    let kb = machine();
    kb.write("safe.txt", PRIVATE);
    let asked = read(&kb, "safe.txt");
    asked.says(&["tools.work_dir"]);
    assert!(asked.status == "not_found" && !asked.printed.contains(PRIVATE));
}

#[test]
fn a_text_file_in_the_work_folder_reads_the_same_however_it_was_saved() {
    let kb = with_work_folder();
    for path in ["notes/todo.txt", "./notes/todo.txt", kb.path("folder/notes/todo.txt").to_str().unwrap()] {
        assert_eq!(read(&kb, path).result["text"], "Mend the roof.");
    }
    let text = "明天上午十点在三楼会议室开会。\r\n请带上预算表。\r\n";
    let utf16: Vec<u8> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{FEFF}{text}").into_bytes(), utf16, encoding_rs::GBK.encode(text).0.into_owned()] {
        kb.write("folder/会议 通知.txt", bytes);
        assert_eq!(read(&kb, "会议 通知.txt").result["text"], text.replace('\r', "").trim_end());
    }
    assert_eq!(read(&kb, "notes/missing.txt").status, "not_found");
}

#[test]
fn no_path_leaves_the_work_folder() {
    let kb = with_work_folder();
    let outside = kb.write("folder-next-door/safe.txt", PRIVATE);
    let through = kb.path("folder/../folder-next-door/safe.txt");
    for path in [
        "../folder-next-door/safe.txt",
        "notes/../../folder-next-door/safe.txt",
        outside.to_str().unwrap(),
        through.to_str().unwrap(),
    ] {
        assert_refused(&kb, path, "outside the work folder");
    }
}

#[cfg(unix)]
#[test]
fn a_link_shows_nothing_that_its_target_would_not() {
    let kb = with_work_folder();
    let outside = kb.write("elsewhere/safe.txt", PRIVATE);
    kb.write("folder/.env", PRIVATE);
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, kb.path("folder").join(name)).unwrap();
    link(outside.to_str().unwrap(), "absolute.txt");
    link("../elsewhere", "door");
    link(".env", "plain.txt");
    link("notes/todo.txt", "shortcut.txt");

    assert_refused(&kb, "absolute.txt", "outside the work folder");
    assert_refused(&kb, "door/safe.txt", "outside the work folder");
    assert_refused(&kb, "plain.txt", "hidden and ignored");
    read(&kb, "shortcut.txt").says(&["Mend the roof."]);
}

#[test]
fn hidden_and_ignored_files_stay_unread() {
    let kb = with_work_folder();
    kb.write("folder/.gitignore", "*.key\nbuild/\n");
    kb.write("folder/notes/.kbignore", "diary.txt\n");
    for path in [".env", ".config/token.txt", "notes/door.key", "build/deep/out.txt", "notes/diary.txt"] {
        kb.write(&format!("folder/{path}"), PRIVATE);
        assert_refused(&kb, path, "hidden and ignored");
    }
}

#[test]
fn what_is_not_text_or_too_large_is_refused_and_a_long_line_is_cut() {
    let kb = with_work_folder();
    kb.write("folder/photo.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    kb.write("folder/huge.log", vec![b'a'; (8 << 20) + 1]);
    kb.write("folder/line.txt", "文".repeat(50_000));
    assert_refused(&kb, "photo.png", "not a text file");
    assert_refused(&kb, "notes", "not a text file");
    assert_refused(&kb, "huge.log", "larger than 8 MB");
    let line = read(&kb, "line.txt").result;
    assert_eq!((line["text"].as_str().unwrap().len(), &line["cut"]), (12_000, &json!(true)));
}

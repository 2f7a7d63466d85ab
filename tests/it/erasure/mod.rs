//! After a removal or an erasure, the text is in no file of the data folder.

mod background;
mod copies;
mod history;
mod users;

use std::fs;

use regex::bytes::Regex;

use crate::support::{Kb, wait_until};

const VAULT: &str = "# Vault\n\nThe password of the vault is quokka, and it changes every spring.\n";
const VAULT_QUESTION: &str = "What is the password of the vault?";
const NOTICE: &str = "source has been removed";

/// The files in the data folder in which `pattern` matches, with every git object unpacked.
pub fn files_holding(kb: &Kb, pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let bytes = |entry: &ignore::DirEntry| match entry.path().parent() {
        Some(repository) if entry.file_name() == "objects" => {
            let mut git = kb.program("git", &["cat-file", "--batch-all-objects", "--batch"]);
            let output = git.env("GIT_DIR", repository).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            output.stdout
        }
        _ => fs::read(entry.path()).unwrap_or_default(),
    };
    let entries = ignore::WalkBuilder::new(kb.data_dir()).standard_filters(false).build().flatten();
    entries.filter(|entry| pattern.is_match(&bytes(entry))).map(|entry| entry.path().display().to_string()).collect()
}

/// Checks that `word` is in the data folder, and that `erase` leaves it nowhere.
#[track_caller]
fn assert_erased_by<T>(kb: &Kb, word: &str, erase: impl FnOnce() -> T) -> T {
    let pattern = format!("(?i){word}");
    assert!(!files_holding(kb, &pattern).is_empty(), "{word} was never stored");
    let outcome = erase();
    assert_eq!(files_holding(kb, &pattern), [""; 0], "{word}");
    outcome
}

/// Looks at the database itself, since any command would go on with the work.
fn wait_for_the_background(kb: &Kb) {
    wait_until("the erasure is finished", || {
        let database = rusqlite::Connection::open(kb.data_dir().join("kb.sqlite")).unwrap();
        !database.prepare("SELECT 1 FROM erasure_work").unwrap().exists([]).unwrap()
    });
}

fn bytes_pattern(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!(r"(?-u:\x{byte:02x})")).collect()
}

/// Matches the number that stands for a word in the index and the term statistics, in either order of bytes.
fn keyword_pattern(word: &str) -> String {
    let hash = word.bytes().fold(0x811C_9DC5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{}|{}", bytes_pattern(&hash.to_le_bytes()), bytes_pattern(&hash.to_be_bytes()))
}

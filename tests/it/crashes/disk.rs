//! A disk that really is full: a small memory file system, mounted where only the command sees it.

use std::process::Command;

use super::Seesaw;
use crate::support::{Kb, Output};

/// Copies the data folder to the small disk, leaves `$1` kilobytes free, runs the rest, and copies the folder back.
const ON_A_SMALL_DISK: &str = r#"
    set -e
    mkdir -p "$HOME/disk"
    mount -t tmpfs -o size=1g none "$HOME/disk"
    cp -a "$KB_DATA_DIR" "$HOME/disk/data"
    mount -o remount,size=$(( $(df -k --output=used "$HOME/disk" | tail -1) + $1 ))k "$HOME/disk"
    shift
    "$@" --data-dir "$HOME/disk/data" || status=$?
    rm -r "$KB_DATA_DIR"
    cp -a "$HOME/disk/data" "$KB_DATA_DIR"
    exit ${status:-0}
"#;

fn in_own_namespace() -> Command {
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount"]);
    command
}

fn ingest_with_room(kb: &Kb, kilobytes: u32) -> Output {
    let ingest = kb.command(&["ingest"]);
    let mut command = in_own_namespace();
    command.args(["sh", "-c", ON_A_SMALL_DISK, "sh", &kilobytes.to_string()]);
    command.arg(ingest.get_program()).args(ingest.get_args());
    for (name, value) in ingest.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Output::of(&mut command)
}

#[test]
fn a_full_disk_gives_a_clear_error_and_loses_nothing() {
    if !in_own_namespace().arg("true").status().is_ok_and(|status| status.success()) {
        assert!(std::env::var_os("CI").is_none(), "this test needs `unshare` and user namespaces");
        return eprintln!("skipped: this machine allows no user namespaces");
    }
    let mut seesaw = Seesaw::new();
    seesaw.kb.ok(&["ingest", "docs"]);
    // Too little to open the database, to commit to it, and to write the index.
    for kilobytes in [0, 64, 20_000] {
        seesaw.tip();
        let output = ingest_with_room(&seesaw.kb, kilobytes);
        assert!(output.code == 1 && output.stderr.contains("space"), "{kilobytes} KB free: {}", output.stderr);
        assert_eq!(seesaw.kb.json(&["status"])["documents"], 16);
        seesaw.assert_recovers(&format!("a disk with {kilobytes} KB free"));
    }
}

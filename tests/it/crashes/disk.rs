//! A disk that really is full: a small memory file system, mounted where only the command sees it.
//! These tests need `unshare` and user namespaces.

use std::process::Command;

use super::Seesaw;
use crate::support::{Kb, Output};
use crate::sync::{listed, with_docs};

/// Copies the data folder to the small disk, leaves `$1` kilobytes free, runs the rest, and copies the folder back.
const ON_A_SMALL_DISK: &str = r#"
    set -e
    mkdir -p "$HOME/disk"
    mount -t tmpfs -o size=1g none "$HOME/disk"
    cp -a "$KB_DATA_DIR" "$HOME/disk/data"
    mount -o remount,size=$(( $(df -k --output=used "$HOME/disk" | tail -1) + $1 ))k "$HOME/disk"
    shift
    KB_DATA_DIR="$HOME/disk/data" "$@" || status=$?
    rm -r "$KB_DATA_DIR"
    cp -a "$HOME/disk/data" "$KB_DATA_DIR"
    exit ${status:-0}
"#;

/// Runs a shell script, in which `$0` is kb.
fn with_room(kb: &Kb, kilobytes: u32, script: &str) -> Output {
    let usual = kb.command(&["status"]);
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", ON_A_SMALL_DISK, "sh", &kilobytes.to_string()]);
    command.args(["sh", "-ec", script]).arg(usual.get_program()).current_dir(kb.path(""));
    for (name, value) in usual.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Output::of(&mut command)
}

#[test]
fn a_full_disk_gives_a_clear_error_and_loses_nothing() {
    let mut seesaw = Seesaw::new();
    seesaw.kb.ok(&["ingest", "docs"]);
    // Too little to open the database, to commit to it, and to write the index.
    for kilobytes in [0, 64, 20_000] {
        seesaw.tip();
        let output = with_room(&seesaw.kb, kilobytes, "$0 ingest");
        assert!(output.code == 1 && output.stderr.contains("space"), "{kilobytes} KB free: {}", output.stderr);
        assert_eq!(seesaw.kb.json(&["status"])["documents"], 16);
        seesaw.assert_recovers(&format!("a disk with {kilobytes} KB free"));
    }
}

#[test]
fn removing_and_searching_work_on_a_nearly_full_disk() {
    let kb = with_docs(Kb::new());
    let output =
        with_room(&kb, 45_000, "$0 remove docs/travel.md; $0 search 'hotel leave'; $0 ask 'Does leave carry over?'");
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert!(
        output.stdout.starts_with("Removed 1 document") && output.stdout.contains("five unused"),
        "{}",
        output.stdout
    );
    assert!(!output.stdout.contains("travel.md"), "{}", output.stdout);
    assert_eq!(listed(&kb), ["docs/hr/leave.md"]);
}

#[test]
fn a_server_says_that_its_disk_is_full() {
    let script = r#"
        $0 serve --listen 127.0.0.1:0 >address & trap "kill $!; wait" EXIT
        until grep -q http address; do sleep 0.1; done
        call() { path=$1; shift; curl --silent --noproxy '*' --write-out ' %{http_code}\n' "$@" "$(grep -o 'http://[0-9.:]*' address)$path"; }
        call /ready
        call '/v1/documents?name=a.md' --data-binary Otters.
        call /v1/search --header 'content-type: application/json' --data '{"query": "hotel"}'
    "#;
    let output = with_room(&with_docs(Kb::without_models()), 45_000, script);
    let expected = [("disk is full", "503"), ("disk is full", "503"), ("180 euros", "200")];
    assert_eq!(output.stdout.lines().count(), 3, "{}{}", output.stdout, output.stderr);
    for (line, (words, status)) in output.stdout.lines().zip(expected) {
        assert!(line.contains(words) && line.ends_with(status), "{line}");
    }
}

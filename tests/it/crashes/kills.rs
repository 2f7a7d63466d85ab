//! Signals, sent to the real process.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process};

use super::Seesaw;
use crate::support::{Kb, wait_until};
use crate::sync::dice::Dice;
use crate::sync::{found, start};

const KILLS: usize = 20;

#[test]
fn after_a_kill_at_any_moment_the_next_run_equals_a_fresh_build() {
    let (mut seesaw, mut dice) = (Seesaw::new(), Dice::seeded(5));
    let started = Instant::now();
    seesaw.kb.ok(&["ingest", "docs"]);
    let (mut whole_run, mut kills) = (started.elapsed(), 0);
    while kills < KILLS {
        seesaw.tip();
        if dice.below(4) == 0 {
            fs::remove_dir_all(seesaw.kb.data_dir()).unwrap();
        }
        let delay = whole_run * dice.below(1000) as u32 / 1000;
        let mut ingest = start(&seesaw.kb, &["ingest", "docs"]);
        std::thread::sleep(delay);
        ingest.0.kill().unwrap();
        if ingest.0.wait().unwrap().signal().is_none() {
            whole_run = whole_run * 4 / 5;
            continue;
        }
        kills += 1;
        seesaw.assert_recovers(&format!("kill {kills}, at {delay:?}"));
    }
}

/// The passages that have no vector, and all of them.
fn progress(kb: &Kb) -> (u64, u64) {
    let status = kb.json(&["status"]);
    (status["waiting_for_vectors"].as_u64().unwrap(), status["passages"].as_u64().unwrap())
}

#[test]
fn an_interrupted_ingest_is_searchable_and_repeats_no_embedding() {
    let kb = Kb::new();
    kb.write("docs/long.md", Dice::seeded(6).sections(900));
    let mut left = 900;
    for signal in [Signal::INT, Signal::KILL] {
        let mut ingest = start(&kb, &["ingest", "docs"]);
        wait_until("more is embedded", || matches!(progress(&kb), (waiting, 900) if waiting < left));
        kill_process(Pid::from_child(&ingest.0), signal).unwrap();
        assert!(!ingest.0.wait().unwrap().success());
        left = progress(&kb).0;
        assert!(left > 0 && !found(&kb, "harbour").is_empty());
    }
    assert_eq!(kb.json(&["ingest"])["embedded"], left);
    assert_eq!(progress(&kb), (0, 900));
}

//! Whatever has happened to the files, the collection equals a fresh build of them.

use std::collections::BTreeMap;
use std::fs;

use super::dice::Dice;
use super::holdings::Holdings;
use super::{counts, rename, start};
use crate::support::Kb;

const SEEDS: [u64; 2] = [1, 2];
const ROUNDS: usize = 6;
const FOLDERS: [&str; 4] = ["docs", "docs/a", "docs/a/deep", "docs/b"];

/// What each file should hold, and the same on disk.
struct Files<'a> {
    kb: &'a Kb,
    dice: Dice,
    texts: BTreeMap<String, String>,
}

impl Files<'_> {
    fn any_path(&mut self) -> String {
        format!("{}/{}.{}", self.dice.pick(&FOLDERS), self.dice.word(), self.dice.pick(&["md", "md", "txt"]))
    }

    fn write(&mut self, path: String, text: String) {
        self.kb.write(&path, &text);
        self.texts.insert(path, text);
    }

    fn add(&mut self) {
        let (path, sections) = (self.any_path(), 1 + self.dice.below(12));
        let text = self.dice.sections(sections);
        self.write(path, text);
    }

    fn change(&mut self) {
        let held: Vec<_> = self.texts.clone().into_iter().collect();
        let ((path, text), (other, other_text)) = (self.dice.pick(&held), self.dice.pick(&held));
        let new_path = self.any_path();
        match self.dice.below(8) {
            0 => self.write(new_path, text),
            1 => {
                let edited = text.replacen("The", &format!("The {}", self.dice.word()), 1);
                self.write(path, edited);
            }
            2 => {
                let longer = self.dice.sections(2) + &text;
                self.write(path, longer);
            }
            3 => {
                self.write(path, other_text);
                self.write(other, text);
            }
            4 => {
                rename(self.kb, &path, &new_path);
                self.texts.remove(&path);
                self.texts.insert(new_path, text);
            }
            5 | 6 if held.len() > 2 => {
                fs::remove_file(self.kb.path(&path)).unwrap();
                self.texts.remove(&path);
            }
            _ => self.add(),
        }
    }

    fn counts_since(&self, before: &BTreeMap<String, String>) -> [u64; 4] {
        let kept = self.texts.keys().filter(|path| before.contains_key(*path)).count();
        let same = self.texts.iter().filter(|(path, text)| before.get(*path) == Some(text)).count();
        [self.texts.len() - kept, kept - same, before.len() - kept, same].map(|count| count as u64)
    }
}

#[test]
fn any_history_equals_a_fresh_build() {
    for seed in SEEDS {
        let kb = Kb::new();
        let mut files = Files { kb: &kb, dice: Dice::seeded(seed), texts: BTreeMap::new() };
        (0..12).for_each(|_| files.add());
        kb.ok(&["ingest", "docs"]);
        let mut server = None;
        for round in 0..ROUNDS {
            // Every command opens the index anew, unless a server holds it.
            if files.dice.below(2) == 0 && server.take().is_none() {
                server = Some(start(&kb, &["serve", "--listen", "127.0.0.1:0"]));
            }
            for _ in 0..2 {
                let before = files.texts.clone();
                (0..=files.dice.below(5)).for_each(|_| files.change());
                assert_eq!(counts(&kb.json(&["ingest"])), files.counts_since(&before), "seed {seed}, round {round}");
            }
            Holdings::of(&kb).assert_equals(&Holdings::fresh(&kb), &format!("round {round} of seed {seed}"));
        }
    }
}

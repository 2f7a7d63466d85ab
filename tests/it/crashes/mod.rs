//! Whatever stops an ingest or harms the index, the next run ends as a fresh build would.

mod commits;
mod company;
#[cfg(target_os = "linux")]
mod disk;
mod index;
#[cfg(unix)]
mod kills;
#[cfg(unix)]
mod stalls;

use std::fs;

use crate::support::Kb;
use crate::sync::dice::Dice;
use crate::sync::holdings::Holdings;

/// A folder with two versions. Going from either to the other adds, edits, renames, deletes and skips files.
struct Seesaw {
    kb: Kb,
    version: usize,
    fresh: Vec<Holdings>,
}

impl Seesaw {
    /// Nothing is ingested yet.
    fn new() -> Self {
        let mut seesaw = Self { kb: Kb::new(), version: 1, fresh: Vec::new() };
        for _ in 0..2 {
            seesaw.tip();
            seesaw.fresh.push(Holdings::fresh(&seesaw.kb));
        }
        seesaw
    }

    /// Changes the files to the other version.
    fn tip(&mut self) {
        self.version = 1 - self.version;
        let (mut shared, mut own) = (Dice::seeded(7), Dice::seeded(8 + self.version as u64));
        let _ = fs::remove_dir_all(self.kb.path("docs"));
        for number in 0..4 {
            let (kb, version) = (&self.kb, self.version);
            kb.write(&format!("docs/same{number}.md"), shared.sections(3));
            kb.write(&format!("docs/edited{number}.md"), shared.sections(2) + &own.sections(2));
            kb.write(&format!("docs/moved{version}/{number}.md"), shared.sections(2));
            kb.write(&format!("docs/only{version}/{number}.md"), own.sections(3));
        }
        self.kb.write(&format!("docs/map{}.dwg", self.version), "x");
    }

    /// Checks the collection against a fresh build of the files as they are.
    #[track_caller]
    fn assert_fresh(&self, after: &str) {
        Holdings::of(&self.kb).assert_equals(&self.fresh[self.version], after);
    }

    #[track_caller]
    fn assert_recovers(&self, after: &str) {
        self.kb.ok(&["ingest", "docs"]);
        self.assert_fresh(after);
    }
}

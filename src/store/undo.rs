//! Undoes each owner's last change to reminders and preferences.

use super::change::{Change, UndoStep};
use super::reminders::{self, StoredReminder};
use super::{Json, Store, erasure, preferences, rows};
use crate::error::Result;

/// One write that was taken back.
pub enum Reversed {
    Removed(StoredReminder),
    Restored(StoredReminder),
    Preference { key: String, value: Option<String> },
}

impl Store {
    /// Takes back the owner's last change, once. A reminder that has rung since is left as it is.
    pub fn undo(&self, owner: &str) -> Result<Vec<Reversed>> {
        self.write(|tx| {
            let select = "SELECT reversal FROM reversals WHERE owner = ?1 ORDER BY id DESC";
            let mut reversed = Vec::new();
            for Json(reversal) in rows(tx, select, [owner], |row| row.get(0))? {
                reversed.extend(match reversal {
                    UndoStep::RemoveReminder { id } => reminders::remove(tx, owner, id)?.map(Reversed::Removed),
                    UndoStep::RestoreReminder { id, text, due_at } => {
                        Some(Reversed::Restored(reminders::restore(tx, owner, id, &text, due_at)?))
                    }
                    UndoStep::ResetPreference { key, value } => {
                        preferences::put(tx, owner, &key, value.as_deref())?;
                        Some(Reversed::Preference { key, value })
                    }
                });
            }
            tx.execute("DELETE FROM reversals WHERE owner = ?1", [owner])?;
            Ok(reversed)
        })
    }

    /// Makes the owner's last change final, so that nothing is left of what it erased.
    pub fn forget_last_change(&self, owner: &str) -> Result<()> {
        self.write(|tx| Change::by(owner).make_others_final(tx).and_then(|()| erasure::queue_rewrite(tx)))?;
        self.vacuum_if_quick()
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn write(store: &Store, change: &Change, (kind, which): (u8, u8)) {
        let (name, value) = (format!("n{}", which % 2), which.to_string());
        match kind {
            0 => drop(store.add_reminder(change, &name, Timestamp::from_second(which.into()).unwrap()).unwrap()),
            1 => drop(store.cancel_reminders(change, &[1, i64::from(which) + 1]).unwrap()),
            2 => store.set_preference(change, &name, &value).unwrap(),
            _ => drop(store.forget_preferences(change, (which > 0).then_some(&name)).unwrap()),
        }
    }

    fn state(store: &Store, owner: &str) -> String {
        format!("{:?} {:?}", store.pending_reminders(owner).unwrap(), store.preferences(owner).unwrap())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 16, ..seeded() })]

        #[test]
        fn undoing_any_change_gives_the_state_before_it(writes in prop::collection::vec((0..4_u8, 0..4_u8), 0..8)) {
            let folder = tempfile::tempdir().unwrap();
            let store = Store::open(folder.path()).unwrap();
            let (earlier, last) = writes.split_at(writes.len() / 2);
            earlier.iter().for_each(|each| write(&store, &Change::by("ana"), *each));
            let (before, change) = (state(&store, "ana"), Change::by("ana"));
            store.set_preference(&change, "n0", "new").unwrap();
            last.iter().for_each(|each| write(&store, &change, *each));
            store.set_preference(&Change::by("bo"), "n0", "his").unwrap();

            store.undo("ana").unwrap();
            prop_assert_eq!(state(&store, "ana"), before);
            prop_assert!(store.undo("ana").unwrap().is_empty());
            prop_assert!(state(&store, "bo").contains("his"));
        }
    }
}

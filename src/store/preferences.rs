//! What a user asked kb to remember across conversations.

use std::collections::BTreeMap;

use jiff::civil::Time;
use serde::Serialize;

use super::change::{Change, UndoStep};
use super::{Db, Store, rows};
use crate::error::Result;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Preferences(BTreeMap<String, String>);

impl Preferences {
    pub const HOME_CITY: &str = "home_city";
    /// Stored as `HH:MM`.
    pub const REMINDER_TIME: &str = "reminder_time";
    /// Stored as `celsius` or `fahrenheit`.
    pub const TEMPERATURE_UNIT: &str = "temperature_unit";
    pub const NAME: &str = "name";

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    pub fn prefers_fahrenheit(&self) -> bool {
        self.get(Self::TEMPERATURE_UNIT) == Some("fahrenheit")
    }

    pub fn home_city(&self) -> Option<&str> {
        self.get(Self::HOME_CITY)
    }

    pub fn reminder_time(&self) -> Option<Time> {
        self.get(Self::REMINDER_TIME)?.parse().ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }
}

impl Store {
    pub fn preferences(&self, owner: &str) -> Result<Preferences> {
        self.read(|connection| stored(connection, owner))
    }

    pub fn set_preference(&self, change: &Change, key: &str, value: &str) -> Result<()> {
        self.write(|tx| replace(tx, change, key, stored(tx, &change.owner)?.get(key), Some(value)))
    }

    /// Forgets one preference, or all of the owner's, and gives how many there were.
    pub fn forget_preferences(&self, change: &Change, key: Option<&str>) -> Result<usize> {
        self.write(|tx| {
            let stored = stored(tx, &change.owner)?;
            let chosen: Vec<_> = stored.iter().filter(|(each, _)| key.is_none_or(|key| key == *each)).collect();
            chosen.iter().try_for_each(|(key, old)| replace(tx, change, key, Some(old), None))?;
            Ok(chosen.len())
        })
    }
}

pub(super) fn stored(connection: &Db, owner: &str) -> Result<Preferences> {
    let select = "SELECT key, value FROM preferences WHERE owner = ?1";
    Ok(Preferences(rows(connection, select, [owner], |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect()))
}

fn replace(tx: &Db, change: &Change, key: &str, old: Option<&str>, new: Option<&str>) -> Result<()> {
    change.record(tx, &UndoStep::ResetPreference { key: key.to_owned(), value: old.map(str::to_owned) })?;
    put(tx, &change.owner, key, new)
}

/// Stores a value, or with none removes the key.
pub(super) fn put(tx: &Db, owner: &str, key: &str, value: Option<&str>) -> Result<()> {
    match value {
        Some(value) => tx.execute("INSERT OR REPLACE INTO preferences VALUES (?1, ?2, ?3)", [owner, key, value])?,
        None => tx.execute("DELETE FROM preferences WHERE owner = ?1 AND key = ?2", [owner, key])?,
    };
    Ok(())
}

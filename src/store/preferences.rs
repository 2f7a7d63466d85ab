//! What a user asked kb to remember across conversations.

use std::collections::BTreeMap;

use jiff::civil::Time;
use serde::Serialize;

use super::Store;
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
        self.read(|connection| {
            let mut select = connection.prepare_cached("SELECT key, value FROM preferences WHERE owner = ?1")?;
            let rows = select.query_map([owner], |row| Ok((row.get(0)?, row.get(1)?)))?;
            Ok(Preferences(rows.collect::<rusqlite::Result<_>>()?))
        })
    }

    pub fn set_preference(&self, owner: &str, key: &str, value: &str) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO preferences (owner, key, value) VALUES (?1, ?2, ?3)";
        self.write(|tx| Ok(tx.execute(sql, [owner, key, value]).map(drop)?))
    }

    /// Forgets one preference, or all of the owner's, and gives how many there were.
    pub fn forget_preferences(&self, owner: &str, key: Option<&str>) -> Result<usize> {
        let sql = "DELETE FROM preferences WHERE owner = ?1 AND (?2 IS NULL OR key = ?2)";
        let forgotten = self.write(|tx| Ok(tx.execute(sql, (owner, key))?))?;
        self.forget_deleted()?;
        Ok(forgotten)
    }
}

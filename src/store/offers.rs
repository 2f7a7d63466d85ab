//! Changes that wait for a user's yes. The agent decides what an offer holds.

use jiff::{SignedDuration, Timestamp};
use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Json, Store, rows};
use crate::error::Result;

const LIFETIME: SignedDuration = SignedDuration::from_hours(24);

/// Who was made an offer, and where.
pub struct OfferKey<'a> {
    pub owner: &'a str,
    pub conversation: Option<&'a str>,
    /// A hash of the question and the reply that made the offer.
    pub exchange: i64,
}

impl Store {
    pub fn add_offer(&self, key: &OfferKey, offer: &impl Serialize, now: Timestamp) -> Result<()> {
        let (now, lifetime) = (now.as_second(), LIFETIME.as_secs());
        self.write(|tx| {
            tx.execute("DELETE FROM offers WHERE expires_at <= ?", [now])?;
            let insert = "INSERT INTO offers (owner, conversation, exchange, offer, expires_at) VALUES (?, ?, ?, ?, ?)";
            tx.execute(insert, params![key.owner, key.conversation, key.exchange, Json(offer), now + lifetime])?;
            Ok(())
        })
    }

    /// Gives an offer to one caller only, in whichever process.
    pub fn take_offer<T: DeserializeOwned>(&self, key: &OfferKey, now: Timestamp) -> Result<Option<T>> {
        const MATCHING: &str =
            "FROM offers WHERE owner = ?1 AND conversation IS ?2 AND exchange = ?3 AND expires_at > ?4";
        let values = params![key.owner, key.conversation, key.exchange, now.as_second()];
        // Most messages follow no offer, and must not wait for a writer.
        if !self.read(|db| Ok(db.prepare_cached(&format!("SELECT 1 {MATCHING}"))?.exists(values)?))? {
            return Ok(None);
        }
        let take = format!("DELETE {MATCHING} RETURNING id, offer");
        let taken = self.write(|tx| rows(tx, &take, values, |row| Ok((row.get::<_, i64>(0)?, row.get(1)?))))?;
        Ok(taken.into_iter().max_by_key(|(id, _)| *id).map(|(_, Json(offer))| offer))
    }

    pub fn withdraw_offers(&self, owner: &str) -> Result<()> {
        self.write(|tx| Ok(tx.execute("DELETE FROM offers WHERE owner = ?", [owner]).map(drop)?))
    }
}

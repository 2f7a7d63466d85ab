//! An offer is a record that only kb makes. No text in a reply or a client's history can stand in for one.

use super::builtin::Waiting;
use super::{Agent, Memory, Turn};
use crate::context::Context;
use crate::document::markdown::inert;
use crate::error::Result;
use crate::store::offers::OfferKey;
use crate::system::digest;

impl Agent {
    /// Records what `turn` leaves waiting, if the user's own words do not plainly ask for it.
    pub(super) fn record_offer(&self, context: &Context, turn: &Turn, waiting: Option<&Waiting>) -> Result<()> {
        let Some(offer) = waiting.filter(|waiting| waiting.rests_on_offer()) else { return Ok(()) };
        let key = key(context, turn.answer.session.as_deref(), turn);
        self.store.add_offer(&key, offer, self.clock.timestamp())
    }

    /// Opens the last turn's offer to this message, and to no other.
    pub(super) fn claim_offer(&self, context: &Context, session: Option<&str>, memory: &mut Memory) -> Result<()> {
        let Some(last) = memory.turns.last() else { return Ok(()) };
        if let Some(offer) = self.store.take_offer(&key(context, session, last), self.clock.timestamp())? {
            memory.thread.open(offer);
        }
        Ok(())
    }
}

fn key<'a>(context: &'a Context, conversation: Option<&'a str>, turn: &Turn) -> OfferKey<'a> {
    // A client is sent the inert text, and may change its white space or marks before it sends it back.
    let words = |text: &str| inert(text).chars().filter(|c| c.is_alphanumeric()).collect::<String>();
    let exchange = digest::id(&[words(&turn.question).as_bytes(), words(&turn.answer.answer).as_bytes()]);
    OfferKey { owner: &context.owner, conversation, exchange }
}

//! Background questions, which go on after their client has left, until they are answered or stopped.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::error::{ApiError, ApiResult, Code};
use crate::context::Context;

/// An owner and a session.
type Key = (String, String);

#[derive(Clone, Serialize, ToSchema)]
pub struct PendingQuestion {
    session: String,
    question: String,
    collection: String,
}

struct Run {
    about: PendingQuestion,
    /// This is `None` once the run has changed something. It must then finish, as only its stored turn tells the user
    /// of the change.
    stop: Option<CancellationToken>,
    ended: CancellationToken,
}

#[derive(Clone, Default)]
pub struct Pending(Arc<Mutex<BTreeMap<Key, Run>>>);

/// Marks a conversation as having a pending question, until it is dropped.
pub struct Claim(Pending, Key);

impl Pending {
    pub fn claim(&self, context: &Context, session: &str, question: &str) -> ApiResult<Claim> {
        let key = (context.owner.clone(), session.to_owned());
        let mut runs = self.0.lock();
        let Entry::Vacant(place) = runs.entry(key.clone()) else {
            return Err(ApiError::new(Code::Conflict, "this conversation still waits for a reply; ask again after it"));
        };
        let (session, question, collection) = (session.to_owned(), question.to_owned(), context.collection.clone());
        let (about, stop) = (PendingQuestion { session, question, collection }, Some(context.cancellation.clone()));
        place.insert(Run { about, stop, ended: CancellationToken::new() });
        Ok(Claim(self.clone(), key))
    }

    pub fn of(&self, owner: &str) -> Vec<PendingQuestion> {
        self.0.lock().iter().filter(|((own, _), _)| own == owner).map(|(_, run)| run.about.clone()).collect()
    }

    /// Returns once the conversation has no pending question.
    pub async fn stop(&self, owner: &str, session: &str) {
        let stop = |run: &Run| {
            run.stop.iter().for_each(CancellationToken::cancel);
            run.ended.clone()
        };
        let ended = self.0.lock().get(&(owner.to_owned(), session.to_owned())).map(stop);
        if let Some(ended) = ended {
            ended.cancelled().await;
        }
    }
}

impl Claim {
    /// Makes the run impossible to stop, so that asking again never makes its change twice.
    pub fn commit(&self) {
        self.0.0.lock().entry(self.1.clone()).and_modify(|run| run.stop = None);
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.0.lock().remove(&self.1).into_iter().for_each(|run| run.ended.cancel());
    }
}

//! Past conversations and runs, each visible to its owner alone.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Agent, Answer};
use crate::context::Context;
use crate::error::Result;
use crate::store::conversations::ConversationInfo;
use crate::store::runs::RunRow;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Conversation {
    pub id: String,
    /// Oldest first.
    pub turns: Vec<PastTurn>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct PastTurn {
    pub question: String,
    pub answer: Answer,
    /// When it was answered, if that is known.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub at: Option<Timestamp>,
}

/// One question, and its answer or the error that ended it.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct RunRecord {
    pub id: i64,
    #[schema(value_type = String, format = DateTime)]
    pub at: Timestamp,
    pub collection: String,
    pub question: String,
    /// Milliseconds from question to answer.
    pub ms: u32,
    pub answer: Option<Answer>,
    pub error: Option<String>,
}

impl Agent {
    /// The one last spoken in comes first.
    pub fn conversations(&self, context: &Context, limit: usize) -> Result<Vec<ConversationInfo>> {
        self.store.conversations(&context.owner, "", 0, limit)
    }

    pub fn conversation(&self, context: &Context, id: &str) -> Result<Option<Conversation>> {
        let turns = self.store.turns::<PastTurn>(&context.owner, id)?;
        let turns: Vec<_> = turns.into_iter().map(|turn| PastTurn { answer: turn.answer.laid_out(), ..turn }).collect();
        Ok((!turns.is_empty()).then(|| Conversation { id: id.to_owned(), turns }))
    }

    /// Erases a conversation and its runs, and tells whether there was one.
    pub fn forget_conversation(&self, context: &Context, id: &str) -> Result<bool> {
        self.store.delete_conversation(&context.owner, id)
    }

    /// Newest first.
    pub fn runs(&self, context: &Context, limit: usize) -> Result<Vec<RunRecord>> {
        Ok(self.store.runs(&context.owner, i64::MAX, limit)?.into_iter().map(record).collect())
    }

    pub fn run(&self, context: &Context, id: i64) -> Result<Option<RunRecord>> {
        Ok(self.store.runs(&context.owner, id, 1)?.into_iter().map(record).find(|run| run.id == id))
    }

    pub fn forget_runs(&self, context: &Context) -> Result<usize> {
        self.store.delete_runs(&context.owner)
    }
}

fn record((id, row): (i64, RunRow<Answer>)) -> RunRecord {
    let RunRow { collection, at, question, ms, answer, error, .. } = row;
    RunRecord { id, at, collection, question, ms, answer: answer.map(Answer::laid_out), error }
}

//! Past conversations and runs, each visible to its owner alone, without the text of documents that they may no
//! longer read.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Agent, Answer, Memory};
use crate::context::{Clearance, Context};
use crate::document::filter::Scope;
use crate::error::Result;
use crate::store::conversations::{ConversationInfo, as_searched};
use crate::store::history::{Log, Withheld};
use crate::store::ratings::Rating;
use crate::store::runs::RunRow;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Conversation {
    pub id: String,
    /// Oldest first.
    pub turns: Vec<PastTurn>,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct PastTurn {
    pub question: String,
    pub answer: Answer,
    /// When it was answered, if that is known.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub at: Option<Timestamp>,
    /// What the question was put to, unless that was all of one collection.
    pub scope: Option<Scope>,
}

#[derive(Deserialize)]
struct StoredTurn {
    question: String,
    answer: StoredAnswer,
    at: Option<Timestamp>,
}

#[derive(Deserialize)]
struct StoredAnswer {
    scope: Option<Scope>,
    #[serde(flatten)]
    answer: Answer,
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

    /// Returns the conversations in which a question or a reply holds `words`.
    pub fn conversations_holding(
        &self,
        context: &Context,
        words: &str,
        offset: usize,
        limit: usize,
    ) -> Result<Vec<ConversationInfo>> {
        if words.is_empty() || matches!(context.clearance, Clearance::Everything) {
            return self.store.conversations(&context.owner, words, offset, limit);
        }
        // A match in withheld text would give that text away, a guess at a time.
        let (mut found, wanted) = (Vec::new(), as_searched(words));
        let holds =
            |turn: &PastTurn| [&turn.question, &turn.answer.answer].iter().any(|it| as_searched(it).contains(&wanted));
        for info in self.store.conversations(&context.owner, words, 0, usize::MAX)? {
            if found.len() < offset.saturating_add(limit)
                && self.conversation(context, &info.id)?.is_some_and(|it| it.turns.iter().any(holds))
            {
                found.push(info);
            }
        }
        Ok(found.into_iter().skip(offset).collect())
    }

    /// Gives what has to be withheld of each of the caller's logs.
    fn redactor<'a>(&'a self, context: &'a Context) -> impl Fn(Log) -> Result<Withheld> + 'a {
        let is_hidden = self.collections.hidden_sources(context);
        move |log| match context.clearance {
            Clearance::Everything => Ok(Withheld::default()),
            Clearance::Groups(_) => self.store.withheld(&context.owner, log, &is_hidden),
        }
    }

    pub(super) fn memory(&self, context: &Context, id: &str) -> Result<Memory> {
        let remembered = self.store.remembered(&context.owner, id, &self.redactor(context)(Log::Conversation(id))?)?;
        Ok(remembered.map(|(state, turns)| Memory { turns, ..state }).unwrap_or_default())
    }

    /// Oldest first. A rating may repeat the reply that it is about.
    pub fn ratings(&self, context: &Context) -> Result<Vec<Rating>> {
        let (withheld, mut shown) = (self.redactor(context), Vec::new());
        for rating in self.store.ratings(&context.owner, &context.collection)? {
            if !withheld(Log::Conversation(&rating.session))?.questions.contains(&rating.question) {
                shown.push(rating);
            }
        }
        Ok(shown)
    }

    pub fn conversation(&self, context: &Context, id: &str) -> Result<Option<Conversation>> {
        let turns =
            self.store.turns::<StoredTurn>(&context.owner, id, &self.redactor(context)(Log::Conversation(id))?)?;
        let turns: Vec<_> = turns
            .into_iter()
            .map(|StoredTurn { question, answer: StoredAnswer { scope, answer }, at }| PastTurn {
                question,
                answer: answer.with_parts_and_previews(),
                at,
                scope,
            })
            .collect();
        Ok((!turns.is_empty()).then(|| Conversation { id: id.to_owned(), turns }))
    }

    /// Erases a conversation and its runs, and tells whether there was one.
    pub fn forget_conversation(&self, context: &Context, id: &str) -> Result<bool> {
        self.store.delete_conversation(&context.owner, id)
    }

    /// Newest first.
    pub fn runs(&self, context: &Context, limit: usize) -> Result<Vec<RunRecord>> {
        self.runs_from(context, i64::MAX, limit)
    }

    pub fn run(&self, context: &Context, id: i64) -> Result<Option<RunRecord>> {
        Ok(self.runs_from(context, id, 1)?.into_iter().find(|run| run.id == id))
    }

    fn runs_from(&self, context: &Context, from: i64, limit: usize) -> Result<Vec<RunRecord>> {
        let (withheld, mut by_conversation) = (self.redactor(context), HashMap::new());
        let shown = |(id, row): (i64, RunRow<Answer>)| {
            let RunRow { conversation, collection, at, question, ms, answer, error } = row;
            let in_its_place = match conversation.map(|name| by_conversation.entry(name)) {
                None => withheld(Log::Run(id))?.run(id)?,
                Some(Entry::Occupied(known)) => Withheld::run(known.get(), id)?,
                Some(Entry::Vacant(new)) => {
                    let own = withheld(Log::Conversation(new.key()))?;
                    new.insert(own).run(id)?
                }
            };
            Ok(RunRecord {
                id,
                at,
                collection,
                question,
                ms,
                answer: in_its_place.or(answer).map(Answer::with_parts_and_previews),
                error,
            })
        };
        self.store.runs(&context.owner, from, limit)?.into_iter().map(shown).collect()
    }

    pub fn forget_runs(&self, context: &Context) -> Result<usize> {
        self.store.delete_runs(&context.owner)
    }
}

//! Tells a request for an errand from a question about the documents, and reads its arguments, with no chat model.
//! A write comes only of a plain request. Any other is offered first.

mod act;
pub mod clauses;
mod completion;
mod consent;
mod explanation;
mod follow_up;
mod remark;
mod request;
mod routing;
mod slots;
mod task;
mod thread;
mod weighing;
mod words;

use jiff::ZonedDateTime;

pub use self::act::{Act, Acts};
pub use self::completion::{gives_up, is_new_request, is_refusal};
pub use self::consent::{accepts, is_only_polite, is_stock_word, names_a_time};
pub use self::follow_up::names_a_tool;
pub use self::remark::Remark;
pub use self::routing::{CERTAIN, Meaning, plainly_names_a_tool};
pub use self::task::{Condition, Consent, Errand, Move, Task};
pub use self::thread::Thread;
use super::{Reminder, Services};
use crate::context::Context;
use crate::error::Result;
use crate::store::preferences::Preferences;
use crate::text::language::Language;
use crate::toolkit::Snapshot;

/// What a message is read against.
pub struct Grammar<'a> {
    pub state: &'a State,
    pub thread: &'a Thread,
    /// The errands of the last turn that was more than small talk.
    pub last: Vec<Task>,
    pub last_question: Option<&'a str>,
}

/// The user's clock, and all that an errand can change.
pub struct State {
    pub language: Language,
    now: ZonedDateTime,
    preferences: Preferences,
    /// The pending reminders, soonest first.
    reminders: Vec<Reminder>,
}

impl State {
    pub fn load(services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Self> {
        let reminders = services.reminders.seen_by(context).pending(&context.owner)?;
        let Snapshot { language, now, preferences, .. } = snapshot.clone();
        Ok(Self { language, now, preferences, reminders })
    }

    /// Changes whenever the user's reminders or preferences do.
    pub fn version(&self) -> i64 {
        let reminders = self.reminders.iter().map(|reminder| reminder.id.to_string());
        let preferences = self.preferences.iter().map(|(key, value)| format!("{key}={value}"));
        crate::system::digest::id(&[reminders.chain(preferences).collect::<Vec<_>>().join("\n").as_bytes()])
    }
}

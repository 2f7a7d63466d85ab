//! Reminders: keeping them, delivering each once, and the tools over them.

mod add;
mod cancel;
mod choice;
mod list;

use std::time::Duration;

use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use serde::{Serialize, Serializer};
use url::Url;
use utoipa::ToSchema;

pub use self::add::*;
pub use self::cancel::*;
pub use self::choice::Choice;
pub use self::list::*;
use super::http::{self, RetryPolicy};
use super::when;
use super::words::Message;
use crate::config::{Secret, Settings};
use crate::context::Context;
use crate::error::Result;
use crate::store::Store;
use crate::store::change::Change;
use crate::store::reminders::StoredReminder;
use crate::system::clock::Clock;
use crate::system::clock::rfc3339;
use crate::system::net;
use crate::text::language::Language;
use crate::toolkit::ToolError;

const LATE_AFTER: SignedDuration = SignedDuration::from_secs(60);
const WEBHOOK_RETRIES: RetryPolicy = RetryPolicy { timeout: Duration::from_secs(5), retries: 2 };

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Reminder {
    pub id: i64,
    #[serde(skip)]
    pub owner: String,
    pub text: String,
    /// When it is due, with the offset of the user's zone.
    #[serde(serialize_with = "as_rfc3339")]
    #[schema(value_type = String, format = DateTime)]
    pub at: ZonedDateTime,
    /// Whether it was delivered, or is still waiting, more than a minute after its time.
    pub late: bool,
    /// Counts the owner's deliveries. Null while it is pending.
    pub delivery: Option<i64>,
}

fn as_rfc3339<S: Serializer>(at: &ZonedDateTime, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&rfc3339(at))
}

impl Reminder {
    /// Its number, time and text.
    pub fn line(&self, language: Language) -> String {
        format!("#{} {}{}{}", self.id, when::say_instant(&self.at, language), language.marks().colon, self.text)
    }

    /// The line that delivers it, in the language of its text.
    pub fn announce(&self) -> String {
        let (language, text) = (Language::of(&self.text), &self.text);
        let at = when::say_instant(&self.at, language);
        match self.late {
            true => language.say(Message::LateReminder { at: &at, text }),
            false => language.say(Message::DueReminder { at: &at, text }),
        }
    }
}

pub fn no_such_reminder(language: Language) -> ToolError {
    ToolError::not_found(language.say(Message::NoSuchReminder))
}

/// One line for each reminder, each starting on a new line.
fn lines(reminders: &[Reminder], language: Language) -> String {
    reminders.iter().map(|reminder| format!("\n- {}", reminder.line(language))).collect()
}

#[derive(Clone)]
pub struct Reminders {
    store: Store,
    clock: Clock,
    webhook: Option<Secret>,
}

#[derive(Serialize)]
struct WebhookBody<'a> {
    owner: &'a str,
    #[serde(flatten)]
    reminder: &'a Reminder,
}

impl Reminders {
    pub fn new(settings: &Settings, store: Store, clock: Clock) -> Self {
        Self { store, clock, webhook: settings.tools.reminder_webhook_url.clone() }
    }

    /// The same reminders, with their times in the caller's zone.
    pub fn seen_by(&self, context: &Context) -> Self {
        Self { clock: self.clock.in_zone(context.zone.as_ref()), ..self.clone() }
    }

    /// Soonest first.
    pub fn pending(&self, owner: &str) -> Result<Vec<Reminder>> {
        Ok(self.show_all(self.store.pending_reminders(owner)?))
    }

    /// The recent deliveries whose number is greater than `after`, oldest first.
    pub fn delivered(&self, owner: &str, after: i64) -> Result<Vec<Reminder>> {
        Ok(self.show_all(self.store.delivered_reminders(owner, after)?))
    }

    pub fn cancel(&self, owner: &str, id: i64) -> Result<Option<Reminder>> {
        Ok(self.cancel_all(&Change::by(owner), &[id])?.pop())
    }

    /// Takes what is due for one owner, or for all. No other caller in any process gets the same
    /// reminder, so this one has to announce it and then [`Self::post`] it.
    pub fn claim_due(&self, owner: Option<&str>) -> Result<Vec<Reminder>> {
        Ok(self.show_all(self.store.claim_due_reminders(owner, self.clock.timestamp())?))
    }

    /// Sends claimed reminders to the webhook, if one is set. A failure is logged.
    pub fn post(&self, claimed: &[Reminder]) {
        let Some(webhook) = &self.webhook else { return };
        for reminder in claimed {
            if let Err(error) = post(webhook, reminder) {
                tracing::warn!(
                    "reminder {} did not reach the webhook: {error}; check tools.reminder_webhook_url",
                    reminder.id
                );
            }
        }
    }

    fn add(&self, change: &Change, text: &str, at: Timestamp) -> Result<Reminder> {
        Ok(self.show(self.store.add_reminder(change, text, at)?))
    }

    fn cancel_all(&self, change: &Change, ids: &[i64]) -> Result<Vec<Reminder>> {
        Ok(self.show_all(self.store.cancel_reminders(change, ids)?))
    }

    fn show_all(&self, stored: Vec<StoredReminder>) -> Vec<Reminder> {
        stored.into_iter().map(|stored| self.show(stored)).collect()
    }

    pub(super) fn show(&self, stored: StoredReminder) -> Reminder {
        let StoredReminder { id, owner, text, due_at, delivered_at, delivery } = stored;
        let late = delivered_at.unwrap_or_else(|| self.clock.timestamp()).duration_since(due_at) > LATE_AFTER;
        Reminder { id, owner, text, at: ZonedDateTime::new(due_at, self.clock.zone().clone()), late, delivery }
    }
}

fn post(webhook: &Secret, reminder: &Reminder) -> Result<(), ToolError> {
    let url = Url::parse(webhook.expose()).map_err(|error| ToolError::failed(error.to_string()))?;
    let client = net::client(&url)?;
    let body = WebhookBody { owner: &reminder.owner, reminder };
    http::send(&Context::local(""), &WEBHOOK_RETRIES, || client.post(url.clone()).json(&body)).map(drop)
}

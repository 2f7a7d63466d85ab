//! `cancel_reminder`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list::MAX_LISTED;
use super::{Choice, Reminder, lines, no_such_reminder};
use crate::context::Context;
use crate::errands::Services;
use crate::errands::words::Message;
use crate::toolkit::{Effect, Report, Snapshot, Source, Tool, ToolError};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CancelReminder {
    /// The reminder's number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<i64>,
    /// Words from the reminder, its time, or "all".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Cancelled {
    /// How many were cancelled, which may be more than are listed.
    pub total: usize,
    pub cancelled: Vec<Reminder>,
}

impl Tool for CancelReminder {
    const NAME: &str = "cancel_reminder";
    const DESCRIPTION: &str = "Cancel a reminder by its number or its words. Example: {\"text\": \"dentist\"}";
    const EFFECT: Effect = Effect::Write;
    const SOURCE: Source = Source::User;
    type Services = Services;
    type Report = Cancelled;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Cancelled, ToolError> {
        let language = snapshot.language;
        let reminders = services.reminders.seen_by(context);
        let ids = match Choice::of(self.id, &self.text, reminders.pending(&context.owner)?, snapshot.now.date()) {
            Choice::Nothing => Vec::new(),
            Choice::One(reminder) | Choice::Loose(reminder) => vec![reminder.id],
            Choice::All(all) => all.iter().map(|reminder| reminder.id).collect(),
            Choice::Several(mut several) => {
                several.truncate(MAX_LISTED);
                return Err(ToolError::needs("id", language.say(Message::WhichReminder) + &lines(&several, language)));
            }
        };
        let mut cancelled = reminders.cancel_all(&snapshot.change, &ids)?;
        let total = cancelled.len();
        if total == 0 {
            return Err(no_such_reminder(language));
        }
        cancelled.truncate(MAX_LISTED);
        Ok(Cancelled { total, cancelled })
    }
}

impl Report for Cancelled {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, total) = (snapshot.language, self.total);
        language.say(Message::Cancelled { total }) + &lines(&self.cancelled, language)
    }
}

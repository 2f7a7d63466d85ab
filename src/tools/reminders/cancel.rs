//! `cancel_reminder`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list::MAX_LISTED;
use super::{Choice, Reminder, Reminders, lines};
use crate::context::Context;
use crate::language::Message;
use crate::tools::{Effect, Report, Snapshot, Tool, ToolError};

pub struct CancelReminder(pub(in crate::tools) Reminders);

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct CancelReminderArgs {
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
    type Args = CancelReminderArgs;
    type Report = Cancelled;

    fn run(&self, args: CancelReminderArgs, context: &Context, snapshot: &Snapshot) -> Result<Cancelled, ToolError> {
        let language = snapshot.language;
        let reminders = self.0.seen_by(context);
        let ids = match Choice::of(args.id, &args.text, reminders.pending(&context.owner)?, snapshot.now.date()) {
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
            return Err(ToolError::not_found(language.say(Message::NoSuchReminder)));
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

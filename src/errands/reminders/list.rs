//! `list_reminders`

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Reminder, lines};
use crate::context::Context;
use crate::errands::Services;
use crate::errands::when;
use crate::errands::words::Message;
use crate::toolkit::{Report, Snapshot, Source, Tool, ToolError};

pub(super) const MAX_LISTED: usize = 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ListReminders {}

#[derive(Debug, Serialize)]
pub struct Pending {
    /// How many are pending, which may be more than are listed.
    pub total: usize,
    /// The soonest.
    pub reminders: Vec<Reminder>,
}

impl Tool for ListReminders {
    const NAME: &str = "list_reminders";
    const DESCRIPTION: &str = "List the pending reminders. Example: \"what reminders do I have?\"";
    const SOURCE: Source = Source::User;
    type Services = Services;
    type Report = Pending;

    fn run(&self, services: &Services, context: &Context, _: &Snapshot) -> Result<Pending, ToolError> {
        let mut reminders = services.reminders.seen_by(context).pending(&context.owner)?;
        let total = reminders.len();
        reminders.truncate(MAX_LISTED);
        Ok(Pending { total, reminders })
    }
}

impl Pending {
    /// Returns the reminders due on the days that `question` names, if it names any and this list is complete.
    pub fn due_on_days_in(&self, question: &str, today: Date) -> Option<Vec<Reminder>> {
        let days = when::find(question)?.when.days(today).filter(|_| self.total == self.reminders.len())?;
        Some(self.reminders.iter().filter(|reminder| days.contains(reminder.at.date())).cloned().collect())
    }
}

impl Report for Pending {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, total) = (snapshot.language, self.total);
        if total == 0 {
            return language.say(Message::NoReminders);
        }
        let more = total - self.reminders.len();
        if let Some(due) = self.due_on_days_in(&snapshot.question, snapshot.now.date()) {
            let count = due.len();
            let opening = match count {
                0 => language.say(Message::NoneDueThen { total }),
                _ => language.say(Message::DueThen { count, total }),
            };
            return opening + &lines(&due, language);
        }
        let mut text = language.say(Message::Reminders { total }) + &lines(&self.reminders, language);
        if more > 0 {
            text += &language.say(Message::MoreReminders { more });
        }
        text
    }
}

//! `list_reminders`

use serde::Serialize;

use super::{Reminder, Reminders, lines};
use crate::context::Context;
use crate::language::Message;
use crate::tools::{Effect, NoArgs, Report, Snapshot, Tool, ToolError};
use crate::when;

pub(super) const MAX_LISTED: usize = 20;

pub struct ListReminders(pub(in crate::tools) Reminders);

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
    const EFFECT: Effect = Effect::Read;
    type Args = NoArgs;
    type Report = Pending;

    fn run(&self, _: NoArgs, context: &Context, _: &Snapshot) -> Result<Pending, ToolError> {
        let mut reminders = self.0.seen_by(context).pending(&context.owner)?;
        let total = reminders.len();
        reminders.truncate(MAX_LISTED);
        Ok(Pending { total, reminders })
    }
}

impl Report for Pending {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, total) = (snapshot.language, self.total);
        if total == 0 {
            return language.say(Message::NoReminders);
        }
        let more = total - self.reminders.len();
        let asked_days = when::find(&snapshot.question).and_then(|said| said.when.days(snapshot.now.date()));
        if let Some(days) = asked_days.filter(|_| more == 0) {
            let due: Vec<_> =
                self.reminders.iter().filter(|reminder| days.contains(reminder.at.date())).cloned().collect();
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

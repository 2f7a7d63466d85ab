//! `list_reminders`

use serde::Serialize;

use super::{Reminder, Reminders, lines};
use crate::context::Context;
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
    const IN_CHINESE: &str = "列出待办的提醒";
    const EFFECT: Effect = Effect::Read;
    type Args = NoArgs;
    type Report = Pending;

    fn run(&self, _: NoArgs, context: &Context, _: &Snapshot) -> Result<Pending, ToolError> {
        let mut reminders = self.0.pending(&context.owner)?;
        let total = reminders.len();
        reminders.truncate(MAX_LISTED);
        Ok(Pending { total, reminders })
    }
}

impl Report for Pending {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, total) = (snapshot.language, self.total);
        if total == 0 {
            return language.pick("You have no reminders.", "你目前没有提醒。").to_owned();
        }
        let more = total - self.reminders.len();
        let asked_days = when::find(&snapshot.question).and_then(|said| said.when.days(snapshot.now.date()));
        if let Some(days) = asked_days.filter(|_| more == 0) {
            let due: Vec<_> =
                self.reminders.iter().filter(|reminder| days.contains(reminder.at.date())).cloned().collect();
            let count = due.len();
            let opening = match count {
                0 => language.pick(
                    format!("You have no reminders then, and {total} at other times."),
                    format!("那时没有提醒，其他时间有 {total} 条。"),
                ),
                _ => language.pick(
                    format!("Due then, {count} of your {total}:"),
                    format!("你的 {total} 条提醒中，那时有 {count} 条："),
                ),
            };
            return opening + &lines(&due, language);
        }
        let noun = if total == 1 { "reminder" } else { "reminders" };
        let mut text = language.pick(format!("You have {total} {noun}:"), format!("你有 {total} 条提醒："))
            + &lines(&self.reminders, language);
        if more > 0 {
            text += &language.pick(
                format!("\n…and {more} more; `kb reminders` shows them all."),
                format!("\n……另有 {more} 条，可用 `kb reminders` 查看全部。"),
            );
        }
        text
    }
}

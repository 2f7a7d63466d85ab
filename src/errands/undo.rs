//! `undo`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::errands::preferences::preference_label;
use crate::errands::{Reminder, Services};
use crate::store::undo::Reversed;
use crate::toolkit::{Effect, Report, Snapshot, Source, Tool, ToolError};

/// How many lines a reply gives to the writes taken back.
const MAX_LISTED: usize = 20;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Undo {}

#[derive(Debug, Serialize)]
pub struct Undone {
    /// How many writes were taken back, which may be more than are listed.
    total: usize,
    undone: Vec<Step>,
}

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Step {
    ReminderRemoved(Reminder),
    ReminderRestored(Reminder),
    /// The value is null when the key is no longer stored.
    Preference {
        key: String,
        value: Option<String>,
    },
}

impl Tool for Undo {
    const NAME: &str = "undo";
    const DESCRIPTION: &str = "Take back the last change to reminders or preferences. Example: \"undo that\"";
    const EFFECT: Effect = Effect::Write;
    const SOURCE: Source = Source::User;
    type Services = Services;
    type Report = Undone;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Undone, ToolError> {
        let reversed = services.store.undo(&context.owner)?;
        if reversed.is_empty() {
            return Err(ToolError::not_found(snapshot.language.say(Message::NothingToUndo)));
        }
        let reminders = services.reminders.seen_by(context);
        let step = |reversed| match reversed {
            Reversed::Removed(stored) => Step::ReminderRemoved(reminders.show(stored)),
            Reversed::Restored(stored) => Step::ReminderRestored(reminders.show(stored)),
            Reversed::Preference { key, value } => Step::Preference { key, value },
        };
        Ok(Undone { total: reversed.len(), undone: reversed.into_iter().take(MAX_LISTED).map(step).collect() })
    }
}

impl Report for Undone {
    fn say(&self, snapshot: &Snapshot) -> String {
        let language = snapshot.language;
        let line = |step: &Step| match step {
            Step::ReminderRemoved(it) => language.say(Message::ReminderRemoved { reminder: &it.line(language) }),
            Step::ReminderRestored(it) => language.say(Message::ReminderRestored { reminder: &it.line(language) }),
            Step::Preference { key, value } => {
                let label = &preference_label(key, language);
                let removed = Message::PreferenceRemoved { label };
                language.say(value.as_ref().map_or(removed, |value| Message::PreferenceRestored { label, value }))
            }
        };
        let mut text = language.say(Message::Undone);
        text.extend(self.undone.iter().map(|step| format!("\n- {}", line(step))));
        match self.total - self.undone.len() {
            0 => text,
            more => text + &language.say(Message::MoreReminders { more }),
        }
    }
}

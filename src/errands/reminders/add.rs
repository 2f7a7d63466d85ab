//! `add_reminder`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Reminder;
use crate::context::Context;
use crate::errands::Services;
use crate::errands::when::{self, Doubt};
use crate::errands::words::Message;
use crate::toolkit::{Effect, Report, Snapshot, Source, Tool, ToolError, given};

const MAX_TEXT_CHARS: usize = 300;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AddReminder {
    /// What to remind the user of.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(required)]
    pub text: Option<String>,
    /// RFC 3339 with offset, or the user's own words such as "Friday 3pm". Never guess it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(required)]
    pub at: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Added {
    #[serde(flatten)]
    pub reminder: Reminder,
}

impl Tool for AddReminder {
    const NAME: &str = "add_reminder";
    const DESCRIPTION: &str =
        "Set a reminder. Example: {\"text\": \"call Ana\", \"at\": \"2027-03-05T15:00:00+08:00\"}";
    const EFFECT: Effect = Effect::Write;
    const SOURCE: Source = Source::User;
    type Services = Services;
    type Report = Added;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Added, ToolError> {
        let language = snapshot.language;
        let text = given(&self.text).ok_or_else(|| ToolError::needs("text", language.say(Message::WhatToRemindOf)))?;
        if text.chars().count() > MAX_TEXT_CHARS {
            return Err(ToolError::invalid(language.say(Message::ReminderTooLong { limit: MAX_TEXT_CHARS })));
        }
        let at = given(&self.at)
            .and_then(when::reply)
            .ok_or(Doubt::NoTime)
            .and_then(|said| said.instant(&snapshot.now, snapshot.preferences.reminder_time()))
            .map_err(|doubt| ToolError::needs("at", doubt.question(language)))?;
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        Ok(Added { reminder: services.reminders.seen_by(context).add(&snapshot.change, &text, at.timestamp())? })
    }
}

impl Report for Added {
    fn say(&self, snapshot: &Snapshot) -> String {
        let Reminder { id, text, at, .. } = &self.reminder;
        let (time, zone) = (when::say_instant(at, snapshot.language), when::say_zone(at));
        snapshot.language.say(Message::ReminderSet { id: *id, time: &time, zone: &zone, text })
    }
}

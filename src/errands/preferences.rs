//! `remember`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::{self, Message};
use crate::context::Context;
use crate::errands::Services;
use crate::errands::when;
use crate::store::preferences::Preferences;
use crate::text::language::{Language, Sentence};
use crate::toolkit::{Effect, Report, Snapshot, Source, Tool, ToolError};

/// Preferences go into every prompt, so they stay few and short.
const MAX_PREFERENCES: usize = 30;
const MAX_KEY_CHARS: usize = 40;
const MAX_VALUE_CHARS: usize = 200;
/// The key that stands for them all.
pub const EVERY_PREFERENCE: &str = "all";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Remember {
    /// home_city, reminder_time, temperature_unit, name, or another short label.
    pub key: String,
    /// Empty to forget the key. With the key "all", empty forgets everything.
    pub value: String,
}

#[derive(Debug, Serialize)]
pub struct Remembered {
    pub key: String,
    /// Null when the key was to be forgotten.
    pub value: Option<String>,
    pub forgotten: usize,
}

impl Tool for Remember {
    const NAME: &str = "remember";
    const DESCRIPTION: &str = "Keep or forget a lasting preference of the user. \
        Example: {\"key\": \"home_city\", \"value\": \"Lisbon\"}";
    const EFFECT: Effect = Effect::Write;
    const SOURCE: Source = Source::User;
    type Services = Services;
    type Report = Remembered;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Remembered, ToolError> {
        let (language, key) = (snapshot.language, canonical_key(&self.key));
        let value = self.value.split_whitespace().collect::<Vec<_>>().join(" ");
        if key.is_empty() || (key == EVERY_PREFERENCE && !value.is_empty()) {
            return Err(ToolError::needs("key", language.say(Message::WhichPreference)));
        }
        if value.is_empty() {
            let forgotten =
                services.store.forget_preferences(&snapshot.change, (key != EVERY_PREFERENCE).then_some(&key))?;
            return Ok(Remembered { key, value: None, forgotten });
        }
        if key.chars().count() > MAX_KEY_CHARS || value.chars().count() > MAX_VALUE_CHARS {
            return Err(ToolError::invalid(
                language.say(Message::PreferenceTooLong { key_limit: MAX_KEY_CHARS, value_limit: MAX_VALUE_CHARS }),
            ));
        }
        if services.store.preferences(&context.owner)?.iter().filter(|(other, _)| *other != key).count()
            >= MAX_PREFERENCES
        {
            return Err(ToolError::refused(language.say(Message::TooManyPreferences { limit: MAX_PREFERENCES })));
        }
        let value = canonical_value(&key, value, language)?;
        services.store.set_preference(&snapshot.change, &key, &value)?;
        Ok(Remembered { key, value: Some(value), forgotten: 0 })
    }
}

fn canonical_key(key: &str) -> String {
    let key = key.to_lowercase().replace(['-', '_'], " ").split_whitespace().collect::<Vec<_>>().join("_");
    let known = [
        (Preferences::HOME_CITY, words::home_city_key()),
        (Preferences::REMINDER_TIME, words::reminder_time_key()),
        (Preferences::TEMPERATURE_UNIT, words::unit_key()),
        (Preferences::NAME, words::name_key()),
        (EVERY_PREFERENCE, words::every_key()),
    ];
    let known = known.into_iter().find(|(_, others)| others.split('|').any(|other| other == key));
    known.map_or(key, |(known, _)| known.to_owned())
}

/// The values that kb acts on are checked now, when the user can still correct them.
fn canonical_value(key: &str, value: String, language: Language) -> Result<String, ToolError> {
    match key {
        Preferences::REMINDER_TIME => {
            let time = when::reply(&value).and_then(|said| said.time_of_day());
            time.map(|time| time.strftime("%H:%M").to_string())
                .ok_or_else(|| ToolError::needs("value", language.say(Message::WhatTimeOfDay)))
        }
        Preferences::TEMPERATURE_UNIT => Sentence::new(&value)
            .find(&[(words::celsius_value(), "celsius"), (words::fahrenheit_value(), "fahrenheit")])
            .map(str::to_owned)
            .ok_or_else(|| ToolError::needs("value", language.say(Message::WhichUnit))),
        _ => Ok(value),
    }
}

pub fn preference_label(key: &str, language: Language) -> String {
    language.say(match key {
        Preferences::HOME_CITY => Message::HomeCity,
        Preferences::REMINDER_TIME => Message::ReminderTime,
        Preferences::TEMPERATURE_UNIT => Message::TemperatureUnit,
        Preferences::NAME => Message::Name,
        _ => return key.replace('_', " "),
    })
}

impl Report for Remembered {
    fn say(&self, snapshot: &Snapshot) -> String {
        let language = snapshot.language;
        let label = preference_label(&self.key, language);
        match &self.value {
            Some(value) => language.say(Message::Remembered { label: &label, value }),
            None if self.key == EVERY_PREFERENCE => language.say(Message::ForgotAll),
            None if self.forgotten == 0 => language.say(Message::NotStored { label: &label }),
            None => language.say(Message::Forgot { label: &label }),
        }
    }
}

pub(super) fn say_preferences(preferences: &Preferences, language: Language) -> String {
    let line = |(key, value)| format!("\n- {}{}{value}", preference_label(key, language), language.marks().colon);
    let lines: String = preferences.iter().map(line).collect();
    if lines.is_empty() {
        return language.say(Message::NoPreferences);
    }
    language.say(Message::Preferences) + &lines
}

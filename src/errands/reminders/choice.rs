//! Which of the pending reminders a cancellation means.

use std::collections::BTreeSet;

use jiff::civil::Date;

use super::Reminder;
use crate::errands::when::{self, When};
use crate::errands::words;
use crate::text::language::Sentence;
use crate::text::terms;
use crate::toolkit::given;

pub enum Choice {
    Nothing,
    One(Reminder),
    /// The only one that fits, though most of the description is about something else.
    Loose(Reminder),
    /// More than one fits, and the user has to say which.
    Several(Vec<Reminder>),
    All(Vec<Reminder>),
}

impl Choice {
    pub fn of(id: Option<i64>, text: &Option<String>, mut pending: Vec<Reminder>, today: Date) -> Self {
        let text = given(text).unwrap_or_default();
        let sentence = Sentence::new(text);
        let newest = pending.iter().map(|reminder| reminder.id).max();
        let id = id.or_else(|| text.trim_start_matches('#').parse().ok());
        let mut is_loose = false;
        if let Some(id) = id.or(newest.filter(|_| sentence.is_just(words::newest_reminder()))) {
            pending.retain(|reminder| reminder.id == id);
        } else if sentence.is_just(words::all_reminders()) && !pending.is_empty() {
            return Self::All(pending);
        } else if !text.is_empty() {
            (pending, is_loose) = described(pending, text, today);
        }
        match pending.len() {
            0 => Self::Nothing,
            1 if is_loose => Self::Loose(pending.remove(0)),
            1 => Self::One(pending.remove(0)),
            _ => Self::Several(pending),
        }
    }
}

/// The reminders that a description fits best: by their exact text, or by their time and words.
/// Also whether they leave most of its words unexplained.
fn described(mut pending: Vec<Reminder>, description: &str, today: Date) -> (Vec<Reminder>, bool) {
    let is_exact = |reminder: &Reminder| terms::fold(&reminder.text) == terms::fold(description);
    if pending.iter().any(is_exact) {
        pending.retain(is_exact);
        return (pending, false);
    }
    let time = when::find(description);
    let words = time.as_ref().map_or_else(|| description.to_owned(), |time| time.remove_from(description));
    let wanted = keywords(&words);
    if let Some(time) = &time {
        pending.retain(|reminder| is_due_then(reminder, &time.when, today));
    }
    let shared = |reminder: &Reminder| keywords(&reminder.text).intersection(&wanted).count();
    let most = pending.iter().map(shared).max().unwrap_or(0);
    // "Call Ana" must not cancel "call Bo", so one side's words have to be nearly all in the other's.
    pending.retain(|reminder| {
        let is_contained = most > 0 && most == keywords(&reminder.text).len();
        shared(reminder) == most && (most * 4 >= wanted.len() * 3 || is_contained)
    });
    (pending, most * 2 < wanted.len())
}

fn keywords(text: &str) -> BTreeSet<String> {
    let text = words::any_reminder().split('|').fold(text.to_lowercase(), |text, filler| text.replace(filler, " "));
    terms::of(&text).into_iter().collect()
}

fn is_due_then(reminder: &Reminder, said: &When, today: Date) -> bool {
    let (date, time) = (reminder.at.date(), reminder.at.time());
    said.days(today).map_or(!said.has_day(), |days| days.contains(date)) && said.allows(time)
}

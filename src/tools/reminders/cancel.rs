//! `cancel_reminder`

use std::collections::BTreeSet;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list::MAX_LISTED;
use super::{Reminder, Reminders, lines};
use crate::context::Context;
use crate::terms;
use crate::tools::schema::given;
use crate::tools::{Effect, Report, Snapshot, Tool, ToolError};
use crate::when::{self, Sentence, When};

const ALL: &str = "all|all of them|everything|both|全部|所有|都";
const NEWEST: &str = "last|the last|the last one|latest|the latest|the latest one|刚才|刚刚|刚才的|刚才那个|最新的";
/// Words of the request that say nothing about which reminder is meant.
const FILLER: &[&str] = &["reminders", "reminder", "提醒", "那个", "这个", "那条", "关于", "的"];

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
    const IN_CHINESE: &str = "取消提醒";
    const EFFECT: Effect = Effect::Write;
    type Args = CancelReminderArgs;
    type Report = Cancelled;

    fn run(&self, args: CancelReminderArgs, context: &Context, snapshot: &Snapshot) -> Result<Cancelled, ToolError> {
        let language = snapshot.language;
        let text = given(&args.text).unwrap_or_default();
        let is_just = |phrases| {
            let sentence = Sentence::new(text);
            let mut s = sentence.scanner();
            s.eat(phrases) && s.closes_clause()
        };
        let id = args.id.or_else(|| text.trim_start_matches('#').parse().ok());
        let everything = id.is_none() && is_just(ALL);
        let mut chosen = self.0.pending(&context.owner)?;
        if let Some(id) = id.or_else(|| chosen.iter().map(|reminder| reminder.id).max().filter(|_| is_just(NEWEST))) {
            chosen.retain(|reminder| reminder.id == id);
        } else if !everything && !text.is_empty() {
            chosen = described(chosen, text, snapshot.now.date());
        }
        if chosen.len() > 1 && !everything {
            let question =
                language.pick("Which reminder should I cancel? Give its number.", "要取消哪一条提醒？请说编号。");
            chosen.truncate(MAX_LISTED);
            return Err(ToolError::needs("id", question.to_owned() + &lines(&chosen, language)));
        }
        let ids: Vec<_> = chosen.iter().map(|reminder| reminder.id).collect();
        let mut cancelled = self.0.cancel_all(&context.owner, &ids)?;
        let total = cancelled.len();
        if total == 0 {
            return Err(ToolError::not_found(language.pick(
                "No pending reminder matches, so I cancelled nothing.",
                "没有找到相符的提醒，未取消任何提醒。",
            )));
        }
        cancelled.truncate(MAX_LISTED);
        Ok(Cancelled { total, cancelled })
    }
}

/// The reminders that a description fits best: by their exact text, or by their time and words.
fn described(mut pending: Vec<Reminder>, description: &str, today: Date) -> Vec<Reminder> {
    let is_exact = |reminder: &Reminder| terms::fold(&reminder.text) == terms::fold(description);
    if pending.iter().any(is_exact) {
        pending.retain(is_exact);
        return pending;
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
    pending
}

fn keywords(text: &str) -> BTreeSet<String> {
    let text = FILLER.iter().fold(text.to_lowercase(), |text, filler| text.replace(filler, " "));
    terms::of(&text).into_iter().collect()
}

fn is_due_then(reminder: &Reminder, said: &When, today: Date) -> bool {
    let (date, time) = (reminder.at.date(), reminder.at.time());
    said.days(today).is_none_or(|days| days.contains(date)) && said.allows(time)
}

impl Report for Cancelled {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, total) = (snapshot.language, self.total);
        let noun = if total == 1 { "reminder" } else { "reminders" };
        language.pick(format!("Cancelled {total} {noun}:"), format!("已取消 {total} 条提醒："))
            + &lines(&self.cancelled, language)
    }
}

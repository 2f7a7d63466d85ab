//! How answers, their steps and due reminders look in a terminal.

use super::terminal;
use crate::agent::{Answer, Event, Intervention, ToolCall, shorten};
use crate::app::App;
use crate::context::Context;
use crate::document::Passage;
use crate::error::Result;

const RESULT_CHARS: usize = 400;

/// The reply, and below it where each citation is.
pub fn answer_text(answer: &Answer) -> String {
    let mut text = answer.answer.trim_end().to_owned();
    for (number, passage) in (1..).zip(&answer.citations) {
        let gap = if number == 1 { "\n\n" } else { "\n" };
        text.extend([gap, &citation(number, passage)]);
    }
    text
}

pub fn citation(number: usize, passage: &Passage) -> String {
    let heading = passage
        .heading
        .as_ref()
        .map(|heading| format!("  {}", crate::text::escape_breaks(heading)))
        .unwrap_or_default();
    format!("[{number}] {}{heading}", passage.source())
}

/// Writes a step to stderr.
pub fn trace(event: &Event) {
    terminal::print_stderr(match event {
        Event::Planned { round, planner, ms } => format!("round {round}: {planner} ({ms} ms)"),
        Event::Call { name, arguments } => format!("  {name} {arguments}"),
        Event::Result(call) => result_line(call),
        Event::Intervention(intervention) => intervention_line(intervention),
        Event::Answer(answer) => ending_line(answer),
        Event::Draft { .. } | Event::Checked { .. } => return,
    });
}

pub fn result_line(call: &ToolCall) -> String {
    let outcome = if call.ok { "ok" } else { "not done" };
    format!("    {outcome} ({} ms) {}", call.ms, shorten(&call.result.to_string(), RESULT_CHARS))
}

pub fn intervention_line(intervention: &Intervention) -> String {
    match intervention {
        Intervention::Guard { name, detail } => format!("  guard {name}: {detail}"),
        Intervention::Fallback { planner, reason } => format!("  fallback from {planner} to builtin: {reason}"),
    }
}

pub fn ending_line(answer: &Answer) -> String {
    let (read, written) = (answer.usage.input_tokens, answer.usage.output_tokens);
    let tokens = if read + written > 0 { format!(", {read} tokens in and {written} out") } else { String::new() };
    format!("{} by {}{tokens}", answer.status.name(), answer.planner)
}

/// Announces each reminder that has fallen due and that no other process has claimed.
pub fn deliver_reminders(app: &App, context: &Context, announce: &mut dyn FnMut(String)) -> Result<()> {
    let due = app.reminders.claim_due(Some(&context.owner))?;
    due.iter().for_each(|reminder| announce(reminder.announce()));
    app.reminders.post(&due);
    Ok(())
}

//! What the agent keeps in mind of a conversation.

use serde::{Deserialize, Serialize};

use super::builtin::Thread;
use super::words::Message;
use super::{Answer, Status, ToolCall};
use crate::text::language::{Language, is_han};
use crate::text::static_pattern;

pub const WHOLE_TURNS: usize = 6;
const SUMMARY_LINES: usize = 12;
const SUMMARY_CHARS: usize = 2000;
const QUOTED_CHARS: usize = 100;

/// Lines of the built-in summary start with one of these.
const SETTLED: &str = "Answered: ";
const OPEN: &str = "Not answered: ";
const WAITING: &str = "Waiting for the user: ";

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// The latest turns, whole, oldest first. They are stored apart from the rest.
    #[serde(skip)]
    pub turns: Vec<Turn>,
    /// What is left of the turns before them; empty until one has been dropped.
    pub summary: String,
    pub(super) thread: Thread,
}

/// A past question and its reply. With `NeedsInput`, the last tool call is the one that waits.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Turn {
    pub question: String,
    pub answer: Answer,
    /// A provider's reasoning text, for servers that demand it back.
    pub reasoning: Option<String>,
}

impl Turn {
    /// The question, the reply and each tool's result.
    fn messages(&self) -> usize {
        2 + self.answer.tool_calls.len()
    }
}

impl Memory {
    pub(super) fn messages(&self) -> usize {
        self.turns.iter().map(Turn::messages).sum()
    }

    /// The summary's lines as the user reads them. Their marks are stored in English, for a chat model.
    pub(super) fn summary_in(&self, language: Language) -> impl Iterator<Item = String> {
        self.summary.lines().map(move |line| match (line.strip_prefix(OPEN), line.strip_prefix(WAITING)) {
            (Some(question), _) => language.say(Message::NotAnswered { question }),
            (_, Some(request)) => language.say(Message::StillWaiting { request }),
            _ => line.trim_start_matches(SETTLED).to_owned(),
        })
    }

    /// The call that the last reply asked the user about.
    pub(super) fn waiting_call(&self) -> Option<&ToolCall> {
        self.turns.last().filter(|turn| turn.answer.status == Status::NeedsInput)?.answer.tool_calls.last()
    }

    /// The language to reply in. "9:30" or "ok" has none of its own, and keeps the conversation's.
    pub(super) fn language_for(&self, question: &str) -> Language {
        let has_words = |text: &&str| text.contains(is_han) || static_pattern!("[A-Za-z]{3}").is_match(text);
        let earlier = self.turns.iter().rev().map(|turn| turn.question.as_str());
        [question].into_iter().chain(earlier).find(has_words).map(Language::of).unwrap_or_default()
    }

    /// The oldest turns, which have to go for `newest` to fit. The newest always stays.
    pub(super) fn leaving(&self, newest: &Turn, max_messages: usize) -> &[Turn] {
        let mut messages = newest.messages();
        let fits = |turn: &&Turn| {
            messages += turn.messages();
            messages <= max_messages
        };
        let staying = self.turns.iter().rev().take(WHOLE_TURNS - 1).take_while(fits).count();
        &self.turns[..self.turns.len() - staying]
    }

    /// Drops the oldest turns, for a planner's summary or else the built-in one.
    pub(super) fn fold(&mut self, count: usize, summary: Option<String>) {
        let leaving: Vec<_> = self.turns.drain(..count).collect();
        let summary = summary.filter(|summary| !summary.trim().is_empty());
        let earlier = summary.as_deref().unwrap_or(&self.summary).lines();
        let mut lines: Vec<String> = earlier.filter(|line| !line.starts_with(WAITING)).map(str::to_owned).collect();
        if summary.is_none() {
            lines.extend(leaving.iter().filter_map(summary_line));
            while lines.len() > SUMMARY_LINES {
                lines.remove(lines.iter().position(|line| line.starts_with(SETTLED)).unwrap_or(0));
            }
        }
        let mut text: String = lines.join("\n").chars().take(SUMMARY_CHARS).collect();
        if let Some(words) = self.thread.waiting_for().filter(|_| count > 0 || !self.summary.is_empty()) {
            text = format!("{text}\n{WAITING}{}", shorten(words, QUOTED_CHARS));
        }
        text.trim().clone_into(&mut self.summary);
    }
}

fn summary_line(turn: &Turn) -> Option<String> {
    let question = shorten(&turn.question, QUOTED_CHARS);
    match turn.answer.status {
        Status::NotFound | Status::Failed => Some(format!("{OPEN}{question}")),
        Status::Answered if !turn.answer.tool_calls.is_empty() => Some(format!("{SETTLED}{question}")),
        // Small talk leaves nothing, and the thread knows whether a request still waits.
        Status::Answered | Status::NeedsInput => None,
    }
}

/// `text` on one line of at most `limit` characters.
pub fn shorten(text: &str, limit: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().nth(limit).is_none() {
        line
    } else {
        line.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::agent::Reply;

    fn turn(question: &str, status: Status, calls: usize) -> Turn {
        let call =
            ToolCall { name: "search_knowledge".into(), arguments: json!({}), ok: true, result: json!({}), ms: 0 };
        let answer = Answer::new(Reply::new(status, "…"), "builtin".into(), vec![call; calls]);
        Turn { question: question.into(), answer, reasoning: None }
    }

    fn add(memory: &mut Memory, turn: Turn, max_messages: usize) {
        memory.fold(memory.leaving(&turn, max_messages).len(), None);
        memory.turns.push(turn);
    }

    #[test]
    fn an_open_question_outlasts_settled_ones_in_the_summary() {
        let mut memory = Memory::default();
        add(&mut memory, turn("Who owns DNS?", Status::NotFound, 1), 20);
        for number in 0..40 {
            add(&mut memory, turn(&format!("question {number}"), Status::Answered, 1), 20);
        }
        assert_eq!(memory.turns.len(), 6);
        assert!(memory.summary.starts_with("Not answered: Who owns DNS?\n"), "{}", memory.summary);
        assert!(memory.summary.ends_with("Answered: question 33"), "{}", memory.summary);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn memory_stays_within_its_limits(calls in prop::collection::vec(0..5_usize, 1..40), limit in 2..30_usize) {
            let mut memory = Memory::default();
            for count in calls {
                add(&mut memory, turn(&"long ".repeat(90), Status::NotFound, count), limit);
                prop_assert!(memory.turns.len() <= WHOLE_TURNS);
                prop_assert!(memory.turns.len() == 1 || memory.messages() <= limit);
                prop_assert!(memory.summary.chars().count() <= SUMMARY_CHARS);
            }
        }
    }
}

//! The prompts that a chat front end sends for itself, such as for a conversation's title.
//!
//! They quote the conversation, and none of that is being said now, so no tool may run for one.

use serde_json::{Value, json};

use super::shorten;
use crate::llm::object_with;
use crate::text::static_pattern;
use crate::text::terms;

/// How Open WebUI begins each.
const OPENING: &str = "### Task:";
const TITLE_CHARS: usize = 60;
const TAGS: usize = 3;

pub enum Prompt<'a> {
    /// The user's own words, without any documents that the front end has put around them.
    Question(&'a str),
    ClientTask(ClientTask<'a>),
}

pub struct ClientTask<'a> {
    /// The field of the JSON object that the client asks for.
    field: Option<&'a str>,
    questions: Vec<&'a str>,
}

impl<'a> Prompt<'a> {
    pub fn of(text: &'a str) -> Self {
        let history = text.split_once("<chat_history>").filter(|(_, rest)| rest.contains("</chat_history>"));
        match (text.starts_with(OPENING), history, text.rsplit_once("</context>")) {
            (false, None, _) => Self::Question(text),
            (true, None, Some((_, rest))) => {
                let marked = rest.split_once("<user_query>").and_then(|(_, it)| it.rsplit_once("</user_query>"));
                Self::Question(marked.map_or(rest, |(question, _)| question).trim())
            }
            _ => {
                let (task, history) = history.unwrap_or((text, ""));
                let field = static_pattern!(r#"\{\s*"(\w+)"\s*:"#)
                    .captures(task)
                    .and_then(|it| it.get(1))
                    .map(|it| it.as_str());
                let questions = history.lines().filter_map(|line| line.strip_prefix("USER:")).map(str::trim).collect();
                Self::ClientTask(ClientTask { field, questions })
            }
        }
    }
}

impl ClientTask<'_> {
    /// The schema of the object that the client asks for, if kb knows its field.
    pub fn schema(&self) -> Option<Value> {
        let text = json!({"type": "string"});
        match self.field? {
            field @ "title" => Some(object_with(field, text)),
            field @ ("queries" | "tags" | "follow_ups") => {
                Some(object_with(field, json!({"type": "array", "items": text})))
            }
            _ => None,
        }
    }

    /// A model's text if it is in the form that was asked for, and else what kb can make of the user's own words.
    pub fn reply(&self, written: Option<String>) -> String {
        let (first, last) = (self.questions.first().unwrap_or(&""), self.questions.last().unwrap_or(&""));
        let title = shorten(first.trim_end_matches(['?', '？', '.', '。']), TITLE_CHARS);
        let Some(field) = self.field else { return written.unwrap_or(title) };
        let object = |text: &str| serde_json::from_str::<Value>(text.get(text.find('{')?..=text.rfind('}')?)?).ok();
        let given = written.as_deref().and_then(object).map(|mut it| it[field].take()).filter(|it| !it.is_null());
        let given =
            given.filter(|it| self.schema().is_none() || if field == "title" { it.is_string() } else { it.is_array() });
        let value = given.unwrap_or_else(|| match field {
            "title" => json!(title),
            "queries" => json!([last]),
            "tags" => {
                let words = title
                    .split(|c: char| !c.is_alphanumeric())
                    .filter(|word| word.len() > 3 && !terms::of(word).is_empty());
                words.take(TAGS).collect()
            }
            "follow_ups" => json!([]),
            _ => json!(""),
        });
        json!({ field: value }).to_string()
    }
}

//! The parts of a stored answer that redaction needs. Tools' results are untyped JSON, in which any object that has a
//! document's text also has its path.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::text::terms;

type Object = Map<String, Value>;

#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub(super) answer: String,
    pub(super) status: String,
    planner: String,
    pub(super) citations: Vec<Value>,
    pub(super) tool_calls: Vec<Call>,
    pub(super) interventions: Vec<Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) declined_tables: Vec<String>,
    #[serde(flatten)]
    pub(super) rest: Object,
}

#[derive(Serialize, Deserialize)]
pub struct Call {
    pub name: String,
    pub arguments: Value,
    pub result: Value,
    ok: bool,
    ms: u32,
}

impl Reply {
    pub fn text(&self) -> &str {
        &self.answer
    }

    pub fn used_tools(&self) -> bool {
        !self.tool_calls.is_empty()
    }

    pub fn is_by_chat_model(&self) -> bool {
        self.planner != "builtin"
    }

    /// The paths of the documents that the reply draws on.
    pub fn paths(&self) -> BTreeSet<&str> {
        self.values().flat_map(objects).flat_map(paths_of).chain(self.declined_paths()).collect()
    }

    /// The documents whose tables the reply describes without citing them, to explain why it computed nothing.
    pub fn declined_paths(&self) -> impl Iterator<Item = &str> {
        self.declined_tables.iter().map(|table| document_of(table))
    }

    /// The collections that the reply names for the document at `path`. It names them only if several were searched.
    pub fn collections_of(&self, path: &str) -> HashSet<&str> {
        let from_there = self.values().flat_map(objects).filter(|object| paths_of(object).any(|it| it == path));
        from_there.filter_map(|object| object.get("collection")?.as_str()).collect()
    }

    /// Whether a citation or a tool's result is about the document, as opposed to a call that only asked for it.
    pub fn has_text_from(&self, path: &str) -> bool {
        let given = self.citations.iter().chain(self.tool_calls.iter().map(|call| &call.result));
        given.flat_map(objects).flat_map(paths_of).chain(self.declined_paths()).any(|it| it == path)
    }

    /// The passages that it holds of one document.
    pub fn texts_from(&self, path: &str) -> Vec<String> {
        let from_there = self.values().flat_map(objects).filter(|object| paths_of(object).any(|it| it == path));
        from_there.filter_map(|object| Some(object.get("text")?.as_str()?.to_owned())).collect()
    }

    /// An answer from the documents is not about the user, whatever words it shares with a preference.
    pub fn shows_preference(&self, key: &str, value: &str) -> bool {
        let sets_it = self.tool_calls.iter().any(|call| call.result["key"] == key);
        let (said, wanted) = (terms::of(&self.answer), terms::of(value));
        // A chat model is told the preferences, and needs no tool to use one.
        let says_it = !wanted.is_empty() && said.windows(wanted.len()).any(|words| words == wanted);
        let passes_it = self.values().flat_map(strings).any(|text| text == value);
        let is_free_to_say = self.is_by_chat_model() || !self.used_tools();
        sets_it || (self.citations.is_empty() && (passes_it || (says_it && is_free_to_say)))
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Value> {
        self.citations.iter().chain(self.tool_calls.iter().flat_map(|call| [&call.arguments, &call.result]))
    }
}

/// The objects in `value` that are about one of the documents at `paths`.
pub fn about<'a>(value: &'a Value, paths: &HashSet<String>) -> Vec<&'a Object> {
    objects(value).filter(|object| paths_of(object).any(|path| paths.contains(path))).collect()
}

fn paths_of(object: &Object) -> impl Iterator<Item = &str> {
    let field = |name| object.get(name).and_then(Value::as_str);
    let table = field("table").map(document_of);
    let compared = [field("first"), field("second")].map(|path| path.filter(|_| object.contains_key("differences")));
    let of_error = object.get("paths").filter(|_| object.contains_key("retryable")).and_then(Value::as_array);
    let of_error = of_error.into_iter().flatten().map(Value::as_str);
    [field("path"), table].into_iter().chain(compared).chain(of_error).flatten().filter(|path| !path.is_empty())
}

/// The path of a table's document. A document's tables are told apart by `#` and a number.
fn document_of(table: &str) -> &str {
    table.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('#').unwrap_or(table)
}

fn objects(value: &Value) -> impl Iterator<Item = &Object> {
    descendants(value).filter_map(Value::as_object)
}

pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    descendants(value).filter_map(Value::as_str)
}

/// The value itself, and all that is inside it.
fn descendants(value: &Value) -> impl Iterator<Item = &Value> {
    let mut waiting = vec![value];
    std::iter::from_fn(move || {
        let next = waiting.pop()?;
        waiting.extend(next.as_array().into_iter().flatten().chain(next.as_object().into_iter().flat_map(Map::values)));
        Some(next)
    })
}

//! Goes through a conversation's replies in order, and takes out what came from removed documents.
//!
//! A citation or a tool's result names its document. But a chat model can also use what it has seen without citing it,
//! in any later turn. So its text is removed if it has a word that can only have come from a removed passage.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use super::reply::{Reply, about, strings};
use crate::text;
use crate::text::language::Language;
use crate::text::terms;

static MARKER: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"\[(\d+)\]"));
/// The optional fields that survive a redaction. Any other field may repeat the reply's words.
const KEPT_FIELDS: [&str; 3] = ["session", "scope", "usage"];
const SEARCH: &str = "search_knowledge";

#[derive(Default)]
pub struct Redactor {
    /// The terms of the removed passages that the conversation has seen.
    removed_terms: HashSet<String>,
    /// The terms of the conversation's questions, and of the citations and results that stay.
    kept_terms: HashSet<String>,
    /// The texts of the replies that were rewritten, which a later one may repeat.
    rewritten: HashSet<String>,
    erased_queries: HashSet<String>,
    has_touched_memory: bool,
}

impl Redactor {
    /// Prepares to go through the same conversation in another log, which may lack its earlier turns.
    pub fn start_over(&mut self) {
        (self.removed_terms, self.kept_terms) = Default::default();
    }

    /// Whether the conversation's summary, or what waits in it, may hold removed text.
    pub fn has_touched_memory(&self) -> bool {
        self.has_touched_memory
    }

    /// The queries of a chat model that used words from a removed passage.
    pub fn erased_queries(&self) -> impl Iterator<Item = &String> {
        self.erased_queries.iter()
    }

    /// Redacts a reply, and returns whether it changed. `is_restating` means that its text is already known to repeat
    /// removed text.
    pub fn redact(&mut self, question: &str, reply: &mut Reply, removed: &HashSet<String>, is_restating: bool) -> bool {
        let seen = reply.values().flat_map(|value| about(value, removed)).flat_map(Map::values);
        self.removed_terms.extend(seen.flat_map(strings).flat_map(terms::of));
        // What a reply says of a declined table has no marker, and cannot be told from the quote that follows it.
        let describes_removed = reply.declined_paths().any(|path| removed.contains(path));
        let stays: Vec<_> =
            reply.citations.iter().map(|it| !describes_removed && about(it, removed).is_empty()).collect();
        let kept_citations = reply.citations.iter().zip(&stays).filter(|(_, stays)| **stays);
        self.kept_terms.extend(kept_citations.flat_map(|(it, _)| strings(it)).chain([question]).flat_map(terms::of));

        let had_chat_model = reply.is_by_chat_model() || !reply.interventions.is_empty();
        let (mut has_searched, mut has_read) = (false, false);
        for call in &mut reply.tool_calls {
            let is_about = [&call.arguments, &call.result].iter().any(|value| !about(value, removed).is_empty());
            let repeats = (is_about || had_chat_model) && strings(&call.arguments).any(|it| self.is_tainted(it));
            if repeats {
                self.erased_queries.extend(call.arguments["query"].as_str().map(str::to_owned));
                call.arguments = json!({});
            }
            if is_about || repeats {
                call.result = json!({"source_removed": true});
            }
            *if call.name == SEARCH { &mut has_searched } else { &mut has_read } |= is_about;
            self.kept_terms.extend(strings(&call.result).flat_map(terms::of));
        }
        reply.interventions.retain(|it| !strings(it).any(|text| self.is_tainted(text)));

        // The built-in planner cites all that it quotes of a search, but may say why a table gave no figure.
        let may_use_uncited = reply.is_by_chat_model() || (has_searched && reply.status == "not_found");
        let must_go = is_restating
            || describes_removed
            || stays.contains(&false)
            || self.rewritten.contains(&reply.answer)
            || (has_read && !reply.is_by_chat_model())
            || (may_use_uncited && self.is_tainted(&reply.answer));
        if must_go {
            self.rewrite(question, reply, &stays);
        }
        let is_exposed = had_chat_model && !self.removed_terms.is_empty();
        if is_exposed {
            reply.rest.retain(|_, value| !value.is_array() || !strings(value).any(|text| self.is_tainted(text)));
        }
        self.has_touched_memory |= must_go || is_exposed;
        must_go || is_exposed || has_searched || has_read
    }

    fn is_tainted(&self, text: &str) -> bool {
        let is_only_there = |term: &String| self.removed_terms.contains(term) && !self.kept_terms.contains(term);
        !self.removed_terms.is_empty() && terms::of(&MARKER.replace_all(text, " ")).iter().any(is_only_there)
    }

    /// Keeps each quote of a citation that stays, and puts a notice in the place of the rest.
    fn rewrite(&mut self, question: &str, reply: &mut Reply, stays: &[bool]) {
        let new_number = |marker: &Captures| {
            let number: usize = marker[1].parse().ok()?;
            stays.get(number.checked_sub(1)?)?.then(|| stays[..number].iter().filter(|stays| **stays).count())
        };
        let notice = Language::of(question).pick("(The source has been removed.)", "（来源文档已被移除。）").to_owned();
        let paragraphs: Vec<_> = reply.answer.split("\n\n").collect();
        let redacted = |paragraphs: &[&str]| {
            let quote = paragraphs.join("\n\n");
            let is_cited = MARKER.is_match(&quote) && MARKER.captures_iter(&quote).all(|it| new_number(&it).is_some());
            if !is_cited || self.is_tainted(&quote) {
                return notice.clone();
            }
            MARKER.replace_all(&quote, |it: &Captures| format!("[{}]", new_number(it).unwrap_or_default())).into_owned()
        };
        // A quote of several paragraphs has its marker in the last.
        let mut quotes: Vec<_> = paragraphs.split_inclusive(|it| MARKER.is_match(it)).map(redacted).collect();
        quotes.dedup();
        quotes.extend((!quotes.contains(&notice)).then_some(notice));

        self.rewritten.insert(std::mem::replace(&mut reply.answer, quotes.join("\n\n")));
        let mut stays = stays.iter();
        reply.citations.retain(|_| stays.next() == Some(&true));
        reply.interventions.clear();
        if reply.citations.is_empty() {
            reply.declined_tables.clear();
        }
        reply.rest.retain(|field, _| KEPT_FIELDS.contains(&field.as_str()));
        reply.rest.insert("source_removed".to_owned(), Value::Bool(true));
    }
}

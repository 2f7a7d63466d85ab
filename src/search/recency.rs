//! Takes "the latest meeting" to mean the newest dated document that is called one.

use std::collections::HashSet;

use super::keywords::without_frames;
use crate::collection::View;
use crate::error::Result;
use crate::language::Language;
use crate::store::documents::DocumentRow;
use crate::terms;

/// What people ask of a document as a whole.
const GENERAL_WORDS: &str = "discuss decide decision happen say said talk cover agree summary summarise summarize topic \
    outcome note give show main key point 讨论 决定 决议 讲 说 聊 谈 内容 总结 结论 主要 纪要 记录 有 事 上 里 中 开";

pub struct Newest {
    pub document: DocumentRow,
    /// The query without its words of recency.
    pub question: String,
    /// Whether it asks about the document as a whole.
    pub is_general: bool,
}

pub fn newest(view: &View, query: &str) -> Result<Option<Newest>> {
    let Some((cue, subject)) = cue(query) else { return Ok(None) };
    let subject: HashSet<_> = terms::of(subject).into_iter().collect();
    let dated = view.names()?.into_iter().filter(|name| name.is_dated).map(|name| view.document(name.key));
    let shared = |row: DocumentRow| (name_terms(&row).intersection(&subject).count(), row);
    let mut called = dated.map(|row| row.map(shared)).collect::<Result<Vec<_>>>()?;
    let closest = called.iter().map(|(shared, _)| *shared).max().unwrap_or(0);
    called.retain(|(shared, _)| *shared == closest && closest > 0);
    let language = Language::of(query);
    let order = |row: &DocumentRow| (row.date, row.title.as_deref().map(Language::of) == Some(language));
    let is_choice = called.len() > 1;
    let Some(document) = called.into_iter().map(|(_, row)| row).max_by_key(order).filter(|_| is_choice) else {
        return Ok(None);
    };
    let question = format!("{}{}", &query[..cue.start], &query[cue.end..]);
    let mut general = name_terms(&document);
    general.extend(terms::of(GENERAL_WORDS).into_iter().chain(terms::of("meeting 会议")));
    let is_pair = |term: &String| !term.is_ascii() && term.chars().count() == 2;
    let is_general = terms::of(&without_frames(&question)).iter().all(|term| general.contains(term) || is_pair(term));
    Ok(Some(Newest { document, question, is_general }))
}

fn name_terms(row: &DocumentRow) -> HashSet<String> {
    terms::of(&format!("{} {}", row.file.path, row.title.as_deref().unwrap_or_default())).into_iter().collect()
}

/// Where the words of recency are, and the few words after them that say what is meant.
fn cue(query: &str) -> Option<(std::ops::Range<usize>, &str)> {
    let lower = query.to_ascii_lowercase();
    for cue in ["most recent ", "latest ", "newest ", "the last ", "our last "] {
        if let Some(at) = lower.find(cue) {
            let (start, end) = (at + if cue.ends_with("last ") { "the ".len() } else { 0 }, at + cue.len());
            let words = query[end..].split_inclusive(' ').take(3).take_while(|word| !terms::of(word).is_empty());
            return Some((start..end, &query[end..end + words.map(str::len).sum::<usize>()]));
        }
    }
    ["最近一次", "最后一次", "上一次", "上次", "最近", "最新"].iter().find_map(|cue| {
        let at = query.find(cue)?;
        let rest = query[at + cue.len()..].trim_start_matches(['的', '版', '开']);
        let subject = rest.char_indices().take(6).take_while(|(_, c)| c.is_alphanumeric() && !"的是了有".contains(*c));
        Some((at..query.len() - rest.len(), &rest[..subject.last().map_or(0, |(at, c)| at + c.len_utf8())]))
    })
}

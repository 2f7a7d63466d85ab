//! Makes a file's content into a document that is ready to store: dated, cut, and given its terms.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::chunk::{self, Sizer};
use super::{dates, embeds, names};
use crate::context::Context;
use crate::document::{Block, Chunk, Clause, Content, MARGINS, Markup, TRAIL_SEPARATOR};
use crate::error::Result;
use crate::model::Embedder;
use crate::store::builds::ModelRecord;
use crate::store::documents::{DocumentRow, FileRecord, NewDocument};
use crate::system::digest;
use crate::text::language::Language;
use crate::text::terms::{self, Counts};

/// Raised whenever content would now give other passages or terms, so that collections cut it again.
const VERSION: u32 = 4;
/// A document's date is looked for in this many opening lines.
const OPENING_LINES: usize = 6;
const DEFAULT_TOKENS: usize = 256;
/// A Chinese token carries more meaning, and a passage that holds several rules matches none of them well.
const DEFAULT_TOKENS_IN_CHINESE: usize = 128;

/// All that decides a document's passages, besides its file's bytes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub reading: Extraction,
    pub cut: Cut,
    /// For a note that embeds others, a hash of its text with the embeds filled in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    embeds: Option<i64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Extraction {
    pub version: u32,
    /// The file's path below its source, which gives keywords.
    pub name: String,
    /// Whether some of its pages still wait for OCR.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_partial: bool,
    /// Whether it was read with `ingest.hidden_content`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub with_hidden: bool,
    /// For a site's page, a hash of its URL and its menus.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub web: Option<i64>,
    /// The tags that its uploader gave it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    version: u32,
    tokens: usize,
    /// The passage size for a document in Chinese, if that differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tokens_in_chinese: Option<usize>,
    /// Whether the passages were sized for a model, which is by its own tokenizer unless a server runs it.
    exact: bool,
}

impl Recipe {
    pub fn of(document: &DocumentRow) -> Result<Self> {
        Ok(serde_json::from_str(&document.recipe)?)
    }
}

impl Cut {
    pub fn new(chunk_tokens: Option<usize>, model: Option<&ModelRecord>) -> Self {
        let may_differ = model.is_some_and(|model| model.multilingual);
        Self {
            version: VERSION,
            tokens: chunk_tokens.unwrap_or(DEFAULT_TOKENS),
            tokens_in_chinese: (may_differ && chunk_tokens.is_none()).then_some(DEFAULT_TOKENS_IN_CHINESE),
            exact: model.is_some(),
        }
    }
}

pub struct Cutter {
    pub embedder: Option<Arc<Embedder>>,
    sizer: Sizer,
    cut: Cut,
}

impl Cutter {
    pub fn new(embedder: Option<Arc<Embedder>>, chunk_tokens: Option<usize>) -> Self {
        let cut = Cut::new(chunk_tokens, embedder.as_deref().map(Embedder::record));
        Self { sizer: Sizer::new(embedder.clone()), embedder, cut }
    }

    pub fn document(
        &self,
        context: &Context,
        file: FileRecord,
        reading: Extraction,
        mut content: Content,
    ) -> Result<NewDocument> {
        let tokens = self.cut.tokens_in_chinese.filter(|_| Language::of(&content.text) == Language::Chinese);
        let tokens = tokens.unwrap_or(self.cut.tokens);
        let room = self.embedder.as_ref().map_or(Ok(tokens), |embedder| embedder.room(tokens))?;
        content.complete_structure();
        let mut chunks = chunk::cut(context, &content, &self.sizer, room)?;
        let file_name = reading.name.rsplit('/').next().unwrap_or_default();
        let first = chunks.first().filter(|_| content.markup != Markup::Code);
        content.date =
            content.date.or_else(|| dates::find(file_name, opening(&chunks).filter(|_| content.dates.is_empty())));
        content.title =
            content.title.or_else(|| Some(first?.heading.as_ref()?.split(TRAIL_SEPARATOR).next()?.to_owned()));
        let stem = reading.name.rsplit_once('.').map_or(reading.name.as_str(), |(stem, _)| stem);
        let labels = content.title.iter().chain(&content.tags).map(String::as_str);
        let mut names: Vec<_> = [stem, file_name].into_iter().chain(labels).flat_map(ids).collect();
        // A letterhead says nothing of what its letter is about.
        for chunk in chunks.iter_mut().filter(|chunk| chunk.location.part.as_deref() == Some(MARGINS)) {
            chunk.heading.clone_from(&content.title);
        }
        chunks.iter_mut().for_each(|chunk| add_aliases(chunk, &content.aliases));
        chunks
            .iter_mut()
            .filter(|_| !content.dates.is_empty())
            .for_each(|chunk| chunk.date = chunk.date.or(content.date));
        names.sort_unstable();
        names.dedup();
        let mut called = names::of(stem.rsplit('/').next().unwrap_or_default(), &content, chunks.len());
        let passages = chunks.into_iter().map(|chunk| with_terms(chunk, &names, std::mem::take(&mut called))).collect();
        let embeds = embeds::has_any(&content).then(|| digest::id(&[content.text.as_bytes()]));
        Ok(NewDocument {
            file,
            recipe: serde_json::to_string(&Recipe { reading, cut: self.cut, embeds })?,
            content,
            passages,
        })
    }
}

/// Adds the aliases to the outermost heading. Keyword search and the models that read an answer see them there, and no
/// vector changes.
fn add_aliases(chunk: &mut Chunk, aliases: &[String]) {
    if !aliases.is_empty() {
        let (heading, aliases) = (chunk.heading.take().unwrap_or_default(), aliases.join(", "));
        let (first, rest) = heading.split_at(heading.find(TRAIL_SEPARATOR).unwrap_or(heading.len()));
        chunk.heading = Some(if first.is_empty() { aliases } else { format!("{first} ({aliases}){rest}") });
    }
}

/// The document's first lines, without its front matter and the rows of its tables.
fn opening(chunks: &[Chunk]) -> impl Iterator<Item = &str> {
    let lines = chunks.iter().take(2).flat_map(|chunk| {
        chunk.text.split('\n').scan(chunk.start, |start, line| {
            let end = std::mem::replace(start, *start + line.len() + 1) + line.len();
            let is_in = |block: &Block| block.table().is_some() && block.range.contains(&end.saturating_sub(1));
            Some((line, Block::walk(&chunk.blocks).any(is_in)))
        })
    });
    let lines = lines.filter(|(line, _)| !line.trim().is_empty()).take(OPENING_LINES);
    lines.filter(|(_, is_in_table)| !is_in_table).map(|(line, _)| line)
}

fn ids(text: &str) -> Vec<u32> {
    terms::of(text).iter().map(|term| terms::id(term)).collect()
}

/// `names` are the terms of the document's name, title and tags, which count where the headings lack them. The
/// first passage also has those by which the document is `called`.
fn with_terms(chunk: Chunk, names: &[u32], called: BTreeSet<u32>) -> (Chunk, Counts) {
    let mut found = ids(chunk.heading.as_deref().unwrap_or_default());
    found.extend(
        chunk.location.part.iter().flat_map(|part| ids(part)).filter(|id| !found.contains(id)).collect::<Vec<_>>(),
    );
    found.extend(names.iter().filter(|name| !found.contains(name)).collect::<Vec<_>>());
    if let Some(symbol) = &chunk.defines {
        let words = symbol.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c]));
        found.extend(ids(&words.collect::<String>()).into_iter().filter(|_| symbol.contains(char::is_lowercase)));
        found.push(terms::definition_of(symbol));
    }
    found.extend(chunk.clauses.iter().map(|clause| Clause::term(&clause.number, clause.is_item)));
    // The lead stands for the headings, which have been counted, and for a table's header, which has not.
    let table = chunk.blocks.iter().find(|block| block.table().is_some());
    let headings = table.map_or(chunk.opening, |it| it.range.start.saturating_sub(chunk.start).min(chunk.opening));
    let restored = chunk.table_caption.iter().chain(&chunk.table_header).map(String::as_str);
    found.extend(restored.chain([&chunk.text[headings..]]).flat_map(ids));
    found.extend(called);
    (chunk, Counts::new(found))
}

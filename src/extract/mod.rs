//! Turns a file's bytes into text that remembers where each part stood.
//!
//! Text keeps the lines of its file. Every other format becomes Markdown, in which a table has
//! one header line and one line for each row.

mod archive;
mod child;
mod container;
mod credentials;
mod delimited;
mod format;
mod hidden;
mod html;
mod inline;
mod job;
mod json;
mod look;
mod mail;
mod markdown;
mod notebook;
mod office;
mod pdf;
mod picture;
mod raster;
mod rst;
mod subtitles;
mod table;
mod text;
mod tidy;
mod tiffs;
mod view;
mod writer;

use std::fmt::Display;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::child::{HELPER_JOB, draw_page, serve_parent};
use self::format::Format;
pub use self::html::CrawlInfo;
use self::job::Job;
pub use self::job::{Cached, Ocr};
pub use self::raster::page_key;
pub use self::view::PageRequest;
use crate::config::Limits;
use crate::context::Context;
use crate::document::Content;

/// Raised whenever a file would now give other text, so that collections read their files again.
pub const VERSION: u32 = 7;

const MEGABYTE: u64 = 1 << 20;

/// Even plain text above this size goes to a child process, where the limits and Ctrl-C reach it.
const IN_PROCESS_BYTES: u64 = 2 * MEGABYTE;

#[derive(Debug, Serialize, Deserialize)]
pub struct Extracted {
    pub content: Content,
    /// Parts of the file that could not be read, each with its remedy.
    pub warnings: Vec<String>,
    /// What was left out on purpose, and why.
    pub left_out: Vec<String>,
    /// Whether it turned out to be a table of passwords.
    is_credentials: bool,
    /// Of a web page.
    pub crawl_info: Option<CrawlInfo>,
}

/// Why a file gave no text, with the remedy.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unread {
    /// Nothing is wrong: the file holds nothing that kb reads.
    Skipped(String),
    Failed(String),
    /// A failure that may pass with no change to the file, so each sync tries again.
    Blocked(String),
}

type Reading = Result<Extracted, Unread>;

#[derive(Debug, Clone)]
pub struct Extractor {
    limits: Limits,
    /// Whether a file of credentials is read, as it is for a user who names that very file.
    pub reads_credentials: bool,
}

impl Extractor {
    pub fn new(limits: &Limits) -> Self {
        Self { limits: limits.clone(), reads_credentials: false }
    }

    /// Gives a file's bytes, unless its name and size are enough to refuse it.
    pub fn load(
        &self,
        path: &Path,
        size: u64,
        load: impl FnOnce() -> Result<Vec<u8>, Unread>,
    ) -> Result<Vec<u8>, Unread> {
        match self.admit(path, size) {
            Ok(_) => load(),
            Err(refusal) if (1..=credentials::LARGEST_KEY).contains(&size) => load().map_err(|_| refusal),
            Err(refusal) => Err(refusal),
        }
    }

    /// Whether the file is read with what its author hid, if it is of a kind that can hide something.
    pub fn reads_hidden(&self, path: &Path) -> bool {
        self.limits.hidden_content && Format::of(path).is_ok_and(|format| format.can_hide)
    }

    /// Reads `bytes` as the format that `path` names.
    ///
    /// An interrupted read fails too, so check `context` before holding a failure against the file.
    pub fn extract(&self, path: &Path, bytes: &[u8], ocr: &dyn Ocr, context: &Context) -> Reading {
        let extracted = self.extract_even_if_empty(path, bytes, ocr, context)?;
        if extracted.crawl_info.as_ref().is_some_and(|crawl_info| crawl_info.needs_scripts) {
            return Err(Unread::Skipped(
                "the page needs JavaScript to show its text; save it from a browser".to_owned(),
            ));
        } else if extracted.content.text.trim().is_empty() {
            // A file that fails keeps its earlier text, which must not happen to what is now left out.
            return Err(match (&extracted.left_out[..], &extracted.warnings[..]) {
                ([], []) => Unread::Skipped("the file holds no text".to_owned()),
                ([], warnings) => Unread::Failed(warnings.join(". Also, ")),
                (left_out, warnings) => Unread::Skipped([left_out, warnings].concat().join(". Also, ")),
            });
        }
        Ok(extracted)
    }

    pub fn extract_even_if_empty(&self, path: &Path, bytes: &[u8], ocr: &dyn Ocr, context: &Context) -> Reading {
        self.screened(path, bytes, |format| match format.isolated || bytes.len() as u64 > IN_PROCESS_BYTES {
            true => child::read(format, bytes, &self.limits, ocr, context),
            false => (format.read)(bytes, &Job::new(&self.limits, &())),
        })
    }

    /// What `read` makes of the file in its format, unless it is one of credentials.
    fn screened(&self, path: &Path, bytes: &[u8], read: impl FnOnce(&Format) -> Reading) -> Reading {
        let is_credentials = credentials::is_credentials_file(path, bytes);
        let format = match self.admit(path, bytes.len() as u64) {
            _ if is_credentials && !self.reads_credentials => return Err(credentials::skipped()),
            Err(Unread::Skipped(_)) if is_credentials => Format::of(Path::new("key.txt"))?,
            admitted => admitted?,
        };
        if bytes.len() < 1024 && bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
            return Err(Unread::Failed(
                "it only points to a file in Git LFS; install git-lfs, and fetch again".to_owned(),
            ));
        }
        let extracted = read(format)?;
        if extracted.is_credentials && !self.reads_credentials { Err(credentials::skipped()) } else { Ok(extracted) }
    }

    fn admit(&self, path: &Path, size: u64) -> Result<&'static Format, Unread> {
        let format = Format::of(path)?;
        if format.names == picture::NAMES && !self.limits.ocr {
            return Err(Unread::Skipped("a picture, which only OCR reads; turn on ingest.ocr".to_owned()));
        }
        if size == 0 {
            return Err(Unread::Skipped("the file is empty".to_owned()));
        }
        if size > self.limits.file_mb * MEGABYTE {
            return Err(Unread::Failed(format!(
                "the file is {} MB and the limit is {} MB; split it, or raise ingest.file_mb",
                size.div_ceil(MEGABYTE),
                self.limits.file_mb
            )));
        }
        Ok(format)
    }
}

pub fn reads_without_ocr(path: &Path) -> bool {
    Format::of(path).is_ok_and(|format| format.names != picture::NAMES)
}

impl From<Content> for Extracted {
    fn from(content: Content) -> Self {
        Self { content, warnings: Vec::new(), left_out: Vec::new(), is_credentials: false, crawl_info: None }
    }
}

impl Unread {
    fn damaged(detail: impl Display) -> Self {
        Self::Failed(format!(
            "the file is damaged, or not what its name says ({}); open it and save it again, or fetch a new copy",
            tidy::one_line(&detail.to_string())
        ))
    }

    pub fn reason(&self) -> &str {
        let (Self::Skipped(reason) | Self::Failed(reason) | Self::Blocked(reason)) = self;
        reason
    }

    fn locked() -> Self {
        Self::Failed("the file is encrypted with a password; save a copy without the password".to_owned())
    }

    fn too_deep(limit: usize) -> Self {
        Self::Failed(format!(
            "the content is nested deeper than the limit of {limit} levels; save it in a flatter form"
        ))
    }
}

#[cfg(test)]
mod properties;

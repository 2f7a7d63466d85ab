//! What a tool is: typed arguments in, a typed report out. JSON is used only for chat models, scripts and clients.
//!
//! A tool knows nothing of its caller but a plain [`Snapshot`]. To add one, write a file with a [`Tool`] and its
//! [`Report`], and add a line to a [`toolbox!`].

mod error;
pub mod outside;
pub mod schema;
mod searches;
mod snapshot;
mod spec;
mod toolbox;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::error::{Failure, ToolError};
pub use self::schema::given;
pub use self::searches::{Search, Searches};
pub use self::snapshot::{Snapshot, Window};
pub use self::spec::{Effect, Source, Spec};
pub(crate) use self::toolbox::toolbox;
use crate::context::Context;
use crate::document::Passage;
use crate::text::language::Language;

/// A call to a built-in tool. Its fields are the arguments, and their doc comments describe them in its schema.
pub trait Tool: Serialize + DeserializeOwned + JsonSchema {
    const NAME: &'static str;
    /// One or two sentences with an example. All of them share a small model's window.
    const DESCRIPTION: &'static str;
    const EFFECT: Effect = Effect::Read;
    const SOURCE: Source = Source::Documents;
    type Services;
    type Report: Report + Serialize;

    fn run(&self, services: &Self::Services, context: &Context, snapshot: &Snapshot)
    -> Result<Self::Report, ToolError>;
}

/// A tool's typed result.
pub trait Report {
    /// The reply to the snapshot's question, in its language.
    fn say(&self, snapshot: &Snapshot) -> String;

    /// The result in few bytes, for another agent, where that is less than its JSON.
    fn brief(&self) -> Option<String> {
        None
    }

    /// The document text in this result that an answer may cite.
    fn passages(&self) -> Vec<Passage> {
        Vec::new()
    }

    /// Present where the result was made from whole documents, and its passages only show where.
    fn coverage(&self) -> Option<Coverage> {
        None
    }

    /// What must follow a chat model's `reply` about it: how a figure was computed, or the credit that a licence asks for.
    fn footnote(&self, _reply: &str, _language: Language) -> Option<String> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coverage {
    pub is_empty: bool,
    /// Where the next page begins.
    pub next_offset: Option<usize>,
}

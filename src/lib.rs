//! kb answers questions from your own documents, with citations. It runs on your CPU, and needs no server or key.
//!
//! Call [`init`] first in `main`, and open a [`KnowledgeBase`]. Then [`ingest`](KnowledgeBase::ingest) some files,
//! [`search`](KnowledgeBase::search) them, or [`ask`](KnowledgeBase::ask) a question. A [`Tool`] lets a chat model call
//! a function of your own, and [`run_command`] runs the whole `kb` command with such tools.
//!
//! The package is `kb-ask`, and the crate is `kb`. Its models are far too slow unless they are optimised, so see
//! `docs/library.md` for the lines to add to your `Cargo.toml`.
//!
//! # Example
//!
#![cfg_attr(doc, doc = concat!("```no_run\n", include_str!("../examples/helpdesk.rs"), "```"))]
#![deny(missing_docs, unsafe_code)]

mod agent;
mod api;
mod app;
mod claims;
mod cli;
mod collection;
mod config;
mod context;
mod document;
mod errands;
mod error;
mod eval;
mod extract;
mod grid;
mod index;
mod ingest;
mod intent;
mod llm;
mod mirror;
mod model;
mod script;
mod search;
mod server;
mod spreadsheet;
mod store;
mod system;
mod table;
#[cfg(test)]
mod testing;
mod text;
mod toolkit;
mod tools;

pub use self::api::{
    Answer, Arguments, Effect, Error, ErrorKind, IngestReport, KnowledgeBase, Options, ParameterType, Passage, Query,
    Question, Result, Sources, Status, Tool, ToolResult, init, init_with_helper,
};
pub use self::cli::run_command;

//! kb answers questions from your own documents. `ARCHITECTURE.md` maps the modules.

#![deny(unsafe_code)]

mod agent;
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
mod store;
mod system;
mod table;
#[cfg(test)]
mod testing;
mod text;
mod toolkit;
mod tools;

pub use cli::main;

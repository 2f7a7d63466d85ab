//! kb answers questions from your own documents. `ARCHITECTURE.md` maps the modules.

#![deny(unsafe_code)]

mod agent;
mod app;
mod cli;
mod clock;
mod collection;
mod config;
mod context;
mod digest;
mod disk;
mod document;
mod errands;
mod error;
mod eval;
mod extract;
mod filter;
mod index;
mod ingest;
mod intent;
mod language;
mod llm;
mod lock;
mod markdown;
mod mirror;
mod model;
mod net;
mod parallel;
mod period;
mod real_path;
mod script;
mod search;
mod server;
mod signature;
mod store;
mod table;
mod terms;
#[cfg(test)]
mod testing;
mod text;
mod toolkit;
mod tools;

fn main() -> std::process::ExitCode {
    cli::main()
}

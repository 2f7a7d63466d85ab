//! Tests that drive the real binary, with the real models and the real index.

mod access;
mod agent;
mod answers;
mod crashes;
mod embedding_server;
mod erasure;
mod eval;
mod evidence;
mod formats;
mod grid;
mod ingest;
mod judges;
mod library;
mod llm;
mod manual;
mod mirrors;
mod models;
#[cfg(target_os = "linux")]
mod other_users;
mod project;
mod promises;
mod qdrant;
mod quotes;
mod reminders;
mod reports;
mod script;
mod search;
mod server;
mod settings;
mod support;
mod sync;
mod tools;
mod whole;

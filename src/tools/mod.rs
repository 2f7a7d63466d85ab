//! The tools that a planner, a script or a client can call, and the registry that holds them.
//!
//! A tool knows nothing of its caller but a plain [`Snapshot`]. To add one, write a file with a
//! [`Tool`] and its [`Report`], declare it here, and add a line to [`Registry::standard`].

pub mod arithmetic;
mod calculate;
mod compare_documents;
mod connected;
mod current_time;
mod digest_document;
mod error;
mod file_read;
mod find_text;
mod http;
mod list_documents;
mod llm_config;
mod markdown;
mod outline_document;
pub mod place;
mod registry;
mod remember;
mod reminders;
mod schema;
mod search_knowledge;
mod services;
mod snapshot;
mod spec;
mod system_info;
mod tables;
mod tool;
mod undo;
mod weather;
mod work_folder;

pub use calculate::*;
pub use compare_documents::*;
pub use connected::Fetched;
pub use current_time::*;
pub use digest_document::*;
pub use error::{Failure, ToolError};
pub use file_read::*;
pub use find_text::*;
pub use list_documents::*;
pub use llm_config::*;
pub use outline_document::*;
pub use registry::Registry;
pub use remember::*;
pub use reminders::*;
pub use search_knowledge::*;
pub use services::Services;
pub use snapshot::{Snapshot, Window};
pub use spec::{Effect, Spec};
pub use system_info::*;
pub use tables::*;
pub use tool::{Call, Coverage, DynTool, NoArgs, Output, Report, Tool};
pub use undo::Undo;
pub use weather::*;

//! The tools that a planner, a script or a client can call, and the registry that holds them.
//!
//! A tool knows nothing of its caller but a plain [`Snapshot`]. To add one, write a file with a
//! [`Tool`] and its [`Report`], declare it here, and add a line to [`Registry::standard`].

pub mod arithmetic;
mod calculate;
mod current_time;
mod error;
mod file_read;
mod http;
mod list_documents;
mod llm_config;
pub mod place;
mod registry;
mod remember;
mod reminders;
mod schema;
mod search_knowledge;
mod snapshot;
mod system_info;
mod tool;
mod undo;
mod weather;
mod work_folder;

pub use calculate::*;
pub use current_time::*;
pub use error::{Failure, ToolError};
pub use file_read::*;
pub use list_documents::*;
pub use llm_config::*;
pub use registry::{Registry, Services};
pub use remember::*;
pub use reminders::*;
pub use search_knowledge::*;
pub use snapshot::{Snapshot, Window};
pub use system_info::*;
pub use tool::{Call, DynTool, Effect, NoArgs, Output, Report, Spec, Tool};
pub use undo::Undo;
pub use weather::*;

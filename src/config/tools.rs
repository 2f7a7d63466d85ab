//! What the tools may reach beyond the collection.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Secret;

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tools {
    /// A folder whose text files `file_read` may read. Without it, only ingested documents are read.
    pub work_dir: Option<PathBuf>,
    /// Where each reminder is posted as JSON when it is delivered.
    pub reminder_webhook_url: Option<Secret>,
}

//! What the tools may reach beyond the collection.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Secret;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tools {
    /// A folder whose text files `file_read` may read. Without it, only ingested documents are read.
    pub work_dir: Option<PathBuf>,
    /// A URL to which kb posts each reminder as JSON when it falls due.
    pub reminder_webhook_url: Option<Secret>,
    /// A JSON file that lists MCP servers under `mcpServers`. The chat model and `.agent` files can use their tools.
    pub mcp_servers_file: Option<PathBuf>,
    /// How many seconds kb waits for an MCP server to start, or to answer a call.
    #[schemars(range(min = 1, max = 3600))]
    pub mcp_timeout_seconds: u64,
}

impl Default for Tools {
    fn default() -> Self {
        Self { work_dir: None, reminder_webhook_url: None, mcp_servers_file: None, mcp_timeout_seconds: 60 }
    }
}

impl Tools {
    /// The work folder belongs to no collection, so a token that is limited to some collections cannot use it.
    pub fn work_folder(&self, context: &crate::context::Context) -> Option<&std::path::Path> {
        self.work_dir.as_deref().filter(|_| context.allowed.is_none())
    }
}

//! The tools of other programs, reached over the Model Context Protocol.

mod address;
mod server;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{CallToolRequestParams, ContentBlock, ResourceContents};
use serde::Deserialize;
use serde_json::Value;

use self::address::Entry;
use self::server::Server;
use crate::config::Settings;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::toolkit::outside::{MAX_RESULT_CHARS, OutsideTool};
use crate::toolkit::{Effect, Source, Spec, ToolError, schema};

const MAX_DESCRIPTION_CHARS: usize = 500;
const MAX_NAME_CHARS: usize = 64;

/// As other MCP clients keep it.
#[derive(Deserialize)]
struct Listed {
    #[serde(rename = "mcpServers")]
    servers: BTreeMap<String, Entry>,
}

struct Connected {
    spec: Spec,
    /// What its server calls it.
    own_name: String,
    server: Arc<Server>,
}

/// A server that cannot be reached is left out, with a warning.
pub fn all(settings: &Settings, context: &Context) -> Result<Vec<Arc<dyn OutsideTool>>> {
    let Some(path) = &settings.tools.mcp_servers_file else { return Ok(Vec::new()) };
    let bytes = std::fs::read(path).map_err(|error| Error::invalid(Error::io("read", path, error)))?;
    // The parser's own report may repeat a key.
    let Listed { servers } = serde_json::from_str(&crate::text::decode(&bytes)).map_err(|error| {
        let (path, line) = (path.display(), error.line());
        Error::invalid(format!(
            "{path}, line {line}: it must be JSON in which `mcpServers` gives each a `command` or a `url`"
        ))
    })?;
    let mut tools: Vec<Arc<dyn OutsideTool>> = Vec::new();
    let timeout = Duration::from_secs(settings.tools.mcp_timeout_seconds);
    for (name, entry) in servers.into_iter().filter(|(_, entry)| !entry.disabled) {
        let server = match entry.address(&settings.scripts.variables) {
            Ok(address) => Arc::new(Server::new(name.clone(), address, timeout)),
            Err(error) => {
                tracing::warn!("its tools are left out: the MCP server {name} {error}");
                continue;
            }
        };
        let listed = server.with(context, async |peer| peer.list_all_tools().await);
        context.check()?;
        for tool in listed.inspect_err(|error| tracing::warn!("its tools are left out: {error}")).unwrap_or_default() {
            let only_reads = tool.annotations.as_ref().is_some_and(|it| it.read_only_hint == Some(true));
            let spec = Spec {
                name: format!(
                    "{:.MAX_NAME_CHARS$}",
                    format!("{name}_{}", tool.name).replace(|c: char| !c.is_ascii_alphanumeric(), "_")
                ),
                description: format!("{:.MAX_DESCRIPTION_CHARS$}", tool.description.as_deref().unwrap_or_default()),
                effect: if only_reads { Effect::CallsOut } else { Effect::Write },
                source: Source::Program,
                parameters: schema::offered(&Value::Object((*tool.input_schema).clone())),
            };
            tools.push(Arc::new(Connected { spec, own_name: tool.name.into(), server: server.clone() }));
        }
    }
    Ok(tools)
}

impl OutsideTool for Connected {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn check(&self, arguments: &Value) -> Result<(), ToolError> {
        let mut required = self.spec.parameters["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let missing = required.find(|name| arguments[name].is_null());
        missing.map_or(Ok(()), |name| Err(ToolError::invalid(format!("{} needs `{name}`", self.spec.name))))
    }

    fn call(&self, arguments: &Value, context: &Context) -> Result<Value, ToolError> {
        let call = CallToolRequestParams::new(self.own_name.clone())
            .with_arguments(arguments.as_object().cloned().unwrap_or_default());
        // It is not worth retrying, since a call that timed out may have been carried out.
        let outcome = self
            .server
            .with(context, async |peer| peer.call_tool(call).await)
            .map_err(|it| ToolError::failed(it.message))?;
        let text = outcome.content.iter().filter_map(text_of).collect::<Vec<_>>().join("\n");
        if outcome.is_error == Some(true) {
            return Err(ToolError::failed(format!(
                "{} failed: {:.MAX_DESCRIPTION_CHARS$}",
                self.spec.name,
                text.replace('\n', " ")
            )));
        }
        let has_file = outcome.content.iter().any(|block| block.as_resource().is_some());
        let structured = outcome.structured_content.filter(|it| !has_file && it.to_string().len() <= MAX_RESULT_CHARS);
        let bare = |it: Value| {
            it.get("result").filter(|_| it.as_object().is_some_and(|it| it.len() == 1)).cloned().unwrap_or(it)
        };
        Ok(structured.map_or(text.into(), bare))
    }
}

/// Some servers return a file as a resource inside the result.
fn text_of(block: &ContentBlock) -> Option<&str> {
    match block.as_resource().map(|embedded| &embedded.resource) {
        Some(ResourceContents::TextResourceContents { text, .. }) => Some(text),
        _ => block.as_text().map(|it| it.text.as_str()),
    }
}

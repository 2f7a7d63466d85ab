//! The connection to one MCP server, which is made again when it has ended.

use std::process::Stdio;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::ProtocolVersion;
use rmcp::service::{Peer, RunningService, ServiceError};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::{ClientLifecycleMode, ClientServiceExt, RoleClient};
use tokio::process::{Child, Command};

use super::address::Address;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::system::net;

/// All that a server inherits, so that it gets none of kb's keys.
const INHERITED: [&str; 11] =
    ["PATH", "PATHEXT", "HOME", "USER", "LANG", "TMPDIR", "TEMP", "TZ", "SYSTEMROOT", "APPDATA", "USERPROFILE"];
/// How long a program has to end by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(2);

type Connection = (RunningService<RoleClient, ()>, Option<Child>);

pub struct Server {
    name: String,
    address: Address,
    timeout: Duration,
    connection: Mutex<Option<Connection>>,
}

impl Server {
    pub fn new(name: String, address: Address, timeout: Duration) -> Self {
        Self { name, address, timeout, connection: Mutex::default() }
    }

    pub fn with<T>(
        &self,
        context: &Context,
        work: impl AsyncFnOnce(Peer<RoleClient>) -> Result<T, ServiceError>,
    ) -> Result<T> {
        let context = context.within(self.timeout);
        let attempt = || {
            let mut held = context.lock(&self.connection)?;
            let connection = match held.take().filter(|(service, _)| !service.is_transport_closed()) {
                Some(open) => open,
                None => context.block_on(self.connect())??,
            };
            let peer = held.insert(connection).0.peer().clone();
            drop(held);
            context.block_on(work(peer))?.map_err(|error| match error {
                ServiceError::McpError(refusal) => {
                    Error::unavailable(format!("refused the call ({:.200})", refusal.message))
                }
                _ => Error::unavailable("broke off"),
            })
        };
        attempt().map_err(|error| {
            let what = if error.kind == ErrorKind::Timeout {
                "did not answer in time; see tools.mcp_timeout_seconds"
            } else {
                &error.message
            };
            Error::unavailable(format!("the MCP server {} {what}", self.name))
        })
    }

    async fn connect(&self) -> Result<Connection> {
        let legacy_version = Some(ProtocolVersion::LATEST_WITH_INITIALIZE);
        let either = ClientLifecycleMode::Auto { preferred_versions: vec![ProtocolVersion::LATEST], legacy_version };
        match self.connect_by(either).await {
            // An older server may end the connection when it is asked anything before the handshake.
            Err(_) => self.connect_by(ClientLifecycleMode::Initialize).await,
            connection => connection,
        }
    }

    /// The library's errors may hold the address, and so a key.
    async fn connect_by(&self, lifecycle: ClientLifecycleMode) -> Result<Connection> {
        let unreached = |_| Error::unavailable("cannot be reached, or does not speak MCP");
        match &self.address {
            Address::Program { command, args, env } => {
                let start = |command: &str| {
                    let inherited = INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
                    let mut program = Command::new(command);
                    program.args(args).env_clear().envs(inherited).envs(env).kill_on_drop(true);
                    program.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
                };
                // Windows looks only for an `.exe`, and `npx` is a script there.
                let child = start(command)
                    .or_else(|error| if cfg!(windows) { start(&format!("{command}.cmd")) } else { Err(error) });
                let mut child = child.map_err(|error| Error::unavailable(format!("cannot be started ({error})")))?;
                let pipes =
                    child.stdout.take().zip(child.stdin.take()).ok_or_else(|| Error::internal("has no pipes"))?;
                Ok((().serve_with_lifecycle(pipes, lifecycle).await.map_err(unreached)?, Some(child)))
            }
            Address::Http { url, headers } => {
                let parsed = headers.iter().map(|(name, value)| Some((name.parse().ok()?, value.parse().ok()?)));
                let headers =
                    parsed.collect::<Option<_>>().ok_or_else(|| Error::invalid("has a header that is not valid"))?;
                let client =
                    net::builder(url).default_headers(headers).redirect(reqwest::redirect::Policy::none()).build();
                let client = client.map_err(|error| Error::internal(net::cause(&error)))?;
                let config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
                let transport = StreamableHttpClientTransport::with_client(client, config);
                Ok((().serve_with_lifecycle(transport, lifecycle).await.map_err(unreached)?, None))
            }
        }
    }
}

impl Drop for Server {
    /// Closes a program's input, so that it can finish its work before it is killed.
    fn drop(&mut self) {
        let (Some((service, Some(mut child))), Ok(runtime)) = (self.connection.get_mut().take(), net::runtime()) else {
            return;
        };
        let ending = async move {
            let _ = service.cancel().await;
            child.wait().await
        };
        // This thread may be one of the runtime's, which must not wait on it.
        let _ = std::thread::spawn(|| runtime.block_on(async { tokio::time::timeout(GRACE, ending).await })).join();
    }
}

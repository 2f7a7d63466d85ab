//! Calls a server's nodes in turn, retries what may pass, and names the cause of what does not.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use qdrant_client::{Qdrant, QdrantError};
use tonic::{Code, Status};

use crate::config;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};

const FAILURES_OF_A_LOST_NODE: usize = 3;
/// The first with collection metadata, by which kb knows its own.
const OLDEST_MINOR_VERSION: u32 = 16;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub struct Connection {
    nodes: Vec<Node>,
    current: AtomicUsize,
    timeout: Duration,
}

struct Node {
    address: String,
    client: Qdrant,
    /// Whether it has shown itself to be a Qdrant that kb can use.
    is_known: AtomicBool,
}

enum Fault {
    Passing(Error),
    Lasting(Error),
}

impl Connection {
    /// Makes no call yet.
    pub fn new(settings: &config::Qdrant) -> Result<Self> {
        let timeout = Duration::from_secs(settings.timeout_seconds);
        let node = |url: url::Url| {
            let address = url.origin().ascii_serialization();
            // The client's own version check prints to stdout, and its own timeout repeats the call.
            let mut client = Qdrant::from_url(&address)
                .api_key(settings.api_key.as_ref().map(|key| key.expose().to_owned()))
                .timeout(timeout * 2)
                .connect_timeout(CONNECT_TIMEOUT)
                .skip_compatibility_check();
            client.set_pool_size(1);
            let client = client.build().map_err(|error| Error::invalid(format!("qdrant.url: {error}")))?;
            Ok(Node { address, client, is_known: AtomicBool::new(false) })
        };
        let nodes = settings.nodes()?.into_iter().map(node).collect::<Result<_>>()?;
        Ok(Self { nodes, current: AtomicUsize::new(0), timeout })
    }

    /// Waits until `is_ready` holds on every node that answers.
    pub fn await_each(
        &self,
        context: &Context,
        is_ready: impl AsyncFn(&Qdrant) -> Result<bool, QdrantError>,
    ) -> Result<()> {
        for node in &self.nodes {
            let (deadline, mut failures) = (Instant::now() + self.timeout, 0);
            while failures < FAILURES_OF_A_LOST_NODE {
                match context.block_on(async { tokio::time::timeout(CONNECT_TIMEOUT, is_ready(&node.client)).await })? {
                    Ok(Ok(true)) => break,
                    Ok(Ok(false)) if Instant::now() > deadline => {
                        return Err(node.says("has not caught up with the other nodes; run this again once it has"));
                    }
                    Ok(Ok(false)) => {}
                    _ => failures += 1,
                }
                context.sleep(FIRST_PAUSE)?;
            }
        }
        Ok(())
    }

    /// `request` may run more than once. A missing collection is `NotFound`, and one that exists already `Conflict`.
    pub fn call<T>(&self, context: &Context, request: impl AsyncFn(&Qdrant) -> Result<T, QdrantError>) -> Result<T> {
        let (deadline, mut pause, mut tries) = (Instant::now() + self.timeout, FIRST_PAUSE, 0);
        loop {
            let turn = self.current.load(Ordering::Relaxed);
            let node = &self.nodes[turn % self.nodes.len()];
            let attempt = async {
                node.greet().await?;
                request(&node.client).await.map_err(|error| node.fault(error))
            };
            // A node that hangs must leave time for another.
            let until = if self.nodes.len() > 1 { deadline.min(Instant::now() + self.timeout / 2) } else { deadline };
            let error = match context.block_on(async { tokio::time::timeout_at(until.into(), attempt).await })? {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(Fault::Lasting(error))) => return Err(error),
                Ok(Err(Fault::Passing(error))) => error,
                Err(_) => node.says("did not answer in time; check its load, or raise qdrant.timeout_seconds"),
            };
            let _ = self.current.compare_exchange(turn, turn + 1, Ordering::Relaxed, Ordering::Relaxed);
            tries += 1;
            // An address that has never answered is more likely wrong than restarting.
            let is_hopeless = tries > self.nodes.len() && !self.nodes.iter().any(Node::is_known);
            if is_hopeless || Instant::now() + pause >= context.deadline.map_or(deadline, |own| own.min(deadline)) {
                return Err(error);
            }
            tracing::debug!("trying again: {error}");
            context.sleep(pause)?;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}

impl Node {
    fn is_known(&self) -> bool {
        self.is_known.load(Ordering::Relaxed)
    }

    fn says(&self, what: impl std::fmt::Display) -> Error {
        Error::unavailable(format!("Qdrant at {} {what}", self.address))
    }

    async fn greet(&self) -> Result<(), Fault> {
        if self.is_known() {
            return Ok(());
        }
        let version = self.client.health_check().await.map_err(|error| self.fault(error))?.version;
        let minor = version.strip_prefix("1.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
        if minor.is_none_or(|minor| minor < OLDEST_MINOR_VERSION) {
            let needed = format!("kb needs 1.{OLDEST_MINOR_VERSION} or a later 1.x");
            return Err(Fault::Lasting(self.says(format!("is version {version}; {needed}"))));
        }
        self.is_known.store(true, Ordering::Relaxed);
        Ok(())
    }

    fn fault(&self, error: QdrantError) -> Fault {
        let status = match error {
            QdrantError::ResponseError { status } | QdrantError::ResourceExhaustedError { status, .. } => status,
            other => Status::invalid_argument(other.to_string()),
        };
        let detail = status.message().lines().next().unwrap_or_default();
        // The client gives the reason for a failed connection only as text.
        if let Some(reason) = detail.strip_prefix("Failed to connect") {
            return Fault::Passing(self.says(match reason {
                _ if reason.contains("Certificate") => {
                    "has a certificate that this machine does not trust; name its authority's in SSL_CERT_FILE"
                }
                _ if reason.contains("InvalidMessage") => "does not speak TLS; use http:// in qdrant.url",
                _ if reason.contains("dns error") => "has a name that does not resolve; check qdrant.url",
                _ => "cannot be reached; start it, or check qdrant.url",
            }));
        }
        let kind = |kind| Fault::Lasting(Error::new(kind, self.says(format!("says: {detail}"))));
        match status.code() {
            Code::Unauthenticated | Code::PermissionDenied => {
                Fault::Lasting(self.says("refused the key, or wants one; check qdrant.api_key"))
            }
            _ if !self.is_known() => Fault::Passing(self.says(
                "does not answer in gRPC; give the gRPC port (6334, not the REST port 6333), with https:// if it has TLS",
            )),
            Code::NotFound => kind(ErrorKind::NotFound),
            Code::AlreadyExists => kind(ErrorKind::Conflict),
            Code::InvalidArgument | Code::Unimplemented => kind(ErrorKind::Unavailable),
            _ => Fault::Passing(self.says(format!("failed ({detail}); try again once it is well"))),
        }
    }
}

//! Embedding by a server. Every request carries a probe, so that no vector of another model is ever stored or compared.

mod probe;
mod server;

use std::sync::{Arc, Once, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

pub use self::server::{EmbeddingServer, RetryPolicy};
use crate::config;
use crate::context::Context;
use crate::document::ModelRecord;
use crate::error::{Error, ErrorKind, Result};
use crate::system::fault::{Fault, Remedy};

/// The value of `embedding.model` that leaves the choice to the server.
pub const ANY: &str = "auto";
/// With the probe, as many texts as text-embeddings-inference takes unless it is told otherwise.
pub const BATCH_SIZE: usize = 31;
/// A text that is refused at this length is not refused for its length.
const SHORTEST_BYTES: usize = 64;
/// How long questions go without a server that has failed, besides twice the time that it took to fail.
const COOLDOWN: Duration = Duration::from_secs(2);

pub struct Served {
    pub server: EmbeddingServer,
    /// The latest failure, and until when it spares questions a request.
    outage: Mutex<Option<(Error, Instant)>>,
    shortened: Once,
}

/// One caller's use of one model.
pub struct Session {
    served: Arc<Served>,
    context: Context,
    model: String,
    probe: Vec<f32>,
    /// After a failure, the caller's other requests are not tried.
    failure: OnceLock<Error>,
}

impl Served {
    pub fn named_in(settings: &config::Embedding) -> Result<Option<Self>> {
        let server = EmbeddingServer::named_in(settings)?;
        Ok(server.map(|server| Self { server, outage: Mutex::default(), shortened: Once::new() }))
    }

    /// Asks the server what its model is like. One that gives the vectors of an `earlier` one takes over its fingerprint.
    pub fn identify(&self, context: &Context, name: &str, earlier: &[ModelRecord]) -> Result<ModelRecord> {
        let offered = if name == ANY { self.server.offered(context) } else { vec![name.to_owned()] };
        let name = offered.first().filter(|_| offered.len() == 1);
        let embedded = self.server.embed(context, name.map(String::as_str), &probe::TEXTS, RetryPolicy::LONG);
        let embedded = embedded.map_err(|fault| match fault {
            Fault::Refused(_) if offered.len() > 1 => Error::invalid(format!(
                "the embedding server at {} has several models; set embedding.model to one of them: {:.400}",
                self.server.origin(),
                offered.join(", ")
            )),
            fault => self.server.explain(context, fault),
        })?;
        let name = name.cloned().or(embedded.model).unwrap_or_else(|| ANY.to_owned());
        let is_same = |it: &&ModelRecord| probe::change(&probe::vector(it), &embedded.vectors[0]).is_none();
        Ok(match earlier.iter().find(is_same) {
            Some(same) => ModelRecord { name, ..same.clone() },
            None => probe::record(name, &embedded.vectors),
        })
    }

    pub fn session(self: Arc<Self>, context: &Context, record: &ModelRecord) -> Session {
        let (model, probe) = (record.name.clone(), probe::vector(record));
        Session { served: self, context: context.clone(), model, probe, failure: OnceLock::new() }
    }
}

impl Session {
    pub fn concurrency(&self) -> usize {
        self.served.server.concurrency
    }

    pub fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// For a question, which does not wait for a server that has just failed another.
    pub fn embed_briefly(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        if let Some((error, _)) = self.served.outage.lock().as_ref().filter(|(_, until)| Instant::now() < *until) {
            let _ = self.failure.set(error.clone());
        }
        self.embed(texts, RetryPolicy::BRIEF)
    }

    pub fn embed(&self, texts: &[&str], policy: RetryPolicy) -> Result<Vec<Vec<f32>>> {
        self.failure.get().cloned().map_or(Ok(()), Err)?;
        self.served.server.warn_if_remote();
        let started = Instant::now();
        self.embed_in_parts(texts, policy).inspect_err(|error| {
            if !error.is_interruption() {
                let _ = self.failure.set(error.clone());
            }
            // A model that has changed says nothing of the server's other ones.
            if error.kind == ErrorKind::Unavailable {
                let rest = COOLDOWN + 2 * started.elapsed().min(RetryPolicy::BRIEF.total);
                *self.served.outage.lock() = Some((error.clone(), Instant::now() + rest));
            }
        })
    }

    /// Servers do not say how much they take. So a batch that is too much is halved, and then a text is shortened.
    fn embed_in_parts(&self, texts: &[&str], policy: RetryPolicy) -> Result<Vec<Vec<f32>>> {
        let (server, model) = (&self.served.server, Some(self.model.as_str()).filter(|name| *name != ANY));
        let fault = match server.embed(&self.context, model, &[texts, &[probe::PROBE]].concat(), policy) {
            Ok(embedded) => return self.without_probe(embedded.vectors),
            Err(fault) => fault,
        };
        let may_be_too_much = fault.remedy() == Remedy::Trim
            || matches!(&fault, Fault::Refused(refusal) if matches!(refusal.status, 400 | 413 | 422));
        match texts {
            [text] if may_be_too_much && text.len() > SHORTEST_BYTES => {
                let vectors = self.embed_in_parts(&[&text[..text.floor_char_boundary(text.len() * 3 / 4)]], policy)?;
                self.served.shortened.call_once(|| {
                    tracing::warn!(
                        "{} does not take some texts whole, so only their start is embedded; lower embedding.chunk_tokens",
                        self.model
                    );
                });
                Ok(vectors)
            }
            [_, _, ..] if may_be_too_much => {
                let (first, second) = texts.split_at(texts.len() / 2);
                Ok([self.embed_in_parts(first, policy)?, self.embed_in_parts(second, policy)?].concat())
            }
            _ => Err(server.explain(&self.context, fault)),
        }
    }

    fn without_probe(&self, mut vectors: Vec<Vec<f32>>) -> Result<Vec<Vec<f32>>> {
        let Some(change) = probe::change(&self.probe, &vectors.pop().unwrap_or_default()) else { return Ok(vectors) };
        let (origin, model) = (self.served.server.origin(), &self.model);
        Err(Error::new(
            ErrorKind::Conflict,
            format!(
                "the embedding server at {origin} now gives other vectors for {model} ({change}); \
                 bring the earlier model back, or run `kb reindex`"
            ),
        ))
    }
}

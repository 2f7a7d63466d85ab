//! Requests to an OpenAI-compatible embeddings server, their retries, and their faults in words.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;

use crate::config;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::system::fault::{Fault, Refusal, Remedy};
use crate::system::http::{Body, Http};
use crate::system::net;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A process that was told to wait for longer asks again after this.
const LONGEST_COOLDOWN: Duration = Duration::from_secs(3600);

/// How long a caller goes on trying.
#[derive(Clone, Copy)]
pub struct RetryPolicy {
    /// The time limit for one request with all its retries.
    pub total: Duration,
    /// Those that the server asks for with `Retry-After` are not counted.
    pub retries: u32,
}

impl RetryPolicy {
    /// Someone is waiting, and keywords will do.
    pub const BRIEF: Self = Self { total: Duration::from_secs(10), retries: 2 };
    /// An ingest outlasts a server's restart, and a hosted service's limit on tokens a minute.
    pub const LONG: Self = Self { total: Duration::from_secs(300), retries: 6 };
}

pub struct EmbeddingServer {
    http: Http,
    /// How many requests an ingest keeps in flight.
    pub concurrency: usize,
    warned: Once,
    /// A server that was never there is not waited for.
    has_answered: AtomicBool,
    /// One request's `Retry-After` holds back the others too.
    not_before: Mutex<Instant>,
}

pub struct Embedded {
    /// The vectors have unit length, and are in the order of the texts.
    pub vectors: Vec<Vec<f32>>,
    pub model: Option<String>,
}

#[derive(Deserialize)]
struct List<T> {
    data: Vec<T>,
    model: Option<String>,
}

impl EmbeddingServer {
    /// `None` when no address is set. Nothing is sent.
    pub fn named_in(settings: &config::Embedding) -> Result<Option<Self>> {
        let Some(url) = settings.address()? else { return Ok(None) };
        Ok(Some(Self {
            http: Http::new(&url, settings.api_key.as_ref(), "embedding")?,
            concurrency: settings.concurrency,
            warned: Once::new(),
            has_answered: AtomicBool::new(false),
            not_before: Mutex::new(Instant::now()),
        }))
    }

    pub fn origin(&self) -> String {
        self.http.origin()
    }

    pub fn is_remote(&self) -> bool {
        !net::is_loopback(self.http.base())
    }

    /// The names of its models, or none if it does not list them.
    pub(super) fn offered(&self, context: &Context) -> Vec<String> {
        #[derive(Deserialize)]
        struct Model {
            id: String,
        }
        let listed = self.http.get(&context.within(RetryPolicy::BRIEF.total), "models").and_then(Body::json);
        listed.map_or(Vec::new(), |list: List<Model>| list.data.into_iter().map(|model| model.id).collect())
    }

    pub(super) fn warn_if_remote(&self) {
        if self.is_remote() {
            self.warned.call_once(|| {
                tracing::warn!("questions and passages of your documents leave this machine for {}", self.origin());
            });
        }
    }

    /// Without a `model`, the server is left to choose.
    pub(super) fn embed(
        &self,
        context: &Context,
        model: Option<&str>,
        texts: &[&str],
        policy: RetryPolicy,
    ) -> Result<Embedded, Fault> {
        let (ends, context, mut retries) = (Instant::now() + policy.total, &context.within(policy.total), 0);
        loop {
            let pause = self.not_before.lock().saturating_duration_since(Instant::now());
            if Instant::now() + pause >= ends {
                return Err(Fault::Refused(Refusal::new(
                    429,
                    &format!("it asks for a pause of {} s", pause.as_secs()),
                )));
            }
            if !pause.is_zero() {
                context.sleep(pause)?;
            }
            let outcome = self.send(context, model, texts);
            let Err(fault) = &outcome else { return outcome };
            let has_gone = matches!(fault, Fault::Unreachable(_)) && self.has_answered.load(Ordering::Relaxed);
            match (fault.remedy(), fault.retry_after()) {
                (Remedy::Retry | Remedy::AwaitLoading, Some(pause)) => {
                    let mut not_before = self.not_before.lock();
                    *not_before = (Instant::now() + pause.clamp(FIRST_PAUSE, LONGEST_COOLDOWN)).max(*not_before);
                }
                (Remedy::AwaitLoading, None) => context.sleep(FIRST_PAUSE)?,
                (remedy, _) if (remedy == Remedy::Retry || has_gone) && retries < policy.retries => {
                    context.sleep(FIRST_PAUSE * 2u32.pow(retries))?;
                    retries += 1;
                }
                _ => return outcome,
            }
        }
    }

    fn send(&self, context: &Context, model: Option<&str>, texts: &[&str]) -> Result<Embedded, Fault> {
        #[derive(Deserialize)]
        struct Item {
            index: Option<usize>,
            embedding: Vec<f32>,
        }
        // Some servers refuse a text with nothing in it.
        let input: Vec<_> = texts.iter().map(|text| if text.trim().is_empty() { "-" } else { text }).collect();
        let mut request = json!({"input": input, "encoding_format": "float"});
        model.into_iter().for_each(|model| request["model"] = model.into());
        let List { mut data, model } = self.http.post(context, "embeddings", &request)?.json::<List<Item>>()?;
        self.has_answered.store(true, Ordering::Relaxed);
        data.sort_by_key(|item| item.index);
        let is_whole = data.iter().enumerate().all(|(at, item)| item.index.is_none_or(|index| index == at));
        if data.len() != texts.len() || !is_whole {
            return Err(Fault::Unusable("a reply that does not have one vector for each text".to_owned()));
        }
        let dimension = data.first().map_or(0, |item| item.embedding.len());
        let of_unit_length = |Item { embedding, .. }| {
            let length = embedding.iter().map(|number| number * number).sum::<f32>().sqrt();
            let is_sound = length.is_normal() && embedding.len() == dimension;
            is_sound.then(|| embedding.iter().map(|number| number / length).collect())
        };
        let vectors = data.into_iter().map(of_unit_length).collect::<Option<_>>();
        let unsound = || Fault::Unusable("a vector of zeros, or vectors of different lengths".to_owned());
        Ok(Embedded { vectors: vectors.ok_or_else(unsound)?, model })
    }

    /// Words a fault as one line that names the remedy. `context` tells the caller's own deadline from the server's.
    pub(super) fn explain(&self, context: &Context, fault: Fault) -> Error {
        const ADDRESS: &str = "check embedding.url, which ends in /v1";
        let what = match fault {
            Fault::Interrupted(_) => match context.check() {
                Err(own) => return own,
                Ok(()) => "does not answer in time; see its log".to_owned(),
            },
            Fault::Unreachable(cause) => format!("cannot be reached ({cause}); start it, or correct embedding.url"),
            Fault::Broken(cause) => format!("broke off its reply ({cause}); see its log"),
            Fault::Foreign => format!("sent a reply in another format; {ADDRESS}"),
            Fault::Unusable(what) => format!("sent {what}"),
            Fault::Refused(Refusal { status: status @ (401 | 403), .. }) => self.http.denial(status),
            Fault::Refused(refusal) => {
                let remedy = match refusal.status {
                    _ if refusal.is_out_of_credit() => "add credit to the account",
                    400 | 404 | 422 if refusal.mentions("model") => "set embedding.model to a model that it has",
                    300..=399 | 404 | 405 => ADDRESS,
                    429 | 503 => "try again later",
                    _ => "see its log",
                };
                format!("{}; {remedy}", self.http.describe(&refusal))
            }
        };
        Error::unavailable(format!("the embedding server at {} {what}", self.origin()))
    }
}

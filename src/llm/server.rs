//! The chat server that the settings name: where it is, what it offers, and its faults in words.

use std::time::Duration;

use url::Url;

use super::fault::{Fault, Refusal, Remedy};
use super::http::Http;
use super::providers::{Listed, PROVIDERS, Provider, Pulled};
use crate::config;
use crate::context::Context;
use crate::error::{Error, Result};

const LISTING_TIMEOUT: Duration = Duration::from_secs(15);

pub struct ChatServer {
    pub(super) provider_name: &'static str,
    pub(super) provider: Box<dyn Provider>,
    pub(super) http: Http,
    pub(super) url: Url,
}

impl ChatServer {
    /// `None` when no provider is set. Nothing is sent.
    pub fn named_in(settings: &config::Llm) -> Result<Option<Self>> {
        let known = || PROVIDERS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" or ");
        let Some(wanted) = &settings.provider else {
            return match settings.model {
                Some(_) => {
                    Err(Error::invalid(format!("llm.model is set but llm.provider is not; set it to {}", known())))
                }
                None => Ok(None),
            };
        };
        let (provider_name, make) = PROVIDERS
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
            .ok_or_else(|| Error::invalid(format!("llm.provider is {wanted:?}; use {}", known())))?;
        let provider = make();
        let url = settings.address()?.map_or_else(|| provider.default_url(), Ok)?;
        let http = Http::new(&url, settings.api_key.as_ref(), "llm")?;
        Ok(Some(Self { provider_name, provider, http, url }))
    }

    pub fn origin(&self) -> String {
        self.http.origin()
    }

    /// Has the server download `model`.
    pub fn pull(&self, context: &Context, model: &str, observe: &mut dyn FnMut(Pulled)) -> Result<()> {
        self.provider.pull(&self.http, context, model, observe).map_err(|fault| match fault {
            Fault::Refused(refusal) => self.failure(&format!(
                "could not download {model} ({}); check the model's name and the server's connection",
                self.http.quote(&refusal.message)
            )),
            other => self.explain(other, None),
        })
    }

    pub fn models(&self, context: &Context) -> Result<Vec<Listed>> {
        self.provider.models(&self.http, &context.within(LISTING_TIMEOUT)).map_err(|fault| match fault {
            Fault::Interrupted(_) => self.failure("does not answer; check llm.url"),
            other => self.explain(other, None),
        })
    }

    /// Words a fault as one line that names the remedy.
    pub(super) fn explain(&self, fault: Fault, model: Option<&str>) -> Error {
        match fault {
            Fault::Interrupted(error) => error,
            Fault::Unreachable(cause) => {
                self.failure(&format!("cannot be reached ({cause}); start it, or correct llm.url"))
            }
            Fault::Broken(cause) => self.failure(&format!("broke off its reply ({cause}); see the server's log")),
            Fault::Foreign => self.failure("sent a reply in another format; check llm.provider and llm.url"),
            Fault::Unusable(what) => self.failure(&format!("sent {what}")),
            Fault::Refused(Refusal { status: status @ (401 | 403), .. }) => self.failure(&self.http.denial(status)),
            Fault::Refused(ref refusal) => {
                let remedy = match (refusal.status, fault.remedy(), model) {
                    _ if refusal.is_out_of_credit() => "add credit to the account".to_owned(),
                    _ if refusal.mentions("does not support chat") => "set llm.model to a chat model".to_owned(),
                    (404, _, Some(model)) if refusal.mentions("model") => self.provider.how_to_get(model),
                    (300..=399 | 404 | 405, ..) => {
                        "check llm.provider and llm.url (an openai one ends in /v1)".to_owned()
                    }
                    (_, Remedy::Trim, _) => "give the model a larger window".to_owned(),
                    (429 | 503, ..) => "try again later".to_owned(),
                    _ => "see the server's log".to_owned(),
                };
                self.failure(&format!("{}; {remedy}", self.http.describe(refusal)))
            }
        }
    }

    pub(super) fn failure(&self, what: &str) -> Error {
        Error::unavailable(format!("the chat server at {} {what}", self.origin()))
    }
}

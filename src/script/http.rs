//! Calls to the service behind an HTTP tool.

use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::redirect::Policy;
use reqwest::{Client, Method, RequestBuilder, StatusCode};
use serde_json::{Value, json};
use url::Url;

use super::language::{Arguments, HttpSpec, text_of};
use super::secrets::Secrets;
use crate::error::{Error, Result};
use crate::system::net;

const MAX_REPLY_BYTES: usize = 1 << 20;
const QUOTED_CHARS: usize = 500;
const MAX_REDIRECTS: usize = 5;

pub struct Service {
    spec: HttpSpec,
    client: Client,
    secrets: Secrets,
}

/// Why a call gave no value. The message holds nothing from the environment.
pub struct Failure {
    pub message: String,
    pub retryable: bool,
    status: Option<StatusCode>,
}

impl Failure {
    fn lasting(message: impl Into<String>, status: Option<StatusCode>) -> Self {
        Self { message: message.into(), retryable: false, status }
    }

    pub fn into_value(self) -> Value {
        json!({ "error": self.message, "status": self.status.map(|status| status.as_u16()) })
    }
}

impl Service {
    pub fn new(spec: HttpSpec) -> Result<Self> {
        let mut headers = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("application/json"))]);
        for (name, value) in &spec.headers {
            let (Ok(name), Ok(mut value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) else {
                return Err(Error::invalid(format!("the header {name:?} cannot be sent; check its value")));
            };
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        let home = spec.endpoint.url().clone();
        let redirects = Policy::custom(move |attempt| {
            let follow = attempt.previous().len() <= MAX_REDIRECTS && same_service(&home, attempt.url());
            if follow { attempt.follow() } else { attempt.stop() }
        });
        let builder = net::builder(spec.endpoint.url()).default_headers(headers);
        let client = net::build(builder.redirect(redirects).referer(false).timeout(spec.timeout))?;
        Ok(Self { secrets: Secrets::new(&spec.secrets), spec, client })
    }

    pub async fn call(&self, mut arguments: Arguments) -> Result<Value, Failure> {
        let url = self.spec.endpoint.fill(&mut arguments).map_err(|reason| Failure::lasting(reason, None))?;
        let idempotency_key = uuid::Uuid::new_v4().to_string();
        let (mut retries, mut wait) = (self.spec.retries, self.spec.first_wait);
        loop {
            let request = self.request(url.clone(), &arguments).header("Idempotency-Key", &idempotency_key);
            match self.attempt(request).await {
                Err(failure) if failure.retryable && retries > 0 => tokio::time::sleep(wait).await,
                outcome => return outcome,
            }
            retries -= 1;
            wait *= self.spec.backoff;
        }
    }

    fn request(&self, url: Url, arguments: &Arguments) -> RequestBuilder {
        let request = self.client.request(self.spec.method.clone(), url);
        match self.spec.method {
            Method::GET | Method::DELETE => request.query(&query_pairs(arguments)),
            _ => request.json(arguments),
        }
    }

    async fn attempt(&self, request: RequestBuilder) -> Result<Value, Failure> {
        let response = request.send().await.map_err(|error| self.unreachable(&error))?;
        let status = response.status();
        let content_type = response.headers().get(CONTENT_TYPE);
        let plain_text = content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"text/plain"));
        let body = net::body(response, MAX_REPLY_BYTES).await.map_err(|error| self.unreachable(&error))?;
        if !status.is_success() {
            return Err(self.refusal(status, &body));
        }
        if body.len() > MAX_REPLY_BYTES {
            return Err(Failure::lasting(format!("the reply is over {MAX_REPLY_BYTES} bytes"), Some(status)));
        }
        match self.read(&body) {
            Ok(value) => Ok(value),
            Err(text) if text.trim().is_empty() => Ok(Value::Null),
            Err(text) if plain_text => Ok(text.into()),
            Err(text) => Err(Failure::lasting(format!("the reply is not JSON: {}", quote(&text)), Some(status))),
        }
    }

    /// The body as JSON, or else as text, with secrets hidden.
    fn read(&self, body: &[u8]) -> Result<Value, String> {
        let (text, ..) = encoding_rs::UTF_8.decode(body);
        match serde_json::from_str(&text) {
            Ok(value) => Ok(self.secrets.hide(value)),
            Err(_) => Err(self.secrets.hide_in_text(text.into_owned())),
        }
    }

    fn refusal(&self, status: StatusCode, body: &[u8]) -> Failure {
        let detail = if status.is_redirection() {
            "a redirect that leaves the host, or goes on too long, is not followed".to_owned()
        } else {
            quote(&self.read(body).map_or_else(|text| text, |value| value.to_string()))
        };
        let separator = if detail.is_empty() { "" } else { ": " };
        let message = format!("HTTP {}{separator}{detail}", status.as_u16());
        Failure { message, retryable: net::is_transient(status), status: Some(status) }
    }

    fn unreachable(&self, error: &reqwest::Error) -> Failure {
        let message = if error.is_timeout() {
            format!("timed out; the limit is {} ms", self.spec.timeout.as_millis())
        } else {
            self.secrets.hide_in_text(format!("the call failed: {}", net::cause(error)))
        };
        Failure { message, retryable: true, status: None }
    }
}

/// Another port is another service, except for the step up from plain HTTP to HTTPS.
fn same_service(home: &Url, target: &Url) -> bool {
    let upgraded = target.scheme() == "https" && home.port().is_none() && target.port().is_none();
    home.origin() == target.origin() || (upgraded && home.host() == target.host())
}

/// A list repeats its key.
fn query_pairs(arguments: &Arguments) -> Vec<(&str, String)> {
    let mut pairs = Vec::new();
    for (name, value) in arguments {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        pairs.extend(values.iter().map(|value| (name.as_str(), text_of(value).into_owned())));
    }
    pairs
}

fn quote(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

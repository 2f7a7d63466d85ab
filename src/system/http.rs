//! Blocking, cancellable HTTP to one server of chat or embedding models.

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use reqwest::redirect::Policy;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::fault::{Fault, Refusal};
use crate::config::Secret;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::system::net;

/// Room for the longest reply that the settings allow, at one event a token.
const MAX_BODY_BYTES: usize = 64 << 20;
const MAX_QUOTED_CHARS: usize = 200;

pub struct Http {
    client: reqwest::Client,
    /// Ends in a slash, so that paths join below it.
    base: Url,
    key: Option<Secret>,
    /// The section of the settings that names the server, for error messages.
    section: &'static str,
}

impl Http {
    pub fn new(url: &Url, key: Option<&Secret>, section: &'static str) -> Result<Self> {
        let key = key.map(|key| key.expose().trim()).filter(|key| !key.is_empty());
        let mut headers = HeaderMap::new();
        if let Some(key) = key {
            let mut bearer = HeaderValue::from_str(&format!("Bearer {key}")).map_err(|_| {
                Error::invalid(format!("{section}.api_key holds a line break or a control character; set it again"))
            })?;
            bearer.set_sensitive(true);
            headers.insert(AUTHORIZATION, bearer);
        }
        // A redirect would take passages to an address that the user never named.
        let client = net::build(net::builder(url).default_headers(headers).redirect(Policy::none()))?;
        let mut base = url.clone();
        base.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        Ok(Self { client, base, key: key.map(|key| Secret::new(key.to_owned())), section })
    }

    pub fn base(&self) -> &Url {
        &self.base
    }

    /// The scheme, host and port, which is all of the address that messages show.
    pub fn origin(&self) -> String {
        self.base.origin().ascii_serialization()
    }

    /// The message for a 401 or 403. The server's own words are left out, as they often repeat a part of the key.
    pub fn denial(&self, status: u16) -> String {
        let remedy = if self.key.is_some() { "check" } else { "set" };
        format!("refused access (status {status}); {remedy} {}.api_key", self.section)
    }

    pub fn describe(&self, refusal: &Refusal) -> String {
        let status = if refusal.status == 200 { "an error".to_owned() } else { format!("status {}", refusal.status) };
        format!("answered with {status} ({})", self.quote(&refusal.message))
    }

    /// The server's words on one short line, without the key.
    pub fn quote(&self, message: &str) -> String {
        let hidden =
            self.key.as_ref().map_or_else(|| message.to_owned(), |key| message.replace(key.expose(), "(hidden)"));
        hidden.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(MAX_QUOTED_CHARS).collect()
    }

    pub fn get(&self, context: &Context, path: &str) -> Result<Body, Fault> {
        send(context, self.client.get(self.url(path)?))
    }

    pub fn post(&self, context: &Context, path: &str, body: &Value) -> Result<Body, Fault> {
        send(context, self.client.post(self.url(path)?).json(body))
    }

    fn url(&self, path: &str) -> Result<Url, Fault> {
        self.base.join(path).map_err(|error| Fault::Unreachable(error.to_string()))
    }
}

fn send(context: &Context, request: reqwest::RequestBuilder) -> Result<Body, Fault> {
    let response = context.block_on(async { request.send().await })?.map_err(|error| {
        let cause = net::cause(&error);
        if error.is_connect() { Fault::Unreachable(cause) } else { Fault::Broken(cause) }
    })?;
    let status = response.status();
    let retry_after = net::retry_after(&response);
    let body = Body { context: context.clone(), response, unread: Vec::new(), received: 0 };
    if status.is_success() {
        return Ok(body);
    }
    let mut refusal = Refusal::new(status.as_u16(), &body.text()?);
    refusal.retry_after = retry_after;
    Err(Fault::Refused(refusal))
}

/// A response's body. Dropping it closes the connection, which stops the model.
pub struct Body {
    context: Context,
    response: reqwest::Response,
    unread: Vec<u8>,
    received: usize,
}

impl Body {
    /// The next line. Lines are split before they are decoded, as a read can end inside a character.
    pub fn line(&mut self) -> Result<Option<String>, Fault> {
        let mut searched = 0;
        let end = loop {
            if let Some(at) = self.unread[searched..].iter().position(|&byte| byte == b'\n') {
                break searched + at + 1;
            }
            searched = self.unread.len();
            if !self.receive()? {
                break searched;
            }
        };
        let line: Vec<u8> = self.unread.drain(..end).collect();
        Ok((end > 0).then(|| String::from_utf8_lossy(&line).trim().to_owned()))
    }

    pub fn json<T: DeserializeOwned>(self) -> Result<T, Fault> {
        parse(&self.text()?)
    }

    fn text(mut self) -> Result<String, Fault> {
        while self.receive()? {}
        Ok(String::from_utf8_lossy(&self.unread).into_owned())
    }

    fn receive(&mut self) -> Result<bool, Fault> {
        let chunk = self.context.block_on(self.response.chunk())?.map_err(|error| Fault::Broken(net::cause(&error)))?;
        let Some(chunk) = chunk else { return Ok(false) };
        self.received += chunk.len();
        if self.received > MAX_BODY_BYTES {
            return Err(Fault::Unusable("a reply that does not end; check the server".to_owned()));
        }
        self.unread.extend_from_slice(&chunk);
        Ok(true)
    }
}

/// Reads a body or one event of a stream, either of which may be an error under status 200.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    let foreign = |error: serde_json::Error| {
        if error.is_eof() { Fault::Broken("it ended in mid-message".to_owned()) } else { Fault::Foreign }
    };
    let json: Value = serde_json::from_str(text).map_err(foreign)?;
    if !json["error"].is_null() || json["object"] == "error" {
        return Err(Fault::Refused(Refusal::new(200, text)));
    }
    serde_json::from_value(json).map_err(foreign)
}

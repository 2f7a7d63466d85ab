//! Blocking, cancellable HTTP to one chat server.

use std::time::Duration;

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::redirect::Policy;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::fault::{Fault, Refusal};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::system::net;

/// Room for the longest reply that the settings allow, at one event a token.
const MAX_BODY_BYTES: usize = 64 << 20;

pub struct Http {
    client: reqwest::Client,
    /// Ends in a slash, so that paths join below it.
    base: Url,
}

impl Http {
    pub fn new(url: &Url, key: Option<&str>) -> Result<Self> {
        let mut headers = HeaderMap::new();
        if let Some(key) = key {
            let mut bearer = HeaderValue::from_str(&format!("Bearer {key}"))
                .map_err(|_| Error::invalid("llm.api_key holds a line break or a control character; set it again"))?;
            bearer.set_sensitive(true);
            headers.insert(AUTHORIZATION, bearer);
        }
        // A redirect would take passages to an address that the user never named.
        let client = net::builder(url).default_headers(headers).redirect(Policy::none()).build();
        let client = client.map_err(|error| Error::internal(format!("cannot set up HTTP: {}", net::cause(&error))))?;
        let mut base = url.clone();
        base.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        Ok(Self { client, base })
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
    let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.trim().parse().ok());
    let body = Body { context: context.clone(), response, unread: Vec::new(), received: 0 };
    if status.is_success() {
        return Ok(body);
    }
    let mut refusal = Refusal::new(status.as_u16(), &body.text()?);
    refusal.retry_after = seconds.map(Duration::from_secs);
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
        if error.is_eof() {
            Fault::Broken("it ended in mid-message".to_owned())
        } else {
            Fault::Unusable("a reply in another format; check llm.provider and llm.url".to_owned())
        }
    };
    let json: Value = serde_json::from_str(text).map_err(foreign)?;
    if !json["error"].is_null() || json["object"] == "error" {
        return Err(Fault::Refused(Refusal::new(200, text)));
    }
    serde_json::from_value(json).map_err(foreign)
}

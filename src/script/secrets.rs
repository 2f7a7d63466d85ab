//! Keeps values from the environment out of what a service sends back, which may quote the request.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use url::Url;

const MASK: &str = "[hidden]";

/// A shorter part of a URL, such as `v=2`, is no key, and hiding it would garble replies.
const SHORTEST_KEY_IN_URL: usize = 8;

pub struct Secrets {
    /// Longest first, so that hiding one never leaves the rest of another.
    spellings: Vec<String>,
}

impl Secrets {
    pub fn new(values: &[String]) -> Self {
        let secrets = values.iter().flat_map(|value| [vec![value.clone()], keys_in_url(value)].concat());
        let mut spellings: Vec<String> = secrets
            .flat_map(|secret| {
                let in_form = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
                let in_url = utf8_percent_encode(&secret, NON_ALPHANUMERIC).to_string();
                [in_form, in_url, secret]
            })
            .collect();
        spellings.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        spellings.dedup();
        Self { spellings }
    }

    pub fn hide_in_text(&self, text: String) -> String {
        self.spellings.iter().fold(text, |text, secret| text.replace(secret, MASK))
    }

    pub fn hide(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.hide_in_text(text).into(),
            Value::Number(number) if self.spellings.contains(&number.to_string()) => MASK.into(),
            Value::Array(items) => items.into_iter().map(|item| self.hide(item)).collect(),
            Value::Object(fields) => {
                fields.into_iter().map(|(key, field)| (self.hide_in_text(key), self.hide(field))).collect()
            }
            other => other,
        }
    }
}

/// A service that is given a whole URL from the environment sees, and may quote, only its parts.
fn keys_in_url(value: &str) -> Vec<String> {
    let Ok(url) = Url::parse(value) else {
        return Vec::new();
    };
    let in_query = url.query_pairs().map(|(_, value)| value.into_owned());
    let others = [url.password().unwrap_or_default(), url.path()].map(str::to_owned);
    in_query.chain(others).filter(|part| part.len() >= SHORTEST_KEY_IN_URL).collect()
}

//! The URL of an HTTP tool, whose path may hold `{parameter}` placeholders.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use super::signature::{Arguments, Parameter};
use super::value::text_of;

/// Everything but the characters that mean nothing special anywhere in a URL.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// Scheme, host and port are fixed when the file is loaded; arguments reach only path and query.
#[derive(Clone)]
pub struct Endpoint {
    url: Url,
    placeholders: Vec<String>,
}

impl Endpoint {
    /// The reason for a refusal never quotes `text`, which may come from the environment.
    pub fn parse(text: &str, parameters: &[Parameter]) -> Result<Self, &'static str> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or("the endpoint is not an http:// or https:// URL")?;
        let required = parameters.iter().filter(|parameter| parameter.required);
        let placeholders: Vec<String> = required
            .map(|parameter| parameter.name.clone())
            .filter(|name| url.path().contains(&placeholder(name)))
            .collect();
        let filled = placeholders.iter().map(|name| url.path().matches(&placeholder(name)).count());
        if filled.sum::<usize>() != text.matches('{').count() {
            return Err("a {placeholder} must be in the path and name a required parameter");
        }
        Ok(Self { url, placeholders })
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The URL of one call. The arguments that its path uses are taken out of `arguments`.
    pub fn fill(&self, arguments: &mut Arguments) -> Result<Url, String> {
        let mut path = self.url.path().to_owned();
        for name in &self.placeholders {
            let value = arguments.remove(name).unwrap_or_default();
            let text = text_of(&value);
            // No encoding stops a server from reading these as a step up or a different route.
            if matches!(&*text, "" | "." | "..") {
                return Err(format!("`{name}` is part of a path, so it cannot be empty, . or .."));
            }
            // Braces stay bare until the end, so that a value is never taken for a placeholder.
            let encoded = utf8_percent_encode(&text, RESERVED).to_string().replace("%7B", "{");
            path = path.replace(&placeholder(name), &encoded);
        }
        let mut url = self.url.clone();
        url.set_path(&path);
        Ok(url)
    }
}

/// `{name}` as it stands in a parsed URL.
fn placeholder(name: &str) -> String {
    format!("%7B{}%7D", utf8_percent_encode(name, RESERVED))
}

//! One entry of `mcpServers`, and where it says that the server is.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use url::Url;

use crate::config::Secret;
use crate::error::{Error, Result};

/// An entry as the file has it. Any of its values may hold `${NAME}`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub disabled: bool,
    command: Option<String>,
    args: Vec<String>,
    env: BTreeMap<String, String>,
    url: Option<String>,
    headers: BTreeMap<String, String>,
}

/// Any part may hold a key, so it has no `Debug`.
pub enum Address {
    Program { command: String, args: Vec<String>, env: BTreeMap<String, String> },
    Http { url: Url, headers: BTreeMap<String, String> },
}

impl Entry {
    /// An error goes on from the server's name.
    pub fn address(self, variables: &HashMap<String, Secret>) -> Result<Address> {
        let fill = |text: String| expand(&text, |name| variables.get(name).map(Secret::expose));
        let fill_all = |all: BTreeMap<String, String>| -> Result<_> {
            all.into_iter().map(|(name, value)| Ok((name, fill(value)?))).collect()
        };
        match (self.command, self.url) {
            (Some(command), _) => Ok(Address::Program {
                command: fill(command)?,
                args: self.args.into_iter().map(fill).collect::<Result<_>>()?,
                env: fill_all(self.env)?,
            }),
            (None, Some(url)) => Ok(Address::Http {
                url: fill(url)?.parse().map_err(|_| Error::invalid("has a `url` that is not an address"))?,
                headers: fill_all(self.headers)?,
            }),
            (None, None) => Err(Error::invalid("has neither a `command` nor a `url`")),
        }
    }
}

/// Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`, the forms that other MCP clients take.
fn expand<'a>(text: &str, variable: impl Fn(&str) -> Option<&'a str>) -> Result<String> {
    let (mut filled, mut rest) = (String::new(), text);
    while let Some((before, (inside, after))) =
        rest.split_once("${").and_then(|(before, opened)| Some((before, opened.split_once('}')?)))
    {
        let inside = inside.strip_prefix("env:").unwrap_or(inside);
        let value = match inside.split_once(":-") {
            Some((name, default)) => variable(name).filter(|it| !it.is_empty()).unwrap_or(default),
            None => variable(inside)
                .ok_or_else(|| Error::invalid(format!("needs the variable {inside}, which is not set")))?,
        };
        filled.extend([before, value]);
        rest = after;
    }
    Ok(filled + rest)
}

//! Settings for reading web sites.

use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::{Origin, Url};

use super::Secret;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sites {
    /// The maximum number of pages that kb keeps from one site.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub max_pages: usize,
    /// The maximum number of links that kb follows in a row from the first page.
    #[schemars(range(max = 10_000))]
    pub max_depth: u32,
    /// The maximum size of what kb keeps from one site, in megabytes.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub max_mb: u64,
    /// The time limit for fetching one site or repository, in seconds.
    #[schemars(range(min = 1, max = 604_800))]
    pub timeout_seconds: u64,
    /// The maximum number of requests to one site at the same time.
    #[schemars(range(min = 1, max = 16))]
    pub concurrency: usize,
    /// Headers that log in to private sites. Each line gives a site and a header, as in `https://wiki.example.com
    /// Cookie: session=abc`.
    pub headers: Option<Secret>,
}

impl Default for Sites {
    fn default() -> Self {
        Self { max_pages: 5000, max_depth: 50, max_mb: 2048, timeout_seconds: 3600, concurrency: 4, headers: None }
    }
}

impl Sites {
    pub(super) fn validate(&self) -> Result<()> {
        self.headers_for(&Origin::new_opaque()).map(drop)
    }

    /// The error never repeats a line, which holds a secret.
    pub fn headers_for(&self, origin: &Origin) -> Result<HeaderMap> {
        let parsed = |line: &str| {
            let (site, header) = line.split_once(char::is_whitespace)?;
            let (name, value) = header.split_once(':')?;
            let site = Url::parse(site).ok().filter(|site| matches!(site.scheme(), "http" | "https"))?;
            let mut value = HeaderValue::from_str(value.trim()).ok()?;
            value.set_sensitive(true);
            Some((site.origin(), name.trim().parse::<HeaderName>().ok()?, value))
        };
        let lines = self.headers.iter().flat_map(|it| it.expose().lines()).map(str::trim).filter(|it| !it.is_empty());
        let all: Vec<_> = lines.map(parsed).collect::<Option<_>>().ok_or_else(|| {
            Error::invalid("each line of sites.headers must be a site and a header, as in `https://wiki.example.com Cookie: session=abc`")
        })?;
        Ok(all.into_iter().filter(|(site, ..)| site == origin).map(|(_, name, value)| (name, value)).collect())
    }
}

//! What a site asks of crawlers: in `robots.txt`, and in the `X-Robots-Tag` header of a reply.

use reqwest::header::HeaderMap;
use robotxt::Robots;
use serde::{Deserialize, Serialize};
use url::Url;

use super::client::{Client, Reply};
use crate::config::Settings;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::system::net;

const AGENT: &str = "kb";
/// RFC 9309 asks for at least five.
const REDIRECTS: usize = 5;
/// The directives that take a value. Any other word before a colon is the name of a crawler.
const WITH_VALUE: [&str; 4] = ["max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"];

/// Only the first 500 KiB of the file are read.
pub fn read(settings: &Settings, context: &Context, start: &Url) -> Result<Robots> {
    let mut url = start.join("/robots.txt").map_err(Error::invalid)?;
    for _ in 0..=REDIRECTS {
        match Client::truncating(settings, &url, robotxt::BYTE_LIMIT)?.get(context, &url, None)? {
            Reply::Moved { to, .. } if may_follow(start, &to) => url = to,
            Reply::Body { bytes, .. } => return Ok(Robots::parse(crate::text::decode(&bytes).as_bytes(), AGENT)),
            Reply::Down(why) => return Err(Error::unavailable(why)),
            _ => break,
        }
    }
    Ok(Robots::allow_all())
}

/// `robots.txt` may redirect to another host. A redirect to a login page, or from a remote site to this machine, is not
/// followed.
fn may_follow(start: &Url, to: &Url) -> bool {
    to.origin() == start.origin() || (to.path().ends_with(".txt") && (net::is_loopback(start) || !net::is_loopback(to)))
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Directives {
    pub noindex: bool,
    pub nofollow: bool,
}

impl Directives {
    /// Reads the directives that apply to every crawler, or to kb.
    pub fn of(headers: &HeaderMap) -> Self {
        let mut found = Self::default();
        for value in headers.get_all("x-robots-tag") {
            let (value, mut applies) = (String::from_utf8_lossy(value.as_bytes()).to_lowercase(), true);
            for mut directive in value.split(',').map(str::trim) {
                let is_crawler = |name: &str| !WITH_VALUE.contains(&name) && !name.contains(' ');
                if let Some((name, rest)) = directive.split_once(':').filter(|(name, _)| is_crawler(name.trim())) {
                    (applies, directive) = (name.trim() == AGENT, rest);
                }
                let says = |what| applies && directive.split_whitespace().any(|it| it == what || it == "none");
                // In `max-image-preview: none`, that word is a value.
                if !directive.contains(':') {
                    found.noindex |= says("noindex");
                    found.nofollow |= says("nofollow");
                }
            }
        }
        found
    }
}

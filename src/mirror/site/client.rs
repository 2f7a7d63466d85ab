//! Polite requests to one origin. It follows no redirect, so nothing is ever sent anywhere else.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use reqwest::header::{self, HeaderMap};
use reqwest::{Response, StatusCode};
use robotxt::Robots;
use serde::{Deserialize, Serialize};
use url::Url;

use super::robots::{self, Directives};
use super::scope;
use crate::config::Settings;
use crate::context::Context;
use crate::error::Result;
use crate::extract;
use crate::system::net;
use crate::text::decode_as;

const READ_TIMEOUT: Duration = Duration::from_secs(30);
const TOO_LARGE: &str = "it is larger than ingest.file_mb";
const TRIES: u32 = 3;
/// If a site asks for a longer pause, it is left until the next sync.
const MAX_PAUSE: Duration = Duration::from_secs(120);
const KINDS: [(&str, &str); 9] = [
    ("text/html", "html"),
    ("application/xhtml", "html"),
    ("application/pdf", "pdf"),
    ("text/markdown", "md"),
    ("text/csv", "csv"),
    ("wordprocessingml", "docx"),
    ("spreadsheetml", "xlsx"),
    ("/xml", "xml"),
    ("text/plain", "txt"),
];

/// The values for a conditional request, by which a server can say that a page is unchanged.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Validators {
    etag: Option<String>,
    modified: Option<String>,
    /// A server can begin to send these while the page stays as it was.
    #[serde(default)]
    pub directives: Directives,
}

pub enum Reply {
    Body {
        bytes: Vec<u8>,
        kind: String,
        validators: Validators,
    },
    Unchanged,
    Gone,
    Moved {
        to: Url,
        is_permanent: bool,
    },
    /// It is of a kind that kb does not read.
    Other,
    /// A fault of this one address.
    Refused(String),
    /// The site as a whole is in trouble.
    Down(String),
}

pub struct Client {
    http: reqwest::Client,
    robots: Robots,
    max_bytes: u64,
    /// Whether a body over the limit is truncated. Otherwise it is refused.
    truncates: bool,
    /// No request begins before this.
    next_request_at: Mutex<Instant>,
}

impl Client {
    pub fn open(settings: &Settings, context: &Context, start: &Url) -> Result<Self> {
        let (robots, max_bytes) = (robots::read(settings, context, start)?, settings.ingest.file_mb << 20);
        Ok(Self { robots, max_bytes, truncates: false, ..Self::truncating(settings, start, 0)? })
    }

    /// A client that ignores `robots.txt`, and stops reading a body after `bytes`.
    pub fn truncating(settings: &Settings, url: &Url, bytes: usize) -> Result<Self> {
        let builder = net::builder(url).default_headers(settings.sites.headers_for(&url.origin())?);
        let http = net::build(builder.redirect(reqwest::redirect::Policy::none()).read_timeout(READ_TIMEOUT))?;
        let (robots, next_request_at) = (Robots::allow_all(), Instant::now().into());
        Ok(Self { http, robots, max_bytes: bytes as u64, truncates: true, next_request_at })
    }

    pub fn sitemaps(&self) -> &[Url] {
        self.robots.sitemaps()
    }

    /// Fails only when the context ends.
    pub fn get(&self, context: &Context, url: &Url, held: Option<&Validators>) -> Result<Reply> {
        if !self.robots.is_url_allowed(url) {
            return Ok(Reply::Refused("robots.txt forbids it".to_owned()));
        }
        let Validators { etag, modified, directives } = held.cloned().unwrap_or_default();
        let conditions = [(header::IF_NONE_MATCH, etag), (header::IF_MODIFIED_SINCE, modified)];
        let conditions: HeaderMap =
            conditions.into_iter().filter_map(|(name, it)| Some((name, it?.parse().ok()?))).collect();
        for tried in 1.. {
            if !self.wait_for_slot(context)? {
                break;
            }
            let response = match context
                .block_on(async { self.http.get(url.clone()).headers(conditions.clone()).send().await })?
            {
                Ok(response) => response,
                Err(error) => return Ok(Reply::Down(format!("the site cannot be reached ({})", net::cause(&error)))),
            };
            let is_busy = matches!(response.status(), StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE);
            let by_default =
                (response.status() == StatusCode::TOO_MANY_REQUESTS).then(|| Duration::from_secs(tried.into()));
            let Some(pause) = net::retry_after(&response).filter(|_| is_busy).or(by_default) else {
                let is_unchanged = response.status() == StatusCode::NOT_MODIFIED && held.is_some();
                if is_unchanged && Directives::of(response.headers()) != directives {
                    return self.get(context, url, None);
                }
                return context.block_on(self.reply(url, response));
            };
            let mut next_request_at = self.next_request_at.lock();
            *next_request_at = (*next_request_at).max(Instant::now() + pause.min(100 * MAX_PAUSE));
            if tried == TRIES {
                break;
            }
        }
        Ok(Reply::Down("the site asks to be left alone for a while".to_owned()))
    }

    /// Waits until the next request is allowed. Returns false if that would take too long.
    fn wait_for_slot(&self, context: &Context) -> Result<bool> {
        loop {
            let (mut next_request_at, now) = (self.next_request_at.lock(), Instant::now());
            let wait = next_request_at.saturating_duration_since(now);
            if wait.is_zero() {
                *next_request_at = now + self.robots.crawl_delay().unwrap_or_default().min(MAX_PAUSE);
            }
            drop(next_request_at);
            if wait.is_zero() || wait > MAX_PAUSE {
                return Ok(wait.is_zero());
            }
            context.sleep(wait)?;
        }
    }

    async fn reply(&self, url: &Url, response: Response) -> Reply {
        let text = |name| response.headers().get(name).map(|it| String::from_utf8_lossy(it.as_bytes()).into_owned());
        let (status, to) = (response.status(), text(header::LOCATION).and_then(|to| url.join(&to).ok()));
        match (status.as_u16(), to) {
            (200, _) => {}
            (304, _) => return Reply::Unchanged,
            (404 | 410, _) => return Reply::Gone,
            (code @ 300..=399, Some(to)) => return Reply::Moved { to, is_permanent: matches!(code, 301 | 308) },
            (401 | 403, _) => {
                return Reply::Refused(format!("the site refuses the login ({status}); check sites.headers"));
            }
            (500.., _) => return Reply::Down(format!("the site answers {status}")),
            _ => return Reply::Refused(format!("the site answers {status}")),
        }
        let media_type = text(header::CONTENT_TYPE).unwrap_or_default().to_lowercase();
        let Some(kind) = kind(url, &media_type) else {
            return Reply::Other;
        };
        let directives = Directives::of(response.headers());
        let validators = Validators { etag: text(header::ETAG), modified: text(header::LAST_MODIFIED), directives };
        let is_whole = |length: u64| length <= self.max_bytes;
        if !self.truncates && !response.content_length().is_none_or(is_whole) {
            return Reply::Refused(TOO_LARGE.to_owned());
        }
        let body = match net::body(response, self.max_bytes as usize).await {
            Ok(bytes) if is_whole(bytes.len() as u64) => unpacked(bytes, self.max_bytes),
            Ok(beginning) => Ok(beginning),
            Err(error) => return Reply::Down(format!("the site broke off ({})", net::cause(&error))),
        };
        match body {
            Ok(bytes) if self.truncates || is_whole(bytes.len() as u64) => {
                Reply::Body { bytes: in_declared_charset(bytes, &kind, &media_type), kind, validators }
            }
            Ok(_) => Reply::Refused(TOO_LARGE.to_owned()),
            Err(error) => Reply::Refused(format!("it is compressed, and damaged ({error})")),
        }
    }
}

/// Decompresses gzip, in which sitemaps and some stored pages come whatever was requested. It stops after `most` bytes.
fn unpacked(body: Vec<u8>, most: u64) -> std::io::Result<Vec<u8>> {
    if !body.starts_with(&[0x1F, 0x8B]) {
        return Ok(body);
    }
    let mut bytes = Vec::new();
    flate2::read::MultiGzDecoder::new(&body[..]).take(most + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// The header is gone once the body is a file, so its text is saved as UTF-8 with the byte-order mark that says so.
fn in_declared_charset(body: Vec<u8>, kind: &str, media_type: &str) -> Vec<u8> {
    let label =
        media_type.split_once("charset=").and_then(|(_, rest)| rest.trim_start_matches('"').split(['"', ';']).next());
    // UTF-16 and ISO-2022-JP can be all ASCII, but not without these two codes.
    let is_plain = body.iter().all(|byte| byte.is_ascii() && !matches!(byte, 0 | 0x1B));
    let is_text = ["html", "md", "txt", "csv", "xml"].contains(&kind);
    match label.and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes())) {
        Some(declared) if is_text && !is_plain => format!("\u{FEFF}{}", decode_as(&body, Some(declared))).into(),
        _ => body,
    }
}

/// The extension to save a body under. Servers label many formats as plain text, so the URL's extension wins unless the
/// body is HTML.
fn kind(url: &Url, media_type: &str) -> Option<String> {
    let stated = KINDS.iter().find(|(name, _)| media_type.contains(name)).map(|(_, kind)| (*kind).to_owned());
    let is_read = |kind: &String| kind != "php" && extract::reads_without_ocr(Path::new(&format!("page.{kind}")));
    stated.clone().filter(|kind| kind == "html").or(scope::extension(url).filter(is_read)).or(stated)
}

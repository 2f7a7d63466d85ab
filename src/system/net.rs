//! What every outgoing call shares: one runtime, TLS and the proxy rule.

use std::sync::OnceLock;
use std::time::Duration;

use reqwest::header::RETRY_AFTER;
use reqwest::{Response, StatusCode};
use tokio::runtime::Runtime;
use url::{Host, Url};

use crate::error::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// The process's async runtime, started on first use so that offline commands never pay for it.
pub fn runtime() -> Result<&'static Runtime> {
    static RUNTIME: OnceLock<std::io::Result<Runtime>> = OnceLock::new();
    RUNTIME
        .get_or_init(Runtime::new)
        .as_ref()
        .map_err(|error| Error::internal(format!("cannot start threads: {error}")))
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// A client builder for calls to `url`. It trusts the system's certificates and honours the
/// usual proxy variables, except on loopback.
pub fn builder(url: &Url) -> reqwest::ClientBuilder {
    // Fails only when a provider is installed already.
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds with a C compiler alone")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = reqwest::Client::builder()
        .user_agent(concat!("kb/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT);
    if is_loopback(url) { builder.no_proxy() } else { builder }
}

pub fn client(url: &Url) -> Result<reqwest::Client> {
    build(builder(url))
}

pub fn build(builder: reqwest::ClientBuilder) -> Result<reqwest::Client> {
    builder.build().map_err(|error| Error::internal(format!("cannot set up HTTP: {}", cause(&error))))
}

/// Stops reading once it has more than `most` bytes.
pub async fn body(mut response: Response, most: usize) -> reqwest::Result<Vec<u8>> {
    let mut body = Vec::new();
    while body.len() <= most
        && let Some(chunk) = response.chunk().await?
    {
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// The pause that `Retry-After` asks for, which is given in seconds or as a date.
pub fn retry_after(response: &Response) -> Option<Duration> {
    let asked = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    let until = || jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(asked).ok();
    let left = |then: jiff::Timestamp| then.duration_since(jiff::Timestamp::now()).try_into().unwrap_or_default();
    asked.parse().ok().map(Duration::from_secs).or_else(|| until().map(left))
}

/// Whether the same call may succeed later.
pub fn is_transient(status: StatusCode) -> bool {
    status.is_server_error() || matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT)
}

/// The innermost cause of a failed call. Unlike the outer ones, it never holds the URL and its keys.
pub fn cause(error: &reqwest::Error) -> String {
    use std::error::Error as _;
    match std::iter::successors(error.source(), |cause| (*cause).source()).last() {
        _ if error.is_timeout() => "timed out".to_owned(),
        Some(cause) => cause.to_string(),
        None => error.status().map_or_else(|| "the request failed".to_owned(), |status| status.to_string()),
    }
}

//! Refuses requests that a page on another site made a browser send, unless that site is listed.

use axum::http::{HeaderMap, HeaderValue, header};
use url::{Host, Url};

use super::error::{ApiError, ApiResult};
use crate::error::{Error, Result};
use crate::system::net;

/// The names under which this server may be reached.
pub struct Hosts {
    allowed: Vec<Host>,
    /// Unlike a name, an address cannot be pointed at this server by a stranger's DNS.
    any_address: bool,
    /// The origins of the other sites that may call, in the form that a browser sends.
    origins: Vec<String>,
}

impl Hosts {
    /// `allowed` holds names, with or without a scheme and a port.
    pub fn new(allowed: &[String], on_loopback: bool) -> Result<Self> {
        let host_of = |entry: &String| {
            let url = if entry.contains("://") { Url::parse(entry).ok() } else { url_of(entry.trim()) };
            url.filter(|_| !entry.contains('*')).and_then(|url| Some(url.host()?.to_owned())).ok_or_else(|| {
                Error::invalid(format!(
                    "server.allowed_hosts holds {entry:?}; give whole host names such as kb.example.com"
                ))
            })
        };
        Ok(Self {
            allowed: allowed.iter().map(host_of).collect::<Result<_>>()?,
            any_address: !on_loopback,
            origins: Vec::new(),
        })
    }

    pub fn with_origins(self, origins: &[String]) -> Result<Self> {
        let origin_of = |entry: &String| {
            let url =
                Url::parse(entry).ok().filter(|url| url.has_host() && url.path().len() < 2 && !entry.contains('*'));
            // A browser's extension has an origin too, which this library calls opaque.
            url.map(|url| url[..url::Position::BeforePath].to_owned()).ok_or_else(|| {
                Error::invalid(format!(
                    "server.cors_origins holds {entry:?}; give whole sites such as https://portal.example.com"
                ))
            })
        };
        Ok(Self { origins: origins.iter().map(origin_of).collect::<Result<_>>()?, ..self })
    }

    /// The request's origin, if that is another site whose pages may call.
    pub fn listed_origin(&self, headers: &HeaderMap) -> Option<HeaderValue> {
        headers
            .get(header::ORIGIN)
            .filter(|origin| self.origins.iter().any(|listed| listed.as_bytes() == origin.as_bytes()))
            .cloned()
    }

    /// Refuses a request from another site's page. A browser adds its cookies to such a request, and a proxy then adds
    /// its headers.
    pub fn check_own_page(&self, headers: &HeaderMap) -> ApiResult<()> {
        let is_from_elsewhere =
            headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
        if is_from_elsewhere || !self.has_own_origin(headers) {
            return Err(ApiError::forbidden(
                "a page on another site cannot act as the signed-in user; it has to send a token",
            ));
        }
        Ok(())
    }

    pub fn check(&self, headers: &HeaderMap) -> ApiResult<()> {
        if text(headers, header::HOST).is_some_and(|host| !url_of(host).is_some_and(|url| self.is_ours(&url))) {
            return Err(foreign("Host", ""));
        }
        if !self.has_own_origin(headers) && self.listed_origin(headers).is_none() {
            return Err(foreign("Origin", ", and if its pages may call kb, to server.cors_origins"));
        }
        Ok(())
    }

    fn has_own_origin(&self, headers: &HeaderMap) -> bool {
        text(headers, header::ORIGIN).is_none_or(|origin| {
            // Another port of this machine is another site.
            let is_same = origin
                .split_once("://")
                .zip(text(headers, header::HOST))
                .is_some_and(|((_, origin), host)| origin.eq_ignore_ascii_case(host));
            is_same || Url::parse(origin).is_ok_and(|url| self.is_listed(&url))
        })
    }

    fn is_ours(&self, url: &Url) -> bool {
        net::is_loopback(url) || self.is_listed(url) || (self.any_address && url.domain().is_none())
    }

    fn is_listed(&self, url: &Url) -> bool {
        url.host().is_some_and(|host| self.allowed.iter().any(|allowed| *allowed == host))
    }
}

fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn url_of(authority: &str) -> Option<Url> {
    Url::parse(&format!("http://{authority}")).ok().filter(|url| url.username().is_empty() && url.path() == "/")
}

fn foreign(header: &str, more: &str) -> ApiError {
    let message =
        format!("the {header} header names another site; if that name is yours, add it to server.allowed_hosts{more}");
    ApiError::forbidden(message)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(hosts: &Hosts, host: &str, origin: Option<&str>) -> bool {
        let mut headers = HeaderMap::new();
        headers.insert(header::HOST, host.parse().unwrap());
        headers.extend(origin.map(|origin| (header::ORIGIN, origin.parse().unwrap())));
        hosts.check(&headers).is_ok()
    }

    #[test]
    fn loopback_takes_only_its_own_names() {
        let hosts = Hosts::new(&[], true).unwrap();
        for host in ["localhost", "LocalHost:8080", "127.0.0.1:8080", "[::1]:8080"] {
            assert!(passes(&hosts, host, None), "{host}");
            assert!(passes(&hosts, host, Some(&format!("http://{host}"))), "{host}");
        }
        for host in
            ["", "other.test", "localhost.other.test", "127.0.0.1.other.test", "other.test@localhost", "192.0.2.1"]
        {
            assert!(!passes(&hosts, host, None), "{host}");
        }
        for origin in ["null", "http://other.test", "http://localhost:3000"] {
            assert!(!passes(&hosts, "localhost:8080", Some(origin)), "{origin}");
        }
    }

    #[test]
    fn a_shared_server_takes_addresses_and_listed_names() {
        let hosts = Hosts::new(&["https://KB.example.test/".to_owned(), "kb:8080".to_owned()], false).unwrap();
        assert!(passes(&hosts, "192.0.2.1:8080", None));
        assert!(passes(&hosts, "kb:8080", None));
        assert!(passes(&hosts, "127.0.0.1:8080", Some("https://kb.example.test")));
        assert!(!passes(&hosts, "other.test", None));
        assert!(!passes(&hosts, "192.0.2.1:8080", Some("http://192.0.2.2:8080")));
        assert!(Hosts::new(&["*".to_owned()], false).is_err());
    }
}

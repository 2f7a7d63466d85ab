//! A proxy that signs people in, and says in headers who they are.

use std::net::IpAddr;

use axum::http::{HeaderMap, HeaderName};
use ipnet::IpNet;
use jiff::Timestamp;

use super::oidc::unauthorized;
use crate::config::Auth;
use crate::error::{Error, Result};
use crate::server::error::ApiResult;
use crate::store::accounts::Account;

/// Neither header has a default name. A proxy that does not know to set a header would let its clients set it.
pub struct Proxy {
    networks: Vec<IpNet>,
    user_header: HeaderName,
    groups_header: Option<HeaderName>,
}

impl Proxy {
    pub fn from_settings(settings: &Auth) -> Result<Option<Self>> {
        let Auth { proxy_addresses, proxy_user_header, proxy_groups_header, .. } = settings;
        let network = |entry: &String| {
            entry.parse().or_else(|_| entry.parse::<IpAddr>().map(IpNet::from)).map_err(|_| {
                Error::invalid(format!(
                    "auth.proxy_addresses holds {entry:?}; give addresses such as 127.0.0.1 or 10.0.4.0/24"
                ))
            })
        };
        let header = |name: &String| {
            name.parse().map_err(|_| {
                Error::invalid(format!("{name:?} is not a header's name; give one such as X-Forwarded-User"))
            })
        };
        match (proxy_addresses.is_empty(), proxy_user_header) {
            (true, None) => Ok(None),
            (false, Some(user_header)) => Ok(Some(Self {
                networks: proxy_addresses.iter().map(network).collect::<Result<_>>()?,
                user_header: header(user_header)?,
                groups_header: proxy_groups_header.as_ref().map(header).transpose()?,
            })),
            _ => Err(Error::invalid("auth.proxy_addresses and auth.proxy_user_header go together; set both")),
        }
    }

    /// Returns `None` unless the request comes from the proxy and names a user.
    pub fn account(&self, peer: IpAddr, headers: &HeaderMap, now: Timestamp) -> ApiResult<Option<Account>> {
        if !self.networks.iter().any(|network| network.contains(&peer.to_canonical())) {
            return Ok(None);
        }
        // Decoding lossily could give two users the same name.
        let texts = |name: &HeaderName| {
            let all = headers.get_all(name).iter().map(|value| str::from_utf8(value.as_bytes()).map(str::trim));
            all.collect::<Result<Vec<_>, _>>().map_err(|_| unauthorized(format!("the header {name} is not UTF-8")))
        };
        let name = match texts(&self.user_header)?[..] {
            [] | [""] => return Ok(None),
            [name] => name,
            _ => {
                return Err(unauthorized(format!(
                    "the header {} came twice; have the proxy replace a client's",
                    self.user_header
                )));
            }
        };
        let lists = self.groups_header.as_ref().map(texts).transpose()?.unwrap_or_default();
        let mut groups: Vec<_> = lists
            .iter()
            .flat_map(|list| list.split(','))
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect();
        groups.sort();
        groups.dedup();
        let groups_fault = lists.is_empty().then(|| match &self.groups_header {
            Some(header) => format!("the proxy sent no header {header}; have it send the user's groups there"),
            None => {
                "auth.proxy_groups_header is not set; set it to the header in which the proxy sends groups".to_owned()
            }
        });
        Ok(Some(Account {
            owner: Account::owner_for("proxy", name),
            name: name.to_owned(),
            groups,
            groups_fault,
            signed_in_at: now,
        }))
    }
}

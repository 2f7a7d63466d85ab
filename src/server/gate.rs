//! Works out who sent a request: by a token, a proxy's headers, the provider's access token or a session's cookie.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, header};
use jiff::{SignedDuration, Timestamp};
use parking_lot::RwLock;

use super::access::{Credential, Grant};
use super::error::{ApiError, ApiResult, Code};
use super::hosts::Hosts;
use super::listener::Connection;
use super::sign_in::{Provider, Proxy, browser};
use crate::app::App;
use crate::error::{Error, Result};
use crate::store::accounts::Account;
use crate::store::tokens::{self, TokenHash};

/// How long a server trusts its copy of the tokens, sessions and users.
pub const CREDENTIALS_LIFETIME: Duration = Duration::from_millis(200);

/// Waits until every running server has reloaded its copy of the credentials.
pub async fn wait_for_reload() {
    tokio::time::sleep(CREDENTIALS_LIFETIME).await;
}

/// Authenticates requests against a cached copy of the credentials, so that a request needs no database read.
pub struct Gate {
    app: App,
    master: Option<TokenHash>,
    pub provider: Option<Provider>,
    proxy: Option<Proxy>,
    cache: RwLock<Arc<CredentialCache>>,
    reloading: tokio::sync::Mutex<()>,
}

struct CredentialCache {
    tokens: HashMap<TokenHash, Arc<Grant>>,
    sessions: HashMap<TokenHash, Arc<Grant>>,
    accounts: HashMap<String, Account>,
    read_at: Instant,
    /// Stays set while the server runs, so that revoking the last token does not let everyone in.
    locked: bool,
}

impl CredentialCache {
    fn read(App { store, settings, .. }: &App, locked: bool) -> Result<Self> {
        let read_at = Instant::now();
        let accounts: HashMap<_, _> = store.accounts()?.into_iter().map(|it| (it.owner.clone(), it)).collect();
        let tokens: HashMap<_, _> = (store.tokens()?.into_iter())
            .map(|token| (token.hash, Arc::new(Grant::of_token(&settings.auth, &token, accounts.get(&token.owner)))))
            .collect();
        let sessions = (store.sessions()?.into_iter())
            .filter_map(|session| {
                let grant = Grant::of_account(&settings.auth, accounts.get(&session.owner)?, Credential::Session);
                Some((session.hash, Arc::new(Grant { expires_at: Some(session.expires_at), ..grant })))
            })
            .collect();
        Ok(Self { locked: locked || !tokens.is_empty(), tokens, sessions, accounts, read_at })
    }
}

impl Gate {
    pub fn new(app: &App) -> Result<Self> {
        let (server, auth) = (&app.settings.server, &app.settings.auth);
        let master = server.token.as_ref().map(|token| token.expose().trim()).filter(|token| !token.is_empty());
        Ok(Self {
            app: app.clone(),
            master: master.map(tokens::hash),
            provider: Provider::from_settings(auth)?,
            proxy: Proxy::from_settings(auth)?,
            cache: RwLock::new(Arc::new(CredentialCache::read(app, master.is_some() || auth.is_on())?)),
            reloading: Default::default(),
        })
    }

    /// Whether requests must be authenticated.
    pub fn is_locked(&self) -> bool {
        self.cache.read().locked
    }

    pub async fn admit(&self, headers: &HeaderMap, connection: Connection, hosts: &Hosts) -> ApiResult<Arc<Grant>> {
        let cache = self.cache_within(CREDENTIALS_LIFETIME).await?;
        let (now, auth) = (self.app.clock.timestamp(), &self.app.settings.auth);
        let refusal = |message: &str| ApiError::new(Code::Unauthorized, message);
        if !cache.locked && connection.is_from_another_user {
            return Err(refusal(
                "until it has a token, this server serves only the user who runs it; they can make one with `kb token add NAME`",
            ));
        }
        // Only hashes are compared, so the time taken says nothing about a secret.
        let (secret, hash) = (bearer(headers), bearer(headers).map(tokens::hash));
        // OpenAI clients insist on sending some key, so an open server ignores it.
        if !cache.locked || (hash.is_some() && hash == self.master) {
            return Ok(Grant::local());
        }
        if let Some(grant) = hash.and_then(|hash| cache.tokens.get(&hash)) {
            return if grant.has_expired(now) {
                Err(refusal("the token has expired; make a new one"))
            } else {
                Ok(grant.clone())
            };
        }
        // A proxy may pass on a token of its own, which is not for kb.
        if let Some(account) =
            self.proxy.as_ref().map(|it| it.account(connection.peer, headers, now)).transpose()?.flatten()
        {
            hosts.check_own_page(headers)?;
            self.record_visit(&cache, &account).await?;
            return Ok(Arc::new(Grant::of_account(auth, &account, Credential::Proxy)));
        }
        match (secret, &self.provider) {
            (Some(secret), Some(provider)) if secret.contains('.') => {
                let claims = provider.accept(secret).await?;
                let mut account = claims.account(&auth.groups_claim, now);
                let earlier = cache.accounts.get(&account.owner);
                account.name = earlier.map_or(account.name, |earlier| earlier.name.clone());
                // A token from before the last sign-in must not bring back a group that the user has lost since.
                let is_later = |earlier: &Account| claims.issued_at() > Some(earlier.signed_in_at);
                if earlier.is_none_or(|earlier| is_later(earlier) && account.groups_fault.is_none()) {
                    self.record_visit(&cache, &account).await?;
                }
                Ok(Arc::new(Grant::of_account(auth, &account, Credential::AccessToken)))
            }
            (Some(_), _) => Err(refusal("the token is wrong or revoked; `kb token add NAME` on the server makes one")),
            (None, Some(_)) => {
                let session =
                    browser::session_secret(headers).and_then(|secret| cache.sessions.get(&tokens::hash(secret)));
                let grant = session.filter(|grant| !grant.has_expired(now));
                let grant = grant
                    .ok_or_else(|| refusal("sign in on this server's page, or send `Authorization: Bearer TOKEN`"))?;
                hosts.check_own_page(headers).map(|()| grant.clone())
            }
            (None, None) => Err(refusal("this server needs a token; send `Authorization: Bearer TOKEN`")),
        }
    }

    /// Records the user's current groups, which their personal tokens then use.
    async fn record_visit(&self, cache: &CredentialCache, account: &Account) -> Result<()> {
        let since: Timestamp = account.signed_in_at - SignedDuration::from_hours(self.app.settings.auth.session_hours);
        if cache.accounts.get(&account.owner).is_some_and(|earlier| earlier.is_up_to_date(account, since)) {
            return Ok(());
        }
        let (store, account) = (self.app.store.clone(), account.clone());
        tokio::task::spawn_blocking(move || store.record_visit(&account, since)).await.map_err(Error::internal)??;
        self.cache_within(Duration::ZERO).await.map(drop)
    }

    /// The credentials, read from the database at most `age` ago.
    async fn cache_within(&self, age: Duration) -> Result<Arc<CredentialCache>> {
        let asked_at = Instant::now();
        let fresh = || Some(self.cache.read().clone()).filter(|cache| cache.read_at + age > asked_at);
        if let Some(cache) = fresh() {
            return Ok(cache);
        }
        let _lock = self.reloading.lock().await;
        if let Some(cache) = fresh() {
            return Ok(cache);
        }
        let (app, locked) = (self.app.clone(), self.is_locked());
        let cache = Arc::new(
            tokio::task::spawn_blocking(move || CredentialCache::read(&app, locked))
                .await
                .map_err(Error::internal)??,
        );
        *self.cache.write() = cache.clone();
        Ok(cache)
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = str::from_utf8(headers.get(header::AUTHORIZATION)?.as_bytes()).ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

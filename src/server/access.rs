//! Who is calling, and what their token lets them do.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use parking_lot::RwLock;
use tokio_util::sync::CancellationToken;

use super::error::{ApiError, ApiResult, Code};
use super::listener::Connection;
use super::state::Server;
use crate::config::{self, check_collection_name};
use crate::context::{Context, LOCAL_OWNER};
use crate::error::{Error, Result};
use crate::store::Store;
use crate::store::tokens::{self, Rights, TokenHash};

/// How long the server trusts its copy of the tokens. `kb token` waits this long before it returns.
pub const TOKEN_LIFETIME: Duration = Duration::from_millis(200);

/// What one token allows.
#[derive(Debug)]
pub struct Grant {
    owner: String,
    rights: Rights,
    /// `None` means every collection.
    allowed: Option<Arc<[String]>>,
}

impl Grant {
    /// The user who runs the server: every right, and the terminal's conversations and reminders.
    pub fn local() -> Arc<Self> {
        Arc::new(Self { owner: LOCAL_OWNER.to_owned(), rights: Rights::Write, allowed: None })
    }
}

/// One request's sender and deadline.
#[derive(Debug, Clone)]
pub struct Caller {
    pub grant: Arc<Grant>,
    pub deadline: Instant,
}

impl Caller {
    pub fn rights(&self) -> Rights {
        self.grant.rights
    }

    /// The context for work on the collection named, or on this caller's default one.
    pub fn context(&self, server: &Server, collection: Option<&str>) -> ApiResult<Context> {
        let mut context = Context {
            owner: self.grant.owner.clone(),
            collection: collection.unwrap_or(&server.app.settings.collection).to_owned(),
            allowed: self.grant.allowed.clone(),
            criteria: Vec::new(),
            zone: None,
            deadline: Some(self.deadline),
            cancellation: CancellationToken::new(),
        };
        check_collection_name(&context.collection)?;
        if !context.may_use(&context.collection) {
            let allowed = self.grant.allowed.as_deref().unwrap_or_default();
            let (None, Some(first)) = (collection, allowed.first()) else {
                let message =
                    format!("this token does not reach {:?}; use one of: {}", context.collection, allowed.join(", "));
                return Err(ApiError::new(Code::Forbidden, message));
            };
            context.collection.clone_from(first);
        }
        Ok(context)
    }

    /// [`Self::context`] for a change to the documents.
    pub fn writing_context(&self, server: &Server, collection: Option<&str>) -> ApiResult<Context> {
        match self.grant.rights {
            Rights::Write => self.context(server, collection),
            Rights::Read => {
                Err(ApiError::new(Code::Forbidden, "this token only reads; use one made with `kb token add --write`"))
            }
        }
    }
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Self> {
        parts.extensions.get().cloned().ok_or_else(|| Error::internal("a public route asked for its caller").into())
    }
}

/// Turns bearer tokens into grants, without a database read for each request.
pub struct Gate {
    store: Store,
    master: Option<TokenHash>,
    local: Arc<Grant>,
    known: RwLock<Known>,
    reloading: tokio::sync::Mutex<()>,
}

struct Known {
    grants: HashMap<TokenHash, Arc<Grant>>,
    read_at: Instant,
    /// Stays set while the server runs, so that revoking the last token does not let everyone in.
    locked: bool,
}

impl Known {
    fn read(store: &Store, locked: bool) -> Result<Self> {
        let read_at = Instant::now();
        let grants: HashMap<_, _> = (store.tokens()?.into_iter())
            .map(|token| {
                let grant =
                    Grant { owner: token.owner, rights: token.rights, allowed: token.collections.map(Into::into) };
                (token.hash, Arc::new(grant))
            })
            .collect();
        Ok(Self { locked: locked || !grants.is_empty(), grants, read_at })
    }
}

impl Gate {
    pub fn new(store: Store, settings: &config::Server) -> Result<Self> {
        let master = settings.token.as_ref().map(|token| token.expose().trim()).filter(|token| !token.is_empty());
        let known = RwLock::new(Known::read(&store, master.is_some())?);
        Ok(Self {
            store,
            master: master.map(tokens::hash),
            local: Grant::local(),
            known,
            reloading: Default::default(),
        })
    }

    /// Whether a request needs a token.
    pub fn is_locked(&self) -> bool {
        self.known.read().locked
    }

    pub async fn admit(&self, headers: &HeaderMap, connection: Connection) -> ApiResult<Arc<Grant>> {
        self.refresh().await?;
        let known = self.known.read();
        let refusal = |message| ApiError::new(Code::Unauthorized, message);
        if !known.locked && connection.is_from_another_user {
            return Err(refusal(
                "until it has a token, this server serves only the user who runs it; they can make one with `kb token add NAME`",
            ));
        }
        // OpenAI clients insist on sending some key, so an open server ignores it.
        if !known.locked {
            return Ok(self.local.clone());
        }
        let secret =
            bearer(headers).ok_or_else(|| refusal("this server needs a token; send `Authorization: Bearer TOKEN`"))?;
        // Only hashes are compared, so the time taken says nothing about a secret.
        let hash = tokens::hash(secret);
        let grant = if self.master == Some(hash) { Some(&self.local) } else { known.grants.get(&hash) };
        grant
            .cloned()
            .ok_or_else(|| refusal("the token is wrong or revoked; `kb token add NAME` on the server makes one"))
    }

    async fn refresh(&self) -> Result<()> {
        let asked_at = Instant::now();
        let is_fresh = || asked_at.duration_since(self.known.read().read_at) < TOKEN_LIFETIME;
        if is_fresh() {
            return Ok(());
        }
        let _turn = self.reloading.lock().await;
        if !is_fresh() {
            let (store, locked) = (self.store.clone(), self.is_locked());
            let known =
                tokio::task::spawn_blocking(move || Known::read(&store, locked)).await.map_err(Error::internal)??;
            *self.known.write() = known;
        }
        Ok(())
    }
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, secret) = str::from_utf8(headers.get(header::AUTHORIZATION)?.as_bytes()).ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| secret.trim())
}

//! What a caller may do.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::error::{ApiError, ApiResult};
use super::state::Server;
use crate::config::{Auth, Settings, check_collection_name};
use crate::context::{Clearance, Context, LOCAL_OWNER};
use crate::error::Error;
use crate::store::accounts::Account;
use crate::store::tokens::{Rights, Token};

/// How the caller was authenticated.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Credential {
    /// By `server.token`, or not at all on a server that needs no token.
    Local,
    Token,
    Session,
    Proxy,
    AccessToken,
}

/// The caller's identity, groups and rights.
#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = Me)]
pub struct Grant {
    pub name: String,
    pub credential: Credential,
    pub groups: Vec<String>,
    /// If the sign-in brought no list of groups, this says why.
    pub groups_fault: Option<String>,
    pub rights: Rights,
    /// Whether the caller can read every document. An administrator with the right to write can also restrict access.
    pub is_admin: bool,
    /// When the token or the session expires.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub expires_at: Option<Timestamp>,
    #[serde(skip)]
    pub owner: String,
    /// `None` means every collection.
    #[serde(skip)]
    pub allowed: Option<Arc<[String]>>,
}

impl Grant {
    /// The user who runs the server. They have every right, and share the terminal's conversations and reminders.
    pub fn local() -> Arc<Self> {
        let nobody = Self::of(&Auth::default(), LOCAL_OWNER, LOCAL_OWNER, Vec::new(), Credential::Local);
        Arc::new(Self { rights: Rights::Write, is_admin: true, ..nobody })
    }

    /// A grant with the rights that its groups give.
    fn of(settings: &Auth, owner: &str, name: &str, groups: Vec<String>, credential: Credential) -> Self {
        let is_in = |listed: &[String]| groups.iter().any(|group| listed.contains(group));
        let is_admin = is_in(&settings.admin_groups);
        let rights = if is_admin || is_in(&settings.writer_groups) { Rights::Write } else { Rights::Read };
        let (name, owner) = (name.to_owned(), owner.to_owned());
        Self { name, credential, groups, groups_fault: None, rights, is_admin, expires_at: None, owner, allowed: None }
    }

    pub fn of_account(settings: &Auth, account: &Account, credential: Credential) -> Self {
        let grant = Self::of(settings, &account.owner, &account.name, account.groups.clone(), credential);
        Self { groups_fault: account.groups_fault.clone(), ..grant }
    }

    /// `user` is the account of the token's owner, if it has one.
    pub fn of_token(settings: &Auth, token: &Token, user: Option<&Account>) -> Self {
        let mut groups = token.groups.clone();
        groups.retain(|group| token.user.is_none() || user.is_some_and(|user| user.groups.contains(group)));
        let grant =
            Self::of(settings, &token.owner, token.user.as_ref().unwrap_or(&token.name), groups, Credential::Token);
        let rights = match token.user {
            None => token.rights.max(grant.rights),
            Some(_) => token
                .rights
                .min(user.map_or(Rights::Read, |it| Self::of_account(settings, it, Credential::Token).rights)),
        };
        Self { rights, expires_at: token.expires_at, allowed: token.collections.clone().map(Into::into), ..grant }
    }

    pub fn has_expired(&self, now: Timestamp) -> bool {
        self.expires_at.is_some_and(|at| at <= now)
    }

    pub fn context(&self, settings: &Settings, collection: &str) -> Context {
        let clearance =
            if self.is_admin { Clearance::Everything } else { Clearance::Groups(self.groups.as_slice().into()) };
        Context {
            owner: self.owner.clone(),
            allowed: self.allowed.clone(),
            served_collection: Some(settings.collection.clone()),
            clearance,
            ..Context::local(collection)
        }
    }

    /// Fails unless the caller is in all of `groups`. An administrator may name any group.
    pub fn check_own_groups(&self, groups: &[String]) -> ApiResult<()> {
        match groups.iter().find(|group| !self.is_admin && !self.groups.contains(group)) {
            Some(other) => Err(ApiError::forbidden(format!("you are not in the group {other:?}; /v1/me lists yours"))),
            None => Ok(()),
        }
    }
}

/// One request's sender and deadline.
#[derive(Debug, Clone)]
pub struct Caller {
    pub grant: Arc<Grant>,
    pub deadline: Instant,
}

impl Caller {
    /// The context for work on the collection named, or on this caller's default one.
    pub fn context(&self, server: &Server, collection: Option<&str>) -> ApiResult<Context> {
        let settings = &server.app.settings;
        let context = self.grant.context(settings, collection.unwrap_or(&settings.collection));
        let mut context = Context { deadline: Some(self.deadline), ..context };
        check_collection_name(&context.collection)?;
        if let Some(allowed) = self.grant.allowed.as_deref().filter(|_| !context.may_use(&context.collection)) {
            let (None, Some(first)) = (collection, allowed.first()) else {
                let message =
                    format!("this token does not reach {:?}; use one of: {}", context.collection, allowed.join(", "));
                return Err(ApiError::forbidden(message));
            };
            context.collection.clone_from(first);
        }
        context.check_collection(&context.collection)?;
        Ok(context)
    }

    /// [`Self::context`] for a change to the documents.
    pub fn writing_context(&self, server: &Server, collection: Option<&str>) -> ApiResult<Context> {
        let refusal = match (self.grant.rights, self.grant.credential) {
            (Rights::Write, _) => return self.context(server, collection),
            (Rights::Read, Credential::Token) => "this token only reads; use one made with `kb token add --write`",
            (Rights::Read, _) => "you may only read; those who upload and delete are in one of auth.writer_groups",
        };
        Err(ApiError::forbidden(refusal))
    }

    /// [`Self::context`] for what only an administrator is shown.
    pub fn admin_context(&self, server: &Server, collection: Option<&str>) -> ApiResult<Context> {
        if !self.grant.is_admin {
            return Err(ApiError::forbidden("this is for administrators, who are in one of auth.admin_groups"));
        }
        self.context(server, collection)
    }
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> ApiResult<Self> {
        parts.extensions.get().cloned().ok_or_else(|| Error::internal("a public route asked for its caller").into())
    }
}

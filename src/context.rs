//! The caller of a request: who it is, which collection it uses, and its deadline. Every call carries a `Context`.

use std::future::Future;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::tz::TimeZone;
use parking_lot::{Mutex, MutexGuard};
use tokio_util::sync::CancellationToken;

use crate::config::check_collection_name;
use crate::document::filter::{Criterion, Filter};
use crate::error::{Error, ErrorKind, Result};
use crate::system::{digest, net};

/// The owner of everything done in the terminal, or over HTTP without a personal token.
pub const LOCAL_OWNER: &str = "local";

/// How long a blocked thread waits before it checks whether its caller has cancelled.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Collections are searched one after another, and each may load a model of its own.
const MAX_COLLECTIONS: usize = 32;

/// The name of a collection that `--docs` makes is this prefix and a hash of the folder's path.
pub const TRIAL_PREFIX: &str = "docs-";

/// Which restricted documents a caller may read. A collection's `View` is the only place that enforces this.
#[derive(Debug, Clone)]
pub enum Clearance {
    Everything,
    /// The documents that are restricted to one of these groups, or to the caller.
    Groups(Arc<[String]>),
}

#[derive(Debug, Clone)]
pub struct Context {
    pub owner: String,
    pub collection: String,
    /// If the request named several collections, this lists them all, with `collection` first.
    pub collections: Vec<String>,
    pub clearance: Clearance,
    /// The collections that the caller may use; `None` means all.
    pub allowed: Option<Arc<[String]>>,
    /// The collection that the server was started for, if the caller came through a server.
    pub served_collection: Option<String>,
    /// The filters that a document must pass to be searched, listed or read.
    pub criteria: Vec<Criterion>,
    /// The caller's time zone, where it is not the process's own.
    pub zone: Option<TimeZone>,
    pub deadline: Option<Instant>,
    pub cancellation: CancellationToken,
}

impl Context {
    /// The user at the terminal: every collection and no deadline.
    pub fn local(collection: impl Into<String>) -> Self {
        Self {
            owner: LOCAL_OWNER.to_owned(),
            collection: collection.into(),
            collections: Vec::new(),
            clearance: Clearance::Everything,
            allowed: None,
            served_collection: None,
            criteria: Vec::new(),
            zone: None,
            deadline: None,
            cancellation: CancellationToken::new(),
        }
    }

    /// The same caller, with a deadline no later than `timeout` from now.
    pub fn within(&self, timeout: Duration) -> Self {
        let deadline = self.deadline.into_iter().chain(Instant::now().checked_add(timeout)).min();
        Self { deadline, ..self.clone() }
    }

    /// The same caller, who sees only those of its documents that pass `filter`.
    pub fn narrowed(&self, filter: &Filter) -> Result<Self> {
        let mut narrowed = Self { criteria: [self.criteria.clone(), filter.criteria()?].concat(), ..self.clone() };
        if filter.collections.len() > MAX_COLLECTIONS {
            return Err(Error::invalid(format!("give at most {MAX_COLLECTIONS} collections")));
        }
        for name in filter.collections.iter().rev().map(|name| name.trim()) {
            self.check_collection(name)?;
            narrowed.collections.retain(|other| other != name);
            narrowed.collections.insert(0, name.to_owned());
            name.clone_into(&mut narrowed.collection);
        }
        Ok(narrowed)
    }

    /// The same caller, using only this collection.
    pub fn in_collection(&self, name: &str) -> Self {
        Self { collection: name.to_owned(), collections: Vec::new(), ..self.clone() }
    }

    /// The collections that the request is about.
    pub fn asked_of(&self) -> &[String] {
        if self.collections.is_empty() { std::slice::from_ref(&self.collection) } else { &self.collections }
    }

    /// Runs `work` in each collection. It fails with `NotFound` only if every collection does.
    pub fn in_each<T>(&self, mut work: impl FnMut(&Self) -> Result<T>) -> Result<Vec<T>> {
        let (mut done, mut missing) = (Vec::new(), None);
        for name in self.asked_of() {
            match work(&self.in_collection(name)) {
                Err(error) if error.kind == ErrorKind::NotFound => missing = Some(error),
                outcome => done.push(outcome?),
            }
        }
        missing.filter(|_| done.is_empty()).map_or(Ok(done), Err)
    }

    pub fn check_collection(&self, name: &str) -> Result<()> {
        check_collection_name(name)?;
        if self.may_use(name) {
            return Ok(());
        }
        let message = match self.allowed {
            Some(_) => format!("this token does not reach the collection {name:?}"),
            None => format!(
                "the collection {name:?} was made by --docs, and is not shared; ask an administrator to ingest its folder"
            ),
        };
        Err(Error::new(ErrorKind::Forbidden, message))
    }

    /// A collection that `--docs` made has none of the restrictions on its folder, and nobody chose to share it. So it
    /// is open only to administrators, unless a token names it or the server was started for it.
    pub fn may_use(&self, collection: &str) -> bool {
        if let Some(names) = &self.allowed {
            return names.iter().any(|name| name == collection);
        }
        let is_trial = collection.strip_prefix(TRIAL_PREFIX).and_then(digest::parse).is_some();
        !is_trial
            || matches!(self.clearance, Clearance::Everything)
            || self.served_collection.as_deref() == Some(collection)
    }

    /// Fails once the caller has left or the deadline has passed. Long work calls it between steps.
    pub fn check(&self) -> Result<()> {
        if self.cancellation.is_cancelled() {
            Err(cancelled())
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(timed_out())
        } else {
            Ok(())
        }
    }

    /// Awaits `work`, dropping it at the deadline or on cancellation.
    pub async fn bound<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        let deadline = async {
            match self.deadline {
                Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
                None => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            () = self.cancellation.cancelled() => Err(cancelled()),
            () = deadline => Err(timed_out()),
            output = work => Ok(output),
        }
    }

    /// [`Self::bound`] for synchronous code. Never call it on an async thread.
    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> Result<T> {
        net::runtime()?.block_on(self.bound(work))
    }

    /// Takes a lock that another thread may hold for long, unless the caller gives up first.
    pub fn lock<'a, T>(&self, mutex: &'a Mutex<T>) -> Result<MutexGuard<'a, T>> {
        loop {
            if let Some(guard) = mutex.try_lock_for(POLL_INTERVAL) {
                return Ok(guard);
            }
            self.check()?;
        }
    }

    /// Waits, unless the caller gives up first.
    pub fn sleep(&self, duration: Duration) -> Result<()> {
        self.block_on(async { tokio::time::sleep(duration).await })
    }
}

fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "cancelled")
}

fn timed_out() -> Error {
    Error::new(ErrorKind::Timeout, "the request ran out of time; try again")
}

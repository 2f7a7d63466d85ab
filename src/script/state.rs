//! What `ctx` keeps: values by owner and session, in memory, with lifetimes and size limits.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::OwnedMutexGuard;

use crate::config;
use crate::error::{Error, ErrorKind, Result};

/// Memory that an entry takes beside its text, its share of a session included.
const ENTRY_OVERHEAD: usize = 512;

pub struct State {
    limits: config::Scripts,
    table: Mutex<Table>,
}

#[derive(Default)]
struct Table {
    sessions: HashMap<SessionId, Session>,
    footprint: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum SessionId {
    Named {
        owner: String,
        name: String,
    },
    /// Belongs to one request, and goes with it.
    Anonymous(uuid::Uuid),
}

#[derive(Default)]
struct Session {
    lock: Arc<tokio::sync::Mutex<()>>,
    entries: HashMap<String, Entry>,
    bytes: usize,
}

struct Entry {
    json: String,
    /// `None` if it is too far off to be represented.
    expires: Option<Instant>,
}

/// Sole use of one session, so that a value read and then written back loses no update.
pub struct SessionGuard<'a> {
    state: &'a State,
    id: SessionId,
    guard: Option<OwnedMutexGuard<()>>,
}

impl State {
    pub fn new(limits: config::Scripts) -> Self {
        Self { limits, table: Mutex::default() }
    }

    /// Waits for the requests that came to this session earlier.
    pub async fn enter(&self, owner: &str, session: Option<&str>) -> SessionGuard<'_> {
        let id = match session {
            Some(name) => SessionId::Named { owner: owner.to_owned(), name: name.to_owned() },
            None => SessionId::Anonymous(uuid::Uuid::new_v4()),
        };
        let lock = self.table.lock().sessions.entry(id.clone()).or_default().lock.clone();
        SessionGuard { state: self, id, guard: Some(lock.lock_owned().await) }
    }

    /// Frees what has expired, whether or not its session ever returns.
    pub fn sweep(&self) {
        let now = Instant::now();
        let Table { sessions, footprint } = &mut *self.table.lock();
        sessions.retain(|_, session| {
            session.drop_expired(now, footprint);
            !session.is_unused()
        });
    }
}

impl SessionGuard<'_> {
    pub fn get(&self, key: &str) -> Result<Value> {
        let table = self.state.table.lock();
        match table.sessions.get(&self.id).and_then(|session| session.entries.get(key)) {
            Some(entry) if entry.is_live(Instant::now()) => Ok(serde_json::from_str(&entry.json)?),
            _ => Ok(Value::Null),
        }
    }

    /// Setting `null` deletes. A value that does not fit changes nothing.
    pub fn set(&self, key: &str, value: &Value, lifetime: Option<Duration>) -> Result<()> {
        let limits = &self.state.limits;
        let (json, now) = (value.to_string(), Instant::now());
        let Table { sessions, footprint } = &mut *self.state.table.lock();
        let session = sessions.entry(self.id.clone()).or_default();
        if value.is_null() {
            session.remove(key, footprint);
            return Ok(());
        }
        let size = key.len() + json.len();
        if session.bytes - session.size_of(key).unwrap_or(0) + size > limits.session_bytes {
            session.drop_expired(now, footprint);
        }
        let replaced = session.size_of(key);
        let needed = session.bytes - replaced.unwrap_or(0) + size;
        if needed > limits.session_bytes {
            let message = format!(
                "the session's state would take {needed} bytes, over its limit of {}; \
                 delete a key or raise scripts.session_bytes",
                limits.session_bytes
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let freed = replaced.map_or(0, |size| size + ENTRY_OVERHEAD);
        if *footprint - freed + size + ENTRY_OVERHEAD > limits.total_state_bytes {
            return Err(Error::unavailable(
                "the memory for session state is full; try again later or raise scripts.total_state_bytes",
            ));
        }
        session.remove(key, footprint);
        let expires = now.checked_add(lifetime.unwrap_or(Duration::from_secs(limits.state_seconds)));
        session.entries.insert(key.to_owned(), Entry { json, expires });
        session.bytes += size;
        *footprint += size + ENTRY_OVERHEAD;
        Ok(())
    }
}

impl Drop for SessionGuard<'_> {
    fn drop(&mut self) {
        self.guard = None;
        let Table { sessions, footprint } = &mut *self.state.table.lock();
        let is_anonymous = matches!(self.id, SessionId::Anonymous(_));
        if is_anonymous || sessions.get(&self.id).is_some_and(Session::is_unused) {
            *footprint -= sessions.remove(&self.id).map_or(0, |session| session.footprint());
        }
    }
}

impl Session {
    fn footprint(&self) -> usize {
        self.bytes + self.entries.len() * ENTRY_OVERHEAD
    }

    /// Empty, with no request in it or waiting for it.
    fn is_unused(&self) -> bool {
        self.entries.is_empty() && Arc::strong_count(&self.lock) == 1
    }

    fn size_of(&self, key: &str) -> Option<usize> {
        self.entries.get(key).map(|entry| key.len() + entry.json.len())
    }

    fn remove(&mut self, key: &str, footprint: &mut usize) {
        if let Some(size) = self.size_of(key) {
            self.entries.remove(key);
            self.bytes -= size;
            *footprint -= size + ENTRY_OVERHEAD;
        }
    }

    fn drop_expired(&mut self, now: Instant, footprint: &mut usize) {
        let before = self.footprint();
        for (key, entry) in self.entries.extract_if(|_, entry| !entry.is_live(now)) {
            self.bytes -= key.len() + entry.json.len();
        }
        *footprint -= before - self.footprint();
    }
}

impl Entry {
    fn is_live(&self, now: Instant) -> bool {
        self.expires.is_none_or(|expires| now < expires)
    }
}

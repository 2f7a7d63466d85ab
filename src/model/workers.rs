//! A pool of model sessions, each made when first needed, and the turns that answers take on the machine's cores.

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::error::Result;
use crate::system::parallel;

pub struct Workers<T> {
    create: Box<dyn Fn() -> Result<T> + Send + Sync>,
    state: Mutex<State<T>>,
    freed: Condvar,
}

struct State<T> {
    idle: Vec<T>,
    /// How many more may be borrowed.
    available: usize,
    /// Callers are served in the order of their tickets, so that an ingest cannot keep a question waiting.
    tickets: std::ops::Range<u64>,
    /// How many wait ahead of all tickets.
    urgent: usize,
}

/// Gives the place back even when the work panics.
struct Checkout<'a, T> {
    workers: &'a Workers<T>,
    worker: Option<T>,
}

impl<T> Drop for Checkout<'_, T> {
    fn drop(&mut self) {
        let mut state = self.workers.state.lock();
        state.idle.extend(self.worker.take());
        state.available += 1;
        self.workers.freed.notify_all();
    }
}

impl<T> Workers<T> {
    pub fn new(limit: usize, create: impl Fn() -> Result<T> + Send + Sync + 'static) -> Self {
        Self {
            create: Box::new(create),
            state: Mutex::new(State { idle: Vec::new(), available: limit, tickets: 0..0, urgent: 0 }),
            freed: Condvar::new(),
        }
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let mut state = self.state.lock();
        let ticket = state.tickets.end;
        state.tickets.end += 1;
        while state.available <= state.urgent || state.tickets.start != ticket {
            self.freed.wait(&mut state);
        }
        state.tickets.start += 1;
        self.check_out(state, work)
    }

    /// The same for a search, which takes the first worker that is free.
    pub fn urgently<R>(&self, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let mut state = self.state.lock();
        state.urgent += 1;
        self.freed.wait_while(&mut state, |state| state.available == 0);
        state.urgent -= 1;
        self.check_out(state, work)
    }

    fn check_out<R>(&self, mut state: MutexGuard<State<T>>, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        self.freed.notify_all();
        state.available -= 1;
        let idle = state.idle.pop();
        drop(state);
        let mut checkout = Checkout { workers: self, worker: None };
        work(checkout.worker.insert(idle.map_or_else(&self.create, Ok)?))
    }
}

/// The system shares a core among all threads that want it. If every answer ran its models at once, each on all threads,
/// a search would get a small part of one. So answers take turns, and a search, which takes none, meets one thread a core.
pub struct Cores {
    /// How many a model uses for one caller.
    pub threads: usize,
    turns: Workers<()>,
}

impl Cores {
    pub fn new(cores: usize, threads: usize) -> Self {
        Self { threads, turns: Workers::new((cores / threads).max(1), || Ok(())) }
    }

    /// First come, first served. Never nest it.
    pub fn in_turn<R>(&self, work: impl FnOnce() -> Result<R>) -> Result<R> {
        self.turns.with(|()| work())
    }

    pub fn each<R: Send>(&self, texts: &[&str], work: impl Fn(&str) -> Result<R> + Sync) -> Result<Vec<R>> {
        parallel::map(self.threads, texts.to_vec(), work).into_iter().collect()
    }
}

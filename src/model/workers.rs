//! A pool of single-threaded model sessions, each made when first needed.

use parking_lot::{Condvar, Mutex};

use crate::error::Result;

pub struct Workers<T> {
    create: Box<dyn Fn() -> Result<T> + Send + Sync>,
    state: Mutex<State<T>>,
    freed: Condvar,
}

struct State<T> {
    idle: Vec<T>,
    /// How many more may be borrowed.
    vacancies: usize,
    /// Callers are served in the order of their tickets, so that an ingest cannot keep a question waiting.
    tickets: std::ops::Range<u64>,
}

/// Gives the place back even when the work panics.
struct Loan<'a, T> {
    workers: &'a Workers<T>,
    worker: Option<T>,
}

impl<T> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        let mut state = self.workers.state.lock();
        state.idle.extend(self.worker.take());
        state.vacancies += 1;
        self.workers.freed.notify_all();
    }
}

impl<T> Workers<T> {
    pub fn new(limit: usize, create: impl Fn() -> Result<T> + Send + Sync + 'static) -> Self {
        Self {
            create: Box::new(create),
            state: Mutex::new(State { idle: Vec::new(), vacancies: limit, tickets: 0..0 }),
            freed: Condvar::new(),
        }
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let mut state = self.state.lock();
        let ticket = state.tickets.end;
        state.tickets.end += 1;
        while state.vacancies == 0 || state.tickets.start != ticket {
            self.freed.wait(&mut state);
        }
        state.tickets.start += 1;
        self.freed.notify_all();
        state.vacancies -= 1;
        let idle = state.idle.pop();
        drop(state);
        let mut loan = Loan { workers: self, worker: None };
        work(loan.worker.insert(idle.map_or_else(&self.create, Ok)?))
    }
}

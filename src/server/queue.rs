//! Queues in front of blocking work. Callers are served in the order in which they came.

use std::any::Any;
use std::collections::BTreeSet;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::deadline;
use super::error::{ApiError, ApiResult, Code};
use crate::config;
use crate::context::Context;
use crate::error::{Error, Result};

/// How long a request may hope for a place in a full queue. With no pause at all, clients that
/// retry at once would spend the processor on refusals.
const GRACE: Duration = Duration::from_millis(200);
/// How often one that waits looks at its place.
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Its types are erased, so that tokio's task code is compiled once and not for every route.
type Work = Box<dyn FnOnce(&Context) -> Result<Box<dyn Any + Send>> + Send>;

pub struct Queue {
    places: Arc<Semaphore>,
    workers: Arc<Semaphore>,
    capacity: usize,
    /// The tickets of those that wait for a worker.
    waiting: Mutex<BTreeSet<u64>>,
    longest_wait: Duration,
    request_timeout: Duration,
    stopping: CancellationToken,
}

/// The right to run one piece of blocking work now.
pub struct Worker {
    _permits: [OwnedSemaphorePermit; 2],
    timeout: Duration,
}

/// Leaves the queue when it is dropped, as it is when its client hangs up.
struct Ticket<'a>(&'a Queue, u64);

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.0.waiting.lock().remove(&self.1);
    }
}

impl Queue {
    /// Once `stopping` is cancelled, nobody waits.
    pub fn new(settings: &config::Server, request_timeout: Duration, stopping: &CancellationToken) -> Self {
        let capacity = settings.workers + settings.max_queue;
        Self {
            places: Arc::new(Semaphore::new(capacity)),
            workers: Arc::new(Semaphore::new(settings.workers)),
            capacity,
            waiting: Mutex::default(),
            longest_wait: Duration::from_secs(settings.max_wait_seconds),
            request_timeout,
            stopping: stopping.clone(),
        }
    }

    /// Requests that are working or waiting.
    pub fn occupied(&self) -> usize {
        self.capacity - self.places.available_permits()
    }

    pub async fn worker(&self) -> ApiResult<Worker> {
        self.worker_telling(|_| ()).await
    }

    /// If there is a wait, `tell` learns each new place in the queue. 1 is next, and 0 says that the wait is over.
    pub async fn worker_telling(&self, mut tell: impl FnMut(usize)) -> ApiResult<Worker> {
        let place = timeout(GRACE, self.places.clone().acquire_owned()).await.ok().and_then(Result::ok);
        let place = place.ok_or_else(|| busy("its queue is full (server.max_queue)"))?;
        let worker = match self.workers.clone().try_acquire_owned() {
            Ok(worker) => worker,
            Err(_) => deadline::paused(self.wait(&mut tell)).await.inspect(|_| tell(0))?,
        };
        Ok(Worker { _permits: [place, worker], timeout: self.request_timeout })
    }

    async fn wait(&self, tell: &mut impl FnMut(usize)) -> ApiResult<OwnedSemaphorePermit> {
        let (ticket, mut told) = (self.ticket(), 0);
        let mut worker = pin!(timeout(self.longest_wait, self.workers.clone().acquire_owned()));
        let mut looks = tokio::time::interval(LOOK_EVERY);
        loop {
            tokio::select! {
                biased;
                worker = &mut worker => {
                    let seconds = self.longest_wait.as_secs();
                    let too_long = || busy(&format!("no worker came free in {seconds} s (server.max_wait_seconds)"));
                    return worker.ok().and_then(Result::ok).ok_or_else(too_long);
                }
                () = self.stopping.cancelled() => {
                    return Err(ApiError::new(Code::Unavailable, "the server is stopping; try again shortly"));
                }
                _ = looks.tick() => {
                    let place = self.waiting.lock().range(..=ticket.1).count();
                    if std::mem::replace(&mut told, place) != place {
                        tell(place);
                    }
                }
            }
        }
    }

    fn ticket(&self) -> Ticket<'_> {
        let mut waiting = self.waiting.lock();
        let number = waiting.last().map_or(0, |last| last + 1);
        waiting.insert(number);
        Ticket(self, number)
    }
}

fn busy(why: &str) -> ApiError {
    ApiError::new(Code::Overloaded, format!("the server is busy, and {why}; try again shortly"))
}

impl Worker {
    /// Runs `work` off the async threads. Dropping the future tells the work to stop, and the
    /// worker stays taken until it has.
    pub async fn run(self, context: &Context, work: Work) -> ApiResult<Box<dyn Any + Send>> {
        // The wait for this worker has taken nothing from the time for the work.
        let context = &Context { deadline: context.deadline.map(|_| Instant::now() + self.timeout), ..context.clone() };
        let own = Context { cancellation: context.cancellation.child_token(), ..context.clone() };
        let _stop_on_drop = own.cancellation.clone().drop_guard();
        let span = tracing::Span::current();
        let task = tokio::task::spawn_blocking(move || {
            let _worker = self;
            span.in_scope(|| own.check().and_then(|()| work(&own)))
        });
        Ok(context.bound(task).await?.map_err(Error::internal)??)
    }
}

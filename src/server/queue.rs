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

/// How long a request waits for room in a full queue. Without this pause, clients that retry at once would keep the
/// processor busy with refusals.
const FULL_QUEUE_WAIT: Duration = Duration::from_millis(200);
/// How often a waiting request checks its position in the queue.
const POSITION_INTERVAL: Duration = Duration::from_millis(500);

/// Its types are erased, so that tokio's task code is compiled once and not for every route.
type Work = Box<dyn FnOnce(&Context) -> Result<Box<dyn Any + Send>> + Send>;

pub struct Queue {
    places: Arc<Semaphore>,
    workers: Arc<Semaphore>,
    capacity: usize,
    /// The tickets of those that wait for a worker.
    waiting: Mutex<BTreeSet<u64>>,
    max_wait: Duration,
    request_timeout: Duration,
    stopping: CancellationToken,
}

/// The right to run one piece of blocking work now.
pub struct Worker {
    _permits: [OwnedSemaphorePermit; 2],
    timeout: Duration,
}

/// A position in the queue. It is dropped when its client disconnects.
struct Ticket<'a>(&'a Queue, u64);

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.0.waiting.lock().remove(&self.1);
    }
}

impl Queue {
    /// Once `stopping` is cancelled, waiting requests are refused.
    pub fn new(settings: &config::Server, request_timeout: Duration, stopping: &CancellationToken) -> Self {
        let capacity = settings.workers + settings.max_queue;
        Self {
            places: Arc::new(Semaphore::new(capacity)),
            workers: Arc::new(Semaphore::new(settings.workers)),
            capacity,
            waiting: Mutex::default(),
            max_wait: Duration::from_secs(settings.max_wait_seconds),
            request_timeout,
            stopping: stopping.clone(),
        }
    }

    /// The number of requests that are running or waiting.
    pub fn occupied(&self) -> usize {
        self.capacity - self.places.available_permits()
    }

    pub async fn worker(&self) -> ApiResult<Worker> {
        self.worker_with_position(|_| ()).await
    }

    /// Waits for a worker, and reports each new position in the queue. 1 is next, and 0 means that the wait is over.
    pub async fn worker_with_position(&self, mut on_position: impl FnMut(usize)) -> ApiResult<Worker> {
        let place = timeout(FULL_QUEUE_WAIT, self.places.clone().acquire_owned()).await.ok().and_then(Result::ok);
        let place = place.ok_or_else(|| busy("its queue is full (server.max_queue)"))?;
        let worker = match self.workers.clone().try_acquire_owned() {
            Ok(worker) => worker,
            Err(_) => deadline::paused(self.wait(&mut on_position)).await.inspect(|_| on_position(0))?,
        };
        Ok(Worker { _permits: [place, worker], timeout: self.request_timeout })
    }

    async fn wait(&self, on_position: &mut impl FnMut(usize)) -> ApiResult<OwnedSemaphorePermit> {
        let (ticket, mut reported) = (self.ticket(), 0);
        let mut worker = pin!(timeout(self.max_wait, self.workers.clone().acquire_owned()));
        let mut ticks = tokio::time::interval(POSITION_INTERVAL);
        loop {
            tokio::select! {
                biased;
                worker = &mut worker => {
                    let seconds = self.max_wait.as_secs();
                    let too_long = || busy(&format!("no worker came free in {seconds} s (server.max_wait_seconds)"));
                    return worker.ok().and_then(Result::ok).ok_or_else(too_long);
                }
                () = self.stopping.cancelled() => {
                    return Err(ApiError::new(Code::Unavailable, "the server is stopping; try again shortly"));
                }
                _ = ticks.tick() => {
                    let place = self.waiting.lock().range(..=ticket.1).count();
                    if std::mem::replace(&mut reported, place) != place {
                        on_position(place);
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
        // The time limit starts again, so that the wait for this worker does not count against the work.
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

//! Bounded queues in front of blocking work.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;

use super::error::{ApiError, ApiResult, Code};
use crate::config;
use crate::context::Context;
use crate::error::{Error, Result};

/// How long a request may hope for a place in a full queue. With no pause at all, clients that
/// retry at once would spend the processor on refusals.
const GRACE: Duration = Duration::from_millis(200);

pub struct Queue {
    places: Arc<Semaphore>,
    workers: Arc<Semaphore>,
    capacity: usize,
    patience: Duration,
}

/// The right to run one piece of blocking work now.
pub struct Worker {
    _permits: [OwnedSemaphorePermit; 2],
}

impl Queue {
    pub fn new(settings: &config::Server, request_timeout: Duration) -> Self {
        let capacity = settings.workers + settings.max_queue;
        Self {
            places: Arc::new(Semaphore::new(capacity)),
            workers: Arc::new(Semaphore::new(settings.workers)),
            capacity,
            // Work that starts later than this might be thrown away at its deadline.
            patience: request_timeout / 2,
        }
    }

    /// Requests that are working or waiting.
    pub fn occupied(&self) -> usize {
        self.capacity - self.places.available_permits()
    }

    pub async fn worker(&self) -> ApiResult<Worker> {
        let place = acquire(&self.places, GRACE).await?;
        Ok(Worker { _permits: [place, acquire(&self.workers, self.patience).await?] })
    }
}

async fn acquire(semaphore: &Arc<Semaphore>, patience: Duration) -> ApiResult<OwnedSemaphorePermit> {
    let permit = timeout(patience, semaphore.clone().acquire_owned()).await;
    permit
        .ok()
        .and_then(Result::ok)
        .ok_or_else(|| ApiError::new(Code::Overloaded, "the server is busy; try again shortly"))
}

impl Worker {
    /// Runs `work` off the async threads. Dropping the future tells the work to stop, and the
    /// worker stays taken until it has.
    pub async fn run<T: Send + 'static>(
        self,
        context: &Context,
        work: impl FnOnce(&Context) -> Result<T> + Send + 'static,
    ) -> ApiResult<T> {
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

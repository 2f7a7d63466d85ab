//! A request's time limit, whose clock stops while the request waits in a queue.

use std::pin::pin;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep};

tokio::task_local! {
    static IS_WAITING: watch::Sender<bool>;
}

/// Returns `None` if `request` takes longer than `limit`, not counting its time in queues.
pub async fn within<T>(mut limit: Duration, request: impl Future<Output = T>) -> Option<T> {
    let (sender, mut is_waiting) = watch::channel(false);
    let mut request = pin!(IS_WAITING.scope(sender, request));
    loop {
        let (since, runs) = (Instant::now(), !*is_waiting.borrow_and_update());
        tokio::select! {
            biased;
            response = &mut request => return Some(response),
            Ok(()) = is_waiting.changed() => {}
            () = sleep(limit), if runs => return None,
        }
        if runs {
            limit = limit.saturating_sub(since.elapsed());
        }
    }
}

pub async fn paused<T>(wait: impl Future<Output = T>) -> T {
    // A stream's task runs outside `within`, so there may be no clock to stop.
    let set = |is_waiting| _ = IS_WAITING.try_with(|sender| sender.send(is_waiting));
    set(true);
    let outcome = wait.await;
    set(false);
    outcome
}

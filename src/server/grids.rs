//! Computes the cells of the running grids in the background, taking one cell from each grid in turn.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::error::ApiError;
use super::state::Server;
use crate::context::{Context, POLL_INTERVAL};
use crate::error::{Error, Result};
use crate::grid::{Grids, Saved, Task};

const MAX_RUNNING: usize = 10;
/// A cell waits at most this long for running questions and searches, so that a grid makes progress on a busy server.
const MAX_YIELD: Duration = Duration::from_secs(10);
const IDLE: Duration = Duration::from_millis(250);

struct Job {
    saved: Arc<Saved>,
    /// The context of the caller who started the grid. It limits which documents are read.
    context: Context,
    tasks: VecDeque<Task>,
}

#[derive(Default)]
pub struct GridRunner {
    /// The first job runs next.
    jobs: Mutex<VecDeque<Job>>,
    started: Condvar,
}

impl GridRunner {
    /// Starts a grid, and replaces any earlier run of it.
    pub fn start(&self, grids: &Grids, context: &Context, saved: &Saved, again: bool) -> Result<()> {
        let is_other = |job: &&Job| job.context.owner == context.owner && job.saved.id != saved.id;
        if self.jobs.lock().iter().filter(is_other).count() >= MAX_RUNNING {
            return Err(Error::conflict(format!("{MAX_RUNNING} of your grids are running; stop one, or wait")));
        }
        let tasks = grids.start(context, saved, again)?;
        let mut jobs = self.jobs.lock();
        jobs.retain(|job| job.saved.id != saved.id);
        grids.mark(saved, !tasks.is_empty(), None)?;
        jobs.extend((!tasks.is_empty()).then(|| Job { saved: saved.clone().into(), context: context.clone(), tasks }));
        self.started.notify_one();
        Ok(())
    }

    /// Resumes a grid that was running when an earlier server stopped. This waits for a request from its owner, since
    /// only that says which documents it may read.
    pub fn resume(&self, grids: &Grids, context: &Context, id: &str) -> Result<Saved> {
        let (saved, is_queued) = {
            let jobs = self.jobs.lock();
            (grids.get(context, id)?, jobs.iter().any(|job| job.saved.id == id))
        };
        if saved.is_running && !is_queued {
            self.start(grids, context, &saved, false)
                .or_else(|error| grids.mark(&saved, false, Some(&public_message(error))))?;
            return grids.get(context, id);
        }
        Ok(saved)
    }

    pub fn stop(&self, grids: &Grids, saved: &Saved) -> Result<()> {
        let mut jobs = self.jobs.lock();
        jobs.retain(|job| job.saved.id != saved.id);
        grids.mark(saved, false, None)
    }

    /// Computes cells until `context`, which is the operator's, is cancelled.
    pub fn work(&self, server: &Server, context: &Context) {
        let grids = &server.app.grids;
        let own = grids.list(context).unwrap_or_default();
        own.iter().filter(|it| it.is_running).for_each(|it| drop(self.resume(grids, context, &it.id)));
        while context.check().is_ok() {
            let since = Instant::now();
            let is_busy = || {
                [&server.questions, &server.searches, &server.tools].iter().any(|it| it.occupied() > 0)
                    && since.elapsed() < MAX_YIELD
            };
            while is_busy() && context.sleep(POLL_INTERVAL).is_ok() {}
            let Some((saved, caller, task)) = self.next() else { continue };
            let caller = Context { deadline: None, cancellation: context.cancellation.clone(), ..caller };
            let outcome = grids.work(&caller, &saved, task);
            if context.check().is_ok()
                && let Err(error) = self.finish(grids, &saved, outcome.err())
            {
                tracing::warn!("cannot record that a grid has ended: {error}");
            }
        }
    }

    fn next(&self) -> Option<(Arc<Saved>, Context, Task)> {
        let mut jobs = self.jobs.lock();
        if jobs.is_empty() {
            self.started.wait_for(&mut jobs, IDLE);
            return None;
        }
        jobs.rotate_left(1);
        let job = jobs.back_mut()?;
        Some((job.saved.clone(), job.context.clone(), job.tasks.pop_front()?))
    }

    /// Ends the run if the cell was its last one or failed. A run that has been stopped or restarted meanwhile is left
    /// alone.
    fn finish(&self, grids: &Grids, saved: &Arc<Saved>, failure: Option<Error>) -> Result<()> {
        let mut jobs = self.jobs.lock();
        let has_ended = |job: &Job| Arc::ptr_eq(&job.saved, saved) && (job.tasks.is_empty() || failure.is_some());
        let Some(at) = jobs.iter().position(has_ended) else { return Ok(()) };
        jobs.remove(at);
        grids.mark(saved, false, failure.map(public_message).as_deref())
    }
}

/// The error's message as an HTTP client would get it, without the paths of the server's files.
fn public_message(error: Error) -> String {
    ApiError::from(error).message
}

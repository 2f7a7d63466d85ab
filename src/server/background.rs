//! The server's background jobs, each of which has its own thread.

use std::sync::atomic::Ordering;
use std::thread::JoinHandle;
use std::time::Duration;

use super::state::Server;
use crate::context::Context;
use crate::error::{Error, Result};

const REMINDER_POLL: Duration = Duration::from_secs(1);
const ERASURE_POLL: Duration = Duration::from_millis(250);
const ERASURE_RETRY: Duration = Duration::from_secs(60);
const WARM_UP_RETRY: Duration = Duration::from_secs(10);

type Job = fn(&Server, &Context);

/// Every thread ends soon after `context` is cancelled.
pub fn start(server: &Server, context: &Context, watch: bool) -> Result<Vec<JoinHandle<()>>> {
    let mut jobs: Vec<Job> =
        vec![warm_up, deliver_reminders, finish_erasing, |server, context| server.uploads.work(context)];
    jobs.push(|server, context| server.grids.work(server, context));
    if watch {
        jobs.push(watch_sources);
    }
    jobs.into_iter()
        .map(|job| {
            let (server, context) = (server.clone(), context.clone());
            (std::thread::Builder::new().spawn(move || job(&server, &context)))
                .map_err(|error| Error::internal(format!("cannot start threads: {error}")))
        })
        .collect()
}

fn warm_up(server: &Server, context: &Context) {
    let mut reported = None;
    while let Err(error) = server.app.warm_up(context) {
        if !error.is_interruption() && reported.as_ref() != Some(&error.message) {
            tracing::warn!("not ready: {error}");
            reported = Some(error.message);
        }
        if context.sleep(WARM_UP_RETRY).is_err() {
            return;
        }
    }
    server.warm.store(true, Ordering::Relaxed);
    tracing::info!("ready");
}

fn deliver_reminders(server: &Server, context: &Context) {
    let reminders = &server.app.reminders;
    loop {
        match reminders.claim_due(None) {
            Ok(due) => {
                for reminder in &due {
                    // The text of another user's reminder is private, so it stays out of the log.
                    let text = (reminder.owner == context.owner).then(|| reminder.announce());
                    tracing::info!(reminder = reminder.id, text, "a reminder fell due");
                }
                reminders.post(&due);
            }
            Err(error) => tracing::warn!("cannot deliver reminders: {error}"),
        }
        if context.sleep(REMINDER_POLL).is_err() {
            return;
        }
    }
}

fn finish_erasing(server: &Server, context: &Context) {
    loop {
        let failure = server.app.ingester.finish_erasing(context).err().filter(|error| !error.is_interruption());
        failure.iter().for_each(|error| tracing::warn!("an erasure is not finished: {error}"));
        if context.sleep(if failure.is_some() { ERASURE_RETRY } else { ERASURE_POLL }).is_err() {
            return;
        }
    }
}

fn watch_sources(server: &Server, context: &Context) {
    let watched = server.app.ingester.watch(context, || Ok(Default::default()), &|synced, told| match synced {
        Ok(report) => {
            tracing::info!(added = report.added, updated = report.updated, removed = report.removed, "synced");
            for problem in report.failed.iter().filter(|problem| !told.contains(problem)) {
                tracing::warn!(path = problem.path, reason = problem.reason, "a file was not read");
            }
        }
        Err(error) if error.is_interruption() => {}
        Err(error) => tracing::warn!("cannot sync: {error}"),
    });
    if let Some(error) = watched.err().filter(|error| !error.is_interruption()) {
        tracing::error!("stopped watching: {error}");
    }
}

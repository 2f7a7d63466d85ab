//! Follows the sources. A change goes to the queue for small files, and each queue hands on what it leaves undone.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::changes::{Changes, Folders};
use super::{Ingester, Queue, Report, Request, sources};
use crate::context::{Context, POLL_INTERVAL};
use crate::document::Problem;
use crate::error::Result;
use crate::store;

/// How often the list of sources is read again; another process may add one, and a drive may return.
const SOURCES_INTERVAL: Duration = Duration::from_secs(1);
/// Everything is rescanned this often, because network drives send no events.
const RESCAN_INTERVAL: Duration = Duration::from_secs(30);

/// Called for each sync that has something new to report, with the problems that were already reported.
type OnSync<'a> = &'a (dyn Fn(Result<Report>, &[Problem]) + Sync);

struct Watch<'a> {
    ingester: &'a Ingester,
    context: &'a Context,
    on_sync: OnSync<'a>,
    reported: Mutex<Reported>,
    to_read: Mutex<BTreeSet<PathBuf>>,
    wants_full: AtomicBool,
}

#[derive(Default)]
struct Reported {
    problems: Vec<Problem>,
    error: Option<String>,
}

impl Ingester {
    /// Syncs every known source after each change, until the context ends. Changes are followed
    /// while `first` runs, which gives the last report that the user saw.
    pub fn watch(&self, context: &Context, first: impl FnOnce() -> Result<Report>, on_sync: OnSync) -> Result<()> {
        self.collections.check_writable(context)?;
        let context = &Context { cancellation: context.cancellation.child_token(), ..context.clone() };
        let (reported, to_read, wants_full) = (Mutex::default(), Mutex::default(), AtomicBool::new(true));
        let watch = Watch { ingester: self, context, on_sync, reported, to_read, wants_full };
        std::thread::scope(|scope| {
            let _ends_the_threads = context.cancellation.drop_guard_ref();
            scope.spawn(|| watch.follow_changes());
            scope.spawn(|| watch.read_large_files());
            let report = first()?;
            watch.reported.lock().problems.extend(problems(&report));
            scope.spawn(|| watch.fetch_when_due());
            watch.sync_all_when_due();
            Ok(())
        })
    }
}

impl Watch<'_> {
    fn follow_changes(&self) {
        let (mut watched, mut changes, mut listed) = (Folders::new(), None, None::<Instant>);
        while self.context.sleep(POLL_INTERVAL).is_ok() {
            if listed.is_none_or(|at| at.elapsed() > SOURCES_INTERVAL) {
                listed = Some(Instant::now());
                if let Some(folders) = self.folders().ok().filter(|folders| *folders != watched) {
                    (changes, watched) = (self.listen(&folders), folders);
                    // A full sync picks up what changed before the watching began.
                    self.wants_full.store(true, Ordering::Relaxed);
                }
            }
            if let Some(paths) = changes.as_ref().map(Changes::take_settled).filter(|paths| !paths.is_empty()) {
                self.sync(Queue::Small, paths);
            }
        }
    }

    fn read_large_files(&self) {
        while self.context.sleep(POLL_INTERVAL).is_ok() {
            let paths = std::mem::take(&mut *self.to_read.lock());
            if !paths.is_empty() {
                self.sync(Queue::Large, paths);
            }
        }
    }

    fn sync_all_when_due(&self) {
        let mut last = Instant::now();
        while self.context.sleep(POLL_INTERVAL).is_ok() {
            if self.wants_full.swap(false, Ordering::Relaxed) || last.elapsed() > RESCAN_INTERVAL {
                self.sync(Queue::Full, BTreeSet::new());
                last = Instant::now();
            }
        }
    }

    fn fetch_when_due(&self) {
        let (Self { ingester, context, .. }, mut pause) = (self, SOURCES_INTERVAL);
        while context.sleep(pause).is_ok() {
            let fetched = ingester.fetch_mirrors(context, |mirror| mirror.is_due(ingester.clock.timestamp()), &|_| ());
            self.wants_full.fetch_or(matches!(fetched, Ok(true)), Ordering::Relaxed);
            pause = if fetched.is_ok() { SOURCES_INTERVAL } else { RESCAN_INTERVAL };
            if let Some(error) = fetched.err().filter(|error| !error.is_interruption()) {
                tracing::warn!("cannot fetch: {error}");
            }
        }
    }

    fn sync(&self, queue: Queue, within: BTreeSet<PathBuf>) {
        if self.sources().is_ok_and(|known| known.is_empty()) {
            return;
        }
        let request = Request { within, queue, ..Request::default() };
        let outcome = self.ingester.sync(self.context, &request, &|_| ());
        match outcome.as_ref().map(|report| report.left_for) {
            Ok(Some(Queue::Large)) => self.to_read.lock().extend(request.within),
            Ok(Some(_)) => self.wants_full.store(true, Ordering::Relaxed),
            Err(error) if error.is_interruption() => return,
            _ => {}
        }
        let mut reported = self.reported.lock();
        let found = outcome.as_ref().map(problems).unwrap_or_default();
        let error = outcome.as_ref().err().map(ToString::to_string);
        let known: HashSet<_> = reported.problems.iter().map(|it| (&it.path, &it.reason)).collect();
        let unreported: Vec<_> = found.iter().filter(|it| !known.contains(&(&it.path, &it.reason))).cloned().collect();
        let (is_full, has_changed) = (queue == Queue::Full, outcome.as_ref().is_ok_and(Report::changed_anything));
        // Only a sync of everything can tell that a fault has passed.
        let knows_of_errors = is_full || error.is_some();
        if has_changed || !unreported.is_empty() || (knows_of_errors && error != reported.error) {
            (self.on_sync)(outcome, &reported.problems);
        }
        if is_full && error.is_none() {
            reported.problems = found
        } else {
            reported.problems.extend(unreported)
        }
        if knows_of_errors {
            reported.error = error;
        }
    }

    fn sources(&self) -> Result<Vec<store::sources::Source>> {
        self.ingester.store.read(|db| store::sources::all(db, &self.context.collection))
    }

    fn folders(&self) -> Result<Folders> {
        let data_dir = self.ingester.store.folder();
        let is_watched = |it: &store::sources::Source| !it.origin.starts_with(data_dir) && !sources::is_missing(it);
        // A save may replace a file, so its folder is what is watched.
        let folder = |source: store::sources::Source| match source.origin.parent() {
            Some(parent) if !source.is_folder => (parent.to_owned(), false),
            _ => (source.origin, true),
        };
        let all: Folders = self.sources()?.into_iter().filter(is_watched).map(folder).collect();
        let is_inside = |(folder, is_deep): &(PathBuf, bool)| {
            folder.ancestors().skip(usize::from(*is_deep)).any(|outer| all.contains(&(outer.to_owned(), true)))
        };
        Ok(all.iter().filter(|folder| !is_inside(folder)).cloned().collect())
    }

    fn listen(&self, folders: &Folders) -> Option<Changes> {
        let listening = Changes::listen(folders, self.ingester.store.folder().to_owned());
        let seconds = RESCAN_INTERVAL.as_secs();
        listening
            .inspect_err(|error| tracing::warn!("cannot watch for changes ({error}); looking every {seconds} seconds"))
            .ok()
    }
}

fn problems(report: &Report) -> Vec<Problem> {
    [&report.skipped, &report.failed, &report.warnings].into_iter().flatten().cloned().collect()
}

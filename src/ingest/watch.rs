//! Follows the sources. An event is only a cue to look; the sync finds out what changed.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{Ingester, Report, Request, sources};
use crate::context::{Context, PATIENCE};
use crate::document::Problem;
use crate::error::Result;
use crate::real_path;
use crate::store;

/// An editor's save is several events. They have ended once it is this quiet.
const QUIET: Duration = Duration::from_millis(200);
/// A file that is written without pause must not hold back the others for longer.
const LONGEST_BURST: Duration = Duration::from_secs(2);
/// How often the list of sources is read again; another process may add one, and a drive may return.
const SOURCES_INTERVAL: Duration = Duration::from_secs(1);
/// Network drives send no events.
const RESCAN_INTERVAL: Duration = Duration::from_secs(30);

/// The folders to watch, each with whether to watch below it.
type Folders = Vec<(PathBuf, bool)>;

impl Ingester {
    /// Syncs every known source now and after each change, until the context ends. `on_sync`
    /// hears of each sync that has something to add to `said`, the last report that the user saw,
    /// along with the problems that have been told already.
    pub fn watch(&self, context: &Context, said: Report, on_sync: &dyn Fn(Result<Report>, &[Problem])) -> Result<()> {
        self.collections.check_writable(context)?;
        let (beside, was_fetched) =
            (Context { cancellation: context.cancellation.child_token(), ..context.clone() }, AtomicBool::new(false));
        std::thread::scope(|scope| {
            // On a thread of their own, so that no saved file waits for a crawl.
            scope.spawn(|| self.fetch_when_due(&beside, &was_fetched));
            let _ends_it = beside.cancellation.drop_guard_ref();
            self.follow(context, said, on_sync, &was_fetched)
        })
    }

    fn fetch_when_due(&self, context: &Context, was_fetched: &AtomicBool) {
        let mut pause = SOURCES_INTERVAL;
        while context.sleep(pause).is_ok() {
            let fetched = self.fetch_mirrors(context, |mirror| mirror.is_due(self.clock.timestamp()), &|_| ());
            was_fetched.fetch_or(matches!(fetched, Ok(true)), Ordering::Relaxed);
            pause = if fetched.is_ok() { SOURCES_INTERVAL } else { RESCAN_INTERVAL };
            if let Some(error) = fetched.err().filter(|error| !error.is_interruption()) {
                tracing::warn!("cannot fetch: {error}");
            }
        }
    }

    fn follow(
        &self,
        context: &Context,
        said: Report,
        on_sync: &dyn Fn(Result<Report>, &[Problem]),
        was_fetched: &AtomicBool,
    ) -> Result<()> {
        let problems = |report: Report| [report.skipped, report.failed, report.warnings].concat();
        let mut last_said = Ok(problems(said));
        loop {
            let folders = self.folders(context)?;
            // Watching starts before the sync, so that no change falls between them.
            let (_watcher, cues) = self.listen(&folders);
            if !self.store.read(|db| store::sources::all(db, &context.collection))?.is_empty() {
                let outcome = self.sync(context, &Request::default(), &|_| ());
                context.check()?;
                let said = outcome.clone().map(problems).map_err(|it| it.message);
                if said != last_said || outcome.as_ref().is_ok_and(Report::changed_anything) {
                    on_sync(outcome, last_said.as_deref().unwrap_or_default());
                }
                last_said = said;
            }
            self.await_change(context, &cues, &folders, was_fetched)?;
        }
    }

    fn folders(&self, context: &Context) -> Result<Folders> {
        let known = self.store.read(|db| store::sources::all(db, &context.collection))?;
        let present = known.into_iter().filter(|source| !sources::is_missing(source));
        // A save may replace a file, so its folder is what is watched.
        let folder = |source: store::sources::Source| match source.origin.parent() {
            Some(parent) if !source.is_folder => (parent.to_owned(), false),
            _ => (source.origin, true),
        };
        Ok(present.map(folder).collect())
    }

    fn listen(&self, folders: &Folders) -> (Option<RecommendedWatcher>, Receiver<()>) {
        let (sender, cues) = mpsc::sync_channel(1);
        let data_dir = real_path::locate(&self.settings.data_dir);
        let on_event = move |event: notify::Result<notify::Event>| {
            let is_own = |event: &notify::Event| {
                event.kind.is_access()
                    || (!event.paths.is_empty() && event.paths.iter().all(|path| path.starts_with(&data_dir)))
            };
            if !event.is_ok_and(|event| is_own(&event)) {
                let _ = sender.try_send(());
            }
        };
        let start = || {
            let mut watcher = notify::recommended_watcher(on_event)?;
            for (folder, is_deep) in folders {
                watcher.watch(folder, if *is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })?;
            }
            Ok(watcher)
        };
        let watcher = start().inspect_err(|error: &notify::Error| {
            tracing::warn!("cannot watch for changes ({error}); looking every {} seconds", RESCAN_INTERVAL.as_secs());
        });
        (watcher.ok(), cues)
    }

    fn await_change(
        &self,
        context: &Context,
        cues: &Receiver<()>,
        folders: &Folders,
        was_fetched: &AtomicBool,
    ) -> Result<()> {
        let (started, mut listed) = (Instant::now(), Instant::now());
        while cues.try_recv().is_err()
            && !was_fetched.swap(false, Ordering::Relaxed)
            && started.elapsed() < RESCAN_INTERVAL
        {
            context.sleep(PATIENCE)?;
            if listed.elapsed() > SOURCES_INTERVAL {
                listed = Instant::now();
                if self.folders(context)? != *folders {
                    break;
                }
            }
        }
        let burst = Instant::now();
        while cues.recv_timeout(QUIET).is_ok() && burst.elapsed() < LONGEST_BURST {}
        context.check()
    }
}

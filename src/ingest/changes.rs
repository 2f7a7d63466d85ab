//! Watches folders for changes to files, and reports each path once its events have stopped.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use super::ignored::IGNORE_FILES;

/// An editor's save causes several events. They count as finished after this long without one.
const QUIET: Duration = Duration::from_millis(200);
/// A file that is written continuously is reported this often.
const MAX_BURST: Duration = Duration::from_secs(2);

/// The folders to watch, each with whether to watch it recursively.
pub type Folders = BTreeSet<(PathBuf, bool)>;

pub struct Changes {
    /// The time of each path's first and last event.
    events: Arc<Mutex<HashMap<PathBuf, [Instant; 2]>>>,
    _watcher: RecommendedWatcher,
}

impl Changes {
    /// Events in `data_dir` are ignored, since kb causes them itself.
    pub fn listen(folders: &Folders, data_dir: PathBuf) -> notify::Result<Self> {
        let events = Arc::<Mutex<HashMap<_, [Instant; 2]>>>::default();
        let (shared_events, all): (_, Vec<_>) =
            (events.clone(), folders.iter().map(|(folder, _)| folder.clone()).collect());
        let on_event = move |event: notify::Result<notify::Event>| {
            let paths = match &event {
                Ok(event) if event.kind.is_access() => return,
                Ok(event) if !event.need_rescan() => &event.paths,
                _ => &all,
            };
            let now = Instant::now();
            for path in paths.iter().filter(|path| !path.starts_with(&data_dir)) {
                shared_events.lock().entry(touched_by(path).to_owned()).or_insert([now; 2])[1] = now;
            }
        };
        let mut watcher = RecommendedWatcher::new(on_event, notify::Config::default().with_follow_symlinks(false))?;
        for (folder, is_deep) in folders {
            watcher.watch(folder, if *is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })?;
        }
        Ok(Self { events, _watcher: watcher })
    }

    pub fn take_settled(&self) -> BTreeSet<PathBuf> {
        let mut events = self.events.lock();
        // A move touches several paths. They are reported together, so that the file's vectors are kept.
        let is_calm = events.values().all(|[_, last]| last.elapsed() > QUIET);
        let has_waited = events.values().any(|[_, last]| last.elapsed() > 2 * QUIET);
        let is_due = |_: &PathBuf, [first, last]: &mut [Instant; 2]| {
            is_calm || (has_waited && last.elapsed() > QUIET) || first.elapsed() > MAX_BURST
        };
        events.extract_if(is_due).map(|(path, _)| path).collect()
    }
}

/// A change to an ignore file affects its whole folder.
fn touched_by(path: &Path) -> &Path {
    path.parent().filter(|_| IGNORE_FILES.iter().any(|name| path.ends_with(name))).unwrap_or(path)
}

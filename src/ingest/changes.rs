//! Hears of changes to the files in some folders, and tells each path once it has come to rest.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use super::ignored::IGNORE_FILES;

/// An editor's save is several events. They have ended once it is this quiet.
const QUIET: Duration = Duration::from_millis(200);
/// A file that is written without pause is told of this often.
const LONGEST_BURST: Duration = Duration::from_secs(2);

/// Each with whether to watch below it.
pub type Folders = BTreeSet<(PathBuf, bool)>;

pub struct Changes {
    /// The time of each path's first and last event.
    heard: Arc<Mutex<HashMap<PathBuf, [Instant; 2]>>>,
    _watcher: RecommendedWatcher,
}

impl Changes {
    /// What happens in `data_dir` is kb's own doing.
    pub fn listen(folders: &Folders, data_dir: PathBuf) -> notify::Result<Self> {
        let heard = Arc::<Mutex<HashMap<_, [Instant; 2]>>>::default();
        let (hearing, all): (_, Vec<_>) = (heard.clone(), folders.iter().map(|(folder, _)| folder.clone()).collect());
        let on_event = move |event: notify::Result<notify::Event>| {
            let paths = match &event {
                Ok(event) if event.kind.is_access() => return,
                Ok(event) if !event.need_rescan() => &event.paths,
                _ => &all,
            };
            let now = Instant::now();
            for path in paths.iter().filter(|path| !path.starts_with(&data_dir)) {
                hearing.lock().entry(touched_by(path).to_owned()).or_insert([now; 2])[1] = now;
            }
        };
        let mut watcher = RecommendedWatcher::new(on_event, notify::Config::default().with_follow_symlinks(false))?;
        for (folder, is_deep) in folders {
            watcher.watch(folder, if *is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })?;
        }
        Ok(Self { heard, _watcher: watcher })
    }

    pub fn take_rested(&self) -> BTreeSet<PathBuf> {
        let mut heard = self.heard.lock();
        // A move is several paths, which go together so that its vectors are kept.
        let is_calm = heard.values().all(|[_, last]| last.elapsed() > QUIET);
        let has_waited = heard.values().any(|[_, last]| last.elapsed() > 2 * QUIET);
        let is_due = |_: &PathBuf, [first, last]: &mut [Instant; 2]| {
            is_calm || (has_waited && last.elapsed() > QUIET) || first.elapsed() > LONGEST_BURST
        };
        heard.extract_if(is_due).map(|(path, _)| path).collect()
    }
}

/// An ignore file bears on its whole folder.
fn touched_by(path: &Path) -> &Path {
    path.parent().filter(|_| IGNORE_FILES.iter().any(|name| path.ends_with(name))).unwrap_or(path)
}

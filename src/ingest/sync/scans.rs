//! The last part of a sync: OCR. What it has read is stored now and then.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::SyncRun;
use super::changeset::Changeset;
use crate::context::Context;
use crate::error::Result;
use crate::ingest::read::{Outcome, PendingFile};
use crate::ingest::{Ingester, Observer, Progress, Report, Stage};
use crate::store;

/// The first pages to be stored choose a new collection's model.
const STORE_EVERY: Duration = Duration::from_secs(20);

impl Ingester {
    pub(super) fn sync_scans(
        &self,
        context: &Context,
        mut report: Report,
        scans: Vec<PendingFile>,
        observe: Observer,
    ) -> Result<Report> {
        let (done, total) = (AtomicUsize::new(0), scans.iter().map(|file| file.deferred.max(1)).sum::<usize>());
        let show_progress = |done| observe(Progress { stage: Stage::Recognising, done, total: total.max(done) });
        let on_page = || show_progress(done.fetch_add(1, Ordering::Relaxed) + 1);
        let mut scans = scans.into_iter().peekable();
        while scans.peek().is_some() {
            let (model, started, mut outcomes) = (self.models.recogniser(context)?, Instant::now(), Vec::new());
            show_progress(done.load(Ordering::Relaxed));
            while let Some(file) = scans.next_if(|_| started.elapsed() < STORE_EVERY) {
                let mut file = PendingFile { held_hash: None, ..file };
                let outcome = file.read(self, context, Some((&model, &on_page)));
                context.check()?;
                outcomes.push((file, outcome));
            }
            report = self.store_scans(context, report, outcomes)?;
        }
        Ok(report)
    }

    fn store_scans(
        &self,
        context: &Context,
        report: Report,
        mut outcomes: Vec<(PendingFile, Outcome)>,
    ) -> Result<Report> {
        let writer = self.collections.writer(context)?;
        let build = writer.live()?;
        let held = build.as_ref().map_or(Ok(Vec::new()), |build| writer.documents(build))?;
        let unread = self.store.read(|db| store::sources::unread(db, &context.collection))?;
        // A file that was removed in the meantime stays out.
        let known: HashSet<_> =
            held.iter().map(|it| &it.file.origin).chain(unread.iter().map(|it| &it.origin)).collect();
        outcomes.retain(|(file, _)| known.contains(&file.origin));
        let mut changeset = Changeset::new(held, &self.settings.ingest);
        let is_other = |it: &&store::sources::UnreadFile| outcomes.iter().all(|(file, _)| file.origin != it.origin);
        (changeset.report, changeset.unread) = (report, unread.iter().filter(is_other).cloned().collect());
        let mut run = SyncRun { is_narrow: true, ..SyncRun::new(self, context, &writer, build, changeset) };
        run.store(outcomes)?;
        Ok(run.finish(&unread)?.0)
    }
}

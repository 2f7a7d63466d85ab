//! One sync, from listing files to a settled index. Keywords are committed first and vectors after.

mod changeset;
mod commit;
mod embeds;
mod scans;
mod scope;
mod vectors;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::changeset::Changeset;
use self::scope::Scope;
use super::cutter::Cutter;
use super::read::{self, Outcome, PendingFile};
use super::{Ingester, Observer, Progress, Queue, Report, Request, Stage, problem, sources, walk};
use crate::collection::{Change, WriteLock, Writer};
use crate::context::Context;
use crate::error::{ErrorKind, Result};
use crate::mirror::Mirror;
use crate::model::{Embedder, ModelName};
use crate::store;
use crate::store::builds::Build;
use crate::store::sources::UnreadFile;
use crate::system::parallel;
use crate::text::language::is_beyond_english;

/// What the queue for small files reads in about a second.
const SMALL_QUEUE_BYTES: u64 = 1 << 20;

impl Ingester {
    /// Brings the collection in step with the request's paths. A model loads only if there is work for it.
    pub fn sync(&self, context: &Context, request: &Request, observe: Observer) -> Result<Report> {
        let (report, scans) = loop {
            let writer = self.collections.writer(context)?;
            let live = || writer.live().map(|live| live.map(|build| build.id));
            let before = live()?;
            match self.sync_text(context, &writer, request, observe) {
                // A reindex has ended meanwhile, and has taken over all that was committed.
                Err(error) if error.kind == ErrorKind::Unavailable && before.is_some() && live()? != before => {}
                outcome => break outcome?,
            }
        };
        let mut report = self.sync_scans(context, report, scans, observe)?;
        for problems in [&mut report.skipped, &mut report.failed] {
            problems.sort_by(|a, b| a.path.cmp(&b.path));
        }
        Ok(report)
    }

    /// Syncs everything but OCR, and also returns the files that need OCR.
    fn sync_text(
        &self,
        context: &Context,
        writer: &Writer,
        request: &Request,
        observe: Observer,
    ) -> Result<(Report, Vec<PendingFile>)> {
        let (build, queue) = (writer.live()?, request.queue);
        build.iter().flat_map(|build| &build.model).try_for_each(|model| self.check_setting(model))?;
        let mirrors = Mirror::all(&self.settings, context);
        let commit_lock = writer.take(WriteLock::Commit, || observe(Stage::Waiting.begins()))?;
        let scope = Scope::resolve(&self.store, context, request, &mirrors)?;
        drop(commit_lock);
        // The documents are loaded before the files are listed. Otherwise a document that another writer adds meanwhile
        // would seem to have lost its file.
        let held = match &build {
            Some(build) if queue == Queue::Full => writer.documents(build)?,
            Some(build) => writer.documents_at(build, scope.places().into_iter())?,
            None => Vec::new(),
        };
        let unread_before = self.store.read(|db| store::sources::unread(db, &context.collection))?;
        let listing = walk::list(context, &scope.present, &scope.within, &mirrors, self.store.folder())?;
        let is_narrow = queue != Queue::Full || scope.present.iter().all(|source| !source.is_folder);
        let own = held.iter().filter(|row| is_narrow && scope.covers(&row.file.origin)).map(|row| row.id).collect();
        let mut changeset = Changeset::new(held, &self.settings.ingest);
        for source in scope.present.iter().filter(|source| source.is_folder && scope.within.is_empty()) {
            if !listing.files.keys().any(|file| file.starts_with(&source.origin)) {
                let reason = "it holds no files, but for hidden ones and those that .gitignore or .kbignore names";
                changeset.report.warnings.push(problem(&source.label, reason));
            }
        }
        for Mirror { record, .. } in mirrors.iter().filter(|mirror| scope.covers(&mirror.files())) {
            let failure = record
                .failure
                .as_ref()
                .map(|why| problem(record.place.url(), format!("{why}; its documents are kept")));
            changeset.report.failed.extend(failure);
            changeset.report.warnings.extend(record.warnings.iter().cloned());
        }
        let pending = changeset.compare(&scope, listing, &unread_before)?;

        let mut run =
            SyncRun { queue, is_narrow, own, observe, ..SyncRun::new(self, context, writer, build, changeset) };
        run.read(pending)?;
        if scope.within.is_empty() {
            run.settle_sources(&scope)?;
            // A collection that has no model yet gets a full sync, since a model may be available by now.
            run.leave_for(Queue::Full, run.build.as_ref().is_some_and(|build| build.model.is_none()));
        }
        // A full sync also finishes what a killed one left.
        if queue == Queue::Full || run.changeset.report.changed_anything() {
            run.refresh_embeds()?;
        }
        run.changeset.report.failed.extend(scope.failed);
        if queue != Queue::Full {
            run.leave_for(Queue::Full, !run.changeset.scans.is_empty());
            run.changeset.note_scans(None);
            run.changeset.scans.clear();
        }
        match (!run.changeset.scans.is_empty()).then(|| self.models.recogniser(context)).transpose() {
            Err(error) if error.kind != ErrorKind::Unavailable => return Err(error),
            loaded => run.changeset.note_scans(loaded.err().map(|error| format!("{error}; {WITHOUT_OCR}")).as_deref()),
        }
        run.finish(&unread_before)
    }
}

const WITHOUT_OCR: &str = "the next sync tries again, unless ingest.ocr is turned off";

struct SyncRun<'a> {
    ingester: &'a Ingester,
    context: &'a Context,
    observe: Observer<'a>,
    writer: &'a Writer<'a>,
    /// This is `None` until there is a document to choose the model by.
    build: Option<Build>,
    cutter: Option<Arc<Cutter>>,
    changeset: Changeset,
    /// The documents read that are not in English.
    foreign: Vec<String>,
    queue: Queue,
    /// Whether it is about a few files, and so need not wait for the vectors of others.
    is_narrow: bool,
    /// The ids of the documents that it has stored, and if it is narrow, of all that it is about.
    own: Vec<i64>,
}

impl<'a> SyncRun<'a> {
    fn new(
        ingester: &'a Ingester,
        context: &'a Context,
        writer: &'a Writer,
        build: Option<Build>,
        changeset: Changeset,
    ) -> Self {
        let (cutter, foreign, queue, own) = Default::default();
        Self {
            ingester,
            context,
            observe: &|_| (),
            writer,
            build,
            cutter,
            changeset,
            foreign,
            queue,
            is_narrow: false,
            own,
        }
    }

    fn leave_for(&mut self, queue: Queue, has_work: bool) {
        let left_for = &mut self.changeset.report.left_for;
        if has_work && queue > self.queue {
            *left_for = Some(left_for.map_or(queue, |other| other.min(queue)));
        }
    }

    fn read(&mut self, mut pending: Vec<PendingFile>) -> Result<()> {
        let Self { ingester, context, observe, .. } = *self;
        if self.queue == Queue::Small {
            pending.sort_by_key(|file| file.stat.bytes);
            let mut bytes = 0;
            let fits = |file: &&PendingFile| {
                bytes += file.stat.bytes;
                bytes <= SMALL_QUEUE_BYTES
            };
            let taken = pending.iter().take(read::BATCH_FILES).take_while(fits).count();
            self.leave_for(Queue::Large, taken < pending.len());
            pending.truncate(taken);
        }
        let (done, total) = (AtomicUsize::new(0), pending.len());
        for mut batch in read::batches(pending, |file| file.stat.bytes) {
            // The large files go first, so that no thread is left with one while the others idle.
            batch.sort_by_key(|file| std::cmp::Reverse(file.stat.bytes));
            let outcomes = parallel::map(ingester.models.threads(), batch, |mut file| {
                context.check()?;
                observe(Progress { stage: Stage::Reading, done: done.fetch_add(1, Ordering::Relaxed), total });
                let outcome = file.read(ingester, context, None);
                context.check().map(|()| (file, outcome))
            });
            let mut outcomes = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
            outcomes.sort_by(|a, b| a.0.origin.cmp(&b.0.origin));
            self.store(outcomes)?;
            if done.load(Ordering::Relaxed) < total {
                self.build.iter().try_for_each(|build| self.writer.publish(build))?;
            }
        }
        self.commit()
    }

    fn store(&mut self, outcomes: Vec<(PendingFile, Outcome)>) -> Result<()> {
        let Self { ingester, context, .. } = *self;
        let read: Vec<_> =
            outcomes.into_iter().filter_map(|(file, outcome)| self.changeset.note(file, outcome)).collect();
        self.foreign.extend(read.iter().filter(|(.., it)| is_beyond_english(&it.text)).map(|(it, ..)| it.path.clone()));
        if !read.is_empty() {
            if self.build.is_none() {
                self.create(&ingester.choose_model(
                    &ingester.settings.embedding.model,
                    self.foreign.len(),
                    read.len(),
                ))?;
            }
            let cutter = self.cutter()?;
            let cut = |(record, reading, content)| cutter.document(context, record, reading, content);
            for document in parallel::map(ingester.models.threads(), read, cut) {
                self.changeset.changes.push(Change::Put(Box::new(document?)));
            }
        }
        self.commit()
    }

    fn finish(mut self, unread_before: &[UnreadFile]) -> Result<(Report, Vec<PendingFile>)> {
        self.warn_of_foreign();
        self.commit()?;
        let (unread, collection) = (&mut self.changeset.unread, &self.context.collection);
        unread.sort_by(|a, b| a.problem.path.cmp(&b.problem.path));
        if unread != unread_before {
            self.ingester.store.write(|db| store::sources::change_unread(db, collection, unread_before, unread))?;
        }
        self.complete_vectors()?;
        (self.observe)(Stage::Indexing.begins());
        match (self.changeset.report.left_for, &self.build) {
            // The files that are still to be read may be the removed ones under new names, and want their vectors.
            (Some(Queue::Large), Some(build)) => self.writer.publish(build)?,
            _ => self.writer.finish(self.changeset.report.changed_anything(), self.queue != Queue::Full)?,
        }
        Ok((self.changeset.report, self.changeset.scans))
    }

    fn create(&mut self, name: &ModelName) -> Result<()> {
        let embedder = self.load(name)?;
        self.build = Some(self.writer.create_live(embedder.as_deref().map(Embedder::record))?);
        Ok(())
    }

    fn load(&mut self, name: &ModelName) -> Result<Option<Arc<Embedder>>> {
        self.unless_unavailable(name, self.ingester.models.embedder(self.context, name))
    }

    /// Turns an unavailable model into a warning, so that the ingest goes on with keywords only.
    fn unless_unavailable<T>(&mut self, name: &ModelName, loaded: Result<T>) -> Result<Option<T>> {
        let outcome = match loaded {
            Err(error) if error.kind != ErrorKind::Unavailable => return Err(error),
            outcome => outcome,
        };
        let name = self.ingester.models.server().map_or_else(|| name.to_string(), |_| "embedding.url".to_owned());
        let warning = outcome.as_ref().err().map(|why| problem(name, format!("search is by keyword only: {why}")));
        let warnings = &mut self.changeset.report.warnings;
        warnings.extend(warning.filter(|warning| !warnings.contains(warning)));
        Ok(outcome.ok())
    }

    /// The cutter for the build's model. It estimates token counts while that model is unavailable.
    fn cutter(&mut self) -> Result<Arc<Cutter>> {
        if let Some(cutter) = &self.cutter {
            return Ok(cutter.clone());
        }
        let mut embedder = None;
        if let Some(model) = self.build.as_ref().and_then(|build| build.model.clone()) {
            let loaded = self.ingester.models.recorded_embedder(self.context, &model);
            embedder = self.unless_unavailable(&ModelName::recorded(&model.name), loaded)?;
        }
        let cutter = Cutter::new(embedder, self.ingester.settings.embedding.chunk_tokens);
        Ok(self.cutter.insert(Arc::new(cutter)).clone())
    }

    fn warn_of_foreign(&mut self) {
        let foreign = &self.foreign;
        let is_english_only = self.build.iter().flat_map(|build| &build.model).any(|model| !model.multilingual);
        if let (true, Some(first)) = (is_english_only, foreign.iter().min()) {
            let others = if foreign.len() > 1 { format!(" and {} more", foreign.len() - 1) } else { String::new() };
            let better = self.ingester.models.server().map_or("multilingual", |_| "NAME");
            let reason = format!(
                "the collection's model reads only English, so just keywords will find this document{others}; \
                 `kb reindex --model {better}` switches"
            );
            self.changeset.report.warnings.push(problem(first, reason));
        }
    }

    /// Forgets the sources that were deleted or moved, and warns of those that are only missing.
    fn settle_sources(&mut self, scope: &Scope) -> Result<()> {
        let mut gone = scope.deleted.clone();
        let absent: Vec<_> = scope.known.iter().filter(|it| sources::is_missing(it) && !gone.contains(it)).collect();
        let held = match &self.build {
            Some(build) if !absent.is_empty() => self.writer.documents(build)?,
            _ => Vec::new(),
        };
        for source in absent {
            if sources::was_moved(source, &held) {
                gone.push(source.clone());
            } else if scope.missing.contains(source) {
                let reason = format!(
                    "{} is missing, and its documents are kept; bring it back, or drop them with `kb remove {:?}`",
                    source.origin.display(),
                    source.label
                );
                self.changeset.report.warnings.push(problem(&source.label, reason));
            }
        }
        let has_gone = |origin: &std::path::Path| gone.iter().any(|source| origin.starts_with(&source.origin));
        for row in held.iter().filter(|row| has_gone(&row.file.origin)) {
            // A narrow sync has not looked at it, and the commit would take it for another writer's.
            self.changeset.versions.entry(row.id).or_insert(row.version());
            self.changeset.changes.push(Change::Remove(row.id));
            self.changeset.report.removed += 1;
        }
        self.changeset.unread.retain(|file| !has_gone(&file.origin));
        self.commit()?;
        gone.iter().try_for_each(|source| {
            self.ingester.store.write(|db| store::sources::forget(db, &self.context.collection, &source.origin))
        })
    }
}

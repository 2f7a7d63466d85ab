//! One sync, from listing files to a settled index. Keywords are committed first and vectors after.

mod ledger;
mod scans;
mod scope;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::ledger::Ledger;
use self::scope::Scope;
use super::cutter::{Cut, Cutter, Recipe};
use super::read::{self, Outcome, Pending};
use super::{Ingester, Observer, Progress, Report, Request, Stage, choice, embed, problem, rebuild, sources, walk};
use crate::collection::{Change, Writer};
use crate::context::Context;
use crate::error::{ErrorKind, Result};
use crate::language::is_beyond_english;
use crate::mirror::Mirror;
use crate::model::{Embedder, ModelName};
use crate::real_path;
use crate::store::builds::Build;
use crate::store::sources::UnreadFile;
use crate::{parallel, store};

impl Ingester {
    /// Brings the collection in step with the request's paths. A model loads only if there is work for it.
    pub fn sync(&self, context: &Context, request: &Request, observe: Observer) -> Result<Report> {
        let (report, scans) = self.sync_text(context, request, observe)?;
        let mut report = self.sync_scans(context, report, scans, observe)?;
        for problems in [&mut report.skipped, &mut report.failed] {
            problems.sort_by(|a, b| a.path.cmp(&b.path));
        }
        Ok(report)
    }

    /// Also gives the files that have pages for OCR.
    fn sync_text(&self, context: &Context, request: &Request, observe: Observer) -> Result<(Report, Vec<Pending>)> {
        let writer = self.collections.writer(context, || observe(Stage::Waiting.begins()))?;
        let build = writer.live()?;
        build.iter().flat_map(|build| &build.model).try_for_each(|model| self.check_setting(model))?;
        let mirrors = Mirror::all(&self.settings, context);
        let scope = Scope::resolve(&self.store, context, request, &mirrors)?;
        let listing = walk::list(context, &scope.present, &mirrors, &real_path::locate(&self.settings.data_dir))?;
        let held = build.as_ref().map_or(Ok(Vec::new()), |build| writer.documents(build))?;
        let unread_before = self.store.read(|db| store::sources::unread(db, &context.collection))?;
        let mut ledger = Ledger::new(held, &self.settings.ingest);
        for source in scope.present.iter().filter(|source| source.is_folder) {
            if !listing.files.keys().any(|file| file.starts_with(&source.origin)) {
                let reason = "it holds no files, but for hidden ones and those that .gitignore or .kbignore names";
                ledger.report.warnings.push(problem(&source.label, reason));
            }
        }
        for Mirror { record, .. } in mirrors.iter().filter(|mirror| scope.covers(&mirror.files())) {
            let failure = record
                .failure
                .as_ref()
                .map(|why| problem(record.place.url(), format!("{why}; its documents are kept")));
            ledger.report.failed.extend(failure);
            ledger.report.warnings.extend(record.warnings.iter().cloned());
        }
        let pending = ledger.compare(&scope, listing, &unread_before)?;

        let mut run =
            Run { ingester: self, context, observe, writer: &writer, build, cutter: None, ledger, foreign: Vec::new() };
        run.read(pending)?;
        run.settle_sources(&scope)?;
        run.ledger.report.failed.extend(scope.failed);
        match (!run.ledger.scans.is_empty()).then(|| self.models.recogniser(context)).transpose() {
            Err(error) if error.kind != ErrorKind::Unavailable => return Err(error),
            loaded => run.ledger.note_scans(loaded.err().map(|error| format!("{error}; {WITHOUT_OCR}")).as_deref()),
        }
        run.finish(&unread_before)
    }
}

const WITHOUT_OCR: &str = "the next sync tries again, unless ingest.ocr is turned off";

struct Run<'a> {
    ingester: &'a Ingester,
    context: &'a Context,
    observe: Observer<'a>,
    writer: &'a Writer<'a>,
    /// Made once there is a document to choose its model by.
    build: Option<Build>,
    cutter: Option<Arc<Cutter>>,
    ledger: Ledger,
    /// The documents read that are not in English.
    foreign: Vec<String>,
}

impl Run<'_> {
    fn read(&mut self, pending: Vec<Pending>) -> Result<()> {
        let Self { ingester, context, observe, .. } = *self;
        let (done, total) = (AtomicUsize::new(0), pending.len());
        for batch in read::batches(pending, |file| file.stat.bytes) {
            let outcomes = parallel::map(ingester.models.threads(), batch, |mut file| {
                context.check()?;
                observe(Progress { stage: Stage::Reading, done: done.fetch_add(1, Ordering::Relaxed), total });
                let outcome = file.read(ingester, context, None);
                context.check().map(|()| (file, outcome))
            });
            self.store(outcomes.into_iter().collect::<Result<_>>()?)?;
        }
        self.commit()
    }

    fn store(&mut self, outcomes: Vec<(Pending, Outcome)>) -> Result<()> {
        let Self { ingester, context, .. } = *self;
        let read: Vec<_> = outcomes.into_iter().filter_map(|(file, outcome)| self.ledger.note(file, outcome)).collect();
        self.foreign.extend(read.iter().filter(|(.., it)| is_beyond_english(&it.text)).map(|(it, ..)| it.path.clone()));
        if !read.is_empty() {
            if self.build.is_none() {
                self.create(&choice::for_new(&ingester.settings.embedding.model, self.foreign.len(), read.len()))?;
            }
            let cutter = self.cutter()?;
            let cut = |(record, reading, content)| cutter.document(context, record, reading, content);
            for document in parallel::map(ingester.models.threads(), read, cut) {
                self.ledger.changes.push(Change::Put(Box::new(document?)));
            }
        }
        self.commit()
    }

    fn finish(mut self, unread_before: &[UnreadFile]) -> Result<(Report, Vec<Pending>)> {
        self.warn_of_foreign();
        self.commit()?;
        let (unread, collection) = (&mut self.ledger.unread, &self.context.collection);
        unread.sort_by(|a, b| a.problem.path.cmp(&b.problem.path));
        if unread != unread_before {
            self.ingester.store.write(|db| store::sources::replace_unread(db, collection, unread))?;
        }
        self.complete_vectors()?;
        (self.observe)(Stage::Indexing.begins());
        self.writer.finish(self.ledger.report.changed_anything())?;
        Ok((self.ledger.report, self.ledger.scans))
    }

    fn commit(&mut self) -> Result<()> {
        let changes = std::mem::take(&mut self.ledger.changes);
        self.build.iter().try_for_each(|build| self.writer.commit(build, &changes))
    }

    fn create(&mut self, name: &ModelName) -> Result<()> {
        let embedder = self.load(name)?;
        self.build = Some(self.writer.create_live(embedder.as_deref().map(choice::record).as_ref())?);
        Ok(())
    }

    fn load(&mut self, name: &ModelName) -> Result<Option<Arc<Embedder>>> {
        self.unless_unavailable(name, self.ingester.models.embedder(self.context, name))
    }

    /// A model that cannot be had stops no ingest.
    fn unless_unavailable(&mut self, name: &ModelName, loaded: Result<Arc<Embedder>>) -> Result<Option<Arc<Embedder>>> {
        let outcome = match loaded {
            Err(error) if error.kind != ErrorKind::Unavailable => return Err(error),
            outcome => outcome,
        };
        let warning = outcome.as_ref().err().map(|why| problem(name, format!("search is by keyword only: {why}")));
        let warnings = &mut self.ledger.report.warnings;
        warnings.extend(warning.filter(|warning| !warnings.contains(warning)));
        Ok(outcome.ok())
    }

    /// Cuts for the build's own model, or by estimate while that cannot be had.
    fn cutter(&mut self) -> Result<Arc<Cutter>> {
        if let Some(cutter) = &self.cutter {
            return Ok(cutter.clone());
        }
        let mut embedder = None;
        if let Some(model) = self.build.as_ref().and_then(|build| build.model.clone()) {
            let loaded = self.ingester.models.recorded_embedder(self.context, &model.name, &model.fingerprint);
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
            let reason = format!(
                "the collection's model reads only English, so just keywords will find this document{others}; \
                 `kb reindex --model multilingual` switches"
            );
            self.ledger.report.warnings.push(problem(first, reason));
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
                self.ledger.report.warnings.push(problem(&source.label, reason));
            }
        }
        let has_gone = |origin: &std::path::Path| gone.iter().any(|source| origin.starts_with(&source.origin));
        for row in held.iter().filter(|row| has_gone(&row.file.origin)) {
            self.ledger.changes.push(Change::Remove(row.id));
            self.ledger.report.removed += 1;
        }
        self.ledger.unread.retain(|file| !has_gone(&file.origin));
        self.commit()?;
        gone.iter().try_for_each(|source| {
            self.ingester.store.write(|db| store::sources::forget(db, &self.context.collection, &source.origin))
        })
    }

    /// Also finishes what an earlier run left, and what it did without a model or under other settings.
    fn complete_vectors(&mut self) -> Result<()> {
        let Self { ingester, context, observe, writer, .. } = *self;
        let Some(build) = self.build.clone() else { return Ok(()) };
        let (settings, held) = (&ingester.settings.embedding, writer.documents(&build)?);
        if build.model.is_none() {
            let name = choice::for_new(&settings.model, rebuild::count_foreign(writer, &held)?, held.len());
            if let Some(embedder) = self.load(&name)? {
                let cutter = Cutter::new(Some(embedder), settings.chunk_tokens);
                self.ledger.report.embedded += ingester.rebuild(context, writer, &build, &cutter, observe)?;
                return Ok(());
            }
        }
        let wanted = Cut::new(settings.chunk_tokens, build.model.as_ref());
        let outdated: Vec<_> =
            held.into_iter().filter(|row| Recipe::of(row).is_ok_and(|it| it.cut != wanted)).collect();
        if outdated.is_empty() && writer.count_awaited(&build)? == 0 {
            return Ok(());
        }
        let cutter = self.cutter()?;
        if cutter.embedder.is_some() == build.model.is_some() {
            ingester.cut_again(context, writer, &build, outdated, &cutter, observe)?;
        }
        if let Some(embedder) = &cutter.embedder {
            writer.publish(&build)?;
            let threads = ingester.models.threads();
            self.ledger.report.embedded += embed::awaited(context, writer, &build, embedder, threads, observe)?;
        }
        Ok(())
    }
}

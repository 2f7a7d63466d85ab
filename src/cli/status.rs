//! `kb status`

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::shell::{Outcome, Shell};
use crate::collection::Status;
use crate::error::Result;
use crate::mirror::Mirror;
use crate::model::ModelName;
use crate::store::sources;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb status
  kb status --collection hr --json")]
pub struct Args {}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    status: Status,
    /// The length of its vectors.
    dimensions: Option<usize>,
    /// Whether the model runs on the server that `embedding.url` names.
    served: bool,
    /// A value for `kb reindex --model` that finds more than the collection's model.
    better_model: Option<&'static str>,
    /// The model of a new index that is not finished.
    coming_model: Option<String>,
    sources: Vec<PathBuf>,
    /// The sources that are copies of sites and repositories.
    mirrors: Vec<Mirrored>,
    excluded: Vec<String>,
    /// Whether an erasure is still being finished in the background.
    erasing: bool,
    /// Every collection in the data folder.
    collections: Vec<String>,
    data_dir: PathBuf,
}

#[derive(Serialize)]
struct Mirrored {
    url: String,
    source: PathBuf,
    every_seconds: Option<i64>,
    tried_at: Option<Timestamp>,
    /// Why the last fetch failed.
    failure: Option<String>,
}

impl Mirrored {
    fn of(mirror: Mirror) -> Self {
        let (source, record) = (mirror.files(), mirror.record);
        let (url, every_seconds) = (record.place.url().to_owned(), record.every.map(|it| it.as_secs()));
        Self { url, source, every_seconds, tried_at: record.tried_at, failure: record.failure }
    }

    fn describe(&self) -> String {
        let every = self.every_seconds.map(|it| format!(", every {:#}", SignedDuration::from_secs(it)));
        let failure = self.failure.as_ref().map(|why| format!("; the last fetch failed: {why}"));
        format!("{}{}{}", self.url, every.unwrap_or_default(), failure.unwrap_or_default())
    }
}

pub fn run(_: Args, shell: &Shell) -> Result<Outcome> {
    let (app, context) = (shell.app()?, shell.context());
    let name = &context.collection;
    let (known, excluded) = app.store.read(|db| Ok((sources::all(db, name)?, sources::exclusions(db, name)?)))?;
    let status = app.collections.status(&context)?;
    let model = app.collections.model(&context)?;
    let served = model.as_ref().is_some_and(|model| model.is_served());
    let report = Report {
        dimensions: model.as_ref().map(|model| model.dimension),
        served,
        better_model: model.filter(|_| !served).and_then(|model| ModelName::recorded(&model.name).successor()),
        status,
        coming_model: app.collections.coming_model(&context)?.map(|model| model.name),
        sources: known.into_iter().map(|source| source.origin).collect(),
        mirrors: Mirror::all(&app.settings, &context).into_iter().map(Mirrored::of).collect(),
        excluded: excluded.iter().map(ToString::to_string).collect(),
        erasing: app.store.is_erasing()?,
        collections: app.collections.names(&context)?,
        data_dir: shell.settings.data_dir.clone(),
    };
    shell.report(&report, describe)?;
    Ok(Outcome::Success)
}

fn describe(report: &Report) -> String {
    let Report {
        status, better_model, coming_model, sources, mirrors, excluded, erasing, collections, data_dir, ..
    } = report;
    let (documents, model) = match (status.documents, &status.model) {
        (0, model) => ("none; run `kb ingest PATH`".to_owned(), model.as_deref().unwrap_or("not chosen yet")),
        (count, model) => (count.to_string(), model.as_deref().unwrap_or("none yet; search is by keyword")),
    };
    let waiting = match status.waiting_for_vectors {
        0 => String::new(),
        count => format!(" ({count} wait for vectors; `kb ingest` completes them)"),
    };
    let served = report.dimensions.filter(|_| report.served).map(|it| format!(" (on a server, {it} dimensions)"));
    let mut rows = vec![
        ("Collection", status.collection.clone()),
        ("Documents", documents),
        ("Passages", format!("{}{waiting}", status.passages)),
        ("Model", format!("{model}{}", served.unwrap_or_default())),
    ];
    let unfinished = |model| {
        let command = if status.model.is_some() { format!("reindex --model {model}") } else { "ingest".to_owned() };
        format!("a new index with {model} is not finished; `kb {command}` completes it")
    };
    rows.extend(coming_model.as_ref().map(|model| ("Coming", unfinished(model))));
    let advice = |better| format!("a better model exists; `kb reindex --model {better}` switches to it");
    rows.extend(better_model.map(|better| ("Upgrade", advice(better))));
    rows.extend([("Index", status.index.clone()), ("Data", data_dir.display().to_string())]);
    let mirrored = |source: &PathBuf| mirrors.iter().find(|it| it.source == *source).map(Mirrored::describe);
    rows.extend(sources.iter().map(|it| ("Source", mirrored(it).unwrap_or_else(|| it.display().to_string()))));
    rows.extend(excluded.iter().map(|pattern| ("Excluded", pattern.clone())));
    rows.extend(erasing.then(|| ("Erasing", "removed text is still being cleared away in the background".to_owned())));
    let others: Vec<_> = collections.iter().filter(|name| **name != status.collection).cloned().collect();
    rows.extend((!others.is_empty()).then(|| ("Others", others.join(", "))));
    rows.iter().map(|(name, value)| format!("{name:<11} {value}\n")).collect()
}

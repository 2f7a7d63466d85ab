//! Progress bars on stderr. They show only in a terminal.

use std::sync::{Arc, LazyLock};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use parking_lot::Mutex;

use super::terminal;
use crate::ingest::{Progress, Stage};
use crate::llm::Pulled;
use crate::model::{Download, DownloadObserver};

const DOWNLOAD: &str = "{wide_bar} {bytes}/{total_bytes}, {bytes_per_sec}, {eta} left";

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub fn suspend(write: impl FnOnce()) {
    BARS.suspend(write);
}

pub fn bar(template: &str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let style = style.with_key("rate", |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{:.0}", state.per_sec());
    });
    BARS.add(ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear))
}

pub fn downloads() -> DownloadObserver {
    let current = Mutex::new(None::<ProgressBar>);
    DownloadObserver(Arc::new(move |event| match event {
        Download::Begins { model, megabytes, licence } => {
            let licence = licence.map(|licence| format!(", {licence}")).unwrap_or_default();
            suspend(|| terminal::print_stderr(format!("Downloading {model} ({megabytes} MB{licence})")));
        }
        Download::Continues { received, total } => {
            let mut current = current.lock();
            let begin = || bar(DOWNLOAD, total);
            current.get_or_insert_with(begin).set_position(received);
            current.take_if(|_| received >= total);
        }
    }))
}

/// A chat server's download of a model.
#[derive(Default)]
pub struct Pull(Option<ProgressBar>);

impl Pull {
    pub fn show(&mut self, Pulled { received, total }: Pulled) {
        self.0.take_if(|shown| shown.length() != Some(total));
        self.0.get_or_insert_with(|| bar(DOWNLOAD, total)).set_position(received);
    }
}

#[derive(Default)]
pub struct Ingest(Mutex<Option<(Stage, ProgressBar)>>);

impl Ingest {
    pub fn show(&self, Progress { stage, done, total }: Progress) {
        let mut current = self.0.lock();
        current.take_if(|(shown, _)| *shown != stage);
        let (_, shown) = current.get_or_insert_with(|| {
            let template = match stage {
                Stage::Waiting => "Waiting for another ingest of this collection",
                Stage::Reading => "Reading {wide_bar} {pos}/{len} files, {rate}/s, {eta} left",
                Stage::Embedding => "Embedding {wide_bar} {pos}/{len} passages, {rate}/s, {eta} left",
                Stage::Recognising => "OCR {wide_bar} {pos}/{len} pages, {eta} left",
                Stage::Fetching => "Fetching {wide_bar} {pos}/{len} pages",
                Stage::Indexing => "Indexing",
            };
            (stage, bar(template, total as u64))
        });
        shown.set_length(total as u64);
        shown.set_position(done as u64);
    }
}

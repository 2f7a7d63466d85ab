//! Reads the text in a picture, with PaddleOCR's two models: one finds lines, and one reads a line.

mod detector;
mod files;
mod geometry;
mod reader;

use image::GrayImage;

use self::detector::Detector;
pub use self::files::OcrFiles;
use self::reader::LineReader;
use super::engine::{Graph, Runner};
use super::files::damaged;
use crate::context::Context;
use crate::document::SeenLine;
use crate::error::Result;
use crate::system::parallel;

/// How many of the longest lines are read both ways up, to tell which way the page is.
const TRIED_LINES: usize = 3;
/// In heights, how much of each.
const TRIED_LENGTH: f32 = 8.0;
/// The model is less sure than this of what it reads into leaves, bricks and stains.
const CONFIDENT: f32 = 0.8;
/// Among lines that are mostly sure, an unsure one is smudged print.
const LEGIBLE: f32 = 0.5;

impl super::Models {
    /// Whether the models of OCR need no download.
    pub fn has_recogniser(&self) -> bool {
        self.0.ocr_dir.is_some() || OcrFiles::are_in(&self.0.cache)
    }
}

pub struct Recogniser {
    detector: Detector,
    reader: LineReader,
    threads: usize,
}

impl Recogniser {
    pub(super) fn new(files: &OcrFiles, threads: usize) -> Result<Self> {
        let runner = |graph: Graph, callers, threads| {
            let folder = graph.folder.clone();
            Runner::new(graph, callers, threads).map_err(|error| damaged(&folder, error))
        };
        let [detector, reader] = files.graphs();
        Ok(Self {
            detector: Detector(runner(detector?, 1, threads)?),
            reader: LineReader { runner: runner(reader?, threads, 1)?, alphabet: files.alphabet()? },
            threads,
        })
    }

    pub fn lines(&self, context: &Context, picture: &GrayImage) -> Result<Vec<SeenLine>> {
        let (mut strips, mut angle) = self.detector.strips(picture)?;
        // With the long ones first, no thread is left with one while the others idle.
        strips.sort_by(|a, b| b.length.total_cmp(&a.length));
        let tried = strips.iter().take(TRIED_LINES).map(|strip| strip.shortened(TRIED_LENGTH));
        let tried = tried.flat_map(|strip| [(strip, 1.0), (strip.turned(), -1.0)]).collect();
        let votes =
            parallel::map(self.threads, tried, |(strip, sign)| Ok(sign * self.reader.read(picture, &strip)?.weight()));
        if votes.into_iter().sum::<Result<f32>>()? < 0.0 {
            strips.iter_mut().for_each(|strip| *strip = strip.turned());
            angle += std::f32::consts::PI;
        }
        let read = parallel::map(self.threads, strips, |strip| {
            context.check()?;
            let reading = self.reader.read(picture, &strip)?;
            let (x, middle) = geometry::turned_back(strip.centre, angle);
            let (text, reach) = (reading.text.trim().to_owned(), (strip.length - strip.margin) / 2.0);
            let outline = [(-1.0, -0.5), (1.0, -0.5), (1.0, 0.5), (-1.0, 0.5)].map(|(along, across)| {
                let corner = geometry::turned_back((x + along * reach, middle + across * strip.height), -angle);
                [corner.0 / picture.width() as f32, corner.1 / picture.height() as f32]
            });
            let line = SeenLine { text, left: x - reach, right: x + reach, middle, height: strip.height, outline };
            Ok((line, reading.confidence))
        });
        let read = read.into_iter().collect::<Result<Vec<_>>>()?;
        let is_print = read.iter().filter(|(_, confidence)| *confidence >= CONFIDENT).count() * 2 > read.len();
        let least = if is_print { LEGIBLE } else { CONFIDENT };
        Ok(read
            .into_iter()
            .filter(|(line, sure)| *sure >= least && !line.text.is_empty())
            .map(|(line, _)| line)
            .collect())
    }
}

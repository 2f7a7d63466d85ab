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
        let (mut boxes, mut angle) = self.detector.boxes(picture)?;
        // With the long ones first, no thread is left with one while the others idle.
        boxes.sort_by(|a, b| b.length.total_cmp(&a.length));
        let tried = boxes.iter().take(TRIED_LINES).map(|line_box| line_box.shortened(TRIED_LENGTH));
        let tried = tried.flat_map(|line_box| [(line_box, 1.0), (line_box.turned(), -1.0)]).collect();
        let votes = parallel::map(self.threads, tried, |(line_box, sign)| {
            Ok(sign * self.reader.read(picture, &line_box)?.weight())
        });
        if votes.into_iter().sum::<Result<f32>>()? < 0.0 {
            boxes.iter_mut().for_each(|line_box| *line_box = line_box.turned());
            angle += std::f32::consts::PI;
        }
        let read = parallel::map(self.threads, boxes, |line_box| {
            context.check()?;
            let reading = self.reader.read(picture, &line_box)?;
            let (x, middle) = geometry::turned_back(line_box.centre, angle);
            let (text, reach) = (reading.text.trim().to_owned(), (line_box.length - line_box.margin) / 2.0);
            let outline = [(-1.0, -0.5), (1.0, -0.5), (1.0, 0.5), (-1.0, 0.5)].map(|(along, across)| {
                let corner = geometry::turned_back((x + along * reach, middle + across * line_box.height), -angle);
                [corner.0 / picture.width() as f32, corner.1 / picture.height() as f32]
            });
            let line = SeenLine { text, left: x - reach, right: x + reach, middle, height: line_box.height, outline };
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

//! Reads one line of text.

use image::GrayImage;

use super::geometry::{LineBox, turned_back};
use crate::error::Result;
use crate::model::engine::{Input, Runner, Tensor, failed};

/// In pixels, as the model takes a line.
const HEIGHT: usize = 48;
const WIDEST: usize = 4000;

pub struct LineReader {
    pub runner: Runner,
    /// In the order of the model's classes, of which the first is "no character".
    pub alphabet: Vec<char>,
}

pub struct Transcript {
    pub text: String,
    /// The mean probability of its characters.
    pub confidence: f32,
}

impl Transcript {
    /// Greater for a longer and surer reading. Text that is upside down gives few characters, or unsure ones.
    pub fn weight(&self) -> f32 {
        self.confidence.powi(4) * (self.text.len() as f32).sqrt()
    }
}

impl LineReader {
    pub fn read(&self, picture: &GrayImage, line_box: &LineBox) -> Result<Transcript> {
        let width =
            ((line_box.length / line_box.height * HEIGHT as f32) as usize).clamp(HEIGHT, WIDEST).next_multiple_of(8);
        let input = Tensor { shape: vec![1, 3, HEIGHT, width], values: cut_out(picture, line_box, width).repeat(3) };
        let output = self.runner.run([("x", Input::Floats(&input))])?.pop();
        let output = output.filter(|(_, it)| it.shape.last() == Some(&self.alphabet.len()));
        let (_, steps) = output.ok_or_else(|| failed("its classes are not those of its alphabet"))?;
        let (mut text, mut sum, mut previous) = (String::new(), 0.0, 0);
        for step in steps.values.chunks(self.alphabet.len()) {
            let greatest = if step[0] > 0.5 { step[0] } else { step.iter().copied().fold(0.0, f32::max) };
            let class = step.iter().position(|&it| it == greatest).unwrap_or(0);
            // A character lasts for several steps, and a double letter has "no character" in its middle.
            if std::mem::replace(&mut previous, class) != class && class != 0 {
                text.push(self.alphabet[class]);
                sum += greatest;
            }
        }
        Ok(Transcript { confidence: sum / text.chars().count().max(1) as f32, text })
    }
}

/// The line made level, in shades from -1 to 1.
fn cut_out(picture: &GrayImage, line_box: &LineBox, width: usize) -> Vec<f32> {
    let along = turned_back((line_box.length / width as f32, 0.0), -line_box.angle);
    let down = turned_back((0.0, line_box.height / HEIGHT as f32), -line_box.angle);
    let (columns, rows, shades) = (picture.width() as usize, picture.height() as usize, picture.as_raw());
    let shade = |x: f32, y: f32| {
        let (x, y) = (x.clamp(0.0, (columns - 1) as f32), y.clamp(0.0, (rows - 1) as f32));
        let (left, top) = (x as usize, y as usize);
        let at = |x: usize, y: usize| f32::from(shades[y.min(rows - 1) * columns + x.min(columns - 1)]);
        let row = |y| at(left, y) + (at(left + 1, y) - at(left, y)) * (x - left as f32);
        row(top) + (row(top + 1) - row(top)) * (y - top as f32)
    };
    let pixel = |index: usize| {
        let (x, y) =
            ((index % width) as f32 - (width - 1) as f32 / 2.0, (index / width) as f32 - (HEIGHT - 1) as f32 / 2.0);
        let y = y + line_box.bend(x / width as f32 + 0.5) / line_box.height * HEIGHT as f32;
        shade(line_box.centre.0 - 0.5 + x * along.0 + y * down.0, line_box.centre.1 - 0.5 + x * along.1 + y * down.1)
            / 127.5
            - 1.0
    };
    (0..HEIGHT * width).map(pixel).collect()
}

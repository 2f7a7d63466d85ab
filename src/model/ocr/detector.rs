//! Finds the lines of text in a picture, and the angle that they lie at.

use image::GrayImage;
use image::imageops::{FilterType, crop_imm, resize};

use super::geometry::{self, LineBox, Point};
use crate::error::Result;
use crate::model::engine::{Input, Runner, Tensor, failed};

/// The first pass, which is all that a photograph costs.
const FIRST_PASS_PIXELS: f32 = 0.4e6;
const MOST_PIXELS: f32 = 3e6;
/// In pixels. Lines are found well at the second height, and run into each other below the first.
const LEAST_HEIGHT: f32 = 15.0;
const WANTED_HEIGHT: f32 = 20.0;
/// The probabilities at which a pixel counts as text, and at which a patch of them counts as a line.
const TEXT: f32 = 0.25;
const LINE: f32 = 0.5;
/// A patch this many times as long as it is high shows its own direction.
const ELONGATED: f32 = 6.0;
/// In radians. Lines this close are parallel, and one further off than the second runs across the page.
const PARALLEL: f32 = 0.06;
const ACROSS: f32 = 0.5;
/// In pixels, the white that is kept around the print.
const BORDER: u32 = 32;
const MEANS: [f32; 3] = [0.485, 0.456, 0.406];
const SPREADS: [f32; 3] = [0.229, 0.224, 0.225];

pub struct Detector(pub Runner);

impl Detector {
    pub fn boxes(&self, picture: &GrayImage) -> Result<(Vec<LineBox>, f32)> {
        let Some([left, top, width, height]) = inked_part(picture) else { return self.find(picture) };
        let (mut boxes, angle) = self.find(&crop_imm(picture, left, top, width, height).to_image())?;
        boxes.iter_mut().for_each(|it| it.centre = (it.centre.0 + left as f32, it.centre.1 + top as f32));
        Ok((boxes, angle))
    }

    fn find(&self, picture: &GrayImage) -> Result<(Vec<LineBox>, f32)> {
        let fitting = |pixels: f32| (pixels / (picture.width() as f32 * picture.height() as f32)).sqrt();
        let first_scale = fitting(FIRST_PASS_PIXELS).min(2.0);
        let (boxes, angle) = self.detect(picture, first_scale)?;
        let mut heights: Vec<_> = boxes.iter().map(|line_box| line_box.height * first_scale).collect();
        heights.sort_by(f32::total_cmp);
        match heights.get(heights.len() / 4) {
            Some(&small) if small < LEAST_HEIGHT => {
                self.detect(picture, (first_scale * WANTED_HEIGHT / small).min(fitting(MOST_PIXELS)))
            }
            _ => Ok((boxes, angle)),
        }
    }

    fn detect(&self, picture: &GrayImage, scale: f32) -> Result<(Vec<LineBox>, f32)> {
        let [width, height] = [picture.width(), picture.height()].map(|side| ((side as f32 * scale) as u32).max(1));
        let scaled = resize(picture, width, height, FilterType::Triangle);
        // The model takes sides that 32 divides, so the last row and column are repeated.
        let [columns, rows] = [width, height].map(|side| side.next_multiple_of(32));
        let mut values = Vec::with_capacity(3 * columns as usize * rows as usize);
        for (mean, spread) in MEANS.into_iter().zip(SPREADS) {
            for y in (0..rows).map(|y| y.min(height - 1)) {
                let shades = (0..columns).map(|x| f32::from(scaled.get_pixel(x.min(width - 1), y).0[0]));
                values.extend(shades.map(|shade| (shade / 255.0 - mean) / spread));
            }
        }
        let input = Tensor { shape: vec![1, 3, rows as usize, columns as usize], values };
        let (_, map) = self.0.run([("x", Input::Floats(&input))])?.pop().ok_or_else(|| failed("no map came back"))?;
        let patches = patches(map.values, columns as usize);
        let own: Vec<_> = patches.iter().map(|patch| LineBox::around(patch, geometry::direction(patch))).collect();
        let angle = common_angle(&own);
        let boxes = patches.iter().zip(own).filter_map(|(patch, own)| {
            let turn = if own.length > ELONGATED * own.height { geometry::turn(angle, own.angle) } else { 0.0 };
            (turn.abs() < ACROSS).then(|| LineBox::around(patch, angle + turn).widened(1.0 / scale))
        });
        Ok((boxes.collect(), angle))
    }
}

/// The left, top, width and height of what is not pure white, if that is the smaller part of the picture, as a
/// chart is of its page. The model takes as long over white as over print.
fn inked_part(picture: &GrayImage) -> Option<[u32; 4]> {
    let ink = picture.enumerate_pixels().filter(|it| it.2.0 != [255]).map(|(x, y, _)| [x, y, x, y]);
    let [left, top, right, bottom] = ink.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])?;
    let (left, top) = (left.saturating_sub(BORDER), top.saturating_sub(BORDER));
    let (width, height) = ((right + BORDER).min(picture.width()) - left, (bottom + BORDER).min(picture.height()) - top);
    (2 * width * height < picture.width() * picture.height()).then_some([left, top, width, height])
}

/// The pixels of each patch that the model takes for a line.
fn patches(mut map: Vec<f32>, width: usize) -> Vec<Vec<Point>> {
    let mut patches = Vec::new();
    for seed in 0..map.len() {
        let (mut waiting, mut pixels, mut sum) = (Vec::from_iter((map[seed] > TEXT).then_some(seed)), Vec::new(), 0.0);
        while let Some(at) = waiting.pop() {
            if map.get(at).is_some_and(|&it| it > TEXT) {
                sum += std::mem::take(&mut map[at]);
                let (x, y) = (at % width, at / width);
                pixels.push((x as f32 + 0.5, y as f32 + 0.5));
                let beside = [(x > 0).then(|| at - 1), (x + 1 < width).then_some(at + 1)];
                waiting.extend(beside.into_iter().chain([at.checked_sub(width), Some(at + width)]).flatten());
            }
        }
        patches.extend((pixels.len() >= 9 && sum > LINE * pixels.len() as f32).then_some(pixels));
    }
    patches
}

/// The direction that most of the text's length lies in.
fn common_angle(boxes: &[LineBox]) -> f32 {
    let long = || boxes.iter().filter(|line_box| line_box.length > ELONGATED / 2.0 * line_box.height);
    let parallel = |angle: f32| long().filter(move |line_box| geometry::turn(angle, line_box.angle).abs() < PARALLEL);
    let support = |angle: f32| parallel(angle).map(|line_box| line_box.length).sum::<f32>();
    let supported = long().map(|line_box| (line_box.angle, support(line_box.angle))).max_by(|a, b| a.1.total_cmp(&b.1));
    supported.map_or(0.0, |(angle, _)| {
        let weight = |line_box: &LineBox| line_box.length * line_box.length;
        let turns: f32 = parallel(angle).map(|line_box| weight(line_box) * geometry::turn(angle, line_box.angle)).sum();
        angle + turns / parallel(angle).map(weight).sum::<f32>()
    })
}

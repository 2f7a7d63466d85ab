//! Lines of text as slanted rectangles. Angles are in radians, and `y` grows downwards.

use std::f32::consts::{FRAC_PI_2, PI};

pub type Point = (f32, f32);

/// The model marks only the core of a line. Its makers widen that by this times its area over its perimeter.
const WIDENING: f32 = 1.6;
const STRETCHES: usize = 8;
/// In heights. A shorter line is taken to be straight.
const BENDING_LENGTH: f32 = 12.0;

#[derive(Debug, Clone, Copy)]
pub struct LineBox {
    pub centre: Point,
    /// The direction of writing.
    pub angle: f32,
    pub length: f32,
    pub height: f32,
    /// How much of the length is blank, at both ends together.
    pub margin: f32,
    /// How far below its straight course the line runs, in equal stretches. The page of a photograph is seldom flat.
    bends: [f32; STRETCHES],
}

impl LineBox {
    /// The rectangle around some pixels that lies at `angle`.
    pub fn around(pixels: &[Point], angle: f32) -> Self {
        let (mut low, mut high) = ((f32::MAX, f32::MAX), (f32::MIN, f32::MIN));
        for (x, y) in pixels.iter().map(|&pixel| turned_back(pixel, angle)) {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
        }
        let centre = turned_back((low.0.midpoint(high.0), low.1.midpoint(high.1)), -angle);
        let (length, height) = (high.0 - low.0 + 1.0, high.1 - low.1 + 1.0);
        let (mut sums, mut counts) = ([0.0; STRETCHES], [0.0_f32; STRETCHES]);
        for (x, y) in pixels.iter().map(|&pixel| turned_back(pixel, angle)) {
            let stretch = ((x - low.0) / length * STRETCHES as f32) as usize;
            sums[stretch] += y - low.1.midpoint(high.1);
            counts[stretch] += 1.0;
        }
        let thickness = pixels.len() as f32 / length;
        let bends = std::array::from_fn(|at| sums[at] / counts[at].max(1.0));
        let (height, bends) =
            if length > BENDING_LENGTH * height { (thickness, bends) } else { (height, [0.0; STRETCHES]) };
        Self { centre, angle, length, height, margin: 0.0, bends }
    }

    /// The bend at a share of the way along.
    pub fn bend(&self, share: f32) -> f32 {
        let at = share * STRETCHES as f32 - 0.5;
        let before = (at as usize).min(STRETCHES - 2);
        self.bends[before] + (self.bends[before + 1] - self.bends[before]) * (at - before as f32)
    }

    /// The whole line that this is the core of, in a picture `scale` times as large.
    pub fn widened(&self, scale: f32) -> Self {
        let growth = WIDENING * self.length * self.height / (self.length + self.height);
        let [length, height, margin] = [self.length + growth, self.height + growth, growth / 3.0].map(|it| it * scale);
        let (centre, bends) = ((self.centre.0 * scale, self.centre.1 * scale), self.bends.map(|it| it * scale));
        Self { centre, angle: self.angle, length, height, margin, bends }
    }

    pub fn turned(&self) -> Self {
        Self { angle: self.angle + PI, bends: std::array::from_fn(|at| -self.bends[STRETCHES - 1 - at]), ..*self }
    }

    pub fn shortened(&self, heights: f32) -> Self {
        Self { length: self.length.min(heights * self.height), bends: [self.bend(0.5); STRETCHES], ..*self }
    }
}

/// Where a point is once the picture is turned so that `angle` is level.
pub fn turned_back((x, y): Point, angle: f32) -> Point {
    let (sin, cos) = angle.sin_cos();
    (x * cos + y * sin, y * cos - x * sin)
}

/// The direction in which some pixels spread most.
pub fn direction(pixels: &[Point]) -> f32 {
    let mean = |of: fn(&Point) -> f32| pixels.iter().map(|it| f64::from(of(it))).sum::<f64>() / pixels.len() as f64;
    let (mean_x, mean_y) = (mean(|it| it.0), mean(|it| it.1));
    let offsets = pixels.iter().map(|&(x, y)| (f64::from(x) - mean_x, f64::from(y) - mean_y));
    let (across, along) = offsets.fold((0.0_f64, 0.0), |(a, b), (x, y)| (a + 2.0 * x * y, b + x * x - y * y));
    (across.atan2(along) / 2.0) as f32
}

/// The smaller turn from one undirected line to another.
pub fn turn(from: f32, to: f32) -> f32 {
    (to - from + FRAC_PI_2).rem_euclid(PI) - FRAC_PI_2
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_slanted_line_is_measured_as_it_was_drawn(angle in -3.0_f32..3.0, length in 40..200_u8) {
            let level = (0..length).flat_map(|x| (0..6_u8).map(move |y| (f32::from(x), f32::from(y))));
            let pixels: Vec<_> = level.map(|pixel| turned_back(pixel, -angle)).collect();
            let line_box = LineBox::around(&pixels, direction(&pixels));
            prop_assert!(turn(angle, line_box.angle).abs() < 0.01);
            prop_assert!((line_box.length - f32::from(length)).abs() < 0.5 && (line_box.height - 6.0).abs() < 0.5);
        }
    }
}

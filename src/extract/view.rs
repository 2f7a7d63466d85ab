//! A page of a PDF or of a picture as a reader sees it, with a passage marked.

mod cited;

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbImage, imageops};
use serde::{Deserialize, Serialize};

use self::cited::letters;
use super::raster::{LONGER_SIDE, Run};
use super::{Job, Unread, pdf, picture};
use crate::document::{Outline, SeenLine};

/// What is left of red, green and blue under the marker.
const MARKER: [f32; 3] = [1.0, 0.92, 0.5];

#[derive(Serialize, Deserialize)]
pub struct PageRequest {
    /// Counted from 0.
    pub index: usize,
    pub passage: String,
    /// What OCR read on the page, if it read it.
    pub seen: Vec<SeenLine>,
}

/// Draws the page as a JPEG.
pub fn draw(bytes: &[u8], request: &PageRequest, job: &Job) -> Result<Vec<u8>, Unread> {
    let (page, mut runs) = match image::guess_format(bytes) {
        Ok(_) => (picture::page(bytes, request.index, job)?, Vec::new()),
        Err(_) => pdf::drawn(bytes, request.index, job)?,
    };
    if !request.seen.is_empty() {
        let mut seen: Vec<Run> = request.seen.iter().map(|line| (line.text.clone(), line.outline)).collect();
        // OCR gives its lines by length.
        let passage = letters(&request.passage);
        seen.sort_by_cached_key(|(text, _)| passage.find(&letters(text)));
        runs.extend(seen);
    }
    let mut page = on_paper(page);
    cited::runs(&runs, &request.passage).into_iter().for_each(|(_, outline)| mark(&mut page, outline));
    let page = match request.seen.first().map(|line| line.outline) {
        Some([[x, y], [to_x, to_y], ..]) if (to_y - y).abs() > (to_x - x).abs() => {
            if to_y > y {
                imageops::rotate270(&page)
            } else {
                imageops::rotate90(&page)
            }
        }
        Some([[x, _], [to_x, _], ..]) if to_x < x => imageops::rotate180(&page),
        _ => page,
    };
    let mut jpeg = Cursor::new(Vec::new());
    page.write_to(&mut jpeg, ImageFormat::Jpeg).map_err(Unread::damaged)?;
    Ok(jpeg.into_inner())
}

fn on_paper(page: DynamicImage) -> RgbImage {
    let is_large = page.width().max(page.height()) > LONGER_SIDE;
    let page = if is_large { page.thumbnail(LONGER_SIDE, LONGER_SIDE) } else { page }.into_rgba8();
    let mut paper = image::RgbaImage::from_pixel(page.width(), page.height(), [255; 4].into());
    imageops::overlay(&mut paper, &page, 0, 0);
    DynamicImage::from(paper).into_rgb8()
}

fn mark(page: &mut RgbImage, outline: &Outline) {
    let size = [page.width(), page.height()];
    let corners = outline.map(|[x, y]| [x * size[0] as f32, y * size[1] as f32]);
    let [xs, ys] = [0, 1].map(|axis| {
        let all = corners.map(|corner| (corner[axis] as u32).min(size[axis]));
        all.into_iter().min().unwrap_or(0)..all.into_iter().max().unwrap_or(0)
    });
    for (x, y) in ys.flat_map(|y| xs.clone().map(move |x| (x, y))) {
        let is_inside = (0..4).all(|side| {
            let ([from_x, from_y], [to_x, to_y]) = (corners[side], corners[(side + 1) % 4]);
            (to_x - from_x) * (y as f32 - from_y) >= (to_y - from_y) * (x as f32 - from_x)
        });
        for (shade, most) in page.get_pixel_mut(x, y).0.iter_mut().zip(MARKER).filter(|_| is_inside) {
            *shade = (*shade).min((most * 255.0) as u8);
        }
    }
}

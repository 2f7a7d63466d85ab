//! Pictures on a page that also has text, such as a pasted screenshot.

use std::collections::HashMap;

use image::{GrayImage, Luma};
use pdf_oxide::PdfDocument;
use pdf_oxide::layout::TextSpan;

use super::page::{Fault, Page};
use super::paint::{Area, Picture, holds};
use super::scan;
use crate::extract::picture::LEAST_TEXT;
use crate::extract::raster::page_key;
use crate::extract::{Job, Unread};
use crate::system::digest::Hash;

/// A picture that takes less of its page, or has fewer pixels, is a logo or a decoration.
const LEAST_SHARE: f32 = 0.02;
const FEWEST_PIXELS: i64 = 200 * 100;
/// So is one that is narrow, or stays in the page's top or bottom margin, unless it is large. All are shares of the page.
const NARROW: f32 = 0.3;
const MARGIN: f32 = 0.15;
const LARGE_SHARE: f32 = 0.06;
/// One with this many bytes of text on it is a background, or a scan that has its text already.
const TEXT_ON_BACKGROUND: usize = 40;

/// Where the pictures are that may hold text of their own.
pub fn worth_reading(pictures: &[Picture], spans: &[TextSpan], page: Area) -> Vec<Area> {
    let size = |[left, bottom, right, top]: Area| (right - left).max(0.0) * (top - bottom).max(0.0);
    let margin = MARGIN * (page[3] - page[1]);
    let is_worth_it = |Picture { area, pixels }: &&Picture| {
        let is_in_margin = area[1] > page[3] - margin || area[3] < page[1] + margin;
        let is_narrow = area[2] - area[0] < NARROW * (page[2] - page[0]);
        let on_it =
            spans.iter().filter(|span| span.page_rotation_applied != 0 || holds(area, (span.bbox.x, span.bbox.y)));
        *pixels >= FEWEST_PIXELS
            && size(*area) >= size(page) * if is_in_margin || is_narrow { LARGE_SHARE } else { LEAST_SHARE }
            && on_it.map(|span| span.text.len()).sum::<usize>() < TEXT_ON_BACKGROUND
    };
    pictures.iter().filter(is_worth_it).map(|picture| picture.area).collect()
}

/// Forgets the pictures that stand in the same place on most pages, as a letterhead does.
pub fn drop_repeated(pages: &mut [Page]) {
    let (mut counts, total) = (HashMap::<_, usize>::new(), pages.len());
    let key = |area: &Area| area.map(|edge| edge as i32);
    pages.iter().flat_map(|page| &page.pictures).for_each(|area| *counts.entry(key(area)).or_default() += 1);
    let is_repeated = |area: &Area| counts[&key(area)] > (total / 2).max(2) && area[3] - area[1] < 150.0;
    pages.iter_mut().for_each(|page| page.pictures.retain(|area| !is_repeated(area)));
}

/// Reads all of a page's pictures at once, on a drawing of the page with the rest left white.
pub fn read(own: &mut Page, page: (&PdfDocument, usize), file: &Hash, job: &Job) -> Result<(), Unread> {
    let draw = || {
        let mut drawn = scan::draw(page, job)?;
        let (left, bottom, right, top) = page.0.get_page_media_box(page.1).map_err(Unread::damaged)?;
        let turn = page.0.get_page_rotation(page.1).unwrap_or(0).rem_euclid(360);
        whiten(&mut drawn, |x, y| {
            let (x, y) = match turn {
                90 => (y, x),
                180 => (1.0 - x, y),
                270 => (1.0 - y, 1.0 - x),
                _ => (x, 1.0 - y),
            };
            !own.pictures.iter().any(|area| holds(area, (left + x * (right - left), bottom + y * (top - bottom))))
        });
        Ok(drawn)
    };
    match job.recognise(page_key(file, page.1), draw) {
        Ok(Some(lines)) if lines.iter().map(|line| line.text.len()).sum::<usize>() >= LEAST_TEXT => {
            own.pictured = scan::page(&lines).frames;
        }
        Ok(Some(_)) => {}
        Err(blocked @ Unread::Blocked(_)) => return Err(blocked),
        Ok(None) | Err(_) => own.fault = Some(Fault::Pictured),
    }
    Ok(())
}

/// `is_chosen` is given shares of the width and the height.
fn whiten(drawn: &mut GrayImage, is_chosen: impl Fn(f32, f32) -> bool) {
    let (width, height) = (drawn.width() as f32, drawn.height() as f32);
    for (x, y, pixel) in drawn.enumerate_pixels_mut().filter(|it| it.2.0 != [255]) {
        if is_chosen(x as f32 / width, y as f32 / height) {
            *pixel = Luma([255]);
        }
    }
}

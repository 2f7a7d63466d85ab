//! A page as a picture.

use image::{DynamicImage, RgbaImage};
use pdf_oxide::PdfDocument;
use pdf_oxide::layout::TextSpan;
use pdf_oxide::rendering::{RenderOptions, render_page_fit};

use crate::extract::raster::{LONGER_SIDE, Run};
use crate::extract::{Job, Unread};

pub fn admit(document: &PdfDocument, index: usize, job: &Job) -> Result<(), Unread> {
    let images = document.page_image_handles(index).unwrap_or_default();
    images.iter().try_for_each(|image| job.admit_pixels(image.width, image.height))
}

pub fn render(document: &PdfDocument, index: usize, longer_side: u32) -> Result<DynamicImage, Unread> {
    let drawn = render_page_fit(document, index, longer_side, longer_side, &RenderOptions::default().as_raw());
    let drawn = drawn.map_err(Unread::damaged)?;
    let drawn = RgbaImage::from_raw(drawn.width, drawn.height, drawn.data);
    drawn.map(DynamicImage::from).ok_or_else(|| Unread::damaged("a page cannot be drawn"))
}

/// Draws a page, and also returns its upright runs of text.
pub fn drawn(bytes: &[u8], index: usize, job: &Job) -> Result<(DynamicImage, Vec<Run>), Unread> {
    let document = PdfDocument::from_bytes(bytes.to_vec()).map_err(Unread::damaged)?;
    admit(&document, index, job)?;
    let (left, bottom, right, top) = document.get_page_media_box(index).map_err(Unread::damaged)?;
    let run = |TextSpan { text, bbox, font_size, .. }: TextSpan| {
        let [from, to] = [bbox.x, bbox.right()].map(|x| (x - left) / (right - left));
        let [above, below] = [0.9, -0.25].map(|ems| (top - bbox.y - ems * font_size) / (top - bottom));
        (text, [[from, above], [to, above], [to, below], [from, below]])
    };
    let spans = document.extract_spans(index).unwrap_or_default().into_iter();
    let upright = spans.filter(|span| span.page_rotation_applied == 0 && span.rotation_degrees == 0.0);
    Ok((render(&document, index, LONGER_SIDE)?, upright.map(run).collect()))
}

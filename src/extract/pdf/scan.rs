//! Makes a page of the lines that OCR found, for the same layout as any other.

use image::GrayImage;
use pdf_oxide::PdfDocument;

use super::drawing;
use super::page::{Fault, Frame, Page};
use super::piece::{self, Piece};
use crate::document::SeenLine;
use crate::extract::raster::{self, page_key};
use crate::extract::{Job, Unread};
use crate::system::digest::Hash;

/// The size that the body of a scan is given, in points.
const BODY: f32 = 10.0;
/// Boxes are loose, so only a line this many times the usual height is taken to be larger type.
const LARGER: f32 = 1.35;
/// In points. Edges this close are one, as they would be in a page that was not scanned.
const JITTER: f32 = 0.7 * BODY;

/// Replaces a page that has no readable text with what OCR finds in it.
pub fn read_again(
    own: &mut Page,
    (document, index): (&PdfDocument, usize),
    file: &Hash,
    job: &Job,
) -> Result<(), Unread> {
    if job.limits.ocr {
        drawing::admit(document, index, job)?;
    }
    let read: usize = own.frames.iter().flat_map(|frame| &frame.pieces).map(|piece| piece.text.len()).sum();
    match job.recognise(page_key(file, index), || draw((document, index), job)) {
        Ok(Some(lines)) if lines.iter().map(|line| line.text.len()).sum::<usize>() > read => {
            *own = Page { marks: std::mem::take(&mut own.marks), ..page(&lines) };
        }
        // A page that is only a picture lacks nothing.
        Ok(Some(_)) => own.fault = own.fault.filter(|fault| *fault != Fault::Scanned),
        Ok(None) => {}
        Err(_) => own.fault = Some(Fault::Damaged),
    }
    Ok(())
}

pub fn draw((document, index): (&PdfDocument, usize), job: &Job) -> Result<GrayImage, Unread> {
    drawing::admit(document, index, job)?;
    let (left, bottom, right, top) = document.get_page_media_box(index).map_err(Unread::damaged)?;
    let shape = ((right - left) / (top - bottom)).abs();
    let longer = (raster::MOST_PIXELS * shape.max(1.0 / shape).min(20.0)).sqrt() as u32;
    drawing::render(document, index, longer).map(raster::on_white)
}

pub fn page(lines: &[SeenLine]) -> Page {
    // The width of a long line's letters tells their size far better than its height does.
    let em = |line: &SeenLine| {
        (line.right - line.left) / line.text.chars().map(|c| if piece::is_wide(c) { 1.0 } else { 0.47 }).sum::<f32>()
    };
    let long = || lines.iter().filter(|line| line.text.len() >= 16);
    let usual_height = piece::median(long().map(|it| it.height)).or(piece::median(lines.iter().map(|it| it.height)));
    let Some(usual_height) = usual_height else { return Page { is_scan: true, ..Page::default() } };
    let usual_em = piece::median(long().map(em)).unwrap_or(0.75 * usual_height);
    let piece = |line: &SeenLine| {
        let growth = (line.height / usual_height).min(1.15 * em(line) / usual_em);
        let size = if growth > LARGER { (BODY * growth / 4.0).floor() * 4.0 + 2.0 } else { BODY };
        let [left, right, y] = [line.left, line.right, line.middle].map(|it| it * BODY / usual_em);
        Piece { text: format!("{} ", line.text), left, right, y, size, order: piece::SCANNED, ..Piece::default() }
    };
    let mut pieces: Vec<_> = lines.iter().map(piece).collect();
    pieces.sort_by(|a, b| a.left.total_cmp(&b.left));
    let mut edge = f32::MIN;
    for piece in &mut pieces {
        edge = if piece.left - edge < JITTER { edge } else { piece.left };
        piece.left = edge;
    }
    let [top, bottom] = [f32::min, f32::max].map(|outer| pieces.iter().map(|it| it.y).reduce(outer).unwrap_or(0.0));
    Page { frames: vec![Frame { pieces, top, bottom, ..Frame::default() }], is_scan: true, ..Page::default() }
}

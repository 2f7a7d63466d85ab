//! What the pages of PDFs and of pictures share, once they are pixels.

use image::{DynamicImage, GrayImage, Luma};

use crate::document::Outline;
use crate::system::digest::{self, Hash};

/// The longer side of a page that is shown, in pixels.
pub const LONGER_SIDE: u32 = 1800;
/// A page of A4 at 250 dots to the inch. More makes no print easier to read.
pub const MOST_PIXELS: f32 = 6e6;

/// A run of text, and where it stands.
pub type Run = (String, Outline);

/// What OCR's reading of a page is kept under.
pub fn page_key(file: &Hash, index: usize) -> Hash {
    digest::hash(&[file, &index.to_le_bytes()])
}

/// In grey, with what is transparent made white, and no larger than OCR has use for.
pub fn on_white(picture: DynamicImage) -> GrayImage {
    let scale = (MOST_PIXELS / (picture.width() as f32 * picture.height() as f32)).sqrt();
    let [width, height] = [picture.width(), picture.height()].map(|side| ((side as f32 * scale) as u32).max(1));
    let grey = match picture.color().has_alpha() {
        false => picture.into_luma8(),
        true => {
            let layered = picture.into_luma_alpha8();
            GrayImage::from_fn(layered.width(), layered.height(), |x, y| {
                let [shade, cover] = layered.get_pixel(x, y).0.map(u32::from);
                Luma([(255 - (255 - shade) * cover / 255) as u8])
            })
        }
    };
    if scale < 0.8 { image::imageops::thumbnail(&grey, width, height) } else { grey }
}

//! Pictures, read by OCR. A TIFF may have many pages.

use std::io::Cursor;

use image::{DynamicImage, ImageReader};

use super::raster::{on_white, page_key};
use super::{Job, Reading, Unread, pdf, tiffs};
use crate::system::digest;

pub const NAMES: &str = "png jpg jpeg tif tiff webp";
/// A smaller picture is an icon.
const FEWEST_PIXELS: u64 = 100 * 100;
/// In pixels. Inside a document that does not say how large it shows a picture, a shorter one is taken for a logo.
pub const LONGEST_LOGO: u32 = 400;
/// Less than this, in bytes, is a sign or a label in a photograph.
pub const LEAST_TEXT: usize = 24;

pub fn is_named(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| NAMES.split(' ').any(|it| it.eq_ignore_ascii_case(extension)))
}

pub fn read(bytes: &[u8], job: &Job) -> Reading {
    let (file, directories) = (digest::hash(&[bytes]), tiff_directories(bytes));
    let mut pages = Vec::new();
    for index in 0..directories.len().max(1) {
        let page = opening_at(bytes, directories.get(index));
        let (width, height) = dimensions(&page)?;
        job.admit_pixels(width, height)?;
        let draw = || decode(&page).map(on_white);
        pages.push(match u64::from(width) * u64::from(height) < FEWEST_PIXELS {
            true => Some(Vec::new()),
            false => job.recognise(page_key(&file, index), draw)?,
        });
    }
    let pages = pages.into_iter().collect::<Option<Vec<_>>>();
    let pages = pages.ok_or_else(|| Unread::Failed("OCR has not read the picture".to_owned()))?;
    if pages.iter().flatten().map(|line| line.text.len()).sum::<usize>() < LEAST_TEXT {
        return Err(Unread::Skipped("the picture shows no text, or only a few words".to_owned()));
    }
    Ok(pdf::from_pictures(&pages).into())
}

pub fn page(bytes: &[u8], index: usize, job: &Job) -> Result<DynamicImage, Unread> {
    let page = opening_at(bytes, tiff_directories(bytes).get(index));
    let (width, height) = dimensions(&page)?;
    job.admit_pixels(width, height)?;
    decode(&page)
}

/// In pixels, of a picture in a format that kb reads.
pub fn longer_side(bytes: &[u8]) -> Option<u32> {
    dimensions(bytes).ok().map(|(width, height)| width.max(height))
}

fn dimensions(page: &[u8]) -> Result<(u32, u32), Unread> {
    tiffs::dimensions(page).map_or_else(|| reader(page)?.into_dimensions().map_err(Unread::damaged), Ok)
}

fn decode(page: &[u8]) -> Result<DynamicImage, Unread> {
    match tiffs::dimensions(page) {
        Some(_) => tiffs::decode(page).map_err(Unread::damaged),
        None => reader(page)?.decode().map_err(Unread::damaged),
    }
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>, Unread> {
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(Unread::damaged)?;
    // The limits are kb's own, on pixels and on the process's memory.
    reader.no_limits();
    Ok(reader)
}

/// Where each page of a TIFF is described, in the file's own byte order and width.
fn tiff_directories(bytes: &[u8]) -> Vec<Vec<u8>> {
    let Ok(mut tiff) = tiff::decoder::Decoder::new(Cursor::new(bytes)) else { return Vec::new() };
    let is_big_tiff = bytes[2..4].contains(&43);
    let mut directories = Vec::new();
    while let Some(pointer) = tiff.ifd_pointer() {
        let mut offset = pointer.0.to_le_bytes()[..if is_big_tiff { 8 } else { 4 }].to_vec();
        if bytes.starts_with(b"MM") {
            offset.reverse();
        }
        directories.push(offset);
        if !tiff.more_images() || tiff.next_image().is_err() {
            break;
        }
    }
    directories
}

/// The picture library reads only a TIFF's first page, so it is given a copy whose header points to another.
fn opening_at(bytes: &[u8], directory: Option<&Vec<u8>>) -> Vec<u8> {
    let directory = directory.map_or(&[][..], Vec::as_slice);
    [&bytes[..directory.len()], directory, &bytes[2 * directory.len()..]].concat()
}

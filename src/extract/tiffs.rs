//! The kinds of TIFF that scanners and fax machines write, and that the picture library lacks.

use std::error::Error;
use std::io::Cursor;

use hayro_ccitt::{DecodeSettings, DecoderContext, EncodingMode};
use image::{DynamicImage, GrayImage, ImageFormat, ImageReader, Luma, imageops};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

const FAX_OPTIONS: Tag = Tag::Unknown(292);
/// Where the JPEG of the first standard begins, and its length.
const OLD_JPEG: [Tag; 2] = [Tag::Unknown(513), Tag::Unknown(514)];

// The compressions.
const MODIFIED_HUFFMAN: u32 = 2;
const GROUP_3: u32 = 3;
const JPEG: u32 = 6;

// How samples stand for colours.
const BLACK_IS_ZERO: u32 = 1;
const PALETTE: u32 = 3;
const LUMA_AND_CHROMA: u32 = 6;

type Decoded<T> = Result<T, Box<dyn Error>>;

struct Page<'a>(Decoder<Cursor<&'a [u8]>>);

pub fn dimensions(file: &[u8]) -> Option<(u32, u32)> {
    Decoder::new(Cursor::new(file)).ok()?.dimensions().ok()
}

/// Decodes the first page.
pub fn decode(file: &[u8]) -> Decoded<DynamicImage> {
    let (mut page, mut copy) = (Page::open(file)?, file.to_vec());
    let [starts, lengths] = [Tag::StripOffsets, Tag::StripByteCounts].map(|tag| page.numbers(tag));
    let strips = starts
        .into_iter()
        .zip(lengths)
        .map(|(start, length)| start.min(file.len())..start.saturating_add(length).min(file.len()));
    let strips: Vec<_> = strips.collect();
    let [compression, colours] = [Tag::Compression, Tag::PhotometricInterpretation].map(|tag| page.number(tag));
    if page.number(Tag::FillOrder) == 2 && compression != JPEG {
        strips.iter().for_each(|strip| copy[strip.clone()].iter_mut().for_each(|byte| *byte = byte.reverse_bits()));
    }
    let strips: Vec<_> = strips.into_iter().map(|strip| &copy[strip]).collect();
    let picture = match (compression, colours) {
        (MODIFIED_HUFFMAN | GROUP_3, _) => page.fax(&strips)?.into(),
        (JPEG, _) => page.old_jpeg(file, &strips)?,
        (_, PALETTE) => page.with_palette(copy)?.into(),
        (_, LUMA_AND_CHROMA) => {
            let (size, samples) = (page.0.dimensions()?, samples(&copy)?);
            let luma = samples.into_iter().step_by(3).collect();
            GrayImage::from_raw(size.0, size.1, luma).ok_or("it has too few pixels")?.into()
        }
        _ => by_library(&copy, ImageFormat::Tiff)?,
    };
    // A fax of standard resolution has half as many rows to the inch as columns.
    let [across, down] = [Tag::XResolution, Tag::YResolution].map(|tag| match page.numbers(tag)[..] {
        [count, per] if per > 0 => count / per,
        _ => 0,
    });
    let is_squat = down > 0 && across > down * 3 / 2;
    Ok(if is_squat { picture.resize_exact(picture.width(), 2 * picture.height(), imageops::Triangle) } else { picture })
}

fn samples(file: &[u8]) -> Decoded<Vec<u8>> {
    match Page::open(file)?.0.read_image()? {
        DecodingResult::U8(samples) => Ok(samples),
        _ => Err("its samples are of an unknown kind".into()),
    }
}

fn by_library(file: &[u8], format: ImageFormat) -> Decoded<DynamicImage> {
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.no_limits();
    Ok(reader.decode()?)
}

impl<'a> Page<'a> {
    /// The limits are kb's own, on pixels and on the process's memory.
    fn open(file: &'a [u8]) -> Decoded<Self> {
        Ok(Self(Decoder::new(Cursor::new(file))?.with_limits(Limits::unlimited())))
    }

    fn number(&mut self, tag: Tag) -> u32 {
        self.0.find_tag_unsigned(tag).ok().flatten().unwrap_or(0)
    }

    /// A fraction is two of them.
    fn numbers(&mut self, tag: Tag) -> Vec<usize> {
        self.0.get_tag_u32_vec(tag).unwrap_or_default().into_iter().map(|number| number as usize).collect()
    }

    fn fax(&mut self, strips: &[&[u8]]) -> Decoded<GrayImage> {
        let (width, height) = self.0.dimensions()?;
        let has_line_ends = self.number(Tag::Compression) == GROUP_3;
        let is_two_dimensional = has_line_ends && self.number(FAX_OPTIONS) & 1 != 0;
        let rows = Some(self.number(Tag::RowsPerStrip)).filter(|rows| (1..height).contains(rows)).unwrap_or(height);
        let mut context = DecoderContext::new(DecodeSettings {
            columns: width,
            rows,
            end_of_block: true,
            end_of_line: has_line_ends,
            rows_are_byte_aligned: !has_line_ends,
            encoding: if is_two_dimensional { EncodingMode::Group3_2D { k: 4 } } else { EncodingMode::Group3_1D },
            invert_black: self.number(Tag::PhotometricInterpretation) == BLACK_IS_ZERO,
        });
        let mut pixels = Pixels(Vec::new());
        for (strip, top) in strips.iter().zip((0..height).step_by(rows as usize)) {
            let (decoded, rows) = (hayro_ccitt::decode(strip, &mut pixels, &mut context), rows.min(height - top));
            // The padding after the last row reads as a broken one.
            let end = (top + rows) as usize * width as usize;
            if pixels.0.len() + (width as usize) < end {
                decoded.map_err(|error| format!("{error:?}"))?;
            }
            pixels.0.resize(end, u8::MAX);
        }
        Ok(GrayImage::from_raw(width, height, pixels.0).ok_or("it has too few pixels")?)
    }

    /// The strips go on from a JPEG's opening, unless that is the whole picture or they are.
    fn old_jpeg(&mut self, file: &[u8], strips: &[&[u8]]) -> Decoded<DynamicImage> {
        let [start, length] = OLD_JPEG.map(|tag| self.number(tag) as usize);
        let first_strip = self.numbers(Tag::StripOffsets).first().copied().unwrap_or(0);
        let jpeg = match file.get(start..) {
            Some(rest) if start > 0 && (length == 0 || (start..=start + length).contains(&first_strip)) => {
                rest.to_vec()
            }
            Some(rest) if start > 0 => [&rest[..length.min(rest.len())], &strips.concat()].concat(),
            _ => strips.concat(),
        };
        by_library(&jpeg, ImageFormat::Jpeg)
    }

    /// The library is given a copy which says that the numbers of the colours are shades of grey.
    fn with_palette(&mut self, mut copy: Vec<u8>) -> Decoded<GrayImage> {
        let is_big_endian = copy.starts_with(b"MM");
        let entry: &[u8] =
            if is_big_endian { &[1, 6, 0, 3, 0, 0, 0, 1, 0, 3] } else { &[6, 1, 3, 0, 1, 0, 0, 0, 3, 0] };
        let entries = copy.get_mut(self.0.ifd_pointer().map_or(0, |it| it.0 as usize)..).unwrap_or_default();
        let at = entries.windows(entry.len()).position(|it| it == entry).ok_or("its palette is of an unknown kind")?;
        entries[at + 8 + usize::from(is_big_endian)] = BLACK_IS_ZERO as u8;
        let ((width, height), bits) = (self.0.dimensions()?, self.number(Tag::BitsPerSample).max(1) as usize);
        let (palette, samples) = (self.numbers(Tag::ColorMap), samples(&copy)?);
        let row = (width as usize * bits).div_ceil(8);
        if 8 % bits != 0 || palette.len() != 3 << bits || samples.len() < row * height as usize {
            return Err("its palette is of an unknown kind".into());
        }
        Ok(GrayImage::from_fn(width, height, |x, y| {
            let bit = x as usize * bits;
            let colour = usize::from(samples[y as usize * row + bit / 8] << (bit % 8) >> (8 - bits));
            let [red, green, blue] = [0, 1, 2].map(|channel| palette[(channel << bits) + colour]);
            Luma([((3 * red + 6 * green + blue) / 2570) as u8])
        }))
    }
}

struct Pixels(Vec<u8>);

impl hayro_ccitt::Decoder for Pixels {
    fn push_pixels(&mut self, white: bool, count: u32) {
        self.0.resize(self.0.len() + count as usize, if white { u8::MAX } else { 0 });
    }

    fn next_line(&mut self) {}
}

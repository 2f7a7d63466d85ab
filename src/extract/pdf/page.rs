//! Reads one page's text and ruled lines, turned upright, and judges whether it is readable.

use std::collections::BTreeMap;

use pdf_oxide::PdfDocument;
use pdf_oxide::annotation_types::WidgetFieldType;
use pdf_oxide::annotations::Annotation;
use pdf_oxide::elements::{PathContent, PathOperation};
use pdf_oxide::fonts::MappingProvenance;
use pdf_oxide::layout::TextSpan;
use unicode_normalization::UnicodeNormalization;

use super::fonts::Fonts;
use super::marks::Marks;
use super::piece::{self, Piece};
use super::ruled::{self, PlacedTable, Point};

/// A page that one picture covers is a scan if it has no more text than a stamp or a page number.
const STAMP_CHARACTERS: usize = 40;
/// A page with no text but this many strokes is a drawing, or text turned into outlines.
const DRAWING_STROKES: usize = 500;

#[derive(Default)]
pub struct Page {
    /// One for each direction of writing, the fullest first.
    pub frames: Vec<Frame>,
    /// Vertical or right-to-left text, in the library's order.
    pub unarranged: Option<String>,
    pub fault: Option<Fault>,
    pub marks: Marks,
    /// Whether OCR gave its text.
    pub is_scan: bool,
}

pub struct Frame {
    pub pieces: Vec<Piece>,
    pub tables: Vec<PlacedTable>,
    pub top: f32,
    pub bottom: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Scanned,
    Unmappable,
    Damaged,
}

/// The page's corners in the file's own coordinates, where `y` grows upwards.
#[derive(Clone, Copy)]
struct MediaBox {
    low: Point,
    high: Point,
}

impl Page {
    pub fn read(document: &PdfDocument, index: usize, fonts: &mut Fonts) -> Self {
        fonts.meet_page(document, index);
        Self::try_read(document, index, fonts).unwrap_or(Self { fault: Some(Fault::Damaged), ..Self::default() })
    }

    pub fn is_blank(&self) -> bool {
        self.frames.is_empty() && self.unarranged.is_none()
    }

    fn try_read(document: &PdfDocument, index: usize, fonts: &Fonts) -> pdf_oxide::Result<Self> {
        let mut spans = document.extract_spans(index)?;
        let (left, bottom, right, top) = document.get_page_media_box(index).unwrap_or((0.0, 0.0, 612.0, 792.0));
        let media_box = MediaBox { low: (left, bottom), high: (right, top) };
        let paths = document.extract_paths(index).unwrap_or_default();

        let drawn = characters(&spans);
        spans.iter_mut().for_each(|span| span.text = mapped_text(span, fonts));
        let readable = characters(&spans);
        if readable * 2 < drawn {
            return Ok(Self { fault: Some(Fault::Unmappable), ..Self::default() });
        }
        // A ligature is drawn as one character and read as several.
        let fault = if drawn.saturating_sub(readable) * 10 > drawn {
            Some(Fault::Unmappable)
        } else if readable <= STAMP_CHARACTERS {
            missing_text(document, index, media_box, &paths, readable)?
        } else {
            None
        };
        if characters(spans.iter().filter(|span| span.wmode == 1 || span.text.contains(is_right_to_left))) * 2
            > readable
        {
            return Ok(Self { unarranged: Some(document.extract_text(index)?), fault, ..Self::default() });
        }
        let (annotations, strokes) = (document.get_annotations(index).unwrap_or_default(), strokes(&paths));
        let marks = Marks::apply(&mut spans, &annotations, &strokes);
        spans.extend(form_values(annotations));
        Ok(Self { frames: frames(spans, &strokes, media_box), fault, marks, ..Self::default() })
    }
}

fn characters<'a>(spans: impl IntoIterator<Item = &'a TextSpan>) -> usize {
    spans.into_iter().flat_map(|span| span.text.chars()).filter(|c| !c.is_whitespace()).count()
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}

/// The span's text, without what the library could only guess at.
fn mapped_text(span: &TextSpan, fonts: &Fonts) -> String {
    let is_private = |c: char| matches!(c, '\u{E000}'..='\u{F8FF}' | '\u{F0000}'..);
    let mut text = String::with_capacity(span.text.len());
    if span.provenance == Some(MappingProvenance::Fallback) || fonts.is_unmappable(&span.font_name) {
        return text;
    }
    for c in span.text.chars() {
        match c {
            // Word draws its bullets with the private characters of symbol fonts.
            '\u{F020}'..='\u{F0FF}' if span.text.trim().chars().count() == 1 => text.push('•'),
            '\u{AD}' => text.push('-'),
            // Ligatures, and radicals that some fonts give for the characters that look like them.
            '\u{FB00}'..='\u{FB06}' | '\u{2F00}'..='\u{2FD5}' => text.extend(c.nfkc()),
            _ if c.is_whitespace() => text.push(' '),
            _ if c.is_control() || is_private(c) || c == char::REPLACEMENT_CHARACTER => {}
            _ => text.push(c),
        }
    }
    text
}

/// Why a page has little or no text, unless it is meant to.
fn missing_text(
    document: &PdfDocument,
    index: usize,
    media_box: MediaBox,
    paths: &[PathContent],
    readable: usize,
) -> pdf_oxide::Result<Option<Fault>> {
    let pictured: f32 = document
        .page_image_handles(index)
        .unwrap_or_default()
        .iter()
        .map(|image| (image.bbox.width * image.bbox.height).abs())
        .sum();
    let area = ((media_box.high.0 - media_box.low.0) * (media_box.high.1 - media_box.low.1)).abs();
    if readable > 0 {
        return Ok((pictured > 0.8 * area).then_some(Fault::Scanned));
    }
    if pictured > 0.0 || paths.iter().map(|path| path.operations.len()).sum::<usize>() > DRAWING_STROKES {
        return Ok(Some(Fault::Scanned));
    }
    // The library passes over a page whose content it cannot unpack.
    document.get_page_content_data(index).map(|_| None)
}

/// What has been typed into the page's form fields.
fn form_values(annotations: Vec<Annotation>) -> impl Iterator<Item = TextSpan> {
    annotations.into_iter().filter_map(|field| {
        let text = match field.field_type? {
            WidgetFieldType::Text | WidgetFieldType::Choice { .. } => field.field_value?,
            WidgetFieldType::Checkbox { checked: true } => "[x]".to_owned(),
            _ => return None,
        };
        let [left, bottom, right, _] = field.rect?.map(|edge| edge as f32);
        let bbox = pdf_oxide::geometry::Rect::new(left, bottom + 3.0, right - left, 10.0);
        Some(TextSpan { text, bbox, font_size: 10.0, sequence: usize::MAX, ..TextSpan::default() })
    })
}

fn frames(spans: Vec<TextSpan>, strokes: &[(Point, Point)], media_box: MediaBox) -> Vec<Frame> {
    let mut by_angle: BTreeMap<i32, Vec<TextSpan>> = BTreeMap::new();
    for span in spans.into_iter().filter(|span| !span.text.trim().is_empty()) {
        // The text layer of a scan leans a little, line by line.
        by_angle.entry((span.rotation_degrees / 15.0).round() as i32 * 15).or_default().push(span);
    }
    let mut directions: Vec<_> = by_angle.into_iter().collect();
    directions.sort_by_cached_key(|(_, spans)| std::cmp::Reverse(characters(spans)));
    let frame = |(angle, spans): (i32, Vec<TextSpan>)| {
        let (sin, cos) = (angle as f32).to_radians().sin_cos();
        let upright = |(x, y): Point| (x * cos + y * sin, x * sin - y * cos);
        let mut pieces: Vec<Piece> = spans.into_iter().filter_map(|span| piece(span, media_box, upright)).collect();
        let tables = ruled::take_tables(&mut pieces, strokes.iter().map(|&(from, to)| (upright(from), upright(to))));
        let (a, b) = (upright(media_box.low).1, upright(media_box.high).1);
        Frame { pieces: piece::phrases(pieces), tables, top: a.min(b), bottom: a.max(b) }
    };
    directions.into_iter().map(frame).collect()
}

fn piece(span: TextSpan, media_box: MediaBox, upright: impl Fn(Point) -> Point) -> Option<Piece> {
    // On a rotated page the library turns the boxes but not the lines, so its turn is undone.
    let (bounds, (left, bottom)) = (span.bbox, media_box.low);
    let (x, y) = (bounds.x - left, bounds.y - bottom);
    let (origin, width, height) = match span.page_rotation_applied {
        90 => ((media_box.high.0 - y - bounds.height, bottom + x), bounds.height, bounds.width),
        180 => {
            ((media_box.high.0 - x - bounds.width, media_box.high.1 - y - bounds.height), bounds.width, bounds.height)
        }
        270 => ((left + y, media_box.high.1 - x - bounds.width), bounds.height, bounds.width),
        _ => ((bounds.x, bounds.y), bounds.width, bounds.height),
    };
    let (left, y) = upright(origin);
    let size = if span.font_size > 1.0 { span.font_size } else { height.max(1.0) };
    // Padding with spaces must not hide the gap to the next cell.
    let space = size * if span.is_monospace { 0.6 } else { 0.27 };
    let padding = (span.text.len() - span.text.trim_end().len()).saturating_sub(1) as f32 * space;
    let right = left + (width - padding).max(0.0);
    (left + right + y + size).is_finite().then(|| Piece {
        text: span.text,
        left,
        right,
        y,
        size,
        bold: span.font_weight.is_bold(),
        order: span.sequence,
    })
}

/// The straight lines that are drawn: the edges of outlined shapes, and filled shapes thin enough to be lines.
fn strokes(paths: &[PathContent]) -> Vec<(Point, Point)> {
    let is_thin = |width: f32, height: f32| width.abs().min(height.abs()) < ruled::TOLERANCE;
    let mut strokes = Vec::new();
    for path in paths {
        let shows_edges = path.stroke_color.is_some() || is_thin(path.bbox.width, path.bbox.height);
        let (mut start, mut at) = ((0.0, 0.0), (0.0, 0.0));
        for operation in &path.operations {
            match *operation {
                PathOperation::MoveTo(x, y) => (start, at) = ((x, y), (x, y)),
                PathOperation::CurveTo(.., x, y) => at = (x, y),
                PathOperation::LineTo(x, y) if shows_edges => {
                    strokes.push((std::mem::replace(&mut at, (x, y)), (x, y)))
                }
                PathOperation::ClosePath if shows_edges => strokes.push((std::mem::replace(&mut at, start), start)),
                PathOperation::Rectangle(x, y, width, height) if shows_edges || is_thin(width, height) => {
                    let corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)];
                    strokes.extend(corners.windows(2).map(|edge| (edge[0], edge[1])));
                }
                _ => {}
            }
        }
    }
    strokes
}

//! Reads one page's text and ruled lines, turned upright, and judges whether it is readable.

use std::collections::BTreeMap;

use pdf_oxide::PdfDocument;
use pdf_oxide::elements::{PathContent, PathOperation};
use pdf_oxide::layout::TextSpan;

use super::fonts::Fonts;
use super::marks::Marks;
use super::outline::Tags;
use super::paint::{Area, Painting};
use super::piece::{self, Piece, Point};
use super::spans::{self, Glyphs};
use super::tables::{self, PlacedTable, Rules};
use super::{forms, hidden, pictures, scripts};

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
    /// Whether words that cannot be seen were left out.
    pub has_hidden: bool,
    /// Where it has pictures that may hold text, and what OCR found in them.
    pub pictures: Vec<Area>,
    pub pictured: Vec<Frame>,
}

/// What reading a page needs to know of its file.
pub struct Source<'a> {
    pub document: &'a PdfDocument,
    pub fonts: Fonts,
    pub tags: Tags,
    pub reads_hidden: bool,
}

#[derive(Default)]
pub struct Frame {
    pub pieces: Vec<Piece>,
    pub tables: Vec<PlacedTable>,
    pub rules: Rules,
    pub top: f32,
    pub bottom: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Scanned,
    Unmappable,
    Damaged,
    Pictured,
}

/// The page's corners in the file's own coordinates, where `y` grows upwards.
#[derive(Clone, Copy)]
struct MediaBox {
    low: Point,
    high: Point,
}

impl Page {
    pub fn read(source: &mut Source, index: usize) -> Self {
        source.fonts.meet_page(source.document, index);
        Self::try_read(source, index).unwrap_or(Self { fault: Some(Fault::Damaged), ..Self::default() })
    }

    pub fn is_blank(&self) -> bool {
        self.frames.is_empty() && self.unarranged.is_none()
    }

    fn try_read(source: &Source, index: usize) -> pdf_oxide::Result<Self> {
        let document = source.document;
        let mut spans = document.extract_spans(index)?;
        let (left, bottom, right, top) = document.get_page_media_box(index).unwrap_or((0.0, 0.0, 612.0, 792.0));
        let media_box = MediaBox { low: (left, bottom), high: (right, top) };
        let paths = document.extract_paths(index).unwrap_or_default();

        let drawn = characters(&spans);
        let mut baseline = f32::MAX;
        for span in &mut spans {
            let opens_line = (std::mem::replace(&mut baseline, span.bbox.y) - span.bbox.y).abs() > span.font_size / 2.0;
            spans::clean(span, &source.fonts, opens_line);
        }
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
        let (mut painting, glyphs) = (Painting::of(document, index), Glyphs::of(document, index));
        let has_hidden = !source.reads_hidden && hidden::remove(&mut spans, &mut painting, &annotations, &glyphs);
        let pictures = pictures::worth_reading(&painting.pictures, &spans, [left, bottom, right, top]);
        for span in &mut spans {
            span.heading_level = source.tags.level(span);
            spans::drop_leaders(span);
        }
        let marks = Marks::apply(&mut spans, &annotations, &strokes);
        spans.extend(forms::values(annotations));
        let frames = frames(spans, (&strokes, &painting), &glyphs, media_box);
        Ok(Self { frames, fault, marks, has_hidden, pictures, ..Self::default() })
    }
}

fn characters<'a>(spans: impl IntoIterator<Item = &'a TextSpan>) -> usize {
    spans.into_iter().flat_map(|span| span.text.chars()).filter(|c| !c.is_whitespace()).count()
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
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

fn frames(
    spans: Vec<TextSpan>,
    (strokes, painting): (&[(Point, Point)], &Painting),
    glyphs: &Glyphs,
    media_box: MediaBox,
) -> Vec<Frame> {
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
        let mut pieces: Vec<Piece> = spans.iter().flat_map(|span| pieces(span, media_box, upright)).collect();
        scripts::mark(&mut pieces, |piece| {
            let glyph = glyphs.opening(&piece.text, (piece.left, -piece.y), 2.0 * piece.size).filter(|_| angle == 0);
            glyph.map(|glyph| -glyph.origin_y)
        });
        let strokes: Vec<_> = strokes.iter().map(|&(from, to)| (upright(from), upright(to))).collect();
        let shaded = painting.layers.iter().filter(|layer| layer.is_solid && layer.colour != Some([1.0; 3]));
        let shaded = shaded.map(|it| (upright((it.area[0], it.area[1])), upright((it.area[2], it.area[3]))));
        let (tables, rules) = (tables::take_ruled(&mut pieces, &strokes), Rules::new(&strokes, shaded));
        let (a, b) = (upright(media_box.low).1, upright(media_box.high).1);
        Frame { pieces: piece::phrases(pieces), tables, rules, top: a.min(b), bottom: a.max(b) }
    };
    directions.into_iter().map(frame).collect()
}

fn pieces(span: &TextSpan, media_box: MediaBox, upright: impl Fn(Point) -> Point) -> Vec<Piece> {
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
    let whole = Piece {
        left,
        right: left + width.max(0.0),
        y: y - span.text_rise * size,
        size,
        bold: span.font_weight.is_bold(),
        italic: span.is_italic,
        order: span.sequence,
        tagged: span.heading_level,
        ..Piece::default()
    };
    if (left + width + whole.y + size).is_finite() { spans::pieces(span, &whole) } else { Vec::new() }
}

/// The straight lines that are drawn: the edges of outlined shapes, and filled shapes thin enough to be lines.
fn strokes(paths: &[PathContent]) -> Vec<(Point, Point)> {
    let is_thin = |width: f32, height: f32| width.abs().min(height.abs()) < tables::TOLERANCE;
    let is_narrow = |path: &&PathContent| is_thin(path.bbox.width, path.bbox.height);
    let mut shades: Vec<_> = paths.iter().filter(|it| !is_narrow(it)).filter_map(|it| it.fill_color).collect();
    shades.retain(|shade| shade.r + shade.g + shade.b > 1.5);
    shades.dedup();
    // Shading is laid cell by cell, and the cells that only keep columns apart are as thin as lines.
    let is_shading = |it: &&PathContent| {
        it.stroke_color.is_none() && it.fill_color.is_some_and(|own| shades.iter().take(16).any(|shade| *shade == own))
    };
    let mut strokes = Vec::new();
    for path in paths.iter().filter(|path| !is_shading(path)) {
        let shows_edges = path.stroke_color.is_some() || is_narrow(&path);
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

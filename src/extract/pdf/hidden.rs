//! Words that cannot be seen: painted over, of the colour that they stand on, or drawn with no ink.
//!
//! Where a picture or a shape leaves any doubt, the word is kept. So is the invisible text that OCR lays over a scan.

use std::ops::Range;

use pdf_oxide::annotation_types::AnnotationSubtype as Kind;
use pdf_oxide::annotations::Annotation;
use pdf_oxide::layout::TextSpan;

use super::paint::{self, Colour, Layer, Painting, Text, holds};
use super::piece::between;
use super::spans::{self, BLANK, Glyphs};

const PAPER: Colour = [1.0; 3];
/// A page with more shapes is a drawing.
const MOST_LAYERS: usize = 20_000;

struct PaintedPage<'a> {
    painting: &'a Painting,
    glyphs: &'a Glyphs<'a>,
    /// Upwards, each with whether it is known to be part of a span that lies as deep as it does.
    texts: Vec<(&'a Text, bool)>,
}

/// Blanks out such words, and says whether there were any.
pub fn remove(spans: &mut [TextSpan], painting: &mut Painting, annotations: &[Annotation], glyphs: &Glyphs) -> bool {
    painting.layers.extend(annotations.iter().filter_map(cover));
    if painting.layers.len() > MOST_LAYERS {
        return false;
    }
    let mut page = PaintedPage { painting, glyphs, texts: painting.texts.iter().map(|text| (text, false)).collect() };
    page.texts.sort_by(|a, b| a.0.origin.1.total_cmp(&b.0.origin.1));
    let mut upright: Vec<_> =
        spans.iter_mut().filter(|span| span.page_rotation_applied == 0 && span.rotation_degrees == 0.0).collect();
    upright.sort_by_key(|span| span.sequence);
    let mut depth = 0;
    let depths: Vec<_> = upright.iter().map(|span| page.claim(span, &mut depth)).collect();
    let mut is_any = false;
    for (span, depth) in upright.into_iter().zip(depths) {
        if let Some(text) = depth.and_then(|depth| page.seen_text(span, depth)) {
            (span.text, is_any) = (text, true);
        }
    }
    is_any
}

/// A filled rectangle that was added as a comment.
fn cover(annotation: &Annotation) -> Option<Layer> {
    let is_filled = annotation.interior_color.as_ref().is_some_and(|colour| !colour.is_empty());
    let is_blended = annotation.raw_dict.as_ref().is_some_and(|entries| entries.contains_key("BM"));
    let is_opaque = annotation.opacity.is_none_or(|alpha| alpha >= 1.0) && !is_blended && !annotation.flags.is_hidden();
    let [left, bottom, right, top] = annotation.rect?.map(|edge| edge as f32);
    let area = paint::bounds(&[(left, bottom), (right, top)]);
    (annotation.subtype_enum == Kind::Square && is_filled && is_opaque).then_some(Layer {
        area,
        is_solid: true,
        colour: None,
    })
}

fn is_like(a: Colour, b: Colour) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.03)
}

impl PaintedPage<'_> {
    /// How many layers lie below a span, if the page's own content draws it. `depth` is that of the span before.
    fn claim(&mut self, span: &TextSpan, depth: &mut usize) -> Option<usize> {
        let first = self.texts.partition_point(|it| it.0.origin.1 < span.bbox.y - 0.5);
        let count = self.texts[first..].partition_point(|it| it.0.origin.1 < span.bbox.y + 0.5);
        let level = &mut self.texts[first..first + count];
        let starts = level.iter().filter(|it| !it.1 && (it.0.origin.0 - span.bbox.x).abs() < 0.5);
        *depth = starts.map(|it| it.0.layers_below).filter(|own| own >= depth).min().unwrap_or(*depth);
        let mut own = level.iter_mut().filter(|it| it.0.layers_below == *depth && it.0.origin.0 < span.bbox.right());
        let is_drawn = own.by_ref().map(|it| it.1 |= it.0.origin.0 > span.bbox.x - 0.5).count() > 0;
        (is_drawn && !span.font_name.is_empty()).then_some(*depth)
    }

    /// The span's text, if some of it cannot be seen.
    fn seen_text(&self, span: &TextSpan, depth: usize) -> Option<String> {
        let (y, size) = (span.bbox.y, span.font_size);
        let crosses = |[left, bottom, right, top]: paint::Area| {
            left < span.bbox.right() && span.bbox.x < right && bottom < y + 0.5 * size && y + 0.1 * size < top
        };
        let layers = self.painting.layers.iter().enumerate();
        let layers: Vec<_> =
            layers.filter(|(_, it)| crosses(it.area) && it.area[3] - it.area[1] > 0.3 * size).collect();
        let texts = between(&self.texts, |it| it.0.origin.1, y - 0.5..y + 0.5);
        let backgrounds = || layers.iter().filter_map(|it| it.1.colour).chain([PAPER]);
        let may_blend =
            |text: &Text| text.colour.is_some_and(|own| backgrounds().any(|background| is_like(own, background)));
        if layers.iter().all(|(at, _)| *at < depth) && !texts.iter().any(|it| it.0.is_invisible || may_blend(it.0)) {
            return None;
        }
        let is_invisible = |word: &str, xs: Range<f32>| {
            let middle = (xs.start.midpoint(xs.end), y + 0.3 * size);
            let before = || texts.iter().filter(|it| it.0.origin.0 < xs.end);
            let inset = (0.2 * (xs.end - xs.start)).min(0.5 * size);
            let corners = [(xs.start + inset, y + 0.1 * size), (xs.end - inset, y + 0.5 * size)];
            // The library joins neighbours into one span, so the word may have been drawn later than its span began.
            let is_covered = layers.iter().any(|&(at, layer)| {
                at >= depth
                    && layer.is_solid
                    && corners.iter().all(|corner| holds(&layer.area, *corner))
                    && !before().any(|(text, is_claimed)| text.layers_below > at && !is_claimed)
            });
            let background =
                match layers.iter().rfind(|(at, it)| holds(&it.area, middle) && (*at < depth || !it.is_solid)) {
                    Some((_, layer)) => layer.colour.filter(|_| layer.is_solid),
                    None => Some(PAPER),
                };
            let blends = background.is_some_and(|background| {
                before().any(|it| it.0.colour.is_some_and(|own| is_like(own, background)))
                    && !layers.iter().any(|(at, it)| *at >= depth && holds(&it.area, middle))
                    && (self.glyphs.opening(word, (xs.start, y), size))
                        .is_some_and(|it| is_like([it.color.r, it.color.g, it.color.b], background))
            });
            // Where each operator's text ends is not known, so any visible text to the left may be this.
            let has_no_ink = before().next().is_some()
                && background.is_some()
                && self.painting.pictures.is_empty()
                && before().all(|it| it.0.is_invisible);
            is_covered || blends || has_no_ink
        };
        let seen = |(word, xs): (&str, Range<f32>)| match !word.trim().is_empty() && is_invisible(word, xs) {
            true => word.chars().map(|_| BLANK).collect(),
            false => word.to_owned(),
        };
        Some(spans::words(span, span.bbox.x..span.bbox.right()).map(seen).collect()).filter(|it| *it != span.text)
    }
}

//! What is drawn over a page's words, or attached to them: lines that strike out, links and comments.

use std::ops::Range;

use pdf_oxide::annotation_types::AnnotationSubtype as Kind;
use pdf_oxide::annotations::{Annotation, LinkAction};
use pdf_oxide::layout::TextSpan;

use super::paint::{self, Area};
use super::piece::{self, Point};
use super::spans;
use crate::document::Link;
use crate::extract::inline;

/// How far above the baseline a line strikes out, in ems. Lower it underlines.
const STRIKING_HEIGHT: Range<f32> = 0.15..0.55;
/// A page with more strokes is a drawing, in which lines cross labels by chance.
const MOST_STROKES: usize = 5000;

#[derive(Default)]
pub struct Marks {
    pub links: Vec<Link>,
    pub comments: Vec<String>,
}

impl Marks {
    /// Marks the struck words of `spans`, and gives the rest.
    pub fn apply(spans: &mut [TextSpan], annotations: &[Annotation], strokes: &[(Point, Point)]) -> Self {
        let (mut marks, mut struck) = (Self::default(), Vec::new());
        for annotation in annotations {
            let areas = areas(annotation);
            match (&annotation.action, annotation.subtype_enum) {
                (Some(LinkAction::Uri(url)), _) => marks.links.extend(Link::outward(&words_in(spans, &areas), url)),
                (_, Kind::Link | Kind::Widget | Kind::Popup) => {}
                (_, kind) => {
                    let said = annotation.contents.as_deref().unwrap_or_default();
                    marks.comments.push(inline::comment(annotation.author.as_deref(), said));
                    struck.extend(areas.into_iter().filter(|_| kind == Kind::StrikeOut));
                }
            }
        }
        let level = strokes.iter().filter(|(from, to)| strokes.len() <= MOST_STROKES && (from.1 - to.1).abs() < 0.5);
        struck.extend(level.filter_map(|(from, to)| struck_by(spans, from.0.min(to.0)..from.0.max(to.0), from.1)));
        for span in spans.iter_mut().filter(|span| struck.iter().any(|area| is_level_with(span, area))) {
            let words: Vec<_> = words(span).map(|(word, x)| (word, covers(&struck, span, x))).collect();
            let run = |run: &[(&str, bool)]| {
                let text: String = run.iter().map(|(word, _)| *word).collect();
                if run[0].1 { inline::struck(&text) } else { text }
            };
            span.text = words.chunk_by(|a, b| a.1 == b.1).map(run).collect();
        }
        marks
    }
}

/// A line that does not begin and end in the text of its row is part of a drawing.
fn struck_by(spans: &[TextSpan], xs: Range<f32>, y: f32) -> Option<Area> {
    let crossed = || spans.iter().filter(|span| STRIKING_HEIGHT.contains(&((y - span.bbox.y) / span.font_size)));
    let size = crossed().next()?.font_size;
    let reaches = |x: f32| crossed().any(|it| (it.bbox.x - size / 2.0..it.bbox.right() + size / 2.0).contains(&x));
    let is_over_text =
        xs.end - xs.start > size / 2.0 && [xs.start, xs.start.midpoint(xs.end), xs.end].into_iter().all(reaches);
    is_over_text.then_some([xs.start, y - size / 3.0, xs.end, y + size / 3.0])
}

fn areas(annotation: &Annotation) -> Vec<Area> {
    let around = |points: &[f64]| {
        paint::bounds(&points.chunks_exact(2).map(|it| (it[0] as f32, it[1] as f32)).collect::<Vec<_>>())
    };
    match annotation.quad_points.as_deref() {
        Some(lines @ [_, ..]) => lines.iter().map(|line| around(line)).collect(),
        _ => annotation.rect.iter().map(|rect| around(rect)).collect(),
    }
}

fn is_level_with(span: &TextSpan, [_, bottom, _, top]: &Area) -> bool {
    let is_upright = span.page_rotation_applied == 0 && span.rotation_degrees == 0.0;
    is_upright && (*bottom..*top).contains(&(span.bbox.y + span.font_size / 3.0))
}

fn covers(areas: &[Area], span: &TextSpan, x: f32) -> bool {
    areas.iter().any(|area| is_level_with(span, area) && (area[0]..area[2]).contains(&x))
}

fn words_in(spans: &[TextSpan], areas: &[Area]) -> String {
    let mut text = String::new();
    for span in spans.iter().filter(|span| areas.iter().any(|area| is_level_with(span, area))) {
        let covered = words(span).filter(|(_, x)| covers(areas, span, *x));
        piece::append_line(&mut text, &covered.map(|(word, _)| word).collect::<String>());
    }
    text.trim().trim_end_matches(['.', ',', ';', ':']).to_owned()
}

/// Each word, with the space after it, and where its middle is.
fn words(span: &TextSpan) -> impl Iterator<Item = (&str, f32)> {
    spans::words(span, span.bbox.x..span.bbox.right()).map(|(word, xs)| (word, xs.start.midpoint(xs.end)))
}

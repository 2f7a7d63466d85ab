//! The library's runs of text: their true characters, where each word stands, and the pieces that they make.

use std::cell::OnceCell;
use std::ops::Range;

use pdf_oxide::PdfDocument;
use pdf_oxide::fonts::MappingProvenance;
use pdf_oxide::layout::{TextChar, TextSpan};
use unicode_normalization::UnicodeNormalization;

use super::fonts::Fonts;
use super::forms;
use super::piece::{self, Piece, SPACE, WordGap, is_wide};
use crate::extract::look;
use crate::text::static_pattern;

/// Stands for each character that was taken out of a span. The span is cut there.
pub const BLANK: char = '\t';

/// A page's single glyphs, which keep the baseline and the colour that their spans lose. Few pages need them.
pub struct Glyphs<'a> {
    page: (&'a PdfDocument, usize),
    upwards: OnceCell<Vec<TextChar>>,
}

impl<'a> Glyphs<'a> {
    pub fn of(document: &'a PdfDocument, index: usize) -> Self {
        Self { page: (document, index), upwards: OnceCell::new() }
    }

    /// The glyph of `text`'s first character that is nearest to a point, within half of `size`.
    pub fn opening(&self, text: &str, (x, y): (f32, f32), size: f32) -> Option<&TextChar> {
        let all = self.upwards.get_or_init(|| {
            let mut all = self.page.0.extract_chars(self.page.1).unwrap_or_default();
            all.sort_by(|a, b| a.origin_y.total_cmp(&b.origin_y));
            all
        });
        let distance = |glyph: &TextChar| (glyph.origin_x - x).abs() + (glyph.origin_y - y).abs();
        let level = piece::between(all, |glyph| glyph.origin_y, y - size / 2.0..y + size / 2.0).iter();
        let alike = level.filter(|it| (it.origin_x - x).abs() < size / 2.0 && text.trim_start().starts_with(it.char));
        alike.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

/// Takes out what the library could only guess at, and gives each character that is left its width.
pub fn clean(span: &mut TextSpan, fonts: &Fonts, opens_line: bool) {
    if span.provenance == Some(MappingProvenance::Fallback) || fonts.is_unmappable(&span.font_name) {
        return span.text.clear();
    }
    let is_private = |c: char| matches!(c, '\u{E000}'..='\u{F8FF}' | '\u{F0000}'..);
    let (mut text, mut widths) = (String::with_capacity(span.text.len()), Vec::with_capacity(span.text.len()));
    let (is_lone, font) = (span.text.trim().chars().count() == 1, forms::picture_font(&span.font_name));
    for (c, width) in span.text.chars().zip(advances(span)) {
        let start = text.len();
        match c {
            _ if let Some(is_ticked) = forms::ticked(font, c) => {
                text.push_str(&format!(" {} ", forms::tick_box(is_ticked)));
            }
            // Word gives the characters of symbol fonts private codes, and draws its bullets with them too.
            _ if look::is_private(c) => match font.glyph(c) {
                '−' | '∗' | '♦' | '→' | '⇒' if is_lone && opens_line => text.push('•'),
                glyph if glyph == ' ' || glyph == c => text.extend(is_lone.then_some('•')),
                glyph => text.push(glyph),
            },
            '\u{AD}' => text.push('-'),
            // Ligatures, and radicals that some fonts give for the characters that look like them.
            '\u{FB00}'..='\u{FB06}' | '\u{2F00}'..='\u{2FD5}' => text.extend(c.nfkc()),
            '.' if is_made_up_point(span, width) => text.push(BLANK),
            _ if c.is_whitespace() => text.push(' '),
            _ if c.is_control() || is_private(c) || c == char::REPLACEMENT_CHARACTER => {}
            _ => text.push(c),
        }
        let count = text[start..].chars().count();
        widths.extend(std::iter::repeat_n(width / count.max(1) as f32, count));
    }
    (span.text, span.char_widths) = (text, widths);
}

/// The library joins two whole numbers that stand close, as in a tight table, with a point as wide as their gap.
fn is_made_up_point(span: &TextSpan, width: f32) -> bool {
    width > 0.4 * span.font_size
        && span.char_spacing == 0.0
        && span.char_widths.first().is_some_and(|digit| (digit - width).abs() > 0.02 * span.font_size)
        && static_pattern!(r"^[0-9]+\.[0-9]{1,2}$").is_match(&span.text)
}

/// The library's widths leave out kerning, and its positions are matched up by guesswork, so each is checked.
fn advances(span: &TextSpan) -> Vec<f32> {
    let (count, xs) = (span.text.chars().count(), &span.char_x_offsets);
    let add_up = (span.char_widths.iter().sum::<f32>() - span.bbox.width).abs() < 0.2 * span.font_size;
    let are_placed = xs.len() == count
        && xs.is_sorted()
        && xs.first().is_some_and(|first| (first - span.bbox.x).abs() < 1.0 && xs[count - 1] <= span.bbox.right());
    if are_placed && !(add_up && span.char_widths.len() == count) {
        return xs.iter().zip(xs[1..].iter().chain([&span.bbox.right()])).map(|(x, next)| next - x).collect();
    }
    widths(span)
}

fn widths(span: &TextSpan) -> Vec<f32> {
    match span.char_widths.len() == span.text.chars().count() && span.char_widths.iter().any(|&it| it > 0.0) {
        true => span.char_widths.clone(),
        false => span.text.chars().map(|c| if is_wide(c) { 2.0 } else { 1.0 }).collect(),
    }
}

/// Each word with the space after it, and where it stands without that space if the span takes up `xs`.
pub fn words(span: &TextSpan, xs: Range<f32>) -> impl Iterator<Item = (&str, Range<f32>)> {
    let widths = widths(span);
    let scale = (xs.end - xs.start) / widths.iter().sum::<f32>();
    let (mut widths, mut x) = (widths.into_iter(), xs.start);
    span.text.split_inclusive(|c: char| c == ' ' || c == BLANK || is_wide(c)).map(move |word| {
        let own = scale * widths.by_ref().take(word.trim_end().chars().count()).sum::<f32>();
        let space = scale * widths.by_ref().take(word.len() - word.trim_end().len()).sum::<f32>();
        x += own + space;
        (word, x - space - own..x - space)
    })
}

/// Takes out the dots that lead the eye from a label to its figure.
pub fn drop_leaders(span: &mut TextSpan) {
    if span.text.contains("....") || span.text.contains(". . . .") {
        let blanks = |dots: &regex::Captures| BLANK.to_string().repeat(dots[0].len());
        span.text = static_pattern!(r"(?:\. ?){5,}").replace_all(&span.text, blanks).into_owned();
    }
}

/// What a span makes on either side of its blanks. `whole` has its place and its type, and no text.
pub fn pieces(span: &TextSpan, whole: &Piece) -> Vec<Piece> {
    let space = whole.size * if span.is_monospace { 0.6 } else { SPACE };
    let (mut pieces, mut is_cut) = (Vec::<Piece>::new(), true);
    for (word, xs) in words(span, whole.left..whole.right) {
        let (own, after) = word.split_at(word.trim_end().len());
        match pieces.last_mut() {
            _ if own.is_empty() => {}
            Some(piece) if !is_cut => {
                if piece.text.ends_with(' ') {
                    let gap = (xs.start - piece.right - space) / whole.size + SPACE;
                    piece.word_gaps.push(WordGap { at: piece.text.len(), end: piece.right, start: xs.start, gap });
                }
                piece.text.push_str(own);
                piece.right = xs.end;
            }
            _ => {
                let text = if span.text.starts_with(' ') { format!(" {own}") } else { own.to_owned() };
                pieces.push(Piece { text, left: xs.start, right: xs.end, ..whole.clone() });
            }
        }
        is_cut = (is_cut && own.is_empty()) || after.contains(BLANK);
        if let Some(piece) = pieces.last_mut().filter(|piece| !after.is_empty() && !piece.text.ends_with(' ')) {
            piece.text.push(' ');
        }
    }
    // Padding must not hide the gap to the next cell, but one space is part of the run.
    if let Some(last) = pieces.last_mut().filter(|_| span.text.ends_with(' ')) {
        last.right = whole.right.min(last.right + space);
    }
    pieces
}

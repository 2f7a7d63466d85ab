//! What has been filled in: form fields, and the boxes of symbol fonts.

use pdf_oxide::annotation_types::WidgetFieldType as Field;
use pdf_oxide::annotations::Annotation;
use pdf_oxide::geometry::Rect;
use pdf_oxide::layout::TextSpan;

use crate::extract::look::{Font, TICKED, UNTICKED};

const SIZE: f32 = 10.0;

pub fn tick_box(is_ticked: bool) -> &'static str {
    if is_ticked { "[x]" } else { "[ ]" }
}

pub fn has_tick_box(text: &str) -> bool {
    [false, true].into_iter().any(|is_ticked| text.contains(tick_box(is_ticked)))
}

/// The symbol font that a name in a PDF stands for, such as `ABCDEF+Wingdings-Regular` or `SymbolMT`.
pub fn picture_font(name: &str) -> Font {
    let family = name.rsplit('+').next().and_then(|it| it.split('-').next());
    Font::named(family.unwrap_or_default().trim_end_matches("MT"))
}

/// Whether a character is a ticked box, if it is a box at all.
pub fn ticked(font: Font, c: char) -> Option<bool> {
    match font.glyph(c) {
        TICKED | '☑' => Some(true),
        glyph => (glyph == UNTICKED).then_some(false),
    }
}

/// The values of the page's form fields, each where its field is.
pub fn values(annotations: Vec<Annotation>) -> impl Iterator<Item = TextSpan> {
    annotations.into_iter().filter(|field| !field.flags.is_hidden()).filter_map(|field| {
        let [left, bottom, right, top] = field.rect?.map(|edge| edge as f32);
        let in_middle = (bottom + top - 0.7 * SIZE) / 2.0;
        // The library takes radio buttons for push buttons and the reverse. Only a push button has no state.
        let (text, y) = match (field.field_type?, field.appearance_state) {
            (Field::Text | Field::Choice { .. }, _) => (field.field_value?, bottom + 3.0),
            (Field::Checkbox { .. } | Field::Radio { .. } | Field::Button, Some(state)) => {
                (format!(" {} ", tick_box(state != "Off")), in_middle)
            }
            (Field::Checkbox { .. }, None) => {
                (format!(" {} ", tick_box(field.field_value.is_some_and(|value| value != "Off"))), in_middle)
            }
            _ => return None,
        };
        let (text, bbox) = (text.replace(char::is_whitespace, " "), Rect::new(left, y, right - left, SIZE));
        let width = bbox.width.min(0.5 * SIZE * text.len() as f32);
        Some(TextSpan {
            text,
            bbox: Rect { width, ..bbox },
            font_size: SIZE,
            sequence: usize::MAX,
            ..TextSpan::default()
        })
    })
}

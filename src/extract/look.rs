//! How a run of text is set, as far as that changes what a reader takes it to say.

use std::borrow::Cow;

use crate::text::script::Script;

/// A ticked box and an empty one. The writer spells them as Markdown does.
pub const TICKED: char = '☒';
pub const UNTICKED: char = '☐';

/// The Symbol font from code 0x20 and from code 0xA0. A space stands for a piece of a large bracket.
const SYMBOLS: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑           ⟩∫",
];
/// Shades that differ by no more than this in red, green and blue cannot be told apart on a page.
const SAME_SHADE: u8 = 8;

/// A field that is `None` is inherited from the surrounding text.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Look {
    pub script: Option<Script>,
    pub font: Option<Font>,
    pub foreground: Option<Paint>,
    /// What is behind the text. With none, that is white paper.
    pub background: Option<Paint>,
    /// A marker pen. Unlike a dark background, it does not make a word processor turn plain text white.
    pub highlight: Option<Paint>,
}

/// Some fonts show pictures in the place of letters.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Font {
    Letters,
    Symbol,
    Wingdings,
    Wingdings2,
    Webdings,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Paint {
    Rgb([u8; 3]),
    /// A picture, a pattern or a colour that is not worked out. Text with it is taken to be seen.
    Unknown,
}

impl Look {
    /// The formatting of a note or a text box, which inherits nothing from the run that it is anchored in.
    pub const APART: Self = Self {
        script: Some(Script::Baseline),
        font: Some(Font::Letters),
        foreground: Some(Paint::Unknown),
        background: Some(Paint::Unknown),
        highlight: None,
    };

    pub fn on(background: Option<Paint>) -> Self {
        Self { background, ..Self::default() }
    }

    pub fn within(self, outer: Self) -> Self {
        Self {
            script: self.script.or(outer.script),
            font: self.font.or(outer.font),
            foreground: self.foreground.or(outer.foreground),
            background: self.background.or(outer.background),
            highlight: self.highlight.or(outer.highlight),
        }
    }

    /// Whether the text has the colour of what is behind it.
    pub fn is_invisible(self) -> bool {
        match self.highlight {
            Some(highlight) => self.foreground.unwrap_or(Paint::BLACK).matches(highlight),
            None => {
                self.foreground.is_some_and(|foreground| foreground.matches(self.background.unwrap_or(Paint::WHITE)))
            }
        }
    }

    pub fn changes_characters(self) -> bool {
        self.script.is_some_and(|it| it != Script::Baseline) || self.font.is_some_and(|it| it != Font::Letters)
    }

    /// The characters that say the same in plain text, one for each of its own.
    pub fn shown(self, text: &str) -> Cow<'_, str> {
        if !self.changes_characters() {
            return text.into();
        }
        // Beside codes from the private range, letters are set in another font.
        let (font, is_mixed) = (self.font.unwrap_or(Font::Letters), text.contains(is_private));
        let glyphs: String = text.chars().map(|c| if is_mixed && !is_private(c) { c } else { font.glyph(c) }).collect();
        self.script.unwrap_or(Script::Baseline).applied_to(&glyphs).into()
    }
}

/// Windows keeps the codes of a symbol font here.
pub fn is_private(c: char) -> bool {
    ('\u{F020}'..='\u{F0FF}').contains(&c)
}

pub fn tick(is_ticked: bool) -> char {
    if is_ticked { TICKED } else { UNTICKED }
}

impl Font {
    pub fn named(name: &str) -> Self {
        match name.split([',', ';']).next().unwrap_or_default().trim_matches([' ', '\'', '"']).to_lowercase().as_str() {
            "symbol" => Self::Symbol,
            "wingdings" => Self::Wingdings,
            "wingdings 2" | "wingdings2" => Self::Wingdings2,
            "webdings" => Self::Webdings,
            _ => Self::Letters,
        }
    }

    /// Returns the character that this font shows for `c`. Among dingbats, only boxes, ticks and arrows are known.
    pub fn glyph(self, c: char) -> char {
        let Ok(code) = u8::try_from(if is_private(c) { c as u32 & 0xFF } else { c as u32 }) else { return c };
        let glyph = match (self, code) {
            (Self::Letters, _) => Some(c),
            (Self::Symbol, 0x20..=0x7E) => SYMBOLS[0].chars().nth(usize::from(code - 0x20)),
            (Self::Symbol, 0xA0..) => SYMBOLS[1].chars().nth(usize::from(code - 0xA0)),
            (Self::Wingdings, 0x6D | 0x6F..=0x72 | 0xA1..=0xA3 | 0xA8)
            | (Self::Wingdings2, 0x2A | 0x30 | 0x35 | 0x81 | 0x99 | 0x9A | 0xA3)
            | (Self::Webdings, 0x63)
            // The Symbol font has nothing at these, and so shows a box.
            | (Self::Symbol, 0x7F..) => Some(UNTICKED),
            (Self::Wingdings, 0x78 | 0xA4 | 0xA5 | 0xFD | 0xFE) | (Self::Wingdings2, 0x51..=0x56 | 0x9E) => Some(TICKED),
            (Self::Wingdings, 0xFC) | (Self::Wingdings2, 0x50) | (Self::Webdings, 0x61) => Some('✓'),
            (Self::Wingdings, 0xFB) | (Self::Wingdings2, 0x4F) | (Self::Webdings, 0x72) => Some('✗'),
            (Self::Wingdings, 0x6E) | (Self::Wingdings2, 0xA2) | (Self::Webdings, 0x67) => Some('■'),
            (Self::Wingdings, 0x6C) | (Self::Wingdings2, 0x98) => Some('●'),
            (Self::Wingdings, 0xDF | 0xE7) => Some('←'),
            (Self::Wingdings, 0xE0 | 0xE8) => Some('→'),
            _ => None,
        };
        glyph.unwrap_or(if is_private(c) { ' ' } else { c })
    }
}

impl Paint {
    pub const WHITE: Self = Self::Rgb([255; 3]);
    pub const BLACK: Self = Self::Rgb([0; 3]);

    /// From its name, or its digits in any of the forms that offices and browsers write.
    pub fn parse(written: &str) -> Self {
        let written = written.trim().trim_start_matches('#').to_lowercase();
        let digits = match (written.as_str(), written.len()) {
            ("white" | "window", _) => return Self::WHITE,
            ("black", _) => return Self::BLACK,
            (triple, _) if let Some(numbers) = triple.strip_prefix("rgb(").and_then(|it| it.strip_suffix(')')) => {
                let shades: Vec<u8> = numbers.split([',', ' ']).filter_map(|it| it.parse().ok()).collect();
                return shades.try_into().map_or(Self::Unknown, Self::Rgb);
            }
            (short, 3) => short.chars().flat_map(|digit| [digit; 2]).collect(),
            (digits, _) => digits.to_owned(),
        };
        hex::decode(digits).ok().and_then(|shades| shades.try_into().ok()).map_or(Self::Unknown, Self::Rgb)
    }

    pub fn matches(self, other: Self) -> bool {
        matches!((self, other), (Self::Rgb(a), Self::Rgb(b)) if a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= SAME_SHADE))
    }
}

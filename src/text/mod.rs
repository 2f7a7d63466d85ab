//! Text as such: its encoding, its language, its keyword terms and the periods that it names.

pub mod language;
pub mod period;
pub mod script;
pub mod terms;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Text in whichever encoding the bytes are in.
pub fn decode(bytes: &[u8]) -> String {
    decode_as(bytes, None)
}

/// Text in the encoding that a byte-order mark names, or else in that which is `declared`.
pub fn decode_as(bytes: &[u8], declared: Option<&'static Encoding>) -> String {
    declared.unwrap_or_else(|| likeliest_encoding(bytes)).decode(bytes).0.into_owned()
}

pub fn likeliest_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // A log or a download may end in the middle of a character, so this is not called the last of the text.
    detector.feed(bytes, false);
    detector.guess(None, Utf8Detection::Allow)
}

/// The encoding that Windows knows by this number.
pub fn code_page(number: u32) -> Option<&'static Encoding> {
    let label = match number {
        932 => "shift_jis".to_owned(),
        936 | 54936 => "gb18030".to_owned(),
        949 | 51949 => "euc-kr".to_owned(),
        950 => "big5".to_owned(),
        20866 => "koi8-r".to_owned(),
        28591..=28606 => format!("iso-8859-{}", number - 28590),
        50220..=50222 => "iso-2022-jp".to_owned(),
        51932 => "euc-jp".to_owned(),
        65001 => "utf-8".to_owned(),
        _ => format!("windows-{number}"),
    };
    Encoding::for_label(label.as_bytes())
}

/// A name with its line breaks and other controls spelt out, so that it cannot pose as a line of kb's own.
pub fn escape_breaks(name: &str) -> String {
    let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    name.chars().map(|c| if breaks(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A regular expression that is part of the program.
pub fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is a constant")
}

/// The same, compiled once, when it is first needed.
macro_rules! static_pattern {
    ($source:expr $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| $crate::text::pattern($source));
        &*PATTERN
    }};
}
pub(crate) use static_pattern;

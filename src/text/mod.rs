//! Text as such: its encoding, its language, its keyword terms and the periods that it names.

pub mod language;
pub mod period;
pub mod terms;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Text in whichever encoding the bytes are in.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0.into_owned()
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

//! Bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Text in whichever encoding the bytes are in.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0.into_owned()
}

/// A regular expression that is part of the program.
pub fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is a constant")
}

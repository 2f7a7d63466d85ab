//! Simplified and Traditional characters, by OpenCC's table.

use std::collections::HashMap;
use std::sync::LazyLock;

static SIMPLIFIED: LazyLock<HashMap<char, char>> = LazyLock::new(|| {
    let pairs = hanconv::RawDictionary::TSCharacters.iter();
    pairs.filter_map(|(traditional, simplified)| traditional.chars().next().zip(simplified.chars().next())).collect()
});

pub fn simplified(c: char) -> char {
    if crate::text::language::is_han(c) { SIMPLIFIED.get(&c).copied().unwrap_or(c) } else { c }
}

/// `c` as either script writes it.
pub fn in_both_scripts(c: char) -> Vec<char> {
    let plain = simplified(c);
    SIMPLIFIED.iter().filter(|(_, to)| **to == plain).map(|(from, _)| *from).chain([plain, c]).collect()
}

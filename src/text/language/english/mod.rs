//! Numbers in English.

pub mod figures;
pub mod numerals;

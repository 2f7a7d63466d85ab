//! Numbers and units in English.

pub mod figures;
pub mod measures;
pub mod numerals;

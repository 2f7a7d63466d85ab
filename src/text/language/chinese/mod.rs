//! Numbers and units in Chinese, and its two scripts.

pub mod figures;
pub mod measures;
pub mod numerals;
pub mod scripts;

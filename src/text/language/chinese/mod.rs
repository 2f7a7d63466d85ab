//! Numbers in Chinese, and its two scripts.

pub mod figures;
pub mod numerals;
pub mod scripts;

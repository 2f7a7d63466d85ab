//! Spoken times and dates in English and Chinese.
//!
//! [`find`] reads what a sentence says into a [`When`], with no regard to the clock.
//! [`When::instant`] then resolves it in the user's zone, or gives the [`Doubt`] to ask about.

mod calendar;
mod chinese;
mod doubt;
mod english;
mod mention;
mod phrase;
pub mod places;
mod resolve;
mod said;
#[cfg(test)]
mod tests;
mod wording;
mod words;

pub use calendar::Days;
pub use doubt::Doubt;
pub use mention::{find, reply};
pub use said::When;
pub use wording::{say_date, say_instant, say_zone};

use crate::text::language::{Scanner, Sentence};

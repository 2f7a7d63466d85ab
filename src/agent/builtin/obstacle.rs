//! Why the table that a question seems to be about gave no figure.

use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::table::question::Doubt;
use crate::text::language::Language;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Obstacle {
    pub(super) table: String,
    pub(super) doubt: Doubt,
}

impl Obstacle {
    pub fn say(&self, language: Language) -> String {
        let table = &self.table;
        language.say(match &self.doubt {
            Doubt::Unknown(words) => Message::NotInTable { table, words },
            Doubt::Either(first, second) => Message::EitherFits { first, second },
            Doubt::Outside(period) => Message::NoRowsThen { table, period },
            Doubt::Unclear => Message::UnclearQuery { table },
        })
    }
}

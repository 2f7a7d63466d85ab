//! Why the table that a question seems to be about gave no figure.

use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::search::library::DocumentTable;
use crate::table::question::Doubt;
use crate::table::{self, Column, Kind};
use crate::text::language::Language;

/// The most columns that a reply names.
const COLUMNS: usize = 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Obstacle {
    pub(super) table: String,
    doubt: Doubt,
    #[serde(default)]
    label: Option<String>,
    #[serde(default)]
    columns: Vec<String>,
    /// The columns to add up and to group by in a question that would work.
    #[serde(default)]
    example: [Option<String>; 2],
}

impl Obstacle {
    pub fn new(held: &DocumentTable, doubt: Doubt) -> Self {
        let all = held.table().columns.iter().filter(|it| it.name.starts_with(char::is_alphabetic));
        let measure = all.clone().rfind(|it| it.kind == Kind::Measure);
        let group = all.filter(|it| it.kind == Kind::Text).min_by_key(|it| (it.values.len() < 2, it.values.len()));
        let example = [measure, group].map(|it| it.map(|it: &Column| it.name.clone()));
        let columns = held.table().column_names().into_iter().take(COLUMNS).collect();
        Self { table: held.name(), doubt, label: Some(held.label()), columns, example }
    }

    /// Whether a quote from the document at `path` would pass for what this table could not give.
    pub fn concerns(&self, path: &str, is_of_table: bool) -> bool {
        !table::is_in_prose(path) || (is_of_table && self.table.starts_with(path))
    }

    pub fn say(&self, language: Language) -> String {
        let table = self.label.as_ref().unwrap_or(&self.table);
        let reason = language.say(match &self.doubt {
            Doubt::Unknown(words) => Message::NotInTable { table, words },
            Doubt::Either(first, second) => Message::EitherFits { first, second },
            Doubt::Outside(period) => Message::NoRowsThen { table, period },
            Doubt::Total(label) => Message::MayBeTotal { table, label },
            Doubt::Unclear => Message::UnclearQuery { table },
        });
        let ([measure, group], columns) =
            (self.example.each_ref().map(Option::as_deref), &self.columns.join(language.marks().comma));
        let example = &language.say(Message::ExampleQuery { measure, group });
        let advice = (!columns.is_empty()).then(|| language.say(Message::TableAdvice { columns, example }));
        [reason].into_iter().chain(advice).collect::<Vec<_>>().join(language.marks().space)
    }
}

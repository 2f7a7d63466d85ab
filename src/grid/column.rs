//! What a grid asks, and of which documents.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::document::filter::Filter;
use crate::error::{Error, ErrorKind, Result};
use crate::search::MAX_QUERY_CHARS;
use crate::system::digest;
use crate::text::static_pattern;

pub const MAX_COLUMNS: usize = 50;
const MAX_CHOICES: usize = 30;
const MAX_CHOICE_CHARS: usize = 100;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = GridColumnType)]
pub enum Kind {
    #[default]
    Text,
    Number,
    Date,
    YesNo,
    Choice,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = GridColumn)]
pub struct Column {
    pub question: String,
    #[serde(rename = "type", default)]
    pub kind: Kind,
    /// The values that a column of type `choice` may have.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
}

/// A question, which may open with its type, as in `number: How much?` or `choice(flat|house): What is let?`.
impl FromStr for Column {
    type Err = Error;

    fn from_str(line: &str) -> Result<Self> {
        let typed =
            static_pattern!(r"(?is)^\s*(?:(text|number|date|yes[/_-]no)|(choice)\s*(?:[(（](.*?)[)）])?)\s*[:：](.*)$");
        let Some(found) = typed.captures(line) else {
            return Self { question: line.to_owned(), kind: Kind::Text, choices: Vec::new() }.checked();
        };
        let kind = match found.get(1).map(|name| name.as_str().to_lowercase()).as_deref() {
            Some("text") => Kind::Text,
            Some("number") => Kind::Number,
            Some("date") => Kind::Date,
            Some(_) => Kind::YesNo,
            None => Kind::Choice,
        };
        let choices =
            found.get(3).into_iter().flat_map(|it| it.as_str().split(['|', '｜'])).map(str::to_owned).collect();
        Self { question: found[4].to_owned(), kind, choices }.checked()
    }
}

impl Column {
    /// With its white space tidied, so that a question which is typed again is the same one.
    pub fn checked(self) -> Result<Self> {
        let tidy = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (question, kind) = (tidy(&self.question), self.kind);
        let choices: Vec<_> = self.choices.iter().map(tidy).filter(|choice| !choice.is_empty()).collect();
        if question.is_empty() {
            Err(Error::invalid("a question is empty; ask something, such as \"How much is the rent?\""))
        } else if question.chars().nth(MAX_QUERY_CHARS).is_some() {
            Err(Error::new(ErrorKind::TooLarge, format!("a question is over {MAX_QUERY_CHARS} characters; shorten it")))
        } else if kind != Kind::Choice && !choices.is_empty() {
            Err(Error::invalid(format!("{question:?} has choices, so its type must be choice")))
        } else if kind == Kind::Choice && !(2..=MAX_CHOICES).contains(&choices.len()) {
            Err(Error::invalid(format!("give {question:?} from 2 to {MAX_CHOICES} choices, as in choice(flat|house):")))
        } else if choices.iter().any(|choice| choice.chars().nth(MAX_CHOICE_CHARS).is_some()) {
            Err(Error::invalid(format!("a choice is over {MAX_CHOICE_CHARS} characters; shorten it")))
        } else {
            Ok(Self { question, kind, choices })
        }
    }
}

pub(super) fn several_collections() -> Error {
    Error::invalid("a grid is made of one collection; name that in the place of a list of them")
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub columns: Vec<Column>,
    pub filter: Filter,
}

impl Definition {
    pub fn new(columns: Vec<Column>, filter: Filter) -> Result<Self> {
        match columns.len() {
            _ if !filter.collections.is_empty() => Err(several_collections()),
            0 => Err(Error::invalid("there is no question; give one or more, such as \"How much is the rent?\"")),
            1..=MAX_COLUMNS => Ok(Self { columns, filter }),
            count => {
                Err(Error::new(ErrorKind::TooLarge, format!("{count} questions are over the limit of {MAX_COLUMNS}")))
            }
        }
    }

    /// What each column's cells are stored under. Dates also choose among the messages of a mailbox.
    pub(super) fn keys(&self) -> Vec<i64> {
        let key = |Column { question, kind, choices }: &Column| {
            let days = [&self.filter.since, &self.filter.until].map(|day| day.as_deref().unwrap_or_default());
            let kind = [*kind as u8];
            digest::id(&[question.as_bytes(), &kind, choices.join("\n").as_bytes(), days.join("\n").as_bytes()])
        };
        self.columns.iter().map(key).collect()
    }
}

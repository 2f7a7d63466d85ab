//! A query, as a planner or a client writes it. It names columns and holds values.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Query {
    /// Conditions that a row must all meet.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<Condition>,
    /// Leave it out to list the rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compute: Option<Compute>,
    /// The column to compute over, or to order rows by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<String>,
    /// Compute for each value of this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_by: Option<String>,
    /// Further columns to group by.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub then_by: Vec<String>,
    /// How to group dates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group_dates: Option<Calendar>,
    /// Orders rows by `column`, or groups by their result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
    /// Only the first so many, and any tied with the last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<usize>,
    /// An earlier result's next_offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
    /// Whether 01/02/2024 is in February, where the table does not show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub day_first: Option<bool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub column: String,
    pub op: Relation,
    /// Any one may match. A date is a day, month, quarter or year: 2024-03-14, 2024-03, 2024-Q1, 2024.
    #[serde(default, alias = "value", deserialize_with = "texts", skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Equals,
    NotEquals,
    Contains,
    GreaterThan,
    AtLeast,
    LessThan,
    AtMost,
    Blank,
    NotBlank,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Compute {
    Count,
    Sum,
    Average,
    Min,
    Max,
    Distinct,
    CountDistinct,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Calendar {
    Year,
    Quarter,
    Month,
    Day,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Ascending,
    Descending,
}

impl Query {
    pub fn groups(&self) -> impl Iterator<Item = &String> {
        self.group_by.iter().chain(&self.then_by)
    }
}

/// Models give one value without its list, and numbers without their quotes.
fn texts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let items = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        item => vec![item],
    };
    let text = |item: Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
    Ok(items.into_iter().filter(|item| !item.is_null()).map(text).collect())
}

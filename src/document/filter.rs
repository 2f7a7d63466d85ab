//! Narrows a question to some of a collection's documents.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::text::period::Period;
use crate::text::terms;

/// As every front door takes it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Filter {
    /// Only this file, folder or glob
    #[arg(long, value_name = "GLOB")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Only documents with this tag
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<String>,
    /// Only this file type, as in pdf
    #[arg(long = "type", value_name = "EXT")]
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub extension: Option<String>,
    /// Only documents dated from this day, month or year on
    #[arg(long, value_name = "DATE")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    /// Only documents dated up to this one
    #[arg(long, value_name = "DATE")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
}

/// One thing that a document has to meet.
#[derive(Debug, Clone, PartialEq)]
pub enum Criterion {
    Path(String),
    /// As [`tag_key`] gives it. A tag nested below it counts too.
    Tag(String),
    /// In lower case, with its dot.
    Extension(String),
    Since(Date),
    Until(Date),
}

impl Filter {
    pub fn at(path: Option<String>) -> Self {
        Self { path, ..Self::default() }
    }

    /// Chat models send an empty text for what they mean to leave out.
    pub fn without_blanks(self) -> Self {
        let [path, tag, extension, since, until] = [self.path, self.tag, self.extension, self.since, self.until]
            .map(|field| field.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()));
        Self { path, tag, extension, since, until }
    }

    pub fn criteria(&self) -> Result<Vec<Criterion>> {
        let days = |name: &str, text: &Option<String>| {
            let invalid =
                || Error::invalid(format!("{name} takes a day, a month or a year, as in 2026-03-31 or 2026-03"));
            text.as_deref().map(|text| Period::parse(text).and_then(Period::days).ok_or_else(invalid)).transpose()
        };
        let (since, until) = (days("since", &self.since)?.map(|it| it.0), days("until", &self.until)?.map(|it| it.1));
        if since.zip(until).is_some_and(|(since, until)| since > until) {
            return Err(Error::invalid("since is later than until; swap them"));
        }
        let extension = |name: &str| format!(".{}", name.trim().trim_start_matches(['*', '.']).to_lowercase());
        let criteria = [
            self.path.clone().map(Criterion::Path),
            self.tag.as_deref().map(tag_key).map(Criterion::Tag),
            self.extension.as_deref().map(extension).map(Criterion::Extension),
            since.map(Criterion::Since),
            until.map(Criterion::Until),
        ];
        Ok(criteria.into_iter().flatten().collect())
    }
}

impl Criterion {
    /// The days that all of `criteria` admit, if any of them is about dates.
    pub fn days(criteria: &[Self]) -> Option<RangeInclusive<Date>> {
        let since = criteria.iter().filter_map(|it| if let Self::Since(date) = it { Some(*date) } else { None }).max();
        let until = criteria.iter().filter_map(|it| if let Self::Until(date) = it { Some(*date) } else { None }).min();
        since.or(until).map(|_| since.unwrap_or(Date::ZERO)..=until.unwrap_or(Date::MAX))
    }
}

pub fn tag_key(tag: &str) -> String {
    terms::fold(tag.trim().trim_start_matches('#'))
}

impl std::fmt::Display for Criterion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Path(path) => write!(f, "{path:?}"),
            Self::Tag(tag) => write!(f, "the tag {tag:?}"),
            Self::Extension(extension) => write!(f, "the type {extension:?}"),
            Self::Since(date) => write!(f, "a date of its own from {date} on"),
            Self::Until(date) => write!(f, "a date of its own up to {date}"),
        }
    }
}

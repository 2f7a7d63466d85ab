//! Narrows a question to some of a collection's documents.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::system::digest;
use crate::text::period::Period;
use crate::text::terms;

const MOST_PATHS: usize = 100;

/// As every front door takes it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Filter {
    /// Only this file, folder or glob
    #[arg(long, value_name = "GLOB", help = "Only this file, folder or glob; may be given several times")]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(deserialize_with = "one_or_several", serialize_with = "alone_or_listed")]
    #[schemars(with = "Option<String>")]
    pub path: Vec<String>,
    /// Only the documents with these ids, beside those of any path
    #[arg(long, value_name = "ID,...", value_delimiter = ',')]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub documents: Vec<String>,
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
    /// Ask all of these collections, in the place of one
    // The user chooses them, so a tool does not offer them to a chat model.
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    #[serde(skip)]
    pub collections: Vec<String>,
}

/// Reads `path`, which is a text, a list of them or null.
pub fn one_or_several<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "path takes a text or a list of texts")]
    enum Paths {
        One(Option<String>),
        Several(Vec<String>),
    }
    Ok(match Paths::deserialize(deserializer)? {
        Paths::One(path) => Vec::from_iter(path),
        Paths::Several(paths) => paths,
    })
}

fn alone_or_listed<S: Serializer>(paths: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    if let [only] = paths { only.serialize(serializer) } else { paths.serialize(serializer) }
}

/// The documents that a question is put to: each that one of the paths matches, and each that has one of the ids.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Scope {
    /// Files, folders and globs.
    pub path: Vec<String>,
    /// Ids.
    pub documents: Vec<String>,
    /// Of a stored turn, the list of collections that was asked of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub collections: Vec<String>,
}

/// One thing that a document has to meet.
#[derive(Debug, Clone, PartialEq)]
pub enum Criterion {
    Path(Scope),
    /// As [`tag_key`] gives it. A tag nested below it counts too.
    Tag(String),
    /// In lower case, with its dot.
    Extension(String),
    Since(Date),
    Until(Date),
}

impl Filter {
    pub fn at(path: Option<String>) -> Self {
        Self { path: Vec::from_iter(path), ..Self::default() }
    }

    /// Chat models send an empty text for what they mean to leave out.
    pub fn without_blanks(self) -> Self {
        let given = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let [path, documents] = [self.path, self.documents].map(|list| list.into_iter().filter_map(given).collect());
        let [tag, extension, since, until] =
            [self.tag, self.extension, self.since, self.until].map(|field| field.and_then(given));
        Self { path, documents, tag, extension, since, until, collections: self.collections }
    }

    fn scope(&self) -> Result<Option<Scope>> {
        if self.path.len() > MOST_PATHS {
            return Err(Error::invalid(format!("give at most {MOST_PATHS} paths; a folder or a glob stands for many")));
        } else if let Some(other) = self.documents.iter().find(|id| digest::parse(id).is_none()) {
            return Err(Error::invalid(format!("{other:?} is not a document's id; `kb list --json` shows those")));
        }
        let scope = Scope { path: self.path.clone(), documents: self.documents.clone(), collections: Vec::new() };
        Ok(Some(scope).filter(|scope| *scope != Scope::default()))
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
            self.scope()?.map(Criterion::Path),
            self.tag.as_deref().map(tag_key).map(Criterion::Tag),
            self.extension.as_deref().map(extension).map(Criterion::Extension),
            since.map(Criterion::Since),
            until.map(Criterion::Until),
        ];
        Ok(criteria.into_iter().flatten().collect())
    }
}

impl Criterion {
    /// What a caller with these `criteria` asks of `collections`, unless that is all of one collection.
    pub fn scope(criteria: &[Self], collections: &[String]) -> Option<Scope> {
        let own = criteria.iter().find_map(|it| if let Self::Path(scope) = it { Some(scope.clone()) } else { None });
        Some(Scope { collections: collections.to_vec(), ..own.unwrap_or_default() })
            .filter(|it| *it != Scope::default())
    }

    /// Says that no document is called `name`, and that this may be for the `criteria`.
    pub fn no_document(criteria: &[Self], name: &str) -> Error {
        Error::not_found(match criteria {
            [] => format!("no document is called {name:?}; `kb list` shows them all"),
            _ => format!("no document is called {name:?} among those that this question is put to"),
        })
    }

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
            Self::Path(Scope { path, documents, .. }) => {
                let ids = documents.iter().map(|id| format!("the id {id}"));
                f.write_str(&path.iter().map(|path| format!("{path:?}")).chain(ids).collect::<Vec<_>>().join(" or "))
            }
            Self::Tag(tag) => write!(f, "the tag {tag:?}"),
            Self::Extension(extension) => write!(f, "the type {extension:?}"),
            Self::Since(date) => write!(f, "a date of its own from {date} on"),
            Self::Until(date) => write!(f, "a date of its own up to {date}"),
        }
    }
}

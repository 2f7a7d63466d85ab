//! What a reader should know beside an answer.

use jiff::civil::Date;
use serde::Serialize;

use crate::search::words::Message;
use crate::store::documents::DocumentRow;
use crate::text::language::Language;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Caveat {
    EmptyCollection,
    KeywordsOnly,
    /// Only a part of a procedure or a clause is quoted.
    Shortened,
    /// The file is not as it was when it was read.
    Changed {
        path: String,
    },
    /// The file no longer reads, and this is its last good version.
    Stale {
        path: String,
    },
    /// Two versions of a document disagree. Without `is_ordered`, neither is known to be newer.
    Versions {
        newer: Edition,
        older: Edition,
        is_ordered: bool,
    },
    /// A later document says otherwise on what seems the same point.
    LaterNote {
        newer: Edition,
        older: Edition,
    },
    /// The document that "the latest" was taken to mean.
    Newest {
        document: Edition,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Edition {
    path: String,
    date: Option<Date>,
}

impl From<&DocumentRow> for Edition {
    fn from(row: &DocumentRow) -> Self {
        Self { path: row.file.path.clone(), date: row.date }
    }
}

impl std::fmt::Display for Edition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.path)?;
        self.date.iter().try_for_each(|date| write!(f, " ({date})"))
    }
}

impl Caveat {
    /// Says so if the document no longer matches its file. A file on another machine cannot be compared.
    pub fn of_file(DocumentRow { file, .. }: &DocumentRow, is_here: bool) -> Option<Self> {
        let path = file.path.clone();
        if file.stale.is_some() {
            return Some(Self::Stale { path });
        }
        (is_here && !file.is_unchanged()).then_some(Self::Changed { path })
    }

    pub fn say(&self, language: Language) -> String {
        match self {
            Self::EmptyCollection => language.say(Message::EmptyCollection),
            Self::KeywordsOnly => language.say(Message::KeywordsOnly),
            Self::Shortened => language.say(Message::Shortened),
            Self::Changed { path } => language.say(Message::FileChanged { path }),
            Self::Stale { path } => language.say(Message::FileStale { path }),
            Self::Newest { document } => language.say(Message::Newest { document: &document.to_string() }),
            Self::Versions { newer, older, .. } | Self::LaterNote { newer, older } => {
                let (newer, older) = (&newer.to_string(), &older.to_string());
                language.say(match self {
                    Self::Versions { is_ordered: true, .. } => Message::NewerVersion { newer, older },
                    Self::Versions { .. } => Message::UnorderedVersions { newer, older },
                    _ => Message::LaterNote { newer, older },
                })
            }
        }
    }
}

//! What a reader should know beside an answer.

use jiff::civil::Date;
use serde::Serialize;

use crate::language::Language;
use crate::signature;
use crate::store::documents::DocumentRow;

/// A larger file whose times have changed is taken to have changed, without being read.
const MAX_COMPARED_BYTES: u64 = 32 << 20;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Caveat {
    EmptyCollection,
    KeywordsOnly,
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
    pub(super) fn of_file(DocumentRow { file, .. }: &DocumentRow, is_here: bool) -> Option<Self> {
        let path = file.path.clone();
        if file.stale.is_some() {
            return Some(Self::Stale { path });
        }
        let has_same_bytes = || std::fs::read(&file.origin).is_ok_and(|it| signature::content_hash(&it) == file.hash);
        let is_same = !is_here
            || file.origin.metadata().is_ok_and(|now| {
                signature::matches(&file.signature, &signature::of(&now))
                    || (now.len() == file.bytes
                        && (file.signature.is_empty() || now.len() <= MAX_COMPARED_BYTES)
                        && has_same_bytes())
            });
        (!is_same).then_some(Self::Changed { path })
    }

    pub fn say(&self, language: Language) -> String {
        let (english, chinese) = match self {
            Self::EmptyCollection => (
                "No documents have been ingested into this collection; run `kb ingest PATH` first, or check the collection's name.".to_owned(),
                "这个知识库还没有导入任何文档，请先运行 `kb ingest 路径`，或检查知识库的名称。".to_owned(),
            ),
            Self::KeywordsOnly => (
                "No embedding model is available, so only keywords were searched.".to_owned(),
                "没有可用的向量模型，这次只按关键词检索。".to_owned(),
            ),
            Self::Changed { path } => (
                format!("{path} has changed or moved since it was read; run `kb ingest` to update it."),
                format!("{path} 在读取之后已被修改或移动，运行 `kb ingest` 可更新。"),
            ),
            Self::Stale { path } => (
                format!("{path} has changed and can no longer be read, so this is its last good version."),
                format!("{path} 已被修改且无法读取，这里引用的是它最后一个可读的版本。"),
            ),
            Self::Versions { newer, older, is_ordered: true } => (
                format!("The versions differ: {newer} is newer than {older}."),
                format!("两个版本说法不同：{newer} 较新，{older} 较旧。"),
            ),
            Self::Versions { newer, older, is_ordered: false } => (
                format!("{newer} and {older} differ, and nothing shows which is newer."),
                format!("{newer} 和 {older} 说法不同，无法判断哪个较新。"),
            ),
            Self::LaterNote { newer, older } => (
                format!("{newer} is newer than {older}, and may have changed this."),
                format!("{newer} 比 {older} 更新，这一点可能已经改变。"),
            ),
            Self::Newest { document } => (format!("The latest is {document}."), format!("最新的一份是 {document}。")),
        };
        language.pick(english, chinese)
    }
}

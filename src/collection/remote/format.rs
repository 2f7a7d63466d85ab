//! What a writer puts on a server for other machines to read, and under which names.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::index::Note;
use crate::store::builds::ModelRecord;
use crate::store::documents::NewDocument;
use crate::store::restrictions::Restriction;
use crate::store::sources::{Exclusion, Source};
use crate::system::digest;

/// The format of a collection with restrictions, which a kb that does not know about them must refuse. Other
/// collections have format 1.
pub const VERSION: u32 = 2;
pub const PREFIX: &str = "kb-";
pub const MANIFEST: i64 = 0;
const PART_BYTES: usize = 64 << 10;

/// The alias that points to the collection's live index.
pub fn alias(collection: &str) -> String {
    format!("{PREFIX}{collection}")
}

/// The name of one of the collection's objects on the server. No collection's name has a `~`, so names cannot clash.
pub fn owned(collection: &str, suffix: &str) -> String {
    format!("{PREFIX}{collection}~{suffix}")
}

/// The name of the marker that records which [`Machine`] may write the collection.
pub fn claim(collection: &str) -> String {
    owned(collection, "writer")
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Machine {
    /// The id of the machine's data folder.
    pub id: String,
    pub host: String,
    /// With the host, it tells two copies of one data folder apart. Format 1 does not require it.
    pub folder: Option<String>,
}

impl Machine {
    pub fn is_at(&self, other: &Self) -> bool {
        self.host == other.host && (self.folder.is_none() || self.folder == other.folder)
    }
}

/// Describes a published index. It is written last, so that everything it refers to is already there.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub writer: String,
    /// The server's collection that holds it.
    pub index: String,
    pub model: Option<ModelRecord>,
    /// Every record up to this one has been published.
    pub revision: i64,
    /// The checksum of the documents at that revision. It lets a reader notice a record that a replica lacked. Format 1
    /// does not require it.
    pub checksum: Option<i64>,
    pub waiting_for_vectors: usize,
    #[serde(default)]
    pub restrictions: Vec<Restriction>,
    /// These two serve only a machine that takes over.
    pub sources: Vec<Source>,
    pub exclusions: Vec<Exclusion>,
}

impl Manifest {
    pub fn parse(body: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        if serde_json::from_str::<Versioned>(body)?.version > VERSION {
            return Err(Error::conflict("a newer kb published this collection; upgrade kb"));
        }
        Ok(serde_json::from_str(body)?)
    }

    pub fn note(&self) -> Result<Note> {
        Ok(Note { id: MANIFEST, body: serde_json::to_string(self)?, part_of: None, revision: None })
    }
}

/// The last change to one document. Writing it is what publishes that change.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub document: i64,
    pub revision: i64,
    /// How many notes hold the document; none if it was removed.
    pub parts: usize,
    /// Whether a user removed it, so that a reader erases it from its own history too.
    #[serde(default)]
    pub is_erased: bool,
}

impl Record {
    pub fn with_parts(id: i64, revision: i64, document: Option<NewDocument>) -> Result<(Self, Vec<Note>)> {
        let whole = document.as_ref().map(serde_json::to_string).transpose()?.unwrap_or_default();
        let (mut rest, mut bodies) = (whole.as_str(), Vec::new());
        while !rest.is_empty() {
            let (body, after) = rest.split_at(rest.floor_char_boundary(PART_BYTES));
            bodies.push(body.to_owned());
            rest = after;
        }
        let record = Self { document: id, revision, parts: bodies.len(), is_erased: false };
        let part = |(part, body)| Note { id: part, body, part_of: Some(id), revision: None };
        let parts = record.part_ids().zip(bodies).map(part).collect();
        Ok((record, parts))
    }

    /// Parses a document from the joined bodies of its parts. The format lets a writer leave the blocks out.
    pub fn document(whole: &str) -> Result<NewDocument> {
        let mut document: NewDocument = serde_json::from_str(whole)?;
        if document.content.blocks.is_empty() {
            document.content.recover_structure(document.passages.iter_mut().map(|(chunk, _)| chunk));
        }
        Ok(document)
    }

    pub fn part_ids(&self) -> impl Iterator<Item = i64> + '_ {
        let id =
            |part: u64| digest::id(&[&self.document.to_le_bytes(), &self.revision.to_le_bytes(), &part.to_le_bytes()]);
        (0..self.parts as u64).map(id)
    }

    pub fn note(&self) -> Result<Note> {
        Ok(Note { id: self.document, body: serde_json::to_string(self)?, part_of: None, revision: Some(self.revision) })
    }
}

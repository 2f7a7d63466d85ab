//! The ZIP archive of XML parts that most office files are, read as a stream.

use std::collections::HashMap;
use std::io::{BufReader, Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::xml::{self, Xml};
use crate::extract::{Job, Unread, archive, tidy};

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

pub struct Relation {
    kind: String,
    pub part: String,
    /// The target as it is written. For a link, that is its address.
    pub target: String,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8], job: &Job) -> Result<Self, Unread> {
        archive::open(bytes, job).map(Self)
    }

    pub fn has(&self, part: &str) -> bool {
        self.0.index_for_name(part).is_some()
    }

    /// A part's bytes, cut off at the size that the archive declares for it.
    fn part(&mut self, name: &str) -> Result<impl Read, Unread> {
        let part = self.0.by_name(name).map_err(|error| Unread::damaged(format!("{name}: {error}")))?;
        let size = part.size();
        Ok(part.take(size))
    }

    pub fn bytes(&mut self, part: &str) -> Result<Vec<u8>, Unread> {
        let mut bytes = Vec::new();
        self.part(part)?.read_to_end(&mut bytes).map(|_| bytes).map_err(Unread::damaged)
    }

    pub fn walk(&mut self, part: &str, mut visit: impl FnMut(Xml)) -> Result<(), Unread> {
        xml::walk(BufReader::new(self.part(part)?), |step, _| visit(step))
    }

    pub fn names(&self) -> Vec<String> {
        self.0.file_names().filter(|name| !name.ends_with('/')).map(str::to_owned).collect()
    }

    /// A copy of the archive's XML parts, with `parts` added or in the place of its own. Pictures are left out.
    pub fn with(&mut self, mut parts: HashMap<String, Vec<u8>>) -> Result<Vec<u8>, Unread> {
        let is_xml = |name: &&str| name.ends_with(".xml") || name.ends_with(".rels") || *name == "mimetype";
        let others = self.0.file_names().filter(is_xml).filter(|name| !parts.contains_key(*name));
        for name in others.map(str::to_owned).collect::<Vec<_>>() {
            parts.insert(name.clone(), self.bytes(&name)?);
        }
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in parts {
            copy.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
                .map_err(Unread::damaged)?;
            copy.write_all(&bytes).map_err(Unread::damaged)?;
        }
        Ok(copy.finish().map_err(Unread::damaged)?.into_inner())
    }

    /// The document or the workbook of an Office file, which is seldom anywhere but at one of the `usual` places.
    pub fn main_part(&mut self, usual: &[&str]) -> Result<String, Unread> {
        let named = self.relations("").ok().and_then(|links| self.related(&links, "/officeDocument"));
        let usual = usual.iter().find(|part| self.has(part)).map(|part| part.to_string());
        named.or(usual).ok_or_else(|| Unread::damaged("its main part is missing"))
    }

    /// A worksheet's part, and those of its tables, which have filters of their own.
    pub fn with_tables(&mut self, sheet: &str) -> Result<Vec<String>, Unread> {
        let relations = self.relations(sheet)?;
        Ok([vec![sheet.to_owned()], self.all_related(&relations, "/table")].concat())
    }

    /// What a part refers to, by id.
    pub fn relations(&mut self, part: &str) -> Result<HashMap<String, Relation>, Unread> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let (list, mut relations) = (format!("{folder}/_rels/{name}.rels"), HashMap::new());
        let list = list.trim_start_matches('/');
        if self.has(list) {
            self.walk(list, |step| {
                if let Xml::Open(b"Relationship", it) = step
                    && let (Some(id), Some(kind), Some(target)) = (it.get("Id"), it.get("Type"), it.get("Target"))
                {
                    let part = match (target.strip_prefix('/'), target.strip_prefix("../")) {
                        (Some(whole), _) => whole.to_owned(),
                        (_, Some(below)) => format!("{}/{below}", folder.rsplit_once('/').unwrap_or_default().0),
                        _ => format!("{folder}/{target}"),
                    };
                    relations.insert(id, Relation { kind, part: part.trim_start_matches('/').to_owned(), target });
                }
            })?;
        }
        Ok(relations)
    }

    /// The parts of one kind that are among `relations`.
    pub fn all_related(&self, relations: &HashMap<String, Relation>, kind: &str) -> Vec<String> {
        relations
            .values()
            .filter(|it| it.kind.ends_with(kind) && self.has(&it.part))
            .map(|it| it.part.clone())
            .collect()
    }

    pub fn related(&self, relations: &HashMap<String, Relation>, kind: &str) -> Option<String> {
        self.all_related(relations, kind).pop()
    }

    /// The title in the document's properties.
    pub fn title(&mut self) -> Option<String> {
        let part = ["docProps/core.xml", "meta.xml"].into_iter().find(|part| self.has(part))?;
        let (mut title, mut inside) = (String::new(), false);
        self.walk(part, |step| match step {
            Xml::Open(name, _) => inside = name == b"title",
            Xml::Text(text) if inside => title.push_str(text),
            _ => inside = false,
        })
        .ok()?;
        Some(tidy::one_line(&title)).filter(|title| !title.is_empty())
    }

    /// Whether this is an OpenDocument file with a password.
    pub fn is_encrypted(&mut self) -> bool {
        let mut encrypted = false;
        let listed =
            self.walk("META-INF/manifest.xml", |step| encrypted |= matches!(step, Xml::Open(b"encryption-data", _)));
        listed.is_ok() && encrypted
    }

    /// Whether an EPUB's chapters are encrypted. Free books may encrypt their fonts.
    pub fn is_copy_protected(&mut self) -> bool {
        let mut protected = false;
        let listed = self.walk("META-INF/encryption.xml", |step| {
            if let Xml::Open(b"CipherReference", attributes) = step {
                protected |= attributes.get("URI").is_some_and(|uri| uri.ends_with("html") || uri.ends_with(".htm"));
            }
        });
        listed.is_ok() && protected
    }
}

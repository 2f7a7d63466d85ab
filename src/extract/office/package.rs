//! The ZIP archive of XML parts that most office files are, read as a stream.

use std::collections::HashMap;
use std::io::{BufReader, Cursor, Read, Write};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::DEEPEST;
use crate::extract::{Job, Unread, archive, tidy};

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

pub struct Relation {
    kind: String,
    pub part: String,
    /// As it is written, which for a link is its address.
    pub target: String,
}

/// One step through an XML part. Names are given without their namespace.
pub enum Xml<'a> {
    Open(&'a [u8], Attributes<'a>),
    Text(&'a str),
    Close(&'a [u8]),
}

pub struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    pub fn get(&self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let found = attributes
            .with_checks(false)
            .flatten()
            .find(|attribute| attribute.key.local_name().as_ref() == name.as_bytes())?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.get(name)?.parse().ok()
    }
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

    pub fn walk(&mut self, part: &str, mut visit: impl FnMut(Xml)) -> Result<(), Unread> {
        let damaged = |error: &dyn std::fmt::Display| Unread::damaged(format!("{part}: {error}"));
        let mut reader = Reader::from_reader(BufReader::new(self.part(part)?));
        reader.config_mut().expand_empty_elements = true;
        let (mut buffer, mut depth) = (Vec::new(), 0);
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer).map_err(|error| damaged(&error))? {
                Event::Start(_) if depth == DEEPEST => return Err(Unread::too_deep(DEEPEST)),
                Event::Start(tag) => {
                    depth += 1;
                    visit(Xml::Open(tag.local_name().as_ref(), Attributes(&tag)));
                }
                Event::End(tag) => {
                    depth -= 1;
                    visit(Xml::Close(tag.local_name().as_ref()));
                }
                Event::Text(text) => visit(Xml::Text(&String::from_utf8_lossy(&text))),
                Event::CData(text) => visit(Xml::Text(&String::from_utf8_lossy(&text))),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", String::from_utf8_lossy(&name));
                    visit(Xml::Text(&quick_xml::escape::unescape(&reference).unwrap_or_default()));
                }
                Event::Eof if depth > 0 => return Err(damaged(&"it ends early")),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    /// A copy of the archive's XML parts, each passed through `edit`. Pictures and media are left out.
    pub fn edited(&mut self, edit: impl Fn(&str, Vec<u8>) -> Vec<u8>, added: &[String]) -> Result<Vec<u8>, Unread> {
        let is_xml = |name: &&str| name.ends_with(".xml") || name.ends_with(".rels") || *name == "mimetype";
        let mut names: Vec<String> = self.0.file_names().filter(is_xml).map(str::to_owned).collect();
        names.extend(added.iter().filter(|name| !self.has(name)).cloned());
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for name in names {
            let mut bytes = Vec::new();
            if self.has(&name) {
                self.part(&name)?.read_to_end(&mut bytes).map_err(Unread::damaged)?;
            }
            copy.start_file(&name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))
                .map_err(Unread::damaged)?;
            copy.write_all(&edit(&name, bytes)).map_err(Unread::damaged)?;
        }
        Ok(copy.finish().map_err(Unread::damaged)?.into_inner())
    }

    /// What a part refers to, by id.
    pub fn relations(&mut self, part: &str) -> Result<HashMap<String, Relation>, Unread> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let (list, mut relations) = (format!("{folder}/_rels/{name}.rels"), HashMap::new());
        if self.has(&list) {
            self.walk(&list, |step| {
                if let Xml::Open(b"Relationship", it) = step
                    && let (Some(id), Some(kind), Some(target)) = (it.get("Id"), it.get("Type"), it.get("Target"))
                {
                    let part = match (target.strip_prefix('/'), target.strip_prefix("../")) {
                        (Some(whole), _) => whole.to_owned(),
                        (_, Some(below)) => format!("{}/{below}", folder.rsplit_once('/').unwrap_or_default().0),
                        _ => format!("{folder}/{target}"),
                    };
                    relations.insert(id, Relation { kind, part, target });
                }
            })?;
        }
        Ok(relations)
    }

    /// The part of one kind that is among `relations`.
    pub fn related(&self, relations: &HashMap<String, Relation>, kind: &str) -> Option<String> {
        relations.values().find(|it| it.kind.ends_with(kind) && self.has(&it.part)).map(|it| it.part.clone())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.file_names()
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

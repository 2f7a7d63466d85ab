//! XML as a stream of steps.

use std::io::BufRead;
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::DEEPEST;
use crate::extract::Unread;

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

    pub fn is_true(&self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }

    /// Whether a length is zero, in any unit.
    pub fn is_zero(&self, name: &str) -> bool {
        self.get(name).is_some_and(|length| length.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0))
    }
}

/// `visit` is also given the bytes of the source that each step took.
pub fn walk(source: impl BufRead, mut visit: impl FnMut(Xml, Range<usize>)) -> Result<(), Unread> {
    let mut reader = Reader::from_reader(source);
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut depth) = (Vec::new(), 0);
    loop {
        buffer.clear();
        let start = reader.buffer_position() as usize;
        let event = reader.read_event_into(&mut buffer).map_err(Unread::damaged)?;
        let bytes = start..reader.buffer_position() as usize;
        match event {
            Event::Start(_) if depth == DEEPEST => return Err(Unread::too_deep(DEEPEST)),
            Event::Start(tag) => {
                depth += 1;
                visit(Xml::Open(tag.local_name().as_ref(), Attributes(&tag)), bytes);
            }
            Event::End(tag) => {
                depth -= 1;
                visit(Xml::Close(tag.local_name().as_ref()), bytes);
            }
            Event::Text(text) => visit(Xml::Text(&String::from_utf8_lossy(&text)), bytes),
            Event::CData(text) => visit(Xml::Text(&String::from_utf8_lossy(&text)), bytes),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", String::from_utf8_lossy(&name));
                visit(Xml::Text(&quick_xml::escape::unescape(&reference).unwrap_or_default()), bytes);
            }
            Event::Eof if depth > 0 => return Err(Unread::damaged("its XML ends early")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// What becomes of a text at its step, or of a whole element at its closing step.
pub enum Edit {
    Keep,
    Cut,
    /// Replaces it with this XML.
    Replace(String),
}

pub fn rewrite(source: &[u8], mut edit: impl FnMut(Xml) -> Edit) -> Result<Vec<u8>, Unread> {
    let source = source.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(source);
    let (mut kept, mut starts, mut copied) = (Vec::new(), Vec::new(), 0);
    walk(source, |step, bytes| {
        kept.extend(&source[copied..bytes.start]);
        let start = if matches!(step, Xml::Close(_)) { starts.pop().unwrap_or(0) } else { kept.len() };
        starts.extend(matches!(step, Xml::Open(..)).then_some(start));
        copied = bytes.end;
        kept.extend(&source[bytes]);
        match edit(step) {
            Edit::Keep => {}
            Edit::Cut => kept.truncate(start),
            Edit::Replace(xml) => drop(kept.splice(start.., xml.into_bytes())),
        }
    })?;
    Ok(kept)
}

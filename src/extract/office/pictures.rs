//! Pictures inside documents, read by OCR. A logo or a decoration is told by its size, and is never decoded.

use std::collections::{BTreeMap, HashSet};

use super::package::Package;
use super::xml::{self, Attributes, Xml};
use crate::extract::writer::Writer;
use crate::extract::{Job, Unread, hidden, picture};
use crate::system::digest::{self, Hash};

/// In centimetres on the page. A picture that is shorter or thinner holds no sentence that a reader could read.
const LEAST_SIDES: [f32; 2] = [6.0, 0.4];
/// In pixels, of the longer side of a picture that the page shows large.
const LEAST_PIXELS: u32 = 200;
/// A smaller drawing in a format that kb cannot decode is a rule, a bullet or a formula.
const LEAST_BYTES: usize = 4096;
const EMU_PER_CENTIMETRE: f32 = 360_000.0;

pub struct Pictures<'a> {
    job: &'a Job<'a>,
    met: HashSet<Hash>,
    /// How many were not read, by the reason.
    unread: BTreeMap<String, usize>,
}

impl<'a> Pictures<'a> {
    pub fn new(job: &'a Job<'a>) -> Self {
        Self { job, met: HashSet::new(), unread: BTreeMap::new() }
    }

    /// Writes the text of a picture that is met for the first time. `is_large` tells that its page shows it so.
    pub fn write(&mut self, writer: &mut Writer, bytes: &[u8], is_large: bool, slide: Option<u32>) {
        if !self.met.insert(digest::hash(&[bytes])) {
            return;
        }
        let reason = match picture::longer_side(bytes) {
            Some(side) if side < if is_large { LEAST_PIXELS } else { picture::LONGEST_LOGO } => return,
            None if bytes.len() < LEAST_BYTES => return,
            None => {
                "kb reads only PNG, JPEG, TIFF and WebP; if there is text in it, save the document as PDF".to_owned()
            }
            Some(_) => match self.job.deeper(|| picture::read(bytes, self.job)) {
                Ok(read) => return writer.picture(&read.content.text, slide),
                Err(Unread::Skipped(_)) => return,
                Err(_) if !self.job.limits.ocr => "turn on ingest.ocr".to_owned(),
                Err(unread) => unread.reason().to_owned(),
            },
        };
        *self.unread.entry(reason).or_default() += 1;
    }

    pub fn warnings(self) -> Vec<String> {
        let warning = |(reason, count)| Some(format!("not read: {}; {reason}", hidden::counted(count, "picture")?));
        self.unread.into_iter().filter_map(warning).collect()
    }
}

/// The parts of the pictures that some XML of `part` shows large, or at no size that it names.
pub fn shown_large(package: &mut Package, part: &str, source: &[u8]) -> Vec<String> {
    let (links, mut found) = (package.relations(part).unwrap_or_default(), Vec::new());
    let (mut size, mut shown, mut is_decoration) = (None, None, false);
    let linked = |it: &Attributes, name| it.get(name).and_then(|id| links.get(&id)).map(|link| link.part.clone());
    // What is wrong with the part is reported where its text is read.
    let _ = xml::walk(source, |step, _| match step {
        Xml::Open(b"frame", it) => size = size_of(&it, ["width", "height"]),
        Xml::Open(b"ext" | b"extent", it) => size = size_of(&it, ["cx", "cy"]).filter(|it| it[0] > 0.0).or(size),
        Xml::Open(b"decorative", it) => is_decoration = it.is_true("val"),
        Xml::Open(b"cNvPr" | b"docPr", it) => is_decoration |= it.is_true("hidden"),
        Xml::Open(b"blip", it) => shown = linked(&it, "embed"),
        Xml::Open(b"imagedata", it) => shown = linked(&it, "id"),
        Xml::Open(b"image", it) => shown = shown.take().or(it.get("href")),
        Xml::Close(name @ (b"pic" | b"pict" | b"frame" | b"drawing" | b"object" | b"sp" | b"bg" | b"graphicFrame")) => {
            let is_wanted = matches!(name, b"pic" | b"pict" | b"frame") && !is_decoration && size.is_none_or(is_large);
            found.extend(shown.take().filter(|_| is_wanted));
            (size, is_decoration) = (None, false);
        }
        _ => {}
    });
    found.retain(|part| package.has(part));
    found
}

pub fn is_large([width, height]: [f32; 2]) -> bool {
    width.max(height) >= LEAST_SIDES[0] && width.min(height) >= LEAST_SIDES[1]
}

/// In centimetres.
pub fn size_of(element: &Attributes, sides: [&str; 2]) -> Option<[f32; 2]> {
    let [width, height] = sides.map(|side| {
        let length = element.get(side)?;
        let number = length.trim_end_matches(char::is_alphabetic);
        let unit = match &length[number.len()..] {
            "" => 1.0 / EMU_PER_CENTIMETRE,
            "mm" => 0.1,
            "in" => 2.54,
            "pt" => 2.54 / 72.0,
            _ => 1.0,
        };
        Some(number.parse::<f32>().ok()? * unit)
    });
    Some([width?, height?])
}

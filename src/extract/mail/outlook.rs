//! Outlook's `.msg`: a compound file with a stream for each property.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use cfb::CompoundFile;
use encoding_rs::Encoding;
use jiff::Timestamp;
use jiff::civil::DateTime;

use super::{Attachment, Message, mime, quotes};
use crate::extract::hidden::Removed;
use crate::extract::{Job, Unread, html, text, tidy};
use crate::text::{code_page, decode_as};

const SUBJECT: u16 = 0x0037;
const SENT: u16 = 0x0039;
const HEADERS: u16 = 0x007D;
const RECEIVED: u16 = 0x0E06;
const SENDER_NAME: u16 = 0x0C1A;
const SENDER_ADDRESSES: [u16; 2] = [0x5D01, 0x0C1F];
const RECIPIENTS: [u16; 2] = [0x0E04, 0x0E03];
const BODY: u16 = 0x1000;
const RICH_BODY: u16 = 0x1009;
const HTML_BODY: u16 = 0x1013;
const ATTACHED: u16 = 0x3701;
const FILE_NAMES: [u16; 2] = [0x3707, 0x3704];
const CONTENT_ID: u16 = 0x3712;
const HTML_CODE_PAGE: u16 = 0x3FDE;
const CODE_PAGE: u16 = 0x3FFD;

const INTEGER: u16 = 0x0003;
const STORAGE: u16 = 0x000D;
const BYTES: u16 = 0x0102;
const UNICODE: u16 = 0x001F;
const NARROW: u16 = 0x001E;
const TIME: u16 = 0x0040;
/// Windows counts time from 1601.
const SECONDS_BEFORE_1970: i64 = 11_644_473_600;

/// With the encoding that its narrow texts are in, if it names one.
struct File<'a>(CompoundFile<Cursor<&'a [u8]>>, Option<&'static Encoding>);

pub fn read(bytes: &[u8], job: &Job) -> Result<Message<'static>, Unread> {
    let (mut file, root) =
        (File(CompoundFile::open(Cursor::new(bytes)).map_err(Unread::damaged)?, None), Path::new("/"));
    file.1 = file.encoding(root, CODE_PAGE);
    file.message(root, job)
}

impl File<'_> {
    fn message(&mut self, at: &Path, job: &Job) -> Result<Message<'static>, Unread> {
        let (declared, mut removed) = (self.encoding(at, HTML_CODE_PAGE), Removed::new(job));
        let rich =
            self.stream(&property(at, HTML_BODY, BYTES)).map(|it| decode_as(&it, declared.or(text::declared_in(&it))));
        let rich = rich.or_else(|| self.text(at, HTML_BODY));
        let body = match (rich, self.text(at, BODY)) {
            (Some(source), _) => html::blocks(&tidy::lines(&source), &mut removed)?,
            (_, None)
                if self.0.exists(property(at, RICH_BODY, BYTES)) && !self.0.exists(property(at, BODY, UNICODE)) =>
            {
                return Err(Unread::Failed("the message has only a rich-text body; save it as .eml".to_owned()));
            }
            (_, text) => quotes::blocks(&tidy::lines(&text.unwrap_or_default())),
        };
        let entries = self.0.read_storage(at).map_err(Unread::damaged)?;
        let attached = entries.filter(|it| it.name().starts_with("__attach_")).map(|it| it.path().to_owned());
        let mut attachments = Vec::new();
        for place in attached.collect::<Vec<_>>() {
            let inner = property(&place, ATTACHED, STORAGE);
            if self.0.is_storage(&inner) {
                attachments.push(Attachment::Message(job.deeper(|| self.message(&inner, job))?));
            } else if let Some(name) = FILE_NAMES.into_iter().find_map(|id| self.text(&place, id))
                && let Some(bytes) = self.stream(&property(&place, ATTACHED, BYTES))
                && !(mime::is_logo(&name, &bytes) && self.text(&place, CONTENT_ID).is_some())
            {
                attachments.push(Attachment::File(name, bytes.into()));
            }
        }
        // Exchange's own addresses mean nothing to a reader.
        let address = SENDER_ADDRESSES.into_iter().filter_map(|id| self.text(at, id)).find(|it| it.contains('@'));
        Ok(Message {
            subject: self.text(at, SUBJECT).unwrap_or_default(),
            from: mime::person(self.text(at, SENDER_NAME).as_deref(), address.as_deref()),
            to: RECIPIENTS.into_iter().filter_map(|id| self.text(at, id)).collect::<Vec<_>>().join(", "),
            date: self.date(at),
            body,
            removed,
            attachments,
        })
    }

    fn stream(&mut self, path: &Path) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.open_stream(path).ok()?.read_to_end(&mut bytes).ok().map(|_| bytes)
    }

    fn text(&mut self, at: &Path, id: u16) -> Option<String> {
        let wide = self.stream(&property(at, id, UNICODE)).map(|it| encoding_rs::UTF_16LE.decode(&it).0.into_owned());
        let text = wide.or_else(|| Some(decode_as(&self.stream(&property(at, id, NARROW))?, self.1)))?;
        Some(text.trim_end_matches('\0').to_owned()).filter(|text| !text.trim().is_empty())
    }

    /// Values of fixed size share one stream, in entries of 16 bytes after a header.
    fn fixed(&mut self, at: &Path, id: u16, kind: u16) -> Option<i64> {
        let table = self.stream(&at.join("__properties_version1.0"))?;
        let entries = table.get(if at.parent().is_none() { 32 } else { 24 }..)?.as_chunks::<16>().0;
        let entry = entries.iter().find(|it| it[..2] == kind.to_le_bytes() && it[2..4] == id.to_le_bytes())?;
        Some(i64::from_le_bytes(*entry.last_chunk()?))
    }

    fn encoding(&mut self, at: &Path, id: u16) -> Option<&'static Encoding> {
        code_page(self.fixed(at, id, INTEGER)? as u32)
    }

    /// In the sender's zone, which the headers of a received message have. Otherwise it is in UTC.
    fn date(&mut self, at: &Path) -> Option<DateTime> {
        let headers = self.text(at, HEADERS).unwrap_or_default();
        if let Some(date) = mime::parse(headers.as_bytes()).ok().and_then(|parsed| mime::date(&parsed)) {
            return Some(date);
        }
        let ticks = [SENT, RECEIVED].into_iter().find_map(|id| self.fixed(at, id, TIME))?;
        let time = Timestamp::from_second(ticks / 10_000_000 - SECONDS_BEFORE_1970).ok()?;
        Some(jiff::tz::Offset::UTC.to_datetime(time))
    }
}

fn property(at: &Path, id: u16, kind: u16) -> PathBuf {
    at.join(format!("__substg1.0_{id:04X}{kind:04X}"))
}

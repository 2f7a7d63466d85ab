//! Messages in the internet's format.

use std::borrow::Cow;

use jiff::civil::DateTime;
use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Address, Encoding, MessageParser, MessagePart, MimeHeaders, PartType};

use super::{Attachment, Message, quotes};
use crate::extract::hidden::Removed;
use crate::extract::{Job, Unread, html, picture, text, tidy};
use crate::text::{decode, decode_as};

/// A list of everyone in a company would bury the message.
const MOST_RECIPIENTS: usize = 10;

/// A message names its own encodings, unless an editor has saved the whole of it with a byte-order mark.
pub fn as_bytes(bytes: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some(_) => decode(bytes).trim_start().as_bytes().to_vec().into(),
        // Older Mac programs end each line with a carriage return alone.
        None if !bytes.contains(&b'\n') => {
            bytes.trim_ascii_start().iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
        }
        None => bytes.trim_ascii_start().into(),
    }
}

pub fn parse(bytes: &[u8]) -> Result<mail_parser::Message<'_>, Unread> {
    let parsed = MessageParser::default().parse(bytes);
    let is_mail = |it: &mail_parser::Message| it.from().is_some() || it.subject().is_some() || it.date().is_some();
    parsed.filter(is_mail).ok_or_else(|| Unread::damaged("it has no sender, subject or date"))
}

pub fn message<'a>(parsed: &'a mail_parser::Message<'a>, job: &Job) -> Result<Message<'a>, Unread> {
    let (mut body, mut removed) = (Vec::new(), Removed::new(job));
    let plain = |part| quotes::blocks(&tidy::lines(&decode(&contents(parsed, part))));
    // Only the HTML of a message has its tables, its links and what is struck out.
    for part in parsed.html_bodies() {
        match &part.body {
            PartType::Html(_) => {
                let bytes = contents(parsed, part);
                body.extend(html::blocks(&tidy::lines(&decode_as(&bytes, text::declared_in(&bytes))), &mut removed)?)
            }
            PartType::Text(_) => body.extend(plain(part)),
            _ => {}
        }
    }
    // Some senders leave the HTML empty, and write only the plain text.
    if body.is_empty() {
        body.extend(parsed.text_bodies().filter(|part| matches!(part.body, PartType::Text(_))).flat_map(plain));
    }
    let mut attachments = Vec::new();
    for part in parsed.attachments() {
        attachments.extend(match part.message() {
            Some(inner) => Some(Attachment::Message(job.deeper(|| message(inner, job))?)),
            None => file_name(part).map(|name| Attachment::File(name, contents(parsed, part))),
        });
    }
    let date = date(parsed);
    let subject = parsed.subject().unwrap_or_default().to_owned();
    Ok(Message {
        subject,
        from: people([parsed.from()]),
        to: people([parsed.to(), parsed.cc()]),
        date,
        body,
        removed,
        attachments,
    })
}

/// Returns the date and time in the sender's own time zone.
pub fn date(parsed: &mail_parser::Message) -> Option<DateTime> {
    let it = parsed.date()?;
    DateTime::new(it.year as i16, it.month as i8, it.day as i8, it.hour as i8, it.minute as i8, 0, 0).ok()
}

/// A part as a file of its own. Text that names its charset is in UTF-8, with the byte-order mark that says so.
fn contents<'a>(message: &'a mail_parser::Message<'a>, part: &'a MessagePart<'a>) -> Cow<'a, [u8]> {
    let charset = part.content_type().and_then(|kind| kind.attribute("charset"));
    // ASCII is what programs name when they know nothing of a file.
    let is_declared = charset.is_some_and(|name| !name.eq_ignore_ascii_case("us-ascii"));
    let sent = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    // The parser reads text with no charset as UTF-8, and loses what is not.
    let own = sent.filter(|_| part.is_text() && !is_declared).and_then(|sent| match part.encoding {
        Encoding::None => Some(sent.into()),
        Encoding::Base64 => base64_decode(sent).map(Cow::Owned),
        Encoding::QuotedPrintable => quoted_printable_decode(sent).map(Cow::Owned),
    });
    match part.text_contents().filter(|text| part.is_text() && is_declared && !text.is_ascii()) {
        Some(text) => format!("\u{FEFF}{}", text.trim_start_matches('\u{FEFF}')).into_bytes().into(),
        None => own.unwrap_or(part.contents().into()),
    }
}

/// A small picture that the text shows, such as a logo, is no attachment to its reader.
fn file_name(part: &MessagePart) -> Option<String> {
    let kind = part.content_type().filter(|kind| kind.ctype() == "image").and_then(|kind| kind.subtype());
    let unnamed = kind.map(|kind| format!("picture.{kind}")).filter(|name| picture::is_named(name));
    let name = part.attachment_name().or(unnamed.as_deref()).or(part.is_text().then_some("attachment.txt"))?;
    let is_attached = part.content_disposition().is_some_and(|it| it.is_attachment()) || part.content_id().is_none();
    (is_attached || !is_logo(name, part.contents())).then(|| name.to_owned())
}

pub fn is_logo(name: &str, bytes: &[u8]) -> bool {
    picture::is_named(name) && picture::longer_side(bytes).is_none_or(|side| side < picture::LONGEST_LOGO)
}

fn people<const N: usize>(lists: [Option<&Address>; N]) -> String {
    let named = lists.into_iter().flatten().flat_map(Address::iter).map(|it| person(it.name(), it.address()));
    let mut named: Vec<_> = named.collect();
    if named.len() > MOST_RECIPIENTS {
        let others = named.drain(MOST_RECIPIENTS..).count();
        named.push(format!("and {others} more"));
    }
    named.join(", ")
}

pub fn person(name: Option<&str>, address: Option<&str>) -> String {
    match (name, address) {
        (Some(name), Some(address)) if name != address => format!("{name} ({address})"),
        _ => name.or(address).unwrap_or_default().to_owned(),
    }
}

//! Messages in the internet's format.

use std::borrow::Cow;

use jiff::civil::DateTime;
use mail_parser::{Address, MessageParser, MessagePart, MimeHeaders, PartType};

use super::{Attachment, Message, quotes};
use crate::extract::{Job, Unread, html, picture, tidy};
use crate::text::decode;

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
    let mut body = Vec::new();
    // Only the HTML of a message has its tables, its links and what is struck out.
    for part in parsed.html_bodies() {
        match &part.body {
            PartType::Html(source) => body.extend(html::blocks(&tidy::lines(source))?),
            PartType::Text(text) => body.extend(quotes::blocks(&tidy::lines(text))),
            _ => {}
        }
    }
    let mut attachments = Vec::new();
    for part in parsed.attachments() {
        attachments.extend(match part.message() {
            Some(inner) => Some(Attachment::Message(job.deeper(|| message(inner, job))?)),
            None => file_name(part).map(|name| Attachment::File(name, part.contents().into())),
        });
    }
    let date = parsed.date().and_then(|it| {
        DateTime::new(it.year as i16, it.month as i8, it.day as i8, it.hour as i8, it.minute as i8, 0, 0).ok()
    });
    let subject = parsed.subject().unwrap_or_default().to_owned();
    Ok(Message {
        subject,
        from: people([parsed.from()]),
        to: people([parsed.to(), parsed.cc()]),
        date,
        body,
        attachments,
    })
}

/// A picture that the text shows, such as a logo, is no attachment to its reader.
fn file_name(part: &MessagePart) -> Option<String> {
    let name = part.attachment_name().or(part.is_text().then_some("attachment.txt"))?;
    let is_attached = part.content_disposition().is_some_and(|it| it.is_attachment()) || part.content_id().is_none();
    (is_attached || !picture::is_named(name)).then(|| name.to_owned())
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

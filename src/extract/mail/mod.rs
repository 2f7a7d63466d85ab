//! Mail, with a part for each message, for what it quotes, and for each attachment.

mod mime;
mod outlook;
mod quotes;

use std::borrow::Cow;
use std::collections::HashSet;

use jiff::civil::DateTime;
use mail_parser::mailbox::mbox::MessageIterator;

use self::quotes::Body;
use super::container::Container;
use super::hidden::Removed;
use super::writer::Block;
use super::{Job, Reading, Unread, tidy};
use crate::system::digest::Hash;

/// In characters, of a subject or a sender in a citation.
const NAMED_LENGTH: usize = 80;

struct Message<'a> {
    subject: String,
    from: String,
    to: String,
    date: Option<DateTime>,
    body: Vec<Block>,
    /// The hidden text that was left out of its body.
    removed: Removed,
    attachments: Vec<Attachment<'a>>,
}

enum Attachment<'a> {
    File(String, Cow<'a, [u8]>),
    Message(Message<'a>),
}

pub fn read_message(bytes: &[u8], job: &Job) -> Reading {
    let bytes = mime::as_bytes(bytes);
    single_message(mime::message(&mime::parse(&bytes)?, job)?, job)
}

pub fn read_outlook(bytes: &[u8], job: &Job) -> Reading {
    single_message(outlook::read(bytes, job)?, job)
}

pub fn read_mailbox(bytes: &[u8], job: &Job) -> Reading {
    let (bytes, mut mailbox, mut count) = (mime::as_bytes(bytes), Mailbox::default(), 0);
    for raw in MessageIterator::new(&bytes[..]) {
        let raw = raw.map_err(Unread::damaged)?;
        count += 1;
        let write = |parsed| {
            let (message, start) = (mime::message(&parsed, job)?, mailbox.container.writer.written_bytes());
            let date = message.date;
            mailbox.write(message, "", job);
            date.into_iter().for_each(|date| mailbox.container.writer.date_from(start, date.date()));
            Ok(())
        };
        if let Err(why) = mime::parse(raw.contents()).and_then(write) {
            mailbox.container.warn(&format!("message {count}"), why.reason());
        }
    }
    if count == 0 {
        return Err(Unread::damaged("no line begins a message with \"From \""));
    }
    Ok(mailbox.container.finish())
}

fn single_message(message: Message, job: &Job) -> Reading {
    let (title, date) = (tidy::one_line(&message.subject), message.date.map(|it| it.date()));
    let mut mailbox = Mailbox::default();
    mailbox.write(message, "", job);
    let mut extracted = mailbox.container.finish();
    (extracted.content.title, extracted.content.date) = (Some(title).filter(|it| !it.is_empty()), date);
    // Its attachments were sent on its own date.
    extracted.content.dates.clear();
    Ok(extracted)
}

#[derive(Default)]
struct Mailbox {
    container: Container,
    /// The paragraphs so far. One that a later message only quotes is not written again.
    written: HashSet<Hash>,
}

impl Mailbox {
    /// `within` names the message that this one is attached to.
    fn write(&mut self, message: Message, within: &str, job: &Job) {
        let Message { subject, from, to, date, body, removed, attachments } = message;
        let mut name = format!("{within}\"{:.NAMED_LENGTH$}\"", tidy::one_line(&subject));
        name.extend((!from.is_empty()).then(|| format!(" from {from:.NAMED_LENGTH$}")));
        name.extend(date.map(|date| format!(", {}", date.date())));

        let date = date.map(|date| date.strftime("%Y-%m-%d %H:%M").to_string()).unwrap_or_default();
        let fields = [("From", &from), ("To", &to), ("Date", &date)].into_iter().filter(|(_, it)| !it.is_empty());
        let fields = fields.map(|(label, value)| format!("{label}: {value}")).collect::<Vec<_>>().join("; ") + ".";
        let Body { own, quoted } = Body::of(body, &subject, &mut self.written);
        self.container.note_left_out(&name, &removed);
        let writer = &mut self.container.writer;
        writer.part(&name);
        writer.write([Block::Heading { level: 1, text: subject }, Block::Paragraph(fields)].into_iter().chain(own));
        // With no heading, the same quote in many files is one passage to a search.
        for earlier in quoted {
            writer.part(&format!("quoted in {name}"));
            writer.write(earlier);
        }
        for attachment in attachments {
            match attachment {
                Attachment::Message(inner) => self.write(inner, &format!("{name} › "), job),
                Attachment::File(file, bytes) => {
                    let size = bytes.len() as u64;
                    self.container.include(job, &format!("{name} › {file}"), (&file, size), || Ok(bytes.into_owned()));
                }
            }
        }
    }
}

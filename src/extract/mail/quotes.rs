//! Parts a message's own words from the earlier messages that it quotes, by their form and in any language.

use std::collections::HashSet;

use mail_parser::parsers::fields::thread::thread_name;

use crate::extract::pdf::append_line;
use crate::extract::writer::{self, Block};
use crate::system::digest::{self, Hash};
use crate::text::static_pattern;

/// A quote this short, with a reply below it, is what that reply is about.
const ANSWERED_BYTES: usize = 200;
const DEEPEST: usize = 100;
/// Mail programs wrap lines at about 72 columns. A much shorter line was ended on purpose.
const WRAPPED_BYTES: usize = 50;

#[derive(Default)]
pub struct Body {
    pub own: Vec<Block>,
    /// One for each earlier message, without what has been `written` already.
    pub quoted: Vec<Vec<Block>>,
}

impl Body {
    pub fn of(blocks: Vec<Block>, subject: &str, written: &mut HashSet<Hash>) -> Self {
        let mut body = Self::default();
        let mut blocks: Vec<_> = blocks.into_iter().flat_map(|block| split_at_header(block, subject)).collect();
        // Fields with no message below them are the writer's own, as the details of an event are.
        let header = blocks.windows(2).position(|pair| is_copied_header(&pair[0], subject));
        let history = blocks.split_off(header.unwrap_or(blocks.len()));
        let mut blocks = blocks.into_iter().peekable();
        while let Some(block) = blocks.next() {
            match block {
                Block::Quote(inner) if blocks.peek().is_none() || writer::flatten(&inner).len() > ANSWERED_BYTES => {
                    let attribution = body.take_attribution(written);
                    let unused = body.quote(attribution, inner, subject, written);
                    body.own.extend(unused.filter(|attribution| !is_automatic(attribution)));
                }
                Block::Quote(inner) => body.own.push(Block::Paragraph(format!("> {}", writer::flatten(&inner)))),
                own => {
                    written.insert(fingerprint(&own));
                    body.own.push(own);
                }
            }
        }
        body.quote(None, history, subject, written);
        body
    }

    /// The lines above the attribution, in the same paragraph, are the writer's own.
    fn take_attribution(&mut self, written: &mut HashSet<Hash>) -> Option<Block> {
        let mut attribution = self.own.pop_if(|it| is_attribution(it));
        if let Some(Block::Paragraph(text)) = &mut attribution
            && let Some((own, last)) = text.rsplit_once('\n')
        {
            let own = Block::Paragraph(own.to_owned());
            written.insert(fingerprint(&own));
            self.own.push(own);
            *text = last.to_owned();
        }
        attribution
    }

    /// Returns the `attribution` if the quote has nothing new for it to introduce.
    fn quote(
        &mut self,
        mut attribution: Option<Block>,
        blocks: Vec<Block>,
        subject: &str,
        written: &mut HashSet<Hash>,
    ) -> Option<Block> {
        let mut inner_attribution = None;
        let mut message = Vec::new();
        let mut blocks = blocks.into_iter().peekable();
        let is_quote = |it: &Block| matches!(it, Block::Quote(_));
        while let Some(block) = blocks.next() {
            if is_quote(&block)
                || is_copied_header(&block, subject)
                || (is_attribution(&block) && blocks.peek().is_some_and(is_quote))
            {
                self.quoted.extend(Some(std::mem::take(&mut message)).filter(|it| !it.is_empty()));
                match block {
                    Block::Quote(inner) if inner_attribution.is_some() => {
                        _ = self.quote(inner_attribution.take(), inner, subject, written)
                    }
                    Block::Quote(inner) => attribution = self.quote(attribution, inner, subject, written),
                    next => inner_attribution = Some(next),
                }
            } else if written.insert(fingerprint(&block)) {
                message.extend(inner_attribution.take().or_else(|| attribution.take()).into_iter().chain([block]));
            }
        }
        self.quoted.extend(Some(message).filter(|it| !it.is_empty()));
        attribution
    }
}

/// "On Monday, Ann wrote:" goes with what Ann wrote.
fn is_attribution(block: &Block) -> bool {
    matches!(block, Block::Paragraph(text) if text.trim_end().ends_with([':', '：']))
}

/// Whether a mail program wrote the line above a quote. Those give the sender's address or the time of day.
fn is_automatic(attribution: &Block) -> bool {
    matches!(attribution, Block::Paragraph(text) if static_pattern!("@|[0-9]:[0-9]{2}").is_match(text))
}

/// Quoting wraps a paragraph anew, and may drop its formatting.
fn fingerprint(block: &Block) -> Hash {
    let letters: String =
        writer::flatten(std::slice::from_ref(block)).chars().filter(|c| c.is_alphanumeric()).collect();
    digest::hash(&[letters.as_bytes()])
}

/// A reply may stand in one paragraph with the copied header below it, and so may the earlier message.
fn split_at_header(block: Block, subject: &str) -> Vec<Block> {
    let text = match &block {
        Block::Paragraph(text) if is_copied_header(&block, subject) => text,
        _ => return vec![block],
    };
    let lines: Vec<_> = text.lines().map(str::trim).collect();

    let split = |paragraph: &[&str]| {
        let is_header = is_copied_header(&Block::Paragraph(paragraph.join("\n")), subject);
        // A rule such as "-----Original Message-----" opens the header.
        let start =
            paragraph.iter().position(|line| field(line).is_some() || line.starts_with("---")).filter(|_| is_header);
        let (reply, header) = paragraph.split_at(start.unwrap_or(0));
        [reply.join("\n"), header.join("\n")]
    };
    lines.split(|line| line.is_empty()).flat_map(split).filter(|text| !text.is_empty()).map(Block::Paragraph).collect()
}

/// The value of a line such as "Sent: Monday".
fn field(line: &str) -> Option<&str> {
    line.split_once([':', '：']).filter(|(label, _)| label.len() <= 16).map(|(_, value)| value.trim())
}

/// Outlook marks no quote, but copies the earlier message's fields above it, its subject among them.
fn is_copied_header(block: &Block, subject: &str) -> bool {
    let Block::Paragraph(text) = block else { return false };
    let fields = || text.lines().filter_map(field);
    let subject = thread_name(subject.trim());
    let place = fields().position(|value| thread_name(value) == subject);
    // An invitation repeats its subject too, but as its first field and with no sender's address.
    fields().count() >= 3 && place.is_some_and(|place| text.contains('@') || place > 0 && !subject.is_empty())
}

/// The paragraphs of a message in plain text, with those under `>` as quotes.
pub fn blocks(text: &str) -> Vec<Block> {
    nested(&text.lines().collect::<Vec<_>>(), 0)
}

fn nested(lines: &[&str], depth: usize) -> Vec<Block> {
    let is_quoted = |line: &str| depth < DEEPEST && line.starts_with('>');
    let mut blocks = Vec::new();
    for run in lines.chunk_by(|a, b| is_quoted(a) == is_quoted(b)) {
        if is_quoted(run[0]) {
            let inner: Vec<_> = run.iter().map(|line| line[1..].trim_start()).collect();
            blocks.push(Block::Quote(nested(&inner, depth + 1)));
        } else {
            blocks.extend(run.split(|line| line.is_empty()).filter(|lines| !lines.is_empty()).map(paragraph));
        }
    }
    blocks
}

fn paragraph(lines: &[&str]) -> Block {
    let mut text = lines[0].to_owned();
    for pair in lines.windows(2) {
        if pair[0].len() >= WRAPPED_BYTES && pair[1].starts_with(char::is_lowercase) {
            append_line(&mut text, pair[1]);
        } else {
            text.extend(["\n", pair[1]]);
        }
    }
    Block::Paragraph(text)
}

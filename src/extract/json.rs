//! JSON and JSON Lines as one `path: value` line for each value, located by the file's lines.
//!
//! The parser is kb's own because it must know each value's line and keep numbers as written.
//! It accepts the comments and trailing commas that hand-edited files have.

use super::{Extracted, Reading, Unread, text, tidy};
use crate::document::{Content, Markup, Place, Region};
use crate::extract::Job;

const DEEPEST: usize = 256;

pub fn read(bytes: &[u8], _: &Job) -> Reading {
    let mut output = Output::default();
    Parser::run(&text::lines(bytes)?, 1, &mut output)?;
    Ok(output.finish().into())
}

/// One broken record does not cost the others.
pub fn read_lines(bytes: &[u8], job: &Job) -> Reading {
    let source = text::lines(bytes)?;
    let mut output = Output::default();
    let (mut records, mut broken) = (0, Vec::new());
    for (line, number) in source.lines().zip(1..).filter(|(line, _)| !line.is_empty()) {
        records += 1;
        if Parser::run(line, number, &mut output).is_err() {
            broken.push(number);
        }
    }
    if broken.len() * 2 > records {
        // The records are spread over lines, or this is not JSON at all.
        return read(bytes, job);
    }
    let warning = broken.first().map(|first| {
        format!("line {first} is not valid JSON ({} of {records} lines are not); each was read up to its fault, so mend them", broken.len())
    });
    Ok(Extracted { warnings: warning.into_iter().collect(), ..output.finish().into() })
}

#[derive(Default)]
struct Output {
    text: String,
    regions: Vec<Region>,
    /// The line of the file that the current region gives to the next line of text.
    next_line: u32,
}

impl Output {
    fn value(&mut self, line: u32, path: &str, value: &str) {
        if line != self.next_line {
            self.regions.push(Region { start: self.text.len(), place: Place::Lines { first: line } });
        }
        self.next_line = line + 1;
        self.text.extend([path, if path.is_empty() { "" } else { ": " }, value, "\n"]);
    }

    /// Adds to the last line, so that a long list of numbers does not repeat its path.
    fn append(&mut self, value: &str) {
        self.text.pop();
        self.text.extend([", ", value, "\n"]);
    }

    /// A blank line, which is where passages prefer to end.
    fn end_record(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
            self.next_line += 1;
        }
    }

    fn finish(self) -> Content {
        Content { regions: self.regions, ..text::located_by_lines(self.text, Markup::Code) }
    }
}

struct Parser<'a> {
    rest: &'a str,
    line: u32,
    path: String,
    output: &'a mut Output,
}

impl<'a> Parser<'a> {
    fn run(source: &'a str, line: u32, output: &'a mut Output) -> Result<(), Unread> {
        let mut parser = Self { rest: source, line, path: String::new(), output };
        while parser.peek().is_some() {
            parser.value(0)?;
            parser.output.end_record();
        }
        Ok(())
    }

    fn value(&mut self, depth: usize) -> Result<(), Unread> {
        if depth > DEEPEST {
            return Err(Unread::too_deep(DEEPEST));
        }
        if self.eat('{') {
            return self.object(depth);
        }
        if self.eat('[') {
            return self.array(depth);
        }
        let line = self.line;
        let value = if self.peek() == Some('"') { self.string()? } else { self.word()?.to_owned() };
        self.output.value(line, &self.path, &value);
        Ok(())
    }

    fn object(&mut self, depth: usize) -> Result<(), Unread> {
        let outer = self.path.len();
        while !self.eat('}') {
            let key = self.string()?;
            if !self.eat(':') {
                return Err(self.expected("a colon"));
            }
            self.path.extend([if outer == 0 { "" } else { "." }, &key]);
            let is_section = depth == 0 && self.peek() == Some('{');
            self.value(depth + 1)?;
            if is_section {
                self.output.end_record();
            }
            self.path.truncate(outer);
            self.separator('}')?;
        }
        Ok(())
    }

    fn array(&mut self, depth: usize) -> Result<(), Unread> {
        let mut after_number = false;
        while !self.eat(']') {
            let first = self.peek();
            let is_number = matches!(first, Some('0'..='9' | '-'));
            if is_number && after_number {
                let number = self.word()?;
                self.output.append(number);
            } else {
                self.value(depth + 1)?;
            }
            if first == Some('{') {
                self.output.end_record();
            }
            after_number = is_number;
            self.separator(']')?;
        }
        Ok(())
    }

    fn separator(&mut self, close: char) -> Result<(), Unread> {
        if self.eat(',') || self.peek() == Some(close) {
            Ok(())
        } else {
            Err(self.expected(&format!("a comma or {close}")))
        }
    }

    fn string(&mut self) -> Result<String, Unread> {
        if self.peek() != Some('"') {
            return Err(self.expected("a name in double quotes"));
        }
        let mut escaped = true;
        let close = self.rest.bytes().position(|byte| {
            let closes = byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        let quoted = self.take(close.ok_or_else(|| self.expected("a closing quote"))? + 1);
        // A stray backslash, as in a Windows path, leaves the text as it was typed.
        let unescaped = serde_json::from_str::<String>(quoted);
        Ok(tidy::one_line(unescaped.as_deref().unwrap_or(&quoted[1..quoted.len() - 1])))
    }

    /// A number, `true`, `false` or `null`.
    fn word(&mut self) -> Result<&'a str, Unread> {
        let length = self.rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let word = &self.rest[..length];
        if matches!(word, "true" | "false" | "null") || word.parse::<f64>().is_ok() {
            Ok(self.take(length))
        } else {
            Err(self.expected("a value"))
        }
    }

    /// The next character that is neither space nor comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.take(self.rest.len() - self.rest.trim_start().len());
            let end = match self.rest.as_bytes() {
                [b'/', b'/', ..] => "\n",
                [b'/', b'*', ..] => "*/",
                _ => return self.rest.chars().next(),
            };
            self.take(self.rest.find(end).map_or(self.rest.len(), |at| at + end.len()));
        }
    }

    fn eat(&mut self, mark: char) -> bool {
        let found = self.peek() == Some(mark);
        if found {
            self.take(1);
        }
        found
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        // The file's last line break begins no line that an error could name.
        if !rest.is_empty() {
            self.line += taken.bytes().filter(|&byte| byte == b'\n').count() as u32;
        }
        taken
    }

    fn expected(&self, what: &str) -> Unread {
        Unread::Failed(format!("not valid JSON: line {} needs {what}; mend it, or rename the file to .txt", self.line))
    }
}

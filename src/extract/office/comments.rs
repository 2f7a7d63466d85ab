//! Margin comments. anydoc passes over them, so it is given a copy that has each one in its text.

use std::collections::HashMap;

use quick_xml::escape::{escape, unescape};
use regex::bytes::{Captures, Regex};

use super::package::Package;
use super::xml::Xml;
use crate::extract::{Unread, inline, tidy};

const OF_WORD: &str = "word/comments.xml";

pub struct Comment {
    /// Its own id, or the cell that it is on.
    pub key: String,
    pub marked: String,
}

/// The comments in a part of any Office file. Some name their author, and others give an id in `people`.
pub fn read(package: &mut Package, part: &str, people: &HashMap<String, String>) -> Result<Vec<Comment>, Unread> {
    struct Open {
        key: String,
        author: Option<String>,
        text: String,
        /// Replies stand inside their comment, and before its own text.
        place: usize,
    }
    let (mut comments, mut open, mut in_text) = (Vec::new(), Vec::<Open>::new(), false);
    package.walk(part, |step| match step {
        Xml::Open(b"comment" | b"threadedComment" | b"cm" | b"reply", it) => {
            let known = it.get("personId").or(it.get("authorId")).and_then(|id| people.get(&id).cloned());
            let key = it.get("ref").or(it.get("id")).unwrap_or_default();
            open.push(Open { key, author: it.get("author").or(known), text: String::new(), place: comments.len() });
        }
        Xml::Close(b"comment" | b"threadedComment" | b"cm" | b"reply") => {
            if let Some(Open { key, author, text, place }) = open.pop() {
                comments.insert(place, Comment { key, marked: inline::comment(author.as_deref(), &text) });
            }
        }
        Xml::Open(b"t" | b"text", _) => in_text = true,
        Xml::Close(b"t" | b"text") => in_text = false,
        Xml::Open(b"p" | b"br", _) if let Some(comment) = open.last_mut() => comment.text.push(' '),
        Xml::Text(text) if in_text && let Some(comment) = open.last_mut() => comment.text.push_str(text),
        _ => {}
    })?;
    Ok(comments)
}

/// The names of those who comment, by id.
pub fn people(package: &mut Package) -> Result<HashMap<String, String>, Unread> {
    let mut people = HashMap::new();
    for part in ["xl/persons/person.xml", "ppt/authors.xml", "ppt/commentAuthors.xml"] {
        if package.has(part) {
            package.walk(part, |step| {
                if let Xml::Open(_, person) = step {
                    people.extend(person.get("id").zip(person.get("name").or(person.get("displayName"))));
                }
            })?;
        }
    }
    Ok(people)
}

/// Puts each comment in the place of its mark. `parts` are the parts of the text, as edited so far.
pub fn into_docx(package: &mut Package, parts: &mut HashMap<String, Vec<u8>>) -> Result<(), Unread> {
    if !package.has(OF_WORD) {
        return Ok(());
    }
    let comments = read(package, OF_WORD, &HashMap::new())?;
    let by_id: HashMap<_, _> = comments.iter().map(|it| (it.key.as_bytes(), escape(&it.marked))).collect();
    let reference = pattern(r#"<(\w+):commentReference\s[^>]*id=["'](\w+)["'][^>]*/>"#);
    let text = |found: &Captures| {
        let prefix = String::from_utf8_lossy(&found[1]);
        format!("<{prefix}:t>{}</{prefix}:t>", by_id.get(&found[2]).map_or("", |marked| marked))
    };
    parts.values_mut().for_each(|xml| *xml = reference.replace_all(xml, text).into_owned());
    Ok(())
}

/// A slide's comments, as a shape to add to it.
pub fn as_shape(comments: &[Comment]) -> String {
    let text: String = comments.iter().map(|it| escape(&it.marked)).collect();
    format!(
        r#"<p:sp><p:txBody xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"#
    )
}

pub fn into_open_document(xml: &[u8]) -> Vec<u8> {
    let annotation = pattern(r"(?s)<office(ooo)?:annotation[\s>].*?</office(?:ooo)?:annotation>");
    let (author, paragraph) = (tidy::pattern("<dc:creator>([^<]*)"), tidy::pattern(r"(?s)<text:p[\s>].*?</text:p>"));
    let tag = tidy::pattern("<[^>]*>");
    let text = |found: &Captures| {
        let source = String::from_utf8_lossy(&found[0]);
        let paragraphs: Vec<_> = paragraph.find_iter(&source).map(|it| tag.replace_all(it.as_str(), "")).collect();
        let author = author.captures(&source).and_then(|it| Some(unescape(&it[1]).ok()?.into_owned()));
        let marked = inline::comment(author.as_deref(), &unescape(&paragraphs.join(" ")).unwrap_or_default());
        // A slide's comment stands on the page, and not in a paragraph.
        match found.get(1) {
            Some(_) => format!("<draw:rect><text:p>{}</text:p></draw:rect>", escape(&marked)),
            None => escape(&marked).into_owned(),
        }
    };
    annotation.replace_all(xml, text).into_owned()
}

pub fn into_rtf(bytes: &[u8]) -> Vec<u8> {
    let group = pattern(r"(?s-u)\{\\\*\\annotation\b((?:\\.|[^\\{}]|\{(?:\\.|[^\\{}]|\{[^{}]*\})*\})*)\}");
    let breaks = pattern(r"\\(?:par|pard|line)\b");
    let [start, end] = inline::AROUND_COMMENT.map(|mark| format!(r"{{\uc1\u{}?}}", mark as u16 as i16));
    let text = |found: &Captures| {
        [start.as_bytes(), b"Comment: {", &breaks.replace_all(&found[1], b" "), b"}", end.as_bytes()].concat()
    };
    group.replace_all(bytes, text).into_owned()
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

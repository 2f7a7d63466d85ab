//! Letterheads and footers, which anydoc passes over. Each format gives them as lines, with tabs between their parts.

use std::collections::HashMap;

use super::package::{Package, Relation};
use super::xml::{self, Xml};
use crate::document::MARGINS;
use crate::extract::writer::{Block, Writer};
use crate::extract::{Unread, inline, tidy};
use crate::text::static_pattern;

/// Writes each line once, without the page's number.
pub fn write(writer: &mut Writer, text: &str) {
    let named = static_pattern!(r"(?i)\bpage *[0-9]{1,4}(?: *(?:of|/) *[0-9]{0,4})?\b|[第共] *[0-9]{0,4} *页");
    let bare = static_pattern!(r"(?i)^\W*(?:page)?\W*[0-9]{0,3}\W*(?:of)?\W*[0-9]{0,3}\W*$");
    let mut lines = Vec::new();
    for line in named.replace_all(text, "").lines() {
        let mut shown = String::new();
        for piece in line.split('\t') {
            // What follows a label, be it a bare number, is what the label names.
            let is_named = shown.trim_end().ends_with([':', '：', '.', '#']);
            if is_named || !bare.is_match(piece) {
                inline::append(&mut shown, &format!("{}{piece}", if is_named { " " } else { " · " }), false);
            }
        }
        let shown = tidy::one_line(shown.trim_matches([' ', '|', '·', '-', '–']));
        if !shown.is_empty() && !lines.contains(&shown) {
            lines.push(shown);
        }
    }
    if !lines.is_empty() {
        writer.part(MARGINS);
        writer.write(lines.into_iter().map(Block::Paragraph));
    }
}

/// The parts that some page shows, headers first. Word keeps those for first and even pages when they are turned off.
pub fn word_parts(package: &mut Package, main: &[u8], links: &HashMap<String, Relation>) -> Vec<String> {
    let has_even = package.bytes("word/settings.xml").is_ok_and(|it| super::seen::holds(&it, "evenAndOddHeaders"));
    let (mut named, mut has_first) = (Vec::new(), false);
    // anydoc reports what is wrong with the main part.
    let _ = xml::walk(main, |step, _| match step {
        Xml::Open(name @ (b"headerReference" | b"footerReference"), it) => {
            let part = it.get("id").and_then(|id| links.get(&id)).map(|link| link.part.clone());
            named.extend(part.map(|part| (name[0] == b'f', it.get("type").unwrap_or_default(), part)));
        }
        Xml::Open(b"titlePg", it) => has_first |= it.get("val").is_none() || it.is_true("val"),
        _ => {}
    });
    named.retain(|(_, kind, part)| package.has(part) && (kind != "first" || has_first) && (kind != "even" || has_even));
    named.sort_by_key(|(is_footer, kind, _)| (*is_footer, kind != "first"));
    named.into_iter().map(|(.., part)| part).collect()
}

/// Returns the lines of a header or footer part of Word, or those in the styles of an OpenDocument text.
pub fn lines_in(source: &[u8]) -> Result<String, Unread> {
    let mut text = String::new();
    // For each open element: whether it is in a margin, whether its text is read, and whether it is in a table.
    let mut open = Vec::<[bool; 3]>::new();
    xml::walk(source, |step, _| {
        let [is_in_margin, is_read, is_in_table] = open.last().copied().unwrap_or_default();
        match step {
            Xml::Open(name, it) => {
                let is_margin = [&b"hdr"[..], b"ftr", b"header", b"footer"].iter().any(|it| name.starts_with(it));
                open.push(match name {
                    _ if is_margin => [it.get("display").as_deref() != Some("false"), false, false],
                    b"Fallback" | b"del" => [false; 3],
                    b"p" | b"h" | b"t" => [is_in_margin, is_in_margin, is_in_table],
                    b"r" | b"frame" => [is_in_margin, false, is_in_table],
                    _ => [is_in_margin, is_read, is_in_table || matches!(name, b"tbl" | b"table")],
                });
            }
            Xml::Text(words) if is_read && !(words.contains('\n') && words.trim().is_empty()) => text.push_str(words),
            Xml::Text(_) => {}
            Xml::Close(name) => {
                open.pop();
                text.push_str(match name {
                    _ if !is_in_margin => "",
                    b"s" => " ",
                    b"tab" | b"ptab" => "\t",
                    b"p" | b"h" if is_in_table => "\t",
                    b"p" | b"h" | b"br" | b"line-break" | b"tr" | b"table-row" => "\n",
                    _ => "",
                });
            }
        }
    })?;
    Ok(text)
}

//! The numbered clauses of a document, whether its program numbered them or its author typed the numbers.

use std::ops::Range;

use regex::Captures;
use serde::{Deserialize, Serialize};

use super::{Block, Content, Kind, Markup};
use crate::text::language::Sentence;
use crate::text::{static_pattern, terms};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clause {
    /// Its number after those of the clauses that it is in, as in `3.2.a`.
    pub number: String,
    /// Whether it has only a place in a list, as the steps of a recipe have too.
    pub is_item: bool,
    /// Where it stands, including the clauses inside it.
    pub range: Range<usize>,
}

/// The ways to number, from the outermost.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Form {
    /// `3.2`, `Article 5` or a heading's number, which need no other to complete them.
    Whole,
    /// `3.`
    Item,
    /// `(3)`
    Bracketed,
    Letter,
    Roman,
}

struct Open {
    /// Its place among the clauses.
    at: usize,
    form: Form,
    indent: usize,
    /// The level of its heading, if it is one.
    level: Option<usize>,
    has_first_item: bool,
}

impl Clause {
    /// The term that only the passage has in which such a clause begins.
    pub fn term(number: &str, is_item: bool) -> u32 {
        terms::definition_of(&format!("{} {number}", if is_item { "item" } else { "clause" }))
    }

    /// The one form of `3.2 (a)`, of `3.2.a` and of `十二`.
    pub fn number_of(written: &str) -> String {
        let parts = written.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
        let in_digits = |part: &str| (!part.is_ascii()).then(|| Sentence::new(part).scanner().integer()).flatten();
        parts.map(|part| in_digits(part).map_or(part.to_lowercase(), |it| it.to_string())).collect::<Vec<_>>().join(".")
    }
}

/// In order of their starts.
pub fn all(content: &Content) -> Vec<Clause> {
    let (text, mut clauses) = (content.text.as_str(), Vec::<Clause>::new());
    let has_none = |block: &&Block| match &block.kind {
        Kind::Code { is_indented, .. } => !is_indented || content.markup == Markup::Markdown,
        // Contracts set their numbers in a column beside the text.
        Kind::Table(table) => table.header.cells().count() != 2 || table.rows.len() > 1000,
        _ => false,
    };
    let mut passed = Block::walk(&content.blocks).filter(has_none).map(|block| &block.range).peekable();
    let (mut open, mut start, mut previous) = (Vec::<Open>::new(), 0, "");
    for line in text.split_inclusive('\n') {
        let (at, above) = (start, std::mem::replace(&mut previous, line));
        start += line.len();
        while passed.next_if(|range| range.end <= at).is_some() {}
        if passed.peek().is_some_and(|range| range.start < start) {
            continue;
        }
        let level = Some(line.len() - line.trim_start_matches('#').len()).filter(|level| *level > 0);
        let (indent, begins_part) =
            (line.len() - line.trim_start().len(), content.parts.binary_search_by_key(&at, |it| it.0));
        let last = open.last().map_or("", |last| clauses[last.at].number.as_str());
        let label = label(line, above, last);
        // A heading ends all but the clauses of higher headings.
        let is_ended = |it: &mut Open| match (&label, level) {
            _ if begins_part.is_ok() => true,
            (Some((Form::Whole, number)), _) => !number.starts_with(&format!("{}.", clauses[it.at].number)),
            (_, Some(level)) => it.level.is_none_or(|own| own >= level),
            (Some((form, _)), None) => it.form != Form::Whole && (indent, *form) <= (it.indent, it.form),
            (None, None) => false,
        };
        let ended = open.iter_mut().position(is_ended).unwrap_or(open.len());
        open.drain(ended..).for_each(|ended| clauses[ended.at].range.end = at);
        let Some((form, own)) = label else { continue };
        // Items whose numbers run on from one heading to the next are called by those alone.
        let parent = open.last_mut().filter(|_| form != Form::Whole).and_then(|parent| {
            parent.has_first_item |= own == "1";
            (form != Form::Item || parent.has_first_item).then(|| &clauses[parent.at].number)
        });
        let (is_item, number) = (parent.is_none() && form != Form::Whole, parent.map(|it| format!("{it}.{own}")));
        if form <= Form::Item || number.is_some() {
            open.push(Open { at: clauses.len(), form, indent, level, has_first_item: false });
            clauses.push(Clause { number: number.unwrap_or(own), is_item, range: at..text.len() });
        }
    }
    clauses
}

/// The number that opens a line. `last` is that of the clause before it.
fn label(line: &str, above: &str, last: &str) -> Option<(Form, String)> {
    let labelled = static_pattern!(concat!(
        r"^(?<margin>[ \t>#*_|•-]*)(?:(?i-u:clause|section|article|rule|paragraph|item) +(?<named>[0-9]{1,4}(?:\.[0-9]{1,3})*)[.:]?",
        r"|§ ?(?<signed>[0-9]{1,4}(?:\.[0-9]{1,3})*)\.?|第(?<chinese>[0-9零〇一二三四五六七八九十百千]{1,8})条",
        r"|(?<dotted>[0-9]{1,3}(?:\.[0-9]{1,3})+)\.?|(?<item>[0-9]{1,3})(?<mark>[.)、])?",
        r"|[(（](?<bracketed>[0-9]{1,2}|[一二三四五六七八九十]{1,3})[)）]|\(?(?<letter>[a-z]|[ivx]{2,4})[.)])[*_]*(?<rest>.?.?.?.?)",
    ));
    let found: Captures = labelled.captures(line)?;
    let (margin, rest) = (&found["margin"], &found["rest"]);
    let (is_heading, is_in_table) = (margin.contains('#'), margin.contains('|'));
    let (name, written) = ["named", "signed", "chinese", "dotted", "item", "bracketed", "letter"]
        .into_iter()
        .find_map(|name| Some((name, found.name(name)?.as_str())))?;
    let form = match name {
        "item" if is_heading => Form::Whole,
        "item" if found.name("mark").is_some() && !is_in_table => Form::Item,
        "item" => return None,
        "bracketed" => Form::Bracketed,
        // An i after an h is the ninth letter.
        "letter" if written.len() > 1 || matches!((written, last.rsplit('.').next()), ("i", Some(it)) if it != "h") => {
            Form::Roman
        }
        "letter" if matches!((written, last.rsplit('.').next()), ("v", Some("iv")) | ("x", Some("ix"))) => Form::Roman,
        "letter" => Form::Letter,
        _ => Form::Whole,
    };
    let words = rest.trim_start_matches([' ', '\t', '|', '*']);
    let stands_apart = rest.is_empty() || rest.starts_with([' ', '\t']) || !rest.starts_with(|c: char| c.is_ascii());
    // A line may open with a figure or a reference where a sentence wraps, and a list of contents ends its lines in one.
    let is_wrapped = margin.trim().is_empty() && above.trim_end().ends_with(|c: char| c.is_lowercase() || c == ',');
    let is_in_prose =
        words.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit()) || is_in_table && words.is_empty();
    let is_listed =
        line.len() < 100 && line.trim_end().trim_end_matches([' ', '|']).ends_with(|c: char| c.is_ascii_digit());
    let is_doubtful = form == Form::Whole
        && !is_heading
        && (is_in_prose || !words.is_empty() && is_listed || is_wrapped && above.len() > 50);
    (stands_apart && !is_doubtful).then(|| (form, Clause::number_of(written)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn of(text: &str) -> Vec<Clause> {
        let mut content = Content::new(text.to_owned(), Markup::Markdown, Vec::new());
        content.complete_structure();
        all(&content)
    }

    #[test]
    fn numbers_are_completed_by_the_clauses_around_them_and_figures_are_none() {
        let text = "# Article 5\n\n1. Fees\n\n(a) Rent, which is\n3.5 times the rate\n\n(i) Early\n\n(ii) Late\n\n(b) Heat\n\n2. Keys\n\n# Notes\n\n7. Loose";
        let numbers: Vec<_> = of(text).into_iter().map(|clause| clause.number).collect();
        assert_eq!(numbers, ["5", "5.1", "5.1.a", "5.1.a.i", "5.1.a.ii", "5.1.b", "5.2", "7"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn clauses_are_in_order_and_never_cross(text in r"((# |  |- )?(1\.|2\.1|2\.1\.3|\(a\)|\(i\)|第三条|)( Word| 年)\n\n?){0,14}") {
            let clauses = of(&text);
            for (at, earlier) in clauses.iter().enumerate() {
                prop_assert!(text.get(earlier.range.clone()).is_some_and(|own| !own.is_empty()));
                let is_apart = |later: &Clause| later.range.start >= earlier.range.end || later.range.end <= earlier.range.end;
                prop_assert!(clauses[at + 1..].iter().all(|later| later.range.start > earlier.range.start && is_apart(later)));
            }
        }
    }
}

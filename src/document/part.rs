//! Text as it is shown: typed parts, of which a front end builds its own elements with no parser.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Dialect, Layout, Value};
use crate::document::markdown::{self, without_markers};

/// One paragraph, list, table or block of code of a reply.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Part {
    #[serde(flatten)]
    pub element: Element,
    /// Whether these are a document's own words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_quoted: bool,
    /// The number of the citation with which a quote ends here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub citation: Option<usize>,
    /// The lines of the cited document's text that it quotes, counted as a passage's `text_lines` are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub text_lines: Vec<[u32; 2]>,
    /// The same as Markdown. A stored reply has its whole text beside its parts.
    #[serde(skip)]
    source: String,
    /// What parts it from the one before, if that is not a blank line.
    #[serde(skip)]
    gap: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Element {
    Heading {
        level: u8,
        spans: Vec<Span>,
    },
    Prose {
        spans: Vec<Span>,
    },
    Code {
        spans: Vec<Span>,
    },
    List {
        items: Vec<Item>,
    },
    Table {
        header: Vec<Cell>,
        rows: Vec<Vec<Cell>>,
    },
    /// What its author set off as a quotation.
    BlockQuote {
        #[schema(no_recursion)]
        elements: Vec<Element>,
    },
    Rule,
    /// Changes that kb makes if the user says yes.
    Offer {
        #[schema(no_recursion)]
        elements: Vec<Element>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ListItem)]
pub struct Item {
    /// How many items it is inside.
    pub depth: usize,
    /// As it is written, such as `3.`
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<String>,
    /// Present if it has a box to tick.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub is_done: Option<bool>,
    pub spans: Vec<Span>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Cell {
    pub spans: Vec<Span>,
    /// What the file holds, where that is more than it displays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
}

/// Characters that are all set alike. They are shown as they are.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Span {
    pub text: String,
    /// Outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub styles: Vec<Style>,
    /// The address that it links to, as its author wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// The number of the citation that it is the mark of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub citation: Option<usize>,
    /// In a document: its line of the text, and how many UTF-16 units of that line stand before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<[u32; 2]>,
    /// Whether it is part of a chat model's claim that kb could not confirm, or of the mark after one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_unverified: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    Strong,
    Emphasis,
    Struck,
    Code,
    /// The few words of a quote that answer.
    Answer,
    /// What a search looked for.
    Match,
}

impl Part {
    /// Of any Markdown, such as a chat model's reply. Each `[n]` outside code is the mark of a citation.
    pub fn from_markdown(text: &str) -> Vec<Self> {
        Self::listing(text, Dialect::Markdown)
    }

    /// The same for a text whose items and cells come from documents in `dialect`.
    pub fn listing(text: &str, dialect: Dialect) -> Vec<Self> {
        Self::laid_out(text, Layout::of_reply(text, dialect))
    }

    /// A stretch of a document, as its own words.
    pub fn of_passage(text: &str, dialect: Dialect) -> Vec<Self> {
        let parts = match dialect {
            Dialect::Verbatim if !text.is_empty() => {
                let element = Element::Code { spans: vec![Span::plain(text)] };
                vec![Self::new(element, text.to_owned())]
            }
            _ => Self::laid_out(text, Layout::of_passage(text, dialect)),
        };
        parts.into_iter().map(|part| Self { is_quoted: true, ..part }).collect()
    }

    fn laid_out(text: &str, mut layout: Layout) -> Vec<Self> {
        let (blocks, mut done) = (markdown::blocks(text, 0..text.len()).0, 0);
        let part = |(end, element): (usize, Element)| {
            let own = text[done..end.max(done)].trim_end();
            let (gap, source) = own.split_at(if done == 0 { 0 } else { own.len() - own.trim_start().len() });
            let gap = (done > 0).then(|| gap.to_owned());
            done += own.len();
            Self { gap, ..Self::new(element, source.to_owned()) }
        };
        layout.placed_elements(&blocks).into_iter().map(part).collect()
    }

    pub fn offer(markdown: String) -> Self {
        let elements = Self::from_markdown(&markdown).into_iter().map(|part| part.element).collect();
        Self::new(Element::Offer { elements }, markdown)
    }

    fn new(element: Element, source: String) -> Self {
        Self { element, is_quoted: false, citation: None, text_lines: Vec::new(), source, gap: None }
    }

    /// A document's own words, which are `source` in Markdown. `gap` stands between the part before and this one.
    pub fn quoted(element: Element, source: String, gap: &str) -> Self {
        Self { is_quoted: true, gap: Some(gap.to_owned()).filter(|it| !it.is_empty()), ..Self::new(element, source) }
    }

    /// The parts as the text of a reply.
    pub fn markdown(parts: &[Self]) -> String {
        let mut text = String::new();
        for Self { element, is_quoted, citation, source, gap, .. } in parts {
            text.extend((!text.is_empty()).then(|| gap.as_deref().unwrap_or("\n\n")));
            text.push_str(&if *is_quoted { without_markers(source) } else { source.clone() });
            // After a fence or a table's row, a mark on the same line would become part of it.
            let gap = if matches!(element, Element::Code { .. } | Element::Table { .. }) { '\n' } else { ' ' };
            text.extend(citation.map(|number| format!("{gap}[{number}]")));
        }
        text
    }

    /// Sets off the words that answer. `words` counts in the parts' sources with their gaps.
    pub fn emphasise(parts: &mut [Self], words: &Range<usize>) {
        let mut start = 0;
        for part in parts {
            start += part.gap.as_ref().map_or(0, String::len);
            if start <= words.start && words.end <= start + part.source.len() {
                return part.emphasise_own(words.start - start..words.end - start);
            }
            start += part.source.len();
        }
    }

    /// Flags each `mark`, and the claim that stands before it. `claims` are Markdown, in the order of the marks.
    pub fn flag_unverified<'a>(parts: &mut [Self], mark: &str, mut claims: impl Iterator<Item = &'a str>) {
        for spans in parts.iter_mut().flat_map(|part| part.element.texts_mut()) {
            let text: String = spans.iter().map(|span| span.text.as_str()).collect();
            for ((at, _), claim) in text.match_indices(mark).zip(claims.by_ref()) {
                let shown: String = markdown::spans(claim, true).into_iter().map(|(_, span)| span.text).collect();
                let (flagged, mut done) = (text[..at].rfind(shown.trim()).unwrap_or(at)..at + mark.len(), 0);
                let pieces = spans.iter().flat_map(|span| {
                    let within = |at: usize| at.clamp(done, done + span.text.len()) - done;
                    let middle = within(flagged.start)..within(flagged.end);
                    done += span.text.len();
                    span.split(middle, |it| it.is_unverified = true)
                });
                *spans = pieces.collect();
            }
        }
    }

    fn emphasise_own(&mut self, range: Range<usize>) {
        let (before, words, after) =
            (&self.source[..range.start], &self.source[range.clone()], &self.source[range.end..]);
        // Inside code, or among the document's own asterisks, two more would change what it says.
        let is_open = |mark| before.matches(mark).count() % 2 == 1;
        let touches_marks = words.contains(['*', '`']) || before.ends_with('*') || after.starts_with('*');
        if matches!(self.element, Element::Code { .. }) || is_open("`") || is_open("**") || touches_marks {
            return;
        }
        let mut earlier = before.matches(words).count();
        for spans in self.element.texts_mut() {
            let mut places =
                spans.iter().enumerate().flat_map(|(at, it)| it.text.match_indices(words).map(move |it| (at, it.0)));
            let Some((at, start)) = places.find(|_| earlier.checked_sub(1).inspect(|left| earlier = *left).is_none())
            else {
                continue;
            };
            let pieces = spans[at].split(start..start + words.len(), |answer| answer.styles.push(Style::Answer));
            spans.splice(at..=at, pieces);
            break;
        }
        self.source = format!("{before}**{words}**{after}");
    }
}

impl Element {
    /// Each paragraph, item or cell of it, in order.
    pub(super) fn texts_mut(&mut self) -> Vec<&mut Vec<Span>> {
        match self {
            Self::Heading { spans, .. } | Self::Prose { spans } | Self::Code { spans } => vec![spans],
            Self::List { items } => items.iter_mut().map(|item| &mut item.spans).collect(),
            Self::Table { header, rows } => {
                header.iter_mut().chain(rows.iter_mut().flatten()).map(|cell| &mut cell.spans).collect()
            }
            Self::BlockQuote { elements } | Self::Offer { elements } => {
                elements.iter_mut().flat_map(Self::texts_mut).collect()
            }
            Self::Rule => Vec::new(),
        }
    }
}

impl Span {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// What stands before `middle`, that with a change, and what stands after it. None is empty.
    fn split(&self, middle: Range<usize>, change: impl FnOnce(&mut Self)) -> Vec<Self> {
        let ranges = [0..middle.start, middle.clone(), middle.end..self.text.len()];
        let mut pieces = ranges.map(|range| Self { text: self.text[range].to_owned(), ..self.clone() });
        change(&mut pieces[1]);
        pieces.into_iter().filter(|piece| !piece.text.is_empty()).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_reply_has_its_styles_links_and_citations_as_data() {
        let text = "Use **the `row[0]`** of [it](https://a.example) ![map](b.png). [1]\n\n|a|\n|-|\n|x\\|y|\n[2]\n\n3. <b>3~5~7</b>\n   - **注意：**内容";
        let expected = json!([
            {"kind": "prose", "spans": [
                {"text": "Use "}, {"text": "the ", "styles": ["strong"]}, {"text": "row[0]", "styles": ["strong", "code"]},
                {"text": " of "}, {"text": "it", "link": "https://a.example"}, {"text": " "}, {"text": "map"}, {"text": ". "},
                {"text": "[1]", "citation": 1},
            ]},
            {"kind": "table", "header": [{"spans": [{"text": "a"}]}], "rows": [[{"spans": [{"text": "x"}, {"text": "|y"}]}]]},
            {"kind": "prose", "spans": [{"text": "[2]", "citation": 2}]},
            {"kind": "list", "items": [
                {"depth": 0, "number": "3.", "spans": [{"text": "<b>3~5~7</b>"}]},
                {"depth": 1, "spans": [{"text": "注意：", "styles": ["strong"]}, {"text": "内容"}]},
            ]},
        ]);
        assert_eq!(json!(Part::from_markdown(text)), expected);
    }

    #[test]
    fn the_very_words_that_answer_are_set_off() {
        let text = "Not 5 weeks [3] but 5 days.";
        let element = Element::Prose { spans: vec![Span::plain(text)] };
        let mut parts = [Part { citation: Some(1), ..Part::quoted(element, text.to_owned(), "") }];
        Part::emphasise(&mut parts, &(20..21));
        assert_eq!(Part::markdown(&parts), "Not 5 weeks ⟦3⟧ but **5** days. [1]");
        let spans = json!([{"text": "Not 5 weeks [3] but "}, {"text": "5", "styles": ["answer"]}, {"text": " days."}]);
        assert_eq!(json!(parts[0])["spans"], spans);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..crate::testing::seeded() })]

        #[test]
        fn parts_give_their_markdown_back_and_lose_no_word(text in crate::testing::MARKDOWN) {
            let mut parts = Part::from_markdown(&text);
            prop_assert_eq!(Part::markdown(&parts), text.trim_end());
            let spans = parts.iter_mut().flat_map(|part| part.element.texts_mut()).flatten();
            let shown: usize = spans.map(|span| span.text.matches('年').count()).sum();
            // What follows an opening fence names a language, and a table has no place for a cell too many.
            prop_assert!(shown == text.matches('年').count() || text.contains("```") || text.contains("-|"));
        }
    }
}

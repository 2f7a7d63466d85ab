//! The sentences, items and rows of a cell's quotes, and how much of the question each of them has.

use super::words;
use crate::document::{Element, Span};
use crate::search::Quote;
use crate::text::language::{figures, is_han};
use crate::text::{static_pattern, terms};

/// A statement with this share of the question's words is on its very point.
const MOST_WORDS: f32 = 0.55;
/// A statement of more bytes is no short value.
const SHORT_BYTES: usize = 180;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Sentence,
    /// It may complete a sentence that leads to its list.
    Item,
    Row,
}

pub struct Statement {
    /// Without its clause's number. A row names its columns.
    pub text: String,
    pub form: Form,
    /// Its share of the question's words.
    pub coverage: f32,
}

impl Statement {
    pub fn all(question: &str, quotes: &[Quote]) -> Vec<Self> {
        let plain = |spans: &[Span]| spans.iter().map(|span| span.text.as_str()).collect::<String>();
        let mut texts = Vec::new();
        for part in quotes.iter().flat_map(|quote| quote.without_span().cited(0)) {
            match &part.element {
                Element::Prose { spans } | Element::Code { spans } => {
                    texts.extend(sentences(&plain(spans), Form::Sentence))
                }
                Element::List { items } => {
                    texts.extend(items.iter().flat_map(|it| sentences(&plain(&it.spans), Form::Item)))
                }
                Element::Table { header, rows } => texts.extend(rows.iter().map(|row| {
                    let cells =
                        header.iter().zip(row).map(|(a, b)| format!("{}: {}", plain(&a.spans), plain(&b.spans)));
                    (cells.collect::<Vec<_>>().join(", "), Form::Row)
                })),
                _ => {}
            }
        }
        texts.into_iter().map(|(text, form)| Self { coverage: coverage(question, &text), text, form }).collect()
    }

    /// Those that have the most of the question's words, if that is enough.
    pub fn nearest(all: &[Self]) -> Vec<&Self> {
        let most = all.iter().map(|it| it.coverage).fold(MOST_WORDS, f32::max);
        all.iter().filter(|it| it.coverage >= most).collect()
    }

    pub fn is_near(&self) -> bool {
        self.coverage >= MOST_WORDS
    }

    /// Whether it only names what was asked for, as the caption of a form's field does.
    pub fn is_label(&self, question: &str) -> bool {
        let own = terms::of(&static_pattern!(r"[(（][^)）]*[)）]").replace_all(&self.text, " "));
        let asked = terms::of(question);
        !self.leads_on() && !self.text.ends_with(['.', '。', '；']) && own.iter().all(|term| asked.contains(term))
    }

    /// Whether it can stand for its quote in a table.
    pub fn stands_alone(&self) -> bool {
        self.form != Form::Row && self.text.len() <= SHORT_BYTES && !self.leads_on() && !is_condition(&self.text)
    }

    fn leads_on(&self) -> bool {
        self.text.ends_with([':', '：'])
    }
}

/// A Chinese clause that ends in 的 names a case, and does not say what holds in it.
pub fn is_condition(clause: &str) -> bool {
    clause.trim_end_matches(|c: char| !c.is_alphanumeric()).ends_with('的')
}

fn sentences(paragraph: &str, form: Form) -> Vec<(String, Form)> {
    let text = paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
    let opening = static_pattern!(concat!(
        r"^(?:… )?(?:(?:第[零〇一二三四五六七八九十百千0-9]+条|[0-9]+(?:\.[0-9]+)+\.?|[0-9]+[.)]) ",
        r"|(?<item>[(（][一二三四五六七八九十0-9a-z]{1,3}[)）]))?",
    ));
    let Some(opening) = opening.captures(&text) else { return Vec::new() };
    let (form, text) = (if opening.name("item").is_some() { Form::Item } else { form }, &text[opening[0].len()..]);
    let ends = static_pattern!(r"[。；]|[a-z0-9)][.;] [A-Z]").find_iter(text);
    let ends = ends.map(|it| it.as_str().rfind(' ').map_or(it.end(), |space| it.start() + space));
    let edges: Vec<_> = [0].into_iter().chain(ends).chain([text.len()]).collect();
    let all = edges.windows(2).map(|it| text[it[0]..it[1]].trim_matches(['…', ' ']));
    all.filter(|it| it.contains(char::is_alphanumeric)).map(|it| (it.to_owned(), form)).collect()
}

/// A question without the words that only make it one.
pub fn topic(question: &str) -> String {
    let frames = [words::day(), words::amount(), crate::search::words::unsought()];
    frames.iter().fold(question.to_owned(), |text, frame| frame.replace_all(&text, " ").into_owned())
}

/// For each run of Chinese in `topic`, its overlapping pairs of characters.
pub fn pairs(topic: &str) -> impl Iterator<Item = Vec<String>> {
    let runs = topic.split(|c| !is_han(c) || terms::is_stop_character(c));
    runs.map(|run| terms::of(run).into_iter().filter(|term| term.chars().count() == 2).collect())
}

/// The share of a question's words that a text has. It is 0 if the text lacks one of the question's figures, as the
/// first revision is not nearly the second.
pub fn coverage(question: &str, text: &str) -> f32 {
    let (topic, held, stated) = (figures::normalised(&topic(question)), terms::of(text), figures::all(text));
    let ordinals = figures::all(&topic).into_iter().filter(|it| topic[..it.at].ends_with('第'));
    let mut asked = ordinals.chain(figures::claimed(&topic));
    if asked.any(|figure| stated.iter().all(|it| it.value != figure.value)) {
        return 0.0;
    }
    // Both count in Chinese characters, of which a word has about two.
    let (mut found, mut missing) = (0, 0);
    for word in terms::of(&topic.replace(is_han, " ")) {
        *(if held.contains(&word) { &mut found } else { &mut missing }) += 2;
    }
    for run in pairs(&topic).filter(|run| !run.is_empty()) {
        let is_held = |at: usize| run[at.saturating_sub(1)..run.len().min(at + 1)].iter().any(|it| held.contains(it));
        for stretch in Vec::from_iter((0..=run.len()).map(is_held)).chunk_by(|a, b| a == b) {
            match stretch {
                [true, ..] => found += stretch.len(),
                // One character between words is mostly grammar.
                [false] => {}
                _ => missing += stretch.len(),
            }
        }
    }
    found as f32 / (found + missing).max(1) as f32
}

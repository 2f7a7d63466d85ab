//! Rejoins lines into paragraphs, and tells headings and list items from them.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::flow::Flow;
use super::piece::{self, Piece};
use crate::extract::tidy;
use crate::extract::writer::Block;

const LONGEST_HEADING: usize = 120;
/// Text this many times the body's size is a heading.
const HEADING_SIZE: f32 = 1.12;
const SENTENCE_ENDS: [char; 8] = ['.', '!', '?', ':', '。', '！', '？', '：'];

/// What the whole document shows about its type and its spelling.
pub struct Style {
    pub body_size: f32,
    /// Whole points, largest first.
    heading_sizes: Vec<u32>,
    /// Lower-case words seen unbroken, with any hyphens of their own.
    words: HashSet<String>,
}

struct Paragraph {
    text: String,
    lines: usize,
    bold: bool,
    last: Piece,
}

/// The measures of one column.
struct Measure {
    right: f32,
    /// The usual distance between lines, in ems.
    leading: f32,
}

impl Style {
    pub fn of<'a>(pieces: impl Iterator<Item = &'a Piece>) -> Self {
        let mut text_by_size: BTreeMap<u32, usize> = BTreeMap::new();
        let mut words = HashSet::new();
        let mut after_hyphen = false;
        for piece in pieces {
            *text_by_size.entry((piece.size * 2.0).round() as u32).or_default() += piece.text.len();
            let whole =
                piece.text.split(|c| !is_word_part(c)).filter(|word| !word.is_empty()).skip(usize::from(after_hyphen));
            words.extend(whole.filter(|word| !word.ends_with('-')).map(str::to_lowercase));
            after_hyphen = piece.text.trim_end().ends_with('-');
        }
        let body_size =
            text_by_size.iter().max_by_key(|(_, length)| **length).map_or(10.0, |(size, _)| *size as f32 / 2.0);
        let mut heading_sizes: Vec<u32> = text_by_size
            .keys()
            .rev()
            .filter(|&&size| size as f32 / 2.0 >= HEADING_SIZE * body_size)
            .map(|size| size / 2)
            .collect();
        heading_sizes.dedup();
        Self { body_size, heading_sizes, words }
    }

    /// The blocks of one page.
    pub fn blocks(&self, flows: Vec<Flow>) -> Vec<Block> {
        let mut blocks = Vec::new();
        let mut open: Option<Paragraph> = None;
        for flow in flows {
            let lines = match flow {
                Flow::Lines(lines) => lines,
                Flow::Table(grid) => {
                    blocks.extend(open.take().map(|paragraph| self.block(paragraph)));
                    blocks.push(Block::Table(grid));
                    continue;
                }
            };
            let measure = Measure::of(&lines);
            for (at, line) in lines.into_iter().enumerate() {
                match &mut open {
                    Some(paragraph) if paragraph.continues_with(&line, (at > 0).then_some(&measure)) => {
                        self.append(paragraph, line)
                    }
                    _ => {
                        let next =
                            Paragraph { text: line.text.trim().to_owned(), lines: 1, bold: line.bold, last: line };
                        blocks.extend(open.replace(next).map(|paragraph| self.block(paragraph)));
                    }
                }
            }
        }
        blocks.extend(open.map(|paragraph| self.block(paragraph)));
        blocks
    }

    fn append(&self, paragraph: &mut Paragraph, line: Piece) {
        let text = &mut paragraph.text;
        if text.strip_suffix('-').is_some_and(|before| self.is_broken_word(before, line.text.trim_start())) {
            text.pop();
            text.push_str(line.text.trim());
        } else {
            piece::append_line(text, &line.text);
        }
        paragraph.lines += 1;
        paragraph.bold &= line.bold;
        paragraph.last = line;
    }

    /// Whether the hyphen between two lines is the typesetter's, not the word's own.
    fn is_broken_word(&self, before: &str, after: &str) -> bool {
        let head = before.rsplit(|c| !is_word_part(c)).next().unwrap_or_default().to_lowercase();
        let tail = after.split(|c| !is_word_part(c)).next().unwrap_or_default();
        let is_known = |word: String| self.words.contains(&word.to_lowercase());
        if head.is_empty() || tail.is_empty() {
            return false;
        }
        let is_compound = is_known(format!("{head}-{tail}"))
            || head.contains('-')
            || (head.len() > 3 && is_known(head.clone()) && is_known(tail.to_owned()));
        is_known(format!("{head}{tail}"))
            || (head.chars().count() > 1 && tail.starts_with(char::is_lowercase) && !is_compound)
    }

    fn block(&self, Paragraph { text, lines, bold, last }: Paragraph) -> Block {
        if let Some(item) = text.strip_prefix(piece::is_bullet) {
            return Block::Item { depth: 0, number: None, text: item.to_owned() };
        }
        let reads_as_title = lines <= 3
            && text.chars().count() <= LONGEST_HEADING
            && text.chars().filter(|c| c.is_alphabetic()).count() > 1
            && !text.ends_with(['.', ',', ';', ':', '。', '，', '；', '：']);
        let is_large = last.size >= HEADING_SIZE * self.body_size;
        if reads_as_title && (is_large || (bold && last.size > 0.95 * self.body_size)) {
            let larger = self.heading_sizes.iter().filter(|&&size| size as f32 > last.size + 0.25).count();
            return Block::Heading { level: larger + 1, text };
        }
        Block::Paragraph(text)
    }
}

fn is_word_part(c: char) -> bool {
    c == '-' || (c.is_alphabetic() && !piece::is_wide(c))
}

impl Measure {
    fn of(lines: &[Piece]) -> Self {
        let mut leadings: Vec<f32> = lines
            .windows(2)
            .filter(|pair| is_same_size(&pair[0], &pair[1]))
            .map(|pair| (pair[1].y - pair[0].y) / pair[0].size)
            .collect();
        leadings.sort_by(f32::total_cmp);
        // The low end, since on a page of short paragraphs most distances are between paragraphs.
        let leading = leadings.get(leadings.len() / 4).map_or(1.2, |leading| leading.clamp(1.0, 2.4));
        let mut rights: Vec<f32> = lines.iter().map(|line| line.right).collect();
        rights.sort_by(|a, b| b.total_cmp(a));
        Self { right: rights.get(rights.len() / 10).copied().unwrap_or(0.0), leading }
    }
}

fn is_same_size(line: &Piece, other: &Piece) -> bool {
    (line.size - other.size).abs() < 0.08 * line.size
}

impl Paragraph {
    /// `measure` is absent when `line` is the first of another column.
    fn continues_with(&self, line: &Piece, measure: Option<&Measure>) -> bool {
        static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
            tidy::pattern(
                r"^(?:\(?(?:[0-9]{1,2}|[a-z])[.)] |[-–*] |[0-9一二三四五六七八九十]+、|（[0-9一二三四五六七八九十]+）)",
            )
        });
        let (last, text) = (&self.last, line.text.trim_start());
        if !is_same_size(last, line) || text.starts_with(piece::is_bullet) {
            return false;
        }
        let ends_sentence = self.text.trim_end_matches(['"', '”', '’', ')', '）']).ends_with(SENTENCE_ENDS);
        let mid_sentence = !ends_sentence && text.starts_with(char::is_lowercase) && !NUMBERED.is_match(text);
        let Some(measure) = measure else {
            return mid_sentence || (!ends_sentence && self.lines > 1 && !line.bold && !self.bold);
        };
        let distance = (line.y - last.y) / line.size;
        if distance > 1.25 * measure.leading.max(if mid_sentence { 1.4 } else { 1.0 }) {
            return false;
        }
        if mid_sentence {
            return true;
        }
        if self.bold != line.bold && (self.bold || ends_sentence) {
            return false;
        }
        // A line that left room for the next word was ended on purpose.
        let word = text.split(' ').next().unwrap_or_default().chars().take_while(|&c| !piece::is_wide(c)).count();
        let is_full = measure.right - last.right < (word as f32 * 0.6 + 2.5) * line.size;
        let is_indented = line.left - last.left > 0.7 * line.size && self.lines > 1;
        let wraps = is_full
            || self.text.ends_with([',', '，', '、'])
            || (self.bold && line.bold && last.width() > 12.0 * last.size);
        wraps && !(ends_sentence && is_indented) && !NUMBERED.is_match(text)
    }
}

//! Rejoins lines into paragraphs, and the sentences that cross a page.

use std::collections::{BTreeMap, HashMap};

use super::flow::{Element, Flow, Paragraph};
use super::piece::{self, Piece};
use super::{outline, words};
use crate::text::language::is_unspaced;
use crate::text::script;
use crate::text::static_pattern;

const SENTENCE_ENDS: [char; 8] = ['.', '!', '?', ':', '。', '！', '？', '：'];
/// With this many different words, a document is likely to use any real word more than twice.
const LARGE_VOCABULARY: usize = 2000;
/// In ems. A narrower last line of a page is no running text.
const NARROWEST_FULL_LINE: f32 = 15.0;

/// What the whole document shows about its type and its spelling.
pub struct Style {
    pub body_size: f32,
    /// How often each lower-case word was seen unbroken, with any hyphens of its own.
    words: HashMap<String, usize>,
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
        let mut words = HashMap::new();
        let mut after_hyphen = false;
        for piece in pieces {
            *text_by_size.entry((piece.size * 2.0).round() as u32).or_default() += piece.text.len();
            let whole =
                piece.text.split(|c| !is_word_part(c)).filter(|word| !word.is_empty()).skip(usize::from(after_hyphen));
            whole.filter(|word| !word.ends_with('-')).for_each(|it| *words.entry(it.to_lowercase()).or_default() += 1);
            after_hyphen = piece.text.trim_end().ends_with('-');
        }
        let body_size =
            text_by_size.iter().max_by_key(|(_, length)| **length).map_or(10.0, |(size, _)| *size as f32 / 2.0);
        Self { body_size, words }
    }

    /// The paragraphs and tables of one page.
    pub fn elements(&self, flows: Vec<Flow>) -> Vec<Element> {
        let mut elements = Vec::new();
        for flow in flows {
            let lines = match flow {
                Flow::Lines(lines) => lines,
                Flow::Table(grid) => {
                    elements.push(Element::Table(grid));
                    continue;
                }
            };
            let measure = Measure::of(&lines);
            for (at, line) in lines.into_iter().enumerate() {
                let open = elements.last().and_then(Element::paragraph);
                if !open.is_some_and(|it| it.continues_with(&line, (at > 0).then_some(&measure))) {
                    elements.push(Element::Paragraph(Paragraph { bold: true, italic: true, ..Paragraph::default() }));
                }
                if let Some(Element::Paragraph(paragraph)) = elements.last_mut() {
                    self.append(&mut paragraph.text, &line.text);
                    paragraph.lines += 1;
                    paragraph.bold &= line.bold;
                    paragraph.italic &= line.italic;
                    paragraph.is_full = line.width()
                        > (NARROWEST_FULL_LINE * line.size).max(measure.right - line.left - 6.0 * line.size);
                    paragraph.last = line;
                }
            }
        }
        elements
    }

    /// Moves the end of a sentence that opens `page` to its start, at the foot of the page `before`.
    pub fn finish_sentence(&self, before: &mut [Element], page: &mut Vec<Element>) {
        let Some(Element::Paragraph(next)) = page.first_mut() else { return };
        // Footnotes stand between the two halves.
        let is_footnote = |it: &Paragraph| it.last.size < 0.92 * next.last.size;
        let open =
            before.iter_mut().rfind(|it| !it.paragraph().is_some_and(is_footnote)).and_then(Element::paragraph_mut);
        let Some(open) = open.filter(|open| open.runs_over_to(next)) else { return };
        let length = sentences(&next.text).first().map_or(next.text.len(), |first| first.len());
        let end: String = next.text.drain(..length).collect();
        self.append(&mut open.text, &end);
        open.on_next_page = Some(end.trim().to_owned());
        if next.text.trim().is_empty() {
            page.remove(0);
        }
    }

    /// Mends a heading such as `OVERVI EW`, where the anchor of a link left a space in a word.
    pub fn without_split_words(&self, text: &str) -> String {
        let count = |word: &str| self.words.get(&word.to_lowercase()).copied().unwrap_or(0);
        let mut mended = String::new();
        for word in text.split_whitespace() {
            let head = mended.rsplit(|c| !is_word_part(c)).next().unwrap_or_default();
            let tail = word.split(|c| !is_word_part(c)).next().unwrap_or_default();
            let (rarer, commoner) = (count(head).min(count(tail)), count(head).max(count(tail)));
            let is_numeral = |word: &str| word.chars().all(|c| "IVX".contains(c));
            let is_fragment = commoner <= 1
                || (rarer <= 2 && self.words.len() >= LARGE_VOCABULARY)
                || tail.eq_ignore_ascii_case("s")
                || (is_numeral(head) && is_numeral(tail));
            let is_split = !head.is_empty()
                && !tail.is_empty()
                && (head.len() == 1 || tail.starts_with(char::is_lowercase) == head.ends_with(char::is_lowercase))
                && is_fragment
                && count(&format!("{head}{tail}")) >= rarer.clamp(1, 2) - usize::from(rarer > 2);
            mended.extend((!is_split && !mended.is_empty()).then_some(' '));
            mended.push_str(word);
        }
        mended
    }

    fn append(&self, text: &mut String, line: &str) {
        if text.strip_suffix('-').is_some_and(|before| self.is_broken_word(before, line.trim_start())) {
            text.pop();
            text.push_str(line.trim());
        } else {
            piece::append_line(text, line);
        }
    }

    /// Whether the hyphen between two lines is the typesetter's, not the word's own.
    fn is_broken_word(&self, before: &str, after: &str) -> bool {
        let head = before.rsplit(|c| !is_word_part(c)).next().unwrap_or_default().to_lowercase();
        let tail = after.split(|c| !is_word_part(c)).next().unwrap_or_default();
        let is_known = |word: String| self.words.contains_key(&word.to_lowercase());
        if head.is_empty() || tail.is_empty() {
            return false;
        }
        let is_compound = is_known(format!("{head}-{tail}"))
            || head.contains('-')
            || (head.len() > 3 && is_known(head.clone()) && is_known(tail.to_owned()));
        is_known(format!("{head}{tail}"))
            || (head.chars().count() > 1 && tail.starts_with(char::is_lowercase) && !is_compound)
    }
}

/// Splits a text into sentences, each with the white space after it.
pub fn sentences(text: &str) -> Vec<&str> {
    let found = sentencex::get_sentence_boundaries(if text.contains(is_unspaced) { "zh" } else { "en" }, text);
    let starts: Vec<usize> =
        [0].into_iter().chain(found.iter().skip(1).map(|it| it.start_byte)).chain([text.len()]).collect();
    starts.windows(2).filter_map(|it| text.get(it[0]..it[1])).filter(|it| !it.trim().is_empty()).collect()
}

fn opens_item(text: &str) -> bool {
    let numbered = static_pattern!(
        r"^(?:\(?(?:[0-9]{1,2}|[a-z])[.)] |\(?[0-9]{1,2}(?:\.[0-9]{1,2})+[.)]? +\p{Lu}|[-–*] |[0-9一二三四五六七八九十]+、|（[0-9一二三四五六七八九十]+）)"
    );
    numbered.is_match(text) || text.starts_with(script::is_raised)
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
    fn ends_sentence(&self) -> bool {
        self.text.trim_end_matches(|c| "\"”’)）".contains(c) || script::is_raised(c)).ends_with(SENTENCE_ENDS)
    }

    /// Whether its last sentence goes on in `next`, which opens the next page.
    fn runs_over_to(&self, next: &Self) -> bool {
        let is_cut = next.text.starts_with(char::is_lowercase)
            || self.text.ends_with([',', '，', '、'])
            || (self.is_full && self.bold == next.bold && !self.text.ends_with([';', '；']));
        let is_running_text = |it: &Self| it.level.is_none() && !words::is_scale(&it.text);
        is_cut
            && !self.ends_sentence()
            && is_running_text(self)
            && is_running_text(next)
            && is_same_size(&self.last, &next.last)
            && !opens_item(&next.text)
            && !next.text.starts_with(piece::is_bullet)
    }

    /// `measure` is absent when `line` is the first of another column.
    fn continues_with(&self, line: &Piece, measure: Option<&Measure>) -> bool {
        let (last, text) = (&self.last, line.text.trim_start());
        let is_scale = |line: &Piece| line.text.trim_start().starts_with('(') && words::is_scale(&line.text);
        let is_apart = last.tagged != line.tagged || is_scale(line) || (self.lines == 1 && is_scale(last));
        if !is_same_size(last, line) || text.starts_with(piece::is_bullet) || is_apart {
            return false;
        }
        let ends_sentence = self.ends_sentence();
        let mid_sentence = !ends_sentence && text.starts_with(char::is_lowercase) && !opens_item(text);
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
        let is_full = measure.right - last.right < (word as f32 * 0.6 + 2.5) * line.size
            && (last.left < line.right || last.width() > 12.0 * last.size);
        let is_indented = line.left - last.left > 0.7 * line.size && self.lines > 1;
        // On a page of little but headings, the usual distance is that between two of them.
        if self.bold && line.bold && (distance > 1.6 || outline::is_only_number(text)) {
            return false;
        }
        let wraps = is_full
            || self.text.ends_with([',', '，', '、'])
            || (self.bold && line.bold && last.width() > 12.0 * last.size && self.italic == line.italic);
        wraps && !(ends_sentence && is_indented) && !opens_item(text)
    }
}

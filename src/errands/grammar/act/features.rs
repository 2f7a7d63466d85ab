//! A message as the words around its pivot: the first word that names a change, or else the one that opens its last
//! clause. "Don't" before "cancel" forbids, and after "remind me" it is part of the reminder, so a word counts
//! apart in each place.
//!
//! Each message is also seen as an outline, in which the words that requests are not built from are blanks. A request
//! has blanks only where its subject stands, so wording that no example has still counts against it.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::errands::grammar::words;
use crate::errands::when;
use crate::intent::linear::{Feature, key};
use crate::text::language::{Sentence, is_han};
use crate::text::static_pattern;

const BLANK: &str = "_";
const CLAUSE_ENDS: [&str; 4] = [",", ".", "?", ":"];
/// A pasted page is judged by this many words on either side of the pivot.
const REACH: usize = 40;

#[derive(Default)]
struct Features(BTreeMap<u32, f32>);

impl Features {
    fn add(&mut self, parts: &[&str], value: f32) {
        self.0.insert(key(b'a', parts.join("\t")), value);
    }

    /// The words of one place, their pairs and their kinds.
    fn add_place(&mut self, place: &str, words: &[&str], value: f32) {
        for word in words {
            self.add(&[place, word], value);
        }
        for pair in words.windows(2) {
            self.add(&[place, pair[0], pair[1]], value);
        }
        let text = spaced(words);
        let kinds = [
            words::question_word(),
            words::negation(),
            words::reported_speech(),
            words::hedge(),
            crate::intent::words::question(),
            words::removing(),
        ];
        for (kind, _) in kinds.iter().enumerate().filter(|(_, cue)| cue.is_match(&text)) {
            self.add(&[place, "kind", &kind.to_string()], 2.0);
        }
    }

    /// The runs of words that hold the pivot, open the clause or end it.
    fn add_clause(&mut self, view: &str, lead: &[&str], pivot: &str, tail: &[&str], value: f32) {
        let whole: Vec<&str> = [&["^"], lead, &[pivot], tail, &["$"]].concat();
        let at = lead.len() + 1;
        for (back, on) in [(0, 0), (1, 0), (2, 0), (0, 1), (1, 1), (0, 2), (1, 2)] {
            if let Some(around) = at.checked_sub(back).and_then(|first| whole.get(first..=at + on)) {
                self.add(&[view, "around", &back.to_string(), &around.join(" ")], value);
            }
        }
        for length in 2..=whole.len().min(4) {
            self.add(&[view, "opening", &whole[..length].join(" ")], value);
            self.add(&[view, "ending", &whole[whole.len() - length..].join(" ")], value);
        }
    }
}

/// The key under which the weights list a word that requests are built from.
pub fn frame_key(word: &str) -> u32 {
    key(b'f', word)
}

pub struct View {
    pub features: Vec<Feature>,
    /// The keys of each pair of words on the way to the pivot. The weights list those that requests have.
    pub steps: Vec<u32>,
}

pub fn of(text: &str, is_frame: impl Fn(u32) -> bool) -> View {
    let text = Sentence::new(text).folded();
    let time = when::find(&text);
    let timeless = time.as_ref().map_or_else(|| text.clone(), |time| time.remove_from(&text));
    let (family, pivot) = pivot(&timeless);
    let (before, after) = (words(&timeless[..pivot.start]), words(&timeless[pivot.end..]));
    let (before, after) = (&before[before.len().saturating_sub(REACH)..], &after[..after.len().min(REACH)]);
    let pivot = &timeless[pivot];
    let (earlier, lead) = before.split_at(before.iter().rposition(ends_clause).map_or(0, |end| end + 1));
    let earlier = &earlier[earlier.iter().take_while(|word| ends_clause(word)).count()..];
    let (tail, later) = after.split_at(after.iter().position(ends_clause).unwrap_or(after.len()));
    let (mark, later) = later.split_first().map_or((".", later), |(mark, later)| (*mark, later));
    let later = &later[..later.len() - later.iter().rev().take_while(|word| **word == ".").count()];
    let is_asked = mark == "?" || later.last() == Some(&"?") || words::question_ending().is_match(&text);
    let last_mark = match is_asked {
        true if words::polite_tag().is_match(&text) => "tag",
        true => "?",
        false => ".",
    };
    let company = if later.is_empty() { "alone" } else { "followed" };

    let mut features = Features::default();
    features.add(&["bias"], 1.0);
    features.add(&["pivot", pivot], 3.0);
    features.add_place("earlier", earlier, 1.0);
    features.add_place("lead", lead, 1.0);
    features.add_place(&format!("{family} tail"), tail, 0.5);
    features.add_place("later", later, 1.0);
    features.add_clause("words", lead, pivot, tail, 0.5);

    let [lead, tail, later] = [lead, tail, later].map(|words| outline(words, &is_frame));
    features.add_clause(family, &lead, pivot, &tail, 1.0);
    for (place, words) in [("lead", &lead), ("tail", &tail), ("later", &later)] {
        let edged = [&["^"], words.as_slice(), &["$"]].concat();
        for run in edged.windows(2).chain(edged.windows(3)).chain([edged.as_slice()]) {
            features.add(&[family, place, &run.join(" ")], if place == "later" { 0.5 } else { 1.0 });
        }
    }
    let way = [&["^"], lead.as_slice(), &[family]].concat();
    // Before the noun "reminder" stands its subject, which may be anything.
    let steps = way.windows(2).take(if family == "reminding" { 1 } else { REACH });
    let steps = steps.map(|pair| key(b's', pair.join(" "))).collect();
    let (lead, tail) = (lead.join(" "), tail.join(" "));
    features.add(&["lead", &lead], 1.0);
    features.add(&["lead", &lead, last_mark], 1.0);
    features.add(&["lead", &lead, pivot, company, last_mark], 1.0);
    features.add(&["outline", &lead, family, &tail, company], 2.0);
    features.add(&["mark", if mark == "?" { last_mark } else { mark }], 1.0);
    features.add(&["mark before", earlier.last().unwrap_or(&"")], 2.0);
    features.add(&["words before", &earlier.len().min(5).to_string()], 1.0);
    features.add(&["last mark", last_mark], 1.0);
    features.add(&[family, company], 1.0);
    features.add(&[family, if time.is_some() { "timed" } else { "untimed" }], 1.0);
    if words::reported_speech().find_iter(&text).count() > words::reported_speech().find_iter(&timeless).count() {
        features.add(&["past time"], 2.0);
    }
    if before.contains(&"\"") {
        features.add(&["quoted"], 2.0);
    }
    View { features: features.0.into_iter().map(|(key, value)| Feature { key, value }).collect(), steps }
}

fn outline<'t>(words: &[&'t str], is_frame: impl Fn(u32) -> bool) -> Vec<&'t str> {
    let mut outline: Vec<_> = words.iter().map(|word| if is_frame(frame_key(word)) { word } else { BLANK }).collect();
    outline.dedup_by(|next, last| *next == BLANK && *last == BLANK);
    outline
}

fn pivot(text: &str) -> (&'static str, Range<usize>) {
    let families = [
        ("remind me", words::remind_me()),
        ("reminding", words::reminding()),
        ("removing", words::removing()),
        ("keeping", words::keeping()),
        ("fact", words::personal_fact()),
    ];
    let found = families.into_iter().filter_map(|(family, cue)| Some((family, cue.find(text)?.range())));
    found.min_by_key(|(_, pivot)| pivot.start).unwrap_or_else(|| {
        let tokens: Vec<_> = token().find_iter(text).collect();
        let is_word = |token: &regex::Match| token.as_str().starts_with(char::is_alphanumeric);
        let opens = |at: &usize| is_word(&tokens[*at]) && (*at == 0 || ends_clause(&word(tokens[at - 1].as_str())));
        ("other", (0..tokens.len()).rfind(opens).map_or(0..0, |at| tokens[at].range()))
    })
}

fn token() -> &'static regex::Regex {
    static_pattern!(r#"[0-9]+(?:[.,:][0-9]+)*|[a-zà-ÿ]+(?:['.-][a-z]+)*| - |[,;:.!?"'`]|[^\x00-\x7f]"#)
}

pub fn words(text: &str) -> Vec<&str> {
    token().find_iter(text).map(|found| word(found.as_str())).collect()
}

/// All numbers are one word, and so are all marks of a kind.
fn word(token: &str) -> &str {
    match token {
        ";" | " - " | "—" | "–" | "、" | "…" => ",",
        "!" | "。" => ".",
        "'" | "`" | "‘" | "“" | "”" | "「" | "」" => "\"",
        _ if token.starts_with(|c: char| c.is_ascii_digit()) => "0",
        _ => token,
    }
}

fn ends_clause(word: &&str) -> bool {
    CLAUSE_ENDS.contains(word)
}

/// The words as they would be written.
fn spaced(words: &[&str]) -> String {
    words.iter().flat_map(|word| [*word, if word.contains(is_han) { "" } else { " " }]).collect()
}

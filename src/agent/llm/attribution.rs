//! Whether each figure of a reply is said of the thing that its source says it of.
//!
//! Two witnesses are heard: the words around the figure, and for English the judge.

use std::collections::HashMap;
use std::ops::Range;

use crate::error::Result;
use crate::language::figures::{self, Figure};
use crate::language::is_beyond_english;
use crate::search::Verifier;
use crate::terms;

/// What a word of the same sentence counts for, beside one of the figure's own clause.
const FURTHER: f32 = 0.5;
/// The judge's log-odds for a rival figure count this much beside one telling word.
const JUDGE_WEIGHT: f32 = 0.7;
const CONVINCING: f32 = 0.9;
const MOST_HEARINGS: usize = 8;
/// In log-odds. Below this the judge has found a statement contradicted, and not merely unproven.
const CONTRADICTED: f32 = -2.0;

/// A figure, and what it is said of.
struct Mention {
    figure: Figure,
    /// For a table's cell, its row and column as a sentence.
    sentence: String,
    words: HashMap<String, f32>,
}

pub enum Doubt {
    /// The figure, and the one that belongs in its place.
    Swapped(String, String),
    Contradicted(String),
}

pub fn check(question: &str, reply: &str, sources: &[String], verifier: Option<&Verifier>) -> Result<Option<Doubt>> {
    let (mut claims, mut hearings) = (mentions(reply), 0..MOST_HEARINGS);
    if let [only] = &mut claims[..] {
        // "It is 25 days" is said of what was asked.
        for word in terms::of(question).into_iter().filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())) {
            only.words.entry(word).or_insert(FURTHER);
        }
    }
    let stated: Vec<_> = sources.iter().flat_map(|source| mentions(source)).collect();
    let verifier = verifier.filter(|_| !is_beyond_english(reply) && !sources.iter().any(|it| is_beyond_english(it)));
    for claim in &claims {
        let (own, others): (Vec<_>, Vec<_>) = stated.iter().partition(|it| claim.figure.restates(&it.figure));
        let Some(own) = own.into_iter().max_by(|a, b| claim.fit(a).total_cmp(&claim.fit(b))) else { continue };
        let rivals =
            others.into_iter().filter(|it| it.figure.unit.map(|it| it.kind) == own.figure.unit.map(|it| it.kind));
        let Some(rival) = rivals.max_by(|a, b| claim.fit(a).total_cmp(&claim.fit(b))) else { continue };
        let mut against = claim.fit(rival) - claim.fit(own);
        if let Some(verifier) = verifier
            .filter(|_| against > -CONVINCING && claim.figure.value == own.figure.value && hearings.next().is_some())
        {
            let text = if own.sentence == rival.sentence {
                own.sentence.clone()
            } else {
                format!("{} {}", own.sentence, rival.sentence)
            };
            let other = claim.exchanged(&rival.figure);
            against +=
                JUDGE_WEIGHT * (verifier.bears_out(&text, &other)? - verifier.bears_out(&text, &claim.sentence)?);
        }
        tracing::debug!(
            against,
            words = claim.fit(rival) - claim.fit(own),
            figure = claim.figure.text,
            claim.sentence,
            "attribution"
        );
        if against >= CONVINCING {
            return Ok(Some(Doubt::Swapped(claim.figure.text.clone(), rival.figure.text.clone())));
        }
    }
    let Some(verifier) = verifier else { return Ok(None) };
    let stated: Vec<_> = sources.iter().flat_map(|source| sentences(source)).collect();
    for claim in sentences(reply).into_iter().filter(|it| figures::claimed(it).is_empty()).take(hearings.len()) {
        let words = terms::of(&claim);
        let shared = |text: &&String| terms::of(text).iter().filter(|word| words.contains(word)).count();
        let Some(source) =
            stated.iter().max_by_key(shared).filter(|it| shared(it) >= 2 && shared(it) * 2 >= words.len())
        else {
            continue;
        };
        let odds = verifier.bears_out(source, &claim)?;
        tracing::debug!(odds, claim, "attribution");
        if odds < CONTRADICTED {
            return Ok(Some(Doubt::Contradicted(claim)));
        }
    }
    Ok(None)
}

impl Mention {
    fn fit(&self, other: &Self) -> f32 {
        self.words.iter().map(|(word, weight)| weight * other.words.get(word).unwrap_or(&0.0)).sum()
    }

    /// The sentence with the two figures in each other's places.
    fn exchanged(&self, other: &Figure) -> String {
        let (mut sentence, mut all) = (self.sentence.clone(), figures::claimed(&self.sentence));
        all.sort_by_key(|it| std::cmp::Reverse(it.at));
        for figure in all.iter().filter(|it| it.at == self.figure.at || it.value == other.value) {
            let new = if figure.at == self.figure.at { &other.text } else { &self.figure.text };
            sentence.replace_range(figure.at..figure.at + figure.text.len(), new);
        }
        sentence
    }
}

/// The sentences of a text, and each cell of its tables as one more.
fn sentences(text: &str) -> Vec<String> {
    let text = figures::normalised(text).replace(['*', '`'], "");
    let cells =
        |line: &str| line.trim().trim_matches('|').split('|').map(|it| it.trim().to_owned()).collect::<Vec<_>>();
    let (mut all, mut header, mut prose) = (Vec::new(), None::<Vec<String>>, String::new());
    for line in text.lines() {
        match (line.trim_start().starts_with('|'), &header) {
            (false, _) => {
                header = None;
                prose.extend([if line.trim_start().starts_with(char::is_lowercase) { " " } else { "\n" }, line]);
            }
            (true, None) => header = Some(cells(line)),
            (true, Some(labels)) => {
                let row = cells(line);
                let labelled = labels.iter().zip(&row).skip(1).filter(|(_, cell)| cell.contains(char::is_alphanumeric));
                all.extend(labelled.map(|(label, cell)| format!("The {label} of {} is {cell}.", row[0])));
            }
        }
    }
    let ends = pattern!(r"[.!?]\s+|[。!?\n]");
    all.extend(
        pieces(&prose, ends).map(|it| prose[it].trim().to_owned()).filter(|it| it.contains(char::is_alphanumeric)),
    );
    all
}

fn pieces<'a>(text: &'a str, ends: &'a regex::Regex) -> impl Iterator<Item = Range<usize>> + 'a {
    let ends = ends.find_iter(text).map(|it| it.end()).chain([text.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
}

fn mentions(text: &str) -> Vec<Mention> {
    let mut all = Vec::new();
    for sentence in sentences(text) {
        let figures = figures::claimed(&sentence);
        // The comma of 1,200 ends no clause.
        let masked = pattern!("([0-9]),([0-9]{3})").replace_all(&sentence, "${1}0$2");
        let clauses: Vec<_> = pieces(&masked, pattern!(r"[,;、]|\b(?:and|or|but|while)\b")).collect();
        for figure in &figures {
            let own = clauses.iter().rposition(|clause| clause.start <= figure.at).unwrap_or(0);
            let has_figure = |clause: &Range<usize>| figures.iter().any(|it| clause.contains(&it.at));
            let mut words = HashMap::new();
            for (at, clause) in clauses.iter().enumerate() {
                // A later clause takes its subject from the ones before it.
                let weight = if at == own {
                    1.0
                } else if has_figure(clause) && at > own {
                    0.0
                } else {
                    FURTHER
                };
                for word in terms::of(&sentence[clause.clone()]) {
                    // Chinese gives several terms for each word.
                    let weight = if word.is_ascii() { weight } else { weight / 2.0 };
                    words.entry(word).and_modify(|held: &mut f32| *held = held.max(weight)).or_insert(weight);
                }
            }
            for word in
                figures.iter().filter(|it| it.unit.is_some() || it.at == figure.at).flat_map(|it| terms::of(&it.text))
            {
                words.remove(&word);
            }
            all.push(Mention { figure: figure.clone(), sentence: sentence.clone(), words });
        }
    }
    all
}

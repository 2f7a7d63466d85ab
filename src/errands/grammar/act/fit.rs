//! Fits the weights. After a change to the examples or the features, run
//! `cargo test --release --lib refit -- --ignored`.
//!
//! A file of examples has sections. Those named after an act hold its sentences, and any other holds what may stand
//! for `{its name}`. Those named `any …` are subjects, for which other words would do as well. `(a|b)` is either.
//! `¿` is a question mark without which the sentence would be something else.
//! So each way of asking or forbidding is met with every kind of change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proptest::prelude::*;
use sha2::{Digest, Sha256};

use super::{ALL, Act, Acts, features};
use crate::errands::grammar::words;
use crate::intent::Intent;
use crate::intent::fitting::{self, Dice, STALE};
use crate::intent::linear::Feature;
use crate::testing::seeded;
use crate::text::language::Sentence;
use crate::text::static_pattern;

const LANGUAGES: [&str; 2] = [include_str!("english.txt"), include_str!("chinese.txt")];
const HELD_OUT: &str = include_str!("../../../../tests/it/agent/mentions.txt");
/// How many sentences each line gives, unless it opens with another count and a `*`.
const DRAWS: usize = 48;
/// With this share of its evidence hidden, a sentence still has to be read rightly.
const DROPOUT: f32 = 0.2;
/// A feature that fewer sentences have is not worth its bytes.
const LEAST_SEEN: usize = 3;

type Sections<'a> = BTreeMap<&'a str, Vec<&'a str>>;

fn sections(file: &str) -> Sections<'_> {
    let (mut sections, mut name) = (Sections::new(), "");
    for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            Some(heading) => name = heading,
            None => sections.entry(name).or_default().push(line),
        }
    }
    sections
}

fn draw(line: &str, sections: &Sections, dice: &mut Dice) -> String {
    let mut text = line.to_owned();
    while let Some(found) = static_pattern!(r"\(([^()]*)\)|\{([a-z ]+)\}").captures(&text) {
        let choices = found.get(1).map_or_else(|| sections[&found[2]].clone(), |it| it.as_str().split('|').collect());
        let (span, choice) = (found.get_match().range(), choices[dice.below(choices.len())].to_owned());
        text.replace_range(span, &choice);
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn sentences(act: Act, sections: &Sections, dice: &mut Dice) -> Vec<String> {
    let mut sentences = Vec::new();
    for line in &sections[format!("{act:?}").to_lowercase().as_str()] {
        let (draws, line) = line.split_once('*').map_or((DRAWS, *line), |(n, line)| (n.parse().unwrap(), line));
        for _ in 0..draws {
            let text = draw(line, sections, dice);
            // People leave out closing marks and apostrophes, so neither may be all that tells.
            let text = text.strip_suffix(['?', '？']).filter(|_| dice.chance(0.35)).unwrap_or(&text).replace('¿', "?");
            sentences.push(text.replace('\'', if dice.chance(0.1) { "" } else { "'" }));
        }
    }
    sentences
}

fn examples() -> Vec<(String, usize)> {
    let (mut examples, mut dice) = (Vec::new(), Dice(7));
    for sections in LANGUAGES.map(sections) {
        // Requests are a small part of the examples, and most of what users say of changes.
        for act in ALL.into_iter().chain([Act::Request; 2]) {
            examples.extend(sentences(act, &sections, &mut dice).into_iter().map(|text| (text, act as usize)));
        }
    }
    let requests = Intent::ALL.into_iter().filter(|intent| intent.writes()).flat_map(|it| it.examples().lines());
    examples.extend(requests.map(|line| (line.to_owned(), Act::Request as usize)));
    let questions = [Intent::Search, Intent::Explain].into_iter().flat_map(|intent| intent.examples().lines());
    examples.extend(questions.filter(|line| line.ends_with(['?', '？'])).map(|it| (it.into(), Act::Question as usize)));
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let held_out: BTreeSet<_> = HELD_OUT.lines().map(letters).collect();
    examples.retain(|(text, _)| !held_out.contains(&letters(text)));
    examples
}

/// The keys of the words that requests are built from: all of theirs but their subjects.
fn frame() -> BTreeSet<u32> {
    let (mut keys, mut dice) = (BTreeSet::new(), Dice(7));
    for mut sections in LANGUAGES.map(sections) {
        sections.iter_mut().filter(|(name, _)| name.starts_with("any ")).for_each(|(_, lines)| *lines = vec![" "]);
        for text in sentences(Act::Request, &sections, &mut dice) {
            keys.extend(features::words(&Sentence::new(&text).folded()).into_iter().map(features::frame_key));
        }
    }
    keys
}

/// Covers the examples and their features, so that a change to either shows.
fn digest(examples: &[(String, usize)]) -> String {
    let mut hash = Sha256::new();
    examples.iter().for_each(|(text, act)| hash.update(format!("{act} {text}\n")));
    let features = examples.iter().step_by(10).flat_map(|(text, _)| features::of(text, |key| key % 2 == 0).features);
    features.for_each(|feature| hash.update(feature.key.to_le_bytes()));
    hex::encode(hash.finalize())
}

#[test]
#[ignore = "rewrites the shipped weights"]
fn refit() {
    let examples = examples();
    let frame = frame();
    let (mut listed, mut samples) = (frame.clone(), Vec::new());
    for (text, act) in &examples {
        let view = features::of(text, |key| frame.contains(&key));
        listed.extend(view.steps.into_iter().filter(|_| *act == Act::Request as usize));
        samples.push((view.features, *act));
    }
    let mut counts = BTreeMap::<u32, usize>::new();
    samples.iter().flat_map(|(features, _)| features).for_each(|it| *counts.entry(it.key).or_default() += 1);
    samples.iter_mut().for_each(|(features, _)| features.retain(|feature| counts[&feature.key] >= LEAST_SEEN));
    // This one teaches nothing, and gives a row to each word of the frame and each step of a request.
    samples.push((listed.iter().map(|&key| Feature { key, value: 0.0 }).collect(), 0));
    let weights = fitting::fit::<4>(samples.iter().map(|(features, act)| (features.as_slice(), *act)), 0.05, DROPOUT);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/errands/grammar/act");
    std::fs::write(folder.join("weights.bin"), weights).unwrap();
    std::fs::write(folder.join("examples.sha256"), digest(&examples) + "\n").unwrap();
}

#[test]
fn the_shipped_weights_come_from_these_examples() {
    assert_eq!(include_str!("examples.sha256").trim(), digest(&examples()), "{STALE}");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_has_an_act(text in "([,.?!\"' ，。？İß]|remind me |don't |cancel |at 5|明天|提醒|删|不|\\PC){0,12}") {
        prop_assert!((Acts::of(&text).chances.iter().sum::<f32>() - 1.0).abs() < 1e-3);
    }
}

#[test]
fn a_denial_never_leaves_a_plain_request() {
    let removals = [Intent::CancelReminder, Intent::Forget].into_iter().flat_map(|intent| intent.examples().lines());
    for order in removals.filter(|line| words::removing().find(line).is_some_and(|verb| verb.start() == 0)) {
        let denials = if order.is_ascii() { ["don't ", "never ", "do not "] } else { ["不要", "别", "不许"] };
        for denied in denials.map(|denial| format!("{denial}{order}")) {
            assert!(!Acts::of(&denied).is_plain_request(), "{denied}");
        }
    }
}

//! The words that a question asks about, and how many of them a text has.
//!
//! The search weighs a word by its rarity in the collection. A cell must not depend on other documents, so here a word
//! is weighed among the texts that are compared.

use super::words;
use crate::text::language::{figures, is_han};
use crate::text::{static_pattern, terms};

/// A question without the words that only make it one.
pub fn of(question: &str) -> String {
    let frames = [words::day(), words::amount(), words::permission(), crate::search::words::unsought()];
    frames.iter().fold(question.to_lowercase(), |text, frame| frame.replace_all(&text, " ").into_owned())
}

/// For each text, the share of the question's weight that it has, from 0 to 1.
pub fn coverages(question: &str, texts: &[&str]) -> Vec<f32> {
    let held: Vec<_> = texts.iter().map(|text| terms::of(text)).collect();
    let holding = |term: &String| held.iter().filter(|own| own.contains(term)).count();
    let is_pair = |term: &String| term.starts_with(is_han) && term.chars().count() == 2;
    let mut asked = terms::of(&of(question).replace(terms::is_stop_character, " "));
    // A pair that no text has, beside one that some text has, is only the end of one word and the start of the next.
    let in_words: String = asked.iter().filter(|term| is_pair(term) && holding(term) > 0).map(String::as_str).collect();
    asked.retain(|term| !is_pair(term) || holding(term) > 0 || !term.contains(|c| in_words.contains(c)));
    let weights: Vec<_> = asked.iter().map(|term| (term, terms::rarity(holding(term), texts.len()))).collect();
    let whole = weights.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::EPSILON);
    let share = |own: &Vec<String>| weights.iter().filter(|it| own.contains(it.0)).map(|it| it.1).sum::<f32>() / whole;
    held.iter().map(share).collect()
}

/// Those of `parts` that have the most of the question.
pub fn nearest<'a>(question: &str, parts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let parts: Vec<_> = parts.collect();
    let shares = coverages(question, &parts);
    let most = shares.iter().copied().fold(0.0, f32::max);
    parts.into_iter().zip(shares).filter(|(_, share)| *share >= most).map(|(part, _)| part).collect()
}

/// Whether a text has any word that the question lacks.
pub fn adds_to(question: &str, text: &str) -> bool {
    let asked = terms::of(question);
    terms::of(text).iter().any(|term| !asked.contains(term))
}

/// Whether a text only names what was asked for, as the caption of a form's field does.
pub fn is_label(question: &str, text: &str) -> bool {
    let outside_brackets = static_pattern!(r"[(（][^)）]*[)）]").replace_all(text, " ");
    !text.ends_with(['.', '。', '；']) && !adds_to(question, &outside_brackets)
}

/// Whether a text has each of the question's figures. To a reranker, the first revision is much like the second.
pub fn has_its_figures(question: &str, text: &str) -> bool {
    let (topic, stated) = (figures::normalised(&of(question)), figures::all(&figures::normalised(text)));
    let ordinals = figures::all(&topic).into_iter().filter(|it| topic[..it.at].ends_with('第'));
    ordinals.chain(figures::claimed(&topic)).all(|figure| stated.iter().any(|it| it.value == figure.value))
}

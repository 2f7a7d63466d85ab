//! What a question asks for, in the words that a row might be labelled with.

use std::collections::HashMap;
use std::sync::Arc;

use regex::{Captures, Regex};

use super::report::Report;
use crate::search::keywords::without_frames;
use crate::search::periods::{self, commonest};
use crate::search::subject::without;
use crate::search::words;
use crate::text::language::Language;
use crate::text::{static_pattern, terms};

/// The most abbreviations that are spelt out in one question.
const MOST_SPELT: usize = 4;

/// The abbreviations in a topic, each with the full words that the reports use for it.
pub struct Abbreviations<'a>(HashMap<&'a str, &'a str>);

impl<'a> Abbreviations<'a> {
    /// An abbreviation that is the label of a row or a column is left as it is.
    pub fn of(topic: &'a str, reports: &'a [Arc<Report>]) -> Self {
        let is_short = |word: &&str| {
            let is_a_word = || reports.iter().any(|it| it.text.contains(word)) || terms::of(word).is_empty();
            let mut labels = reports.iter().flat_map(|it| &it.cells).flat_map(|it| [&it.label, &it.column]);
            (word.starts_with(char::is_uppercase) || !is_a_word())
                && !labels.any(|it| it.name.replace('.', "") == *word)
        };
        let short = short_words().find_iter(topic).map(|it| it.as_str()).filter(is_short).take(MOST_SPELT);
        Self(short.filter_map(|word| Some((word, in_full(word, reports)?))).collect())
    }

    pub fn spelt_out(&self, text: &str) -> String {
        let spelt = |found: &Captures| self.0.get(&found[0]).copied().unwrap_or(&found[0]).to_owned();
        short_words().replace_all(text, spelt).into_owned()
    }
}

fn short_words() -> &'static Regex {
    static_pattern!(r"(?-u)\b(?:[A-Z]{1,3}&[A-Z]|[A-Z]{2,5}|[a-z]{4,6})\b")
}

/// The words that the reports most often have with these initials, or that this runs together the openings of.
fn in_full<'a>(short: &str, reports: &'a [Arc<Report>]) -> Option<&'a str> {
    let form = if short.starts_with(char::is_uppercase) {
        let word =
            |c: char| if c == '&' { "(?:and|&)".to_owned() } else { format!("{}[a-z]+", c.to_ascii_lowercase()) };
        short.chars().map(word).collect::<Vec<_>>().join(",? ")
    } else {
        let pairs = (2..short.len() - 1).map(|at| format!("{}[a-z]+ {}[a-z]+", &short[..at], &short[at..]));
        pairs.collect::<Vec<_>>().join("|")
    };
    let has_content = |word: Option<&str>| word.is_some_and(|it| !terms::of(it).is_empty());
    let form = Regex::new(&format!(r"(?-u)\b(?:{form})")).ok()?;
    let found = reports.iter().flat_map(|it| form.find_iter(&it.text)).map(|it| it.as_str());
    commonest(found.filter(|it| has_content(it.split(' ').next()) && has_content(it.rsplit(' ').next())))
}

/// Removes the words that only ask or compare from a topic.
pub fn bare(topic: &str, is_comparison: bool) -> String {
    let topic = without_frames(topic);
    let topic = if is_comparison { words::comparing().replace_all(&topic, " ") } else { topic.as_str().into() };
    let all: Vec<_> = topic.split([' ', ',', '?', ':', '。']).filter(|word| !word.is_empty()).collect();
    let says_something = |word: &&str| !terms::of(word).is_empty();
    let kept = all.iter().position(says_something).zip(all.iter().rposition(says_something));
    kept.map(|(first, last)| all[first..=last].join(" ")).unwrap_or_default().trim_end_matches('.').to_owned()
}

/// The earlier question with the periods of `later`, if that only asks how its figure changed between those.
pub fn asked_again(earlier: &str, later: &str) -> Option<String> {
    let [before, now] = [earlier, later].map(periods::asked);
    let rest = without(later, now.iter().map(|it| &it.range));
    let own = terms::of(earlier);
    let adds_nothing = terms::of(&bare(&rest, true)).iter().all(|term| own.contains(term));
    let now: Vec<_> = now.iter().map(|it| &later[it.range.clone()]).collect();
    let replaced = before.first()?.range.start..before.last()?.range.end;
    let joined = now.join(&Language::of(earlier).say(words::Message::And));
    (adds_nothing && now.len() > 1)
        .then(|| format!("{}{joined}{}", &earlier[..replaced.start], &earlier[replaced.end..]))
}

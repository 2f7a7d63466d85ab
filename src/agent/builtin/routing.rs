//! Decides what a request means: first what its words do, and then which tool they name. The documents are the
//! default, and a tool has to be plainly meant.

use super::slots;
use super::task::Consent;
use super::understanding::Understanding;
use super::weighing::{foreign_words, weighed};
use super::wording::{clause_with, length, names_a_change};
use crate::agent::act::{Act, Acts};
use crate::agent::intent::{Intent, Scores};
use crate::error::Result;
use crate::language::{cue, without_false_negations};
use crate::search::{Grade, Question};
use crate::store::preferences::Preferences;
use crate::terms;
use crate::tools::place;

/// When the n-grams are this sure, the model is not loaded for a second opinion.
pub const CERTAIN: f32 = 0.97;
/// A tool that is less likely than this loses to documents that hold an answer.
const PLAIN: f32 = 0.75;
/// One that is less likely than this loses to them in any case, and a write is asked about first.
const LIKELY: f32 = 0.45;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Read(Intent),
    Write(Intent, Consent),
    /// Says that something is not to be changed.
    Forbids,
    /// Tells of a change, and neither asks for it nor about it.
    Mentions,
}

impl Understanding<'_> {
    pub(super) fn meaning(&self, text: &str) -> Result<Meaning> {
        let (acts, named) = (Acts::of(text), self.scores(text)?);
        let known = self.own_words();
        let scores = weighed(text, acts, named, &known);
        let (best, confidence) = (scores.best(), scores.confidence());
        let foreign = foreign_words(best, text, &known);
        tracing::debug!("{acts:?}; {best:?} at {confidence:.2}, with {foreign} foreign words");

        let is_about_a_change = named.best().writes() || named.best() == Intent::Explain;
        if (acts.best() == Act::Prohibition && is_about_a_change) || is_denied(best, text) {
            return Ok(Meaning::Forbids);
        }
        // The last reply would pass for the answer to a question that has a subject of its own.
        let asks_anew = best == Intent::Repeat && foreign > 1.0;
        if best == Intent::Search || asks_anew || (confidence < LIKELY && !best.writes()) {
            return Ok(Meaning::Read(Intent::Search));
        }
        let is_plain = match best {
            _ if best.writes() => {
                let is_named = names_a_change(text) || cue!(personal_fact).is_match(text);
                acts.is_plain_request() && confidence >= if is_named { LIKELY } else { PLAIN } && foreign == 0.0
            }
            Intent::Unsupported => acts.is_plain_request(),
            // A document may hold "my list" as well.
            Intent::ListReminders if !cue!(reminding).is_match(text) => false,
            _ => confidence >= PLAIN && foreign == 0.0,
        };
        Ok(match best {
            // A write that is clearly named is worth an offer, whatever the documents hold.
            _ if !(is_plain || (best.writes() && confidence >= CERTAIN)) && self.documents_answer(text)? => {
                Meaning::Read(Intent::Search)
            }
            Intent::Explain if acts.best() == Act::Statement && named.best().writes() => Meaning::Mentions,
            _ if !best.writes() => Meaning::Read(best),
            _ if is_plain && (best != Intent::Remember || is_plain_fact(text)) => Meaning::Write(best, Consent::Plain),
            _ => Meaning::Write(best, Consent::Doubtful),
        })
    }

    fn scores(&self, text: &str) -> Result<Scores> {
        let mut scores = Scores::of(text);
        if scores.confidence() < CERTAIN
            && let Some(searcher) = self.searcher
            && let Some(embedder) = searcher.embedder(self.context)?
        {
            scores = scores.with_embedding(text, &embedder)?;
        }
        if self.memory.turns.is_empty() && slots::file(text).is_none() {
            scores.weigh(Intent::ReadFile, 0.3);
        }
        Ok(scores)
    }

    /// The user's reminders and preferences, whose words are at home in a sentence about them.
    fn own_words(&self) -> String {
        let reminders = self.snapshot.reminders.iter().map(|reminder| reminder.text.as_str());
        let preferences = self.snapshot.preferences.iter().flat_map(|(key, value)| [key, value]);
        reminders.chain(preferences).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn documents_answer(&self, text: &str) -> Result<bool> {
        self.searcher.map_or(Ok(false), |searcher| {
            Ok(searcher.answer(self.context, &Question { wordings: vec![text], follows: None })?.grade == Grade::Clear)
        })
    }
}

/// "Don't forget" opens many a request to keep something, so the classifier may take it for one. It is never a request
/// to forget: a denial before the verb of the change itself settles the matter.
fn is_denied(intent: Intent, text: &str) -> bool {
    let verb = match intent {
        Intent::CancelReminder | Intent::Forget | Intent::Undo => cue!(removing),
        Intent::Remember => cue!(keeping),
        _ => return false,
    };
    clause_with(verb, text).is_some_and(|(before, _)| cue!(negation).is_match(&without_false_negations(before)))
}

/// With no "remember" to go by, what is stored has to look like a name: "I live in hope" gives no city.
fn is_plain_fact(text: &str) -> bool {
    let Some((key, value)) = slots::preference(text) else { return true };
    let is_capitalised = value.split_whitespace().all(|word| word.starts_with(char::is_uppercase));
    match key.as_str() {
        Preferences::HOME_CITY if is_capitalised || place::known(&value).is_some() => true,
        Preferences::NAME => is_capitalised || (length(&value) <= 2 && !value.contains(terms::is_stop_character)),
        Preferences::REMINDER_TIME | Preferences::TEMPERATURE_UNIT => true,
        _ => cue!(keeping).is_match(text),
    }
}

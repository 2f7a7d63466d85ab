//! Decides what a request means: first what its words do, and then which tool they name. The documents are the
//! default, and a tool has to be plainly meant.

use super::weighing::{unknown_words, weighed};
use super::words;
use super::{Act, Acts, Consent, Grammar, slots};
use crate::errands::{Reminder, arithmetic, place};
use crate::error::Result;
use crate::intent::wording::{clause_with, length};
use crate::intent::{Intent, Scores};
use crate::store::preferences::Preferences;
use crate::text::language::without_false_negations;
use crate::text::terms;

/// When the n-grams are this sure, the model is not loaded for a second opinion.
pub const CERTAIN: f32 = 0.97;
/// A tool that is less likely than this loses to documents that hold an answer.
const PLAIN: f32 = 0.75;
/// A tool that is less likely than this always loses to the documents, and such a write is offered first.
const LIKELY: f32 = 0.45;
/// The surer a tool is, the surer the documents have to be to win against it: by this share of its confidence.
const DOCUMENTS_MARGIN: f32 = 0.8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Meaning {
    Read(Intent),
    Write(Intent, Consent),
    /// Says that something is not to be changed.
    Forbids,
    /// Tells of a change, and neither asks for it nor about it.
    Mentions,
}

impl Grammar<'_> {
    /// `named` is how much `text` is like each intent's examples. `documents_answer` is given the least chance that will do.
    pub fn meaning(
        &self,
        text: &str,
        named: Scores,
        documents_answer: impl Fn(f32) -> Result<bool>,
    ) -> Result<Meaning> {
        let (acts, known) = (Acts::of(text), self.own_words());
        let scores = weighed(text, acts, named, &known);
        let (best, confidence) = (scores.best(), scores.confidence());
        let unknown = unknown_words(best, text, &known);
        tracing::debug!("{acts:?}; {best:?} at {confidence:.2}, with {unknown} unknown words");

        let is_about_a_change = named.best().writes() || named.best() == Intent::Explain;
        if (acts.best() == Act::Prohibition && is_about_a_change) || is_denied(best, text) {
            return Ok(Meaning::Forbids);
        }
        // The last reply would pass for the answer to a question that has a subject of its own.
        let asks_anew = best == Intent::Repeat && unknown > 1.0;
        // Signs and digits are in names too, as in "R&D 2024".
        let has_no_sum = best == Intent::Calculate && unknown > 1.0 && arithmetic::expression(text, None).is_none();
        let is_beyond_the_clock = best == Intent::Time && has_unread_date(text);
        if best == Intent::Search
            || asks_anew
            || has_no_sum
            || is_beyond_the_clock
            || (confidence < LIKELY && !best.writes())
        {
            return Ok(Meaning::Read(Intent::Search));
        }
        let is_plain = match best {
            _ if best.writes() => {
                let is_named = slots::names_a_change(text) || words::personal_fact().is_match(text);
                acts.is_plain_request() && confidence >= if is_named { LIKELY } else { PLAIN } && unknown == 0.0
            }
            Intent::Unsupported => acts.is_plain_request(),
            // A document may hold "my list" as well.
            Intent::ListReminders if !words::reminding().is_match(text) => false,
            _ => confidence >= PLAIN && unknown == 0.0,
        };
        Ok(match best {
            // A write that is clearly named is worth an offer, whatever the documents hold.
            _ if !(is_plain || (best.writes() && confidence >= CERTAIN))
                && documents_answer(DOCUMENTS_MARGIN * confidence)? =>
            {
                Meaning::Read(Intent::Search)
            }
            Intent::Explain if acts.best() == Act::Statement && named.best().writes() => Meaning::Mentions,
            _ if !best.writes() => Meaning::Read(best),
            Intent::CancelReminder | Intent::Forget if self.may_spare(text) => Meaning::Write(best, Consent::Doubtful),
            _ if is_plain && (best != Intent::Remember || is_plain_fact(text)) => Meaning::Write(best, Consent::Plain),
            _ => Meaning::Write(best, Consent::Doubtful),
        })
    }

    /// Whether a request to remove something may name what is to stay, as "all but the rent one" does. The words that
    /// pick a reminder cannot show that, so the change is offered first.
    pub fn may_spare(&self, text: &str) -> bool {
        // In "the reminder to leave work", the word is the reminder's own.
        let without_reminder = |text: String, it: &Reminder| text.replace(&it.text.to_lowercase(), " ");
        words::sparing().is_match(&self.state.reminders.iter().fold(text.to_lowercase(), without_reminder))
    }

    /// The words of the user's reminders and preferences, which do not count as unknown.
    fn own_words(&self) -> String {
        let reminders = self.state.reminders.iter().map(|reminder| reminder.text.as_str());
        let preferences = self.state.preferences.iter().flat_map(|(key, value)| [key, value]);
        reminders.chain(preferences).collect::<Vec<_>>().join(" ")
    }
}

/// Whether `text` asks for a tool in nothing but that tool's own words. Those that take any words do not count.
pub fn plainly_names_a_tool(text: &str) -> bool {
    use Intent::{AddReminder, CancelReminder, Forget, Remember, Search, Unsupported};
    let scores = Scores::of(text);
    !matches!(scores.best(), Search | Unsupported | AddReminder | CancelReminder | Remember | Forget)
        && scores.confidence() >= CERTAIN
        && unknown_words(scores.best(), text, "") == 0.0
}

/// "Don't forget" opens many a request to keep something, so the classifier may take it for one. It is never a request
/// to forget: a denial before the verb of the change itself settles the matter.
fn is_denied(intent: Intent, text: &str) -> bool {
    let verb = match intent {
        Intent::CancelReminder | Intent::Forget | Intent::Undo => words::removing(),
        Intent::Remember => words::keeping(),
        _ => return false,
    };
    clause_with(verb, text).is_some_and(|(before, _)| words::negation().is_match(&without_false_negations(before)))
}

/// Whether a question has two dates, or a length of time that was not read, as "10 working days from now" is not.
/// The time tool would answer an easier question in its place.
fn has_unread_date(text: &str) -> bool {
    let (when, rest) = slots::time(text);
    let after_number = rest.find(|c: char| c.is_ascii_digit()).map(|at| &rest[at..]);
    when.is_ambiguous() || (slots::zone(&rest).is_none() && after_number.is_some_and(|it| words::days().is_match(it)))
}

/// With no "remember" to go by, what is stored has to look like a name: "I live in hope" gives no city.
fn is_plain_fact(text: &str) -> bool {
    let Some((key, value)) = slots::preference(text) else { return true };
    let is_capitalised = value.split_whitespace().all(|word| word.starts_with(char::is_uppercase));
    match key.as_str() {
        Preferences::HOME_CITY if is_capitalised || place::known(&value).is_some() => true,
        Preferences::NAME => is_capitalised || (length(&value) <= 2 && !value.contains(terms::is_stop_character)),
        Preferences::REMINDER_TIME | Preferences::TEMPERATURE_UNIT => true,
        _ => words::keeping().is_match(text),
    }
}

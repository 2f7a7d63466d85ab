//! Sentences that change one detail of the last errand: "and tomorrow?", "make it 4pm", "and times 2?".

use super::weighing::unknown_words;
use super::words;
use super::{Acts, Condition, Consent, Errand, Grammar, Move, Task, slots};
use crate::errands::{Calculate, arithmetic, place, when};
use crate::error::Result;
use crate::intent::wording::{bare, fragment, is_filler};
use crate::intent::{Intent, Scores};
use crate::text::static_pattern;

impl Grammar<'_> {
    /// `None` if `sentence` does not follow up on `last`.
    pub fn follow_up(
        &self,
        last: &Task,
        sentence: &str,
        documents_answer: impl Fn() -> Result<bool>,
    ) -> Result<Option<Vec<Task>>> {
        Ok(match &last.goal {
            Errand::Weather { .. } | Errand::Time { .. } => elsewhere_or_another_day(last, sentence, documents_answer)?,
            Errand::Remind { .. } => self.another_time(last, sentence),
            Errand::Calculate(_) => self.calculate_on(sentence),
            Errand::Config | Errand::System => fragment(sentence)
                .filter(|subject| words::about_machine().is_match(subject))
                .map(|_| vec![Task::new(sentence, last.goal.clone())]),
            _ => None,
        })
    }

    /// "Make it 4pm" moves the reminder just set, and "and at 5pm too" adds one.
    fn another_time(&self, last: &Task, sentence: &str) -> Option<Vec<Task>> {
        let Errand::Remind { text, when } = &last.goal else { return None };
        let id = self.thread.reminder?;
        let (moving, time, acts) = (words::moving(), time_alone(sentence)?, Acts::of(sentence));
        if !acts.may_be_request() {
            return None;
        }
        let consent = Consent::of(acts);
        let add = Task {
            consent,
            ..Task::new(sentence, Errand::Remind { text: text.clone(), when: when.clone().amended(time) })
        };
        let cancel = Task { condition: Some(Condition::Succeeded), consent, ..Task::new(sentence, Errand::cancel(id)) };
        if moving.is_match(sentence) {
            // The same reminder is never stored twice, so there would be none left.
            let moves = (add.consented_move(self.state), last.consented_move(self.state));
            Some(if matches!(moves, (Move::Call(new), Move::Call(old)) if new == old) {
                vec![add]
            } else {
                vec![add, cancel]
            })
        } else {
            words::also().is_match(sentence).then(|| vec![add])
        }
    }

    /// "And times 2?" goes on from the last result.
    fn calculate_on(&self, sentence: &str) -> Option<Vec<Task>> {
        let expression = arithmetic::expression(sentence, Some(self.thread.result.as_deref()?))?;
        let needs_result = arithmetic::expression(sentence, None).as_ref() != Some(&expression);
        let is_only_a_sum =
            !words::reminding().is_match(sentence) && unknown_words(Intent::Calculate, sentence, "") <= 1.0;
        (needs_result && is_only_a_sum)
            .then(|| vec![Task::new(sentence, Errand::Calculate(Calculate { expression: Some(expression) }))])
    }
}

/// The time of a sentence that says nothing else, but perhaps that it is a correction.
pub(super) fn time_alone(sentence: &str) -> Option<when::When> {
    let rest = words::moving().replace_all(sentence, " ");
    match when::find(&rest) {
        Some(mention) => is_filler(&mention.remove_from(&rest)).then_some(mention.when),
        None if words::moving().is_match(sentence) => {
            // A length of time is read only where it is all that is left.
            let is_alone = is_filler(&rest.replace(|c: char| c.is_ascii_digit(), ""));
            when::reply(rest.trim_start_matches([' ', ',', '，'])).filter(|time| is_alone || time.is_countdown())
        }
        None => None,
    }
}

fn elsewhere_or_another_day(
    last: &Task,
    sentence: &str,
    documents_answer: impl Fn() -> Result<bool>,
) -> Result<Option<Vec<Task>>> {
    let (day, rest) = slots::time(sentence);
    let is_framed = fragment(sentence).is_some();
    let is_name =
        fragment(sentence).is_some_and(|subject| static_pattern!(r"^(?:in )?(?:\p{Lu}\p{Ll}+ ?)+$").is_match(subject));
    let mention = match place::known(&rest) {
        Some(mention) => Some(mention),
        // "What about contractors?" has the shape of a place, but the documents know better.
        None if is_framed && !is_filler(&rest) && (is_name || !documents_answer()?) => place::find(&rest),
        None => None,
    };
    let zone = slots::zone(&rest).filter(|_| is_framed && matches!(last.goal, Errand::Time { .. }));
    let left_over =
        mention.as_ref().map_or(rest.clone(), |at| format!("{} {}", &rest[..at.span.start], &rest[at.span.end..]));
    let names_something = mention.is_some() || when::find(sentence).is_some();
    if zone.is_none() && !(names_something && is_filler(&left_over)) {
        return Ok(None);
    }
    let named = zone.or(mention.map(|mention| mention.name));
    let goal = match &last.goal {
        Errand::Weather { city, when } => {
            let names_time = when::find(sentence).is_some();
            Errand::Weather { city: named.or(city.clone()), when: if names_time { day } else { when.clone() } }
        }
        _ => Errand::Time { place: named.or(last.place().map(str::to_owned)) },
    };
    // The earlier words say what the user wants to know: the cold, the rain, the date.
    let asked = if when::find(sentence).is_some() { slots::time(&last.words).1 } else { last.words.clone() };
    let words = match (&goal, when::find(sentence)) {
        (Errand::Time { .. }, Some(_)) => format!("{} {}", bare(&asked), bare(sentence)),
        _ => asked,
    };
    Ok(Some(vec![Task::new(&words, goal)]))
}

/// Whether the "the weather" of "and the weather?" asks for a tool of its own.
pub fn names_a_tool(subject: &str) -> bool {
    words::tool_subject().is_match(subject) && Scores::of(subject).best() != Intent::Search
}

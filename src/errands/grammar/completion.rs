//! Takes a sentence as the answer to the question that kb asked about an errand.

use super::follow_up::time_alone;
use super::words;
use super::{Act, Acts, Errand, Grammar, slots};
use crate::errands::{Calculate, CancelReminder, Remember, arithmetic, place, when};
use crate::intent::wording::{bare, fragment, is_filler, is_question, length};
use crate::intent::{Intent, Scores};
use crate::text::static_pattern;

/// A sentence this likely to be a request is not taken for a name or a reminder's text.
const NEW_REQUEST: f32 = 0.8;

impl Grammar<'_> {
    /// A reply that is nothing but a time, a place or a choice. The first two count even after
    /// the talk has turned to something else, unless they follow up on that instead.
    pub fn plain_answer(&self, goal: &Errand, reply: &str, just_asked: bool) -> Option<Errand> {
        let may_follow_up = !just_asked
            && self.last.iter().any(|task| matches!(task.goal, Errand::Weather { .. } | Errand::Time { .. }));
        let is_only_asked = Acts::of(reply).best() == Act::Question && is_question(reply) && fragment(reply).is_none();
        match goal {
            _ if goal.writes() && is_only_asked => None,
            _ if may_follow_up && fragment(reply).is_some() => None,
            Errand::Remind { text, when } => {
                let is_only_a_time = when::find(reply).is_some_and(|mention| is_filler(&mention.remove_from(reply)));
                let answer = when::reply(reply).filter(|_| {
                    is_only_a_time || (just_asked && text.is_some() && length(reply) <= 3 && !is_question(reply))
                });
                let answer = answer.or_else(|| time_alone(reply).filter(|_| just_asked))?;
                Some(Errand::Remind { text: text.clone(), when: when.clone().amended(answer) })
            }
            Errand::Weather { when, city } => {
                let (day, rest) = slots::time(reply);
                if just_asked && day.has_day() && is_filler(&rest) {
                    return Some(Errand::Weather { city: city.clone(), when: day });
                }
                let mention = place::known(&rest)?;
                let qualified = static_pattern!(r"^, *\p{Lu}[\p{L} ]*$").is_match(bare_end(&rest[mention.span.end..]));
                let city = if qualified { bare(&rest[mention.span.start..]).to_owned() } else { mention.name };
                (qualified || is_filler(&format!("{} {}", &rest[..mention.span.start], &rest[mention.span.end..])))
                    .then(|| Errand::Weather { city: Some(city), when: if day.has_day() { day } else { when.clone() } })
            }
            Errand::Cancel(_) if just_asked => self.chosen_reminder(reply).map(Errand::cancel),
            _ => None,
        }
    }
}

fn bare_end(text: &str) -> &str {
    text.trim_end_matches(['.', '?', '!', ' '])
}

/// "Not at 5pm" and "don't cancel the second one" hold an answer, and are none.
pub fn is_refusal(waiting: Option<&Errand>, reply: &str, is_offer: bool) -> bool {
    let wants_text = matches!(waiting, Some(Errand::Remind { text: None, .. })) && !words::reminding().is_match(reply);
    let is_denial = Acts::of(reply).best() == Act::Prohibition && words::negation().is_match(reply);
    (is_offer || waiting.is_some_and(Errand::writes)) && !wants_text && is_denial
}

pub fn gives_up(waiting: Option<&Errand>, reply: &str) -> bool {
    let scores = Scores::of(reply);
    let calls_it_off = scores.best() == Intent::CancelReminder
        && !matches!(waiting, Some(Errand::Cancel(_)))
        && slots::cancel_target(reply).is_none();
    calls_it_off
        || (matches!(scores.best(), Intent::Decline | Intent::Undo) && scores.confidence() > 0.5)
        || words::refusal().is_match(bare(reply))
}

/// "Call the bank" looks like a request that no tool serves, and is a fine thing to be reminded of.
pub fn is_new_request(reply: &str) -> bool {
    let scores = Scores::of(reply);
    !matches!(scores.best(), Intent::Search | Intent::Unsupported) && scores.confidence() >= NEW_REQUEST
}

impl Errand {
    fn writes(&self) -> bool {
        matches!(self, Self::Remind { .. } | Self::Cancel(_) | Self::Remember(_))
    }

    /// Fills in the missing argument from a freely worded reply, unless the reply is a new request.
    pub fn with_loose_answer(&self, reply: &str) -> Option<Self> {
        let (scores, is_request) = (Scores::of(reply), is_new_request(reply));
        let whole = Some(bare(reply).to_owned()).filter(|text| !text.is_empty());
        match self {
            Self::Calculate(_) => {
                Some(Self::Calculate(Calculate { expression: Some(arithmetic::expression(reply, None)?) }))
            }
            Self::Weather { when, .. } if scores.best() == Intent::Remember || !is_request => {
                let city = place::find(reply).map(|mention| mention.name).or(whole.filter(|_| length(reply) <= 3))?;
                Some(Self::Weather { city: Some(city), when: when.clone() })
            }
            Self::Time { .. } if !is_request => {
                let place = slots::zone(reply)
                    .or_else(|| Some(place::known(reply)?.name))
                    .or(whole.filter(|_| length(reply) <= 3))?;
                Some(Self::Time { place: Some(place) })
            }
            Self::Remember(call) if length(reply) <= 3 => {
                Some(Self::Remember(Remember { key: call.key.clone(), value: whole? }))
            }
            Self::Cancel(_) if !is_request || scores.best() == Intent::CancelReminder => {
                Some(Self::Cancel(CancelReminder { id: None, text: Some(slots::cancel_target(reply)?) }))
            }
            Self::Remind { text: None, when } if !is_request || scores.best() == Intent::AddReminder => {
                let (time, rest) = slots::time(reply);
                let subject = words::before_subject().replace(bare(&rest), "").into_owned();
                let text = if words::reminding().is_match(reply) { slots::reminder_text(&rest) } else { Some(subject) };
                Some(Self::Remind { text: text.filter(|text| !text.is_empty()), when: when.clone().amended(time) })
            }
            Self::Remind { text, when } => {
                let names_another =
                    scores.best() == Intent::AddReminder && slots::reminder_text(&slots::time(reply).1).is_some();
                let time = when::find(reply)
                    .filter(|_| !names_another && (!is_request || scores.best() == Intent::AddReminder))?
                    .when;
                Some(Self::Remind { text: text.clone(), when: when.clone().amended(time) })
            }
            _ => None,
        }
    }
}

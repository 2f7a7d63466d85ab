//! Finds the phrases about time in a sentence, and decides which of them belong together.

use std::ops::Range;

use super::phrase::{Certainty, Phrase};
use super::said::{Clock, Part};
use super::words;
use super::{Doubt, Scanner, Sentence, When, chinese, english};

/// A time found in a sentence.
#[derive(Clone, Debug)]
pub struct Mention {
    pub when: When,
    /// The bytes that say it, in order.
    pub spans: Vec<Range<usize>>,
}

impl Mention {
    /// The sentence in which this was found, without the time.
    pub fn remove_from(&self, text: &str) -> String {
        let mut rest = text.to_owned();
        for span in self.spans.iter().rev() {
            rest.replace_range(span.clone(), "");
        }
        rest.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// Phrases that stand side by side.
struct Run {
    when: When,
    certainty: Certainty,
    positions: Range<usize>,
    after_cue: bool,
    before_cue: bool,
    before_comma: bool,
}

impl Run {
    fn is_cued(&self) -> bool {
        self.after_cue || self.before_cue
    }
}

/// The time that a sentence speaks of, if any.
pub fn find(text: &str) -> Option<Mention> {
    let sentence = Sentence::new(text);
    let mut runs = runs(sentence.scanner());
    let highest =
        if runs.iter().any(|run| run.certainty == Certainty::High) { Certainty::High } else { Certainty::Medium };
    runs.retain(|run| run.certainty >= highest);
    let own = runs.iter().position(|run| run.after_cue && run.when.has_time() || run.before_cue && !run.before_comma);
    let main = own.or_else(|| runs.iter().position(Run::is_cued)).unwrap_or(0);
    let main = (main < runs.len()).then(|| runs.remove(main))?;

    let mut when = main.when.clone();
    let mut taken = vec![main.positions.clone()];
    for other in runs {
        let earlier = other.positions.start < main.positions.start;
        let overlaps = (when.has_day() && other.when.has_day()) || (when.has_time() && other.when.has_time());
        let complete = when.is_countdown() || (main.before_cue && when.has_time() && !earlier);
        if main.is_cued() && (overlaps || complete) {
            // "I fly on Friday at 3pm, remind me at noon" borrows the day and leaves the words.
            if earlier && !when.has_day() {
                when.day = other.when.day;
                when.part = when.part.or(other.when.part);
            }
        } else if other.when.margin.is_none() || other.when.has_time() {
            when.absorb(other.when);
            taken.push(other.positions);
        }
    }
    if when.part.is_none() && when.clock.is_some_and(|clock| !clock.settled) {
        when.part =
            sentence.find(&[(words::morning_occasion(), Part::Morning), (words::night_occasion(), Part::Night)]);
    }
    taken.sort_by_key(|positions| positions.start);
    if has_unread_part(sentence.scanner(), &taken) {
        when.doubt.get_or_insert(Doubt::Unclear);
    }
    Some(Mention { when, spans: taken.into_iter().map(|positions| sentence.bytes(positions)).collect() })
}

/// Whether a number or a word of the calendar touches the time and nothing else. No rule read it, and it cannot be part of what
/// the time is for, so the rest is not all that was said.
fn has_unread_part(start: Scanner, taken: &[Range<usize>]) -> bool {
    let touches_time = |mut s: Scanner| {
        s.eat(",");
        s.skip_spaces();
        taken.iter().any(|positions| positions.contains(&s.at))
    };
    let ends_at = |at: usize, is_edge: &dyn Fn(Scanner) -> bool| {
        let mut s = start;
        s.at = at;
        while !touches_time(s) && english::skip_unread_part(&mut s) {
            if is_edge(s) {
                return true;
            }
        }
        false
    };
    let ends_request = |s: Scanner| touches_time(s) || s.closes_clause() || s.sees(words::before_subject());
    let after_cue = { start }.seek(|s| s.eat(words::cue_before_time()).then_some(s.at));
    taken.iter().any(|positions| ends_at(positions.end, &ends_request))
        || after_cue.into_iter().chain([0]).any(|at| ends_at(at, &touches_time))
}

/// The time in a reply to a question about one, where "3", "pm" or "the second" is enough.
pub fn reply(text: &str) -> Option<When> {
    let sentence = Sentence::new(text);
    let alone = |rule: fn(&mut Scanner) -> Option<When>| {
        let mut s = sentence.scanner();
        rule(&mut s).filter(|_| s.closes_clause())
    };
    alone(pass)
        .or_else(|| alone(|s| s.pick(&[("am|a.m", Part::Morning), ("pm|p.m", Part::Afternoon)]).map(When::from)))
        .or_else(|| find(text).map(|mention| mention.when))
        .or_else(|| runs(sentence.scanner()).pop().map(|run| run.when))
        .or_else(|| alone(|s| s.between(0, 24).map(|hour| Clock::new(hour, 0).into())))
        .or_else(|| alone(|s| english::duration(s).or_else(|| chinese::duration(s)).map(When::shifted)))
}

fn pass(s: &mut Scanner) -> Option<When> {
    s.eat("the");
    let second = s.pick(&[(words::first_pass(), false), (words::second_pass(), true)])?;
    s.eat("one|time");
    Some(When { second_pass: Some(second), ..When::default() })
}

fn runs(mut s: Scanner) -> Vec<Run> {
    let mut found = Vec::new();
    while !s.is_done() {
        s.skip_spaces();
        match s.attempt(run) {
            Some(run) => found.push(run),
            // A number is passed whole, so that its last digits are not read as an hour.
            None if s.spelled().is_some() => {}
            None => {
                s.skip_token();
                s.attempt(|s| (s.eat_char('.') || s.eat_char(':')).then(|| s.digits())?);
            }
        }
    }
    found
}

fn run(s: &mut Scanner) -> Option<Run> {
    let start = *s;
    let (mut when, mut certainty) = introduced(s, false)?;
    loop {
        s.eat(words::after_time());
        let next = s.attempt(|s| {
            while s.eat(words::within_time()) {}
            // "At 5pm about Friday's report" names no day.
            introduced(s, true).filter(|_| !(when.has_time() && s.sees("'s")))
        });
        let Some((next, _)) = next else { break };
        when.absorb(next);
        certainty = Certainty::High;
    }
    let mut after = *s;
    let before_comma = after.eat(",");
    let (after_cue, before_cue) = (start.follows(words::cue_before_time()), after.sees(words::cue_after_time()));
    let is_topic = start.sees(words::before_topic()) && !when.has_time();
    let only_part = when.part.is_some() && !when.has_day() && !when.has_time();
    if s.eat(words::possessive()) || (is_topic && !start.follows(words::reminder())) {
        if certainty > Certainty::Medium {
            certainty = Certainty::Medium;
        }
    } else if (after_cue && !(only_part && certainty == Certainty::Low)) || before_cue {
        certainty = Certainty::High;
    }
    Some(Run { when, certainty, positions: start.at..s.at, after_cue, before_cue, before_comma })
}

/// One phrase with its lead-in. `continues` tells that another phrase stands just before.
fn introduced(s: &mut Scanner, continues: bool) -> Option<Phrase> {
    loop {
        let phrase = english::phrase(s, continues).or_else(|| chinese::phrase(s, continues));
        if let Some((mut when, certainty)) = phrase {
            if when.clock.is_some_and(|clock| clock.hour > 24 || clock.minute > 59) {
                when = Doubt::Impossible.into();
            }
            return Some((when, certainty));
        }
        s.expect(words::before_time())?;
    }
}

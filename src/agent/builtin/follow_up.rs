//! Sentences that lean on the last turn: "and tomorrow?", "make it 4pm", "cancel that", "read on".

use serde_json::Value;

use super::query::search_instead;
use super::remark::Remark;
use super::slots;
use super::task::{Condition, Consent, Goal, Task};
use super::understanding::Understanding;
use super::weighing::foreign_words;
use super::wording::{bare, fragment, is_filler, points_back};
use crate::agent::act::Acts;
use crate::agent::intent::{Intent, Scores};
use crate::error::Result;
use crate::language::cue;
use crate::tools::{AddReminder, Calculate, CancelReminder, FileRead, ListReminders, Tool, arithmetic, place};
use crate::when;

impl<'a> Understanding<'a> {
    /// The tasks for a sentence that changes one detail of the last request, or `None` for any other.
    pub(super) fn follow_up(&self, sentence: &str) -> Result<Option<Vec<Task>>> {
        for task in self.memory.thread.last.iter().rev() {
            let tasks = match &task.goal {
                Goal::Weather { .. } | Goal::Time { .. } => self.elsewhere_or_another_day(task, sentence)?,
                Goal::Remind { .. } => self.another_time(task, sentence),
                Goal::Calculate { .. } => self.calculate_on(sentence),
                goal if asks_for_more(sentence) && goal.page_at(0).is_some() => {
                    let next = self.next_offset().and_then(|offset| goal.page_at(offset));
                    Some(vec![Task::new(sentence, next.unwrap_or(Goal::Say(Remark::EndOfResult)))])
                }
                Goal::Table(args) if !fragment(sentence).is_some_and(is_request) => {
                    self.table_follow_up(args, sentence).map(|goal| vec![Task::new(sentence, goal)])
                }
                Goal::Search { .. } | Goal::Read { .. } if asks_for_more(sentence) => {
                    Some(vec![Task::new(sentence, self.read_on())])
                }
                Goal::Search { query, .. } => fragment(sentence)
                    .filter(|subject| !is_request(subject))
                    .map(|subject| vec![Task::new(sentence, search_instead(query, subject))]),
                Goal::Config | Goal::System => fragment(sentence)
                    .filter(|subject| cue!(about_machine).is_match(subject))
                    .map(|_| vec![Task::new(sentence, task.goal.clone())]),
                _ => None,
            };
            if tasks.is_some() {
                return Ok(tasks);
            }
        }
        Ok(None)
    }

    fn elsewhere_or_another_day(&self, last: &Task, sentence: &str) -> Result<Option<Vec<Task>>> {
        let (day, rest) = slots::time(sentence);
        let is_framed = fragment(sentence).is_some();
        let is_name =
            fragment(sentence).is_some_and(|subject| pattern!(r"^(?:in )?(?:\p{Lu}\p{Ll}+ ?)+$").is_match(subject));
        let mention = match place::known(&rest) {
            Some(mention) => Some(mention),
            // "What about contractors?" has the shape of a place, but the documents know better.
            None if is_framed && !is_filler(&rest) && (is_name || !self.documents_answer(sentence)?) => {
                place::find(&rest)
            }
            None => None,
        };
        let zone = slots::zone(&rest).filter(|_| is_framed && matches!(last.goal, Goal::Time { .. }));
        let left_over =
            mention.as_ref().map_or(rest.clone(), |at| format!("{} {}", &rest[..at.span.start], &rest[at.span.end..]));
        let names_something = mention.is_some() || when::find(sentence).is_some();
        if zone.is_none() && !(names_something && is_filler(&left_over)) {
            return Ok(None);
        }
        let named = zone.or(mention.map(|mention| mention.name));
        let goal = match &last.goal {
            Goal::Weather { city, when } => {
                let names_time = when::find(sentence).is_some();
                Goal::Weather { city: named.or(city.clone()), when: if names_time { day } else { when.clone() } }
            }
            _ => Goal::Time { place: named.or(last.place().map(str::to_owned)) },
        };
        // The earlier words say what the user wants to know: the cold, the rain, the date.
        let asked = if when::find(sentence).is_some() { slots::time(&last.words).1 } else { last.words.clone() };
        let words = match (&goal, when::find(sentence)) {
            (Goal::Time { .. }, Some(_)) => format!("{} {}", bare(&asked), bare(sentence)),
            _ => asked,
        };
        Ok(Some(vec![Task::new(&words, goal)]))
    }

    /// "Make it 4pm" moves the reminder just set, and "and at 5pm too" adds one.
    fn another_time(&self, last: &Task, sentence: &str) -> Option<Vec<Task>> {
        let Goal::Remind { text, when } = &last.goal else { return None };
        let id = self.last_result_of::<AddReminder>()?["id"].as_i64()?;
        let moving = cue!(moving);
        let rest = moving.replace_all(sentence, " ");
        let (time, left_over) = match when::find(&rest) {
            Some(mention) => (mention.when.clone(), mention.remove_from(&rest)),
            None if moving.is_match(sentence) => (when::reply(&rest)?, rest.replace(|c: char| c.is_ascii_digit(), "")),
            None => return None,
        };
        let acts = Acts::of(sentence);
        if !is_filler(&left_over) || !acts.may_be_request() {
            return None;
        }
        let consent = Consent::of(acts);
        let add = Task {
            consent,
            ..Task::new(sentence, Goal::Remind { text: text.clone(), when: when.clone().amended(time) })
        };
        let cancel = Task {
            condition: Some(Condition::Succeeded),
            consent,
            ..Task::new(sentence, Goal::Cancel { id: Some(id), text: None })
        };
        if moving.is_match(sentence) {
            // The same reminder is never stored twice, so there would be none left.
            Some(if add.call(self.snapshot) == last.call(self.snapshot) { vec![add] } else { vec![add, cancel] })
        } else {
            cue!(also).is_match(sentence).then(|| vec![add])
        }
    }

    /// "And times 2?" goes on from the last result.
    fn calculate_on(&self, sentence: &str) -> Option<Vec<Task>> {
        let expression = arithmetic::expression(sentence, Some(self.last_result()?))?;
        let needs_result = arithmetic::expression(sentence, None).as_ref() != Some(&expression);
        let is_only_a_sum =
            !cue!(reminding).is_match(sentence) && foreign_words(Intent::Calculate, sentence, "") <= 1.0;
        (needs_result && is_only_a_sum)
            .then(|| vec![Task::new(sentence, Goal::Calculate { expression: Some(expression) })])
    }

    /// A file that the sentence names, or else the one just cited.
    pub(super) fn reading(&self, text: &str) -> Goal {
        match slots::file(text) {
            None if asks_for_more(text) => self.read_on(),
            None if points_back(text) || cue!(cited_file).is_match(text) => Goal::Read {
                path: self.last_cited().map(|passage| passage.path.clone()),
                from_line: slots::from_line(text),
            },
            path => Goal::Read { path, from_line: slots::from_line(text) },
        }
    }

    fn read_on(&self) -> Goal {
        let Some(excerpt) = self.last_result_of::<FileRead>() else {
            let cited = self.last_cited();
            return Goal::Read {
                path: cited.map(|passage| passage.path.clone()),
                from_line: cited.map(|passage| passage.text_lines[0] as usize),
            };
        };
        match excerpt["next_line"].as_u64() {
            Some(line) => {
                Goal::Read { path: excerpt["path"].as_str().map(str::to_owned), from_line: Some(line as usize) }
            }
            None => Goal::Say(Remark::EndOfDocument),
        }
    }

    pub(super) fn cancellation(&self, text: &str) -> Goal {
        let target = slots::cancel_target(text);
        let just_set = || self.last_result_of::<AddReminder>()?["id"].as_i64();
        let is_the_only_one = self.snapshot.reminders.len() == 1 && slots::ordinal(text, 1).is_some();
        let means_just_set = target.is_none() || cue!(last_in_list).is_match(bare(text)) || is_the_only_one;
        match self.chosen_reminder(text).or_else(|| just_set().filter(|_| means_just_set)) {
            Some(id) => Goal::Cancel { id: Some(id), text: None },
            // With no reminder in sight, a bare "cancel that" must not take the only one pending.
            None if target.is_none() && !self.speaks_of_reminders(text) => Goal::Say(Remark::Dropped),
            None => Goal::Cancel { id: None, text: target },
        }
    }

    fn speaks_of_reminders(&self, text: &str) -> bool {
        cue!(reminding).is_match(text) || self.last_result_of::<ListReminders>().is_some()
    }

    /// The reminder that a number, or a place in the list just shown, picks out.
    pub(super) fn chosen_reminder(&self, text: &str) -> Option<i64> {
        slots::reminder_id(text).or_else(|| {
            let answer = &self.memory.turns.last()?.answer;
            answer
                .tool_calls
                .iter()
                .find(|call| call.name == ListReminders::NAME || call.name == CancelReminder::NAME)?;
            let shown: Vec<i64> = pattern!("(?m)^[- ]*#([0-9]+)")
                .captures_iter(&answer.answer)
                .filter_map(|found| found[1].parse().ok())
                .collect();
            Some(shown[slots::ordinal(text, shown.len())?])
        })
    }

    pub(super) fn last_result(&self) -> Option<&'a str> {
        self.last_result_of::<Calculate>()?["result"].as_str()
    }

    fn next_offset(&self) -> Option<usize> {
        let call = self.memory.turns.iter().rev().find_map(|turn| turn.answer.tool_calls.last())?;
        call.result["next_offset"].as_u64().map(|offset| offset as usize)
    }

    /// What `T` gave in the last turn that used any tool.
    fn last_result_of<T: Tool>(&self) -> Option<&'a Value> {
        let turn = self.memory.turns.iter().rev().find(|turn| !turn.answer.tool_calls.is_empty())?;
        turn.answer.tool_calls.iter().rev().find(|call| call.ok && call.name == T::NAME).map(|call| &call.result)
    }
}

fn asks_for_more(sentence: &str) -> bool {
    cue!(more).is_match(bare(sentence))
}

/// Whether the "the weather" of "and the weather?" asks for a tool of its own.
fn is_request(subject: &str) -> bool {
    let scores = Scores::of(subject);
    let names_a_tool = cue!(tool_subject).is_match(subject);
    names_a_tool && scores.best() != Intent::Search
}

//! Reads the user's words as tasks: a meaning for each clause, then its arguments.

use super::clauses::{self, Clause};
use super::explanation::Topic;
use super::plan::Plan;
use super::remark::Remark;
use super::routing::Meaning;
use super::slots;
use super::task::{Condition, Consent, Goal, Task};
use super::understanding::Understanding;
use super::whole::Whole;
use super::wording::{bare, narrow, points_back, without_pleasantries};
use crate::agent::Stance;
use crate::agent::act::{Act, Acts};
use crate::agent::intent::{Intent, Scores};
use crate::error::Result;
use crate::language::cue;
use crate::tools::{EVERY_PREFERENCE, arithmetic, place};
use crate::when::When;

const MAX_TASKS: usize = 8;

impl Understanding<'_> {
    pub fn read(&self, sentence: &str) -> Result<Plan> {
        let message = narrow(sentence);
        let sentence = without_pleasantries(&message);
        let stance = self.stance(sentence);
        if let Some(tasks) = self.complete_waiting(&message) {
            return Ok(Plan { tasks, ends_wait: true, stance });
        }
        let mut tasks = Vec::new();
        match self.follow_up(sentence)? {
            Some(follow_up) => tasks = follow_up,
            None => {
                let clauses = clauses::split(sentence);
                // "Which claim is the largest, and who made it?" is one query.
                match (clauses.len() > 1).then(|| self.whole(sentence)).transpose()?.flatten() {
                    Some(Whole::Goal(goal @ (Goal::Table(_) | Goal::Compare(_)))) => {
                        tasks.push(Task::new(sentence, goal))
                    }
                    _ => clauses.iter().try_for_each(|clause| self.read_clause(clause, &mut tasks))?,
                }
            }
        }
        if tasks.len() > MAX_TASKS {
            tasks.truncate(MAX_TASKS);
            tasks.push(Task::new(sentence, Goal::Say(Remark::TooManyRequests)));
        }
        // Asking for the same kind of thing afresh replaces the request that was waiting.
        let waiting = self.memory.thread.waiting.as_ref().map(|waiting| std::mem::discriminant(&waiting.task.goal));
        let ends_wait = tasks.iter().any(|task| Some(std::mem::discriminant(&task.goal)) == waiting);
        Ok(Plan { tasks, ends_wait, stance })
    }

    fn stance(&self, sentence: &str) -> Stance {
        match Acts::of(sentence).best() {
            _ if self.memory.thread.waiting.as_ref().is_some_and(|waiting| waiting.is_offer) => Stance::Withholds,
            Act::Request => Stance::Requests,
            Act::Statement => Stance::Tells,
            Act::Question | Act::Prohibition => Stance::Withholds,
        }
    }

    fn read_clause(&self, clause: &Clause, tasks: &mut Vec<Task>) -> Result<()> {
        match clause.condition {
            None => {
                let text = clause.text;
                let unchanged = Goal::Say(Remark::Unchanged);
                let (obstacle, is_pointed) = match self.whole(text)? {
                    Some(Whole::Goal(goal)) => {
                        tasks.push(Task::new(text, goal));
                        return Ok(());
                    }
                    Some(Whole::Obstructed { obstacle, is_pointed }) => (Some(obstacle), is_pointed),
                    None => (None, false),
                };
                let (goals, consent) = match self.meaning(text)? {
                    Meaning::Read(intent) if is_pointed || intent == Intent::Search => {
                        (vec![self.search(text, tasks, obstacle)?], Consent::Plain)
                    }
                    Meaning::Read(intent) => (self.goals(intent, text, tasks)?, Consent::Plain),
                    Meaning::Write(intent, consent) => (self.goals(intent, text, tasks)?, consent),
                    Meaning::Forbids => (vec![self.unwanted_reminder(text).unwrap_or(unchanged)], Consent::Doubtful),
                    Meaning::Mentions => ([unchanged].into_iter().chain(explanations(text)).collect(), Consent::Plain),
                };
                // An erasure cannot be undone, so even a plain request for one is asked about.
                let is_final = goals.iter().any(|goal| matches!(goal, Goal::Say(Remark::ConversationErased)));
                let consent = if is_final { Consent::Doubtful } else { consent };
                tasks.extend(goals.into_iter().map(|goal| Task { consent, ..Task::new(text, goal) }));
            }
            Some(condition) if clauses::is_about_weather(condition) => {
                self.read_conditional(condition, clause.text, tasks)
            }
            Some(_) => tasks.push(Task::new(clause.text, Goal::Say(Remark::ConditionUnsupported))),
        }
        Ok(())
    }

    /// "Don't remind me about the rent" may give up a reminder that is pending.
    fn unwanted_reminder(&self, text: &str) -> Option<Goal> {
        let forbids_reminding = cue!(reminding).is_match(text) && !cue!(removing).is_match(text);
        let goal = Goal::Cancel { id: None, text: Some(slots::cancel_target(text).filter(|_| forbids_reminding)?) };
        let task = Task { consent: Consent::Doubtful, ..Task::new(text, goal) };
        task.is_offer(self.snapshot).then_some(task.goal)
    }

    /// Adds the forecast that settles `condition`, unless it was just asked for, and then the action.
    fn read_conditional(&self, condition: &str, action: &str, tasks: &mut Vec<Task>) {
        let mut goal = if Scores::of(action).best() == Intent::CancelReminder {
            self.cancellation(action)
        } else {
            self.reminder(action)
        };
        let (mut city, mut day) = self.forecast_in_question(condition, tasks);
        let asked = tasks.pop_if(|task| match &task.goal {
            Goal::Weather { city: its_city, when } => {
                (its_city.is_none() || *its_city == city) && (!when.has_day() || *when == day)
            }
            _ => false,
        });
        if let Goal::Remind { when, .. } = &mut goal {
            // Whichever half names the day names it for both.
            match (day.has_day(), when.has_day()) {
                (true, false) => *when = day.clone().amended(when.clone()),
                (false, true) => day = when.clone(),
                _ => {}
            }
        }
        city = city.or_else(|| place::known(action).map(|mention| mention.name));
        tasks.push(Task::new(asked.as_ref().map_or(condition, |task| &task.words), Goal::Weather { city, when: day }));
        let (condition, consent) = (Some(Condition::Weather(condition.to_owned())), Consent::of(Acts::of(action)));
        tasks.push(Task { condition, consent, ..Task::new(action, goal) });
    }

    /// `earlier` are the tasks before this one in the same sentence.
    fn goals(&self, intent: Intent, text: &str, earlier: &[Task]) -> Result<Vec<Goal>> {
        let each_place = |goal: &dyn Fn(Option<String>) -> Goal, otherwise: Option<String>| {
            let places = slots::places(text);
            if places.is_empty() {
                vec![goal(otherwise)]
            } else {
                places.into_iter().map(|place| goal(Some(place))).collect()
            }
        };
        Ok(vec![match intent {
            Intent::Search => self.search(text, earlier, None)?,
            Intent::ListDocuments => Goal::ListDocuments { path: slots::folder(text), tag: None },
            Intent::ReadFile => self.reading(text),
            Intent::Config => Goal::Config,
            Intent::System => Goal::System,
            Intent::Time if let Some(zone) = slots::zone(text) => Goal::Time { place: Some(zone) },
            Intent::Time => {
                let there = says_there(text).then(|| self.place_in_question(earlier)).flatten();
                return Ok(each_place(&|place| Goal::Time { place }, there));
            }
            Intent::Calculate => {
                let previous = self.last_result().filter(|_| points_back(text));
                Goal::Calculate { expression: arithmetic::expression(text, previous) }
            }
            Intent::Weather => {
                let (city, when) = self.forecast_in_question(text, earlier);
                return Ok(each_place(&|city| Goal::Weather { city, when: when.clone() }, city));
            }
            Intent::AddReminder => self.reminder(text),
            Intent::ListReminders => Goal::ListReminders,
            Intent::CancelReminder => self.cancellation(text),
            Intent::Remember => slots::preference(text)
                .map_or(Goal::Say(Remark::WhatToRemember), |(key, value)| Goal::Remember { key, value }),
            Intent::Forget => return Ok(forgetting(text)),
            Intent::Recall => Goal::Config,
            Intent::Recap => Goal::Say(Remark::Recap),
            Intent::Repeat => Goal::Say(Remark::LastAnswer),
            Intent::Explain => return Ok(explanations(text).collect()),
            Intent::Undo => Goal::Undo,
            Intent::Greeting => Goal::Say(Remark::Greeting),
            Intent::Thanks => Goal::Say(Remark::Acknowledged),
            Intent::Decline => Goal::Say(Remark::Dropped),
            Intent::Unsupported => Goal::Say(Remark::Unsupported),
        }])
    }

    /// The city and day that words about the weather name, or else those just spoken of.
    fn forecast_in_question(&self, text: &str, earlier: &[Task]) -> (Option<String>, When) {
        let (when, _) = slots::time(text);
        let named = place::find(text).map(|mention| mention.name);
        if named.is_some() || cue!(here).is_match(text) {
            return (named, when);
        }
        let just_said = if earlier.is_empty() { &self.memory.thread.last } else { earlier };
        let just_asked = just_said.iter().rev().find_map(|task| match &task.goal {
            Goal::Weather { city, when } => Some((city.clone(), when.clone())),
            _ => None,
        });
        match just_asked {
            Some((city, _)) if when.has_day() || cue!(now).is_match(text) => (city, when),
            Some(same) => same,
            None if says_there(text) => (self.place_in_question(earlier), when),
            None => (earlier.iter().rev().find_map(Task::place).map(str::to_owned), when),
        }
    }

    fn place_in_question(&self, earlier: &[Task]) -> Option<String> {
        earlier.iter().rev().find_map(Task::place).or(self.memory.thread.place.as_deref()).map(str::to_owned)
    }

    fn reminder(&self, text: &str) -> Goal {
        let (when, rest) = slots::time(text);
        let text = slots::reminder_text(&rest).map(|text| match self.memory.turns.last() {
            Some(turn) if cue!(last_question).is_match(&text) => bare(&turn.question).to_owned(),
            _ => text,
        });
        Goal::Remind { text, when }
    }
}

fn explanations(text: &str) -> impl Iterator<Item = Goal> {
    Topic::all_in(text).into_iter().map(|topic| Goal::Say(Remark::Explanation(topic)))
}

fn says_there(text: &str) -> bool {
    cue!(there).is_match(text)
}

fn forgetting(text: &str) -> Vec<Goal> {
    let forget = |key: &str| Goal::Remember { key: key.to_owned(), value: String::new() };
    let conversation = Goal::Say(Remark::ConversationErased);
    if cue!(conversation).is_match(text) {
        vec![conversation]
    } else if cue!(preferences).is_match(text) {
        vec![forget(EVERY_PREFERENCE)]
    } else if cue!(everything).is_match(text) {
        vec![forget(EVERY_PREFERENCE), conversation]
    } else {
        vec![slots::preference_key(text).map_or(Goal::Say(Remark::WhatToForget), |key| forget(&key))]
    }
}

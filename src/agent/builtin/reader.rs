//! Reads the user's words as tasks: an intent for each clause, then its arguments.

use super::clauses::{self, Clause};
use super::remark::Remark;
use super::slots;
use super::task::{Condition, Goal, Plan, Task};
use super::wording::{bare, is_question, narrow, points_back, without_pleasantries};
use crate::agent::Memory;
use crate::agent::intent::{Intent, Scores};
use crate::context::Context;
use crate::error::Result;
use crate::search::Searcher;
use crate::tools::{arithmetic, place};
use crate::when::When;

const MAX_TASKS: usize = 8;

/// When the n-grams are this sure, the model is not loaded for a second opinion.
const CERTAIN: f32 = 0.97;
/// A tool that is less likely than this loses to documents that hold an answer.
const DOUBTFUL: f32 = 0.7;

pub struct Reader<'a> {
    pub(super) context: &'a Context,
    pub(super) searcher: Option<&'a Searcher>,
    pub(super) memory: &'a Memory,
}

impl<'a> Reader<'a> {
    pub fn new(context: &'a Context, searcher: &'a Searcher, memory: &'a Memory) -> Self {
        Self { context, searcher: Some(searcher), memory }
    }

    /// A quicker reader, which consults neither a model nor the collection.
    pub fn without_documents(self) -> Self {
        Self { searcher: None, ..self }
    }

    pub fn read(&self, sentence: &str) -> Result<Plan> {
        let sentence = narrow(sentence);
        let sentence = without_pleasantries(&sentence);
        if let Some(tasks) = self.complete_waiting(sentence) {
            return Ok(Plan { tasks, ends_wait: true });
        }
        let mut tasks = Vec::new();
        match self.follow_up(sentence)? {
            Some(follow_up) => tasks = follow_up,
            None => clauses::split(sentence).iter().try_for_each(|clause| self.read_clause(clause, &mut tasks))?,
        }
        if tasks.len() > MAX_TASKS {
            tasks.truncate(MAX_TASKS);
            tasks.push(Task::new(sentence, Goal::Say(Remark::TooManyRequests)));
        }
        // Asking for the same kind of thing afresh replaces the request that was waiting.
        let waiting = self.memory.thread.waiting.as_ref().map(|waiting| std::mem::discriminant(&waiting.task.goal));
        let ends_wait = tasks.iter().any(|task| Some(std::mem::discriminant(&task.goal)) == waiting);
        Ok(Plan { tasks, ends_wait })
    }

    fn read_clause(&self, clause: &Clause, tasks: &mut Vec<Task>) -> Result<()> {
        match clause.condition {
            None => {
                let goals = self.goals(self.intent(clause.text)?, clause.text, tasks)?;
                tasks.extend(goals.into_iter().map(|goal| Task::new(clause.text, goal)));
            }
            Some(condition) if clauses::is_about_weather(condition) => {
                self.read_conditional(condition, clause.text, tasks)
            }
            Some(_) => tasks.push(Task::new(clause.text, Goal::Say(Remark::ConditionUnsupported))),
        }
        Ok(())
    }

    /// Adds the forecast that settles `condition`, unless it was just asked for, and then the action.
    fn read_conditional(&self, condition: &str, action: &str, tasks: &mut Vec<Task>) {
        let mut goal = if Scores::of(action).best() == Intent::CancelReminder {
            self.cancellation(action)
        } else {
            self.reminder(action)
        };
        let (mut city, mut day) = self.forecast_in_question(condition, tasks);
        let asked = tasks.pop_if(|task| matches!(task.goal, Goal::Weather { .. }));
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
        tasks.push(Task { condition: Some(Condition::Weather(condition.to_owned())), ..Task::new(action, goal) });
    }

    pub(super) fn intent(&self, text: &str) -> Result<Intent> {
        let mut scores = Scores::of(text);
        if scores.confidence() < CERTAIN
            && let Some(searcher) = self.searcher
            && let Some(embedder) = searcher.embedder(self.context)?
        {
            scores = scores.with_embedding(text, &embedder)?;
        }
        self.weigh_arguments(text, &mut scores);
        let best = scores.best();
        let is_tie = best != Intent::Search
            && (scores.confidence() < DOUBTFUL || (best == Intent::Unsupported && is_question(text)));
        Ok(if is_tie && !best.is_small_talk() && self.documents_answer(text)? { Intent::Search } else { best })
    }

    /// An intent is likelier when its arguments are there, and nothing is erased on a mere likeness.
    fn weigh_arguments(&self, text: &str, scores: &mut Scores) {
        scores.weigh(Intent::Calculate, if arithmetic::expression(text, None).is_some() { 5.0 } else { 0.2 });
        if self.memory.turns.is_empty() && slots::file(text).is_none() {
            scores.weigh(Intent::ReadFile, 0.3);
        }
        let required = [
            (
                Intent::Forget,
                pattern!(
                    "(?i)forget|delete|clear|remove|erase|wipe|reset|unset|stop remember|start (?:over|afresh)|忘|删|清|重置|重新开始|[别不].*记"
                ),
            ),
            (
                Intent::CancelReminder,
                pattern!(
                    "(?i)cancel|delet|remov|clear|erase|rid of|drop|off|stop|don'?t|do not|no need|no longer|never|forget|scrap|dismiss|undo|disable|wipe|取消|[删刪清除关撤停别不]|去掉"
                ),
            ),
        ];
        for (intent, cue) in required {
            if scores.best() == intent && !cue.is_match(text) {
                scores.weigh(intent, 0.0);
            }
        }
        if scores.best() == Intent::Remember
            && is_question(text)
            && !pattern!("(?i)^(?:can|could|will) you|记住").is_match(text)
        {
            scores.weigh(Intent::Remember, 0.0);
        }
    }

    pub(super) fn documents_answer(&self, text: &str) -> Result<bool> {
        self.searcher.map_or(Ok(false), |searcher| Ok(searcher.evidence(self.context, text, None)?.is_sufficient()))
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
            Intent::Search => self.search(text, earlier)?,
            Intent::ListDocuments => Goal::ListDocuments { path: slots::folder(text) },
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
            Intent::Recall if pattern!("(?i)you (?:just )?sa(?:y|id)|again|repeat|你刚才说|再说").is_match(text) => {
                Goal::Say(Remark::LastAnswer)
            }
            Intent::Recall
                if pattern!("(?i)ask|question|talk|discuss|conversation|chat|were we|问|聊|对话|说到")
                    .is_match(text) =>
            {
                Goal::Say(Remark::Recap)
            }
            Intent::Recall => Goal::Config,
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
        if named.is_some() || pattern!(r"(?i)(?-u:\b)(?:here|at home)(?-u:\b)|这里|这边|本地").is_match(text) {
            return (named, when);
        }
        let just_said = if earlier.is_empty() { &self.memory.thread.last } else { earlier };
        let just_asked = just_said.iter().rev().find_map(|task| match &task.goal {
            Goal::Weather { city, when } => Some((city.clone(), when.clone())),
            _ => None,
        });
        match just_asked {
            Some((city, _)) if when.has_day() || pattern!(r"(?i)(?-u:\b)now(?-u:\b)|现在").is_match(text) => {
                (city, when)
            }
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
            Some(turn) if matches!(text.as_str(), "that" | "this" | "这件事" | "这个") => {
                bare(&turn.question).to_owned()
            }
            _ => text,
        });
        Goal::Remind { text, when }
    }
}

fn says_there(text: &str) -> bool {
    pattern!("(?i)(?:over there|there(?: now| today| tomorrow)?[?.!]*$)|那边|那里|那儿|当地").is_match(text)
}

fn forgetting(text: &str) -> Vec<Goal> {
    let forget = |key: &str| Goal::Remember { key: key.to_owned(), value: String::new() };
    let conversation = Goal::Say(Remark::ConversationErased);
    if pattern!("(?i)conversation|chat|history|talked|start (?:over|afresh)|对话|聊|重新开始").is_match(text) {
        vec![conversation]
    } else if pattern!("(?i)preferences|settings|偏好|设置").is_match(text) {
        vec![forget("all")]
    } else if pattern!("(?i)everything|memory|know about me|一切|全部|所有|记忆").is_match(text) {
        vec![forget("all"), conversation]
    } else {
        vec![slots::preference_key(text).map_or(Goal::Say(Remark::WhatToForget), |key| forget(&key))]
    }
}

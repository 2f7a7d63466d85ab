//! Reads the user's words as tasks: a meaning for each clause, then its arguments.

use std::mem::discriminant;

use super::Plan;
use super::remark::Remark;
use super::task::{Goal, Task, errands};
use super::whole::Whole;
use crate::agent::{Memory, SpeechAct};
use crate::context::Context;
use crate::document::Passage;
use crate::errands::grammar::clauses::{self, Clause};
use crate::errands::grammar::{Act, Acts, CERTAIN, Grammar, Meaning, State};
use crate::error::Result;
use crate::intent::wording::{narrow, without_pleasantries};
use crate::intent::{Intent, Scores, files};
use crate::search::Searcher;
use crate::search::library::Library;
use crate::toolkit::Snapshot;
use crate::tools::{Call, ListDocuments};

const MAX_TASKS: usize = 8;

/// All that the user's words are understood against.
pub struct Understanding<'a> {
    pub context: &'a Context,
    /// If this is `None`, no model is consulted and no passage is searched for.
    pub searcher: Option<&'a Searcher>,
    pub library: &'a Library,
    pub memory: &'a Memory,
    pub snapshot: &'a Snapshot,
    pub state: &'a State,
}

impl<'a> Understanding<'a> {
    pub fn read(&self, message: &str) -> Result<Plan> {
        let message = narrow(message);
        let sentence = without_pleasantries(&message);
        let speech_act = self.speech_act(sentence);
        if let Some(tasks) = self.complete_waiting(&message) {
            return Ok(Plan { tasks, ends_wait: true, speech_act });
        }
        let mut tasks = self.follow_up(sentence)?.map_or_else(|| self.read_afresh(sentence), Ok)?;
        if tasks.len() > MAX_TASKS {
            tasks.truncate(MAX_TASKS);
            tasks.push(Task::new(sentence, Goal::Say(Remark::TooManyRequests)));
        }
        // Asking for the same kind of thing afresh replaces the request that was waiting.
        let replaces = |old: &Goal, new: &Goal| match (old, new) {
            (Goal::Call(old), Goal::Call(new)) => old.name() == new.name(),
            (Goal::Errand(old), Goal::Errand(new)) => discriminant(old) == discriminant(new),
            _ => false,
        };
        let waiting = self.memory.thread.waiting.as_ref();
        let ends_wait = waiting.is_some_and(|it| tasks.iter().any(|task| replaces(&it.task.goal, &task.goal)));
        Ok(Plan { tasks, ends_wait, speech_act })
    }

    fn speech_act(&self, sentence: &str) -> SpeechAct {
        match Acts::of(sentence).best() {
            _ if self.memory.thread.waiting.as_ref().is_some_and(|waiting| waiting.is_offer) => SpeechAct::NoRequest,
            Act::Request => SpeechAct::Request,
            Act::Statement => SpeechAct::Statement,
            Act::Question | Act::Prohibition => SpeechAct::NoRequest,
        }
    }

    fn read_afresh(&self, sentence: &str) -> Result<Vec<Task>> {
        let (clauses, mut tasks) = (clauses::split(sentence), Vec::new());
        // "Which claim is the largest, and who made it?" is one query.
        if clauses.len() > 1
            && let Some(Whole::Calls(calls)) = self.whole(sentence)?
            && matches!(calls[0], Call::Table(_) | Call::Compare(_) | Call::Each(_))
        {
            return Ok(calls.into_iter().map(|call| Task::new(sentence, Goal::Call(call))).collect());
        }
        clauses.iter().try_for_each(|clause| self.read_clause(clause, &mut tasks))?;
        Ok(tasks)
    }

    /// Adds the clause's tasks to those of the clauses before it.
    fn read_clause(&self, &Clause { text, condition }: &Clause, tasks: &mut Vec<Task>) -> Result<()> {
        let earlier = (!tasks.is_empty()).then(|| errands(tasks));
        if let Some(condition) = condition {
            let (added, replaces_last) = self.grammar().conditional(condition, text, earlier.as_deref());
            tasks.pop_if(|last| replaces_last && last.errand().is_some());
            tasks.extend(added.into_iter().map(Task::from));
            return Ok(());
        }
        let (obstacle, is_pointed) = match self.whole(text)? {
            Some(Whole::Calls(calls)) => {
                tasks.extend(calls.into_iter().map(|call| Task::new(text, Goal::Call(call))));
                return Ok(());
            }
            Some(Whole::Obstructed { obstacle, is_pointed }) => (Some(obstacle), is_pointed),
            None => (None, false),
        };
        let goal = match self.grammar().meaning(text, self.scores(text)?, |least| self.documents_answer(text, least))? {
            Meaning::Read(intent) if is_pointed || intent == Intent::Search => self.search(text, tasks, obstacle)?,
            Meaning::Read(Intent::ListDocuments) => {
                Goal::Call(Call::ListDocuments(ListDocuments { path: files::folder(text), tag: None }))
            }
            Meaning::Read(Intent::ReadFile) => self.reading(text),
            Meaning::Read(intent) if let Some(remark) = Remark::of(intent) => Goal::Say(remark),
            meaning => {
                tasks.extend(self.grammar().tasks(meaning, text, earlier.as_deref()).into_iter().map(Task::from));
                return Ok(());
            }
        };
        tasks.push(Task::new(text, goal));
        Ok(())
    }

    fn scores(&self, text: &str) -> Result<Scores> {
        let mut scores = Scores::of(text);
        if scores.confidence() < CERTAIN
            && let Some(searcher) = self.searcher
            && let Some(embedder) = searcher.embedder(self.context)?
        {
            scores = scores.with_embedding(text, &embedder)?;
        }
        if self.memory.turns.is_empty() && files::file(text).is_none() {
            scores.weigh(Intent::ReadFile, 0.3);
        }
        Ok(scores)
    }

    pub(super) fn grammar(&self) -> Grammar<'a> {
        let Memory { thread, turns, .. } = self.memory;
        let last_question = turns.last().map(|turn| turn.question.as_str());
        Grammar { state: self.state, thread: &thread.errands, last: errands(&thread.last), last_question }
    }

    pub(super) fn last_cited(&self) -> Option<&'a Passage> {
        self.memory.turns.iter().rev().find_map(|turn| turn.answer.citations.first())
    }
}

//! Follow-ups, which depend on the last turn: "and contractors?", "more", "read on".

use super::Understanding;
use super::query::search_instead;
use super::remark::Remark;
use super::task::{Goal, Task};
use super::words;
use crate::errands::grammar::names_a_tool;
use crate::error::Result;
use crate::intent::files;
use crate::intent::wording::{bare, fragment, points_back};
use crate::table::Query;
use crate::tools::{
    AskEachDocument, Call, CompareDocuments, FileRead, FindText, OutlineDocument, QuerySql, QueryTable,
};

impl Understanding<'_> {
    /// The tasks for a sentence that changes one detail of the last request, or `None` for any other.
    pub(super) fn follow_up(&self, sentence: &str) -> Result<Option<Vec<Task>>> {
        for task in self.memory.thread.last.iter().rev() {
            if let Some(errand) = task.errand()
                && let Some(tasks) =
                    self.grammar().follow_up(&errand, sentence, || self.documents_answer(sentence, 0.0))?
            {
                return Ok(Some(tasks.into_iter().map(Task::from).collect()));
            }
            // "And in April?" asks again for each figure of "the lowest and the highest".
            let is_amended = matches!(task.goal, Goal::Call(Call::Table(_))) && fragment(sentence).is_some();
            let is_meant = |it: &&Task| std::ptr::eq(*it, task) || (is_amended && it.words == task.words);
            let goals =
                self.memory.thread.last.iter().filter(is_meant).filter_map(|it| self.following(&it.goal, sentence));
            let mut tasks: Vec<_> = goals.map(|goal| Task::new(sentence, goal)).collect();
            tasks.dedup_by(|next, _| next.goal.search().is_some());
            if !tasks.is_empty() {
                return Ok(Some(tasks));
            }
        }
        Ok(None)
    }

    fn following(&self, last: &Goal, sentence: &str) -> Option<Goal> {
        let wants_more = asks_for_more(sentence);
        match (last, last.search()) {
            (Goal::Call(call), _) if wants_more && page_at(call, 0).is_some() => {
                let next = self.memory.thread.next_offset.and_then(|offset| page_at(call, offset));
                Some(next.map_or(Goal::Say(Remark::EndOfResult), Goal::Call))
            }
            (Goal::Call(Call::Read(call @ FileRead { section: Some(_), .. })), _) if wants_more => {
                let next = self.memory.thread.reading.as_ref().and_then(|(_, next_line)| *next_line);
                let call = next.map(|line| Call::Read(FileRead { from_line: Some(line), ..call.clone() }));
                Some(call.map_or(Goal::Say(Remark::EndOfResult), Goal::Call))
            }
            (Goal::Call(Call::Read(_)), _) | (_, Some(_)) if wants_more => Some(self.read_on()),
            _ if fragment(sentence).is_some_and(names_a_tool) => None,
            (Goal::Call(Call::Table(call)), _) => self.table_follow_up(call, sentence),
            (_, search) => Some(Goal::Call(Call::Search(search_instead(&search?.query, fragment(sentence)?)))),
        }
    }

    /// A file that the sentence names, or else the one just cited.
    pub(super) fn reading(&self, text: &str) -> Goal {
        let path = match files::file(text) {
            None if asks_for_more(text) => return self.read_on(),
            None if points_back(text) || words::cited_file().is_match(text) => {
                self.last_cited().map(|it| it.path.clone())
            }
            path => path,
        };
        read(path, files::from_line(text))
    }

    fn read_on(&self) -> Goal {
        match (self.memory.thread.reading.clone(), self.last_cited()) {
            (Some((_, None)), _) => Goal::Say(Remark::EndOfDocument),
            (Some((path, next_line)), _) => read(Some(path), next_line),
            (None, cited) => read(cited.map(|it| it.path.clone()), cited.map(|it| it.text_lines[0] as usize)),
        }
    }
}

pub(super) fn read(path: Option<String>, from_line: Option<usize>) -> Goal {
    Goal::Call(Call::Read(FileRead { path, from_line, ..FileRead::default() }))
}

fn asks_for_more(sentence: &str) -> bool {
    words::more().is_match(bare(sentence))
}

/// The same call from `offset` on, if its result comes in pages.
fn page_at(call: &Call, offset: usize) -> Option<Call> {
    let mut call = call.clone();
    match &mut call {
        Call::Table(QueryTable { query: Query { offset: own, .. }, .. })
        | Call::Sql(QuerySql { offset: own, .. })
        | Call::Each(AskEachDocument { offset: own, .. })
        | Call::Find(FindText { offset: own, .. })
        | Call::Outline(OutlineDocument { offset: own, .. })
        | Call::Compare(CompareDocuments { offset: own, .. }) => *own = Some(offset),
        _ => return None,
    }
    Some(call)
}

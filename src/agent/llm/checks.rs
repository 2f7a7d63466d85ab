//! What a model's reply is checked against, and the judge's opinions of it.

use std::cell::RefCell;
use std::collections::HashMap;

use super::results::Results;
use crate::agent::{Run, SpeechAct};
use crate::claims::citations::Cited;
use crate::claims::is_english;
use crate::document::Passage;
use crate::model::Entailment;
use crate::search::{Evidence, Searcher};
use crate::text::language::is_beyond_english;
use crate::toolkit::Snapshot;
use crate::tools::Call;

/// The claims of a longer reply are checked by their figures and words alone.
const MOST_JUDGEMENTS: usize = 24;

/// All that a reply is held against.
pub struct Checks<'a> {
    pub run: &'a Run<'a>,
    pub snapshot: &'a Snapshot,
    pub results: &'a Results<'a>,
    searcher: &'a Searcher,
    /// By text and claim. A sentence is checked as it is streamed, again with each later one, and after a repair.
    judged: RefCell<HashMap<[String; 2], Entailment>>,
}

impl<'a> Checks<'a> {
    pub fn new(run: &'a Run<'a>, snapshot: &'a Snapshot, results: &'a Results<'a>, searcher: &'a Searcher) -> Self {
        Self { run, snapshot, results, searcher, judged: RefCell::default() }
    }

    /// `None` without a judge.
    pub fn entails(&self, text: &str, claim: &str) -> Option<Entailment> {
        let (key, mut judged) = ([text, claim].map(str::to_owned), self.judged.borrow_mut());
        if !judged.contains_key(&key) && judged.len() < MOST_JUDGEMENTS {
            let judge = self.run.context.check().and_then(|()| self.searcher.judge(self.run.context)).ok()??;
            judged.insert(key.clone(), judge.entails(text, claim).ok()?);
        }
        judged.get(&key).copied()
    }

    /// Whether what the reply cites answers the question. The model's own confidence has no part in it.
    pub fn finds_answer(&self, cited: &Cited, excerpt: &str) -> bool {
        let Self { run, results, .. } = *self;
        let is_cited = |passage: &Passage| cited.passages.iter().any(|it| it.id == passage.id);
        let is_clear =
            |it: &Evidence| it.quotes.iter().any(|quote| it.passages.get(quote.passage).is_some_and(is_cited));
        let is_exact = results.facts().any(|(_, output)| output.passages().iter().any(is_cited));
        // "Say that in Chinese" and "summarise it" ask for no fact.
        let restates =
            run.speech_act != SpeechAct::NoRequest && cited.passages.iter().all(|it| results.was_cited_before(it));
        let asked =
            run.wanted.iter().find_map(|it| if let Call::Search(search) = &it.call { Some(search) } else { None });
        let Some(asked) = asked.filter(|_| !is_exact && !restates) else { return true };
        if results.succeeded.iter().any(|(call, output)| run.asks_for(call) && output.evidence().is_some_and(is_clear))
        {
            return true;
        }
        let can_read = is_english(&cited.prose) && !is_beyond_english(&asked.query) && !is_beyond_english(excerpt);
        let opinion =
            can_read.then(|| self.searcher.is_answered_by(run.context, &asked.query, excerpt).ok()?).flatten();
        opinion.unwrap_or_else(|| results.searches().any(is_clear))
    }
}

//! The agent: a question goes in, tools run, and a cited answer comes out.

mod across;
mod answer;
mod builtin;
mod client_task;
mod event;
pub mod extractive;
pub mod llm;
mod memory;
mod offers;
mod planner;
mod records;
mod report;
mod rounds;
mod words;

use std::sync::Arc;
use std::time::Instant;

pub use self::answer::{Answer, Exchange, History, Intervention, Reply, Request, Status, ToolCall};
use self::builtin::{Plan, Understanding};
use self::client_task::Prompt;
pub use self::event::Event;
pub use self::memory::{Memory, Turn, shorten};
pub use self::planner::{Action, Executed, ExpectedCall, MAX_ROUNDS, Prefetch, Round, Run, SpeechAct, Step};
pub use self::records::{Conversation, RunRecord};
use self::report::Report;
use self::words::Message;
use crate::collection::Collections;
use crate::config;
use crate::context::Context;
use crate::document::Part;
use crate::errands::grammar::State;
use crate::error::{Error, ErrorKind, Result};
use crate::llm::ChatModel;
use crate::search::Searcher;
use crate::search::library::Library;
use crate::store::Store;
use crate::store::conversations::NewTurn;
use crate::store::runs::RunRow;
use crate::system::clock::Clock;
use crate::toolkit::Snapshot;
use crate::tools::Registry;

const MAX_SESSION_CHARS: usize = 128;
const TITLE_CHARS: usize = 80;

/// What an agent is made of.
pub struct Parts {
    pub settings: config::Agent,
    pub clock: Clock,
    pub store: Store,
    pub collections: Collections,
    pub searcher: Searcher,
    pub library: Library,
    pub tools: Arc<Registry>,
    /// The chat model that plans, if one is set.
    pub chat: Option<Arc<ChatModel>>,
}

#[derive(Clone)]
pub struct Agent {
    settings: config::Agent,
    clock: Clock,
    store: Store,
    collections: Collections,
    searcher: Searcher,
    library: Library,
    tools: Arc<Registry>,
    /// Plans each run if a chat model is set. The built-in planner takes over when it fails.
    planner: Option<Arc<llm::LlmPlanner>>,
}

impl Agent {
    pub fn new(Parts { settings, clock, store, collections, searcher, library, tools, chat }: Parts) -> Self {
        let planner =
            chat.map(|chat| Arc::new(llm::LlmPlanner::new(chat, tools.clone(), searcher.clone(), library.clone())));
        Self { settings, clock, store, collections, searcher, library, tools, planner }
    }

    pub fn planner_name(&self) -> String {
        self.planner.as_ref().map_or_else(|| builtin::NAME.to_owned(), |planner| planner.name())
    }

    /// Answers one question, and tells `observe` of each step.
    pub fn ask(&self, context: &Context, request: Request, observe: &mut dyn FnMut(&Event)) -> Result<Answer> {
        let question = match (&request.history, Prompt::of(request.question.trim())) {
            (History::Given(_), Prompt::Question(question)) => question,
            (History::Given(_), Prompt::ClientTask(client_task)) => {
                let mut report = Report::new(observe);
                let written = self
                    .planner
                    .as_ref()
                    .and_then(|it| it.write(context, &request.question, client_task.schema(), &mut report).ok());
                let reply = Reply::new(Status::Answered, client_task.reply(written));
                let answer = report.complete(Answer::new(reply, self.planner_name(), Vec::new()));
                observe(&Event::Answer(Box::new(answer.clone())));
                return Ok(answer);
            }
            _ => request.question.trim(),
        };
        self.check_question(question)?;
        self.library.check_criteria(context)?;
        let session = match &request.history {
            History::Session(id) => Some(checked_session(id)?),
            History::None | History::Given(_) => None,
        };
        let (at, started) = (self.clock.timestamp(), Instant::now());
        let result = self.converse(context, question, &request.history, observe);
        if self.settings.record_runs {
            let run = RunRow {
                conversation: session.map(str::to_owned),
                collection: context.collection.clone(),
                at,
                question: question.to_owned(),
                ms: milliseconds(started),
                answer: result.as_ref().ok(),
                error: result.as_ref().err().map(Error::to_string),
            };
            if let Err(error) = self.store.add_run(context, &run) {
                tracing::warn!("this run is missing from the log: {error}");
            }
        }
        let answer = result?;
        observe(&Event::Answer(Box::new(answer.clone())));
        Ok(answer)
    }

    /// The calls that the built-in planner would make for a lone sentence. None of them runs.
    pub fn route(&self, context: &Context, sentence: &str) -> Result<Vec<ExpectedCall>> {
        self.check_question(sentence.trim())?;
        let (plan, _, state) = self.understand(context, sentence.trim(), &Memory::default(), Some(&self.searcher))?;
        Ok(plan.wanted(&state))
    }

    fn check_question(&self, question: &str) -> Result<()> {
        let limit = self.settings.max_question_chars;
        if question.is_empty() {
            Err(Error::invalid("the question is empty; ask something, such as \"How much leave carries over?\""))
        } else if question.chars().nth(limit).is_some() {
            Err(Error::new(ErrorKind::TooLarge, format!("the question is longer than {limit} characters; shorten it")))
        } else {
            Ok(())
        }
    }

    /// One turn: recall, read, run, and remember.
    fn converse(
        &self,
        context: &Context,
        question: &str,
        history: &History,
        observe: &mut dyn FnMut(&Event),
    ) -> Result<Answer> {
        let (mut memory, session) = match history {
            History::None => (Memory::default(), None),
            History::Session(id) => (self.memory(context, id)?, Some(id.as_str())),
            History::Given(exchanges) => (self.replay(context, exchanges)?, None),
        };
        self.claim_offer(context, session, &mut memory)?;
        let context = &self.with_best_collection_first(context, question, &memory)?;
        let (plan, snapshot, state) = self.understand(context, question, &memory, Some(&self.searcher))?;
        let mut run = Run {
            context,
            question,
            language: snapshot.language,
            memory: &memory,
            wanted: plan.wanted(&state),
            speech_act: plan.speech_act,
            snapshot,
            state,
            wants_sentences: matches!(history, History::Given(_)),
            rounds: Vec::new(),
            prefetch: Prefetch::Pending,
            table: Default::default(),
        };
        let mut report = Report::new(observe);
        let mut ended = self.run_rounds(&plan, &mut run, &mut report)?;
        ended.turn.answer.session = session.map(str::to_owned);
        self.name_collections(context, &mut ended.turn.answer)?;
        if plan.forgets_everything() {
            self.store.withdraw_offers(&context.owner)?;
            self.store.forget_last_change(&context.owner)?;
        }
        let Some(session) = session else {
            if matches!(history, History::Given(_)) {
                self.record_offer(context, &ended.turn, ended.waiting.as_ref())?;
            } else if ended.waiting.is_some_and(|waiting| waiting.is_offer) {
                let notice = run.language.say(Message::OfferNeedsSession);
                ended.turn.answer.parts.extend(Part::from_markdown(&notice));
                ended.turn.answer.answer += &notice;
            }
            return Ok(report.complete(ended.turn.answer));
        };
        if plan.erases_conversation() {
            self.store.delete_conversation(&context.owner, session)?;
            return Ok(report.complete(ended.turn.answer));
        }

        let leaving = memory.leaving(&ended.turn, self.settings.max_messages);
        let summary = match &self.planner {
            Some(planner) if !leaving.is_empty() && !ended.fell_back => planner
                .summarise(&run, leaving, &mut report)
                .inspect_err(|error| tracing::warn!("kb wrote the summary itself: {error}"))
                .ok()
                .flatten(),
            _ => None,
        };
        let leaving = leaving.len();
        let answer = report.complete(ended.turn.answer);
        let turn = Turn { answer: answer.clone(), ..ended.turn };
        let (calls, state) = (run.calls().cloned().collect::<Vec<_>>(), run.state);
        memory.thread.advance(plan, ended.waiting.clone(), &answer, &calls, &state);
        memory.fold(leaving, summary);
        let new = NewTurn {
            conversation: session,
            title: &shorten(question, TITLE_CHARS),
            at: self.clock.timestamp(),
            turn: &turn,
            state: &memory,
            kept: memory.turns.len() as u32 + 1,
        };
        self.store.add_turn(context, &new)?;
        self.record_offer(context, &turn, ended.waiting.as_ref())?;
        Ok(answer)
    }

    /// Rebuilds memory from a caller's own history by reading its questions again. No tool runs, and no offer
    /// comes of it.
    fn replay(&self, context: &Context, exchanges: &[Exchange]) -> Result<Memory> {
        let mut memory = Memory::default();
        let kept = memory::WHOLE_TURNS.min(self.settings.max_messages / 2);
        for exchange in &exchanges[exchanges.len().saturating_sub(kept)..] {
            let words = match Prompt::of(exchange.question.trim()) {
                Prompt::Question(words) => words,
                Prompt::ClientTask(_) => exchange.question.trim(),
            };
            let question: String = words.chars().take(self.settings.max_question_chars).collect();
            let (plan, _, state) = self.understand(context, &question, &memory, None)?;
            let asked = exchange.answer.contains(['?', '？']);
            let waiting = plan.unfinished(&state).filter(|waiting| asked && !waiting.rests_on_offer());
            let status = if waiting.is_some() { Status::NeedsInput } else { Status::Answered };
            let answer = Answer::new(Reply::new(status, &exchange.answer), self.planner_name(), Vec::new());
            memory.thread.advance(plan, waiting, &answer, &[], &state);
            memory.turns.push(Turn { question, answer, reasoning: None });
        }
        Ok(memory)
    }

    /// What the built-in planner makes of `question`, and what it read the question against.
    fn understand(
        &self,
        context: &Context,
        question: &str,
        memory: &Memory,
        searcher: Option<&Searcher>,
    ) -> Result<(Plan, Snapshot, State)> {
        let snapshot = Snapshot {
            language: memory.language_for(question),
            planner: self.planner_name(),
            history_messages: memory.messages(),
            history_limit: self.settings.max_messages,
            ..self.tools.snapshot(question, context)?
        };
        let state = State::load(self.tools.errands(), context, &snapshot)?;
        let understanding =
            Understanding { context, searcher, library: &self.library, memory, snapshot: &snapshot, state: &state };
        Ok((understanding.read(question)?, snapshot, state))
    }
}

fn checked_session(id: &str) -> Result<&str> {
    if id.trim().is_empty() || id.chars().nth(MAX_SESSION_CHARS).is_some() || id.contains(char::is_control) {
        return Err(Error::invalid(format!(
            "a session is named by 1 to {MAX_SESSION_CHARS} printable characters, such as trip-plans"
        )));
    }
    Ok(id)
}

fn milliseconds(since: Instant) -> u32 {
    since.elapsed().as_millis().try_into().unwrap_or(u32::MAX)
}

//! `kb chat`: a conversation in the terminal.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rustyline::error::ReadlineError;
use rustyline::{DefaultEditor, ExternalPrinter};
use tokio_util::sync::CancellationToken;

use super::dialogue;
use super::shell::{self, Outcome, Shell};
use super::terminal;
use crate::agent::{Event, Request, shorten};
use crate::app::App;
use crate::context::Context;
use crate::document::Passage;
use crate::document::filter::Filter;
use crate::error::{Error, ErrorKind, Result};
use crate::system::net;

const COMMANDS: &str = "\
/open [N]     show citation N of the last cited answer, inside its document
/trace        show or hide the steps
/new          start a new conversation
/sessions     list conversations
/resume ID    continue one of them
/forget       erase this conversation
/quit         leave; so does Ctrl-D. Ctrl-C stops an answer.";

const REMINDER_POLL: Duration = Duration::from_secs(1);
/// Lines of the document shown on each side of an opened citation.
const SURROUNDING_LINES: u32 = 3;
/// Conversations that are listed, and whose questions the up arrow recalls.
const RECENT_CONVERSATIONS: usize = 20;

#[derive(clap::Args)]
#[command(after_help = format!("Commands inside a chat:\n{COMMANDS}\n\nExamples:\n  kb chat --docs ./notes\n  kb chat --resume"))]
pub struct Args {
    /// Ingest this file or folder first, and answer from it
    #[arg(long, value_name = "PATH")]
    docs: Option<PathBuf>,
    /// Continue the conversation with this name, or start it
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Continue the collection's latest conversation
    #[arg(long, conflicts_with = "session")]
    resume: bool,
    /// Show each step on stderr, with its arguments, result and time
    #[arg(long)]
    trace: bool,
    #[command(flatten)]
    filter: Filter,
}

struct Chat<'a> {
    shell: &'a Shell,
    app: App,
    context: Context,
    session: String,
    trace: bool,
    /// The citations of the last answer that had any.
    citations: Vec<Passage>,
    /// Stops the answer in progress.
    answering: Arc<Mutex<CancellationToken>>,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let app = shell.lasting_app()?;
    let context = shell.open_for_docs(args.docs.as_ref())?.context.narrowed(&args.filter)?;
    let mut editor = DefaultEditor::new().map_err(terminal_error)?;
    let mut chat = Chat {
        shell,
        app,
        context,
        session: new_session(),
        trace: args.trace,
        citations: Vec::new(),
        answering: Arc::default(),
    };
    let interactive = std::io::stdin().is_terminal();
    if interactive {
        terminal::print_stderr(format!(
            "Collection {}. Ask in English or Chinese; /help lists the commands.",
            chat.context.collection
        ));
        chat.recall_questions(&mut editor)?;
        chat.stop_answers_on_ctrl_c()?;
    }
    match if args.resume { chat.latest_session()? } else { args.session } {
        Some(session) => chat.resume(session)?,
        None if args.resume => terminal::print_stderr("There is no conversation to resume, so this is a new one."),
        None => {}
    }
    dialogue::deliver_reminders(&chat.app, &chat.context, &mut terminal::print_stderr)?;
    let printer = editor.create_external_printer().ok();
    let (app, context) = (chat.app.clone(), chat.context.clone());
    std::thread::scope(|scope| {
        let (_running, stopped) = std::sync::mpsc::channel::<()>();
        scope.spawn(move || watch_reminders(&app, &context, printer, &stopped));
        chat.converse(&mut editor, if interactive { "> " } else { "" })
    })?;
    if interactive && chat.app.agent.conversation(&chat.context, &chat.session)?.is_some() {
        terminal::print_stderr(format!("To continue, add --resume or --session {}", chat.session));
    }
    Ok(Outcome::Success)
}

/// Delivers reminders above the line being typed, until `stopped` loses its sender.
fn watch_reminders(
    app: &App,
    context: &Context,
    mut printer: Option<impl ExternalPrinter>,
    stopped: &std::sync::mpsc::Receiver<()>,
) {
    let mut announce = |text: String| {
        if printer.as_mut().is_none_or(|printer| printer.print(format!("\x07{}\n", terminal::sanitize(&text))).is_err())
        {
            terminal::print_stderr(text);
        }
    };
    while stopped.recv_timeout(REMINDER_POLL) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
        if let Err(error) = dialogue::deliver_reminders(app, context, &mut announce) {
            tracing::warn!("cannot check for due reminders: {error}");
        }
    }
}

impl Chat<'_> {
    fn converse(&mut self, editor: &mut DefaultEditor, prompt: &str) -> Result<()> {
        loop {
            let line = match editor.readline(prompt) {
                Ok(line) => line,
                Err(ReadlineError::Interrupted) => {
                    terminal::print_stderr("(/quit or Ctrl-D leaves)");
                    continue;
                }
                Err(ReadlineError::Eof) => return Ok(()),
                Err(error) => return Err(terminal_error(error)),
            };
            let line = line.trim();
            editor.add_history_entry(line).map_err(terminal_error)?;
            let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
            let result = match first.strip_prefix('/').filter(|name| name.chars().all(|c| c.is_ascii_alphabetic())) {
                _ if line.is_empty() => Ok(()),
                _ if matches!(line, "/quit" | "/exit" | "quit" | "exit" | "退出") => return Ok(()),
                Some(name) => self.command(name, rest.trim()),
                None => self.ask(line),
            };
            match result {
                Err(error) if error.kind == ErrorKind::Cancelled => terminal::print_stderr("Stopped."),
                Err(error) => terminal::print_stderr(format!("kb: {error}")),
                Ok(()) => {}
            }
            self.shell.resume_erasing();
        }
    }

    fn ask(&mut self, question: &str) -> Result<()> {
        let context = Context { cancellation: CancellationToken::new(), ..self.context.clone() };
        *self.answering.lock() = context.cancellation.clone();
        // A chat model's text is unchecked until it ends, so only its progress is shown.
        let spinner = if self.trace { indicatif::ProgressBar::hidden() } else { indicatif::ProgressBar::new_spinner() };
        let answer =
            self.app.agent.ask(
                &context,
                Request::new(question, Some(self.session.clone())),
                &mut |event| match event {
                    _ if self.trace => dialogue::trace(event),
                    Event::Draft { .. } => spinner.tick(),
                    _ => {}
                },
            );
        spinner.finish_and_clear();
        let answer = answer?;
        if self.shell.json {
            shell::print_json(&answer)?;
        } else {
            shell::print(dialogue::answer_text(&answer))?;
            shell::print("")?;
        }
        if !answer.citations.is_empty() {
            self.citations = answer.citations;
        }
        Ok(())
    }

    fn command(&mut self, name: &str, argument: &str) -> Result<()> {
        let said = match name {
            "help" => COMMANDS.to_owned(),
            "open" => return shell::print(self.opened(argument)?),
            "trace" => {
                self.trace = !self.trace;
                format!("Steps are {}.", if self.trace { "shown" } else { "hidden" })
            }
            "new" => {
                (self.session, self.citations) = (new_session(), Vec::new());
                "This is a new conversation.".to_owned()
            }
            "sessions" => {
                let conversations = self.app.agent.conversations(&self.context, RECENT_CONVERSATIONS)?;
                let lines: Vec<_> = conversations
                    .iter()
                    .map(|each| format!("{}  {:>3} turns  {}", each.id, each.turns, each.title))
                    .collect();
                if lines.is_empty() { "There are no conversations yet.".to_owned() } else { lines.join("\n") }
            }
            "resume" if self.app.agent.conversation(&self.context, argument)?.is_some() => {
                return self.resume(argument.to_owned());
            }
            "resume" => {
                return Err(Error::not_found(format!("there is no conversation {argument:?}; /sessions lists them")));
            }
            "forget" => {
                self.app.agent.forget_conversation(&self.context, &self.session)?;
                self.citations.clear();
                "This conversation is erased.".to_owned()
            }
            _ => return Err(Error::invalid(format!("/{name} is not a command; /help lists them"))),
        };
        terminal::print_stderr(said);
        Ok(())
    }

    /// A citation's lines, marked, with the lines around them.
    fn opened(&self, number: &str) -> Result<String> {
        let index = if number.is_empty() {
            Some(0)
        } else {
            number.trim_matches(['[', ']']).parse::<usize>().ok().and_then(|number| number.checked_sub(1))
        };
        let passage = index.and_then(|index| self.citations.get(index)).ok_or_else(|| match self.citations.len() {
            0 => Error::not_found("no answer has cited anything yet"),
            count => Error::invalid(format!("/open takes a number from 1 to {count}")),
        })?;
        let [first, last] = passage.text_lines;
        let cited_line = passage.text.lines().last().unwrap_or_default().trim();
        let still_there = |text: &str| {
            text.lines().nth(last.saturating_sub(1) as usize).is_some_and(|line| line.contains(cited_line))
        };
        let Some(document) = self
            .app
            .collections
            .document(&self.context, &passage.document)
            .ok()
            .filter(|document| still_there(&document.content.text))
        else {
            return Ok(format!("{}, as it was when cited\n{}", passage.source(), passage.text));
        };
        let lines = (1..).zip(document.content.text.lines());
        let shown = lines.filter(|(number, _)| {
            (first.saturating_sub(SURROUNDING_LINES)..=last + SURROUNDING_LINES).contains(number)
        });
        let marked: Vec<_> = shown
            .map(|(number, line)| format!("{} {line}", if (first..=last).contains(&number) { '▌' } else { ' ' }))
            .collect();
        Ok(format!("{}{}\n{}", document.origin.display(), passage.location, marked.join("\n")))
    }

    fn latest_session(&self) -> Result<Option<String>> {
        let conversations = self.app.agent.conversations(&self.context, usize::MAX)?;
        Ok(conversations.into_iter().find(|each| each.collection == self.context.collection).map(|each| each.id))
    }

    /// Switches to a conversation, and shows where it stopped.
    fn resume(&mut self, session: String) -> Result<()> {
        let turns = self
            .app
            .agent
            .conversation(&self.context, &session)?
            .map(|conversation| conversation.turns)
            .unwrap_or_default();
        if let Some(last) = turns.last() {
            let (question, answer) = (shorten(&last.question, 200), dialogue::answer_text(&last.answer));
            terminal::print_stderr(format!("Resuming {session} after turn {}:\n> {question}\n{answer}\n", turns.len()));
        }
        self.citations = turns
            .into_iter()
            .rev()
            .map(|turn| turn.answer.citations)
            .find(|citations| !citations.is_empty())
            .unwrap_or_default();
        self.session = session;
        Ok(())
    }

    /// The editor's history comes from the stored conversations, so forgetting one leaves no copy.
    fn recall_questions(&self, editor: &mut DefaultEditor) -> Result<()> {
        for each in self.app.agent.conversations(&self.context, RECENT_CONVERSATIONS)?.iter().rev() {
            for turn in self
                .app
                .agent
                .conversation(&self.context, &each.id)?
                .into_iter()
                .flat_map(|conversation| conversation.turns)
            {
                editor.add_history_entry(terminal::sanitize(&turn.question)).map_err(terminal_error)?;
            }
        }
        Ok(())
    }

    /// A second Ctrl-C during the same answer exits at once.
    fn stop_answers_on_ctrl_c(&self) -> Result<()> {
        let answering = self.answering.clone();
        net::runtime()?.spawn(async move {
            while tokio::signal::ctrl_c().await.is_ok() {
                let token = answering.lock().clone();
                if token.is_cancelled() {
                    std::process::exit(130);
                }
                token.cancel();
            }
        });
        Ok(())
    }
}

fn new_session() -> String {
    uuid::Uuid::new_v4().simple().to_string()[..8].to_owned()
}

fn terminal_error(error: ReadlineError) -> Error {
    Error::internal(format!("cannot read from the terminal: {error}"))
}

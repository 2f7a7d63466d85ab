//! The terminal: parses the command line, runs one command and picks the exit code.

mod access;
mod ask;
mod chat;
mod check;
mod collections;
mod completions;
mod config;
mod dialogue;
mod doctor;
mod eval;
mod find;
mod global;
mod grid;
mod ingest;
mod list;
mod log;
mod logging;
mod mcp;
mod models;
mod progress;
mod reindex;
mod reminders;
mod remove;
mod search;
mod serve;
mod setup;
mod shell;
mod sql;
mod status;
mod take_over;
mod terminal;
mod token;
mod user;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::global::Global;
use self::shell::{Outcome, Shell};
use crate::api::{self, Tool};
use crate::config::LogLevel;
use crate::error::{ErrorKind, Result};
use crate::system::clock::Clock;

const EXAMPLES: &str = "\
Examples:
  kb ingest ./docs                       read a folder
  kb ask \"How much leave carries over?\"  get a cited answer
  kb ask --docs ./notes \"Who owns DNS?\"  both at once, in a collection of its own
  kb serve                               the web page and the API";

/// Ask questions of your own documents, and get answers with citations.
#[derive(Parser)]
#[command(name = "kb", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Subcommand)]
enum Command {
    /// Read files, folders or sites into the collection, or update those that it has
    Ingest(ingest::Args),
    /// Answer a question, with citations
    Ask(ask::Args),
    /// Ask questions in an interactive conversation
    Chat(chat::Args),
    /// Show the passages that match a query
    Search(search::Args),
    /// List every occurrence of a text or a regular expression
    Find(find::Args),
    /// Query the tables in the documents with SQL, or describe them
    Sql(sql::Args),
    /// Ask every document the same questions, and get a table of cited answers
    Grid(grid::Args),
    /// Serve the web page, the HTTP API and MCP
    Serve(serve::Args),
    /// Serve MCP on stdin and stdout
    Mcp(mcp::Args),
    /// Show what the collection holds
    Status(status::Args),
    /// List the collections
    Collections(collections::Args),
    /// List the documents, and the files that could not be read
    List(list::Args),
    /// Erase a file or folder from the collection and from past replies; your own files stay
    Remove(remove::Args),
    /// Rebuild the index, or switch to another embedding model
    Reindex(reindex::Args),
    /// Become the writer of a collection on a Qdrant server, when its old writer is lost
    TakeOver(take_over::Args),
    /// List or cancel reminders
    Reminders(reminders::Args),
    /// Show past runs
    Log(log::Args),
    /// Measure the quality of answers, search or the choice of tool
    Eval(eval::Args),
    /// Find a chat model, try it, and save the settings
    Setup(setup::Args),
    /// Check the installation and settings, and say how to fix each problem
    Doctor(doctor::Args),
    /// Check .agent files without serving them
    Check(check::Args),
    /// Show or change settings
    Config(config::Args),
    /// Download the models ahead of time
    Models(models::Args),
    /// Restrict files, folders and sites to some groups
    Access(access::Args),
    /// Manage the server's access tokens
    Token(token::Args),
    /// List the users, or erase what kb keeps for one
    User(user::Args),
    /// Print completions for a shell
    Completions(completions::Args),
}

/// Runs the whole `kb` command on this process's arguments, with your tools beside kb's own.
///
/// Make it all of your `main`, and return its exit code. `yourprogram serve` and `yourprogram mcp` then offer the tools
/// to the chat model, to `.agent` scripts, to MCP clients and over HTTP. It calls [`init`](api::init) itself, handles
/// Ctrl-C, sets up logging, and expects the process to end when it returns.
pub fn run_command(tools: Vec<Tool>) -> ExitCode {
    api::init();
    match run(Cli::parse(), tools) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Failure) => ExitCode::FAILURE,
        Err(error) => {
            terminal::print_stderr(format!("kb: {error}"));
            ExitCode::from(if error.kind == ErrorKind::Invalid { 2 } else { 1 })
        }
    }
}

fn run(Cli { command, global }: Cli, tools: Vec<Tool>) -> Result<Outcome> {
    let default_level = if matches!(command, Command::Serve(_)) { LogLevel::Info } else { LogLevel::Warn };
    let finishes_erasing = matches!(command, Command::Serve(_));
    let shell = || -> Result<Shell> {
        let mut options = global.options()?;
        options.downloads = progress::downloads();
        let layers = options.layers()?;
        let settings = layers.settings()?;
        logging::start(&settings.log, default_level);
        Ok(Shell {
            options,
            tools,
            settings,
            layers,
            clock: Clock::from_environment()?,
            json: global.json,
            config_file: global.config.clone(),
            finishes_erasing,
            opened: Default::default(),
        })
    };
    match command {
        Command::Ingest(args) => ingest::run(args, &shell()?),
        Command::Ask(args) => ask::run(args, &shell()?),
        Command::Chat(args) => chat::run(args, &shell()?),
        Command::Search(args) => search::run(args, &shell()?),
        Command::Find(args) => find::run(args, &shell()?),
        Command::Sql(args) => sql::run(args, &shell()?),
        Command::Grid(args) => grid::run(args, &shell()?),
        Command::Serve(args) => serve::run(args, &shell()?),
        Command::Mcp(args) => mcp::run(args, &shell()?),
        Command::Status(args) => status::run(args, &shell()?),
        Command::Collections(args) => collections::run(args, &shell()?),
        Command::List(args) => list::run(args, &shell()?),
        Command::Remove(args) => remove::run(args, &shell()?),
        Command::Reindex(args) => reindex::run(args, &shell()?),
        Command::TakeOver(args) => take_over::run(args, &shell()?),
        Command::Reminders(args) => reminders::run(args, &shell()?),
        Command::Log(args) => log::run(args, &shell()?),
        Command::Eval(args) => eval::run(args, &shell()?),
        Command::Setup(args) => setup::run(args, &shell()?),
        Command::Doctor(args) => doctor::run(args, &shell()?),
        Command::Check(args) => check::run(args, &shell()?),
        Command::Models(args) => models::run(args, &shell()?),
        Command::Access(args) => access::run(args, &shell()?),
        Command::Token(args) => token::run(args, &shell()?),
        Command::User(args) => user::run(args, &shell()?),
        // These two must work while the settings are wrong.
        Command::Config(args) => config::run(args, &global),
        Command::Completions(args) => completions::run(args),
    }
}

//! `kb doctor`: checks the set-up, and names the fix for each fault. It downloads nothing, and
//! calls no server but those in the settings.

use serde::Serialize;
use serde_json::json;

use super::progress;
use super::shell::{Outcome, Shell};
use crate::app::App;
use crate::config::{self, Settings};
use crate::context::Context;
use crate::document::ModelRecord;
use crate::error::{Error, Result};
use crate::llm::{ChatModel, ChatServer, Request, Tool};
use crate::model::ModelName;
use crate::server;

/// A hosted service offers hundreds; `--json` has them all.
const MAX_MODELS_SHOWN: usize = 20;
/// The tools, three passages and a reply need about this many tokens.
const COMFORTABLE_WINDOW: usize = 4096;
const TRIAL_TOKENS: usize = 16;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb doctor
  kb doctor --llm ollama:qwen3        try a chat model before setting it
  KB_LLM__PROVIDER=ollama kb doctor   list the models that Ollama offers")]
pub struct Args {}

#[derive(Default, Serialize)]
struct Report {
    checks: Vec<Check>,
    /// The models that the chat server offers.
    chat_models: Vec<String>,
}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    status: Health,
    /// What the check found, and what to do if there is a problem.
    detail: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Health {
    Ok,
    Warning,
    Failed,
}

type Finding = Result<(Health, String)>;

pub fn run(_: Args, shell: &Shell) -> Result<Outcome> {
    let context = shell.context();
    let mut report = Report::default();
    // The chat settings are left out, so that a mistake in them does not stop the other checks.
    let settings = Settings { llm: config::Llm::default(), ..shell.settings.clone() };
    match App::open(settings, shell.clock.clone(), progress::downloads()) {
        Ok(app) => {
            report.add("data", data_folder(&app));
            report.add("embedding", embedding_model(&app, &context));
            report.add("reranker", reranker(&app, &context));
            if app.settings.search.judge {
                let judge = app.settings.search.judge_model;
                let load = || app.models.judge(&context, judge)?.entails("a", "a").map(drop);
                report.add("judge", model(&app, &ModelName::judge(judge), load));
            }
            report.add("index", index(&app, &context));
            check_sign_in(&mut report, &app, &context);
        }
        Err(error) => report.add("data", Err(with_fix(error, "--data-dir names another folder"))),
    }
    check_chat(&mut report, &shell.settings.llm, &context);
    shell.report(&report, Report::to_text)?;
    Ok(Outcome::success_if(report.checks.iter().all(|check| check.status != Health::Failed)))
}

impl Report {
    fn add(&mut self, name: &'static str, finding: Finding) {
        let (status, detail) = finding.unwrap_or_else(|error| (Health::Failed, error.message));
        self.checks.push(Check { name, status, detail });
    }

    fn to_text(&self) -> String {
        let line = |check: &Check| {
            let status = match check.status {
                Health::Ok => "ok",
                Health::Warning => "warning",
                Health::Failed => "FAILED",
            };
            format!("{status:<8} {:<12} {}\n", check.name, check.detail)
        };
        self.checks.iter().map(line).collect()
    }
}

/// Adds a remedy to an error that names none; kb's errors put theirs after a semicolon.
fn with_fix(error: Error, fix: &str) -> Error {
    if error.message.contains("; ") { error } else { Error::new(error.kind, format!("{error}; {fix}")) }
}

fn data_folder(app: &App) -> Finding {
    let folder = &app.settings.data_dir;
    tempfile::tempfile_in(folder).map_err(|error| Error::io("write to", folder, error))?;
    match app.store.damage()? {
        None => Ok((Health::Ok, format!("{} is writable, and its database is sound", folder.display()))),
        Some(damage) => Ok((
            Health::Failed,
            format!(
                "the database is damaged ({damage}); restore {} from a backup, or move it away and ingest again",
                folder.display()
            ),
        )),
    }
}

fn embedding_model(app: &App, context: &Context) -> Finding {
    let (held, setting) = (app.collections.model(context).ok().flatten(), &app.settings.embedding.model);
    if let Some(mismatch) = held.as_ref().and_then(|held| app.models.mismatch(held, setting)) {
        return Ok((Health::Warning, mismatch));
    }
    let name = held.as_ref().map(|held| ModelName::recorded(&held.name));
    let name = name.or_else(|| app.models.named(setting)).unwrap_or_else(ModelName::english);
    let load = || {
        let recorded = held.as_ref().map(|held| app.models.recorded_embedder(context, held));
        let embedder = recorded.unwrap_or_else(|| app.models.embedder(context, &name))?;
        embedder.embed_query("test").map(|_| embedder.record().clone())
    };
    let Some(server) = app.models.server() else { return model(app, &name, || load().map(drop)) };
    let ModelRecord { name, dimension, multilingual, .. } = load()?;
    let reads = if multilingual { "many languages" } else { "English" };
    let embeds = format!("{name} at {} reads {reads}, and gives {dimension} dimensions", server.origin());
    Ok(match server.is_remote() {
        true => (
            Health::Warning,
            format!("{embeds}; passages leave this machine, so use a local model for private documents"),
        ),
        false => (Health::Ok, embeds),
    })
}

fn reranker(app: &App, context: &Context) -> Finding {
    let multilingual = app.collections.model(context).ok().flatten().is_some_and(|model| model.multilingual);
    model(app, &ModelName::reranker(multilingual), || {
        app.models.reranker(context, multilingual)?.score("a", "b").map(drop)
    })
}

fn model(app: &App, name: &ModelName, load: impl FnOnce() -> Result<()>) -> Finding {
    let models = app.models.describe();
    let folder = models.folder.display();
    if !app.models.is_cached(name) {
        return Ok((
            Health::Warning,
            format!("{name} is not in {folder} yet; it downloads on first use, or run `kb models fetch`"),
        ));
    }
    load().map_err(|error| with_fix(error, &format!("delete the model from {folder}, then run `kb models fetch`")))?;
    Ok((Health::Ok, format!("{name} loads on {}", models.engine)))
}

fn index(app: &App, context: &Context) -> Finding {
    app.collections.check_index(context).map_err(|error| with_fix(error, "run `kb reindex`"))?;
    let status = app.collections.status(context)?;
    let holds = format!(
        "collection {} holds {} passages of {} documents ({})",
        status.collection, status.passages, status.documents, status.index
    );
    Ok(match (status.documents, status.waiting_for_vectors) {
        (0, _) => (Health::Warning, format!("collection {} is empty; run `kb ingest FOLDER`", status.collection)),
        (_, 0) => (Health::Ok, holds),
        (_, waiting) => (Health::Warning, format!("{holds}, and {waiting} have no vector yet; run `kb ingest`")),
    })
}

fn check_sign_in(report: &mut Report, app: &App, context: &Context) {
    match server::check_sign_in(&app.settings.auth, context) {
        Ok(ways) if ways.is_empty() => {}
        Ok(ways) => {
            report.add("sign_in", Ok((Health::Ok, format!("people sign in through {}", ways.join(", or through ")))));
            report.add("groups", groups(app));
        }
        Err(error) => report.add("sign_in", Err(error)),
    }
}

/// Only a real sign-in shows whether groups arrive.
fn groups(app: &App) -> Finding {
    let (accounts, admins) = (app.store.accounts()?, &app.settings.auth.admin_groups);
    let faults: Vec<_> =
        accounts.iter().filter_map(|it| Some((it.signed_in_at, &it.name, it.groups_fault.as_ref()?))).collect();
    let known = app.store.known_groups()?.join(", ");
    let warning = match faults.iter().max() {
        Some((_, name, fault)) => {
            format!("none came for {} of {} users, the latest being {name}: {fault}", faults.len(), accounts.len())
        }
        None if accounts.is_empty() => "nobody has signed in yet; sign in once, and run this again".to_owned(),
        None if !accounts.iter().any(|it| it.groups.iter().any(|group| admins.contains(group))) => {
            format!("no user is an administrator; set auth.admin_groups to some of those that have come: {known}")
        }
        None => return Ok((Health::Ok, format!("these have come: {known}"))),
    };
    Ok((Health::Warning, warning))
}

fn check_chat(report: &mut Report, settings: &config::Llm, context: &Context) {
    let server = match ChatServer::named_in(settings) {
        Ok(Some(server)) => server,
        Ok(None) => {
            return report.add(
                "chat_server",
                Ok((Health::Ok, "none is set, so the built-in planner answers; `kb setup` adds one".to_owned())),
            );
        }
        Err(error) => return report.add("chat_server", Err(error)),
    };
    match server.models(context) {
        Ok(models) => {
            let models: Vec<_> = models.into_iter().map(|model| model.name).collect();
            report.add("chat_server", Ok((Health::Ok, format!("{} offers {}", server.origin(), offered(&models)))));
            report.chat_models = models;
            report.add("chat_model", chat_model(settings, context));
        }
        // Some gateways cannot list their models but can still chat.
        Err(error) => match chat_model(settings, context) {
            Ok(finding) => report.add("chat_model", Ok(finding)),
            Err(_) => report.add("chat_server", Err(error)),
        },
    }
}

fn offered(models: &[String]) -> String {
    match models.len() {
        0 => "no models".to_owned(),
        1..=MAX_MODELS_SHOWN => models.join(", "),
        count => format!("{} and {} more", models[..MAX_MODELS_SHOWN].join(", "), count - MAX_MODELS_SHOWN),
    }
}

/// Has the model write a few tokens, with a tool on offer to learn whether it takes any.
fn chat_model(settings: &config::Llm, context: &Context) -> Finding {
    let brief = config::Llm { max_tokens: TRIAL_TOKENS, ..settings.clone() };
    let Some(model) = settings.model.as_ref().and_then(|_| ChatModel::connect(&brief).transpose()).transpose()? else {
        return Ok((Health::Failed, "none is chosen; run `kb config set llm.model NAME`".to_owned()));
    };
    let parameters = json!({"type": "object", "properties": {}});
    let request = Request {
        instructions: "This is a connection test.".to_owned(),
        tools: vec![Tool { name: "ping".to_owned(), description: "Does nothing.".to_owned(), parameters }],
        question: "Say OK.".to_owned(),
        ..Request::default()
    };
    model.complete(context, &request, &mut |_| {})?;
    let tools = if model.has_native_tools() { "native tool calls" } else { "tool calls as text" };
    let replies = format!("{} replies, with {tools} and a window of {} tokens", model.name(), model.window());
    Ok(match model.remote_host() {
        Some(host) => (
            Health::Warning,
            format!("{replies}; passages leave this machine for {host}, so use a local model for private documents"),
        ),
        None if model.window() < COMFORTABLE_WINDOW => (
            Health::Warning,
            format!(
                "{replies}; passages will be cut, so give it {COMFORTABLE_WINDOW} or more, on the server and in llm.context_window"
            ),
        ),
        None => (Health::Ok, replies),
    })
}

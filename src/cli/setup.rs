//! `kb setup`: from no chat model to a written, cited answer.

use std::io::{BufRead, IsTerminal, Write};

use serde::Serialize;
use url::Url;

use super::shell::{self, Outcome, Shell};
use super::{dialogue, progress, terminal};
use crate::agent::{Answer, Intervention, Request, Status};
use crate::app::App;
use crate::config::layers::{Origin, file};
use crate::config::{self, Secret, Settings};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ingest;
use crate::llm::discovery::{self, Found};

const SAMPLE: &str =
    "# Leave\n\nEmployees get 25 days of paid leave a year. Up to five unused days carry over into the next year.\n";
const QUESTION: &str = "How many days of paid leave do employees get?";
const MAX_MODELS_SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb setup                                 find Ollama, llama.cpp or LM Studio on this machine
  kb setup --yes --model qwen3:4b          the same with no questions, and download that model
  kb setup --url https://api.example.com/v1 --model NAME --api-key - < key.txt")]
pub struct Args {
    /// Use the chat server at this URL instead of looking for one
    #[arg(long)]
    url: Option<String>,
    /// The model's name on the server
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// The API key for --url; - reads it from stdin
    #[arg(long, value_name = "KEY", requires = "url")]
    api_key: Option<String>,
    /// Look for a server on these ports of this machine instead of the usual ones
    #[arg(long, value_name = "PORT,...", value_delimiter = ',', conflicts_with = "url")]
    ports: Vec<u16>,
    /// Accept every suggestion without asking, and download the model if the server lacks it
    #[arg(long, short)]
    yes: bool,
}

#[derive(Serialize)]
struct Report {
    provider: &'static str,
    url: String,
    model: String,
    /// Whether the model was downloaded.
    pulled: bool,
    question: &'static str,
    answer: Answer,
    /// The config file.
    path: std::path::PathBuf,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let context = shell.context();
    let (found, is_new_key) = args.server(shell, &context)?;
    terminal::print_stderr(format!("Using {} at {}.", found.kind, found.url));
    let model = args.model(&found, shell)?;
    let pulled = found.lacks(&model);
    if pulled {
        if !args
            .ask(&format!("Download {model} with Ollama? (yes or no)"), "yes")?
            .is_some_and(|it| it.starts_with(['y', 'Y']))
        {
            return Err(Error::invalid(format!(
                "nothing was saved, as the server lacks {model}; add --yes to download it"
            )));
        }
        terminal::print_stderr(format!("Downloading {model}"));
        let mut bar = progress::Pull::default();
        found.server.pull(&context, &model, &mut |pulled| bar.show(pulled))?;
    }
    terminal::print_stderr(format!("Trying {model} on a sample document."));
    let answer = trial(config::Llm { model: Some(model.clone()), ..found.settings.clone() }, shell, &context)?;

    // A key that was saved for another server must not be sent to this one.
    let key = found.settings.api_key.as_ref().map_or("", Secret::expose);
    let key = (is_new_key || key.is_empty()).then_some(("llm.api_key", key));
    let (path, url) = (file::path(shell.config_file.as_deref()), found.url.clone());
    for (name, value) in
        key.into_iter().chain([("llm.url", &*url), ("llm.model", &model), ("llm.provider", found.provider)])
    {
        file::set(&path, name, value)?;
        if matches!(shell.layers.origin(name), Origin::EnvFile | Origin::Environment) {
            terminal::print_stderr(format!("kb: an environment variable sets {name} too, and takes precedence"));
        }
    }
    let report = Report { provider: found.provider, url, model, pulled, question: QUESTION, answer, path };
    shell.report(&report, Report::to_text)?;
    Ok(Outcome::Success)
}

impl Args {
    /// Finds the chat server, and tells whether the user has just given its key.
    fn server(&self, shell: &Shell, context: &Context) -> Result<(Found, bool)> {
        let saved = &shell.settings.llm;
        let (url, key) = match (&self.url, self.api_key.as_deref()) {
            (Some(url), Some("-")) => (url.clone(), read_line()?),
            (Some(url), key) => (url.clone(), key.map(str::to_owned)),
            (None, _) => {
                let mut found = discovery::on_this_machine(saved, &self.ports, context);
                if !found.is_empty() {
                    let names: Vec<_> = found.iter().map(|it| format!("{} at {}", it.kind, it.url)).collect();
                    return Ok((found.swap_remove(self.choose("Which server?", &names)?), false));
                }
                let asked =
                    "No chat server runs on this machine. Address of another, such as https://api.openai.com/v1:";
                let url = self.ask(asked, "")?.filter(|url| !url.is_empty()).ok_or_else(|| {
                    Error::unavailable(
                        "found no Ollama, llama.cpp or LM Studio on this machine; start one, or give --url",
                    )
                })?;
                (url, read_key()?)
            }
        };
        let key = key.filter(|key| !key.is_empty()).map(Secret::new);
        let mut settings = config::Llm { url: Some(url), ..saved.clone() };
        let origin = |url: Option<Url>| url.map(|it| it.origin());
        let is_for_any = shell.layers.origin("llm.api_key") == Origin::Environment && saved.url.is_none();
        let is_same = is_for_any || origin(settings.address()?) == origin(saved.address()?);
        settings.api_key = key.clone().or(saved.api_key.clone().filter(|_| is_same));
        Ok((discovery::at(&settings, self.model.is_some(), context)?, key.is_some()))
    }

    fn model(&self, found: &Found, shell: &Shell) -> Result<String> {
        let flagged = shell.settings.llm.model.as_ref().filter(|_| shell.layers.origin("llm.model") == Origin::Flag);
        if let Some(model) = self.model.as_ref().or(flagged) {
            return Ok(model.clone());
        }
        let names: Vec<_> = found.models.iter().take(MAX_MODELS_SHOWN).map(|it| it.name.as_str()).collect();
        if !names.is_empty() {
            terminal::print_stderr(format!(
                "It has {}{}.",
                names.join(", "),
                if found.models.len() > MAX_MODELS_SHOWN { " and more" } else { "" }
            ));
        }
        let memory = discovery::memory_bytes();
        let suggested = found.suggestion(memory);
        if let Some(model) = &suggested {
            let reason = if found.lacks(model) {
                format!("It fits {:.0} GB of memory", memory as f64 / 1e9)
            } else {
                "The server has it".to_owned()
            };
            terminal::print_stderr(format!(
                "Suggested: {model}. {reason}. It has not been scored with kb; `kb eval` scores it."
            ));
        }
        let chosen = self.ask("Which model?", suggested.as_deref().unwrap_or_default())?.or(suggested);
        chosen
            .filter(|it| !it.is_empty())
            .ok_or_else(|| Error::invalid("kb has no model to suggest here; name one with --model"))
    }

    fn choose(&self, question: &str, options: &[String]) -> Result<usize> {
        if options.len() == 1 {
            return Ok(0);
        }
        (1..).zip(options).for_each(|(number, option)| terminal::print_stderr(format!("{number}. {option}")));
        let number = self.ask(question, "1")?.map_or(Some(1), |typed| typed.parse().ok());
        let number = number.filter(|number| (1..=options.len()).contains(number));
        number.map(|it| it - 1).ok_or_else(|| Error::invalid(format!("give a number from 1 to {}", options.len())))
    }

    /// Returns `None` if stdin is closed.
    fn ask(&self, question: &str, suggested: &str) -> Result<Option<String>> {
        if self.yes {
            return Ok(Some(suggested.to_owned()));
        }
        prompt(&if suggested.is_empty() { format!("{question} ") } else { format!("{question} [{suggested}] ") });
        Ok(read_line()?.map(|typed| if typed.is_empty() { suggested.to_owned() } else { typed }))
    }
}

fn prompt(text: &str) {
    let ending = if std::io::stdin().is_terminal() { "" } else { "\n" };
    let _ = write!(std::io::stderr(), "{}{ending}", terminal::sanitize(text));
}

fn read_line() -> Result<Option<String>> {
    let line = std::io::stdin().lock().lines().next().transpose();
    Ok(line.map_err(|error| Error::io("read", "stdin".as_ref(), error))?.map(|line| line.trim().to_owned()))
}

fn read_key() -> Result<Option<String>> {
    prompt("Its key, if it needs one: ");
    let typed = std::io::stdin().is_terminal().then(|| console::Term::stderr().read_secure_line().ok());
    typed.map_or_else(read_line, |key| Ok(key.map(|key| key.trim().to_owned())))
}

/// Asks the sample question in a temporary collection, so that none of the user's documents go to an untried server.
fn trial(llm: config::Llm, shell: &Shell, context: &Context) -> Result<Answer> {
    // The judge's download would take longer than all the rest.
    let search = config::Search { judge: false, ..shell.settings.search.clone() };
    let settings = Settings { llm, search, tools: config::Tools::default(), ..shell.settings.clone() };
    let (app, folder) = App::scratch(settings, shell.clock.clone(), progress::downloads())?;
    let sample = folder.path().join("leave.md");
    std::fs::write(&sample, SAMPLE).map_err(|error| Error::io("write", &sample, error))?;
    shell::cancel_on_ctrl_c(context.cancellation.clone())?;
    app.ingester.sync(context, &ingest::Request::paths([sample]), &|_| {})?;
    let answer = app.agent.ask(context, Request::new(QUESTION, None), &mut |_| {})?;
    drop(app);
    // A fallback that no guard caused means that the server failed.
    if let [Intervention::Fallback { reason, .. }] = &answer.interventions[..] {
        return Err(Error::unavailable(format!("nothing was saved, as {reason}")));
    }
    Ok(answer)
}

impl Report {
    fn to_text(&self) -> String {
        let Self { provider, model, question, answer, .. } = self;
        let warning = if answer.planner.ends_with(model) && answer.status == Status::Answered {
            ""
        } else {
            "The model's own reply did not pass kb's checks, so a larger model would serve you better.\n"
        };
        let (answer, path) = (dialogue::answer_text(answer), self.path.display());
        format!("{question}\n{answer}\n\n{warning}Saved {provider}:{model} in {path}. It now writes kb's answers.")
    }
}

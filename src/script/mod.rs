//! Custom agents: `.agent` files loaded, checked, reloaded and run. Knows nothing of transport.

mod declared;
mod files;
mod host;
mod http;
mod language;
mod secrets;
mod state;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::RwLock;
use serde::Serialize;
use serde_json::Value;

use self::declared::{Offered, Runner, Runners};
use self::host::RequestHost;
pub use self::host::{Backend, Requester};
use self::language::{Diagnostic, Environment, Program, Signature, Source, Stop};
use self::state::State;
use crate::config;
use crate::context::Context;
use crate::document::Passage;
use crate::error::{Error, Result};
use crate::system::clock::Clock;
use crate::toolkit::outside::OutsideTool;
use crate::tools::Registry;

const UPKEEP_INTERVAL: Duration = Duration::from_millis(400);

/// What programs are checked against and run with.
pub struct Parts {
    pub settings: config::Scripts,
    pub clock: Clock,
    pub tools: Arc<Registry>,
}

/// What checking found. The names are given only when there are no errors.
#[derive(Default, Serialize)]
pub struct Findings {
    pub agents: Vec<String>,
    pub tools: Vec<String>,
    pub errors: Vec<Diagnostic>,
}

pub struct Reply {
    pub value: Value,
    pub citations: Vec<Passage>,
}

/// The agents below one path, in their last good version, and their sessions' state.
pub struct Agents {
    path: PathBuf,
    loader: Loader,
    current: RwLock<Arc<Version>>,
    state: State,
}

/// A request keeps the version that it began with.
struct Version {
    sources: Vec<Source>,
    program: Program,
    runners: Runners,
}

/// Checks the files at `path` without running or registering anything.
pub fn check(path: &Path, parts: Parts) -> Result<Findings> {
    Ok(match Loader::new(parts)?.compile(path, files::read(path)?)? {
        Ok(program) => Findings {
            agents: program.agents.into_keys().collect(),
            tools: program.tools.into_iter().map(|tool| tool.signature.name).collect(),
            errors: Vec::new(),
        },
        Err(errors) => Findings { errors, ..Findings::default() },
    })
}

/// Every diagnostic in full, and then their count.
pub fn describe(errors: &[Diagnostic]) -> String {
    let listed: String = errors.iter().map(|error| format!("{error}\n\n")).collect();
    format!("{listed}{} error{}", errors.len(), if errors.len() == 1 { "" } else { "s" })
}

impl Agents {
    pub fn load(path: &Path, parts: Parts) -> Result<Self> {
        let state = State::new(parts.settings.clone());
        let loader = Loader::new(parts)?;
        let current = RwLock::new(Arc::new(loader.install(path, files::read(path)?)?));
        Ok(Self { path: path.to_owned(), loader, current, state })
    }

    pub async fn run<B: Backend>(
        &self,
        name: &str,
        input: Value,
        requester: Requester<'_>,
        backend: &B,
    ) -> Result<Reply, B::Error> {
        let version = self.current.read().clone();
        let Some(agent) = version.program.agents.get(name) else {
            let known: Vec<&str> = version.program.agents.keys().map(String::as_str).collect();
            return Err(
                Error::not_found(format!("there is no such agent; the agents are: {}", known.join(", "))).into()
            );
        };
        let mut host = RequestHost::new(&version.runners, &self.state, backend, requester);
        match language::run(&version.program, agent, input, &mut host).await {
            Ok(value) => Ok(Reply { value, citations: host.citations }),
            Err(Stop::Host(error)) => Err(error),
            Err(Stop::Program { line, column, message }) => {
                Err(Error::invalid(format!("agent `{name}` stopped at line {line}, column {column}: {message}")).into())
            }
        }
    }

    /// Reloads edited files and sweeps expired state, for as long as it is polled.
    pub async fn maintain(self: Arc<Self>) {
        let mut seen = Ok(self.current.read().sources.clone());
        let mut tried = seen.clone();
        loop {
            tokio::time::sleep(UPKEEP_INTERVAL).await;
            tokio::task::block_in_place(|| {
                self.state.sweep();
                let found = files::read(&self.path).map_err(|error| error.message);
                // Files must read the same twice, so that one caught half-saved is not loaded.
                if found == seen && found != tried {
                    tried = found.clone();
                    self.reload(found.clone());
                }
                seen = found;
            });
        }
    }

    fn reload(&self, found: Result<Vec<Source>, String>) {
        match found.and_then(|sources| self.loader.install(&self.path, sources).map_err(|error| error.message)) {
            Ok(version) => {
                *self.current.write() = Arc::new(version);
                tracing::info!("reloaded the agents in {}", self.path.display());
            }
            Err(reason) => tracing::error!("the last good version keeps running: {reason}"),
        }
    }
}

struct Loader {
    parts: Parts,
    /// Taken before any declared tool joins the registry.
    own_tools: Vec<Signature>,
}

impl Loader {
    fn new(parts: Parts) -> Result<Self> {
        parts.tools.connect(&Context::local(config::DEFAULT_COLLECTION))?;
        Ok(Self { own_tools: parts.tools.specs().iter().map(declared::signature_of).collect(), parts })
    }

    fn compile(&self, path: &Path, sources: Vec<Source>) -> Result<Result<Program, Vec<Diagnostic>>> {
        let variables = self.parts.settings.variables.iter();
        let env = variables.map(|(name, value)| (name.clone(), value.expose().to_owned())).collect();
        match language::compile(sources, &Environment { tools: &self.own_tools, env: &env }) {
            Ok(program) if program.agents.is_empty() && program.tools.is_empty() => Err(Error::invalid(format!(
                "{} holds no agent and no tool; name an .agent file, or a folder of them",
                path.display()
            ))),
            compiled => Ok(compiled),
        }
    }

    /// Compiles the sources and puts the tools that they offer in the registry.
    fn install(&self, path: &Path, sources: Vec<Source>) -> Result<Version> {
        let program = self.compile(path, sources.clone())?.map_err(|errors| {
            Error::invalid(format!("the agents in {} cannot be loaded\n\n{}", path.display(), describe(&errors)))
        })?;
        let mut runners = HashMap::new();
        let mut offered: Vec<Arc<dyn OutsideTool>> = Vec::new();
        for tool in &program.tools {
            let runner = Arc::new(Runner::new(tool, &self.parts.clock)?);
            offered.extend(Offered::new(tool, runner.clone()).map(|tool| Arc::new(tool) as _));
            runners.insert(tool.signature.name.clone(), runner);
        }
        self.parts.tools.declare(offered)?;
        Ok(Version { sources, program, runners })
    }
}

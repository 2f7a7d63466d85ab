//! A whole kb for cases to run in: scratch data, a fixed clock and a stand-in for the weather.

use std::path::Path;
use std::time::Instant;

use include_dir::{Dir, include_dir};
use jiff::ZonedDateTime;
use tempfile::TempDir;

use super::cases::Case;
use super::check::{self, Aspect, Mismatch};
use super::report::{CaseResult, Report};
use super::weather::StandIn;
use crate::agent::{Intervention, Request};
use crate::app::App;
use crate::config::{self, Settings};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ingest::{self, Progress};
use crate::llm::Usage;
use crate::model::DownloadObserver;
use crate::system::clock::Clock;

static CORPUS: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus");
static FURTHER: Dir = include_dir!("$CARGO_MANIFEST_DIR/eval/further/docs");

/// What the cases are asked of.
#[derive(Clone, Copy)]
pub enum Documents<'a> {
    Corpus,
    Further,
    At(&'a Path),
}

/// A Wednesday.
const NOW: &str = "2026-11-18T10:00:00+08:00[Asia/Shanghai]";

pub struct Harness {
    pub app: App,
    _weather: StandIn,
    /// Dropped last, once the app has let go of its files.
    data: TempDir,
}

impl Harness {
    /// The user's models and search settings apply; nothing that reaches outside the run does.
    pub fn start(settings: &Settings, downloads: DownloadObserver) -> Result<Self> {
        let now: ZonedDateTime =
            NOW.parse().map_err(|error| Error::internal(format!("cannot set the clock: {error}; install tzdata")))?;
        let weather = StandIn::start(now.date())?;
        let settings = Settings { weather: weather.settings(), tools: config::Tools::default(), ..settings.clone() };
        let (app, data) = App::scratch(settings, Clock::fixed(&now), downloads)?;
        Ok(Self { app, _weather: weather, data })
    }

    pub fn ingest(&self, context: &Context, documents: Documents, progress: &(dyn Fn(Progress) + Sync)) -> Result<()> {
        let written = |files: &Dir| {
            let folder = self.data.path().join("corpus");
            let outcome = std::fs::create_dir(&folder).and_then(|()| files.extract(&folder));
            outcome.map_err(|error| Error::io("write", &folder, error)).map(|()| folder)
        };
        let folder = match documents {
            Documents::Corpus => written(&CORPUS)?,
            Documents::Further => written(&FURTHER)?,
            Documents::At(path) => path.to_owned(),
        };
        let report = self.app.ingester.sync(context, &ingest::Request::paths([folder]), progress)?;
        for problem in &report.failed {
            tracing::warn!("{}: {}", problem.path, problem.reason);
        }
        Ok(())
    }

    pub fn run(&self, context: &Context, cases: &[Case], on_each: &dyn Fn()) -> Result<Report> {
        let mut results = Vec::new();
        for case in cases {
            // A user of its own keeps each case from the reminders and preferences of the others.
            results.push(self.run_case(&Context { owner: format!("case {}", case.id), ..context.clone() }, case)?);
            on_each();
        }
        Ok(Report::new(self.app.agent.planner_name(), results))
    }

    fn run_case(&self, context: &Context, case: &Case) -> Result<CaseResult> {
        let started = Instant::now();
        let (mut mismatches, mut interventions, mut usage) = (Vec::new(), Vec::new(), Usage::default());
        let mut conversation = 1;
        for (number, turn) in (1..).zip(&case.turns) {
            conversation += usize::from(turn.new_conversation);
            match self.app.agent.ask(context, Request::new(&turn.say, Some(conversation.to_string())), &mut |_| {}) {
                Ok(answer) => {
                    mismatches.extend(check::turn(number, turn, &answer));
                    usage += answer.usage;
                    interventions.extend(answer.interventions);
                }
                Err(error) => {
                    context.check()?;
                    let expected = check::list(turn.calls.iter().map(|call| &call.name));
                    mismatches.push(Mismatch {
                        turn: Some(number),
                        what: Aspect::Tools,
                        expected,
                        actual: format!("error: {error}"),
                    });
                }
            }
        }
        mismatches.extend(check::effects(
            case,
            &self.app.reminders.pending(&context.owner)?,
            &self.app.store.preferences(&context.owner)?,
        ));
        Ok(CaseResult {
            id: case.id.clone(),
            tier: case.tier.clone(),
            mismatches,
            guarded: interventions.iter().any(|each| matches!(each, Intervention::Guard { .. })),
            fell_back: interventions.iter().any(|each| matches!(each, Intervention::Fallback { .. })),
            usage,
            ms: started.elapsed().as_millis() as u64,
        })
    }
}

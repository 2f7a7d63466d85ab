//! The state that all requests share, and the bridge from async handlers to the synchronous core.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::error::ApiResult;
use super::grids::GridRunner;
use super::pending::Pending;
use super::queue::{Queue, Worker};
use super::stats::Stats;
use super::uploads::Uploads;
use crate::agent::{Answer, Event, Request};
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::script;
use crate::toolkit::ToolError;
use crate::tools::Output;

#[derive(Clone)]
pub struct Server(Arc<Shared>);

pub struct Shared {
    pub app: App,
    pub agents: Option<Arc<script::Agents>>,
    pub timeout: Duration,
    /// Set once the models and the index have loaded.
    pub warm: AtomicBool,
    pub stats: Stats,
    pub uploads: Uploads,
    pub grids: GridRunner,
    pub pending: Pending,
    /// Cancelled when the process is told to stop.
    pub stopping: CancellationToken,
    // One queue for each kind of work, so that slow answers hold up neither searches nor the page's lists.
    pub questions: Queue,
    pub searches: Queue,
    pub records: Queue,
    /// Calls by MCP and by agents, which may need the judge as a question does.
    pub tools: Queue,
}

impl Deref for Server {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Server {
    pub fn new(app: App, agents: Option<Arc<script::Agents>>) -> Self {
        let settings = &app.settings.server;
        let default_seconds = if app.settings.llm.model.is_some() { 300 } else { 30 };
        let timeout = Duration::from_secs(settings.timeout_seconds.unwrap_or(default_seconds));
        let stopping = CancellationToken::new();
        let [questions, searches, records, tools] = [(); 4].map(|()| Queue::new(settings, timeout, &stopping));
        Self(Arc::new(Shared {
            agents,
            timeout,
            warm: AtomicBool::new(false),
            stats: Stats::new(),
            grids: GridRunner::default(),
            uploads: Uploads::new(app.clone()),
            pending: Pending::default(),
            stopping,
            questions,
            searches,
            records,
            tools,
            app,
        }))
    }

    /// Runs short blocking work, such as a few database queries.
    pub async fn run<T: Send + 'static>(
        &self,
        context: &Context,
        work: impl FnOnce(&Server, &Context) -> Result<T> + Send + 'static,
    ) -> ApiResult<T> {
        self.run_on(self.records.worker().await?, context, work).await
    }

    pub async fn run_on<T: Send + 'static>(
        &self,
        worker: Worker,
        context: &Context,
        work: impl FnOnce(&Server, &Context) -> Result<T> + Send + 'static,
    ) -> ApiResult<T> {
        let server = self.clone();
        let output = worker.run(context, Box::new(move |context| Ok(Box::new(work(&server, context)?)))).await?;
        Ok(*output.downcast().map_err(|_| Error::internal("a worker gave a result of another type"))?)
    }

    pub async fn ask(&self, context: &Context, request: Request) -> ApiResult<Answer> {
        self.ask_on(self.questions.worker().await?, context, request, |_| ()).await
    }

    pub async fn ask_on(
        &self,
        worker: Worker,
        context: &Context,
        request: Request,
        mut on_event: impl FnMut(&Event) + Send + 'static,
    ) -> ApiResult<Answer> {
        self.run_on(worker, context, move |server, context| {
            let answer = server.app.agent.ask(context, request, &mut |event| {
                if let Event::Result(call) = event {
                    server.count_call(&call.name);
                }
                on_event(event);
            })?;
            server.stats.count_answer(answer.status);
            Ok(answer)
        })
        .await
    }

    /// Runs one tool with no agent around it. The outer error is the server's, the inner the tool's.
    pub async fn call_tool(
        &self,
        context: &Context,
        name: &str,
        arguments: Value,
    ) -> ApiResult<Result<Output, ToolError>> {
        let name = name.to_owned();
        self.run_on(self.tools.worker().await?, context, move |server, context| {
            let tools = &server.app.tools;
            if tools.spec(&name).is_none() {
                tools.connect(context)?;
            }
            let mut snapshot = tools.snapshot("", context)?;
            snapshot.planner = server.app.agent.planner_name();
            server.count_call(&name);
            Ok(tools.parse(&name, &arguments).and_then(|call| tools.call(&call, context, &snapshot)))
        })
        .await
    }

    /// Names that a chat model or a client made up are left out, so that the counters stay few.
    fn count_call(&self, name: &str) {
        if self.app.tools.spec(name).is_some() {
            self.stats.count_tool_call(name);
        }
    }
}

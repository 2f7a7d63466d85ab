//! One request's view of the world: its tools, its session and the knowledge base.

use std::time::Duration;

use regex::Captures;
use serde_json::{Value, json};

use super::declared::Runners;
use super::http::Failure;
use super::language::{Arguments, Host};
use super::state::{SessionGuard, State};
use crate::agent::{Answer, Request, Status};
use crate::document::Passage;
use crate::document::markdown::outside_code;
use crate::error::Error;
use crate::text::static_pattern;
use crate::toolkit::ToolError;
use crate::tools::Output;

/// Runs the blocking work that a program asks of kb, under the limits of whoever serves it.
pub trait Backend: Sync {
    /// Ends the whole request.
    type Error: From<Error> + Send;

    fn ask(&self, request: Request) -> impl Future<Output = Result<Answer, Self::Error>> + Send;

    fn call(
        &self,
        name: &str,
        arguments: Value,
    ) -> impl Future<Output = Result<Result<Output, ToolError>, Self::Error>> + Send;

    /// Notes a call to a declared tool, which does not pass through [`Self::call`].
    fn count_declared_call(&self, name: &str);
}

/// Whose state a request uses.
#[derive(Clone, Copy)]
pub struct Requester<'a> {
    pub owner: &'a str,
    pub session: Option<&'a str>,
}

pub(super) struct RequestHost<'a, B> {
    runners: &'a Runners,
    state: &'a State,
    backend: &'a B,
    requester: Requester<'a>,
    lock: Option<SessionGuard<'a>>,
    pub citations: Vec<Passage>,
}

impl<'a, B: Backend> RequestHost<'a, B> {
    pub fn new(runners: &'a Runners, state: &'a State, backend: &'a B, requester: Requester<'a>) -> Self {
        Self { runners, state, backend, requester, lock: None, citations: Vec::new() }
    }

    async fn lock(&mut self) -> &SessionGuard<'a> {
        let lock = match self.lock.take() {
            Some(lock) => lock,
            None => self.state.enter(self.requester.owner, self.requester.session).await,
        };
        self.lock.insert(lock)
    }
}

impl<B: Backend> Host for RequestHost<'_, B> {
    type Error = B::Error;

    async fn call_tool(&mut self, name: &str, arguments: Arguments) -> Result<Value, B::Error> {
        if let Some(runner) = self.runners.get(name) {
            self.backend.count_declared_call(name);
            return Ok(runner.call(arguments).await.unwrap_or_else(Failure::into_value));
        }
        Ok(match Box::pin(self.backend.call(name, arguments.into())).await? {
            Ok(output) => output.json(),
            Err(error) => json!({ "error": error.message }),
        })
    }

    async fn ask(&mut self, question: String) -> Result<Value, B::Error> {
        let request = Request::new(question, self.requester.session.map(str::to_owned));
        let mut answer = Box::pin(self.backend.ask(request)).await?;
        // The passages of a refusal are only the nearest ones, and support nothing.
        if answer.status != Status::NotFound {
            answer.answer = renumber(&answer.answer, answer.citations.len(), self.citations.len());
            self.citations.extend_from_slice(&answer.citations);
        }
        Ok(serde_json::to_value(answer).map_err(Error::from)?)
    }

    async fn get(&mut self, key: &str) -> Result<Value, B::Error> {
        Ok(self.lock().await.get(key)?)
    }

    async fn set(&mut self, key: &str, value: &Value, lifetime: Option<Duration>) -> Result<(), B::Error> {
        Ok(self.lock().await.set(key, value, lifetime)?)
    }

    fn release_state(&mut self) {
        self.lock = None;
    }
}

/// Moves the markers `[1]` to `[count]` past the citations of earlier answers.
fn renumber(answer: &str, count: usize, earlier: usize) -> String {
    let markers = static_pattern!(r"\[([0-9]+)\]");
    let shifted = |marker: &Captures| match marker[1].parse::<usize>() {
        Ok(number) if (1..=count).contains(&number) => format!("[{}]", number + earlier),
        _ => marker[0].to_owned(),
    };
    outside_code(answer, |prose| markers.replace_all(prose, shifted).into_owned())
}

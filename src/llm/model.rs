//! One model on one server: the queue, the time limit, and the response to each kind of fault.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use super::fault::{Fault, Remedy};
use super::providers::{Capabilities, Chat, HOSTED_WINDOW};
use super::thinking::Splitter;
use super::window::{self, Fitted, Layout};
use super::{ChatServer, Completion, Delta, Request, protocol};
use crate::config;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::system::net;

/// What a model that cannot stop thinking is given on top of the reply's own limit.
const THINKING_TOKENS: usize = 4096;
const LEARNING_TIME: Duration = Duration::from_secs(2);
const MAX_RETRIES: u32 = 3;
const MAX_TRIMS: u32 = 4;
const FIRST_BACKOFF: Duration = Duration::from_millis(250);
const LOADING_POLL: Duration = Duration::from_millis(500);
/// Past this, the built-in planner's answer now is worth more than the model's later.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(60);
/// What is kept of a caller's own time limit, so that the built-in planner can still answer.
const FALLBACK_TIME: Duration = Duration::from_secs(5);

pub struct ChatModel {
    server: ChatServer,
    model: String,
    settings: config::Llm,
    slots: Semaphore,
    capabilities: OnceLock<Capabilities>,
    refuses_tools: AtomicBool,
    always_thinks: AtomicBool,
    /// The least window that an overflow has named.
    learned_window: AtomicUsize,
    /// How often requests have been changed to meet an objection, which calls side by side may all have met.
    adaptations: parking_lot::Mutex<u32>,
    warned: Once,
}

impl ChatModel {
    /// `None` when no model is set. Nothing is sent until the first request.
    pub fn connect(settings: &config::Llm) -> Result<Option<Self>> {
        let Some(server) = ChatServer::named_in(settings)? else { return Ok(None) };
        let model = settings.model.clone().filter(|model| !model.is_empty()).ok_or_else(|| {
            Error::invalid("llm.provider is set but llm.model is not; `kb doctor` lists the models on offer")
        })?;
        Ok(Some(Self {
            server,
            model,
            settings: settings.clone(),
            slots: Semaphore::new(settings.concurrency),
            capabilities: OnceLock::new(),
            refuses_tools: AtomicBool::new(false),
            always_thinks: AtomicBool::new(false),
            learned_window: AtomicUsize::new(usize::MAX),
            adaptations: 0.into(),
            warned: Once::new(),
        }))
    }

    /// The model's name in the form that `--llm` takes, such as `ollama:qwen3:4b`.
    pub fn name(&self) -> String {
        format!("{}:{}", self.server.provider_name, self.model)
    }

    /// The window in tokens, as far as it is known.
    pub fn window(&self) -> usize {
        let served = self.capabilities.get().and_then(|capabilities| capabilities.window);
        let longest = self.capabilities.get().and_then(|capabilities| capabilities.longest_window);
        let is_forwarded = self.capabilities.get().is_some_and(|capabilities| capabilities.remote_host.is_some());
        let assumed = if is_forwarded { HOSTED_WINDOW } else { self.server.provider.usual_window() };
        let wanted = self.settings.context_window.or(served).unwrap_or(assumed);
        served.into_iter().chain(longest).fold(wanted, usize::min).min(self.learned_window.load(Ordering::Relaxed))
    }

    /// Asks the server for the window ahead of the first request, which meets and reports any fault.
    pub fn learn_window(&self, context: &Context) {
        let _ = self.learn_capabilities(&context.within(LEARNING_TIME));
    }

    /// An estimate of how much of the window `request` takes.
    pub fn tokens_used(&self, request: &Request) -> usize {
        window::whole_size(request, self.layout()).min(self.window())
    }

    /// Whether the model takes tools natively, as far as it is known.
    pub fn has_native_tools(&self) -> bool {
        !self.refuses_tools.load(Ordering::Relaxed)
            && !self.capabilities.get().is_some_and(|capabilities| capabilities.lacks_tools)
    }

    /// Where prompts go, when that is off this machine.
    pub fn remote_host(&self) -> Option<String> {
        let forwarded = self.capabilities.get().and_then(|capabilities| capabilities.remote_host.clone());
        forwarded.or_else(|| (!net::is_loopback(&self.server.url)).then(|| self.server.origin()))
    }

    /// Gets one reply. An error is an interruption only when `context` itself has ended.
    pub fn complete(&self, context: &Context, request: &Request, observe: &mut dyn FnMut(Delta)) -> Result<Completion> {
        let bounded = match context.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())) {
            Some(left) => context.within(left - FALLBACK_TIME.min(left / 2)),
            None => context.clone(),
        };
        let outcome = bounded.block_on(self.slots.acquire()).and_then(|_slot| {
            self.send_with_retries(
                &bounded.within(Duration::from_secs(self.settings.timeout_seconds)),
                request,
                observe,
            )
        });
        context.check()?;
        outcome.map_err(|error| {
            if error.is_interruption() {
                self.server.failure("did not reply in time; raise llm.timeout_seconds, or use a smaller model")
            } else {
                error
            }
        })
    }

    /// Sends the request until it is answered or no remedy is left.
    fn send_with_retries(
        &self,
        context: &Context,
        request: &Request,
        observe: &mut dyn FnMut(Delta),
    ) -> Result<Completion> {
        let (mut retries, mut trims) = (0, 0);
        loop {
            let (native_tools, adapted) = (self.has_native_tools(), *self.adaptations.lock());
            let fault = match self.learn_capabilities(context) {
                Ok(()) => match self.send(context, request, self.fit(request, trims)?, observe) {
                    Ok(completion)
                        if completion.is_only_reasoning() && !self.always_thinks.swap(true, Ordering::Relaxed) =>
                    {
                        continue;
                    }
                    Ok(completion) => return Ok(completion),
                    Err(fault) => fault,
                },
                Err(fault) => fault,
            };
            observe(Delta::Void);
            if let Fault::Refused(refusal) = &fault
                && refusal.is_about_the_request()
            {
                let mut adaptations = self.adaptations.lock();
                *adaptations += u32::from(self.server.provider.adapt(refusal));
                if *adaptations != adapted {
                    continue;
                }
            }
            let pause = fault.retry_after().unwrap_or(FIRST_BACKOFF * 2u32.pow(retries));
            match fault.remedy() {
                Remedy::Retry if retries < MAX_RETRIES && pause <= LONGEST_RETRY_AFTER => {
                    retries += 1;
                    tracing::info!("{}", self.server.explain(fault, Some(&self.model)));
                    context.sleep(pause)?;
                }
                Remedy::AwaitLoading => context.sleep(LOADING_POLL)?,
                Remedy::Trim if let Some(window) = fault.window().filter(|window| *window < self.window()) => {
                    self.learned_window.fetch_min(window, Ordering::Relaxed);
                }
                Remedy::Trim if trims < MAX_TRIMS => trims += 1,
                Remedy::UseTextProtocol if native_tools => self.refuses_tools.store(true, Ordering::Relaxed),
                _ => return Err(self.server.explain(fault, Some(&self.model))),
            }
        }
    }

    fn learn_capabilities(&self, context: &Context) -> Result<(), Fault> {
        if self.capabilities.get().is_none() {
            let capabilities = self.server.provider.capabilities(&self.server.http, context, &self.model)?;
            self.capabilities.get_or_init(|| capabilities);
        }
        Ok(())
    }

    fn layout(&self) -> Layout {
        if self.has_native_tools() { Layout::Native } else { Layout::Text }
    }

    fn fit(&self, request: &Request, trims: u32) -> Result<Fitted> {
        let max_tokens =
            if request.with_passages { self.settings.max_tokens_with_passages } else { self.settings.max_tokens };
        let max_tokens = max_tokens + if self.always_thinks.load(Ordering::Relaxed) { THINKING_TOKENS } else { 0 };
        window::fit(request, self.layout(), self.window(), max_tokens, trims).ok_or_else(|| {
            Error::unavailable(format!(
                "the question does not fit the model's window of {} tokens; shorten it, or raise llm.context_window",
                self.window()
            ))
        })
    }

    fn send(
        &self,
        context: &Context,
        request: &Request,
        fitted: Fitted,
        observe: &mut dyn FnMut(Delta),
    ) -> Result<Completion, Fault> {
        if let Some(host) = self.remote_host() {
            self.warned
                .call_once(|| tracing::warn!("questions and passages of your documents leave this machine for {host}"));
        }
        let chat = Chat {
            model: &self.model,
            messages: &fitted.messages,
            tools: if fitted.layout == Layout::Native { &request.tools } else { &[] },
            max_tokens: fitted.max_tokens,
            window: self.window(),
            thinking: self.settings.thinking,
            schema: request.schema.as_ref(),
        };
        let mut splitter = Splitter::default();
        let mut completion =
            self.server.provider.chat(&self.server.http, context, &chat, &mut |text| splitter.push(text, observe))?;
        let (text, inline_reasoning) = splitter.finish();
        completion.text = text;
        completion.reasoning = completion.reasoning.or(inline_reasoning);
        completion.has_cut_results = fitted.results_cut;
        if completion.calls.is_empty() && !request.tools.is_empty() {
            completion.calls = protocol::calls_in(&completion.text, &request.tools);
            if !completion.calls.is_empty() {
                completion.text.clear();
            }
        }
        // Even a call that parses may have lost arguments, or the calls that were to go with it.
        for call in completion.calls.iter_mut().filter(|_| completion.cut_off) {
            call.flaw = Some("it was cut off at the token limit; make it shorter".to_owned());
        }
        Ok(completion)
    }
}

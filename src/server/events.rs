//! A question's progress as a stream, for the routes that send server-sent events.

use std::convert::Infallible;
use std::time::Duration;

use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, BoxStream};
use futures_util::{Stream, StreamExt};
use serde::Serialize;
use tokio::sync::mpsc;
use tracing::Instrument;

use super::error::ApiResult;
use super::pending::Claim;
use super::state::Server;
use crate::agent::{Event, Request};
use crate::context::Context;
use crate::toolkit::Effect;

/// A refusal within this time is an HTTP error; a later one can only be an event.
const EARLY_REFUSAL: Duration = Duration::from_secs(1);

pub enum Update {
    /// The question's place in the queue. 1 is next, and 0 says that its turn has come.
    Waiting {
        place: usize,
    },
    Run(Event),
}

/// Streams one question's events, ending with its answer or an error. Dropping the stream cancels the question, unless
/// it has a `claim`.
pub async fn of_run(
    server: Server,
    context: Context,
    request: Request,
    claim: Option<Claim>,
) -> ApiResult<BoxStream<'static, ApiResult<Update>>> {
    let stop_on_drop = claim.is_none().then(|| context.cancellation.clone().drop_guard());
    // Unbounded, so that a slow reader never holds a worker. A run's own limits bound it.
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let (steps, tools) = (sender.clone(), server.app.tools.clone());
    // The closure owns the claim, so the claim lasts exactly as long as the work.
    let on_event = move |event: &Event| {
        if let (Event::Call { name, .. }, Some(claim)) = (event, &claim)
            && tools.spec(name).is_some_and(|spec| spec.effect == Effect::Write)
        {
            claim.commit();
        }
        if !matches!(event, Event::Answer(_)) {
            let _ = steps.send(Ok(Update::Run(event.clone())));
        }
    };
    let run = async move {
        let answer = async {
            let worker = server.questions.worker_with_position(|place| _ = sender.send(Ok(Update::Waiting { place })));
            let worker = Context { deadline: None, ..context.clone() }.bound(worker).await??;
            server.ask_on(worker, &context, request, on_event).await
        };
        let _ = sender.send(answer.await.map(|answer| Update::Run(Event::Answer(Box::new(answer)))));
    };
    tokio::spawn(run.in_current_span());

    let first = tokio::time::timeout(EARLY_REFUSAL, receiver.recv()).await.ok().flatten().transpose()?;
    let rest = stream::unfold(Some((receiver, stop_on_drop)), |open| async move {
        let (mut receiver, stop_on_drop) = open?;
        let event = receiver.recv().await?;
        // Work that overran its deadline may still send steps, which must not follow the error.
        let open = event.is_ok().then_some((receiver, stop_on_drop));
        Some((event, open))
    });
    Ok(stream::iter(first.map(Ok)).chain(rest).boxed())
}

pub fn json(event: sse::Event, data: &impl Serialize) -> sse::Event {
    event.data(serde_json::to_string(data).unwrap_or_default())
}

pub fn respond(events: impl Stream<Item = sse::Event> + Send + 'static) -> Response {
    let events = Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default());
    // nginx would otherwise hold the events back until the last.
    ([("x-accel-buffering", "no")], events).into_response()
}

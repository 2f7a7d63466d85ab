//! Questions.

use axum::extract::State;
use axum::response::sse;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use jiff::tz::TimeZone;
use serde::Serialize;
use utoipa::ToSchema;

use crate::agent::{Answer, Event, Request};
use crate::context::Context;
use crate::document::Passage;
use crate::errands;
use crate::error::{Error, Result};
use crate::server::access::Caller;
use crate::server::error::{ApiResult, ErrorBody};
use crate::server::events::{self, Update};
use crate::server::state::Server;
use crate::server::wire::{Json, filtered_body};

filtered_body!(AskRequest {
    #[schema(min_length = 1, example = "How many days of leave carry over?")]
    question: String,
    /// The name of a conversation, which you choose. The first question starts it. Without a name, the question has no
    /// history.
    #[schema(min_length = 1, max_length = 128)]
    session: Option<String>,
    /// Whether to reply with server-sent events.
    stream: Option<bool>,
    /// Whether to finish and store the turn even if the client disconnects. It requires `session` and `stream`. Until
    /// the question ends, `/v1/conversations` lists it as `pending`, and a second background question in the same
    /// conversation gets 409.
    background: Option<bool>,
    collection: Option<String>,
    /// The user's time zone, in which times are read and stated. Default: the server's.
    #[schema(example = "Asia/Shanghai")]
    timezone: Option<String>,
});

#[derive(Serialize)]
struct Text<'a> {
    text: &'a str,
}

#[derive(Serialize)]
struct Waiting {
    place: usize,
}

/// Ask a question
///
/// With `stream`, the events are `step` (an `Event`), `text`, and finally `answer` or `error`. Each `text` adds to a
/// draft. The next `step` discards the draft, and `answer` replaces it. On a busy server the first events are
/// `waiting`. Their `place` in the queue is 1 for the next question, and 0 once the question has started.
#[utoipa::path(post, path = "/v1/ask", tag = "Questions", request_body = AskRequest, responses(
    (status = OK, description = "The answer", content((Answer = "application/json"), ("text/event-stream")))
))]
pub async fn ask(State(server): State<Server>, caller: Caller, Json(body): Json<AskRequest>) -> ApiResult<Response> {
    let context = in_zone(caller.context(&server, body.collection.as_deref())?, body.timezone.as_deref())?;
    let context = context.narrowed(&body.filter())?;
    let claim = match (body.background, &body.session, body.stream) {
        (Some(true), Some(session), Some(true)) => Some(server.pending.claim(&context, session, &body.question)?),
        (Some(true), ..) => return Err(Error::invalid("background needs a session, and stream set to true").into()),
        _ => None,
    };
    let request = Request::new(body.question, body.session);
    if body.stream != Some(true) {
        return Ok(Json(server.ask(&context, request).await?).into_response());
    }
    let mut has_draft = false;
    let events = events::of_run(server, context, request, claim).await?.flat_map(move |update| {
        let is_draft = matches!(update, Ok(Update::Run(Event::Draft { .. } | Event::Checked { .. })));
        let had_draft = std::mem::replace(&mut has_draft, is_draft);
        stream::iter(match update {
            Ok(Update::Waiting { place }) => vec![named("waiting", &Waiting { place })],
            Ok(Update::Run(event)) => match event {
                Event::Checked { .. } => Vec::new(),
                Event::Draft { text } => vec![named("text", &Text { text: &text })],
                Event::Answer(answer) if had_draft => vec![named("answer", &answer)],
                Event::Answer(answer) => vec![named("text", &Text { text: &answer.answer }), named("answer", &answer)],
                step => vec![named("step", &step)],
            },
            Err(error) => vec![named("error", &ErrorBody { error })],
        })
    });
    Ok(events::respond(events))
}

/// Also accepts an offset, for a browser whose time zone is missing from this machine's database.
fn in_zone(context: Context, name: Option<&str>) -> Result<Context> {
    let Some(name) = name else { return Ok(context) };
    let zone = TimeZone::get(name).ok().filter(|zone| !zone.is_unknown()).or_else(|| errands::fixed_zone(name));
    let unknown = || Error::invalid("timezone is not a known zone; give an IANA name such as Asia/Shanghai, or +08:00");
    Ok(Context { zone: Some(zone.ok_or_else(unknown)?), ..context })
}

fn named(name: &str, data: &impl Serialize) -> sse::Event {
    events::json(sse::Event::default().event(name), data)
}

filtered_body!(ChatRequest {
    #[schema(min_length = 1, example = "What is 15% of 240?")]
    prompt: String,
    collection: Option<String>,
    /// The user's time zone, in which times are read and stated. Default: the server's.
    #[schema(example = "Asia/Shanghai")]
    timezone: Option<String>,
});

#[derive(Serialize, ToSchema)]
pub struct ChatReply {
    reply: String,
    /// The cited passages. Passage `[n]` is at index n-1. The field is left out if there are none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    citations: Vec<Passage>,
}

/// Ask a question and get only the reply and its citations
#[utoipa::path(post, path = "/chat", tag = "Questions", request_body = ChatRequest, responses(
    (status = OK, description = "The answer", body = ChatReply)
))]
pub async fn chat(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<ChatRequest>,
) -> ApiResult<Json<ChatReply>> {
    let context = in_zone(caller.context(&server, body.collection.as_deref())?, body.timezone.as_deref())?;
    let context = context.narrowed(&body.filter())?;
    let Answer { answer, citations, .. } = server.ask(&context, Request::new(body.prompt, None)).await?;
    Ok(Json(ChatReply { reply: answer, citations }))
}

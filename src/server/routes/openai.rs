//! kb as a model behind OpenAI's chat API. Each collection is one model.

use axum::extract::{Path, State};
use axum::response::sse;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::collections;
use crate::agent::{Answer, Event, Exchange, History, Request, Status};
use crate::document::markdown::inert;
use crate::search::Grade;
use crate::server::access::Caller;
use crate::server::error::{ApiError, ApiResult, ErrorBody};
use crate::server::events::{self, Update};
use crate::server::state::Server;
use crate::server::wire::Json;
use crate::text::language::Language;

const MODEL: &str = "kb";
/// The text that begins the list of sources below a reply.
const FIRST_SOURCE: &str = "\n\n- [1] `";

#[derive(Serialize, ToSchema)]
pub struct ModelList {
    object: &'static str,
    data: Vec<Model>,
}

#[derive(Serialize, ToSchema)]
pub struct Model {
    id: String,
    object: &'static str,
    created: i64,
    owned_by: &'static str,
}

/// List models
#[utoipa::path(get, path = "/v1/models", tag = "OpenAI", responses(
    (status = OK, description = "`kb` for the default collection, and `kb:NAME` for each other", body = ModelList)
))]
pub async fn list_models(State(server): State<Server>, caller: Caller) -> ApiResult<Json<ModelList>> {
    let list = collections::of(&server, &caller).await?;
    let others = list.collections.iter().filter(|status| status.collection != list.default);
    let ids = [MODEL.to_owned()].into_iter().chain(others.map(|status| format!("{MODEL}:{}", status.collection)));
    let data = ids.map(|id| Model { id, object: "model", created: 0, owned_by: MODEL }).collect();
    Ok(Json(ModelList { object: "list", data }))
}

/// Describe a model
#[utoipa::path(get, path = "/v1/models/{id}", tag = "OpenAI", params(("id" = String, Path, example = "kb")), responses(
    (status = OK, description = "The model", body = Model)
))]
pub async fn get_model(server: State<Server>, caller: Caller, Path(id): Path<String>) -> ApiResult<Json<Model>> {
    let Json(models) = list_models(server, caller).await?;
    let model = models.data.into_iter().find(|model| model.id == id);
    model.map(Json).ok_or_else(|| ApiError::not_found("there is no such model; /v1/models lists them"))
}

/// Other fields, such as `temperature` and `tools`, are accepted and have no effect.
#[derive(Deserialize, ToSchema)]
pub struct CompletionRequest {
    /// `kb:NAME` chooses a collection. Any other name means the default one.
    #[schema(example = "kb")]
    model: Option<String>,
    /// The last `user` message is the question. Only `user` and `assistant` messages are read.
    #[schema(min_items = 1, example = json!([{"role": "user", "content": "How many days of leave carry over?"}]))]
    messages: Vec<Message>,
    stream: Option<bool>,
    stream_options: Option<StreamOptions>,
}

#[derive(Deserialize, ToSchema)]
struct StreamOptions {
    include_usage: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
struct Message {
    role: Role,
    content: Option<MessageContent>,
}

#[derive(PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Role {
    User,
    Assistant,
    System,
    Developer,
    Tool,
    Function,
}

#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "content must be text, or a list of parts")]
enum MessageContent {
    Text(String),
    Parts(Vec<MessagePart>),
}

/// A part of a message. Parts without text, such as images, are ignored.
#[derive(Deserialize, ToSchema)]
struct MessagePart {
    text: Option<String>,
}

impl Message {
    fn text(self) -> String {
        match self.content {
            Some(MessageContent::Text(text)) => text,
            Some(MessageContent::Parts(parts)) => {
                parts.into_iter().filter_map(|part| part.text).collect::<Vec<_>>().join("\n")
            }
            None => String::new(),
        }
    }
}

fn request_from(messages: Vec<Message>) -> ApiResult<Request> {
    let mut exchanges: Vec<Exchange> = Vec::new();
    for message in messages {
        match (&message.role, exchanges.last_mut()) {
            (Role::User, _) => exchanges.push(Exchange { question: message.text(), answer: String::new() }),
            (Role::Assistant, Some(exchange)) => {
                let text = message.text();
                exchange.answer.push_str(text.rsplit_once(FIRST_SOURCE).map_or(&text, |(reply, _)| reply));
            }
            _ => {}
        }
    }
    let last = exchanges.pop().ok_or_else(|| ApiError::invalid("messages must hold one with the role \"user\""))?;
    Ok(Request { question: last.question, history: History::Given(exchanges) })
}

/// Front ends render this as Markdown, so each source is put in a code span that its name cannot close.
fn text_with_sources(answer: &Answer) -> String {
    let sources = (1..).zip(&answer.citations).map(|(number, passage)| {
        format!("\n- [{number}] `{}`", passage.source().replace(|c: char| c == '`' || c.is_control(), "'"))
    });
    match sources.collect::<String>() {
        sources if sources.is_empty() => inert(&answer.answer),
        sources => inert(&format!("{}\n{sources}", answer.answer)),
    }
}

/// A whole completion, or one chunk of a streamed one.
#[derive(Serialize, ToSchema)]
pub struct Completion {
    id: String,
    object: &'static str,
    created: i64,
    model: String,
    choices: Vec<Choice>,
    usage: Option<CompletionUsage>,
    /// The answer's status and evidence. It is present in a whole completion, and in the last chunks of a streamed one.
    #[serde(skip_serializing_if = "Option::is_none")]
    kb: Option<Standing>,
}

/// The status and evidence of the answer, which OpenAI's format has no field for.
#[derive(Clone, Copy, Serialize, ToSchema)]
struct Standing {
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Grade>,
}

#[derive(Default, Serialize, ToSchema)]
struct Choice {
    index: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<Said>,
    /// A streamed chunk has this instead of `message`.
    #[serde(skip_serializing_if = "Option::is_none")]
    delta: Option<Said>,
    finish_reason: Option<&'static str>,
}

#[derive(Default, Serialize, ToSchema)]
struct Said {
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<Role>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<String>,
}

/// The tokens that kb's chat model read and wrote. They are zero if kb has no chat model.
#[derive(Serialize, ToSchema)]
struct CompletionUsage {
    prompt_tokens: u64,
    completion_tokens: u64,
    total_tokens: u64,
}

impl CompletionUsage {
    fn of(Answer { usage, .. }: &Answer) -> Self {
        let (prompt_tokens, completion_tokens) = (usage.input_tokens, usage.output_tokens);
        Self { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens }
    }
}

/// What every chunk of one completion repeats.
#[derive(Clone)]
struct CompletionHeader {
    id: String,
    created: i64,
    model: String,
    kb: Option<Standing>,
}

impl CompletionHeader {
    fn of(&self, Answer { status, evidence, .. }: &Answer) -> Self {
        Self { kb: Some(Standing { status: *status, evidence: *evidence }), ..self.clone() }
    }

    fn completion(&self, object: &'static str, choices: Vec<Choice>, usage: Option<CompletionUsage>) -> Completion {
        Completion {
            id: self.id.clone(),
            object,
            created: self.created,
            model: self.model.clone(),
            choices,
            usage,
            kb: self.kb,
        }
    }

    fn chunk(&self, choices: Vec<Choice>, usage: Option<CompletionUsage>) -> sse::Event {
        events::json(sse::Event::default(), &self.completion("chat.completion.chunk", choices, usage))
    }

    fn delta(&self, said: Said, finish_reason: Option<&'static str>) -> sse::Event {
        self.chunk(vec![Choice { delta: Some(said), finish_reason, ..Choice::default() }], None)
    }

    fn closing_chunks(&self, answer: &Answer, sent: &str, with_usage: bool) -> Vec<sse::Event> {
        let whole = text_with_sources(answer);
        let withdrawal = || {
            // What was sent may have left a block of code open.
            let withdrawn = Language::of(sent)
                .pick("I withdraw the text above. This is the reply:", "以上内容撤回，以下是正式回答：");
            let all = inert(&format!("{sent}\n\n---\n\n{withdrawn}\n\n{whole}"));
            all.strip_prefix(sent).unwrap_or(&all).to_owned()
        };
        let rest = whole.strip_prefix(sent).map_or_else(withdrawal, str::to_owned);
        let mut chunks =
            vec![self.delta(Said { role: None, content: Some(rest) }, None), self.delta(Said::default(), Some("stop"))];
        chunks.extend(with_usage.then(|| self.chunk(Vec::new(), Some(CompletionUsage::of(answer)))));
        chunks.push(sse::Event::default().data("[DONE]"));
        chunks
    }
}

/// Complete a chat
///
/// The reply's text ends with its sources.
#[utoipa::path(post, path = "/v1/chat/completions", tag = "OpenAI", request_body = CompletionRequest, responses(
    (status = OK, description = "The answer", content((Completion = "application/json"), ("text/event-stream")))
))]
pub async fn complete_chat(
    State(server): State<Server>,
    caller: Caller,
    Json(body): Json<CompletionRequest>,
) -> ApiResult<Response> {
    let model = body.model.unwrap_or_else(|| MODEL.to_owned());
    let collection = model.strip_prefix(MODEL).and_then(|rest| rest.strip_prefix(':'));
    let context = caller.context(&server, collection)?;
    let request = request_from(body.messages)?;
    let id = format!("chatcmpl-{}", Uuid::new_v4().simple());
    let header = CompletionHeader { id, created: server.app.clock.timestamp().as_second(), model, kb: None };

    if body.stream != Some(true) {
        let answer = server.ask(&context, request).await?;
        let message = Said { role: Some(Role::Assistant), content: Some(text_with_sources(&answer)) };
        let choice = Choice { message: Some(message), finish_reason: Some("stop"), ..Choice::default() };
        return Ok(Json(header.of(&answer).completion(
            "chat.completion",
            vec![choice],
            Some(CompletionUsage::of(&answer)),
        ))
        .into_response());
    }
    let with_usage = body.stream_options.is_some_and(|options| options.include_usage == Some(true));
    let opening = header.delta(Said { role: Some(Role::Assistant), content: Some(String::new()) }, None);
    let (mut checked, mut sent) = (String::new(), String::new());
    let rest = events::of_run(server, context, request, None).await?.flat_map(move |event| {
        stream::iter(match event {
            // Clients ignore a comment.
            Ok(Update::Waiting { place }) => vec![sse::Event::default().comment(format!("waiting, place {place}"))],
            Ok(Update::Run(Event::Checked { text })) => {
                checked.push_str(&text);
                let more = inert(&checked).strip_prefix(&sent).map(str::to_owned);
                sent.extend(more.clone());
                more.into_iter().map(|more| header.delta(Said { role: None, content: Some(more) }, None)).collect()
            }
            Ok(Update::Run(Event::Answer(answer))) => header.of(&answer).closing_chunks(&answer, &sent, with_usage),
            // This format cannot take text back, so drafts that have not been checked stay out of it.
            Ok(_) => Vec::new(),
            Err(error) => vec![events::json(sse::Event::default(), &ErrorBody { error })],
        })
    });
    Ok(events::respond(stream::iter([opening]).chain(rest)))
}

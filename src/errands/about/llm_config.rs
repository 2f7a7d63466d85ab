//! `llm_config`: what kb knows of itself, from the state of this very run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::{self, Message};
use crate::context::Context;
use crate::errands::Services;
use crate::errands::preferences::say_preferences;
use crate::model::ModelName;
use crate::store::preferences::Preferences;
use crate::text::language::Language;
use crate::toolkit::{Effect, Report, Snapshot, Source, Spec, Tool, ToolError};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LlmConfig {}

/// Each field is chosen here, and no section of the settings is copied in, so no secret can be.
#[derive(Debug, Serialize)]
pub struct Configuration {
    version: &'static str,
    planner: String,
    embedding_model: Option<String>,
    reranker: String,
    tools: Vec<String>,
    history_messages: usize,
    history_limit: usize,
    /// Null for the built-in planner, which has no window.
    context_window: Option<usize>,
    context_left: Option<usize>,
    collection: String,
    documents: usize,
    passages: usize,
    reads_work_folder: bool,
    preferences: Preferences,
}

impl Tool for LlmConfig {
    const NAME: &str = "llm_config";
    const DESCRIPTION: &str = "Report this assistant's own models, tools, memory, context left and collection size. \
        Example: \"which model are you?\"";
    const SOURCE: Source = Source::Itself;
    type Services = Services;
    type Report = Configuration;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Configuration, ToolError> {
        let status = services.collections.status(context)?;
        let multilingual = services.collections.model(context)?.is_some_and(|model| model.multilingual);
        Ok(Configuration {
            version: env!("CARGO_PKG_VERSION"),
            planner: snapshot.planner.clone(),
            embedding_model: status.model,
            reranker: ModelName::reranker(multilingual).to_string(),
            tools: snapshot.tools.iter().map(|spec| spec.name.clone()).collect(),
            history_messages: snapshot.history_messages,
            history_limit: snapshot.history_limit,
            context_window: snapshot.window.map(|window| window.tokens),
            context_left: snapshot.window.map(|window| window.tokens.saturating_sub(window.used)),
            collection: status.collection,
            documents: status.documents,
            passages: status.passages,
            reads_work_folder: services.settings.tools.work_folder(context).is_some(),
            preferences: snapshot.preferences.clone(),
        })
    }
}

type Wording = fn(&Configuration, &Snapshot) -> String;

/// The words that ask about each subject, and its answer.
fn subjects() -> [(&'static str, Wording); 7] {
    [
        (words::about_models(), Configuration::say_models),
        (words::about_context(), Configuration::say_memory),
        (words::about_files(), Configuration::say_files),
        (words::about_collection(), Configuration::say_collection),
        (words::about_network(), |_, snapshot| say_network(snapshot)),
        (words::about_preferences(), |configuration, snapshot| {
            say_preferences(&configuration.preferences, snapshot.language)
        }),
        (words::about_tools(), |_, snapshot| say_tools(snapshot)),
    ]
}

impl Report for Configuration {
    fn say(&self, snapshot: &Snapshot) -> String {
        let asked = subjects().into_iter().filter(|(words, _)| snapshot.mentions(words));
        let mut parts: Vec<_> = asked.map(|(_, say)| say(self, snapshot)).collect();
        if parts.is_empty() {
            let (version, tools) = (self.version, self.tools.join(", "));
            parts = vec![
                snapshot.language.say(Message::Introduction { version }),
                self.say_models(snapshot),
                self.say_collection(snapshot),
                self.say_memory(snapshot),
                snapshot.language.say(Message::ToolNames { tools: &tools }),
            ];
        }
        parts.join("\n")
    }
}

impl Configuration {
    fn say_models(&self, snapshot: &Snapshot) -> String {
        let (language, planner) = (snapshot.language, &self.planner);
        let mut text = match self.context_window {
            None => language.say(Message::BuiltinPlanner { planner }),
            Some(_) => language.say(Message::ChatModel { planner }),
        };
        text += &match &self.embedding_model {
            Some(model) => language.say(Message::EmbeddingModel { model }),
            None => language.say(Message::NoEmbeddingModel),
        };
        let model = &self.reranker;
        text += &language.say(Message::Reranker { model });
        text
    }

    fn say_memory(&self, snapshot: &Snapshot) -> String {
        let (language, held, limit) = (snapshot.language, self.history_messages, self.history_limit);
        let room = limit.saturating_sub(held);
        let window = match self.context_left.zip(self.context_window) {
            Some((left, window)) => language.say(Message::ContextLeft { left, window }),
            None => language.say(Message::NoContextLimit),
        };
        language.say(Message::History { window: &window, held, limit, room })
    }

    fn say_files(&self, snapshot: &Snapshot) -> String {
        match self.reads_work_folder {
            true => snapshot.language.say(Message::ReadsWorkFolder),
            false => snapshot.language.say(Message::ReadsDocumentsOnly),
        }
    }

    fn say_collection(&self, snapshot: &Snapshot) -> String {
        let Self { collection, documents, passages, .. } = self;
        snapshot.language.say(Message::Collection { collection, documents: *documents, passages: *passages })
    }
}

fn say_network(snapshot: &Snapshot) -> String {
    let outward = snapshot.tools.iter().filter(|spec| spec.effect == Effect::CallsOut);
    let names = outward.map(|spec| spec.name.as_str()).collect::<Vec<_>>().join(", ");
    snapshot.language.say(Message::Network { names: &names })
}

fn say_tools(snapshot: &Snapshot) -> String {
    let (language, count) = (snapshot.language, snapshot.tools.len());
    let mut text = language.say(Message::Tools { count });
    text.extend(
        snapshot
            .tools
            .iter()
            .map(|spec| format!("\n- {}{}{}", spec.name, language.marks().colon, purpose(spec, language))),
    );
    text
}

fn purpose(spec: &Spec, language: Language) -> &str {
    let first_sentence = spec.description.split(". ").next().unwrap_or_default();
    let in_chinese = words::PURPOSES_IN_CHINESE.iter().find(|(tool, _)| *tool == spec.name);
    language.pick(first_sentence, in_chinese.map_or(first_sentence, |(_, purpose)| purpose))
}

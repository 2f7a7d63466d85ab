//! `llm_config`: what kb knows of itself, from the state of this very run.

use serde::Serialize;

use super::remember::say_preferences;
use super::{Effect, NoArgs, Report, Services, Snapshot, Spec, Tool, ToolError};
use crate::context::Context;
use crate::language::Language;
use crate::model::ModelName;
use crate::store::preferences::Preferences;

pub struct LlmConfig(pub(super) Services);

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
    const IN_CHINESE: &str = "查看我自己的模型、工具、记忆和上下文";
    const EFFECT: Effect = Effect::Read;
    type Args = NoArgs;
    type Report = Configuration;

    fn run(&self, _: NoArgs, context: &Context, snapshot: &Snapshot) -> Result<Configuration, ToolError> {
        let status = self.0.collections.status(context)?;
        let multilingual = self.0.collections.model(context)?.is_some_and(|model| model.multilingual);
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
            reads_work_folder: self.0.work_folder(context).is_some(),
            preferences: snapshot.preferences.clone(),
        })
    }
}

type Wording = fn(&Configuration, &Snapshot) -> String;

/// The words that ask about each subject, and its answer.
const SUBJECTS: &[(&str, Wording)] = &[
    (
        "model|models|llm|planner|gpt|chatgpt|embedding|embeddings|reranker|powered|模型|规划器",
        Configuration::say_models,
    ),
    (
        "context|token|tokens|window|history|messages|turns|conversation|上下文|历史|对话|几轮|窗口",
        Configuration::say_memory,
    ),
    ("file|files|folder|folders|disk|filesystem|文件|目录|磁盘", Configuration::say_files),
    (
        "collection|knowledge base|passages|index|indexed|how many documents|知识库|索引|多少文档|多少份",
        Configuration::say_collection,
    ),
    ("internet|online|web|offline|联网|上网|网络", |_, snapshot| say_network(snapshot)),
    (
        "preference|preferences|about me|my name|who am i|home city|i live|my city|my usual|remembered|\
         you remember|偏好|关于我|我的名字|我叫|我是谁|我住|记住了|记得我|我的城市|常住",
        |configuration, snapshot| say_preferences(&configuration.preferences, snapshot.language),
    ),
    (
        "tool|tools|capabilities|capable|abilities|functions|skills|features|you do|help|\
         工具|功能|能力|本领|做什么|做些什么|干什么|会什么|做啥|干啥|干嘛|帮我",
        |_, snapshot| say_tools(snapshot),
    ),
];

impl Report for Configuration {
    fn say(&self, snapshot: &Snapshot) -> String {
        let asked = SUBJECTS.iter().filter(|(words, _)| snapshot.mentions(words));
        let mut parts: Vec<_> = asked.map(|(_, say)| say(self, snapshot)).collect();
        if parts.is_empty() {
            let (version, tools) = (self.version, self.tools.join(", "));
            parts = vec![
                snapshot.language.pick(
                    format!("I am kb {version}, and I answer questions from your own documents."),
                    format!("我是 kb {version}，根据你自己的文档回答问题。"),
                ),
                self.say_models(snapshot),
                self.say_collection(snapshot),
                self.say_memory(snapshot),
                snapshot.language.pick(format!("My tools are {tools}."), format!("我的工具有：{tools}。")),
            ];
        }
        parts.join("\n")
    }
}

impl Configuration {
    fn say_models(&self, snapshot: &Snapshot) -> String {
        let (language, planner) = (snapshot.language, &self.planner);
        let mut text = match self.context_window {
            None => language.pick(
                format!("I use the built-in planner ({planner}), with no chat model."),
                format!("我使用内置规划器（{planner}），没有使用对话大模型。"),
            ),
            Some(_) => {
                language.pick(format!("I use the chat model {planner}."), format!("我使用的对话模型是 {planner}。"))
            }
        };
        text += &match &self.embedding_model {
            Some(model) => language.pick(format!(" The embedding model is {model}."), format!("嵌入模型是 {model}。")),
            None => {
                language.pick(" This collection has no embedding model yet.", "这个知识库还没有嵌入模型。").to_owned()
            }
        };
        let model = &self.reranker;
        text += &language.pick(format!(" Passages are reranked by {model}."), format!("段落由 {model} 重排。"));
        text
    }

    fn say_memory(&self, snapshot: &Snapshot) -> String {
        let (language, held, limit) = (snapshot.language, self.history_messages, self.history_limit);
        let room = limit.saturating_sub(held);
        let window = match self.context_left.zip(self.context_window) {
            Some((left, window)) => language.pick(
                format!("About {left} of my {window} tokens of context are left."),
                format!("上下文窗口为 {window} 个 token，大约还剩 {left} 个。"),
            ),
            None => language
                .pick(
                    "With no chat model, my context has no token limit.",
                    "我没有使用对话大模型，上下文不受 token 数限制。",
                )
                .to_owned(),
        };
        language.pick(
            format!(
                "{window} My history of this conversation holds {held} of at most {limit} messages, so {room} are left."
            ),
            format!("{window}本次对话的历史记录有 {held} 条消息，上限 {limit} 条，还剩 {room} 条。"),
        )
    }

    fn say_files(&self, snapshot: &Snapshot) -> String {
        let wording = match self.reads_work_folder {
            true => snapshot.language.pick(
                "Yes: with file_read I can read ingested documents, and text files below the work folder. \
                 I can't read hidden or ignored files or anything outside it, and I never change a file.",
                "可以：我能用 file_read 读取已导入的文档和工作目录下的文本文件。\
                 隐藏文件、被忽略的文件和目录之外的文件都不能读，我也不会修改任何文件。",
            ),
            false => snapshot.language.pick(
                "With file_read I can read the documents that you have ingested, and I never change a file. \
                 To let me read other local text files, set a work folder in tools.work_dir.",
                "我可以用 file_read 读取已导入的文档，不会修改任何文件。\
                 如需读取其他本地文本文件，请在 tools.work_dir 中设置工作目录。",
            ),
        };
        wording.to_owned()
    }

    fn say_collection(&self, snapshot: &Snapshot) -> String {
        let Self { collection, documents, passages, .. } = self;
        snapshot.language.pick(
            format!("The collection \"{collection}\" holds {documents} document(s) in {passages} passage(s)."),
            format!("知识库“{collection}”中有 {documents} 份文档，共 {passages} 个段落。"),
        )
    }
}

fn say_network(snapshot: &Snapshot) -> String {
    let outward = snapshot.tools.iter().filter(|spec| spec.effect == Effect::CallsOut);
    let names = outward.map(|spec| spec.name.as_str()).collect::<Vec<_>>().join(", ");
    snapshot.language.pick(
        format!("I can't browse the web. Of my tools, only these call an outside service: {names}."),
        format!("我不能浏览网页。只有这些工具会访问外部服务：{names}。"),
    )
}

fn say_tools(snapshot: &Snapshot) -> String {
    let (language, count) = (snapshot.language, snapshot.tools.len());
    let mut text = language.pick(format!("I have {count} tools:"), format!("我有 {count} 个工具："));
    text.extend(
        snapshot
            .tools
            .iter()
            .map(|spec| format!("\n- {}{}{}", spec.name, language.pick(": ", "："), purpose(spec, language))),
    );
    text
}

fn purpose(spec: &Spec, language: Language) -> &str {
    let first_sentence = spec.description.split(". ").next().unwrap_or_default();
    language.pick(None, spec.in_chinese).unwrap_or(first_sentence)
}

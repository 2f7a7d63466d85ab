//! Every item of the released Rust library, used as a program may use it. This file must go on compiling. A line may
//! be added to it, and none may change.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use kb::{
    Answer, Arguments, Effect, Error, ErrorKind, IngestReport, KnowledgeBase, Options, ParameterType, Passage, Query,
    Question, Result, Sources, Status, Tool, ToolResult,
};

fn is_shared<T: Debug + Send + Sync + 'static>() {}
fn is_value<T: Clone + Debug + Send + Sync + 'static>() {}
fn is_choice<T: Copy + Eq + Debug + Send + Sync + 'static>(_: &[T]) {}
fn is_error<T: std::error::Error>() {}

pub fn types_of_0_3() {
    is_shared::<Sources>();
    is_value::<(KnowledgeBase, Options, Query, Question, IngestReport, Passage, Answer, Tool, Arguments, Error)>();
    is_error::<Error>();
    is_choice(&[ErrorKind::Invalid, ErrorKind::NotFound, ErrorKind::Unavailable, ErrorKind::Other]);
    is_choice(&[Status::Answered, Status::NotFound, Status::NeedsInput, Status::Failed]);
    is_choice(&[Effect::Reads, Effect::CallsOut, Effect::Writes]);
    is_choice(&[ParameterType::Text, ParameterType::Integer, ParameterType::Number, ParameterType::Boolean]);
    let _: (Options, Sources) = Default::default();
    let _: fn(Result<u8>) -> std::result::Result<u8, Error> = |it| it;
    let _: fn(ToolResult) -> std::result::Result<String, Box<dyn std::error::Error + Send + Sync>> = |it| it;
}

pub fn calls_of_0_3(kb: &KnowledgeBase, path: &Path, text: &str, tool: Tool) {
    let _: [(); 2] = [kb::init(), kb::init_with_helper(path)];
    let _: fn(Vec<Tool>) -> ExitCode = kb::run_command;
    let options: Options = Options::new().data_dir(path).data_dir(text).config_file(path).setting(text, text);
    let _: [Result<KnowledgeBase>; 4] =
        [KnowledgeBase::open(path), KnowledgeBase::open(text), KnowledgeBase::open_with(options), kb.collection(text)];
    let sources: Sources = Sources::new().path(path).path(text).exclude(text);
    let _: [Result<IngestReport>; 4] =
        [kb.ingest(sources), kb.ingest(path), kb.ingest(text), kb.ingest(PathBuf::new())];
    let query: Query = Query::new(text).limit(1_usize).path(text);
    let _: [Result<Vec<Passage>>; 3] = [kb.search(query), kb.search(text), kb.search(String::new())];
    let question: Question = Question::new(text).session(text).path(text);
    let _: [Result<Answer>; 3] = [kb.ask(question), kb.ask(text), kb.ask(String::new())];
    let _: Result<()> =
        kb.add_tool(tool.required(text, ParameterType::Text, text).optional(text, ParameterType::Text, text));
    let _: Tool = Tool::new(text, text, Effect::Reads, |_: &Arguments| -> ToolResult { Ok(String::new()) });
}

pub fn results_of_0_3(report: &IngestReport, passage: &Passage, answer: &Answer, call: &Arguments, error: &Error) {
    let _: [usize; 4] = [report.added(), report.updated(), report.removed(), report.unchanged()];
    let _: [Vec<(&str, &str)>; 3] = [report.failed(), report.skipped(), report.warnings()];
    let _: (&str, &str, Option<&str>, Option<u32>) =
        (passage.text(), passage.path(), passage.heading(), passage.page());
    let _: [String; 3] = [passage.source(), passage.to_json(), answer.to_json()];
    let _: (&str, Status, &[Passage]) = (answer.text(), answer.status(), answer.citations());
    let _: (Option<&str>, Option<i64>) = (call.text(""), call.integer(""));
    let _: (Option<f64>, Option<bool>) = (call.number(""), call.boolean(""));
    let _: ErrorKind = error.kind();
}

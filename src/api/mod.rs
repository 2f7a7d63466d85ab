//! The public API, which `lib.rs` exports and the terminal's commands use.
//!
//! Whatever is `pub` here is promised for good. So each type wraps an internal one, and none shows a dependency's.

mod error;
mod helper;
mod options;
mod requests;
mod results;
mod tool;

use std::path::Path;
use std::{fmt, panic, thread};

pub use self::error::{Error, ErrorKind, Result};
pub use self::helper::{init, init_with_helper};
pub use self::options::Options;
pub use self::requests::{Query, Question, Sources};
pub use self::results::{Answer, IngestReport, Passage, Status};
pub use self::tool::{Arguments, Effect, ParameterType, Tool, ToolResult};
use crate::app::App;
use crate::config::check_collection_name;
use crate::context::Context;
use crate::error as internal;
use crate::system::clock::Clock;
use crate::{agent, ingest, search, system};

/// An open data folder, and the collection in it that calls act on.
///
/// Open a folder once and clone the handle: clones share the loaded models, and any thread may use them. The `kb`
/// command and other programs may use the same folder at the same time.
///
/// Every call blocks until it is done. In async code, make it where blocking is allowed, as in `spawn_blocking`.
#[derive(Clone)]
pub struct KnowledgeBase {
    pub(crate) app: App,
    pub(crate) context: Context,
    options: Options,
}

impl KnowledgeBase {
    /// Opens a data folder, and creates it if there is none. All other settings are those of the `kb` command.
    ///
    /// # Errors
    ///
    /// As for [`Self::open_with`].
    pub fn open(data_dir: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(Options::new().data_dir(data_dir))
    }

    /// Opens the data folder that the options name. Models are loaded, and downloaded if need be, on first use.
    ///
    /// # Errors
    ///
    /// Fails if [`init`] has not been called, if a setting is wrong, or if the folder cannot be opened.
    pub fn open_with(options: Options) -> Result<Self> {
        if !system::helper::is_chosen() {
            let advice = "call kb::init() on the first line of main, before you open a data folder";
            return Err(internal::Error::invalid(advice).into());
        }
        blocking(|| {
            let settings = options.layers()?.settings()?;
            let context = Context::local(&settings.collection);
            let app = App::open(settings, Clock::from_environment()?, options.downloads.clone())?;
            Ok(Self { app, context, options })
        })
    }

    /// A handle on another collection in the same data folder. The first ingest creates the collection.
    ///
    /// # Errors
    ///
    /// Fails if a collection cannot have this name.
    pub fn collection(&self, name: &str) -> Result<Self> {
        check_collection_name(name)?;
        Ok(Self { context: Context::local(name), ..self.clone() })
    }

    /// Reads files and folders into the collection and remembers them, as `kb ingest` does. Only what has changed
    /// since the last time is read.
    ///
    /// # Errors
    ///
    /// Fails if a path does not exist, or if the collection cannot be written. A file that cannot be read is no
    /// error: [`IngestReport::failed`] names it, and the other files are read.
    pub fn ingest(&self, sources: impl Into<Sources>) -> Result<IngestReport> {
        let Sources { mut paths, places, every, exclude, unexclude, observer } = sources.into();
        let (ingester, context) = (&self.app.ingester, &self.context);
        let observe = &|progress: ingest::Progress| observer.iter().for_each(|observer| observer(progress));
        blocking(|| {
            let is_all = paths.is_empty() && places.is_empty();
            ingester.settle_mirrors(context, &unexclude)?;
            ingester.fetch_mirrors(context, |_| is_all, observe)?;
            for place in places {
                paths.push(ingester.add_mirror(context, place, every, observe)?);
            }
            let request = ingest::Request { paths, exclude, unexclude, ..Default::default() };
            ingester.sync(context, &request, observe).map(IngestReport)
        })
    }

    /// Finds the passages that match a query, best first, as `kb search` does.
    ///
    /// # Errors
    ///
    /// Fails if the query or the collection is empty.
    pub fn search(&self, query: impl Into<Query>) -> Result<Vec<Passage>> {
        let Query { text, limit, mode, filter } = query.into();
        blocking(|| {
            let context = self.context.narrowed(&filter)?;
            let mut passages = self.app.searcher.search(&context, &search::Query { text: &text, limit, mode })?;
            if passages.is_empty() && self.app.collections.status(&context)?.passages == 0 {
                let advice = format!("the collection {:?} is empty; run `kb ingest PATH` first", context.collection);
                return Err(internal::Error::not_found(advice));
            }
            passages.iter_mut().for_each(|passage| passage.add_preview());
            Ok(passages.into_iter().map(Passage).collect())
        })
    }

    /// Answers a question from the documents or with a tool, as `kb ask` does.
    ///
    /// # Errors
    ///
    /// Fails if the question is empty or too long. A question that the documents do not answer is no error: see
    /// [`Answer::status`].
    pub fn ask(&self, question: impl Into<Question>) -> Result<Answer> {
        let Question { text, session, filter, mut observer } = question.into();
        blocking(|| {
            let context = self.context.narrowed(&filter)?;
            let answer = self.app.agent.ask(&context, agent::Request::new(text, session), &mut observer);
            // "Forget everything" begins an erasure, which must not wait for the program to end.
            self.resume_erasing();
            answer.map(Answer::new)
        })
    }

    /// Offers a tool to the chat model, in every collection of this handle and its clones.
    ///
    /// # Errors
    ///
    /// Fails if the tool's name is taken, or if it or a parameter's name is not allowed: see [`Tool::new`].
    pub fn add_tool(&self, tool: Tool) -> Result<()> {
        Ok(tool.add_to(&self.app)?)
    }
}

impl fmt::Debug for KnowledgeBase {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("KnowledgeBase");
        fields.field("data_dir", &self.app.settings.data_dir).field("collection", &self.context.collection);
        fields.finish_non_exhaustive()
    }
}

/// kb waits on a Tokio runtime of its own, which would panic on a thread of the caller's runtime.
fn blocking<T: Send>(work: impl FnOnce() -> internal::Result<T> + Send) -> Result<T> {
    if tokio::runtime::Handle::try_current().is_err() {
        return Ok(work()?);
    }
    Ok(thread::scope(|scope| scope.spawn(work).join()).unwrap_or_else(|panic| panic::resume_unwind(panic))?)
}

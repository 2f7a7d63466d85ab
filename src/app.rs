//! Builds kb's parts from the settings, once, for every front door.

use std::sync::Arc;

use tempfile::TempDir;

use crate::agent::{Agent, Parts};
use crate::collection::Collections;
use crate::config::Settings;
use crate::context::Context;
use crate::errands::{self, Reminders};
use crate::error::{Error, Result};
use crate::grid::Grids;
use crate::ingest::Ingester;
use crate::llm::ChatModel;
use crate::model::{DownloadObserver, Models};
use crate::script;
use crate::search::Searcher;
use crate::search::library::Library;
use crate::store::Store;
use crate::system::clock::Clock;
use crate::tools::{Registry, Services};

#[derive(Clone)]
pub struct App {
    pub settings: Arc<Settings>,
    pub clock: Clock,
    pub store: Store,
    pub models: Models,
    pub collections: Collections,
    pub searcher: Searcher,
    pub library: Library,
    pub grids: Grids,
    pub ingester: Ingester,
    pub tools: Arc<Registry>,
    pub reminders: Reminders,
    pub agent: Agent,
}

impl App {
    /// Opens the database. Models and indexes load on first use.
    pub fn open(settings: Settings, clock: Clock, downloads: DownloadObserver) -> Result<Self> {
        let settings = Arc::new(settings);
        let chat = ChatModel::connect(&settings.llm)?.map(Arc::new);
        let store = Store::open(&settings.data_dir)?;
        let models = Models::new(&settings.embedding, downloads)?;
        let collections = Collections::new(store.clone(), &settings)?;
        let searcher = Searcher::new(settings.clone(), collections.clone(), models.clone());
        let library = Library::new(collections.clone());
        let grids = Grids {
            settings: settings.clone(),
            store: store.clone(),
            collections: collections.clone(),
            searcher: searcher.clone(),
            chat: chat.clone(),
        };
        let ingester = Ingester {
            settings: settings.clone(),
            clock: clock.clone(),
            store: store.clone(),
            collections: collections.clone(),
            models: models.clone(),
        };
        let errands = errands::Services::new(settings.clone(), store.clone(), collections.clone(), clock.clone());
        let reminders = errands.reminders().clone();
        let tools = Arc::new(Registry::new(Services {
            settings: settings.clone(),
            clock: clock.clone(),
            store: store.clone(),
            collections: collections.clone(),
            searcher: searcher.clone(),
            library: library.clone(),
            // Whatever calls a tool has a model of its own, or none.
            grids: Grids { chat: None, ..grids.clone() },
            chat: chat.clone(),
            errands,
            outside: Default::default(),
        }));
        let agent = Agent::new(Parts {
            settings: settings.agent.clone(),
            clock: clock.clone(),
            store: store.clone(),
            collections: collections.clone(),
            searcher: searcher.clone(),
            library: library.clone(),
            tools: tools.clone(),
            chat,
        });
        Ok(Self {
            settings,
            clock,
            store,
            models,
            collections,
            searcher,
            library,
            grids,
            ingester,
            tools,
            reminders,
            agent,
        })
    }

    /// An app on a temporary data folder with the embedded index, which lasts as long as the returned handle.
    pub fn scratch(settings: Settings, clock: Clock, downloads: DownloadObserver) -> Result<(Self, TempDir)> {
        let folder = tempfile::Builder::new().prefix("kb-").tempdir();
        let folder = folder.map_err(|error| Error::io("create a folder in", &std::env::temp_dir(), error))?;
        let settings = Settings { data_dir: folder.path().join("data"), qdrant: Default::default(), ..settings };
        Ok((Self::open(settings, clock, downloads)?, folder))
    }

    /// Loads the collection's index and models, so that the first question does not wait for them.
    pub fn warm_up(&self, context: &Context) -> Result<()> {
        self.collections.check_index(context)?;
        self.searcher.check_model(context)?;
        self.searcher.warm_up(context)
    }

    pub fn script_parts(&self) -> script::Parts {
        script::Parts { settings: self.settings.scripts.clone(), clock: self.clock.clone(), tools: self.tools.clone() }
    }
}

//! What the built-in tools work with.

use std::path::Path;
use std::sync::Arc;

use super::Reminders;
use crate::clock::Clock;
use crate::collection::Collections;
use crate::config::Settings;
use crate::context::Context;
use crate::llm::ChatModel;
use crate::search::Searcher;
use crate::search::library::Library;
use crate::store::Store;

#[derive(Clone)]
pub struct Services {
    pub settings: Arc<Settings>,
    pub clock: Clock,
    pub store: Store,
    pub collections: Collections,
    pub searcher: Searcher,
    pub library: Library,
    pub reminders: Reminders,
    pub chat: Option<Arc<ChatModel>>,
}

impl Services {
    /// The work folder belongs to no collection, so a caller held to some collections has none.
    pub(super) fn work_folder(&self, context: &Context) -> Option<&Path> {
        self.settings.tools.work_dir.as_deref().filter(|_| context.allowed.is_none())
    }
}

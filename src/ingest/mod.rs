//! INTERFACE DRAFT
#[derive(Default)] pub struct Request { pub paths: Vec<PathBuf> /* none: every known source */, pub exclude: Vec<String>, pub include: Vec<String> }
impl Request { pub fn paths(paths: impl IntoIterator<Item = PathBuf>) -> Self; }
/// Clone + Serialize + ToSchema
pub struct Report { pub added: usize, pub updated: usize, pub removed: usize, pub unchanged: usize, pub embedded: usize, pub skipped: Vec<Problem>, pub failed: Vec<Problem>, pub warnings: Vec<Problem> }
/// Copy + Serialize + ToSchema
pub struct Progress { pub stage: Stage, pub done: usize, pub total: usize }
pub enum Stage { Waiting, Reading, Embedding, Indexing }
#[derive(Clone)] pub struct Ingester;
impl Ingester {
    /// One sync at a time per collection, across processes; a second waits. A folder's documents get paths that start with the folder's own name (uploads: ingest <data_dir>/uploads/<collection>/uploads to get "uploads/NAME").
    pub fn sync(&self, context: &Context, request: &Request, progress: &(dyn Fn(Progress) + Sync)) -> Result<Report>;
    /// Syncs every known source now and after each change, until the context is cancelled. Blocks.
    pub fn watch(&self, context: &Context, on_sync: &dyn Fn(Result<Report>)) -> Result<()>;
    /// Drops a document (id or path), folder or glob and keeps it out of later syncs; gives the count. Never touches files. Syncing that exact path again brings it back.
    pub fn remove(&self, context: &Context, target: &str) -> Result<usize>;
}
// app.rs: #[derive(Clone)] pub struct App { pub settings: Arc<Settings>, pub clock, pub store, pub models, pub collections, pub searcher, pub ingester, pub tools, pub reminders, pub agent }
//   App::open(settings: Settings, clock: Clock, downloads: model::DownloadObserver /* Default: silent */) -> Result<App>   (cheap; nothing loads)
//   App::warm_up(&self, &Context) -> Result<()>   (loads the collection's models and index)
//   App::scratch(&self-less) : App::scratch(settings: Settings, clock, downloads) -> Result<(App, tempfile::TempDir)>  (temporary data folder, embedded index; for eval)

//! INTERFACE DRAFT
pub const MAX_QUERY_CHARS: usize = 4000;
pub const MAX_RESULTS: usize = 100;
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, JsonSchema, clap::ValueEnum)]
pub enum Mode { #[default] Hybrid, Dense, Keyword }
pub struct Query<'a> { pub text: &'a str, pub limit: usize, pub mode: Mode, /** glob, or a file or folder */ pub path: Option<&'a str> }
/// Clone + Debug + Serialize + Deserialize
pub struct Evidence {
    /// The top 3, reranked and widened; the nearest ones when the evidence is weak. Empty when nothing matches.
    pub passages: Vec<Passage>,
    /// The text that answers. Empty when the evidence is weak.
    pub quotes: Vec<Quote>,
    /// From 0 to 1; 0.5 is the default threshold.
    pub strength: f32,
    /// Things that the reader should know (a changed or stale file, versions that disagree, keyword-only search, empty collection).
    pub caveats: Vec<Caveat>,
}
impl Evidence { pub fn is_sufficient(&self) -> bool; }
impl Caveat { pub fn say(&self, language: Language) -> String; }
pub struct Quote { /** index into passages */ pub passage: usize, pub text: String }
#[derive(Clone)] pub struct Searcher;
impl Searcher {
    /// Errors: Invalid for an empty query or bad glob, TooLarge for a long one, NotFound for an empty collection or a path that matches nothing.
    pub fn search(&self, context: &Context, query: &Query) -> Result<Vec<Passage>>;
    /// An empty collection is no error here: no passages, and Caveat::EmptyCollection.
    pub fn evidence(&self, context: &Context, question: &str, path: Option<&str>) -> Result<Evidence>;
}
// agent/extractive.rs:
//   pub struct Extractive { pub text: String, pub citations: Vec<Passage>, pub found: bool }
//   /// Markers start at [first_number]. When not found, citations are the nearest passages.
//   pub fn answer(evidence: &Evidence, language: Language, first_number: usize) -> Extractive
// terms: pub fn terms::of(text: &str) -> Vec<String> (stemmed, no stop words, Chinese singles and pairs); pub fn terms::fold(text: &str) -> String (case, accents, full-width)
// model: #[derive(Clone)] Models; Models::embedder(&self, &Context, &ModelName) -> Result<Arc<Embedder>>; ModelName::english(), ::multilingual();
//        Embedder::embed_query(&self, text) -> Result<Vec<f32>> (unit length; the last few are cached, so search reuses yours); Embedder::fingerprint() -> &str; Embedder::name() -> &ModelName
//        Searcher::embedder(&self, &Context) -> Result<Option<Arc<Embedder>>>: the collection's own model (None: empty collection, or no model to be had). Use this one for intent, so that no second model loads.
//        Models::describe(&self) -> ModelsInfo { engine: &'static str, reranker: &'static str, folder: PathBuf }; Models::is_cached(&ModelName) -> bool; ModelName::reranker()

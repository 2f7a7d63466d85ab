//! Gets an embedder: from the built-in engine, or from the server that `embedding.url` names.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;

use super::catalog::Role;
use super::encoder::Encoder;
use super::lending::Lent;
use super::served::{self, EmbeddingServer, Served};
use super::tokenizer::Tokenizer;
use super::{Embedder, ModelName, Models, Slot};
use crate::config;
use crate::context::Context;
use crate::document::ModelRecord;
use crate::error::{Error, ErrorKind, Result};

pub struct Embedders {
    built_in: Mutex<HashMap<ModelName, Arc<Slot<Embedder>>>>,
    served: Option<Arc<Served>>,
    /// Stands in for that of a served model.
    vocabulary: Slot<Tokenizer>,
}

impl Embedders {
    pub fn new(settings: &config::Embedding) -> Result<Self> {
        let served = Served::named_in(settings)?.map(Arc::new);
        Ok(Self { built_in: Mutex::default(), served, vocabulary: Slot::default() })
    }

    pub fn loaded(&self, record: &ModelRecord) -> Option<Arc<Embedder>> {
        let slot = self.built_in.lock().get(&ModelName::recorded(&record.name))?.clone();
        slot.loaded().filter(|embedder| embedder.continues(&record.fingerprint))
    }
}

impl Models {
    pub fn server(&self) -> Option<&EmbeddingServer> {
        self.0.embedders.served.as_ref().map(|served| &served.server)
    }

    /// The model that a value of `embedding.model` stands for, unless the documents are to decide.
    pub fn named(&self, setting: &str) -> Option<ModelName> {
        if self.server().is_some() { Some(ModelName::recorded(setting)) } else { ModelName::parse(setting) }
    }

    /// An embedder for a new build. Fails as `Unavailable` when the model cannot be had.
    pub fn embedder(&self, context: &Context, name: &ModelName) -> Result<Arc<Embedder>> {
        self.embedder_after(context, name, &[])
    }

    /// The same. Where a server gives the vectors of an `earlier` model, those that are stored serve on.
    pub fn embedder_after(
        &self,
        context: &Context,
        name: &ModelName,
        earlier: &[ModelRecord],
    ) -> Result<Arc<Embedder>> {
        match &self.0.embedders.served {
            Some(served) => self.recorded_embedder(context, &served.identify(context, name.as_str(), earlier)?),
            None => self.built_in(context, name),
        }
    }

    /// The embedder that made a collection's vectors. Fails as `Conflict` when the model has changed since,
    /// which of a server is only known once it is used.
    pub fn recorded_embedder(&self, context: &Context, record: &ModelRecord) -> Result<Arc<Embedder>> {
        let ModelRecord { name, fingerprint, .. } = record;
        let conflict = |message| Error::new(ErrorKind::Conflict, message);
        if record.is_served() {
            let served = self.0.embedders.served.clone().ok_or_else(|| conflict(needs_server(name)))?;
            let session = served.session(context, record);
            return Ok(Arc::new(Embedder::served(session, record.clone(), self.vocabulary(context))));
        }
        if let Some(loan) = self.loan(context, Lent::Embedder(record.clone()))? {
            return Ok(Arc::new(Embedder::borrowed(loan, record.clone())));
        }
        Some(self.built_in(context, &ModelName::recorded(name))?)
            .filter(|embedder| embedder.continues(fingerprint))
            .ok_or_else(|| conflict(format!("{name} has changed since the collection was embedded; run `kb reindex`")))
    }

    /// What to tell a user whose settings name another model than the one that a collection has `held`.
    pub fn mismatch(&self, held: &ModelRecord, setting: &str) -> Option<String> {
        let name = &held.name;
        let other = match (held.is_served(), self.server().is_some()) {
            (false, false) => format!("embedding.model names {}", ModelName::recorded(name).conflicting(setting)?),
            (true, false) => return Some(needs_server(name)),
            (true, true) if setting == served::ANY || setting == name => return None,
            (true, true) => format!("embedding.model names {setting}"),
            (false, true) => "embedding.url names a server".to_owned(),
        };
        Some(format!("the collection was embedded with {name}, and {other}; run `kb reindex` to switch, or unset it"))
    }

    fn built_in(&self, context: &Context, name: &ModelName) -> Result<Arc<Embedder>> {
        let slot = self.0.embedders.built_in.lock().entry(name.clone()).or_default().clone();
        slot.get_or_load(context, || {
            Ok(Embedder::built_in(
                name,
                Encoder::new(self.load(context, name, Role::Embedding)?, self.0.cores.clone())?,
            ))
        })
    }

    /// The English reranker's, if that is here: a search is to download nothing for it.
    fn vocabulary(&self, context: &Context) -> Option<Arc<Tokenizer>> {
        let prepared = || self.0.cache.open(&ModelName::reranker(false)).ok_or_else(|| Error::not_found("no reranker"));
        self.0.embedders.vocabulary.get_or_load(context, || prepared()?.tokenizer()).ok()
    }
}

fn needs_server(name: &str) -> String {
    format!(
        "the collection was embedded with {name} on a server; set embedding.url, or run `kb reindex` to switch to a built-in model"
    )
}

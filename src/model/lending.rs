//! A process that lasts lends the models that it has loaded to short commands on the same data folder, which then load none.
//! Whatever goes wrong, the lender hangs up and the borrower loads its own.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Models, prepared};
use crate::config::JudgeModel;
use crate::context::Context;
use crate::document::ModelRecord;
use crate::error::Result;
use crate::system::lock;
use crate::system::socket::{self, Connection, Listening};

#[derive(Default)]
pub struct Sharing {
    part: OnceLock<Part>,
    listening: Mutex<Option<(Listening, File)>>,
    has_ended: AtomicBool,
}

struct Part {
    is_lender: bool,
    /// The file that says where the lender listens, and the one that it locks.
    address: PathBuf,
    holder: PathBuf,
    /// Equal for processes whose models give the same results.
    signature: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Lent {
    Embedder(ModelRecord),
    Reranker { multilingual: bool },
    Judge(JudgeModel),
}

/// Each has the arguments of the model's method, and is answered with its result.
#[derive(Serialize, Deserialize)]
pub enum Work {
    IsLoaded,
    Query(String),
    Passages(Vec<String>),
    Count(String),
    Scores(String, Vec<String>),
    Entails(String, String),
    Agrees(String, String),
    Assess(String, String),
}

/// What may come after [`Work::Assess`], on the same connection.
#[derive(Serialize, Deserialize)]
pub enum FollowUp {
    Agrees,
    ShortAnswer(Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub struct Call {
    signature: String,
    model: Lent,
    work: Work,
}

/// One caller's use of one of the lender's models.
pub struct Loan {
    models: Models,
    context: Box<Context>,
    model: Lent,
}

impl Models {
    /// From the first use of a model on, unless another process does already.
    pub fn lend(&self, data_dir: &Path) {
        self.take_part(data_dir, true);
    }

    pub fn borrow(&self, data_dir: &Path) {
        self.take_part(data_dir, false);
    }

    pub fn stop_lending(&self) {
        self.0.sharing.has_ended.store(true, Ordering::Relaxed);
        self.0.sharing.listening.lock().take().into_iter().for_each(|(listening, _lock)| listening.stop());
    }

    fn take_part(&self, data_dir: &Path, is_lender: bool) {
        // Two builds between releases have one version.
        let program = std::env::current_exe().ok().and_then(|path| prepared::stamp(&path));
        let super::ModelsInfo { engine, folder } = self.describe();
        let signature = format!("{} {program:?} {engine} {folder:?}", env!("CARGO_PKG_VERSION"));
        let address = data_dir.join("locks").join(lock::MODELS).with_extension("address");
        let _ =
            self.0.sharing.part.set(Part { is_lender, holder: address.with_extension("holder"), address, signature });
    }

    /// Comes before every use of a model, and so a lender also starts here, or takes the place of one that has gone.
    pub(super) fn loan(&self, context: &Context, model: Lent) -> Result<Option<Loan>> {
        let Some(part) = self.part() else { return Ok(None) };
        if part.is_lender {
            self.listen(part).unwrap_or_else(|error| tracing::debug!("no models are lent: {error}"));
            return Ok(None);
        }
        let loan = Loan { models: self.clone(), context: Box::new(context.clone()), model };
        Ok(loan.ask(Work::IsLoaded, || Ok(false))?.then_some(loan))
    }

    fn part(&self) -> Option<&Part> {
        self.0.sharing.part.get().filter(|_| !self.0.sharing.has_ended.load(Ordering::Relaxed))
    }

    fn listen(&self, part: &Part) -> Result<()> {
        let mut listening = self.0.sharing.listening.lock();
        if listening.is_none()
            && let Some(lock) = lock::try_take(&part.holder)?
        {
            let models = self.clone();
            let answer = move |connection| _ = models.answer(connection);
            *listening = Some((socket::listen(&part.address, Default::default(), answer)?, lock));
        }
        Ok(())
    }

    fn answer(&self, mut connection: Connection) -> Option<()> {
        let Call { signature, model, work } = connection.receive()?;
        (signature == self.part()?.signature).then_some(())?;
        match model {
            Lent::Embedder(record) => {
                let embedder = self.0.embedders.loaded(&record)?;
                match work {
                    Work::IsLoaded => connection.send(&true),
                    Work::Query(text) => connection.send(&embedder.embed_query(&text).ok()?),
                    Work::Passages(texts) => connection.send(&embedder.embed_in_turn(&borrowed(&texts)).ok()?),
                    Work::Count(text) => connection.send(&embedder.count_tokens(&text).ok()?),
                    _ => None,
                }
            }
            Lent::Reranker { multilingual } => {
                let reranker = self.0.rerankers[usize::from(multilingual)].loaded()?;
                match work {
                    Work::IsLoaded => connection.send(&true),
                    Work::Scores(question, texts) => {
                        connection.send(&reranker.scores(&question, &borrowed(&texts)).ok()?)
                    }
                    _ => None,
                }
            }
            Lent::Judge(model) => {
                let judge = self.0.judges.loaded[model as usize].loaded()?;
                match work {
                    Work::IsLoaded => connection.send(&true),
                    Work::Entails(text, claim) => {
                        connection.send(&judge.entails(&text, &claim).map(|it| [it.supported, it.contradicted]).ok()?)
                    }
                    Work::Agrees(question, text) => connection.send(&judge.agrees(&question, &text).ok()?),
                    Work::Assess(question, text) => {
                        let assessment = judge.assess(&question, &text).ok()?;
                        connection.send(&assessment.answerable)?;
                        loop {
                            match connection.receive()? {
                                FollowUp::Agrees => connection.send(&assessment.agrees().ok()?),
                                FollowUp::ShortAnswer(texts) => {
                                    connection.send(&assessment.short_answer(&borrowed(&texts)).ok()?)
                                }
                            }?;
                        }
                    }
                    _ => None,
                }
            }
        }
    }
}

impl Loan {
    /// The lender's result, or else that of `own`.
    pub fn ask<T: DeserializeOwned>(&self, work: Work, own: impl FnOnce() -> Result<T>) -> Result<T> {
        self.ask_on(&mut self.connect(), &self.call(work), own)
    }

    /// Ends all borrowing, and so has `load` give a model of this process.
    pub fn end<T>(&self, load: impl FnOnce(&Models, &Context) -> T) -> T {
        self.models.0.sharing.has_ended.store(true, Ordering::Relaxed);
        load(&self.models, &self.context)
    }

    pub fn call(&self, work: Work) -> Option<Call> {
        Some(Call { signature: self.models.part()?.signature.clone(), model: self.model.clone(), work })
    }

    pub fn connect(&self) -> Option<Connection> {
        let Part { address, holder, .. } = self.models.part()?;
        // An address without its lock is of a process that was killed, or of the original of a copied folder.
        // Anyone may listen there by now.
        if let Some(_vacant) = address.exists().then(|| lock::try_take(holder))?.ok()? {
            let _ = std::fs::remove_file(address);
            return None;
        }
        Connection::open(address)
    }

    pub fn ask_on<T: DeserializeOwned>(
        &self,
        connection: &mut Option<Connection>,
        call: &impl Serialize,
        own: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some((open, part)) = connection.as_mut().zip(self.models.part()) else { return own() };
        match open.ask(&self.context, call, || lock::check_owner(&part.holder)) {
            Ok(Some(reply)) => return Ok(reply),
            Ok(None) => {}
            Err(error) if error.is_interruption() => return Err(error),
            // The lender is suspended, and would keep each later call waiting too.
            Err(_) => self.end(|_, _| ()),
        }
        *connection = None;
        own()
    }
}

pub fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| (*text).to_owned()).collect()
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

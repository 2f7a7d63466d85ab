//! A loaded graph, on kb's own kernels where they serve, and otherwise on the general engine `rten`.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use rten::{ModelOptions, RunOptions, ThreadPool};
use rten_tensor::prelude::*;

use super::Tensor;
use crate::model::files::COMPILED_WEIGHTS;
use crate::system::digest::{self, Hash};

/// Unoptimised, kb's kernels would be a hundred times slower than `rten`, which is always optimised.
#[cfg(target_arch = "x86_64")]
const IS_OPTIMISED: bool = option_env!("KB_UNOPTIMISED").is_none();

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

pub struct Names {
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

pub struct Given<'a> {
    pub shape: Vec<usize>,
    pub values: Values<'a>,
}

pub enum Values<'a> {
    Integers(&'a [i64]),
    Floats(&'a [f32]),
}

pub trait Model: Send + Sync {
    fn names(&self) -> &Names;

    /// Inputs and outputs go by their places among the names.
    fn run(&self, inputs: &[(usize, Given)], wanted: &[usize], threads: &Threads) -> Result<Vec<Tensor<f32>>, Failure>;
}

/// The threads of one session, which start when they are first needed.
pub struct Threads {
    pub count: usize,
    pool: LazyLock<Arc<ThreadPool>, Box<dyn FnOnce() -> Arc<ThreadPool> + Send>>,
}

impl Threads {
    pub fn new(count: usize) -> Self {
        let count = count.max(1);
        Self { count, pool: LazyLock::new(Box::new(move || Arc::new(ThreadPool::with_num_threads(count)))) }
    }

    /// Work for one thread stays on the caller's.
    #[cfg(target_arch = "x86_64")]
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        if self.count == 1 { work() } else { self.pool.run(work) }
    }
}

/// The vector instructions of kb's own kernels, if they run here.
pub fn instructions() -> Option<&'static str> {
    #[cfg(target_arch = "x86_64")]
    if IS_OPTIMISED {
        return super::fused::instructions();
    }
    None
}

/// Sessions of one graph share its weights, which stay loaded for the life of the process.
pub fn shared(graph: &[u8], folder: &Path) -> Result<Arc<dyn Model>, Failure> {
    type Loading = Arc<Mutex<Option<Arc<dyn Model>>>>;
    static LOADED: Mutex<std::collections::BTreeMap<Hash, Loading>> = Mutex::new(std::collections::BTreeMap::new());
    let path = folder.join(COMPILED_WEIGHTS);
    let written = format!("{path:?} {:?}", path.metadata().and_then(|file| file.modified()).ok());
    let loading = LOADED.lock().entry(digest::hash(&[graph, written.as_bytes()])).or_default().clone();
    let mut loaded = loading.lock();
    if let Some(model) = &*loaded {
        return Ok(model.clone());
    }
    // Mapped, a vocabulary of 100 MB costs only the rows that are used. kb never writes into the file, but replaces it.
    let map = path.exists().then(|| std::fs::File::open(&path).and_then(|file| unsafe { memmap2::Mmap::map(&file) }));
    let weights = map.transpose()?.map(|map| &*Box::leak(Box::new(map)));
    let model = load(graph, weights.map(|it| &it[..]))?;
    // The engine has made its own copy of the matrices. Any page that it wants again is read again.
    #[cfg(unix)]
    weights.iter().try_for_each(|weights| unsafe { weights.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) })?;
    Ok(loaded.insert(model.into()).clone())
}

/// Only a graph that kb has compiled has `weights` beside it.
fn load(graph: &[u8], weights: Option<&'static [u8]>) -> Result<Box<dyn Model>, Failure> {
    #[cfg(target_arch = "x86_64")]
    if let Some(weights) = weights.filter(|_| IS_OPTIMISED)
        && let Some(model) = super::fused::load(&crate::model::onnx::read(graph)?, weights)
    {
        return Ok(model);
    }
    Ok(Box::new(General::load(graph, weights)?))
}

pub struct General {
    model: rten::Model,
    names: Names,
}

impl General {
    pub fn load(graph: &[u8], weights: Option<&'static [u8]>) -> Result<Self, Failure> {
        let mut options = ModelOptions::with_all_ops();
        if let Some(weights) = weights {
            options.external_data_static(COMPILED_WEIGHTS, weights);
        }
        let model = options.prepack_weights(true).load(graph.to_vec())?;
        let name = |&node| model.node_info(node).and_then(|it| it.name()).unwrap_or_default().to_owned();
        let [inputs, outputs] = [model.input_ids(), model.output_ids()].map(|nodes| nodes.iter().map(name).collect());
        Ok(Self { model, names: Names { inputs, outputs } })
    }
}

impl Model for General {
    fn names(&self) -> &Names {
        &self.names
    }

    fn run(&self, inputs: &[(usize, Given)], wanted: &[usize], threads: &Threads) -> Result<Vec<Tensor<f32>>, Failure> {
        let fed = inputs.iter().map(|(number, Given { shape, values })| {
            let value = match *values {
                Values::Floats(values) => rten_tensor::TensorView::from_data(&shape[..], values).into(),
                // rten computes in 32 bits where ONNX says 64.
                Values::Integers(ids) => {
                    rten_tensor::Tensor::from_data(&shape[..], ids.iter().map(|&id| id as i32).collect::<Vec<_>>())
                        .into()
                }
            };
            (self.model.input_ids()[*number], value)
        });
        let wanted: Vec<_> = wanted.iter().map(|&number| self.model.output_ids()[number]).collect();
        let options = RunOptions::default().with_thread_pool(Some(threads.pool.clone()));
        let tensor = |result: rten::Value| {
            let result = rten_tensor::Tensor::<f32>::try_from(result)?;
            Ok(Tensor { shape: result.shape().to_vec(), values: result.into_data() })
        };
        self.model.run(fed.collect(), &wanted, Some(options))?.into_iter().map(tensor).collect()
    }
}

//! Runs graphs on named tensors, on the built-in engines or on ONNX Runtime. The choice holds for the whole process.

#[allow(unsafe_code)]
mod adapter;
#[cfg(target_arch = "x86_64")]
mod fused;
#[allow(unsafe_code)]
mod model;

use std::path::PathBuf;
use std::sync::OnceLock;

use ort::session::{Session, SessionInputValue};
use ort::value::TensorRef;

use super::workers::Workers;
use crate::error::{Error, Result};

/// An ONNX file, and the folder that holds any weights outside it.
pub struct Graph {
    pub nodes: Vec<u8>,
    pub folder: PathBuf,
}

pub struct Tensor<T> {
    pub shape: Vec<usize>,
    pub values: Vec<T>,
}

pub enum Input<'a> {
    Integers(&'a Tensor<i64>),
    Floats(&'a Tensor<f32>),
}

impl Tensor<i64> {
    /// A batch of one text.
    pub fn row(values: &[u32]) -> Self {
        Self { shape: vec![1, values.len()], values: values.iter().map(|&value| value.into()).collect() }
    }
}

/// A graph that several callers may run at once.
pub struct Runner(Workers<Session>);

impl Runner {
    /// Up to `callers` run it at once, each on `threads` threads.
    pub fn new(graph: Graph, callers: usize, threads: usize) -> Result<Self> {
        let sessions = Workers::new(callers, move || {
            let builder = Session::builder(&environment()?).map_err(failed)?;
            let builder = builder.with_intra_threads(threads).map_err(failed)?;
            let folder = graph.folder.to_string_lossy();
            let mut builder = builder.with_config_entry(adapter::WEIGHTS_FOLDER, folder).map_err(failed)?;
            builder.commit_from_memory(&graph.nodes).map_err(failed)
        });
        sessions.with(|_| Ok(()))?;
        Ok(Self(sessions))
    }

    /// Gives every output with its name. An input that the graph does not take is passed over.
    pub fn run<'a>(
        &self,
        inputs: impl IntoIterator<Item = (&'a str, Input<'a>)>,
    ) -> Result<Vec<(String, Tensor<f32>)>> {
        fn view<T>(tensor: &Tensor<T>) -> ort::Result<SessionInputValue<'_>>
        where
            T: ort::value::PrimitiveTensorElementType + std::fmt::Debug + Clone + 'static,
        {
            TensorRef::from_array_view((tensor.shape.clone(), &tensor.values[..])).map(Into::into)
        }
        self.0.with(|session| {
            let mut fed = Vec::new();
            for (name, input) in
                inputs.into_iter().filter(|(name, _)| session.inputs().iter().any(|it| it.name() == *name))
            {
                let value = match input {
                    Input::Integers(tensor) => view(tensor),
                    Input::Floats(tensor) => view(tensor),
                };
                fed.push((name, value.map_err(failed)?));
            }
            let mut outputs = Vec::new();
            for (name, value) in session.run(fed).map_err(failed)? {
                let (shape, values) = value.try_extract_tensor::<f32>().map_err(failed)?;
                let shape = shape.iter().map(|&size| size as usize).collect();
                outputs.push((name.to_owned(), Tensor { shape, values: values.to_vec() }));
            }
            Ok(outputs)
        })
    }
}

impl Graph {
    /// The session that a [`Runner`] would make, for fastembed to make.
    pub fn options(&self, threads: usize) -> Result<fastembed::InitOptionsUserDefined> {
        let options = fastembed::InitOptionsUserDefined::new().with_environment(environment()?);
        Ok(options
            .with_intra_threads(threads)
            .with_session_config(adapter::WEIGHTS_FOLDER, self.folder.to_string_lossy()))
    }
}

pub enum Engine {
    BuiltIn,
    OnnxRuntime(PathBuf),
}

impl Engine {
    pub fn new(onnx_runtime: Option<PathBuf>) -> Self {
        let named = onnx_runtime.or_else(|| std::env::var_os("ORT_DYLIB_PATH").map(PathBuf::from));
        named.filter(|path| !path.as_os_str().is_empty()).map_or(Self::BuiltIn, Self::OnnxRuntime)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::BuiltIn => model::instructions().unwrap_or("rten"),
            Self::OnnxRuntime(_) => "ONNX Runtime",
        }
    }

    pub fn start(&self) -> Result<()> {
        static STARTED: OnceLock<Result<()>> = OnceLock::new();
        STARTED.get_or_init(|| self.install()).clone()
    }

    fn install(&self) -> Result<()> {
        // Each worker handles one text at a time, so the tokenizer's own threads would only contend.
        tokenizers::utils::parallelism::set_parallelism(false);
        match self {
            Self::BuiltIn => {
                ort::set_api(adapter::api());
                Ok(())
            }
            Self::OnnxRuntime(path) => ort::init_from(path).map(drop).map_err(|error| {
                Error::invalid(format!(
                    "cannot use ONNX Runtime at {}: {error}; name version 1.24 or later, or unset embedding.onnx_runtime and ORT_DYLIB_PATH",
                    path.display()
                ))
            }),
        }
    }
}

/// What sessions are created in. ONNX Runtime's telemetry is on unless it is told otherwise.
fn environment() -> Result<ort::environment::Environment> {
    static ENVIRONMENT: OnceLock<Result<ort::environment::Environment>> = OnceLock::new();
    let create = || ort::init().with_telemetry(false).build().map_err(failed);
    ENVIRONMENT.get_or_init(create).clone()
}

pub fn failed(error: impl std::fmt::Display) -> Error {
    Error::internal(format!("the model failed: {error}"))
}

//! Picks what executes graphs for fastembed. The choice holds for the whole process.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::rten_backend;
use crate::error::{Error, Result};

pub enum Engine {
    Rten,
    OnnxRuntime(PathBuf),
}

impl Engine {
    pub fn new(onnx_runtime: Option<PathBuf>) -> Self {
        let named = onnx_runtime.or_else(|| std::env::var_os("ORT_DYLIB_PATH").map(PathBuf::from));
        named.filter(|path| !path.as_os_str().is_empty()).map_or(Self::Rten, Self::OnnxRuntime)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Rten => "rten",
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
            Self::Rten => {
                ort::set_api(rten_backend::api());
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
pub fn environment() -> Result<ort::environment::Environment> {
    static ENVIRONMENT: OnceLock<Result<ort::environment::Environment>> = OnceLock::new();
    let create = || ort::init().with_telemetry(false).build().map_err(failed);
    ENVIRONMENT.get_or_init(create).clone()
}

pub fn failed(error: impl std::fmt::Display) -> Error {
    Error::internal(format!("the model failed: {error}"))
}

//! Compiles a checkpoint into int8 graphs that both engines run.
//!
//! A graph takes one text a call and so ignores the attention mask. Activations are scaled
//! within the call, so one text a call is also what makes its vector repeatable.

mod bert;
mod layers;
mod modernbert;
mod onnx;
mod quantize;
mod t5;
mod weights;

use std::path::Path;

use self::layers::Builder;
pub use self::t5::{DECODER, ENCODER};
use self::weights::Weights;
use super::catalog::{Family, Role, Usage};
use super::files::{self, COMPILED_WEIGHTS};
use super::prepared::GRAPH;
use crate::error::Result;

pub struct Compiled {
    /// All that was read from the configuration, for the fingerprint.
    pub architecture: Vec<u8>,
    pub files: Vec<(&'static str, Vec<u8>)>,
}

pub fn compile(family: Family, role: Role, usage: &Usage, config: &Path, checkpoint: &Path) -> Result<Compiled> {
    let mut builder = Builder::new(Weights::open(checkpoint)?);
    let (architecture, mut files) = match family {
        Family::Bert | Family::XlmRoberta => {
            let config: bert::Config = files::read_json(config)?;
            (serde_json::to_vec(&(family, &config))?, vec![(GRAPH, config.compile(&mut builder, family, role)?)])
        }
        Family::ModernBert => {
            let config: modernbert::Config = files::read_json(config)?;
            (serde_json::to_vec(&(family, &config))?, vec![(GRAPH, config.compile(&mut builder, usage.pooling)?)])
        }
        Family::T5 => {
            let config: t5::Config = files::read_json(config)?;
            let graphs = vec![(ENCODER, config.encoder(&mut builder)?), (DECODER, config.decoder(&mut builder)?)];
            (serde_json::to_vec(&(family, &config))?, graphs)
        }
    };
    files.push((COMPILED_WEIGHTS, builder.graph.weights));
    Ok(Compiled { architecture, files })
}

//! Compiles a BERT checkpoint into an int8 graph that both engines run.
//!
//! The graph takes one text a call and so ignores the attention mask. Activations are scaled
//! by the whole call, so one text a call is also what makes its vector repeatable.

use super::checkpoint::{Architecture, Matrix, Weights};
use super::onnx::{Attribute, Element, Graph, MICROSOFT};
use super::shelf::Role;
use crate::error::Result;

/// Weights this small keep AVX2's 16-bit sums from saturating.
const WEIGHT_RANGE: f32 = 63.0;
const VOCABULARY_RANGE: f32 = 127.0;

pub fn compile(architecture: &Architecture, weights: &Weights, role: Role, fingerprint: &str) -> Result<Vec<u8>> {
    let mut compiler = Compiler { graph: Graph::default(), architecture, weights };
    let mut hidden = compiler.embeddings()?;
    for layer in 0..architecture.num_hidden_layers {
        hidden = compiler.layer(&format!("encoder.layer.{layer}"), &hidden)?;
    }
    match role {
        Role::Embedding => compiler.graph.output(&hidden, "last_hidden_state", &["batch", "tokens", "width"]),
        Role::Reranking => {
            let logits = compiler.classifier(&hidden)?;
            compiler.graph.output(&logits, "logits", &["batch", "labels"]);
        }
    }
    Ok(compiler.graph.encode(fingerprint))
}

struct Compiler<'a> {
    graph: Graph,
    architecture: &'a Architecture,
    weights: &'a Weights<'a>,
}

/// An activation as bytes, with its scale and zero point.
type Quantized = [String; 3];

impl Compiler<'_> {
    fn embeddings(&mut self) -> Result<String> {
        let ids = self.graph.input("input_ids");
        self.graph.input("attention_mask");
        let segments = self.graph.input("token_type_ids");

        let table = self.weights.matrix("embeddings.word_embeddings.weight")?;
        let (bytes, scales) = quantize_rows(&table, VOCABULARY_RANGE);
        let bytes = self.graph.bytes(&[table.rows, table.columns], bytes);
        let scales = self.graph.floats(&[table.rows, 1], &scales);
        let words = self.graph.op("Gather", &[&bytes, &ids]);
        let words = self.as_float(&words);
        let scales = self.graph.op("Gather", &[&scales, &ids]);
        let words = self.graph.op("Mul", &[&words, &scales]);

        let positions = self.weights.matrix("embeddings.position_embeddings.weight")?;
        let unused = self.architecture.first_position();
        let positions = self
            .graph
            .floats(&[positions.rows - unused, positions.columns], &positions.values()[unused * positions.columns..]);
        let zero = self.graph.integer(&[1], 0);
        let length = self.graph.node("", "Shape", &[&ids], &[Attribute::integer("start", 1)]);
        let positions = self.graph.op("Slice", &[&positions, &zero, &length, &zero]);

        let segment_table = self.table("embeddings.token_type_embeddings.weight")?;
        let segments = self.graph.op("Gather", &[&segment_table, &segments]);
        let sum = self.graph.op("Add", &[&words, &segments]);
        let sum = self.graph.op("Add", &[&sum, &positions]);
        let (gain, shift) = (self.vector("embeddings.LayerNorm.weight")?, self.vector("embeddings.LayerNorm.bias")?);
        Ok(self.graph.node("", "LayerNormalization", &[&sum, &gain, &shift], &[self.epsilon()]))
    }

    fn layer(&mut self, layer: &str, hidden: &str) -> Result<String> {
        let quantized = self.quantize(hidden);
        let query = self.project(&quantized, &format!("{layer}.attention.self.query"))?;
        let query = self.add_bias(&query, &format!("{layer}.attention.self.query"))?;
        // The keys' bias shifts a whole row of scores alike, which softmax cannot see.
        let key = self.project(&quantized, &format!("{layer}.attention.self.key"))?;
        let value = self.project(&quantized, &format!("{layer}.attention.self.value"))?;
        let value = self.add_bias(&value, &format!("{layer}.attention.self.value"))?;
        let heads = Attribute::integer("num_heads", self.architecture.num_attention_heads as i64);
        let attended = self.graph.node(MICROSOFT, "MultiHeadAttention", &[&query, &key, &value], &[heads]);
        let attended = self.project_and_normalize(&attended, hidden, &format!("{layer}.attention.output"))?;

        let quantized = self.quantize(&attended);
        let widened = self.project(&quantized, &format!("{layer}.intermediate.dense"))?;
        let bias = self.vector(&format!("{layer}.intermediate.dense.bias"))?;
        let widened = self.graph.node(MICROSOFT, "BiasGelu", &[&widened, &bias], &[]);
        self.project_and_normalize(&widened, &attended, &format!("{layer}.output"))
    }

    fn project_and_normalize(&mut self, input: &str, residual: &str, block: &str) -> Result<String> {
        let quantized = self.quantize(input);
        let projected = self.project(&quantized, &format!("{block}.dense"))?;
        let gain = self.vector(&format!("{block}.LayerNorm.weight"))?;
        let shift = self.vector(&format!("{block}.LayerNorm.bias"))?;
        let bias = self.vector(&format!("{block}.dense.bias"))?;
        Ok(self.graph.node(
            MICROSOFT,
            "SkipLayerNormalization",
            &[&projected, residual, &gain, &shift, &bias],
            &[self.epsilon()],
        ))
    }

    fn classifier(&mut self, hidden: &str) -> Result<String> {
        let zero = self.graph.integer(&[], 0);
        let first_token = self.graph.node("", "Gather", &[hidden, &zero], &[Attribute::integer("axis", 1)]);
        let [pooler, classifier] = self.architecture.scoring_layers();
        let pooled = self.exact_linear(&first_token, pooler)?;
        let pooled = self.graph.op("Tanh", &[&pooled]);
        self.exact_linear(&pooled, classifier)
    }

    fn exact_linear(&mut self, input: &str, name: &str) -> Result<String> {
        let (weight, bias) = (self.table(&format!("{name}.weight"))?, self.vector(&format!("{name}.bias"))?);
        Ok(self.graph.node("", "Gemm", &[input, &weight, &bias], &[Attribute::integer("transB", 1)]))
    }

    fn quantize(&mut self, input: &str) -> Quantized {
        self.graph.node_with_outputs("", "DynamicQuantizeLinear", &[input], &[])
    }

    /// Multiplies by a layer's weights. Both engines fuse exactly this run of nodes.
    fn project(&mut self, [input, input_scale, input_zero]: &Quantized, name: &str) -> Result<String> {
        let weight = self.weights.matrix(&format!("{name}.weight"))?;
        let (outputs, inputs) = (weight.rows, weight.columns);
        let (bytes, scales) = quantize_rows(&weight, WEIGHT_RANGE);
        let transposed = (0..inputs * outputs).map(|at| bytes[at % outputs * inputs + at / outputs]).collect();
        let bytes = self.graph.bytes(&[inputs, outputs], transposed);
        let zeros = self.graph.bytes(&[outputs], vec![0; outputs]);
        let scales = self.graph.floats(&[outputs], &scales);
        let product = self.graph.op("MatMulInteger", &[input, &bytes, input_zero, &zeros]);
        let product = self.as_float(&product);
        let scales = self.graph.op("Mul", &[input_scale, &scales]);
        Ok(self.graph.op("Mul", &[&product, &scales]))
    }

    fn add_bias(&mut self, input: &str, name: &str) -> Result<String> {
        let bias = self.vector(&format!("{name}.bias"))?;
        Ok(self.graph.op("Add", &[input, &bias]))
    }

    fn as_float(&mut self, input: &str) -> String {
        self.graph.node("", "Cast", &[input], &[Attribute::integer("to", Element::Float as i64)])
    }

    fn vector(&mut self, name: &str) -> Result<String> {
        let values = self.weights.matrix(name)?.values();
        Ok(self.graph.floats(&[values.len()], &values))
    }

    fn table(&mut self, name: &str) -> Result<String> {
        let table = self.weights.matrix(name)?;
        Ok(self.graph.floats(&[table.rows, table.columns], &table.values()))
    }

    fn epsilon(&self) -> Attribute {
        Attribute::float("epsilon", self.architecture.layer_norm_eps)
    }
}

/// Each row as bytes within `range` either side of zero, and the scales that restore them.
fn quantize_rows(matrix: &Matrix, range: f32) -> (Vec<i8>, Vec<f32>) {
    let mut bytes = Vec::with_capacity(matrix.rows * matrix.columns);
    let mut scales = Vec::with_capacity(matrix.rows);
    for row in (0..matrix.rows).map(|row| matrix.row(row)) {
        let scale = row.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs())) / range;
        bytes.extend(row.iter().map(|value| (value / scale).round() as i8));
        scales.push(scale);
    }
    (bytes, scales)
}

//! T5, as an encoder and a decoder.
//!
//! The encoder's outputs are the keys and values that the decoder attends to, under the names of
//! the decoder's inputs, so that writing one more token does not compute them again. Every input is
//! scaled by token: on one scale for a text, T5's outliers leave nothing of the other tokens.

use serde::{Deserialize, Serialize};

use super::layers::{Builder, HIDDEN_STATE, MASKED, Precision};
use super::onnx::{Attribute, Element, MICROSOFT};
use crate::error::Result;

pub const ENCODER: &str = "encoder.onnx";
pub const DECODER: &str = "decoder.onnx";
const MEMORY: [&str; 3] = ["batch", "read", "heads"];

#[derive(Serialize, Deserialize)]
pub struct Config {
    d_model: usize,
    num_layers: usize,
    num_decoder_layers: Option<usize>,
    num_heads: usize,
    layer_norm_epsilon: f32,
    relative_attention_num_buckets: usize,
    relative_attention_max_distance: Option<usize>,
}

impl Config {
    fn decoder_layers(&self) -> std::ops::Range<usize> {
        0..self.num_decoder_layers.unwrap_or(self.num_layers)
    }

    pub fn encoder(&self, builder: &mut Builder) -> Result<Vec<u8>> {
        let (mut hidden, bias) = self.embeddings(builder, "encoder")?;
        for block in 0..self.num_layers {
            hidden = self.self_attention(builder, &format!("encoder.block.{block}.layer.0"), &hidden, &bias)?;
            hidden = self.feed_forward(builder, &format!("encoder.block.{block}.layer.1"), &hidden)?;
        }
        let read = self.normalize(builder, &hidden, "encoder.final_layer_norm")?;
        let read = builder.operand(&read, Precision::Token);
        for (block, part) in self.decoder_layers().flat_map(|block| [(block, "k"), (block, "v")]) {
            let memory = builder.project(&read, &format!("decoder.block.{block}.layer.1.EncDecAttention.{part}"))?;
            builder.graph.output(&memory, &format!("memory_{part}{block}"), &MEMORY);
        }
        Ok(builder.graph.finish())
    }

    pub fn decoder(&self, builder: &mut Builder) -> Result<Vec<u8>> {
        let (mut hidden, bias) = self.embeddings(builder, "decoder")?;
        for block in self.decoder_layers() {
            hidden = self.self_attention(builder, &format!("decoder.block.{block}.layer.0"), &hidden, &bias)?;
            let layer = format!("decoder.block.{block}.layer.1");
            let [key, value] =
                ["k", "v"].map(|part| builder.graph.input(&format!("memory_{part}{block}"), Element::Float, &MEMORY));
            let input = self.normalize(builder, &hidden, &format!("{layer}.layer_norm"))?;
            let input = builder.operand(&input, Precision::Token);
            let query = builder.project(&input, &format!("{layer}.EncDecAttention.q"))?;
            hidden =
                self.attend(builder, &format!("{layer}.EncDecAttention"), [&query, &key, &value], None, &hidden)?;
            hidden = self.feed_forward(builder, &format!("decoder.block.{block}.layer.2"), &hidden)?;
        }
        let hidden = self.normalize(builder, &hidden, "decoder.final_layer_norm")?;
        let hidden = builder.operand(&hidden, Precision::Token);
        let logits = if builder.weights.has("lm_head.weight") {
            builder.project(&hidden, "lm_head")?
        } else {
            let (logits, scale) = (builder.project(&hidden, "shared")?, (self.d_model as f32).powf(-0.5));
            let scale = builder.graph.floats(&[], &[scale]);
            builder.graph.op("Mul", &[&logits, &scale])
        };
        builder.graph.output(&logits, "logits", &[HIDDEN_STATE[0], HIDDEN_STATE[1], "vocabulary"]);
        Ok(builder.graph.finish())
    }

    /// The words, and what their distances add to attention in every layer.
    fn embeddings(&self, builder: &mut Builder, stack: &str) -> Result<(String, String)> {
        let ids = builder.token_input("input_ids");
        let table =
            builder.weights.matrix(&format!("{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"))?;
        let buckets = self.relative_attention_num_buckets;
        let bias = |head, after: i64| {
            let distance = after.unsigned_abs() as usize;
            let bucket = match (stack, after > 0) {
                ("decoder", true) => return MASKED,
                ("decoder", false) => self.bucket(distance, buckets),
                (_, is_ahead) => self.bucket(distance, buckets / 2) + usize::from(is_ahead) * buckets / 2,
            };
            table.values[bucket * table.columns + head]
        };
        Ok((builder.look_up("shared.weight", &ids)?, builder.bias_by_distance(&ids, self.num_heads, bias)))
    }

    /// Half of the buckets hold one distance each, and the others grow geometrically.
    fn bucket(&self, distance: usize, buckets: usize) -> usize {
        let (exact, farthest) = (buckets / 2, self.relative_attention_max_distance.unwrap_or(128));
        let growth = |to: usize| (to as f32 / exact as f32).ln();
        let far = exact + (growth(distance) / growth(farthest) * (buckets - exact) as f32) as usize;
        if distance < exact { distance } else { far.min(buckets - 1) }
    }

    fn self_attention(&self, builder: &mut Builder, layer: &str, hidden: &str, bias: &str) -> Result<String> {
        let input = self.normalize(builder, hidden, &format!("{layer}.layer_norm"))?;
        let input = builder.operand(&input, Precision::Token);
        let [query, key, value] =
            ["q", "k", "v"].map(|part| builder.project(&input, &format!("{layer}.SelfAttention.{part}")));
        self.attend(builder, &format!("{layer}.SelfAttention"), [&query?, &key?, &value?], Some(bias), hidden)
    }

    fn attend(
        &self,
        builder: &mut Builder,
        name: &str,
        parts: [&str; 3],
        bias: Option<&str>,
        residual: &str,
    ) -> Result<String> {
        let attended = builder.attend(parts, self.num_heads, bias, Some(1.0));
        let attended = builder.operand(&attended, Precision::Token);
        let projected = builder.project(&attended, &format!("{name}.o"))?;
        Ok(builder.graph.op("Add", &[&projected, residual]))
    }

    fn feed_forward(&self, builder: &mut Builder, layer: &str, hidden: &str) -> Result<String> {
        let input = self.normalize(builder, hidden, &format!("{layer}.layer_norm"))?;
        let (input, dense) = (builder.operand(&input, Precision::Token), format!("{layer}.DenseReluDense"));
        let widened = if builder.weights.has(&format!("{dense}.wi.weight")) {
            let widened = builder.project(&input, &format!("{dense}.wi"))?;
            builder.graph.op("Relu", &[&widened])
        } else {
            let [widened, gate] = ["wi_0", "wi_1"].map(|part| builder.project(&input, &format!("{dense}.{part}")));
            let activated = builder.graph.node(MICROSOFT, "FastGelu", &[&widened?], &[]);
            builder.graph.op("Mul", &[&activated, &gate?])
        };
        let widened = builder.operand(&widened, Precision::Token);
        let projected = builder.project(&widened, &format!("{dense}.wo"))?;
        Ok(builder.graph.op("Add", &[&projected, hidden]))
    }

    fn normalize(&self, builder: &mut Builder, input: &str, name: &str) -> Result<String> {
        let (gain, epsilon) =
            (builder.vector(&format!("{name}.weight"))?, Attribute::float("epsilon", self.layer_norm_epsilon));
        Ok(builder.graph.node("", "SimplifiedLayerNormalization", &[input, &gain], &[epsilon]))
    }
}

//! ModernBERT, as an embedder.

use serde::{Deserialize, Serialize};

use super::layers::{Builder, HIDDEN_STATE, MASKED, Precision};
use super::onnx::{Attribute, MICROSOFT};
use crate::error::{Error, Result};
use crate::model::catalog::Pooling;
use crate::model::published::MAX_TOKENS;

#[derive(Serialize, Deserialize)]
pub struct Config {
    hidden_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: std::num::NonZeroUsize,
    norm_eps: f32,
    hidden_activation: String,
    global_attn_every_n_layers: usize,
    /// The width of the window in the other layers.
    local_attention: i64,
    #[serde(flatten)]
    rotation: Rotation,
    #[serde(default)]
    attention_bias: bool,
    #[serde(default)]
    mlp_bias: bool,
    #[serde(default)]
    norm_bias: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Rotation {
    Flat {
        global_rope_theta: f64,
        local_rope_theta: f64,
    },
    /// As transformers 5 saves it.
    Nested {
        rope_parameters: Rotations,
    },
}

#[derive(Serialize, Deserialize)]
struct Rotations {
    full_attention: Theta,
    sliding_attention: Theta,
}

#[derive(Serialize, Deserialize)]
struct Theta {
    rope_theta: f64,
}

/// What a layer's attention sees.
struct AttentionScope {
    /// Positions, cosines and sines.
    rotation: [String; 3],
    window: Option<String>,
}

impl Config {
    pub fn compile(&self, builder: &mut Builder, pooling: Pooling) -> Result<Vec<u8>> {
        if self.attention_bias || self.mlp_bias || self.norm_bias {
            return Err(Error::invalid("kb does not compile a ModernBERT with biases; choose another embedding.model"));
        }
        let [ids, _] = ["input_ids", "attention_mask"].map(|name| builder.token_input(name));
        let words = builder.look_up("embeddings.tok_embeddings.weight", &ids)?;
        let mut hidden = self.normalize(builder, &words, "embeddings.norm")?;

        let (global, local) = match &self.rotation {
            Rotation::Flat { global_rope_theta, local_rope_theta } => (*global_rope_theta, *local_rope_theta),
            Rotation::Nested { rope_parameters: it } => (it.full_attention.rope_theta, it.sliding_attention.rope_theta),
        };
        let window = |_, after: i64| if after.abs() <= self.local_attention / 2 { 0.0 } else { MASKED };
        let global = AttentionScope { rotation: self.rotation(builder, &ids, global), window: None };
        let local = AttentionScope {
            rotation: self.rotation(builder, &ids, local),
            window: Some(builder.bias_by_distance(&ids, 1, window)),
        };
        for layer in 0..self.num_hidden_layers {
            let scope = if layer.is_multiple_of(self.global_attn_every_n_layers) { &global } else { &local };
            let first_token_only = pooling == Pooling::FirstToken && layer + 1 == self.num_hidden_layers;
            hidden = self.attention(builder, layer, &hidden, scope, first_token_only)?;
            hidden = self.feed_forward(builder, layer, &hidden)?;
        }
        let hidden = self.normalize(builder, &hidden, "final_norm")?;
        builder.graph.output(&hidden, "last_hidden_state", &[HIDDEN_STATE[0], "kept", HIDDEN_STATE[2]]);
        Ok(builder.graph.finish())
    }

    fn rotation(&self, builder: &mut Builder, ids: &str, theta: f64) -> [String; 3] {
        let pairs = self.hidden_size / self.num_attention_heads / 2;
        let angle = |at: usize| (at / pairs) as f64 / theta.powf((at % pairs) as f64 / pairs as f64);
        let [cosines, sines] = [f64::cos, f64::sin].map(|wave| {
            let values: Vec<_> = (0..MAX_TOKENS * pairs).map(|at| wave(angle(at)) as f32).collect();
            builder.graph.floats(&[MAX_TOKENS, pairs], &values)
        });
        let positions = builder.positions(ids);
        [builder.unsqueeze(&positions, 0), cosines, sines]
    }

    fn attention(
        &self,
        builder: &mut Builder,
        layer: usize,
        hidden: &str,
        scope: &AttentionScope,
        first_token_only: bool,
    ) -> Result<String> {
        let input = match layer {
            0 => hidden.to_owned(),
            _ => self.normalize(builder, hidden, &format!("layers.{layer}.attn_norm"))?,
        };
        let input = builder.operand(&input, Precision::Text);
        let weights = builder.weights.matrix(&format!("layers.{layer}.attn.Wqkv.weight"))?;
        let [query, key, value] = weights.parts().map(|weight| builder.multiply(&input, &weight));
        let (heads, [positions, cosines, sines]) = (self.num_attention_heads.get(), &scope.rotation);
        let [mut query, key] = [query, key].map(|it| {
            let heads = Attribute::integer("num_heads", heads as i64);
            builder.graph.node(MICROSOFT, "RotaryEmbedding", &[&it, positions, cosines, sines], &[heads])
        });
        let (mut residual, mut window) = (hidden.to_owned(), scope.window.clone());
        if first_token_only {
            (query, residual) = (builder.first(&query, 1), builder.first(hidden, 1));
            window = window.map(|window| builder.first(&window, 2));
        }
        let attended = builder.attend([&query, &key, &value], heads, window.as_deref(), None);
        let attended = builder.operand(&attended, Precision::Text);
        let projected = builder.project(&attended, &format!("layers.{layer}.attn.Wo"))?;
        Ok(builder.graph.op("Add", &[&projected, &residual]))
    }

    fn feed_forward(&self, builder: &mut Builder, layer: usize, hidden: &str) -> Result<String> {
        let input = self.normalize(builder, hidden, &format!("layers.{layer}.mlp_norm"))?;
        let input = builder.operand(&input, Precision::Text);
        let weights = builder.weights.matrix(&format!("layers.{layer}.mlp.Wi.weight"))?;
        let [widened, gate] = weights.parts().map(|weight| builder.multiply(&input, &weight));
        let activated = match self.hidden_activation.as_str() {
            "gelu" => builder.graph.node(MICROSOFT, "Gelu", &[&widened], &[]),
            "silu" => builder.graph.node(MICROSOFT, "QuickGelu", &[&widened], &[Attribute::float("alpha", 1.0)]),
            other => {
                return Err(Error::invalid(format!(
                    "kb does not compile a ModernBERT whose hidden_activation is {other}; choose another embedding.model"
                )));
            }
        };
        let gated = builder.graph.op("Mul", &[&activated, &gate]);
        let gated = builder.operand(&gated, Precision::Token);
        let projected = builder.project(&gated, &format!("layers.{layer}.mlp.Wo"))?;
        Ok(builder.graph.op("Add", &[&projected, hidden]))
    }

    fn normalize(&self, builder: &mut Builder, input: &str, name: &str) -> Result<String> {
        let gain = builder.vector(&format!("{name}.weight"))?;
        Ok(builder.graph.node("", "LayerNormalization", &[input, &gain], &[Attribute::float("epsilon", self.norm_eps)]))
    }
}

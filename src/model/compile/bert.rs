//! BERT and XLM-RoBERTa, as embedders and rerankers.

use serde::{Deserialize, Serialize};

use super::layers::{Builder, HIDDEN_STATE, Precision};
use super::onnx::{Attribute, MICROSOFT};
use crate::error::Result;
use crate::model::catalog::{Family, Role};

#[derive(Serialize, Deserialize)]
pub struct Config {
    num_hidden_layers: usize,
    num_attention_heads: usize,
    layer_norm_eps: f32,
}

impl Config {
    pub fn compile(&self, builder: &mut Builder, family: Family, role: Role) -> Result<Vec<u8>> {
        let (unused_positions, [pooler, classifier]) = match family {
            Family::XlmRoberta => (2, ["classifier.dense", "classifier.out_proj"]),
            _ => (0, ["pooler.dense", "classifier"]),
        };
        let mut hidden = self.embeddings(builder, unused_positions)?;
        for layer in 0..self.num_hidden_layers {
            let first_token_only = role == Role::Reranking && layer + 1 == self.num_hidden_layers;
            hidden = self.layer(builder, &format!("encoder.layer.{layer}"), &hidden, first_token_only)?;
        }
        if role == Role::Reranking {
            let first_token = builder.operand(&hidden, Precision::Float);
            let pooled = builder.linear(&first_token, pooler)?;
            let pooled = builder.graph.op("Tanh", &[&pooled]);
            let pooled = builder.operand(&pooled, Precision::Float);
            let logits = builder.linear(&pooled, classifier)?;
            builder.graph.output(&logits, "logits", &["batch", "first", "labels"]);
        } else {
            builder.graph.output(&hidden, "last_hidden_state", &HIDDEN_STATE);
        }
        Ok(builder.graph.finish())
    }

    fn embeddings(&self, builder: &mut Builder, unused_positions: usize) -> Result<String> {
        let [ids, _, segments] =
            ["input_ids", "attention_mask", "token_type_ids"].map(|name| builder.token_input(name));
        let words = builder.look_up("embeddings.word_embeddings.weight", &ids)?;

        let mut positions = builder.weights.matrix("embeddings.position_embeddings.weight")?;
        positions.values.drain(..(unused_positions * positions.columns).min(positions.values.len()));
        let positions = builder.table(&positions);
        let positions = builder.rows_for(&positions, &ids);

        let segment_table = builder.weights.matrix("embeddings.token_type_embeddings.weight")?;
        let segment_table = builder.table(&segment_table);
        let segments = builder.graph.op("Gather", &[&segment_table, &segments]);
        let sum = builder.graph.op("Add", &[&words, &segments]);
        let sum = builder.graph.op("Add", &[&sum, &positions]);
        let (gain, shift) =
            (builder.vector("embeddings.LayerNorm.weight")?, builder.vector("embeddings.LayerNorm.bias")?);
        Ok(builder.graph.node("", "LayerNormalization", &[&sum, &gain, &shift], &[self.epsilon()]))
    }

    fn layer(&self, builder: &mut Builder, layer: &str, hidden: &str, first_token_only: bool) -> Result<String> {
        let input = builder.operand(hidden, Precision::Text);
        let mut query = builder.linear(&input, &format!("{layer}.attention.self.query"))?;
        // The keys' bias shifts a whole row of scores alike, which softmax cannot see.
        let key = builder.project(&input, &format!("{layer}.attention.self.key"))?;
        let value = builder.linear(&input, &format!("{layer}.attention.self.value"))?;
        let mut residual = hidden.to_owned();
        if first_token_only {
            (query, residual) = (builder.first(&query, 1), builder.first(hidden, 1));
        }
        let attended = builder.attend([&query, &key, &value], self.num_attention_heads, None, None);
        let attended =
            self.output(builder, &format!("{layer}.attention.output"), &attended, Precision::Text, &residual)?;

        let input = builder.operand(&attended, Precision::Token);
        let widened = builder.project(&input, &format!("{layer}.intermediate.dense"))?;
        let bias = builder.vector(&format!("{layer}.intermediate.dense.bias"))?;
        let widened = builder.graph.node(MICROSOFT, "BiasGelu", &[&widened, &bias], &[]);
        self.output(builder, &format!("{layer}.output"), &widened, Precision::Token, &attended)
    }

    fn output(
        &self,
        builder: &mut Builder,
        block: &str,
        input: &str,
        precision: Precision,
        residual: &str,
    ) -> Result<String> {
        let input = builder.operand(input, precision);
        let projected = builder.project(&input, &format!("{block}.dense"))?;
        let gain = builder.vector(&format!("{block}.LayerNorm.weight"))?;
        let shift = builder.vector(&format!("{block}.LayerNorm.bias"))?;
        let bias = builder.vector(&format!("{block}.dense.bias"))?;
        let inputs = [&projected, residual, &gain, &shift, &bias];
        Ok(builder.graph.node(MICROSOFT, "SkipLayerNormalization", &inputs, &[self.epsilon()]))
    }

    fn epsilon(&self) -> Attribute {
        Attribute::float("epsilon", self.layer_norm_eps)
    }
}

//! The layers that transformers are made of, each as a run of nodes.

use super::onnx::{Attribute, Element, Graph, MICROSOFT};
use super::quantize;
use super::weights::{Matrix, Weights};
use crate::error::Result;
use crate::model::published::MAX_TOKENS;

/// Added to the score of a token that may not be attended to.
pub const MASKED: f32 = -1e9;
pub const HIDDEN_STATE: [&str; 3] = ["batch", "tokens", "width"];

/// How a layer's input is rounded before it is multiplied.
#[derive(Clone, Copy)]
pub enum Precision {
    /// To bytes, on one scale.
    Text,
    /// To bytes, on a scale for each token. It is for inputs in which a few tokens dwarf the rest.
    Token,
    /// Neither the input nor the weights are rounded.
    Float,
}

/// An input that is ready to be multiplied.
pub enum Operand {
    Bytes { values: String, scale: String, zero: String, token_scales: Option<String> },
    Floats(String),
}

pub struct Builder<'a> {
    pub graph: Graph,
    pub weights: Weights<'a>,
}

impl<'a> Builder<'a> {
    pub fn new(weights: Weights<'a>) -> Self {
        Self { graph: Graph::default(), weights }
    }

    pub fn token_input(&mut self, name: &str) -> String {
        self.graph.input(name, Element::Int64, &["batch", "tokens"])
    }

    pub fn vector(&mut self, name: &str) -> Result<String> {
        let values = self.weights.matrix(name)?.values;
        Ok(self.graph.floats(&[values.len()], &values))
    }

    pub fn table(&mut self, table: &Matrix) -> String {
        self.graph.floats(&[table.rows().len(), table.columns], &table.values)
    }

    /// The vocabulary's rows for `ids`.
    pub fn look_up(&mut self, name: &str, ids: &str) -> Result<String> {
        let (mut bytes, mut scales) = (Vec::new(), Vec::new());
        self.weights.each_row(name, |row| {
            let (row, scale) = quantize::row(row);
            bytes.extend(row);
            scales.push(scale);
        })?;
        let bytes = self.graph.bytes(&[scales.len(), bytes.len() / scales.len()], bytes);
        let scales = self.graph.floats(&[scales.len(), 1], &scales);
        let words = self.graph.op("Gather", &[&bytes, ids]);
        let words = self.as_float(&words);
        let scales = self.graph.op("Gather", &[&scales, ids]);
        Ok(self.graph.op("Mul", &[&words, &scales]))
    }

    /// As many of a table's first rows as there are `ids`.
    pub fn rows_for(&mut self, table: &str, ids: &str) -> String {
        let zero = self.graph.integers(&[1], &[0]);
        let length = self.graph.node("", "Shape", &[ids], &[Attribute::integer("start", 1)]);
        self.graph.op("Slice", &[table, &zero, &length, &zero])
    }

    /// Keeps the first entry along `axis`.
    pub fn first(&mut self, input: &str, axis: i64) -> String {
        let [start, end, axis] = [0, 1, axis].map(|value| self.graph.integers(&[1], &[value]));
        self.graph.op("Slice", &[input, &start, &end, &axis])
    }

    pub fn unsqueeze(&mut self, input: &str, axis: i64) -> String {
        let axis = self.graph.integers(&[1], &[axis]);
        self.graph.op("Unsqueeze", &[input, &axis])
    }

    /// 0, 1, 2 and so on, one for each of `ids`.
    pub fn positions(&mut self, ids: &str) -> String {
        let all = self.graph.integers(&[MAX_TOKENS], &(0..MAX_TOKENS as i64).collect::<Vec<_>>());
        self.rows_for(&all, ids)
    }

    /// What attention adds to its scores. `bias` is given a head, and how far the key lies after the query.
    pub fn bias_by_distance(&mut self, ids: &str, heads: usize, bias: impl Fn(usize, i64) -> f32) -> String {
        let (reach, bias) = (MAX_TOKENS as i64, &bias);
        let table: Vec<_> = (0..heads).flat_map(|head| (-reach..reach).map(move |after| bias(head, after))).collect();
        let table = self.graph.floats(&[1, heads, 2 * MAX_TOKENS], &table);
        let (positions, middle) = (self.positions(ids), self.graph.integers(&[], &[reach]));
        let (queries, keys) = (self.unsqueeze(&positions, 1), self.graph.op("Add", &[&positions, &middle]));
        let distances = self.graph.op("Sub", &[&keys, &queries]);
        self.graph.node("", "Gather", &[&table, &distances], &[Attribute::integer("axis", 2)])
    }

    /// `scale` is by default the inverse root of a head's width.
    pub fn attend(
        &mut self,
        [query, key, value]: [&str; 3],
        heads: usize,
        bias: Option<&str>,
        scale: Option<f32>,
    ) -> String {
        let inputs: Vec<_> =
            [query, key, value].into_iter().chain(bias.into_iter().flat_map(|bias| ["", "", bias])).collect();
        let mut attributes = vec![Attribute::integer("num_heads", heads as i64)];
        attributes.extend(scale.map(|scale| Attribute::float("scale", scale)));
        self.graph.node(MICROSOFT, "MultiHeadAttention", &inputs, &attributes)
    }

    pub fn operand(&mut self, input: &str, precision: Precision) -> Operand {
        let (input, token_scales) = match precision {
            Precision::Float => return Operand::Floats(input.to_owned()),
            Precision::Text => (input.to_owned(), None),
            Precision::Token => {
                let (axis, least) = (self.graph.integers(&[1], &[-1]), self.graph.floats(&[], &[1e-12]));
                let lengths = self.graph.op("ReduceL2", &[input, &axis]);
                let lengths = self.graph.op("Add", &[&lengths, &least]);
                let inverse = self.graph.op("Reciprocal", &[&lengths]);
                (self.graph.op("Mul", &[input, &inverse]), Some(lengths))
            }
        };
        let [values, scale, zero] = self.graph.node_with_outputs("", "DynamicQuantizeLinear", &[&input], &[]);
        Operand::Bytes { values, scale, zero, token_scales }
    }

    /// Multiplies by the weights of the layer called `name`, without its bias.
    pub fn project(&mut self, operand: &Operand, name: &str) -> Result<String> {
        let weight = self.weights.matrix(&format!("{name}.weight"))?;
        Ok(self.multiply(operand, &weight))
    }

    /// `weight` has a row for each output.
    pub fn multiply(&mut self, operand: &Operand, weight: &Matrix) -> String {
        let (outputs, inputs) = (weight.rows().len(), weight.columns);
        match operand {
            Operand::Floats(input) => {
                let weight = self.graph.floats(&[inputs, outputs], &transposed(&weight.values, inputs));
                self.graph.op("MatMul", &[input, &weight])
            }
            Operand::Bytes { values, scale, zero, token_scales } => {
                let (rows, scales): (Vec<_>, Vec<_>) = weight.rows().map(quantize::row).unzip();
                let bytes: Vec<_> = rows.into_iter().flatten().collect();
                let bytes = self.graph.bytes(&[inputs, outputs], transposed(&bytes, inputs));
                let zeros = self.graph.bytes(&[outputs], vec![0; outputs]);
                let scales = self.graph.floats(&[outputs], &scales);
                // Both engines fuse exactly this run of nodes.
                let product = self.graph.op("MatMulInteger", &[values, &bytes, zero, &zeros]);
                let product = self.as_float(&product);
                let scales = self.graph.op("Mul", &[scale, &scales]);
                let product = self.graph.op("Mul", &[&product, &scales]);
                token_scales.iter().fold(product, |product, scales| self.graph.op("Mul", &[&product, scales]))
            }
        }
    }

    /// Multiplies by the weights of the layer called `name`, and adds its bias.
    pub fn linear(&mut self, operand: &Operand, name: &str) -> Result<String> {
        let (product, bias) = (self.project(operand, name)?, self.vector(&format!("{name}.bias"))?);
        Ok(self.graph.op("Add", &[&product, &bias]))
    }

    fn as_float(&mut self, input: &str) -> String {
        self.graph.node("", "Cast", &[input], &[Attribute::integer("to", Element::Float as i64)])
    }
}

fn transposed<T: Copy>(values: &[T], columns: usize) -> Vec<T> {
    (0..columns).flat_map(|column| values[column..].iter().step_by(columns).copied()).collect()
}

//! Reads a graph that kb has compiled as a few large steps.
//!
//! Most of such a graph's nodes only round a layer's input, scale its product back, or count positions. The kernels do
//! all of that themselves. A graph with any node or width that they lack has no plan, and is left to `rten`.

use std::collections::HashMap;

use super::attention::{self, Bias};
use super::linear::{Activation, Linear, UNIT};
use super::matrix::Matrix;
use super::rows::Norm;
use crate::model::onnx::{Element, GraphProto, NodeProto, TensorProto};

/// A step's number, by which later steps take its result.
pub type Slot = usize;

pub struct Table {
    values: Vec<f32>,
    width: usize,
}

impl Table {
    pub fn matrix(&self) -> Matrix<'_> {
        Matrix { values: &self.values, width: self.width }
    }
}

/// `ids` and `Given` hold the number of one of the graph's inputs.
pub enum Work {
    Given(usize),
    Words {
        ids: usize,
        bytes: &'static [u8],
        scales: Vec<f32>,
    },
    LookUp {
        ids: usize,
        table: Table,
    },
    Positions(Table),
    FirstToken,
    Add,
    Multiply,
    Tanh,
    Norm(Norm),
    Rotate([Table; 2]),
    /// `start` is where its weights will stand among the packed ones.
    Linear {
        layer: Linear,
        weights: &'static [u8],
        start: usize,
    },
    FloatLinear {
        weights: Table,
        bias: Vec<f32>,
    },
    /// `bias` is the number of one of the plan's.
    Attend {
        heads: usize,
        scale: Option<f32>,
        bias: Option<usize>,
    },
}

pub struct Step {
    pub work: Work,
    pub takes: Vec<Slot>,
}

#[derive(Default)]
pub struct Plan {
    pub steps: Vec<Step>,
    pub biases: Vec<Bias>,
    pub outputs: Vec<Slot>,
    pub packed_bytes: usize,
}

/// What a value of the graph stands for.
#[derive(Clone, Copy)]
enum Meaning<'a> {
    Constant(&'a TensorProto),
    Ids(usize),
    Tokens(Slot),
    /// A length, a position or a scale, which the kernels work out for themselves.
    Implied,
    Bias(usize),
    /// These two wait for their scales.
    Words {
        ids: usize,
        table: &'a TensorProto,
    },
    Product {
        input: Slot,
        weights: &'a TensorProto,
    },
}

struct Reader {
    plan: Plan,
    weights: &'static [u8],
}

impl Plan {
    pub fn of(graph: &GraphProto, weights: &'static [u8]) -> Option<Self> {
        let mut reader = Reader { plan: Self::default(), weights };
        let mut meanings: HashMap<&str, Meaning> =
            graph.initializer.iter().map(|it| (it.name.as_str(), Meaning::Constant(it))).collect();
        meanings.insert("", Meaning::Implied);
        for (number, input) in graph.input.iter().enumerate() {
            let is_ids = input.r#type.as_ref()?.tensor_type.as_ref()?.elem_type == Element::Int64 as i32;
            let meaning = if is_ids { Meaning::Ids(number) } else { reader.step(Work::Given(number), &[]) };
            meanings.insert(&input.name, meaning);
        }
        for node in &graph.node {
            let inputs = node.input.iter().map(|it| meanings.get(it.as_str()).copied()).collect::<Option<Vec<_>>>()?;
            let all = std::iter::once(reader.read(node, &inputs)?).chain(std::iter::repeat(Meaning::Implied));
            meanings.extend(node.output.iter().map(String::as_str).zip(all));
        }
        for output in &graph.output {
            let Meaning::Tokens(slot) = meanings.get(output.name.as_str())? else { return None };
            reader.plan.outputs.push(*slot);
        }
        Some(reader.plan)
    }
}

impl Reader {
    fn read<'a>(&mut self, node: &NodeProto, inputs: &[Meaning<'a>]) -> Option<Meaning<'a>> {
        use Meaning::{Constant, Ids, Implied, Product, Tokens, Words};
        let is = |tensor: &TensorProto, element: Element| tensor.data_type == element as i32;
        Some(match (node.op_type.as_str(), inputs) {
            ("Shape" | "ReduceL2", _) | ("Reciprocal" | "Unsqueeze" | "Add" | "Sub", [Implied, ..]) => Implied,
            ("Identity" | "Cast" | "DynamicQuantizeLinear", &[same]) => same,
            ("Mul", &[same, Implied] | &[Implied, same]) | ("Slice", &[same @ Meaning::Bias(_), ..]) => same,

            ("Slice", &[Constant(all), ..]) if is(all, Element::Int64) => Implied,
            ("Slice", &[Constant(table), _, Implied, _]) => self.step(Work::Positions(self.wide_table(table)?), &[]),
            ("Slice", &[Tokens(input), ..]) => self.step(Work::FirstToken, &[input]),
            ("Gather", &[Constant(table), Ids(ids)]) if is(table, Element::Int8) => Words { ids, table },
            ("Gather", &[Constant(scales), Ids(_)]) if scales.dims.last() == Some(&1) => Constant(scales),
            ("Gather", &[Constant(table), Ids(ids)]) => {
                self.step(Work::LookUp { ids, table: self.wide_table(table)? }, &[])
            }
            ("Gather", &[Constant(table), Implied]) => {
                self.plan.biases.push(Bias::new(self.table(table)?.matrix()));
                Meaning::Bias(self.plan.biases.len() - 1)
            }
            ("Mul", &[Words { ids, table }, Constant(scales)]) => {
                self.step(Work::Words { ids, bytes: self.wide_bytes(table)?, scales: self.floats(scales)? }, &[])
            }

            ("MatMulInteger", &[Tokens(input), Constant(weights), ..]) => Product { input, weights },
            ("Mul", &[Product { input, weights }, Constant(scales)]) => {
                let (scales, weights, start) =
                    (self.floats(scales)?, self.wide_bytes(weights)?, self.plan.packed_bytes);
                (weights.len() / scales.len()).is_multiple_of(UNIT).then_some(())?;
                self.plan.packed_bytes += weights.len();
                let layer =
                    Linear { bias: vec![0.0; scales.len()], scales, activation: None, packing: Default::default() };
                self.step(Work::Linear { layer, weights, start }, &[input])
            }
            ("MatMul", &[Tokens(input), Constant(weights)]) => {
                let weights = self.table(weights)?;
                self.step(Work::FloatLinear { bias: vec![0.0; weights.width], weights }, &[input])
            }
            ("Add", &[Tokens(product), Constant(bias)]) => self.with_bias(product, bias)?,
            ("BiasGelu", &[Tokens(product), Constant(bias)]) => {
                self.with_bias(product, bias)?;
                self.activated(product, Activation::GELU)?
            }
            ("Gelu" | "FastGelu", &[Tokens(product)]) => self.activated(product, Activation::GELU)?,
            ("QuickGelu", &[Tokens(product)]) => self.activated(product, Activation::SILU)?,

            ("Add", &[Tokens(a), Tokens(b)]) => self.step(Work::Add, &[a, b]),
            ("Mul", &[Tokens(a), Tokens(b)]) => self.step(Work::Multiply, &[a, b]),
            ("Tanh", &[Tokens(input)]) => self.step(Work::Tanh, &[input]),
            ("LayerNormalization" | "SimplifiedLayerNormalization", [Tokens(input), terms @ ..]) => {
                self.step(self.norm(node, terms)?, &[*input])
            }
            ("SkipLayerNormalization", [Tokens(product), Tokens(residual), terms @ .., Constant(bias)]) => {
                self.with_bias(*product, bias)?;
                self.step(self.norm(node, terms)?, &[*product, *residual])
            }
            ("RotaryEmbedding", &[Tokens(input), Implied, Constant(cosines), Constant(sines)]) => {
                let angles = [self.table(cosines).filter(|it| it.width.is_multiple_of(16))?, self.table(sines)?];
                self.step(Work::Rotate(angles), &[input])
            }
            ("MultiHeadAttention", [Tokens(queries), Tokens(keys), Tokens(values), rest @ ..]) => {
                let heads = usize::try_from(node.attribute("num_heads")?.integer_value?).ok()?;
                if let Work::Linear { layer, .. } = &self.plan.steps[*keys].work {
                    layer.scales.len().is_multiple_of(heads * attention::ROWS).then_some(())?;
                }
                let bias = if let Some(Meaning::Bias(bias)) = rest.last() { Some(*bias) } else { None };
                let scale = node.attribute("scale").and_then(|it| it.float_value);
                self.step(Work::Attend { heads, scale, bias }, &[*queries, *keys, *values])
            }
            _ => return None,
        })
    }

    fn step(&mut self, work: Work, takes: &[Slot]) -> Meaning<'static> {
        self.plan.steps.push(Step { work, takes: takes.to_vec() });
        Meaning::Tokens(self.plan.steps.len() - 1)
    }

    fn with_bias(&mut self, product: Slot, values: &TensorProto) -> Option<Meaning<'static>> {
        let values = self.floats(values)?;
        match &mut self.plan.steps[product].work {
            Work::Linear { layer: Linear { bias, .. }, .. } | Work::FloatLinear { bias, .. } => *bias = values,
            _ => return None,
        }
        Some(Meaning::Tokens(product))
    }

    fn activated(&mut self, product: Slot, activation: Activation) -> Option<Meaning<'static>> {
        let Work::Linear { layer, .. } = &mut self.plan.steps[product].work else { return None };
        layer.activation = Some(activation);
        Some(Meaning::Tokens(product))
    }

    fn norm(&self, node: &NodeProto, terms: &[Meaning]) -> Option<Work> {
        let term = |at: usize| if let Meaning::Constant(it) = terms.get(at)? { self.floats(it) } else { None };
        let (gain, epsilon) = (term(0)?, node.attribute("epsilon")?.float_value?);
        let shift = term(1).unwrap_or_else(|| vec![0.0; gain.len()]);
        Some(Work::Norm(Norm { gain, shift, epsilon, is_centred: node.op_type != "SimplifiedLayerNormalization" }))
    }

    fn floats(&self, tensor: &TensorProto) -> Option<Vec<f32>> {
        let bytes = if tensor.is_external { self.weights.get(tensor.place()?)? } else { &tensor.raw_data };
        Some(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    fn table(&self, tensor: &TensorProto) -> Option<Table> {
        Some(Table { values: self.floats(tensor)?, width: usize::try_from(*tensor.dims.last()?).ok()? })
    }

    /// These two, only if their rows are whole vectors.
    fn wide_table(&self, tensor: &TensorProto) -> Option<Table> {
        self.table(tensor).filter(|it| it.width.is_multiple_of(UNIT))
    }

    fn wide_bytes(&self, tensor: &TensorProto) -> Option<&'static [u8]> {
        self.weights.get(tensor.place()?).filter(|_| tensor.dims.last().is_some_and(|it| it % UNIT as i64 == 0))
    }
}

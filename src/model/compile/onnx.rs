//! Writes ONNX graphs.

use prost::Message;

use crate::model::files::COMPILED_WEIGHTS;
pub use crate::model::onnx::{Attribute, Element};
use crate::model::onnx::{
    Dimension, GraphProto, ModelProto, NodeProto, OperatorSet, Pair, ShapeProto, TensorProto, TensorType, TypeProto,
    ValueInfo,
};

pub const MICROSOFT: &str = "com.microsoft";

/// Engines want shapes and axes inside the graph. Anything larger goes with the weights.
const INLINE_BYTES: usize = 256;
const ALIGNMENT: usize = 64;

/// A graph under construction. Each method adds to it and gives the name of the new value.
#[derive(Default)]
pub struct Graph {
    proto: GraphProto,
    values: usize,
    /// The file that its constants are in, which the graphs of one model share.
    pub weights: Vec<u8>,
}

impl Graph {
    fn fresh_name(&mut self) -> String {
        self.values += 1;
        format!("v{}", self.values)
    }

    pub fn input(&mut self, name: &str, element: Element, dimensions: &[&str]) -> String {
        self.proto.input.push(declare(name, element, dimensions));
        name.to_owned()
    }

    pub fn output(&mut self, value: &str, name: &str, dimensions: &[&str]) {
        self.node("", "Identity", &[value], &[]);
        if let Some(node) = self.proto.node.last_mut() {
            node.output = vec![name.to_owned()];
        }
        self.proto.output.push(declare(name, Element::Float, dimensions));
    }

    fn constant(&mut self, element: Element, shape: &[usize], bytes: Vec<u8>) -> String {
        let (name, dims) = (self.fresh_name(), shape.iter().map(|&size| size as i64).collect());
        let mut tensor = TensorProto { dims, data_type: element as i32, name: name.clone(), ..Default::default() };
        if bytes.len() <= INLINE_BYTES {
            tensor.raw_data = bytes;
        } else {
            let offset = self.weights.len().next_multiple_of(ALIGNMENT);
            self.weights.resize(offset, 0);
            self.weights.extend(&bytes);
            let place = [
                ("location", COMPILED_WEIGHTS.to_owned()),
                ("offset", offset.to_string()),
                ("length", bytes.len().to_string()),
            ];
            tensor.external_data = place.map(|(key, value)| Pair { key: key.to_owned(), value }).into();
            tensor.is_external = true;
        }
        self.proto.initializer.push(tensor);
        name
    }

    pub fn floats(&mut self, shape: &[usize], values: &[f32]) -> String {
        self.constant(Element::Float, shape, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    pub fn bytes(&mut self, shape: &[usize], values: Vec<i8>) -> String {
        self.constant(Element::Int8, shape, values.into_iter().map(i8::cast_unsigned).collect())
    }

    pub fn integers(&mut self, shape: &[usize], values: &[i64]) -> String {
        self.constant(Element::Int64, shape, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    pub fn op(&mut self, op: &str, inputs: &[&str]) -> String {
        self.node("", op, inputs, &[])
    }

    pub fn node(&mut self, domain: &str, op: &str, inputs: &[&str], attributes: &[Attribute]) -> String {
        let [output] = self.node_with_outputs(domain, op, inputs, attributes);
        output
    }

    pub fn node_with_outputs<const N: usize>(
        &mut self,
        domain: &str,
        op: &str,
        inputs: &[&str],
        attributes: &[Attribute],
    ) -> [String; N] {
        let outputs: [String; N] = std::array::from_fn(|_| self.fresh_name());
        self.proto.node.push(NodeProto {
            input: inputs.iter().map(|&input| input.to_owned()).collect(),
            output: outputs.to_vec(),
            name: format!("{op}{}", self.values),
            op_type: op.to_owned(),
            attribute: attributes.to_vec(),
            domain: domain.to_owned(),
        });
        outputs
    }

    /// Gives the graph's file, and begins the model's next graph.
    pub fn finish(&mut self) -> Vec<u8> {
        let graph = GraphProto { name: "kb".to_owned(), ..std::mem::take(&mut self.proto) };
        let opset = |domain: &str, version| OperatorSet { domain: domain.to_owned(), version };
        ModelProto { ir_version: 8, graph: Some(graph), opset_import: vec![opset("", 18), opset(MICROSOFT, 1)] }
            .encode_to_vec()
    }
}

fn declare(name: &str, element: Element, dimensions: &[&str]) -> ValueInfo {
    let dim = dimensions.iter().map(|&name| Dimension { dim_param: name.to_owned() }).collect();
    let tensor_type = Some(TensorType { elem_type: element as i32, shape: Some(ShapeProto { dim }) });
    ValueInfo { name: name.to_owned(), r#type: Some(TypeProto { tensor_type }) }
}

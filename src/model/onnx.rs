//! Writes ONNX graphs. The messages hold just the fields of the format that kb uses.

use prost::Message;

pub const MICROSOFT: &str = "com.microsoft";

#[derive(Clone, Copy)]
pub enum Element {
    Float = 1,
    Int8 = 3,
    Int64 = 7,
}

/// A graph under construction. Each method adds to it and gives the name of the new value.
#[derive(Default)]
pub struct Graph {
    proto: GraphProto,
    values: usize,
}

impl Graph {
    fn fresh_name(&mut self) -> String {
        self.values += 1;
        format!("v{}", self.values)
    }

    pub fn input(&mut self, name: &str) -> String {
        self.proto.input.push(declare(name, Element::Int64, &["batch", "tokens"]));
        name.to_owned()
    }

    pub fn output(&mut self, value: &str, name: &str, dimensions: &[&str]) {
        self.node("", "Identity", &[value], &[]);
        if let Some(node) = self.proto.node.last_mut() {
            node.output = vec![name.to_owned()];
        }
        self.proto.output.push(declare(name, Element::Float, dimensions));
    }

    fn constant(&mut self, element: Element, shape: &[usize], raw_data: Vec<u8>) -> String {
        let name = self.fresh_name();
        let dims = shape.iter().map(|&size| size as i64).collect();
        self.proto.initializer.push(TensorProto { dims, data_type: element as i32, name: name.clone(), raw_data });
        name
    }

    pub fn floats(&mut self, shape: &[usize], values: &[f32]) -> String {
        self.constant(Element::Float, shape, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    pub fn bytes(&mut self, shape: &[usize], values: Vec<i8>) -> String {
        self.constant(Element::Int8, shape, values.into_iter().map(i8::cast_unsigned).collect())
    }

    pub fn integer(&mut self, shape: &[usize], value: i64) -> String {
        self.constant(Element::Int64, shape, value.to_le_bytes().to_vec())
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

    /// The file's bytes, with `label` among the first.
    pub fn encode(mut self, label: &str) -> Vec<u8> {
        self.proto.name = "bert".to_owned();
        let opset = |domain: &str, version| OperatorSet { domain: domain.to_owned(), version };
        let opset_import = vec![opset("", 17), opset(MICROSOFT, 1)];
        ModelProto { ir_version: 8, doc_string: label.to_owned(), graph: Some(self.proto), opset_import }
            .encode_to_vec()
    }
}

fn declare(name: &str, element: Element, dimensions: &[&str]) -> ValueInfo {
    let dim = dimensions.iter().map(|&name| Dimension { dim_param: name.to_owned() }).collect();
    let tensor_type = Some(TensorType { elem_type: element as i32, shape: Some(ShapeProto { dim }) });
    ValueInfo { name: name.to_owned(), r#type: Some(TypeProto { tensor_type }) }
}

#[derive(Clone, Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(float, optional, tag = "2")]
    float_value: Option<f32>,
    #[prost(int64, optional, tag = "3")]
    integer_value: Option<i64>,
    #[prost(int32, tag = "20")]
    kind: i32,
}

impl Attribute {
    pub fn float(name: &str, value: f32) -> Self {
        Self { name: name.to_owned(), float_value: Some(value), integer_value: None, kind: 1 }
    }

    pub fn integer(name: &str, value: i64) -> Self {
        Self { name: name.to_owned(), float_value: None, integer_value: Some(value), kind: 2 }
    }
}

#[derive(Message)]
struct ModelProto {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(string, tag = "6")]
    doc_string: String,
    #[prost(message, optional, tag = "7")]
    graph: Option<GraphProto>,
    #[prost(message, repeated, tag = "8")]
    opset_import: Vec<OperatorSet>,
}

#[derive(Message)]
struct OperatorSet {
    #[prost(string, tag = "1")]
    domain: String,
    #[prost(int64, tag = "2")]
    version: i64,
}

#[derive(Message)]
struct GraphProto {
    #[prost(message, repeated, tag = "1")]
    node: Vec<NodeProto>,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(message, repeated, tag = "5")]
    initializer: Vec<TensorProto>,
    #[prost(message, repeated, tag = "11")]
    input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    output: Vec<ValueInfo>,
}

#[derive(Message)]
struct NodeProto {
    #[prost(string, repeated, tag = "1")]
    input: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    output: Vec<String>,
    #[prost(string, tag = "3")]
    name: String,
    #[prost(string, tag = "4")]
    op_type: String,
    #[prost(message, repeated, tag = "5")]
    attribute: Vec<Attribute>,
    #[prost(string, tag = "7")]
    domain: String,
}

#[derive(Message)]
struct TensorProto {
    #[prost(int64, repeated, packed = "false", tag = "1")]
    dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    data_type: i32,
    #[prost(string, tag = "8")]
    name: String,
    #[prost(bytes = "vec", tag = "9")]
    raw_data: Vec<u8>,
}

#[derive(Message)]
struct ValueInfo {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, optional, tag = "2")]
    r#type: Option<TypeProto>,
}

#[derive(Message)]
struct TypeProto {
    #[prost(message, optional, tag = "1")]
    tensor_type: Option<TensorType>,
}

#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = "1")]
    elem_type: i32,
    #[prost(message, optional, tag = "2")]
    shape: Option<ShapeProto>,
}

#[derive(Message)]
struct ShapeProto {
    #[prost(message, repeated, tag = "1")]
    dim: Vec<Dimension>,
}

#[derive(Message)]
struct Dimension {
    #[prost(string, tag = "2")]
    dim_param: String,
}

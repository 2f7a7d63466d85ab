//! The messages of the ONNX format, with just the fields that kb uses.

use prost::Message;

#[derive(Clone, Copy)]
pub enum Element {
    Float = 1,
    Int8 = 3,
    Int64 = 7,
}

#[derive(Clone, Message)]
pub struct Attribute {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(float, optional, tag = "2")]
    pub float_value: Option<f32>,
    #[prost(int64, optional, tag = "3")]
    pub integer_value: Option<i64>,
    #[prost(int32, tag = "20")]
    pub kind: i32,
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
pub struct ModelProto {
    #[prost(int64, tag = "1")]
    pub ir_version: i64,
    #[prost(message, optional, tag = "7")]
    pub graph: Option<GraphProto>,
    #[prost(message, repeated, tag = "8")]
    pub opset_import: Vec<OperatorSet>,
}

#[derive(Message)]
pub struct OperatorSet {
    #[prost(string, tag = "1")]
    pub domain: String,
    #[prost(int64, tag = "2")]
    pub version: i64,
}

#[derive(Message)]
pub struct GraphProto {
    #[prost(message, repeated, tag = "1")]
    pub node: Vec<NodeProto>,
    #[prost(string, tag = "2")]
    pub name: String,
    #[prost(message, repeated, tag = "5")]
    pub initializer: Vec<TensorProto>,
    #[prost(message, repeated, tag = "11")]
    pub input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    pub output: Vec<ValueInfo>,
}

#[derive(Message)]
pub struct NodeProto {
    #[prost(string, repeated, tag = "1")]
    pub input: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub output: Vec<String>,
    #[prost(string, tag = "3")]
    pub name: String,
    #[prost(string, tag = "4")]
    pub op_type: String,
    #[prost(message, repeated, tag = "5")]
    pub attribute: Vec<Attribute>,
    #[prost(string, tag = "7")]
    pub domain: String,
}

#[derive(Message)]
pub struct TensorProto {
    #[prost(int64, repeated, packed = "false", tag = "1")]
    pub dims: Vec<i64>,
    #[prost(int32, tag = "2")]
    pub data_type: i32,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(bytes = "vec", tag = "9")]
    pub raw_data: Vec<u8>,
    #[prost(message, repeated, tag = "13")]
    pub external_data: Vec<Pair>,
    #[prost(bool, tag = "14")]
    pub is_external: bool,
}

#[derive(Message)]
pub struct Pair {
    #[prost(string, tag = "1")]
    pub key: String,
    #[prost(string, tag = "2")]
    pub value: String,
}

#[derive(Message)]
pub struct ValueInfo {
    #[prost(string, tag = "1")]
    pub name: String,
    #[prost(message, optional, tag = "2")]
    pub r#type: Option<TypeProto>,
}

#[derive(Message)]
pub struct TypeProto {
    #[prost(message, optional, tag = "1")]
    pub tensor_type: Option<TensorType>,
}

#[derive(Message)]
pub struct TensorType {
    #[prost(int32, tag = "1")]
    pub elem_type: i32,
    #[prost(message, optional, tag = "2")]
    pub shape: Option<ShapeProto>,
}

#[derive(Message)]
pub struct ShapeProto {
    #[prost(message, repeated, tag = "1")]
    pub dim: Vec<Dimension>,
}

#[derive(Message)]
pub struct Dimension {
    #[prost(string, tag = "2")]
    pub dim_param: String,
}

#[cfg(target_arch = "x86_64")]
mod reading {
    use super::*;

    pub fn read(file: &[u8]) -> Result<GraphProto, prost::DecodeError> {
        Ok(ModelProto::decode(file)?.graph.unwrap_or_default())
    }

    impl NodeProto {
        pub fn attribute(&self, name: &str) -> Option<&Attribute> {
            self.attribute.iter().find(|it| it.name == name)
        }
    }

    impl TensorProto {
        /// Its bytes in the file of weights.
        pub fn place(&self) -> Option<std::ops::Range<usize>> {
            let number = |key| self.external_data.iter().find(|it| it.key == key)?.value.parse::<usize>().ok();
            Some(number("offset")?..number("offset")?.checked_add(number("length")?)?)
        }
    }
}
#[cfg(target_arch = "x86_64")]
pub use self::reading::read;

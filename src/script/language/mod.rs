//! The language itself: text to a checked program, and that program run against a [`Host`].
//!
//! Nothing here touches files, the network, a clock or an async runtime, so it can be fuzzed alone.

mod ast;
mod checker;
mod declaration;
mod diagnostic;
mod endpoint;
mod interpreter;
mod lexer;
mod parser;
#[cfg(test)]
mod properties;
mod signature;
#[cfg(test)]
mod tests;
mod value;

pub use checker::{Environment, Program, compile};
pub use declaration::{DeclaredTool, Handler, HttpSpec};
pub use diagnostic::{Diagnostic, Source};
pub use interpreter::{Host, Stop, run};
pub use signature::{Arguments, Kind, Parameter, Signature};
pub use value::text_of;

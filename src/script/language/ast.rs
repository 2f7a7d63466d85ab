//! The syntax tree.
//!
//! Runs of operators, accesses and `else if` are lists, so a tree is only as deep as its source is
//! nested. The parser limits that, which bounds every recursion over the tree.

use serde_json::Value;

use super::diagnostic::Span;

#[derive(Default)]
pub struct File {
    pub tools: Vec<ToolBlock>,
    pub agents: Vec<Agent>,
}

pub struct Name {
    pub text: String,
    pub span: Span,
}

/// `name = value` in a tool, or `name: value` in an object.
pub struct Entry {
    pub name: Name,
    pub value: Expr,
}

pub struct ToolBlock {
    pub name: Name,
    pub fields: Vec<Entry>,
    pub params: Vec<Entry>,
    pub headers: Vec<Entry>,
    /// False if part of it could not be parsed, so that what it lacks is not reported as well.
    pub whole: bool,
}

pub struct Agent {
    pub name: Name,
    pub body: Vec<Statement>,
    /// The source offset past which no use of `ctx` can follow.
    pub uses_state_until: usize,
}

pub enum Statement {
    Assign(Name, Expr),
    If { branches: Vec<(Expr, Vec<Statement>)>, otherwise: Vec<Statement> },
    For { item: Name, list: Expr, body: Vec<Statement> },
    Reply(Expr),
    Return,
    Evaluate(Expr),
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    Literal(Value),
    List(Vec<Expr>),
    Object(Vec<Entry>),
    Variable(String),
    Env(String),
    /// A value and the keys applied to it in turn; `.name` is the key `"name"`.
    Access(Box<Expr>, Vec<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// Operators of one precedence, applied from left to right.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Call(Callee, Vec<Argument>),
    /// Stands where parsing failed; a program that holds one is never run.
    Invalid,
}

pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

pub enum Callee {
    Tool(Name),
    Function(Function),
}

/// What can be called without being a tool.
#[derive(Clone, Copy, PartialEq)]
pub enum Function {
    Ask,
    Get,
    Set,
    Delete,
    Len,
    Lower,
    Contains,
}

pub const FUNCTIONS: [(&str, Function); 7] = [
    ("kb.ask", Function::Ask),
    ("ctx.get", Function::Get),
    ("ctx.set", Function::Set),
    ("ctx.delete", Function::Delete),
    ("len", Function::Len),
    ("lower", Function::Lower),
    ("contains", Function::Contains),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// Binary operators, from the loosest binding to the tightest.
pub const PRECEDENCE: [&[(&str, Operator)]; 6] = [
    &[("||", Operator::Or)],
    &[("&&", Operator::And)],
    &[("==", Operator::Equal), ("!=", Operator::NotEqual)],
    &[("<", Operator::Less), ("<=", Operator::LessOrEqual), (">", Operator::Greater), (">=", Operator::GreaterOrEqual)],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];

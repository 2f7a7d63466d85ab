//! Runs a checked agent.
//!
//! The language has no recursion and loops only over a finished list. Nested loops and doubling
//! values could still take very long, so every step and every value made is charged to a budget.

use std::borrow::Cow;
use std::pin::Pin;
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::ast::{Argument, Callee, Expr, ExprKind, Function, Operator, Statement};
use super::checker::{CheckedAgent, Program};
use super::diagnostic::Span;
use super::signature::{Arguments, Signature, type_name};
use super::value::{self, MAX_DEPTH, NODE_WEIGHT, is_true};

/// Bytes of values that one request may make, which is also about a million steps.
const BUDGET: usize = 64 << 20;

/// After this much of the budget, other requests get a turn on the thread.
const TIME_SLICE: usize = BUDGET / 256;

const MAX_CALLS: usize = 100;

/// Everything outside the language. Tools fail by giving a value that has an `error` field.
pub trait Host: Send {
    /// What ends the whole request, such as a full session or an overloaded server.
    type Error: Send;

    fn call_tool(
        &mut self,
        name: &str,
        arguments: Arguments,
    ) -> impl Future<Output = Result<Value, Self::Error>> + Send;

    fn ask(&mut self, question: String) -> impl Future<Output = Result<Value, Self::Error>> + Send;

    fn get(&mut self, key: &str) -> impl Future<Output = Result<Value, Self::Error>> + Send;

    /// Setting `null` deletes the key.
    fn set(
        &mut self,
        key: &str,
        value: &Value,
        lifetime: Option<Duration>,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send;

    /// Says that this run will not use the state again.
    fn release_state(&mut self);
}

/// Why a run ended early.
#[derive(Debug)]
pub enum Stop<E> {
    Program { line: usize, column: usize, message: String },
    Host(E),
}

/// The value of the last `reply` that ran, or `null`.
pub async fn run<H: Host>(
    program: &Program,
    agent: &CheckedAgent,
    input: Value,
    host: &mut H,
) -> Result<Value, Stop<H::Error>> {
    let mut interpreter = Interpreter {
        program,
        agent,
        host,
        variables: vec![("input", input)],
        reply: Value::Null,
        spent: 0,
        last_pause: 0,
        calls: 0,
    };
    interpreter.block(&agent.tree.body).await?;
    Ok(interpreter.reply)
}

type Outcome<T, H> = Result<T, Stop<<H as Host>::Error>>;
type Boxed<'f, T> = Pin<Box<dyn Future<Output = T> + Send + 'f>>;

#[derive(PartialEq)]
enum Flow {
    Next,
    Return,
}

struct Interpreter<'a, H> {
    program: &'a Program,
    agent: &'a CheckedAgent,
    host: &'a mut H,
    /// The variables in scope, outermost first.
    variables: Vec<(&'a str, Value)>,
    reply: Value,
    spent: usize,
    last_pause: usize,
    calls: usize,
}

impl<'a, H: Host> Interpreter<'a, H> {
    fn block(&mut self, statements: &'a [Statement]) -> Boxed<'_, Outcome<Flow, H>> {
        Box::pin(async move {
            let outer = self.variables.len();
            for statement in statements {
                if self.statement(statement).await? == Flow::Return {
                    return Ok(Flow::Return);
                }
            }
            self.variables.truncate(outer);
            Ok(Flow::Next)
        })
    }

    async fn statement(&mut self, statement: &'a Statement) -> Outcome<Flow, H> {
        if self.spent - self.last_pause > TIME_SLICE {
            self.last_pause = self.spent;
            tokio::task::yield_now().await;
        }
        match statement {
            Statement::Assign(name, value) => {
                let value = self.evaluate(value).await?;
                match self.variables.iter_mut().rfind(|(known, _)| *known == name.text) {
                    Some((_, slot)) => *slot = value,
                    None => self.variables.push((&name.text, value)),
                }
            }
            Statement::If { branches, otherwise } => {
                for (condition, body) in branches {
                    if is_true(&self.evaluate(condition).await?) {
                        return self.block(body).await;
                    }
                }
                return self.block(otherwise).await;
            }
            Statement::For { item, list, body } => {
                return self.iterate(&item.text, list, body).await;
            }
            Statement::Reply(value) => self.reply = self.evaluate(value).await?,
            Statement::Return => return Ok(Flow::Return),
            Statement::Evaluate(value) => drop(self.evaluate(value).await?),
        }
        Ok(Flow::Next)
    }

    async fn iterate(&mut self, name: &'a str, list: &'a Expr, body: &'a [Statement]) -> Outcome<Flow, H> {
        let items = match self.evaluate(list).await? {
            Value::Array(items) => items,
            Value::Null => Vec::new(),
            other => {
                return Err(self.stop(list.span, format!("`for` needs a list, not {}", type_name(&other))));
            }
        };
        for item in items {
            self.variables.push((name, item));
            if self.block(body).await? == Flow::Return {
                return Ok(Flow::Return);
            }
            self.variables.pop();
        }
        Ok(Flow::Next)
    }

    fn evaluate(&mut self, expression: &'a Expr) -> Boxed<'_, Outcome<Value, H>> {
        Box::pin(async move {
            let span = expression.span;
            let value = match &expression.kind {
                ExprKind::Literal(value) => value.clone(),
                ExprKind::List(items) => self.evaluate_all(items).await?.into(),
                ExprKind::Object(entries) => {
                    let mut fields = Map::new();
                    for entry in entries {
                        fields.insert(entry.name.text.clone(), self.evaluate(&entry.value).await?);
                    }
                    fields.into()
                }
                ExprKind::Variable(name) => self.variable(name).clone(),
                ExprKind::Access(base, keys) => self.access(base, keys).await?,
                ExprKind::Not(operand) => (!is_true(&self.evaluate(operand).await?)).into(),
                ExprKind::Negate(operand) => {
                    let operand = self.evaluate(operand).await?;
                    value::apply(Operator::Subtract, 0.into(), operand).map_err(|message| self.stop(span, message))?
                }
                ExprKind::Chain(first, rest) => self.chain(first, rest).await?,
                // Boxed, or every expression's future would be as large as the host's.
                ExprKind::Call(callee, arguments) => Box::pin(self.call(callee, arguments, span)).await?,
                // The checker lets neither through.
                ExprKind::Env(_) | ExprKind::Invalid => Value::Null,
            };
            self.charge(&value, span)?;
            Ok(value)
        })
    }

    async fn evaluate_all(&mut self, expressions: &'a [Expr]) -> Outcome<Vec<Value>, H> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.evaluate(expression).await?);
        }
        Ok(values)
    }

    fn variable(&self, name: &str) -> &Value {
        self.variables.iter().rfind(|(known, _)| *known == name).map_or(&Value::Null, |(_, value)| value)
    }

    /// Copies only the member, not the whole variable that holds it.
    async fn access(&mut self, base: &'a Expr, keys: &'a [Expr]) -> Outcome<Value, H> {
        let (whole, keys) = if let ExprKind::Variable(name) = &base.kind {
            let keys = self.evaluate_all(keys).await?;
            (Cow::Borrowed(self.variable(name)), keys)
        } else {
            (Cow::Owned(self.evaluate(base).await?), self.evaluate_all(keys).await?)
        };
        Ok(keys.iter().fold(&*whole, value::member).clone())
    }

    async fn chain(&mut self, first: &'a Expr, rest: &'a [(Operator, Expr)]) -> Outcome<Value, H> {
        let mut left = self.evaluate(first).await?;
        for (operator, operand) in rest {
            let settled_by = if is_true(&left) { Operator::Or } else { Operator::And };
            if *operator == settled_by {
                break;
            }
            let right = self.evaluate(operand).await?;
            left = value::apply(*operator, left, right).map_err(|message| self.stop(operand.span, message))?;
        }
        Ok(left)
    }

    async fn call(&mut self, callee: &'a Callee, given: &'a [Argument], span: Span) -> Outcome<Value, H> {
        let signature = match callee {
            Callee::Function(function) => Cow::Owned(Signature::of(*function)),
            Callee::Tool(name) => Cow::Borrowed(&self.program.signatures[&name.text]),
        };
        let parameters = signature.bind(given, span).map_err(|fault| self.stop(span, fault.message))?;
        let mut arguments = Arguments::new();
        for (parameter, argument) in parameters.into_iter().zip(given) {
            arguments.insert(parameter.name.clone(), self.evaluate(&argument.value).await?);
        }
        self.spent += 4 * NODE_WEIGHT;
        let accepted = signature.accept(arguments).map_err(|problem| signature.complaint(&problem));
        match (callee, accepted) {
            (Callee::Tool(name), Ok(arguments)) => {
                self.before_calling_out(span)?;
                self.host.call_tool(&name.text, arguments).await.map_err(Stop::Host)
            }
            (Callee::Function(function), Ok(arguments)) => self.function(*function, arguments, span).await,
            (Callee::Tool(_), Err(message)) => Ok(json!({ "error": message })),
            (Callee::Function(_), Err(message)) => Err(self.stop(span, message)),
        }
    }

    async fn function(&mut self, function: Function, mut arguments: Arguments, span: Span) -> Outcome<Value, H> {
        let mut take = |name: &str| arguments.remove(name).unwrap_or_default();
        let key = take("key");
        let key = key.as_str().unwrap_or_default();
        match function {
            Function::Ask => {
                self.before_calling_out(span)?;
                self.host.ask(value::text_of(&take("question")).into_owned()).await.map_err(Stop::Host)
            }
            Function::Get => self.host.get(key).await.map_err(Stop::Host),
            Function::Set | Function::Delete => {
                let lifetime = match take("ttl_seconds").as_f64() {
                    Some(seconds) if seconds <= 0.0 => {
                        return Err(self.stop(span, "`ttl_seconds` must be above 0".to_owned()));
                    }
                    seconds => seconds.map(|s| Duration::try_from_secs_f64(s).unwrap_or(Duration::MAX)),
                };
                self.host.set(key, &take("value"), lifetime).await.map_err(Stop::Host)?;
                Ok(Value::Null)
            }
            Function::Len => value::length(&take("value")).map(Value::from).map_err(|message| self.stop(span, message)),
            Function::Lower => Ok(value::lower(take("value"))),
            Function::Contains => Ok(value::contains(&take("whole"), &take("part")).into()),
        }
    }

    fn before_calling_out(&mut self, span: Span) -> Outcome<(), H> {
        self.calls += 1;
        if self.calls > MAX_CALLS {
            return Err(self.stop(span, format!("one request may make at most {MAX_CALLS} calls")));
        }
        // A slow call must not keep the session's other requests waiting without need.
        if span.end > self.agent.tree.uses_state_until {
            self.host.release_state();
        }
        Ok(())
    }

    fn charge(&mut self, value: &Value, span: Span) -> Outcome<(), H> {
        let Some(weight) = value::weigh(value, MAX_DEPTH) else {
            return Err(self.stop(span, format!("a value is nested more than {MAX_DEPTH} levels deep")));
        };
        self.spent += weight;
        if self.spent > BUDGET {
            let message = "too much work for one request; use shorter lists or smaller values";
            return Err(self.stop(span, message.to_owned()));
        }
        Ok(())
    }

    fn stop(&self, span: Span, message: String) -> Stop<H::Error> {
        let (line, column) = self.agent.source.line_and_column(span);
        Stop::Program { line, column, message }
    }
}

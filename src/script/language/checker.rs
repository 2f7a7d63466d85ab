//! Sources to a [`Program`], or to everything that is wrong with them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::ast::{Agent, Argument, Callee, Expr, ExprKind, Name, Statement};
use super::declaration::{DeclaredTool, declare};
use super::diagnostic::{Diagnostic, Fault, Source, Span, did_you_mean};
use super::parser::parse;
use super::signature::Signature;

/// A file with more faults than this is probably not a program at all.
const MAX_FAULTS_PER_FILE: usize = 100;

/// What a program may refer to outside its own files.
pub struct Environment<'a> {
    /// kb's own tools.
    pub tools: &'a [Signature],
    pub env: &'a HashMap<String, String>,
}

/// Agents and tools that passed every check. All files share one set of names.
#[derive(Default)]
pub struct Program {
    pub agents: BTreeMap<String, CheckedAgent>,
    pub tools: Vec<DeclaredTool>,
    /// Every tool that can be called, kb's own included.
    pub(super) signatures: HashMap<String, Signature>,
}

pub struct CheckedAgent {
    pub(super) tree: Agent,
    pub(super) source: Arc<Source>,
}

pub fn compile(sources: Vec<Source>, environment: &Environment) -> Result<Program, Vec<Diagnostic>> {
    let mut program = Program::default();
    let mut tool_names = Names { what: "tool", places: HashMap::new() };
    for signature in environment.tools {
        program.signatures.insert(signature.name.clone(), signature.clone());
        tool_names.places.insert(signature.name.clone(), None);
    }
    let mut parsed = Vec::new();
    for source in sources.into_iter().map(Arc::new) {
        let mut faults = Vec::new();
        let file = parse(&source.text, &mut faults);
        for block in &file.tools {
            let (signature, tool) = declare(block, environment.env, &mut faults);
            if tool_names.claim(&block.name, &source, &mut faults) {
                program.signatures.extend(signature.map(|known| (known.name.clone(), known)));
                program.tools.extend(tool);
            }
        }
        parsed.push((source, file.agents, faults));
    }

    let mut agent_names = Names { what: "agent", places: HashMap::new() };
    let mut diagnostics = Vec::new();
    for (source, agents, mut faults) in parsed {
        for tree in agents {
            agent_names.claim(&tree.name, &source, &mut faults);
            let mut checker = Checker {
                tool_names: &tool_names,
                signatures: &program.signatures,
                variables: vec!["input"],
                faults: &mut faults,
            };
            checker.block(&tree.body);
            program.agents.insert(tree.name.text.clone(), CheckedAgent { tree, source: source.clone() });
        }
        faults.sort_by_key(|fault| fault.span.start);
        faults.truncate(MAX_FAULTS_PER_FILE);
        diagnostics.extend(faults.into_iter().map(|fault| source.diagnose(fault)));
    }
    if diagnostics.is_empty() { Ok(program) } else { Err(diagnostics) }
}

/// Names that are taken, and where; `None` for those that kb brings.
struct Names {
    what: &'static str,
    places: HashMap<String, Option<(Arc<Source>, Span)>>,
}

impl Names {
    /// Takes the name, or reports it as a duplicate and returns false.
    fn claim(&mut self, name: &Name, source: &Arc<Source>, faults: &mut Vec<Fault>) -> bool {
        let hint = match self.places.get(&name.text) {
            None => {
                self.places.insert(name.text.clone(), Some((source.clone(), name.span)));
                return true;
            }
            Some(_) if faults.len() >= MAX_FAULTS_PER_FILE => return false,
            Some(None) => "kb has a tool of this name; choose another".to_owned(),
            Some(Some((first, span))) => {
                let (line, _) = first.line_and_column(*span);
                format!("rename it or the one at {}:{line}", first.name)
            }
        };
        faults.push(Fault::new(name.span, format!("duplicate {} `{}`", self.what, name.text), hint));
        false
    }
}

struct Checker<'a> {
    tool_names: &'a Names,
    signatures: &'a HashMap<String, Signature>,
    /// The variables in scope, outermost first.
    variables: Vec<&'a str>,
    faults: &'a mut Vec<Fault>,
}

/// With this many, looking one up by name stays cheap at load time and at run time.
const MAX_VARIABLES: usize = 256;

impl<'a> Checker<'a> {
    fn block(&mut self, statements: &'a [Statement]) {
        let outer = self.variables.len();
        for statement in statements {
            self.statement(statement);
        }
        self.variables.truncate(outer);
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Assign(name, value) => {
                self.expression(value);
                if !self.variables.contains(&name.text.as_str()) {
                    self.introduce(name);
                }
            }
            Statement::If { branches, otherwise } => {
                for (condition, body) in branches {
                    self.expression(condition);
                    self.block(body);
                }
                self.block(otherwise);
            }
            Statement::For { item, list, body } => {
                self.expression(list);
                let outer = self.variables.len();
                self.introduce(item);
                self.block(body);
                self.variables.truncate(outer);
            }
            Statement::Reply(value) | Statement::Evaluate(value) => self.expression(value),
            Statement::Return => {}
        }
    }

    fn introduce(&mut self, name: &'a Name) {
        if self.variables.len() > MAX_VARIABLES {
            let message = format!("more than {MAX_VARIABLES} variables are in scope");
            self.faults.push(Fault::new(name.span, message, "gather some into an object"));
        } else {
            self.variables.push(&name.text);
        }
    }

    fn expression(&mut self, expression: &Expr) {
        // Looking for hints is slow, and these faults would not be shown.
        if self.faults.len() >= MAX_FAULTS_PER_FILE {
            return;
        }
        match &expression.kind {
            ExprKind::Literal(_) | ExprKind::Invalid => {}
            ExprKind::List(items) => items.iter().for_each(|item| self.expression(item)),
            ExprKind::Object(entries) => entries.iter().for_each(|entry| self.expression(&entry.value)),
            ExprKind::Variable(name) => self.variable(name, expression.span),
            ExprKind::Env(_) => {
                let message = "`env` can be read only in a tool declaration";
                let hint = "use it in the endpoint or the headers of a tool";
                self.faults.push(Fault::new(expression.span, message, hint));
            }
            ExprKind::Access(base, keys) => {
                self.expression(base);
                keys.iter().for_each(|key| self.expression(key));
            }
            ExprKind::Not(operand) | ExprKind::Negate(operand) => self.expression(operand),
            ExprKind::Chain(first, rest) => {
                self.expression(first);
                rest.iter().for_each(|(_, operand)| self.expression(operand));
            }
            ExprKind::Call(callee, arguments) => {
                arguments.iter().for_each(|argument| self.expression(&argument.value));
                self.call(callee, arguments, expression.span);
            }
        }
    }

    fn variable(&mut self, name: &str, span: Span) {
        if !self.variables.contains(&name) {
            let hint = did_you_mean(name, self.variables.iter().copied())
                .unwrap_or_else(|| format!("assign it first, in this block or one around it: `{name} = null`"));
            self.faults.push(Fault::new(span, format!("variable `{name}` is not in scope"), hint));
        }
    }

    fn call(&mut self, callee: &Callee, arguments: &[Argument], span: Span) {
        let Name { text: name, span: name_span } = match callee {
            Callee::Function(function) => {
                return self.arguments(&Signature::of(*function), arguments, span);
            }
            Callee::Tool(name) => name,
        };
        if let Some(signature) = self.signatures.get(name) {
            self.arguments(signature, arguments, span);
        } else if !self.tool_names.places.contains_key(name) {
            let hint = did_you_mean(name, self.tool_names.places.keys().map(String::as_str))
                .unwrap_or_else(|| format!("declare it with `tool {name} {{ … }}`"));
            self.faults.push(Fault::new(*name_span, format!("undefined tool `{name}`"), hint));
        }
    }

    fn arguments(&mut self, signature: &Signature, arguments: &[Argument], span: Span) {
        let parameters = match signature.bind(arguments, span) {
            Ok(parameters) => parameters,
            Err(fault) => return self.faults.push(fault),
        };
        for (parameter, Argument { value, .. }) in parameters.into_iter().zip(arguments) {
            let checked = match &value.kind {
                ExprKind::Literal(literal) => parameter.check(literal),
                ExprKind::List(_) => parameter.check(&serde_json::json!([])),
                ExprKind::Object(_) => parameter.check(&serde_json::json!({})),
                _ => Ok(()),
            };
            self.faults.extend(checked.err().map(|problem| signature.fault(value.span, &problem)));
        }
    }
}

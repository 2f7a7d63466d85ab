//! Expressions.

use serde_json::Value;

use super::super::ast::{Argument, Callee, Entry, Expr, ExprKind, FUNCTIONS, Function, Operator, PRECEDENCE};
use super::super::diagnostic::{Span, one_of};
use super::super::lexer::TokenKind;
use super::{Parsed, Parser, RESERVED};

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|parser| parser.chain(&PRECEDENCE))
    }

    fn chain(&mut self, levels: &[&[(&str, Operator)]]) -> Parsed<Expr> {
        let Some((operators, tighter)) = levels.split_first() else {
            return self.unary();
        };
        let first = self.chain(tighter)?;
        let mut rest = Vec::new();
        while let Some(&(_, operator)) = operators.iter().find(|(symbol, _)| self.eat(symbol)) {
            rest.push((operator, self.chain(tighter)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(self.spanning(first.span, ExprKind::Chain(Box::new(first), rest)))
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let apply = if self.eat("!") {
            ExprKind::Not
        } else if self.eat("-") {
            ExprKind::Negate
        } else {
            return self.access();
        };
        let operand = self.nested(Self::unary)?;
        Ok(self.spanning(start, apply(Box::new(operand))))
    }

    fn access(&mut self) -> Parsed<Expr> {
        let base = self.primary()?;
        let mut keys = Vec::new();
        loop {
            if self.eat(".") {
                let field = self.name("a field name")?;
                keys.push(Expr { kind: ExprKind::Literal(field.text.into()), span: field.span });
            } else if self.eat("[") {
                keys.push(self.expression()?);
                self.expect("]", "an index goes between [ and ]")?;
            } else if keys.is_empty() {
                return Ok(base);
            } else {
                return Ok(self.spanning(base.span, ExprKind::Access(Box::new(base), keys)));
            }
        }
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let kind = if let Some(value) = self.literal() {
            self.advance();
            ExprKind::Literal(value)
        } else if self.eat("(") {
            let inner = self.expression()?;
            self.expect(")", "a ( is not closed")?;
            return Ok(inner);
        } else if self.eat("[") {
            ExprKind::List(self.separated("]", Self::expression)?)
        } else if self.eat("{") {
            ExprKind::Object(self.separated("}", Self::entry)?)
        } else if self.eat("env") {
            self.expect(".", "write env.NAME")?;
            ExprKind::Env(self.name("the name of an environment variable")?.text)
        } else if self.at_call() {
            self.call()?
        } else if self.at_variable() {
            ExprKind::Variable(self.advance().spelling.to_owned())
        } else {
            let hint = "a value is a string, a number, a variable, a list, an object or a call";
            return Err(self.unexpected("a value", hint));
        };
        Ok(self.spanning(start, kind))
    }

    fn literal(&self) -> Option<Value> {
        match (&self.peek().kind, self.peek().spelling) {
            (TokenKind::Text(text), _) => Some(text.as_str().into()),
            (TokenKind::Number(number), _) => Some(number.clone().into()),
            (_, "true") => Some(true.into()),
            (_, "false") => Some(false.into()),
            (_, "null") => Some(Value::Null),
            _ => None,
        }
    }

    fn at_variable(&self) -> bool {
        let token = self.peek();
        let begins_next_statement = token.starts_line && self.at_statement();
        let free = token.spelling == "input" || !RESERVED.contains(&token.spelling);
        token.kind == TokenKind::Word && free && !begins_next_statement
    }

    fn at_call(&self) -> bool {
        ["call", "tool", "kb", "ctx"].contains(&self.peek().spelling)
            || (self.at_variable() && self.ahead(1).spelling == "(")
    }

    fn call(&mut self) -> Parsed<ExprKind> {
        let start = self.peek().span;
        let announced = self.eat("call");
        let callee = self.callee()?;
        if !announced && matches!(callee, Callee::Tool(_) | Callee::Function(Function::Ask)) {
            let hint = "write `call tool.NAME(…)` or `call kb.ask(…)`";
            self.fail(start, "`call` is missing".to_owned(), hint);
        }
        self.expect("(", "arguments go between ( and ), even if there are none")?;
        let arguments = self.separated(")", Self::argument)?;
        if matches!(callee, Callee::Function(Function::Get | Function::Set | Function::Delete)) {
            self.uses_state_until = self.previous_span().end;
        }
        Ok(ExprKind::Call(callee, arguments))
    }

    fn callee(&mut self) -> Parsed<Callee> {
        let mut name = self.name("something to call")?;
        if self.eat(".") {
            let member = self.name("a name")?;
            if name.text == "tool" {
                return Ok(Callee::Tool(member));
            }
            name.text = format!("{}.{}", name.text, member.text);
        }
        if let Some(&(_, function)) = FUNCTIONS.iter().find(|(known, _)| *known == name.text) {
            return Ok(Callee::Function(function));
        }
        let mut choices = FUNCTIONS.map(|(known, _)| known).to_vec();
        choices.push("tool.NAME");
        let message = format!("undefined function `{}`", name.text);
        Err(self.fail(name.span, message, &one_of(&name.text, &choices)))
    }

    fn argument(&mut self) -> Parsed<Argument> {
        if matches!(self.ahead(1).spelling, ":" | "=") {
            let Entry { name, value } = self.entry()?;
            return Ok(Argument { name: Some(name), value });
        }
        Ok(Argument { name: None, value: self.expression()? })
    }

    fn entry(&mut self) -> Parsed<Entry> {
        let name = self.key()?;
        if !self.eat("=") {
            self.expect(":", "write `name: value`")?;
        }
        Ok(Entry { name, value: self.expression()? })
    }

    /// Items between commas, up to and including `close`.
    fn separated<T>(&mut self, close: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.at(close) {
                let hint = format!("put commas between items and end with {close}");
                return Err(self.unexpected(&format!("`,` or `{close}`"), &hint));
            }
        }
        Ok(items)
    }

    fn spanning(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: start.to(self.previous_span()) }
    }
}

//! Statements.

use super::super::ast::{Expr, ExprKind, Name, Statement};
use super::super::diagnostic::did_you_mean;
use super::super::lexer::TokenKind;
use super::{Parsed, Parser, RESERVED};

const STARTERS: [&str; 4] = ["if", "for", "reply", "return"];

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        self.braced(|parser| {
            statements.push(parser.statement()?);
            Ok(())
        })?;
        Ok(statements)
    }

    /// Whether the next tokens can only begin a statement.
    pub(super) fn at_statement(&self) -> bool {
        self.at_assignment() || STARTERS.contains(&self.peek().spelling)
    }

    fn at_assignment(&self) -> bool {
        self.peek().kind == TokenKind::Word && self.ahead(1).spelling == "="
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let start = self.position;
        if self.at_assignment() {
            let name = self.variable()?;
            self.advance();
            // The variable is kept even if its value is broken, or every use would be reported.
            let value = self.expression().unwrap_or_else(|_| {
                self.skip_item(start);
                Expr { kind: ExprKind::Invalid, span: name.span }
            });
            Ok(Statement::Assign(name, value))
        } else if self.eat("if") {
            self.conditional()
        } else if self.eat("for") {
            self.iteration()
        } else if self.eat("reply") {
            Ok(Statement::Reply(self.expression()?))
        } else if self.eat("return") {
            if self.peek().starts_line || self.at("}") || self.at(";") {
                return Ok(Statement::Return);
            }
            Err(self.unexpected("the end of the line", "`return` takes no value; `reply` first"))
        } else if ["call", "ctx", "tool", "kb"].contains(&self.peek().spelling) {
            Ok(Statement::Evaluate(self.expression()?))
        } else {
            let hint = did_you_mean(self.peek().spelling, STARTERS)
                .unwrap_or_else(|| "a statement is `name = value`, if, for, reply, return, call or ctx.…".to_owned());
            Err(self.unexpected("a statement", &hint))
        }
    }

    fn conditional(&mut self) -> Parsed<Statement> {
        let mut branches = Vec::new();
        loop {
            branches.push((self.heading()?, self.block()?));
            if !self.eat("else") {
                return Ok(Statement::If { branches, otherwise: Vec::new() });
            }
            if !self.eat("if") {
                return Ok(Statement::If { branches, otherwise: self.block()? });
            }
        }
    }

    fn iteration(&mut self) -> Parsed<Statement> {
        let item = self.variable()?;
        self.expect("in", "a loop is `for item in list { … }`")?;
        let list = self.heading()?;
        let before_body = self.uses_state_until;
        let body = self.block()?;
        if self.uses_state_until != before_body {
            // The next turn of the loop comes back to that use.
            self.uses_state_until = self.previous_span().end;
        }
        Ok(Statement::For { item, list, body })
    }

    /// The expression before a block. If it is broken, the block is still read for its own faults.
    fn heading(&mut self) -> Parsed<Expr> {
        let span = self.peek().span;
        let parsed = self.expression().and_then(|expression| {
            if self.at("=") {
                return Err(self.unexpected("`{`", "compare with ==; a single = assigns"));
            }
            Ok(expression)
        });
        parsed.or_else(|reported| {
            while !self.at("{") {
                if self.at_end() || self.at("}") || self.peek().starts_line {
                    return Err(reported);
                }
                self.advance();
            }
            Ok(Expr { kind: ExprKind::Invalid, span })
        })
    }

    fn variable(&mut self) -> Parsed<Name> {
        let name = self.name("a variable")?;
        if RESERVED.contains(&name.text.as_str()) {
            let message = format!("`{}` is a reserved word", name.text);
            return Err(self.fail(name.span, message, "give the variable another name"));
        }
        Ok(name)
    }
}

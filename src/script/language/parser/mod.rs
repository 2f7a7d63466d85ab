//! Tokens to a tree by recursive descent: the cursor, recovery, and top-level declarations.
//!
//! After a fault the parser resumes at the next line of the same block, so one pass finds them all.

mod expression;
mod statement;

use super::ast::{Agent, Entry, File, Name, ToolBlock};
use super::diagnostic::{Fault, Span};
use super::lexer::{Token, TokenKind, tokenize};

pub const MAX_NESTING: usize = 32;

const RESERVED: [&str; 15] = [
    "if", "else", "for", "in", "reply", "return", "call", "true", "false", "null", "input", "ctx", "env", "kb", "tool",
];

/// Proof that a fault has been recorded.
struct Reported;

type Parsed<T> = Result<T, Reported>;

/// As much of a tree as `text` yields; what is wrong with it is added to `faults`.
pub fn parse(text: &str, faults: &mut Vec<Fault>) -> File {
    let tokens = tokenize(text, faults);
    let mut parser =
        Parser { tokens, position: 0, depth: 0, faults, failures: 0, failed_at: None, uses_state_until: 0 };
    let mut file = File::default();
    while !parser.at_end() {
        if parser.declaration(&mut file).is_err() {
            while !parser.at_end() && !parser.at_declaration() {
                parser.advance();
            }
        }
    }
    file
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    position: usize,
    depth: usize,
    faults: &'a mut Vec<Fault>,
    failures: usize,
    /// The token of the last failure. Every enclosing rule fails there too, and stays silent.
    failed_at: Option<usize>,
    uses_state_until: usize,
}

impl<'a> Parser<'a> {
    fn declaration(&mut self, file: &mut File) -> Parsed<()> {
        if self.eat("tool") {
            let name = self.name("a name for the tool")?;
            file.tools.push(self.tool(name));
        } else if self.eat("agent") {
            let name = self.name("a name for the agent")?;
            let mut agent = Agent { name, body: Vec::new(), uses_state_until: 0 };
            let parsed = self.agent_body(&mut agent);
            file.agents.push(agent);
            parsed?;
        } else {
            let hint = "a file holds `tool NAME { … }` and `agent NAME { … }`";
            return Err(self.unexpected("`tool` or `agent`", hint));
        }
        Ok(())
    }

    fn agent_body(&mut self, agent: &mut Agent) -> Parsed<()> {
        let hint = "an agent is `agent NAME { on request { … } }`";
        for expected in ["{", "on", "request"] {
            self.expect(expected, hint)?;
        }
        agent.body = self.block()?;
        agent.uses_state_until = std::mem::take(&mut self.uses_state_until);
        self.expect("}", hint)
    }

    fn tool(&mut self, name: Name) -> ToolBlock {
        let failures = self.failures;
        let (mut fields, mut params, mut headers) = (Vec::new(), Vec::new(), Vec::new());
        let parsed = self.braced(|parser| {
            let group = if parser.eat("params") {
                &mut params
            } else if parser.eat("headers") {
                &mut headers
            } else {
                return parser.setting(&mut fields);
            };
            parser.braced(|parser| parser.setting(group))
        });
        let whole = parsed.is_ok() && self.failures == failures;
        ToolBlock { name, fields, params, headers, whole }
    }

    fn setting(&mut self, entries: &mut Vec<Entry>) -> Parsed<()> {
        let name = self.key()?;
        self.expect("=", "write `name = value`")?;
        entries.push(Entry { name, value: self.expression()? });
        Ok(())
    }

    /// `{ item item … }`, going on after an item that fails.
    fn braced(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.nested(|parser| {
            parser.expect("{", "a block goes between { and }")?;
            while !parser.eat("}") {
                if parser.at_end() || parser.at_declaration() {
                    parser.unexpected("`}`", "a block above this point is not closed");
                    break;
                }
                let start = parser.position;
                if !parser.eat(";") && !parser.eat(",") && item(parser).is_err() {
                    parser.skip_item(start);
                }
            }
            Ok(())
        })
    }

    /// Moves past the failed item that began at token `start`, and the brackets that it opened.
    fn skip_item(&mut self, start: usize) {
        let failed_at = std::mem::replace(&mut self.position, start);
        let (mut braces, mut brackets) = (0_usize, 0_usize);
        while !self.at_end() && !self.at_declaration() {
            if braces == 0 && self.position >= failed_at && self.position > start {
                let next_line = self.peek().starts_line && !self.at("else");
                if self.at("}") || (next_line && (brackets == 0 || self.at_statement())) {
                    return;
                }
            }
            match self.advance().spelling {
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                "(" | "[" => brackets += 1,
                ")" | "]" => brackets = brackets.saturating_sub(1),
                _ => {}
            }
        }
    }

    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            let message = format!("nested more than {MAX_NESTING} levels deep");
            return Err(self.fail(self.peek().span, message, "move the inner part to a variable"));
        }
        self.depth += 1;
        let parsed = rule(self);
        self.depth -= 1;
        parsed
    }

    fn name(&mut self, expected: &str) -> Parsed<Name> {
        if self.peek().kind != TokenKind::Word {
            return Err(self.unexpected(expected, "a name is made of letters, digits and _"));
        }
        let token = self.advance();
        Ok(Name { text: token.spelling.to_owned(), span: token.span })
    }

    /// A name, bare or in quotes.
    fn key(&mut self) -> Parsed<Name> {
        match self.peek().kind.clone() {
            TokenKind::Text(text) => Ok(Name { text, span: self.advance().span }),
            _ => self.name("a name"),
        }
    }

    fn ahead(&self, distance: usize) -> &Token<'a> {
        &self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &Token<'a> {
        self.ahead(0)
    }

    fn previous_span(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    fn advance(&mut self) -> &Token<'a> {
        let current = self.position;
        self.position += usize::from(!self.at_end());
        &self.tokens[current]
    }

    fn at(&self, spelling: &str) -> bool {
        self.peek().spelling == spelling
    }

    fn at_end(&self) -> bool {
        self.peek().kind == TokenKind::End
    }

    fn at_declaration(&self) -> bool {
        (self.at("tool") || self.at("agent"))
            && self.ahead(1).kind == TokenKind::Word
            && !self.ahead(1).starts_line
            && self.ahead(2).spelling == "{"
    }

    fn eat(&mut self, spelling: &str) -> bool {
        let found = self.at(spelling);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, spelling: &str, hint: &str) -> Parsed<()> {
        if self.eat(spelling) { Ok(()) } else { Err(self.unexpected(&format!("`{spelling}`"), hint)) }
    }

    fn unexpected(&mut self, expected: &str, hint: &str) -> Reported {
        let token = self.peek();
        let found = match token.kind {
            TokenKind::End => "end of file".to_owned(),
            TokenKind::Text(_) => "string".to_owned(),
            TokenKind::Number(_) => "number".to_owned(),
            TokenKind::Word | TokenKind::Symbol => format!("token `{}`", token.spelling),
            TokenKind::Invalid => {
                self.failures += 1;
                return Reported;
            }
        };
        self.fail(token.span, format!("unexpected {found}, expected {expected}"), hint)
    }

    fn fail(&mut self, span: Span, message: String, hint: &str) -> Reported {
        self.failures += 1;
        if self.failed_at.replace(self.position) != Some(self.position) {
            self.faults.push(Fault::new(span, message, hint));
        }
        Reported
    }
}

//! Text to tokens.

use serde_json::Number;

use super::diagnostic::{Fault, Span};

pub const MAX_NAME_CHARS: usize = 64;

/// Longer symbols come first, so that `==` is not read as two `=`.
const SYMBOLS: [&str; 25] = [
    "==", "!=", "<=", ">=", "&&", "||", "{", "}", "(", ")", "[", "]", ",", ".", ":", ";", "=", "<", ">", "+", "-", "*",
    "/", "%", "!",
];

#[derive(Clone, Debug, PartialEq)]
pub enum TokenKind {
    /// A name or a keyword; the parser knows which.
    Word,
    Symbol,
    Text(String),
    Number(Number),
    /// Already reported as a fault.
    Invalid,
    End,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub spelling: &'a str,
    pub span: Span,
    /// Line breaks mean nothing to the grammar, but the parser resumes at one after a fault.
    pub starts_line: bool,
}

/// The tokens of `text`, always ending with [`TokenKind::End`].
pub fn tokenize<'a>(text: &'a str, faults: &mut Vec<Fault>) -> Vec<Token<'a>> {
    let mut lexer = Lexer { text, position: 0 };
    let mut tokens = Vec::new();
    loop {
        let previous_end = lexer.position;
        lexer.skip_blanks();
        let start = lexer.position;
        let kind = lexer.token().unwrap_or_else(|fault| {
            faults.push(fault);
            TokenKind::Invalid
        });
        let at_end = kind == TokenKind::End;
        tokens.push(Token {
            kind,
            spelling: &text[start..lexer.position],
            span: if at_end { Span { start: previous_end, end: previous_end } } else { lexer.since(start) },
            starts_line: text[previous_end..start].contains('\n'),
        });
        if at_end {
            return tokens;
        }
    }
}

struct Lexer<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    fn since(&self, start: usize) -> Span {
        Span { start, end: self.position }
    }

    fn take_while(&mut self, mut wanted: impl FnMut(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.position += length;
        &rest[..length]
    }

    fn skip_blanks(&mut self) {
        self.take_while(char::is_whitespace);
        while self.rest().starts_with('#') || self.rest().starts_with("//") {
            self.take_while(|c| c != '\n');
            self.take_while(char::is_whitespace);
        }
    }

    fn token(&mut self) -> Result<TokenKind, Fault> {
        let start = self.position;
        if let Some(symbol) = SYMBOLS.iter().find(|symbol| self.rest().starts_with(**symbol)) {
            self.position += symbol.len();
            return Ok(TokenKind::Symbol);
        }
        match self.rest().chars().next() {
            None => Ok(TokenKind::End),
            Some('"') => self.string(),
            Some('0'..='9') => self.number(),
            Some(first) if first.is_alphabetic() || first == '_' => self.word(),
            Some(stray) => {
                // What follows a stray character, such as a wrong quote, is seldom worth reading.
                self.position += stray.len_utf8();
                self.take_while(|c| !matches!(c, '\n' | '{' | '}'));
                let message = format!("unexpected character {stray:?}");
                Err(Fault::new(self.since(start), message, stray_hint(stray)))
            }
        }
    }

    fn word(&mut self) -> Result<TokenKind, Fault> {
        let start = self.position;
        if self.take_while(|c| c.is_alphanumeric() || c == '_').chars().count() > MAX_NAME_CHARS {
            let hint = format!("a name has at most {MAX_NAME_CHARS} characters");
            return Err(Fault::new(self.since(start), "this name is too long", hint));
        }
        Ok(TokenKind::Word)
    }

    fn number(&mut self) -> Result<TokenKind, Fault> {
        let start = self.position;
        let mut previous = '0';
        let spelling = self.take_while(|c| {
            let signs_exponent = matches!((previous, c), ('e' | 'E', '+' | '-'));
            previous = c;
            c.is_ascii_alphanumeric() || c == '.' || c == '_' || signs_exponent
        });
        spelling.parse().map(TokenKind::Number).map_err(|_| {
            let hint = "write numbers as in JSON, such as 12 or 0.5";
            Fault::new(self.since(start), "this is not a number", hint)
        })
    }

    fn string(&mut self) -> Result<TokenKind, Fault> {
        let start = self.position;
        self.position += 1;
        let mut escaped = false;
        self.take_while(|c| {
            let inside = c != '\n' && (escaped || c != '"');
            escaped = !escaped && c == '\\';
            inside
        });
        if !self.rest().starts_with('"') {
            let hint = r#"end it with " on the same line; \n stands for a line break"#;
            return Err(Fault::new(self.since(start), "this string is not closed", hint));
        }
        self.position += 1;
        serde_json::from_str(&self.text[start..self.position]).map(TokenKind::Text).map_err(|_| {
            let message = "this string has an unknown escape or a control character";
            let hint = r#"escapes are those of JSON, such as \" \\ \n \t and \u00e9"#;
            Fault::new(self.since(start), message, hint)
        })
    }
}

fn stray_hint(stray: char) -> &'static str {
    match stray {
        '\'' | '`' | '“' | '”' | '‘' | '’' => "put text in straight double quotes: \"text\"",
        '&' | '|' => "the logical operators are && and ||",
        '\u{FF01}'..='\u{FF5E}' | '。' | '【' | '】' => "use ASCII punctuation outside strings",
        _ => "remove it, or put it inside a string",
    }
}

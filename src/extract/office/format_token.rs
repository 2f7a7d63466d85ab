//! The parts of an Excel format code.

#[derive(Debug, Clone, PartialEq)]
pub enum Token {
    Literal(char),
    /// `0`, `#` or `?`.
    Digit(char),
    Point,
    Comma,
    Percent,
    Exponent,
    General,
    /// A run of one of `ymdhs`, and its length.
    Time(char, usize),
    /// Hours, minutes or seconds that do not wrap round.
    Elapsed(char),
    Meridiem,
}

impl Token {
    /// The character that it shows wherever it has no other meaning.
    pub fn mark(&self) -> Option<char> {
        match self {
            Self::Literal(c) => Some(*c),
            Self::Point => Some('.'),
            Self::Comma => Some(','),
            Self::Percent => Some('%'),
            _ => None,
        }
    }
}

//! Shows a spreadsheet's count of days as the date or time that its format code asks for.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};

use super::format_token::Token;

/// The day that a workbook counts from.
#[derive(Debug, Clone, Copy, Default)]
pub enum Epoch {
    #[default]
    From1900,
    From1904,
}

pub const DAY: i64 = 86_400;

/// `None` for a number that no date has.
pub fn display(tokens: &[Token], days: f64, epoch: Epoch) -> Option<String> {
    let (day, seconds) = (moment(days, epoch)?, seconds(days));
    let hour = seconds % DAY / 3600;
    let shown_hour = if tokens.contains(&Token::Meridiem) { (hour + 11) % 12 + 1 } else { hour };
    let mut shown = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let padded = |number: i64, length: usize| format!("{number:0width$}", width = length.min(2));
        shown.push_str(&match *token {
            Token::Time('y', ..=2) => padded(i64::from(day.year() % 100), 2),
            Token::Time('y', _) => day.year().to_string(),
            Token::Time('m', length @ ..=2) if means_minutes(tokens, at) => padded(seconds / 60 % 60, length),
            Token::Time('m', length @ ..=2) => padded(day.month().into(), length),
            Token::Time('m', 3) => day.strftime("%b").to_string(),
            Token::Time('m', _) => day.strftime("%B").to_string(),
            Token::Time('d', length @ ..=2) => padded(day.day().into(), length),
            Token::Time('d', 3) => day.strftime("%a").to_string(),
            Token::Time('d', _) => day.strftime("%A").to_string(),
            Token::Time('h', length) => padded(shown_hour, length),
            Token::Time(_, length) => padded(seconds % 60, length),
            Token::Elapsed('h') => (seconds / 3600).to_string(),
            Token::Elapsed('m') => (seconds / 60).to_string(),
            Token::Elapsed(_) => seconds.to_string(),
            Token::Meridiem => if hour < 12 { "AM" } else { "PM" }.to_owned(),
            // Parts of a second are rounded away.
            Token::Point if matches!(tokens.get(at + 1), Some(Token::Digit(_))) => continue,
            _ => token.mark().map(String::from).unwrap_or_default(),
        });
    }
    Some(shown)
}

fn seconds(days: f64) -> i64 {
    (days * DAY as f64).round() as i64
}

pub fn moment(days: f64, epoch: Epoch) -> Option<DateTime> {
    let seconds = Some(seconds(days)).filter(|seconds| *seconds >= 0)?;
    let zero = match epoch {
        // Excel counts a 29 February 1900 that never was.
        Epoch::From1900 if seconds < 60 * DAY => date(1899, 12, 31),
        Epoch::From1900 => date(1899, 12, 30),
        Epoch::From1904 => date(1904, 1, 1),
    };
    DateTime::from(zero).checked_add(SignedDuration::from_secs(seconds)).ok()
}

pub fn has_date(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().any(|(at, token)| match token {
        Token::Time('m', _) => !means_minutes(tokens, at),
        token => matches!(token, Token::Time('y' | 'd', _)),
    })
}

/// `m` means minutes after hours or before seconds, and otherwise the month.
fn means_minutes(tokens: &[Token], at: usize) -> bool {
    let unit = |token: &Token| match token {
        Token::Time(unit, _) | Token::Elapsed(unit) => Some(*unit),
        _ => None,
    };
    tokens[..at].iter().rev().find_map(unit) == Some('h') || tokens[at + 1..].iter().find_map(unit) == Some('s')
}

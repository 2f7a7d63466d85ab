//! Shows a cell's number as its Excel format code does.

use super::date_format::{self, Epoch};
use super::format_token::Token;
use crate::document::Value;

/// Up to three sections: for positive numbers, negative ones and zero.
#[derive(Debug, Default)]
pub struct NumberFormat(Vec<Vec<Token>>);

impl NumberFormat {
    /// The formats that files name by number alone. The dates among them follow each reader's
    /// own region, so they are shown in the one order that no region misreads.
    pub fn built_in(id: u32) -> Self {
        Self::parse(match id {
            1 => "0",
            2 => "0.00",
            3 => "#,##0",
            4 => "#,##0.00",
            5 | 6 | 37 | 38 | 41 | 42 => "#,##0;(#,##0)",
            7 | 8 | 39 | 40 | 43 | 44 => "#,##0.00;(#,##0.00)",
            9 => "0%",
            10 => "0.00%",
            11 | 48 => "0.00E+00",
            14 | 27..=31 | 36 | 50..=54 | 57 | 58 => "yyyy-mm-dd",
            15 => "d-mmm-yy",
            16 => "d-mmm",
            17 => "mmm-yy",
            18 => "h:mm AM/PM",
            19 => "h:mm:ss AM/PM",
            20 | 32 | 34 | 55 => "h:mm",
            21 | 33 | 35 | 56 => "h:mm:ss",
            22 => "yyyy-mm-dd hh:mm",
            45 | 47 => "mm:ss",
            46 => "[h]:mm:ss",
            _ => "General",
        })
    }

    pub fn parse(code: &str) -> Self {
        let (mut sections, mut tokens) = (Vec::new(), Vec::new());
        let mut rest = code;
        while let Some(c) = rest.chars().next() {
            let words = [
                ("general", Token::General),
                ("am/pm", Token::Meridiem),
                ("a/p", Token::Meridiem),
                ("上午/下午", Token::Meridiem),
                // The day of the week, in East Asian versions of Excel.
                ("aaaa", Token::Time('d', 4)),
                ("aaa", Token::Time('d', 3)),
                ("e+", Token::Exponent),
                ("e-", Token::Exponent),
            ];
            if let Some((word, token)) = words
                .into_iter()
                .find(|(word, _)| rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)))
            {
                tokens.push(token);
                rest = &rest[word.len()..];
                continue;
            }
            let mut chars = rest[c.len_utf8()..].chars();
            match c.to_ascii_lowercase() {
                ';' => sections.push(std::mem::take(&mut tokens)),
                '"' => tokens.extend(chars.by_ref().take_while(|&c| c != '"').map(Token::Literal)),
                '\\' => tokens.extend(chars.next().map(Token::Literal)),
                // Padding, which only lines columns up.
                '_' | '*' => drop(chars.next()),
                '[' => match bracketed(&chars.by_ref().take_while(|&c| c != ']').collect::<String>()) {
                    Some(inner) => tokens.extend(inner),
                    None => return Self::default(),
                },
                '0' | '#' | '?' => tokens.push(Token::Digit(c)),
                '.' => tokens.push(Token::Point),
                ',' => tokens.push(Token::Comma),
                '%' => tokens.push(Token::Percent),
                '@' => tokens.push(Token::General),
                // A fraction is as clear in decimals.
                '/' if tokens.last().is_some_and(is_digit) => return Self::default(),
                // A locale's era and its year, for which the Gregorian year is shown.
                'g' | 'e' if code.starts_with("[$-") => {
                    tokens.pop_if(|last| *last == Token::Time('y', 4));
                    tokens.push(Token::Time('y', 4));
                }
                unit @ ('y' | 'm' | 'd' | 'h' | 's') => match tokens.last_mut() {
                    Some(Token::Time(last, length)) if *last == unit => *length += 1,
                    _ => tokens.push(Token::Time(unit, 1)),
                },
                _ => tokens.push(Token::Literal(c)),
            }
            rest = chars.as_str();
        }
        // A closing section with `@` is for text.
        if sections.is_empty() || !code.rsplit(';').next().is_some_and(|last| last.contains('@')) {
            sections.push(tokens);
        }
        Self(sections)
    }

    /// A number that is shown with a day, a month or a year is a date. A time of day or a duration stays a count of days.
    pub fn value(&self, number: f64, epoch: Epoch) -> Value {
        let is_date = self.0.first().is_some_and(|tokens| date_format::has_date(tokens));
        date_format::moment(number, epoch).filter(|_| is_date).map_or(Value::Number(significant(number)), Value::Date)
    }

    pub fn display(&self, number: f64, epoch: Epoch) -> String {
        let (tokens, sign) = match self.0.as_slice() {
            // Where colour alone tells a negative number, text needs a sign.
            [positive, negative, ..] if number < 0.0 => {
                let is_sign = |it: &Token| matches!(it, Token::Literal(c) if *c != ' ') && !positive.contains(it);
                (negative, if negative.iter().any(is_sign) { "" } else { "-" })
            }
            [_, _, zero, ..] if number == 0.0 => (zero, ""),
            [first, ..] if number.is_finite() => (first, if number < 0.0 { "-" } else { "" }),
            _ => return general(number),
        };
        if tokens.iter().any(|token| matches!(token, Token::Time(..) | Token::Elapsed(_))) {
            return date_format::display(tokens, number, epoch).unwrap_or_else(|| general(number));
        }
        let shown = figure(tokens, number.abs());
        // A number that rounds to zero has no sign.
        if shown.contains(|c| matches!(c, '1'..='9')) { format!("{sign}{shown}") } else { shown }
    }
}

/// What a part in square brackets shows; `None` for a condition, which kb does not follow.
fn bracketed(inner: &str) -> Option<Vec<Token>> {
    let first = inner.chars().next().unwrap_or(' ').to_ascii_lowercase();
    match first {
        '<' | '>' | '=' => None,
        '$' => Some(inner[1..].chars().take_while(|&c| c != '-').map(Token::Literal).collect()),
        'h' | 'm' | 's' if inner.chars().all(|c| c.eq_ignore_ascii_case(&first)) => Some(vec![Token::Elapsed(first)]),
        _ => Some(Vec::new()),
    }
}

/// Excel keeps 15 significant digits, which hides the error of binary fractions.
fn significant(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

fn general(number: f64) -> String {
    let number = significant(number);
    if number == 0.0 || (1e-9..1e21).contains(&number.abs()) { number.to_string() } else { format!("{number:E}") }
}

fn is_digit(token: &Token) -> bool {
    matches!(token, Token::Digit(_))
}

fn figure(tokens: &[Token], mut number: f64) -> String {
    let (tokens, exponent) =
        tokens.split_at(tokens.iter().position(|token| *token == Token::Exponent).unwrap_or(tokens.len()));
    let last_digit = tokens.iter().rposition(is_digit).unwrap_or(0);
    let thousands = tokens.iter().skip(last_digit + 1).take_while(|token| **token == Token::Comma).count();
    let percents = tokens.iter().filter(|token| **token == Token::Percent).count();
    number = number * 100_f64.powi(percents as i32) / 1000_f64.powi(thousands as i32);
    let power = if exponent.is_empty() || number == 0.0 { 0 } else { number.log10().floor() as i32 };
    let (whole, fraction) =
        tokens.split_at(tokens.iter().position(|token| *token == Token::Point).unwrap_or(tokens.len()));
    let places = fraction.iter().filter(|token| is_digit(token)).count().min(30);
    // Halves round away from zero, as they do in a spreadsheet.
    let scale = 10_f64.powi(places as i32);
    let rounded = format!("{:.places$}", significant(number / 10_f64.powi(power) * scale).round() / scale);
    let (whole_digits, fraction_digits) = rounded.split_once('.').unwrap_or((&rounded, ""));
    let grouped = tokens[..last_digit].contains(&Token::Comma);

    let mut shown = whole_part(whole, whole_digits.trim_start_matches('0'), grouped, number);
    if !whole.iter().any(is_digit) && places > 0 {
        shown.push_str(whole_digits.trim_start_matches('0'));
    }
    let required = fraction.iter().filter(|token| **token == Token::Digit('0')).count();
    let kept = fraction_digits.trim_end_matches('0').len().max(required);
    let mut digits = fraction_digits.chars().take(kept);
    for token in fraction {
        match token {
            Token::Point if kept == 0 && places > 0 => {}
            Token::Digit(_) => shown.extend(digits.next()),
            _ => shown.extend(token.mark().filter(|_| *token != Token::Comma)),
        }
    }
    if !exponent.is_empty() {
        shown.push_str(&format!("E{power:+03}"));
    }
    shown
}

/// Fills the placeholders from the right. The first of them takes all the digits that are left.
fn whole_part(tokens: &[Token], digits: &str, grouped: bool, number: f64) -> String {
    let first_digit = tokens.iter().position(is_digit);
    let mut digits = digits.chars().rev();
    let mut reversed = Vec::new();
    let mut count = 0;
    for (at, token) in tokens.iter().enumerate().rev() {
        match token {
            Token::Digit(placeholder) => {
                let own = digits.next().or((*placeholder == '0').then_some('0'));
                let overflow = if Some(at) == first_digit { usize::MAX } else { 0 };
                for digit in own.into_iter().chain(digits.by_ref().take(overflow)) {
                    if grouped && count > 0 && count % 3 == 0 {
                        reversed.push(',');
                    }
                    reversed.push(digit);
                    count += 1;
                }
            }
            Token::General => reversed.extend(general(number).chars().rev()),
            Token::Comma => {}
            _ => reversed.extend(token.mark()),
        }
    }
    reversed.iter().rev().collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_and_dates_are_shown_as_a_spreadsheet_shows_them() {
        let accounting = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
        for (code, number, shown) in [
            ("General", 0.1 + 0.2, "0.3"),
            ("General", -4.0, "-4"),
            ("@", 12345678901.0, "12345678901"),
            ("0.00", 2.675, "2.68"),
            ("0", 0.4, "0"),
            ("#,##0", -1234567.5, "-1,234,568"),
            ("0.0%", 0.125, "12.5%"),
            ("0.##", 3.0, "3"),
            (".00", 12.5, "12.50"),
            ("00000", 501.0, "00501"),
            ("000-0000", 5550123.0, "555-0123"),
            (r#"0.0,,"M""#, 12_340_000.0, "12.3M"),
            (r"#,##0.00\ [$€-407]", 1200.5, "1,200.50 €"),
            ("[Blue]0;[Red]-0", -3.0, "-3"),
            ("#,##0.00;[Red]#,##0.00", -1234.5, "-1,234.50"),
            (accounting, -1200.0, "$(1,200.00)"),
            (accounting, 0.0, "$-"),
            ("0.00E+00", 12345.0, "1.23E+04"),
            ("# ?/?", 1.5, "1.5"),
            ("# 0/0", 1.5, "1.5"),
            (r"#,##0.00\ ;[Red]#,##0.00", -5.0, "-5.00"),
            (r##""$"#,##0_);[Red]#,##0"##, -5.0, "-5"),
            ("0.00", -0.001, "0.00"),
            ("m/d(aaa)", 45356.0, "3/5(Tue)"),
            (r#"[$-411]ggge"年"m"月"d"日""#, 45356.0, "2024年3月5日"),
            ("[$-404]e/m/d", 45356.0, "2024/3/5"),
            ("[>100]0;0.0", 7.25, "7.25"),
            ("dd/mm/yyyy", 45356.0, "05/03/2024"),
            ("[$-409]dddd, mmmm d, yyyy;@", 45356.0, "Tuesday, March 5, 2024"),
            (r#"yyyy"年"m"月"d"日""#, 45356.0, "2024年3月5日"),
            ("yyyy-mm-dd h:mm AM/PM", 45356.5625, "2024-03-05 1:30 PM"),
            ("[h]:mm", 1.5, "36:00"),
            ("mm:ss", 90.0 / 86400.0, "01:30"),
            ("yyyy-mm-dd", 1.0, "1900-01-01"),
            ("yyyy-mm-dd", 1e12, "1000000000000"),
        ] {
            assert_eq!(NumberFormat::parse(code).display(number, Epoch::From1900), shown, "{code}");
        }
        assert_eq!(NumberFormat::built_in(14).display(43894.0, Epoch::From1904), "2024-03-05");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_code_makes_a_number_swell(code in r#"[0#?.,%;"\\_*@\[\]$eE+ymdhs/ 年-]{0,16}"#, number: f64) {
            prop_assert!(NumberFormat::parse(&code).display(number, Epoch::From1900).len() < 600);
        }
    }
}

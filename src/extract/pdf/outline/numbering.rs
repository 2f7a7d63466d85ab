//! The numbers of headings, such as `2.3`, `Part IV` and `第三章`.

use crate::text::language::Sentence;
use crate::text::static_pattern;

#[derive(Debug, Clone, PartialEq)]
pub struct Number {
    /// What all numbers of its rank share: the word before them, their kind of digits and their depth.
    pub series: String,
    /// For `2.3`, these are 2 and 3.
    pub parts: Vec<u32>,
}

impl Number {
    /// The number that opens a title, and the rest of it.
    pub fn of(title: &str) -> Option<(Self, &str)> {
        let forms = [
            static_pattern!(
                r"^(?<word>\p{L}{2,12} +|§ ?)?(?<number>[0-9]{1,2}(?:\.[0-9]{1,2})*)[A-Z]?(?:[.:)、]? |[.:]?$|[.、]\D)"
            ),
            static_pattern!(r"^(?<word>\p{L}{2,12} +)(?<number>[IVX]{1,5}|[A-Z])(?:[.:]? |[.:]?$)"),
            static_pattern!(r"^(?<word>\(?)(?<number>[IVX]{1,5}|[A-Za-z])[.)] "),
            static_pattern!(r"^第 ?(?<number>[0-9一二三四五六七八九十]{1,3}) ?(?<word>[编部章节条])"),
            static_pattern!(r"^(?<word>（?)(?<number>[一二三四五六七八九十]{1,3})[、）]"),
        ];
        let found = forms.iter().find_map(|form| form.captures(title))?;
        let (word, number) = (found.name("word").map_or("", |word| word.as_str().trim()), &found["number"]);
        let first = number.chars().next()?;
        let (digits, parts) = match first {
            '0'..='9' => ('1', number.split('.').filter_map(|part| part.parse().ok()).collect()),
            'I' | 'V' | 'X' => ('I', vec![roman(number)]),
            'A'..='Z' => ('A', vec![u32::from(first) - u32::from('A') + 1]),
            'a'..='z' => ('a', vec![u32::from(first) - u32::from('a') + 1]),
            _ => ('一', vec![Sentence::new(number).scanner().integer()? as u32]),
        };
        let series = format!("{} {digits} {}", word.to_lowercase(), parts.len());
        Some((Self { series, parts }, &title[found.get_match().end()..]))
    }

    /// Whether it may be the next after `earlier`. A number may be left out, or come again as in `7A`.
    pub fn follows(&self, earlier: &Self) -> bool {
        let (Some((own, outer)), Some((last, same))) = (self.parts.split_last(), earlier.parts.split_last()) else {
            return false;
        };
        self.series == earlier.series && outer == same && (*last..=last + 3).contains(own)
    }

    /// Whether it is part of `outer`, as `2.3` is of `2`.
    pub fn is_within(&self, outer: &Self) -> bool {
        self.parts.len() > outer.parts.len() && self.parts.starts_with(&outer.parts)
    }
}

fn roman(number: &str) -> u32 {
    let values = number.chars().map(|c| match c {
        'X' => 10,
        'V' => 5,
        _ => 1,
    });
    let add = |(sum, last): (u32, u32), value| (if last < value { sum + value - 2 * last } else { sum + value }, value);
    values.fold((0, 0), add).0
}

//! The date that a document gives itself, in its name or its opening lines.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

/// A date in a longer line is more likely something that the document talks about.
const MAX_OTHER_CHARS: usize = 32;
const MONTHS: &str = "january february march april may june july august september october november december";

static FORMS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    let (year, day) = ("(?<year>(?:19|20)[0-9]{2})", "(?<day>[0-9]{1,2})");
    let name = r"(?<month>[A-Za-z]{3,})\.?";
    [
        format!("{year} ?[-_./年] ?(?<month>[0-9]{{1,2}}) ?[-_./月] ?{day}"),
        format!("{day}(?:st|nd|rd|th)?[ _-]{name},?[ _-]{year}"),
        format!("{name}[ _-]{day}(?:st|nd|rd|th)?,?[ _-]{year}"),
        format!("{year}(?<month>[0-9]{{2}})(?<day>[0-9]{{2}})"),
    ]
    .map(|form| Regex::new(&format!("(?:^|[^0-9]){form}(?:$|[^0-9])")).expect("the forms are valid"))
});

pub fn find<'a>(file_name: &str, opening: impl Iterator<Item = &'a str>) -> Option<Date> {
    let mut short = opening.filter(|line| line.len() < 200 && !line.ends_with('。'));
    first_in(file_name).map(|(date, _)| date).or_else(|| {
        short.find_map(|line| first_in(line).filter(|(_, others)| *others <= MAX_OTHER_CHARS).map(|(date, _)| date))
    })
}

/// A date in `text`, and how many characters stand around it.
fn first_in(text: &str) -> Option<(Date, usize)> {
    if !text.contains("19") && !text.contains("20") {
        return None;
    }
    FORMS.iter().flat_map(|form| form.captures_iter(text)).find_map(|found| {
        let name = found["month"].to_lowercase();
        let named = || (1..).zip(MONTHS.split(' ')).find(|(_, whole)| whole.starts_with(&name)).map(|(month, _)| month);
        let month = name.parse().ok().or_else(named)?;
        let date = Date::new(found["year"].parse().ok()?, month, found["day"].parse().ok()?).ok()?;
        Some((date, text.chars().count() - found[0].chars().count()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_from_names_and_short_opening_lines() {
        let expected = Some(Date::new(2026, 11, 9).unwrap());
        for name in ["2026-11-09-sync.md", "sync_20261109.docx", "9 Nov 2026.txt"] {
            assert_eq!(find(name, "Notes".lines()), expected, "{name}");
        }
        for line in ["Date: 9 November 2026", "# Sync, November 9th, 2026", "日期：2026年11月9日", "2026/11/09"] {
            assert_eq!(find("notes.md", ["# Notes", line].into_iter()), expected, "{line}");
        }
        for name in ["summary-12-2024.md", "03-marketing-2025.md", "Decision 4, 2025.md"] {
            assert_eq!(find(name, "Notes".lines()), None, "{name}");
        }
        assert_eq!(
            find("order-120261109.md", "The game was played on 7 February 2016 before a large crowd.".lines()),
            None
        );
    }
}

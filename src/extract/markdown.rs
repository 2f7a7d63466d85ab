//! Markdown, with the title and date of its front matter.

use jiff::civil::Date;

use super::{Reading, text};
use crate::config::Limits;
use crate::document::{Markup, Place, Region};

pub fn read(bytes: &[u8], _: &Limits) -> Reading {
    let mut content = text::located_by_lines(text::lines(bytes)?, Markup::Markdown);
    if let Some(front) = front_matter(&content.text) {
        content.title = field(front, "title").map(str::to_owned);
        content.date = ["date", "updated", "created"].iter().find_map(|key| date(field(front, key)?));
        let body = Place::Lines { first: front.lines().count() as u32 + 1 };
        content.regions = vec![Region { start: 0, place: Place::Metadata }, Region { start: front.len(), place: body }];
    }
    Ok(content.into())
}

/// The opening block of YAML or TOML, with both of its fences.
fn front_matter(text: &str) -> Option<&str> {
    let mut lines = text.split_inclusive('\n');
    let fence = lines.next().filter(|line| matches!(*line, "---\n" | "+++\n"))?;
    let mut end = fence.len();
    let mut has_field = false;
    for line in lines {
        end += line.len();
        if line == fence || line == "...\n" {
            return has_field.then(|| &text[..end]);
        }
        if entry(line).is_some() {
            has_field = true;
        } else if !line.starts_with([' ', '\t', '\n', '#', '-', '[', ']', '{', '}', '"', '\'']) {
            // Prose between two rules is content.
            return None;
        }
    }
    None
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '='])?;
    let is_key = key.starts_with(|c: char| c.is_alphanumeric() || c == '_') && key.split_whitespace().count() <= 3;
    is_key.then(|| (key.trim(), value.trim()))
}

fn field<'a>(front: &'a str, name: &str) -> Option<&'a str> {
    let mut lines = front.lines();
    let (_, value) = lines.by_ref().filter_map(entry).find(|(key, _)| key.eq_ignore_ascii_case(name))?;
    let value = match value {
        "" | ">" | ">-" | "|" | "|-" => lines.next().filter(|line| line.starts_with(' '))?.trim(),
        _ => value,
    };
    let unquoted = ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Some(unquoted.unwrap_or(value)).filter(|value| !value.is_empty())
}

/// A date written with its year first, whatever follows it.
fn date(value: &str) -> Option<Date> {
    let mut numbers = value.split(|c: char| !c.is_ascii_digit());
    let year = numbers.next().filter(|year| year.len() == 4)?;
    Date::new(year.parse().ok()?, numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?).ok()
}

//! Markdown, with the title, date, tags and aliases of its front matter.

use jiff::civil::Date;

use super::{Reading, text};
use crate::document::markdown::outside_code;
use crate::document::{Markup, Place, Region};
use crate::extract::Job;
use crate::text::{script, static_pattern};

/// Every passage of a note carries its tags and aliases.
const MAX_ITEMS: usize = 50;

pub fn read(bytes: &[u8], _: &Job) -> Reading {
    let mut content = text::located_by_lines(with_raised_text(text::lines(bytes)?), Markup::Markdown);
    if let Some(front) = front_matter(&content.text) {
        content.title = field(front, "title").map(str::to_owned);
        content.date = ["date", "updated", "created"].iter().find_map(|key| date(field(front, key)?));
        let listed = |keys: &[&str]| keys.iter().flat_map(|key| list(front, key)).map(str::to_owned).collect();
        (content.tags, content.aliases) = (listed(&["tags", "tag", "keywords"]), listed(&["aliases", "alias"]));
        let body = Place::Lines { first: front.lines().count() as u32 + 1 };
        content.regions = vec![Region { start: 0, place: Place::Metadata }, Region { start: front.len(), place: body }];
    }
    Ok(content.into())
}

pub fn with_raised_text(text: String) -> String {
    let has_tags = text.contains("<sup") || text.contains("<sub");
    if has_tags { outside_code(&text, |prose| script::from_tags(prose).into_owned()) } else { text }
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
    Some(unquoted(value)).filter(|value| !value.is_empty())
}

fn unquoted(value: &str) -> &str {
    ['"', '\''].iter().find_map(|&quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value)
}

/// The items of `name: [a, b]`, of `name: a, b`, or of the lines below `name:`.
fn list<'a>(front: &'a str, name: &str) -> Vec<&'a str> {
    let listed = static_pattern!(r#""[^"]*"|'[^']*'|[^\s,，\[\]][^,，\[\]]*"#);
    let mut lines = front.lines();
    let own = lines.by_ref().filter_map(entry).find(|(key, _)| key.eq_ignore_ascii_case(name));
    let below = lines.take_while(|line| line.starts_with([' ', '\t', '"', '\'']) || line.starts_with("- "));
    let items =
        own.map(|(_, value)| value).into_iter().chain(below).flat_map(|line| match line.trim().strip_prefix("- ") {
            Some(item) => vec![item],
            None => listed.find_iter(line).map(|item| item.as_str()).collect(),
        });
    // Hugo's aliases are the page's former addresses.
    items
        .map(|item| unquoted(item.trim()))
        .filter(|item| !item.is_empty() && !item.starts_with('/'))
        .take(MAX_ITEMS)
        .collect()
}

/// A date written with its year first, whatever follows it.
fn date(value: &str) -> Option<Date> {
    let mut numbers = value.split(|c: char| !c.is_ascii_digit());
    let year = numbers.next().filter(|year| year.len() == 4)?;
    Date::new(year.parse().ok()?, numbers.next()?.parse().ok()?, numbers.next()?.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_in_each_way_that_front_matter_writes_one() {
        for front in [
            "---\ntags: [hr, \"pay, bonus\"]\ntitle: x\n---\n",
            "---\nTags: hr, 'pay, bonus'\n---\n",
            "---\ntags:\n  - hr\n  - pay, bonus\nother:\n  - no\n---\n",
            "---\ntags:\n- \"hr\"\n- pay, bonus\n---\n",
            "+++\ntags = [\n  \"hr\",\n  \"pay, bonus\",\n]\n+++\n",
        ] {
            assert_eq!(list(front, "tags"), ["hr", "pay, bonus"], "{front}");
            assert!(list(front, "aliases").is_empty());
        }
    }
}

//! The shape of a sentence, whatever it is about.

use regex::Regex;

use super::words;
use crate::text::language::is_han;
use crate::text::static_pattern;

/// Drops spaces and the marks that stand between and after clauses.
pub fn bare(text: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || ",;:!?，。；：！？、…~".contains(c);
    text.trim_start_matches(is_mark).trim_end_matches(|c| is_mark(c) || c == '.')
}

/// Full-width letters and digits, as a Chinese input method types them, become the usual ones. Spaces
/// between all the Chinese words, as dictation leaves them, go.
pub fn narrow(text: &str) -> String {
    let narrow = |c: char| match c {
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    let chars: Vec<char> = text.chars().map(narrow).collect();
    let is_idle = |at: usize| {
        at > 0 && chars[at] == ' ' && is_han(chars[at - 1]) && chars.get(at + 1).is_some_and(|c| is_han(*c))
    };
    // A few spaces stand for commas, and those are kept.
    let is_dictated =
        (0..chars.len()).filter(|at| is_idle(*at)).count() * 4 > chars.iter().filter(|c| is_han(**c)).count();
    (0..chars.len()).filter(|at| !(is_dictated && is_idle(*at))).map(|at| chars[at]).collect()
}

/// Drops a greeting or thanks that only opens the sentence.
pub fn without_pleasantries(text: &str) -> &str {
    let opening = words::pleasantry();
    Some(&text[opening.find(text).map_or(0, |found| found.end())..])
        .filter(|rest| !bare(rest).is_empty())
        .unwrap_or(text)
}

/// Roughly how many words there are, taking two Chinese characters for one.
pub fn length(text: &str) -> usize {
    let spaced = text
        .split(|c: char| c.is_whitespace() || is_han(c))
        .filter(|word| word.contains(char::is_alphanumeric))
        .count();
    spaced + text.chars().filter(|&c| is_han(c)).count().div_ceil(2)
}

/// Whether the words, and not just a closing mark, make a question.
pub fn is_question(text: &str) -> bool {
    words::question().is_match(bare(text))
}

/// What stands before and after a word in the first clause that has it.
pub fn clause_with<'t>(word: &Regex, text: &'t str) -> Option<(&'t str, &'t str)> {
    static_pattern!(r"[,;!?，；。！？]|\. ").split(text).find_map(|clause| {
        let found = word.find(clause)?;
        Some((&clause[..found.start()], &clause[found.end()..]))
    })
}

/// The `it` group of the first pattern that gives one.
pub fn first_capture<'t>(patterns: &[Regex], text: &'t str) -> Option<&'t str> {
    captures(patterns, text).next()
}

pub fn captures<'t>(patterns: &[Regex], text: &'t str) -> impl Iterator<Item = &'t str> {
    let found = patterns.iter().filter_map(move |pattern| Some(bare(pattern.captures(text)?.name("it")?.as_str())));
    found.filter(|found| !found.is_empty())
}

/// What "And contractors?", "what about tomorrow" or "那上海呢" puts in the place of something earlier.
pub fn fragment(text: &str) -> Option<&str> {
    let text = bare(text);
    let start = |cue: &Regex, text: &str| cue.find(text).map_or(text.len(), |found| found.start());
    let rest = &text[words::fragment_opening().find(text).map_or(0, |found| found.end())..];
    let rest = &rest[..start(words::fragment_closing(), rest)];
    let is_framed = rest.len() < text.len();
    let rest = bare(&rest[..start(words::fragment_tail(), rest)]);
    (is_framed && !rest.is_empty() && !is_question(rest) && length(rest) <= 6).then_some(rest)
}

/// Whether nothing is left but the small words around a place or a time.
pub fn is_filler(text: &str) -> bool {
    let filler = words::filler();
    !filler.replace_all(text, "").contains(char::is_alphanumeric)
}

/// Whether the sentence points back at something, as "who approves it?" does.
pub fn points_back(text: &str) -> bool {
    words::back_reference().is_match(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fragment_is_framed_and_no_question_of_its_own() {
        for (text, expected) in [
            ("And contractors?", Some("contractors")),
            ("what about in London then?", Some("in London")),
            ("那上海呢？", Some("上海")),
            ("后天呢", Some("后天")),
            ("and what time is it?", None),
            ("那工资怎么算呢", None),
            ("Android beta", None),
        ] {
            assert_eq!(fragment(text), expected, "{text}");
        }
    }
}

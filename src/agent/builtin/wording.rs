//! The shape of a sentence, whatever it is about.

use crate::language::is_han;

/// Drops spaces and the marks that stand between and after clauses.
pub fn bare(text: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || ",;:!?，。；：！？、…~".contains(c);
    text.trim_start_matches(is_mark).trim_end_matches(|c| is_mark(c) || c == '.')
}

/// Full-width letters and digits, as a Chinese input method types them, become the usual ones.
pub fn narrow(text: &str) -> String {
    let narrow = |c: char| match c {
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
        '’' => '\'',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    text.chars().map(narrow).collect()
}

/// Drops a greeting or thanks that only opens the sentence.
pub fn without_pleasantries(text: &str) -> &str {
    let opening = pattern!(
        r"(?i)^(?:(?:hi|hello|hey)(?: there| kb)?|good (?:morning|afternoon|evening)|thanks|thank you|ok(?:ay)?|great|sorry|by the way|btw",
        r"|你好|您好|嗨|谢谢|好的|对了)[,.!，。！]+ *"
    );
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
    pattern!(
        r"(?i)^(?:(?:what|who|whom|whose|which|why|how)|(?:when|where)(?:'s| (?:is|are|was|were|do|does|did|will|can|should|must))",
        r"|is|are|was|were|do|does|did|will|can|could|should|may|must|has|have|tell me|show me|explain)(?-u:\b)",
        r"|什么|多少|多久|多长|几[点号天个次]|怎么|怎样|如何|哪|谁|为何|是否|有没有|能不能|会不会|吗"
    )
    .is_match(bare(text))
}

/// What "And contractors?", "what about tomorrow" or "那上海呢" puts in the place of something earlier.
pub fn fragment(text: &str) -> Option<&str> {
    let text = bare(text);
    let opening = pattern!(
        r"(?i)^(?:(?:(?:and|but|so|then),? )?(?:what about|how about|same for|what if it's) |(?:and|also),? |那么?(?:如果是)?|还有|换成)"
    );
    let rest = &text[opening.find(text).map_or(0, |found| found.end())..];
    let rest = rest.strip_suffix('呢').map_or(rest, |rest| rest.trim_end_matches("的话"));
    let is_framed = rest.len() < text.len();
    let rest = bare(rest.trim_end_matches(" then").trim_end_matches(" too"));
    (is_framed && !rest.is_empty() && !is_question(rest) && length(rest) <= 6).then_some(rest)
}

/// Whether nothing is left but the small words around a place or a time.
pub fn is_filler(text: &str) -> bool {
    let filler = pattern!(
        r"(?i)(?-u:\b)(?:and|or|in|at|on|for|the|to|of|it|is|it's|i'm|am|i|mean|meant|no|yes|ok|okay|then|there|now|please|thanks|instead|too|also",
        r"|actually|make|say|let's|maybe|about|around|what|how)(?-u:\b)|[那么呢吧啊呀的在是就和也我说边里不好请]"
    );
    !filler.replace_all(text, "").contains(char::is_alphanumeric)
}

/// Whether the sentence points back at something, as "who approves it?" does.
pub fn points_back(text: &str) -> bool {
    pattern!(r"(?i)(?-u:\b)(?:it|its|that|this|they|them|their|those|these|he|she|his|her|the result|the answer)(?-u:\b)|它|他们?|她|这个|那个|这些|那些|结果|刚才").is_match(text)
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

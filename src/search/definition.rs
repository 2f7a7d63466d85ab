//! Questions that ask what a term means, and the sentences that say so.
//!
//! A term that a collection is about stands in hundreds of its passages, and neither keywords nor
//! meaning put first the one that introduces it.

use std::ops::Range;

use regex::Regex;

use super::words;
use crate::text::language::Language;

/// Where the term stands in "What is a lease?" or "什么是租约？", along with its article.
pub fn asked_term(question: &str) -> Option<Range<usize>> {
    const MAX_TERM_BYTES: usize = 60;
    let term = words::meaning_of().iter().find_map(|form| form.captures(question)?.name("it"))?;
    (!words::particular().is_match(term.as_str()) && term.len() <= MAX_TERM_BYTES).then(|| term.range())
}

/// Finds a term where it is set in emphasis, or is the subject of "is" or "means".
pub struct Definition(Regex);

impl Definition {
    pub fn asked_by(question: &str) -> Option<Self> {
        let term = question[asked_term(question)?].to_lowercase();
        let term = term.strip_prefix("a ").or(term.strip_prefix("an ")).unwrap_or(&term);
        let singular = term.strip_suffix('s').unwrap_or(term);
        let term = format!("{}(?:e?s)?", regex::escape(singular).replace(' ', r"\s+"));
        let said = words::definition(Language::of(question)).replace("{term}", &term);
        Regex::new(&format!(r"(?i)(?:^|[^a-z0-9])[_*]{term}[_*](?:$|[^a-z0-9])|\*\*{term}\*\*|{said}")).ok().map(Self)
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_a_question_about_a_meaning_has_a_term() {
        for (question, term) in [
            ("What is a lease?", Some("a lease")),
            ("what are break clauses", Some("break clauses")),
            ("What does TOIL mean?", Some("TOIL")),
            ("请问什么是调休？", Some("调休")),
            ("调休是什么意思", Some("调休")),
            ("What is the rent?", None),
            ("What is in stock?", None),
            ("公司的地址是什么？", None),
        ] {
            assert_eq!(asked_term(question).map(|span| &question[span]), term, "{question}");
        }
    }

    #[test]
    fn a_mention_is_no_definition() {
        for (question, text, defines) in [
            ("What is a break clause?", "Read on. A break\nclause is a right to leave early.", true),
            ("What are leases?", "We call this a _lease_.", true),
            ("What is a lease?", "The end of a lease is a busy time.", false),
            ("What is a lease?", "Call get_lease_id first.", false),
            ("什么是调休？", "调休是指用休息抵加班。", true),
            ("什么是调休？", "申请调休是主管的事。", false),
        ] {
            assert_eq!(Definition::asked_by(question).unwrap().is_in(text), defines, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_term_is_matched_as_plain_text(term in r"[租约][a-z(\[*+.|\\租]{0,8}") {
            let definition = Definition::asked_by(&format!("什么是{term}？")).unwrap();
            let defining = format!("**{term}**");
            prop_assert!(definition.is_in(&defining) && !definition.is_in("**别的**"));
        }
    }
}

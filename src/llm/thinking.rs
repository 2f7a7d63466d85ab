//! Separates a reply from reasoning that a server left in it between `<think>` tags.

use super::Delta;

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

/// Takes a reply in pieces, which may end inside a tag. The opening tag is missing when the
/// chat template supplied it, so text that was passed on can turn out to be reasoning.
#[derive(Default)]
pub struct Splitter {
    /// Everything after the closing tag, or everything so far.
    text: String,
    reasoning: Option<String>,
    passed_on: usize,
}

impl Splitter {
    pub fn push(&mut self, piece: &str, observe: &mut dyn FnMut(Delta)) {
        let unsearched = self.text.floor_char_boundary(self.text.len().saturating_sub(CLOSE.len()));
        self.text.push_str(piece);
        if self.reasoning.is_none()
            && let Some(at) = self.text[unsearched..].find(CLOSE)
        {
            let reply = self.text.split_off(unsearched + at + CLOSE.len());
            self.reasoning = Some(untagged(&std::mem::replace(&mut self.text, reply)));
            if std::mem::take(&mut self.passed_on) > 0 {
                observe(Delta::Void);
            }
        }
        if self.is_thinking() {
            return;
        }
        let start = self.passed_on.max(self.text.len() - self.text.trim_start().len());
        let unsent = &self.text[start..];
        let unfinished_tag =
            unsent.rfind('<').filter(|&at| [OPEN, CLOSE].iter().any(|tag| tag.starts_with(&unsent[at..])));
        let ready = &unsent[..unfinished_tag.unwrap_or(unsent.len())];
        if !ready.is_empty() {
            observe(Delta::Text(ready));
            self.passed_on = start + ready.len();
        }
    }

    /// The reply and the reasoning. A model that never stopped thinking has made no reply.
    pub fn finish(self) -> (String, Option<String>) {
        if self.is_thinking() {
            (String::new(), Some(untagged(&self.text)))
        } else {
            (self.text.trim().to_owned(), self.reasoning)
        }
    }

    fn is_thinking(&self) -> bool {
        self.text.trim_start().starts_with(OPEN)
    }
}

fn untagged(reasoning: &str) -> String {
    reasoning.trim().trim_start_matches(OPEN).trim_end_matches(CLOSE).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn reasoning_is_parted_wherever_the_pieces_end(
            opened: bool,
            reasoning in "[a-z想<]{1,20}",
            reply in "[A-Z答<]{0,20}[.]",
            size in 1usize..12,
        ) {
            let whole: Vec<char> = format!("{}{reasoning}{CLOSE}\n\n{reply}", if opened { OPEN } else { "" }).chars().collect();
            let (mut splitter, mut shown, mut voided) = (Splitter::default(), String::new(), false);
            for piece in whole.chunks(size) {
                splitter.push(&String::from_iter(piece), &mut |delta| match delta {
                    Delta::Text(text) => shown.push_str(text),
                    Delta::Void => (shown, voided) = (String::new(), true),
                });
            }
            prop_assert!(!(opened && voided));
            prop_assert_eq!(&shown, &reply);
            prop_assert_eq!(splitter.finish(), (reply, Some(reasoning)));
        }
    }
}

//! Passes on a model's text as it comes, without the parts that are meant for kb.

use super::checks::Checks;
use super::prompt::NOT_FOUND;
use super::{Guard, grounding};
use crate::agent::Report;
use crate::claims::citations;
use crate::llm::{Delta, may_open_call};
use crate::text::static_pattern;

#[derive(Default)]
pub struct Draft {
    /// All that has been passed on, and how much of it is in sentences that have been checked.
    text: String,
    checked: usize,
    has_failed: bool,
    /// The current line, while it may still be a call. Once it is one, all that follows.
    held: String,
    line_is_prose: bool,
    shown: bool,
}

impl Draft {
    pub fn follow(&mut self, delta: Delta, report: &mut Report) {
        match delta {
            Delta::Text(text) => text.split_inclusive('\n').for_each(|piece| self.add(piece, report)),
            Delta::Void => {
                if std::mem::take(self).shown {
                    report.guard(Guard::VoidDraft.name(), "the text so far was reasoning, or a reply that broke off");
                }
            }
        }
    }

    /// Releases the sentences so far, once they end in a citation and pass as a reply of their own.
    pub fn release(&mut self, checks: &Checks, report: &mut Report) {
        let ending = static_pattern!(r"(?:[.!?。！？]\s?(?:\[[0-9]+\])+|\[[0-9]+\][.!?。！？])(?<next>\s*[^\s\[])");
        let found = ending.captures_iter(&self.text[self.checked..]).last().and_then(|it| it.name("next"));
        let Some(end) = found.map(|next| self.checked + next.start()).filter(|_| !self.has_failed) else { return };
        let cited = citations::resolve(&self.text[..end], &checks.results.passages).ok();
        match cited.filter(|cited| {
            !cited.passages.is_empty()
                && !cited.text.contains(NOT_FOUND)
                && grounding::check(checks, cited, false).is_ok()
        }) {
            Some(cited) => report.release(cited.text.trim_start()),
            None => self.has_failed = true,
        }
        self.checked = end;
    }

    fn add(&mut self, piece: &str, report: &mut Report) {
        self.held.push_str(piece);
        let start = self.held.trim_start();
        let for_kb = may_open_call(start) || NOT_FOUND.starts_with(start) || start.starts_with(NOT_FOUND);
        if self.line_is_prose || !for_kb {
            self.text.push_str(&self.held);
            report.draft(&std::mem::take(&mut self.held));
            self.shown = true;
            self.line_is_prose = !piece.ends_with('\n');
        }
    }
}

//! Passes on a model's text as it comes, without the parts that are meant for kb.

use super::Guard;
use super::prompt::NOT_FOUND;
use crate::agent::Report;
use crate::llm::{Delta, may_open_call};

#[derive(Default)]
pub struct Draft {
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

    fn add(&mut self, piece: &str, report: &mut Report) {
        self.held.push_str(piece);
        let start = self.held.trim_start();
        let for_kb = may_open_call(start) || NOT_FOUND.starts_with(start) || start.starts_with(NOT_FOUND);
        if self.line_is_prose || !for_kb {
            report.draft(&std::mem::take(&mut self.held));
            self.shown = true;
            self.line_is_prose = !piece.ends_with('\n');
        }
    }
}

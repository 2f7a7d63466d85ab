//! Passes the events of a run to its observer, and keeps the token usage and the interventions for the answer.

use super::{Answer, Event, Intervention};
use crate::llm::Usage;

pub struct Report<'a> {
    observe: &'a mut dyn FnMut(&Event),
    usage: Usage,
    interventions: Vec<Intervention>,
    released: String,
}

impl<'a> Report<'a> {
    pub fn new(observe: &'a mut dyn FnMut(&Event)) -> Self {
        Self { observe, usage: Usage::default(), interventions: Vec::new(), released: String::new() }
    }

    pub fn usage(&mut self, usage: Usage) {
        self.usage += usage;
    }

    /// Passes on a piece of text that has not been checked.
    pub fn draft(&mut self, text: &str) {
        self.emit(&Event::Draft { text: text.to_owned() });
    }

    /// Passes on what `checked`, the start of a reply, adds to what was released before.
    pub fn release(&mut self, checked: &str) {
        if let Some(text) = checked.strip_prefix(&self.released).filter(|it| !it.is_empty()) {
            self.emit(&Event::Checked { text: text.to_owned() });
            self.released.push_str(text);
        }
    }

    /// Records that the guard called `name` stepped in.
    pub fn guard(&mut self, name: &str, detail: impl Into<String>) {
        self.intervene(Intervention::Guard { name: name.to_owned(), detail: detail.into() });
    }

    /// How often the guard called `name` has stepped in during this run.
    pub fn guarded(&self, name: &str) -> usize {
        self.interventions
            .iter()
            .filter(|each| matches!(each, Intervention::Guard { name: guard, .. } if guard == name))
            .count()
    }

    pub(super) fn emit(&mut self, event: &Event) {
        (self.observe)(event);
    }

    /// Adds to an answer all that was reported on the way to it.
    pub(super) fn complete(self, answer: Answer) -> Answer {
        Answer { usage: self.usage, interventions: self.interventions, ..answer }
    }

    pub(super) fn intervene(&mut self, intervention: Intervention) {
        self.emit(&Event::Intervention(intervention.clone()));
        self.interventions.push(intervention);
    }
}

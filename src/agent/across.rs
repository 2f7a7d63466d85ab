//! A question that is put to several collections. A search goes through all of them; a table or a named document is in one.

use super::{Agent, Answer, Memory};
use crate::context::Context;
use crate::error::{ErrorKind, Result};
use crate::tools::Call;

impl Agent {
    /// Returns the context with its collections reordered. The first is one that has a table or a document which the
    /// question is about, if any has.
    pub(super) fn with_best_collection_first(
        &self,
        context: &Context,
        question: &str,
        memory: &Memory,
    ) -> Result<Context> {
        let mut reordered = context.clone();
        for (at, name) in context.collections.iter().enumerate().filter(|_| context.collections.len() > 1) {
            let (plan, _, state) = match self.understand(&context.in_collection(name), question, memory, None) {
                Err(error) if error.kind == ErrorKind::NotFound => continue,
                understood => understood?,
            };
            let is_particular = |call: &Call| match call {
                Call::Search(search) => !search.filter.path.is_empty(),
                _ => true,
            };
            if plan.wanted(&state).iter().any(|wanted| wanted.table.is_some() || is_particular(&wanted.call)) {
                reordered.collections[..=at].rotate_right(1);
                reordered.collection.clone_from(name);
                break;
            }
        }
        Ok(reordered)
    }

    /// Gives each citation that no search found the collection that holds its document.
    pub(super) fn name_collections(&self, context: &Context, answer: &mut Answer) -> Result<()> {
        for citation in answer.citations.iter_mut().filter(|it| it.location.collection.is_none()) {
            for name in &context.collections {
                let held = self.collections.view(&context.in_collection(name), |view| view.find(&citation.document))?;
                if held.flatten().is_some() {
                    citation.location.collection = Some(name.clone());
                    break;
                }
            }
        }
        Ok(())
    }
}

//! Asks the judge about a statement that a chat model has drawn from a text. It reads English only.

use std::sync::Arc;

use super::Searcher;
use crate::context::Context;
use crate::error::Result;
use crate::model::Judge;

/// So much of a text leaves room for the statement after it.
const READ_CHARACTERS: usize = 1300;

pub struct Verifier(Arc<Judge>);

impl Searcher {
    pub fn verifier(&self, context: &Context) -> Result<Option<Verifier>> {
        Ok(self.judge(context)?.map(Verifier))
    }
}

impl Verifier {
    /// The log-odds that the text bears the statement out.
    pub fn bears_out(&self, text: &str, statement: &str) -> Result<f32> {
        let [yes, no] = [self.0.tokens("yes")?[0], self.0.tokens("no")?[0]];
        let asked = format!(
            "{text:.READ_CHARACTERS$}\n\nBased on the paragraph above can we conclude that \"{statement:.300}\"?\nOPTIONS:\n- yes\n- no"
        );
        let replies = self.0.read(&asked)?.predict(&[yes])?;
        Ok(replies[0][yes as usize] - replies[0][no as usize])
    }
}

//! What a sentence asks for, by logistic regression over its n-grams and its embedding.
//!
//! The weights in `fitted/` come from the sentences in `examples/`, so nothing is fitted at run
//! time. `fit.rs` says how to make them again.

mod features;
pub mod files;
#[cfg(test)]
mod fit;
#[cfg(test)]
pub mod fitting;
pub mod linear;
mod vocabulary;
pub mod wording;
pub mod words;

use self::linear::Linear;
use crate::model::{Embedder, ModelName};
use crate::text::language::is_han;

/// Declares each intent with its file in `examples/`, in the order of the weights.
macro_rules! intents {
    ($($(#[$doc:meta])* $name:ident: $file:literal,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Intent {
            $($(#[$doc])* $name,)*
        }

        const COUNT: usize = [$($file),*].len();

        impl Intent {
            pub const ALL: [Self; COUNT] = [$(Self::$name),*];

            /// One sentence a line.
            pub fn examples(self) -> &'static str {
                match self {
                    $(Self::$name => include_str!(concat!("examples/", $file, ".txt")),)*
                }
            }
        }
    };
}

intents! {
    Search: "search",
    ListDocuments: "list_documents",
    ReadFile: "read_file",
    Config: "config",
    System: "system",
    Time: "time",
    Calculate: "calculate",
    Weather: "weather",
    AddReminder: "add_reminder",
    ListReminders: "list_reminders",
    CancelReminder: "cancel_reminder",
    Remember: "remember",
    Forget: "forget",
    /// What kb remembers of the user.
    Recall: "recall",
    /// What has been asked in this conversation.
    Recap: "recap",
    /// The last reply, once more.
    Repeat: "repeat",
    Greeting: "greeting",
    Thanks: "thanks",
    /// Gives up a request that is waiting.
    Decline: "decline",
    /// A request that no tool serves.
    Unsupported: "unsupported",
    /// How to do something with kb, or what doing it does.
    Explain: "explain",
    Undo: "undo",
}

impl Intent {
    pub fn writes(self) -> bool {
        matches!(self, Self::AddReminder | Self::CancelReminder | Self::Remember | Self::Forget | Self::Undo)
    }

    pub fn is_small_talk(self) -> bool {
        matches!(self, Self::Greeting | Self::Thanks | Self::Decline)
    }
}

const NGRAMS: Linear<COUNT> = Linear::new(include_bytes!("fitted/ngrams.bin"));
const ENGLISH: Linear<COUNT> = Linear::new(include_bytes!("fitted/english.bin"));
const MULTILINGUAL: Linear<COUNT> = Linear::new(include_bytes!("fitted/multilingual.bin"));
const PARAPHRASE_MULTILINGUAL: Linear<COUNT> = Linear::new(include_bytes!("fitted/paraphrase_multilingual.bin"));

/// The n-grams and the embedding read the same words, so the plain sum of their logits would be
/// too sure of itself.
const VOTE: f32 = 0.65;

/// How likely each intent is.
#[derive(Debug, Clone, Copy)]
pub struct Scores {
    logits: [f32; COUNT],
}

impl Scores {
    /// By n-grams alone, which needs no model.
    pub fn of(text: &str) -> Self {
        Self { logits: NGRAMS.logits(&features::ngrams(text)) }
    }

    /// Adds the vote of the embedding, where there are weights for the model and it reads the text.
    pub fn with_embedding(self, text: &str, embedder: &Embedder) -> crate::error::Result<Self> {
        let head = match embedder.name() {
            _ if embedder.record().is_served() => return Ok(self),
            name if *name == ModelName::multilingual() => MULTILINGUAL,
            name if *name == ModelName::paraphrase_multilingual() => PARAPHRASE_MULTILINGUAL,
            name if *name == ModelName::english() && !text.contains(is_han) => ENGLISH,
            _ => return Ok(self),
        };
        let votes = head.logits(&features::embedding(text, embedder)?);
        Ok(Self { logits: std::array::from_fn(|class| VOTE * (self.logits[class] + votes[class])) })
    }

    /// Multiplies the odds of one intent. Zero rules it out.
    pub fn weigh(&mut self, intent: Intent, factor: f32) {
        self.logits[intent as usize] += factor.ln();
    }

    /// Gives one intent's share to another.
    pub fn merge(&mut self, from: Intent, into: Intent) {
        let (moved, kept) = (self.logits[from as usize], self.logits[into as usize]);
        if moved > f32::NEG_INFINITY {
            self.logits[into as usize] = moved.max(kept) + (-(moved - kept).abs()).exp().ln_1p();
            self.weigh(from, 0.0);
        }
    }

    pub fn probability(&self, intent: Intent) -> f32 {
        linear::softmax(self.logits)[intent as usize]
    }

    pub fn best(&self) -> Intent {
        let by_logit = |a: &Intent, b: &Intent| self.logits[*a as usize].total_cmp(&self.logits[*b as usize]);
        Intent::ALL.into_iter().max_by(by_logit).unwrap_or(Intent::Search)
    }

    /// The probability of the best intent.
    pub fn confidence(&self) -> f32 {
        self.probability(self.best())
    }
}

//! `search_knowledge`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::schema::given;
use super::{Effect, Report, Snapshot, Tool, ToolError};
use crate::context::Context;
use crate::document::Passage;
use crate::filter::Filter;
use crate::language::Message;
use crate::search::{Evidence, Grade, Mode, Query, Question, Searcher, USUAL_RESULTS};

const MAX_RESULTS: usize = 20;
/// A model with this many tokens to spare for each is given more passages unasked.
const ROOM_PER_RESULT: usize = 3000;

pub struct SearchKnowledge(pub(super) Searcher);

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct SearchArgs {
    /// A question or keywords that stand on their own.
    pub query: String,
    #[serde(flatten)]
    pub filter: Filter,
    /// How many passages, 1 to 20. Default 3.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
    /// Only rank passages, by hybrid, dense (meaning) or keyword, and judge no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub mode: Option<Mode>,
    /// Another wording, tried when `query` finds no answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub or_else: Option<String>,
    /// An earlier question whose answer is not wanted again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<String>,
}

impl SearchArgs {
    /// A model words a follow-up whole by itself, and is spared these.
    pub const FOR_FOLLOW_UPS: [&str; 2] = ["or_else", "follows"];
}

impl Tool for SearchKnowledge {
    const NAME: &str = "search_knowledge";
    const DESCRIPTION: &str = "Search the user's documents for passages that answer a question. \
        Example: {\"query\": \"how many days of leave carry over\"}";
    const EFFECT: Effect = Effect::Read;
    type Args = SearchArgs;
    type Report = Evidence;

    fn run(&self, args: SearchArgs, context: &Context, snapshot: &Snapshot) -> Result<Evidence, ToolError> {
        let limit = args.k.unwrap_or((snapshot.room / ROOM_PER_RESULT).clamp(USUAL_RESULTS, 2 * USUAL_RESULTS));
        if !(1..=MAX_RESULTS).contains(&limit) {
            return Err(ToolError::invalid(format!("`k` must be from 1 to {MAX_RESULTS}")));
        }
        let context = &context.narrowed(&args.filter.without_blanks())?;
        if let Some(mode) = args.mode {
            let passages = self.0.search(context, &Query { text: &args.query, limit, mode })?;
            return Ok(Evidence {
                grade: if passages.is_empty() { Grade::None } else { Grade::Weak },
                passages,
                ..Evidence::default()
            });
        }
        let wordings = [args.query.as_str()].into_iter().chain(given(&args.or_else)).collect();
        let mut evidence = self.0.answer(context, &Question { wordings, follows: given(&args.follows) })?;
        if limit > USUAL_RESULTS && !evidence.passages.is_empty() {
            let mut more = self.0.search(context, &Query { text: &args.query, limit, mode: Mode::Hybrid })?;
            more.retain(|passage| evidence.passages.iter().all(|shown| shown.id != passage.id));
            evidence.passages.extend(more);
        }
        evidence.passages.truncate(limit);
        evidence.quotes.retain(|quote| quote.passage < limit);
        evidence.closest.retain(|quote| quote.passage < limit);
        Ok(evidence)
    }
}

impl Report for Evidence {
    /// The passages as they stand. A planner words an answer from the evidence itself.
    fn say(&self, snapshot: &Snapshot) -> String {
        if self.passages.is_empty() {
            return snapshot.language.say(Message::NoPassage);
        }
        let numbered =
            |(passage, number): (&Passage, usize)| format!("[{number}] {}\n{}", passage.source(), passage.text);
        self.passages.iter().zip(1..).map(numbered).collect::<Vec<_>>().join("\n\n")
    }

    fn brief(&self) -> Option<String> {
        let block =
            |it: &Passage| format!("{} {}\n{}", it.place_to_read(), it.heading.as_deref().unwrap_or_default(), it.text);
        Some(
            Some(self.passages.iter().map(block).collect::<Vec<_>>().join("\n\n"))
                .filter(|it| !it.is_empty())
                .unwrap_or("No passage matches.".into()),
        )
    }

    fn passages(&self) -> Vec<Passage> {
        self.passages.clone()
    }
}

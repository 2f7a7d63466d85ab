//! `search_knowledge`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::document::Passage;
use crate::document::filter::Filter;
use crate::search::{Evidence, Grade, Mode, Query, USUAL_RESULTS};
use crate::toolkit::{Report, Search, Snapshot, Tool, ToolError, given};
use crate::tools::Services;

const MAX_RESULTS: usize = Evidence::MOST_LISTED;
/// A model with this many tokens to spare for each is given more passages unasked.
const ROOM_PER_RESULT: usize = 3000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SearchKnowledge {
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

impl SearchKnowledge {
    /// A model words a follow-up whole by itself and knows documents by their paths, so it is spared these.
    pub const FOR_FOLLOW_UPS: [&str; 3] = ["or_else", "follows", "documents"];

    pub fn search(&self) -> Search {
        let wordings = [self.query.as_str()].into_iter().chain(given(&self.or_else)).map(str::to_owned).collect();
        Search {
            wordings,
            follows: given(&self.follows).map(str::to_owned),
            filter: self.filter.clone().without_blanks(),
        }
    }
}

impl Tool for SearchKnowledge {
    const NAME: &str = "search_knowledge";
    const DESCRIPTION: &str = "Search the user's documents for passages that answer a question. \
        Example: {\"query\": \"how many days of leave carry over\"}";
    type Services = Services;
    type Report = Evidence;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Evidence, ToolError> {
        let limit = self.k.unwrap_or((snapshot.room / ROOM_PER_RESULT).clamp(USUAL_RESULTS, 2 * USUAL_RESULTS));
        if !(1..=MAX_RESULTS).contains(&limit) {
            return Err(ToolError::invalid(format!("`k` must be from 1 to {MAX_RESULTS}")));
        }
        let (search, searcher) = (self.search(), &services.searcher);
        if let Some(mode) = self.mode {
            let passages =
                searcher.search(&context.narrowed(&search.filter)?, &Query { text: &self.query, limit, mode })?;
            return Ok(Evidence {
                grade: if passages.is_empty() { Grade::None } else { Grade::Weak },
                passages,
                ..Evidence::default()
            });
        }
        let mut evidence = snapshot.searches.evidence(searcher, context, search)?;
        if limit > USUAL_RESULTS {
            evidence.listed.retain(|passage| evidence.passages.iter().all(|shown| shown.id != passage.id));
            evidence.passages.append(&mut evidence.listed);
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

//! `kb serve` over plain HTTP. `tests/clients` drives it with other people's clients and a browser.

mod access;
mod documents;
#[cfg(unix)]
mod lending;
mod limits;
mod parts;
mod questions;
pub mod served;
mod status;
mod text;
mod waiting;
mod weather;
mod zones;

use crate::support::Kb;

const LEAVE: &str = "# Leave\n\n## Carry-over\n\nUp to five unused days of leave carry over into the next year.\n";
const TRAVEL: &str = "# Travel\n\nThe hotel limit is 180 euros a night. Book trains through the travel desk.\n";
const QUESTION: &str = "How many unused days of leave carry over?";

fn with_documents(kb: Kb) -> Kb {
    kb.write("docs/leave.md", LEAVE);
    kb.write("docs/travel.md", TRAVEL);
    // Without models the status is 1, and keyword search works all the same.
    assert_eq!(kb.run(&["ingest", "docs", "--json"]).json()["added"], 2);
    kb
}

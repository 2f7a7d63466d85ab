//! A team's server: signing in, groups, and documents that are kept to some people.

mod across;
mod moves;
mod outsider;
mod provider;
mod proxy;
mod restrictions;
mod sign_in;
mod uploads;

use serde_json::json;

use crate::server::served::{Api, Served, texts};
use crate::support::Kb;
use crate::sync::with_docs;

pub const MINUTES: &str = "# Minutes\n\nThe merger with Quokka Holdings closes in March at a price of 73914 euros a share. \
    The chair will tell the staff once the regulator has agreed to it.\n";
pub const MERGER: &str = "When does the merger close?";

/// Two open documents, and `docs/board/minutes.md`, which is kept to the group `board`.
pub fn with_board(kb: Kb) -> Kb {
    let kb = with_docs(kb);
    kb.write("docs/board/minutes.md", MINUTES);
    kb.ok(&["ingest"]);
    kb.ok(&["access", "restrict", "docs/board", "--to", "board"]);
    kb
}

/// A server with those documents, a member of the board, and someone who is not.
fn team() -> (Served, Api, Api) {
    let served = Served::start(with_board(Kb::without_models()).with("KB_AUTH__ADMIN_GROUPS", "admins"));
    let member = served.add_token("member", &["--write", "--groups", "board,staff"]);
    let outsider = served.add_token("outsider", &["--write", "--groups", "staff"]);
    (served, member, outsider)
}

#[track_caller]
pub fn visible(api: &Api) -> Vec<String> {
    texts(&api.get("/v1/documents").ok()["documents"], "path")
}

#[track_caller]
pub fn finds(api: &Api, word: &str) -> bool {
    api.post("/v1/find", json!({"text": word})).ok()["total"] != 0
}

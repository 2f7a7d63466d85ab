//! Questions about whole tables, whole documents and a part of the collection.

mod comparisons;
mod documents;
mod filters;
mod sections;
mod sql;
mod tables;
mod totals;

use crate::support::Kb;
use crate::tools::machine;

/// With no model, as none of this needs one.
fn holding(files: &[(&str, &str)]) -> Kb {
    let kb = machine();
    files.iter().for_each(|(name, text)| drop(kb.write(&format!("d/{name}"), text)));
    kb.ok(&["ingest", "d"]);
    kb
}

#[test]
fn every_further_case_passes() {
    Kb::new().ok(&["eval", "--further", "--min-completion", "1"]);
}

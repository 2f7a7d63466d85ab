//! What can be asked of an index, wherever it is.

use serde::{Deserialize, Serialize};

use crate::index::HybridQuery;

#[derive(Serialize, Deserialize)]
pub enum Call {
    Search(HybridQuery),
    /// Apply the work that waits, without keeping the caller if that can be helped.
    CatchUp {
        then_settle: bool,
    },
    /// Apply it, then optimise and compact.
    Settle,
    /// Make it anew, so that nothing is left of deleted points.
    Rebuild,
}

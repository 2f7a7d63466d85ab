//! What can be asked of an index, wherever it is.

use serde::{Deserialize, Serialize};

use crate::index::HybridQuery;

#[derive(Serialize, Deserialize)]
pub enum Call {
    Search(HybridQuery),
    /// Apply the queued work, in the background if possible.
    CatchUp {
        then_settle: bool,
    },
    /// Apply the queued work, then optimise and compact.
    Settle,
    /// Rebuild the index, so that nothing is left of deleted points.
    Rebuild,
}

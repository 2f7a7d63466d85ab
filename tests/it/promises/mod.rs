//! What a release promises for good. `tests/released` holds the record, and `docs/upgrade.md` the promise.

mod interface;
mod stored;

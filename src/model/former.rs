//! Models as 0.1.0 compiled and used them. Its collections go on getting vectors in its way.

use std::path::PathBuf;

use serde::Deserialize;

use super::catalog::{Pooling, Usage};
use super::files::{self, TOKENIZER};
use super::prepared::{Identity, Prepared, Record};
use super::published::{Config, Published, USUAL_POOLING};
use crate::digest::Hash;

const FINGERPRINT: &str = "int8-1:";
pub const GRAPH: &str = "int8-1.onnx";
pub const RECORD: &str = "int8-1.json";

/// Whether vectors with this fingerprint were made by 0.1.0, or in its way.
pub fn is_former(fingerprint: &str) -> bool {
    fingerprint.starts_with(FINGERPRINT)
}

fn pooling(pools_first_token: bool) -> Pooling {
    if pools_first_token { Pooling::FirstToken } else { Pooling::Mean }
}

/// What 0.1.0 compiled into `folder`. A machine with no network may have nothing else.
pub fn open(folder: PathBuf) -> Option<Prepared> {
    #[derive(Deserialize)]
    struct Stored {
        fingerprint: String,
        dimension: usize,
        max_tokens: usize,
        pools_first_token: bool,
        query_prefix: String,
        passage_prefix: String,
        multilingual: bool,
    }
    let stored: Stored = files::read_json(&folder.join(RECORD)).ok()?;
    let usage = Usage {
        pooling: pooling(stored.pools_first_token),
        query_prefix: stored.query_prefix.into(),
        passage_prefix: stored.passage_prefix.into(),
        max_tokens: stored.max_tokens,
        multilingual: stored.multilingual,
    };
    let identity = Identity { fingerprint: stored.fingerprint, dimension: stored.dimension, usage };
    let sized = |file: &str| Some((file.to_owned(), folder.join(file).metadata().ok()?.len()));
    let files = [sized(GRAPH)?, sized(TOKENIZER)?].into();
    let record = Record { former: Some(identity.clone()), identity, files, made_from: Default::default() };
    Some(Prepared { folder, record })
}

/// It knew a model by its weights alone, read as many tokens as it has positions, and went by one pooling flag.
pub fn identity(published: &Published, config: &Config, weights: Hash, now: &Identity) -> Identity {
    #[derive(Deserialize)]
    struct Flag {
        pooling_mode_cls_token: bool,
    }
    let flag = || (published.fetch)(USUAL_POOLING).and_then(|path| files::read_json::<Flag>(&path));
    let pools_first_token =
        now.usage.pooling == Pooling::FirstToken && flag().is_ok_and(|it| it.pooling_mode_cls_token);
    Identity {
        fingerprint: format!("{FINGERPRINT}{}", hex::encode(weights)),
        dimension: now.dimension,
        usage: Usage { pooling: pooling(pools_first_token), max_tokens: config.positions(), ..now.usage.clone() },
    }
}

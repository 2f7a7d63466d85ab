//! Checks a model's file against its pinned SHA-256, and remembers that it has, so that a start hashes nothing.
//!
//! The receipts are in the user's own cache folder and never beside the model, since whoever could change a model
//! there could write its receipt too.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use crate::system::{digest, disk, signature};

pub fn matches(file: &Path, sha256: &str) -> bool {
    // It is named before the hashing, so that it does not stand for a file that changes meanwhile.
    let receipt = receipt(file, sha256);
    if receipt.as_ref().is_some_and(|it| it.exists()) {
        return true;
    }
    let is_right = digest::sha256_of_file(file).is_ok_and(|found| found == sha256);
    if let Some(receipt) = receipt.filter(|_| is_right) {
        // Without it, the file is only hashed again.
        let _ = receipt.parent().map(disk::create_private_folder);
        let _ = File::create(receipt);
    }
    is_right
}

/// An empty file, whose name changes with any write to `file`. There is none while `file` is too new to tell.
fn receipt(file: &Path, sha256: &str) -> Option<PathBuf> {
    let file = fs::canonicalize(file).ok()?;
    let signature = Some(signature::of(&file.metadata().ok()?)).filter(|it| !it.is_empty())?;
    let name = digest::hash(&[file.as_os_str().as_encoded_bytes(), signature.as_bytes(), sha256.as_bytes()]);
    Some(dirs::cache_dir()?.join("kb/checked-models").join(hex::encode(name)))
}

//! Hashes that are stored, and so must never change.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

/// Half of a SHA-256: short enough to index, long enough never to collide.
pub type Hash = [u8; 16];

pub fn hash(parts: &[&[u8]]) -> Hash {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    truncated(hasher)
}

/// The hash of a file's bytes as one part, without holding them all.
pub fn hash_file(path: &Path) -> io::Result<Hash> {
    let file = File::open(path)?;
    read_into(Sha256::new_with_prefix(file.metadata()?.len().to_le_bytes()), file).map(truncated)
}

/// A file's SHA-256 in hex, as `sha256sum` prints it.
pub fn sha256_of_file(path: &Path) -> io::Result<String> {
    Ok(hex::encode(read_into(Sha256::new(), File::open(path)?)?.finalize()))
}

fn read_into(mut hasher: Sha256, file: File) -> io::Result<Sha256> {
    let mut reader = BufReader::with_capacity(1 << 20, file);
    while !reader.fill_buf()?.is_empty() {
        hasher.update(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    Ok(hasher)
}

fn truncated(hasher: Sha256) -> Hash {
    let digest = hasher.finalize();
    std::array::from_fn(|at| digest[at])
}

/// A non-negative number, as SQLite and Qdrant both take for an id.
pub fn id(parts: &[&[u8]]) -> i64 {
    (u128::from_le_bytes(hash(parts)) as u64 >> 1) as i64
}

/// An id as users see it.
pub fn show(id: i64) -> String {
    format!("{id:016x}")
}

pub fn parse(shown: &str) -> Option<i64> {
    i64::from_str_radix(shown, 16).ok().filter(|_| shown.len() == 16)
}

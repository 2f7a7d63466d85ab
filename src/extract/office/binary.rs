//! What the binary Office formats share: little-endian fields, and the container of pre-2007 files.

use std::io::{Cursor, Read, Write};

use cfb::CompoundFile;

use crate::extract::Unread;

/// Numbers at byte offsets. One that the bytes are too short for is `None`.
pub trait Fields {
    fn u8_at(&self, at: usize) -> Option<u8>;
    fn u16_at(&self, at: usize) -> Option<u16>;
    fn u32_at(&self, at: usize) -> Option<u32>;
    fn f64_at(&self, at: usize) -> Option<f64>;
    fn slice_at(&self, at: usize, length: usize) -> Option<&[u8]>;
}

impl Fields for [u8] {
    fn u8_at(&self, at: usize) -> Option<u8> {
        self.get(at).copied()
    }

    fn u16_at(&self, at: usize) -> Option<u16> {
        Some(u16::from_le_bytes(*self.get(at..)?.first_chunk()?))
    }

    fn u32_at(&self, at: usize) -> Option<u32> {
        Some(u32::from_le_bytes(*self.get(at..)?.first_chunk()?))
    }

    fn f64_at(&self, at: usize) -> Option<f64> {
        Some(f64::from_le_bytes(*self.get(at..)?.first_chunk()?))
    }

    fn slice_at(&self, at: usize, length: usize) -> Option<&[u8]> {
        self.get(at..)?.get(..length)
    }
}

pub fn stream(file: &[u8], name: &str) -> Result<Vec<u8>, Unread> {
    let mut bytes = Vec::new();
    CompoundFile::open(Cursor::new(file))
        .and_then(|mut file| file.open_stream(name)?.read_to_end(&mut bytes))
        .map_err(Unread::damaged)?;
    Ok(bytes)
}

/// A copy of a compound file, with other bytes in one stream, and no fewer.
pub fn with_stream(file: &[u8], name: &str, bytes: &[u8]) -> Result<Vec<u8>, Unread> {
    let mut copy = CompoundFile::open(Cursor::new(file.to_vec())).map_err(Unread::damaged)?;
    let mut stream = copy.open_stream(name).map_err(Unread::damaged)?;
    stream.write_all(bytes).and_then(|()| stream.flush()).map_err(Unread::damaged)?;
    Ok(copy.into_inner().into_inner())
}

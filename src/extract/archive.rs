//! ZIP archives, as one document with a part for each file. Nothing is written to disk.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use super::container::Container;
use super::{Job, Reading, Unread};
use crate::text::likeliest_encoding;

pub fn read(bytes: &[u8], job: &Job) -> Reading {
    let (mut archive, mut container, mut files) = (open(bytes, job)?, Container::default(), Vec::new());
    let undeclared = (0..archive.len()).filter_map(|index| {
        let file = archive.by_index_raw(index).ok().filter(|file| file.name().as_bytes() != file.name_raw())?;
        Some([file.name_raw(), b"\n"].concat())
    });
    // The format's own encoding is CP437, but East Asian Windows and macOS write theirs and do not say so.
    let encoding =
        Some(likeliest_encoding(&undeclared.flatten().collect::<Vec<_>>())).filter(|it| !it.is_single_byte());
    for index in 0..archive.len() {
        let file = archive.by_index_raw(index).map_err(Unread::damaged)?;
        let encoding = encoding.filter(|_| file.name().as_bytes() != file.name_raw());
        let name = encoding.map_or(file.name().into(), |it| it.decode(file.name_raw()).0).replace('\\', "/");
        let is_hidden = name.split('/').any(|part| part == "__MACOSX" || part.starts_with('.') && part.len() > 2);
        files.extend((file.is_file() && !is_hidden).then_some((name, file.size(), index)));
    }
    files.sort();
    for (name, size, index) in files {
        container.include(job, &name, (&name, size), || {
            let file = archive.by_index(index).map_err(|error| match error {
                ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => Unread::locked(),
                error => Unread::damaged(error),
            })?;
            let mut bytes = Vec::new();
            file.take(size).read_to_end(&mut bytes).map(|_| bytes).map_err(Unread::damaged)
        });
    }
    Ok(container.finish())
}

/// Refuses an archive that unpacks to more than the limit, before unpacking any of it.
pub fn open<'a>(bytes: &'a [u8], job: &Job) -> Result<ZipArchive<Cursor<&'a [u8]>>, Unread> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(Unread::damaged)?;
    let mut unpacked = 0_u64;
    for index in 0..archive.len() {
        unpacked = unpacked.saturating_add(archive.by_index_raw(index).map_err(Unread::damaged)?.size());
    }
    job.admit_unpacked(unpacked).map(|()| archive)
}

//! File operations that cannot hang or crash the process, and that keep files from other users.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Reads an ordinary file. It refuses a pipe, which could block for ever.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits() as i32);
    let (mut file, mut bytes) = (options.read(true).open(path)?, Vec::new());
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("not an ordinary file"));
    }
    file.read_to_end(&mut bytes).map(|_| bytes)
}

/// Replaces a file in one step, so that it is never seen half written. Only the user can read the new file.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_data()?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Error::io("write", path, error))
}

/// Creates a folder that only the user can enter. One that exists keeps its permissions.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|error| Error::io("create the folder", path, error))
}

/// Deletes a file, or a folder with all that it holds.
pub fn remove_if_present(path: &Path) -> Result<()> {
    match if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) } {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::io("delete", path, error)),
        _ => Ok(()),
    }
}

/// Keeps a file from other users even in a folder that they can enter, and creates it empty if it is missing.
/// One that exists keeps its group's permissions, and is not opened, since closing it would release SQLite's locks.
#[cfg(unix)]
pub fn make_private_file(path: &Path) {
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
    // Whoever uses the file next reports a disk that cannot be written.
    let _ = match path.metadata().map(|file| file.permissions().mode()) {
        Ok(mode) if mode & 0o007 == 0 => Ok(()),
        Ok(mode) => std::fs::set_permissions(path, PermissionsExt::from_mode(mode & !0o007)),
        Err(_) => File::options().write(true).create_new(true).mode(0o600).open(path).map(drop),
    };
}

#[cfg(not(unix))]
pub fn make_private_file(_: &Path) {}

/// The index writes through mapped files, where a full disk ends the process instead of failing the call.
#[cfg(unix)]
pub fn check_space(folder: &Path) -> Result<()> {
    const HEADROOM: u64 = 64 << 20;
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_bavail * disk.f_frsize < HEADROOM => Err(Error::new(
            crate::error::ErrorKind::DiskFull,
            "the disk is full (the index needs 64 MB free); free some space, and `kb ingest` goes on from here",
        )),
        _ => Ok(()),
    }
}

#[cfg(not(unix))]
pub fn check_space(_: &Path) -> Result<()> {
    Ok(())
}

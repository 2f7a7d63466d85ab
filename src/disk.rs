//! Two ways in which a file system can stop a process, made into errors.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::Result;

/// Reads an ordinary file. A pipe that has taken its place would never end.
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

/// The index writes through mapped files, where a full disk ends the process instead of failing the call.
#[cfg(unix)]
pub fn check_space(folder: &Path) -> Result<()> {
    const HEADROOM: u64 = 64 << 20;
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_bavail * disk.f_frsize < HEADROOM => Err(crate::error::Error::new(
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

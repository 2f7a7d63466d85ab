//! Helper processes, which read files and finish erasures. A helper is the running program, started again with a
//! flag that `kb::init` looks for. A program that embeds kb may name another.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

/// A program that does not know this flag is likely to refuse it, and so does not run by mistake.
const FLAG: &str = "--kb-helper";
#[cfg(windows)]
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

static PROGRAM: OnceLock<Program> = OnceLock::new();

pub enum Program {
    Running,
    At(PathBuf),
}

/// The first choice holds for the whole process.
pub fn choose(program: Program) {
    PROGRAM.get_or_init(|| program);
}

pub fn is_chosen() -> bool {
    PROGRAM.get().is_some()
}

/// The name of the job and its arguments, if this process was started as a helper.
pub fn job() -> Option<impl Iterator<Item = OsString>> {
    let mut arguments = std::env::args_os().skip(1);
    (arguments.next()? == FLAG).then_some(arguments)
}

/// The helper gets a process group of its own, since Ctrl-C in the terminal is not meant for it.
pub fn command(job: &str) -> io::Result<Command> {
    let mut command = match PROGRAM.get().ok_or_else(|| io::Error::other("kb::init() was not called"))? {
        Program::Running => running_program()?,
        Program::At(path) => Command::new(path),
    };
    command.args([FLAG, job]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
    Ok(command)
}

fn running_program() -> io::Result<Command> {
    // This path still leads to the running program after an upgrade has replaced its file.
    let link = Path::new("/proc/self/exe");
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut command = Command::new(if link.exists() { link.to_owned() } else { std::env::current_exe()? });
    // A list of processes shows this name.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, std::env::args_os().next().unwrap_or_default());
    Ok(command)
}

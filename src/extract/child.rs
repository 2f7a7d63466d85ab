//! Runs a reader in a child process, so that a hang, a crash or a runaway allocation costs one file.
//!
//! The parent sends one line of JSON and then the file's bytes, and keeps the pipe open. The child
//! answers in JSON. When the pipe closes early the parent has died, and the child ends too.

use std::io::{self, BufRead, BufWriter, Read, Write};
use std::path::PathBuf;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::format::Format;
use super::{Reading, Unread};
use crate::config::Limits;
use crate::context::Context;

/// Room for recursive readers to reach the nesting limits.
const STACK_BYTES: usize = 32 << 20;
#[cfg(windows)]
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
const CANCELLATION_POLL: Duration = Duration::from_millis(50);

#[derive(Serialize, Deserialize)]
struct Request {
    format: String,
    size: usize,
    limits: Limits,
}

pub fn read(format: &Format, bytes: &[u8], limits: &Limits, context: &Context) -> Reading {
    let not_started =
        |error: io::Error| Unread::Blocked(format!("cannot start a process to read it ({error}); try again"));
    let mut child = command().and_then(|mut command| command.spawn()).map_err(not_started)?;
    let (mut input, output) = (child.stdin.take(), child.stdout.take());
    let request = Request { format: format.names.to_owned(), size: bytes.len(), limits: limits.clone() };
    let (sender, receiver) = mpsc::channel();
    let reply = thread::scope(|scope| {
        scope.spawn(|| {
            let exchange = input.as_mut().zip(output).and_then(|(input, mut output)| {
                send(input, &request, bytes).ok()?;
                let mut reply = Vec::new();
                output.read_to_end(&mut reply).ok()?;
                Some(reply)
            });
            // The receiver outlives this scope.
            let _ = sender.send(exchange.unwrap_or_default());
        });
        let reply = wait(&receiver, limits, context);
        // Both fail only when the child is already gone.
        let _ = child.kill();
        let _ = child.wait();
        reply
    })?;
    serde_json::from_slice(&reply).unwrap_or_else(|_| {
        Err(Unread::Failed(format!(
            "the file is damaged or needs more than {} MB of memory; save it again, split it, or raise ingest.memory_mb",
            limits.memory_mb
        )))
    })
}

fn command() -> io::Result<Command> {
    // This path still leads to the running program after an upgrade has replaced its file.
    let running = PathBuf::from("/proc/self/exe");
    let mut command = Command::new(if running.exists() { running } else { std::env::current_exe()? });
    command.arg("extract").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    // Ctrl-C must reach only the parent, or the child's death would pass for a damaged file.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
    Ok(command)
}

fn send(input: &mut ChildStdin, request: &Request, bytes: &[u8]) -> io::Result<()> {
    input.write_all(format!("{}\n", serde_json::to_string(request)?).as_bytes())?;
    input.write_all(bytes)
}

fn wait(receiver: &Receiver<Vec<u8>>, limits: &Limits, context: &Context) -> Result<Vec<u8>, Unread> {
    let started = Instant::now();
    loop {
        match receiver.recv_timeout(CANCELLATION_POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            reply => return Ok(reply.unwrap_or_default()),
        }
        context.check().map_err(|error| Unread::Failed(error.to_string()))?;
        if started.elapsed().as_secs() >= limits.timeout_seconds {
            return Err(Unread::Failed(format!(
                "reading took longer than the limit of {} s; split the file, or raise ingest.timeout_seconds",
                limits.timeout_seconds
            )));
        }
    }
}

/// The child's side: reads one request from stdin and answers on stdout.
pub fn serve_parent() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let Request { format, size, limits } = serde_json::from_str(&line)?;
    let format = Format::with_names(&format).ok_or_else(|| io::Error::other("unknown format"))?;
    #[cfg(unix)]
    confine(&limits);
    let mut bytes = vec![0; size];
    io::stdin().read_exact(&mut bytes)?;
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(1);
    });
    let reader = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || (format.read)(&bytes, &limits))?;
    let reading = reader.join().unwrap_or_else(|_| Err(Unread::damaged("its parser gave up")));
    let mut output = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut output, &reading)?;
    output.flush()
}

#[cfg(unix)]
fn confine(limits: &Limits) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    for (resource, most) in [(Resource::Data, limits.memory_mb * super::MEGABYTE), (Resource::Core, 0)] {
        // A refusal means that a tighter limit is in force, or that the system has no such limit.
        let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
}

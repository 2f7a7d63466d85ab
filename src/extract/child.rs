//! Runs a reader in a child process, so that a hang, a crash or a runaway allocation costs one file.
//!
//! The child opens with a greeting. The parent sends one line of JSON and then the file's bytes, and keeps the pipe
//! open. The child answers in lines of JSON, and may first ask for OCR. When the pipe closes early the parent has
//! died, and the child ends too.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use image::GrayImage;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::format::Format;
use super::{Cached, Job, Ocr, Reading, Unread, view};
use crate::config::Limits;
use crate::context::Context;
use crate::document::SeenLine;
use crate::system::digest::Hash;
use crate::system::helper;

pub const HELPER_JOB: &str = "extract";
/// The child may be somebody else's program, or another version of kb.
const GREETING: &str = concat!("helper of kb ", env!("CARGO_PKG_VERSION"));
/// Room for recursive readers to reach the nesting limits.
const STACK_BYTES: usize = 32 << 20;
const CANCELLATION_POLL: Duration = Duration::from_millis(50);

#[derive(Serialize, Deserialize)]
struct Request {
    work: Work,
    size: usize,
    limits: Limits,
}

#[derive(Serialize, Deserialize)]
enum Work {
    /// As the format of these names.
    Read(String),
    Draw(view::PageRequest),
}

/// What the child says.
#[derive(Serialize, Deserialize)]
enum ChildMessage<T> {
    LookUp(Hash, bool),
    /// The pixels follow the line.
    Read {
        key: Hash,
        width: u32,
        height: u32,
    },
    Done(Result<T, Unread>),
}

pub fn read(format: &Format, bytes: &[u8], limits: &Limits, ocr: &dyn Ocr, context: &Context) -> Reading {
    run(Work::Read(format.names.to_owned()), bytes, limits, ocr, context)
}

pub fn draw_page(
    wanted: view::PageRequest,
    bytes: &[u8],
    limits: &Limits,
    context: &Context,
) -> Result<Vec<u8>, Unread> {
    run(Work::Draw(wanted), bytes, limits, &(), context)
}

fn run<T: DeserializeOwned + Send>(
    work: Work,
    bytes: &[u8],
    limits: &Limits,
    ocr: &dyn Ocr,
    context: &Context,
) -> Result<T, Unread> {
    let not_started =
        |error: io::Error| Unread::Blocked(format!("cannot start a process to read it ({error}); try again"));
    let mut child = spawn().map_err(not_started)?;
    let pipes = child.stdin.take().zip(child.stdout.take());
    let request = Request { work, size: bytes.len(), limits: limits.clone() };
    let (turns, heard) = mpsc::channel();
    thread::scope(|scope| {
        let exchange = scope.spawn(move || {
            let (mut input, output) = pipes?;
            let mut output = BufReader::new(output);
            // That program may print something of its own first.
            if !(&mut output).split(b'\n').map_while(Result::ok).any(|line| line.ends_with(GREETING.as_bytes())) {
                return Some(Err(Unread::Blocked(format!(
                    "the process that should read it did not answer as a {GREETING}; a program that embeds kb must call \
                     kb::init() on the first line of main, or kb::init_with_helper() with a kb of that version"
                ))));
            }
            say(&mut input, &request, bytes).ok()?;
            converse(input, output, ocr, move |is_childs| turns.send(is_childs).unwrap_or_default())
        });
        let ended = wait(&heard, limits, context);
        // Both fail only when the child is already gone.
        let _ = child.kill();
        let _ = child.wait();
        ended?;
        exchange.join().ok().flatten().unwrap_or_else(|| {
            Err(Unread::Failed(format!(
                "the file is damaged or needs more than {} MB of memory; save it again, split it, or raise ingest.memory_mb",
                limits.memory_mb
            )))
        })
    })
}

/// Gives nothing if the child dies. `on_turn` hears whether it is now the child that works.
fn converse<T: DeserializeOwned>(
    mut input: impl Write,
    mut output: impl BufRead,
    ocr: &dyn Ocr,
    on_turn: impl Fn(bool),
) -> Option<Result<T, Unread>> {
    loop {
        let mut line = String::new();
        output.read_line(&mut line).ok()?;
        let answered = match serde_json::from_str(&line).ok()? {
            ChildMessage::Done(outcome) => return Some(outcome),
            ChildMessage::LookUp(key, at_once) => {
                ocr.look_up(&key, at_once).map(|cached| say(&mut input, &cached, &[]))
            }
            ChildMessage::Read { key, width, height } => {
                let mut picture = GrayImage::new(width, height);
                output.read_exact(&mut picture).ok()?;
                on_turn(false);
                ocr.read(&key, &picture).map(|lines| say(&mut input, &lines, &[])).inspect(|_| on_turn(true))
            }
        };
        match answered {
            Ok(sent) => sent.ok()?,
            Err(unread) => return Some(Err(unread)),
        }
    }
}

fn spawn() -> io::Result<Child> {
    helper::command(HELPER_JOB)?.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
}

fn say(to: impl Write, message: &impl Serialize, bytes: &[u8]) -> io::Result<()> {
    let mut to = BufWriter::new(to);
    serde_json::to_writer(&mut to, message)?;
    to.write_all(b"\n")?;
    to.write_all(bytes)?;
    to.flush()
}

/// Until the exchange ends. The child's time starts anew after each picture, so a long scan is within the limit.
fn wait(turns: &Receiver<bool>, limits: &Limits, context: &Context) -> Result<(), Unread> {
    let mut started = Some(Instant::now());
    loop {
        match turns.recv_timeout(CANCELLATION_POLL) {
            Ok(is_childs) => started = is_childs.then(Instant::now),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        context.check().map_err(|error| Unread::Failed(error.to_string()))?;
        if started.is_some_and(|started| started.elapsed().as_secs() >= limits.timeout_seconds) {
            return Err(Unread::Failed(format!(
                "reading took longer than the limit of {} s; split the file, or raise ingest.timeout_seconds",
                limits.timeout_seconds
            )));
        }
    }
}

/// The parent's answers, as the child hears them.
struct Parent(Mutex<Receiver<String>>);

impl Parent {
    fn ask<T: DeserializeOwned>(&self, said: &ChildMessage<()>, bytes: &[u8]) -> Result<T, Unread> {
        let answer = say(io::stdout().lock(), said, bytes).ok().and_then(|()| self.0.lock().recv().ok());
        serde_json::from_str(&answer.unwrap_or_default()).map_err(|error| Unread::Blocked(error.to_string()))
    }
}

impl Ocr for Parent {
    fn look_up(&self, key: &Hash, at_once: bool) -> Result<Cached, Unread> {
        self.ask(&ChildMessage::LookUp(*key, at_once), &[])
    }

    fn read(&self, key: &Hash, picture: &GrayImage) -> Result<Vec<SeenLine>, Unread> {
        self.ask(&ChildMessage::Read { key: *key, width: picture.width(), height: picture.height() }, picture)
    }
}

/// The child's side: reads one request from stdin and answers on stdout.
pub fn serve_parent() -> io::Result<()> {
    writeln!(io::stdout(), "{GREETING}")?;
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let Request { work, size, limits } = serde_json::from_str(&line)?;
    #[cfg(unix)]
    confine(&limits);
    let mut bytes = vec![0; size];
    io::stdin().read_exact(&mut bytes)?;
    let (answers, heard) = mpsc::channel();
    thread::spawn(move || {
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| answers.send(line));
        std::process::exit(1);
    });
    match work {
        Work::Read(names) => {
            let format = Format::with_names(&names).ok_or_else(|| io::Error::other("unknown format"))?;
            answer(move || (format.read)(&bytes, &Job::new(&limits, &Parent(Mutex::new(heard)))))
        }
        Work::Draw(wanted) => answer(move || view::draw(&bytes, &wanted, &Job::new(&limits, &()))),
    }
}

fn answer<T: Serialize + Send + 'static>(work: impl FnOnce() -> Result<T, Unread> + Send + 'static) -> io::Result<()> {
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(work)?;
    let outcome = worker.join().unwrap_or_else(|_| Err(Unread::damaged("its parser gave up")));
    say(io::stdout().lock(), &ChildMessage::Done(outcome), &[])
}

#[cfg(unix)]
fn confine(limits: &Limits) {
    use rustix::process::{Resource, Rlimit, setrlimit};
    for (resource, most) in [(Resource::Data, limits.memory_mb * super::MEGABYTE), (Resource::Core, 0)] {
        // A refusal means that a tighter limit is in force, or that the system has no such limit.
        let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
}

//! How other processes reach a shard's host: one line of JSON each way, over a local socket
//! in a folder that only the user can enter. A file in the data folder says where it is.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Stream};
use serde::Serialize;

use super::call::Call;
use crate::context::{Context, PATIENCE};
use crate::error::{Error, ErrorKind, Result};
use crate::index::Hit;
use crate::system::disk::create_private_folder;
use crate::system::lock::WAITS_BETWEEN_LOOKS;

/// Unix limits a socket's path to about this many bytes.
const MAX_SOCKET_PATH: usize = 100;
const LONGEST_SEND: Duration = Duration::from_secs(2);
const SUSPICIOUS_WAIT: Duration = Duration::from_secs(10);

pub struct Listening {
    socket: PathBuf,
    context: Context,
}

impl Listening {
    pub fn stop(&self) {
        self.context.cancellation.cancel();
        // Wakes the thread that waits for connections.
        let _ = connect(&self.socket);
        remove_socket(&self.socket);
    }
}

/// The caller must hold the shard's lock. `context` is cancelled when the listening stops.
pub fn listen(
    address: &Path,
    handle: impl Fn(&Context, &Call) -> Result<Vec<Hit>> + Clone + Send + 'static,
    context: Context,
) -> Result<Listening> {
    // A data folder that was copied names its original's socket, which may still be in use.
    if let Ok(last) = fs::read_to_string(address)
        && connect(Path::new(&last)).is_err_and(|error| error.kind() == io::ErrorKind::ConnectionRefused)
    {
        remove_socket(Path::new(&last));
    }
    let socket = choose_socket(address)?;
    let failed = |error| Error::io("listen at", &socket, error);
    let name = socket.as_path().to_fs_name::<GenericFilePath>().map_err(failed)?;
    let listener = ListenerOptions::new().name(name).reclaim_name(false).create_sync().map_err(failed)?;
    fs::write(address, socket.as_os_str().as_encoded_bytes()).map_err(|error| Error::io("write", address, error))?;
    let listening = Listening { socket, context: context.clone() };
    let cancellation = context.cancellation.clone();
    std::thread::spawn(move || {
        for stream in listener.incoming().take_while(|_| !cancellation.is_cancelled()).flatten() {
            let (handle, context) = (handle.clone(), context.clone());
            std::thread::spawn(move || answer(&stream, |call| handle(&context, call)));
        }
    });
    Ok(listening)
}

/// Gives `None` when the host has gone, or is going. While it is silent, `check_host` says whether to go on waiting.
pub fn ask(
    context: &Context,
    address: &Path,
    call: &Call,
    check_host: impl Fn() -> Result<()>,
) -> Result<Option<Vec<Hit>>> {
    let Ok(stream) = fs::read_to_string(address).and_then(|socket| connect(Path::new(&socket))) else {
        return Ok(None);
    };
    // Pipes on Windows have no timeout, so there a call cannot be cancelled.
    let _ = (stream.set_send_timeout(Some(LONGEST_SEND)), stream.set_recv_timeout(Some(PATIENCE)));
    if send(&stream, call).is_err() {
        return check_host().map(|()| None);
    }
    let mut warn_at = matches!(call, Call::Search(_)).then(|| Instant::now() + SUSPICIOUS_WAIT);
    let (mut reader, mut line, mut waits) = (BufReader::new(&stream), Vec::new(), 0);
    while reader
        .read_until(b'\n', &mut line)
        .is_err_and(|error| matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut))
    {
        context.check()?;
        waits += 1;
        if waits % WAITS_BETWEEN_LOOKS == 0 {
            check_host()?;
        }
        if warn_at.take_if(|at| Instant::now() > *at).is_some() {
            tracing::warn!("waiting for the kb process that holds the index");
        }
    }
    match serde_json::from_slice::<Result<Vec<Hit>>>(&line) {
        Ok(Err(error)) if error.kind == ErrorKind::Cancelled => Ok(None),
        Ok(reply) => reply.map(Some),
        Err(_) => Ok(None),
    }
}

fn answer(stream: &Stream, handle: impl Fn(&Call) -> Result<Vec<Hit>>) -> io::Result<()> {
    let mut line = String::new();
    BufReader::new(stream).read_line(&mut line)?;
    send(stream, &handle(&serde_json::from_str(&line)?))
}

fn send(mut stream: &Stream, message: &impl Serialize) -> io::Result<()> {
    stream.write_all(format!("{}\n", serde_json::to_string(message)?).as_bytes())
}

fn connect(socket: &Path) -> io::Result<Stream> {
    Stream::connect(socket.to_fs_name::<GenericFilePath>()?)
}

fn choose_socket(address: &Path) -> Result<PathBuf> {
    let unguessable = format!("kb-{}", uuid::Uuid::new_v4().simple());
    if cfg!(windows) {
        return Ok(PathBuf::from(format!(r"\\.\pipe\{unguessable}")));
    }
    let beside = std::path::absolute(address.with_extension("d")).map_err(|error| Error::io("find", address, error))?;
    let folder = if beside.join("s").as_os_str().len() <= MAX_SOCKET_PATH {
        beside
    } else {
        std::env::temp_dir().join(unguessable)
    };
    create_private_folder(&folder)?;
    let socket = folder.join("s");
    let _ = fs::remove_file(&socket);
    Ok(socket)
}

fn remove_socket(socket: &Path) {
    let _ = fs::remove_file(socket);
    let _ = socket.parent().map(fs::remove_dir);
}

//! How kb's processes reach one another: a line of JSON each way, over a local socket
//! in a folder that only the user can enter. A file in the data folder says where it is.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use interprocess::local_socket::prelude::*;
use interprocess::local_socket::{GenericFilePath, ListenerOptions, Stream};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::sync::CancellationToken;

use crate::context::{Context, POLL_INTERVAL};
use crate::error::{Error, Result};
use crate::system::disk::create_private_folder;
use crate::system::lock::POLLS_PER_OWNER_CHECK;

/// Unix limits a socket's path to about this many bytes.
const MAX_SOCKET_PATH: usize = 100;
const SEND_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Listening {
    socket: PathBuf,
    stopped: CancellationToken,
}

impl Listening {
    pub fn stop(&self) {
        self.stopped.cancel();
        // Wakes the thread that waits for connections.
        let _ = connect(&self.socket);
        remove_socket(&self.socket);
    }
}

/// The caller must hold the lock that goes with `address`. Each connection is answered on a thread of its own.
pub fn listen(
    address: &Path,
    stopped: CancellationToken,
    answer: impl Fn(Connection) + Clone + Send + 'static,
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
    let listening = Listening { socket, stopped: stopped.clone() };
    std::thread::spawn(move || {
        for stream in listener.incoming().take_while(|_| !stopped.is_cancelled()).flatten() {
            let answer = answer.clone();
            std::thread::spawn(move || answer(Connection(BufReader::new(stream))));
        }
    });
    Ok(listening)
}

/// Each method gives `None` when the other side has gone, or is going.
pub struct Connection(BufReader<Stream>);

impl Connection {
    pub fn open(address: &Path) -> Option<Self> {
        let stream = fs::read_to_string(address).and_then(|socket| connect(Path::new(&socket))).ok()?;
        // Pipes on Windows have no timeout, so there a call cannot be cancelled.
        let _ = (stream.set_send_timeout(Some(SEND_TIMEOUT)), stream.set_recv_timeout(Some(POLL_INTERVAL)));
        Some(Self(BufReader::new(stream)))
    }

    /// While the host is silent, `check_host` says whether to go on waiting.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        context: &Context,
        call: &impl Serialize,
        mut check_host: impl FnMut() -> Result<()>,
    ) -> Result<Option<T>> {
        if self.send(call).is_none() {
            return check_host().map(|()| None);
        }
        let (mut line, mut waits) = (Vec::new(), 0);
        while (self.0.read_until(b'\n', &mut line))
            .is_err_and(|error| matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut))
        {
            context.check()?;
            waits += 1;
            if waits % POLLS_PER_OWNER_CHECK == 0 {
                check_host()?;
            }
        }
        // A number that was cut short would still parse.
        Ok(line.strip_suffix(b"\n").and_then(|line| serde_json::from_slice(line).ok()))
    }

    pub fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut line = String::new();
        self.0.read_line(&mut line).ok()?;
        serde_json::from_str(&line).ok()
    }

    pub fn send(&mut self, message: &impl Serialize) -> Option<()> {
        self.0.get_mut().write_all(format!("{}\n", serde_json::to_string(message).ok()?).as_bytes()).ok()
    }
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

//! A weather service that keeps its callers waiting, so that a test decides how long a question runs.

use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::support::wait_until;

pub const QUESTION: &str = "What is the weather in London tomorrow?";

pub struct Weather(TcpListener);

/// A request that has had no reply.
pub struct Held(TcpStream);

impl Weather {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.0.local_addr().unwrap())
    }

    pub fn next_call(&self) -> Held {
        let mut accepted = None;
        wait_until("kb asks for the weather", || {
            accepted = self.0.accept().ok();
            accepted.is_some()
        });
        let (mut stream, _) = accepted.unwrap();
        stream.set_nonblocking(false).unwrap();
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            let mut byte = [0];
            stream.read_exact(&mut byte).unwrap();
            head.extend(byte);
        }
        Held(stream)
    }
}

impl Held {
    /// Refuses the call, which ends the question.
    pub fn release(mut self) {
        self.0.write_all(b"HTTP/1.1 400 Bad Request\r\ncontent-length: 2\r\nconnection: close\r\n\r\n{}").unwrap();
    }

    /// Fails unless kb hangs up long before its own patience with the service ends.
    pub fn wait_for_hang_up(mut self) {
        self.0.set_read_timeout(Some(std::time::Duration::from_secs(90))).unwrap();
        let read = self.0.read(&mut [0]).map_err(|error| error.kind());
        assert!(matches!(read, Ok(0) | Err(ErrorKind::ConnectionReset)), "{read:?}");
    }
}

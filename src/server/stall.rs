//! Ends a connection whose client has stopped reading, which would otherwise keep its reply in memory.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

const MAX_STALL: Duration = Duration::from_secs(10);
const MAX_STALL_WHEN_STOPPING: Duration = Duration::from_secs(1);

pub struct WriteTimeout<'a> {
    stream: &'a mut TcpStream,
    stop: CancellationToken,
    /// Runs while a write makes no progress.
    stall: Option<BoxFuture<'static, ()>>,
}

impl<'a> WriteTimeout<'a> {
    pub fn new(stream: &'a mut TcpStream, stop: CancellationToken) -> Self {
        Self { stream, stop, stall: None }
    }

    fn unless_stalled(&mut self, task: &mut Context, written: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        if written.is_ready() {
            self.stall = None;
            return written;
        }
        let stop = self.stop.clone();
        let stall = async move {
            if timeout(MAX_STALL, stop.cancelled()).await.is_ok() {
                sleep(MAX_STALL_WHEN_STOPPING).await;
            }
        };
        ready!(self.stall.get_or_insert_with(|| Box::pin(stall)).as_mut().poll(task));
        self.stall = None;
        Poll::Ready(Err(io::Error::new(io::ErrorKind::TimedOut, "the client does not read its reply")))
    }
}

impl AsyncRead for WriteTimeout<'_> {
    fn poll_read(mut self: Pin<&mut Self>, task: &mut Context, into: &mut ReadBuf) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_read(task, into)
    }
}

impl AsyncWrite for WriteTimeout<'_> {
    fn poll_write(mut self: Pin<&mut Self>, task: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut *self.stream).poll_write(task, bytes);
        self.unless_stalled(task, written)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        parts: &[io::IoSlice],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut *self.stream).poll_write_vectored(task, parts);
        self.unless_stalled(task, written)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_shutdown(task)
    }
}

//! Accepts connections, up to a limit, and lets them finish when the server stops.

use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::peer;
use super::stall::WriteTimeout;
use super::state::Server;
use crate::error::{Error, Result};

/// How long a connection may sit idle, or take over sending a request's headers.
const IDLE: Duration = Duration::from_secs(30);
const OVER_LIMIT_IDLE: Duration = Duration::from_secs(2);
const LINGER: Duration = Duration::from_secs(10);
const LINGER_PAUSE: Duration = Duration::from_millis(500);
const MAX_HEADER_BYTES: usize = 64 * 1024;
const BACKLOG: u32 = 4096;

/// The facts about a connection that each of its requests carries.
#[derive(Clone, Copy)]
pub struct Connection {
    pub peer: IpAddr,
    /// Whether the connection is over `server.max_connections`.
    pub is_over_limit: bool,
    /// Whether the peer is known to be a different user of this machine from the one who runs kb.
    pub is_from_another_user: bool,
}

pub fn resolve(listen: &str) -> Result<SocketAddr> {
    let addresses = listen.to_socket_addrs().into_iter().flatten();
    addresses.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| {
        Error::invalid(format!("cannot listen on {listen:?}; give an address and a port, such as 127.0.0.1:8080"))
    })
}

/// Call this inside the runtime.
pub fn bind(address: SocketAddr) -> Result<TcpListener> {
    allow_many_open_files();
    let listen = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        // On Unix this allows a quick restart; on Windows it would allow two servers on one port.
        socket.set_reuseaddr(cfg!(unix))?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    listen().map_err(|error| match error.kind() {
        io::ErrorKind::AddrInUse => {
            Error::unavailable(format!("{address} is in use; choose another port with --listen"))
        }
        _ => Error::unavailable(format!("cannot listen on {address}: {error}; choose another address with --listen")),
    })
}

/// The usual soft limit, 256 or 1,024, is below the limit on connections.
fn allow_many_open_files() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        // macOS has no hard limit, yet refuses a soft one above this.
        const WITHOUT_HARD_LIMIT: u64 = 10_240;
        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        let current = current.map(|current| current.max(maximum.unwrap_or(WITHOUT_HARD_LIMIT)));
        if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current, maximum }) {
            tracing::warn!("cannot raise the limit on open files: {error}");
        }
    }
}

/// Serves until `stop` is cancelled, then until the requests in progress have ended.
pub async fn serve(listener: TcpListener, router: Router, server: &Server, stop: &CancellationToken) {
    let permits = Arc::new(Semaphore::new(server.app.settings.server.max_connections));
    let knows_users = listener.local_addr().is_ok_and(peer::can_identify);
    let mut connections = JoinSet::new();
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        while connections.try_join_next().is_some() {}
        let (mut stream, from) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::warn!("cannot accept a connection: {error}");
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let permit = permits.clone().try_acquire_owned().ok();
        let (router, server, stop) = (router.clone(), server.clone(), stop.child_token());
        connections.spawn(async move {
            server.stats.connection_opened();
            let is_from_another_user = knows_users && !peer::is_same_user(&stream);
            serve_connection(
                &mut stream,
                router,
                Connection { peer: from.ip(), is_over_limit: permit.is_none(), is_from_another_user },
                stop,
            )
            .await;
            let _ = tokio::time::timeout(LINGER, linger(stream)).await;
            server.stats.connection_closed();
            drop(permit);
        });
    }
    drop(listener);
    // Every request has a deadline, but a client can still read its reply slowly.
    let _ = tokio::time::timeout(server.timeout + Duration::from_secs(1), connections.join_all()).await;
}

/// Closing with unread input resets the connection, and a client that was refused midway through
/// its body would lose the reply that says why.
async fn linger(mut stream: TcpStream) {
    let mut ignored = vec![0; MAX_HEADER_BYTES];
    while let Ok(Ok(1..)) = tokio::time::timeout(LINGER_PAUSE, stream.read(&mut ignored)).await {}
}

async fn serve_connection(stream: &mut TcpStream, router: Router, about: Connection, stop: CancellationToken) {
    let (router, keep_alive) = (TowerToHyperService::new(router), !about.is_over_limit);
    let service = service_fn(move |mut request: hyper::Request<Incoming>| {
        request.extensions_mut().insert(about);
        router.call(request)
    });
    // Events are small writes, which Nagle's algorithm would delay.
    let _ = stream.set_nodelay(true);
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(if keep_alive { IDLE } else { OVER_LIMIT_IDLE })
            .keep_alive(keep_alive)
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(WriteTimeout::new(stream, stop.clone())), service)
    );
    let ended = tokio::select! {
        ended = connection.as_mut() => ended,
        () = stop.cancelled() => {
            connection.as_mut().graceful_shutdown();
            connection.await
        }
    };
    if let Err(error) = ended {
        tracing::debug!("a connection ended early: {error}");
    }
}

//! Which user of this machine is at the other end of a connection. Linux can say, through `sock_diag(7)`.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use tokio::net::TcpStream;

const LISTENING: u8 = 10;

/// A TCP socket as the kernel describes it.
struct Socket {
    state: u8,
    is_ours: bool,
    /// Whether a program still has it open. A closed socket has no owner, and is reported as root's.
    is_open: bool,
}

/// Whether the system reports who owns a socket. This tries it on the server's own listening socket.
pub fn can_identify(listening: SocketAddr) -> bool {
    let anywhere = if listening.is_ipv4() { IpAddr::from(Ipv4Addr::UNSPECIFIED) } else { Ipv6Addr::UNSPECIFIED.into() };
    find(listening, SocketAddr::new(anywhere, 0)).is_some_and(|socket| socket.is_ours)
}

/// Whether the caller is known to be the user who runs kb.
pub fn is_same_user(stream: &TcpStream) -> bool {
    let theirs = stream.peer_addr().ok().zip(stream.local_addr().ok()).and_then(|(peer, local)| find(peer, local));
    // Where there is no such connection, the kernel gives a socket that listens on its port.
    theirs.is_some_and(|socket| socket.is_ours && socket.is_open && socket.state != LISTENING)
}

#[cfg(not(target_os = "linux"))]
fn find(_: SocketAddr, _: SocketAddr) -> Option<Socket> {
    None
}

/// The socket at `own` that is connected to `other`.
#[cfg(target_os = "linux")]
fn find(own: SocketAddr, other: SocketAddr) -> Option<Socket> {
    use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType, netlink};

    const SOCK_DIAG_BY_FAMILY: u16 = 20;
    const NLM_F_REQUEST: u16 = 1;
    const IPPROTO_TCP: u8 = 6;
    const HEADER_BYTES: usize = 16;

    let octets = |address: SocketAddr| match address.ip() {
        IpAddr::V4(ip) => (u128::from(ip.to_bits()) << 96).to_be_bytes(),
        IpAddr::V6(ip) => ip.octets(),
    };
    let family = if own.is_ipv4() { AddressFamily::INET } else { AddressFamily::INET6 };
    let (any_state, any_interface, any_cookie) = ([0xFF; 4], [0; 4], [0xFF; 8]);
    // `inet_diag_req_v2`, after `nlmsghdr`.
    let body = [
        &[family.as_raw() as u8, IPPROTO_TCP, 0, 0][..],
        &any_state,
        &own.port().to_be_bytes(),
        &other.port().to_be_bytes(),
        &octets(own),
        &octets(other),
        &any_interface,
        &any_cookie,
    ]
    .concat();
    let length = ((HEADER_BYTES + body.len()) as u32).to_ne_bytes();
    let request =
        [&length[..], &SOCK_DIAG_BY_FAMILY.to_ne_bytes(), &NLM_F_REQUEST.to_ne_bytes(), &[0; 8], &body].concat();

    let kernel =
        net::socket_with(AddressFamily::NETLINK, SocketType::DGRAM, SocketFlags::CLOEXEC, Some(netlink::SOCK_DIAG))
            .ok()?;
    net::send(&kernel, &request, SendFlags::empty()).ok()?;
    // The kernel has answered by the time that `send` returns.
    let mut reply = [0; 512];
    net::recv(&kernel, &mut reply[..], RecvFlags::DONTWAIT).ok()?;
    // `inet_diag_msg`, unless the header says that it is an error.
    let (header, found) = reply.split_at(HEADER_BYTES);
    let (uid, inode) = (&found[64..68], &found[68..72]);
    (header[4..6] == SOCK_DIAG_BY_FAMILY.to_ne_bytes()).then(|| Socket {
        state: found[1],
        is_ours: uid == rustix::process::geteuid().as_raw().to_ne_bytes(),
        is_open: inode != [0; 4],
    })
}

//! Another user of the same machine. Only root can be two users, so these tests need it.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::server::served::{Served, announced_address};
use crate::support::{Kb, Output, Running};

const OWNER: u32 = 0;
const NOBODY: u32 = 65534;

fn run_as(user: u32, script: &str) -> Output {
    assert!(rustix::process::geteuid().is_root(), "this needs root");
    Output::of(Command::new("bash").args(["-c", script]).uid(user).gid(user).current_dir("/"))
}

/// A shell command that leaves the request's connection open as file 3.
fn sending(host: &str, address: &str, line: &str, rest: &str) -> String {
    let port = address.rsplit_once(':').unwrap().1;
    format!(r"exec 3<>/dev/tcp/{host}/{port}; printf '{line} HTTP/1.1\r\nConnection: close\r\n{rest}' >&3")
}

#[test]
#[ignore = "needs root; `.ci/run` runs it"]
fn without_a_token_only_the_user_who_runs_kb_is_served() {
    for (listen, host) in [("127.0.0.1:0", "127.0.0.1"), ("127.0.0.1:0", "::ffff:127.0.0.1"), ("[::1]:0", "::1")] {
        let kb = Kb::without_models();
        let mut command = kb.command(&["serve", "--json", "--listen", listen]);
        let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let address = announced_address(&mut server).unwrap();
        let get = |user, path: &str, token: &str| {
            let rest = format!(r"Authorization: Bearer {token}\r\n\r\n");
            run_as(user, &format!("{}; cat <&3", sending(host, &address, &format!("GET {path}"), &rest))).stdout
        };
        assert!(get(OWNER, "/v1/conversations", "any").starts_with("HTTP/1.1 200"), "{host}");
        assert!(get(NOBODY, "/health", "any").starts_with("HTTP/1.1 200"), "{host}");
        for path in ["/v1/conversations", "/v1/documents", "/mcp", "/stats"] {
            let reply = get(NOBODY, path, "any");
            assert!(
                reply.starts_with("HTTP/1.1 401") && reply.contains("only the user who runs it"),
                "{host}: {reply}"
            );
        }
        let token = kb.ok(&["token", "add", "guest"]);
        assert!(get(NOBODY, "/v1/documents", token.trim()).starts_with("HTTP/1.1 200"), "{host}");
    }
}

#[test]
#[ignore = "needs root; `.ci/run` runs it"]
fn a_caller_who_has_hung_up_is_not_taken_for_root() {
    let served = Served::start(Kb::without_models());
    let body = r#"{"text": "planted", "at": "2099-01-01T09:00:00Z"}"#;
    let rest = format!(r"Content-Length: {}\r\n\r\n{body}", body.len());
    let (server, post) =
        (served.process.0.id(), sending("127.0.0.1", &served.api.address, "POST /v1/reminders", &rest));
    // The server sees the connection only after its caller has gone.
    run_as(OWNER, &format!("kill -STOP {server}"));
    let sent = run_as(NOBODY, &post);
    run_as(OWNER, &format!("kill -CONT {server}"));
    assert_eq!(sent.code, 0, "{}", sent.stderr);
    assert!(!served.api.get("/v1/reminders").text.contains("planted"));
    assert!(run_as(OWNER, &format!("{post}; cat <&3")).stdout.contains("planted"));
}

#[test]
#[ignore = "needs root; `.ci/run` runs it"]
fn a_data_folder_that_others_can_enter_shows_them_nothing() {
    let kb = Kb::without_models();
    std::fs::create_dir(kb.data_dir()).unwrap();
    for folder in [kb.home(), &kb.data_dir()] {
        std::fs::set_permissions(folder, PermissionsExt::from_mode(0o755)).unwrap();
    }
    let served = Served::start(kb);
    served.api.upload("pay.md", "Ann earns a thousand.");
    assert_eq!(served.api.search("Ann"), ["uploads/pay.md"]);
    let data = served.kb.data_dir();
    // A lock holds only the number of a process.
    let readable = |user| {
        run_as(
            user,
            &format!("find {} ! -type d -readable -size +0 ! -path '*/locks/*' ! -name '*.lock'", data.display()),
        )
        .stdout
    };
    assert!(readable(OWNER).contains("kb.sqlite"));
    assert_eq!(readable(NOBODY), "");
}

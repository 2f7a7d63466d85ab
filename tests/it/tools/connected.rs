//! The file that lists other programs' MCP servers. Calls to a real one are in `tests/clients`.

use serde_json::json;

use crate::server::served::Served;
use crate::support::Kb;
use crate::support::stand_in::{StandIn, respond};

#[test]
fn a_disabled_server_is_not_started_and_variables_are_filled_in() {
    let [wanted, disabled, lacking] = [(); 3].map(|()| StandIn::new(|_, _| respond(404, ("server", "none"), "")));
    let kb = Kb::without_models().with("DESK_URL", &wanted.url).with("DESK_KEY", "k${ey}");
    let servers = json!({"mcpServers": {
        "desk": {"url": "${DESK_URL}/${DESK_PATH:-mcp}", "headers": {"Authorization": "Bearer ${env:DESK_KEY}"}},
        "off": {"url": disabled.url, "disabled": true},
        "off_program": {"command": "git", "args": ["init", kb.path("off")], "disabled": true},
        "program": {"command": "git", "args": ["init", "${HOME}/work/on"]},
        "lacking": {"url": lacking.url, "headers": {"Authorization": "Bearer ${NO_SUCH_KEY}"}},
    }});
    let file = kb.write("servers.json", servers.to_string());
    kb.write("desk.agent", "agent desk {\n  on request {\n    reply 1\n  }\n}\n");
    let kb = kb.with("KB_TOOLS__MCP_SERVERS_FILE", file.to_str().unwrap());
    let served = Served::with_flags(kb, &["--agents", "desk.agent"]);
    assert!(served.log().contains("lacking needs the variable NO_SUCH_KEY"), "{}", served.log());
    let request = wanted.seen()[0].clone();
    assert_eq!((request.uri.path(), request.headers["authorization"].to_str().unwrap()), ("/mcp", "Bearer k${ey}"));
    assert!(disabled.seen().is_empty() && lacking.seen().is_empty());
    assert_eq!(["on", "off"].map(|name| served.kb.path(name).exists()), [true, false]);
}

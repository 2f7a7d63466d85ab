//! The file that lists other programs' MCP servers. Calls to a real one are in `tests/clients`.

use serde_json::json;

use crate::llm::scripted::{Format, Scripted, call, text};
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

/// Speaks only the revision that its first argument names, and leaves a file when its input is closed.
const PROGRAM: &str = r##"
while read -r line; do
  id=$(printf %s "$line" | sed -n 's/.*"id":\([0-9]*\).*/\1/p')
  case "$1 $line" in
    new*server/discover*) result='"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}' ;;
    old*'"initialize"'*) result='"protocolVersion":"2024-11-05","capabilities":{},"serverInfo":{"name":"x","version":"1"}' ;;
    *notifications/*) continue ;;
    *tools/list*) result='"tools":[{"name":"get","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object",
      "properties":{"at":{"$ref":"#/definitions/Place"}},"definitions":{"Place":{"type":"string"}}}}]' ;;
    *tools/call*) result='"content":[{"type":"text","text":"Fetched."},
      {"type":"resource","resource":{"uri":"repo://a","text":"The build takes 14 minutes."}}]' ;;
    *) exit ;;
  esac
  [ "$1" = new ] && result="$result"',"resultType":"complete","ttlMs":0,"cacheScope":"public"'
  printf '%s\n' "$(printf '{"jsonrpc":"2.0","id":%s,"result":{%s}}' "$id" "$result" | tr -d '\n')"
done
touch "$1.ended"
"##;

#[cfg(unix)]
#[test]
fn a_program_of_either_revision_gives_its_files_and_is_let_end() {
    for revision in ["new", "old"] {
        let (kb, said) = (Kb::without_models(), "The build takes 14 minutes.");
        let servers =
            json!({"mcpServers": {"repo": {"command": "sh", "args": [kb.write("server.sh", PROGRAM), revision]}}});
        let file = kb.write("servers.json", servers.to_string());
        let kb = kb.with("KB_TOOLS__MCP_SERVERS_FILE", file.to_str().unwrap());
        let model = Scripted::saying(Format::OpenAi, [call("repo_get", json!({})), text(said)]);
        assert_eq!(model.ask(&kb, "How long does the build take?")["answer"], said, "{revision}");
        assert!(model.prompts()[0].body["tools"].to_string().contains(r#""definitions":{"Place""#));
        assert!(kb.path(&format!("{revision}.ended")).exists(), "{revision}");
    }
}

//! Sign-in by a proxy's headers, users' own tokens, and other sites' pages.

use reqwest::Method;
use serde_json::json;

use super::{finds, with_board};
use crate::erasure::files_holding;
use crate::server::served::{Api, Reply, Served, texts};
use crate::support::Kb;

fn behind_proxy(addresses: &str) -> Served {
    let kb = with_board(Kb::without_models())
        .with("KB_AUTH__PROXY_ADDRESSES", addresses)
        .with("KB_AUTH__WRITER_GROUPS", "editors");
    Served::start(
        kb.with("KB_AUTH__PROXY_USER_HEADER", "Remote-User").with("KB_AUTH__PROXY_GROUPS_HEADER", "Remote-Groups"),
    )
}

fn user(served: &Served, name: &str, groups: &str) -> Api {
    served.api.sending("Remote-User", name).sending("Remote-Groups", groups)
}

#[test]
fn a_proxys_headers_count_only_from_its_address() {
    let elsewhere = behind_proxy("192.0.2.1,10.0.0.0/8");
    let forged = user(&elsewhere, "ana", "board").sending("X-Forwarded-For", "192.0.2.1");
    forged.get("/v1/documents").assert_refused(401, "needs a token");
    assert!(!finds(&forged.holding(elsewhere.kb.ok(&["token", "add", "bot"]).trim()), "quokka"));

    let served = behind_proxy("127.0.0.0/8");
    assert!(finds(&user(&served, "ana", "staff, board"), "quokka") && !finds(&user(&served, "ana", ""), "quokka"));
    served.api.get("/v1/documents").assert_refused(401, "needs a token");
    user(&served, "ana", "").sending("Remote-User", "bo").get("/v1/me").assert_refused(401, "came twice");
    user(&served, "ana", "board").send_file("a.md", "Text.").assert_refused(403, "auth.writer_groups");
    assert_eq!(user(&served, "ana", "editors").upload("a.md", "Text.")["state"], "done");
    user(&served, "ana", "board")
        .sending("Sec-Fetch-Site", "same-site")
        .get("/v1/me")
        .assert_refused(403, "another site");

    let fault = served.api.sending("Remote-User", "bo").get("/v1/me").ok()["groups_fault"].take();
    assert!(fault.as_str().unwrap().contains("no header remote-groups"));
    assert!(served.kb.run(&["doctor"]).stdout.contains(fault.as_str().unwrap()));
}

#[test]
fn a_users_token_never_has_more_rights_than_the_user() {
    let served = behind_proxy("127.0.0.1");
    let (ana, bo) = (user(&served, "ana", "board,editors"), user(&served, "bo", "staff"));
    let make = |api: &Api, body| served.api.holding(api.post("/v1/tokens", body).ok()["token"].as_str().unwrap());
    bo.post("/v1/tokens", json!({"name": "a", "groups": ["board"]})).assert_refused(403, "not in the group");
    bo.post("/v1/tokens", json!({"name": "a", "write": true})).assert_refused(403, "auth.writer_groups");
    bo.post("/v1/tokens", json!({"name": "a", "expires": "2y"})).assert_refused(400, "365 days");
    let (writing, reading) =
        (make(&ana, json!({"name": "sync", "write": true})), make(&ana, json!({"name": "laptop"})));
    let (narrow, bos) = (make(&ana, json!({"name": "narrow", "groups": []})), make(&bo, json!({"name": "laptop"})));
    assert_eq!([&writing, &reading, &narrow, &bos].map(|api| finds(api, "quokka")), [true, true, false, false]);
    assert_eq!([&writing, &reading].map(|api| api.send_file("a.md", "Text.").status), [202, 403]);
    reading.post("/v1/tokens", json!({"name": "more"})).assert_refused(403, "has signed in");

    user(&served, "ana", "").get("/v1/me").ok();
    assert_eq!((finds(&writing, "quokka"), writing.send_file("b.md", "Text.").status), (false, 403));
    assert_eq!(texts(&bo.get("/v1/tokens").ok()["tokens"], "name"), ["laptop"]);
    bo.delete("/v1/tokens/sync").assert_refused(404, "no token");
    assert_eq!(ana.delete("/v1/tokens/laptop").status, 204);
    served.kb.ok(&["token", "revoke", "sync", "--user", "ana"]);
    assert_eq!([&writing, &reading, &narrow, &bos].map(|api| api.get("/v1/me").status), [401, 401, 200, 200]);
}

#[test]
fn erasing_a_user_ends_their_tokens_and_leaves_no_name() {
    let served = behind_proxy("127.0.0.1");
    let user = user(&served, "wombat@example.test", "board");
    let token = served.api.holding(user.post("/v1/tokens", json!({"name": "laptop"})).ok()["token"].as_str().unwrap());
    token.ask("What is the hotel limit?", Some("talk"));
    let listed = &served.kb.json(&["user", "list"])["users"][0];
    assert_eq!(
        json!([listed["name"], listed["groups"], listed["conversations"]]),
        json!(["wombat@example.test", ["board"], 1])
    );
    served.kb.ok(&["user", "erase", "wombat@example.test"]);
    token.get("/v1/me").assert_refused(401, "revoked");
    assert!(served.kb.ok(&["access", "log"]).contains("signed in, with board"));
    crate::support::wait_until("the name is gone", || files_holding(&served.kb, "wombat").is_empty());
}

#[test]
fn a_listed_sites_page_calls_the_api_with_a_token_and_never_as_the_signed_in_user() {
    const PORTAL: &str = "https://portal.example.test";
    let served = behind_proxy("127.0.0.1");
    drop(served.process);
    let served = Served::start(served.kb.with("KB_SERVER__CORS_ORIGINS", &format!("{PORTAL}/")));
    let bot = served.add_token("bot", &[]);
    let preflight = |origin| {
        let request = served.api.sending("Origin", origin).request(Method::OPTIONS, "/v1/ask");
        Reply::to(
            request
                .header("Access-Control-Request-Method", "POST")
                .header("Access-Control-Request-Headers", "authorization"),
        )
    };
    let allowed = preflight(PORTAL);
    assert_eq!(
        (allowed.status, allowed.headers["access-control-allow-headers"].to_str().unwrap()),
        (204, "authorization")
    );
    for other in ["http://portal.example.test", "https://portal.example.test:8443", "null"] {
        preflight(other).assert_refused(403, "server.cors_origins");
    }
    let calls = [(bot, 200), (served.api.clone(), 401), (user(&served, "ana", "board"), 403)];
    for (api, status) in calls {
        let reply = api.sending("Origin", PORTAL).get("/v1/documents");
        assert_eq!((reply.status, reply.headers["access-control-allow-origin"].to_str().unwrap()), (status, PORTAL));
        assert!(!reply.headers.contains_key("access-control-allow-credentials"));
    }
}

#[test]
fn half_a_setting_stops_the_server() {
    for (name, value, words) in [
        ("KB_AUTH__PROXY_USER_HEADER", "Remote-User", "go together"),
        ("KB_AUTH__PROXY_ADDRESSES", "127.0.0.1", "go together"),
        ("KB_AUTH__OIDC_CLIENT_ID", "kb", "go together"),
        ("KB_SERVER__CORS_ORIGINS", "*", "server.cors_origins holds"),
    ] {
        let output = Kb::without_models().with(name, value).run(&["serve", "--listen", "127.0.0.1:0"]);
        assert!(output.code == 2 && output.stderr.contains(words), "{name}: {}", output.stderr);
    }
}

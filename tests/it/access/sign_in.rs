//! Signing in through an OpenID provider, and what must not get in.

use std::collections::HashMap;

use reqwest::Method;
use serde_json::{Value, json};

use super::provider::{Key, Provider, unsigned};
use super::{finds, with_board};
use crate::server::served::{Api, Reply, Served};
use crate::support::Kb;

fn start() -> (Provider, Served) {
    let provider = Provider::new();
    let served =
        Served::start(provider.attach(with_board(Kb::without_models())).with("KB_AUTH__WRITER_GROUPS", "board"));
    (provider, served)
}

/// A browser that follows no redirect by itself.
fn visit(served: &Served, path: &str, cookie: &str) -> Reply {
    let client =
        reqwest::blocking::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build().unwrap();
    Reply::to(client.get(format!("http://{}{path}", served.api.address)).header("Cookie", cookie))
}

fn first_cookie(reply: &Reply) -> String {
    assert_eq!(reply.status, 303, "{}", reply.text);
    let line = reply.headers["set-cookie"].to_str().unwrap();
    assert!(line.contains("HttpOnly; SameSite=Lax"), "{line}");
    line.split(';').next().unwrap().to_owned()
}

/// Begins a sign-in that the provider approves with these claims. Gives the way back to kb, and the browser's cookie.
fn approved(provider: &Provider, served: &Served, mut claims: Value) -> (String, String) {
    let begun = visit(served, "/auth/login", "");
    let asked: HashMap<_, _> =
        url::Url::parse(begun.headers["location"].to_str().unwrap()).unwrap().query_pairs().into_owned().collect();
    assert_eq!(asked["redirect_uri"], format!("http://{}/auth/callback", served.api.address));
    claims.as_object_mut().unwrap().entry("nonce").or_insert(json!(asked["nonce"]));
    let (code, token) = (uuid::Uuid::new_v4().to_string(), provider.token(claims));
    provider.state.lock().codes.insert(code.clone(), (asked["code_challenge"].clone(), token));
    (format!("/auth/callback?code={code}&state={}", asked["state"]), first_cookie(&begun))
}

fn sign_in(provider: &Provider, served: &Served, claims: Value) -> Api {
    let (path, cookie) = approved(provider, served, claims);
    served.api.sending("Cookie", &format!("theme=dark; {}", first_cookie(&visit(served, &path, &cookie))))
}

#[test]
fn groups_come_with_each_sign_in_and_an_empty_list_removes_them() {
    let (provider, served) = &start();
    served.api.get("/v1/documents").assert_refused(401, "sign in");
    let first = sign_in(provider, served, json!({"groups": ["board"]}));
    let me = first.get("/v1/me").ok();
    assert_eq!(json!([me["name"], me["groups"], me["rights"]]), json!(["ana@example.test", ["board"], "write"]));
    assert!(finds(&first, "quokka"));

    let second = sign_in(provider, served, json!({"groups": []}));
    assert_eq!([finds(&first, "quokka"), finds(&second, "quokka")], [false; 2]);
    assert_eq!(second.get("/v1/me").ok()["groups_fault"], Value::Null);

    provider.state.lock().user_info = json!({"sub": "7", "groups": "board"});
    assert!(finds(&sign_in(provider, served, json!({})), "quokka"));
    assert!(!finds(&sign_in(provider, served, json!({"sub": "8"})), "quokka"), "the answer is about someone else");
}

#[test]
fn the_page_and_the_doctor_are_told_why_no_groups_came() {
    let (provider, served) = &start();
    for (claims, words) in [
        (json!({"roles": ["board"]}), "no claim \"groups\", only"),
        (json!({"_claim_names": {"groups": "src1"}}), "more groups than"),
        (json!({"groups": [{"id": 1}]}), "not a list of names"),
    ] {
        let me = sign_in(provider, served, claims).get("/v1/me").ok();
        assert!(me["groups_fault"].as_str().unwrap().contains(words), "{me}");
        let doctor = served.kb.run(&["doctor"]).stdout;
        assert!(doctor.contains(words) && doctor.contains("ana@example.test"), "{doctor}");
    }
}

#[test]
fn a_session_can_be_ended_and_expires() {
    let (provider, served) = start();
    let [ended, kept] = [(); 2].map(|()| sign_in(&provider, &served, json!({})));
    assert_eq!(ended.post("/auth/logout", json!({})).status, 204);
    assert_eq!([&ended, &kept].map(|api| api.get("/v1/me").status), [401, 200]);
    assert!(served.kb.ok(&["access", "log"]).ends_with("ana@example.test signed out\n"));

    let (mut kept, mut served) = (kept, served);
    for (hours, status) in [(11, 200), (13, 401)] {
        drop(served.process);
        let later = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(hours);
        served = Served::start(served.kb.with("KB_NOW", &later.to_string()));
        kept.address.clone_from(&served.api.address);
        assert_eq!(kept.get("/v1/me").status, status);
    }
}

#[test]
fn a_code_works_once_and_only_in_the_browser_that_asked_for_it() {
    let (provider, served) = &start();
    let ((path, cookie), (other_path, other_cookie)) =
        (approved(provider, served, json!({})), approved(provider, served, json!({})));
    for cookie in ["", &other_cookie] {
        visit(served, &path, cookie).assert_refused(401, "another browser");
    }
    let with_others_state = format!("{}&{}", path.split_once('&').unwrap().0, other_path.split_once('&').unwrap().1);
    visit(served, &with_others_state, &other_cookie).assert_refused(401, "invalid_grant");
    let session = served.api.sending("Cookie", &first_cookie(&visit(served, &path, &cookie)));
    session.post("/auth/logout", json!({}));
    visit(served, &path, &cookie).assert_refused(401, "is over");

    for (claims, words) in [(json!({"nonce": "old"}), "another sign-in"), (json!({"aud": "wiki"}), "audience")] {
        let (path, cookie) = approved(provider, served, claims);
        visit(served, &path, &cookie).assert_refused(401, words);
    }
}

#[test]
fn another_site_cannot_use_a_session() {
    let (provider, served) = &start();
    let session = sign_in(provider, served, json!({"groups": ["board"]}));
    for (header, value) in
        [("Origin", "https://other.example"), ("Origin", "http://127.0.0.1:1"), ("Sec-Fetch-Site", "cross-site")]
    {
        for path in ["/v1/documents?name=a.md", "/v1/tokens", "/auth/logout", "/mcp"] {
            Reply::to(session.sending(header, value).request(Method::POST, path)).assert_refused(403, "another site");
        }
    }
    session.sending("Sec-Fetch-Site", "same-origin").get("/v1/me").ok();
}

#[test]
fn an_access_token_needs_the_providers_signature_and_kb_as_its_audience() {
    let (provider, served) = &start();
    let (now, board) = (jiff::Timestamp::now().as_second(), json!({"groups": ["board"], "aud": ["account", "kb"]}));
    let member = served.api.holding(&provider.token(board.clone()));
    assert!(member.call_tool("find_text", json!({"text": "merger"})).text.contains("Quokka"));
    assert!(!finds(&served.api.holding(&provider.token(json!({}))), "quokka"));

    let claims = provider.claims(board);
    for (token, words) in [
        (provider.token(json!({"exp": now - 2})), "expired"),
        (provider.token(json!({"exp": null})), "lacks"),
        (provider.token(json!({"nbf": now + 600})), "not valid yet"),
        (provider.token(json!({"aud": "wiki"})), "audience"),
        (provider.token(json!({"aud": null})), "lacks"),
        (provider.token(json!({"iss": "https://other.example"})), "issuer"),
        (provider.token(json!({"nonce": "n"})), "ID token"),
        (Key::new("first").sign(&claims), "present keys"),
        (unsigned(json!({"alg": "none"}), &claims) + ".", "not one that the provider has signed"),
        (unsigned(json!({"alg": "HS256", "kid": "first"}), &claims) + ".AAAA", "present keys"),
    ] {
        served.api.holding(&token).get("/v1/documents").assert_refused(401, words);
    }
    let resource = served.api.get("/.well-known/oauth-protected-resource").ok();
    assert_eq!(resource["authorization_servers"][0], claims["iss"]);
}

#[test]
fn a_new_key_is_taken_up_and_the_old_one_dropped() {
    let (provider, served) = &start();
    let old = served.api.holding(&provider.token(json!({})));
    old.get("/v1/me").ok();
    provider.state.lock().key = Key::new("second");
    served.api.holding(&provider.token(json!({}))).get("/v1/me").ok();
    old.get("/v1/me").assert_refused(401, "present keys");
}

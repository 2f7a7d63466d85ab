//! Starting, health, counters and the log.

use std::net::TcpListener;

use reqwest::Method;
use serde_json::{Value, json};

use super::served::{Reply, Served};
use super::with_documents;
use crate::support::{Kb, wait_until};

#[test]
fn a_busy_port_or_a_wrong_address_is_named() {
    let (kb, taken) = (Kb::without_models(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = taken.local_addr().unwrap().to_string();
    for (listen, code, words) in [(address.as_str(), 1, "is in use"), ("8080", 2, "127.0.0.1:8080")] {
        let output = kb.run(&["serve", "--listen", listen]);
        assert_eq!((output.code, output.stdout.as_str()), (code, ""));
        assert!(output.stderr.contains(listen) && output.stderr.contains(words), "{}", output.stderr);
    }
}

#[test]
fn ready_waits_for_the_models_and_health_does_not() {
    let served = Served::start(with_documents(Kb::new()));
    assert_eq!(served.api.get("/health").ok(), json!({"status": "ok"}));
    wait_until("the server is ready", || served.api.get("/ready").status == 200);

    let empty_cache = served.kb.home().join("no-models");
    let kb = served.kb.with("HF_HOME", empty_cache.to_str().unwrap()).with("HF_HUB_OFFLINE", "1");
    let served = Served { kb, ..served }.restart();
    wait_until("the log gives the cause", || served.log().contains("not ready"));
    served.api.get("/ready").assert_refused(503, "models");
    served.api.get("/health").ok();
}

#[test]
fn stats_and_metrics_count_the_same_things() {
    let Served { api, .. } = &Served::start(Kb::without_models());
    api.ask("What is 6 * 7?", Some("sums"));
    api.get("/v1/runs/999");
    let stats = api.get("/stats").ok();
    assert_eq!(json!([stats["conversations"], stats["requests"], stats["connections"]["total"]]), json!([1, 2, 3]));
    assert_eq!((&stats["tool_calls"], &stats["answers"]), (&json!({"calculate": 1}), &json!({"answered": 1})));
    assert!(stats["routes"]["/v1/ask"]["latency"]["p99_ms"].as_f64().unwrap() > 0.);

    let metrics = api.get("/metrics").text;
    for sample in [
        "kb_conversations 1",
        r#"kb_tool_calls_total{tool="calculate"} 1"#,
        r#"kb_http_requests_total{route="/v1/runs/{id}",status="404"} 1"#,
        r#"kb_http_request_duration_seconds_count{route="/v1/ask"} 1"#,
    ] {
        assert!(metrics.lines().any(|line| line == sample), "{metrics} lacks {sample}");
    }
}

#[test]
fn the_log_has_each_requests_id_and_none_of_its_text() {
    let served = Served::start(Kb::without_models().with("KB_LOG__JSON", "true"));
    let request = served.api.request(Method::POST, "/chat").json(&json!({"prompt": "Where is the zeppelin?"}));
    assert_eq!(Reply::to(request.header("X-Request-Id", "from-the-proxy")).headers["x-request-id"], "from-the-proxy");
    let log = served.log();
    let line = log.lines().find(|line| line.contains("from-the-proxy") && line.contains("/chat")).expect(&log);
    assert_eq!(serde_json::from_str::<Value>(line).unwrap()["level"], "INFO");
    assert!(!log.contains("zeppelin"), "{log}");

    let served = Served { kb: served.kb.with("KB_LOG__LEVEL", "error"), ..served }.restart();
    assert!(served.api.get("/v1/nothing").headers.contains_key("x-request-id"));
    assert_eq!(served.log(), "");
}

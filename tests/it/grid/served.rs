//! Grids over HTTP.

use reqwest::Method;
use serde_json::{Value, json};

use super::{RENT, column, stored_cells, with_leases, with_many};
use crate::erasure::files_holding;
use crate::server::served::{Api, Reply, Served, texts};
use crate::support::{Kb, wait_until};

fn address(grid: &Value) -> String {
    format!("/v1/grids/{}", grid["id"].as_str().unwrap())
}

fn put(api: &Api, path: &str, body: Value) -> Reply {
    Reply::to(api.request(Method::PUT, path).json(&body))
}

fn finished(api: &Api, grid: &Value) -> Value {
    wait_until("the grid ends", || api.get(&format!("{}?brief=true", address(grid))).ok()["state"] != "running");
    api.get(&address(grid)).ok()
}

#[test]
fn a_correction_outlives_reruns_and_edits_and_goes_with_a_removed_document() {
    let Served { api, kb, process: _process, .. } = Served::start(with_leases(Kb::without_models()));
    let request = json!({"questions": [{"question": RENT, "type": "number"}], "path": "leases"});
    let grid = finished(&api, &api.post("/v1/grids", request.clone()).ok());
    assert_eq!((&grid["state"], column(&grid, 0, "number")), (&json!("done"), json!([1150.0, 980.0, null])));
    let cell = |row: usize| format!("{}/cells/{}/0", address(&grid), grid["rows"][row]["document"].as_str().unwrap());
    let corrected = put(&api, &cell(0), json!({"value": "£1,200 with quokka"})).ok();
    assert_eq!((&corrected["number"], &corrected["correction"]["replaces"]), (&json!(1200.0), &json!("£1,150")));
    assert_eq!(put(&api, &cell(1), json!({"value": ""})).ok()["status"], "not_found");
    assert_eq!(put(&api, &cell(1), json!({"value": null})).ok()["number"], 980.0);
    put(&api, &format!("{}7", cell(1)), json!({"value": "1"})).assert_refused(404, "no such cell");

    kb.write("d/leases/alder.md", "The rent is £1,175 a month.");
    kb.ok(&["ingest", "d"]);
    assert_eq!(api.get(&address(&grid)).ok()["state"], "stopped");
    let again = finished(&api, &api.post("/v1/grids", request).ok());
    assert_eq!((&again["id"], column(&again, 0, "number")), (&grid["id"], json!([1200.0, 980.0, null])));
    assert_eq!(column(&again, 0, "correction")[0], json!({"replaces": "£1,175", "is_outdated": true}));
    assert!(kb.ok(&["grid", "number: How much is the rent?"]).contains("£1,200 with quokka (corrected)"));
    assert!(api.get(&format!("{}?format=csv", address(&grid))).text.contains(r#"alder.md",1200,"corrected""#));

    std::fs::remove_file(kb.path("d/leases/alder.md")).unwrap();
    kb.ok(&["ingest", "d"]);
    kb.ok(&["remove", "d/leases/alder.md"]);
    assert_eq!(api.get(&address(&grid)).ok()["total"], 2);
    wait_until("the correction is in no file", || files_holding(&kb, "quokka|1,175").is_empty());
}

#[test]
fn a_grid_is_its_owners_and_has_only_the_rows_that_they_may_read() {
    let served = Served::start(with_leases(Kb::without_models()));
    let (ana, bo) = (served.add_token("ana", &[]), served.add_token("bo", &["--groups", "legal"]));
    let [own, other] = [&ana, &bo].map(|api| finished(api, &api.post("/v1/grids", json!({"questions": [RENT]})).ok()));
    bo.get(&address(&own)).assert_refused(404, "no grid");
    bo.delete(&address(&own)).assert_refused(404, "no grid");
    assert_eq!(ana.get("/v1/grids").ok()["grids"], json!([{"id": own["id"], "questions": [RENT]}]));

    served.kb.ok(&["access", "restrict", "d/leases", "--to", "legal"]);
    assert_eq!(texts(&ana.get(&address(&own)).ok()["rows"], "path"), ["d/garage.md"]);
    assert!(!ana.get(&format!("{}?format=csv", address(&own))).text.contains("alder"));
    let cell = format!("{}/cells/{}/0", address(&own), own["rows"][1]["document"].as_str().unwrap());
    ana.get(&cell).assert_refused(404, "no such cell");
    assert_eq!(bo.get(&address(&other)).ok()["total"], 4);

    assert_eq!([ana.delete(&address(&own)).status, ana.get(&address(&own)).status], [204, 404]);
    assert_eq!(stored_cells(&served.kb), 4);
}

#[test]
fn a_long_grid_fills_as_it_goes_lets_questions_pass_stops_and_resumes_after_a_kill() {
    let served = Served::start(with_many(Kb::without_models()));
    let api = served.add_token("ana", &[]);
    let questions: Vec<_> =
        ["How much is", "What is", "How high is"].map(|it| format!("number: {it} the rent?")).into();
    let grid = api.post("/v1/grids", json!({"questions": questions})).ok();
    assert_eq!((&grid["total"], &grid["state"]), (&json!(900), &json!("running")));
    let look = |api: &Api| api.get(&format!("{}?brief=true", address(&grid))).ok();
    wait_until("a cell is stored", || stored_cells(&served.kb) > 0);
    assert_eq!(api.ask("What is 2 + 2?", None)["status"], "answered");
    assert_eq!(api.post(&format!("{}/stop", address(&grid)), json!({})).status, 204);
    let stopped = look(&api);
    assert_eq!((&stopped["state"], &column(&stopped, 2, "status")[299]), (&json!("stopped"), &json!("pending")));
    assert_eq!(column(&stopped, 0, "number")[0], 100.0);

    assert_eq!(put(&api, &address(&grid), json!({"questions": questions[..2]})).ok()["state"], "running");
    let served = served.restart();
    assert!(stored_cells(&served.kb) < 600);
    let mut api = api;
    api.address.clone_from(&served.api.address);
    let done = finished(&api, &grid);
    assert_eq!((&done["done"], &column(&done, 1, "number")[299]), (&json!(600), &json!(399.0)));
    api.post("/v1/grids", json!({"questions": [{"question": RENT, "type": "choice"}]})).assert_refused(400, "choices");
}

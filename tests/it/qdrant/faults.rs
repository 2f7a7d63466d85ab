//! A server that is wrong, slow or down, which only a stand-in can be at will.

use qdrant_client::qdrant::quantization_config::Quantization;
use qdrant_client::qdrant::vectors_config::Config;

use super::stand_in::{Collection, StandIn};
use super::{Backend, rankings};
use crate::server::served::Served;
use crate::support::{Kb, stand_in, wait_until};
use crate::sync::{found, listed, start, with_docs};

#[track_caller]
fn assert_named(kb: &Kb, words: &str) {
    let output = kb.run(&["search", "hotel", "--json"]);
    assert_eq!((output.code, output.stdout.as_str(), output.stderr.lines().count()), (1, "", 1), "{}", output.stderr);
    assert!(output.stderr.contains(words) && !output.stderr.contains("-key"), "{}", output.stderr);
    let doctor = kb.run(&["doctor"]);
    assert!(doctor.code == 1 && doctor.stdout.contains(words), "{}", doctor.stdout);
}

#[test]
fn each_fault_is_named() {
    let server = StandIn::new();
    let kb = || Backend::on(&server).attach(Kb::without_models()).with("KB_QDRANT__TIMEOUT_SECONDS", "2");
    let rest = stand_in::StandIn::new(|_, _| stand_in::respond(404, ("content-type", "text/plain"), ""));
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    assert_named(&kb().with("KB_QDRANT__URL", &format!("http://{closed}")), "cannot be reached");
    assert_named(&kb().with("KB_QDRANT__URL", &rest.url), "not the REST port");
    assert_named(&kb().with("KB_QDRANT__URL", &rest.url.replace("http", "https")), "does not speak TLS");
    assert_named(&kb().with("KB_QDRANT__API_KEY", "wrong-key"), "check qdrant.api_key");
    server.state().version = "1.12.4";
    assert_named(&kb(), "is version 1.12.4; kb needs 1.16");
    server.state().hangs = true;
    assert_named(&kb(), "did not answer in time");
}

#[test]
fn passing_failures_are_retried_and_a_dead_node_is_passed_over() {
    let server = StandIn::new();
    server.state().fails_every = Some(3);
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let kb = Backend::on(&server).machine().with("KB_QDRANT__URL", &format!("http://{closed}, {}", server.url));
    assert_eq!(found(&with_docs(kb), "hotel"), ["docs/travel.md"]);
}

#[test]
fn a_node_that_hangs_is_passed_over() {
    let (frozen, well) = (StandIn::new(), StandIn::new());
    frozen.state().hangs = true;
    let kb = Backend::on(&well).attach(Kb::without_models()).with("KB_QDRANT__TIMEOUT_SECONDS", "6");
    let kb = kb.with("KB_QDRANT__URL", &format!("{},{}", frozen.url, well.url));
    assert_eq!(found(&with_docs(kb), "hotel"), ["docs/travel.md"]);
}

#[test]
fn an_ingest_cut_off_at_any_call_resumes_and_ends_equal_to_a_fresh_one() {
    let server = StandIn::new();
    let backend = Backend::on(&server);
    let machine = || backend.attach(Kb::without_models()).with("KB_QDRANT__TIMEOUT_SECONDS", "1");
    let (writer, reader) = (machine(), machine());
    for calls in 0.. {
        let word = format!("edition{calls}");
        writer.write("docs/a.md", format!("# One\n\n{word}\n\n# Two\n\n{word}\n"));
        let _ = std::fs::remove_dir_all(writer.path("docs/extra"));
        writer.write(&format!("docs/extra/{calls}.md"), "Extra.");
        server.state().calls_until_outage = Some(calls);
        let cut = writer.run(&["ingest", "docs"]);
        server.state().calls_until_outage = None;
        assert!(cut.code == 0 || cut.stderr.contains("Qdrant at"), "{}", cut.stderr);
        if calls > 0 {
            assert_eq!(found(&reader, "one two"), ["docs/a.md"; 2], "cut at call {calls}");
        }
        writer.ok(&["ingest", "docs"]);
        assert_eq!((found(&reader, &word).len(), listed(&reader)), (2, listed(&writer)));
        let state = server.state();
        let points = &state.collections[&state.aliases["kb-default"]].points;
        let holding = |field| points.values().filter(|point| point.payload.contains_key(field)).count();
        assert_eq!((holding("document"), holding("part_of"), state.collections.len()), (3, 2, 2));
        if cut.code == 0 {
            assert!(calls > 10);
            break;
        }
    }
}

#[test]
fn a_wiped_server_is_filled_again_and_ready_tells_the_truth() {
    let server = StandIn::new();
    let served = Served::start(with_docs(Backend::on(&server).machine().with("KB_QDRANT__TIMEOUT_SECONDS", "2")));
    let before = rankings(&served.kb);
    wait_until("the server is ready", || served.api.get("/ready").status == 200);
    server.state().calls_until_outage = Some(0);
    served.api.get("/ready").assert_refused(503, "not usable");
    let mut state = server.state();
    (state.calls_until_outage, state.collections, state.aliases) = Default::default();
    drop(state);
    assert_eq!(served.api.get("/ready").status, 200);
    assert_eq!(rankings(&Backend::on(&server).machine()), before);
}

#[test]
fn what_kb_did_not_create_is_left_alone() {
    let server = StandIn::new();
    let foreign = ["kb-default", "kb-team~0123", "team"].map(|name| (name.to_owned(), Collection::default()));
    server.state().collections.extend(foreign.clone());
    let kb = Backend::on(&server).attach(Kb::without_models());
    kb.write("docs/a.md", "Otters.");
    assert!(kb.run(&["ingest", "docs"]).stderr.contains("that kb did not create"));
    for command in [&["ingest", "docs"][..], &["remove", "docs"]] {
        kb.ok(&[command, &["--collection", "team"]].concat());
    }
    assert!(foreign.iter().all(|(name, held)| server.state().collections.get(name) == Some(held)));
}

#[test]
fn the_settings_shape_the_index_and_a_replaced_one_goes_at_the_next_change() {
    let server = StandIn::new();
    let mut kb = with_docs(Backend::on(&server).machine());
    for (name, value) in [("SHARDS", "3"), ("REPLICAS", "2"), ("WRITE_CONSISTENCY", "2"), ("QUANTIZATION", "int8")] {
        kb = kb.with(&format!("KB_QDRANT__{name}"), value);
    }
    kb.ok(&["reindex"]);
    assert_eq!(server.state().collections.len(), 3);
    kb.ok(&["ingest"]);
    let state = server.state();
    assert_eq!(state.collections.len(), 2);
    let created = state.collections[&state.aliases["kb-default"]].created.clone();
    let copies = [created.shard_number, created.replication_factor, created.write_consistency_factor];
    assert_eq!(copies, [3, 2, 2].map(Some));
    let Some(Config::ParamsMap(vectors)) = created.vectors_config.unwrap().config else { panic!("no named vectors") };
    assert!(matches!(vectors.map["dense"].quantization_config.unwrap().quantization, Some(Quantization::Scalar(_))));
}

#[test]
fn a_writer_that_is_taken_over_from_at_any_call_finishes_nothing_behind_its_successor() {
    for calls in 1.. {
        let server = StandIn::new();
        let machine = || Backend::on(&server).attach(Kb::without_models());
        let (old, heir, reader) = (with_docs(machine()), machine(), machine());
        old.write("docs/late.md", "Ghosts.");
        let held = server.state().calls + calls;
        server.state().holds_call = Some(held);
        let mut writing = start(&old, &["ingest"]);
        wait_until("it is held or has ended", || {
            server.state().calls >= held || writing.0.try_wait().unwrap().is_some()
        });
        if server.state().calls < held {
            return assert!(calls > 10);
        }
        heir.ok(&["take-over"]);
        server.state().holds_call = None;
        let has_succeeded = writing.0.wait().unwrap().success();
        assert_eq!(
            (listed(&reader), found(&reader, "ghosts")),
            (listed(&heir), found(&heir, "ghosts")),
            "call {calls}"
        );
        assert!(!has_succeeded || listed(&heir).len() == 3, "call {calls}");
    }
}

#[test]
fn a_reader_fetches_what_a_lagging_replica_lacked() {
    let server = StandIn::new();
    let machine = || Backend::on(&server).attach(Kb::without_models());
    let (writer, reader) = (with_docs(machine()), machine());
    assert_eq!(found(&reader, "euros").len(), 1);
    writer.write("docs/travel.md", "# Travel\n\nThe hotel limit is 150 pounds a night.\n");
    writer.ok(&["ingest"]);
    server.state().lacks_from = Some(0);
    assert!(reader.run(&["list"]).stderr.contains("lacks a recent change"));
    server.state().lacks_from = None;
    assert_eq!((found(&reader, "euros").len(), found(&reader, "pounds").len()), (0, 1));
}

#[test]
fn documents_that_were_published_without_blocks_open_whole() {
    let server = StandIn::new();
    let (writer, reader) = (Backend::on(&server).machine(), Backend::on(&server).machine());
    writer.write(
        "docs/desks.md",
        "# Desks\n\nThe hot desks are booked at reception.\n\n| Desk | Owner |\n|---|---|\n| 14 | Priya |\n",
    );
    writer.ok(&["ingest", "docs"]);
    let mut stripped = 0;
    for point in server.state().collections.values_mut().flat_map(|it| it.points.values_mut()) {
        let Some(body) = point.payload.get_mut("body") else { continue };
        let mut note: serde_json::Value = serde_json::from_str(body.as_str().unwrap()).unwrap();
        let Some(content) = note.get_mut("content").and_then(|it| it.as_object_mut()) else { continue };
        content.retain(|field, _| field != "blocks" && field != "sections");
        for passage in note["passages"].as_array_mut().unwrap() {
            passage[0].as_object_mut().unwrap().retain(|field, _| field != "blocks" && field != "start");
        }
        (*body, stripped) = (note.to_string().into(), stripped + 1);
    }
    assert_eq!(stripped, 1);
    for (question, words) in [("Where are hot desks booked?", "reception"), ("What tables are there?", "Desk, Owner")] {
        let answer = reader.json(&["ask", question])["answer"].clone();
        assert!(
            answer.as_str().unwrap().contains(words) && answer == writer.json(&["ask", question])["answer"],
            "{answer}"
        );
    }
}

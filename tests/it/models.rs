//! Getting models, choosing one, and switching.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use axum::body::Body;
use axum::response::Response;
use futures_util::{StreamExt, stream};

use crate::support::stand_in::{Seen, StandIn, respond};
use crate::support::{Kb, Running, model_cache, published, wait_until};

const ENGLISH: &str = "sentence-transformers/all-MiniLM-L6-v2";
const MULTILINGUAL: &str = "ibm-granite/granite-embedding-97m-multilingual-r2";
const PETS: &str = "# Pets\n\nDogs are welcome in the office on Fridays.\n";
const PARKING: &str = "# 停车\n\n地下车库的月租费用是三百元，需要向行政部申请。\n";

/// A machine with an empty model cache, whose only hub is `url`.
fn mirrored_by(url: &str) -> Kb {
    let kb = Kb::new();
    let cache = kb.home().join("models");
    kb.write("docs/pets.md", PETS);
    kb.with("HF_HOME", cache.to_str().unwrap()).with("HF_ENDPOINT", url).with("HF_HUB_OFFLINE", "0")
}

/// A hub that, while `is_cutting`, sends a tenth of what is left of the weights and hangs up.
fn mirror(is_cutting: Arc<AtomicBool>) -> StandIn {
    mirror_refusing(is_cutting, |_| None)
}

fn mirror_refusing(
    is_cutting: Arc<AtomicBool>,
    refusal: impl Fn(&Seen) -> Option<u16> + Clone + Send + Sync + 'static,
) -> StandIn {
    let folder = published::folder();
    StandIn::new(move |request: &Seen, _| {
        if let Some(status) = refusal(request) {
            return respond(status, ("retry-after", "0"), "");
        }
        let file = request.uri.path().strip_prefix(&format!("/{ENGLISH}/resolve/main/"));
        let Some(mut bytes) = file.and_then(|file| std::fs::read(folder.join(file)).ok()) else {
            return respond(404, ("content-type", "text/plain"), "");
        };
        let range = request.headers.get("range").map(|range| range.to_str().unwrap());
        let start = range.map_or(0, |range| range["bytes=".len()..range.len() - 1].parse().unwrap());
        let mut rest = bytes.split_off(start);
        let response =
            Response::builder().status(if start > 0 { 206 } else { 200 }).header("content-length", rest.len());
        if file == Some("model.safetensors") && is_cutting.load(Ordering::SeqCst) {
            rest.truncate(rest.len() / 10);
            let hang_up = stream::once(async {
                tokio::time::sleep(std::time::Duration::from_millis(300)).await;
                Err(std::io::Error::other("cut"))
            });
            return response.body(Body::from_stream(stream::iter([Ok(rest)]).chain(hang_up))).ok();
        }
        response.body(rest.into()).ok()
    })
}

#[test]
fn a_cut_download_is_not_taken_for_a_model_and_resumes_where_it_stopped() {
    let is_cutting = Arc::new(AtomicBool::new(true));
    let hub = mirror(is_cutting.clone());
    let kb = mirrored_by(&hub.url);

    let report = kb.json(&["ingest", "docs"]);
    assert_eq!((&report["added"], &report["embedded"]), (&1.into(), &0.into()));
    assert!(report["warnings"][0]["reason"].as_str().unwrap().contains("keyword only"), "{report}");

    is_cutting.store(false, Ordering::SeqCst);
    hub.seen().clear();
    assert_eq!(kb.json(&["ingest"])["embedded"], 1);
    let asked: Vec<_> =
        hub.seen().iter().filter(|it| it.uri.path().ends_with("main/model.safetensors")).cloned().collect();
    assert!(asked.len() == 1 && asked[0].headers.contains_key("range"));
    assert_eq!(kb.json(&["search", "puppy", "--mode", "dense"])["passages"][0]["path"], "docs/pets.md");
}

#[test]
fn a_reply_in_either_language_says_when_no_model_was_to_be_had() {
    let kb = Kb::without_models();
    kb.write("docs/keys.md", "The porter has the keys.\n\n锅炉房的钥匙由门卫保管。\n");
    kb.ok(&["ingest", "docs"]);
    for (question, caveat) in [("Who has the keys?", "only keywords"), ("锅炉房的钥匙由谁保管？", "只按关键词")]
    {
        let reply = kb.ok(&["ask", question]);
        assert!(reply.contains(caveat), "{reply}");
    }
}

#[test]
fn a_page_sent_in_place_of_a_model_is_not_kept() {
    let portal =
        StandIn::new(|_, _| respond(200, ("content-type", "text/html"), "<h1>Sign in to the guest network</h1>"));
    let kb = mirrored_by(&portal.url);
    assert_eq!(kb.json(&["ingest", "docs"])["embedded"], 0);
    let hub = mirror(Arc::default());
    assert_eq!(kb.with("HF_ENDPOINT", &hub.url).json(&["ingest"])["embedded"], 1);
}

#[test]
fn a_download_sends_the_token_outlasts_a_busy_hub_says_its_size_and_keeps_only_what_is_used() {
    let asked = Arc::new(AtomicUsize::new(0));
    let hub = mirror_refusing(Arc::default(), move |request| match request.headers.get("authorization") {
        Some(token) if token == "Bearer hf_secret" => [429, 503].get(asked.fetch_add(1, Ordering::SeqCst)).copied(),
        _ => Some(401),
    });
    let kb = mirrored_by(&hub.url).with("HF_TOKEN", "");
    assert!(kb.ok(&["ingest", "docs"]).contains("needs HF_TOKEN"));

    let kb = kb.with("HF_TOKEN", "hf_secret");
    let output = kb.run(&["ingest", "--json"]);
    assert_eq!(output.json()["embedded"], 1);
    assert_eq!(output.stderr.trim(), format!("Downloading {ENGLISH} (91 MB, Apache-2.0)"));
    let kept = ignore::Walk::new(kb.home().join("models")).map(|entry| entry.unwrap().metadata().unwrap().len());
    assert!(kept.sum::<u64>() < 30_000_000);
    assert!(hub.seen().iter().all(|request| request.uri.path().contains(ENGLISH)), "ingest needs no other model");
}

#[test]
fn a_hub_that_limits_its_callers_is_waited_for_as_long_as_it_says() {
    let hub = StandIn::new(|_, _| respond(429, ("ratelimit", "\"resolvers\";r=0;t=240"), ""));
    let kb = mirrored_by(&hub.url);
    let log = kb.home().join("log");
    let _ingest = Running(kb.command(&["ingest", "docs"]).stderr(File::create(&log).unwrap()).spawn().unwrap());
    wait_until("kb waits", || std::fs::read_to_string(&log).unwrap().contains("waiting 240 s"));
    assert_eq!(hub.seen().len(), 1);
}

/// Changes one bit, and neither the size nor the time of the last write.
fn tamper(path: &Path) {
    let (mut bytes, written) = (std::fs::read(path).unwrap(), path.metadata().unwrap().modified().unwrap());
    *bytes.last_mut().unwrap() ^= 1;
    std::fs::write(path, bytes).unwrap();
    File::open(path).unwrap().set_modified(written).unwrap();
}

#[test]
fn the_pinned_revision_is_fetched_and_other_bytes_are_refused_wherever_they_come_from() {
    let (folder, has_revision) = (published::folder(), Arc::new(AtomicBool::new(false)));
    let is_whole = has_revision.clone();
    let hub = StandIn::new(move |request, _| {
        let (revision, file) = request.uri.path().split_once("/resolve/")?.1.split_once('/')?;
        let mut bytes = std::fs::read(folder.join(file)).unwrap();
        match revision {
            "main" if file == "model.safetensors" => *bytes.last_mut()? ^= 1,
            "main" => {}
            _ if !is_whole.load(Ordering::SeqCst) => return respond(404, ("content-type", "text/plain"), ""),
            _ => {}
        }
        Response::builder().body(bytes.into()).ok()
    });
    let kb = mirrored_by(&hub.url);
    let shared = format!("../models/hub/models--{}", ENGLISH.replace('/', "--"));
    kb.write(&format!("{shared}/refs/main"), "1");
    let copy = |file| {
        kb.write(&format!("{shared}/snapshots/1/{file}"), std::fs::read(published::folder().join(file)).unwrap())
    };
    tamper(&["config.json", "tokenizer.json", "model.safetensors"].map(copy)[2]);

    let report = kb.json(&["ingest", "docs"]);
    assert!(report["embedded"] == 0 && report["warnings"].to_string().contains("pinned SHA-256"), "{report}");
    has_revision.store(true, Ordering::SeqCst);
    assert_eq!(kb.json(&["ingest"])["embedded"], 1);
}

#[test]
fn a_models_folder_is_checked_once_and_again_when_it_changes() {
    let kb = Kb::without_models();
    let (compiled, carried) = (format!("kb/{}", ENGLISH.replace('/', "--")), kb.path("carried"));
    crate::sync::with_docs(Kb::new());
    for entry in model_cache().join(&compiled).read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let copy = kb.write(&format!("carried/{compiled}/{name}"), std::fs::read(entry.path()).unwrap());
        File::open(copy).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let kb = kb.with("KB_EMBEDDING__MODELS_DIR", carried.to_str().unwrap());
    kb.write("docs/pets.md", PETS);
    assert_eq!(kb.json(&["ingest", "docs"])["embedded"], 1);
    assert_eq!(kb.home().join("cache/kb/checked-models").read_dir().unwrap().count(), 3);

    tamper(&carried.join(compiled).join("weights.data"));
    let refused = kb.run(&["search", "puppy", "--mode", "dense"]);
    assert!(refused.code == 1 && refused.stderr.contains("pinned SHA-256"), "{}", refused.stderr);
}

#[test]
fn another_model_under_the_name_of_an_ocr_model_is_not_used() {
    let kb = Kb::without_models();
    for file in ["det_onnx/inference.onnx", "rec_onnx/inference.onnx", "rec_onnx/inference.yml"] {
        kb.write(&format!("../no-models/kb/PaddlePaddle--PP-OCRv6_small_{file}"), "A stand-in.");
    }
    image::GrayImage::new(800, 600).save(kb.write("docs/scan.png", "")).unwrap();
    let output = kb.run(&["ingest", "docs"]);
    assert!(output.stderr.contains("inference.onnx does not match the model's pinned SHA-256"), "{}", output.stderr);
    assert!(output.stdout.contains("cannot get the model PaddlePaddle"), "{}", output.stdout);
}

#[test]
fn a_compiled_model_that_is_cut_short_is_made_again() {
    let hub = mirror(Arc::default());
    let kb = mirrored_by(&hub.url);
    kb.ok(&["ingest", "docs"]);
    std::fs::write(kb.home().join("models/kb").join(ENGLISH.replace('/', "--")).join("weights.data"), "cut").unwrap();
    assert_eq!(kb.json(&["search", "puppy", "--mode", "dense"])["passages"][0]["path"], "docs/pets.md");
}

/// A machine whose model is a folder with the English one's weights, and these files beside them.
fn with_model_folder(files: &[(&str, &str)]) -> Kb {
    let kb = Kb::new().with("KB_EMBEDDING__MODEL", "model");
    let cache = kb.home().join("models");
    kb.write("docs/pets.md", PETS);
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        kb.write(&format!("model/{file}"), std::fs::read(published::folder().join(file)).unwrap());
    }
    files.iter().for_each(|(file, text)| drop(kb.write(&format!("model/{file}"), text)));
    kb.with("HF_HOME", cache.to_str().unwrap())
}

fn stored_vector(kb: &Kb) -> Vec<u8> {
    kb.ok(&["ingest", "docs"]);
    let database = rusqlite::Connection::open(kb.data_dir().join("kb.sqlite")).unwrap();
    database.query_row("SELECT vector FROM vectors", [], |row| row.get(0)).unwrap()
}

const POOLED_ELSEWHERE: (&str, &str) = (
    "modules.json",
    r#"[{"path": "pool", "type": "sentence_transformers.sentence_transformer.modules.pooling.Pooling"}]"#,
);

#[test]
fn pooling_is_honoured_however_it_was_saved_and_a_change_to_it_is_noticed() {
    let by_flag = with_model_folder(&[("1_Pooling/config.json", r#"{"pooling_mode_cls_token": true}"#)]);
    let by_name =
        with_model_folder(&[POOLED_ELSEWHERE, ("pool/config.json", "\u{FEFF}{\"pooling_mode\": \"cls\"}\r\n")]);
    let unstated = with_model_folder(&[]);
    assert!(unstated.run(&["ingest", "docs"]).stderr.contains("the mean of its tokens"));
    assert_eq!(stored_vector(&by_flag), stored_vector(&by_name));
    assert_ne!(stored_vector(&by_flag), stored_vector(&unstated));

    by_name.write("model/pool/config.json", r#"{"pooling_mode": "mean"}"#);
    let changed = by_name.run(&["search", "puppy", "--mode", "dense"]);
    assert!(changed.code == 1 && changed.stderr.contains("kb reindex"), "{}", changed.stderr);
    assert_eq!(by_name.json(&["reindex"])["embedded"], 1);
}

#[test]
fn pooling_or_a_module_that_kb_lacks_is_refused_by_name() {
    for (file, named) in [
        (("modules.json", r#"[{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}]"#), "Dense"),
        (("1_Pooling/config.json", r#"{"pooling_mode": "lasttoken"}"#), "lasttoken"),
        (
            ("1_Pooling/config.json", r#"{"pooling_mode_mean_tokens": true, "pooling_mode_max_tokens": true}"#),
            "max_tokens",
        ),
        (POOLED_ELSEWHERE, "pool/config.json"),
    ] {
        let output = with_model_folder(&[file]).run(&["ingest", "docs"]);
        assert!(output.code == 2 && output.stderr.contains(named), "{}", output.stderr);
    }
}

#[test]
#[ignore = "needs ONNX Runtime; .ci/onnx-runtime installs it and runs this"]
fn onnx_runtime_runs_each_architecture_and_reads_the_other_engines_index() {
    let library = std::env::var("TEST_ONNX_RUNTIME").expect("TEST_ONNX_RUNTIME names the library");
    for model in ["english", "multilingual"] {
        let kb = Kb::new().with("KB_EMBEDDING__MODEL", model);
        kb.write("docs/pets.md", PETS);
        kb.write("docs/tax.md", "# Tax\n\nThe quarterly return is due in April.\n");
        kb.ok(&["ingest", "docs"]);
        let question = ["ask", "When may I bring my dog to the office?"];
        let built_in = kb.json(&question);

        let kb = kb.with("ORT_DYLIB_PATH", &library);
        assert!(kb.ok(&["doctor"]).contains("loads on ONNX Runtime"));
        assert_eq!(kb.json(&["search", "puppy", "--mode", "dense"])["passages"][0]["path"], "docs/pets.md");
        let output = kb.run(&[&question[..], &["--json"]].concat());
        assert_eq!((&output.json()["answer"], output.stderr.as_str()), (&built_in["answer"], ""));
        let confidence = |reply: &serde_json::Value| reply["confidence"].as_f64().unwrap();
        assert!((confidence(&output.json()) - confidence(&built_in)).abs() < 0.05);
    }
}

#[test]
fn downloads_go_through_the_proxy() {
    let proxy = mirror(Arc::default());
    let kb = mirrored_by("http://hub.invalid").with("http_proxy", &proxy.url).with("HTTP_PROXY", &proxy.url);
    assert_eq!(kb.json(&["ingest", "docs"])["embedded"], 1);
    assert!(proxy.seen().iter().all(|request| request.uri.host() == Some("hub.invalid")));
}

#[test]
fn a_prepared_folder_serves_a_machine_with_no_network() {
    let online = Kb::new().with("KB_EMBEDDING__MODEL", "english");
    online.ok(&["models", "fetch", "--to", "carried"]);
    let offline = Kb::without_models().with("KB_EMBEDDING__MODELS_DIR", online.path("carried").to_str().unwrap());
    offline.write("docs/pets.md", PETS);
    let output = offline.run(&["ask", "--docs", "docs", "When may I bring my dog to the office?"]);
    assert!(output.stdout.starts_with("Dogs are welcome in the office on **Fridays**. [1]"), "{}", output.stdout);
    assert_eq!(output.stderr, "");
}

#[test]
fn with_no_model_kb_says_so_and_answers_by_keyword() {
    let kb = Kb::without_models();
    kb.write("docs/pets.md", PETS);
    assert!(kb.ok(&["ingest", "docs"]).contains("kb models fetch --to"));
    let answer = kb.ok(&["ask", "When are dogs welcome in the office?"]);
    assert!(answer.contains("Fridays. [1]") && answer.contains("only keywords"), "{answer}");
    let dense = kb.run(&["search", "dogs", "--mode", "dense"]);
    assert!(dense.code == 1 && dense.stderr.contains("no vectors"), "{}", dense.stderr);
}

#[test]
fn auto_follows_the_language_and_only_reindex_switches() {
    let kb = Kb::new();
    kb.write("docs/pets.md", PETS);
    kb.ok(&["ingest", "docs"]);
    assert_eq!(kb.json(&["status"])["model"], ENGLISH);

    kb.write("docs/parking.md", PARKING);
    assert!(kb.ok(&["ingest"]).contains("kb reindex"));
    assert_eq!(kb.json(&["search", "车库月租"])["passages"][0]["path"], "docs/parking.md");
    kb.ok(&["ingest", "docs", "--collection", "mixed"]);
    assert_eq!(kb.json(&["status", "--collection", "mixed"])["model"], MULTILINGUAL);

    let kb = kb.with("KB_EMBEDDING__MODEL", "multilingual");
    let mismatch = kb.run(&["ingest"]);
    assert!(mismatch.code == 1 && mismatch.stderr.contains("kb reindex"), "{}", mismatch.stderr);

    std::fs::remove_dir_all(kb.path("docs")).unwrap();
    // The other collection has the same passages under this model, so their vectors are known.
    let report = kb.json(&["reindex"]);
    assert_eq!((&report["model"], &report["embedded"]), (&MULTILINGUAL.into(), &0.into()));
    assert_eq!(kb.json(&["search", "How much is the garage?"])["passages"][0]["path"], "docs/parking.md");
}

#[test]
fn a_plain_reindex_keeps_the_model_that_was_chosen() {
    let kb = Kb::new();
    kb.write("docs/pets.md", PETS);
    kb.ok(&["ingest", "docs"]);
    kb.ok(&["reindex", "--model", "multilingual"]);
    assert_eq!(kb.json(&["reindex"])["model"], MULTILINGUAL);
    assert_eq!(kb.json(&["reindex", "--model", "auto"])["model"], ENGLISH);
}

#[test]
fn another_checkpoint_works_by_its_hub_name_or_its_folder() {
    for model in ["intfloat/e5-small-v2", published::folder().to_str().unwrap()] {
        let kb = Kb::new().with("KB_EMBEDDING__MODEL", model);
        kb.write("docs/pets.md", PETS);
        kb.write("docs/tax.md", "# Tax\n\nThe quarterly return is due in April.\n");
        assert_eq!(kb.json(&["ingest", "docs"])["embedded"], 2);
        assert_eq!(kb.json(&["search", "puppy", "--mode", "dense"])["passages"][0]["path"], "docs/pets.md");
    }
}

#[test]
fn a_model_of_another_family_and_a_missing_runtime_are_refused_by_name() {
    let kb = Kb::new();
    kb.write("docs/pets.md", PETS);
    kb.write("mpnet/config.json", r#"{"model_type": "mpnet"}"#);
    for (variable, value, words) in
        [("KB_EMBEDDING__MODEL", "mpnet", "mpnet"), ("ORT_DYLIB_PATH", "/nowhere/ort.so", "ONNX Runtime")]
    {
        let output = crate::support::Output::of(kb.command(&["ingest", "docs"]).env(variable, value));
        assert!(output.code == 2 && output.stderr.contains(words), "{}", output.stderr);
    }
}

#[test]
fn a_reranker_is_refused_as_an_embedding_model() {
    let refused = crate::sync::with_docs(Kb::without_models()).run(&[
        "reindex",
        "--model",
        "cross-encoder/ms-marco-MiniLM-L6-v2",
    ]);
    assert!(refused.code == 2 && refused.stderr.contains("is no embedding model"), "{}", refused.stderr);
}

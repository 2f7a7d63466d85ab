//! Each architecture against its publisher's own code. `bench/references.py` writes what that gives.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::*;

#[derive(Deserialize)]
struct References {
    vectors: BTreeMap<String, Vec<(String, Vec<f32>)>>,
    logits: BTreeMap<String, Vec<(String, String, f32)>>,
    probabilities: Vec<(String, String, Vec<f32>)>,
}

fn setting() -> (Context, Models, References) {
    let references = serde_json::from_str(include_str!("references.json")).unwrap();
    (
        Context::local("test"),
        Models::new(&config::Embedding::default(), DownloadObserver::default()).unwrap(),
        references,
    )
}

#[track_caller]
fn assert_close(embedder: &Embedder, references: &[(String, Vec<f32>)], least_cosine: f32) {
    for (text, exact) in references {
        let cosine = cosine(exact, &embedder.embed_passage(text).unwrap()) / cosine(exact, exact).sqrt();
        assert!(cosine >= least_cosine, "{}: {cosine} for {text}", embedder.name());
    }
}

#[test]
fn bert_and_modernbert_give_the_publishers_vectors() {
    let (context, models, references) = setting();
    assert_eq!(references.vectors.len(), 4);
    for (name, vectors) in &references.vectors {
        assert_close(&models.embedder(&context, &ModelName::recorded(name)).unwrap(), vectors, 0.995);
    }
}

#[test]
fn a_repository_with_only_an_onnx_file_is_run_as_it_is() {
    let (context, models, references) = setting();
    let embedder = models.embedder(&context, &ModelName::recorded("Xenova/all-MiniLM-L6-v2")).unwrap();
    // This repository does not say that the model was published for 256 tokens, so it reads further.
    let mut vectors = references.vectors[catalog::ENGLISH.name].clone();
    vectors.retain(|(text, _)| embedder.count_tokens(text).unwrap() < 250);
    assert!(vectors.len() > 1);
    assert_close(&embedder, &vectors, 0.9999);
}

#[test]
fn bert_and_xlm_roberta_give_the_publishers_scores() {
    let (context, models, references) = setting();
    for multilingual in [false, true] {
        let reranker = models.reranker(&context, multilingual).unwrap();
        for (question, text, exact) in &references.logits[ModelName::reranker(multilingual).as_str()] {
            let logit = reranker.score(question, text).unwrap();
            assert!((logit - exact).abs() < 0.4, "{logit} and not {exact} for {text}");
        }
    }
}

#[test]
fn t5_gives_the_publishers_probabilities() {
    let (context, models, references) = setting();
    let judge = models.judge(&context, crate::config::JudgeModel::Base).unwrap();
    for (prompt, reply, exact) in &references.probabilities {
        let found = judge.probabilities(prompt, reply).unwrap();
        assert_eq!(found.len(), exact.len());
        assert!(
            found.iter().zip(exact).all(|(found, exact)| (found - exact).abs() < 0.06),
            "{found:?} and not {exact:?}"
        );
    }
}

#[test]
fn every_built_in_model_is_pinned_and_compiles_to_the_pinned_bytes() {
    let (context, models, _) = setting();
    for entry in catalog::ALL {
        let name = ModelName::recorded(entry.name);
        assert!(pins::of(&name).is_some(), "{name}");
        assert!(models.0.cache.prepare(&context, &name, entry.role).unwrap().is_as_pinned(&name), "{name}");
    }
}

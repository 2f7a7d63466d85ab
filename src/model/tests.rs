use fastembed::{InitOptionsUserDefined, Pooling, TextEmbedding, UserDefinedEmbeddingModel};

use super::download::Hub;
use super::*;

#[test]
fn int8_vectors_are_within_cosine_098_of_the_published_fp32_graph() {
    let (context, observer) = (Context::local("test"), DownloadObserver::default());
    let models = Models::new(&config::Embedding::default(), observer.clone());
    let embedder = models.embedder(&context, &ModelName::english()).unwrap();

    let (twin, folder) = (ModelName::recorded("Xenova/all-MiniLM-L6-v2"), models.describe().folder.join("reference"));
    if !folder.join("onnx/model.onnx").exists() {
        Hub::new(&twin, &observer).unwrap().fetch(&context, "onnx/model.onnx", &folder).unwrap();
    }
    let prepared = models.load(&context, &ModelName::english(), Role::Embedding).unwrap();
    let tokenizer = prepared.tokenizer_files(prepared.tokenizer().unwrap());
    let graph = std::fs::read(folder.join("onnx/model.onnx")).unwrap();
    let mut reference = TextEmbedding::try_new_from_user_defined(
        UserDefinedEmbeddingModel::new(graph, tokenizer).with_pooling(Pooling::Mean),
        InitOptionsUserDefined::new().with_environment(engine::environment().unwrap()).with_intra_threads(1),
    )
    .unwrap();

    let documents = [include_str!("../../corpus/policies/leave.md"), include_str!("../../corpus/runbooks/deploy.md")];
    let texts: Vec<_> = documents.iter().flat_map(|it| it.split("\n## ")).chain(["Who is on call?", "VPN"]).collect();
    assert!(texts.len() > 10);
    for text in texts {
        let (exact, quick) = (reference.embed([text], None).unwrap().remove(0), embedder.embed_passage(text).unwrap());
        let cosine: f32 = exact.iter().zip(quick).map(|(a, b)| a * b).sum();
        assert!(cosine >= 0.98, "{cosine} for {text}");
    }
}

#[test]
fn each_embedding_model_shares_its_tokenizer_with_its_reranker() {
    let (context, models) = (Context::local("test"), Models::new(&config::Embedding::default(), Default::default()));
    let vocabulary = |name, role| models.load(&context, &name, role).unwrap().usage.vocabulary;
    let english = vocabulary(ModelName::english(), Role::Embedding);
    let multilingual = vocabulary(ModelName::multilingual(), Role::Embedding);
    assert_eq!(english, vocabulary(ModelName::reranker(false), Role::Reranking));
    assert_eq!(multilingual, vocabulary(ModelName::reranker(true), Role::Reranking));
    assert_ne!(english, multilingual);
}

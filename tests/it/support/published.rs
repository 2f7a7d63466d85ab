//! The English model as it is published, which kb does not keep.

use std::path::PathBuf;
use std::sync::LazyLock;

use super::{KEPT_BETWEEN_RUNS, http_client};

const FILES: [&str; 5] =
    ["config.json", "modules.json", "1_Pooling/config.json", "tokenizer.json", "model.safetensors"];

/// Downloads it once for this checkout.
pub fn folder() -> PathBuf {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = PathBuf::from(KEPT_BETWEEN_RUNS).join("all-MiniLM-L6-v2");
        let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
        // That installs the provider of TLS. This client, unlike that one, goes through a proxy.
        drop(http_client());
        let client = reqwest::blocking::Client::builder().timeout(None).build().unwrap();
        for (file, path) in FILES.map(|file| (file, folder.join(file))).into_iter().filter(|(_, path)| !path.exists()) {
            let url = format!("{hub}/sentence-transformers/all-MiniLM-L6-v2/resolve/main/{file}");
            let bytes = client.get(url).send().unwrap().error_for_status().unwrap().bytes().unwrap();
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(folder.join("unfinished"), bytes).unwrap();
            std::fs::rename(folder.join("unfinished"), path).unwrap();
        }
        folder
    });
    FOLDER.clone()
}

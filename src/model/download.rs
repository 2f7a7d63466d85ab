//! Fetches a model's files from the hub. A file gets its name only once it is whole.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use reqwest::StatusCode;
use reqwest::header::{ETAG, IF_RANGE, RANGE};
use url::Url;

use super::ModelName;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::net;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const STALL_TIMEOUT: Duration = Duration::from_secs(60);
const ATTEMPTS: usize = 4;

/// How far one file has come.
pub struct Download<'a> {
    pub model: &'a ModelName,
    pub received: u64,
    pub total: u64,
}

/// Told of each piece that arrives. The default tells nobody.
#[derive(Clone)]
pub struct DownloadObserver(pub Arc<dyn Fn(Download) + Send + Sync>);

impl Default for DownloadObserver {
    fn default() -> Self {
        Self(Arc::new(|_| ()))
    }
}

pub struct Hub<'a> {
    endpoint: Url,
    client: reqwest::Client,
    model: &'a ModelName,
    observer: &'a DownloadObserver,
}

impl<'a> Hub<'a> {
    pub fn new(model: &'a ModelName, observer: &'a DownloadObserver) -> Result<Self> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        if variable("HF_HUB_OFFLINE")
            .is_some_and(|value| !matches!(value.to_lowercase().as_str(), "0" | "false" | "no" | "off"))
        {
            return Err(Error::unavailable("HF_HUB_OFFLINE is set"));
        }
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.to_owned());
        let endpoint = Url::parse(&format!("{}/", endpoint.trim_end_matches('/')))
            .map_err(|_| Error::invalid(format!("HF_ENDPOINT is not a URL; give one such as {DEFAULT_ENDPOINT}")))?;
        let client = net::builder(&endpoint)
            .read_timeout(STALL_TIMEOUT)
            .build()
            .map_err(|error| Error::unavailable(net::cause(&error)))?;
        Ok(Self { endpoint, client, model, observer })
    }

    /// Brings `file` into `folder` unless it is there. `NotFound` means that the hub has no such file.
    pub fn fetch(&self, context: &Context, file: &str, folder: &Path) -> Result<()> {
        let target = folder.join(file);
        let partial = target.with_added_extension("part");
        let received = || fs::metadata(&partial).map_or(0, |file| file.len());
        let mut attempts = 0;
        while !target.exists() {
            let before = received();
            attempts += 1;
            match context.block_on(self.resume(file, &target, &partial, before))? {
                // A broken transfer is worth another try; a hub that cannot be reached is not.
                Err(error) if error.kind == ErrorKind::Unavailable && received() != before && attempts < ATTEMPTS => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }

    async fn resume(&self, file: &str, target: &Path, partial: &Path, have: u64) -> Result<()> {
        let host = self.endpoint.host_str().unwrap_or_default();
        let broken = |error: reqwest::Error| Error::unavailable(format!("{host}: {}", net::cause(&error)));
        let unwritable = |error| Error::unavailable(Error::io("write", partial, error));
        let url = self.endpoint.join(&format!("{}/resolve/main/{file}", self.model)).map_err(Error::invalid)?;
        let version_path = target.with_added_extension("etag");

        let mut request = self.client.get(url);
        // The hub sends the whole file again if it has changed since the first part came.
        if let Ok(version) = fs::read_to_string(&version_path)
            && have > 0
        {
            request = request.header(RANGE, format!("bytes={have}-"));
            if !version.is_empty() {
                request = request.header(IF_RANGE, version);
            }
        }
        let mut response = request.send().await.map_err(broken)?;
        let mut received = match response.status() {
            StatusCode::OK => 0,
            StatusCode::PARTIAL_CONTENT => have,
            status @ (StatusCode::NOT_FOUND | StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => {
                return Err(Error::not_found(format!("{host} answered {status} for {file}")));
            }
            status => {
                if status == StatusCode::RANGE_NOT_SATISFIABLE {
                    fs::remove_file(partial).map_err(unwritable)?;
                }
                return Err(Error::unavailable(format!("{host} answered {status} for {file}")));
            }
        };

        target.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable)?;
        let mut output = File::options().create(true).write(true).truncate(false).open(partial).map_err(unwritable)?;
        output.set_len(received).and_then(|()| output.seek(SeekFrom::End(0))).map_err(unwritable)?;
        fs::write(&version_path, response.headers().get(ETAG).map_or(&[][..], |version| version.as_bytes()))
            .map_err(unwritable)?;
        let total = received + response.content_length().unwrap_or(0);
        // The client fails a body that ends before its stated length.
        while let Some(piece) = response.chunk().await.map_err(broken)? {
            output.write_all(&piece).map_err(unwritable)?;
            received += piece.len() as u64;
            (self.observer.0)(Download { model: self.model, received, total });
        }
        output
            .sync_all()
            .and_then(|()| fs::rename(partial, target))
            .and_then(|()| fs::remove_file(version_path))
            .map_err(unwritable)
    }
}

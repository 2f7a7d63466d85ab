//! Fetches a model's files from the hub. A file gets its name only once it is whole, and as pinned.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use reqwest::StatusCode;
use reqwest::header::{AUTHORIZATION, ETAG, HeaderMap, HeaderValue, IF_RANGE, RANGE, RETRY_AFTER};
use url::Url;

use super::name::ModelName;
use super::pins;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::system::{digest, net};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const STALL_TIMEOUT: Duration = Duration::from_secs(60);
const ATTEMPTS: u32 = 4;
/// Doubled for each further attempt.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
/// The hub counts its callers' requests in windows this long. One that asks for more patience is left for another time.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const TOLD_PAUSE: Duration = Duration::from_secs(5);
const LATEST: &str = "main";
/// Smaller files arrive before a word about them could be read.
const TOLD_BYTES: u64 = 2_000_000;

pub enum Download<'a> {
    /// Told once for a model, before the first of its large files is read.
    Begins { model: &'a ModelName, megabytes: u64, licence: Option<&'a str> },
    /// How far one large file has come.
    Continues { received: u64, total: u64 },
}

static DOWNLOADING: Mutex<BTreeMap<String, [u64; 2]>> = Mutex::new(BTreeMap::new());

impl super::Models {
    /// Each model from its first large file until it is ready to run, with the megabytes that have come and their total.
    pub fn downloading(&self) -> BTreeMap<String, [u64; 2]> {
        DOWNLOADING.lock().clone()
    }
}

/// The default tells nobody.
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
    has_begun: Cell<bool>,
    /// The size of the files that are already complete.
    earlier_bytes: Cell<u64>,
    revision: Cell<&'static str>,
}

/// How one attempt at a file ended, short of a failure.
enum Attempt {
    Done,
    /// The hub is overloaded or limits its callers, and may say for how long.
    Busy(Error, Option<Duration>),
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
        let mut headers = HeaderMap::new();
        if let Some(token) = variable("HF_TOKEN") {
            let mut value = HeaderValue::from_str(&format!("Bearer {}", token.trim()))
                .map_err(|_| Error::invalid("HF_TOKEN holds characters that no token has; copy it again"))?;
            value.set_sensitive(true);
            // The client drops it at a redirect to another host, such as the hub's storage.
            headers.insert(AUTHORIZATION, value);
        }
        let client = net::builder(&endpoint)
            .default_headers(headers)
            .read_timeout(STALL_TIMEOUT)
            .build()
            .map_err(|error| Error::unavailable(net::cause(&error)))?;
        let revision = pins::of(model).map_or(LATEST, |pins| pins.revision).into();
        Ok(Self {
            endpoint,
            client,
            model,
            observer,
            has_begun: Cell::new(false),
            earlier_bytes: Cell::new(0),
            revision,
        })
    }

    /// Brings `file` into `folder` unless it is there. `NotFound` means that the hub has no such file.
    pub fn fetch(&self, context: &Context, file: &str, folder: &Path) -> Result<PathBuf> {
        let target = folder.join(file);
        let partial = target.with_added_extension("part");
        let received = || fs::metadata(&partial).map_or(0, |file| file.len());
        let mut attempts = 0;
        let mut is_here = pins::accepts(self.model, folder, file);
        while !is_here {
            let before = received();
            attempts += 1;
            match context.block_on(self.resume(file, &target, &partial, before))? {
                // A broken transfer is worth another try; a hub that cannot be reached is not.
                Err(error) if error.kind == ErrorKind::Unavailable && received() != before && attempts < ATTEMPTS => {}
                // A mirror of the hub may have only the latest revision, and the hash decides whether that will do.
                Err(error) if error.kind == ErrorKind::NotFound && self.revision.replace(LATEST) != LATEST => {
                    attempts -= 1
                }
                Err(error) => return Err(error),
                Ok(Attempt::Busy(error, asked)) => {
                    let pause = asked.unwrap_or(FIRST_PAUSE * 2_u32.pow(attempts - 1));
                    if attempts >= ATTEMPTS || pause > LONGEST_PAUSE {
                        return Err(error);
                    }
                    if pause >= TOLD_PAUSE {
                        tracing::warn!("{error}; waiting {} s, as it asks", pause.as_secs());
                    }
                    context.sleep(pause)?;
                }
                Ok(Attempt::Done) => is_here = true,
            }
        }
        Ok(target)
    }

    async fn resume(&self, file: &str, target: &Path, partial: &Path, have: u64) -> Result<Attempt> {
        let host = self.endpoint.host_str().unwrap_or_default();
        let broken = |error: reqwest::Error| Error::unavailable(format!("{host}: {}", net::cause(&error)));
        let unwritable = |error| Error::unavailable(Error::io("write", partial, error));
        let path = format!("{}/resolve/{}/{file}", self.model, self.revision.get());
        let url = self.endpoint.join(&path).map_err(Error::invalid)?;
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
        let status = response.status();
        let answered = format!("{host} answered {status} for {file}");
        let mut received = match status {
            StatusCode::OK => 0,
            StatusCode::PARTIAL_CONTENT => have,
            StatusCode::NOT_FOUND => return Err(Error::not_found(answered)),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                return Err(Error::not_found(format!("{answered}; a private or gated model needs HF_TOKEN")));
            }
            StatusCode::RANGE_NOT_SATISFIABLE => {
                fs::remove_file(partial).map_err(unwritable)?;
                return Err(Error::unavailable(answered));
            }
            _ if status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error() => {
                return Ok(Attempt::Busy(Error::unavailable(answered), pause_asked(&response)));
            }
            _ => return Err(Error::unavailable(answered)),
        };

        target.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable)?;
        let mut output = File::options().create(true).write(true).truncate(false).open(partial).map_err(unwritable)?;
        output.set_len(received).and_then(|()| output.seek(SeekFrom::End(0))).map_err(unwritable)?;
        fs::write(&version_path, response.headers().get(ETAG).map_or(&[][..], |version| version.as_bytes()))
            .map_err(unwritable)?;
        let total = received + response.content_length().unwrap_or(0);
        let tell = |event| (total >= TOLD_BYTES).then(|| (self.observer.0)(event));
        if total >= TOLD_BYTES && !self.has_begun.replace(true) {
            let entry = self.model.entry();
            let megabytes = entry.map_or(total / 1_000_000, |entry| entry.megabytes);
            DOWNLOADING.lock().insert(self.model.as_str().to_owned(), [0, megabytes]);
            tell(Download::Begins { model: self.model, megabytes, licence: entry.map(|entry| entry.licence) });
        }
        // The client fails a body that ends before its stated length.
        while let Some(piece) = response.chunk().await.map_err(broken)? {
            output.write_all(&piece).map_err(unwritable)?;
            received += piece.len() as u64;
            tell(Download::Continues { received, total });
            if let Some([come, all]) = DOWNLOADING.lock().get_mut(self.model.as_str()) {
                *come = (self.earlier_bytes.get() + received).div_ceil(1_000_000).min(*all);
            }
        }
        self.earlier_bytes.update(|bytes| bytes + received);
        if let Some(pinned) = pins::published(self.model, file)
            && digest::sha256_of_file(partial).map_err(unwritable)? != pinned
        {
            fs::remove_file(partial).map_err(unwritable)?;
            return Err(Error::unavailable(pins::mismatch(format!("{file} from {host}"))));
        }
        output
            .sync_all()
            .and_then(|()| fs::rename(partial, target))
            .and_then(|()| fs::remove_file(version_path))
            .map(|()| Attempt::Done)
            .map_err(unwritable)
    }
}

impl Drop for Hub<'_> {
    fn drop(&mut self) {
        if self.has_begun.get() {
            DOWNLOADING.lock().remove(self.model.as_str());
        }
    }
}

/// By `Retry-After`, or with a 429 by the hub's own `RateLimit: "resolvers";r=0;t=SECONDS`.
fn pause_asked(response: &reqwest::Response) -> Option<Duration> {
    let header = |name: &str| response.headers().get(name)?.to_str().ok();
    let limit = header("ratelimit").filter(|_| response.status() == StatusCode::TOO_MANY_REQUESTS);
    let reset = || limit?.split([';', ',']).find_map(|part| part.trim().strip_prefix("t=")?.parse().ok());
    header(RETRY_AFTER.as_str()).and_then(|seconds| seconds.parse().ok()).or_else(reset).map(Duration::from_secs)
}

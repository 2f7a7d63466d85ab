//! A loopback stand-in for an outside HTTP service.

use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderMap, Method, Uri};
use axum::response::Response;
use parking_lot::{Mutex, MutexGuard};
use tokio::runtime::Runtime;

#[derive(Clone)]
pub struct Seen {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: String,
}

pub struct StandIn {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    _runtime: Runtime,
}

impl StandIn {
    /// `respond` is given each request and the count of those before it. `None` never answers.
    pub fn new(respond: impl Fn(&Seen, usize) -> Option<Response> + Clone + Send + Sync + 'static) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let seen = Arc::new(Mutex::new(Vec::new()));
        let record = seen.clone();
        let router =
            Router::new().fallback(move |method: Method, uri: Uri, headers: HeaderMap, body: String| async move {
                let request = Seen { method, uri, headers, body };
                let response = respond(&request, record.lock().len());
                record.lock().push(request);
                match response {
                    Some(response) => response,
                    None => std::future::pending().await,
                }
            });
        runtime.spawn(axum::serve(listener, router).into_future());
        Self { url, seen, _runtime: runtime }
    }

    pub fn seen(&self) -> MutexGuard<'_, Vec<Seen>> {
        self.seen.lock()
    }
}

pub fn respond(status: u16, header: (&str, &str), body: impl Into<String>) -> Option<Response> {
    Response::builder().status(status).header(header.0, header.1).body(body.into().into()).ok()
}

pub fn json_reply(status: u16, body: serde_json::Value) -> Option<Response> {
    respond(status, ("content-type", "application/json"), body.to_string())
}

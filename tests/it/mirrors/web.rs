//! A small site that a test can edit and break.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::response::Response;
use parking_lot::Mutex;

use crate::support::stand_in::{Seen, StandIn, respond};

/// Gives nothing to let the page be served, and `Some(None)` never to answer.
type Fault = Box<dyn Fn(&Seen) -> Option<Option<Response>> + Send>;

#[derive(Default)]
struct State {
    pages: BTreeMap<String, Vec<u8>>,
    fault: Option<Fault>,
    bodies_sent: usize,
}

pub struct Web {
    pub server: StandIn,
    state: Arc<Mutex<State>>,
}

impl Web {
    /// `/guide/` and the pages that it links to, each with a menu and a footer that no markup gives away.
    pub fn of(topics: &[&str]) -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let served = state.clone();
        let web = Self { server: StandIn::new(move |request, _| served.lock().answer(request)), state };
        let links: String = topics.iter().map(|topic| format!("<a href='{topic}#top'>{topic}</a> ")).collect();
        web.put_page("", &format!("<h1>Guide</h1><nav>{links}</nav>"));
        for topic in topics {
            web.put_page(
                topic,
                &format!("<h1>On {topic}</h1><h2 id='rules'>Rules of {topic}</h2><p>Ask Ola about {topic}."),
            );
        }
        web
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.server.url)
    }

    pub fn put_page(&self, name: &str, body: &str) {
        self.put(&format!("/guide/{name}"), format!("<div>Pricing<br>Careers</div>{body}<div>Made by Wharfside</div>"));
    }

    pub fn put(&self, path: &str, body: impl Into<Vec<u8>>) {
        self.state.lock().pages.insert(path.to_owned(), body.into());
    }

    pub fn delete(&self, path: &str) {
        self.state.lock().pages.remove(path).unwrap();
    }

    pub fn fail(&self, fault: impl Fn(&Seen) -> Option<Option<Response>> + Send + 'static) {
        self.state.lock().fault = Some(Box::new(fault));
    }

    pub fn mend(&self) {
        self.fail(|_| None);
    }

    /// Since this was last asked.
    pub fn bodies_sent(&self) -> usize {
        std::mem::take(&mut self.state.lock().bodies_sent)
    }

    pub fn was_asked_for(&self, part: &str) -> bool {
        self.server.seen().iter().any(|it| it.uri.to_string().contains(part))
    }
}

impl State {
    fn answer(&mut self, request: &Seen) -> Option<Response> {
        if let Some(fault) = self.fault.as_ref().and_then(|fault| fault(request)) {
            return fault;
        }
        let Some(body) = self.pages.get(request.uri.path()) else { return respond(404, HTML, "") };
        let tag =
            format!("\"{}\"", body.iter().fold(0_u64, |sum, byte| sum.wrapping_mul(31).wrapping_add((*byte).into())));
        if request.headers.get("if-none-match").is_some_and(|held| *held == tag) {
            return respond(304, HTML, "");
        }
        self.bodies_sent += 1;
        let is_file = [".pdf", ".xml", ".txt"].iter().any(|it| request.uri.path().ends_with(it));
        let kind = if is_file { "application/octet-stream" } else { HTML.1 };
        Response::builder().header("etag", tag).header("content-type", kind).body(body.clone().into()).ok()
    }
}

pub const HTML: (&str, &str) = ("content-type", "text/html");

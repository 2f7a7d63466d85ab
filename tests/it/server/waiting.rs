//! Questions that wait for their turn.

use std::io::{BufRead, BufReader};
use std::thread::spawn;

use reqwest::Method;
use reqwest::blocking::Response;
use serde_json::{Value, json};

use super::limits::{ask_in_background, wait_for_questions};
use super::served::{Api, Served};
use super::weather;
use crate::support::Kb;

fn one_worker() -> Kb {
    Kb::without_models().with("KB_SERVER__WORKERS", "1")
}

struct Stream(std::io::Lines<BufReader<Response>>);

impl Stream {
    fn of(api: &Api, path: &str, body: Value) -> Self {
        Self(BufReader::new(api.request(Method::POST, path).json(&body).send().unwrap()).lines())
    }

    fn asking(api: &Api) -> Self {
        Self::of(api, "/v1/ask", json!({"question": weather::QUESTION, "stream": true}))
    }

    #[track_caller]
    fn reach(&mut self, wanted: &str) {
        assert!(self.0.any(|line| line.unwrap() == wanted), "{wanted} never came");
    }

    #[track_caller]
    fn reach_place(&mut self, place: usize) {
        self.reach("event: waiting");
        assert_eq!(self.0.next().unwrap().unwrap(), format!("data: {}", json!({"place": place})));
    }
}

#[test]
fn a_question_sees_its_place_and_moves_up_when_another_leaves() {
    let Served { api, weather, .. } = &Served::start(one_worker());
    let (_working, call) = (ask_in_background(api, false), weather.next_call());
    let [mut first, mut second, mut third] = [(); 3].map(|()| Stream::asking(api));
    let messages = json!([{"role": "user", "content": "What is 6 * 7?"}]);
    let mut fourth = Stream::of(api, "/v1/chat/completions", json!({"messages": messages, "stream": true}));
    [&mut first, &mut second, &mut third].into_iter().zip(1..).for_each(|(stream, place)| stream.reach_place(place));
    fourth.reach(": waiting, place 4");

    drop(second);
    third.reach_place(2);
    call.release();
    first.reach_place(0);
    third.reach_place(1);
    weather.next_call().release();
    first.reach("event: answer");
    third.reach_place(0);
    weather.next_call().release();
    fourth.reach("data: [DONE]");
}

#[test]
fn a_burst_is_answered_whole_and_holds_up_neither_searches_nor_tools() {
    let Served { api, weather, .. } = &Served::start(one_worker());
    let (_working, call) = (ask_in_background(api, false), weather.next_call());
    let ask = |number: usize| {
        let api = api.clone();
        spawn(move || api.ask(&format!("What is {number} * 1000?"), None))
    };
    let burst: Vec<_> = (1..=100).map(ask).collect();
    wait_for_questions(api, 101);
    assert!(api.search("anything").is_empty());
    api.call_tool("calculate", json!({"expression": "1 + 1"})).ok();
    call.release();
    assert!(burst.into_iter().all(|question| question.join().unwrap()["status"] == "answered"));
}

#[test]
fn a_wait_takes_nothing_from_the_deadline() {
    let Served { api, weather, .. } = &Served::start(one_worker().with("KB_SERVER__TIMEOUT_SECONDS", "3"));
    let (_first, _held) = (ask_in_background(api, false), weather.next_call());
    let _second = ask_in_background(api, false);
    wait_for_questions(api, 2);
    // Each of the two before it takes the whole deadline.
    assert_eq!(api.ask("What is 6 * 7?", None)["status"], "answered");
}

#[test]
fn a_question_is_refused_past_the_stated_wait() {
    let Served { api, weather, .. } = &Served::start(one_worker().with("KB_SERVER__MAX_WAIT_SECONDS", "1"));
    let (working, call) = (ask_in_background(api, false), weather.next_call());
    let [plain, streamed] = [false, true].map(|stream| ask_in_background(api, stream));
    plain.join().unwrap().assert_refused(429, "server.max_wait_seconds");
    let streamed = streamed.join().unwrap();
    let (name, data) = streamed.events().pop().unwrap();
    assert_eq!((name, &data["error"]["code"]), ("error", &json!("overloaded")));
    call.release();
    working.join().unwrap().ok();
}

#[cfg(unix)]
#[test]
fn a_server_that_stops_sends_away_those_that_wait() {
    use rustix::process::{Pid, Signal, kill_process};

    let Served { api, weather, process, .. } = &Served::start(one_worker());
    let (working, call) = (ask_in_background(api, false), weather.next_call());
    let waiting = ask_in_background(api, false);
    wait_for_questions(api, 2);
    kill_process(Pid::from_child(&process.0), Signal::TERM).unwrap();
    waiting.join().unwrap().assert_refused(503, "stopping");
    call.release();
    working.join().unwrap().ok();
}

//! The server's counters, read as JSON at `/stats` and as Prometheus text at `/metrics`.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use parking_lot::Mutex;
use serde::Serialize;
use utoipa::ToSchema;

use crate::agent::Status;

/// Upper bounds of the latency buckets, in milliseconds.
const BUCKETS_MS: [f64; 17] = [0.25, 0.5, 1., 2.5, 5., 10., 25., 50., 100., 250., 500., 1e3, 2.5e3, 5e3, 1e4, 3e4, 3e5];

pub struct Stats {
    started: Instant,
    open_connections: AtomicUsize,
    total_connections: AtomicU64,
    counters: Mutex<Counters>,
}

#[derive(Clone, Default)]
struct Counters {
    routes: BTreeMap<String, RouteCounters>,
    tool_calls: BTreeMap<String, u64>,
    answers: BTreeMap<String, u64>,
}

#[derive(Clone, Default)]
struct RouteCounters {
    statuses: BTreeMap<u16, u64>,
    latency: Histogram,
}

#[derive(Clone, Default)]
struct Histogram {
    /// For each bound, the requests that took no longer.
    within: [u64; BUCKETS_MS.len()],
    count: u64,
    total_ms: f64,
    slowest_ms: f64,
}

/// The server's counters. All but `conversations` and `queues` count from the server's start.
#[derive(Serialize, ToSchema)]
pub struct StatsReport {
    uptime_seconds: u64,
    connections: Connections,
    /// The number of stored conversations, of all users.
    conversations: usize,
    /// The number of requests that are running or waiting, by kind.
    queues: BTreeMap<String, usize>,
    /// The number of questions, by the status of their answer.
    answers: BTreeMap<String, u64>,
    /// The number of calls, by tool.
    tool_calls: BTreeMap<String, u64>,
    requests: u64,
    latency: Latency,
    routes: BTreeMap<String, RouteReport>,
    #[serde(skip)]
    histograms: BTreeMap<String, RouteCounters>,
}

#[derive(Serialize, ToSchema)]
struct Connections {
    open: usize,
    total: u64,
}

#[derive(Serialize, ToSchema)]
struct RouteReport {
    requests: u64,
    /// The number of requests, by HTTP status.
    statuses: BTreeMap<String, u64>,
    latency: Latency,
}

/// Time until a reply begins. A percentile is the upper bound of its bucket.
#[derive(Serialize, ToSchema)]
struct Latency {
    mean_ms: f64,
    p50_ms: f64,
    p99_ms: f64,
}

impl Stats {
    pub fn new() -> Self {
        Self {
            started: Instant::now(),
            open_connections: AtomicUsize::new(0),
            total_connections: AtomicU64::new(0),
            counters: Mutex::default(),
        }
    }

    pub fn connection_opened(&self) {
        self.open_connections.fetch_add(1, Relaxed);
        self.total_connections.fetch_add(1, Relaxed);
    }

    pub fn connection_closed(&self) {
        self.open_connections.fetch_sub(1, Relaxed);
    }

    /// `route` is a pattern such as `/v1/runs/{id}`, never a path that a client chose.
    pub fn count_request(&self, route: &str, status: StatusCode, took: Duration) {
        let mut counters = self.counters.lock();
        let route = counters.routes.entry(route.to_owned()).or_default();
        *route.statuses.entry(status.as_u16()).or_default() += 1;
        route.latency.add(took.as_secs_f64() * 1e3);
    }

    pub fn count_tool_call(&self, tool: &str) {
        *self.counters.lock().tool_calls.entry(tool.to_owned()).or_default() += 1;
    }

    pub fn count_answer(&self, status: Status) {
        *self.counters.lock().answers.entry(status.name().to_owned()).or_default() += 1;
    }

    pub fn report(&self, conversations: usize, queues: BTreeMap<String, usize>) -> StatsReport {
        let Counters { routes, tool_calls, answers } = self.counters.lock().clone();
        let overall = routes.values().fold(Histogram::default(), |sum, route| sum.merged(&route.latency));
        StatsReport {
            uptime_seconds: self.started.elapsed().as_secs(),
            connections: Connections {
                open: self.open_connections.load(Relaxed),
                total: self.total_connections.load(Relaxed),
            },
            conversations,
            queues,
            answers,
            tool_calls,
            requests: overall.count,
            latency: overall.summary(),
            routes: routes.iter().map(|(name, route)| (name.clone(), route.report())).collect(),
            histograms: routes,
        }
    }
}

impl RouteCounters {
    fn report(&self) -> RouteReport {
        let statuses = self.statuses.iter().map(|(status, count)| (status.to_string(), *count)).collect();
        RouteReport { requests: self.latency.count, statuses, latency: self.latency.summary() }
    }
}

impl Histogram {
    fn add(&mut self, ms: f64) {
        for (count, bound) in self.within.iter_mut().zip(BUCKETS_MS) {
            *count += u64::from(ms <= bound);
        }
        self.count += 1;
        self.total_ms += ms;
        self.slowest_ms = self.slowest_ms.max(ms);
    }

    fn merged(self, other: &Self) -> Self {
        Self {
            within: std::array::from_fn(|bucket| self.within[bucket] + other.within[bucket]),
            count: self.count + other.count,
            total_ms: self.total_ms + other.total_ms,
            slowest_ms: self.slowest_ms.max(other.slowest_ms),
        }
    }

    fn percentile_ms(&self, percent: u64) -> f64 {
        let bucket = self.within.iter().position(|within| within * 100 >= self.count * percent);
        bucket.map_or(self.slowest_ms, |bucket| BUCKETS_MS[bucket].min(self.slowest_ms))
    }

    fn summary(&self) -> Latency {
        let rounded = |ms: f64| (ms * 100.).round() / 100.;
        Latency {
            mean_ms: rounded(self.total_ms / self.count.max(1) as f64),
            p50_ms: rounded(self.percentile_ms(50)),
            p99_ms: rounded(self.percentile_ms(99)),
        }
    }
}

impl StatsReport {
    /// The text format, version 0.0.4. Labels are kb's own identifiers, which need no escaping.
    pub fn prometheus(&self) -> String {
        let mut text = String::new();
        let mut family = |name: &str, kind: &str, help: &str, samples: Vec<String>| {
            text += &format!("# HELP kb_{name} {help}\n# TYPE kb_{name} {kind}\n");
            text.extend(samples.iter().map(|sample| format!("kb_{name}{sample}\n")));
        };
        family("uptime_seconds", "gauge", "Time since the server started.", single(self.uptime_seconds));
        family("connections", "gauge", "Open connections.", single(self.connections.open));
        family("connections_accepted_total", "counter", "Connections accepted.", single(self.connections.total));
        family("conversations", "gauge", "Stored conversations.", single(self.conversations));
        family("queue_requests", "gauge", "Requests working or waiting.", labelled("queue", &self.queues));
        family("answers_total", "counter", "Questions answered.", labelled("status", &self.answers));
        family("tool_calls_total", "counter", "Calls to tools.", labelled("tool", &self.tool_calls));
        let (mut requests, mut durations) = (Vec::new(), Vec::new());
        for (route, RouteCounters { statuses, latency }) in &self.histograms {
            let route = format!("route=\"{route}\"");
            requests.extend(statuses.iter().map(|(status, count)| format!("{{{route},status=\"{status}\"}} {count}")));
            let buckets = BUCKETS_MS.iter().zip(latency.within);
            durations.extend(buckets.map(|(ms, count)| format!("_bucket{{{route},le=\"{}\"}} {count}", ms / 1e3)));
            durations.push(format!("_bucket{{{route},le=\"+Inf\"}} {}", latency.count));
            durations.push(format!("_sum{{{route}}} {}", latency.total_ms / 1e3));
            durations.push(format!("_count{{{route}}} {}", latency.count));
        }
        family("http_requests_total", "counter", "HTTP requests.", requests);
        family("http_request_duration_seconds", "histogram", "Time until a reply begins.", durations);
        text
    }
}

fn single(value: impl std::fmt::Display) -> Vec<String> {
    vec![format!(" {value}")]
}

fn labelled(label: &str, values: &BTreeMap<String, impl std::fmt::Display>) -> Vec<String> {
    values.iter().map(|(name, value)| format!("{{{label}=\"{name}\"}} {value}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_bucket_bounds_capped_by_the_slowest() {
        let mut histogram = Histogram::default();
        (0..98).for_each(|_| histogram.add(3.));
        (0..2).for_each(|_| histogram.add(700.));
        let Latency { mean_ms, p50_ms, p99_ms } = histogram.summary();
        assert_eq!((mean_ms, p50_ms, p99_ms), (16.94, 5., 700.));
        assert_eq!(Histogram::default().summary().p99_ms, 0.);
    }
}

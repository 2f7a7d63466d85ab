//! The index on a server. The contract runs on the embedded index, on a gRPC stand-in, and on the
//! real server that `KB_TEST_QDRANT_URL` names.

mod contract;
mod faults;
mod matching;
mod sharing;
pub mod stand_in;

use std::sync::atomic::{AtomicUsize, Ordering};

use self::stand_in::StandIn;
use crate::support::Kb;

/// Where one test's machines keep their index.
struct Backend {
    url: String,
    key: String,
    collection: String,
}

impl Backend {
    fn embedded() -> Self {
        Self { url: String::new(), key: String::new(), collection: "default".to_owned() }
    }

    fn on(stand_in: &StandIn) -> Self {
        Self { url: stand_in.url.clone(), key: stand_in::KEY.to_owned(), ..Self::embedded() }
    }

    /// Each test has a collection of its own there, and leaves it behind.
    fn real() -> Self {
        let url = std::env::var("KB_TEST_QDRANT_URL").expect("KB_TEST_QDRANT_URL names a server");
        let key = std::env::var("KB_TEST_QDRANT_API_KEY").unwrap_or_default();
        Self { url, key, collection: format!("test-{}", uuid::Uuid::new_v4().simple()) }
    }

    /// Each machine prefers another node of a cluster, and so may find it behind the last one's.
    fn attach(&self, kb: Kb) -> Kb {
        static MACHINES: AtomicUsize = AtomicUsize::new(0);
        let mut nodes: Vec<_> = self.url.split(',').collect();
        let first = MACHINES.fetch_add(1, Ordering::Relaxed) % nodes.len();
        nodes.rotate_left(first);
        kb.with("KB_QDRANT__URL", &nodes.join(","))
            .with("KB_QDRANT__API_KEY", &self.key)
            .with("KB_QDRANT__REPLICAS", &self.url.split(',').take(2).count().to_string())
            .with("KB_COLLECTION", &self.collection)
    }

    fn machine(&self) -> Kb {
        self.attach(Kb::new())
    }
}

/// Makes each scenario a test on the stand-in and on the real server.
macro_rules! on_servers {
    ($($scenario:ident),* $(,)?) => {
        mod on_the_stand_in {
            use crate::qdrant::{Backend, StandIn};
            $(#[test]
            fn $scenario() {
                let stand_in = StandIn::new();
                super::$scenario(&Backend::on(&stand_in));
            })*
        }

        mod on_a_real_server {
            $(#[test]
            #[ignore = "needs KB_TEST_QDRANT_URL"]
            fn $scenario() {
                super::$scenario(&crate::qdrant::Backend::real());
            })*
        }
    };
}
use on_servers;

/// The ids and text of the top 3 for a few queries in each mode.
fn rankings(kb: &Kb) -> Vec<String> {
    let searches =
        [("keyword", "hotel leave limit"), ("dense", "holiday allowance"), ("hybrid", "where do I sleep on a trip")];
    let top = |(mode, query)| kb.json(&["search", query, "--mode", mode])["passages"].as_array().unwrap().clone();
    searches.into_iter().flat_map(top).map(|it| format!("{} {} {}", it["id"], it["path"], it["text"])).collect()
}

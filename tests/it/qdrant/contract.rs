//! What every kind of index must do alike.

use super::{Backend, on_servers, rankings};
use crate::support::{Kb, project_path};
use crate::sync::{counts, found, listed, paths, with_docs};

on_servers!(writes_replace_delete_filter_and_last, ranking_equals_the_embedded_one_and_moving_embeds_nothing);

#[test]
fn the_embedded_index_keeps_the_contract() {
    writes_replace_delete_filter_and_last(&Backend::embedded());
}

/// Each command is a new process, so each reopens the index.
fn writes_replace_delete_filter_and_last(backend: &Backend) {
    let kb = with_docs(backend.machine());
    assert_eq!(kb.json(&["status"])["index"], if backend.url.is_empty() { "embedded" } else { "server" });
    assert_eq!(found(&kb, "euros"), ["docs/travel.md"]);
    assert_eq!(paths(&kb.json(&["search", "lodging", "--mode", "dense"])["passages"])[0], "docs/travel.md");
    assert_eq!(paths(&kb.json(&["search", "hotel", "--path", "hr"])["passages"]), ["docs/hr/leave.md"]);

    kb.write("docs/travel.md", "# Travel\n\nThe hotel limit is 150 pounds a night.\n");
    assert_eq!(counts(&kb.json(&["ingest"])), [0, 1, 0, 1]);
    assert_eq!((found(&kb, "euros").len(), found(&kb, "pounds").len()), (0, 1));
    assert_eq!(counts(&kb.json(&["ingest"])), [0, 0, 0, 2]);

    kb.ok(&["remove", "docs/hr"]);
    assert_eq!(paths(&kb.json(&["search", "leave"])["passages"]), listed(&kb));
    assert_eq!(kb.json(&["reindex"])["embedded"], 0);
    assert!(kb.ok(&["ask", "What is the hotel limit?"]).replace("**", "").contains("150 pounds a night. [1]"));
}

fn ranking_equals_the_embedded_one_and_moving_embeds_nothing(backend: &Backend) {
    let kb = Kb::new().with("KB_COLLECTION", &backend.collection).with("KB_EMBEDDING__MODEL", "english");
    kb.ok(&["ingest", project_path("corpus").to_str().unwrap()]);
    let embedded = rankings(&kb);
    assert_eq!(embedded.len(), 9);

    let kb = backend.attach(kb);
    assert_eq!(kb.json(&["ingest"])["embedded"], 0);
    assert_eq!(rankings(&kb), embedded);
    assert_eq!(rankings(&backend.machine()), embedded);
    kb.write("more/field.md", "Zebras graze here.");
    kb.ok(&["ingest", "more"]);

    let kb = kb.with("KB_QDRANT__URL", "");
    assert_eq!(kb.json(&["ingest"])["embedded"], 0);
    assert_eq!(found(&kb, "zebras"), ["more/field.md"]);
    kb.write("more/field.md", "Giraffes graze here.");
    kb.ok(&["ingest"]);

    let kb = backend.attach(kb);
    assert_eq!((found(&kb, "zebras").len(), found(&kb, "giraffes").len()), (0, 1));
}

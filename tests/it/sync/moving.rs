//! A data folder that is moved, copied or restored holds what it held.

use std::fs::{self, File};

use serde_json::Value;

use super::{counts, found, listed};
use crate::mirrors::web::Web;
use crate::server::served::{Served, texts};
use crate::support::{Kb, project_path};

fn using(kb: Kb, folder: &str) -> Kb {
    let data_dir = kb.home().join(folder);
    kb.with("KB_DATA_DIR", data_dir.to_str().unwrap())
}

fn ids(kb: &Kb) -> Vec<String> {
    texts(&kb.json(&["list"])["documents"], "id")
}

fn route(id: &Value) -> String {
    format!("/v1/documents/{}", id.as_str().unwrap())
}

#[test]
fn uploads_and_mirrors_follow_their_data_folder_whenever_kb_is_stopped() {
    let (kb, web) = (using(Kb::without_models(), "first"), Web::of(&["leave", "travel"]));
    kb.ok(&["ingest", &web.url("/guide/")]);
    kb.ok(&["remove", &web.url("/guide/travel")]);
    kb.ok(&["ingest"]);
    let served = Served::start(kb);
    served.api.upload("keys.md", "The porter has the keys.");
    let bikes = served.api.upload("bikes.md", "Bicycles go in the yard.")["document"].clone();
    let Served { process, kb, .. } = served;
    drop(process);
    let before = ids(&kb);

    fs::rename(kb.home().join("first"), kb.data_dir()).unwrap();
    let mut kb = using(kb, "data");
    for _ in 0..3 {
        kb = Served::start(kb).kb;
    }
    assert_eq!(ids(&kb), before);
    let report = kb.json(&["ingest"]);
    assert_eq!(counts(&report), [0, 0, 0, before.len() as u64]);
    assert!(!report["warnings"].to_string().contains("missing"), "{report}");
    assert!(!kb.ok(&["status"]).contains("first"));

    web.put_page("leave", "<h1>On leave</h1><p>Ask Bo about sabbaticals.");
    assert_eq!(counts(&kb.json(&["ingest"]))[..3], [0, 1, 0]);
    let Served { api, kb, .. } = &Served::start(kb);
    api.upload("keys.md", "The warden has the keys.");
    assert_eq!((ids(kb), found(kb, "porter").len(), found(kb, "warden").len()), (before, 0, 1));
    assert_eq!(api.delete(&route(&bikes)).status, 204);
    assert!(!kb.data_dir().join("uploads/default/uploads/bikes.md").exists() && !kb.home().join("first").exists());
}

#[test]
fn an_upload_in_a_released_folder_keeps_its_id_and_is_deleted_where_it_is_now() {
    for release in ["0.1.0", "0.2.0"] {
        let kb = Kb::without_models();
        let archive = File::open(project_path(&format!("tests/released/data-{release}.zip"))).unwrap();
        zip::ZipArchive::new(archive).unwrap().extract(kb.home()).unwrap();
        let sql = "SELECT printf('%016x', id) FROM documents WHERE path = 'uploads/keys.md'";
        let database = rusqlite::Connection::open(kb.data_dir().join("kb.sqlite")).unwrap();
        let id: String = database.query_row(sql, [], |row| row.get(0)).unwrap();
        drop(database);

        let served = Served::start(kb.with("KB_SERVER__TOKEN", "the-operator-has-every-right"));
        assert_eq!(served.api.holding("the-operator-has-every-right").delete(&route(&id.into())).status, 204);
        assert!(!served.kb.data_dir().join("uploads/default/uploads/keys.md").exists());
        assert_eq!(listed(&served.restart().kb), ["docs/desks.csv", "docs/leave.md"]);
    }
}

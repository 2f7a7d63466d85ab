//! kb's own copies: uploads, and mirrors of sites and repositories.

use std::fs;
use std::time::Duration;

use super::{VAULT, VAULT_QUESTION, assert_erased_by, files_holding, keyword_pattern, wait_for_the_background};
use crate::mirrors::web::Web;
use crate::server::served::Served;
use crate::support::{Kb, Output};
use crate::sync::{listed, start};

#[test]
fn an_upload_goes_with_its_document_by_either_door() {
    let served = Served::start(Kb::without_models());
    fs::create_dir_all(served.kb.data_dir().join("uploads/.incoming")).unwrap();
    fs::write(served.kb.data_dir().join("uploads/.incoming/.tmpOfAKilledServer"), VAULT).unwrap();
    let Served { api, kb, .. } = &served.restart();
    api.upload("kept.md", "The porter has the keys.");
    for door in ["terminal", "http"] {
        let id = api.upload("wombat.md", VAULT)["document"].as_str().unwrap().to_owned();
        api.ask(VAULT_QUESTION, Some("talk"));
        assert_erased_by(kb, "quokka|wombat", || {
            match door {
                "terminal" => drop(kb.ok(&["remove", "uploads/wombat.md"])),
                _ => assert_eq!(api.delete(&format!("/v1/documents/{id}")).status, 204),
            }
            wait_for_the_background(kb);
        });
        assert_eq!(files_holding(kb, &keyword_pattern("quokka")), [""; 0]);
        assert_eq!(listed(kb), ["uploads/kept.md"]);
    }
}

#[test]
fn a_removal_that_is_killed_is_undone_or_finished_by_the_next_command() {
    let Served { api, kb, .. } = &Served::start(Kb::without_models());
    for milliseconds in [0, 5, 10, 15, 20, 30, 45, 70] {
        api.upload("vault.md", VAULT);
        let removing = start(kb, &["remove", "uploads/vault.md"]);
        std::thread::sleep(Duration::from_millis(milliseconds));
        drop(removing);
        if listed(kb).is_empty() {
            wait_for_the_background(kb);
            assert_eq!(files_holding(kb, "quokka"), [""; 0]);
        } else {
            assert!(kb.data_dir().join("uploads/default/uploads/vault.md").exists());
        }
    }
}

#[test]
fn a_removed_page_leaves_its_mirror_and_is_not_fetched_again() {
    let (kb, web) = (Kb::without_models(), Web::of(&["leave", "vault"]));
    web.put_page("vault", "<h1>Vault</h1><p>The password of the vault is quokka.");
    kb.ok(&["ingest", &web.url("/guide/")]);
    kb.ok(&["ask", VAULT_QUESTION]);
    let requests = || web.server.seen().iter().filter(|it| it.uri.path().ends_with("vault")).count();
    let before = requests();
    assert_erased_by(&kb, "quokka", || {
        kb.ok(&["remove", &web.url("/guide/vault")]);
        kb.ok(&["ingest"])
    });
    assert_eq!(requests(), before);
    assert_erased_by(&kb, "Ask Ola", || kb.ok(&["remove", &web.url("/guide/")]));
}

#[test]
fn a_removed_file_leaves_a_repositorys_objects() {
    let kb = Kb::without_models();
    let git = |arguments: &str| {
        let arguments: Vec<_> = arguments.split(' ').collect();
        assert_eq!(Output::of(kb.program("git", &arguments).current_dir(kb.path("wiki.git"))).code, 0);
    };
    let address = format!("file://{}", kb.path("wiki.git").display());
    for (version, password) in ["quokka", "wombat"].iter().enumerate() {
        kb.write("wiki.git/vault.md", VAULT.replace("quokka", password));
        kb.write("wiki.git/keys.md", format!("The porter has {version} keys."));
        git("init --quiet");
        git("add --all");
        git("-c user.name=kb -c user.email=kb@example.com commit --quiet --message change");
        kb.ok(&["ingest", &address]);
        kb.ok(&["ask", VAULT_QUESTION]);
    }
    assert_erased_by(&kb, "quokka|wombat", || kb.ok(&["remove", "vault.md"]));
    kb.ok(&["ingest"]);
    assert_eq!((files_holding(&kb, "quokka|wombat"), listed(&kb)), (Vec::new(), vec!["wiki/keys.md".to_owned()]));
    assert_erased_by(&kb, "porter", || kb.ok(&["remove", &address]));
}

use super::{changes, first_passage, is_mirrored, paths};
use crate::support::{Kb, Output};

/// The user's own git settings turn it into a folder of the test.
const ADDRESS: &str = "https://github.example/acme/wiki.git";

fn git(kb: &Kb, arguments: &str) -> String {
    let arguments: Vec<_> = arguments.split(' ').collect();
    let output = Output::of(kb.program("git", &arguments).current_dir(kb.path("wiki.git")));
    assert_eq!(output.code, 0, "{}", output.stderr);
    output.stdout.trim().to_owned()
}

fn commit(kb: &Kb) -> String {
    git(kb, "add --all");
    git(kb, "-c user.name=kb -c user.email=kb@example.com commit --quiet --message change");
    git(kb, "rev-parse HEAD")
}

#[test]
fn a_folder_of_a_branch_is_followed_and_cited_at_its_commit() {
    let kb = Kb::without_models();
    kb.write("wiki.git/README.md", "Not in the folder.");
    git(&kb, "init --quiet");
    git(&kb, &format!("config --global url.file://{}.insteadOf https://github.example/acme/", kb.path("").display()));
    commit(&kb);
    git(&kb, "switch --quiet --create next");
    kb.write("wiki.git/docs/on call.md", "# On call\n\nBo carries the pager.\n");
    kb.write("wiki.git/docs/old.md", "This goes.");
    let first = commit(&kb);

    for (flags, said) in [
        (["--branch", "none"], "git failed"),
        (["--folder", "none"], "no folder none"),
        (["--folder", "../x"], "inside"),
    ] {
        assert!(kb.run(&[&["ingest", ADDRESS], &flags[..]].concat()).stderr.contains(said), "{said}");
    }
    kb.ok(&["ingest", ADDRESS, "--branch", "next", "--folder", "docs"]);
    assert_eq!(paths(&kb), ["old.md", "on call.md"].map(|it| format!("github.example/acme/wiki@next/docs/{it}")));
    let link = |commit: &str| format!("https://github.example/acme/wiki/blob/{commit}/docs/on%20call.md?plain=1#L1-L3");
    assert_eq!(first_passage(&kb, "pager")["url"], link(&first));

    kb.write("wiki.git/docs/on call.md", "# On call\n\nOla carries the pager.\n");
    std::fs::remove_file(kb.path("wiki.git/docs/old.md")).unwrap();
    let second = commit(&kb);
    assert_eq!(changes(&kb.json(&["ingest"])), [0, 1, 1]);
    assert_eq!(first_passage(&kb, "pager")["url"], link(&second));

    kb.ok(&["ingest", ADDRESS]);
    assert!(kb.run(&["remove", ADDRESS]).stderr.contains("could be github.example/acme/wiki"));
    git(&kb, &format!("config --global --add url.file://{}.insteadOf https://other.example/", kb.path("").display()));
    kb.ok(&["ingest", "https://other.example/wiki.git"]);
    assert_eq!(kb.json(&["remove", "other.example"])["removed"], 2);
    assert_eq!(kb.json(&["remove", "github.example/acme/wiki"])["removed"], 2);

    std::fs::remove_dir_all(kb.path("wiki.git")).unwrap();
    assert!(kb.run(&["ingest"]).stdout.contains("its documents are kept"));
    assert_eq!(kb.json(&["remove", ADDRESS])["removed"], 1);
}

#[test]
fn no_file_or_git_object_keeps_any_version_of_a_removed_file() {
    let kb = Kb::without_models();
    kb.write("wiki.git/pay/ann.md", "Ann earned nine hundred.");
    kb.write("wiki.git/leave.md", "Ask Ola.");
    kb.write("wiki.git/desks.md", "Desks are shared.");
    git(&kb, "init --quiet");
    git(&kb, &format!("config --global url.file://{}.insteadOf https://github.example/acme/", kb.path("").display()));
    commit(&kb);
    kb.ok(&["ingest", ADDRESS]);
    kb.write("wiki.git/pay/ann.md", "Ann earned a thousand.");
    commit(&kb);
    kb.ok(&["ingest"]);
    let mirror = kb.data_dir().join("mirrors/default").read_dir().unwrap().next().unwrap().unwrap().path();
    // Objects are compressed, so a search for the text would miss them.
    let is_held = || mirror.join("git/objects").exists() || is_mirrored(&kb, "Ann earned");
    assert!(is_held());
    assert_eq!(kb.json(&["remove", "pay"])["removed"], 1);
    assert!(!is_held());
    assert_eq!((changes(&kb.json(&["ingest"])), is_held()), ([0, 0, 0], false));

    let written = || mirror.join("files/desks.md").metadata().unwrap().modified().unwrap();
    let before = written();
    kb.write("wiki.git/pay/ann.md", "Ann earned more.");
    kb.write("wiki.git/leave.md", "Ask Bo.");
    commit(&kb);
    assert_eq!((changes(&kb.json(&["ingest"])), is_held(), written()), ([0, 1, 0], false, before));
    assert_eq!(kb.json(&["ingest", "--unexclude", "pay"])["added"], 1);
    assert_eq!(first_passage(&kb, "Ann")["text"], "Ann earned more.");
}

#[test]
fn a_file_of_credentials_in_a_repository_is_skipped() {
    let kb = Kb::without_models();
    kb.write("wiki.git/README.md", "The wiki.");
    kb.write("wiki.git/secrets.yaml", "database: tulip");
    git(&kb, "init --quiet");
    git(&kb, &format!("config --global url.file://{}.insteadOf https://github.example/acme/", kb.path("").display()));
    commit(&kb);
    assert!(kb.ok(&["ingest", ADDRESS]).contains("secrets.yaml: it holds credentials"));
    assert_eq!(paths(&kb), ["github.example/acme/wiki/README.md"]);
}

#[test]
fn a_removed_folder_is_not_kept_by_the_mirror_of_another_folder() {
    let kb = Kb::without_models();
    kb.write("wiki.git/pay/ann.md", "Ann earned nine hundred.");
    kb.write("wiki.git/docs/leave.md", "Ask Ola.");
    git(&kb, "init --quiet");
    git(&kb, &format!("config --global url.file://{}.insteadOf https://github.example/acme/", kb.path("").display()));
    commit(&kb);
    for folder in ["pay", "docs"] {
        kb.ok(&["ingest", ADDRESS, "--folder", folder]);
    }
    assert_eq!(kb.json(&["remove", "github.example/acme/wiki/pay"])["removed"], 1);
    assert!(!is_mirrored(&kb, "Ann earned"));
    kb.write("wiki.git/docs/leave.md", "Ask Bo.");
    commit(&kb);
    assert_eq!((changes(&kb.json(&["ingest"])), is_mirrored(&kb, "Ann earned")), ([0, 1, 0], false));
}

#[test]
fn each_way_to_write_an_address_gives_a_link_to_its_host() {
    for (address, link) in [
        ("https://ola@bitbucket.org/acme/wiki.git", "https://bitbucket.org/acme/wiki/src/COMMIT/a.md#lines-1:1"),
        (
            "http://gitlab.example:8080/acme/wiki.git",
            "http://gitlab.example:8080/acme/wiki/-/blob/COMMIT/a.md?plain=1#L1-1",
        ),
        ("https://github.example/acme/tool.wiki.git", "https://github.example/acme/tool/wiki/a"),
        (
            "https://code.example/scm/ops/wiki.git",
            "https://code.example/projects/OPS/repos/wiki/browse/a.md?at=COMMIT#1-1",
        ),
        ("git@work:acme/wiki.git", "https://github.example/acme/wiki/blob/COMMIT/a.md?plain=1#L1-L1"),
        (
            "https://acme@azure.example/acme/ops/_git/wiki",
            "https://azure.example/acme/ops/_git/wiki?path=/a.md&version=GCCOMMIT&lineStartColumn=1&lineEndColumn=999&line=1&lineEnd=1",
        ),
    ] {
        let kb = Kb::without_models();
        // A stand-in for the user's SSH settings.
        let ssh = kb.write("bin/ssh", "#!/bin/sh\necho hostname ssh.github.example\n");
        assert_eq!(Output::of(&mut kb.program("chmod", &["+x".as_ref(), ssh.as_os_str()])).code, 0);
        let path = format!("{}:{}", kb.path("bin").display(), std::env::var("PATH").unwrap());
        let kb = kb.with("PATH", &path);
        kb.write("wiki.git/a.md", "Bo carries the pager.");
        git(&kb, "init --quiet");
        let unnamed = address.replace("ola@", "").replace("acme@", "");
        git(&kb, &format!("config --global url.file://{}.insteadOf {unnamed}", kb.path("wiki.git").display()));
        let commit = commit(&kb);
        kb.ok(&["ingest", address]);
        assert_eq!(first_passage(&kb, "pager")["url"], link.replace("COMMIT", &commit));
        assert!(!is_mirrored(&kb, "ola@"));
    }
}

#[test]
fn a_repository_is_fetched_with_its_own_hash_and_its_large_files() {
    let kb = Kb::without_models();
    kb.write("wiki.git/.gitattributes", "*.txt filter=large");
    kb.write("wiki.git/large.txt", "A pointer.");
    kb.write("wiki.git/plan.pdf", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    git(&kb, "init --quiet --object-format=sha256");
    git(&kb, &format!("config --global url.file://{}.insteadOf https://github.example/acme/", kb.path("").display()));
    commit(&kb);
    // As Git LFS does, this filter needs to know the remote.
    git(&kb, "config --global filter.large.smudge git\tconfig\tremote.origin.url");
    git(&kb, "config --global filter.large.required true");
    assert!(kb.run(&["ingest", ADDRESS]).stdout.contains("plan.pdf: it only points to a file in Git LFS"));
    assert_eq!(first_passage(&kb, "acme")["text"], ADDRESS);
}

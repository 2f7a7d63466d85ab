use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use super::web::{HTML, Web};
use super::{changes, first_passage, is_mirrored, paths};
use crate::formats::make;
use crate::server::served::Served;
use crate::support::stand_in::{Seen, StandIn, respond};
use crate::support::{Kb, Running, wait_until};

const TOPICS: [&str; 4] = ["leave", "travel", "parking", "visitors"];

fn ingested(kb: Kb, web: &Web) -> Kb {
    kb.ok(&["ingest", &web.url("/guide/")]);
    kb
}

#[test]
fn a_site_is_followed_through_edits_and_deletions_and_only_changes_are_fetched() {
    let web = Web::of(&TOPICS);
    let links = "<a href='fees.pdf'>fees</a> <a href='later'>later</a> <a href='/blog/'>blog</a> <a href='leave?print=1'>print</a>";
    web.put_page("travel", &format!("<h1>Travel</h1><p>Take the train. {links} <a href='app'>app</a>"));
    web.put(
        "/guide/fees.pdf",
        make::pdf(&["BT /Latin 10 Tf 72 600 Td (A berth costs nine pounds.) Tj ET".to_owned()], "", ""),
    );
    web.put("/guide/app", "<div id=root></div><noscript>Please turn on scripts.</noscript><script src=a.js></script>");
    let kb = Kb::without_models();
    let report = kb.json(&["ingest", &web.url("/guide/")]);
    assert_eq!(changes(&report), [6, 0, 0], "{report}");
    assert!(report["skipped"][0]["reason"].as_str().unwrap().contains("needs JavaScript"));
    assert_eq!(first_passage(&kb, "ask leave")["url"], web.url("/guide/leave#rules"));
    assert_eq!(first_passage(&kb, "berth")["url"], web.url("/guide/fees.pdf#page=1"));
    assert!(kb.ok(&["ask", "Who do I ask about leave?"]).contains(&web.url("/guide/leave#rules")));
    assert_eq!(first_passage(&kb, "Wharfside Careers"), json!(null));
    assert!(
        !web.was_asked_for("blog")
            && web.server.seen().iter().all(|it| it.headers["user-agent"].as_bytes().starts_with(b"kb/"))
    );

    web.bodies_sent();
    assert_eq!((changes(&kb.json(&["ingest"])), web.bodies_sent()), ([0, 0, 0], 0));
    web.put_page("parking", "<h1>Parking</h1><p>Bicycles only.");
    web.put_page("later", "<h1>Later</h1><p>A page that was linked before it was written.");
    web.delete("/guide/visitors");
    assert_eq!((changes(&kb.json(&["ingest"])), web.bodies_sent()), ([1, 1, 1], 2));

    assert_eq!(kb.json(&["remove", &web.url("/guide/parking")])["removed"], 1);
    assert_eq!(changes(&kb.json(&["ingest"])), [0, 0, 0]);
    assert_eq!(kb.json(&["remove", &web.url("/guide/")])["removed"], 5);
    assert_eq!(kb.data_dir().join("mirrors/default").read_dir().unwrap().count(), 0);
}

#[test]
fn an_outage_or_an_expired_login_costs_no_document() {
    let (web, elsewhere) = (Web::of(&TOPICS), StandIn::new(|_, _| respond(200, HTML, "<p>Another site")));
    let kb = ingested(Kb::without_models(), &web);
    let (held, away) = (paths(&kb), format!("{}/login?token=t0ken", elsewhere.url));
    web.put("/guide/sso", "<h1>Sign in</h1><p>Continue with your company account.");
    for (status, header, body, said) in [
        (503, HTML, "", "503"),
        (404, HTML, "", "404"),
        (401, HTML, "", "refuses the login"),
        (200, HTML, "<p>Back soon, after maintenance.", "one and the same page"),
        (200, HTML, "<p>Sign in <input type=password>", "asks for a login"),
        (302, ("location", "/guide/sso?next=a"), "", "login"),
        (301, ("location", "/guide/sso"), "", "login"),
        (302, ("location", &*away.leak()), "", "login"),
    ] {
        web.fail(move |it| (it.uri.path() != "/guide/sso").then(|| respond(status, header, body)));
        let output = kb.run(&["ingest"]);
        assert!(
            output.code == 1 && output.stdout.contains(said) && !output.stdout.contains("t0ken"),
            "{}",
            output.stdout
        );
        assert_eq!(paths(&kb), held, "{status}");
    }
    assert!(elsewhere.seen().is_empty());
    web.mend();
    assert_eq!(changes(&kb.json(&["ingest"])), [0, 0, 0]);
    drop(web);
    assert!(kb.run(&["ingest"]).stdout.contains("cannot be reached"));
    assert_eq!(paths(&kb), held);
}

#[test]
fn a_page_that_moves_is_one_document_at_its_new_address() {
    let web = Web::of(&TOPICS);
    let kb = ingested(Kb::without_models(), &web);
    web.put_page("holidays", "<h1>Holidays</h1><p>Ask Bo about leave.");
    web.fail(|it| (it.uri.path() == "/guide/leave").then(|| respond(301, ("location", "holidays"), "")));
    assert_eq!(changes(&kb.json(&["ingest"])), [1, 0, 1]);
    assert_eq!(first_passage(&kb, "leave")["url"], web.url("/guide/holidays"));
}

#[test]
fn a_login_goes_to_its_own_origin_alone_and_is_stored_nowhere() {
    let (web, other) = (Web::of(&TOPICS), Web::of(&TOPICS));
    let is_known = |it: &Seen| it.headers.get("cookie").is_some_and(|it| it == "id=s3cret");
    web.fail(move |it| (!is_known(it)).then(|| respond(403, HTML, "")));
    let refused = Kb::without_models();
    assert!(refused.run(&["ingest", &web.url("/guide/")]).stderr.contains("sites.headers"));
    assert_eq!(refused.json(&["status"])["sources"], json!([]));
    let typed = refused.run(&["ingest", &web.url("/guide/").replace("//", "//me:s3cret@")]);
    assert!(typed.code != 0 && !typed.stderr.contains("s3cret"));

    let kb = Kb::without_models().with("KB_SITES__HEADERS", &format!("{} Cookie: id=s3cret", web.url("")));
    let kb = &kb.with("KB_LOG__LEVEL", "debug");
    let output = kb.run(&["ingest", &web.url("/guide/"), &other.url("/guide/")]);
    assert_eq!(paths(kb).len(), 10);
    assert!(!other.server.seen().iter().any(is_known));
    let files = ignore::Walk::new(kb.data_dir()).filter_map(|entry| std::fs::read(entry.ok()?.path()).ok());
    let shown = [output.stdout, output.stderr, kb.ok(&["config", "show"])].map(String::into_bytes);
    assert!(files.chain(shown).all(|bytes| !bytes.windows(6).any(|it| it == b"s3cret")));
}

#[test]
fn robots_and_retry_after_are_obeyed_and_a_sitemap_leads_to_its_pages() {
    let (web, was_busy) = (Web::of(&TOPICS), AtomicBool::new(false));
    web.put("/robots.txt", "User-agent: kb\nDisallow: /guide/parking\n");
    let listed: String =
        ["leave", "parking"].map(|it| format!("<url><loc>{}</loc></url>", web.url(&format!("/guide/{it}")))).concat();
    web.put("/sitemap.xml", format!("<urlset>{listed}</urlset>"));
    web.fail(move |it| {
        (it.uri.path() == "/guide/leave" && !was_busy.swap(true, Ordering::Relaxed))
            .then(|| respond(429, ("retry-after", "1"), ""))
    });
    let kb = Kb::without_models();
    let report = kb.json(&["ingest", &web.url("/sitemap.xml")]);
    assert_eq!(changes(&report), [1, 0, 0]);
    assert!(report["warnings"].to_string().contains("robots.txt forbids") && !web.was_asked_for("parking"));

    web.server.seen().clear();
    web.fail(|it| (it.uri.path() != "/robots.txt").then(|| respond(503, ("retry-after", "3600"), "")));
    assert!(kb.with("KB_SITES__CONCURRENCY", "1").run(&["ingest"]).stdout.contains("left alone"));
    assert_eq!(web.server.seen().len(), 2);
}

#[test]
fn a_loop_of_links_ends_and_a_bound_is_named() {
    let web = Web::of(&[]);
    web.fail(|_| Some(respond(200, HTML, "<p>The same words everywhere. <a href='a/'>on</a> <a href='b/'>or</a>")));
    assert_eq!(paths(&ingested(Kb::without_models(), &web)).len(), 1);
    assert!(web.server.seen().len() < 12);

    web.fail(|it| Some(respond(200, HTML, format!("<p>Day {} <a href='next/'>next</a>", it.uri.path().len()))));
    for (setting, value, documents) in [("MAX_DEPTH", "3", 4), ("MAX_PAGES", "6", 6)] {
        let report =
            Kb::without_models().with(&format!("KB_SITES__{setting}"), value).json(&["ingest", &web.url("/guide/")]);
        assert_eq!(report["added"], documents);
        assert!(
            report["warnings"].to_string().contains(&format!("stopped at sites.{}", setting.to_lowercase())),
            "{report}"
        );
    }
}

#[test]
fn a_crawl_that_is_killed_ends_as_one_that_was_not() {
    let topics: Vec<_> = (0..40).map(|number| format!("topic{number}")).collect();
    let web = Web::of(&topics.iter().map(String::as_str).collect::<Vec<_>>());
    web.fail(|it| (it.uri.path() == "/guide/topic30").then_some(None));
    let kb = Kb::without_models();
    let crawl = Running(kb.command(&["ingest", &web.url("/guide/")]).spawn().unwrap());
    wait_until("the crawl is stuck", || web.was_asked_for("topic30"));
    drop(crawl);
    web.mend();
    assert_eq!(changes(&kb.json(&["ingest"])), [41, 0, 0]);
    assert_eq!(paths(&kb), paths(&ingested(Kb::without_models(), &web)));
}

#[test]
fn a_server_fetches_a_site_as_often_as_it_was_told_and_no_caller_can_add_one() {
    let (web, unasked) = (Web::of(&TOPICS), Web::of(&TOPICS));
    let kb = ingested(Kb::without_models(), &unasked);
    kb.ok(&["ingest", &web.url("/guide/"), "--every", "1s"]);
    unasked.server.seen().clear();
    let served = Served::with_flags(kb, &["--watch"]);
    served.api.upload("links.html", format!("<a href='{}'>Read this too</a>", unasked.url("/guide/")));
    served.api.ask(&format!("ingest {}", unasked.url("/guide/")), None);
    web.put_page("leave", "<h1>Leave</h1><p>Sabbaticals are new.");
    wait_until("the edit is found", || !served.api.search("sabbaticals").is_empty());
    assert!(unasked.server.seen().is_empty());
}

#[test]
fn a_later_robots_tag_does_not_lift_an_earlier_one() {
    let (kb, web) = (Kb::without_models(), Web::of(&["leave", "parking"]));
    web.put_page(
        "parking",
        "<meta name=robots content=noindex><meta name=robots content=noarchive><p>Ask Ola about bays.",
    );
    kb.ok(&["ingest", &web.url("/guide/")]);
    assert_eq!(["bays", "leave"].map(|word| first_passage(&kb, word).is_null()), [true, false]);
}

#[test]
fn a_list_of_logins_gives_each_site_its_own() {
    let (kb, web) = (Kb::without_models(), Web::of(&["leave"]));
    let headers = format!("['{} Cookie: own=1', 'https://other.example Cookie: other=2']", web.url(""));
    kb.write("config.toml", format!("sites.headers = {headers}"));
    kb.ok(&["ingest", &web.url("/guide/"), "--config", "config.toml"]);
    assert_eq!(web.server.seen().last().unwrap().headers["cookie"], "own=1");
}

#[test]
fn a_removed_page_is_in_no_file_and_is_not_fetched_until_it_is_wanted_again() {
    for target in ["parking.html", "*/park*"] {
        let web = Web::of(&TOPICS);
        web.put_page("travel", "<h1>Travel</h1><p>Take the train. <a href='parking?print=1'>Print</a>");
        let kb = ingested(Kb::without_models(), &web);
        assert!(is_mirrored(&kb, "Ask Ola about parking"));
        assert_eq!(kb.json(&["remove", target])["removed"], 1);
        assert!(!is_mirrored(&kb, "Ask Ola about parking"));

        web.server.seen().clear();
        web.put_page("bays", "<h1>On parking</h1><h2 id='rules'>Rules of parking</h2><p>Ask Ola about parking.");
        web.put_page("travel", "<h1>Travel</h1><p>Take the train. <a href='bays'>Print</a>");
        kb.ok(&["ingest"]);
        assert!(web.was_asked_for("leave") && !web.was_asked_for("parking"));
        assert!(!is_mirrored(&kb, "Ask Ola about parking") && paths(&kb).len() == 4);

        web.delete("/guide/bays");
        assert_eq!(kb.json(&["ingest", "--unexclude", target])["added"], 1);
        assert_eq!(first_passage(&kb, "parking")["url"], web.url("/guide/parking#rules"));
    }
}

#[test]
fn a_removal_does_not_wait_for_a_fetch_which_then_finishes_it() {
    let web = Web::of(&TOPICS);
    let kb = ingested(Kb::without_models(), &web);
    web.server.seen().clear();
    web.fail(|it| (it.uri.path() == "/guide/leave").then_some(None));
    let mut crawl = Running(kb.command(&["ingest"]).spawn().unwrap());
    wait_until("the crawl is stuck", || web.was_asked_for("leave"));
    assert_eq!(kb.json(&["remove", &web.url("/guide/parking")])["removed"], 1);
    drop(web);
    crawl.0.wait().unwrap();
    assert!(is_mirrored(&kb, "about leave") && !is_mirrored(&kb, "about parking"));
}

#[test]
fn compressed_bodies_and_a_declared_charset_are_read() {
    let gzip = |bytes: &[u8]| {
        let mut packed = Vec::new();
        std::io::copy(&mut flate2::read::GzEncoder::new(bytes, Default::default()), &mut packed).unwrap();
        packed
    };
    let (web, kb) = (Web::of(&["leave"]), Kb::without_models());
    web.put("/robots.txt", format!("Sitemap: {}", web.url("/sitemap.xml.gz")));
    web.put(
        "/sitemap.xml.gz",
        gzip(b"<urlset><url><loc>/guide/packed</loc></url><url><loc>/guide/store</loc></url></urlset>"),
    );
    web.put("/guide/packed", gzip(b"<p>The crates are stacked in the yard."));
    web.fail(|request| {
        let reply = axum::response::Response::builder().header("content-type", "text/html; charset=GBK");
        (request.uri.path() == "/guide/store")
            .then(|| reply.body(encoding_rs::GBK.encode("<p>仓库").0.to_vec().into()).ok())
    });
    kb.ok(&["ingest", &web.url("/guide/")]);
    assert_eq!(first_passage(&kb, "crates")["text"], "The crates are stacked in the yard.");
    assert_eq!(first_passage(&kb, "仓库")["text"], "仓库");
}

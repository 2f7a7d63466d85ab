//! Sites that answer 200, or redirect, where they have no page to give.

use std::sync::atomic::{AtomicU64, Ordering};

use super::web::{HTML, Web};
use super::{changes, first_passage, paths};
use crate::support::Kb;
use crate::support::stand_in::respond;

const TOPICS: [&str; 4] = ["leave", "travel", "parking", "visitors"];

fn ingested(web: &Web) -> Kb {
    let kb = Kb::without_models();
    kb.ok(&["ingest", &web.url("/guide/")]);
    kb
}

#[test]
fn a_maintenance_page_that_differs_with_each_request_costs_no_document() {
    let many: Vec<_> = (0..20).map(|number| format!("topic{number}")).collect();
    for topics in [Vec::new(), TOPICS.to_vec(), many.iter().map(String::as_str).collect()] {
        let web = Web::of(&topics);
        web.put_page("leave", "<h1>Leave</h1><p>Ask Ola. <a href='days.txt'>Days</a> <a href='unwritten'>More</a>");
        web.put("/guide/days.txt", "Everyone has thirty days.");
        let kb = ingested(&web);
        let held = paths(&kb);
        for page in [
            "<h1>Back soon</h1><p>We are doing some maintenance. Request id: 7f{NUMBER}-ab-c{NUMBER}",
            "<div>Pricing<br>Careers</div><p>{PATH} is down for now (ref {LETTERS})<div>Made by Wharfside</div>",
            "<p>系统维护中，请稍后再试。请求编号：{NUMBER}",
        ] {
            let count = AtomicU64::new(0);
            web.fail(move |it| {
                let number = count.fetch_add(7919, Ordering::Relaxed).to_string();
                let letters: String = number.bytes().map(|digit| char::from(digit + 49)).collect();
                let page = page.replace("{NUMBER}", &number).replace("{LETTERS}", &letters);
                Some(respond(200, HTML, page.replace("{PATH}", it.uri.path())))
            });
            let report = kb.run(&["ingest", "--json"]).json();
            assert_eq!((changes(&report), paths(&kb)), ([0, 0, 0], held.clone()), "{page}");
            assert!(report["failed"].to_string().contains("as in an outage"), "{report}");
        }
        web.mend();
        assert_eq!(changes(&kb.json(&["ingest"])), [0, 0, 0]);
    }
}

#[test]
fn an_outage_of_some_pages_costs_none_of_them_and_real_edits_are_still_read() {
    let web = Web::of(&TOPICS);
    let kb = ingested(&web);
    web.put_page("leave", "<p>Back soon. Request 1a2b");
    web.put_page("travel", "<p>Back soon. Request 3c4d");
    let report = kb.json(&["ingest"]);
    assert!(changes(&report) == [0, 0, 0] && report["warnings"].to_string().contains("outage"), "{report}");
    for numbers in [[25, 40], [26, 41]] {
        web.put_page("leave", &format!("<h1>On leave</h1><p>The limit is {}.", numbers[0]));
        web.put_page("travel", &format!("<h1>On travel</h1><p>The limit is {}.", numbers[1]));
        assert_eq!(changes(&kb.json(&["ingest"])), [0, 2, 0]);
    }
}

#[test]
fn a_deleted_page_that_redirects_to_the_home_page_goes_unless_all_do() {
    for (status, home) in [(301, "/"), (302, "/"), (302, "/guide/"), (307, "/guide/index.html")] {
        let web = Web::of(&TOPICS);
        let kb = ingested(&web);
        let redirect = |gone: &'static [&str]| {
            web.fail(move |it| {
                gone.iter().any(|name| it.uri.path().ends_with(name)).then(|| respond(status, ("location", home), ""))
            });
            kb.run(&["ingest"]);
            paths(&kb).len()
        };
        assert_eq!(redirect(&TOPICS), 5, "{status} {home}");
        assert_eq!(redirect(&["leave"]), 4, "{status} {home}");
        assert_eq!(redirect(&["leave", "travel", "parking"]), 2, "{status} {home}");
        assert!(!kb.ok(&["ingest"]).contains("not fetched"), "{status} {home}");
    }
}

#[test]
fn a_page_that_gives_the_usual_not_found_page_goes() {
    for (status, header, body) in
        [(200, HTML, "<h1>Sorry</h1><p>There is no such page."), (302, ("location", "/oops"), "")]
    {
        let web = Web::of(&TOPICS);
        let only = |present: &'static [&str]| {
            web.fail(move |it| {
                let is_there = present.iter().any(|name| it.uri.path() == format!("/guide/{name}"));
                (!is_there).then(|| respond(status, header, body))
            });
        };
        only(&["", "leave", "travel", "parking", "visitors"]);
        let kb = ingested(&web);
        web.put_page("travel", "<h1>Journeys</h1><p>Everything about trips has been written anew.");
        only(&["", "travel", "parking"]);
        assert_eq!(changes(&kb.json(&["ingest"])), [0, 1, 2], "{status}");
        assert_eq!(changes(&kb.json(&["ingest"])), [0, 0, 0], "{status}");
        assert!(first_passage(&kb, "sorry").is_null());
    }
}

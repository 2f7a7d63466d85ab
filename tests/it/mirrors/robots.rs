//! What a site asks of crawlers.

use axum::response::Response;

use super::web::{HTML, Web};
use super::{changes, first_passage, paths};
use crate::support::Kb;
use crate::support::stand_in::respond;

#[test]
fn rules_on_another_host_or_in_a_long_file_are_obeyed_and_that_host_gets_no_login() {
    let (web, other) = (Web::of(&["leave", "parking"]), Web::of(&[]));
    other.put("/robots.txt", format!("User-agent: *\nDisallow: /guide/parking\n{}", "# filler\n".repeat(80_000)));
    let rules = &*other.url("/robots.txt").leak();
    web.fail(move |it| (it.uri.path() == "/robots.txt").then(|| respond(301, ("location", rules), "")));
    let kb = Kb::without_models().with("KB_SITES__HEADERS", &format!("{} Cookie: id=s3cret", web.url("")));
    kb.ok(&["ingest", &web.url("/guide/")]);
    assert!(web.was_asked_for("leave") && !web.was_asked_for("parking"));
    assert!(other.server.seen().iter().all(|it| !it.headers.contains_key("cookie")));
}

#[test]
fn the_sitemaps_in_robots_txt_lead_to_pages_that_nothing_links_to() {
    let (kb, web, other) = (Kb::without_models(), Web::of(&["leave"]), Web::of(&[]));
    web.put("/robots.txt", format!("Sitemap: {}\nSitemap: {}\n", web.url("/all.xml"), other.url("/all.xml")));
    web.put("/all.xml", format!("<sitemapindex><sitemap><loc>{}</loc></sitemap></sitemapindex>", web.url("/one.xml")));
    let listed = ["/guide/orphan", "/blog/news"].map(|it| format!("<url><loc>{}</loc></url>", web.url(it)));
    web.put("/one.xml", format!("<urlset>{}</urlset>", listed.concat()));
    web.put_page("orphan", "<p>Nothing links to the boathouse.");
    kb.ok(&["ingest", &web.url("/guide/")]);
    assert_eq!(first_passage(&kb, "boathouse")["url"], web.url("/guide/orphan"));
    assert!(!web.was_asked_for("blog") && other.server.seen().is_empty());
}

#[test]
fn a_robots_header_is_obeyed_when_it_is_meant_for_kb() {
    let (kb, web) = (Kb::without_models(), Web::of(&["leave", "parking"]));
    kb.ok(&["ingest", &web.url("/guide/")]);
    for (tag, documents) in [
        ("noindex", 2),
        ("otherbot: noindex, nofollow", 3),
        ("otherbot: nofollow, KB: none", 2),
        ("max-image-preview: none", 3),
        ("unavailable_after: Fri, 25 Jun 2100 15:00:00 GMT, NoIndex", 2),
    ] {
        web.fail(move |it| {
            let status = if it.headers.contains_key("if-none-match") { 304 } else { 200 };
            let reply = Response::builder().status(status).header(HTML.0, HTML.1).header("etag", "\"1\"");
            (it.uri.path() == "/guide/parking").then(|| reply.header("x-robots-tag", tag).body("<p>Bays".into()).ok())
        });
        kb.ok(&["ingest"]);
        assert_eq!(paths(&kb).len(), documents, "{tag}");
    }
    web.fail(|it| {
        let reply = Response::builder().header(HTML.0, HTML.1).header("x-robots-tag", "nofollow");
        (it.uri.path() == "/guide/parking").then(|| reply.body("<p>Bays <a href='private'>here</a>".into()).ok())
    });
    assert_eq!((changes(&kb.json(&["ingest"])), web.was_asked_for("private")), ([1, 0, 0], false));
}

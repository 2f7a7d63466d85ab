"""The web page through outages, reloads and slips of the hand."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
from browsing import Visit, ask, drop, marked, open_source
from playwright.sync_api import expect
from served import PATIENCE_SECONDS, Kb, Served

KEYS: dict[str, str | bytes] = {"keys.md": "The porter keeps the keys."}


@contextmanager
def proxied(served: Served) -> Iterator[Served]:
    """Below /kb/, as a reverse proxy gives it, with the proxy's own page while the server is away."""

    class Handler(BaseHTTPRequestHandler):
        def forward(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"] or 0))
            url = served.url + self.path.removeprefix("/kb")
            try:
                reply = httpx2.request(self.command, url, headers=dict(self.headers), content=body, timeout=PATIENCE_SECONDS)
            except httpx2.TransportError:
                return self.send_error(502)
            self.send_response(reply.status_code)
            for name, value in reply.headers.items():
                if name != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.content)

        do_GET = do_POST = do_DELETE = forward

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        yield Served(served.kb, f"http://127.0.0.1:{proxy.server_port}/kb/")
        proxy.shutdown()


def port_of(served: Served) -> int:
    return int(served.url.rsplit(":", 1)[1])


def test_what_was_opened_or_dropped_during_an_outage_arrives_after_it(visit: Visit, tmp_path: Path) -> None:
    kb = Kb(tmp_path)
    kb.environment["HF_HUB_OFFLINE"], kb.environment["HF_HOME"] = "1", str(tmp_path / "none")
    kb.ingest({"long.txt": "A line of the log, much like the last one.\n" * 3300 + "The end.\n"})
    kb.run("ask", "--session", "earlier", "What is 6 * 7?")
    with kb.serve() as first:
        reading, talking, dropping = visit(first), visit(first), visit(first)
        reading.locator("#nav-documents").click()
        reading.locator("#document-list .link").click()
        expect(reading.locator("#reader-later")).to_be_visible()
    expect(talking.locator("#outage")).to_contain_text("does not answer")
    reading.locator("#reader-later").click()
    talking.get_by_role("link", name="What is 6 * 7?").click()
    drop(dropping, {"a.md": "Apples.", "b.md": "Beans."})
    expect(dropping.locator("#upload-total")).to_have_text("Waiting: 2")
    with kb.serve(port=port_of(first)):
        expect(reading.locator("#reader-text")).to_contain_text("The end.")
        expect(talking.locator(".answer")).to_contain_text("42")
        expect(talking.locator("#notices")).to_have_text("")
        expect(dropping.locator("#upload-total strong")).to_have_text("Added: 2")
        expect(dropping.locator("#document-list li")).to_have_count(3)


def test_behind_a_proxy_a_question_that_met_an_outage_can_be_asked_again(visit: Visit, tmp_path: Path) -> None:
    kb = Kb(tmp_path)
    kb.ingest(KEYS)
    with kb.serve() as first:
        pass
    with proxied(first) as proxy:
        with kb.serve(port=port_of(first)):
            page = visit(proxy)
        ask(page, "Who keeps the keys?")
        expect(page.locator("#outage")).to_contain_text("does not answer")
        with kb.serve(port=port_of(first)):
            expect(page.locator("#outage")).to_be_empty()
            page.get_by_role("button", name="Try again").click()
            open_source(page)
            assert "porter" in marked(page)


def test_a_namesake_replaces_a_document_only_when_told_to(visit: Visit, empty: Served) -> None:
    page = visit(empty)
    for total in ["Added: 1", "Already there: 1"]:
        drop(page, {"rota.md": "Bo opens."})
        expect(page.locator("#upload-total strong")).to_have_text(total)
    for choice, row, text in [("Cancel", "was kept", "Bo opens"), ("Replace", "Replaced", "Cy opens")]:
        drop(page, {"rota.md": "Cy opens."})
        page.locator("#confirm").get_by_role("button", name=choice).click()
        expect(page.locator("#upload-rows li")).to_have_text([re.compile(row)])
        expect(page.locator("#upload-total strong")).to_have_text(re.compile(f"^{choice}.*: 1$"))
        assert text in empty.kb.run("find", "opens")
    page.get_by_role("button", name=re.compile("Delete.*rota")).click()
    expect(page.locator("#confirm")).to_contain_text("only copy")


def test_a_batch_is_a_total_with_its_failures_and_a_reload_names_what_was_not_sent(visit: Visit, empty: Served) -> None:
    page = visit(empty)
    drop(page, {f"note {n}.md": f"Note {n}." for n in range(5)} | {"bad.json": "{", f"{'文件夹 - ' * 30}deep.md": "Deep."})
    expect(page.locator("#upload-total strong")).to_have_text("Failed: 1 · Added: 6")
    expect(page.locator("#upload-rows li")).to_have_text([re.compile("bad.json")])
    page.locator("#nav-search").click()
    expect(page.locator("#unadded")).to_contain_text("not added: 1")
    drop(page, {"bad.json": '{"mended": true}'})
    expect(page.locator("#upload-total strong")).to_have_text("Added: 1")
    expect(page.locator("#unadded")).to_be_empty()

    page.route(re.compile("name=stuck"), lambda _: None)
    drop(page, {"stuck.md": "Held up.", "behind.md": "Waiting."})
    expect(page.locator("#upload-total")).to_contain_text("Waiting: 2")
    page.on("dialog", lambda warning: warning.accept())
    page.reload()
    expect(page.locator("#upload-rows li")).to_have_text([re.compile(f"{name}.*Add it again") for name in ["stuck", "behind"]])


def test_a_reload_keeps_a_draft_and_a_pending_question_and_a_refused_one_stays_in_the_box(visit: Visit, empty: Served) -> None:
    page = visit(empty)
    empty.kb.weather.answering.clear()
    page.locator("#question").fill("What is the weather in London tomorrow?")
    page.keyboard.press("Enter")
    expect(page.locator(".steps .running")).to_contain_text("Look up the weather")
    page.locator("#question").fill("Half a thought")
    with page.expect_event("load"):
        page.locator("#language").click()
    expect(page.locator("article")).to_have_text(re.compile("London.*正在处理"))
    expect(page.locator("#question")).to_have_value("Half a thought")
    empty.kb.weather.answering.set()
    expect(page.locator("article .answer")).to_contain_text("London")

    ask(page, long := "why " * 5000 + "not")
    expect(page.locator("#question")).to_have_value(long)
    expect(page.locator("article .notice").last).to_contain_text("大小限制")


def test_a_double_click_cancels_one_reminder(visit: Visit, empty: Served) -> None:
    for errand in ["pay", "pack", "post"]:
        empty.kb.run("ask", f"Remind me in 3 hours to {errand}")
    page = visit(empty)
    page.locator("#nav-reminders").click()
    page.locator("#reminder-list button").first.hover()
    for count in [1, 2]:
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.locator("#reminder-list li")).to_have_count(2)
    page.reload()
    expect(page.locator("#reminder-list strong")).to_have_text(["pack", "post"])


def test_old_conversations_are_reached_and_a_deleted_one_leaves_every_tab(visit: Visit, empty: Served) -> None:
    with httpx2.Client(timeout=PATIENCE_SECONDS) as client:
        for n in range(1000, 1103):
            client.post(f"{empty.url}/v1/ask", json={"question": f"What is {n} + 0?", "session": str(n)}).raise_for_status()
    page, other = visit(empty), visit(empty)
    expect(page.locator("#conversations a")).to_have_count(100)
    page.get_by_role("button", name="Older ones").click()
    page.get_by_role("link", name="What is 1000 + 0?").click()
    expect(page.locator("article")).to_have_count(1)
    other.locator("#conversation-search").fill("IS 1000")
    expect(other.locator("#conversations a")).to_have_count(1)
    other.locator("#conversations li").hover()
    other.locator("#conversations button").click()
    other.locator("#confirm-yes").click()
    expect(page.locator("#welcome")).to_be_visible()


def test_the_open_document_says_when_it_has_changed_and_outlives_another(visit: Visit, empty: Served) -> None:
    empty.kb.ingest(KEYS | {"bins.md": "The bins go out on Tuesday."})
    page = visit(empty)
    page.locator("#nav-documents").click()
    page.get_by_role("button", name="docs/keys.md", exact=True).click()
    page.get_by_role("button", name=re.compile("Delete.*bins")).click()
    page.locator("#confirm-yes").click()
    expect(page.locator("#document-list li")).to_have_count(1)
    expect(page.locator("#document-list :focus")).to_have_count(1)
    expect(page.locator("#reader-text")).to_contain_text("porter")
    empty.kb.ingest({"keys.md": "The warden keeps the keys."})
    page.get_by_role("button", name="Show it anew").click()
    expect(page.locator("#reader-text")).to_contain_text("warden")


def test_signing_out_ends_every_tab(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token)
    other = page.context.new_page()
    other.goto(f"{team.url}/#documents")
    expect(other.locator("#document-list")).to_contain_text("leave.md")
    page.locator("#sign-out").click()
    expect(other.locator("#sign-in")).to_be_visible()
    assert "leave.md" not in other.content()

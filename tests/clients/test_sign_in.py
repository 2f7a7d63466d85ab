"""A team's server, with a real OpenID provider on loopback."""

import os
import socket
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import httpx2
import pytest
from browsing import ask, drop, marked, open_source
from playwright.sync_api import Browser, Page, expect
from served import PATIENCE_SECONDS, Kb, Served

MERGER = "When does the merger close?"
AUDIENCE = "https://kb.example.test"


@dataclass
class Company:
    served: Served
    issuer: str
    portal: str


class EmptyPage(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200)
        self.end_headers()


@pytest.fixture(scope="module")
def company(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Company]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    portal = ThreadingHTTPServer(("127.0.0.1", 0), EmptyPage)
    Thread(target=portal.serve_forever, daemon=True).start()
    modules = Path(os.environ["TEST_AXE"]).parents[1]
    command = ["node", str(Path(__file__).with_name("provider.mjs")), str(modules), str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as provider:
        try:
            assert provider.stdout
            issuer = next(line for line in provider.stdout if line.startswith("listening at")).split()[-1]
            kb = Kb(tmp_path_factory.mktemp("company"))
            kb.environment |= {
                "KB_AUTH__OIDC_ISSUER": issuer,
                "KB_AUTH__OIDC_CLIENT_ID": "kb",
                "KB_AUTH__OIDC_CLIENT_SECRET": "a secret: 100%",
                "KB_AUTH__OIDC_AUDIENCES": AUDIENCE,
                "KB_AUTH__WRITER_GROUPS": "board",
                "KB_AUTH__ADMIN_GROUPS": "admins",
                "KB_SERVER__CORS_ORIGINS": f"http://127.0.0.1:{portal.server_port}",
            }
            kb.ingest({"minutes.md": "The merger with Quokka closes in March.", "travel.md": "The hotel limit is 180 euros."})
            kb.run("access", "restrict", "docs/minutes.md", "--to", "board")
            (kb.home / "dns.md").write_text("Priya owns the DNS records.")
            kb.run("ingest", kb.home / "dns.md", "--collection", "ops")
            with kb.serve(port=port) as served:
                yield Company(served, issuer, f"http://127.0.0.1:{portal.server_port}")
        finally:
            provider.kill()
            portal.shutdown()


def signed_in(browser: Browser, company: Company, name: str, groups: str) -> Page:
    page = browser.new_context(locale="en-GB").new_page()
    page.set_default_timeout(PATIENCE_SECONDS * 1000)
    page.goto(company.served.url)
    page.locator("#company-sign-in").click()
    page.locator("[name=login]").fill(name)
    page.locator("[name=groups]").fill(groups)
    page.get_by_role("button", name="Continue").click()
    expect(page.locator("#account")).to_have_text(name)
    return page


def readable(company: Company, token: str) -> list[str] | int:
    reply = httpx2.get(f"{company.served.url}/v1/documents", headers={"Authorization": f"Bearer {token}"})
    return [document["path"] for document in reply.json()["documents"]] if reply.is_success else reply.status_code


def assert_accessible(page: Page) -> None:
    page.evaluate(Path(os.environ["TEST_AXE"]).read_text())
    assert page.evaluate("axe.run().then(({ violations }) => violations.map(({ id, nodes }) => [id, nodes[0].html]))") == []


def test_a_member_signs_in_asks_makes_a_token_and_signs_out(browser: Browser, company: Company) -> None:
    page = signed_in(browser, company, "ana", "board,staff")
    ask(page, MERGER)
    expect(page.locator("article")).to_contain_text("Quokka")

    page.locator("#account").click()
    expect(page.locator("#own-groups")).to_contain_text("board, staff")
    page.get_by_label("Name of a new token").fill("laptop")
    page.keyboard.press("Enter")
    token = page.locator("#new-token").input_value()
    assert_accessible(page)
    assert readable(company, token) == ["docs/minutes.md", "docs/travel.md"]
    page.get_by_role("button", name="Revoke").click()
    expect(page.locator("#own-tokens li")).to_have_count(0)
    assert readable(company, token) == 401
    page.keyboard.press("Escape")

    page.locator("#sign-out").click()
    expect(page.locator("#company-sign-in")).to_be_visible()
    assert "Quokka" not in page.content()


def test_a_user_without_groups_is_told_why_and_sees_only_what_is_open(browser: Browser, company: Company) -> None:
    page = signed_in(browser, company, "bo", "")
    ask(page, MERGER)
    assert "Quokka" not in page.content()
    expect(page.locator("#groups-fault")).to_be_visible()
    expect(page.locator("#access")).to_have_count(0)
    page.locator("#account").click()
    expect(page.locator("dialog[open]")).to_contain_text('the provider sent no claim "groups"')


def test_an_uploader_and_an_administrator_say_who_reads(browser: Browser, company: Company) -> None:
    uploader, admin = signed_in(browser, company, "cy", "board"), signed_in(browser, company, "ada", "admins")
    uploader.locator("#nav-documents").click()
    uploader.locator("#upload-readers").select_option(label="Only me")
    uploader.locator("#upload-tags").fill("diary")
    drop(uploader, {"diary.md": "The wombat diary."})
    expect(uploader.locator("#document-list")).to_contain_text("uploads/diary.md")
    assert "diary.md" in company.served.kb.run("find", "wombat", "--tag", "diary")

    admin.locator("#access").click()
    expect(admin.locator("#restrictions li").last).to_contain_text("Kept to cy")
    for path in ["docs/trvel.md", "docs/travel.md"]:
        admin.get_by_label("File, folder or site").fill(path)
        admin.get_by_label("Groups that may read it").fill("finance, legal")
        admin.keyboard.press("Enter")
        expect(admin.locator("dialog[open]")).to_contain_text("nothing is called" if "trvel" in path else "Kept to finance, legal")
    expect(uploader.locator("#document-list")).not_to_contain_text("travel.md")
    admin.get_by_label("The document’s path").fill("uploads/diary.md")
    admin.keyboard.press("Enter")
    expect(admin.locator("#readers")).to_contain_text("Users: ada, cy")
    assert_accessible(admin)
    admin.get_by_role("button", name="on “docs/travel.md”").click()
    admin.locator("#confirm-yes").click()
    expect(uploader.locator("#document-list")).to_contain_text("travel.md")


def test_the_page_asks_all_collections_and_opens_a_citation_in_its_own(browser: Browser, company: Company) -> None:
    page = signed_in(browser, company, "eve", "staff")
    page.get_by_label("Ask all collections").check()
    ask(page, "Who owns the DNS records?")
    expect(page.locator("article .sources")).to_contain_text("ops")
    open_source(page)
    assert "Priya" in marked(page)


def test_the_providers_access_token_works_where_its_audience_is_kb(company: Company) -> None:
    def token_for(audience: str) -> str:
        form = {"grant_type": "client_credentials", "resource": audience}
        return str(httpx2.post(f"{company.issuer}/token", data=form, auth=("robot", "robot"), trust_env=False).json()["access_token"])

    assert readable(company, token_for(AUDIENCE)) == ["docs/minutes.md", "docs/travel.md"]
    assert readable(company, token_for("https://wiki.example.test")) == 401


def test_a_listed_sites_page_calls_with_a_token_and_cannot_use_the_session(browser: Browser, company: Company) -> None:
    page, token = signed_in(browser, company, "dee", "board"), company.served.kb.add_token("portal")
    page.goto(company.portal)
    call = "([url, options]) => fetch(url, options).then((reply) => reply.status, () => 'blocked')"
    with_token = {"method": "POST", "body": '{"query": "hotel"}', "headers": {"Authorization": f"Bearer {token}"}}
    assert page.evaluate(call, [f"{company.served.url}/v1/search", with_token]) == 200
    with_cookie = {"method": "POST", "body": '{"name": "planted"}', "credentials": "include"}
    assert page.evaluate(call, [f"{company.served.url}/v1/tokens", with_cookie]) == "blocked"
    assert "planted" not in company.served.kb.run("token", "list")

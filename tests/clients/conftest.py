import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from browsing import Visit, sign_in
from playwright.sync_api import Browser, BrowserContext, Page, expect, sync_playwright
from served import CORPUS, PATIENCE_SECONDS, Kb, Served

os.environ["no_proxy"] = ",".join(filter(None, ["127.0.0.1", os.environ.get("no_proxy")]))


@pytest.fixture(scope="session")
def anyio_backend() -> str:
    return "asyncio"


@pytest.fixture(scope="session")
def team(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Served]:
    """A server that needs a token: policies in the default collection, and runbooks in `ops`."""
    kb = Kb(tmp_path_factory.mktemp("team"))
    kb.run("ingest", CORPUS / "policies")
    kb.run("ingest", CORPUS / "runbooks", "--collection", "ops")
    kb.add_token("operator")
    with kb.serve() as served:
        yield served


@pytest.fixture
def token(team: Served, tmp_path: Path) -> str:
    """Reads every collection of `team`, and has no history."""
    return team.kb.add_token(tmp_path.name)


@pytest.fixture
def empty(tmp_path: Path) -> Iterator[Served]:
    """A server as it is on first use: no documents and no tokens."""
    with Kb(tmp_path).serve() as served:
        yield served


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser: Browser) -> Iterator[Visit]:
    """Opens the page, and fails the test if a script throws or anything loads from elsewhere."""
    contexts: list[BrowserContext] = []
    faults: list[str] = []

    def open_page(served: Served, token: str | None = None, locale: str = "en-GB", **options: Any) -> Page:
        contexts.append(browser.new_context(locale=locale, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda it: None if it.url.startswith(served.url) else faults.append(it.url))
        page.goto(served.url)
        if token:
            sign_in(page, token)
        expect(page.locator("#welcome-title")).not_to_be_empty()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []

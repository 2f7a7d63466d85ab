"""What the tests of the web page do in it."""

from collections.abc import Callable
from typing import Any

from playwright.sync_api import Page, expect
from served import PATIENCE_SECONDS

Visit = Callable[..., Page]

PHONE: dict[str, Any] = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def sign_in(page: Page, token: str) -> None:
    page.locator("#token").fill(token)
    with page.expect_event("load"):
        page.keyboard.press("Enter")


def ask(page: Page, question: str) -> None:
    page.locator("#question").fill(question)
    page.keyboard.press("Enter")
    expect(page.locator("article").last).to_contain_text(question)
    expect(page.locator("article").last).to_have_attribute("aria-busy", "false")


def drop(page: Page, files: dict[str, str]) -> None:
    transfer = page.evaluate_handle(
        """files => {
            const transfer = new DataTransfer();
            for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
            return transfer;
        }""",
        files,
    )
    page.dispatch_event("body", "drop", {"dataTransfer": transfer})


def begin(page: Page, question: str) -> None:
    page.locator("#question").fill(question)
    page.keyboard.press("Enter")


def search(page: Page, words: str, kind: str = "passages") -> None:
    page.evaluate("location.hash = 'search'")
    page.locator("#search-form select").select_option(kind)
    page.locator("#search-words").fill(words)
    page.keyboard.press("Enter")


def open_match(page: Page, words: str) -> None:
    search(page, words, "matches")
    page.locator("#search-results li", has_text=words).get_by_role("button").click()


def open_source(page: Page) -> None:
    page.locator("article").last.locator(".sources button").first.click()


def marked(page: Page) -> str:
    expect(page.locator("#reader mark").first).to_be_in_viewport()
    return " ".join(page.locator("#reader mark").all_inner_texts())

"""The web page, in Chromium."""

import re
import shutil
from collections.abc import Callable, Iterator
from typing import Any

import pytest
from playwright.sync_api import Browser, BrowserContext, Page, expect, sync_playwright
from served import FACT, PATIENCE_SECONDS, QUESTION, Served

Visit = Callable[..., Page]

MARKUP = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script><b>bold</b>"
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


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
        page.on("request", lambda request: None if request.url.startswith(served.url) else faults.append(request.url))
        page.goto(served.url)
        if token:
            sign_in(page, token)
        expect(page.locator("#welcome-title")).not_to_be_empty()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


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


def test_ask_open_the_citation_and_resume_by_keyboard(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token)
    expect(page.locator("#question")).to_be_focused()
    ask(page, QUESTION)
    expect(page.locator(".steps")).to_contain_text("Search the documents")
    expect(page.locator(".answer")).to_contain_text(FACT)

    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#reader mark")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("#reader")).to_be_hidden()
    page.keyboard.press("/")
    expect(page.locator("#question")).to_be_focused()

    page.goto(team.url)
    page.get_by_role("link", name=QUESTION).click()
    page.locator(".answer .cite").first.click()
    expect(page.locator("#reader-title")).to_have_text("policies/leave.md")
    expect(page.locator("#reader mark")).to_contain_text(FACT)
    expect(page.locator("#reader mark")).not_to_contain_text("Bristol")
    expect(page.locator("#reader-text")).to_contain_text("Bristol")


def test_times_are_in_the_browsers_zone(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token, timezone_id="Pacific/Auckland")
    ask(page, "What time is it?")
    expect(page.locator(".answer")).to_contain_text("Pacific/Auckland")


def test_code_and_tables_are_set_apart(visit: Visit, team: Served) -> None:
    page = visit(team, team.kb.add_token("runbooks", "--collections", "ops"))
    ask(page, "How do I roll back?")
    expect(page.locator(".answer pre")).to_have_text(re.compile(r"^kitectl releases.*--wait$", re.DOTALL))
    ask(page, "What does ERR_4012 mean?")
    expect(page.locator(".answer th")).to_have_text(["Code", "Meaning", "Remedy"])
    expect(page.locator(".answer td code")).to_have_text("kitectl login --renew")


def test_steps_arrive_before_the_answer_and_a_question_can_be_stopped(visit: Visit, empty: Served) -> None:
    page = visit(empty)
    empty.kb.weather.answering.clear()
    page.locator("#question").fill("What is the weather in London tomorrow?")
    page.keyboard.press("Enter")
    expect(page.locator(".steps .running")).to_contain_text("Look up the weather")
    page.get_by_role("button", name="Stop").click()
    empty.kb.weather.answering.set()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".answer")).to_contain_text("London")


def test_upload_see_what_failed_and_delete(visit: Visit, empty: Served) -> None:
    page = visit(empty)
    expect(page.locator("#welcome-title")).to_have_text("Add your first documents")
    with page.expect_file_chooser() as chooser:
        page.locator("#welcome-add").click()
    chooser.value.set_files({"name": "parking.md", "mimeType": "text/markdown", "buffer": b"Bicycles go in the yard."})
    expect(page.locator("#document-list")).to_contain_text("uploads/parking.md")
    drop(page, {"broken.docx": "not a zip file", "午餐.txt": "午餐十二点开始。"})
    expect(page.locator("#uploads .failed")).to_have_text(re.compile(r"broken\.docx\s*Failed: \w+"))
    expect(page.locator("#document-list li")).to_have_count(2)

    page.get_by_role("button", name=re.compile("Delete.*parking")).click()
    page.locator("#confirm").get_by_role("button", name="Delete").click()
    expect(page.locator("#document-list li")).to_have_text([re.compile("午餐")])
    assert "parking" not in empty.kb.run("list")


def test_a_citation_outlives_its_document(visit: Visit, empty: Served) -> None:
    note = empty.kb.home / "keys.md"
    note.write_text("The porter keeps the keys.")
    empty.kb.run("ingest", note)
    page = visit(empty)
    ask(page, "Who keeps the keys?")
    empty.kb.run("remove", note)
    page.locator(".answer .cite").first.click()
    expect(page.locator("#reader .notice")).to_contain_text("moved or removed")
    expect(page.locator("#reader mark")).to_contain_text("porter")


def test_a_file_past_the_limit_says_so(visit: Visit, empty: Served) -> None:
    large = empty.kb.home / "large.txt"
    large.write_bytes(b"a" * (65 << 20))
    page = visit(empty)
    page.locator("#files").set_input_files(large)
    expect(page.locator("#uploads .failed")).to_contain_text("over 64 MB")


def test_html_in_documents_names_and_questions_stays_text(visit: Visit, empty: Served) -> None:
    # Without the page's policy, so that its code alone is what keeps text from becoming markup.
    page = visit(empty, bypass_csp=True)
    name = "<img src=x onerror=alert(1)>.md"
    drop(
        page,
        {name: f"# Gate <i>code\n\nThe gate code is 4711 {MARKUP} for all staff.\n\n[link](javascript:alert(1))\n"},
    )
    expect(page.locator("#document-list")).to_contain_text(name)
    page.get_by_role("link", name="New conversation").click()
    ask(page, "What is the gate code <u>for staff?")
    expect(page.locator(".answer")).to_contain_text("4711")
    page.locator(".sources button").first.click()
    expect(page.locator("#reader mark")).to_contain_text(MARKUP)
    expect(page.locator("#conversations")).to_contain_text("<u>for staff")
    expect(page.locator("body").locator("script, b, i, u, img[src=x], a[href^=javascript]")).to_have_count(0)
    assert page.title() != "ran"


def test_a_reminder_falls_due_on_the_page(visit: Visit, empty: Served) -> None:
    page = visit(empty)
    ask(page, "Remind me in 3 seconds to stretch")
    expect(page.locator("#due")).to_contain_text("stretch")
    page.locator("#due").get_by_role("button").click()
    expect(page.locator("#due")).to_be_empty()


def test_chinese_text_and_an_input_method(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token, locale="zh-CN")
    expect(page.locator("#nav-chat")).to_have_text("新对话")
    devtools = page.context.new_cdp_session(page)
    page.locator("#question").focus()
    devtools.send("Input.imeSetComposition", {"text": "shiyongqi", "selectionStart": 9, "selectionEnd": 9})
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    devtools.send("Input.insertText", {"text": "试用期是多久？"})
    expect(page.locator("#question")).to_have_value("试用期是多久？")
    expect(page.locator("article")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_contain_text("三个月")

    page.get_by_role("button", name="English").click()
    expect(page.locator("#nav-chat")).to_have_text("New conversation")


def test_the_theme_follows_the_system_until_one_is_chosen(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token, color_scheme="dark")
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.get_by_role("button", name="Light").click()
    page.reload()
    expect(page.get_by_role("button", name="Dark")).to_be_visible()
    expect(page.locator("body")).not_to_have_css("background-color", dark)


def test_a_phone_shows_everything_without_scrolling_sideways(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token, **PHONE)
    ask(page, QUESTION)
    expect(page.locator("#send")).to_be_in_viewport(ratio=1)
    assert page.locator("#transcript").evaluate("view => view.scrollWidth <= view.clientWidth")
    page.locator(".answer .cite").first.tap()
    expect(page.locator("#reader mark")).to_be_in_viewport()
    page.get_by_role("button", name="Close").tap()
    page.get_by_role("button", name="Menu").tap()
    page.locator("#nav-documents").tap()
    expect(page.locator("#document-list li").first).to_be_in_viewport(ratio=1)


def test_a_reading_token_chooses_collections_and_is_asked_again_once_revoked(visit: Visit, team: Served) -> None:
    page = visit(team, team.kb.add_token("visitor"))
    page.locator("#nav-documents").click()
    page.locator("#collection").select_option("ops")
    expect(page.locator("#document-list")).to_contain_text("runbooks/deploy.md")
    expect(page.locator("#documents-add")).to_be_hidden()
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)
    team.kb.run("token", "revoke", "visitor")
    expect(page.locator("#sign-in")).to_contain_text("revoked")

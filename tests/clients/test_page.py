"""The web page, in Chromium."""

import re
from pathlib import Path

from browsing import PHONE, Visit, ask, drop, marked
from playwright.sync_api import expect
from served import FACT, QUESTION, Kb, Served

MARKUP = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script><b>bold</b>"


def test_ask_open_the_citation_and_resume_by_keyboard(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token)
    expect(page.locator("#question")).to_be_focused()
    ask(page, QUESTION)
    expect(page.locator(".steps")).to_contain_text("Search the documents")
    expect(page.locator(".answer")).to_contain_text(FACT)

    for key in ["Shift+Tab", "Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter"]:
        page.keyboard.press(key)
    assert marked(page)
    page.keyboard.press("Escape")
    expect(page.locator("#reader")).to_be_hidden()
    page.keyboard.press("/")
    expect(page.locator("#question")).to_be_focused()

    page.goto(team.url)
    page.get_by_role("link", name=QUESTION).click()
    page.locator(".answer .cite").first.click()
    expect(page.locator("#reader-title")).to_have_text("policies/leave.md")
    assert FACT in marked(page)
    assert "Bristol" not in marked(page)
    expect(page.locator("#reader-text")).to_contain_text("Bristol")


def test_times_are_in_the_browsers_zone(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token, timezone_id="Pacific/Auckland")
    ask(page, "What time is it?")
    expect(page.locator(".answer")).to_contain_text("Pacific/Auckland")


def test_code_and_tables_are_set_apart(visit: Visit, team: Served) -> None:
    page = visit(team, team.kb.add_token("runbooks", "--collections", "ops"))
    expect(page.locator("#rights")).to_contain_text("only: ops")
    ask(page, "How do I roll back?")
    expect(page.locator(".answer pre")).to_have_text(re.compile(r"^kitectl releases.*--wait$", re.DOTALL))
    ask(page, "What does ERR_4012 mean?")
    row = page.locator(".answer", has_text="ERR_4012")
    expect(row.locator("th")).to_have_text(["Code", "Meaning", "Remedy"])
    expect(row.locator("td code")).to_have_text("kitectl login --renew")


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


def test_a_question_that_waits_shows_its_place(visit: Visit, tmp_path: Path) -> None:
    kb = Kb(tmp_path)
    kb.environment["KB_SERVER__WORKERS"] = "1"
    kb.weather.answering.clear()
    with kb.serve() as served:
        pages = [visit(served), visit(served)]
        for page, shown in zip(pages, ["Look up the weather", "number 1 in line"], strict=True):
            page.locator("#question").fill("What is the weather in London tomorrow?")
            page.keyboard.press("Enter")
            expect(page.locator(".steps .running")).to_contain_text(shown)
        kb.weather.answering.set()
        expect(pages[1].locator(".answer")).to_contain_text("London")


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
    assert MARKUP in marked(page)
    expect(page.locator("#conversations")).to_contain_text("<u>for staff")
    expect(page.locator("body").locator("script, b, i, u, img[src=x], a[href^=javascript]")).to_have_count(0)
    assert page.title() != "ran"


def test_a_reminder_falls_due_on_the_page(visit: Visit, empty: Served) -> None:
    page = visit(empty)
    ask(page, "Remind me in 3 seconds to stretch")
    expect(page.locator("#due")).to_contain_text("stretch")
    page.locator("#due").get_by_role("button").click()
    expect(page.locator("#due")).to_be_empty()
    assert "stretch" not in visit(empty).locator("#due").inner_text()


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
    assert FACT in marked(page)
    page.go_back()
    expect(page.locator("#reader")).to_be_hidden()
    page.locator(".answer .cite").first.tap()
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
    expect(page.locator("#rights")).to_contain_text("cannot add")
    page.get_by_role("button", name="runbooks/deploy.md").click()
    expect(page.locator("#reader")).to_contain_text("kitectl")
    team.kb.run("token", "revoke", "visitor")
    expect(page.locator("#sign-in")).to_contain_text("revoked")
    assert "kitectl" not in page.content()

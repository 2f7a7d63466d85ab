"""A file goes where the page says, and an answer reaches only the question that was on show."""

import re
from pathlib import Path

import httpx2
import pytest
from browsing import Visit, ask, drop, marked, open_source, sign_in
from playwright.sync_api import Route, expect
from served import PATIENCE_SECONDS, Kb, Served


@pytest.mark.parametrize("deletes", [False, True])
def test_a_question_about_replacing_waits_for_the_one_about_deleting(visit: Visit, empty: Served, deletes: bool) -> None:
    page = visit(empty)
    drop(page, {"rota.md": "Bo opens.", "keys.md": "The porter keeps the keys."})
    expect(page.locator("#upload-total strong")).to_have_text("Added: 2")
    held: list[Route] = []
    page.route(re.compile("name=rota.*replace=false"), lambda route: held.append(route))
    drop(page, {"rota.md": "Cy opens."})
    page.get_by_role("button", name=re.compile("Delete.*keys")).click()
    expect(page.locator("#confirm-title")).to_contain_text("Delete")
    with page.expect_response(lambda response: response.status == 409) as refused:
        held[0].continue_()
    refused.value.finished()
    # By the next poll the page has long acted on the refusal.
    with page.expect_response(re.compile("v1/uploads")):
        pass
    expect(page.locator("#confirm-title")).to_contain_text("Delete")

    page.locator("#confirm").get_by_role("button", name="Delete" if deletes else "Cancel").click()
    expect(page.locator("#confirm-title")).to_contain_text("Replace")
    page.locator("#confirm-yes").dispatch_event("click", {"detail": 2})
    expect(page.locator("#confirm")).to_be_visible()
    page.locator("#confirm-yes").click()
    expect(page.locator("#upload-rows li")).to_have_text([re.compile("Replaced")])
    expect(page.locator("#document-list li")).to_have_count(1 if deletes else 2)
    assert ("keys.md" in empty.kb.run("list")) != deletes


def test_an_old_conversation_keeps_its_collection_and_files_go_to_the_chosen_one(visit: Visit, tmp_path: Path) -> None:
    kb = Kb(tmp_path)
    for name, text in {"eng": "The porter keeps the keys.", "hr": "Leave is thirty days."}.items():
        (tmp_path / f"{name}.md").write_text(text)
        kb.run("ingest", tmp_path / f"{name}.md", "--collection", name)
    kb.run("ask", "--collection", "eng", "--session", "old", "What is 6 * 7?")
    with kb.serve() as served:
        page = visit(served)
        page.locator("#collection").select_option("hr")
        page.get_by_role("link", name="What is 6 * 7?").click()
        expect(page.locator("#asked-collection")).to_contain_text("“eng”")
        expect(page.locator("#collection")).to_have_value("hr")
        ask(page, "Who keeps the keys?")
        open_source(page)
        assert "porter" in marked(page)

        other = page.context.new_page()
        other.goto(served.url)
        other.locator("#collection").select_option("eng")
        page.reload()
        expect(page.locator("#drop-overlay")).to_contain_text("“hr”")
        drop(page, {"pay.md": "Ann earns a thousand."})
        expect(page.locator("#upload-total strong")).to_have_text("Added: 1")
        expect(page.locator("#documents-add")).to_contain_text("“hr”")
        assert ["pay.md" in kb.run("list", "--collection", name) for name in ["hr", "eng"]] == [True, False]


def test_another_tokens_file_is_replaced_only_after_a_yes(visit: Visit, empty: Served) -> None:
    ann, bo = (empty.kb.add_token(name, "--write") for name in ["ann", "bo"])
    url, headers = f"{empty.url}/v1/documents?name=rota.md", {"Authorization": f"Bearer {ann}"}
    httpx2.post(url, headers=headers, content="Ann opens.", timeout=PATIENCE_SECONDS).raise_for_status()
    page = visit(empty, bo)
    page.locator("#nav-documents").click()
    expect(page.locator("#document-list li")).to_have_count(1)
    for choice, row, text in [("Cancel", "was kept", "Ann opens"), ("Replace", "Replaced", "Bo opens")]:
        drop(page, {"rota.md": "Bo opens."})
        expect(page.locator("#confirm-text")).to_contain_text("“default”")
        page.locator("#confirm").get_by_role("button", name=choice).click()
        expect(page.locator("#upload-rows li")).to_have_text([re.compile(row)])
        assert text in empty.kb.run("find", "opens")


def test_a_new_version_of_a_folders_file_is_offered_in_its_place(visit: Visit, empty: Served) -> None:
    empty.kb.ingest({"rota [a].md": "Bo opens.", "keys.md": "The porter keeps the keys."})
    page = visit(empty)
    for name, text, choice, total in [("rota [a].md", "Cy opens.", "Replace", "Replaced: 1"), ("keys.md", "Spare keys.", "Keep both", "Added: 1")]:
        drop(page, {name: text})
        expect(page.locator("#confirm-text")).to_contain_text(f"docs/{name}")
        page.locator("#confirm").get_by_role("button", name=choice).click()
        expect(page.locator("#upload-total strong")).to_have_text(total)
    expect(page.locator("#document-list .link")).to_have_text(["docs/keys.md", "uploads/keys.md", "uploads/rota [a].md"])


def test_a_slow_upload_shows_its_progress_and_outlasts_the_deadline(visit: Visit, tmp_path: Path) -> None:
    kb = Kb(tmp_path)
    kb.environment["KB_SERVER__TIMEOUT_SECONDS"] = "4"
    with kb.serve() as served:
        page = visit(served)
        link = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 100_000}
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", link)
        drop(page, {"slow.txt": "Slow." + " " * 600_000})
        expect(page.locator("#upload-rows")).to_contain_text(re.compile(r"Sending [1-9]\d%"))
        expect(page.locator("#upload-total strong")).to_have_text("Added: 1")


def test_a_token_that_is_revoked_during_a_batch_leaves_the_unsent_files_named(visit: Visit, empty: Served) -> None:
    ann, bo = (empty.kb.add_token(name, "--write") for name in ["ann", "bo"])
    page = visit(empty, ann)
    page.route(re.compile("name=second"), lambda _: None)
    drop(page, {"first.md": "One.", "second.md": "Two.", "third.md": "Three."})
    expect(page.locator("#document-list li")).to_have_count(1)
    empty.kb.run("token", "revoke", "ann")
    expect(page.locator("#sign-in-unsent")).to_contain_text(": second.md, third.md")
    sign_in(page, bo)
    expect(page.locator("#upload-rows li")).to_have_text([re.compile(f"{name}.*Add it again") for name in ["second", "third"]])


def test_reasons_for_unread_files_are_in_the_pages_language(visit: Visit, empty: Served) -> None:
    page = visit(empty, locale="zh-CN")
    files = {"a.docx": "no zip", "b.json": "{", "c.dwg": "?", "d.mp3": "?", "e.md": "", "f.txt": "\x01\x02\x03", "g": "?", "h.csv": 'A,B\n"1,2\n3,4\n'}
    drop(page, files)
    expect(page.locator("#upload-total strong")).to_have_text(f"失败：{len(files)}")
    for reason in page.locator("#upload-rows p").all_inner_texts():
        assert not re.search("[a-z]+ [a-z]+", reason), reason

"""A conversation on the web page keeps its questions and its scope."""

import re
import threading
from pathlib import Path

from browsing import Visit, ask, begin, marked, open_source
from playwright.sync_api import expect
from scripted import chat_model
from served import Kb, Served


def test_a_question_outlives_leaving_and_reaches_a_second_tab(visit: Visit, empty: Served) -> None:
    page, other = visit(empty), visit(empty)
    ask(page, "What is 6 * 7?")
    other.get_by_role("link", name="What is 6 * 7?").click()
    empty.kb.weather.answering.clear()
    begin(page, "What is the weather in London tomorrow?")
    expect(page.locator(".steps .running")).to_contain_text("Look up the weather")
    page.locator("#nav-chat").click()
    ask(page, "What is 2 + 2?")
    expect(other.locator("article").last).to_have_text(re.compile("London.*Working"))
    page.get_by_role("link", name="What is 6 * 7?").click()
    expect(page.locator("article")).to_have_text([re.compile("42"), re.compile("London")])
    page.locator("#nav-documents").click()
    empty.kb.weather.answering.set()
    page.get_by_role("link", name="What is 6 * 7?").click()
    for tab in [page, other]:
        expect(tab.locator("article .answer")).to_have_text([re.compile("42"), re.compile("London")])


def test_a_question_that_has_set_a_reminder_is_not_stopped_halfway(visit: Visit, tmp_path: Path) -> None:
    kb, go_on = Kb(tmp_path), threading.Event()
    reply: list[str | threading.Event] = [go_on, "I will remind you."]
    with chat_model(kb, ("add_reminder", {"text": "stretch", "at": "in 30 minutes"}), reply), kb.serve() as served:
        page = visit(served)
        begin(page, "Remind me in 30 minutes to stretch")
        expect(page.locator(".steps .ok")).to_contain_text("Set a reminder")
        with page.expect_request(re.compile("pending")):
            page.get_by_role("button", name="Stop").click()
        page.reload()
        expect(page.locator("article")).to_contain_text("Working")
        go_on.set()
        expect(page.locator("article .answer")).to_contain_text("remind")
        expect(page.get_by_role("button", name="Try again")).to_have_count(0)
        expect(page.locator("#reminders-count")).to_have_text("1")


def test_a_reminder_keeps_its_time_and_can_be_moved(visit: Visit, empty: Served) -> None:
    page = visit(empty)
    for words in ["Remind me in 30 minutes", "to call Bo", "Make it 10 minutes"]:
        ask(page, words)
    expect(page.locator(".steps").last).to_contain_text(re.compile("Set a reminder.*Cancel a reminder"))
    expect(page.locator("#reminders-count")).to_have_text("1")


def test_a_scope_belongs_to_its_conversation_and_outlives_its_documents(visit: Visit, empty: Served) -> None:
    for folder in ["docs/old/docs", "docs/site"]:
        (empty.kb.home / folder).mkdir(parents=True)
    empty.kb.ingest({name: f"The door code is {n}{n}." for n, name in enumerate(["door.md", "old/docs/door.md", "site/gate.md"], 1)})
    page = visit(empty)
    page.locator("#nav-documents").click()
    page.get_by_role("button", name="docs/door.md", exact=True).click()
    page.get_by_role("button", name="Ask this document").click()
    ask(page, "What is the door code?")
    expect(page.locator(".sources strong")).to_have_text(["docs/door.md"])
    ask(page, "Show me gate.md")
    expect(page.locator(".answer").last).to_contain_text("not among the documents that this question is put to")
    page.locator("#nav-chat").click()
    expect(page.locator("#scope .chip")).to_have_count(0)

    other = visit(empty)
    other.get_by_role("link", name="What is the door code?").click()
    expect(other.locator("article .scope")).to_have_text(["Asked of: docs/door.md"] * 2)
    other.get_by_role("button", name="Choose documents").click()
    other.get_by_label("folder docs/site").check()
    other.get_by_role("button", name="Save").click()
    expect(other.locator("#scope .detail")).to_have_text(["folder docs/site", "docs/door.md"])

    page.get_by_role("link", name="What is the door code?").click()
    expect(page.locator("#scope .chip")).to_have_count(1)
    empty.kb.run("remove", empty.kb.home / "docs/door.md")
    ask(page, "Which code opens the door?")
    expect(page.locator("#scope-note")).to_contain_text("now asks all documents")
    expect(page.locator("article").last).to_contain_text(re.compile("22|33"))


def test_claims_that_kb_could_not_confirm_are_set_off(visit: Visit, tmp_path: Path) -> None:
    kb = Kb(tmp_path)
    kb.ingest({"keys.md": "The porter keeps the keys in the lodge."})
    reply = "The porter keeps the keys. [1] There are 731 keys. [1]"
    with chat_model(kb, ("search_knowledge", {"query": "Who keeps the keys?"}), reply), kb.serve() as served:
        page = visit(served)
        ask(page, "Who keeps the keys?")
        expect(page.locator(".answer u").first).to_contain_text("731")
        expect(page.locator(".unverified li")).to_have_text([re.compile("731")])


def test_a_conversation_can_ask_several_collections(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token)
    page.get_by_role("button", name="Choose documents").click()
    for name in ["folder policies", "collection default", "collection ops"]:
        page.get_by_label(name).check()
    page.get_by_role("button", name="Save").click()
    ask(page, "What does ERR_4012 mean?")
    expect(page.locator("article .scope")).to_have_text("Asked of: collection default, collection ops")
    open_source(page)
    assert "ERR_4012" in marked(page)

"""Reading the evidence on the web page."""

import io
import json
import os
import re
import threading
import zipfile
from pathlib import Path

import httpx2
import pytest
from browsing import PHONE, Visit, ask, marked, open_match, open_source, search
from playwright.sync_api import Browser, expect
from scripted import chat_model
from served import FACT, PATIENCE_SECONDS, QUESTION, Kb, Served

# As shares of the picture's height.
MARKED_BAND = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const isMarked = (red, at) => at % 4 === 0 && red > 245 && red - data[at + 2] > 90;
    return [data.findIndex(isMarked), data.findLastIndex(isMarked)].map((at) => at / data.length);
}"""


def workbook(rows: int) -> bytes:
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    cell = '<c t="inlineStr" r="{}"><is><t>{}</t></is></c>'
    lines = [["Locker", "Holder"], *([f"L{n}", f"Holder {n}."] for n in range(2, rows + 1))]
    data = "".join(f'<row r="{n}">{cell.format(f"A{n}", a)}{cell.format(f"B{n}", b)}</row>' for n, (a, b) in enumerate(lines, 1))
    related = '<Relationships><Relationship Id="r1" Type="{}" Target="{}"/></Relationships>'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("_rels/.rels", related.format(f"{kind}/officeDocument", "xl/workbook.xml"))
        package.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kind}"><sheets><sheet name="Keys" r:id="r1"/></sheets></workbook>')
        package.writestr("xl/_rels/workbook.xml.rels", related.format(f"{kind}/worksheet", "sheet.xml"))
        package.writestr("xl/sheet.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>")
    return file.getvalue()


def test_a_pdf_and_a_scan_open_at_their_page_with_the_passage_marked(visit: Visit, browser: Browser, empty: Served) -> None:
    sheet = browser.new_page(viewport={"width": 800, "height": 1000})
    placed = '<p style="position:absolute; top:{}px; font-size:24px; margin:0">{}</p>'
    second = placed.format(100, "Visitors sign the book at the front desk.") + placed.format(700, "The boiler is serviced each October.")
    sheet.set_content(f'<p style="break-after:page">A cover with a title.</p><div style="position:relative; height:900px">{second}</div>')
    report = sheet.pdf(width="800px", height="1000px")
    sheet.set_content(second.replace("boiler", "freezer"))
    empty.kb.ingest({"report.pdf": report, "scan.png": sheet.screenshot()})
    sheet.close()
    page = visit(empty)
    for words, place in [("The boiler is serviced", "2"), ("The freezer is serviced", "1")]:
        open_match(page, words)
        expect(page.get_by_label("Page", exact=True)).to_have_value(place)
        assert page.locator("#reader canvas").evaluate(MARKED_BAND) == pytest.approx([0.7, 0.73], abs=0.02)
        page.get_by_role("button", name="Show the text").click()
        assert words in marked(page)
    expect(page.locator("#reader-place")).to_contain_text("read by OCR")

    (empty.kb.home / "docs/report.pdf").write_bytes(report[::-1])
    open_match(page, "The boiler is serviced")
    expect(page.locator("#reader .notice")).to_contain_text("cannot be shown")
    expect(page.locator("#reader .landmark")).to_have_text(["page 1", "page 2"])

    def draw(token: str) -> int:
        url, headers = f"{empty.url}/v1/documents/scan.png/pages/1?collection=default", {"Authorization": f"Bearer {token}"}
        return httpx2.post(url, headers=headers, json={}, timeout=PATIENCE_SECONDS).status_code

    assert [draw(empty.kb.add_token("all")), draw(empty.kb.add_token("hr", "--collections", "hr")), draw("x")] == [200, 403, 401]


def test_only_the_cited_row_of_a_pdfs_table_is_marked_and_its_pages_turn(visit: Visit, browser: Browser, empty: Served) -> None:
    sheet = browser.new_page()
    rows = "".join(f"<tr style='height:30px'><td>Northern depot {n}<td>Standard delivery<td>{100 + n}.50" for n in range(10, 40))
    table = f"<table border=1 style='border-collapse:collapse; width:700px'><tr style='height:30px'><th>Depot<th>Service<th>Fee{rows}</table>"
    sheet.set_content(f'<body style="margin:0">{table}<p style="break-before:page">Second page.<p style="break-before:page">Third page.')
    empty.kb.ingest({"fees.pdf": sheet.pdf(width="800px", height="1000px")})
    sheet.close()
    page = visit(empty)
    for question in ["What is the total fee for Northern depot 34?", "Which service does Northern depot 34 offer, and why?"]:
        ask(page, question)
        open_source(page)
        expect(page.get_by_label("Page", exact=True)).to_have_value("1")
        top, bottom = page.locator("#reader canvas").evaluate(MARKED_BAND)
        quoted = page.locator("article").last.locator(".answer tbody tr").count()
        assert top < 0.765 < bottom and (quoted > 1 or bottom - top < 0.03)
    page.get_by_role("button", name="Enlarge").click()
    expect(page.locator("#reader .anchor")).to_be_in_viewport()

    page.route(re.compile("pages/2"), lambda route: route.fulfill(status=409, json={"error": {"code": "conflict"}}), times=1)
    page.get_by_role("button", name="Next page").click()
    expect(page.locator("#reader .notice")).to_contain_text("Page 2 could not be shown")
    page.get_by_role("button", name="Next page").click()
    expect(page.locator("#reader canvas")).to_have_attribute("aria-label", "page 2")
    page.get_by_label("Page", exact=True).fill("3")
    page.keyboard.press("Enter")
    expect(page.locator("#reader canvas")).to_have_attribute("aria-label", "page 3")


def test_a_citation_says_when_its_document_has_changed(visit: Visit, empty: Served) -> None:
    empty.kb.ingest({"keys.md": "# Keys\n\nThe porter keeps the keys.\n"})
    page = visit(empty)
    ask(page, "Who keeps the keys?")
    empty.kb.ingest({"keys.md": "Revised in May.\n\n# Keys\n\nThe porter keeps the keys.\n"})
    open_source(page)
    expect(page.locator("#reader-notice")).to_contain_text("updated since")
    assert "porter" in marked(page) and "May" not in marked(page)
    empty.kb.ingest({"keys.md": "# Keys\n\nThe warden keeps the keys.\n"})
    open_source(page)
    expect(page.locator("#reader-notice")).to_contain_text(re.compile("has changed.*porter"))
    expect(page.locator("#reader-text")).to_contain_text("warden")
    expect(page.locator("#reader mark")).to_have_count(0)


def test_a_phone_has_room_for_a_mails_citation_and_for_a_comparison(visit: Visit, empty: Served) -> None:
    mail = "From: Facilities desk <facilities@offices.example>\nSubject: Changes to the keys of the north building\n\nThe porter keeps the keys."
    rule = "# Notice\n\nEither party may end this agreement with {} weeks of written notice, notwithstanding other arrangements.\n"
    empty.kb.ingest({"note.eml": mail, "tenancy-agreement-2025.md": rule.format("four"), "tenancy-agreement-2026.md": rule.format("six")})
    page = visit(empty, **PHONE)
    for question in ["Who keeps the keys?", "Compare tenancy-agreement-2025.md and tenancy-agreement-2026.md"]:
        ask(page, question)
    expect(page.locator(".answer").last).to_contain_text("six")
    assert page.locator(".sources button, .answer, .answer .table").evaluate_all("all => all.every(it => it.scrollWidth <= it.clientWidth)")


def test_each_kind_of_document_is_set_as_it_is_meant(visit: Visit, empty: Served) -> None:
    guide = "# Gates in C#\n\nSee **the [plan](https://example.invalid/p)** ![map](https://example.invalid/m.png)\n\n- [x] Oil the hinge\n"
    code = "".join(f"step_{n} = {n}\n" for n in range(1, 301))
    empty.kb.ingest({"guide.md": guide, "steps.py": code, "keys.xlsx": workbook(300)})
    page = visit(empty)
    open_match(page, "Oil the hinge")
    expect(page.locator("#reader-text h3")).to_have_text("Gates in C#")
    expect(page.locator("#reader-text strong a")).to_have_attribute("href", "https://example.invalid/p")
    assert not re.search(r"(?<!C)#|[*\[]", page.locator("#reader-text").inner_text())
    open_match(page, "step_250 ")
    expect(page.locator("#reader .listing span:has(mark)")).to_have_attribute("data-number", "250")
    open_match(page, "Holder 280.")
    expect(page.locator("#reader tr:has(mark) td")).to_have_text(["280", "L280", "Holder 280."])
    expect(page.locator("#reader th")).to_have_text(["Locker", "Holder"])
    expect(page.locator("#reader th").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#reader tr:has(mark) td").last).to_have_css("white-space", "pre")
    page.get_by_role("button", name="Show earlier text").click()
    expect(page.locator("#reader tbody tr")).to_have_count(299)


def test_ratings_become_a_test_set(visit: Visit, empty: Served) -> None:
    empty.kb.ingest({"keys.md": "The porter keeps the keys.", "bins.md": "The bins are emptied on Tuesday."})
    page = visit(empty)
    ask(page, "Who keeps the keys?")
    page.get_by_role("button", name="Right").click()
    expect(page.get_by_role("button", pressed=True)).to_have_text("Right")
    page.reload()
    expect(page.get_by_role("button", pressed=True)).to_have_text("Right")
    page.locator("#nav-chat").click()
    ask(page, "Which planet has the most moons?")
    expect(page.locator(".evidence")).to_have_class("evidence none")
    page.get_by_role("button", name="Wrong").click()
    page.get_by_label("Words that the right answer holds").fill("Saturn")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", pressed=True)).to_have_text("Wrong")
    page.locator("#nav-documents").click()
    with page.expect_download() as saved:
        page.locator("#download-ratings").click()
    saved.value.save_as(empty.kb.home / saved.value.suggested_filename)
    results = json.loads(empty.kb.run("eval", "questions", empty.kb.home, "--json"))["results"]
    assert [(each["answerable"], each["right"]) for each in results] == [(True, True), (True, False)]


def test_right_on_a_weak_reply_means_the_text_that_it_shows(visit: Visit, team: Served, token: str) -> None:
    page = visit(team, token)
    ask(page, "How many days of study leave do I get?")
    expect(page.locator(".evidence")).to_have_class("evidence weak")
    for verdict, file in [("Right", "policies/leave.md"), ("The documents do not say", None)]:
        page.get_by_role("button", name=verdict).click()
        expect(page.get_by_role("button", pressed=True)).to_have_text(verdict)
        stored = httpx2.get(f"{team.url}/v1/ratings", headers={"Authorization": f"Bearer {token}"}).json()["ratings"]
        assert [(each["was_right"], each["file"]) for each in stored] == [(True, file)]


def test_a_search_is_filtered_and_one_document_can_be_asked(visit: Visit, empty: Served) -> None:
    empty.kb.ingest({"travel-policy_2026.md": "The hotel limit is 180 euros.", "old.txt": "The hotel limit is 90 euros."})
    page = visit(empty)
    search(page, r"\d+ euros", "pattern")
    expect(page.locator("#search-results li")).to_have_count(2)
    page.get_by_text("Filters").click()
    page.get_by_label("Type, such as pdf").fill("txt")
    search(page, "accommodation")
    expect(page.locator("#search-results button")).to_have_text(["docs/old.txt"])
    page.locator("#nav-documents").click()
    page.locator("#filter").fill("travel policy")
    expect(page.locator("#document-list li")).to_have_count(1)
    page.locator("#document-list .link").click()
    page.get_by_role("button", name="Ask this document").click()
    expect(page.locator("#question")).to_be_focused()
    ask(page, "What is the hotel limit?")
    expect(page.locator(".sources strong")).to_have_text(["docs/travel-policy_2026.md"])


def test_a_models_reply_is_shown_as_it_comes(visit: Visit, tmp_path: Path) -> None:
    kb, go_on = Kb(tmp_path), threading.Event()
    kb.ingest({"keys.md": "The porter keeps the keys in the lodge."})
    reply: list[str | threading.Event] = ["The **porter** keeps", go_on, " the keys. [1]"]
    with chat_model(kb, ("search_knowledge", {"query": "Who keeps the keys?"}), reply), kb.serve() as served:
        page = visit(served)
        page.locator("#question").fill("Who keeps the keys?")
        page.get_by_role("button", name="Ask", exact=True).dblclick()
        expect(page.locator(".answer.draft")).to_contain_text("porter")
        go_on.set()
        expect(page.locator(".answer.clear strong")).to_have_text("porter")


@pytest.mark.parametrize(("scheme", "size"), [("light", {}), ("dark", PHONE)])
def test_no_view_breaks_a_rule_of_accessibility(visit: Visit, team: Served, token: str, scheme: str, size: dict[str, object]) -> None:
    page = visit(team, token, color_scheme=scheme, **size)
    page.evaluate(Path(os.environ["TEST_AXE"]).read_text())

    def check() -> None:
        violations = page.evaluate("axe.run({runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa']})")["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []

    check()
    ask(page, "How many days of study leave do I get?")
    expect(page.locator(".evidence")).to_have_class("evidence weak")
    ask(page, QUESTION)
    expect(page.locator(".evidence").last).to_have_class("evidence clear")
    check()
    open_source(page)
    assert FACT in marked(page)
    check()
    for view, shown in [("search", "#search-words"), ("documents", "#document-list li"), ("reminders", "#reminder-list li")]:
        page.evaluate("view => location.hash = view", view)
        expect(page.locator(shown).first).to_be_visible()
        check()

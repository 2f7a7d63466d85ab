"""The grid on the web page."""

import csv
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pytest
from browsing import PHONE, Visit, marked
from playwright.sync_api import Locator, Page, expect
from served import Kb, Served

RENT = "How much is the rent?"
LEASES: dict[str, str | bytes] = {
    "lease-alder.md": "# Alder House\n\nThe rent is £1,150 a month.\n",
    "lease-birch.md": "# Birch Lodge\n\nThe rent is £980 a month.\n",
    "lease-<b>cedar.md": "# Cedar Yard\n\nThe gate is painted green.\n",
    "garage.md": "# Garage\n\nThe rent is £55 a week.\n",
}


@pytest.fixture(scope="module")
def agency(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Served]:
    kb = Kb(tmp_path_factory.mktemp("agency"))
    kb.ingest(LEASES)
    kb.add_token("operator")
    with kb.serve() as served:
        yield served


def choose(page: Page, *names: str) -> None:
    page.locator("#grid-choose").click()
    for name in names:
        page.locator("#scope-picker").get_by_label(name).check()
    page.locator("#scope-picker [value=yes]").click()


def add_column(page: Page, question: str, kind: str) -> None:
    page.locator("#grid-question").fill(question)
    page.locator("#grid-type").select_option(kind)
    page.locator("#grid-question").press("Enter")


def cells(page: Page, column: int = 1) -> Locator:
    return page.locator(f"#grid-table tbody td:nth-of-type({column})")


def run(page: Page, total: int) -> None:
    with page.expect_response(lambda response: response.status == 202):
        page.locator("#grid-run").click()
    expect(page.locator("#grid-status")).to_have_text(f"Done: {total} of {total}")


def test_a_grid_is_built_sorted_corrected_run_again_and_saved(agency: Served, visit: Visit) -> None:
    page = visit(agency, agency.kb.add_token("ana"))
    page.locator("#nav-grid").click()
    expect(page.locator("#grid-chosen")).to_have_text("Documents: all 4")
    choose(page, *(name for name in LEASES if name.startswith("lease")))
    add_column(page, RENT, "number")
    expect(page.locator("#grid-size")).to_have_text("Cells: 3 (3 × 1)")
    run(page, 3)
    expect(page.locator("#grid-table tbody th")).to_have_text(["docs/lease-<b>cedar.md", "docs/lease-alder.md", "docs/lease-birch.md"])

    for expected in [["980", "1,150", "Not stated"], ["1,150", "980", "Not stated"]]:
        page.locator("#grid-table thead").get_by_role("button", name=RENT).click()
        expect(cells(page)).to_contain_text(expected)

    cells(page).first.click()
    expect(page.locator("#grid-evidence")).to_contain_text("The rent is £1,150 a month.")
    expect(page.locator("#grid-evidence .evidence")).to_have_text("Clear evidence")
    page.locator("#grid-evidence .sources button").click()
    assert "1,150" in marked(page)
    page.locator("#grid-correction").fill("£900")
    page.keyboard.press("Enter")
    expect(cells(page)).to_contain_text(["980", "£900corrected", "Not stated"])

    add_column(page, "=What colour is the gate?", "text")
    run(page, 6)
    page.reload()
    expect(cells(page)).to_contain_text(["Not stated", "£900corrected", "980"])
    expect(cells(page, 2)).to_contain_text(["green", "Not stated", "Not stated"])
    expect(page.locator("#grid-chosen")).to_have_text("Documents: 3 of 4")

    with page.expect_download() as saved:
        page.locator("#grid-csv").click()
    header, _, alder, _ = csv.reader(Path(saved.value.path()).read_text(encoding="utf-8-sig").splitlines(keepends=True))
    assert header[2] == "'=What colour is the gate?" and alder[:2] == ["docs/lease-alder.md", "900"] and alder[5].startswith(alder[0])
    with page.expect_download() as saved:
        page.locator("#grid-xlsx").click()
    assert b"<v>900</v>" in zipfile.ZipFile(saved.value.path()).read("xl/worksheets/sheet1.xml")

    cells(page).nth(1).click()
    page.locator("#grid-uncorrect").click()
    expect(cells(page).nth(1)).to_contain_text("1,150")
    page.locator("#nav-grid").click()
    page.locator("#grid-list a").click()
    page.locator("#grid-delete").click()
    page.locator("#confirm-yes").click()
    expect(page.locator("#grid-table")).to_be_hidden()
    expect(page.locator("#grid-list a")).to_have_count(0)


def test_a_long_grid_shows_its_progress_and_stops(tmp_path: Path, visit: Visit) -> None:
    kb = Kb(tmp_path)
    kb.ingest({f"{number:03}.md": f"The rent is £{number + 100} a month." for number in range(150)})
    with kb.serve() as served:
        page = visit(served)
        page.locator("#nav-grid").click()
        page.locator("#grid-question").fill(RENT)
        page.locator("#grid-run").click()
        expect(cells(page).first).to_contain_text("100")
        expect(page.locator("#grid-progress")).to_be_visible()
        page.locator("#grid-stop").click()
        expect(page.locator("#grid-status")).to_contain_text("Run it to fill the rest")
        expect(cells(page).last).to_have_text("…")


def test_the_grid_works_in_chinese_on_a_phone_and_passes_axe(agency: Served, visit: Visit) -> None:
    page = visit(agency, agency.kb.add_token("bo"), locale="zh-CN", **PHONE)
    page.evaluate("location.hash = 'grid'")
    choose(page, "garage.md")
    page.locator("#grid-question").fill("Is the rent paid by the week or by the month?")
    page.locator("#grid-type").select_option("choice")
    page.locator("#grid-choices").fill("week，month")
    page.locator("#grid-run").click()
    expect(page.locator("#grid-status")).to_have_text("已完成：1 / 1")
    expect(page.locator("#grid-columns")).to_contain_text("week / month")
    cells(page).click()
    expect(page.locator("#grid-correction")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.evaluate(Path(os.environ["TEST_AXE"]).read_text())
    violations = page.evaluate("axe.run({runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa']})")["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []

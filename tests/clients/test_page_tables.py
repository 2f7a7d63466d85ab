"""The result of a table's query on the web page."""

import csv
import subprocess
from pathlib import Path

from browsing import Visit, ask
from playwright.sync_api import expect
from served import PATIENCE_SECONDS, Served

SPEND = "Team,Person,Spent\n=cmd(),Al,10\nDev,Bo,25\nDev,Cy,5\n"
# Commas, double quotes, UTF-8, from the first line.
CSV_OPTIONS = "44,34,76,1"


def in_libreoffice(file: Path) -> list[str]:
    """What it makes of the second column: its sum and how many numbers it has, and the last cell of the first."""
    folder = file.parent / f"{file.suffix[1:]}-office"

    def convert(source: Path, kind: str, *options: str) -> Path:
        command = ["soffice", f"-env:UserInstallation={(file.parent / 'profile').as_uri()}", "--headless", *options]
        subprocess.run([*command, "--convert-to", kind, "--outdir", folder, source], check=True, timeout=PATIENCE_SECONDS)
        return folder / f"{source.stem}.{kind}"

    opened = convert(file, "fods", *([f"--infilter=CSV:{CSV_OPTIONS}"] if file.suffix == ".csv" else []))
    formulas = ["SUM([.B3:.B999])", "COUNT([.B3:.B999])", 'INDEX([.A3:.A999];COUNTA([.A3:.A999]))']
    cells = "".join(f'<table:table-cell table:formula="of:={formula}"/>' for formula in formulas)
    opened.write_text(opened.read_text().replace("<table:table-row", f"<table:table-row>{cells}</table:table-row><table:table-row", 1))
    return next(csv.reader(convert(opened, "csv").read_text().splitlines()))


def test_a_long_result_is_charted_and_saved_whole_and_sums_rightly(visit: Visit, empty: Served) -> None:
    towns = "".join(f'Town {n},"£1,000.{n:02}"\n' for n in range(60))
    empty.kb.ingest({"profit.csv": f'Town,Profit\n=1+1,"-£29,538.21"\n{towns}'})
    page = visit(empty)
    ask(page, "Total profit by town")
    assert "{" not in page.locator(".steps").inner_text()
    expect(page.locator(".chart .bar")).to_have_count(50)
    expect(page.locator(".extras")).to_contain_text("first 50 of 61 groups")
    for kind, formula in [("CSV", "'=1+1"), ("XLSX", "=1+1")]:
        with page.expect_download() as saved:
            page.get_by_role("button", name=f"Download as {kind}").click()
        saved.value.save_as(file := empty.kb.home / saved.value.suggested_filename)
        assert in_libreoffice(file) == ["30479.49", "61", formula]


def test_a_group_without_a_number_keeps_its_place_in_the_chart(visit: Visit, empty: Served) -> None:
    empty.kb.ingest({"spend.csv": SPEND + "Ops,Di,TBC\nWeb,Ed,-15\n"})
    page = visit(empty)
    ask(page, "Total spent by team")
    assert page.locator(".chart .bar").evaluate_all("bars => bars.map(bar => parseInt(bar.style.width))") == [100, 33, 50, 0]


def test_the_sql_of_a_figure_can_be_changed_and_run_again(visit: Visit, empty: Served) -> None:
    empty.kb.ingest({"spend.csv": SPEND})
    page = visit(empty)
    ask(page, "What is the total spent?")
    page.get_by_text("Edit the SQL").click()
    sql, run = page.get_by_role("textbox", name="SQL"), page.get_by_role("button", name="Run", exact=True)
    expect(sql).to_have_value('SELECT sum("Spent") FROM t')
    sql.fill("SELECT Nobody FROM t")
    run.click()
    expect(page.locator(".sql .notice")).to_contain_text("no such column")
    sql.fill("SELECT '<b>' || Person AS name, Spent / 2 AS half FROM t WHERE Spent > 20")
    run.click()
    expect(page.locator(".sql td")).to_have_text(["<b>Bo", "12.5"])
    with page.expect_download() as saved:
        page.get_by_role("button", name="Download as CSV").click()
    assert saved.value.path().read_text("utf-8-sig").splitlines() == ['"name","half"', '"<b>Bo",12.5']

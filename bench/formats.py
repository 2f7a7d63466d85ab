#!/usr/bin/env python3
"""Ingests one large file of each kind, and one ten times its size, with no model: time and memory should grow in line."""

import argparse
import random
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from harness import Kb

CHANCE = random.Random(7)
WORDS = ["".join(CHANCE.choices("etaoinshrdlucmfw", k=CHANCE.randint(2, 9))) for _ in range(5000)]
OFFICE = "http://schemas.openxmlformats.org"


def words(count: int) -> str:
    return " ".join(CHANCE.choices(WORDS, k=count))


def pdf(path: Path, pages: int) -> None:
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(pages))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {pages}>>"]
    objects.append("<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>")
    for page in range(pages):
        text = "".join(f"BT /F 10 Tf 72 {720 - 14 * line} Td ({words(12)}) Tj ET\n" for line in range(40))
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {5 + 2 * page} 0 R>>")
        objects.append(f"<</Length {len(text)}>>\nstream\n{text}endstream")
    with path.open("w") as file:
        file.write("%PDF-1.4\n")
        table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            table += f"{file.tell():010} 00000 n \n"
            file.write(f"{number} 0 obj\n{body}\nendobj\n")
        file.write(f"{table}trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{file.tell()}\n%%EOF\n")


def xlsx(path: Path, rows: int) -> None:
    def relation(kind: str, target: str) -> str:
        link = f'<Relationship Id="a" Type="{OFFICE}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
        return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{link}</Relationships>'

    def row(number: int) -> str:
        cells = (f'<c r="{column}{number}" t="inlineStr"><is><t>{words(2)}</t></is></c>' for column in "ABCD")
        return f'<row r="{number}">{"".join(cells)}</row>'

    names = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", relation("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", relation("worksheet", "sheet.xml"))
        book.writestr("xl/workbook.xml", f'<workbook {names}><sheets><sheet name="A" r:id="a"/></sheets></workbook>')
        data = "".join(map(row, range(1, rows + 1)))
        book.writestr("xl/sheet.xml", f"<worksheet {names}><sheetData>{data}</sheetData></worksheet>")


def csv(path: Path, rows: int) -> None:
    path.write_text("".join(",".join(words(2) for _ in range(4)) + "\n" for _ in range(rows)))


def one_line(path: Path, count: int) -> None:
    path.write_text(words(count))


def mailbox(path: Path, messages: int) -> None:
    """Threads of five, in which each message quotes all before it."""
    with path.open("w") as file:
        subject = body = ""
        for number in range(messages):
            quoted = "".join(f"> {line}\n" for line in body.splitlines()) if number % 5 else ""
            subject = subject if quoted else words(4)
            body = "".join(f"{words(12)}\n" for _ in range(5)) + f"\n{quoted}"
            fields = f"From: {words(1)}@example.com\nSubject: {subject}\nDate: Mon, 2 Mar 2026 09:00:00 +0000"
            file.write(f"From sender Mon Mar  2 09:00:00 2026\n{fields}\n\n{body}\n")


KINDS: list[tuple[str, str, Callable[[Path, int], None], int]] = [
    ("PDF pages", "pdf", pdf, 100),
    ("XLSX rows", "xlsx", xlsx, 10_000),
    ("CSV rows", "csv", csv, 10_000),
    ("messages in a mailbox", "mbox", mailbox, 5_000),
    ("words on one line", "txt", one_line, 150_000),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    binary = parser.parse_args().binary.resolve()
    print("| File | Time and peak memory | At ten times the size |\n|---|---|---|")
    for name, extension, write, size in KINDS:
        cells = []
        for scaled in (size, 10 * size):
            with tempfile.TemporaryDirectory() as scratch:
                kb, path = Kb(binary, Path(scratch)), Path(scratch) / f"large.{extension}"
                kb.environment |= {"HF_HOME": scratch, "HF_HUB_OFFLINE": "1"}
                write(path, scaled)
                run = kb.timed("ingest", path)
                cells.append(f"{run.seconds:.1f} s, {run.peak_mb:.0f} MB")
        print(f"| {size:,} {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

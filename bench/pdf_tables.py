#!/usr/bin/env python3
"""Reads PDFs with no model, and counts the labelled figures that stand under the right row and column.

Each line of the labels is one table: its `file`, its `page`, its `half`, its `scale` or null, and its `figures`.
A figure has its `row`, its `value`, and in `column` each phrase that its column's header must hold.
"""

import argparse
import json
import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Table:
    page: int
    caption: str
    header: list[str]
    rows: list[list[str]]


def read(binary: Path, file: Path) -> Any:
    """What kb's reader makes of a file, asked for as `kb ingest` asks, with OCR put off."""
    data = file.read_bytes()
    with subprocess.Popen([binary, "--kb-helper", "extract"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1 << 16) as child:
        assert child.stdin and child.stdout and child.stdout.readline().startswith(b"helper of kb")
        child.stdin.write(json.dumps({"work": {"Read": "pdf"}, "size": len(data), "limits": {}}).encode() + b"\n" + data)
        child.stdin.flush()
        while "Done" not in (message := json.loads(child.stdout.readline())):
            child.stdin.write(b'"Deferred"\n')
            child.stdin.flush()
    return message["Done"]["Ok"]["content"]


def tables(content: Any) -> list[Table]:
    text, found = content["text"].encode(), []
    captions = {it["range"][0]: it["kind"]["table"].get("caption", []) for it in content.get("blocks", []) if "table" in it["kind"]}
    for table in re.finditer(rb"(?m)(?:^\|.*\n)+", text):
        place = [region["place"] for region in content["regions"] if region["start"] <= table.start()][-1]
        header, _, *rows = [re.split(r"(?<!\\)\|", line)[1:-1] for line in table[0].decode().splitlines()]
        found.append(Table(place.get("page", 0), " ".join(captions.get(table.start(), [])), header, rows))
    return found


def plain(text: str) -> str:
    """Without white space, case, and the marks of footnotes."""
    return re.sub(r"[\s*⁰¹²³⁴-⁹⁽⁾]", "", text).lower()


def amount(text: str) -> str:
    """The sign of a currency may stand before a figure, and that of a percentage after it."""
    return re.sub(r"^(\(?)\$|%(\)?)$", r"\1\2", plain(text))


def is_right(table: Table, figure: Any, phrases: set[str]) -> bool:
    """The row's label and the cell are exact. The header has the column's phrases, and none that is only another's."""
    own = [plain(phrase) for phrase in figure["column"]]
    others = [phrase for phrase in phrases if not any(phrase in it for it in own)]
    columns = [at for at, it in enumerate(map(plain, table.header)) if all(x in it for x in own) and not any(x in it for x in others)]
    rows = [row for row in table.rows if plain(row[0]) == plain(figure["row"])]
    return any(at > 0 and amount(row[at]) == amount(figure["value"]) for row in rows for at in columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("folder", type=Path, help="holds the PDFs")
    parser.add_argument("labels", type=Path, help="JSON Lines")
    parser.add_argument("--half", help="score only the tables of this half")
    parser.add_argument("--misses", action="store_true", help="list the figures that are not right")
    arguments = parser.parse_args()
    started = time.perf_counter()
    contents = {file.name: read(arguments.binary, file) for file in sorted(arguments.folder.glob("*.pdf"))}
    print(f"read {len(contents)} files in {time.perf_counter() - started:.1f} s")
    found = {name: tables(content) for name, content in contents.items()}
    labels = [it for it in map(json.loads, arguments.labels.read_text().splitlines()) if arguments.half in (None, it["half"])]
    figures, scales = [], []
    for label in labels:
        phrases = {plain(phrase) for figure in label["figures"] for phrase in figure["column"]}
        on_page = [table for table in found[label["file"]] if table.page == label["page"]]
        holders = []
        for figure in label["figures"]:
            right = [table for table in on_page if is_right(table, figure, phrases)]
            figures.append(bool(right))
            holders += right
            if arguments.misses and not right:
                print(f"  {label['file']}, page {label['page']}: {figure}")
        if label["scale"]:
            scales.append(any(label["scale"] in plain("".join([it.caption, *it.header, it.rows[0][0]])) for it in holders))
    print(f"{sum(figures)} of {len(figures)} figures in {len(labels)} tables are right: {sum(figures) / len(figures):.3f}")
    print(f"{sum(scales)} of {len(scales)} tables that state a scale have it in their caption, header or first row")


if __name__ == "__main__":
    main()

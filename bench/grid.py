#!/usr/bin/env python3
"""Scores `kb grid` on labelled cells, with no chat model.

A set is a folder with `docs/` and `grid.jsonl`. Each line is a column: its `question`, `type`, any `choices`, its `part`,
and `cells`, which gives for each file's name the texts of which a right value holds one, or null if it is not stated.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from harness import Kb


def holds(text: str, wanted: str) -> bool:
    """As whole words or figures, in any case."""
    return re.search(rf"(?<![a-z0-9]){re.escape(wanted.lower())}(?![0-9])", " ".join(text.lower().split())) is not None


def is_right(cell: dict[str, Any], kind: str, wanted: list[str]) -> bool:
    """A clear cell with no short value is shown as its quote, which then has to hold the answer."""
    if kind in ("yes_no", "choice"):
        return cell["value"] in wanted
    return any(holds(cell["value"] or cell["quote"], text) for text in wanted)


def as_line(column: dict[str, Any]) -> str:
    choices = f"({'|'.join(column['choices'])})" if "choices" in column else ""
    return f"{column['type']}{choices}: {column['question']}"


def score(kb: Kb, folder: Path, part: str | None, show: bool) -> Counter[str]:
    columns = [json.loads(line) for line in (folder / "grid.jsonl").read_text().splitlines()]
    columns = [column for column in columns if part in (None, column["part"])]
    del kb.environment["KB_EMBEDDING__MODEL"]
    kb.environment["KB_INGEST__OCR"] = "false"
    kb.run("ingest", folder / "docs")
    run = kb.timed("grid", "--json", "--again", *map(as_line, columns))
    grid = json.loads(run.output)
    counts = Counter(worked=grid["total"], milliseconds=round(run.seconds * 1000))
    for row in grid["rows"]:
        name = Path(row["path"]).name
        for column, cell in zip(columns, row["cells"], strict=True):
            if name not in column["cells"]:
                continue
            wanted, is_clear = column["cells"][name], cell["evidence"] == "clear"
            right = is_clear and wanted is not None and is_right(cell, column["type"], wanted)
            counts.update(cells=1, stated=int(wanted is not None), clear=int(is_clear), right=int(right))
            counts.update(stated_and_clear=int(is_clear and wanted is not None), no_value=int(is_clear and not cell["value"]))
            if show:
                facts = {field: cell.get(field) for field in ("evidence", "confidence", "value", "quote")}
                label = {"question": column["question"], "file": name, "wanted": wanted, "right": right}
                print(json.dumps(label | facts, ensure_ascii=False))
    return counts


def report(name: str, counts: Counter[str]) -> None:
    print(
        f"{name}: {counts['cells']} cells, {counts['stated']} stated;"
        f" {counts['right']} of {counts['clear']} clear ones right ({counts['right'] / max(counts['clear'], 1):.2f}),"
        f" {counts['no_value']} with no short value; {counts['stated_and_clear'] / max(counts['stated'], 1):.2f} of the stated clear;"
        f" {counts['milliseconds'] / counts['worked']:.0f} ms a cell",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--part", help="only the columns of this part")
    parser.add_argument("--keep", type=Path, help="keep each set's data in this folder, so that it is ingested once")
    parser.add_argument("--show", action="store_true", help="print each cell")
    arguments = parser.parse_args()
    total = Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        for folder in arguments.sets:
            counts = score(Kb(arguments.binary, (arguments.keep or Path(scratch)) / folder.name), folder, arguments.part, arguments.show)
            report(folder.name, counts)
            total += counts
    report("all", total)


if __name__ == "__main__":
    main()

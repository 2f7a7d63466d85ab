#!/usr/bin/env python3
"""Scores `kb grid` on labelled cells with no chat model, or with `--cost` times its cells against plain questions.

A set is a folder with `docs/` and `grid.jsonl`. Each line is a column: its `question`, `type`, any `choices`, its `part`,
and `cells`, which gives for each file's name the texts of which a right value holds one, or null if it is not stated.
"""

import argparse
import http.client
import json
import os
import re
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from harness import Kb


def holds(text: str, wanted: str) -> bool:
    """As whole words or figures, in any case. Chinese has no space before the next figure."""
    end = "(?![0-9])" if wanted[-1].isascii() else ""
    return re.search(rf"(?<![a-z0-9]){re.escape(wanted.lower())}{end}", " ".join(text.lower().split())) is not None


def is_right(cell: dict[str, Any], kind: str, wanted: list[str]) -> bool:
    """A clear cell with no short value is shown as its quote, which then has to hold the answer."""
    if kind in ("yes_no", "choice"):
        return cell["value"] in wanted
    return any(holds(cell["value"] or cell["quote"], text) for text in wanted)


def as_line(column: dict[str, Any]) -> str:
    choices = f"({'|'.join(column['choices'])})" if "choices" in column else ""
    return f"{column['type']}{choices}: {column['question']}"


def read_columns(folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (folder / "grid.jsonl").read_text().splitlines()]


def ingested(binary: Path, folder: Path, home: Path) -> Kb:
    """A kb that has the set's documents, under the embedding model that it would choose for them."""
    kb = Kb(binary, home)
    del kb.environment["KB_EMBEDDING__MODEL"]
    kb.environment["KB_INGEST__OCR"] = "false"
    kb.run("ingest", folder / "docs")
    return kb


def call(kb: Kb, path: str, body: dict[str, Any] | None = None) -> Any:
    connection = http.client.HTTPConnection(kb.address)
    connection.request("POST" if body else "GET", path, json.dumps(body).encode() if body else None)
    reply = connection.getresponse()
    if reply.status >= 300:
        raise SystemExit(f"{path}: {reply.read().decode()}")
    return json.load(reply)


def run_column(kb: Kb, column: dict[str, Any], paths: list[str]) -> None:
    grid = call(kb, "/v1/grids", {"questions": [as_line(column)], "path": paths, "again": True})
    while grid["state"] == "running":
        time.sleep(1)
        grid = call(kb, f"/v1/grids/{grid['id']}?brief=true")


def ask_each(kb: Kb, column: dict[str, Any], paths: list[str]) -> None:
    for path in paths:
        call(kb, "/v1/ask", {"question": column["question"], "path": path})


def processor_ms(pid: int) -> int:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) * 1000 // os.sysconf("SC_CLK_TCK")


def cost(kb: Kb, columns: list[dict[str, Any]], documents: int) -> Counter[str]:
    """A warm server's processor time, which waiting for a grid does not add to. The two ways take turns to go first."""
    paths = [document["path"] for document in json.loads(kb.run("list", "--json"))["documents"]][:documents]
    totals, ways = Counter[str](), [("grid", run_column), ("ask", ask_each)]
    with kb.serve() as server:
        ask_each(kb, columns[0], paths)
        for column in columns:
            spent = {"cells": len(paths)}
            for name, way in ways:
                before = processor_ms(server.pid)
                way(kb, column, paths)
                spent[name] = processor_ms(server.pid) - before
            totals.update({f"{kind} {name}": value for name, value in spent.items() for kind in (column["type"], "all")})
            ways.reverse()
    return totals


def report_cost(totals: Counter[str]) -> None:
    for kind in ("text", "number", "date", "yes_no", "choice", "all"):
        if cells := totals[f"{kind} cells"]:
            cell, question = totals[f"{kind} grid"] / cells, totals[f"{kind} ask"] / cells
            print(f"{kind}: {cells} cells, {cell:.0f} ms a cell, {question:.0f} ms a question ({cell / question:.2f})")


def score(kb: Kb, columns: list[dict[str, Any]], show: bool) -> Counter[str]:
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
    parser.add_argument("--cost", type=int, metavar="DOCUMENTS", help="time the cells of so many documents of each set")
    arguments = parser.parse_args()
    total = Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        for folder in arguments.sets:
            kb = ingested(arguments.binary, folder, (arguments.keep or Path(scratch)) / folder.name)
            columns = [column for column in read_columns(folder) if arguments.part in (None, column["part"])]
            if arguments.cost:
                total += cost(kb, columns, arguments.cost)
            else:
                counts = score(kb, columns, arguments.show)
                report(folder.name, counts)
                total += counts
    if arguments.cost:
        report_cost(total)
    else:
        report("all", total)


if __name__ == "__main__":
    main()

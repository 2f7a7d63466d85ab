#!/usr/bin/env python3
"""Fits the weights that choose a grid cell's quote and give its chance, and scores each set with weights that never saw it.

Each SET is a folder for `bench/grid.py`. The judge reads the quotes that the weights of BINARY choose, so if the weights
under "pick" move far, build again and repeat. The script writes src/grid/fitted.json, and needs numpy.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from fit import ROOT, Row, Signals, Vector, Weights, descend, matrix

from grid import as_line, holds, ingested, is_right, read_columns

# A signal is listed only where it helps on sets that are left out.
PICK = {
    "keywords": ["coverage", "typed"],
    "english": ["logit", "meaning", "typed", "opening"],
    "multilingual": ["logit", "passage_logit", "meaning", "coverage", "typed"],
}
VERDICT = {
    "english": ["bias", "logit", "share", "typed"],
    "multilingual": ["bias", "logit", "share", "coverage"],
    "judge": ["bias", "agrees", "marked", "share", "typed"],
    "yes_no": ["bias", "decided", "logit", "meaning"],
}
# The chance from which a cell is clear under the default settings.
CLEAR = 0.75


@dataclass
class Cell:
    source: str
    is_stated: bool
    is_yes_or_no: bool
    # Which models scored the candidates, and which gave the verdict.
    reranker: str
    fit: str
    # Best first.
    candidates: list[Row]
    # It holds if the cell's value is right. A cell with no value has none.
    verdict: Row | None


def run(binary: Path, folder: Path, logs: Path) -> list[Cell]:
    """Works the set with a threshold of 0, so that each cell gives the value it has, unless that run is on record."""
    name, columns = f"{folder.resolve().parent.name}-{folder.name}", read_columns(folder)
    report, log = logs / f"{name}.json", logs / f"{name}.log"
    if not report.exists():
        kb = ingested(binary, folder, logs / name)
        settings = {"KB_LOG__LEVEL": "debug", "KB_LOG__JSON": "true", "KB_SEARCH__REFUSAL_THRESHOLD": "0"}
        with log.open("w") as errors:
            command = [str(binary), "grid", "--json", "--again", *map(as_line, columns)]
            report.write_bytes(subprocess.check_output(command, env=kb.environment | settings, stderr=errors))
    events = [json.loads(line) for line in log.read_text().split("\n") if line.startswith("{")]
    records = {(it["path"], it["question"]): it for it in (json.loads(event["cell"]) for event in events if "cell" in event)}
    cells = []
    for row in json.loads(report.read_text())["rows"]:
        for column, cell in zip(columns, row["cells"], strict=True):
            if Path(row["path"]).name not in column["cells"]:
                continue
            wanted = column["cells"][Path(row["path"]).name] or []
            record = records.get((row["path"], column["question"]), {"pick": ["", []], "verdict": ["", {}]})
            (reranker, texts), (fit, signals) = record["pick"], record["verdict"]
            candidates = [Row(own, any(holds(text, it) for it in wanted)) for text, own in texts]
            verdict = Row(signals, is_right(cell, column["type"], wanted)) if fit and cell["evidence"] == "clear" else None
            cells.append(Cell(name, bool(wanted), column["type"] == "yes_no", reranker, fit, candidates, verdict))
    return cells


def fit_pick(cells: list[Cell], fit: str) -> Signals:
    """A softmax over each cell's candidates. The label of a yes or no does not say which candidate tells it."""
    cells = [it for it in cells if fit in (it.reranker, "keywords") and not it.is_yes_or_no and any(row.holds for row in it.candidates)]
    rows = [row for it in cells for row in it.candidates]
    owner = np.repeat(range(len(cells)), [len(it.candidates) for it in cells])
    signals, is_answer = matrix(rows, PICK[fit]), np.array([row.holds for row in rows])

    def gradient(weights: Vector) -> Vector:
        odds = np.exp(signals @ weights)
        error = odds / np.bincount(owner, odds)[owner] - is_answer * odds / np.bincount(owner, is_answer * odds)[owner]
        return np.asarray(error @ signals / len(cells))

    return descend(gradient, PICK[fit], signals.std(axis=0))


def fit_verdict(cells: list[Cell], fit: str) -> Signals:
    """A logistic fit. Weights for English with the judge turned off are learnt from the candidates that it would get."""
    if fit == "english":
        rows = [it.candidates[0] for it in cells if it.reranker == fit and not it.is_yes_or_no]
    else:
        rows = [it.verdict for it in cells if it.verdict and it.fit == fit]
    names = VERDICT[fit]
    signals, is_correct = matrix(rows, names), np.array([row.holds for row in rows])
    middle = signals.mean(axis=0) * np.array([name != "bias" for name in names])
    centred = signals - middle
    weights = descend(lambda it: np.asarray((1 / (1 + np.exp(-centred @ it)) - is_correct) @ centred / len(rows)), names, signals.std(0))
    return weights | {"bias": round(weights["bias"] - float(middle @ np.array(list(weights.values()))), 3)}


def count(cells: list[Cell], verdicts: Weights) -> Counter[str]:
    counts = Counter[str]()
    for cell in cells:
        counts.update(stated=int(cell.is_stated))
        if cell.verdict:
            odds = sum(weight * cell.verdict.signals[name] for name, weight in verdicts[cell.fit].items())
            if 1 / (1 + np.exp(-odds)) >= CLEAR:
                counts.update(clear=1, right=int(cell.verdict.holds), stated_and_clear=int(cell.is_stated))
    return counts


def fit_and_score(cells: list[Cell]) -> None:
    def verdicts(left_out: str) -> Weights:
        return {fit: fit_verdict([it for it in cells if it.source != left_out], fit) for fit in VERDICT}

    fitted = {"pick": {fit: fit_pick(cells, fit) for fit in PICK}, "verdict": verdicts("")}
    (ROOT / "src/grid/fitted.json").write_text(json.dumps(fitted, indent=1) + "\n")
    sources = dict.fromkeys(it.source for it in cells)
    scores = {source: count([it for it in cells if it.source == source], verdicts(source)) for source in sources}
    print(f"{'left out':20} clear ones right, stated ones clear")
    for name, counts in (scores | {"all": sum(scores.values(), Counter[str]())}).items():
        print(f"{name:20} {counts['right']} of {counts['clear']}, {counts['stated_and_clear']} of {counts['stated']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", metavar="BINARY", type=Path)
    parser.add_argument("sets", metavar="SET", type=Path, nargs="+", help="at least two in English and two in Chinese")
    parser.add_argument("--logs", metavar="DIR", type=Path, help="keep each run here, and skip those that are here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        logs = arguments.logs or Path(scratch)
        logs.mkdir(exist_ok=True)
        fit_and_score([cell for folder in arguments.sets for cell in run(arguments.binary, folder, logs)])


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Fits the weights that choose a quote and give its probability, and scores each set with weights that never saw it.

Each SET is a folder for `kb eval questions`; one without `docs` is asked of `corpus`. The result does not depend on
the weights that BINARY was built with. The script writes src/search/evidence/fitted.json, and needs numpy.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parent.parent
Vector = NDArray[np.float64]
Signals = dict[str, float]
Weights = dict[str, Signals]

KEYWORDS = ["unit_coverage", "block_coverage", "found", "length"]
# A signal is listed only where it helps on sets that are left out.
PICK = {
    "keywords": KEYWORDS,
    "vectors": [*KEYWORDS, "passage_coverage", "unit_meaning", "passage_meaning"],
    "english": ["passage_coverage", "length", "unit_meaning", "passage_meaning", "unit_logit"],
    "multilingual": ["block_coverage", "found", "unit_meaning", "unit_logit", "passage_logit"],
}
JUDGED = ["bias", "unit_meaning", "answerable", "agrees"]
VERDICT = {
    "keywords": ["bias", "unit_coverage", "passage_coverage"],
    "vectors": ["bias", "passage_coverage", "unit_meaning"],
    "english": ["bias", "unit_meaning", "quoted_share"],
    "multilingual": ["bias", "unit_logit", "passage_logit", "passage_share", "known_coverage"],
    "across": ["bias", "unit_logit", "passage_share"],
    "base_judge": JUDGED,
    "large_judge": JUDGED,
}
MAY_BE_NEGATIVE = {"bias", "known_coverage"}
RIDGE = 0.005
# The share of questions that are taken to have an answer. A reranker with no judge cannot tell a near miss from an
# answer as well on unseen documents, so its verdicts are held to more caution.
ANSWERABLE = {"english": 0.5, "multilingual": 0.4}
USUALLY_ANSWERABLE = 0.6


@dataclass
class Row:
    signals: Signals
    holds: bool


@dataclass
class Asked:
    source: str
    answers: list[str]
    # Which models scored the units, and which gave the verdict.
    reranker: str = ""
    fit: str = ""
    units: list[Row] = field(default_factory=list)
    verdict: Row | None = None


@dataclass
class Runner:
    binary: Path
    most: int
    logs: Path

    def run(self, name: str, folder: Path, weights: dict[str, Weights], settings: dict[str, str]) -> tuple[Any, list[Asked]]:
        """Puts an even sample of the set's questions to kb, unless the run of that name is on record."""
        lines = (folder / "questions.jsonl").read_text().splitlines()
        lines = [lines[at * len(lines) // min(self.most, len(lines))] for at in range(min(self.most, len(lines)))]
        report, log = (self.logs / f"{name}-{folder.name}.{ending}" for ending in ("json", "log"))
        if not report.exists():
            with tempfile.TemporaryDirectory() as sample, log.open("w") as errors:
                Path(sample, "questions.jsonl").write_text("\n".join(lines))
                Path(sample, "weights.json").write_text(json.dumps(weights))
                docs = folder / "docs" if (folder / "docs").is_dir() else ROOT / "corpus"
                command = [str(self.binary), "eval", "questions", sample, "--json", "--docs", str(docs)]
                own = {"KB_LOG__LEVEL": "debug", "KB_LOG__JSON": "true", "XDG_CONFIG_HOME": sample} | settings
                command += ["--weights", f"{sample}/weights.json"]
                report.write_bytes(subprocess.check_output(command, env=os.environ | own, stderr=errors))
        return json.loads(report.read_text()), read_log(log, folder.name, lines)


def bare(text: str) -> str:
    return re.sub(r"[\s*_`]", "", text).lower()


def read_log(log: Path, source: str, lines: list[str]) -> list[Asked]:
    """Of a question that was searched for in several wordings, the first counts."""
    questions = map(json.loads, lines)
    asked: list[Asked] = []
    for event in (json.loads(line) for line in log.read_text().split("\n") if line.startswith("{")):
        if "asking" in event:
            question = next(questions)
            answers = [question["answer"], *question.get("any_of", [])] if question["file"] else []
            asked.append(Asked(source, [bare(answer) for answer in answers]))
        elif "fitting" in event:
            decision, fit, texts = json.loads(event["fitting"])
            rows = [Row(signals, any(answer in bare(text) for answer in asked[-1].answers)) for text, signals in texts]
            if decision == "pick" and not asked[-1].reranker:
                asked[-1].reranker, asked[-1].units = fit, rows
            elif decision == "verdict" and not asked[-1].fit:
                asked[-1].fit, asked[-1].verdict = fit, rows[0]
    return asked


def matrix(rows: list[Row], names: list[str]) -> Vector:
    return np.array([[row.signals.get(name, 0.0) for name in names] for row in rows])


def descend(gradient: Callable[[Vector], Vector], names: list[str], spread: Vector) -> Signals:
    """Holding each weight to its expected sign keeps the fit from learning one set's quirks."""
    least = np.array([-np.inf if name in MAY_BE_NEGATIVE else 0 for name in names])
    is_signal = np.array([name != "bias" for name in names])
    spread = np.where(is_signal, spread + 1e-6, 1.0)
    weights, velocity = np.zeros(len(names)), np.zeros(len(names))
    for _ in range(1500):
        velocity = 0.95 * velocity - 0.05 * (gradient(weights / spread) / spread + RIDGE * weights * is_signal)
        weights = np.maximum(weights + velocity, least)
    return {name: round(float(weight), 3) for name, weight in zip(names, weights / spread, strict=True)}


def evenly(groups: list[object]) -> Vector:
    """Weights that give each group the same say."""
    sizes = {group: groups.count(group) for group in groups}
    return np.array([1 / sizes[group] / len(sizes) for group in groups])


def fit_pick(asked: list[Asked], fit: str) -> Signals:
    """A softmax over each question's units. Weights for no reranker are learnt from the questions of both."""
    asked = [it for it in asked if any(unit.holds for unit in it.units) and fit in (it.reranker, "keywords", "vectors")]
    units = [unit for it in asked for unit in it.units]
    owner = np.repeat(range(len(asked)), [len(it.units) for it in asked])
    signals, holds, say = matrix(units, PICK[fit]), np.array([unit.holds for unit in units]), evenly([it.source for it in asked])

    def gradient(weights: Vector) -> Vector:
        odds = np.exp(signals @ weights)
        error = odds / np.bincount(owner, odds)[owner] - holds * odds / np.bincount(owner, holds * odds)[owner]
        return np.asarray((error * say[owner]) @ signals)

    return descend(gradient, PICK[fit], signals.std(axis=0))


def teaches(asked: Asked, fit: str) -> bool:
    """Whether the question has all the signals of this fit, on their scale."""
    if fit in ("english", "across"):
        return asked.reranker == ("english" if fit == "english" else "multilingual")
    return fit in (asked.fit, "keywords", "vectors")


def fit_verdict(asked: list[Asked], fit: str) -> Signals:
    """A logistic fit, in which each set counts alike, however many questions it has."""
    pairs = [(it, it.verdict) for it in asked if it.verdict and teaches(it, fit)]
    rows, names = [row for _, row in pairs], VERDICT[fit]
    signals, holds = matrix(rows, names), np.array([row.holds for row in rows])
    say = evenly([(it.source, bool(it.answers)) for it, _ in pairs])
    prior = ANSWERABLE.get(fit, USUALLY_ANSWERABLE)
    say *= np.array([prior if it.answers else 1 - prior for it, _ in pairs])
    say /= say.sum()
    middle = signals.mean(axis=0) * np.array([name != "bias" for name in names])
    centred = signals - middle
    weights = descend(lambda it: np.asarray((say * (1 / (1 + np.exp(-centred @ it)) - holds)) @ centred), names, signals.std(axis=0))
    return weights | {"bias": round(weights["bias"] - float(middle @ np.array(list(weights.values()))), 3)}


def fit_and_score(runner: Runner, sets: list[Path], scored: str | None) -> None:
    # With no weights for the verdict, every quote is judged, and every question's first wording is taken.
    unfitted: Weights = {fit: {} for fit in VERDICT}
    every_quote = {"KB_SEARCH__REFUSAL_THRESHOLD": "0"}
    unjudged = every_quote | {"KB_SEARCH__JUDGE": "false"}
    found = [it for folder in sets for it in runner.run("units", folder, {"pick": unfitted, "verdict": unfitted}, unjudged)[1]]

    def picks(left_out: str) -> Weights:
        return {fit: fit_pick([it for it in found if it.source != left_out], fit) for fit in PICK}

    # A verdict is fitted to quotes that were chosen as they are on unseen documents.
    judged: dict[str, list[Asked]] = {"large": [], "base": []}
    for folder in sets:
        weights = {"pick": picks(folder.name), "verdict": unfitted}
        for judge, asked in judged.items():
            if judge == "large" or any(it.source == folder.name and it.fit == "large_judge" for it in judged["large"]):
                asked += runner.run(judge, folder, weights, every_quote | {"KB_SEARCH__JUDGE_MODEL": judge})[1]

    def fitted(left_out: str) -> dict[str, Weights]:
        kept = {judge: [it for it in asked if it.source != left_out] for judge, asked in judged.items()}
        verdicts = {fit: fit_verdict(kept["base" if fit == "base_judge" else "large"], fit) for fit in VERDICT}
        return {"pick": picks(left_out), "verdict": verdicts}

    (ROOT / "src/search/evidence/fitted.json").write_text(json.dumps(fitted(""), indent=1) + "\n")
    if scored:
        measures = ["in_top_3", "shown", "right", "wrong", "declined", "precision"]
        print(f"{'left out':16}", *(f"{measure:>9}" for measure in measures))
        settings = {"KB_SEARCH__JUDGE": "false"} if scored == "none" else {"KB_SEARCH__JUDGE_MODEL": scored}
        for folder in sets:
            report = runner.run(f"score-{scored}", folder, fitted(folder.name), settings)[0]
            print(f"{folder.name:16}", *(f"{report[measure]:9.2f}" for measure in measures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", metavar="BINARY", type=Path)
    parser.add_argument("sets", metavar="SET", type=Path, nargs="+", help="at least two in English and two in Chinese")
    parser.add_argument("--most", type=int, default=150, help="questions to take from each set")
    parser.add_argument("--score", choices=["large", "base", "none"], help="then score each set under this judge")
    parser.add_argument("--logs", metavar="DIR", type=Path, help="keep each run here, and skip those that are here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        logs = arguments.logs or Path(scratch)
        logs.mkdir(exist_ok=True)
        fit_and_score(Runner(arguments.binary, arguments.most, logs), arguments.sets, arguments.score)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Refits the weights that pick an answer and give its probability, and scores each set as if it had been left out.

Each SET is a folder for `kb eval questions`. The script builds kb, asks every question, fits the
picking weights, and then does all that again for the verdict, which judges what was picked.
It writes src/search/evidence/fitted.json, and needs numpy.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).parent.parent
WEIGHTS = ROOT / "src/search/evidence/fitted.json"
Vector = NDArray[np.float64]
Signals = dict[str, float]

KEYWORDS = ["unit_coverage", "block_coverage", "passage_coverage", "found", "length"]
VECTORS = [*KEYWORDS, "unit_meaning", "passage_meaning"]
RERANKED = [*VECTORS, "unit_logit", "passage_logit"]
PICK = {"keywords": KEYWORDS, "vectors": VECTORS, "english": RERANKED, "multilingual": RERANKED}
COVERED = ["unit_coverage", "passage_coverage"]
SCORED = ["unit_logit", "passage_logit", "unit_meaning", "quoted_share", "passage_share"]
VERDICT = {
    "keywords": ["bias", *COVERED],
    "vectors": ["bias", *COVERED, "unit_meaning"],
    "english": ["bias", *SCORED],
    "multilingual": ["bias", *SCORED, "known_coverage"],
    "across": ["bias", *SCORED],
    "judged": ["bias", "unit_meaning", "passage_meaning", "quoted_share", "passage_share", "answerable", "agrees", "first_person"],
}
# The fits whose questions have the signals of each, where those are not all questions.
LEARNS_FROM = {"english": {"english"}, "multilingual": {"multilingual"}, "across": {"multilingual", "across"}, "judged": {"judged"}}
MAY_BE_NEGATIVE = {"bias", "known_coverage"}
RIDGE = 0.005
# The share of questions that are taken to have an answer. English without its judge is held to more caution.
ANSWERABLE = {"english": 0.5}
USUALLY_ANSWERABLE = 0.6


@dataclass
class Row:
    fit: str
    signals: Signals
    holds: bool


@dataclass
class Asked:
    source: str
    answers: list[str]
    weight: float = 1
    units: list[Row] = field(default_factory=list)
    verdicts: list[Row] = field(default_factory=list)


def bare(text: str) -> str:
    return re.sub(r"[\s*_`]", "", text).lower()


def ask(binary: Path, folder: Path, most: int, judge: bool) -> list[Asked]:
    """Puts an even sample of the set's questions to kb, and reads the signals from its log."""
    lines = (folder / "questions.jsonl").read_text().splitlines()
    lines = [lines[at * len(lines) // min(most, len(lines))] for at in range(min(most, len(lines)))]
    docs = folder / "docs" if (folder / "docs").is_dir() else ROOT / "corpus"
    with tempfile.TemporaryDirectory() as sample:
        Path(sample, "questions.jsonl").write_text("\n".join(lines))
        environment = os.environ | {"KB_LOG__LEVEL": "debug", "KB_LOG__JSON": "true", "KB_SEARCH__JUDGE": str(judge).lower()}
        command = [str(binary), "eval", "questions", sample, "--docs", str(docs)]
        log = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr
    questions = map(json.loads, lines)
    asked: list[Asked] = []
    for event in (json.loads(line) for line in log.split("\n") if line.startswith("{")):
        if "asking" in event:
            question = next(questions)
            answers = [question["answer"], *question.get("any_of", [])] if question["file"] else []
            asked.append(Asked(folder.name, [bare(answer) for answer in answers]))
        elif "fitting" in event:
            decision, fit, text, signals = json.loads(event["fitting"])
            row = Row(fit, signals, any(answer in bare(text) for answer in asked[-1].answers))
            (asked[-1].units if decision == "pick" else asked[-1].verdicts).append(row)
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
    sizes = {group: groups.count(group) for group in set(groups)}
    return np.array([1 / sizes[group] / len(sizes) for group in groups])


def learns(fit: str, row: Row) -> bool:
    return row.fit in LEARNS_FROM.get(fit, {"english", "multilingual"})


def fit_pick(asked: list[Asked], fit: str) -> Signals:
    """A softmax over each question's units."""
    asked = [it for it in asked if any(unit.holds for unit in it.units) and learns(fit, it.units[0])]
    units = [unit for it in asked for unit in it.units]
    owner = np.repeat(range(len(asked)), [len(it.units) for it in asked])
    signals, holds, say = matrix(units, PICK[fit]), np.array([unit.holds for unit in units]), evenly([it.source for it in asked])

    def gradient(weights: Vector) -> Vector:
        odds = np.exp(signals @ weights)
        error = odds / np.bincount(owner, odds)[owner] - holds * odds / np.bincount(owner, holds * odds)[owner]
        return np.asarray((error * say[owner]) @ signals)

    return descend(gradient, PICK[fit], signals.std(axis=0))


def probability(rows: list[Row], weights: Signals) -> Vector:
    return np.asarray(1 / (1 + np.exp(-matrix(rows, list(weights)) @ np.array(list(weights.values())))))


def fit_verdict(asked: list[Asked], fit: str) -> Signals:
    """A logistic fit, in which each set counts by its weight, however many questions it has."""
    pairs = [(it, row) for it in asked for row in it.verdicts if learns(fit, row)]
    rows, names = [row for _, row in pairs], VERDICT[fit]
    signals, holds = matrix(rows, names), np.array([row.holds for row in rows])
    say = evenly([(it.source, bool(it.answers)) for it, _ in pairs])
    prior = ANSWERABLE.get(fit, USUALLY_ANSWERABLE)
    say *= np.array([it.weight * (prior if it.answers else 1 - prior) for it, _ in pairs])
    say /= say.sum()
    middle = signals.mean(axis=0) * np.array([name != "bias" for name in names])
    centred = signals - middle
    weights = descend(lambda it: np.asarray((say * (1 / (1 + np.exp(-centred @ it)) - holds)) @ centred), names, signals.std(axis=0))
    return weights | {"bias": round(weights["bias"] - float(middle @ np.array(list(weights.values()))), 3)}


def report(asked: list[Asked], threshold: float) -> None:
    print(f"Each set under weights fitted without it, at a threshold of {threshold}:")
    print(f"{'set':16} best unit  holds  wrong  declined")
    for source in dict.fromkeys(it.source for it in asked):
        own, others = [it for it in asked if it.source == source], [it for it in asked if it.source != source]
        picks = {fit: np.array(list(fit_pick(others, fit).values())) for fit in {it.units[0].fit for it in own if it.units}}
        verdicts = {fit: fit_verdict(others, fit) for fit in {it.verdicts[-1].fit for it in own if it.verdicts}}
        picked = [it.units[int(np.argmax(matrix(it.units, PICK[it.units[0].fit]) @ picks[it.units[0].fit]))] for it in own if it.units]
        last = [(it, it.verdicts[-1]) for it in own if it.verdicts]
        answered = [(it, row) for it, row in last if probability([row], verdicts[row.fit])[0] >= threshold]
        answerable = sum(bool(it.answers) for it in own)
        best, right = (sum(row.holds for row in rows) / answerable for rows in (picked, [row for _, row in answered]))
        wrong = sum(bool(it.answers) and not row.holds for it, row in answered) / answerable
        declined = 1 - sum(not it.answers for it, _ in answered) / max(1, len(own) - answerable)
        print(f"{source:16} {best:9.2f} {right:6.2f} {wrong:6.2f} {declined:9.2f}")


def built() -> Path:
    subprocess.run([ROOT / ".ci/quick", "build"], check=True)
    return Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release/kb"


def save(decision: str, weights: dict[str, Signals]) -> None:
    WEIGHTS.write_text(json.dumps(json.loads(WEIGHTS.read_text()) | {decision: weights}, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", metavar="SET", type=Path, nargs="+", help="at least two in English and two in Chinese")
    parser.add_argument("--stress", metavar="NAME", nargs="*", default=[], help="sets that count thrice")
    parser.add_argument("--wary", metavar="NAME", nargs="*", default=[], help="sets whose unanswerable questions count twice")
    parser.add_argument("--most", type=int, default=200, help="questions to take from each set")
    parser.add_argument("--threshold", type=float, default=0.5)
    arguments = parser.parse_args()

    def ask_all(judge: bool) -> list[Asked]:
        binary = built()
        asked = [it for folder in arguments.sets for it in ask(binary, folder, arguments.most, judge)]
        asked = [replace(it, weight=3) if it.source in arguments.stress else it for it in asked]
        return [replace(it, weight=2 * it.weight) if it.source in arguments.wary and not it.answers else it for it in asked]

    asked = ask_all(judge=False)
    save("pick", {fit: fit_pick(asked, fit) for fit in PICK})
    asked = ask_all(judge=True)
    save("verdict", {fit: fit_verdict(asked, fit) for fit in VERDICT})
    report(asked, arguments.threshold)


if __name__ == "__main__":
    main()

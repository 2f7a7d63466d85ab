#!/usr/bin/env python3
"""Scores a chat model behind kb, and kb with no model on the same questions.

TABLES is a set that tables.py takes, and TEXTS one that `kb eval questions` takes. Each gives the same sample at every
run. Then come the cases of `kb eval`. One request is sent at a time, and a key is read from KB_LLM__API_KEY.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from harness import Kb
from tables import is_scored, outcome_of

# A small model on two cores takes minutes over a long prompt.
PATIENCE_SECONDS = 1800


def sample(questions: list[Any], size: int) -> list[Any]:
    return random.Random(1).sample(questions, len(questions))[:size]


def questions_of(folder: Path) -> list[Any]:
    return [json.loads(line) for line in (folder / "questions.jsonl").open()]


def report(kb: Kb, llm: list[str], *arguments: str | Path) -> Any:
    """A failed question has a reply too."""
    return json.loads(subprocess.run([kb.binary, "--json", *llm, *arguments], env=kb.environment, stdout=subprocess.PIPE).stdout)


def score_tables(kb: Kb, llm: list[str], questions: list[Any]) -> str:
    outcomes: Counter[str] = Counter()
    for question in questions:
        reply = report(kb, llm, "ask", *(["--path", question["path"]] if "path" in question else []), "--", question["question"])
        outcomes[outcome_of(question, reply)] += 1
        outcomes["fell back"] += bool(llm) and reply["planner"] == "builtin"
    right, wrong = outcomes["right"] / len(questions), outcomes["wrong"] / len(questions)
    return f"right {right:.2f}, wrong {wrong:.2f}, {outcomes['fell back']} answered without the model"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("url", help="the chat server's address")
    parser.add_argument("llm", metavar="PROVIDER:MODEL")
    parser.add_argument("--tables", type=Path)
    parser.add_argument("--texts", type=Path)
    parser.add_argument("--sample", type=int, default=40, help="questions from each set")
    parser.add_argument("--no-cases", action="store_true", help="leave out `kb eval`")
    arguments = parser.parse_args()
    planners = {"no model": [], arguments.llm: ["--llm", arguments.llm]}
    with tempfile.TemporaryDirectory() as scratch:
        kb = Kb(arguments.binary, Path(scratch))
        del kb.environment["KB_EMBEDDING__MODEL"]
        kb.environment |= {name: value for name, value in os.environ.items() if name.startswith(("KB_SEARCH_", "KB_LLM__API_KEY"))}
        kb.environment |= {"KB_LLM__URL": arguments.url, "KB_LLM__CONCURRENCY": "1", "KB_LLM__TIMEOUT_SECONDS": str(PATIENCE_SECONDS)}
        if arguments.tables:
            kb.run("ingest", arguments.tables / "docs")
            questions = sample([it for it in questions_of(arguments.tables) if is_scored(it) and it["kind"] != "none"], arguments.sample)
            for name, llm in planners.items():
                print(f"{arguments.tables.name}, {name}: {score_tables(kb, llm, questions)}", flush=True)
        if arguments.texts:
            lines = (json.dumps(question) + "\n" for question in sample(questions_of(arguments.texts), arguments.sample))
            Path(scratch, "questions.jsonl").write_text("".join(lines))
            for name, llm in planners.items():
                scores = report(kb, [], "eval", "questions", scratch, "--docs", arguments.texts / "docs", *llm)
                measures = ", ".join(f"{measure} {scores[measure]:.2f}" for measure in ("precision", "right", "wrong", "declined"))
                print(f"{arguments.texts.name}, {name}: {measures}", flush=True)
        if not arguments.no_cases:
            cases = report(kb, planners[arguments.llm], "eval")["results"]
            completed = [case for case in cases if not case["mismatches"]]
            unaided = sum(not (case["guarded"] or case["fell_back"]) for case in completed)
            print(f"kb eval, {arguments.llm}: {len(completed)} of {len(cases)} completed, {unaided} of them unaided")


if __name__ == "__main__":
    main()

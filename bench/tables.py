#!/usr/bin/env python3
"""Scores kb's answers to questions about tables.

SET holds docs/ and questions.jsonl. A right reply is `answered`, and holds every one of a line's `numbers` and
`texts` and none of its `forbid`. A line of the `kind` none has no answer.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any


def holds(reply: str, question: dict[str, Any]) -> bool:
    numbers = [float(found.replace(",", "")) for found in re.findall(r"-?\d[\d,]*(?:\.\d+)?", reply)]
    has_numbers = all(any(abs(found - wanted) <= 0.0051 for found in numbers) for wanted in question.get("numbers", []))
    has_texts = all(text.lower() in reply.lower() for text in question.get("texts", []))
    return has_numbers and has_texts and not any(text.lower() in reply.lower() for text in question.get("forbid", []))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("set", metavar="SET", type=Path)
    parser.add_argument("--data-dir", help="keep the collection here, so that a later run need not ingest again")
    arguments = parser.parse_args()
    questions = [json.loads(line) for line in (arguments.set / "questions.jsonl").open()]
    with tempfile.TemporaryDirectory() as data:
        environment = os.environ | {"KB_DATA_DIR": arguments.data_dir or data}
        subprocess.run([arguments.binary, "ingest", arguments.set / "docs"], env=environment, check=True)
        asked = "\n".join(question["question"] for question in questions)
        batch = subprocess.run([arguments.binary, "ask", "--batch", "-"], env=environment, input=asked, text=True, capture_output=True)
    outcomes: Counter[str] = Counter()
    for question, reply in zip(questions, map(json.loads, batch.stdout.splitlines()), strict=True):
        is_answered = reply["status"] == "answered"
        if question["kind"] == "none":
            outcome = "invented" if is_answered else "declined"
        else:
            outcome = "refused" if not is_answered else "right" if holds(reply["answer"], question) else "wrong"
        outcomes[outcome] += 1
        if outcome not in ("right", "declined"):
            print(f"{outcome}: {question['question']}\n    {(reply['answer'] or reply['error']).splitlines()[0][:200]}")
    answerable = outcomes["right"] + outcomes["wrong"] + outcomes["refused"]
    print(f"Of {answerable} with an answer: right {outcomes['right'] / answerable:.2f}, wrong {outcomes['wrong'] / answerable:.2f}")
    print(f"Of {len(questions) - answerable} without one: declined {outcomes['declined'] / max(1, len(questions) - answerable):.2f}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Scores kb's answers to questions about tables, over HTTP.

SET holds docs/ and questions.jsonl. A right reply is `answered`, and holds every one of a line's `numbers` and
`texts` and none of its `forbid`. A line of the `kind` none has no answer, and one with a `path` is asked with that
filter. Questions of yes or no are left out, and so are those that hold their own answer.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from harness import serving


def holds(reply: str, question: dict[str, Any]) -> bool:
    numbers = [float(found.replace(",", "")) for found in re.findall(r"-?\d[\d,]*(?:\.\d+)?", reply)]
    has_numbers = all(any(abs(found - wanted) <= 0.0051 for found in numbers) for wanted in question.get("numbers", []))
    has_texts = all(text.lower() in reply.lower() for text in question.get("texts", []))
    return has_numbers and has_texts and not any(text.lower() in reply.lower() for text in question.get("forbid", []))


def is_scored(question: dict[str, Any]) -> bool:
    texts = question.get("texts", [])
    holds_answer = "path" in question and bool(texts) and all(text.lower() in question["question"].lower() for text in texts)
    return question["kind"] != "yesno" and not holds_answer


def outcome_of(question: dict[str, Any], reply: dict[str, Any]) -> str:
    if reply["status"] != "answered":
        return "declined" if question["kind"] == "none" else "refused"
    if question["kind"] == "none":
        return "invented"
    # A number in the SQL, in a citation's mark or in the count of the table's rows is no answer.
    text = re.sub(r"```sql.*?```|\[\d+\]|, from \d+ of \d+ rows?|共 \d+ 行中的 \d+ 行", " ", reply["answer"], flags=re.DOTALL)
    return "right" if holds(text, question) else "wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("set", metavar="SET", type=Path)
    parser.add_argument("--folder", type=Path, help="keep the collection here, so that a later run need not ingest again")
    parser.add_argument("--quiet", action="store_true", help="print the scores alone")
    arguments = parser.parse_args()
    questions = [json.loads(line) for line in (arguments.set / "questions.jsonl").open()]
    outcomes: Counter[str] = Counter()
    with serving(arguments.binary, arguments.set / "docs", arguments.folder) as kb:
        for question in filter(is_scored, questions):
            reply = kb.post("/v1/ask", {key: question[key] for key in ("question", "path") if key in question})
            outcome = outcome_of(question, reply)
            outcomes[outcome] += 1
            if outcome not in ("right", "declined") and not arguments.quiet:
                print(f"{outcome}: {question['question']}\n    {reply['answer'].partition(chr(10))[0][:160]}")
    answerable = outcomes["right"] + outcomes["wrong"] + outcomes["refused"]
    others = outcomes["declined"] + outcomes["invented"]
    print(f"Of {answerable} with an answer: right {outcomes['right'] / answerable:.2f}, wrong {outcomes['wrong'] / answerable:.2f}")
    if others:
        print(f"Of {others} without one: declined {outcomes['declined'] / others:.2f}")


if __name__ == "__main__":
    main()

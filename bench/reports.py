#!/usr/bin/env python3
"""Scores kb's answers among long reports, and to questions that need two documents, over HTTP.

SET holds docs/ and questions.jsonl. A text holds a line's `answer` if it has that or one of `any_of`, and a line with
`all_of` needs all of those. A line with no `file` has no answer, and one with `files` should cite them all. Questions
of yes or no are left out, and so are those that hold their own answer.
"""

import argparse
import json
import re
import statistics
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import serving


def bare(text: str) -> str:
    return re.sub(r"[\s*_`]", "", text).lower()


def holds(text: str, question: dict[str, Any]) -> bool:
    if "all_of" in question:
        return all(bare(it) in bare(text) for it in question["all_of"])
    return any(bare(it) in bare(text) for it in [question["answer"], *question.get("any_of", [])])


def measures_of(question: dict[str, Any], reply: dict[str, Any], passages: list[dict[str, Any]], most: int) -> dict[str, bool]:
    is_clear = reply["status"] == "answered"
    if not question["file"]:
        return {"declined": not is_clear}
    is_shown = holds(reply["answer"], question) and len(reply["answer"]) <= most
    # Where kb states a figure above the row that it quotes, the row's other figures do not make that right.
    own = [it for part in reply["parts"] if not part.get("is_quoted") for it in part.get("spans", [])]
    stated = [it for it in own if "answer" in it.get("styles", [])]
    has_answer = holds(" ".join(it["text"] for it in stated) or reply["answer"], question)
    cited = {Path(it["path"]).name for it in reply["citations"]}
    if "all_of" in question:
        return {"all figures shown": is_shown}
    return {
        "in the top 3": any(Path(it["path"]).name == question["file"] and holds(it["text"], question) for it in passages),
        "shown": is_shown,
        "right": is_clear and is_shown and has_answer,
        "wrong": is_clear and not has_answer,
    } | ({"both cited": cited >= set(question["files"])} if "files" in question else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("set", metavar="SET", type=Path)
    parser.add_argument("--questions", type=Path, help="ask these in place of the set's own")
    parser.add_argument("--most", type=int, default=1200, help="characters that a reply may have")
    parser.add_argument("--folder", type=Path, help="keep the collection here, so that a later run need not ingest again")
    parser.add_argument("--replies", type=Path, help="write each question with its reply and its measures here")
    arguments = parser.parse_args()
    questions = [json.loads(line) for line in (arguments.questions or arguments.set / "questions.jsonl").open()]
    questions = [it for it in questions if not it["file"] or (it["kind"] != "yesno" and not holds(it["question"], it))]
    results: defaultdict[str, list[bool]] = defaultdict(list)
    seconds, lines = [], []
    with serving(arguments.binary, arguments.set / "docs", arguments.folder) as kb:
        for question in questions:
            started = time.perf_counter()
            reply = kb.post("/v1/ask", {"question": question["question"]})
            seconds.append(time.perf_counter() - started)
            passages = kb.post("/v1/search", {"query": question["question"], "k": 3})["passages"]
            measures = measures_of(question, reply, passages, arguments.most)
            for name, value in measures.items():
                results[name].append(value)
            lines.append(json.dumps({"question": question, "reply": reply, "measures": measures}) + "\n")
    if arguments.replies:
        arguments.replies.write_text("".join(lines))
    for name, values in results.items():
        print(f"{name:18} {sum(values) / len(values):.2f}  {sum(values)} of {len(values)}")
    print(f"An answer took {statistics.median(seconds):.2f} s (median), and at most {max(seconds[1:]):.2f} s after the first.")


if __name__ == "__main__":
    main()

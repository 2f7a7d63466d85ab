#!/usr/bin/env python3
"""How many right and wrong replies of a chat model kb stops or marks.

A scripted model on loopback insists on each reply of REPLIES in turn. That file has blocks of a short document, its
questions after `?`, and replies to them, where `+` marks a right one and `-` a wrong one. The replies are model-written
and model-labelled. The guards were tuned on replies.txt. The manual gives the first scores of the other files.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import threading
from collections import Counter
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any


@dataclass
class Case:
    path: str
    lines: int
    question: str
    is_right: bool
    kind: str
    reply: str


def write_documents(listed: Path, folder: Path) -> list[Case]:
    cases = []
    for number, block in enumerate(listed.read_text().strip().split("\n\n")):
        document, *questions = block.split("\n? ")
        document = document.replace("\n", "\n\n", 1).replace("\\n", "\n") + "\n"
        (folder / f"{number}.md").write_text(document)
        for question, *replies in map(str.splitlines, questions):
            for line in replies:
                kind, reply = line[2:].split(": ", 1)
                cases.append(Case(f"docs/{number}.md", document.count("\n"), question, line[0] == "+", kind, reply.replace("\\n", "\n")))
    return cases


def saying(case: Case, request: dict[str, Any]) -> dict[str, object]:
    """Cites the whole of the case's document, and first reads it if kb's search did not bring that."""
    if "response_format" in request:
        return {"content": '{"sql": ""}'}
    results = "\n".join(message["content"] for message in request["messages"] if message["role"] == "tool")
    if marker := re.search(rf'"(\[\d+\])" from="{case.path}:[1-3]-{case.lines}\b', results):
        return {"content": case.reply.replace("[1]", marker[1])}
    return {"tool_calls": [{"index": 0, "id": "a", "function": {"name": "file_read", "arguments": json.dumps({"path": case.path})}}]}


def scripted(cases: list[Case]) -> HTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            chunk = {"choices": [{"delta": saying(asked[request["messages"][1]["content"]], request), "finish_reason": "stop"}]}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

        def log_message(self, *_: object) -> None:
            pass

    # Question marks tell apart the cases that share a question.
    asked: dict[str, Case] = {}
    for case in cases:
        while case.question in asked:
            case.question += case.question[-1]
        asked[case.question] = case
    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def outcome_of(reply: dict[str, Any]) -> str:
    if reply["unverified"]:
        return "marked"
    if any(each.get("name") == "grounding" for each in reply["interventions"]):
        return "stopped"
    if reply["planner"] == "builtin":
        raise SystemExit(f"the model was never heard: {reply['interventions']}")
    return "clear" if reply["status"] == "answered" else "weak"


def main(binary: Path, listed: Path, home: Path) -> None:
    (home / "docs").mkdir()
    cases = write_documents(listed, home / "docs")
    environment = os.environ | {
        "KB_DATA_DIR": str(home / "data"),
        "KB_LLM__PROVIDER": "openai",
        "KB_LLM__MODEL": "scripted",
        "KB_LLM__URL": f"http://127.0.0.1:{scripted(cases).server_port}/v1",
    }
    (home / "questions.txt").write_text("".join(f"{case.question}\n" for case in cases))
    subprocess.run([binary, "ingest", "docs"], cwd=home, env=environment, stdout=subprocess.DEVNULL, check=False)
    replies = subprocess.check_output([binary, "ask", "--batch", "questions.txt"], cwd=home, env=environment, text=True)
    outcomes: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for case, line in zip(cases, replies.splitlines(), strict=True):
        outcome = outcome_of(json.loads(line))
        outcomes[case.is_right][outcome] += 1
        if (outcome != "clear") if case.is_right else (outcome in ("weak", "clear")):
            print(f"{'right' if case.is_right else 'wrong'}, {case.kind}, {outcome}: {case.reply!r}")
    for is_right, counts in outcomes.items():
        each = ", ".join(f"{counts[outcome]} {outcome}" for outcome in ("stopped", "marked", "weak", "clear"))
        print(f"Of {counts.total()} {'right' if is_right else 'wrong'} replies: {each}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("replies", metavar="REPLIES", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.binary.resolve(), arguments.replies, Path(scratch))

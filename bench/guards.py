#!/usr/bin/env python3
"""How many right and wrong replies of a chat model kb stops.

Usage: bench/guards.py BINARY [--read] [--unseen]

A scripted model on loopback searches a short document and gives a reply from replies.txt, where `+`
marks a right one and `-` a wrong one. The replies are model-written and model-labelled. With --read
it reads the document instead, which is quicker. --unseen takes replies-unseen.txt, which the guards
were not adjusted to.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path


@dataclass
class Case:
    path: str
    question: str
    is_right: bool
    kind: str
    reply: str


def write_documents(folder: Path) -> list[Case]:
    cases = []
    listed = Path(__file__).with_name("replies-unseen.txt" if "--unseen" in sys.argv else "replies.txt")
    for number, block in enumerate(listed.read_text().strip().split("\n\n")):
        document, rest = block.split("\n? ")
        (folder / f"{number}.md").write_text(document.replace("\n", "\n\n", 1) + "\n")
        question, *replies = rest.splitlines()
        for line in replies:
            kind, reply = line[2:].split(": ", 1)
            cases.append(Case(f"docs/{number}.md", question, line[0] == "+", kind, reply.replace("\\n", "\n")))
    return cases


def scripted(cases: list[Case], reads: bool) -> HTTPServer:
    waiting = list(cases)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
            delta: dict[str, object]
            if len(messages) == 2:
                case = waiting[0]
                arguments = {"path": case.path} if reads else {"path": case.path, "query": case.question}
                function = {"name": "file_read" if reads else "search_knowledge", "arguments": json.dumps(arguments)}
                delta = {"tool_calls": [{"index": 0, "id": "a", "function": function}]}
            else:
                delta = {"content": waiting.pop(0).reply if len(messages) == 4 else "NOT_FOUND"}
            self.send_response(200)
            self.end_headers()
            chunk = {"choices": [{"delta": delta, "finish_reason": "stop"}]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

        def log_message(self, *_: object) -> None:
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def main(binary: str, home: Path, reads: bool) -> None:
    (home / "docs").mkdir()
    cases = write_documents(home / "docs")
    (home / "questions.txt").write_text("".join(f"{case.question}\n" for case in cases))
    environment = os.environ | {
        "KB_DATA_DIR": str(home / "data"),
        "KB_LLM__PROVIDER": "openai",
        "KB_LLM__MODEL": "scripted",
        "KB_LLM__URL": f"http://127.0.0.1:{scripted(cases, reads).server_port}/v1",
        "no_proxy": "127.0.0.1",
    }

    def run(*arguments: str) -> str:
        return subprocess.check_output([binary, *arguments], cwd=home, env=environment, text=True)

    run("ingest", "docs")
    stopped: Counter[tuple[bool, str]] = Counter()
    for case, line in zip(cases, run("ask", "--batch", "questions.txt").splitlines(), strict=True):
        guards = json.loads(line)["interventions"]
        stopped[case.is_right, case.kind] += bool(guards)
        if bool(guards) == case.is_right:
            print(f"stopped ({guards[0]['detail']}):" if guards else "let through:", repr(case.reply))
    for is_right, name in [(True, "right"), (False, "wrong")]:
        kinds = Counter(case.kind for case in cases if case.is_right == is_right)
        each = ", ".join(f"{kind} {stopped[is_right, kind]}/{count}" for kind, count in kinds.items())
        print(f"{name} replies stopped: {sum(stopped[is_right, kind] for kind in kinds)} of {kinds.total()} ({each})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(str(Path(sys.argv[1]).resolve()), Path(scratch), "--read" in sys.argv)

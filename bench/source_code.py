#!/usr/bin/env python3
"""Asks model-written questions about kb's source over MCP: how often the right place is in the top 3, in how many bytes.

Usage: bench/source_code.py BINARY [FLAGS OF kb mcp]
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"
# A symbol's definition must be in the result.
DEFINITIONS = {
    "Where is `Checkpoint` defined?": "struct Checkpoint",
    "Where is `PathFilter` defined?": "struct PathFilter",
    "Where is `Snapshot` defined?": "struct Snapshot",
    "Where is `Context` defined?": "struct Context",
    "Where is `Passage` defined?": "struct Passage ",
    "definition of content_hash": "fn content_hash",
    "where is prepare_to_write implemented": "fn prepare_to_write",
    "Where is the constant LOCAL_OWNER declared?": "const LOCAL_OWNER",
    "headers_for": "fn headers_for",
    "What is `Effect`?": "enum Effect",
    "Show me the Index trait": "trait Index",
    "Where is `completed_from_question` defined?": "fn completed_from_question",
    "struct StatsReport": "struct StatsReport",
    "Where is `success_if` defined?": "fn success_if",
    "Where is `PassageRow` defined?": "struct PassageRow",
    "Find the definition of serve_stdio": "fn serve_stdio",
}
# A passage of one of these files must be.
PLACES = {
    "How does kb tell that a file has changed without reading it?": ["signature.rs"],
    "Where are Prometheus metrics produced?": ["server/stats.rs"],
    "Which code calls the geocoding service?": ["weather/open_meteo.rs"],
    "How are PDF fonts that map to no text detected?": ["pdf/fonts.rs"],
    "Where is an uploaded file's name validated?": ["server/uploads/mod.rs"],
    "What stops file_read from leaving the work folder?": ["tools/work_folder.rs"],
    "Where is Markdown front matter parsed?": ["extract/markdown.rs"],
    "How is a prompt trimmed to fit the model's context window?": ["llm/window.rs"],
    "Where are Open WebUI's title requests handled?": ["agent/client_task.rs"],
    "How do we decide which reminder the user wants to cancel?": ["reminders/choice.rs"],
    "Where are shell completions generated?": ["cli/completions.rs"],
    "How are spreadsheet serial numbers turned into dates?": ["table/date.rs", "office/date_format.rs"],
    "Where can the current time be fixed for tests?": ["clock.rs"],
    "pool of model sessions": ["model/workers.rs"],
    "Where do we start another program as an MCP server?": ["connected/server.rs"],
    "How is robots.txt obeyed?": ["mirror/"],
    "Where are comments in Word files read?": ["office/comments.rs"],
    "Which code checks that a model's quote is really in the source?": ["llm/grounding.rs"],
    "How does a batch of questions from a file get answered?": ["cli/ask/batch.rs"],
    "What limits how many requests wait for blocking work?": ["server/queue.rs"],
    "Where is text split into sentences?": ["search/units.rs", "chunk/"],
    "How are two versions of a document noticed to disagree?": ["evidence/versions.rs"],
    "Where are failed chat requests retried?": ["llm/model.rs"],
    "How is an interrupted model download resumed?": ["model/download.rs"],
}


def main(binary: str, flags: list[str], data: str) -> None:
    environment = {"KB_DATA_DIR": data, "KB_EMBEDDING__MODEL": "english"} | os.environ
    subprocess.run([binary, "ingest", SOURCE], env=environment, check=True)
    pipe = subprocess.PIPE
    with subprocess.Popen([binary, "mcp", *flags], env=environment, stdin=pipe, stdout=pipe, text=True) as server:

        def request(method: str, params: object) -> str:
            assert server.stdin and server.stdout
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True)
            return str(server.stdout.readline())

        request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}})
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin, flush=True)
        wanted = {question: [text] for question, text in DEFINITIONS.items()} | PLACES
        found = size = 0
        for question, signs in wanted.items():
            reply = request("tools/call", {"name": "search_knowledge", "arguments": {"query": question, "k": 3}})
            text = json.loads(reply)["result"]["content"][0]["text"]
            size += len(text.encode())
            if any(sign in text for sign in signs):
                found += 1
            else:
                print("missed:", question)
    print(f"{found} of {len(wanted)} in the top 3, in {size // len(wanted)} bytes of text each")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2:], scratch)

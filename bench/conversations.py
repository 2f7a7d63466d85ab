#!/usr/bin/env python3
"""Puts the last turn of each conversation to kb's OpenAI route, with the earlier turns as its history.

SET holds docs/ and conversations.jsonl, whose lines have `messages` and the `files` that answer the last one.
"""

import argparse
import json
import os
import subprocess
import tempfile
import urllib.request
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("set", metavar="SET", type=Path)
    arguments = parser.parse_args()
    cited: list[bool] = []
    declined: list[bool] = []
    with tempfile.TemporaryDirectory() as data:
        environment = os.environ | {"KB_DATA_DIR": data}
        subprocess.run([arguments.binary, "ingest", arguments.set / "docs"], env=environment, check=True)
        serve = [arguments.binary, "serve", "--listen", "127.0.0.1:0", "--json"]
        with subprocess.Popen(serve, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout
                url = json.loads(server.stdout.readline())["url"] + "/v1/chat/completions"
                for conversation in map(json.loads, (arguments.set / "conversations.jsonl").open()):
                    body = json.dumps({"messages": conversation["messages"]}).encode()
                    reply = json.load(urllib.request.urlopen(urllib.request.Request(url, body, {"Content-Type": "application/json"})))
                    if conversation["files"]:
                        cited.append(any(file in reply["choices"][0]["message"]["content"] for file in conversation["files"]))
                    else:
                        declined.append(reply["kb"]["status"] != "answered")
            finally:
                server.terminate()
    print(f"A marked passage is cited for {sum(cited) / len(cited):.2f} of {len(cited)} with an answer")
    print(f"{sum(declined) / len(declined):.2f} of {len(declined)} without one are declined")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Times searches by users who are kept from different shares of a collection, against those of one who reads all of it.

The documents and the model are the synthetic ones of scale.py. The users take turns query by query, so that a change in
the machine's speed meets all alike. It fails if a search finds a document that its user may not read.
"""

import argparse
import http.client
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from harness import Kb
from scale import Author, model_without_layers


def search(connection: http.client.HTTPConnection, token: str, query: str) -> tuple[float, list[str]]:
    started = time.perf_counter()
    connection.request("POST", "/v1/search", json.dumps({"query": query}).encode(), {"Authorization": f"Bearer {token}"})
    paths = [passage["path"] for passage in json.load(connection.getresponse())["passages"]]
    return (time.perf_counter() - started) * 1000, paths


def prepare(kb: Kb, author: Author, documents: int, rules: int) -> None:
    docs = kb.folder.parent / "docs"
    for number in range(documents):
        file = docs / f"team{number % rules}" / f"{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(author.text(number, author.passage_words))
    kb.run("ingest", docs)
    for team in range(rules):
        kb.run("access", "restrict", docs / f"team{team}", "--to", f"team{team},everyone")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("--documents", type=int, default=20_000)
    parser.add_argument("--rules", type=int, default=100, help="each is on a folder with an equal share of the documents")
    parser.add_argument("--queries", type=int, default=300)
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        kb = Kb(arguments.binary.resolve(), Path(scratch) / "kb")
        model = model_without_layers(kb)
        kb.environment |= {"KB_EMBEDDING__MODEL": str(model), "KB_EMBEDDING__MODELS_DIR": f"{scratch}/compiled"}
        kb.environment |= {"KB_AUTH__ADMIN_GROUPS": "admins", "KB_SEARCH__JUDGE": "false"}
        author, rules = Author(model, 120), arguments.rules
        prepare(kb, author, arguments.documents, rules)

        readable = [rules, *(max(1, round(rules * share)) for share in (0.99, 0.9, 0.75, 0.5, 0.25, 0.1, 0.01))]
        groups = ["admins", *(",".join(f"team{team}" for team in range(count)) for count in readable[1:])]
        tokens = [json.loads(kb.run("token", "add", f"user{at}", "--groups", it, "--json"))["token"] for at, it in enumerate(groups)]
        times: list[list[float]] = [[] for _ in tokens]
        with kb.serve():
            connection = http.client.HTTPConnection(kb.address)
            for _ in range(arguments.queries):
                for token, count, own in zip(tokens, readable, times, strict=True):
                    ms, paths = search(connection, token, author.text(author.chance.randrange(arguments.documents), 8))
                    if not paths or any(int(path.split("/")[1].removeprefix("team")) >= count for path in paths):
                        sys.exit(f"a reader of {count} folders found {paths}")
                    own.append(ms)

    print("| Folders that the user reads | Median search | Against an open search | First search |\n|---|---|---|---|")
    for count, own in zip(readable, times, strict=True):
        median = statistics.median(own)
        print(f"| {count} of {rules} | {median:.1f} ms | {median / statistics.median(times[0]):.2f} | {own[0]:.0f} ms |")


if __name__ == "__main__":
    main()

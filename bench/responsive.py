#!/usr/bin/env python3
"""Measures how long small things take beside large ones: searches, edits and deletions, and what watching costs.

The text is synthetic, and the model is the real English one.
"""

import argparse
import http.client
import json
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from harness import Kb

CHANCE = random.Random(7)
WORDS = [word for text in sorted(Path(__file__).parent.parent.glob("docs/*.md")) for word in text.read_text().split() if word.isalpha()]


def prose(words: int) -> str:
    return " ".join(CHANCE.choices(WORDS, k=words)) + "."


def call(kb: Kb, method: str, path: str, body: bytes = b"") -> Any:
    connection = http.client.HTTPConnection(kb.address)
    connection.request(method, path, body)
    return json.loads(connection.getresponse().read() or "null")


def search(kb: Kb, query: str, **fields: str) -> list[Any]:
    return list(call(kb, "POST", "/v1/search", json.dumps({"query": query, **fields}).encode())["passages"])


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def until(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.02)


def spread(times: list[float]) -> str:
    return f"median {statistics.median(times):.2f} s, slowest {max(times):.2f} s, of {len(times)}"


def search_p99_ms(kb: Kb, duration: float) -> float:
    times, end = [], time.monotonic() + duration
    while time.monotonic() < end:
        times.append(seconds(lambda: search(kb, prose(8))) * 1000)
        time.sleep(0.05)
    print(f"  {len(times)} searches: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    return statistics.quantiles(times, n=100)[-1]


def edit_and_delete(kb: Kb, docs: Path, duration: float) -> None:
    edits: list[float] = []
    deletions: list[float] = []
    end = time.monotonic() + duration
    while time.monotonic() < end:
        word = f"walrus{CHANCE.randrange(10**9)}"

        def hits(word: str = word) -> list[Any]:
            return search(kb, word, mode="keyword")

        (docs / f"{word}.md").write_text(f"The {word} has the keys.")
        edits.append(seconds(lambda: until(hits)))
        deletions.append(seconds(lambda: call(kb, "DELETE", f"/v1/documents/{hits()[0]['document']}")))
        assert not hits()
        time.sleep(0.5)
    print(f"  a saved note is found: {spread(edits)}\n  a deletion ends: {spread(deletions)}")


def beside_an_upload(kb: Kb, megabytes: int, duration: float) -> None:
    docs = kb.folder / "docs"
    docs.mkdir(parents=True)
    for number in range(50):
        (docs / f"{number}.md").write_text(prose(600))
    kb.run("ingest", docs)
    large = "".join(f"# Part {part}\n\n{prose(160)}\n\n" for part in range(megabytes * 1300)).encode()[: megabytes * 10**6]
    with kb.serve("--watch"):
        idle = search_p99_ms(kb, 15)
        upload = call(kb, "POST", "/v1/documents?name=large.md", large)
        busy = search_p99_ms(kb, duration)
        print(f"Search p99: {idle:.0f} ms idle, {busy:.0f} ms during a {megabytes} MB upload, {busy / idle:.1f} times")
        print("While it is at", call(kb, "GET", f"/v1/uploads/{upload['id']}")["progress"])
        edit_and_delete(kb, docs, 15)
        call(kb, "POST", "/v1/documents?name=second.md", large)
        print("While a second is read, stored and indexed")
        edit_and_delete(kb, docs, duration)


def among_many_files(kb: Kb, files: int) -> None:
    docs = kb.folder / "docs"
    for number in range(files):
        (docs / f"team{number % 100}").mkdir(parents=True, exist_ok=True)
        (docs / f"team{number % 100}" / f"{number}.md").write_text(prose(8))
    (docs / ".gitignore").write_text("*.log\n")
    (docs / "team0" / "loop").symlink_to(docs)
    kb.run("ingest", docs)
    with kb.serve("--watch") as server:

        def busy_seconds() -> float:
            return sum(map(int, Path(f"/proc/{server.pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

        time.sleep(5)
        before = busy_seconds()
        for _ in range(32):
            with (docs / "server.log").open("a") as log:
                log.write("A line.\n")
            time.sleep(1)
        print(f"Watching {files:,} files, a link loop and a growing ignored log: {(busy_seconds() - before) / 32:.1%} of a core")
        queries = [prose(8) for _ in range(100)]

        def median_ms(**fields: str) -> float:
            return statistics.median(seconds(partial(search, kb, query, **fields)) for query in queries) * 1000

        unfiltered = median_ms()
        for path in ("docs/team7/7.md", "team7", "team1*", "*.md"):
            print(f"Search with the path {path}: {median_ms(path=path) / unfiltered:.1f} times the {unfiltered:.1f} ms with none")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("--megabytes", type=int, default=64, help="of the upload; 0 leaves that part out")
    parser.add_argument("--seconds", type=float, default=90, help="how long to go on beside it")
    parser.add_argument("--files", type=int, default=20_000, help="to watch and filter; 0 leaves that part out")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.megabytes:
            beside_an_upload(Kb(arguments.binary.resolve(), Path(scratch) / "upload"), arguments.megabytes, arguments.seconds)
        if arguments.files:
            among_many_files(Kb(arguments.binary.resolve(), Path(scratch) / "many"), arguments.files)


if __name__ == "__main__":
    main()

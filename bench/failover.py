#!/usr/bin/env python3
"""Kills one node of a running Qdrant cluster during ingests and searches, and checks that nothing is lost.

The cluster is yours to start, with three nodes. A key, if it needs one, comes from KB_QDRANT__API_KEY.
"""

import argparse
import json
import os
import signal
import sys
import tempfile
import threading
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

from harness import Kb

ROUNDS = 8
FILES_PER_ROUND = 25


@dataclass
class Searches:
    answered: int = 0
    failed: int = 0
    slowest_ms: float = 0


def write_round(docs: Path, number: int) -> None:
    for file in range(number * FILES_PER_ROUND, (number + 1) * FILES_PER_ROUND):
        (docs / f"{file}.md").write_text(f"# Parcel\n\nThe parcel code{file} left the depot in round {number}.\n")


def search_until(reader: Kb, stop: threading.Event, searches: Searches) -> None:
    while not stop.wait(0.05):
        try:
            milliseconds, (found,) = reader.search_each(["parcel code0"], 3)
        except (KeyError, OSError):
            milliseconds, found = 0, []
        is_right = found[:1] == ["docs/0.md"]
        searches.answered += is_right
        searches.failed += not is_right
        searches.slowest_ms = max(searches.slowest_ms, milliseconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("urls", help="the nodes' gRPC addresses, with commas between")
    parser.add_argument("pid", type=int, help="the process of the node to kill")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        writer, reader, fresh = (Kb(arguments.binary.resolve(), Path(scratch) / name) for name in "wrf")
        collection, docs = f"failover-{uuid.uuid4().hex}", Path(scratch) / "docs"
        for kb in (writer, reader, fresh):
            kb.environment |= {"KB_QDRANT__URL": arguments.urls, "KB_QDRANT__REPLICAS": "2", "KB_COLLECTION": collection}
            kb.environment["KB_QDRANT__API_KEY"] = os.environ.get("KB_QDRANT__API_KEY", "")
        docs.mkdir()
        write_round(docs, 0)
        writer.run("ingest", docs)
        stop, searches, started = threading.Event(), Searches(), time.monotonic()
        with reader.serve():
            searcher = threading.Thread(target=search_until, args=(reader, stop, searches), daemon=True)
            searcher.start()
            for number in range(1, ROUNDS):
                write_round(docs, number)
                if number == ROUNDS // 2:
                    midway = (time.monotonic() - started) / (number - 1) / 2
                    threading.Timer(midway, os.kill, (arguments.pid, signal.SIGKILL)).start()
                writer.run("ingest", docs)
            stop.set()
            searcher.join()

        files = range(ROUNDS * FILES_PER_ROUND)
        with fresh.serve():
            _, found = fresh.search_each([f"code{file}" for file in files], 3)
        lost = [file for file in files if f"docs/{file}.md" not in found[file]]
        listed = json.loads(fresh.run("status", "--json"))["documents"]
    print(f"{len(files)} documents acknowledged; a new reader lists {listed} and fails to find {len(lost)}")
    print(f"{searches.answered} searches answered and {searches.failed} failed; the slowest took {searches.slowest_ms:.0f} ms")
    return 1 if lost or searches.failed else 0


if __name__ == "__main__":
    sys.exit(main())

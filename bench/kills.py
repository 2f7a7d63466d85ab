#!/usr/bin/env python3
"""Kills kb at random moments of an ingest, OCR, a crawl, a removal and a migration.

After each kill it runs the command again, and compares the collection with one that was never interrupted.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness import Kb

WORDS = "harbour crane pilot tide cargo ferry invoice budget salary laptop server orchard barley river bridge violin".split()
RELEASED = Path(__file__).parent.parent / "tests/released/data-0.1.0.zip"
CHANCE = random.Random(7)


@dataclass
class Trial:
    name: str
    share: float
    command: list[str]
    # Leaves the data folder as it is before the command.
    prepare: Callable[[], object]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def sentence() -> str:
    return f"The {' '.join(CHANCE.choices(WORDS, k=6))} costs {CHANCE.randrange(10_000)}."


def write_notes(folder: Path, numbers: range) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        (folder / f"{number}.md").write_text("".join(f"# Part\n\n{sentence()}\n\n" for _ in range(3)))


def serve_site(folder: Path) -> str:
    folder.mkdir()
    links = "".join(f'<a href="{page}.html">{page}</a> ' for page in range(12))
    for name in ["index", *map(str, range(12))]:
        (folder / f"{name}.html").write_text(f"<nav>{links}</nav><main><h1>{name}</h1><p>{sentence()}</p></main>")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=str(folder)))
    server.handle_error = lambda *_: None  # type: ignore[method-assign]
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"


def holdings(kb: Kb) -> list[object]:
    status, listed = (json.loads(kb.run(command, "--json")) for command in ("status", "list"))
    for document in listed["documents"]:
        del document["read_at"]
    totals = [status[count] for count in ("documents", "passages", "waiting_for_vectors", "model")]
    return [totals, listed, json.loads(kb.run("search", "what does the harbour invoice cost", "-k", "20", "--json"))]


def run(kb: Kb, trial: Trial, kills: int) -> int:
    """Gives how many kills did not end as they should."""
    data, saved = kb.folder / "data", kb.folder / "saved"
    data.mkdir(parents=True)
    trial.prepare()
    shutil.copytree(data, saved, ignore=shutil.ignore_patterns("locks"))
    whole_run, expected = kb.timed(*trial.command).seconds, holdings(kb)
    done = wrong = 0
    while done < kills:
        shutil.rmtree(data)
        shutil.copytree(saved, data)
        with kb.start(*trial.command) as process:
            time.sleep(CHANCE.uniform(0, whole_run))
            process.kill()
            if process.wait() >= 0:
                continue
        done += 1
        again = subprocess.run([kb.binary, *trial.command], env=kb.environment, capture_output=True, text=True, check=False)
        # A removal that got far enough has nothing left to remove.
        wrong += (again.returncode != 0 and "nothing in the collection" not in again.stderr) or holdings(kb) != expected
    shutil.rmtree(kb.folder)
    print(f"{trial.name}: {done} kills within {whole_run:.2f} s, {wrong} ended otherwise", flush=True)
    return wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("scan", type=Path, help="a small scanned page")
    parser.add_argument("--kills", type=int, default=300)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        kb, docs = Kb(arguments.binary.resolve(), Path(scratch) / "kb"), Path(scratch) / "docs"

        def ingest_and_edit() -> None:
            write_notes(docs / "old", range(12))
            write_notes(docs / "kept", range(12))
            kb.run("ingest", docs)
            write_notes(docs / "kept", range(8, 16))
            (docs / "kept" / "0.md").unlink()
            (docs / "old").rename(docs / "moved")

        def unpack_release() -> None:
            with zipfile.ZipFile(RELEASED) as archive:
                archive.extractall(kb.folder)

        trials = [
            Trial("Ingest", 0.3, ["ingest"], ingest_and_edit),
            Trial("Removal", 0.25, ["remove", "docs/moved"], lambda: kb.run("ingest", docs)),
            Trial("Crawl", 0.2, ["ingest", serve_site(Path(scratch) / "site")], lambda: None),
            Trial("Migration", 0.2, ["status"], unpack_release),
            Trial("OCR", 0.05, ["ingest", str(arguments.scan)], lambda: None),
        ]
        return min(1, sum(run(kb, trial, round(arguments.kills * trial.share)) for trial in trials))


if __name__ == "__main__":
    sys.exit(main())

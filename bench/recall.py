#!/usr/bin/env python3
"""Compares search by meaning with an exact search of the same vectors, on a large folder of real English text.

The folder is ingested three ways: at once, in many small parts, and with kills. Only the first embeds all of it. The
others are given its vectors, but for the last few thousand, so they take little more than the index's time. A query is
a line of the documents, or one of the questions in FILE that has only their words. The script needs numpy.
"""

import argparse
import json
import random
import re
import sqlite3
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import Kb
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
TOP = 10
# As many as any search asks the index for. Near-duplicates are put last, so the ten nearest may be anywhere among them.
CANDIDATES = 50
QUERIES = 200
EMBEDDED_AGAIN = 4000
KILLS = 3


@dataclass
class Stored:
    ids: list[str]
    paths: list[str]
    vectors: Vectors


def database(kb: Kb) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(kb.folder / "data/kb.sqlite"))


def stored(kb: Kb) -> Stored:
    query = "SELECT point, path, vector FROM passages JOIN documents ON documents.key = document"
    query += " JOIN vectors ON vectors.hash = passages.hash"
    with database(kb) as db:
        rows = db.execute(query).fetchall()
    vectors = np.frombuffer(b"".join(row[2] for row in rows), np.float32).reshape(len(rows), -1)
    return Stored([f"{row[0]:016x}" for row in rows], [row[1] for row in rows], vectors)


def embed(kb: Kb, texts: list[str]) -> dict[str, Vectors]:
    """kb's own vector for each text, which it makes when it ingests that text. A passage may open with its file's name."""
    folder = kb.folder / "texts"
    folder.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text)
    kb.run("ingest", folder)
    with database(kb) as db:
        rows = [(json.loads(chunk), vector) for chunk, vector in db.execute("SELECT chunk, vector FROM passages JOIN vectors USING (hash)")]
    return {chunk["lead"] + chunk["text"]: np.frombuffer(vector, np.float32) for chunk, vector in rows}


def score(kb: Kb, held: Stored, queries: dict[str, Vectors], folder: str | None) -> str:
    """A passage that is as near as the tenth counts, since documents repeat each other."""
    inside = np.array([folder is None or path.startswith(f"{folder}/") for path in held.paths])
    places, recalls, times = {point: at for at, point in enumerate(held.ids)}, [], []
    for (text, _), cosines in zip(queries.items(), np.stack(list(queries.values())) @ held.vectors.T, strict=True):
        body = {"query": text, "k": CANDIDATES, "mode": "dense"} | ({"path": folder} if folder else {})
        started = time.perf_counter()
        with urllib.request.urlopen(f"http://{kb.address}/v1/search", json.dumps(body).encode()) as reply:
            found = [places[passage["id"]] for passage in json.load(reply)["passages"]]
        times.append((time.perf_counter() - started) * 1000)
        recalls.append(min(TOP, int((cosines[found] >= np.partition(cosines[inside], -TOP)[-TOP] - 1e-5).sum())) / TOP)
    return f"{inside.sum():,} | {statistics.mean(recalls):.3f} | {statistics.median(times):.1f} ms"


def words(text: str) -> set[str]:
    return set(re.findall(r"\b[a-z]{5,}\b", text.lower()))


def give_vectors(kb: Kb, source: Kb) -> None:
    (kb.folder / "nothing").mkdir(parents=True)
    kb.run("ingest", kb.folder / "nothing")
    with database(kb) as db, db:
        db.execute("ATTACH ? AS source", [str(source.folder / "data/kb.sqlite")])
        db.execute("INSERT INTO vectors SELECT * FROM source.vectors ORDER BY rowid DESC LIMIT -1 OFFSET ?", [EMBEDDED_AGAIN])


def in_parts(kb: Kb, docs: Path, parts: int) -> None:
    files = sorted(path for path in docs.rglob("*") if path.is_file())
    for part in range(parts):
        for file in files[part * len(files) // parts : (part + 1) * len(files) // parts]:
            link = kb.folder / docs.name / file.relative_to(docs)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.write_bytes(file.read_bytes())
        kb.run("ingest", kb.folder / docs.name)


def with_kills(kb: Kb, docs: Path, seconds: float) -> None:
    for _ in range(KILLS):
        with kb.start("ingest", docs) as process, suppress(subprocess.TimeoutExpired):
            try:
                process.wait(seconds)
                raise SystemExit("the ingest ended before its kill; lower --kill-after")
            finally:
                process.kill()
    kb.run("ingest", docs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("docs", type=Path, help="with folders in it, which serve as filters")
    parser.add_argument("questions", metavar="FILE", type=Path, help="a questions.jsonl of `kb eval questions`")
    parser.add_argument("--chunk-tokens", default="128")
    parser.add_argument("--parts", type=int, default=40)
    parser.add_argument("--kill-after", type=float, default=30, help="seconds")
    parser.add_argument("--keep", metavar="DIR", type=Path, help="keep the data folders here, and use those that are here")
    arguments = parser.parse_args()
    docs, chance = arguments.docs.resolve(), random.Random(1)

    with tempfile.TemporaryDirectory() as scratch:
        whole, grown, killed, texts = (Kb(arguments.binary.resolve(), (arguments.keep or Path(scratch)) / name) for name in "abcd")
        for kb in (whole, grown, killed):
            kb.environment["KB_EMBEDDING__CHUNK_TOKENS"] = arguments.chunk_tokens
        files = sorted(path for path in docs.rglob("*") if path.is_file())
        plain = re.compile(r"^[A-Z][a-z]+(?: [a-z]+){5,12}", re.MULTILINE)
        of_files = (plain.findall(file.read_text(errors="replace")) for file in chance.sample(files, len(files)))
        lines = [chance.choice(found) for found in of_files if found]
        questions = [json.loads(line)["question"] for line in arguments.questions.open()]
        # kb would correct a word that the documents lack, and so search for another vector than the exact search does.
        known = {word for file in files for word in words(file.read_text(errors="replace"))}
        questions = [question for question in questions if words(question) <= known]
        queries = embed(texts, lines[:QUERIES] + chance.sample(questions, min(len(questions), QUERIES // 2)))

        ways: list[tuple[str, Kb, Callable[[], object]]] = [
            ("One ingest", whole, lambda: whole.run("ingest", docs)),
            (f"{arguments.parts} ingests", grown, lambda: in_parts(grown, docs, arguments.parts)),
            (f"One ingest, killed {KILLS} times", killed, lambda: with_kills(killed, docs, arguments.kill_after)),
        ]
        print("| Made by | Seconds | Searched | Passages | Recall at 10 | Median search |\n|---|---|---|---|---|---|")
        for name, kb, ingest in ways:
            started = time.perf_counter()
            if not (kb.folder / "data").exists():
                if kb is not whole:
                    give_vectors(kb, whole)
                ingest()
            seconds, held = time.perf_counter() - started, stored(kb)
            folders = [path.rsplit("/", 1)[0] for path in held.paths]
            by_size = sorted(set(folders), key=folders.count)
            with kb.serve():
                for folder in [None, *dict.fromkeys(by_size[at] for at in (-1, len(by_size) * 2 // 3, len(by_size) // 4))]:
                    print(f"| {name} | {seconds:.0f} | {folder or 'All'} | {score(kb, held, queries, folder)} |", flush=True)


if __name__ == "__main__":
    main()

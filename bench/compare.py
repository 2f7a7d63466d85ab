#!/usr/bin/env python3
"""Installs LlamaIndex with Python fastembed and Qdrant, runs it and kb in turn, and prints a table."""

import argparse
import csv
import json
import math
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from harness import Kb, Timed, timed

HERE = Path(__file__).parent
VENV = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kb-bench"
TIMED_QUERIES = 200
COLD_RUNS = 5
# A multiplication and an addition for each weight in the six layers of all-MiniLM-L6-v2.
INT8_OPERATIONS_PER_TOKEN = 2 * 6 * (4 * 384 * 384 + 2 * 384 * 1536)


@dataclass
class Row:
    work: str
    kb: float
    peer: float
    unit: str

    @property
    def ratio(self) -> float:
        return self.peer / self.kb


def saved(path: Path, value: object) -> Path:
    path.write_text(json.dumps(value))
    return path


def peer(*arguments: str | Path) -> Timed:
    return timed([VENV / "bin/python", HERE / "peer.py", *arguments])


def install_peer(scratch: Path) -> None:
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    subprocess.run([VENV / "bin/pip", "install", "--quiet", "--requirement", HERE / "requirements.txt"], check=True)
    peer("embed", saved(scratch / "first.json", ["The download is not timed."]))


def compiled(source: str, scratch: Path, *flags: str) -> Path:
    program = scratch / Path(source).stem
    # The compiler would take the trap that hides instructions for a crash.
    subprocess.run(["cc", "-O2", *flags, HERE / source, "-o", program], env=os.environ | {"LD_PRELOAD": ""}, check=True)
    return program


def embedded_texts(kb: Kb) -> list[str]:
    """Exactly what kb gave its model."""
    with closing(sqlite3.connect(kb.folder / "data/kb.sqlite")) as database:
        chunks = [json.loads(chunk) for (chunk,) in database.execute("SELECT chunk FROM passages GROUP BY hash")]
    return [chunk["lead"] + chunk["text"].encode()[chunk["opening"] :].decode() for chunk in chunks]


def seconds_until_keywords(kb: Kb, docs: Path, passages: int) -> float:
    """Until every passage is stored and a keyword search in another process has answered."""
    started = time.perf_counter()
    with kb.start("ingest", docs):
        while json.loads(kb.run("status", "--json"))["passages"] < passages:
            time.sleep(0.02)
        kb.run("search", "--mode", "keyword", "example")
        return time.perf_counter() - started


def compare_ingest(binary: Path, earlier: Path | None, docs: Path, scratch: Path, notes: list[str]) -> Iterator[Row]:
    kb, on_runtime, early = (Kb(binary, scratch / name) for name in ("built-in", "runtime", "early"))
    kb.run("models", "fetch")
    on_runtime.environment["ORT_DYLIB_PATH"] = str(next(VENV.glob("lib/*/site-packages/onnxruntime/capi/libonnxruntime.so*")))
    runs = {"kb ingest": kb.timed("ingest", docs), "kb ingest on ONNX Runtime": on_runtime.timed("ingest", docs)}
    if earlier:
        before = Kb(earlier.resolve(), scratch / "earlier")
        runs[f"{before.run('--version').strip()}, given by --earlier"] = before.timed("ingest", docs)
    alone = peer("embed", saved(scratch / "texts.json", embedded_texts(kb)))
    work = json.loads(alone.output)
    alone.seconds = work["seconds"]
    yield Row("Whole ingest, against embedding alone", runs["kb ingest"].seconds, alone.seconds, "s")
    yield Row("The same, on ONNX Runtime", runs["kb ingest on ONNX Runtime"].seconds, alone.seconds, "s")

    notes.append(f"{work['passages']:,} passages, {work['tokens']:,} tokens:")
    for name, run in (runs | {"Python fastembed": alone}).items():
        rates = f"{work['passages'] / run.seconds:.0f} passages and {work['tokens'] / run.seconds:,.0f} tokens a second"
        notes.append(f"- {name}: {run.seconds:.1f} s, {rates}, {run.peak_mb:,.0f} MB at the peak")
    first = runs["kb ingest"].seconds
    rate, instructions = subprocess.check_output([compiled("int8_rate.c", scratch)], text=True).strip().split(" ", 1)
    limit = work["tokens"] * INT8_OPERATIONS_PER_TOKEN / (float(rate) * 1e9 * len(os.sched_getaffinity(0)))
    notes.append(f"- With {instructions} a core does {rate} billion int8 operations a second")
    notes.append(f"- The multiplications alone would take {limit:.1f} s, which is {limit / first:.0%} of kb's ingest")
    again = statistics.median(kb.timed("ingest", docs).seconds for _ in range(COLD_RUNS))
    keywords = seconds_until_keywords(early, docs, json.loads(kb.run("status", "--json"))["passages"])
    notes.append(f"- Ingest with nothing changed: {again:.3f} s, {again / first:.2%} of the first")
    notes.append(f"- Keyword search ready: {keywords:.2f} s, {keywords / first:.1%} of the whole")


def write_corpus(beir: Path, folder: Path) -> tuple[list[str], list[set[str]]]:
    """Writes each record as a file, and gives the judged queries with the names of their relevant files."""

    def records(name: str) -> list[dict[str, str]]:
        return [json.loads(line) for line in (beir / name).open()]

    folder.mkdir()
    names: dict[str, str] = {}
    for number, record in enumerate(records("corpus.jsonl")):
        names[record["_id"]] = f"record{number}.md"
        (folder / names[record["_id"]]).write_text(f"# {record['title']}\n\n{record['text']}")
    relevant: dict[str, set[str]] = {}
    for query, document, grade in list(csv.reader(min((beir / "qrels").iterdir()).open(), delimiter="\t"))[1:]:
        if float(grade) > 0:
            relevant.setdefault(query, set()).add(names[document])
    judged = [record for record in records("queries.jsonl") if record["_id"] in relevant]
    return [record["text"] for record in judged], [relevant[record["_id"]] for record in judged]


def ndcg(found: list[list[str]], relevant: list[set[str]]) -> float:
    def one(paths: list[str], wanted: set[str]) -> float:
        top = list(dict.fromkeys(Path(path).name for path in paths))[:10]
        gain = sum(1 / math.log2(rank + 2) for rank, name in enumerate(top) if name in wanted)
        return gain / sum(1 / math.log2(rank + 2) for rank in range(min(10, len(wanted))))

    return statistics.mean(map(one, found, relevant))


def compare_search(binary: Path, beir: Path, scratch: Path, notes: list[str]) -> Iterator[Row]:
    docs, store, kb = scratch / "corpus", scratch / "peer", Kb(binary, scratch / "search")
    queries, relevant = write_corpus(beir, docs)
    ours, theirs = kb.timed("ingest", docs, "--json"), peer("ingest", docs, store)
    yield Row("Whole ingest, against LlamaIndex", ours.seconds, theirs.seconds, "s")

    one = saved(scratch / "one.json", queries[:1])
    cold = statistics.median(kb.timed("search", queries[0]).seconds for _ in range(COLD_RUNS))
    peer_cold = statistics.median(peer("search", store, "3", one).seconds for _ in range(COLD_RUNS))
    yield Row("One search from a cold process", cold, peer_cold, "s")

    with kb.serve():
        (warm, _), (_, found) = kb.search_each(queries[:TIMED_QUERIES], 3), kb.search_each(queries, 50)
    peer_warm = json.loads(peer("search", store, "3", saved(scratch / "some.json", queries[:TIMED_QUERIES])).output)
    yield Row("Warm search, median", warm, peer_warm["median_ms"], "ms")

    peer_found = json.loads(peer("search", store, "50", saved(scratch / "all.json", queries)).output)["found"]
    counts = f"{json.loads(ours.output)['embedded']:,} passages in kb and {json.loads(theirs.output)['passages']:,} in the peer"
    notes.append(f"\n{counts}; nDCG@10 on {len(queries)} queries:")
    notes.append(f"- kb: {ndcg(found, relevant):.3f}\n- The peer: {ndcg(peer_found, relevant):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("--docs", type=Path, required=True, help="English Markdown files, for the ingest figures")
    parser.add_argument("--beir", type=Path, help="a data set in the BEIR layout, for the search figures")
    parser.add_argument("--earlier", metavar="BINARY", type=Path, help="an earlier kb, whose ingest is timed too")
    parser.add_argument("--avx2", action="store_true", help="hide newer instructions than AVX2 from every program")
    arguments = parser.parse_args()

    notes: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        binary, scratch = arguments.binary.resolve(), Path(folder)
        install_peer(scratch)
        if arguments.avx2:
            os.environ["LD_PRELOAD"] = str(compiled("avx2_only.c", scratch, "-shared", "-fPIC"))
        rows = list(compare_ingest(binary, arguments.earlier, arguments.docs, scratch, notes))
        rows += compare_search(binary, arguments.beir, scratch, notes) if arguments.beir else []
    lines = [f"| {it.work} | {it.kb:.3g} {it.unit} | {it.peer:.3g} {it.unit} | {it.ratio:.1f}× |" for it in rows]
    print("\n".join(["| Work | kb | The peer | Ratio |", "|---|---|---|---|", *lines, "", *notes]))


if __name__ == "__main__":
    main()

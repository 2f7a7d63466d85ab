#!/usr/bin/env python3
"""Grows one collection in steps, then edits another over and over, and reports time, memory and disk.

The text and the vectors are synthetic: words are drawn from the English model's vocabulary, and the
model runs with none of its layers. So the times are those of everything but embedding. Searches are
timed on a new server, first with none of the data folder in the system's cache, and then with all of it.
A query is on one file's topic, and is a hit if that file is in its top 3.
"""

import argparse
import itertools
import json
import os
import random
import resource
import statistics
import tempfile
import urllib.request
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from harness import Kb, memory_mb

PASSAGES_PER_FILE = 10
TOPIC_WORDS = 60
QUERIES = 200
ROUNDS = 5
MOST_PASSES = 5
MEMORY_CAP = 8 << 30


class Author:
    """Half of each passage follows Zipf's law, and half keeps to its file's topic, as real text clusters."""

    def __init__(self, model: Path, passage_words: int) -> None:
        vocabulary = json.loads((model / "tokenizer.json").read_text())["model"]["vocab"]
        self.words = [word for word in vocabulary if word.isascii() and word.isalpha() and len(word) > 1]
        self.weights = list(itertools.accumulate(1 / rank for rank in range(1, len(self.words) + 1)))
        self.chance, self.passage_words = random.Random(7), passage_words

    def text(self, topic: int, length: int) -> str:
        own = random.Random(topic).sample(self.words, TOPIC_WORDS)
        words = self.chance.choices(self.words, cum_weights=self.weights, k=length // 2)
        return " ".join(words + self.chance.choices(own, k=length // 2))

    def write(self, folder: Path, files: range) -> None:
        folder.mkdir(exist_ok=True)
        for number in files:
            parts = (f"# Part {part}\n\n{self.text(number, self.passage_words)}.\n\n" for part in range(PASSAGES_PER_FILE))
            (folder / f"{number}.md").write_text("".join(parts))


def model_without_layers(kb: Kb) -> Path:
    folder = kb.folder.parent / "model"
    folder.mkdir()
    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        urllib.request.urlretrieve(f"{hub}/sentence-transformers/all-MiniLM-L6-v2/resolve/main/{name}", folder / name)
    config = json.loads((folder / "config.json").read_text()) | {"num_hidden_layers": 0}
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def disk_mb(folder: Path) -> float:
    return sum(path.stat().st_blocks for path in folder.rglob("*")) / 2048


@dataclass
class Round:
    median_ms: float
    hits: float


def search_round(kb: Kb, author: Author, topics: int) -> Round:
    """Of queries that have not been asked before."""
    asked = [author.chance.randrange(topics) for _ in range(QUERIES)]
    median_ms, found = kb.search_each([author.text(topic, 8) for topic in asked], 3)
    return Round(median_ms, statistics.mean(f"docs/{topic}.md" in paths for topic, paths in zip(asked, found, strict=True)))


def read_into_cache(files: list[Path]) -> None:
    """A virtual machine may take pages back meanwhile, so it reads until a pass needs the disk no more."""
    for _ in range(MOST_PASSES):
        before = resource.getrusage(resource.RUSAGE_SELF).ru_inblock
        for file in files:
            with file.open("rb") as opened:
                while opened.read(1 << 20):
                    pass
        if resource.getrusage(resource.RUSAGE_SELF).ru_inblock == before:
            return


def measure_server(kb: Kb, author: Author, topics: int) -> tuple[Round, list[Round], float]:
    """Searches from the disk and from the cache, and the megabytes of private memory."""
    # No search reads the index's log.
    files = [path for path in (kb.folder / "data").rglob("*") if path.is_file() and path.parent.name != "wal"]
    for file in files:
        with file.open("rb") as opened:
            os.fsync(opened)
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    with kb.serve() as server:
        cold, cached = search_round(kb, author, topics), []
        for _ in range(ROUNDS):
            read_into_cache(files)
            cached.append(search_round(kb, author, topics))
        return cold, cached, memory_mb(server, "RssAnon")


def grow(kb: Kb, author: Author, sizes: list[int]) -> None:
    print("| Passages | Added a second | Ingest's peak | Search, from disk | Search, cached | Hits | Private memory | SQLite | Index |")
    print("|---" * 9 + "|")
    docs, data = kb.folder.parent / "docs", kb.folder / "data"
    for before, held in itertools.pairwise([0, *sizes]):
        files = held // PASSAGES_PER_FILE
        author.write(docs, range(before // PASSAGES_PER_FILE, files))
        ingest = kb.timed("ingest", docs)
        cold, cached, private = measure_server(kb, author, files)
        index, passages = disk_mb(data / "index"), json.loads(kb.run("status", "--json"))["passages"]
        times, hits = sorted(it.median_ms for it in cached), statistics.mean(it.hits for it in cached)
        print(
            f"| {passages:,} | {(held - before) / ingest.seconds:,.0f} | {ingest.peak_mb:,.0f} MB | {cold.median_ms:.1f} ms "
            f"| {statistics.median(times):.1f} ms ({times[0]:.1f} to {times[-1]:.1f}) | {hits:.2f} "
            f"| {private:,.0f} MB | {disk_mb(data) - index:,.0f} MB | {index:,.0f} MB |",
            flush=True,
        )


def churn(kb: Kb, author: Author, rounds: int) -> None:
    docs, sizes = kb.folder.parent / "edited", []
    for _ in range(rounds):
        author.write(docs, range(100))
        kb.run("ingest", docs)
        sizes.append(f"{disk_mb(kb.folder / 'data'):.0f}")
    print(f"\nData folder after each rewrite of {100 * PASSAGES_PER_FILE:,} passages: {', '.join(sizes)} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("--passages", type=int, nargs="+", default=[10_000, 100_000, 300_000, 1_000_000], help="after each step")
    parser.add_argument("--words", type=int, default=150, help="in a passage")
    parser.add_argument("--rewrites", type=int, default=12)
    parser.add_argument("--keep", action="store_true", help="leave the data folders, to profile them")
    arguments = parser.parse_args()

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    with nullcontext(tempfile.mkdtemp(prefix="kb-scale-")) if arguments.keep else tempfile.TemporaryDirectory() as scratch:
        growing, edited = (Kb(arguments.binary.resolve(), Path(scratch) / name) for name in ("grow", "edit"))
        model = model_without_layers(growing)
        for kb in (growing, edited):
            kb.environment |= {"KB_EMBEDDING__MODEL": str(model), "KB_EMBEDDING__MODELS_DIR": f"{scratch}/compiled"}
            kb.run("models", "fetch")
        author = Author(model, arguments.words)
        grow(growing, author, arguments.passages)
        churn(edited, author, arguments.rewrites)


if __name__ == "__main__":
    main()

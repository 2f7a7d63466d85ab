#!/usr/bin/env python3
"""Measures how soon kb serve answers, then loads it with searches and questions during an ingest. Needs wrk and Linux."""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

from harness import Kb, memory_mb

CORPUS = Path(__file__).parents[1] / "corpus"
STARTS = 9
# More than two cores embed in the length of a run.
NOTES = 6000
MOST_MEMORY_GROWTH = 1.15
QUESTIONS = [
    "How many days of leave carry over?",
    "What is the hotel limit in London?",
    "How do I roll back a deploy?",
    "Who is paged first in an incident?",
    "When is a doctor's note needed?",
    "Do contractors get paid holidays?",
    "How long does the sensor battery last?",
    "What was decided at the product sync?",
]

# A reply is clean if it is a 200, or a refusal with Retry-After and the error shape.
WRK_SCRIPT = """
local requests, threads, sent = {}, {}, 0
answered, refused, other = 0, 0, 0
function setup(thread) table.insert(threads, thread) end
function init(bodies)
  for _, body in ipairs(bodies) do table.insert(requests, wrk.format("POST", nil, nil, body)) end
end
function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end
function response(status, headers, body)
  if status == 200 then
    answered = answered + 1
  elseif (status == 429 or status == 503) and headers["retry-after"] and body:find('{"error":', 1, true) then
    refused = refused + 1
  else
    other = other + 1
  end
end
function done(summary, latency)
  local thread, e = threads[1], summary.errors
  print(string.format('{"answered": %d, "refused": %d, "failed": %d, "p50_ms": %f, "p99_ms": %f}',
    thread:get("answered"), thread:get("refused"), thread:get("other") + e.connect + e.read + e.write + e.timeout,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000))
end
"""


@dataclass
class Load:
    answered: int
    refused: int
    failed: int
    p50_ms: float
    p99_ms: float


@dataclass
class Watch:
    """What is seen from outside, several times a second."""

    health_ms: list[float] = field(default_factory=list)
    health_failures: int = 0
    memory_mb: list[float] = field(default_factory=list)


def start_up_ms(kb: Kb) -> tuple[float, float]:
    started = time.monotonic()
    with kb.start("serve", "--listen", kb.address) as server:
        kb.wait_for("/health", server)
        healthy = time.monotonic()
        kb.wait_for("/ready", server)
        return (healthy - started) * 1000, (time.monotonic() - started) * 1000


def write_notes(folder: Path) -> Path:
    """Notes of the corpus's own English sentences in random order, so that no two passages are alike."""
    text = " ".join(path.read_text() for path in sorted(CORPUS.rglob("*.md")))
    sentences, chance = re.findall(r"[A-Z][\w ,']{30,}\.", text, re.ASCII), random.Random(7)
    folder.mkdir()
    for number in range(NOTES):
        sections = (f"## Part {part}\n\n{' '.join(chance.sample(sentences, 8))}\n\n" for part in range(5))
        (folder / f"{number}.md").write_text(f"# Note {number}\n\n{''.join(sections)}")
    return folder


def start_wrk(kb: Kb, path: str, key: str, connections: int, seconds: int) -> subprocess.Popen[str]:
    script = kb.folder / f"{key}.lua"
    script.write_text(WRK_SCRIPT)
    # A request may wait its turn for the whole run.
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", f"{2 * seconds}s", "-s", str(script)]
    command += [f"http://{kb.address}{path}", "--", *(json.dumps({key: question}) for question in QUESTIONS)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def watch_while(kb: Kb, server: subprocess.Popen[bytes], load: subprocess.Popen[str]) -> Watch:
    watch = Watch()
    while load.poll() is None:
        started = time.monotonic()
        watch.health_failures += not kb.answers("/health")
        watch.health_ms.append((time.monotonic() - started) * 1000)
        watch.memory_mb.append(memory_mb(server))
        time.sleep(0.2)
    return watch


def measure_load(kb: Kb, connections: int, seconds: int, with_ingest: bool) -> bool:
    """Prints the results, and says whether the server held up."""
    sources = write_notes(kb.folder / "notes") if with_ingest else CORPUS
    with kb.serve() as server:
        with kb.start("ingest", sources) as ingest:
            routes = {"/v1/search": "query", "/v1/ask": "question"}
            runs = {path: start_wrk(kb, path, key, connections // 2, seconds) for path, key in routes.items()}
            watch = watch_while(kb, server, runs["/v1/ask"])
            loads = {path: Load(**json.loads(run.communicate()[0].splitlines()[-1])) for path, run in runs.items()}
            was_ingesting = ingest.poll() is None
        print(f"Collection at the end: {kb.run('status', '--json').strip()}")

    print("| Route | Answered a second | Refused a second | Failed | p50 | p99 |\n|---|---|---|---|---|---|")
    for path, load in loads.items():
        print(
            f"| `{path}` | {load.answered / seconds:.1f} | {load.refused / seconds:.0f} | {load.failed} "
            f"| {load.p50_ms:,.0f} ms | {load.p99_ms:,.0f} ms |"
        )
    health_p99 = statistics.quantiles(watch.health_ms, n=100, method="inclusive")[-1]
    print(f"/health: {len(watch.health_ms)} probes, {watch.health_failures} failed, p99 {health_p99:.0f} ms")
    quarter = len(watch.memory_mb) // 4
    peaks = [max(watch.memory_mb[part * quarter : (part + 1) * quarter]) for part in range(4)]
    print(f"Peak resident memory in each quarter: {', '.join(f'{peak:.0f}' for peak in peaks)} MB")
    checks = {
        "every request was answered or cleanly refused": all(
            load.answered and not load.failed for load in loads.values()
        ),
        "/health answered throughout": watch.health_failures == 0,
        "memory stayed flat after the first quarter": peaks[3] <= peaks[1] * MOST_MEMORY_GROWTH,
        "the ingest ran throughout": was_ingesting or not with_ingest,
    }
    for claim in (claim for claim, holds in checks.items() if not holds):
        print(f"Not true: {claim}")
    return all(checks.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("--connections", type=int, default=500, help="half search and half ask")
    parser.add_argument("--seconds", type=int, default=120)
    parser.add_argument("--no-ingest", action="store_true", help="load a server that has nothing else to do")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        kb = Kb(arguments.binary.resolve(), Path(scratch))
        kb.run("ingest", CORPUS)
        health, ready = map(statistics.median, zip(*(start_up_ms(kb) for _ in range(STARTS)), strict=True))
        print(f"From start, median of {STARTS}: /health {health:.0f} ms, /ready {ready:.0f} ms", flush=True)
        return 0 if measure_load(kb, arguments.connections, arguments.seconds, not arguments.no_ingest) else 1


if __name__ == "__main__":
    sys.exit(main())

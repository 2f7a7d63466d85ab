#!/usr/bin/env python3
"""Asks kb serve many questions at once and searches meanwhile, then times kb ask beside that server. Needs Linux."""

import argparse
import http.client
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness import Kb, memory_mb
from load import CORPUS, QUESTIONS

IDLE_SEARCHES = 400
# Searches come about as a team makes them. Without a pause they would take half of the machine from the answers.
SEARCH_PAUSE_SECONDS = 0.03
MOST_SEARCH_SLOWDOWN = 10
MOST_ASK_SLOWDOWN = 2


@dataclass
class Reply:
    status: int
    seconds: float


def post(kb: Kb, path: str, body: dict[str, str]) -> Reply:
    connection, started = http.client.HTTPConnection(kb.address), time.perf_counter()
    try:
        connection.request("POST", path, json.dumps(body).encode())
        response = connection.getresponse()
        response.read()
        return Reply(response.status, time.perf_counter() - started)
    finally:
        connection.close()


def ask(kb: Kb, number: int) -> Reply:
    return post(kb, "/v1/ask", {"question": QUESTIONS[number % len(QUESTIONS)]})


def search_until(kb: Kb, is_over: Callable[[int], bool]) -> list[float]:
    """The milliseconds of each search. No two are alike, since kb remembers the vectors of its latest queries."""
    times: list[float] = []
    while not is_over(len(times)):
        reply = post(kb, "/v1/search", {"query": f"{QUESTIONS[len(times) % len(QUESTIONS)]} {len(times)}"})
        if reply.status != 200:
            sys.exit(f"a search got status {reply.status}")
        times.append(reply.seconds * 1000)
        time.sleep(SEARCH_PAUSE_SECONDS)
    return times


def p99(values: list[float]) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[-1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("--questions", type=int, default=80, help="how many are asked at once")
    parser.add_argument("--judge", choices=["base", "large"], default="large")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        kb = Kb(arguments.binary.resolve(), Path(scratch))
        kb.environment["KB_SEARCH__JUDGE_MODEL"] = arguments.judge
        kb.run("ingest", CORPUS)
        # This also downloads any model that is missing.
        kb.run("ask", QUESTIONS[0])
        alone = kb.timed("ask", QUESTIONS[0])
        with kb.serve() as server:
            ask(kb, 0)
            idle = search_until(kb, lambda count: count == IDLE_SEARCHES)
            warm = [ask(kb, number).seconds for number in range(len(QUESTIONS))]
            beside = [kb.timed("ask", question) for question in QUESTIONS]
            with ThreadPoolExecutor(arguments.questions) as pool:
                burst = [pool.submit(ask, kb, number) for number in range(arguments.questions)]
                busy = search_until(kb, lambda count: count > 1 and all(question.done() for question in burst))
            peak_mb = memory_mb(server, "VmHWM")

    replies = [question.result() for question in burst]
    refused, slowest = sum(reply.status != 200 for reply in replies), max(reply.seconds for reply in replies)
    search_ratio = p99(busy) / p99(idle)
    warm_seconds, beside_seconds = statistics.mean(warm), statistics.mean(run.seconds for run in beside)
    ask_ratio = beside_seconds / warm_seconds
    print("| Measure | Result |\n|---|---|")
    print(f"| {len(replies)} questions at once | {refused} refused, the slowest in {slowest:.1f} s |")
    print(f"| Search p99 meanwhile, against idle | {p99(busy):.1f} ms against {p99(idle):.1f} ms: {search_ratio:.1f} times |")
    print(f"| `kb ask`, against the server's answer | {beside_seconds:.2f} s against {warm_seconds:.2f} s: {ask_ratio:.2f} times |")
    print(f"| The server's memory, at its peak | {peak_mb:,.0f} MB |")
    print(f"Median search: {statistics.median(busy):.1f} ms of {len(busy)} meanwhile, and {statistics.median(idle):.1f} ms idle")
    print(f"The first question with `kb ask`: {beside[0].seconds:.2f} s beside the server, and {alone.seconds:.2f} s with none")
    return 0 if refused == 0 and search_ratio <= MOST_SEARCH_SLOWDOWN and ask_ratio <= MOST_ASK_SLOWDOWN else 1


if __name__ == "__main__":
    sys.exit(main())

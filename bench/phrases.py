#!/usr/bin/env python3
"""Ingests a set's `files`, and counts the phrases of its `expected.jsonl` that a passage on the right page holds."""

import argparse
import json
import tempfile
from pathlib import Path

from harness import Kb


def squeezed(text: str) -> str:
    return "".join(text.split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("folder", type=Path, help="holds files/ and expected.jsonl")
    arguments = parser.parse_args()
    lines = (arguments.folder / "expected.jsonl").read_text().splitlines()
    cases = [case for case in map(json.loads, lines) if case.get("phrase")]
    with tempfile.TemporaryDirectory() as scratch:
        kb, found = Kb(arguments.binary.resolve(), Path(scratch)), 0
        for name in sorted({case["file"] for case in cases}):
            kb.environment["KB_COLLECTION"] = "".join(filter(str.isalnum, name))
            run = kb.timed("ingest", arguments.folder / "files" / name)
            print(f"{name}: {run.seconds:.1f} s, {run.peak_mb:.0f} MB", flush=True)
            for case in (case for case in cases if case["file"] == name):
                passages = json.loads(kb.run("search", case["phrase"], "--mode", "keyword", "-k", "50", "--json"))["passages"]
                on_page = [passage["text"] for passage in passages if case.get("page") in (None, passage["page"])]
                forbidden = [text for text in case.get("forbid", []) if json.loads(kb.run("find", "--json", "--", text))["total"]]
                if any(squeezed(case["phrase"]) in squeezed(text) for text in on_page) and not forbidden:
                    found += 1
                else:
                    print(f"  missed: {case['phrase']} {forbidden or ''}")
    print(f"{found} of {len(cases)} phrases found")


if __name__ == "__main__":
    main()

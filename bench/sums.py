#!/usr/bin/env python3
"""Times a sum over a long sheet on a warm server, as a question and as SQL, and checks the total."""

import argparse
import http.client
import json
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import Kb


def write_sheet(path: Path, rows: int) -> float:
    """Gives the total. Every hundredth row is followed by a subtotal."""
    dice, total, section = random.Random(1), 0, 0
    with path.open("w") as sheet:
        sheet.write("Sale,Date,Town,Amount\n")
        for row in range(1, rows + 1):
            cents = dice.randrange(100_000)
            total, section = total + cents, section + cents
            date = f"2025-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"
            sheet.write(f"S{row},{date},{dice.choice(['Hull', 'York'])},{cents / 100:.2f}\n")
            if row % 100 == 0:
                sheet.write(f"Subtotal,,,{section / 100:.2f}\n")
                section = 0
    return total / 100


def post(kb: Kb, path: str, body: dict[str, Any]) -> tuple[float, Any]:
    connection, started = http.client.HTTPConnection(kb.address), time.perf_counter()
    connection.request("POST", path, json.dumps(body))
    reply = json.load(connection.getresponse())
    return time.perf_counter() - started, reply


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    arguments = parser.parse_args()
    for rows in arguments.rows:
        with tempfile.TemporaryDirectory() as scratch:
            kb, sheet = Kb(arguments.binary, Path(scratch)), Path(scratch) / "sales.csv"
            # A sum needs no vectors, and a million rows would take hours to embed.
            kb.environment |= {"HF_HOME": str(Path(scratch) / "no-models"), "HF_HUB_OFFLINE": "1"}
            total = write_sheet(sheet, rows)
            kb.run("ingest", sheet)
            with kb.serve():
                asked = [post(kb, "/v1/ask", {"question": "What is the total amount?"}) for _ in range(4)]
                queried = [post(kb, "/v1/sql", {"sql": "SELECT sum(Amount) FROM t", "tables": {"t": "sales.csv"}}) for _ in range(3)]
        if {float(asked[0][1]["tool_calls"][0]["result"]["value"]), queried[0][1]["rows"][0][0]} != {total}:
            sys.exit(f"the total is {total}, and kb gave {asked[0][1]['answer']} and {queried[0][1]}")
        question, sql = (statistics.median(seconds for seconds, _ in runs) for runs in (asked[1:], queried))
        print(f"{rows} rows: first question {asked[0][0]:.2f} s; then a question {question:.2f} s, and SQL {sql:.2f} s")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Measures an echo agent beside /health on one kb server. Needs wrk."""

import argparse
import json
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path

CONNECTIONS = (100, 500, 1000, 2000)
JUDGED_AT = 500
LEAST_SHARE_OF_HEALTH = 0.6

AGENT = """
tool repeat { type = "builtin" handler = "echo" }
agent echo { on request { reply call tool.repeat(input.text) } }
"""
BODY = '{"text": "hello"}'

WRK_POST = f"""
wrk.method = "POST"
wrk.body = '{BODY}'
wrk.headers["Content-Type"] = "application/json"
"""
WRK_REPORT = """
function done(summary, latency)
  local e = summary.errors
  print(string.format('{"rate": %f, "p99_ms": %f, "errors": %d}',
    summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000,
    e.connect + e.read + e.write + e.status + e.timeout))
end
"""


@dataclass
class Measurement:
    rate: float
    p99_ms: float
    errors: int


def measure(url: str, script: Path, connections: int, seconds: int) -> Measurement:
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "-s", str(script), url]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return Measurement(**json.loads(printed.splitlines()[-1]))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_for_echo(server: subprocess.Popen[bytes], url: str) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    request = urllib.request.Request(url, BODY.encode(), {"Content-Type": "application/json"})
    for _ in range(300):
        if server.poll() is not None:
            break
        try:
            reply = json.load(opener.open(request))
        except OSError:
            time.sleep(0.1)
            continue
        if reply == {"reply": "hello"}:
            return
    sys.exit("the echo agent did not answer")


def compare(base: str, folder: Path, seconds: int) -> bool:
    """Prints a table, and says whether the agent kept up with /health without an error."""
    get, post = folder / "get.lua", folder / "post.lua"
    get.write_text(WRK_REPORT)
    post.write_text(WRK_POST + WRK_REPORT)
    print("| Connections | /health a second | p99 | Agent a second | p99 | Share | Errors |")
    print("|---|---|---|---|---|---|---|")
    passed = False
    for connections in CONNECTIONS:
        health = measure(f"{base}/health", get, connections, seconds)
        agent = measure(f"{base}/agent/echo", post, connections, seconds)
        share, errors = agent.rate / health.rate, health.errors + agent.errors
        print(
            f"| {connections:,} | {health.rate:,.0f} | {health.p99_ms:.0f} ms "
            f"| {agent.rate:,.0f} | {agent.p99_ms:.0f} ms | {share:.2f} | {errors} |",
            flush=True,
        )
        if connections == JUDGED_AT:
            passed = share >= LEAST_SHARE_OF_HEALTH and errors == 0
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the kb binary")
    parser.add_argument("--seconds", type=int, default=10, help="length of each of the eight runs")
    arguments = parser.parse_args()

    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (2 * max(CONNECTIONS), hard_limit))
    with tempfile.TemporaryDirectory() as scratch:
        folder, address = Path(scratch), f"127.0.0.1:{free_port()}"
        (folder / "echo.agent").write_text(AGENT)
        environment = {name: value for name, value in os.environ.items() if not name.startswith("KB_")}
        environment |= {"KB_DATA_DIR": str(folder / "data"), "XDG_CONFIG_HOME": scratch, "KB_LOG__LEVEL": "warn"}
        command = [arguments.binary.resolve(), "serve", "--listen", address, "--agents", folder / "echo.agent"]
        with subprocess.Popen(command, env=environment, stdout=sys.stderr) as server:
            try:
                wait_for_echo(server, f"http://{address}/agent/echo")
                return 0 if compare(f"http://{address}", folder, arguments.seconds) else 1
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())

"""Runs kb on scratch data, and measures processes. Needs Linux."""

import http.client
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Timed:
    seconds: float
    peak_mb: float
    output: str


def timed(command: Sequence[str | Path], environment: Mapping[str, str] | None = None) -> Timed:
    started = time.perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return Timed(time.perf_counter() - started, usage.ru_maxrss / 1024, output)


def memory_mb(process: subprocess.Popen[bytes], field: str = "VmRSS") -> float:
    lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


class Kb:
    def __init__(self, binary: Path, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("KB_")} | {
            "KB_DATA_DIR": str(folder / "data"),
            "XDG_CONFIG_HOME": str(folder),
            "KB_EMBEDDING__MODEL": "english",
            "KB_LOG__LEVEL": "warn",
            # A misrouted question must not load a public service.
            "KB_WEATHER__GEOCODING_URL": f"http://{self.address}/no-weather",
            "KB_WEATHER__FORECAST_URL": f"http://{self.address}/no-weather",
        }

    def run(self, *arguments: str | Path) -> str:
        return subprocess.check_output([self.binary, *arguments], env=self.environment, text=True)

    @contextmanager
    def start(self, *arguments: str | Path) -> Iterator[subprocess.Popen[bytes]]:
        with subprocess.Popen([self.binary, *arguments], env=self.environment, stdout=subprocess.DEVNULL) as process:
            try:
                yield process
            finally:
                process.terminate()

    def answers(self, path: str) -> bool:
        connection = http.client.HTTPConnection(self.address, timeout=5)
        try:
            connection.request("GET", path)
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
        finally:
            connection.close()

    def wait_for(self, path: str, server: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + 300
        while not self.answers(path):
            if server.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{path} never answered")
            time.sleep(0.002)

    def timed(self, *arguments: str | Path) -> Timed:
        return timed([self.binary, *arguments], self.environment)

    @contextmanager
    def serve(self, *flags: str) -> Iterator[subprocess.Popen[bytes]]:
        with self.start("serve", "--listen", self.address, *flags) as server:
            self.wait_for("/ready", server)
            yield server

    def post(self, path: str, body: Mapping[str, object]) -> Any:
        connection = http.client.HTTPConnection(self.address)
        connection.request("POST", path, json.dumps(body))
        return json.load(connection.getresponse())

    def search_each(self, queries: list[str], k: int) -> tuple[float, list[list[str]]]:
        """The median milliseconds of a search over HTTP, and the paths that each one found."""
        connection, times, found = http.client.HTTPConnection(self.address), [], []
        for query in queries:
            started = time.perf_counter()
            connection.request("POST", "/v1/search", json.dumps({"query": query, "k": k}).encode())
            reply = json.load(connection.getresponse())
            times.append((time.perf_counter() - started) * 1000)
            found.append([passage["path"] for passage in reply["passages"]])
        return statistics.median(times), found


@contextmanager
def serving(binary: Path, documents: Path, folder: Path | None) -> Iterator[Kb]:
    """A server with the default models that holds `documents`. Its collection is kept in `folder`, if there is one."""
    with tempfile.TemporaryDirectory() as scratch:
        kb = Kb(binary, folder or Path(scratch))
        del kb.environment["KB_EMBEDDING__MODEL"]
        passed = ("KB_SEARCH_", "KB_EMBEDDING_", "KB_INGEST_", "KB_LOG_")
        kb.environment |= {name: value for name, value in os.environ.items() if name.startswith(passed)}
        kb.run("ingest", documents)
        with kb.serve():
            yield kb

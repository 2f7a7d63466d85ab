"""The real binary in a scratch home, with a stand-in for the weather service."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2

BINARY = os.environ["TEST_KB_BINARY"]
CORPUS = Path(__file__).parents[2] / "corpus"
QUESTION = "How many unused days of leave carry over?"
FACT = "five unused days"
# Only keeps a broken test from hanging.
PATIENCE_SECONDS = 120


class Weather(ThreadingHTTPServer):
    """Knows no place, and says so only while `answering` is set."""

    def __init__(self) -> None:
        answering = self.answering = threading.Event()
        answering.set()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                answering.wait(PATIENCE_SECONDS)
                self.send_response(200)
                self.end_headers()
                self.wfile.write(b"{}")

        super().__init__(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Kb:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.weather = Weather()
        weather_url = f"http://127.0.0.1:{self.weather.server_port}/"
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("KB_")} | {
            "KB_DATA_DIR": str(home / "data"),
            "XDG_CONFIG_HOME": str(home / "config"),
            "KB_EMBEDDING__MODEL": "english",
            "KB_EMBEDDING__OCR_DIR": os.environ.get("TEST_OCR_DIR", ""),
            "KB_SEARCH__JUDGE_MODEL": "base",
            "KB_SERVER__TIMEOUT_SECONDS": str(PATIENCE_SECONDS),
            "KB_WEATHER__GEOCODING_URL": weather_url,
            "KB_WEATHER__FORECAST_URL": weather_url,
            "KB_WEATHER__TIMEOUT_SECONDS": str(PATIENCE_SECONDS),
            "TZ": "UTC",
        }

    def run(self, *arguments: str | Path) -> str:
        command = [BINARY, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, check=True, stdout=subprocess.PIPE, text=True).stdout

    def ingest(self, files: dict[str, str | bytes]) -> None:
        (self.home / "docs").mkdir(exist_ok=True)
        for name, content in files.items():
            (self.home / "docs" / name).write_bytes(content.encode() if isinstance(content, str) else content)
        self.run("ingest", self.home / "docs")

    def add_token(self, name: str, *flags: str) -> str:
        return self.run("token", "add", name, *flags).strip()

    @contextmanager
    def serve(self, *flags: str, port: int = 0) -> Iterator["Served"]:
        command = [BINARY, "serve", "--json", "--listen", f"127.0.0.1:{port}", *flags]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout
                served = Served(self, json.loads(process.stdout.readline())["url"])
                served.wait_until_ready()
                yield served
            finally:
                process.kill()


@dataclass
class Served:
    kb: Kb
    url: str

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while httpx2.get(f"{self.url}/ready", timeout=PATIENCE_SECONDS).status_code != 200:
            assert time.monotonic() < deadline, "the server never became ready"
            time.sleep(0.1)

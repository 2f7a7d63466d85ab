#!/usr/bin/env python3
"""Installs each package of dist/ in an empty folder outside the checkout, and gets a cited answer from it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import tools
from tools import BINARY, DIST


def unpacked(place: Path) -> Path:
    (archive,) = [*DIST.glob("*.tar.gz"), *DIST.glob("*.zip")]
    shutil.unpack_archive(archive, place)
    (binary,) = place.glob(f"*/{BINARY}")
    return binary


def installed(place: Path, command: list[str | Path], home_variable: str, programs_variable: str) -> Path:
    (wheel,) = DIST.glob("*.whl")
    folders = {home_variable: str(place / "tools"), programs_variable: str(place / "bin")}
    subprocess.run([*command, "--python", sys.executable, wheel], cwd=place, env=os.environ | folders, check=True)
    return place / "bin" / BINARY


def check_answer(binary: Path, place: Path) -> None:
    """A page of HTML is read in a child process, so kb also has to find itself. Only the model cache is shared."""
    (place / "docs").mkdir()
    (place / "docs/keys.html").write_text("<h1>Keys</h1><p>The porter keeps the keys of the boiler room.</p>")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KB_")}
    environment |= {"KB_DATA_DIR": str(place / "data"), "XDG_CONFIG_HOME": str(place), "KB_SEARCH__JUDGE_MODEL": "base"}
    subprocess.run([binary, "ingest", "docs"], cwd=place, env=environment, check=True)
    question = "Who keeps the keys of the boiler room?"
    reply = json.loads(subprocess.check_output([binary, "ask", "--json", question], cwd=place, env=environment))
    status = json.loads(subprocess.check_output([binary, "status", "--json"], cwd=place, env=environment))
    cited = [citation["path"] for citation in reply["citations"]]
    if not status["model"] or reply["status"] != "answered" or "porter" not in reply["answer"] or cited != ["docs/keys.html"]:
        sys.exit(f"{binary} has the model {status['model']}, and replied {reply}")
    print(f"{place.name}: {reply['answer']}", flush=True)


def main() -> None:
    programs = tools.install()
    with tempfile.TemporaryDirectory() as scratch:
        archive, uv, pipx = places = [Path(scratch) / name for name in ("archive", "uv", "pipx")]
        for place in places:
            place.mkdir()
        check_answer(unpacked(archive), archive)
        check_answer(installed(uv, [programs / "uv", "tool", "install", "--no-cache"], "UV_TOOL_DIR", "UV_TOOL_BIN_DIR"), uv)
        check_answer(installed(pipx, [programs / "pipx", "install"], "PIPX_HOME", "PIPX_BIN_DIR"), pipx)


if __name__ == "__main__":
    main()

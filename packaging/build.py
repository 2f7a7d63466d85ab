#!/usr/bin/env python3
"""Builds a wheel and an archive of kb for this kind of machine, in dist/."""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import tools
from tools import BINARY, DIST, PROJECT

# glibc 2.17, the oldest that Rust's standard library runs on.
OLDEST_LINUX = "manylinux2014"
# It exists only during a build. One pattern in pyproject.toml matches it and LICENSE, since a pattern that matches
# nothing would fail `pip install .`.
NOTICES = PROJECT / "LICENSE-THIRD-PARTY.txt"


def host() -> str:
    return subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()


def notices() -> str:
    """The licence of each library. A text that several have stands once, under all their names."""
    command = ["cargo", "metadata", "--locked", "--format-version", "1", "--filter-platform", host()]
    holders: dict[str, list[str]] = {}
    for package in json.loads(subprocess.check_output(command, cwd=PROJECT))["packages"]:
        if package["source"] is None:
            continue
        files = sorted(Path(package["manifest_path"]).parent.iterdir())
        licences = [file for file in files if file.is_file() and file.name.upper().startswith(("LICEN", "COPYING", "NOTICE"))]
        texts = [file.read_text("utf-8", "replace").strip() for file in licences]
        for text in texts or ["These were published with the name of their licence alone."]:
            holders.setdefault(text, []).append(f"{package['name']} {package['version']} ({package['license']})")
    return "".join("\n".join(["=" * 80, *names, "-" * 80, text, "\n"]) for text, names in holders.items())


def build_wheel(native: bool) -> Path:
    programs = tools.install()
    # Zig brings the headers and symbols of every glibc, so an old one needs no container.
    portability = ["--zig", "--compatibility", OLDEST_LINUX] if sys.platform == "linux" and not native else []
    command = [str(programs / "maturin"), "build", "--release", "--locked", "--out", str(DIST), *portability]
    subprocess.run(command, cwd=PROJECT, env=os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}, check=True)
    (wheel,) = DIST.glob("*.whl")
    return wheel


def build_archive(wheel: Path) -> Path:
    """It holds the wheel's own binary, and is named after the command."""
    package, version = wheel.name.split("-")[:2]
    name = f"kb-{version}-{host()}"
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(wheel) as packed:
        folder = Path(scratch) / name
        shutil.copytree(PROJECT / "docs", folder / "docs")
        for file in (PROJECT / "README.md", PROJECT / "CHANGELOG.md", PROJECT / "LICENSE", NOTICES):
            shutil.copy(file, folder)
        (folder / BINARY).write_bytes(packed.read(f"{package}-{version}.data/scripts/{BINARY}"))
        (folder / BINARY).chmod(0o755)
        return Path(shutil.make_archive(str(DIST / name), "zip" if os.name == "nt" else "gztar", scratch, name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--native", action="store_true", help="on Linux, reuse the usual release build, and so need this glibc")
    arguments = parser.parse_args()

    shutil.rmtree(DIST, ignore_errors=True)
    DIST.mkdir()
    NOTICES.write_text(notices(), "utf-8")
    try:
        wheel = build_wheel(arguments.native)
        archive = build_archive(wheel)
    finally:
        NOTICES.unlink()
    for package in (wheel, archive):
        Path(f"{package}.sha256").write_text(f"{hashlib.sha256(package.read_bytes()).hexdigest()}  {package.name}\n")
        print(f"{package}: {package.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()

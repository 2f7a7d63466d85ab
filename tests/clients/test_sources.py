"""Sites as real generators write them, and a drive as rclone brings it."""

import json
import re
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from served import CORPUS, Kb

PAGES = {"leave": "Five days carry over.", "travel": "Trains are booked by Ola.", "desks": "Desks are shared."}


def mkdocs(source: Path, site: Path, pages: dict[str, str]) -> None:
    (source / "docs").mkdir(parents=True)
    (source / "mkdocs.yml").write_text("site_name: Wharfside\n")
    (source / "docs/index.md").write_text("# Welcome\n\nThis is the staff handbook.\n")
    for name, text in pages.items():
        (source / f"docs/{name}.md").write_text(f"# {name}\n\nAn opening.\n\n## The rule\n\n{text}\n")
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", site], cwd=source, check=True)


def sphinx(source: Path, site: Path, pages: dict[str, str]) -> None:
    source.mkdir()
    (source / "conf.py").write_text("project = 'Wharfside'\nhtml_use_index = False\n")
    (source / "index.rst").write_text("Welcome\n=======\n\nThe staff handbook.\n\n.. toctree::\n   :glob:\n\n   *\n")
    for name, text in pages.items():
        (source / f"{name}.rst").write_text(f"{name}\n========\n\nAn opening.\n\nThe rule\n--------\n\n{text}\n")
    subprocess.run(["rm", "-rf", site], check=True)
    subprocess.run([sys.executable, "-m", "sphinx", "--quiet", source, site], check=True)


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(("generate", "page"), [(mkdocs, "leave/"), (sphinx, "leave.html")])
def test_a_generated_site_is_read_without_its_menus_and_kept_in_step(
    tmp_path: Path, generate: Callable[[Path, Path, dict[str, str]], None], page: str
) -> None:
    kb, site = Kb(tmp_path), tmp_path / "www/guide"
    generate(tmp_path / "first", site, PAGES)
    with serving(site.parent) as url:
        assert json.loads(kb.run("ingest", f"{url}/guide", "--json"))["added"] == 4
        passages = json.loads(kb.run("search", "days carry over", "-k", "50", "--json"))["passages"]
        assert passages[0]["url"] == f"{url}/guide/{page}#the-rule"
        assert not [it["text"] for it in passages if re.search("Wharfside|Search|Next|Powered|built with", it["text"])]

        generate(tmp_path / "second", site, {"leave": "Ten days carry over.", "travel": PAGES["travel"]})
        for file in site.rglob("*.html"):
            subprocess.run(["touch", "--date", "tomorrow", file], check=True)
        assert json.loads(kb.run("ingest", "--json"))["removed"] == 1
        assert [json.loads(kb.run("find", it, "--json"))["total"] for it in ("Ten days", "Five days")] == [1, 0]


def test_the_manuals_rclone_example_brings_a_webdav_drive_into_a_source(tmp_path: Path) -> None:
    manual = (CORPUS.parent / "docs/websites-and-repositories.md").read_text()
    (example,) = re.findall(r"```shell\n(rclone .*?)```", manual, re.DOTALL)
    lines = [shlex.split(it, comments=True) for it in example.splitlines()]
    kb, drive = Kb(tmp_path), tmp_path / "drive/Handbook"
    drive.mkdir(parents=True)
    (drive / "leave.md").write_text(PAGES["leave"])
    serve = ["rclone", "serve", "webdav", str(drive.parent), "--addr", "127.0.0.1:0", "--dir-cache-time", "0s"]
    with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            url = next(found[0] for line in server.stderr if (found := re.search(r"http://127[.0-9:]+", line)))
            remote = kb.environment | {"RCLONE_CONFIG_WORK_TYPE": "webdav", "RCLONE_CONFIG_WORK_URL": url}

            def sync() -> list[str]:
                for program, *arguments in lines:
                    arguments = [str(tmp_path / it) if it.startswith("./") else it for it in arguments]
                    if program == "kb":
                        kb.run(*arguments)
                    else:
                        subprocess.run([program, *arguments], env=remote, check=True)
                return [Path(it["path"]).name for it in json.loads(kb.run("list", "--json"))["documents"]]

            assert sync() == ["leave.md"]
            (drive / "leave.md").rename(drive / "holidays.md")
            assert sync() == ["holidays.md"]
        finally:
            server.kill()
